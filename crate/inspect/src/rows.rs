//! The lines of a module, a window at a time.

use crate::outline::{BlockRole, Role};
use crate::subject::Subject;
use crate::wire::{clipped, first_few};
use crate::{Excerpt, Fate, Folding, Inspection, Revealed, sections};
use serde::{Deserialize, Serialize};
use spvld_spv::dis::{self, Line, Names, TokenKind};
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst, Module, view};

/// How much of a long instruction a row shows.
const ROW_OPERANDS: usize = 48;
const TOKEN_BYTES: usize = 240;
const TAGS: usize = 4;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Style {
    pub names: bool,
    /// Shows a constant's value beside each use.
    pub constants: bool,
    pub words: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TokenClass {
    Result,
    Opcode,
    Type,
    Id,
    Number,
    String,
    Enumerant,
    Invalid,
    Comment,
}

impl From<TokenKind> for TokenClass {
    fn from(kind: TokenKind) -> Self {
        match kind {
            TokenKind::Result => Self::Result,
            TokenKind::Opcode | TokenKind::Operation => Self::Opcode,
            TokenKind::ResultType => Self::Type,
            TokenKind::Id => Self::Id,
            TokenKind::Number => Self::Number,
            TokenKind::String => Self::String,
            TokenKind::Enumerant => Self::Enumerant,
            TokenKind::Raw => Self::Invalid,
            TokenKind::Comment => Self::Comment,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Token {
    pub text: String,
    pub kind: TokenClass,
    /// The operand's name.
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constant: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Word {
    pub offset: usize,
    pub hex: String,
    pub kind: TokenClass,
    pub field: String,
    pub meaning: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Fold {
    /// Names it in [`Folding::toggled`].
    pub key: usize,
    pub closed: bool,
    /// The rows that it can hide.
    pub rows: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Row {
    pub offset: usize,
    pub depth: u8,
    /// The title of the section that starts here. Such a row has no tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<Fold>,
    pub tokens: Vec<Token>,
    pub words: Vec<Word>,
    /// A block's part in loops and selections.
    pub tags: Vec<String>,
    /// In the linked module: the input that it came from, and how many input IDs became its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<usize>,
    pub copies: usize,
    /// In an input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
}

impl Inspection {
    pub fn rows(
        &self,
        object: Option<usize>,
        folding: &Folding,
        style: Style,
        start: usize,
        count: usize,
    ) -> Excerpt<Row> {
        let Some(subject) = self.subject(object) else { return Excerpt { rows: vec![], total: 0 } };
        let outline = subject.outline();
        let runs = outline.visible(folding);
        let lines = runs.iter().enumerate().flat_map(|(index, run)| run.clone().map(move |line| (index, line)));
        let rows = lines.skip(start).take(count).map(|(run, line)| {
            let closed = line + 1 == runs[run].end && run + 1 < runs.len();
            let fold = outline.region_at(line).map(|region| Fold { key: line, closed, rows: region.end - line - 1 });
            Row { fold, ..self.row(object, subject, line, style) }
        });
        Excerpt { rows: rows.collect(), total: runs.iter().map(|run| run.len()).sum() }
    }

    pub fn reveal(&self, object: Option<usize>, folding: &Folding, offset: usize) -> Revealed {
        self.subject(object)
            .map_or(Revealed { row: 0, toggled: None }, |subject| subject.outline().reveal(folding, offset))
    }

    fn row(&self, object: Option<usize>, subject: &Subject, line: usize, style: Style) -> Row {
        let entry = subject.outline().entries[line];
        let (module, offset) = (subject.module(), entry.offset as usize);
        let mut row = Row { offset, depth: entry.depth, ..Row::default() };
        match entry.role {
            Role::Heading(section) => row.heading = Some(sections::TITLES[usize::from(section)]),
            Role::HeaderWord => (row.tokens, row.words) = header_word(module, offset),
            Role::Unreadable => {
                (row.tokens, row.words) = spell(subject, unreadable_at(module, offset), style, ROW_OPERANDS)
            }
            Role::Instruction => {
                let inst = module.inst_at(offset);
                (row.tokens, row.words) = spell(subject, inst, style, ROW_OPERANDS);
                row.tags = tags(subject, inst, style);
                match (self.link_of(object), object) {
                    (Some(link), Some(object)) => row.fate = Some(link.fate(object, inst)),
                    (Some(link), None) => {
                        row.origin = link.origin(offset).map(|(object, _)| object);
                        row.copies = inst.result().map_or(0, |id| link.folded_into(id).len());
                    }
                    (None, _) => {}
                }
            }
        }
        if !style.words {
            row.words.clear();
        }
        row
    }
}

/// The run of a damaged module's last words that holds word `offset`.
pub(crate) fn unreadable_at(module: &Module, offset: usize) -> Inst<'_> {
    let per_run = dis::unreadable(module).next().map_or(1, |run| run.words.len());
    let start = offset - (offset - module.readable_end()) % per_run;
    Inst { words: &module.words()[start..module.words().len().min(start + per_run)], offset: start }
}

fn plain(text: impl Into<String>, kind: TokenClass, field: &str) -> Token {
    Token { text: text.into(), kind, field: field.into(), id: None, constant: None }
}

pub(crate) fn header_word(module: &Module, offset: usize) -> (Vec<Token>, Vec<Word>) {
    let word = module.words()[offset];
    let (field, value, meaning) = match offset {
        0 => ("Magic number", format!("{word:#010x}"), "marks SPIR-V, and shows its byte order"),
        1 => ("Version", module.version().to_string(), "0, major, minor and 0, a byte each"),
        2 => ("Generator", dis::generator_name(word), "the tool that wrote the module, and its version"),
        3 => ("Bound", word.to_string(), "every ID is below it"),
        _ => ("Schema", word.to_string(), "reserved"),
    };
    let kind = TokenClass::Number;
    let word =
        Word { offset, hex: format!("{word:08x}"), kind, field: field.into(), meaning: format!("{value}: {meaning}") };
    (vec![plain(field, TokenClass::Comment, meaning), plain(value, kind, meaning)], vec![word])
}

/// The first `most` tokens and, if the style asks for them, words of an instruction.
pub(crate) fn spell(subject: &Subject, inst: Inst, style: Style, most: usize) -> (Vec<Token>, Vec<Word>) {
    let line = if style.names { subject.line(inst) } else { Line::new(subject.module(), &Names::default(), inst) };
    let mut tokens = Vec::new();
    for (token, field) in fields(&line).take(most) {
        let constant =
            token.id.filter(|_| style.constants && token.kind == TokenKind::Id).and_then(|id| constant(subject, id));
        let text = clipped(&line.text[token.bytes.clone()], TOKEN_BYTES);
        tokens.push(Token { id: token.id, constant, ..plain(text, token.kind.into(), &field) });
        if token.kind == TokenKind::Result {
            tokens.push(plain("=", TokenClass::Comment, ""));
        }
    }
    if line.tokens.len() > most {
        tokens.push(plain(format!("… and {} more", line.tokens.len() - most), TokenClass::Comment, ""));
    }
    (tokens, if style.words { words(&line, inst, most) } else { vec![] })
}

/// Each token with its operand's name. Where the grammar names a whole list, that is the name of its place in it.
fn fields(line: &Line) -> impl Iterator<Item = (&dis::Token, String)> {
    let lists = line.tokens.chunk_by(|a, b| a.name == b.name);
    lists.flat_map(|list| list.iter().enumerate()).map(|(place, token)| {
        let mut names = token.name.split(", ");
        let field = match (names.next(), names.next()) {
            _ if !token.name.ends_with("...") => token.name.into(),
            (Some(first), Some(_)) if first.contains(" 0") => first.replace('0', &place.to_string()),
            (Some(first), Some(_)) if first.contains(" 1") => first.replace('1', &(place + 1).to_string()),
            (Some(first), Some(second)) => [first, second][place % 2].into(),
            _ => token.name.into(),
        };
        (token, field)
    })
}

fn words(line: &Line, inst: Inst, most: usize) -> Vec<Word> {
    let mut words = Vec::new();
    for (token, field) in fields(line).take(most + 1) {
        let text = &line.text[token.bytes.clone()];
        for index in token.words.clone().take_while(|&index| index < most) {
            let word = inst.word(index);
            let (field, meaning) = match token.kind {
                TokenKind::Opcode => (
                    "Count, Opcode".into(),
                    format!("{} words in the high half; opcode {}, {text}, in the low", word >> 16, inst.opcode()),
                ),
                TokenKind::String => {
                    (field.clone(), format!("\"{}\", lowest byte first", word.to_le_bytes().escape_ascii()))
                }
                TokenKind::Number if token.words.len() > 1 => (field.clone(), format!("{text}, lowest word first")),
                _ if token.id.is_some() => (field.clone(), format!("ID {word}, {text}")),
                _ => (field.clone(), text.into()),
            };
            words.push(Word {
                offset: inst.offset + index,
                hex: format!("{word:08x}"),
                kind: token.kind.into(),
                field,
                meaning,
            });
        }
    }
    // The text puts the result first.
    if let Some(result) = inst.result_index().filter(|&index| index < words.len() && words[0].offset != inst.offset) {
        words[..=result].rotate_left(1);
    }
    words
}

/// The value of a scalar constant, or of a short composite of them.
fn constant(subject: &Subject, id: Id) -> Option<String> {
    const MAX_PARTS: usize = 4;
    let module = subject.module();
    let scalar = |&id: &Id| match module.def(id)? {
        inst if inst.op() == Op::Constant => {
            let line = Line::new(module, &Names::default(), inst);
            Some(line.text[line.tokens.last()?.bytes.clone()].to_owned())
        }
        inst if inst.op() == Op::ConstantTrue => Some("true".into()),
        inst if inst.op() == Op::ConstantFalse => Some("false".into()),
        inst => (inst.op() == Op::ConstantNull).then(|| "null".into()),
    };
    match module.def(id)? {
        inst if inst.op() == Op::ConstantComposite && view::Composite(inst).parts().len() <= MAX_PARTS => Some(
            format!("({})", view::Composite(inst).parts().iter().map(scalar).collect::<Option<Vec<_>>>()?.join(", ")),
        ),
        _ => scalar(&id),
    }
}

fn tags(subject: &Subject, inst: Inst, style: Style) -> Vec<String> {
    let label = |id| if style.names { subject.label(id) } else { format!("%{id}") };
    let roles = (inst.op() == Op::Label).then(|| subject.outline().roles_of(inst.id()));
    let tag = |(role, header)| match role {
        BlockRole::LoopHeader => "loop header".into(),
        BlockRole::SelectionHeader => "selection header".into(),
        BlockRole::LoopMerge => format!("merge of loop {}", label(header)),
        BlockRole::SelectionMerge => format!("merge of selection {}", label(header)),
        BlockRole::Continue => format!("continue of loop {}", label(header)),
    };
    first_few(roles.into_iter().flatten(), TAGS, tag)
}
