//! Execution modes: which stages have them, which a stage needs, and which exclude each other.

use crate::Context;
use crate::report::{Checked, Explain, Report};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::modes::{CHOICES, SIZES, stages_with};
use spvld_analysis::stages::WORKGROUP;
use spvld_spv::spirv::ExecutionMode::*;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::view::Mode;
use spvld_spv::{EntryPoint, Enumerant, Id, Inst, view};

pub fn check(c: &Context, report: &mut Report) {
    let mut seen = HashSet::new();
    let distinct: Vec<_> = c.module.entry_points().filter(|it| seen.insert((it.function(), it.model()))).collect();
    let mut of_function: HashMap<Id, Vec<EntryPoint>> = HashMap::new();
    distinct.iter().for_each(|&entry| of_function.entry(entry.function()).or_default().push(entry));
    let are_sound = report.passes(|report| {
        for inst in c.module.all::<Mode>() {
            let entries = of_function.get(&inst.function()).map_or(&[][..], Vec::as_slice);
            report.run(|| mode(c, inst, entries).and_then(|()| arguments(c, inst)));
        }
    });
    for &entry in distinct.iter().filter(|_| are_sound) {
        report.run(|| choices(c, entry));
    }
    if let Some(size) = c.analysis.modes.size_constant.map(|id| c.def(id)).filter(|it| it.op() == Op::ConstantComposite)
    {
        report.run(|| is_not_empty(size, view::Composite(size).parts().iter().map(|&id| c.fixed_integer(id))));
    }
}

fn mode(c: &Context, inst: Mode, entries: &[EntryPoint]) -> Checked {
    let (name, word, function) = (inst.kind(), inst.at(Mode::KIND), || c.label(inst.function()));
    ensure!(
        !entries.is_empty() || c.is_fragment, EXECUTION_MODE, inst.at(Mode::FUNCTION),
        "{} is no entry point, so it has no modes", function();
        "name the function of an OpEntryPoint"
    );
    let Some(mode) = inst.kind().known() else { return Ok(()) };
    let allowed = stages_with(mode);
    if let Some(&entry) = entries.iter().find(|entry| !allowed.contains(entry.model())) {
        fail!(EXECUTION_MODE, word, "{} cannot have the mode {name}", entry.title(); "it is for {allowed} entry points");
    }
    ensure!(
        !(c.is_vulkan && matches!(mode, OriginLowerLeft | PixelCenterInteger)), ENVIRONMENT, word,
        "Vulkan has no {name}";
        "use OriginUpperLeft alone"
    );
    let first = c.analysis.modes.get(inst.function(), mode).filter(|first| first.offset != inst.offset);
    // The float controls come once for each width or type.
    let is_by_type =
        name.is_any(&[DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve, RoundingModeRTE, RoundingModeRTZ])
            || mode > OutputTrianglesEXT;
    let Some(first) = first.filter(|first| !is_by_type || first.value() == inst.value()) else { return Ok(()) };
    let error = error!(EXECUTION_MODE, word, "{} has the mode {name} twice", function(); "remove one");
    Err(error.also(first.offset, "the first"))
}

fn arguments(c: &Context, inst: Mode) -> Checked {
    let (arguments, is_overridden) = (inst.arguments(), c.analysis.modes.size_constant.is_some());
    let takes_ids = !arguments.is_empty() && c.module.is_id(inst.at(Mode::ARGUMENTS));
    ensure!(
        takes_ids == (inst.op() == Op::ExecutionModeId), EXECUTION_MODE, inst.offset,
        "{} cannot set {}", inst.name(), inst.kind();
        "OpExecutionModeId is for exactly those modes whose arguments are IDs"
    );
    match inst.kind().known() {
        Some(LocalSize) if !is_overridden => is_not_empty(inst.0, arguments.iter().map(|&size| Some(size.into()))),
        Some(LocalSizeId) => match arguments.iter().position(|&id| !c.def(id).is_constant()) {
            Some(index) => Err(c.wrong_kind(inst.0, Mode::ARGUMENTS + index, "a constant")),
            None if is_overridden => Ok(()),
            None => is_not_empty(inst.0, arguments.iter().map(|&id| c.fixed_integer(id))),
        },
        _ => Ok(()),
    }
}

/// A size that can be specialized is judged only with the pipeline.
fn is_not_empty(inst: Inst, sizes: impl Iterator<Item = Option<u64>>) -> Checked {
    let sizes: Option<Vec<_>> = sizes.collect();
    ensure!(
        sizes.is_none_or(|sizes| !sizes.contains(&0)), EXECUTION_MODE, inst.offset, "the workgroup has a size of 0";
        "make each of its three sizes at least 1"
    );
    Ok(())
}

fn choices(c: &Context, entry: EntryPoint) -> Checked {
    let modes = &c.analysis.modes;
    let missing = |what: &str, line: &str| {
        let error = error!(EXECUTION_MODE, entry.offset, "{} needs the execution mode {what}", entry.title());
        Err(c.offer_line(*error, Op::ExecutionMode, &format!("OpExecutionMode {} {line}", c.typed(entry.function()))))
    };
    for &(_, choice, is_needed) in CHOICES.iter().filter(|(stages, ..)| stages.contains(entry.model())) {
        let mut chosen = choice.iter().filter_map(|&mode| modes.get(entry.function(), mode));
        match (chosen.next(), chosen.next()) {
            (Some(first), Some(second)) => {
                let error = error!(
                    EXECUTION_MODE, second.offset,
                    "{} has both {} and {}", entry.title(), first.kind(), second.kind();
                    "remove one"
                );
                return Err(error.also(first.offset, "the other"));
            }
            (None, _) if is_needed => {
                let names: Vec<_> = choice.iter().map(|&mode| Enumerant::from(mode).name()).collect();
                return missing(
                    &names.join(" or "),
                    &format!("{}{}", names[0], if names.len() == 1 { " 1" } else { "" }),
                );
            }
            _ => {}
        }
    }
    let is_sized =
        modes.size_constant.is_some() || modes.has_any(entry.function(), SIZES) || c.has(Capability::TileShadingQCOM);
    let needs_size = c.is_vulkan && WORKGROUP.contains(entry.model());
    if needs_size && !is_sized { missing("LocalSize", "LocalSize 1 1 1") } else { Ok(()) }
}
