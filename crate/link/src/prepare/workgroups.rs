//! Keeps one object's `WorkgroupSize`, which overrides every entry point of a module, from resizing another's.

use super::Rewrite;
use super::entries::Planned;
use crate::load::Unit;
use crate::options::has_workgroups;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_analysis::modes::{self, SIZES};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, ExecutionMode, Op};
use spvld_spv::view::Mode;
use spvld_spv::{Api, Diagnostic, Id, Inst, Module, Position, Section, Version, view};

/// Each dimension's constant. Empty if the size is not a composite of three.
fn dimensions(unit: &Unit) -> Vec<Inst<'_>> {
    let size = unit.workgroup_size.and_then(|id| unit.module().get::<view::Composite>(id));
    let parts = size.map(view::Composite::parts).filter(|parts| parts.len() == 3).unwrap_or_default();
    parts.iter().filter_map(|&id| unit.module().def(id)).collect()
}

fn spec_id(module: &Module, dimension: Inst) -> Option<u32> {
    module.decoration_value(dimension.id(), Decoration::SpecId)
}

fn is_fixed(module: &Module, dimension: Inst) -> bool {
    dimension.op() == Op::Constant || dimension.op() == Op::SpecConstant && spec_id(module, dimension).is_none()
}

/// Each dimension's `SpecId` and default, if it is as simple as that.
fn meaning(unit: &Unit) -> Option<Vec<(Option<u32>, u64)>> {
    let module = unit.module();
    let of = |dimension: Inst| Some((spec_id(module, dimension), module.constant_bits(dimension.id())?));
    dimensions(unit).into_iter().map(of).collect::<Option<Vec<_>>>().filter(|dimensions| !dimensions.is_empty())
}

pub fn confine(
    objects: &mut [Rewrite],
    planned: &mut [Planned],
    version: Version,
    options: &Options,
    report: &mut Report,
) {
    let sized: Vec<_> = objects.iter().filter(|it| it.unit.workgroup_size.is_some()).map(|it| it.index).collect();
    if sized.is_empty() {
        return;
    }
    let own_entries = |unit: &Unit| {
        unit.entry_points().filter(|it| has_workgroups(it.model())).map(|it| it.function()).collect::<Vec<_>>()
    };
    let runs_in = |entry: &Planned, index| entry.object == index && has_workgroups(entry.asked.stage.into());
    let runs_workgroups = |&index: &usize| {
        !own_entries(objects[index].unit).is_empty() || planned.iter().any(|entry| runs_in(entry, index))
    };
    let mut owners: Vec<_> = (0..objects.len()).filter(runs_workgroups).collect();
    if owners.is_empty() {
        owners.clone_from(&sized);
    }
    // Equal specializable sizes merge into one built-in that is right for all, in any version.
    let shared = meaning(objects[owners[0]].unit).filter(|size| size.iter().any(|dimension| dimension.0.is_some()));
    let agree =
        owners.len() == 1 || shared.is_some() && owners.iter().all(|&index| meaning(objects[index].unit) == shared);
    let owners_keep_it = agree && options.entries.iter().all(|entry| entry.workgroup_size.is_none());
    for index in sized.into_iter().filter(|index| !(owners_keep_it && owners.binary_search(index).is_ok())) {
        let object = &mut objects[index];
        // The object's size governs its entry points, unless `--entry` gives another.
        let mut governed = own_entries(object.unit);
        for entry in planned.iter_mut().filter(|entry| runs_in(entry, index) && entry.asked.workgroup_size.is_none()) {
            governed.push(entry.function);
            entry.size = None;
        }
        let objection = check_specializable(object.unit, index, version, options).filter(|_| !governed.is_empty());
        if !objection.as_ref().is_some_and(Diagnostic::is_error) {
            lower(object, &governed);
        }
        report.extend(objection);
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

/// Turns the built-in into an execution mode of each of `functions`.
fn lower(Rewrite { unit, module, editor, .. }: &mut Rewrite, functions: &[Id]) {
    let governed: HashSet<_> = functions.iter().collect();
    for mode in unit.directives::<Mode>(Section::ExecutionModes) {
        if governed.contains(&mode.function()) && mode.kind().is_any(SIZES) {
            editor.remove(mode.0);
        }
    }
    for found in module.module_level().filter_map(Decorated::written_by) {
        if found.member.is_none() && modes::sets_size(module, found.written_target(), found) {
            editor.remove(found.inst);
        }
    }
    let dimensions = dimensions(unit);
    let (op, mode, size_of): (_, _, fn(&Inst) -> u32) = match dimensions.iter().all(|&it| is_fixed(module, it)) {
        true => (Op::ExecutionMode, ExecutionMode::LocalSize, |&dimension| view::Number(dimension).low()),
        false => (Op::ExecutionModeId, ExecutionMode::LocalSizeId, |dimension| dimension.id()),
    };
    let cause = unit.workgroup_size.and_then(|id| module.def_offset(id)).unwrap_or(0);
    for &function in functions {
        let operands: Vec<_> = [function, mode as u32].into_iter().chain(dimensions.iter().map(size_of)).collect();
        editor.add(Position::EndOf(Section::ExecutionModes), cause, op, &operands);
    }
}
