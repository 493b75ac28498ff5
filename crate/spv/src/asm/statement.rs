//! One instruction: its result, its opcode and the run of its operands.

use super::lexer::{Lexeme, Token, is_blank};
use super::mistakes::Mistake;
use super::symbols::{Meaning, Symbol};
use super::{Assembler, Reading, opcode_named};
use crate::grammar::{Entry, ExtendedSet, Kind, OpcodeSpec, OperandSpec, Quantifier, shape};
use crate::number::NumberType;
use crate::spirv::Op;
use crate::{Inst, limits, view};

/// The instruction being assembled.
pub(super) struct Statement {
    pub spec: &'static OpcodeSpec,
    pub opcode: Token,
    /// Of its first word.
    pub offset: usize,
    pub result: Option<Token>,
    /// The result type or, in `OpSwitch`, the selector.
    pub first_id: Option<(Symbol, Token)>,
    pub last_id: Option<(Symbol, Token)>,
    pub set: Option<&'static ExtendedSet>,
}

/// How an instruction goes on after an operand.
pub(super) enum Then {
    /// With the grammar entry that the operand named, if any.
    Continue(Option<&'static Entry>),
    /// The rest cannot be understood.
    GiveUp,
}

impl Assembler<'_> {
    pub(super) fn statement(&mut self) {
        let (start, offset) = (self.token.start, self.words.len());
        let first_reading = self.readings.as_ref().map_or(0, Vec::len);
        let result = (self.token.lexeme == Lexeme::Result).then(|| self.take());
        if let Some(result) = result {
            self.note(result, None, None, None);
        }
        if self.token.lexeme == Lexeme::Raw && result.is_none() {
            self.raw_operands(None);
        } else if self.spelling(self.token).starts_with("OpUnknown") {
            self.numbered_instruction(result);
        } else if let Some((opcode, spec)) = self.opcode(result) {
            let mut statement = Statement { spec, opcode, offset, result, first_id: None, last_id: None, set: None };
            self.instruction(&mut statement);
        } else if let Some(symbol) = result.and_then(|result| self.symbol(result)) {
            self.symbols.define(symbol, Meaning::Broken);
        }
        if self.words.len() > offset {
            self.spans.push((offset as u32, start as u32..self.taken_end as u32));
        }
        if let Some(readings) = &mut self.readings {
            readings[first_reading].is_first = true;
        }
    }

    /// Takes the opcode or, if there is none, the rest of the line.
    #[inline]
    fn opcode(&mut self, result: Option<Token>) -> Option<(Token, &'static OpcodeSpec)> {
        let token = self.token;
        if let Some(result) = result.filter(|_| matches!(token.lexeme, Lexeme::Result | Lexeme::End)) {
            self.report(Mistake::NoOpcode(result));
            return None;
        }
        self.take();
        let spec = opcode_named(self.spelling(token));
        self.note(token, None, spec.map(|spec| &spec.entry), None);
        if spec.is_none() {
            if self.token.lexeme == Lexeme::Opcode && token.lexeme == Lexeme::Id && !self.token.starts_line {
                self.report(Mistake::NoEquals(token));
                let opcode = self.take();
                self.note(opcode, None, None, None);
            } else {
                self.report(Mistake::UnknownOpcode(token));
            }
            self.skip_line();
        }
        Some((token, spec?))
    }

    #[inline]
    fn instruction(&mut self, statement: &mut Statement) {
        let (opcode, problems) = (statement.spec.number, self.problems.len());
        self.words.push(opcode);
        self.pattern.clear();
        self.pattern.expect(statement.spec.operands);
        let has_result = shape::of(opcode as u16).result != 0;
        if has_result != statement.result.is_some() {
            self.report(statement.result.map_or(Mistake::NoResult(statement.opcode), |result| {
                Mistake::NeedlessResult(result, statement.opcode)
            }));
        }
        self.operands(statement);
        if let Some(symbol) = statement.result.filter(|_| has_result).and_then(|result| self.result_symbol(result)) {
            let is_sound = self.problems.len() == problems;
            let meaning = self.meaning_of(statement);
            self.symbols.define(
                symbol,
                if is_sound || matches!(meaning, Meaning::ValueOf(_)) { meaning } else { Meaning::Broken },
            );
        }
        let mut len = self.words.len() - statement.offset;
        if len > limits::MAX_INSTRUCTION_WORDS {
            self.report(Mistake::TooLong(statement.opcode, len));
            len = limits::MAX_INSTRUCTION_WORDS;
            self.words.truncate(statement.offset + len);
            self.named_words.truncate(self.named_words.partition_point(|&at| (at as usize) < self.words.len()));
        }
        self.words[statement.offset] |= (len as u32) << 16;
    }

    /// The symbol of a result whose mistakes, if any, are reported already.
    #[inline]
    fn result_symbol(&mut self, result: Token) -> Option<Symbol> {
        self.symbols.mention(&self.spelling(result)[1..])
    }

