//! Refuses library code under an entry point whose stage or modes cannot run it. Each object alone was valid.

use super::Context;
use super::entry_points::Entry;
use super::reach::walk_groups;
use super::shapes::Shapes;
use crate::codes;
use crate::graph::{Input, NodeRef};
use crate::linker::Link;
use crate::load::{Kind, Slot};
use crate::report::Report;
use hashbrown::HashSet;
use spvld_analysis::demands::{self, Abilities, Setting, Unmet};
use spvld_analysis::{Stages, stages};
use spvld_spv::spirv::{BuiltIn, ExecutionModel, MemoryModel, Op};
use spvld_spv::{Api, Diagnostic, Enumerant, Place};

/// Nearly every shader is for Vulkan, whose rules are the strictest.
fn is_for_vulkan(link: Link) -> bool {
    !link.header.is_kernel() && link.options.target_env.is_none_or(|env| env.api == Api::Vulkan)
}

pub fn report_misfits(cx: &Context, entries: &[Entry], report: &mut Report) {
    report_code(cx, entries, report);
    let (mut shapes, mut seen) = (Shapes::default(), HashSet::new());
    for entry in entries.iter().filter(|entry| entry.declared.model() != ExecutionModel::Kernel) {
        // A mesh shader's outputs depend on its modes too.
        let key = (entry.declared.model(), stages::MESH.contains(entry.declared.model()).then_some(entry.function));
        let mut met = entry.met.iter().filter(|&&variable| seen.insert((key, variable)));
        report.extend(met.find_map(|&variable| variable_misfit(cx, entry, cx.link.graph.node(variable), &mut shapes)));
    }
    report.extend(shapes.past_limit());
    if is_for_vulkan(cx.link) {
        report_rivals(cx.link, entries, report);
    }
}

fn report_code(cx: &Context, entries: &[Entry], report: &mut Report) {
    let Link { graph, header, .. } = cx.link;
    let setting = Setting {
        version: header.version,
        is_vulkan: is_for_vulkan(cx.link),
        is_glsl: header.memory == MemoryModel::GLSL450,
        size_constant: None,
    };
    let size_of = |input: Input| input.unit.declared_size.filter(|it| !it.is_guessed).map(|it| it.constant);
    let abilities =
        |entry: &Entry| Abilities::new(entry.declared.model(), |kinds| cx.modes.has_any(entry.function, kinds));
    let shaders = entries.iter().filter(|entry| entry.declared.model() != ExecutionModel::Kernel);
    // Only inputs with a doubtful opcode need a walk, and entry points with the same abilities share it.
    let doubts = |abilities: Abilities| {
        let lacks_size = !stages::WORKGROUP.contains(abilities.model);
        let is_doubtful =
            |input: Input| abilities.doubts(&input.unit.stage_bound) || lacks_size && size_of(input).is_some();
        Some(graph.inputs().map(is_doubtful).collect::<Vec<_>>()).filter(|doubtful| doubtful.contains(&true))
    };
    walk_groups(cx, shaders.map(|entry| (abilities(entry), entry)), doubts, |abilities, doubtful, entry, node| {
        if node.kind == Kind::Function && doubtful[node.input.index] {
            let setting = Setting { size_constant: size_of(node.input), ..setting };
            report.extend(instruction_misfit(entry, abilities, setting, node));
        }
        !report.is_full()
    });
}

fn instruction_misfit(entry: &Entry, abilities: Abilities, setting: Setting, function: NodeRef) -> Option<Diagnostic> {
    let module = function.input.module();
    let (inst, unmet) = abilities.first_unmet(module, function.span(), setting)?;
    let what = format!("{} in {} of {}", module.operation_name(inst), function.label(), function.input.name());
    let place = function.input.place(inst.offset);
    Some(match unmet {
        Unmet::Stage(stages) if !demands::takes_derivatives(inst.op()) => misfit(entry, &what, place, stages),
        Unmet::Stage(_) | Unmet::WorkgroupSize => {
            refusal(entry, &what, "stage", place, String::new()).note(unmet.explain(inst.op()))
        }
        _ => refusal(entry, &what, "stage and modes", place, String::new()).note(unmet.explain(inst.op())),
    })
}

