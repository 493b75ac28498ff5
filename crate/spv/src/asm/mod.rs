//! The assembler, for the syntax of `spirv-as --preserve-numeric-ids`. It reports every error and goes on.

mod header;
pub(crate) mod lexer;
mod mistakes;
mod operand;
pub(crate) mod pattern;
mod statement;
pub(crate) mod symbols;
mod version;

use crate::grammar::{Entry, ExtendedSet, OPCODES, OpcodeSpec, OperandSpec};
use crate::{Diagnostic, HEADER_WORDS, Module, Object, Source, Text, Version, limits};
use hashbrown::HashMap;
use header::Header;
use lexer::{Lexeme, Lexer, Token};
use std::{ops::Range, sync::LazyLock};
use symbols::{Symbol, Symbols};

/// Assembles one module of plain assembly. [`crate::input::read`] also takes it as people paste it.
///
/// Errors are in the object's `problems`; its module then holds what could be made of the text.
pub fn assemble(name: &str, text: impl Into<String>) -> Object {
    let text = Text::from(text.into());
    assemble_part(name, &text, &text, 0..text.len())
}

/// Assembles `bytes` of `text`, which is `shown` with whatever is not assembly blanked out.
pub(crate) fn assemble_part(name: &str, shown: &Text, text: &str, bytes: Range<usize>) -> Object {
    if text.len() > limits::MAX_INPUT_BYTES {
        return crate::input::too_large(name);
    }
    Assembler::run(text, bytes, false).finish(name, shown)
}

/// What the assembler made of a token or, where `bytes` is empty, what it would have taken next.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub bytes: Range<usize>,
    pub lexeme: Lexeme,
    /// Starts a statement.
    pub is_first: bool,
    /// `None` for an opcode, and for what fits no operand.
    pub operand: Option<OperandSpec>,
    /// The instruction, extended instruction or enumerant that it names.
    pub entry: Option<&'static Entry>,
    /// The set of the extended instruction that it is part of.
    pub set: Option<&'static ExtendedSet>,
}

/// Every token in `bytes` of `text` with its meaning, in order, for the editor.
pub(crate) fn readings(text: &str, bytes: Range<usize>) -> Vec<Reading> {
    Assembler::run(text, bytes, true).readings.unwrap_or_default()
}

pub(crate) fn opcode_named(name: &str) -> Option<&'static OpcodeSpec> {
    static BY_NAME: LazyLock<HashMap<&str, &OpcodeSpec>> =
        LazyLock::new(|| OPCODES.iter().flat_map(|spec| spec.names().map(move |name| (name, spec))).collect());
    BY_NAME.get(name).copied()
}

struct Assembler<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The next token, not yet taken.
    token: Token,
    /// The end of the last token taken.
    taken_end: usize,
    header: Header,
    words: Vec<u32>,
    /// The words that hold the index of a named symbol, until names have numbers.
    named_words: Vec<u32>,
    spans: Vec<(u32, Range<u32>)>,
    symbols: Symbols<'a>,
    /// Types, selectors and sets that were needed before any definition of them.
    needed_early: Vec<Symbol>,
    pattern: pattern::Pattern,
    has_raw_words: bool,
    problems: Vec<Diagnostic>,
    readings: Option<Vec<Reading>>,
}

impl<'a> Assembler<'a> {
    fn run(text: &'a str, bytes: Range<usize>, traced: bool) -> Self {
        let first = Self::pass(text, bytes.clone(), Symbols::new(bytes.len()), traced);
        // A fragment may declare a type after the constant that needs it; a second pass knows them all.
        if first.needed_early.iter().any(|&symbol| first.symbols.meaning(symbol).is_defined()) {
            let symbols = { first }.symbols;
            return Self::pass(text, bytes, symbols, traced);
        }
        first
    }

    fn pass(text: &'a str, bytes: Range<usize>, symbols: Symbols<'a>, traced: bool) -> Self {
        let mut lexer = Lexer::new(text, bytes.clone());
        let token = lexer.token();
        let mut assembler = Self {
            text,
            lexer,
            token,
            taken_end: bytes.start,
            header: Header::read(&text[bytes.start..token.start]),
            words: Vec::with_capacity(HEADER_WORDS + bytes.len() / 8),
            named_words: Vec::new(),
            spans: Vec::with_capacity(bytes.len() / 32),
            symbols,
            needed_early: Vec::new(),
            pattern: pattern::Pattern::default(),
            has_raw_words: false,
            problems: Vec::new(),
            readings: traced.then(Vec::new),
        };
        assembler.words.resize(HEADER_WORDS, 0);
        while assembler.token.lexeme != Lexeme::End {
            assembler.statement();
        }
        assembler
    }

    #[inline]
    fn take(&mut self) -> Token {
        self.taken_end = self.token.end;
        std::mem::replace(&mut self.token, self.lexer.token())
    }

    #[inline]
    fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.bytes()]
    }

    fn finish(self, name: &str, shown: &Text) -> Object {
        let Self { mut words, header, .. } = self;
        let (ids, typed_names, mut bound) = self.symbols.number();
        self.named_words.iter().for_each(|&at| words[at as usize] = ids[words[at as usize] as usize]);
        if self.has_raw_words {
            // Raw words may hold IDs that only the header counts.
            bound = bound.max(header.bound);
        }
        words[..HEADER_WORDS].copy_from_slice(&crate::header(header.version.unwrap_or(Version::LATEST), bound));
        (words[2], words[4]) = (header.generator, header.schema);
        let mut module = Module::from_words(words);
        if header.version.is_none() {
            module.words[Module::VERSION] = version::newest_that_fits(&module).to_word();
        }
        Object {
            name: name.into(),
            module,
            source: Some(Source { text: shown.clone(), spans: self.spans }),
            typed_names,
            version_is_open: header.version.is_none(),
            problems: self.problems,
        }
    }
}
