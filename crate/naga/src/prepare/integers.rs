//! Integer arithmetic. In SPIR-V the opcode says whether it is signed; in naga, the operands' types do.

use super::Target;
use super::draft::{Draft, Numeric};
use spvld_analysis::ScalarKind::{self, Bool, Signed, Unsigned};
use spvld_spv::spirv::{GlslStd450Op, Op};
use spvld_spv::view::{Binary, Extended};
use spvld_spv::{Id, Inst, view};

pub(super) fn rewrite_integer(draft: &mut Draft, inst: Inst) -> bool {
    let value = match inst.op() {
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => extended(draft, inst),
        Op::IsNan | Op::IsInf if draft.target == Target::WebGpu => classify(draft, inst),
        _ => signedness(draft, inst).and_then(|(kind, count)| in_signedness(draft, inst, kind, count)),
    };
    value.inspect(|&value| draft.give(inst, value)).is_some()
}

/// The signedness that `inst` computes in, and how many of its first arguments must have it.
fn signedness(draft: &Draft, inst: Inst) -> Option<(ScalarKind, usize)> {
    use GlslStd450Op as Glsl;
    use Op::*;
    let of_result = || draft.numeric(inst.type_id()).map(|ty| ty.scalar.kind);
    Some(match inst.op() {
        SDiv | SRem | SMod => (Signed, 2),
        UDiv | UMod => (Unsigned, 2),
        SNegate | ShiftRightArithmetic | BitFieldSExtract | SConvert | ConvertSToF => (Signed, 1),
        ShiftRightLogical | BitFieldUExtract | UConvert | ConvertUToF => (Unsigned, 1),
        ShiftLeftLogical | BitCount => (of_result()?, 1),
        ConvertFToS => (Signed, 0),
        ExtInst => match draft.module.glsl_op(inst)? {
            Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb => {
                (Signed, Extended(inst).arguments().len())
            }
            Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb => (Unsigned, Extended(inst).arguments().len()),
            Glsl::FindILsb => (of_result()?, 1),
            _ => return None,
        },
        _ => return None,
    })
}