/// No API has a built-in or a storage class in more stages than Vulkan, but for one.
fn variable_misfit<'a>(
    cx: &Context,
    entry: &Entry,
    variable: NodeRef<'a>,
    shapes: &mut Shapes<'a>,
) -> Option<Diagnostic> {
    let (storage, model) = (variable.variable().storage(), entry.declared.model());
    let is_surely_vulkan = cx.link.options.target_env.is_some_and(|env| env.api == Api::Vulkan);
    let mut asked = Vec::new();
    for slot in variable.slots() {
        let Slot::BuiltIn(_, built_in) = slot else { continue };
        // OpenGL's vertex shaders have InstanceId.
        let known = built_in.known().filter(|&it| is_surely_vulkan || it != BuiltIn::InstanceId);
        asked.extend(known.map(|known| (built_in.name(), demands::of_builtin(known, storage))));
    }
    asked.push((storage.name(), demands::of_storage(storage, true)));
    let types =
        (storage.is_input_or_output() && may_be_misshapen(entry, variable)).then(|| shapes.of(variable)).flatten();
    if storage.is_input_or_output() {
        let own = || spvld_analysis::IoDecorations::of(variable.input.module(), variable.result());
        let io = types.map_or_else(own, |types| types.io_of(variable.variable()));
        let rates = demands::RATES.into_iter().filter(|&kind| io.has(kind));
        asked.extend(rates.map(|kind| (Enumerant::from(kind).name(), demands::of_decoration(kind, storage))));
    }
    let what = |name| format!("the {name} variable {} of {}", variable.label(), variable.input.name());
    if let Some((name, stages)) = asked.into_iter().find(|(_, stages)| !stages.contains(model)) {
        return Some(misfit(entry, &what(name), variable.place(), stages.without(stages::KERNEL)));
    }
    let why = demands::misshapen(types?, model, variable.variable(), |kind| cx.modes.value(entry.function, kind))?;
    Some(
        refusal(entry, &what(storage.name()), "stage and modes", variable.place(), String::new())
            .note(format!("it {why}")),
    )
}

/// A scalar, a vector or a matrix suits any stage that has no arrays of vertices.
fn may_be_misshapen(entry: &Entry, variable: NodeRef) -> bool {
    let module = variable.input.module();
    let held = variable.variable().pointee(module).map(|ty| module.op_of(ty));
    matches!(held, Some(Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray))
        || stages::TESSELLATION.or(stages::GEOMETRY).or(stages::MESH).contains(entry.declared.model())
}

fn misfit(entry: &Entry, what: &str, place: Place, stages: Stages) -> Diagnostic {
    refusal(entry, what, "stage", place, format!("for {stages} only"))
}

fn refusal(entry: &Entry, what: &str, by: &str, place: Place, label: String) -> Diagnostic {
    let message = format!("{} reaches {what}, which its {by} cannot use", entry.declared.title());
    Diagnostic::error(codes::WRONG_STAGE, message).at(place, label).at(entry.place(), "reached from here")
}

/// The rules over a whole module.
fn report_rivals(link: Link, entries: &[Entry], report: &mut Report) {
    let among =
        |stages: Stages| entries.iter().filter(move |it| Stages::only(it.declared.model()).and(stages) != Stages::NONE);
    if let [Some(a), Some(b)] = demands::RIVAL_STAGES.map(|stages| among(stages).next()) {
        let message = format!("{} cannot share a module with {}", b.declared.title(), a.declared.title());
        let error = Diagnostic::error(codes::WRONG_STAGE, message).at(b.place(), "").at(a.place(), "the other");
        report.push(error.note("link them into separate modules, or use one mesh shading extension for both"));
    }
    for (capability, stages) in demands::BINDING_CAPABILITIES {
        let Some(entry) = among(Stages::ALL.without(stages)).next() else { continue };
        let mut declared = link.graph.inputs().filter_map(|input| Some((input, input.unit.capability(capability)?)));
        let Some((input, inst)) = declared.next() else { continue };
        let (title, name) = (entry.declared.title(), inst.kind());
        let message = format!("{title} cannot be in a module with {name}, which {} declares", input.name());
        let error =
            Diagnostic::error(codes::WRONG_STAGE, message).at(input.place(inst.offset), format!("for {stages} only"));
        report.push(error.at(entry.place(), "").note("link them into separate modules"));
    }
}
