//! Buffer references, which naga lacks. Each becomes two words of plain data, and nothing is reached through it.

use super::draft::{Draft, Numeric};
use spvld_spv::spirv::{Op, StorageClass};
use spvld_spv::view::PointerType;
use spvld_spv::{Id, Inst, view};

pub(super) fn is_reference_type(inst: Inst) -> bool {
    inst.op() == Op::TypePointer && PointerType(inst).storage() == StorageClass::PhysicalStorageBuffer
}

/// Ahead of all other types, since a struct may name one before its declaration.
pub(super) fn declare_references(draft: &mut Draft) {
    for &reference in &draft.selection.references {
        draft.origin = reference.offset;
        draft.stand_in_for("buffer references");
        let word = draft.numeric_type(Numeric::UINT);
        draft.add(reference.offset, Op::TypeVector, &[reference.id(), word, 2]);
    }
}

pub(super) fn is_reference(draft: &Draft, value: Id) -> bool {
    !draft.selection.references.is_empty() && draft.module.type_of(value).is_some_and(is_reference_type)
}

/// Whether `inst` does more with a reference than to move it.
pub(super) fn follows_reference(draft: &Draft, inst: Inst) -> bool {
    use Op::*;
    match inst.op() {
        _ if draft.selection.references.is_empty() => false,
        Load => is_reference(draft, view::Load(inst).pointer()),
        Store => is_reference(draft, view::Store(inst).pointer()),
        Function | FunctionParameter | FunctionCall | ReturnValue | Variable | Phi | Undef => false,
        CompositeConstruct | CompositeExtract | CompositeInsert | CopyObject | CopyLogical => false,
        _ => draft.module.uses(inst).map(|(_, id)| id).chain(inst.result()).any(|id| is_reference(draft, id)),
    }
}
