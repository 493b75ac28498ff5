//! After 1.4, Vulkan forbids an explicit layout in `Function` and `Private` memory.
//!
//! Such memory gets a plain twin of each laid-out type, and whole values cross over with `OpCopyLogical`.

use super::cannot_upgrade;
use crate::rewrite::Rewriter;
use crate::unit::{Kind, Unit};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst, Module, Version};

fn is_local_pointer(ty: Inst) -> bool {
    ty.op() == Op::TypePointer
        && matches!(StorageClass::from_u32(ty.word(2)), Some(StorageClass::Function | StorageClass::Private))
}

/// The structs and arrays that have a layout, or hold one that has.
fn laid_out_types(module: &Module) -> HashSet<Id> {
    use Decoration::{ArrayStride, Block, BufferBlock, MatrixStride, Offset};
    let mut types = HashSet::new();
    for ty in module.module_level().filter(|inst| matches!(inst.op(), Op::TypeStruct | Op::TypeArray)) {
        let mut kinds = module.decorations(ty.word(1)).filter_map(|decoration| Decoration::from_u32(decoration.kind));
        let has_own = kinds.any(|kind| matches!(kind, Offset | ArrayStride | MatrixStride | Block | BufferBlock));
        if has_own || ty.tail(2).iter().any(|part| types.contains(part)) {
            types.insert(ty.word(1));
        }
    }
    types
}

pub fn is_needed(unit: &Unit) -> bool {
    let module = unit.module();
    let is_aggregate = |id| module.def(id).is_some_and(|ty| matches!(ty.op(), Op::TypeStruct | Op::TypeArray));
    let types =
        unit.nodes.iter().filter(|node| node.kind == Kind::Type).map(|node| module.inst_at(node.words.start as usize));
    let pointees: Vec<_> =
        types.filter(|&ty| is_local_pointer(ty) && is_aggregate(ty.word(3))).map(|ty| ty.word(3)).collect();
    let laid_out = if pointees.is_empty() { HashSet::new() } else { laid_out_types(module) };
    pointees.iter().any(|pointee| laid_out.contains(pointee))
}

/// A new ID for each laid-out type in local memory, and for each constant of such a type that initializes some.
fn allot_twins(module: &Module, copy: &mut Rewriter) -> HashMap<Id, Id> {
    let laid_out = laid_out_types(module);
    let is_laid_out = |id: &Id| {
        laid_out.contains(id) || module.def(*id).and_then(Inst::result_type).is_some_and(|ty| laid_out.contains(&ty))
    };
    let seeds = module.insts().filter_map(|inst| match inst.op() {
        Op::TypePointer if is_local_pointer(inst) => Some(inst.word(3)),
        Op::Variable if module.def(inst.word(1)).is_some_and(is_local_pointer) => inst.words.get(4).copied(),
        _ => None,
    });
    let mut pending: Vec<_> = seeds.filter(is_laid_out).collect();
    let mut twins = HashMap::new();
    while let Some(id) = pending.pop() {
        if let Some(def) = module.def(id).filter(|_| !twins.contains_key(&id)) {
            twins.insert(id, copy.fresh_id());
            pending.extend(module.uses(def).map(|(_, used)| used).filter(is_laid_out));
        }
    }
    twins
}

pub fn upgrade(unit: &Unit, version: Version, copy: &mut Rewriter) {
    let module = unit.module();
    let twins = allot_twins(module, copy);
    let twin = |id: Id| twins.get(&id).copied().unwrap_or(id);
    // The type that a pointer points to, before and after.
    let pointee = |pointer: Id| match module.type_of(pointer) {
        Some(ty) => (ty.word(3), if is_local_pointer(ty) { twin(ty.word(3)) } else { ty.word(3) }),
        None => (0, 0),
    };
    let changes = |pointer: Id| pointee(pointer).0 != pointee(pointer).1;
    for inst in module.insts() {
        match inst.op() {
            Op::TypePointer if is_local_pointer(inst) => copy.keep(inst)[3] = twin(inst.word(3)),
            Op::Variable if inst.words.len() > 4 && changes(inst.word(2)) => copy.keep(inst)[4] = twin(inst.word(4)),
            Op::Load if changes(inst.word(3)) => {
                let plain = copy.fresh_id();
                copy.keep(inst)[1..3].copy_from_slice(&[twin(inst.word(1)), plain]);
                copy.add(inst, Op::CopyLogical, &[inst.word(1), inst.word(2), plain]);
            }
            Op::Store if changes(inst.word(1)) => {
                let plain = copy.fresh_id();
                copy.add(inst, Op::CopyLogical, &[pointee(inst.word(1)).1, plain, inst.word(2)]);
                copy.keep(inst)[2] = plain;
            }
            Op::CopyMemory if changes(inst.word(1)) != changes(inst.word(2)) => {
                if inst.words.len() > 5 {
                    copy.refuse(
                        inst,
                        cannot_upgrade(unit, version, "this OpCopyMemory has memory operands for each side"),
                    );
                }
                let (target, source, loaded, converted) =
                    (inst.word(1), inst.word(2), copy.fresh_id(), copy.fresh_id());
                copy.add(inst, Op::Load, &[&[pointee(source).1, loaded, source], inst.tail(3)].concat());
                copy.add(inst, Op::CopyLogical, &[pointee(target).1, converted, loaded]);
                copy.add(inst, Op::Store, &[&[target, converted], inst.tail(3)].concat());
            }
            _ => _ = copy.keep(inst),
        }
        let named = matches!(inst.op(), Op::Name | Op::MemberName).then(|| inst.word(1));
        if inst.result().or(named).is_some_and(|id| twins.contains_key(&id)) {
            let words = copy.keep(inst).iter_mut().enumerate();
            words.filter(|(index, _)| module.is_id(inst.offset + index)).for_each(|(_, word)| *word = twin(*word));
        }
    }
}
