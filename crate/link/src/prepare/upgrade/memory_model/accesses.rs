//! Gives each access to coherent or volatile memory the operands that say so.

use super::super::copies::{mask_len, sides};
use super::trace::{COHERENT, Marks, Trace, VOLATILE};
use super::{Refusals, constant};
use spvld_analysis::Scalar;
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{GlslStd450Op, ImageOperands, MemoryAccess, Op, Scope, StorageClass};
use spvld_spv::view::{CopyMemory, CopyMemorySized, Extended};
use spvld_spv::{Editor, Id, Inst, Position, Version};

/// The bits of one kind of mask.
struct Bits {
    kind: EnumId,
    volatile: u32,
    non_private: u32,
    available: u32,
    visible: u32,
}

const POINTER: Bits = Bits {
    kind: EnumId::MEMORY_ACCESS,
    volatile: MemoryAccess::VOLATILE.bits(),
    non_private: MemoryAccess::NON_PRIVATE_POINTER.bits(),
    available: MemoryAccess::MAKE_POINTER_AVAILABLE.bits(),
    visible: MemoryAccess::MAKE_POINTER_VISIBLE.bits(),
};

const TEXEL: Bits = Bits {
    kind: EnumId::IMAGE_OPERANDS,
    volatile: ImageOperands::VOLATILE_TEXEL.bits(),
    non_private: ImageOperands::NON_PRIVATE_TEXEL.bits(),
    available: ImageOperands::MAKE_TEXEL_AVAILABLE.bits(),
    visible: ImageOperands::MAKE_TEXEL_VISIBLE.bits(),
};

/// One instruction's access through one pointer or image.
#[derive(Clone, Copy)]
struct Access<'a> {
    inst: Inst<'a>,
    marks: Marks,
    /// Its memory is of a class that has no coherence.
    is_private: bool,
    /// Among whom it is coherent, if at all.
    scope: Option<Scope>,
    writes: bool,
}

impl<'a> Access<'a> {
    fn new(trace: &Trace, inst: Inst<'a>, handle: Id, writes: bool) -> Self {
        use StorageClass::*;
        let (marks, scope) = match trace.storage_of(handle) {
            None | Some(Uniform | StorageBuffer | PhysicalStorageBuffer | Image | CrossWorkgroup | Generic) => {
                (trace.marks_of(handle), Some(Scope::QueueFamily))
            }
            Some(Workgroup) => (trace.marks_of(handle), Some(Scope::Workgroup)),
            // The marks are those of the image that it loads.
            Some(UniformConstant) => (0, None),
            Some(_) => (trace.marks_of(handle) & VOLATILE, None),
        };
        Self { inst, marks, is_private: scope.is_none(), scope: scope.filter(|_| marks & COHERENT != 0), writes }
    }

    /// `operands` start with the mask, or are empty.
    fn apply(self, editor: &mut Editor, bits: &Bits, operands: &[u32]) -> Vec<u32> {
        let mut operands = if operands.is_empty() { vec![0] } else { operands.to_vec() };
        if self.marks & VOLATILE != 0 {
            operands[0] |= bits.volatile;
        }
        let Some(scope) = self.scope else { return operands };
        let bit = if self.writes { bits.available } else { bits.visible };
        let at = mask_len(bits.kind, operands[0] & (bit - 1)).min(operands.len());
        if operands[0] & bit == 0 {
            operands.insert(at, constant(editor, self.inst, scope as u32));
        } else if let Some(own) = operands.get_mut(at) {
            let value = Scalar::fixed_integer(editor.module, *own);
            if ![scope, Scope::QueueFamily, Scope::Device].iter().any(|&wide| value == Some(wide as u64)) {
                *own = constant(editor, self.inst, scope as u32);
            }
        }
        operands[0] |= bit | bits.non_private;
        operands
    }
}

/// Returns the copies that must become a load and a store.
pub fn mark<'a>(
    editor: &mut Editor<'a>,
    trace: &Trace,
    version: Version,
    refusals: &mut Refusals<'a>,
) -> Vec<Inst<'a>> {
    let (module, mut copies) = (editor.module, Vec::new());
    for inst in module.insts() {
        let Some(&first) = inst.operands().first().filter(|_| !editor.is_removed(inst.offset)) else { continue };
        let access = || Access::new(trace, inst, first, inst.result().is_none());
        match inst.op() {
            Op::CopyMemory | Op::CopyMemorySized => copies.extend(mark_copy(editor, trace, inst, version, refusals)),
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => mark_plain(editor, inst, &TEXEL, access),
            Op::ExtInst => split_result(editor, trace, Extended(inst)),
            _ => mark_plain(editor, inst, &POINTER, access),
        }
    }
    copies
}

