//! What a signature cannot say about arithmetic and conversions.

use super::signature::{self, BOOL, BOOLS};
use super::{Operation, pointers};
use crate::Context;
use crate::report::Checked;
use spvld_analysis::Type;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::view::{Binary, MatrixType};
use spvld_spv::{Inst, Version};

/// The inner dimensions agree, and the outer ones are the result's.
pub fn matrices(c: &Context, it: Operation) -> Checked {
    let (inst, result, left) = (it.inst, c.result_type(it.inst)?, c.value_at(it.inst, Binary::LEFT)?);
    let right = if it.op == Op::Transpose { left } else { c.value_at(inst, Binary::RIGHT)? };
    // Rows and columns. A vector is one column.
    let size = |ty: &Type| match ty.op {
        Op::TypeMatrix => (c.types.element(ty).map_or(0, |column| column.lanes), MatrixType(ty.inst).count()),
        _ => (ty.lanes, 1),
    };
    let turned = |ty: &Type| (size(ty).1, size(ty).0);
    let (a, b, product) = match it.op {
        Op::VectorTimesMatrix => (turned(left), size(right), turned(result)),
        Op::OuterProduct => (size(left), turned(right), size(result)),
        Op::Transpose => (turned(left), (size(left).0, size(left).0), size(result)),
        _ => (size(left), size(right), size(result)),
    };
    ensure!(
        a.1 == b.0 && left.scalar == right.scalar, OPERAND_TYPE, inst.at(Binary::RIGHT),
        "{} cannot multiply {} by {}", it.name(c), c.type_name(left), c.type_name(right);
        "the left needs as many columns as the right has rows, of the same float type"
    );
    ensure!(
        product == (a.0, b.1) && result.scalar == left.scalar,
        RESULT_TYPE,
        inst.at(Inst::TYPE),
        "{} is declared {}, but this {} gives {} rows and {} columns of {}",
        c.label(inst.id()),
        c.type_name(result),
        it.name(c),
        a.0,
        b.1,
        c.type_name(c.types.component(left))
    );
    Ok(())
}

pub fn two_results(c: &Context, it: Operation) -> Checked {
    let (result, operand) = (c.result_type(it.inst)?, c.value_at(it.inst, Binary::LEFT)?);
    let members = result.members();
    ensure!(
        members.len() == 2 && members.iter().all(|&member| c.types.get(member) == Some(operand)),
        RESULT_TYPE,
        it.inst.at(Inst::TYPE),
        "{} gives a struct of two {}, not {}",
        it.name(c),
        c.type_name(operand),
        c.type_name(result)
    );
    Ok(())
}

pub fn bitcast(c: &Context, it: Operation) -> Checked {
    let (inst, to, from) = (it.inst, c.result_type(it.inst)?, c.value_at(it.inst, it.first)?);
    let bits = |ty: &Type| u64::from(ty.lanes) * u64::from(ty.width());
    let takes_vectors = c.version >= Version::V1_5 || c.allows(Capability::PhysicalStorageBufferAddresses);
    let is_address =
        |ty: &Type| ty.is_pointer() || ty.is_int_scalar() || takes_vectors && ty.is_int() && ty.width() == 32;
    let (fits, rule) = if to.is_pointer() || from.is_pointer() {
        (is_address(to) && is_address(from), "a pointer converts only to a pointer or an integer")
    } else {
        (
            to.is_numeric() && from.is_numeric() && bits(to) == bits(from),
            "both must be numbers with as many bits in all",
        )
    };
    ensure!(
        fits, OPERAND_TYPE, inst.offset + it.first,
        "OpBitcast cannot turn {}, a {}, into {}", c.label(inst.word(it.first)), c.type_name(from), c.type_name(to);
        "{rule}"
    );
    pointers::has_address(c, it, from)?;
    pointers::has_address(c, it, to)
}

pub fn select(c: &Context, it: Operation) -> Checked {
    let (inst, result, word) = (it.inst, c.result_type(it.inst)?, it.inst.at(Inst::TYPE));
    let takes_composites = c.version >= Version::V1_4;
    match result.op {
        _ if result.lanes > 0 => {}
        _ if result.is_pointer() => pointers::may_vary(c, inst, result)?,
        _ if result.is_image_or_sampler() => {
            c.need(&[Capability::BindlessTextureNV], word, format_args!("selecting an image or a sampler"))?
        }
        Op::TypeStruct | Op::TypeArray | Op::TypeMatrix => {
            ensure!(
                takes_composites, VERSION, word, "selecting a whole {} needs SPIR-V 1.4", c.type_name(result);
                "select part by part, or branch"
            );
        }
        _ => return Err(c.wrong_kind(inst, Inst::TYPE, "a type of plain data")),
    }
    let is_whole = result.op != Op::TypeVector || takes_composites && c.value_at(inst, it.first)?.lanes == 1;
    signature::check_word(c, it, it.first, if is_whole { BOOL } else { BOOLS.lanes_as(0) })
}
