//! Keeps one object's `WorkgroupSize`, which overrides every entry point of a module, from resizing another's.

use super::rewrite;
use crate::options::has_workgroups;
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::Unit;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};
use spvld_spv::{Api, Diagnostic, Id, Inst, Module, Version};
use std::sync::Arc;

/// Each dimension's constant. Empty if the size is not a composite of three.
fn dimensions(unit: &Unit) -> Vec<Inst<'_>> {
    let size = unit.workgroup_size.and_then(|id| unit.module().def(id));
    let composite = size
        .filter(|size| matches!(size.op(), Op::ConstantComposite | Op::SpecConstantComposite) && size.words.len() == 6);
    composite.iter().flat_map(|size| size.tail(3)).filter_map(|&id| unit.module().def(id)).collect()
}

fn spec_id(module: &Module, dimension: Inst) -> Option<u32> {
    module.decoration(dimension.word(2), Decoration::SpecId).map(|decoration| decoration.value())
}

fn is_fixed(module: &Module, dimension: Inst) -> bool {
    dimension.op() == Op::Constant || dimension.op() == Op::SpecConstant && spec_id(module, dimension).is_none()
}

/// Each dimension's `SpecId` and default, if it is as simple as that.
fn meaning(unit: &Unit) -> Option<Vec<(Option<u32>, u64)>> {
    let module = unit.module();
    let of = |dimension: Inst| Some((spec_id(module, dimension), module.constant_bits(dimension.word(2))?));
    dimensions(unit).into_iter().map(of).collect::<Option<Vec<_>>>().filter(|dimensions| !dimensions.is_empty())
}

/// The functions of the entry points that the object's own `WorkgroupSize` governs. `--entry` may give another size.
fn governed(unit: &Unit, options: &Options) -> Vec<Id> {
    let is_given =
        |name: &str| options.entries.iter().any(|entry| entry.symbol == name && entry.workgroup_size.is_some());
    let entries = unit.entry_points().filter(|entry| has_workgroups(entry.model()) && !is_given(&entry.name()));
    entries.map(|entry| entry.function()).collect()
}

pub fn confine(units: &mut [Arc<Unit>], version: Version, options: &Options, report: &mut Report) {
    let sized: Vec<_> = (0..units.len()).filter(|&index| units[index].workgroup_size.is_some()).collect();
    if sized.is_empty() {
        return;
    }
    let runs_workgroups = |&index: &usize| units[index].entry_points().any(|entry| has_workgroups(entry.model()));
    let mut owners: Vec<_> = (0..units.len()).filter(runs_workgroups).collect();
    if owners.is_empty() {
        owners.clone_from(&sized);
    }
    // Equal specializable sizes merge into one built-in that is right for all, in any version.
    let shared = meaning(&units[owners[0]]).filter(|size| size.iter().any(|dimension| dimension.0.is_some()));
    let agree = owners.len() == 1 || shared.is_some() && owners.iter().all(|&index| meaning(&units[index]) == shared);
    let owners_keep_it = agree && options.entries.iter().all(|entry| entry.workgroup_size.is_none());
    for index in sized.into_iter().filter(|index| !(owners_keep_it && owners.binary_search(index).is_ok())) {
        let functions = governed(&units[index], options);
        match check_specializable(&units[index], index, version, options).filter(|_| !functions.is_empty()) {
            Some(error) if error.is_error() => report.push(error),
            warning => {
                report.extend(warning);
                rewrite(units, index, report, |unit, copy| lower(unit, &functions, copy));
            }
        }
    }
}

fn check_specializable(unit: &Unit, index: usize, version: Version, options: &Options) -> Option<Diagnostic> {
    let (name, dimensions) = (&unit.object.name, dimensions(unit));
    if !dimensions.is_empty() && dimensions.iter().all(|&dimension| is_fixed(unit.module(), dimension)) {
        return None;
    }
    let old_vulkan = options.target_env.filter(|env| env.api == Api::Vulkan && env.version < Version::V1_6);
    let refusal = |obstacle: String| {
        let message = format!("the WorkgroupSize of {name} would resize other objects' entry points, and {obstacle}");
        Diagnostic::error(codes::WORKGROUP_SIZE, message)
    };
    let diagnostic = match old_vulkan {
        _ if dimensions.is_empty() => refusal("it is not a composite of three sizes".into()),
        _ if version < Version::V1_2 => refusal(format!("SPIR-V {version} has no LocalSizeId to specialize it")),
        Some(env) => refusal(format!("{env} has no LocalSizeId to specialize it")),
        None if version < Version::V1_6 => {
            let message =
                format!("the WorkgroupSize of {name} became LocalSizeId, which needs Vulkan 1.3 or maintenance4");
            Diagnostic::warning(codes::WORKGROUP_SIZE, message)
        }
        None => return None,
    };
    Some(diagnostic.at(unit.place(index, unit.module().def_offset(unit.workgroup_size?)?), ""))
}

fn lower(unit: &Unit, functions: &[Id], copy: &mut Rewriter) {
    let (module, dimensions) = (unit.module(), dimensions(unit));
    let governed: HashSet<_> = functions.iter().collect();
    let is_size = |mode| mode == ExecutionMode::LocalSize as u32 || mode == ExecutionMode::LocalSizeId as u32;
    for inst in module.insts() {
        match inst.op() {
            Op::Decorate if inst.tail(2) == [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32] => {
                let is_constant = module.def(inst.word(1)).is_none_or(|target| !target.is_variable());
                if is_constant {
                    continue;
                }
            }
            Op::ExecutionMode | Op::ExecutionModeId if governed.contains(&inst.word(1)) && is_size(inst.word(2)) => {
                continue;
            }
            _ if inst.result().is_some() && inst.result() == unit.workgroup_size => {
                let (op, mode, word) = match dimensions.iter().all(|&dimension| is_fixed(module, dimension)) {
                    true => (Op::ExecutionMode, ExecutionMode::LocalSize, 3),
                    false => (Op::ExecutionModeId, ExecutionMode::LocalSizeId, 2),
                };
                for &function in functions {
                    let sizes = dimensions.iter().map(|dimension| dimension.word(word));
                    copy.add(inst, op, &[function, mode as u32].into_iter().chain(sizes).collect::<Vec<_>>());
                }
            }
            _ => {}
        }
        copy.keep(inst);
    }
}
