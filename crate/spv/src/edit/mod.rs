//! What an editor needs, on text that may be half typed. Every place is a byte offset in the text.

mod complete;
mod hover;

use crate::asm::{self, Reading, lexer::Lexeme};
use crate::dis::TokenKind;
use crate::grammar::Kind;
pub use complete::{Completion, Completions};
pub use hover::{Hover, specification_link};
use std::ops::Range;

/// A text, with what the assembler makes of each token.
#[derive(Debug, Default)]
pub struct Document {
    /// With prose and markup blanked out.
    text: String,
    readings: Vec<Reading>,
    /// The index of each module's first reading.
    modules: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub bytes: Range<usize>,
    pub kind: TokenKind,
}

impl Document {
    pub fn new(text: &str) -> Self {
        let (text, parts) = crate::input::assembly_in(text);
        let mut document = Self { text, ..Self::default() };
        for bytes in parts {
            document.modules.push(document.readings.len());
            document.readings.extend(asm::readings(&document.text, bytes));
        }
        document
    }

    /// The tokens and comments that reach into `bytes`, in order.
    pub fn highlights(&self, bytes: Range<usize>) -> Vec<Highlight> {
        let first = self.readings.partition_point(|reading| reading.bytes.end <= bytes.start);
        let mut from = self.readings[..first].last().map_or(0, |reading| reading.bytes.end);
        let mut highlights = Vec::new();
        for reading in self.readings[first..].iter().filter(|reading| !reading.bytes.is_empty()) {
            self.comments(from..reading.bytes.start, &mut highlights);
            highlights.extend(kind_of(reading).map(|kind| Highlight { bytes: reading.bytes.clone(), kind }));
            from = reading.bytes.end;
            if from >= bytes.end {
                break;
            }
        }
        if from < bytes.end {
            self.comments(from..self.text.len(), &mut highlights);
        }
        highlights.retain(|found| found.bytes.end > bytes.start && found.bytes.start < bytes.end);
        highlights
    }

    fn comments(&self, mut gap: Range<usize>, highlights: &mut Vec<Highlight>) {
        while let Some(start) = self.text[gap.clone()].find(';').map(|at| gap.start + at) {
            gap.start = self.text[start..gap.end].find('\n').map_or(gap.end, |at| start + at);
            highlights.push(Highlight { bytes: start..gap.start, kind: TokenKind::Comment });
        }
    }

    /// Where the ID at `byte` is defined.
    pub fn definition(&self, byte: usize) -> Option<Range<usize>> {
        Some(self.readings[self.defining(self.token_at(byte)?)?].bytes.clone())
    }

    /// Every mention of the ID at `byte`, its definition too.
    pub fn references(&self, byte: usize) -> Vec<Range<usize>> {
        let mentions = self.token_at(byte).into_iter().flat_map(|index| self.mentions(index));
        mentions.map(|index| self.readings[index].bytes.clone()).collect()
    }

    /// The token that holds `byte`, or else ends at it.
    fn token_at(&self, byte: usize) -> Option<usize> {
        let started = self.readings.partition_point(|reading| reading.bytes.start <= byte);
        let index = self.readings[..started].iter().rposition(|reading| !reading.bytes.is_empty())?;
        (byte <= self.readings[index].bytes.end).then_some(index)
    }

    fn spelling(&self, index: usize) -> &str {
        &self.text[self.readings[index].bytes.clone()]
    }

    /// The readings of the module that holds reading `index`.
    fn module_of(&self, index: usize) -> Range<usize> {
        let next = self.modules.partition_point(|&first| first <= index);
        self.modules[next - 1]..self.modules.get(next).copied().unwrap_or(self.readings.len())
    }

    /// The readings of the statement that holds reading `index`.
    fn statement_of(&self, index: usize) -> Range<usize> {
        let start = self.readings[..=index].iter().rposition(|reading| reading.is_first).unwrap_or(0);
        start..index + 1 + self.readings[index + 1..].iter().take_while(|reading| !reading.is_first).count()
    }

    /// The reading that stands where the opcode of its statement belongs.
    fn opcode_of(&self, index: usize) -> Option<usize> {
        self.statement_of(index).find(|&index| self.readings[index].lexeme != Lexeme::Result)
    }

    fn is_id(&self, index: usize) -> bool {
        matches!(self.readings[index].lexeme, Lexeme::Id | Lexeme::Result)
    }

    fn mentions(&self, index: usize) -> impl Iterator<Item = usize> {
        self.module_of(index).filter(move |&other| self.is_id(other) && self.spelling(other) == self.spelling(index))
    }

    fn defining(&self, index: usize) -> Option<usize> {
        self.mentions(index).find(|&other| self.readings[other].lexeme == Lexeme::Result)
    }

    /// The instruction that defines the result at `index`, shortened, without that result.
    fn summary(&self, index: usize) -> String {
        const TOKENS: usize = 12;
        let rest = (index + 1..self.readings.len()).take_while(|&index| !self.readings[index].is_first).take(TOKENS);
        let words: Vec<_> = rest.map(|index| crate::suggest::excerpt(self.spelling(index))).collect();
        words.join(" ").trim_end().to_owned() + if words.len() == TOKENS { " …" } else { "" }
    }
}

fn kind_of(reading: &Reading) -> Option<TokenKind> {
    Some(match (reading.lexeme, reading.operand.map(|operand| operand.kind)) {
        (Lexeme::Result, _) => TokenKind::Result,
        (Lexeme::Id, Some(Kind::ResultType)) => TokenKind::ResultType,
        (Lexeme::Id, _) => TokenKind::Id,
        (Lexeme::Opcode, _) => TokenKind::Opcode,
        (Lexeme::Raw, _) => TokenKind::Raw,
        (Lexeme::String | Lexeme::OpenString, _) => TokenKind::String,
        (Lexeme::Word, Some(Kind::Enum(_))) => TokenKind::Enumerant,
        (Lexeme::Word, Some(Kind::ExtInstNumber | Kind::SpecOpcode)) => TokenKind::Operation,
        (Lexeme::Word, Some(Kind::Integer | Kind::Float | Kind::TypedNumber)) => TokenKind::Number,
        _ => return None,
    })
}
