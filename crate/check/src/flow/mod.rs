//! Blocks, dominance and structured control flow, in time close to linear in a function's size.

mod blocks;
mod dominance;
mod graph;
mod structure;

use crate::{Context, Report};
use blocks::Blocks;
use spvld_spv::spirv::Capability;

/// Every instruction of a function stands where it may. No ID is looked up.
pub fn check_blocks(c: &Context, report: &mut Report) {
    for function in c.functions() {
        report.run(|| blocks::are_well_formed(c, function));
    }
}

pub fn check(c: &Context, report: &mut Report) {
    let is_structured = c.has(Capability::Shader);
    let mut block_of = c.module.id_map();
    for function in c.functions() {
        if report.has_fault_in(function.id) {
            continue;
        }
        report.run(|| {
            let blocks = Blocks::new(c, function, &mut block_of)?;
            let branches = blocks.graph(false);
            let dominators = branches.dominators();
            if is_structured && blocks.all.len() > 1 {
                structure::check(c, &blocks, &branches)?;
            }
            dominance::check(c, &blocks, &branches, &dominators)
        });
    }
}
