//! One operand's token, turned into words.

use super::lexer::{self, Lexeme, Token};
use super::mistakes::Mistake;
use super::statement::{Statement, Then};
use super::symbols::{Meaning, Symbol};
use super::{Assembler, opcode_named};
use crate::grammar::{Entry, EnumId, Kind, OperandSpec, Quantifier};
use crate::number::NumberType;
use crate::spirv::Op;

static ANY_IDS: [OperandSpec; 1] = [OperandSpec { kind: Kind::Id, quantifier: Quantifier::Repeated, name: "" }];

impl Assembler<'_> {
    #[inline]
    pub(super) fn operand(&mut self, statement: &mut Statement, operand: OperandSpec, token: Token) -> Then {
        match (operand.kind, token.lexeme) {
            (kind, Lexeme::Id) if kind.is_id() => {
                let symbol = self.symbol(token);
                self.push_symbol(symbol);
                statement.last_id = symbol.map(|symbol| (symbol, token));
                if self.words.len() == statement.offset + 2 {
                    statement.first_id = statement.last_id;
                }
            }
            (Kind::String, Lexeme::String | Lexeme::OpenString) => self.string(token),
            (Kind::Integer, Lexeme::Word) => self.number(token, NumberType::U32),
            (Kind::Float, Lexeme::Word) => self.number(token, NumberType::F32),
            (Kind::TypedNumber, Lexeme::Word) => return self.typed_number(statement, token),
            (Kind::Enum(kind), Lexeme::Word) if kind.spec().is_mask => return self.mask(kind, token),
            (Kind::Enum(kind), Lexeme::Word) => {
                let entry = self.enumerant(kind, token);
                return self.push_entry(entry, entry.map_or(&[], |entry| entry.operands));
            }
            (Kind::ExtInstNumber, Lexeme::Word) => return self.extended(statement, token),
            (Kind::SpecOpcode, Lexeme::Word) => return self.spec_opcode(token),
            _ => {
                self.report(Mistake::WrongOperand(statement.opcode, token, operand));
                return Then::GiveUp;
            }
        }
        Then::Continue(None)
    }

    pub(super) fn untyped_operand(&mut self, token: Token) {
        let spelling = self.spelling(token);
        match token.lexeme {
            Lexeme::Id => {
                let symbol = self.symbol(token);
                self.push_symbol(symbol);
            }
            Lexeme::String | Lexeme::OpenString => self.string(token),
            Lexeme::Raw => self.number(Token { start: token.start + 1, ..token }, NumberType::U32),
            _ if spelling.starts_with(char::is_alphabetic) => self.report(Mistake::NameAfterRawWord(token)),
            _ if spelling.contains('.') => self.number(token, NumberType::F32),
            _ => self.number(token, if spelling.starts_with('-') { NumberType::I32 } else { NumberType::U32 }),
        }
    }

    #[inline]
    pub(super) fn symbol(&mut self, token: Token) -> Option<Symbol> {
        let symbol = self.symbols.mention(&self.spelling(token)[1..]);
        if symbol.is_none() {
            self.report(Mistake::BadName(token));
        }
        symbol
    }

    #[inline]
    pub(super) fn push_symbol(&mut self, symbol: Option<Symbol>) {
        match symbol {
            Some(Symbol::Numeric(id)) => self.words.push(id),
            Some(Symbol::Named(index)) => {
                self.named_words.push(self.words.len() as u32);
                self.words.push(index);
            }
            None => self.words.push(0),
        }
    }

    fn string(&mut self, token: Token) {
        if token.lexeme == Lexeme::OpenString {
            self.report(Mistake::OpenString(token));
            self.pattern.clear();
        }
        let quoted = self.spelling(token);
        lexer::push_string(&mut self.words, quoted);
    }

    #[inline]
    fn number(&mut self, token: Token, ty: NumberType) {
        let bits = ty.parse(self.spelling(token)).unwrap_or_else(|why| {
            self.report(Mistake::BadNumber(token, ty, why));
            0
        });
        self.words.push(bits as u32);
        if ty.words() == 2 {
            self.words.push((bits >> 32) as u32);
        }
    }

    /// The meaning of an ID that decides how the text after it is read.
    fn needed(&mut self, symbol: Symbol) -> Meaning {
        let meaning = self.symbols.meaning(symbol);
        if !meaning.is_defined() {
            self.needed_early.push(symbol);
        }
        meaning
    }

    fn typed_number(&mut self, statement: &Statement, token: Token) -> Then {
        let Some((first, at)) = statement.first_id else { return Then::GiveUp };
        let is_switch = statement.spec.number == Op::Switch as u32;
        let meaning = match self.needed(first) {
            Meaning::ValueOf(ty) if is_switch => self.needed(ty),
            Meaning::NumberType(_) if is_switch => Meaning::Other,
            meaning => meaning,
        };
        match meaning {
            Meaning::Broken => return Then::GiveUp,
            Meaning::NumberType(ty) if !is_switch || matches!(ty, NumberType::Integer(_)) => self.number(token, ty),
            _ => {
                let role = if is_switch { "an integer value" } else { "an integer or float type" };
                self.report_unfit(first, at, role);
                return Then::GiveUp;
            }
        }
        Then::Continue(None)
    }

    fn report_unfit(&mut self, symbol: Symbol, at: Token, role: &'static str) {
        match self.symbols.meaning(symbol) {
            Meaning::Broken => {}
            meaning if meaning.is_defined() => self.report(Mistake::Unfit(at, role)),
            _ => self.report(Mistake::Undefined(at)),
        }
    }

    fn enumerant(&mut self, kind: EnumId, token: Token) -> Option<&'static Entry> {
        let entry = kind.named(self.spelling(token));
        if entry.is_none() {
            self.report(Mistake::UnknownName(token, kind.spec().name, kind.spec().values));
        }
        entry
    }

    fn push_entry(&mut self, entry: Option<&'static Entry>, operands: &'static [OperandSpec]) -> Then {
        let Some(entry) = entry else { return Then::GiveUp };
        self.words.push(entry.number);
        self.pattern.expect(operands);
        Then::Continue(Some(entry))
    }

    fn mask(&mut self, kind: EnumId, token: Token) -> Then {
        let (mut mask, mut start, mut last, mut is_known) = (0, token.start, None, true);
        for name in self.spelling(token).split('|') {
            last = self.enumerant(kind, Token { start, end: start + name.len(), ..token });
            is_known &= last.is_some();
            mask |= last.map_or(0, |entry| entry.number);
            start += name.len() + 1;
        }
        self.words.push(mask);
        self.pattern.expect_parameters(kind, mask);
        if is_known { Then::Continue(last) } else { Then::GiveUp }
    }

    fn extended(&mut self, statement: &mut Statement, token: Token) -> Then {
        let Some((symbol, at)) = statement.last_id else { return Then::GiveUp };
        let Meaning::Set(Some(set)) = self.needed(symbol) else {
            self.report_unfit(symbol, at, "the OpExtInstImport of a known instruction set");
            return Then::GiveUp;
        };
        statement.set = Some(set);
        let spelling = self.spelling(token);
        let number = NumberType::U32.parse(spelling).ok().map(|number| number as u32);
        self.pattern.clear();
        if set.is_non_semantic() {
            // A newer version of such a set may add instructions and operands.
            self.pattern.expect(&ANY_IDS);
            if let Some(number) = number {
                self.words.push(number);
                return Then::Continue(set.get(number));
            }
        }
        let entry = set.instructions.iter().find(|entry| entry.is_called(spelling) || Some(entry.number) == number);
        if entry.is_none() {
            self.report(Mistake::UnknownName(token, "extended instruction", set.instructions));
        }
        self.push_entry(entry, entry.map_or(&[], |entry| entry.operands))
    }

    fn spec_opcode(&mut self, token: Token) -> Then {
        let spec = opcode_named(&format!("Op{}", self.spelling(token)));
        let operands = spec.and_then(|spec| spec.operands_as_spec_constant());
        if operands.is_none() {
            self.report(Mistake::UnknownOperation(token));
        }
        self.push_entry(operands.and(spec).map(|spec| &spec.entry), operands.unwrap_or_default())
    }
}
