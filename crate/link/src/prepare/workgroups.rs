//! Gives each entry point its workgroup size. A `WorkgroupSize` built-in overrides every entry point of a module, so
//! at most one stays, and only if it is right for all.

use super::Rewrite;
use super::entries::Planned;
use crate::load::size::Size;
use crate::load::{Dialect, Kind, Unit};
use crate::options::{NewEntry, has_workgroups};
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::modes::{self, SIZES};
use spvld_analysis::stages;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};
use spvld_spv::view::Mode;
use spvld_spv::{Api, Diagnostic, Id, Inst, Module, Place, Position, Section, Version, view};

/// An entry point that runs in workgroups.
struct Run {
    function: Id,
    object: usize,
    /// The object whose constant is its size, if it has none by a mode.
    governor: Option<usize>,
    size: Option<Size>,
}

pub fn confine(
    objects: &mut [Rewrite],
    planned: &mut [Planned],
    version: Version,
    options: &Options,
    report: &mut Report,
) {
    let sized: Vec<_> = objects.iter().filter(|it| it.unit.declared_size.is_some()).map(|it| it.index).collect();
    if sized.is_empty() && planned.is_empty() {
        return;
    }
    let lender = lender(objects, &sized);
    let mut runs: Vec<_> = objects.iter().flat_map(own_runs).collect();
    for entry in planned.iter_mut().filter(|entry| has_workgroups(entry.asked.stage.into())) {
        let run = planned_run(objects, entry, lender);
        entry.size = run.size.map(Size::values);
        if run.governor.is_none() && run.size.is_none() && stages::WORKGROUP.contains(entry.asked.stage.into()) {
            report.push(unknown_size(&objects[entry.object], entry));
        }
        runs.push(run);
    }
    let has_entries = !planned.is_empty() || objects.iter().any(|object| !object.unit.is_library());
    let stays_open = options.create_library || !has_entries;
    if stays_open {
        report.extend(lost_size(objects, &sized, &runs));
    }
    let keeper = keeper(objects, &sized, &runs, stays_open);
    let mut governed: HashMap<usize, Vec<Id>> = HashMap::new();
    for run in runs.iter().filter(|run| keeper.is_none() && run.governor == Some(run.object)) {
        governed.entry(run.object).or_default().push(run.function);
    }
    let lowered: HashSet<_> =
        governed.iter().flat_map(|(&object, all)| all.iter().map(move |&it| (object, it))).collect();
    planned.iter_mut().filter(|it| lowered.contains(&(it.object, it.function))).for_each(|entry| entry.size = None);
    for index in sized.into_iter().filter(|&index| keeper != Some(index)) {
        let functions = governed.remove(&index).unwrap_or_default();
        let objection = check_specializable(&objects[index], version, options).filter(|_| !functions.is_empty());
        if !objection.as_ref().is_some_and(Diagnostic::is_error) {
            lower(&mut objects[index], &functions);
        }
        report.extend(objection);
    }
    // A mode cannot name another object's constants.
    let mut borrowers = runs.iter().filter(|run| keeper.is_none() && run.governor.is_some_and(|it| it != run.object));
    if let Some(run) = borrowers.find(|run| !run.size.is_some_and(Size::is_fixed)) {
        let message =
            "--entry cannot take a specializable workgroup size from another object, since other entry points differ";
        report.push(Diagnostic::error(codes::WORKGROUP_SIZE, message).at(Place::whole(run.object), ""));
    }
    keeper.into_iter().for_each(|index| decorate(&mut objects[index]));
}

/// The constant of an object that surely declares a size.
fn certain_size(unit: &Unit) -> Option<Id> {
    unit.declared_size.filter(|declared| !declared.is_guessed).map(|declared| declared.constant)
}

fn size_of(object: &Rewrite) -> Option<Size> {
    object.unit.declared_size?.size
}

fn place_of_size(object: &Rewrite) -> Place {
    let constant = object.unit.declared_size.and_then(|declared| object.module.def(declared.constant));
    constant.map_or(Place::whole(object.index), |inst| object.place(inst))
}

/// In GLSL one file may declare the size for all. This is such a library, if the others agree with it.
fn lender(objects: &[Rewrite], sized: &[usize]) -> Option<usize> {
    let mut libraries = sized.iter().map(|&index| &objects[index]).filter(|object| object.unit.is_library());
    let first = libraries.clone().find(|object| certain_size(object.unit).is_some())?;
    libraries.all(|object| size_of(object).is_some() && size_of(object) == size_of(first)).then_some(first.index)
}

fn own_runs(object: &Rewrite) -> Vec<Run> {
    let Rewrite { unit, module, index, .. } = *object;
    let modes = unit.directives::<Mode>(Section::ExecutionModes);
    let by_mode: HashMap<_, _> = modes.filter_map(|it| Some((it.function(), Size::of_mode(module, it)?))).collect();
    let run = |function| match unit.workgroup_size {
        Some(_) => Run { function, object: index, governor: Some(index), size: size_of(object) },
        None => Run { function, object: index, governor: None, size: by_mode.get(&function).copied() },
    };
    unit.entry_points().filter(|entry| has_workgroups(entry.model())).map(|entry| run(entry.function())).collect()
}

