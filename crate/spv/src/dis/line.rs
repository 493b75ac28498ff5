//! The one formatter of instructions, for plain text and for tokens.

use super::{Names, Token, TokenKind};
use crate::grammar::{self, EnumId, Kind, shape};
use crate::number::{NumberType, push_decimal, push_hex_word};
use crate::spirv::Op;
use crate::{FaultKind, Id, Inst, Module, Operand, view};
use std::ops::Range;

pub(super) struct Writer<'a> {
    pub module: &'a Module,
    pub names: &'a Names,
    pub inst: Inst<'a>,
    pub out: &'a mut String,
    pub tokens: Option<&'a mut Vec<Token>>,
}

impl Writer<'_> {
    #[inline]
    pub fn instruction(&mut self, indent: usize) {
        let start = self.out.len();
        if !self.spell_out(indent) {
            self.out.truncate(start);
            self.tokens.iter_mut().for_each(|tokens| tokens.clear());
            self.all_raw(indent);
        }
    }

    /// Returns false if no text that starts with the opcode's name would assemble to these words.
    #[inline]
    fn spell_out(&mut self, indent: usize) -> bool {
        let inst = self.inst;
        let Some(spec) = inst.spec().filter(|_| inst.offset < self.module.readable_end()) else { return false };
        match inst.result_index() {
            Some(index) if inst.word(index) == 0 => return false,
            Some(index) => self.result(index, indent),
            None => self.pad(indent),
        }
        let start = self.out.len();
        self.out.push_str(spec.name);
        self.mark(TokenKind::Opcode, start, "Word count and opcode", 0..1, None);
        if self.tokens.is_none() && self.plain_operands() {
            return true;
        }
        // After one raw word, an assembler no longer takes names.
        let mut is_raw = false;
        let walked = self.module.for_each_operand(inst, |operand| is_raw = self.operand(operand, is_raw));
        match walked {
            Err((FaultKind::MissingOperand(..) | FaultKind::ExtraOperands, _)) => return false,
            Err((_, index)) => self.raw_words(index..inst.words.len(), ""),
            Ok(()) => {}
        }
        true
    }

    /// Most instructions hold only IDs, and need no walk through the grammar.
    #[inline]
    fn plain_operands(&mut self) -> bool {
        let (shape, words) = (shape::of(self.inst.opcode()), self.inst.words);
        let is_plain = (shape.shortest.into()..=shape.longest_plain.into()).contains(&words.len())
            && (shape.ids | 1).trailing_ones() as usize >= words.len()
            && !words.contains(&0);
        if is_plain {
            for (_, &id) in words.iter().enumerate().skip(1).filter(|&(index, _)| index != shape.result.into()) {
                self.out.push(' ');
                self.names.push_label(id, self.out);
            }
        }
        is_plain
    }

    #[inline]
    fn pad(&mut self, width: usize) {
        self.out.push_str(&"               "[..width]);
    }

    #[inline]
    fn result(&mut self, index: usize, indent: usize) {
        let id = self.inst.word(index);
        let len = self.names.get(id).map_or(id.ilog10() as usize + 1, str::len);
        self.pad(indent.saturating_sub(len + "% = ".len()));
        let start = self.out.len();
        self.names.push_label(id, self.out);
        self.mark(TokenKind::Result, start, "Result", index..index + 1, Some(id));
        self.out.push_str(" = ");
    }

    /// Returns whether the instruction has had a raw word by now.
    #[inline]
    fn operand(&mut self, operand: Operand, is_raw: bool) -> bool {
        if operand.kind == Kind::Result {
            return is_raw;
        }
        let range = operand.index..operand.index + operand.len;
        let (words, name) = (&self.inst.words[range.clone()], operand.kind.title(operand.name));
        self.out.push(' ');
        let start = self.out.len();
        let Some(kind) = self.value(operand.kind, words).filter(|_| !is_raw || operand.kind.is_id()) else {
            self.out.truncate(start - 1);
            self.raw_words(range, name);
            return true;
        };
        self.mark(kind, start, name, range, operand.kind.is_id().then_some(words[0]));
        is_raw
    }

    /// `None` if the value has no spelling.
    #[inline]
    fn value(&mut self, kind: Kind, words: &[u32]) -> Option<TokenKind> {
        match kind {
            Kind::Integer => {
                push_decimal(self.out, words[0]);
                Some(TokenKind::Number)
            }
            Kind::Float => NumberType::F32.write(words, self.out).then_some(TokenKind::Number),
            Kind::TypedNumber => {
                super::number_type(self.module, self.inst)?.write(words, self.out).then_some(TokenKind::Number)
            }
            Kind::String => self.string(words),
            Kind::Enum(kind) => self.enumerant(kind, words[0]),
            Kind::ExtInstNumber => {
                super::sound_def(self.module, view::Extended(self.inst).set())
                    .filter(|set| set.opcode() == Op::ExtInstImport as u16)?;
                match self.module.set_of(self.inst)?.get(words[0]).filter(|entry| self.fits(entry)) {
                    Some(entry) => self.out.push_str(entry.name),
                    None => push_decimal(self.out, words[0]),
                }
                Some(TokenKind::Operation)
            }
            Kind::SpecOpcode => {
                self.out.push_str(&grammar::opcode(words[0] as u16)?.name[2..]);
                Some(TokenKind::Operation)
            }
            _ if words[0] == 0 => None,
            _ => {
                self.names.push_label(words[0], self.out);
                Some(if kind == Kind::ResultType { TokenKind::ResultType } else { TokenKind::Id })
            }
        }
    }

    /// The reader takes any IDs after a non-semantic instruction; by its name, an assembler wants those of the grammar.
    fn fits(&self, entry: &grammar::Entry) -> bool {
        let Some(set) = self.module.set_of(self.inst).filter(|set| set.is_non_semantic()) else { return true };
        // spirv-as has no grammar for this set, and takes only its numbers.
        if set.name == "NonSemantic.DebugBreak" {
            return false;
        }
        let given = view::Extended(self.inst).arguments().len();
        let needed = entry.operands.iter().filter(|operand| operand.quantifier == grammar::Quantifier::One).count();
        let ends_in_pair = entry.operands.last().is_some_and(|last| last.kind == Kind::IdPair);
        entry.operands.iter().all(|operand| operand.kind.is_id() || operand.kind == Kind::IdPair)
            && given >= needed
            && !(ends_in_pair && (given - needed) % 2 == 1)
    }

    fn enumerant(&mut self, kind: EnumId, value: u32) -> Option<TokenKind> {
        if !kind.spec().is_mask || value == 0 {
            self.out.push_str(kind.get(value)?.name);
            return Some(TokenKind::Enumerant);
        }
        for entry in
            kind.spec().values.iter().filter(|entry| entry.number.is_power_of_two() && entry.number & value != 0)
        {
            self.out.push_str(entry.name);
            self.out.push('|');
        }
        self.out.pop();
        Some(TokenKind::Enumerant)
    }

    /// Only text that is safe on a terminal and that survives being saved as text.
    fn string(&mut self, words: &[u32]) -> Option<TokenKind> {
        let text = std::str::from_utf8(bytemuck::cast_slice(words)).ok()?.trim_end_matches('\0');
        let is_printable =
            |line: &str| !line.contains(|letter: char| letter.is_control() && !matches!(letter, '\t' | '\n' | '\x0c'));
        if !is_printable(text) && !text.split("\r\n").all(is_printable) {
            return None;
        }
        self.out.push('"');
        let mut from = 0;
        for at in memchr::memchr2_iter(b'"', b'\\', text.as_bytes()) {
            self.out.push_str(&text[from..at]);
            self.out.push('\\');
            from = at;
        }
        self.out.push_str(&text[from..]);
        self.out.push('"');
        Some(TokenKind::String)
    }

    #[cold]
    fn raw_words(&mut self, range: Range<usize>, name: &'static str) {
        for index in range {
            if index > 0 {
                self.out.push(' ');
            }
            let start = self.out.len();
            self.out.push('!');
            push_hex_word(self.out, self.inst.word(index));
            self.mark(TokenKind::Raw, start, name, index..index + 1, None);
        }
    }

    #[cold]
    fn all_raw(&mut self, indent: usize) {
        self.pad(indent);
        let len = self.inst.words.len();
        self.raw_words(0..len, "");
        if let Some(spec) = self.inst.spec().filter(|_| self.inst.offset < self.module.readable_end()) {
            let start = self.out.len() + 1;
            self.out.push_str(" ; ");
            self.out.push_str(spec.name);
            self.mark(TokenKind::Comment, start, "", len..len, None);
        }
    }

    #[inline]
    fn mark(&mut self, kind: TokenKind, start: usize, name: &'static str, words: Range<usize>, id: Option<Id>) {
        if let Some(tokens) = &mut self.tokens {
            tokens.push(Token { kind, bytes: start..self.out.len(), name, words, id });
        }
    }
}
