//! 8- and 16-bit numbers that a shader may only store, since it lacks the capability to compute with them.

use crate::Context;
use crate::report::Checked;
use spvld_analysis::{Type, holds};
use spvld_spv::spirv::Capability::*;
use spvld_spv::spirv::{Capability, Decoration, Op, StorageClass as S};
use spvld_spv::{Inst, Storage};

const KINDS: [(u16, Capability, &str); 3] = [
    (holds::INT8, Int8, "8-bit integers"),
    (holds::INT16, Int16, "16-bit integers"),
    (holds::FLOAT16, Float16, "16-bit floats"),
];

fn is_limited(c: &Context, capability: Capability) -> bool {
    let amd = if capability == Float16 { "SPV_AMD_gpu_shader_half_float" } else { "SPV_AMD_gpu_shader_int16" };
    c.has(Shader) && !c.allows(capability) && !c.features.has_extension(amd)
}

/// The [`holds`] flags of the limited types that the module declares.
pub fn limited(c: &Context) -> u16 {
    let scalars = c.types.all.iter().filter(|ty| ty.lanes == 1);
    scalars.flat_map(|ty| limited_in(c, ty)).fold(0, |all, (flag, ..)| all | flag)
}

fn limited_in(c: &Context, ty: &Type) -> impl Iterator<Item = (u16, Capability, &'static str)> {
    KINDS.into_iter().filter(move |&(flag, capability, _)| ty.holds(flag) && is_limited(c, capability))
}

pub fn constant(c: &Context, inst: Inst, ty: &Type) -> Checked {
    limited_in(c, ty).try_for_each(|(_, it, name)| c.need(&[it], inst.offset, format_args!("a constant with {name}")))
}

pub fn variable(c: &Context, inst: Inst, ty: &Type, storage: S) -> Checked {
    for (flag, arithmetic, name) in limited_in(c, ty) {
        let is_buffer_block = c.types.without_array(ty).block == Some(Decoration::BufferBlock);
        let (eight, sixteen) = match storage {
            S::Uniform if !is_buffer_block => (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess),
            S::StorageBuffer | S::Uniform => (StorageBuffer8BitAccess, StorageBuffer16BitAccess),
            S::PushConstant => (StoragePushConstant8, StoragePushConstant16),
            S::Input | S::Output => (arithmetic, StorageInputOutput16),
            S::Workgroup => (WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR),
            _ => (arithmetic, arithmetic),
        };
        let capability = if flag == holds::INT8 { eight } else { sixteen };
        c.need(&[capability], inst.offset, format_args!("{} memory with {name}", Storage::from(storage)))?;
    }
    Ok(())
}

/// Such values are only stored, copied and converted in width.
#[inline]
pub fn uses(c: &Context, inst: Inst, limited: u16) -> Checked {
    if limited == 0 || matches!(inst.op(), Op::Store | Op::CopyObject | Op::FConvert | Op::UConvert | Op::SConvert) {
        return Ok(());
    }
    for (index, id) in c.module.uses(inst).filter(|_| c.module.set_of(inst).is_none_or(|set| !set.is_non_semantic())) {
        let ty = c.def(id).result_type().and_then(|ty| c.types.get(ty));
        if let Some((_, capability, name)) = ty.and_then(|ty| limited_in(c, ty).next()) {
            c.need(&[capability], inst.offset + index, format_args!("{} on {name}", c.module.operation_name(inst)))?;
        }
    }
    Ok(())
}
