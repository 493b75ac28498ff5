//! Loads, stores, copies and access chains.

use super::signature::{self, INT};
use super::{Operation, composites, pointers, result_is, same_type, scopes};
use crate::Context;
use crate::declarations::within_limit;
use crate::report::Checked;
use spvld_analysis::{Type, holds};
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{AddressingModel, Capability, Decoration, MemoryAccess as Access, Op};
use spvld_spv::view::{ArrayLength, Chain, CopyMemory, CopyMemorySized, Load, PointerType, Store};
use spvld_spv::{Id, Inst, view};

#[inline]
fn pointer_at<'c>(c: &'c Context, inst: Inst, index: usize) -> Checked<&'c Type<'c>> {
    let pointer = c.value_at(inst, index).ok().filter(|ty| ty.is_pointer());
    pointer.ok_or_else(|| c.wrong_kind(inst, index, "a pointer"))
}

pub fn load(c: &Context, inst: Inst) -> Checked {
    let (result, pointer) = (c.result_type(inst)?, pointer_at(c, inst, Load::POINTER)?);
    if let Some(pointee) = c.types.pointee(pointer) {
        result_is(c, inst, pointee, "the pointer points at")?;
    }
    ensure!(
        !result.holds(holds::RUNTIME_ARRAY), RUNTIME_ARRAY, inst.at(Load::POINTER),
        "{} has no fixed size, so it cannot be loaded whole", c.type_name(result);
        "load one element, through OpAccessChain"
    );
    pointers::may_vary(c, inst, result)?;
    access_operands(c, inst, Load::ACCESS, pointer, Access::MAKE_POINTER_AVAILABLE)
}

pub fn store(c: &Context, inst: Inst) -> Checked {
    let (pointer, value) = (pointer_at(c, inst, Store::POINTER)?, c.value_at(inst, Store::VALUE)?);
    let is_read_only = match pointer.storage() {
        Some(Input | UniformConstant | PushConstant | ShaderRecordBufferKHR) => true,
        Some(Uniform) => c.is_vulkan && root_block(c, Store(inst).pointer()) == Some(Decoration::Block),
        _ => false,
    };
    ensure!(
        !is_read_only, READ_ONLY, inst.at(Store::POINTER),
        "OpStore writes through {}, but {} memory is read-only", c.label(Store(inst).pointer()),
        PointerType(pointer.inst).storage();
        "write to an Output, a storage buffer or a variable of the shader's own"
    );
    if let Some(pointee) = c.types.pointee(pointer) {
        same_type(c, inst, Store::VALUE, pointee, "the pointer points at")?;
    }
    let is_handle = c.is_vulkan && c.types.without_array(value).is_image_or_sampler();
    if value.op == Op::TypeVoid || is_handle && !c.has(Capability::BindlessTextureNV) {
        return Err(c.wrong_kind(inst, Store::VALUE, "plain data"));
    }
    access_operands(c, inst, Store::ACCESS, pointer, Access::MAKE_POINTER_VISIBLE)
}

pub fn copy(c: &Context, it: Operation) -> Checked {
    let (target, source) = (pointer_at(c, it.inst, CopyMemory::TARGET)?, pointer_at(c, it.inst, CopyMemory::SOURCE)?);
    let at = if it.op == Op::CopyMemorySized { CopyMemorySized::ACCESS } else { CopyMemory::ACCESS };
    access_operands(c, it.inst, at, target, Access::empty())?;
    match (c.types.pointee(target), c.types.pointee(source)) {
        _ if it.op == Op::CopyMemorySized => signature::check_word(c, it, CopyMemorySized::SIZE, INT),
        (Some(to), Some(from)) if to != from => {
            let (from, to) = c.contrast(from, to);
            fail!(
                OPERAND_TYPE, it.inst.at(CopyMemory::SOURCE), "OpCopyMemory cannot copy {from} over {to}";
                "both pointers must point at one type"
            )
        }
        _ => Ok(()),
    }
}

/// How the block that `pointer` leads into is decorated.
fn root_block(c: &Context, mut pointer: Id) -> Option<Decoration> {
    while let Some(step) = c.module.get::<Chain>(pointer).filter(|_| c.spend(1)) {
        pointer = step.base();
    }
    c.types.without_array(c.types.held_by(c.module.get(pointer)?)?).block
}

