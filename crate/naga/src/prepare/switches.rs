//! naga puts a switch's default last, where it can neither fall through nor share a block with a case. So the copy
//! makes it a case, in its right place, and [`crate::mend`] turns that back.

use super::DEFAULT_CASE;
use super::draft::Draft;
use crate::failure::Result;
use hashbrown::HashSet;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Inst};

/// A value and a label.
type Case = [u32; 2];

impl Draft<'_> {
    /// `exits` are the labels that leave the switch, its own merge block last.
    pub fn switch(&mut self, inst: Inst, exits: &[Id]) -> Result<()> {
        let (selector, default) = (inst.word(1), inst.word(2));
        if self.numeric(self.type_of(selector)).is_none_or(|ty| ty.scalar.width != 32) {
            return Err(self.unsupported("naga switches only on 32-bit integers"));
        }
        let mut cases = inst.tail(3).as_chunks::<2>().0.to_vec();
        if cases.iter().any(|&[value, _]| value == DEFAULT_CASE as u32) {
            return Err(self.unsupported(format!("the copy for naga reserves the case value {DEFAULT_CASE}")));
        }
        let merge = exits.last().copied().unwrap_or(default);
        if default != merge {
            cases.insert(self.place_of_default(&cases, default, exits), [DEFAULT_CASE as u32, default]);
        }
        self.emit(Op::Switch, &[&[selector, merge], cases.as_flattened()].concat());
        Ok(())
    }

    /// SPIR-V lists a case right before the one that it falls into, but does not list the default.
    fn place_of_default(&self, cases: &[Case], default: Id, exits: &[Id]) -> usize {
        let first_with = |wanted: Id| cases.iter().position(|&[_, label]| label == wanted);
        let labels = cases.iter().map(|&[_, label]| label).chain([default]);
        let labels: HashSet<_> = labels.filter(|label| !exits.contains(label)).collect();
        let mut seen: HashSet<_> =
            exits.iter().copied().chain(self.module.words().get(self.block + 1).copied()).collect();
        let mut falls_into = |from: Id| self.falls_into(from, &labels, &mut seen);
        let beside = first_with(default).or_else(|| first_with(falls_into(default)?));
        let after = || cases.iter().rposition(|&[_, label]| falls_into(label) == Some(default)).map(|index| index + 1);
        beside.or_else(after).unwrap_or(cases.len())
    }

    /// The one of `labels` that control reaches from the block `from`, through blocks that are not yet `seen`.
    fn falls_into(&self, from: Id, labels: &HashSet<Id>, seen: &mut HashSet<Id>) -> Option<Id> {
        let mut pending = vec![from];
        while let Some(label) = pending.pop() {
            if label != from && labels.contains(&label) {
                return Some(label);
            }
            let Some(start) = self.module.def(label).filter(|_| seen.insert(label)) else { continue };
            let block = self.module.insts_in(start.range().end..self.module.readable_end());
            let block = block.take_while(|inst| !matches!(inst.op(), Op::Label | Op::FunctionEnd));
            for branch in block.filter(|inst| matches!(inst.op(), Op::Branch | Op::BranchConditional | Op::Switch)) {
                pending.extend(self.module.uses(branch).map(|(_, id)| id).filter(|&id| self.op(id) == Op::Label));
            }
        }
        None
    }
}
