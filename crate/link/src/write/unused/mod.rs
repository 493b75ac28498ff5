//! Searches what the result keeps for a use of each capability and extension, and stops when all have one.

mod declarations;
mod doubts;
mod instructions;
mod narrow;
mod per_vertex;

pub use doubts::{Doubts, requirements};

use crate::graph::{Input, NodeRef};
use crate::linked::Plan;
use crate::load::Kind;
use instructions::Watch;
use spvld_spv::spirv::Op;
use spvld_spv::{Inst, Section};

/// Leaves in `doubts` what nothing needs.
pub fn search(plan: &Plan, doubts: &mut Doubts) {
    // Most uses show in the declarations, and then no code is read.
    for input in plan.graph.inputs() {
        if doubts.count() > 0 {
            search_declarations(plan, input, doubts);
            narrow::search(plan, input, doubts);
            per_vertex::search(plan, input, doubts);
        }
    }
    let mut watch = Watch::default();
    for input in plan.graph.inputs() {
        if doubts.count() > 0 {
            search_code(plan, input, &mut watch, doubts);
        }
    }
    doubts.settle();
}

fn search_declarations(plan: &Plan, input: Input, doubts: &mut Doubts) {
    let (unit, module) = (input.unit, input.module());
    for &(section, offset) in &unit.directives {
        let inst = module.inst_at(offset.index());
        if section != Section::Sources && !matches!(inst.op(), Op::Capability | Op::MemoryModel) {
            instructions::inspect(module, inst, doubts);
        }
    }
    for node in input.nodes().filter(|node| plan.live.is_live(node.id)) {
        let annotations = module.annotations();
        let locals = if node.kind == Kind::Function { unit.local_annotations_of(&node) } else { 0..0 };
        let locals = unit.local_annotations[locals].iter().map(|&(_, index)| &annotations[index as usize]);
        for annotation in annotations[node.annotations.range()].iter().chain(locals) {
            if let Some(decoration) = annotation.decoration(module) {
                declarations::inspect_decoration(decoration, doubts);
            }
        }
        if !matches!(node.kind, Kind::Function | Kind::Debug | Kind::Note | Kind::String) {
            declarations::inspect(node, doubts);
            instructions::inspect(module, node.inst(), doubts);
        }
    }
}

fn search_code(plan: &Plan, input: Input, watch: &mut Watch, doubts: &mut Doubts) {
    let module = input.module();
    let mut checked_at = usize::MAX;
    for function in live_functions(plan, input) {
        if std::mem::replace(&mut checked_at, doubts.count()) != doubts.count() && !watch.covers(module, doubts) {
            return;
        }
        for inst in code(function).filter(|&inst| watch.has(inst)) {
            instructions::inspect(module, inst, doubts);
        }
    }
}

fn live_functions<'a>(plan: &Plan, input: Input<'a>) -> impl Iterator<Item = NodeRef<'a>> {
    input.nodes().filter(|node| node.kind == Kind::Function && plan.live.is_live(node.id))
}

fn code(function: NodeRef<'_>) -> impl Iterator<Item = Inst<'_>> {
    function.input.module().insts_in(function.words.range())
}
