//! Short constructors that keep the generated tables to one line a row.

use super::{Entry, Kind, OpcodeSpec, OperandSpec, Quantifier, Requirements, Section};
use crate::{Version, spirv::Op};

pub const fn one(kind: Kind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::One, name }
}

pub const fn optional(kind: Kind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::Optional, name }
}

pub const fn repeated(kind: Kind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::Repeated, name }
}

pub const fn needs(
    first_version: Option<Version>,
    last_version: Option<Version>,
    capabilities: &'static [u32],
    extensions: &'static [&'static str],
) -> Requirements {
    Requirements { first_version, last_version, capabilities, extensions }
}

pub const fn entry(
    name: &'static str,
    number: u32,
    operands: &'static [OperandSpec],
    requires: &'static Requirements,
    aliases: &'static [&'static str],
) -> Entry {
    Entry { name, number, operands, requires, aliases }
}

pub const fn opcode(entry: Entry, op: Op, class: &'static str, section: Section) -> OpcodeSpec {
    OpcodeSpec { entry, op, class, section }
}
