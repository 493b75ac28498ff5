//! The memory and the types that atomics work on.

use super::Operation;
use crate::Context;
use crate::report::Checked;
use spvld_spv::spirv::Capability::*;
use spvld_spv::spirv::{Op, StorageClass as S};
use spvld_spv::view::PointerType;

pub fn check(c: &Context, it: Operation) -> Checked {
    let (inst, pointer) = (it.inst, c.value_at(it.inst, it.first)?);
    let fits = match pointer.storage() {
        Some(S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::Image) => true,
        Some(S::Workgroup | S::TaskPayloadWorkgroupEXT | S::CrossWorkgroup | S::Generic | S::AtomicCounter) => true,
        Some(S::Function) => !c.has(Shader),
        _ => false,
    };
    ensure!(
        fits, STORAGE_CLASS, inst.offset + it.first,
        "{} cannot work on {} memory", it.name(c), PointerType(pointer.inst).storage();
        "atomics are for memory that invocations share: a storage buffer, an image or Workgroup"
    );
    let Some(ty) = c.types.pointee(pointer) else { return Ok(()) };
    let capability = match (it.op, ty.width()) {
        _ if ty.op == Op::TypeVector => AtomicFloat16VectorNV,
        (Op::AtomicFAddEXT, 16) => AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, _) => AtomicFloat64AddEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => AtomicFloat16MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => AtomicFloat32MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => AtomicFloat64MinMaxEXT,
        (_, 64) if ty.is_int() => Int64Atomics,
        _ => return Ok(()),
    };
    c.need(&[capability], inst.offset, format_args!("{} on {} bits", it.name(c), ty.width()))
}
