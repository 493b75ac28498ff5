//! Constants and specialization constants.

use crate::Context;
use crate::operations::{self, composites, pointers, small_types};
use crate::report::Checked;
use spvld_analysis::{ScalarKind, Type, holds};
use spvld_spv::spirv::Op::*;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::{Inst, Version, view};

pub fn check(c: &Context, inst: Inst) -> Checked {
    let ty = c.result_type(inst)?;
    let wants = |fits: bool, wanted| if fits { Ok(()) } else { Err(c.wrong_kind(inst, Inst::TYPE, wanted)) };
    match inst.op() {
        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => wants(ty.op == TypeBool, "bool")?,
        Constant | SpecConstant => {
            wants(matches!(ty.op, TypeInt | TypeFloat), "an integer or float type")?;
            number(c, inst, ty)?;
        }
        ConstantNull => {
            wants(!ty.holds(holds::NO_NULL), "a type that has a null value")?;
            pointers::may_vary(c, inst, ty)?;
        }
        ConstantSampler => wants(ty.op == TypeSampler, "the sampler type")?,
        ConstantComposite | SpecConstantComposite => {
            constituents_are_constant(c, inst)?;
            composites::constituents(c, inst, ty)?;
        }
        ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => {
            constituents_are_constant(c, inst)?;
            composites::replicate(c, inst, ty)?;
        }
        SpecConstantOp => operation(c, inst)?,
        _ => {}
    }
    small_types::constant(c, inst, ty)
}

fn number(c: &Context, inst: Inst, ty: &Type) -> Checked {
    let (number, word) = (view::Number(inst), inst.at(view::Number::LITERAL));
    let (words, wanted) = (number.literal().len(), ty.width().div_ceil(32) as usize);
    ensure!(
        words == wanted,
        CONSTANT,
        word,
        "a {} fills {wanted} word(s), and this value has {words}",
        c.type_name(ty)
    );
    let Some(scalar) = ty.scalar.filter(|scalar| scalar.width < 32) else { return Ok(()) };
    let bits = u64::from(number.low());
    let extended =
        if scalar.kind == ScalarKind::Signed { scalar.sign_extend(bits) as u64 } else { scalar.truncate(bits) };
    ensure!(
        extended as u32 == number.low(), CONSTANT, word,
        "the value {bits:#x} does not fit a {}", c.type_name(ty);
        "the unused bits are zero, or copies of the sign for a signed integer"
    );
    Ok(())
}

fn constituents_are_constant(c: &Context, inst: Inst) -> Checked {
    for (index, &id) in inst.words.iter().enumerate().skip(view::Composite::PARTS) {
        let def = c.def(id);
        // A kernel's constants can hold the addresses of its globals.
        let is_address = !c.is_logical() && def.is_variable();
        if !(def.is_constant() || is_address || def.op() == Undef || def.name() == "OpPoisonKHR") {
            return Err(c.wrong_kind(inst, index, "a constant"));
        }
        ensure!(
            inst.name().starts_with("OpSpec") || !def.name().starts_with("OpSpec"), CONSTANT, inst.offset + index,
            "{} is a specialization constant, so what holds it must be one too", c.label(id);
            "use OpSpecConstantComposite"
        );
    }
    Ok(())
}

fn operation(c: &Context, inst: Inst) -> Checked {
    let (number, word) = (view::SpecOperation(inst).operation(), inst.at(view::SpecOperation::OPERATION));
    let op = Op::from_u32(number).unwrap_or(Nop);
    let name = spvld_spv::grammar::opcode(number as u16).map_or("?", |spec| spec.name);
    let need = |it| c.need(&[it], word, format_args!("{name} in a specialization constant"));
    match op {
        SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod
        | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd
        | VectorShuffle | CompositeExtract | CompositeInsert | LogicalOr | LogicalAnd | LogicalNot | LogicalEqual
        | LogicalNotEqual | Select | IEqual | INotEqual | ULessThan | SLessThan | UGreaterThan | SGreaterThan
        | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual => {}
        UConvert if c.version >= Version::V1_4 || c.features.has_extension("SPV_AMD_gpu_shader_int16") => {}
        QuantizeToF16 => need(Capability::Shader)?,
        UConvert
        | ConvertFToS
        | ConvertSToF
        | ConvertFToU
        | ConvertUToF
        | ConvertPtrToU
        | ConvertUToPtr
        | GenericCastToPtr
        | PtrCastToGeneric
        | Bitcast
        | FNegate
        | FAdd
        | FSub
        | FMul
        | FDiv
        | FRem
        | FMod
        | AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain => need(Capability::Kernel)?,
        _ if number >= operations::FIRST_EXTENSION_OPCODE => return Ok(()),
        _ => fail!(
            CONSTANT, word, "a specialization constant cannot perform {name}";
            "compute the value in a function"
        ),
    }
    operations::check_specialized(c, inst, op)
}
