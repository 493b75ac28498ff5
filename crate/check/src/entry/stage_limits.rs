//! The functions that entry points call: no recursion, and no instruction of another stage.

use crate::report::{Checked, Explain};
use crate::{Context, Report};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::demands::{self, Abilities, Setting, Unmet};
use spvld_analysis::stages::{KERNEL, Stages};
use spvld_spv::spirv::MemoryModel;
use spvld_spv::{EntryPoint, FunctionSpan, Id, Inst, view::Call};

pub fn check(c: &Context, report: &mut Report) {
    report.run(|| entries_are_not_called(c));
    if c.is_for_graphics {
        report.run(|| no_recursion(c));
    }
    let setting =
        Setting { version: c.version, is_vulkan: c.is_vulkan, is_glsl: c.has_memory_model(MemoryModel::GLSL450) };
    let with_demands = |function| {
        let all = c.body(function).map(|inst| (inst, demands::of_instruction(c.module, inst, setting)));
        all.filter(|&(_, stages)| stages != Stages::ALL).collect::<Vec<_>>()
    };
    // Entry points with the same abilities share one walk of the calls.
    let (mut seen, mut demanding) = (HashMap::new(), HashMap::new());
    for entry in c.module.entry_points() {
        let abilities = Abilities::new(entry.model(), |kinds| c.analysis.modes.has_any(entry.function(), kinds));
        for function in c.analysis.calls().reached(entry.function(), seen.entry(abilities).or_default()) {
            let insts = demanding.entry(function.id).or_insert_with(|| with_demands(function));
            if let Some((inst, unmet)) =
                insts.iter().find_map(|&(inst, it)| Some((inst, abilities.unmet(inst.op(), it)?)))
            {
                report.run(|| misfit(c, entry, inst, unmet));
            }
        }
    }
}

fn misfit(c: &Context, entry: EntryPoint, inst: Inst, unmet: Unmet) -> Checked {
    let cure = match unmet {
        Unmet::Stage(_) if demands::takes_derivatives(inst.op()) => {
            "it takes derivatives, as fragment shaders can; elsewhere, sample at an explicit level"
        }
        Unmet::Stage(allowed) => &format!("as written, it is for {allowed} entry points"),
        Unmet::Derivatives => {
            "it takes derivatives, which here need the mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
        }
        Unmet::Interlock => "it needs an interlock mode, such as PixelInterlockOrderedEXT",
    };
    let name = c.module.operation_name(inst);
    let error = error!(WRONG_STAGE, inst.offset, "{} cannot execute {name}", entry.title(); "{cure}");
    Err(error.also(entry.offset, "the entry point that reaches it"))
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
