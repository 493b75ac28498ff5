//! Buffers, push constants, and the bindings of all resources.

use super::draft::Draft;
use super::relayout::relaid_variable;
use super::{Role, Target};
use crate::failure::{Failure, Result};
use hashbrown::HashSet;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Id, limits};

#[derive(Default)]
pub(super) struct Bindings {
    /// Each set and binding that is in use.
    taken: HashSet<(u32, u32)>,
    spares: u32,
}

pub(super) fn buffer(draft: &mut Draft, inst: Variable, mut class: StorageClass, pointee: Id) -> Result<()> {
    use Decoration::*;
    let (id, block) = (inst.id(), draft.types.innermost(pointee));
    let is_kept = |found: Decorated| found.kind.is_any(&[NonWritable, Coherent, Volatile]);
    draft.copy_decorations(id, id, is_kept);
    bind(draft, id, id, 0);
    if draft.types.all_members_have(block, NonWritable) {
        draft.decorate(id, NonWritable, &[]);
    }
    if class == StorageClass::Uniform && draft.module.has_decoration(block, BufferBlock) {
        class = StorageClass::StorageBuffer;
    }
    // naga's immediates hold no arrays.
    if class == StorageClass::PushConstant && (draft.target == Target::WebGpu || draft.relayout.has_array(block)) {
        let binding = spare_binding(draft);
        draft.remarks.push_binding = Some(binding);
        draft.note(format!("The push constants become a read-only storage buffer at set 0, binding {binding}."));
        draft.decorate(id, DescriptorSet, &[0]);
        draft.decorate(id, Binding, &[binding]);
        draft.decorate(id, NonWritable, &[]);
        class = StorageClass::StorageBuffer;
    }
    let ty = match relaid_variable(draft, id, pointee) {
        Some(twin) => draft.pointer_type(StorageClass::StorageBuffer, twin),
        None => inst.type_id(),
    };
    draft.add(inst.offset, Op::Variable, &[&[ty, id, class as u32], inst.initializer().as_slice()].concat());
    if block != pointee {
        let count = resource_count(draft, pointee)?;
        draft.editor.tag(Role::Array(count));
    }
    Ok(())
}

/// Gives `id` the descriptor slot of the real `of`, with `shift` added to its binding.
pub(super) fn bind(draft: &mut Draft, id: Id, of: Id, shift: u32) {
    let number = |kind| draft.module.decoration_value(of, kind);
    let Some((set, binding)) = number(Decoration::DescriptorSet).zip(number(Decoration::Binding)) else { return };
    let mut binding = binding.saturating_add(shift);
    if !draft.bindings.taken.insert((set, binding)) {
        draft.remarks.has_aliases = true;
        draft.note("Variables that share a descriptor slot get bindings of their own, as WebGPU demands.");
        binding = spare_binding(draft);
    }
    draft.decorate(id, Decoration::DescriptorSet, &[set]);
    draft.decorate(id, Decoration::Binding, &[binding]);
}

/// One above those of the module, and of the samplers that are split off.
pub(super) fn spare_binding(draft: &mut Draft) -> u32 {
    draft.bindings.spares += 1;
    draft.source.free_binding.saturating_mul(2).saturating_add(draft.bindings.spares - 1)
}

/// The length of an array of descriptors, or 0 for a runtime array.
pub(super) fn resource_count(draft: &Draft, array: Id) -> Result<u32> {
    if draft.types.array_element(array) != Some(draft.types.innermost(array)) {
        return Err(draft.unsupported("naga has no arrays of arrays of resources"));
    }
    let count = draft.types.array_length(array).unwrap_or(0);
    let too_many = || Failure::too_large("an array has too many resources", draft.origin);
    u32::try_from(count).ok().filter(|&count| count as usize <= limits::MAX_FOLDED_PARTS).ok_or_else(too_many)
}
