//! What the assembler finds wrong, in words, with a fix where one is plain.

use super::Assembler;
use super::lexer::{Lexeme, Token};
use super::symbols::is_name_letter;
use crate::grammar::{Entry, Kind, OPCODES, OperandSpec};
use crate::number::{BadNumber, NumberType};
use crate::suggest::{closest, excerpt, suggesting};
use crate::{Action, Code, Diagnostic, Place, codes, limits};
use std::ops::Range;

pub(super) enum Mistake {
    UnknownOpcode(Token),
    UnknownOperation(Token),
    /// With what the name should be, and the names that there are.
    UnknownName(Token, &'static str, &'static [Entry]),
    NoOpcode(Token),
    NoEquals(Token),
    NoResult(Token),
    /// The result, then the opcode.
    NeedlessResult(Token, Token),
    /// The opcode, and the end of the last operand.
    MissingOperand(Token, usize, OperandSpec),
    /// The opcode, then the operand.
    WrongOperand(Token, Token, OperandSpec),
    /// The opcode, the end of the last operand, and the surplus.
    ExtraOperands(Token, usize, Range<usize>),
    TooLong(Token, usize),
    /// With the words that it has.
    BadOpUnknown(Token, usize),
    BadName(Token),
    BadNumber(Token, NumberType, BadNumber),
    OpenString(Token),
    NameAfterRawWord(Token),
    /// An ID, and what it would have to be.
    Unfit(Token, &'static str),
    Undefined(Token),
}

fn error(code: &'static Code, bytes: Range<usize>, message: String) -> Diagnostic {
    Diagnostic::error(code, message).at(Place::text(0, bytes), "")
}

fn replacing(diagnostic: Diagnostic, title: &str, bytes: Range<usize>, text: impl Into<String>) -> Diagnostic {
    diagnostic.fix(title, Action::Replace { place: Place::text(0, bytes), text: text.into() })
}

impl Assembler<'_> {
    #[cold]
    pub(super) fn report(&mut self, mistake: Mistake) {
        if self.problems.len() < limits::MAX_DIAGNOSTICS && self.readings.is_none() {
            self.problems.push(self.explain(mistake));
        }
    }

    fn shown(&self, token: Token) -> String {
        excerpt(self.spelling(token))
    }

    fn explain(&self, mistake: Mistake) -> Diagnostic {
        let syntax = |token: Token, message| error(codes::SYNTAX, token.bytes(), message);
        match mistake {
            Mistake::UnknownOpcode(token) => self.unknown_opcode(token),
            Mistake::UnknownOperation(token) => {
                let operations = OPCODES.iter().filter(|spec| spec.operands_as_spec_constant().is_some());
                let message = format!("`{}` is not an operation for OpSpecConstantOp", self.shown(token));
                let meant = closest(self.spelling(token), operations.map(|spec| &spec.name[2..]));
                suggesting(error(codes::UNKNOWN_NAME, token.bytes(), message), meant)
            }
            Mistake::UnknownName(token, what, entries) => self.unknown_name(token, what, entries),
            Mistake::NoOpcode(result) => {
                syntax(result, format!("expected an instruction after `{} =`", self.shown(result)))
            }
            Mistake::NoEquals(id) => replacing(
                syntax(id, format!("expected `=` after `{}`", self.shown(id))),
                "add `=`",
                id.end..id.end,
                " =",
            ),
            Mistake::NoResult(opcode) => {
                syntax(opcode, format!("{0} has a result: write `%name = {0}`", self.shown(opcode)))
            }
            Mistake::NeedlessResult(result, opcode) => {
                let found = syntax(result, format!("{} has no result", self.shown(opcode)));
                replacing(found, "remove the result", result.start..opcode.start, "")
            }
            Mistake::MissingOperand(opcode, end, operand) => {
                let message = format!("{} lacks {}", self.shown(opcode), describe(operand));
                with_choices(error(codes::OPERAND_COUNT, opcode.start..end, message), operand)
            }
            Mistake::WrongOperand(opcode, token, operand) => self.wrong_operand(opcode, token, operand),
            Mistake::ExtraOperands(opcode, end, surplus) => {
                let message = format!("{} takes no more operands", self.shown(opcode));
                replacing(error(codes::OPERAND_COUNT, surplus.clone(), message), "remove them", end..surplus.end, "")
            }
            Mistake::TooLong(opcode, len) => {
                let (name, limit) = (self.shown(opcode), limits::MAX_INSTRUCTION_WORDS);
                error(codes::LIMIT, opcode.bytes(), format!("{name} has {len} words; an instruction holds {limit}"))
            }
            Mistake::BadOpUnknown(token, len) => syntax(
                token,
                format!(
                    "expected `OpUnknown(opcode, {len})` for these {len} words, with any result among its operands"
                ),
            ),
            Mistake::BadName(token) => self.bad_name(token),
            Mistake::BadNumber(token, ty, why) => self.bad_number(token, ty, why),
            Mistake::OpenString(token) => {
                let found = syntax(token, "the string has no closing quote".into());
                replacing(found, "close it at the end of the line", token.end..token.end, "\"")
            }
            Mistake::NameAfterRawWord(token) => {
                syntax(token, format!("`{}` follows a `!` word, so it must be a number", self.shown(token)))
            }
            Mistake::Unfit(id, role) => {
                error(codes::MALFORMED_INSTRUCTION, id.bytes(), format!("{} is not {role}", self.shown(id)))
            }
            Mistake::Undefined(id) => {
                let message = format!("{} is used but never defined", self.shown(id));
                let typed = &self.spelling(id)[1..];
                let meant = crate::suggest::closest_id(typed, self.symbols.rivals(typed));
                suggesting(error(codes::UNDEFINED_ID, id.bytes(), message), meant.as_deref())
            }
        }
    }

