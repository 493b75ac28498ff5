//! An `OpCopyMemory` whose two sides must be treated apart becomes a load and a store.

use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{MemoryAccess, Op};
use spvld_spv::view::CopyMemory;
use spvld_spv::{Editor, Id, Position};

/// The words of a mask with the parameters of its bits.
pub fn mask_len(kind: EnumId, mask: u32) -> usize {
    let set = kind.spec().values.iter().filter(|bit| mask & bit.number != 0);
    1 + set.map(|bit| bit.operands.len()).sum::<usize>()
}

/// The memory operands for the target, and for the source. A single mask is for both.
pub fn sides(access: &[u32]) -> [Vec<u32>; 2] {
    let Some(&mask) = access.first() else { return [vec![0], vec![0]] };
    match access.split_at_checked(mask_len(EnumId::MEMORY_ACCESS, mask)) {
        Some((target, source)) if !source.is_empty() => [target.to_vec(), source.to_vec()],
        _ => [MemoryAccess::MAKE_POINTER_VISIBLE, MemoryAccess::MAKE_POINTER_AVAILABLE].map(|bit| {
            let (mut side, at) = (access.to_vec(), mask_len(EnumId::MEMORY_ACCESS, mask & (bit.bits() - 1)));
            if mask & bit.bits() != 0 && at < side.len() {
                side[0] &= !bit.bits();
                side.remove(at);
            }
            side
        }),
    }
}

/// `twin` is the type that a pointer leads to from now on, where that has changed.
pub fn split(editor: &mut Editor, copy: CopyMemory, twin: impl Fn(Id) -> Option<Id>) {
    let Some(current) = editor.current(copy.0).view::<CopyMemory>() else { return };
    let (module, target, source) = (editor.module, current.target(), current.source());
    let [of_target, of_source] = sides(current.access()).map(|side| if side == [0] { vec![] } else { side });
    let held = |pointer| twin(pointer).or(module.pointee(module.type_id_of(pointer)));
    // One side may be untyped.
    let (to, from) = (held(target).or(held(source)).unwrap_or(0), held(source).or(held(target)).unwrap_or(0));
    let (mut value, before) = (editor.fresh_id(), Position::Before(copy.0));
    editor.add(before, copy.offset, Op::Load, &[&[from, value, source], &of_source[..]].concat());
    if to != from {
        let loaded = std::mem::replace(&mut value, editor.fresh_id());
        editor.add(before, copy.offset, Op::CopyLogical, &[to, value, loaded]);
    }
    editor.replace(copy.0, Op::Store, &[&[target, value], &of_target[..]].concat());
}
