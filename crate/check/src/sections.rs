//! The logical layout of a module (specification, 2.4).

use crate::report::{Checked, Explain};
use crate::{Context, Report};
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::view::Variable;
use spvld_spv::{HEADER_WORDS, Inst, Module, Section};

pub fn check_required_parts(c: &Context, report: &mut Report) {
    let mut models = c.module.module_level().filter(|inst| inst.op() == Op::MemoryModel);
    if let (Some(first), Some(second)) = (models.next(), models.next()) {
        let error = error!(MEMORY_MODEL, second.offset, "a module has only one OpMemoryModel"; "remove one of them");
        report.add(*error.also(first.offset, "the first is here"));
    }
    if !c.options.is_link_input {
        report.run(|| has_required_parts(c));
    }
}

pub fn check(c: &Context, report: &mut Report) {
    // Without its OpFunction a whole body is outside, so the first stray stands for the rest.
    if let Some(inst) = c.module.module_level().find(|&inst| !may_stand_outside_functions(c, inst)) {
        report.add(*error!(
            SECTION_ORDER, inst.offset, "{} stands outside any function", c.module.operation_name(inst);
            "move it into a block, between an OpFunction and its OpFunctionEnd"
        ));
    } else if !c.options.is_link_input {
        order(c, report);
    }
}

fn has_required_parts(c: &Context) -> Checked {
    if c.features.models.is_none() {
        let model = if c.has(Capability::Kernel) { "Physical64 OpenCL" } else { "Logical GLSL450" };
        let error = error!(MEMORY_MODEL, first_word(c), "the module has no OpMemoryModel");
        return Err(c.offer_line(*error, Op::MemoryModel, &format!("OpMemoryModel {model}")));
    }
    let is_entry = |inst: Inst| matches!(inst.op(), Op::EntryPoint | Op::ConditionalEntryPointINTEL);
    ensure!(
        c.has(Capability::Linkage) || c.has(Capability::GraphARM) || c.module.module_level().any(is_entry),
        NO_ENTRY_POINT, first_word(c), "the module has no OpEntryPoint";
        "add one, or declare `OpCapability Linkage` if this is a library"
    );
    Ok(())
}

fn first_word(c: &Context) -> usize {
    if c.module.instruction_count() == 0 { 0 } else { HEADER_WORDS }
}

fn may_stand_outside_functions(c: &Context, inst: Inst) -> bool {
    match inst.op() {
        _ if inst.spec().is_some_and(|spec| spec.section != Section::Functions) => true,
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::Line | Op::NoLine | Op::GraphEntryPointARM => true,
        Op::Nop => inst.name() == "OpPoisonKHR",
        _ if c.module.debug_inst(inst).is_some() => c.module.section_of(inst, true) == Section::Globals,
        _ => c.module.set_of(inst).is_some_and(|set| set.is_non_semantic()),
    }
}

/// The sections that `inst` may stand in. Lines and non-semantic instructions may also follow the functions.
fn sections_of(module: &Module, inst: Inst) -> std::ops::RangeInclusive<Section> {
    let section = module.section_of(inst, false);
    let may_follow = matches!(inst.op(), Op::Line | Op::NoLine | Op::GraphEntryPointARM)
        || module.debug_inst(inst).is_none() && module.set_of(inst).is_some();
    section..=if may_follow { Section::Functions } else { section }
}

fn first_function(module: &Module) -> usize {
    module.functions().first().map_or(usize::MAX, |function| function.start.index())
}

pub fn are_in_order(module: &Module) -> bool {
    let (first_function, mut current) = (first_function(module), Section::Capabilities);
    module.module_level().all(|inst| {
        let allowed = sections_of(module, inst);
        current = if inst.offset > first_function { Section::Functions } else { current.max(*allowed.start()) };
        allowed.contains(&current)
    })
}

fn order(c: &Context, report: &mut Report) {
    if are_in_order(c.module) {
        return report.run(|| declarations_come_first(c));
    }
    let first_function = first_function(c.module);
    let (before, after): (Vec<_>, Vec<_>) = c.module.module_level().partition(|inst| inst.offset < first_function);
    let sections: Vec<_> = before.iter().map(|&inst| c.module.section_of(inst, false)).collect();
    let early = before.into_iter().zip(strays(&sections)).filter_map(|(inst, is_stray)| is_stray.then_some(inst));
    let late = after.into_iter().filter(|&inst| *sections_of(c.module, inst).end() != Section::Functions);
    let mut previous_end = 0;
    for inst in early.chain(late) {
        // Neighbours were most likely moved together.
        if std::mem::replace(&mut previous_end, inst.range().end) != inst.offset {
            report.run(|| out_of_place(c, inst));
        }
    }
}

/// The fewest items without which `sections` is in order: those are the ones that were moved.
fn strays(sections: &[Section]) -> Vec<bool> {
    // For each section, the length and last item of the longest ordered run that ends in it.
    let mut best = [(0, None); Section::COUNT];
    let mut previous = Vec::with_capacity(sections.len());
    for (index, &section) in sections.iter().enumerate() {
        let (length, last) = best[..=section as usize].iter().copied().max().unwrap_or_default();
        previous.push(last);
        best[section as usize] = (length + 1, Some(index));
    }
    let mut is_stray = vec![true; sections.len()];
    let last = best.into_iter().max().and_then(|(_, last)| last);
    std::iter::successors(last, |&index| previous[index]).for_each(|index| is_stray[index] = false);
    is_stray
}

fn out_of_place(c: &Context, inst: Inst) -> Checked {
    if inst.is_variable() && c.module.function_containing(inst.offset).is_some() {
        fail!(
            STORAGE_CLASS, inst.at(Variable::STORAGE), "{} is declared in a function, so its storage class must be Function",
            c.label(inst.id()); "make it Function, or move it before the first OpFunction"
        );
    }
    let place = match c.module.section_of(inst, false) {
        Section::Capabilities => "at the very top",
        Section::Extensions => "after the capabilities, before any OpExtInstImport and the OpMemoryModel",
        Section::Imports => "after the capabilities and extensions, before the OpMemoryModel",
        Section::MemoryModel => "after the capabilities, extensions and imports, before the entry points",
        Section::EntryPoints => "after the OpMemoryModel, before the execution modes",
        Section::ExecutionModes => "right after the entry points",
        Section::Sources => "after the entry points and execution modes, before the names",
        Section::Names => "after OpString and OpSource, before OpModuleProcessed and the decorations",
        Section::Processes => "after the names, before the decorations",
        Section::Annotations => "after the names, before the first type",
        Section::Globals | Section::Functions => "after the decorations, before the first OpFunction",
    };
    fail!(SECTION_ORDER, inst.offset, "{} is outside its section of the module", c.module.operation_name(inst); "it belongs {place}")
}

fn declarations_come_first(c: &Context) -> Checked {
    let mut first_body = None;
    for function in c.functions() {
        if c.module.has_body(function) {
            first_body = first_body.or(Some(function));
        } else if let Some(body) = first_body {
            fail!(
                SECTION_ORDER, function.start.index(), "{} has no body, but follows a function that has one",
                c.label(function.id); "move it before {}, or give it a body", c.label(body.id)
            );
        }
    }
    Ok(())
}