/// `None` if `inst` is right as it is, or wrong in more than signedness.
fn in_signedness(draft: &mut Draft, inst: Inst, kind: ScalarKind, count: usize) -> Option<Id> {
    let integer = |&value: &Id| draft.numeric_of(value).filter(|ty| ty.is_integer());
    let first = if inst.is_ext_inst() { Extended::ARGUMENTS } else { Binary::LEFT };
    let types: Vec<_> = inst.words.get(first..first + count)?.iter().map(integer).collect::<Option<_>>()?;
    let result = draft.numeric(inst.type_id())?;
    let is_shift = matches!(inst.op(), Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
    let wide_shift = integer(&Binary(inst).right()).filter(|amount| is_shift && amount.scalar.width != 32);
    let computed = if result.is_integer() { result.with_kind(kind) } else { result };
    let divides = matches!(inst.op(), Op::SDiv | Op::SRem | Op::SMod | Op::UDiv | Op::UMod);
    let divides_by_default = divides && is_zero_by_default(draft, Binary(inst).right());
    let is_right = computed == result
        && types.iter().all(|ty| ty.scalar.kind == kind)
        && wide_shift.is_none()
        && !divides_by_default;
    if is_right && inst.op() != Op::SMod || !matches!(kind, Signed | Unsigned) {
        return None;
    }
    let mut words = inst.words.to_vec();
    (first..).zip(types).for_each(|(index, ty)| words[index] = draft.reinterpret(words[index], ty, kind));
    // naga refuses a constant divisor of zero, but does not look into a sum.
    if divides_by_default {
        words[Binary::RIGHT] = draft.compute(Op::IAdd, computed, &[words[Binary::RIGHT], words[Binary::RIGHT]]);
    }
    if let Some(amount) = wide_shift {
        let narrow = draft.numeric_type(Numeric::UINT.with_lanes(amount.lanes));
        words[Binary::RIGHT] = draft.value(Op::UConvert, narrow, &[words[Binary::RIGHT]]);
    }
    let value = match inst.op() {
        Op::SMod => modulo(draft, computed, words[Binary::LEFT], words[Binary::RIGHT]),
        op => draft.compute(op, computed, &words[inst.operands_at()..]),
    };
    Some(draft.reinterpret(value, computed, result.scalar.kind))
}

fn is_zero_by_default(draft: &Draft, id: Id) -> bool {
    matches!(draft.op(id), Op::SpecConstant | Op::SpecConstantOp) && draft.types.constants.scalar(id) == Some(0)
}

/// naga would go through floats, and lose digits.
fn modulo(draft: &mut Draft, ty: Numeric, a: Id, b: Id) -> Id {
    let (zero, flag) = (draft.integer(ty, 0), ty.with_kind(Bool));
    let remainder = draft.compute(Op::SRem, ty, &[a, b]);
    let signs = draft.compute(Op::BitwiseXor, ty, &[remainder, b]);
    let signs_differ = draft.compute(Op::SLessThan, flag, &[signs, zero]);
    let is_exact = draft.compute(Op::IEqual, flag, &[remainder, zero]);
    let correction = draft.compute(Op::Select, ty, &[signs_differ, b, zero]);
    let corrected = draft.compute(Op::IAdd, ty, &[remainder, correction]);
    draft.compute(Op::Select, ty, &[is_exact, zero, corrected])
}

/// WGSL has neither test, so they look at the bits.
fn classify(draft: &mut Draft, inst: Inst) -> Option<Id> {
    let ty = draft
        .numeric_of(view::Unary(inst).value())
        .filter(|ty| ty.scalar.is_float() && ty.scalar.width == 32)?
        .with_kind(Unsigned);
    let (no_sign, infinity) = (draft.integer(ty, u32::MAX >> 1), draft.integer(ty, f32::INFINITY.to_bits()));
    let bits = draft.compute(Op::Bitcast, ty, &[view::Unary(inst).value()]);
    let magnitude = draft.compute(Op::BitwiseAnd, ty, &[bits, no_sign]);
    let test = if inst.op() == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
    Some(draft.value(test, inst.type_id(), &[magnitude, infinity]))
}

/// The operations that give a low word, and a carry or a high word.
fn extended(draft: &mut Draft, inst: Inst) -> Option<Id> {
    let real_type = draft.type_of(Binary(inst).left());
    let real = draft.numeric(real_type).filter(|ty| ty.is_integer() && ty.scalar.width == 32)?;
    (draft.type_of(Binary(inst).right()) == real_type).then_some(())?;
    let ty = real.with_kind(Unsigned);
    let [a, b] = [Binary(inst).left(), Binary(inst).right()].map(|value| draft.reinterpret(value, real, Unsigned));
    let parts = match inst.op() {
        Op::IAddCarry => {
            let sum = draft.compute(Op::IAdd, ty, &[a, b]);
            [sum, one_if_less(draft, ty, sum, a)]
        }
        Op::ISubBorrow => [draft.compute(Op::ISub, ty, &[a, b]), one_if_less(draft, ty, a, b)],
        op => [draft.compute(Op::IMul, ty, &[a, b]), high_product(draft, ty, a, b, op == Op::SMulExtended)],
    };
    let parts = parts.map(|part| draft.reinterpret(part, ty, real.scalar.kind));
    Some(draft.value(Op::CompositeConstruct, inst.type_id(), &parts))
}

fn one_if_less(draft: &mut Draft, ty: Numeric, a: Id, b: Id) -> Id {
    let is_less = draft.compute(Op::ULessThan, ty.with_kind(Bool), &[a, b]);
    let (one, zero) = (draft.integer(ty, 1), draft.integer(ty, 0));
    draft.compute(Op::Select, ty, &[is_less, one, zero])
}

/// Long multiplication in 16-bit digits.
fn high_product(draft: &mut Draft, ty: Numeric, a: Id, b: Id, is_signed: bool) -> Id {
    let (digit_mask, digit_bits, sign_bit) = (draft.integer(ty, 0xffff), draft.integer(ty, 16), draft.integer(ty, 31));
    let digits = |draft: &mut Draft, x| {
        [
            draft.compute(Op::BitwiseAnd, ty, &[x, digit_mask]),
            draft.compute(Op::ShiftRightLogical, ty, &[x, digit_bits]),
        ]
    };
    let product_plus = |draft: &mut Draft, x, y, carry| {
        let product = draft.compute(Op::IMul, ty, &[x, y]);
        draft.compute(Op::IAdd, ty, &[product, carry])
    };
    let ([a_low, a_high], [b_low, b_high]) = (digits(draft, a), digits(draft, b));
    let lowest = draft.compute(Op::IMul, ty, &[a_low, b_low]);
    let [_, carry] = digits(draft, lowest);
    let first = product_plus(draft, a_high, b_low, carry);
    let [middle, first_carry] = digits(draft, first);
    let second = product_plus(draft, a_low, b_high, middle);
    let [_, second_carry] = digits(draft, second);
    let carries = draft.compute(Op::IAdd, ty, &[first_carry, second_carry]);
    let high = product_plus(draft, a_high, b_high, carries);
    // Read as unsigned, a negative factor is 2^32 too large, which adds the other factor to the high word.
    [(a, b), (b, a)].into_iter().filter(|_| is_signed).fold(high, |high, (factor, other)| {
        let is_negative = draft.compute(Op::ShiftRightLogical, ty, &[factor, sign_bit]);
        let excess = draft.compute(Op::IMul, ty, &[is_negative, other]);
        draft.compute(Op::ISub, ty, &[high, excess])
    })
}
