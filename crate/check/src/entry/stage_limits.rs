//! The functions that entry points call: no recursion, and no instruction of another stage.

use crate::report::{Checked, Explain};
use crate::{Context, Report};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::demands::{self, Abilities, Setting, Unmet};
use spvld_analysis::stages::{KERNEL, Stages};
use spvld_spv::spirv::MemoryModel;
use spvld_spv::{EntryPoint, Enumerant, FunctionSpan, Id, Inst, view::Call};

pub fn check(c: &Context, report: &mut Report) {
    report.run(|| entries_are_not_called(c));
    if c.is_vulkan {
        report.run(|| stages_go_together(c));
    }
    if c.is_for_graphics {
        report.run(|| no_recursion(c));
    }
    let setting = Setting {
        version: c.version,
        is_vulkan: c.is_vulkan,
        is_glsl: c.has_memory_model(MemoryModel::GLSL450),
        size_constant: c.analysis.modes.size_constant.filter(|_| c.is_vulkan),
    };
    // Entry points with the same abilities share one walk of the calls.
    let mut seen = HashMap::new();
    for entry in c.module.entry_points() {
        let abilities = Abilities::new(entry.model(), |kinds| c.analysis.modes.has_any(entry.function(), kinds));
        for function in c.analysis.calls().reached(entry.function(), seen.entry(abilities).or_default()) {
            if let Some((inst, unmet)) = abilities.first_unmet(c.module, function, setting) {
                report.run(|| misfit(c, entry, inst, unmet));
            }
        }
    }
}

fn misfit(c: &Context, entry: EntryPoint, inst: Inst, unmet: Unmet) -> Checked {
    let (name, cure) = (c.module.operation_name(inst), unmet.explain(inst.op()));
    let error = error!(WRONG_STAGE, inst.offset, "{} cannot execute {name}", entry.title(); "{cure}");
    Err(error.also(entry.offset, "the entry point that reaches it"))
}

fn stages_go_together(c: &Context) -> Checked {
    let first_of =
        |stages| c.module.entry_points().find(|entry| Stages::only(entry.model()).and(stages) != Stages::NONE);
    if let [Some(a), Some(b)] = demands::RIVAL_STAGES.map(first_of) {
        let error = error!(WRONG_STAGE, b.offset, "{} cannot share a module with {}", b.title(), a.title(); "use one extension for both");
        return Err(error.also(a.offset, "the other"));
    }
    for (capability, stages) in demands::BINDING_CAPABILITIES.into_iter().filter(|binding| c.has(binding.0)) {
        if let Some(entry) = first_of(Stages::ALL.without(stages)) {
            fail!(
                WRONG_STAGE, entry.offset, "{} cannot be in a module with {}", entry.title(), Enumerant::from(capability);
                "that capability is for {stages} entry points"
            );
        }
    }
    Ok(())
}

/// A function may also be named without being called, as debug info names its own.
fn first_call<'a>(c: &Context<'a>, caller: FunctionSpan, is_sought: impl Fn(Id) -> bool) -> Option<Call<'a>> {
    c.body(caller).filter_map(Inst::view::<Call>).find(|call| is_sought(call.callee()))
}

fn entries_are_not_called(c: &Context) -> Checked {
    let entries: HashSet<Id> = c.module.entry_points().map(EntryPoint::function).collect();
    let is_entry = |function| entries.contains(&function);
    let mut naming = c.functions().filter(|caller| c.analysis.calls().callees(caller.id).any(|it| is_entry(it.id)));
    let Some(call) = naming.find_map(|caller| first_call(c, caller, is_entry)) else { return Ok(()) };
    fail!(
        ENTRY_POINT, call.at(Call::CALLEE), "{} is an entry point, so it cannot be called", c.label(call.callee());
        "move its body into a function that both can call"
    )
}

fn no_recursion(c: &Context) -> Checked {
    let shaders = c.module.entry_points().filter(|entry| !KERNEL.contains(entry.model()));
    let cycles = c.analysis.calls().cycles(shaders.map(EntryPoint::function));
    let mut affordable = cycles.into_iter().filter(|(caller, _)| c.spend(caller.range().len()));
    let Some(call) = affordable.find_map(|(caller, callee)| first_call(c, caller, |it| it == callee)) else {
        return Ok(());
    };
    fail!(
        RECURSION, call.at(Call::CALLEE), "this call of {} is recursive, which a shader may not be", c.label(call.callee());
        "use a loop, with a stack of your own if need be"
    )
}
