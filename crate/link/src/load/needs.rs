//! What an object's instructions need of the header, and of the stages that run them.

use super::Unit;
use hashbrown::HashSet;
use spvld_analysis::{Stages, demands, stages};
use spvld_spv::grammar::{EnumId, Requirements};
use spvld_spv::spirv::{BuiltIn, Capability as C, Op};
use spvld_spv::{Inst, Module, Version, view};

const fn any_of(capabilities: &'static [u32]) -> Requirements {
    Requirements { first_version: Some(Version::V1_0), last_version: None, capabilities, extensions: &[] }
}

// The grammar does not tie widths to capabilities. Storage capabilities also allow the narrow types.
static INT8: Requirements =
    any_of(&[C::Int8 as u32, C::StorageBuffer8BitAccess as u32, C::StoragePushConstant8 as u32]);
static INT16: Requirements = any_of(&[
    C::Int16 as u32,
    C::StorageBuffer16BitAccess as u32,
    C::StoragePushConstant16 as u32,
    C::StorageInputOutput16 as u32,
]);
static FLOAT16: Requirements = any_of(&[
    C::Float16 as u32,
    C::Float16Buffer as u32,
    C::StorageBuffer16BitAccess as u32,
    C::StoragePushConstant16 as u32,
    C::StorageInputOutput16 as u32,
]);
static INT64: Requirements = any_of(&[C::Int64 as u32]);
static FLOAT64: Requirements = any_of(&[C::Float64 as u32]);
static VECTOR16: Requirements = any_of(&[C::Vector16 as u32, C::LongVectorEXT as u32]);
static NON_SEMANTIC: Requirements =
    Requirements { first_version: Some(Version::V1_6), extensions: &["SPV_KHR_non_semantic_info"], ..any_of(&[]) };

fn beyond_grammar(inst: Inst) -> Option<&'static Requirements> {
    match (inst.op(), inst.operands()) {
        (Op::TypeInt, [8, _]) => Some(&INT8),
        (Op::TypeInt, [16, _]) => Some(&INT16),
        (Op::TypeInt, [64, _]) => Some(&INT64),
        (Op::TypeFloat, [16]) => Some(&FLOAT16),
        (Op::TypeFloat, [64]) => Some(&FLOAT64),
        (Op::TypeVector, [_, 8 | 16]) => Some(&VECTOR16),
        (Op::ExtInstImport, _) if view::Text(inst).bytes().starts_with(b"NonSemantic.") => Some(&NON_SEMANTIC),
        _ => None,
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
