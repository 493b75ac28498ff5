//! The scalar operations that `OpSpecConstantOp` allows.

use crate::Scalar;
use half::f16;
use spvld_spv::spirv::Op;

/// The result's bits, not yet cut to its width. Where SPIR-V leaves the value undefined, it is 0.
pub(crate) fn scalar(op: Op, result: Scalar, operands: &[(Scalar, u64)]) -> Option<u64> {
    match *operands {
        [(ty, a)] => unary(op, result, ty, a),
        [(a_ty, a), (b_ty, b)] if a_ty.is_float() => result.encode(float(op, a_ty.decode(a)?, b_ty.decode(b)?)?),
        [(a_ty, a), (b_ty, b)] => integer(op, (a, a_ty.sign_extend(a)), (b, b_ty.sign_extend(b))),
        [(_, condition), (_, yes), (_, no)] if op == Op::Select => Some(if condition != 0 { yes } else { no }),
        _ => None,
    }
}

fn unary(op: Op, result: Scalar, ty: Scalar, a: u64) -> Option<u64> {
    match op {
        Op::UConvert => Some(a),
        Op::Bitcast if result.width == ty.width => Some(a),
        Op::SConvert => Some(ty.sign_extend(a) as u64),
        Op::SNegate => Some(a.wrapping_neg()),
        Op::Not => Some(!a),
        Op::LogicalNot => Some((a == 0).into()),
        Op::FConvert => result.encode(ty.decode(a)?),
        Op::FNegate => result.encode(-ty.decode(a)?),
        Op::QuantizeToF16 => {
            let half = f16::from_f64(ty.decode(a)?);
            let is_subnormal = half.classify() == std::num::FpCategory::Subnormal;
            result.encode(if is_subnormal { 0f64.copysign(half.to_f64()) } else { half.to_f64() })
        }
        Op::ConvertFToS => Some(ty.decode(a)? as i64 as u64),
        Op::ConvertFToU => Some(ty.decode(a)? as u64),
        Op::ConvertSToF => result.encode(ty.sign_extend(a) as f64),
        Op::ConvertUToF => result.encode(a as f64),
        _ => None,
    }
}

fn integer(op: Op, (a, signed_a): (u64, i64), (b, signed_b): (u64, i64)) -> Option<u64> {
    let shift = u32::try_from(b).unwrap_or(u32::MAX);
    let remainder = signed_a.checked_rem(signed_b).unwrap_or(0);
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b).unwrap_or(0),
        Op::UMod => a.checked_rem(b).unwrap_or(0),
        Op::SDiv => signed_a.checked_div(signed_b).unwrap_or(0) as u64,
        Op::SMod if remainder != 0 && (remainder < 0) != (signed_b < 0) => (remainder + signed_b) as u64,
        Op::SRem | Op::SMod => remainder as u64,
        Op::ShiftLeftLogical => a.checked_shl(shift).unwrap_or(0),
        Op::ShiftRightLogical => a.checked_shr(shift).unwrap_or(0),
        Op::ShiftRightArithmetic => signed_a.checked_shr(shift).unwrap_or(0) as u64,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}

fn float(op: Op, a: f64, b: f64) -> Option<f64> {
    match op {
        Op::FAdd => Some(a + b),
        Op::FSub => Some(a - b),
        Op::FMul => Some(a * b),
        Op::FDiv => Some(a / b),
        Op::FRem => Some(a % b),
        Op::FMod => Some(a - b * (a / b).floor()),
        _ => None,
    }
}
