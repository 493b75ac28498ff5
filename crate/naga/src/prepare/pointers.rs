//! Access chains, loads and stores. naga cannot keep a pointer from one block to another, so chains are written anew.

use super::body::{usable, usable_words};
use super::draft::Draft;
use super::references::is_reference;
use super::relayout::{gather_from, is_scattered, scatter_to};
use crate::failure::Result;
use spvld_spv::spirv::Op;
use spvld_spv::view::{AtomicUpdate, CopyMemory, Load, Store};
use spvld_spv::{Id, Inst, limits, view};

/// A pointer as a variable or a parameter, and the indices into it.
pub(super) struct Chain {
    pub root: Id,
    pub indices: Vec<Id>,
}

fn step_to<'a>(draft: &Draft<'a>, id: Id) -> Option<view::Chain<'a>> {
    let step = draft.module.get::<view::Chain>(id).filter(|_| !is_reference(draft, id))?;
    (step.op() != Op::CopyObject || draft.op(step.type_id()) == Op::TypePointer).then_some(step)
}

fn chain(draft: &Draft, pointer: Id) -> Chain {
    let steps = std::iter::successors(step_to(draft, pointer), |step| step_to(draft, step.base()));
    // The selection has refused longer chains, so these bounds only end the circles of an invalid module.
    let steps: Vec<_> = steps.take(limits::MAX_NAGA_NESTING).collect();
    let indices = steps.iter().rev().flat_map(|step| step.indices()).copied().take(limits::MAX_NAGA_NESTING).collect();
    Chain { root: steps.last().map_or(pointer, |first| first.base()), indices }
}

pub(super) fn write_chain(draft: &mut Draft, ty: Id, Chain { root, indices }: &Chain) -> Id {
    if indices.is_empty() { *root } else { draft.value(Op::AccessChain, ty, &[&[*root], &indices[..]].concat()) }
}

/// `id`, or the same pointer made in the current block.
pub(super) fn usable_pointer(draft: &mut Draft, id: Id, user: Inst) -> Result<Id> {
    let step = step_to(draft, id);
    if step.is_none() && !draft.relayout.holds(id) {
        return Ok(id);
    }
    let chain = chain(draft, id);
    if !draft.relayout.holds(chain.root) {
        let is_earlier = step.is_some_and(|step| step.offset < draft.block);
        return Ok(if is_earlier { write_chain(draft, draft.type_of(id), &chain) } else { id });
    }
    if user.op() != Op::ArrayLength && is_scattered(draft, &chain)? {
        return Err(
            draft.unsupported(format!("naga cannot apply {} to a matrix or array with this layout", user.name()))
        );
    }
    Ok(write_chain(draft, draft.type_of(id), &chain))
}

/// Memory operands go: they promise alignment or order, and change no value.
pub(super) fn rewrite_pointer<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<bool> {
    match inst.op() {
        Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
            return Ok(is_relaid(draft, view::Chain(inst).base()));
        }
        Op::Load if !Load(inst).access().is_empty() || is_relaid(draft, Load(inst).pointer()) => {
            let value = load(draft, inst.type_id(), Load(inst).pointer(), inst)?;
            draft.give(inst, value);
        }
        Op::Store if !Store(inst).access().is_empty() || is_relaid(draft, Store(inst).pointer()) => {
            let value = usable(draft, Store(inst).value(), inst)?;
            store(draft, Store(inst).pointer(), value, inst)?;
        }
        Op::CopyMemory => {
            let (target, source) = (CopyMemory(inst).target(), CopyMemory(inst).source());
            let value = load(draft, draft.module.pointee(draft.type_of(source)).unwrap_or(0), source, inst)?;
            store(draft, target, value, inst)?;
        }
        // naga looks for an atomic's value only in the current scope.
        _ if inst.words.len() == AtomicUpdate::VALUE + 1 && inst.name().starts_with("OpAtomic") => {
            let mut words = usable_words(draft, inst)?;
            let value = words[AtomicUpdate::VALUE];
            words[AtomicUpdate::VALUE] = draft.value(Op::CopyObject, draft.type_of(value), &[value]);
            draft.emit(inst.op(), &words[1..]);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn is_relaid(draft: &Draft, pointer: Id) -> bool {
    draft.relayout.is_in_use() && draft.relayout.holds(chain(draft, pointer).root)
}

fn load(draft: &mut Draft, ty: Id, pointer: Id, user: Inst) -> Result<Id> {
    if is_relaid(draft, pointer) {
        return gather_from(draft, chain(draft, pointer));
    }
    let pointer = usable(draft, pointer, user)?;
    Ok(draft.value(Op::Load, ty, &[pointer]))
}

pub(super) fn store(draft: &mut Draft, pointer: Id, value: Id, user: Inst) -> Result<()> {
    if is_relaid(draft, pointer) {
        return scatter_to(draft, chain(draft, pointer), value);
    }
    let pointer = usable(draft, pointer, user)?;
    draft.emit(Op::Store, &[pointer, value]);
    Ok(())
}
