//! From 1.4 on, a `Uniform` variable of a `BufferBlock` is a `StorageBuffer` variable of a `Block`.

use super::cannot_upgrade;
use crate::rewrite::Rewriter;
use crate::unit::Unit;
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst, Module, Version};

const UNIFORM: u32 = StorageClass::Uniform as u32;
const STORAGE_BUFFER: u32 = StorageClass::StorageBuffer as u32;

/// The blocks, arrays of them, and `Uniform` pointers to either. These change in place.
fn buffer_types(module: &Module) -> HashSet<Id> {
    let mut types = HashSet::new();
    for inst in module.module_level() {
        let is_buffer = match inst.op() {
            Op::TypeStruct => module.decoration(inst.word(1), Decoration::BufferBlock).is_some(),
            Op::TypeArray | Op::TypeRuntimeArray => types.contains(&inst.word(2)),
            Op::TypePointer => inst.word(2) == UNIFORM && types.contains(&inst.word(3)),
            _ => false,
        };
        if is_buffer {
            types.insert(inst.word(1));
        }
    }
    types
}

fn derives_pointer(inst: Inst) -> bool {
    matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::CopyObject)
}

pub fn upgrade(unit: &Unit, version: Version, copy: &mut Rewriter) {
    let module = unit.module();
    let whole = buffer_types(module);
    let is_whole_pointer = |ty: Inst| ty.op() == Op::TypePointer && whole.contains(&ty.word(1));

    // A pointer into a buffer shares its type with pointers into uniform blocks, so it gets a twin.
    let mut interior = HashSet::new();
    let mut twins = HashMap::new();
    for inst in module.insts().filter(|&inst| derives_pointer(inst) && !whole.contains(&inst.word(1))) {
        if interior.contains(&inst.word(3)) || module.type_of(inst.word(3)).is_some_and(is_whole_pointer) {
            interior.insert(inst.word(2));
            twins.entry(inst.word(1)).or_insert_with(|| copy.fresh_id());
        }
    }

    for inst in module.insts() {
        let passes_pointer = matches!(inst.op(), Op::FunctionCall | Op::Phi | Op::Select | Op::ReturnValue);
        if passes_pointer && module.uses(inst).any(|(_, id)| interior.contains(&id)) {
            let why = format!("{} passes on a pointer into a BufferBlock", inst.name());
            copy.refuse(inst, cannot_upgrade(unit, version, &why));
        }
        let words = copy.keep(inst);
        match inst.op() {
            Op::Decorate if inst.word(2) == Decoration::BufferBlock as u32 => words[2] = Decoration::Block as u32,
            Op::TypePointer if whole.contains(&inst.word(1)) => words[2] = STORAGE_BUFFER,
            Op::Variable if whole.contains(&inst.word(1)) => words[3] = STORAGE_BUFFER,
            Op::TypePointer if let Some(&twin) = twins.get(&inst.word(1)) => {
                copy.add(inst, Op::TypePointer, &[twin, STORAGE_BUFFER, inst.word(3)]);
                if let Some(stride) = module.decoration(inst.word(1), Decoration::ArrayStride) {
                    copy.add(stride.inst, Op::Decorate, &[twin, stride.kind, stride.value()]);
                }
            }
            _ if derives_pointer(inst) && interior.contains(&inst.word(2)) => words[1] = twins[&inst.word(1)],
            _ => {}
        }
    }
}
