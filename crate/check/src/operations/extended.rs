//! Extended instructions: GLSL.std.450 and OpenCL.std by table.

use super::signature::{self, *};
use super::{Operation, debug_info};
use crate::Context;
use crate::report::Checked;
use spvld_spv::spirv::GlslStd450Op::*;
use spvld_spv::spirv::{GlslStd450Op as Glsl, Op, StorageClass};
use spvld_spv::view::MatrixType;
use spvld_spv::{Inst, view};

const SHORT_FLOATS: Want = FLOATS.bits(16 | 32);

signatures! {
    fn glsl(Glsl);

    Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | Normalize
        => [FLOATS, RESULT],
    FMin | FMax | Step | Reflect | NMin | NMax => [FLOATS, RESULT, RESULT],
    FClamp | FMix | SmoothStep | Fma | FaceForward | NClamp => [FLOATS, RESULT, RESULT, RESULT],
    Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Exp | Log
    | Exp2 | Log2 | Atan2 | Pow => [SHORT_FLOATS, RESULT, RESULT],
    SAbs | SSign | FindILsb | UMin | SMin | UMax | SMax | UClamp | SClamp
        => [INTS, INTS.like(0), INTS.like(0), INTS.like(0)],
    FindSMsb | FindUMsb => [INTS.bits(32), INTS.like(0)],
    Determinant => [component(1), FLOATS.matrix(0, 0)],
    MatrixInverse => [FLOATS.matrix(0, 0), RESULT],
    Modf => [FLOATS, RESULT, RESULT.pointer()],
    Frexp => [FLOATS, RESULT, INTS.lanes_as(0).pointer()],
    ModfStruct | FrexpStruct => [handle(Op::TypeStruct), FLOATS],
    Ldexp => [FLOATS, RESULT, INTS.lanes_as(0)],
    PackSnorm4x8 | PackUnorm4x8 => [I32, F32.lanes(4)],
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => [I32, F32.lanes(2)],
    PackDouble2x32 => [FLOAT.bits(64), I32.lanes(2)],
    UnpackSnorm4x8 | UnpackUnorm4x8 => [F32.lanes(4), I32],
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => [F32.lanes(2), I32],
    UnpackDouble2x32 => [I32.lanes(2), FLOAT.bits(64)],
    Length | Distance => [component(1), FLOATS, same(1)],
    Cross => [FLOATS.lanes(3), RESULT, RESULT],
    Refract => [FLOATS, RESULT, RESULT, FLOAT],
    InterpolateAtCentroid | InterpolateAtSample => [SHORT_FLOATS, RESULT.pointer(), I32],
    InterpolateAtOffset => [SHORT_FLOATS, RESULT.pointer(), SHORT_FLOATS.lanes(2)],
}

signatures! {
    fn opencl(&str);

    "fract" | "modf" | "sincos" => [FLOATS, RESULT, RESULT.pointer()],
    "frexp" | "lgamma_r" => [FLOATS, RESULT, I32.lanes_as(0).pointer()],
    "remquo" => [FLOATS, RESULT, RESULT, I32.lanes_as(0).pointer()],
    "ilogb" => [INTS.bits(32), FLOATS.lanes_as(0)],
    "ldexp" | "pown" | "rootn" => [FLOATS, RESULT, I32.lanes_as(0)],
    "nan" => [FLOATS, INTS.like(0)],
    "length" | "fast_length" | "distance" | "fast_distance" => [component(1), FLOATS, same(1)],
    "u_upsample" | "s_upsample" => [INTS, INTS.resized(0), same(1)],
    "select" => [NUMBERS, RESULT, RESULT, INTS.like(0)],
    "bitselect" => [NUMBERS, RESULT, RESULT, RESULT],
    "vloadn" | "vload_half" | "vload_halfn" | "vloada_halfn" => [NUMBERS, INT, POINTER],
    "vstoren" | "vstore_half" | "vstore_half_r" | "vstore_halfn" | "vstore_halfn_r" | "vstorea_halfn"
    | "vstorea_halfn_r" => [handle(Op::TypeVoid), NUMBERS, INT, POINTER],
    "shuffle" => [NUMBERS.vector(), NUMBERS.vector(), INTS.like(0)],
    "shuffle2" => [NUMBERS.vector(), NUMBERS.vector(), same(1), INTS.like(0)],
    "printf" => [I32, POINTER],
    "prefetch" => [handle(Op::TypeVoid), POINTER, INT],
}

/// The rest of OpenCL.std keeps one type throughout: floats up to this number, and integers from it.
const FIRST_OPENCL_INTEGER_FUNCTION: u32 = 141;

pub fn check(c: &Context, inst: Inst) -> Checked {
    let it = Operation { inst, op: Op::ExtInst, first: view::Extended::ARGUMENTS };
    let Some(set) = c.module.set_of(inst) else { return Ok(()) };
    match set.name {
        "GLSL.std.450" => c.module.glsl_op(inst).map_or(Ok(()), |op| glsl_instruction(c, it, op)),
        "OpenCL.std" => {
            let numbers = if view::Extended(inst).number() < FIRST_OPENCL_INTEGER_FUNCTION { FLOATS } else { INTS };
            signature::check(c, it, opencl(c.module.operation_name(inst)).unwrap_or(&[numbers, RESULT, RESULT, RESULT]))
        }
        "NonSemantic.DebugPrintf" if inst.words.len() > it.first => {
            signature::check_word(c, it, Inst::TYPE, handle(Op::TypeVoid))?;
            c.def_at(inst, it.first, Op::String, "an OpString").map(drop)
        }
        _ if set.is_debug_info() => debug_info::check(c, it, set),
        _ => Ok(()),
    }
}

fn glsl_instruction(c: &Context, it: Operation, op: Glsl) -> Checked {
    let (inst, word) = (it.inst, it.inst.at(it.first));
    let wants = glsl(op).ok_or_else(
        || error!(OPERAND_TYPE, inst.at(view::Extended::NUMBER), "{} is reserved", it.name(c); "use OpSelect"),
    )?;
    signature::check(c, it, wants)?;
    let value = c.value_at(inst, it.first)?;
    match op {
        Determinant | MatrixInverse => {
            ensure!(
                c.types.element(value).is_some_and(|column| column.lanes == MatrixType(value.inst).count()),
                OPERAND_TYPE,
                word,
                "{} needs a square matrix, but {} is {}",
                it.name(c),
                c.label(inst.word(it.first)),
                c.type_name(value)
            );
        }
        ModfStruct | FrexpStruct => {
            let (result, second) = (c.result_type(inst)?, if op == ModfStruct { same(1) } else { INTS.lanes_as(1) });
            let fits = |member, want: Want| c.types.get(member).is_some_and(|ty| want.admits(c, ty, |_| Some(value)));
            ensure!(
                matches!(*result.members(), [whole, part] if fits(whole, same(1)) && fits(part, second)),
                RESULT_TYPE,
                inst.at(Inst::TYPE),
                "{} gives a struct of {} and {}",
                it.name(c),
                c.type_name(value),
                second.describe(c, |_| Some(value))
            );
        }
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
            ensure!(
                value.storage() == Some(StorageClass::Input),
                STORAGE_CLASS,
                word,
                "{} interpolates an Input, and {} is none",
                it.name(c),
                c.label(inst.word(it.first))
            );
        }
        _ => {}
    }
    Ok(())
}
