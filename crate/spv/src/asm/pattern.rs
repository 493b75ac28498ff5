//! The operands that an instruction still expects, as its text is read from left to right.

use crate::grammar::{EnumId, OperandSpec, Quantifier};

#[derive(Default)]
pub(crate) struct Pattern {
    /// The innermost list is last. None is empty.
    lists: Vec<&'static [OperandSpec]>,
    second_half: Option<OperandSpec>,
}

impl Pattern {
    #[inline]
    pub fn clear(&mut self) {
        self.lists.clear();
        self.second_half = None;
    }

    /// Expects `operands` before all others.
    #[inline]
    pub fn expect(&mut self, operands: &'static [OperandSpec]) {
        if !operands.is_empty() {
            self.lists.push(operands);
        }
    }

    /// Expects the parameters of an enumerant or, in the order of their bits, those of a mask.
    pub fn expect_parameters(&mut self, kind: EnumId, value: u32) {
        if !kind.spec().is_mask {
            return self.expect(kind.get(value).map_or(&[], |entry| entry.operands));
        }
        for entry in kind.spec().values.iter().rev().filter(|entry| entry.number & value != 0) {
            self.expect(entry.operands);
        }
    }

    /// Takes the next operand. A pair comes as its two halves.
    #[inline]
    pub fn next(&mut self) -> Option<OperandSpec> {
        if self.second_half.is_some() {
            return self.second_half.take();
        }
        let list = self.lists.last_mut()?;
        let mut operand = list[0];
        if operand.quantifier != Quantifier::Repeated {
            *list = &list[1..];
            if list.is_empty() {
                self.lists.pop();
            }
        }
        if let Some([first, second]) = operand.kind.halves() {
            self.second_half = Some(OperandSpec { kind: second, quantifier: Quantifier::One, ..operand });
            operand.kind = first;
        }
        Some(operand)
    }
}