fn planned_run(objects: &[Rewrite], &Planned { asked, object, function, .. }: &Planned, lender: Option<usize>) -> Run {
    let own = certain_size(objects[object].unit).map(|_| object);
    let lender = lender.filter(|_| stages::WORKGROUP.contains(asked.stage.into()));
    // A size that repeats the defaults of a specializable one leaves that as it is.
    let suits = |&index: &usize| {
        asked
            .workgroup_size
            .is_none_or(|given| size_of(&objects[index]).is_some_and(|it| !it.is_fixed() && it.values() == given))
    };
    let governor = own.or(lender).filter(suits);
    let size = governor.map_or(asked.workgroup_size.map(Size::fixed), |index| size_of(&objects[index]));
    Run { function, object, governor, size }
}

fn unknown_size(object: &Rewrite, entry: &Planned) -> Diagnostic {
    let example = size_of(object).map_or([64, 1, 1], Size::values);
    let example = NewEntry { workgroup_size: Some(example), ..entry.asked.clone() };
    let message = format!("--entry {} needs a workgroup size, and the objects do not settle one", entry.asked);
    let error =
        Diagnostic::error(codes::WORKGROUP_SIZE, message).at(object.place(object.module.inst_at(entry.cause)), "");
    error.note(format!("add the size, as in --entry {example}"))
}

/// The object whose constant stays the built-in.
fn keeper(objects: &[Rewrite], sized: &[usize], runs: &[Run], stays_open: bool) -> Option<usize> {
    let marked = runs.iter().filter_map(|run| run.governor).next();
    let of_library = || sized.iter().copied().find(|&index| stays_open && certain_size(objects[index].unit).is_some());
    let index = marked.or_else(of_library)?;
    let size = size_of(&objects[index]);
    let suits_runs = runs.iter().all(|run| run.governor == Some(index) || size.is_some() && run.size == size);
    // What a library keeps, a later `--entry` takes.
    let is_undisputed = sized.iter().all(|&other| other == index || size.is_some() && size_of(&objects[other]) == size);
    (suits_runs && (is_undisputed || marked.is_some())).then_some(index)
}

/// A result that can be linked again holds one size at most, which a library whose code depends on its own must share.
fn lost_size(objects: &[Rewrite], sized: &[usize], runs: &[Run]) -> Option<Diagnostic> {
    let libraries = || sized.iter().map(|&index| &objects[index]).filter(|object| object.unit.is_library());
    let library = libraries().find(|object| depends_on_size(object.unit))?;
    let size = size_of(library);
    let of_runs = runs.iter().map(|run| (&objects[run.object], run.size));
    let (other, theirs) = libraries().map(|it| (it, size_of(it))).chain(of_runs).find(|it| it.1 != size)?;
    let spell = |size: Option<Size>| size.map_or("another size".into(), |size| size.to_string());
    let (ours, their_file) = (&library.unit.object.name, &other.unit.object.name);
    let message = format!(
        "{ours} is compiled for workgroups of {}, and {their_file} for {}, but a library can hold only one size",
        spell(size),
        spell(theirs)
    );
    let error = Diagnostic::error(codes::CONTRADICTORY_SIZE, message);
    Some(error.at(place_of_size(library), spell(size)).at(place_of_size(other), spell(theirs)))
}

/// glslang folds a fixed `gl_WorkGroupSize.x` into the code, where nothing shows it.
fn depends_on_size(unit: &Unit) -> bool {
    let constant = unit.declared_size.map(|declared| unit.node_of(declared.constant));
    let mut code = unit.nodes.iter().filter(|node| node.kind != Kind::Debug).flat_map(|it| &unit.refs[it.refs.range()]);
    unit.dialect == Dialect::GlslLibrary || code.any(|&used| Some(used) == constant)
}

/// Each dimension's constant. Empty if the size is not a composite of three.
fn dimensions(unit: &Unit) -> Vec<Inst<'_>> {
    let size = certain_size(unit).and_then(|id| unit.module().get::<view::Composite>(id));
    let parts = size.map(view::Composite::parts).filter(|parts| parts.len() == 3).unwrap_or_default();
    parts.iter().filter_map(|&id| unit.module().def(id)).collect()
}

fn is_fixed(module: &Module, dimension: Inst) -> bool {
    dimension.op() == Op::Constant
        || dimension.op() == Op::SpecConstant && !module.has_decoration(dimension.id(), Decoration::SpecId)
}

fn check_specializable(object: &Rewrite, version: Version, options: &Options) -> Option<Diagnostic> {
    let (name, dimensions) = (&object.unit.object.name, dimensions(object.unit));
    if !dimensions.is_empty() && dimensions.iter().all(|&dimension| is_fixed(object.module, dimension)) {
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
    Some(diagnostic.at(place_of_size(object), ""))
}

fn decorate(Rewrite { unit, module, editor, .. }: &mut Rewrite) {
    if let Some(constant) = certain_size(unit).filter(|_| unit.workgroup_size.is_none()) {
        let operands = [constant, Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
        editor.add(
            Position::EndOf(Section::Annotations),
            module.def_offset(constant).unwrap_or(0),
            Op::Decorate,
            &operands,
        );
    }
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
    let cause = certain_size(unit).and_then(|id| module.def_offset(id)).unwrap_or(0);
    for &function in functions {
        let operands: Vec<_> = [function, mode as u32].into_iter().chain(dimensions.iter().map(size_of)).collect();
        editor.add(Position::EndOf(Section::ExecutionModes), cause, op, &operands);
    }
}