fn mark_plain<'a>(editor: &mut Editor, inst: Inst, bits: &Bits, access: impl Fn() -> Access<'a>) {
    let operands = inst.spec().map_or(&[][..], |spec| spec.operands);
    let Some(before) = operands.iter().position(|operand| operand.kind == Kind::Enum(bits.kind)) else { return };
    let access = access();
    if access.marks == 0 {
        return;
    }
    let mut operands = editor.current(inst).words[1..].to_vec();
    let own = operands.split_off(before.min(operands.len()));
    // A cooperative matrix may leave out its stride.
    operands.resize_with(before, || constant(editor, inst, 0));
    let marked = access.apply(editor, bits, &own);
    if marked != own {
        editor.replace(inst, inst.op(), &[operands, marked].concat());
    }
}

/// Returns the copy if it is to be split: only a pointer into shared memory may be marked as not private.
fn mark_copy<'a>(
    editor: &mut Editor,
    trace: &Trace,
    inst: Inst<'a>,
    version: Version,
    refusals: &mut Refusals<'a>,
) -> Option<Inst<'a>> {
    let target = Access::new(trace, inst, CopyMemory(inst).target(), true);
    let source = Access::new(trace, inst, CopyMemory(inst).source(), false);
    if target.marks | source.marks == 0 {
        return None;
    }
    let is_sized = inst.op() == Op::CopyMemorySized;
    if is_sized && target.scope.or(source.scope).is_some() && (target.is_private || source.is_private) {
        refusals.push((inst, "this OpCopyMemorySized is between coherent and private memory".into()));
    }
    let words = editor.current(inst).words.to_vec();
    let (head, own) = words.split_at_checked(if is_sized { CopyMemorySized::ACCESS } else { CopyMemory::ACCESS })?;
    let marked = if is_sized && version < Version::V1_4 {
        let of_target = target.apply(editor, &POINTER, own);
        source.apply(editor, &POINTER, &of_target)
    } else {
        let [of_target, of_source] = sides(own);
        let marked = [target.apply(editor, &POINTER, &of_target), source.apply(editor, &POINTER, &of_source)];
        if marked == [of_target, of_source] {
            return None;
        }
        marked.concat()
    };
    editor.replace(inst, inst.op(), &[&head[1..], &marked].concat());
    (!is_sized).then_some(inst)
}

/// `Modf` and `Frexp` store through a pointer, but take no memory operands.
fn split_result(editor: &mut Editor, trace: &Trace, call: Extended) {
    let (module, inst, pointer) = (editor.module, call.0, call.second());
    let paired = match module.glsl_op(inst) {
        Some(GlslStd450Op::Modf) => GlslStd450Op::ModfStruct,
        Some(GlslStd450Op::Frexp) => GlslStd450Op::FrexpStruct,
        _ => return,
    };
    let access = Access::new(trace, inst, pointer, true);
    let Some(stored) = module.pointee(module.type_id_of(pointer)).filter(|_| access.marks != 0) else { return };
    let pair_type = editor.declare(inst.offset, Op::TypeStruct, None, &[inst.type_id(), stored]);
    let (pair, part, before) = (editor.fresh_id(), editor.fresh_id(), Position::Before(inst));
    let aligned = match trace.storage_of(pointer) {
        Some(StorageClass::PhysicalStorageBuffer) => {
            vec![MemoryAccess::ALIGNED.bits(), Scalar::of(module, stored).map_or(4, |scalar| scalar.width / 8)]
        }
        _ => vec![],
    };
    let operands = access.apply(editor, &POINTER, &aligned);
    editor.add(before, inst.offset, Op::ExtInst, &[pair_type, pair, call.set(), paired as u32, call.first()]);
    editor.add(before, inst.offset, Op::CompositeExtract, &[stored, part, pair, 1]);
    editor.add(before, inst.offset, Op::Store, &[&[pointer, part], &operands[..]].concat());
    editor.replace(inst, Op::CompositeExtract, &[inst.type_id(), inst.id(), pair, 0]);
}