/// The optional memory operands from word `at`. `barred` is the flag that is for the opposite direction.
#[inline]
fn access_operands(c: &Context, inst: Inst, at: usize, pointer: &Type, barred: Access) -> Checked {
    let (mask, word) = (Access::from_bits_retain(inst.word(at)), inst.offset + at);
    let (is_aligned, alignment) = (mask.contains(Access::ALIGNED), inst.word(at + 1));
    ensure!(
        is_aligned || pointer.storage() != Some(PhysicalStorageBuffer), MEMORY_OPERANDS, inst.offset,
        "an access through a physical storage buffer pointer states its alignment";
        "add `Aligned` and the alignment in bytes"
    );
    if mask.is_empty() {
        return Ok(());
    }
    ensure!(
        !is_aligned || alignment.is_power_of_two(),
        MEMORY_OPERANDS,
        word + 1,
        "the alignment {alignment} is not a power of two"
    );
    ensure!(
        !mask.intersects(barred),
        MEMORY_OPERANDS,
        word,
        "MakePointerAvailable is for stores, and MakePointerVisible for loads"
    );
    let is_non_private = mask.contains(Access::NON_PRIVATE_POINTER);
    if mask.intersects(Access::MAKE_POINTER_AVAILABLE | Access::MAKE_POINTER_VISIBLE) {
        ensure!(
            is_non_private,
            MEMORY_OPERANDS,
            word,
            "making a pointer available or visible needs NonPrivatePointer too"
        );
        scopes::memory(c, Operation::of(inst), at + 1 + usize::from(is_aligned))?;
    }
    let is_private = matches!(pointer.storage(), Some(Function | Private | Input | UniformConstant | PushConstant));
    ensure!(
        !(is_non_private && is_private),
        MEMORY_OPERANDS,
        word,
        "NonPrivatePointer is for shared memory, which {} is not",
        PointerType(pointer.inst).storage()
    );
    Ok(())
}

pub fn access_chain(c: &Context, it: Operation, is_untyped: bool) -> Checked {
    use Op::*;
    let (inst, result) = (it.inst, pointers::result(c, it.inst, is_untyped)?);
    let base_at = it.first + usize::from(is_untyped);
    let base = pointer_at(c, inst, base_at)?;
    let start = if is_untyped { Some(c.type_at(inst, it.first)?) } else { c.types.pointee(base) };
    let start = start.ok_or_else(|| c.wrong_kind(inst, base_at, "a typed pointer"))?;
    let (to, from) = (PointerType(result.inst).storage(), PointerType(base.inst).storage());
    ensure!(
        to == from, STORAGE_CLASS, inst.at(Inst::TYPE),
        "{} is declared to point into {to}, but {} points into {from}", c.label(inst.id()), c.label(inst.word(base_at));
        "an access chain keeps its base's storage class"
    );
    let has_element =
        !matches!(it.op, AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR);
    if has_element {
        signature::check_word(c, it, base_at + 1, INT)?;
        pointers::may_step(c, inst, base_at, base, is_untyped)?;
    }
    let first_index = base_at + 1 + usize::from(has_element);
    within_limit(inst, inst.tail(first_index).len(), 255, "indices")?;
    let reached = (first_index..inst.words.len()).try_fold(start, |ty, index| step(c, it, ty, index))?;
    let Some(pointee) = c.types.pointee(result).filter(|&pointee| pointee != reached) else { return Ok(()) };
    let (pointee, reached) = c.contrast(pointee, reached);
    fail!(
        RESULT_TYPE, inst.at(Inst::TYPE),
        "{} is declared to point at {pointee}, but its indices lead to {reached}", c.label(inst.id());
        "give it a pointer type to {reached}, or correct the indices"
    )
}

#[inline]
fn step<'c>(c: &'c Context, it: Operation, ty: &Type, index: usize) -> Checked<&'c Type<'c>> {
    let (id, word) = (it.inst.word(index), it.inst.offset + index);
    signature::check_word(c, it, index, INT)?;
    let fixed = c.fixed_integer(id);
    if ty.op == Op::TypeStruct {
        ensure!(
            fixed.is_some(),
            INDEX,
            word,
            "a member of {} is chosen by an OpConstant, and {} is none",
            c.type_name(ty),
            c.label(id)
        );
        return composites::part(c, ty, fixed.unwrap_or(0), word);
    }
    if let Some(bits) = fixed.filter(|_| c.addressing() == Some(AddressingModel::Logical)) {
        ensure!(!c.value_at(it.inst, index)?.is_negative(bits), INDEX, word, "the index {} is negative", c.label(id));
    }
    let element = ty.inst.view().and_then(|container: view::Container| c.types.get(container.element()));
    element.ok_or_else(|| composites::no_parts(c, ty, word))
}

pub fn array_length(c: &Context, inst: Inst) -> Checked {
    let Some(block) = c.types.pointee(c.value_at(inst, ArrayLength::POINTER)?) else { return Ok(()) };
    let from_member = block.members().get(ArrayLength(inst).member() as usize..);
    ensure!(
        matches!(from_member, Some(&[last]) if c.def(last).op() == Op::TypeRuntimeArray),
        RUNTIME_ARRAY,
        inst.at(ArrayLength::MEMBER),
        "OpArrayLength measures a runtime array at the end of a struct, and {} is none",
        c.member_label(block.id, ArrayLength(inst).member())
    );
    Ok(())
}
