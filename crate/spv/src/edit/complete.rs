//! What may be typed at a place, by the operand that stands there.

use super::{Document, hover::signature};
use crate::asm::{Reading, lexer::Lexeme};
use crate::dis::TokenKind;
use crate::grammar::{ENUMS, EXTENDED_SETS, Entry, Kind, OPCODES, OperandSpec};
use hashbrown::HashSet;
use std::ops::Range;

/// More IDs than this are narrowed to those that hold what is typed so far.
const MOST_IDS: usize = 2_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What a choice replaces. The editor narrows the choices by its text.
    pub bytes: Range<usize>,
    pub choices: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub kind: TokenKind,
    /// An instruction's operands, an enumerant's parameters, or an ID's definition.
    pub detail: String,
}

impl Document {
    /// The choices for a cursor at `byte`: none in a comment, or where only a number fits.
    pub fn completions(&self, byte: usize) -> Completions {
        let byte = self.text.floor_char_boundary(byte);
        if let Some(index) = self.token_at(byte).filter(|&index| self.readings[index].bytes.start < byte) {
            let bytes = self.typed_part(index, byte);
            return Completions { choices: self.choices_for(index, &self.text[bytes.start..byte]), bytes };
        }
        let started = self.readings.partition_point(|reading| reading.bytes.start < byte);
        let before = self.readings[..started].iter().rposition(|reading| !reading.bytes.is_empty());
        let gap = &self.text[before.map_or(0, |index| self.readings[index].bytes.end)..byte];
        let choices = match before.filter(|_| !gap.contains('\n')) {
            _ if gap.rsplit('\n').next().is_some_and(|line| line.contains(';')) => Vec::new(),
            None => opcodes(false),
            Some(index) if self.readings[index].lexeme == Lexeme::Result && gap.contains('=') => opcodes(true),
            Some(index)
                if self.readings.get(index + 1).is_some_and(|next| !next.is_first && next.operand.is_some()) =>
            {
                self.choices_for(index + 1, "")
            }
            Some(_) => Vec::new(),
        };
        Completions { bytes: byte..byte, choices }
    }

    /// The token, or the one name of a mask that holds `byte`.
    fn typed_part(&self, index: usize, byte: usize) -> Range<usize> {
        let Reading { bytes, lexeme, .. } = &self.readings[index];
        if *lexeme != Lexeme::Word {
            return bytes.clone();
        }
        let start = self.text[bytes.start..byte].rfind('|').map_or(bytes.start, |bar| bytes.start + bar + 1);
        start..self.text[byte..bytes.end].find('|').map_or(bytes.end, |bar| byte + bar)
    }

    fn choices_for(&self, index: usize, typed: &str) -> Vec<Completion> {
        let reading = &self.readings[index];
        let Some(operand) = reading.operand else {
            return match reading.lexeme {
                Lexeme::Id | Lexeme::Result if reading.is_first => self.narrowed(self.undefined_ids(index), typed),
                Lexeme::Opcode | Lexeme::Word if self.opcode_of(index) == Some(index) => opcodes(!reading.is_first),
                _ => Vec::new(),
            };
        };
        let opcode = self.opcode_of(index).map_or("", |opcode| self.spelling(opcode));
        match operand.kind {
            Kind::Enum(kind) => entries(kind.spec().values, TokenKind::Enumerant),
            Kind::ExtInstNumber => entries(reading.set.map_or(&[], |set| set.instructions), TokenKind::Operation),
            Kind::SpecOpcode => operations(),
            Kind::String => strings(opcode),
            kind if kind.is_id() => self.narrowed(self.ids(index, opcode, operand), typed),
            _ => Vec::new(),
        }
    }

    /// The IDs in scope that can be this operand, nearest first, and then those that await their definition.
    fn ids(&self, index: usize, opcode: &str, operand: OperandSpec) -> Vec<usize> {
        let (module, statement) = (self.module_of(index), self.statement_of(index).start);
        let wanted = definer_prefix(opcode, operand);
        let sees_all = matches!(opcode, "OpName" | "OpDecorate" | "OpDecorateId" | "OpDecorateString");
        let (mut found, mut function) = (Vec::new(), None);
        for at in module.filter(|&at| self.readings[at].is_first) {
            let is_result = self.readings[at].lexeme == Lexeme::Result && at + 1 < self.readings.len();
            let definer = self.spelling(at + usize::from(is_result));
            if is_result && at != statement && definer.starts_with(wanted) {
                found.push(at);
            }
            match (definer, function) {
                ("OpFunction", _) => function = Some((at, found.len())),
                ("OpFunctionEnd", Some((start, globals))) if !sees_all && !(start..at).contains(&index) => {
                    found.truncate(globals);
                    function = None;
                }
                _ => {}
            }
        }
        let earlier = found.partition_point(|&at| at < index);
        found[..earlier].reverse();
        found.extend(self.undefined_ids(index));
        found
    }

