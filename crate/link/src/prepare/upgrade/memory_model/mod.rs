//! Brings GLSL450 objects to the Vulkan memory model, where an access says what a decoration said before.

mod accesses;
mod semantics;
mod trace;

use super::{Refusals, Rewrite};
use crate::load::{Slot, Unit};
use crate::prepare::header::has_vulkan_model;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_analysis::demands;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionModel, MemoryModel, Op};
use spvld_spv::view::Models;
use spvld_spv::{Diagnostic, Editor, Id, Inst, Model, Section, Version};
use trace::{Shared, Trace};

fn is_old(unit: &Unit) -> bool {
    let mut all = unit.directives::<Models>(Section::MemoryModel);
    all.any(|models| models.memory().is_any(&[MemoryModel::GLSL450, MemoryModel::Simple]))
}

/// Returns the copies, by object, whose two sides now differ in their memory operands.
pub fn upgrade<'a>(
    objects: &mut [Rewrite<'a>],
    version: Version,
    options: &Options,
    report: &mut Report,
) -> Vec<(usize, Inst<'a>)> {
    let mut copies = Vec::new();
    if !objects.iter().any(|object| has_vulkan_model(object.unit)) {
        return copies;
    }
    let mut stages: HashSet<Model> = options.entries.iter().map(|entry| entry.stage.into()).collect();
    stages.extend(objects.iter().flat_map(|object| object.unit.entry_points()).map(|entry| entry.model()));
    let keeps_exports = options.create_library || !options.keep.is_empty() || stages.is_empty();
    let has_control = stages.contains(&Model::from(ExecutionModel::TessellationControl));
    let is_volatile = |built_in: BuiltIn| {
        built_in == BuiltIn::HelperInvocation && version >= Version::V1_6
            || stages.iter().any(|&stage| stage.known().is_some() && demands::is_volatile(built_in, stage))
    };
    let traces = trace_all(objects, &is_volatile);
    let defined = options.allow_partial_linkage.then(|| defined_names(objects));
    for (object, trace) in objects.iter_mut().zip(traces) {
        let Some(trace) = trace else { continue };
        let (unit, mut refusals) = (object.unit, Refusals::new());
        if is_old(unit) {
            declare_model(&mut object.editor);
            let lost = trace.lost(keeps_exports, defined.as_ref());
            refusals.extend(
                lost.map(|inst| (inst, "a Coherent or Volatile pointer goes to code outside this link".into())),
            );
        }
        let is_control = unit.entry_points().any(|entry| entry.model() == ExecutionModel::TessellationControl)
            || (has_control || keeps_exports) && unit.symbols.iter().any(|symbol| symbol.linkage.defines());
        semantics::upgrade(&mut object.editor, &trace, is_control, &mut refusals);
        let own = accesses::mark(&mut object.editor, &trace, version, &mut refusals);
        copies.extend(own.into_iter().map(|copy| (object.index, copy)));
        for (inst, why) in refusals {
            let message = format!("{} cannot be brought to the Vulkan memory model: {why}", unit.object.name);
            let cure = "compile it for that model; in GLSL, write `#pragma use_vulkan_memory_model`";
            report.push(Diagnostic::error(codes::CANNOT_UPGRADE, message).at(object.place(inst), "").note(cure));
        }
    }
    copies
}

/// An object that has the Vulkan model is traced only if a built-in or another object gives it something to mark.
fn trace_all<'a>(objects: &[Rewrite<'a>], is_volatile: &dyn Fn(BuiltIn) -> bool) -> Vec<Option<Trace<'a>>> {
    let reads_volatile = |unit: &Unit| {
        unit.slots.iter().any(|claim| matches!(claim.1, Slot::BuiltIn(_, it) if it.known().is_some_and(is_volatile)))
    };
    let mut traces: Vec<_> = objects.iter().map(|_| None).collect();
    let mut shared = Shared::default();
    // Each round but the last sets another of the few bits.
    loop {
        let before = shared;
        for (object, trace) in objects.iter().zip(&mut traces) {
            let is_old = is_old(object.unit);
            if is_old || before != Shared::default() || reads_volatile(object.unit) {
                trace.get_or_insert_with(|| Trace::new(&object.editor, is_old, is_volatile)).exchange(&mut shared);
            }
        }
        if shared == before {
            return traces;
        }
    }
}

fn defined_names<'a>(objects: &[Rewrite<'a>]) -> HashSet<&'a [u8]> {
    let mut names = HashSet::new();
    for &Rewrite { unit, .. } in objects {
        names.extend(unit.symbols.iter().filter(|it| it.linkage.defines()).map(|it| unit.symbol_name(it)));
    }
    names
}

fn declare_model(editor: &mut Editor) {
    for inst in editor.module.module_level() {
        if inst.op() == Op::MemoryModel {
            editor.patch(inst)[Models::MEMORY] = MemoryModel::Vulkan as u32;
        }
        if Decorated::written_by(inst).is_some_and(|it| it.is(Decoration::Coherent) || it.is(Decoration::Volatile)) {
            editor.remove(inst);
        }
    }
}

fn constant(editor: &mut Editor, cause: Inst, value: u32) -> Id {
    let ty = editor.declare(cause.offset, Op::TypeInt, None, &[32, 0]);
    editor.declare(cause.offset, Op::Constant, Some(ty), &[value])
}
