//! Integer arithmetic. In SPIR-V the opcode says whether it is signed; in naga, the operands' types do.

use super::Target;
use super::draft::{Draft, Numeric};
use spvld_reflect::ScalarKind::{self, Bool, Signed, Unsigned};
use spvld_spv::spirv::{GlslStd450Op, Op};
use spvld_spv::{Id, Inst};
use std::ops::Range;

impl Draft<'_> {
    pub fn rewrite_integer(&mut self, inst: Inst) -> bool {
        let value = match inst.op() {
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => self.extended(inst),
            Op::IsNan | Op::IsInf if self.target == Target::WebGpu => self.classify(inst),
            _ => self.signedness(inst).and_then(|(kind, operands)| self.in_signedness(inst, kind, operands)),
        };
        value.inspect(|&value| self.give(inst, value)).is_some()
    }

    /// The signedness that `inst` computes in, and the indices of the operands that must have it.
    fn signedness(&self, inst: Inst) -> Option<(ScalarKind, Range<usize>)> {
        use {GlslStd450Op as Glsl, Op::*};
        let of_result = || self.numeric(inst.word(1)).map(|ty| ty.scalar.kind);
        Some(match inst.op() {
            SDiv | SRem | SMod => (Signed, 3..5),
            UDiv | UMod => (Unsigned, 3..5),
            SNegate | ShiftRightArithmetic | BitFieldSExtract | SConvert | ConvertSToF => (Signed, 3..4),
            ShiftRightLogical | BitFieldUExtract | UConvert | ConvertUToF => (Unsigned, 3..4),
            ShiftLeftLogical | BitCount => (of_result()?, 3..4),
            ConvertFToS => (Signed, 3..3),
            ExtInst => match self.glsl_op(inst)? {
                Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb => {
                    (Signed, 5..inst.words.len())
                }
                Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb => (Unsigned, 5..inst.words.len()),
                Glsl::FindILsb => (of_result()?, 5..6),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// `None` if `inst` is right as it is, or wrong in more than signedness.
    fn in_signedness(&mut self, inst: Inst, kind: ScalarKind, operands: Range<usize>) -> Option<Id> {
        let integer = |index| self.numeric(self.type_of(inst.word(index))).filter(|ty| ty.is_integer());
        let types: Vec<_> = operands.clone().map(integer).collect::<Option<_>>()?;
        let result = self.numeric(inst.word(1))?;
        let is_shift = matches!(inst.op(), Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
        let wide_shift = integer(4).filter(|amount| is_shift && amount.scalar.width != 32);
        let computed = if result.is_integer() { result.with_kind(kind) } else { result };
        let divides_by_default = operands == (3..5) && self.is_zero_by_default(inst.word(4));
        let is_right = computed == result
            && types.iter().all(|ty| ty.scalar.kind == kind)
            && wide_shift.is_none()
            && !divides_by_default;
        if is_right && inst.op() != Op::SMod || !matches!(kind, Signed | Unsigned) {
            return None;
        }
        let mut words = inst.words.to_vec();
        operands.zip(types).for_each(|(index, ty)| words[index] = self.reinterpret(words[index], ty, kind));
        // naga refuses a constant divisor of zero, but does not look into a sum.
        if divides_by_default {
            words[4] = self.compute(Op::IAdd, computed, &[words[4], words[4]]);
        }
        if let Some(amount) = wide_shift {
            let narrow = self.numeric_type(Numeric::UINT.with_lanes(amount.lanes));
            words[4] = self.value(Op::UConvert, narrow, &[words[4]]);
        }
        let value = match inst.op() {
            Op::SMod => self.modulo(computed, words[3], words[4]),
            op => self.compute(op, computed, &words[3..]),
        };
        Some(self.reinterpret(value, computed, result.scalar.kind))
    }

    fn is_zero_by_default(&self, id: Id) -> bool {
        matches!(self.op(id), Op::SpecConstant | Op::SpecConstantOp) && self.types.constants.scalar(id) == Some(0)
    }

    pub fn compute(&mut self, op: Op, ty: Numeric, operands: &[u32]) -> Id {
        let ty = self.numeric_type(ty);
        self.value(op, ty, operands)
    }

    /// naga would go through floats, and lose digits.
    fn modulo(&mut self, ty: Numeric, a: Id, b: Id) -> Id {
        let (zero, flag) = (self.integer(ty, 0), ty.with_kind(Bool));
        let remainder = self.compute(Op::SRem, ty, &[a, b]);
        let signs = self.compute(Op::BitwiseXor, ty, &[remainder, b]);
        let signs_differ = self.compute(Op::SLessThan, flag, &[signs, zero]);
        let is_exact = self.compute(Op::IEqual, flag, &[remainder, zero]);
        let correction = self.compute(Op::Select, ty, &[signs_differ, b, zero]);
        let corrected = self.compute(Op::IAdd, ty, &[remainder, correction]);
        self.compute(Op::Select, ty, &[is_exact, zero, corrected])
    }

    /// WGSL has neither test, so they look at the bits.
    fn classify(&mut self, inst: Inst) -> Option<Id> {
        let ty = self
            .numeric(self.type_of(inst.word(3)))
            .filter(|ty| ty.scalar.is_float() && ty.scalar.width == 32)?
            .with_kind(Unsigned);
        let (no_sign, infinity) = (self.integer(ty, u32::MAX >> 1), self.integer(ty, f32::INFINITY.to_bits()));
        let bits = self.compute(Op::Bitcast, ty, &[inst.word(3)]);
        let magnitude = self.compute(Op::BitwiseAnd, ty, &[bits, no_sign]);
        let test = if inst.op() == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
        Some(self.value(test, inst.word(1), &[magnitude, infinity]))
    }

    /// The operations that give a low word, and a carry or a high word.
    fn extended(&mut self, inst: Inst) -> Option<Id> {
        let real_type = self.type_of(inst.word(3));
        let real = self.numeric(real_type).filter(|ty| ty.is_integer() && ty.scalar.width == 32)?;
        (self.type_of(inst.word(4)) == real_type).then_some(())?;
        let ty = real.with_kind(Unsigned);
        let [a, b] = [3, 4].map(|index| self.reinterpret(inst.word(index), real, Unsigned));
        let parts = match inst.op() {
            Op::IAddCarry => {
                let sum = self.compute(Op::IAdd, ty, &[a, b]);
                [sum, self.one_if_less(ty, sum, a)]
            }
            Op::ISubBorrow => [self.compute(Op::ISub, ty, &[a, b]), self.one_if_less(ty, a, b)],
            op => [self.compute(Op::IMul, ty, &[a, b]), self.high_product(ty, a, b, op == Op::SMulExtended)],
        };
        let parts = parts.map(|part| self.reinterpret(part, ty, real.scalar.kind));
        Some(self.value(Op::CompositeConstruct, inst.word(1), &parts))
    }

    fn one_if_less(&mut self, ty: Numeric, a: Id, b: Id) -> Id {
        let is_less = self.compute(Op::ULessThan, ty.with_kind(Bool), &[a, b]);
        let (one, zero) = (self.integer(ty, 1), self.integer(ty, 0));
        self.compute(Op::Select, ty, &[is_less, one, zero])
    }

    /// Long multiplication in 16-bit digits.
    fn high_product(&mut self, ty: Numeric, a: Id, b: Id, is_signed: bool) -> Id {
        let (digit_mask, digit_bits, sign_bit) = (self.integer(ty, 0xffff), self.integer(ty, 16), self.integer(ty, 31));
        let digits = |draft: &mut Self, x| {
            [
                draft.compute(Op::BitwiseAnd, ty, &[x, digit_mask]),
                draft.compute(Op::ShiftRightLogical, ty, &[x, digit_bits]),
            ]
        };
        let product_plus = |draft: &mut Self, x, y, carry| {
            let product = draft.compute(Op::IMul, ty, &[x, y]);
            draft.compute(Op::IAdd, ty, &[product, carry])
        };
        let ([a_low, a_high], [b_low, b_high]) = (digits(self, a), digits(self, b));
        let lowest = self.compute(Op::IMul, ty, &[a_low, b_low]);
        let [_, carry] = digits(self, lowest);
        let first = product_plus(self, a_high, b_low, carry);
        let [middle, first_carry] = digits(self, first);
        let second = product_plus(self, a_low, b_high, middle);
        let [_, second_carry] = digits(self, second);
        let carries = self.compute(Op::IAdd, ty, &[first_carry, second_carry]);
        let high = product_plus(self, a_high, b_high, carries);
        // Read as unsigned, a negative factor is 2^32 too large, which adds the other factor to the high word.
        [(a, b), (b, a)].into_iter().filter(|_| is_signed).fold(high, |high, (factor, other)| {
            let is_negative = self.compute(Op::ShiftRightLogical, ty, &[factor, sign_bit]);
            let excess = self.compute(Op::IMul, ty, &[is_negative, other]);
            self.compute(Op::ISub, ty, &[high, excess])
        })
    }
}