    #[inline]
    fn operands(&mut self, statement: &mut Statement) {
        while let Some(operand) = self.pattern.next() {
            if operand.kind == Kind::Result {
                self.push_result(statement.result);
                continue;
            }
            if self.ends_before(operand) {
                let end = Token { lexeme: Lexeme::End, starts_line: false, start: self.taken_end, end: self.taken_end };
                self.note(end, Some(operand), None, self.set_for(statement, operand));
                if operand.quantifier == Quantifier::One {
                    self.report(Mistake::MissingOperand(statement.opcode, self.taken_end, operand));
                }
                return;
            }
            if self.token.lexeme == Lexeme::Raw {
                return self.raw_operands(Some(statement));
            }
            let token = self.take();
            let then = self.operand(statement, operand, token);
            let Then::Continue(entry) = then else {
                self.note(token, Some(operand), None, statement.set);
                return self.skip_line();
            };
            self.note(token, Some(operand), entry, statement.set);
        }
        if !self.token.starts_statement() && !self.token.starts_line && self.token.lexeme != Lexeme::Raw {
            let (before, first) = (self.taken_end, self.token.start);
            self.skip_line();
            self.report(Mistake::ExtraOperands(statement.opcode, before, first..self.taken_end));
        }
    }

    /// An instruction may run over several lines, so a new line ends it only if it cannot be `operand`.
    #[inline]
    fn ends_before(&self, operand: OperandSpec) -> bool {
        self.token.starts_statement() || self.token.starts_line && !self.could_be(operand)
    }

    #[cold]
    fn could_be(&self, operand: OperandSpec) -> bool {
        let spelling = self.spelling(self.token);
        match (self.token.lexeme, operand.kind) {
            (Lexeme::Raw, _) => operand.quantifier == Quantifier::One,
            (Lexeme::Id, kind) => {
                let next = self.lexer.clone().token();
                kind.is_id() && (next.lexeme != Lexeme::Opcode || next.starts_line)
            }
            (Lexeme::String | Lexeme::OpenString, kind) => kind == Kind::String,
            (_, Kind::Enum(kind)) => spelling.split('|').any(|name| kind.named(name).is_some()),
            (_, Kind::ExtInstNumber | Kind::SpecOpcode) => true,
            (_, kind) => !kind.is_id() && !spelling.starts_with(char::is_alphabetic),
        }
    }

    /// `OpUnknown(opcode, word count)`, whose operands are read as they are after a `!` word.
    #[cold]
    fn numbered_instruction(&mut self, result: Option<Token>) {
        let (opcode, offset) = (self.take(), self.words.len());
        self.note(opcode, None, None, None);
        let number = |text: &str| u16::try_from(NumberType::U32.parse(text.trim_matches(is_blank)).ok()?).ok();
        let inside = self.spelling(opcode)["OpUnknown".len()..].trim_start_matches(is_blank).strip_prefix('(');
        let numbers = inside.and_then(|rest| rest.strip_suffix(')')?.split_once(','));
        let numbers = numbers.and_then(|(code, len)| number(code).zip(number(len)));
        self.has_raw_words = true;
        self.words.push(numbers.map_or(0, |(code, len)| u32::from(len) << 16 | u32::from(code)));
        if !self.token.starts_statement() && !self.token.starts_line {
            self.raw_operands(None);
        }
        if result.is_some() || numbers.is_none_or(|(_, len)| usize::from(len) != self.words.len() - offset) {
            self.report(Mistake::BadOpUnknown(opcode, self.words.len() - offset));
        }
    }

    /// After a `!` word the grammar no longer applies: each operand is what it looks like.
    #[cold]
    fn raw_operands(&mut self, statement: Option<&Statement>) {
        self.has_raw_words = true;
        let result_at = statement.and_then(|statement| {
            let index = shape::of(statement.spec.number as u16).result;
            (index != 0).then_some(statement.offset + usize::from(index))
        });
        loop {
            let token = self.take();
            self.note(token, None, None, None);
            self.untyped_operand(token);
            if Some(self.words.len()) == result_at {
                self.push_result(statement.and_then(|statement| statement.result));
            }
            let is_number = !self.spelling(self.token).starts_with(char::is_alphabetic);
            if self.token.starts_statement()
                || self.token.starts_line && (self.token.lexeme == Lexeme::Raw || !is_number)
            {
                return;
            }
        }
    }

    #[inline]
    fn push_result(&mut self, result: Option<Token>) {
        let symbol = result.and_then(|result| self.symbol(result));
        self.push_symbol(symbol);
    }

    #[inline]
    fn meaning_of(&self, statement: &Statement) -> Meaning {
        let inst = Inst { words: &self.words[statement.offset..], offset: statement.offset };
        match statement.first_id {
            Some((ty, _)) if inst.result_index() == Some(2) => Meaning::ValueOf(ty),
            _ if inst.opcode() == Op::ExtInstImport as u16 => {
                Meaning::Set(ExtendedSet::named(view::Text(inst).bytes()))
            }
            _ => NumberType::declared_by(inst).map_or(Meaning::Other, Meaning::NumberType),
        }
    }

    /// The set whose instruction `operand` names, for completion.
    fn set_for(&self, statement: &Statement, operand: OperandSpec) -> Option<&'static ExtendedSet> {
        match statement.last_id.filter(|_| operand.kind == Kind::ExtInstNumber).map(|(id, _)| self.symbols.meaning(id))
        {
            Some(Meaning::Set(set)) => set,
            _ => statement.set,
        }
    }

    #[cold]
    fn skip_line(&mut self) {
        while !self.token.starts_line && !matches!(self.token.lexeme, Lexeme::Result | Lexeme::End) {
            let token = self.take();
            self.note(token, None, None, None);
        }
    }

    #[inline]
    fn note(
        &mut self,
        token: Token,
        operand: Option<OperandSpec>,
        entry: Option<&'static Entry>,
        set: Option<&'static ExtendedSet>,
    ) {
        if let Some(readings) = &mut self.readings {
            readings.push(Reading { bytes: token.bytes(), lexeme: token.lexeme, is_first: false, operand, entry, set });
        }
    }
}