    fn unknown_opcode(&self, token: Token) -> Diagnostic {
        let (typed, shown) = (self.spelling(token), self.shown(token));
        if let Some(marker) = ["//", "#"].into_iter().find(|marker| typed.starts_with(marker)) {
            let found = error(codes::SYNTAX, token.bytes(), format!("comments start with `;`, not `{marker}`"));
            return replacing(found, "write `;`", token.start..token.start + marker.len(), ";");
        }
        if typed.trim_start_matches(['[', '(', '<']).starts_with(['.', '…']) {
            return error(codes::EXCERPT, token.bytes(), "this is an excerpt: instructions are left out here".into());
        }
        let names = || OPCODES.iter().flat_map(|spec| spec.names());
        let without_prefix = super::opcode_named(&format!("Op{shown}")).map(|spec| spec.name);
        let meant = without_prefix.or_else(|| closest(typed, names())).or_else(|| completed(typed, names()));
        let found = match token.lexeme == Lexeme::Opcode || meant.is_some() {
            true => error(codes::UNKNOWN_NAME, token.bytes(), format!("unknown instruction `{shown}`")),
            false => error(codes::SYNTAX, token.bytes(), format!("expected an instruction, found `{shown}`")),
        };
        suggesting(found, meant)
    }

    fn unknown_name(&self, token: Token, what: &str, entries: &'static [Entry]) -> Diagnostic {
        let typed = self.spelling(token);
        let number = NumberType::U32.parse(typed).ok();
        let numbered = entries.iter().find(|entry| Some(entry.number.into()) == number).map(|entry| entry.name);
        let names = || entries.iter().flat_map(Entry::names);
        let meant = numbered.or_else(|| closest(typed, names())).or_else(|| completed(typed, names()));
        let found = error(codes::UNKNOWN_NAME, token.bytes(), format!("unknown {what} `{}`", self.shown(token)));
        if meant.is_some() { suggesting(found, meant) } else { listing(found, entries) }
    }

    fn wrong_operand(&self, opcode: Token, token: Token, operand: OperandSpec) -> Diagnostic {
        let message = format!("{} expects {}, found `{}`", self.shown(opcode), describe(operand), self.shown(token));
        let found = error(codes::SYNTAX, token.bytes(), message);
        let typed = self.spelling(token);
        let meant = match (operand.kind, token.lexeme) {
            (Kind::String, Lexeme::Word) => format!("\"{}\"", typed.trim_matches(['\'', '“', '”', '"'])),
            (Kind::Scope | Kind::MemorySemantics, _) => {
                return found.note("this operand is the ID of an integer OpConstant that holds the value");
            }
            (kind, Lexeme::Word) if kind.is_id() && typed.starts_with(|letter: char| letter.is_ascii_digit()) => {
                return found.note("a number here must be declared with OpConstant, and an ID starts with `%`");
            }
            (kind, Lexeme::Word) if kind.is_id() && typed.chars().all(is_name_letter) => format!("%{typed}"),
            _ => return with_choices(found, operand),
        };
        suggesting(found, (typed == self.shown(token)).then_some(&*meant))
    }

    fn bad_name(&self, token: Token) -> Diagnostic {
        let shown = self.shown(token);
        let found = error(codes::SYNTAX, token.bytes(), format!("`{shown}` is not a valid ID"))
            .note("after its `%`, an ID has letters, digits and underscores");
        let name = shown[1..].trim_end_matches(',').replace(|letter| !is_name_letter(letter), "_");
        suggesting(found, (!name.is_empty()).then_some(&*format!("%{name}")))
    }

    fn bad_number(&self, token: Token, ty: NumberType, why: BadNumber) -> Diagnostic {
        let shown = self.shown(token);
        if why == BadNumber::OutOfRange {
            return error(codes::BAD_NUMBER, token.bytes(), format!("`{shown}` does not fit {ty}"));
        }
        let without_suffix = shown.trim_end_matches([',', 'f', 'F', 'u', 'U', 'l', 'L']);
        let repairs = [without_suffix, without_suffix.trim_end_matches(".0"), without_suffix.trim_start_matches('0')];
        let meant = repairs.into_iter().find(|repaired| ty.parse(repaired).is_ok());
        suggesting(error(codes::BAD_NUMBER, token.bytes(), format!("expected {ty}, found `{shown}`")), meant)
    }
}

/// The one name that `typed` is the start of.
fn completed<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut longer = names.filter(|name| typed.len() > 2 && name.starts_with(typed));
    longer.next().filter(|_| longer.next().is_none())
}

fn describe(operand: OperandSpec) -> String {
    match operand.name {
        "" => operand.kind.description(),
        name => format!("{} ({name})", operand.kind.description()),
    }
}

fn with_choices(diagnostic: Diagnostic, operand: OperandSpec) -> Diagnostic {
    match operand.kind {
        Kind::Enum(kind) => listing(diagnostic, kind.spec().values),
        _ => diagnostic,
    }
}

fn listing(diagnostic: Diagnostic, entries: &[Entry]) -> Diagnostic {
    const LISTED: usize = 13;
    let names: Vec<_> = entries.iter().take(LISTED).map(|entry| entry.name).collect();
    match entries.len() {
        0 => diagnostic.note("spvld knows no names for this set; write the instruction's number"),
        1..=LISTED => diagnostic.note(format!("the choices are {}", names.join(", "))),
        _ => diagnostic.note(format!("the choices include {}", names.join(", "))),
    }
}
