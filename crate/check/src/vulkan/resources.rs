//! Descriptors and push constants.

use crate::context::{Context, storage_of};
use crate::report::{Checked, Explain};
use crate::wording::storage_name;
use spvld_spv::spirv::{Capability, Decoration, Op, StorageClass::*};
use spvld_spv::{EntryPoint, Inst};

pub fn is_block(c: &Context, variable: Inst) -> Checked {
    let Some(storage @ (Uniform | StorageBuffer | PushConstant)) = storage_of(variable) else { return Ok(()) };
    let Some(ty) = c.types.held_by(variable).map(|ty| c.types.without_array(ty)) else { return Ok(()) };
    let subject = || format!("{} is {}", c.label(variable.word(2)), storage_name(storage as u32));
    if ty.block.is_none() {
        let error =
            error!(BLOCK, variable.offset, "{}, but its struct {} is not decorated Block", subject(), c.label(ty.id));
        let error = error.also(ty.inst.offset, "the struct");
        return Err(c.offer_line(*error, Op::Decorate, &format!("OpDecorate {} Block", c.typed(ty.id))));
    }
    ensure!(
        storage == Uniform || ty.block == Some(Decoration::Block), BLOCK, variable.offset,
        "{}, but BufferBlock goes only with Uniform", subject();
        "decorate {} Block instead", c.label(ty.id)
    );
    Ok(())
}

pub fn is_bound(c: &Context, variable: Inst) -> Checked {
    let id = variable.word(2);
    if !matches!(storage_of(variable), Some(Uniform | StorageBuffer | UniformConstant)) {
        return Ok(());
    }
    let lacks = |kind| c.module.decoration(id, kind).is_none();
    // A descriptor heap is a built-in.
    let missing = [Decoration::DescriptorSet, Decoration::Binding].into_iter().find(|&kind| lacks(kind));
    let Some(kind) = missing.filter(|_| lacks(Decoration::BuiltIn)) else { return Ok(()) };
    fail!(
        BINDING, variable.offset, "the descriptor {} has no {kind:?}", c.label(id);
        "add `OpDecorate {} {kind:?}` with the number that the application uses", c.typed(id)
    )
}

/// An entry point has one variable of some storage classes at most.
pub fn are_single(c: &Context, entry: EntryPoint, used: &[Inst]) -> Checked {
    let listed = || entry.interface().iter().map(|&id| c.def(id));
    let has_banks = c.has(Capability::PushConstantBanksNV);
    for storage in [PushConstant, IncomingRayPayloadKHR, HitAttributeKHR, IncomingCallableDataKHR] {
        let mut all = used.iter().copied().chain(listed()).filter(|&it| storage_of(it) == Some(storage));
        let Some(first) = all.next().filter(|_| !(has_banks && storage == PushConstant)) else { continue };
        if let Some(second) = all.find(|variable| variable.offset != first.offset) {
            let error = error!(
                INTERFACE, second.offset,
                "{} has two {} variables, {} and {}", entry.title(), storage_name(storage as u32),
                c.label(first.word(2)), c.label(second.word(2));
                "make them members of one struct"
            );
            return Err(error.also(first.offset, "the first"));
        }
    }
    Ok(())
}
