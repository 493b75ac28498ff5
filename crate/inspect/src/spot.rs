//! Places, as the page and scripts see them.

use serde::{Deserialize, Serialize};
use spvld_spv::{At, Id, Inst, Object, Text};
use std::ops::Range;

/// Both count from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// A place in an input or, without `object`, in the linked module. A question needs only one of the other fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Spot {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// In words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Position {
    pub fn of(text: &Text, byte: usize) -> Self {
        let found = text.line_column(byte);
        Self { line: found.line, column: found.column }
    }

    /// Past the end of its line, that end.
    pub fn byte_in(self, text: &Text) -> usize {
        let line = text.line_bytes(self.line);
        let letter = text[line.clone()].char_indices().nth(self.column.saturating_sub(1));
        letter.map_or(line.end, |(at, _)| line.start + at)
    }
}

impl Span {
    pub fn of(text: &Text, bytes: Range<usize>) -> Self {
        Self { start: Position::of(text, bytes.start), end: Position::of(text, bytes.end) }
    }
}

impl Spot {
    pub(crate) fn at(index: Option<usize>, object: &Object, at: &At) -> Self {
        let span =
            object.source.as_ref().zip(object.text_range(at)).map(|(source, bytes)| Span::of(&source.text, bytes));
        let offset = if let &At::Word(offset) = at { Some(offset) } else { None };
        Self { object: index, id: None, offset, span }
    }

    pub(crate) fn of_inst(index: Option<usize>, object: &Object, inst: Inst) -> Self {
        Self { id: inst.result(), ..Self::at(index, object, &At::Word(inst.offset)) }
    }

    pub(crate) fn of_id(object: Option<usize>, id: Id) -> Self {
        Self { object, id: Some(id), ..Self::default() }
    }

    /// The word that it means in `object`. With the cursor on an ID, that is still the instruction around it.
    pub(crate) fn word_in(self, object: &Object) -> Option<usize> {
        match self {
            Self { id: Some(id), .. } => object.module.def_offset(id),
            Self { offset: Some(offset), .. } => Some(offset),
            _ => object.word_at(self.span?.start.byte_in(&object.source.as_ref()?.text)),
        }
    }
}
