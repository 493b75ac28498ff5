//! Access chains, loads and stores. naga cannot keep a pointer from one block to another, so chains are written anew.

use super::draft::Draft;
use crate::failure::Result;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst, limits};

/// A pointer as a variable or a parameter, and the indices into it.
pub(super) struct Chain {
    pub root: Id,
    pub indices: Vec<Id>,
}

impl<'a> Draft<'a> {
    fn step(&self, id: Id) -> Option<Inst<'a>> {
        let inst = self.module.def(id).filter(|_| !self.is_reference(id))?;
        let is_copy = || inst.op() == Op::CopyObject && self.op(inst.word(1)) == Op::TypePointer;
        (matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain) || is_copy()).then_some(inst)
    }

    fn chain(&self, pointer: Id) -> Chain {
        let steps = std::iter::successors(self.step(pointer), |step| self.step(step.word(3)));
        let steps: Vec<_> = steps.take(limits::MAX_NAGA_NESTING).collect();
        let indices =
            steps.iter().rev().flat_map(|step| step.tail(4)).copied().take(limits::MAX_NAGA_NESTING).collect();
        Chain { root: steps.last().map_or(pointer, |first| first.word(3)), indices }
    }

    pub fn write_chain(&mut self, ty: Id, Chain { root, indices }: &Chain) -> Id {
        if indices.is_empty() { *root } else { self.value(Op::AccessChain, ty, &[&[*root], &indices[..]].concat()) }
    }

    /// `id`, or the same pointer made in the current block.
    pub fn usable_pointer(&mut self, id: Id, user: Inst) -> Result<Id> {
        let step = self.step(id);
        if step.is_none() && !self.relayout.holds(id) {
            return Ok(id);
        }
        let chain = self.chain(id);
        if !self.relayout.holds(chain.root) {
            let is_earlier = step.is_some_and(|step| step.offset < self.block);
            return Ok(if is_earlier { self.write_chain(self.type_of(id), &chain) } else { id });
        }
        if user.op() != Op::ArrayLength && self.is_scattered(&chain)? {
            return Err(
                self.unsupported(format!("naga cannot apply {} to a matrix or array with this layout", user.name()))
            );
        }
        Ok(self.write_chain(self.type_of(id), &chain))
    }

    /// Memory operands go: they promise alignment or order, and change no value.
    pub fn rewrite_pointer(&mut self, inst: Inst<'a>) -> Result<bool> {
        match inst.op() {
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
                return Ok(self.relayout.is_in_use() && self.relayout.holds(self.chain(inst.word(3)).root));
            }
            Op::Load if inst.words.len() > 4 || self.is_relaid(inst.word(3)) => {
                let value = self.load(inst.word(1), inst.word(3), inst)?;
                self.give(inst, value);
            }
            Op::Store if inst.words.len() > 3 || self.is_relaid(inst.word(1)) => {
                let value = self.usable(inst.word(2), inst)?;
                self.store(inst.word(1), value, inst)?;
            }
            Op::CopyMemory => {
                let ty = self.module.type_of(inst.word(2)).map_or(0, |pointer| pointer.word(3));
                let value = self.load(ty, inst.word(2), inst)?;
                self.store(inst.word(1), value, inst)?;
            }
            // naga looks for an atomic's value only in the current scope.
            _ if inst.words.len() == 7 && inst.name().starts_with("OpAtomic") => {
                let mut words = self.usable_words(inst)?;
                words[6] = self.value(Op::CopyObject, self.type_of(words[6]), &[words[6]]);
                self.emit(inst.op(), &words[1..]);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_relaid(&self, pointer: Id) -> bool {
        self.relayout.is_in_use() && self.relayout.holds(self.chain(pointer).root)
    }

    fn load(&mut self, ty: Id, pointer: Id, user: Inst) -> Result<Id> {
        if self.is_relaid(pointer) {
            return self.gather_from(self.chain(pointer));
        }
        let pointer = self.usable(pointer, user)?;
        Ok(self.value(Op::Load, ty, &[pointer]))
    }

    pub fn store(&mut self, pointer: Id, value: Id, user: Inst) -> Result<()> {
        if self.is_relaid(pointer) {
            return self.scatter_to(self.chain(pointer), value);
        }
        let pointer = self.usable(pointer, user)?;
        self.emit(Op::Store, &[pointer, value]);
        Ok(())
    }
}
