//! Pointers, and what logical addressing forbids: pointers as data (specification, 2.16.1).

use super::Operation;
use crate::Context;
use crate::report::Checked;
use spvld_analysis::{Type, holds};
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{AddressingModel, Capability, Op};
use spvld_spv::view::{PointerType, Variable};
use spvld_spv::{Id, Inst};

/// The result type of `inst`, which is a pointer.
#[inline]
pub fn result<'c>(c: &'c Context, inst: Inst, is_untyped: bool) -> Checked<&'c Type<'c>> {
    let (op, wanted) = if is_untyped {
        (Op::TypeUntypedPointerKHR, "an untyped pointer type")
    } else {
        (Op::TypePointer, "a pointer type")
    };
    c.types.get(inst.type_id()).filter(|ty| ty.op == op).ok_or_else(|| c.wrong_kind(inst, Inst::TYPE, wanted))
}

#[inline]
fn is_logical(c: &Context, ty: &Type) -> bool {
    ty.is_pointer() && ty.holds(holds::LOGICAL_POINTER) && c.is_logical()
}

/// `inst` chooses or passes on a value of type `ty` at run time.
#[inline]
pub fn may_vary(c: &Context, inst: Inst, ty: &Type) -> Checked {
    if !is_logical(c, ty) {
        return Ok(());
    }
    let storage = PointerType(ty.inst).storage();
    let capability = match ty.storage() {
        Some(StorageBuffer) => Capability::VariablePointersStorageBuffer,
        Some(Workgroup) => Capability::VariablePointers,
        _ => fail!(
            LOGICAL_POINTER, inst.offset,
            "{} treats a pointer into {storage} as data, which logical addressing forbids", inst.name();
            "work with the value or an index instead; only StorageBuffer and Workgroup pointers can vary"
        ),
    };
    c.need(&[capability], inst.offset, format_args!("a variable pointer into {storage}"))
}

pub fn may_be_held(c: &Context, variable: Variable, ty: &Type) -> Checked {
    if !(ty.holds(holds::LOGICAL_POINTER) && c.is_logical()) {
        return Ok(());
    }
    may_vary(c, variable.0, ty)?;
    ensure!(
        variable.storage().is_any(&[Function, Private]),
        LOGICAL_POINTER,
        variable.at(Variable::STORAGE),
        "{} holds a logical pointer, so it must be Function or Private",
        c.label(variable.id())
    );
    c.need(&[Capability::VariablePointersStorageBuffer], variable.offset, format_args!("a variable with a pointer"))
}

/// The operation needs the bits of a value of type `ty`.
#[inline]
pub fn has_address(c: &Context, it: Operation, ty: &Type) -> Checked {
    ensure!(
        !is_logical(c, ty), LOGICAL_POINTER, it.inst.offset,
        "{} needs an address, and under logical addressing {} has none", it.name(c), c.type_name(ty);
        "only PhysicalStorageBuffer pointers have one"
    );
    Ok(())
}

/// `inst` steps from the pointer at word `index` to a neighbouring element.
pub fn may_step(c: &Context, inst: Inst, index: usize, base: &Type, is_untyped: bool) -> Checked {
    may_vary(c, inst, base)?;
    let is_laid_out = matches!(base.storage(), Some(Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant));
    ensure!(
        base.has_stride || is_untyped || !is_laid_out || !c.has(Capability::Shader),
        EXPLICIT_LAYOUT, inst.offset + index,
        "{} steps over elements, but the type of {} has no ArrayStride", inst.name(), c.label(inst.word(index));
        "add `OpDecorate {} ArrayStride` with the element's size", c.label(base.id)
    );
    Ok(())
}

/// Conversions and comparisons.
pub fn operation(c: &Context, it: Operation) -> Checked {
    let (inst, result, operand) = (it.inst, c.result_type(it.inst)?, c.value_at(it.inst, it.first)?);
    let (pointer, integer) = match it.op {
        Op::ConvertPtrToU => (operand, result),
        Op::ConvertUToPtr => (result, operand),
        _ => {
            if operand.op == Op::TypePointer && c.value_at(inst, it.first + 1)?.op == Op::TypePointer {
                super::same_type(c, inst, it.first + 1, operand, "the other pointer is")?;
            }
            return may_vary(c, inst, operand);
        }
    };
    has_address(c, it, pointer)?;
    let is_64 = c.is_vulkan && c.addressing() == Some(AddressingModel::PhysicalStorageBuffer64);
    ensure!(
        !is_64 || integer.width() == 64,
        OPERAND_TYPE,
        inst.offset,
        "an address has 64 bits, and {} does not",
        c.type_name(integer)
    );
    Ok(())
}

pub fn generic_cast(c: &Context, it: Operation) -> Checked {
    let (to, from) = (c.result_type(it.inst)?, c.value_at(it.inst, it.first)?);
    let (generic, specific) = if it.op == Op::PtrCastToGeneric { (to, from) } else { (from, to) };
    let has_classes = generic.storage() == Some(Generic)
        && matches!(
            specific.storage(),
            Some(Workgroup | CrossWorkgroup | Function | CodeSectionINTEL | DeviceOnlyALTERA | HostOnlyALTERA)
        );
    let keeps_type = c.types.pointee(to).zip(c.types.pointee(from)).is_none_or(|(to, from)| to == from);
    ensure!(
        has_classes && keeps_type, OPERAND_TYPE, it.inst.offset + it.first,
        "{} cannot turn {} into {}", it.name(c), c.type_name(from), c.type_name(to);
        "it keeps the pointee, and casts between Generic and Workgroup, CrossWorkgroup or Function"
    );
    Ok(())
}

/// The variable, if any, that the last operand hands to another stage.
pub fn payload(c: &Context, it: Operation) -> Checked {
    let (classes, wanted) = match it.op {
        Op::TraceRayKHR => ([RayPayloadKHR, IncomingRayPayloadKHR], "a ray payload variable"),
        Op::ExecuteCallableKHR => ([CallableDataKHR, IncomingCallableDataKHR], "a callable data variable"),
        _ => ([TaskPayloadWorkgroupEXT; 2], "a task payload variable"),
    };
    let last = it.inst.spec().map_or(0, |spec| spec.operands.len());
    let is_payload = |&id: &Id| c.module.get(id).is_some_and(|variable: Variable| variable.storage().is_any(&classes));
    if it.inst.words.get(last).is_none_or(is_payload) { Ok(()) } else { Err(c.wrong_kind(it.inst, last, wanted)) }
}
