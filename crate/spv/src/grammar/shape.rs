//! What the reader needs of each opcode in sixteen bytes, so that most instructions skip the operand walk.

use super::{Kind, OPCODES, OpcodeSpec, Quantifier, Section};
use crate::spirv::Op;

#[derive(Clone, Copy)]
pub struct Shape {
    /// While the word count is within `shortest..=longest_plain`, bit `n` says whether word `n` is an ID.
    pub ids: u32,
    pub op: Op,
    /// Index in `OPCODES`; past its end for an unknown opcode.
    pub index: u16,
    pub shortest: u8,
    pub longest_plain: u8,
    /// The word that holds the result ID, or 0.
    pub result: u8,
    /// Belongs in a function body whatever its operands, and neither opens nor closes one.
    pub always_local: bool,
}

const UNKNOWN: Shape =
    Shape { ids: 0, op: Op::Nop, index: u16::MAX, shortest: 1, longest_plain: 0, result: 0, always_local: false };
const COUNT: usize = OPCODES[OPCODES.len() - 1].entry.number as usize + 1;

static SHAPES: [Shape; COUNT] = {
    let mut shapes = [UNKNOWN; COUNT];
    let mut index = 0;
    while index < OPCODES.len() {
        shapes[OPCODES[index].entry.number as usize] = shape(&OPCODES[index], index as u16);
        index += 1;
    }
    shapes
};

#[inline]
pub fn of(opcode: u16) -> &'static Shape {
    SHAPES.get(usize::from(opcode)).unwrap_or(&UNKNOWN)
}

const fn shape(spec: &OpcodeSpec, index: u16) -> Shape {
    const DEPENDS_ON_CONTEXT: [Op; 9] = [
        Op::Function,
        Op::FunctionEnd,
        Op::GraphARM,
        Op::GraphEndARM,
        Op::Variable,
        Op::UntypedVariableKHR,
        Op::ExtInst,
        Op::ExtInstWithForwardRefsKHR,
        Op::GraphEntryPointARM,
    ];
    let always_local = matches!(spec.section, Section::Functions);
    let mut shape = Shape { op: spec.op, index, longest_plain: 1, always_local, ..UNKNOWN };
    let mut at = 0;
    while at < DEPENDS_ON_CONTEXT.len() {
        shape.always_local &= DEPENDS_ON_CONTEXT[at] as u32 != spec.entry.number;
        at += 1;
    }
    let (mut word, mut plain) = (1, true);
    while word <= spec.entry.operands.len() {
        let operand = &spec.entry.operands[word - 1];
        if matches!(operand.quantifier, Quantifier::One) {
            shape.shortest += 1;
        }
        if matches!(operand.kind, Kind::Result) {
            shape.result = word as u8;
        }
        plain &= word < 31 && (operand.kind.is_id() || matches!(operand.kind, Kind::Integer | Kind::Float));
        if plain {
            let repeats = matches!(operand.quantifier, Quantifier::Repeated);
            shape.longest_plain = if repeats { 31 } else { word as u8 + 1 };
            if operand.kind.is_id() {
                shape.ids |= if repeats { u32::MAX << word } else { 1 << word };
            }
        }
        word += 1;
    }
    shape
}
