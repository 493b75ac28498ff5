//! naga puts a switch's default last, where it can neither fall through nor share a block with a case. So the copy
//! makes it a case, in its right place, and [`crate::mend`] turns that back.

use super::DEFAULT_CASE;
use super::draft::Draft;
use crate::failure::Result;
use hashbrown::HashSet;
use spvld_analysis::Flow;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, view};

/// A value and a label.
type Case = [u32; 2];

/// `exits` are the labels that leave the switch, its own merge block last.
pub(super) fn rewrite_switch(draft: &mut Draft, inst: view::Switch, exits: &[Id], flow: &Flow) -> Result<()> {
    let (selector, default) = (inst.selector(), inst.default());
    if draft.numeric_of(selector).is_none_or(|ty| ty.scalar.width != 32) {
        return Err(draft.unsupported("naga switches only on 32-bit integers"));
    }
    let mut cases = inst.cases().as_chunks::<2>().0.to_vec();
    if cases.iter().any(|&[value, _]| value == DEFAULT_CASE as u32) {
        return Err(draft.unsupported(format!("the copy for naga reserves the case value {DEFAULT_CASE}")));
    }
    let merge = exits.last().copied().unwrap_or(default);
    if default != merge {
        cases.insert(place_of_default(draft, &cases, default, exits, flow), [DEFAULT_CASE as u32, default]);
    }
    draft.emit(Op::Switch, &[&[selector, merge], cases.as_flattened()].concat());
    Ok(())
}

/// SPIR-V lists a case right before the one that it falls into, but does not list the default.
fn place_of_default(draft: &Draft, cases: &[Case], default: Id, exits: &[Id], flow: &Flow) -> usize {
    let first_with = |wanted: Id| cases.iter().position(|&[_, label]| label == wanted);
    let labels = cases.iter().map(|&[_, label]| label).chain([default]);
    let labels: HashSet<_> = labels.filter(|label| !exits.contains(label)).collect();
    let mut seen: HashSet<_> =
        exits.iter().copied().chain((draft.block != 0).then(|| draft.module.inst_at(draft.block).id())).collect();
    let mut falls_into = |from: Id| next_case(flow, from, &labels, &mut seen);
    let beside = first_with(default).or_else(|| first_with(falls_into(default)?));
    let after = || cases.iter().rposition(|&[_, label]| falls_into(label) == Some(default)).map(|index| index + 1);
    beside.or_else(after).unwrap_or(cases.len())
}

/// The one of `labels` that control reaches from the block `from`, through blocks that are not yet `seen`.
fn next_case(flow: &Flow, from: Id, labels: &HashSet<Id>, seen: &mut HashSet<Id>) -> Option<Id> {
    let mut pending = vec![from];
    while let Some(label) = pending.pop() {
        if label != from && labels.contains(&label) {
            return Some(label);
        }
        if let Some(block) = flow.defining(label).filter(|_| seen.insert(label)) {
            pending.extend(flow.targets(block).map(|(_, target)| target));
        }
    }
    None
}
