//! Descriptors and push constants.

use crate::Context;
use crate::report::{Checked, Explain};
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{Capability, Decoration, Op};
use spvld_spv::view::Variable;
use spvld_spv::{EntryPoint, Storage};

pub fn is_block(c: &Context, variable: Variable) -> Checked {
    let Some(storage @ (Uniform | StorageBuffer | PushConstant)) = variable.storage().known() else { return Ok(()) };
    let Some(ty) = c.types.held_by(variable).map(|ty| c.types.without_array(ty)) else { return Ok(()) };
    let subject = || format!("{} is {}", c.label(variable.id()), Storage::from(storage));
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

pub fn is_bound(c: &Context, variable: Variable) -> Checked {
    let id = variable.id();
    if !matches!(variable.storage().known(), Some(Uniform | StorageBuffer | UniformConstant)) {
        return Ok(());
    }
    let lacks = |kind| !c.module.has_decoration(id, kind);
    // A descriptor heap is a built-in.
    let missing = [Decoration::DescriptorSet, Decoration::Binding].into_iter().find(|&kind| lacks(kind));
    let Some(kind) = missing.filter(|_| lacks(Decoration::BuiltIn)) else { return Ok(()) };
    fail!(
        BINDING, variable.offset, "the descriptor {} has no {kind:?}", c.label(id);
        "add `OpDecorate {} {kind:?}` with the number that the application uses", c.typed(id)
    )
}

/// An entry point has one variable of some storage classes at most.
pub fn are_single(c: &Context, entry: EntryPoint, used: &[Variable]) -> Checked {
    let has_banks = c.has(Capability::PushConstantBanksNV);
    for storage in [PushConstant, IncomingRayPayloadKHR, HitAttributeKHR, IncomingCallableDataKHR] {
        let mut all = used.iter().copied().chain(c.listed(entry)).filter(|it| it.storage() == storage);
        let Some(first) = all.next().filter(|_| !(has_banks && storage == PushConstant)) else { continue };
        if let Some(second) = all.find(|variable| variable.offset != first.offset) {
            let error = error!(
                INTERFACE, second.offset,
                "{} has two {} variables, {} and {}", entry.title(), Storage::from(storage),
                c.label(first.id()), c.label(second.id());
                "make them members of one struct"
            );
            return Err(error.also(first.offset, "the first"));
        }
    }
    Ok(())
}
