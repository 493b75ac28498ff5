//! What an object's instructions need of the header, and of the stages that run them.

use super::Unit;
use hashbrown::HashSet;
use spvld_analysis::{Stages, demands, stages, widths};
use spvld_spv::grammar::{EnumId, Requirements};
use spvld_spv::spirv::{BuiltIn, Capability as C, Op};
use spvld_spv::{Inst, Module, Version, view};

static NON_SEMANTIC: Requirements = Requirements {
    first_version: Some(Version::V1_6),
    last_version: None,
    capabilities: &[],
    extensions: &["SPV_KHR_non_semantic_info"],
};

fn beyond_grammar(inst: Inst) -> Option<&'static Requirements> {
    match inst.op() {
        Op::ExtInstImport if view::Text(inst).bytes().starts_with(b"NonSemantic.") => Some(&NON_SEMANTIC),
        _ => widths::need(inst),
    }
}

/// An instruction set that needs an extension stays only while something uses it.
pub fn unroot_extension_sets(unit: &mut Unit) {
    let module = &unit.object.module;
    for set in module.extended_sets().filter_map(|id| module.get::<view::Text>(id)) {
        if set.bytes().starts_with(b"NonSemantic.") || set.bytes().starts_with(b"SPV_") {
            let node = unit.node_of(set.id());
            unit.nodes[node].is_root = false;
        }
    }
}

/// `gl_PerVertex` declares these in every shader; only their use needs a capability.
fn is_free_to_declare(kind: EnumId, value: u32) -> bool {
    kind == EnumId::BUILT_IN && matches!(BuiltIn::from_u32(value), Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
}

pub fn of(module: &Module) -> Vec<&'static Requirements> {
    let (mut needs, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |need: &'static Requirements| {
        let is_universal = need.first_version == Some(Version::V1_0) && need.capabilities.is_empty();
        if !is_universal && seen.insert(std::ptr::from_ref(need)) {
            needs.push(need);
        }
    };
    for inst in module.insts().filter(|inst| inst.op() != Op::Capability) {
        inst.spec().map(|spec| spec.requires).into_iter().chain(beyond_grammar(inst)).for_each(&mut add);
        module.for_each_enumerant(inst, |kind, enumerant, _| {
            if !is_free_to_declare(kind, enumerant.number) {
                add(enumerant.requires);
            }
        });
    }
    needs
}

pub fn stage_bound(unit: &Unit) -> Vec<(Op, Stages)> {
    let may_interpolate = unit.capability(C::InterpolationFunction).is_some();
    let core = unit.module().opcodes().map(|op| (op, demands::of_opcode(op))).filter(|used| used.1 != Stages::ALL);
    core.chain(may_interpolate.then_some((Op::ExtInst, stages::FRAGMENT))).collect()
}