    /// The first mention of each ID that nothing defines, apart from the one being typed.
    fn undefined_ids(&self, index: usize) -> Vec<usize> {
        let others = self.module_of(index).filter(|&other| other != index);
        let defined = others.clone().filter(|&other| self.readings[other].lexeme == Lexeme::Result);
        let mut seen: HashSet<_> = defined.map(|other| self.spelling(other)).chain(["%"]).collect();
        others.filter(|&other| self.is_id(other) && seen.insert(self.spelling(other))).collect()
    }

    fn narrowed(&self, mut ids: Vec<usize>, typed: &str) -> Vec<Completion> {
        if ids.len() > MOST_IDS {
            ids.retain(|&index| self.spelling(index).contains(typed.trim_start_matches('%')));
        }
        let choice = |index: usize| {
            let is_defined = self.readings[index].lexeme == Lexeme::Result;
            let detail = if is_defined { self.summary(index) } else { "not defined yet".into() };
            Completion { text: self.spelling(index).into(), kind: TokenKind::Id, detail }
        };
        ids.into_iter().take(MOST_IDS).map(choice).collect()
    }
}

/// How the name of the instruction that defines this operand must start.
fn definer_prefix(opcode: &str, operand: OperandSpec) -> &'static str {
    match (opcode, operand.name) {
        _ if operand.kind == Kind::ResultType => "OpType",
        ("OpFunction", _) => "OpTypeFunction",
        ("OpExtInst", "Set") => "OpExtInstImport",
        ("OpLine" | "OpSource", "File") => "OpString",
        (_, "Entry Point") | ("OpFunctionCall", "Function") => "OpFunction",
        ("OpBranch" | "OpSelectionMerge" | "OpLoopMerge", _)
        | ("OpBranchConditional", "True Label" | "False Label")
        | ("OpSwitch", "Default" | "Target") => "OpLabel",
        ("OpMemberName" | "OpMemberDecorate", _) => "OpTypeStruct",
        ("OpTypeStruct" | "OpTypeFunction" | "OpTypePointer" | "OpTypeVector" | "OpTypeMatrix", _)
        | (_, "Element Type") => "OpType",
        _ => "",
    }
}

fn choice(entry: &Entry, text: &str, kind: TokenKind) -> Completion {
    Completion { text: text.into(), kind, detail: signature(entry.operands) }
}

fn entries(entries: &[Entry], kind: TokenKind) -> Vec<Completion> {
    entries.iter().map(|entry| choice(entry, entry.name, kind)).collect()
}

/// At the start of a line any opcode is offered, since its result may be typed afterwards.
fn opcodes(after_result: bool) -> Vec<Completion> {
    let has_result = |entry: &Entry| entry.operands.iter().any(|operand| operand.kind == Kind::Result);
    let fitting = OPCODES.iter().filter(|spec| !after_result || has_result(spec));
    fitting.map(|spec| choice(spec, spec.name, TokenKind::Opcode)).collect()
}

fn operations() -> Vec<Completion> {
    let operations = OPCODES.iter().filter(|spec| spec.operands_as_spec_constant().is_some());
    operations.map(|spec| choice(spec, &spec.name[2..], TokenKind::Operation)).collect()
}

fn strings(opcode: &str) -> Vec<Completion> {
    let names: Vec<&str> = match opcode {
        "OpExtInstImport" => EXTENDED_SETS.iter().map(|set| set.name).collect(),
        "OpExtension" => {
            let entries = OPCODES.iter().map(|spec| &spec.entry).chain(ENUMS.iter().flat_map(|kind| kind.values));
            let mut seen = HashSet::new();
            entries.flat_map(|entry| entry.requires.extensions).copied().filter(|&name| seen.insert(name)).collect()
        }
        _ => Vec::new(),
    };
    let quoted = |name| Completion { text: format!("\"{name}\""), kind: TokenKind::String, detail: String::new() };
    names.into_iter().map(quoted).collect()
}
