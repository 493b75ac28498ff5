//! Warns that a result at SPIR-V 1.6 lets the subgroup size vary under code that was compiled for a fixed one.

use crate::codes;
use crate::graph::{Input, NodeRef};
use crate::linked::Plan;
use crate::linker::Link;
use crate::load::{Kind, Slot};
use crate::report::Report;
use spvld_spv::spirv::{BuiltIn, StorageClass};
use spvld_spv::{Api, Diagnostic, Version};

pub fn report_varying(Link { header, options, .. }: Link, plan: &Plan, report: &mut Report) {
    let is_opengl = options.target_env.is_some_and(|env| env.api == Api::OpenGl);
    if header.version < Version::V1_6 || header.is_kernel() || is_opengl {
        return;
    }
    let is_older = |input: &Input| !input.object().version_is_open && input.module().version() < Version::V1_6;
    for variable in plan.graph.inputs().filter(is_older).filter_map(|input| size_read_by(plan, input)) {
        let (name, version) = (variable.input.name(), variable.input.module().version());
        let message =
            format!("{name} is SPIR-V {version} and reads SubgroupSize, which may vary now that the result is 1.6");
        report.push(Diagnostic::warning(codes::VARYING_SUBGROUPS, message).at(variable.place(), ""));
    }
}

/// The `SubgroupSize` variable of `input`, if a function of it that stays uses one.
fn size_read_by<'a>(plan: &Plan, input: Input<'a>) -> Option<NodeRef<'a>> {
    let size = Slot::BuiltIn(StorageClass::Input.into(), BuiltIn::SubgroupSize.into());
    input.unit.slots.iter().find(|claim| claim.1 == size)?;
    let functions = input.nodes().filter(|node| node.kind == Kind::Function && plan.live.is_live(node.id));
    let mut used = functions.flat_map(NodeRef::operands).map(|id| input.node_by_id(id));
    used.find(|node| node.kind == Kind::Variable && node.slots().any(|slot| slot == size))
}
