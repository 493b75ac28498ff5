//! Assembly text, and the way between its bytes and the module's words.

use crate::asm::lexer::{self, Lexeme, Lexer};
use crate::grammar::Kind;
use crate::{At, Inst, Object};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// Assembly text, and where each instruction stands in it.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// All of the input as the user gave it, with any prose and other modules.
    pub text: Text,
    /// Each instruction's word offset and its bytes in `text`, in order.
    pub spans: Vec<(u32, Range<u32>)>,
}

/// A string that the modules of one paste share, with an index of its lines.
#[derive(Clone, Debug, Default)]
pub struct Text(Arc<(String, OnceLock<Vec<u32>>)>);

/// Both count from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Arc::new((text, OnceLock::new())))
    }
}

impl Deref for Text {
    type Target = String;

    fn deref(&self) -> &String {
        &self.0.0
    }
}

impl Text {
    fn line_starts(&self) -> &[u32] {
        let after_newlines = memchr::memchr_iter(b'\n', self.as_bytes()).map(|at| at as u32 + 1);
        self.0.1.get_or_init(|| std::iter::once(0).chain(after_newlines).collect())
    }

    pub fn line_column(&self, byte: usize) -> LineColumn {
        let byte = self.floor_char_boundary(byte);
        let line = self.line_starts().partition_point(|&start| start as usize <= byte);
        LineColumn { line, column: self[self.line_starts()[line - 1] as usize..byte].chars().count() + 1 }
    }

    /// The bytes of a line, counted from 1, without its line ending. Past the last line: the end of the text.
    pub fn line_bytes(&self, line: usize) -> Range<usize> {
        let start_of = |index: usize| self.line_starts().get(index).map_or(self.len(), |&start| start as usize);
        let start = start_of(line.saturating_sub(1));
        start..start + self[start..start_of(line)].trim_end_matches(['\n', '\r']).len()
    }
}

impl Source {
    /// The word offset and bytes of the instruction that holds word `offset`.
    fn span_of_word(&self, offset: usize) -> Option<(usize, Range<usize>)> {
        self.span_before(self.spans.partition_point(|(start, _)| *start as usize <= offset))
    }

    fn span_before(&self, index: usize) -> Option<(usize, Range<usize>)> {
        let (offset, bytes) = self.spans.get(index.checked_sub(1)?)?;
        Some((*offset as usize, bytes.start as usize..bytes.end as usize))
    }
}

impl Object {
    /// Where `at` stands in the source text: an instruction's first word gives all of it, any other its token.
    ///
    /// `None` for a binary, for the whole object and for its header.
    pub fn text_range(&self, at: &At) -> Option<Range<usize>> {
        let source = self.source.as_ref()?;
        match at {
            At::Whole => None,
            At::Text(bytes) => Some(bytes.clone()),
            &At::Word(word) => {
                let (offset, bytes) = source.span_of_word(word)?;
                let token = (word > offset).then(|| self.tokens(source, offset, bytes.clone()));
                let token = token.into_iter().flatten().find(|(words, _)| words.contains(&word));
                Some(token.map_or(bytes, |(_, token)| token))
            }
        }
    }

    /// Where `at` starts in the source text.
    pub fn line_column(&self, at: &At) -> Option<LineColumn> {
        Some(self.source.as_ref()?.text.line_column(self.text_range(at)?.start))
    }

    /// The word that the token at `byte` of the source text became; elsewhere on its line, the instruction's first.
    pub fn word_at(&self, byte: usize) -> Option<usize> {
        let source = self.source.as_ref()?;
        let line = source.text.line_bytes(source.text.line_column(byte).line);
        let before = source.spans.partition_point(|(_, bytes)| bytes.start as usize <= byte);
        let on_line = |(_, bytes): &(usize, Range<usize>)| bytes.end >= line.start && bytes.start <= line.end;
        let (offset, bytes) =
            source.span_before(before).filter(on_line).or(source.span_before(before + 1).filter(on_line))?;
        let token =
            self.tokens(source, offset, bytes).into_iter().find(|(_, token)| (token.start..=token.end).contains(&byte));
        Some(token.map_or(offset, |(words, _)| words.start))
    }

    /// The words and the bytes of each token of the instruction at `offset`.
    fn tokens(&self, source: &Source, offset: usize, bytes: Range<usize>) -> Vec<(Range<usize>, Range<usize>)> {
        let words = self.module.words().get(offset..).unwrap_or_default();
        let len = words.first().map_or(0, |&first| first as usize >> 16).min(words.len());
        let inst = Inst { words: &words[..len], offset };
        let mut wide_numbers = Vec::new();
        _ = self.module.for_each_operand(inst, |operand| {
            if operand.kind == Kind::TypedNumber && operand.len == 2 {
                wide_numbers.push(offset + operand.index);
            }
        });
        let (mut tokens, mut at, mut result_at) = (Vec::new(), offset, None);
        for token in Lexer::new(&source.text, bytes) {
            at += usize::from(Some(at) == result_at);
            let len = match token.lexeme {
                Lexeme::Result => {
                    result_at = inst.result_index().map(|index| offset + index);
                    tokens.extend(result_at.map(|word| (word..word + 1, token.bytes())));
                    continue;
                }
                Lexeme::String | Lexeme::OpenString => {
                    let mut words = Vec::new();
                    lexer::push_string(&mut words, &source.text[token.bytes()]);
                    words.len()
                }
                Lexeme::Word if wide_numbers.binary_search(&at).is_ok() => 2,
                _ => 1,
            };

            tokens.push((at..at + len, token.bytes()));
            at += len;
        }
        tokens
    }
}
