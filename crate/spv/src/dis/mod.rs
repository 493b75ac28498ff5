//! The disassembler. Its text always assembles back: what cannot be said in words is written as raw `!` words.

mod line;
mod names;

use crate::grammar::GENERATORS;
use crate::number::NumberType;
use crate::spirv::MAGIC_NUMBER;
use crate::{HEADER_WORDS, Id, Inst, Module, Object, view};
use line::Writer;
pub use names::Names;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Numbers in place of friendly names, so that the text assembles to the very same IDs.
    pub raw_ids: bool,
    pub no_header: bool,
    pub no_indent: bool,
    /// Ends each line with a comment that gives its byte offset.
    pub offsets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Result,
    Opcode,
    ResultType,
    Id,
    Number,
    String,
    /// An enumerant or a mask.
    Enumerant,
    /// An extended instruction, or the operation of `OpSpecConstantOp`.
    Operation,
    /// One `!` word.
    Raw,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Its place in the text of its [`Line`].
    pub bytes: Range<usize>,
    /// The operand's name in the specification or, where it has none, its kind's.
    pub name: &'static str,
    /// Its words, counted from the start of the instruction. Empty for a comment.
    pub words: Range<usize>,
    pub id: Option<Id>,
}

/// One instruction as text, with no indent. The tokens cover each word once; between them stand only ` ` and ` = `.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Line {
    /// `inst` is an instruction of `module`, or one of its [`unreadable`] runs.
    pub fn new(module: &Module, names: &Names, inst: Inst) -> Self {
        let mut line = Self::default();
        Writer { module, names, inst, out: &mut line.text, tokens: Some(&mut line.tokens) }.instruction(0);
        line
    }
}

/// The words after the last whole instruction of a damaged module, in runs of a line each.
pub fn unreadable(module: &Module) -> impl ExactSizeIterator<Item = Inst<'_>> {
    const PER_LINE: usize = 8;
    let start = module.readable_end();
    let runs = module.words()[start..].chunks(PER_LINE).enumerate();
    runs.map(move |(index, words)| Inst { words, offset: start + index * PER_LINE })
}

/// The tool that a header's generator word names, and that tool's own version.
pub fn generator_name(word: u32) -> String {
    match GENERATORS.iter().find(|&&(number, _)| u32::from(number) == word >> 16) {
        Some((_, name)) => format!("{name}; {}", word as u16),
        None => format!("Unknown({}); {}", word >> 16, word as u16),
    }
}

/// The whole module, laid out as `spirv-dis` does, with a comment at each fault.
pub fn disassemble(object: &Object, options: Options) -> String {
    let mut text = String::with_capacity(object.module.words().len() * 14);
    lines(object, options, &mut text, |_| {});
    text
}

/// As [`disassemble`], without holding all of the text.
pub fn write(object: &Object, options: Options, out: &mut dyn std::io::Write) -> std::io::Result<()> {
    const BATCH: usize = 64 << 10;
    let (mut text, mut result) = (String::new(), Ok(()));
    lines(object, options, &mut text, |text| {
        if text.len() >= BATCH {
            if result.is_ok() {
                result = out.write_all(text.as_bytes());
            }
            text.clear();
        }
    });
    result.and_then(|()| out.write_all(text.as_bytes()))
}

fn lines(object: &Object, options: Options, out: &mut String, mut after_line: impl FnMut(&mut String)) {
    /// The column of the opcodes.
    const INDENT: usize = 15;
    let module = &object.module;
    let names = &if options.raw_ids { Names::default() } else { Names::new(object) };
    if let (false, Some(&[MAGIC_NUMBER, _, generator, bound, schema])) =
        (options.no_header, module.words().first_chunk::<HEADER_WORDS>())
    {
        let (version, generator) = (module.version(), generator_name(generator));
        *out += &format!(
            "; SPIR-V\n; Version: {version}\n; Generator: {generator}\n; Bound: {bound}\n; Schema: {schema}\n"
        );
    }
    let mut faults = module.faults().iter().peekable();
    let mut comment_on_faults = |before: usize, out: &mut String| {
        while let Some(fault) = faults.next_if(|fault| fault.word < before) {
            let message = fault.diagnostic(object, 0).message.replace(char::is_control, " ");
            *out += &format!("; error at word {}: {message}\n", fault.word);
        }
    };
    for inst in module.insts().chain(unreadable(module)) {
        comment_on_faults(inst.range().end, out);
        Writer { module, names, inst, out, tokens: None }.instruction(if options.no_indent { 0 } else { INDENT });
        if options.offsets {
            out.push_str(" ; ");
            crate::number::push_hex_word(out, inst.offset as u32 * 4);
        }
        out.push('\n');
        after_line(out);
    }
    comment_on_faults(usize::MAX, out);
}

/// The type of the literals in a constant or an `OpSwitch`.
fn number_type(module: &Module, inst: Inst) -> Option<NumberType> {
    let ty = match inst.view::<view::Switch>() {
        Some(switch) => sound_def(module, switch.selector())?.result_type()?,
        None => inst.type_id(),
    };
    NumberType::declared_by(sound_def(module, ty)?)
}

/// The definition of `id`, unless it is written as raw words, from which an assembler learns nothing.
fn sound_def(module: &Module, id: Id) -> Option<Inst<'_>> {
    let def = module.def(id).filter(|_| id != 0)?;
    let faults = module.faults();
    let next = faults.get(faults.partition_point(|fault| fault.word < def.offset));
    let is_listed = next.is_some_and(|fault| def.range().contains(&fault.word));
    (!is_listed && faults.len() < crate::limits::MAX_DIAGNOSTICS).then_some(def)
}
