//! Blocks, dominance and structured control flow, in time close to linear in a function's size.

mod blocks;
mod dominance;

mod structure;

use crate::{Context, Report};
use spvld_analysis::Flow;
use spvld_spv::spirv::Capability;

/// Every instruction of a function stands where it may. No ID is looked up.
pub fn check_blocks(c: &Context, report: &mut Report) {
    for function in c.functions() {
        report.run(|| blocks::are_well_formed(c, function));
    }
}

pub fn check(c: &Context, report: &mut Report) {
    let is_structured = c.has(Capability::Shader);

    for function in c.functions() {
        if report.has_fault_in(function.id) {
            continue;
        }
        report.run(|| {
            let flow = Flow::new(c.module, function);
            flow.nodes().try_for_each(|block| blocks::has_sound_targets(c, &flow, block))?;
            let branches = flow.graph(false);
            let dominators = branches.dominators();
            if is_structured && flow.blocks.len() > 1 {
                structure::check(c, &flow, &branches)?;
            }
            dominance::check(c, &flow, &branches, &dominators)
        });
    }
}
