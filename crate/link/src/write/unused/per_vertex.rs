//! Every shader declares all of `gl_PerVertex`, so a member needs its capability only where code uses it.

use super::{Doubts, code, live_functions};
use crate::graph::Input;
use crate::linked::Plan;
use crate::load::{LocalNode, Slot};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::locations::block_of;
use spvld_spv::spirv::{BuiltIn, Capability};
use spvld_spv::view::{ArrayType, Chain, Variable};
use spvld_spv::{Enumerant, Id, Module};

pub fn needs(built_in: Enumerant<BuiltIn>) -> &'static [Capability] {
    match built_in.known() {
        Some(BuiltIn::ClipDistance) => &[Capability::ClipDistance],
        Some(BuiltIn::CullDistance) => &[Capability::CullDistance],
        Some(BuiltIn::PointSize) => &[Capability::TessellationPointSize, Capability::GeometryPointSize],
        _ => &[],
    }
}

pub fn search(plan: &Plan, input: Input, doubts: &mut Doubts) {
    let module = input.module();
    let is_doubtful =
        |claim: &&(LocalNode, Slot)| matches!(claim.1, Slot::BuiltIn(_, it) if doubts.about_any(needs(it)));
    let variables: HashMap<Id, _> = input
        .unit
        .slots
        .iter()
        .filter(is_doubtful)
        .map(|claim| input.node(claim.0))
        .map(|it| (it.result(), it))
        .collect();
    if variables.is_empty() {
        return;
    }
    // Each block with the member that is used, or none for all of them.
    let mut used = HashSet::new();
    for node in variables.values().filter(|node| plan.live.is_live(node.id) && node.variable().initializer().is_some())
    {
        used.insert((block_of(module, node.variable()), None));
    }
    for inst in live_functions(plan, input).flat_map(code) {
        for variable in module.uses(inst).filter_map(|(_, id)| variables.get(&id)).map(|node| node.variable()) {
            used.insert((block_of(module, variable), inst.view().and_then(|chain| member(module, variable, chain))));
        }
    }
    let blocks: HashSet<Id> = used.iter().map(|used| used.0).collect();
    for &block in &blocks {
        for found in module.decorations(block) {
            if used.contains(&(block, None)) || used.contains(&(block, found.member)) {
                doubts.keep(found.built_in().map_or(&[], needs));
            }
        }
    }
}

/// That of the block in `variable` into which `chain` leads.
fn member(module: &Module, variable: Variable, chain: Chain) -> Option<u32> {
    let mut ty = variable.pointee(module)?;
    for &index in chain.indices() {
        match module.get::<ArrayType>(ty) {
            Some(array) => ty = array.element(),
            None => return Some(module.constant_bits(index)? as u32),
        }
    }
    None
}
