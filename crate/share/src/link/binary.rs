//! Binary modules in a link. Each operand carries a tag that says how it is stored, so only the writer needs a grammar.

use super::streams::{Reader, Streams, push_varint};
use crate::Error;
use hashbrown::HashMap;
use spvld_spv::grammar::Kind;
use spvld_spv::{HEADER_WORDS, Inst, Module, Operand, Section, spirv, string_words};

// The tags, of four bits each.
const END: u8 = 0;
/// The number itself.
const PLAIN: u8 = 1;
/// A distance from the last result.
const NEAR: u8 = 2;
/// A distance from the same operand of the last instruction with this opcode.
const AS_BEFORE: u8 = 3;
/// As `NEAR`, and it becomes the last result.
const RESULT: u8 = 4;
/// One more than the last result, which it becomes.
const NEXT_RESULT: u8 = 5;
/// One less than the last result.
const JUST_MADE: u8 = 6;
const STRING: u8 = 7;

/// What writer and reader both know of the instructions so far.
#[derive(Default)]
struct History {
    last_result: u32,
    /// By opcode. The operands from the eighth on share the last place.
    operands: HashMap<u16, [u32; 8]>,
}

/// The module in `bytes`, if they are little-endian and instructions to the last.
pub fn whole_module(bytes: &[u8]) -> Option<Module> {
    let module = bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()).then(|| Module::from_bytes(bytes))?;
    let length = HEADER_WORDS + module.insts().map(|inst| inst.words.len()).sum::<usize>();
    (length * 4 == bytes.len() && module.bytes() == bytes).then_some(module)
}

pub fn write(out: &mut Streams, module: &Module) {
    module.words()[1..HEADER_WORDS].iter().for_each(|&word| out.number(word.into()));
    out.number(module.insts().count() as u64);
    let code_start = module.functions().first().map_or(usize::MAX, |function| function.start.index());
    let (mut history, mut operands, mut tags) = (History::default(), Vec::new(), Vec::new());
    for inst in module.insts() {
        let before = history.operands.entry(inst.opcode()).or_default();
        let is_global = |id| module.def_offset(id).is_some_and(|offset| offset < code_start);
        let is_annotation = inst
            .spec()
            .is_some_and(|spec| matches!(spec.section, Section::EntryPoints | Section::Names | Section::Annotations));
        split(module, inst, &mut operands);
        for (place, &(kind, index)) in operands.iter().enumerate() {
            if kind == Kind::String {
                out.strings.extend(inst.string_bytes(index).iter().chain(&[0]));
                tags.push(STRING);
                continue;
            }
            let (word, before, last) = (inst.word(index), &mut before[place.min(7)], &mut history.last_result);
            let in_code = inst.offset >= code_start;
            let tag = match kind {
                Kind::Result if word == last.wrapping_add(1) => NEXT_RESULT,
                Kind::Result => RESULT,
                Kind::Id if is_annotation => AS_BEFORE,
                Kind::Id if word == last.wrapping_sub(1) => JUST_MADE,
                // Code names a global by the same number every time, which deflate finds.
                Kind::Id if word.abs_diff(*last) <= 30 && !(in_code && is_global(word)) => NEAR,
                Kind::Id if word.abs_diff(*before) <= 8 && !in_code => AS_BEFORE,
                Kind::Integer if inst.op() == spirv::Op::Line && index == 2 => AS_BEFORE,
                _ => PLAIN,
            };
            match tag {
                PLAIN => out.number(word.into()),
                NEAR | RESULT => out.delta(word, *last),
                AS_BEFORE => out.delta(word, *before),
                _ => {}
            }
            *before = word;
            if kind == Kind::Result {
                *last = word;
            }
            tags.push(tag);
        }
        tags.extend([END, END]);
        push_varint(&mut out.shapes, inst.opcode().into());
        out.shapes.extend(tags.as_chunks().0.iter().map(|[first, second]| first << 4 | second));
        tags.clear();
    }
}

/// Lists the kind and first word of each piece of `inst`: a cleanly padded string, or else one word.
fn split(module: &Module, inst: Inst, pieces: &mut Vec<(Kind, usize)>) {
    pieces.clear();
    let mut next = 1;
    let visit = |Operand { kind, index, len, .. }| {
        next = index + len;
        match kind {
            Kind::String if string_words(inst.string_bytes(index)).eq(inst.words[index..next].iter().copied()) => {
                pieces.push((kind, index))
            }
            Kind::String => pieces.extend((index..next).map(|index| (Kind::Integer, index))),
            _ => pieces.extend((index..next).map(|index| (kind, index))),
        }
    };
    // What the grammar cannot place is stored word by word.
    module.for_each_operand(inst, visit).ok();
    pieces.extend((next..inst.words.len()).map(|index| (Kind::Integer, index)));
}

pub fn read(from: &mut Reader) -> Result<Vec<u8>, Error> {
    let mut words = vec![spirv::MAGIC_NUMBER, from.word()?, from.word()?, from.word()?, from.word()?];
    from.charge(4 * words.len())?;
    let mut history = History::default();
    for _ in 0..from.count()? {
        let opcode = u16::try_from(from.shapes.varint()?).map_err(|_| Error::Damaged)?;
        let start = words.len();
        words.push(0);
        from.charge(4)?;
        read_operands(from, history.operands.entry(opcode).or_default(), &mut history.last_result, &mut words)?;
        let count = u16::try_from(words.len() - start).map_err(|_| Error::Damaged)?;
        words[start] = u32::from(count) << 16 | u32::from(opcode);
    }
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn read_operands(from: &mut Reader, before: &mut [u32; 8], last: &mut u32, words: &mut Vec<u32>) -> Result<(), Error> {
    let mut pair = 0;
    for place in 0.. {
        pair = if place % 2 == 0 { from.shapes.byte()? } else { pair << 4 };
        let (tag, before) = (pair >> 4, &mut before[place.min(7)]);
        let word = match tag {
            END => break,
            PLAIN => from.word()?,
            NEAR | RESULT => from.delta(*last)?,
            AS_BEFORE => from.delta(*before)?,
            NEXT_RESULT => last.wrapping_add(1),
            JUST_MADE => last.wrapping_sub(1),
            STRING => {
                let text = from.strings.until_zero()?;
                from.charge(text.len() / 4 * 4 + 4)?;
                words.extend(string_words(text));
                continue;
            }
            _ => return Err(Error::Damaged),
        };
        *before = word;
        if matches!(tag, RESULT | NEXT_RESULT) {
            *last = word;
        }
        from.charge(4)?;
        words.push(word);
    }
    Ok(())
}
