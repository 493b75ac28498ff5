//! The functions that entry points call: no recursion, and no instruction of another stage.

use super::modes::{DERIVATIVE_GROUPS, INTERLOCKS, Modes};
use crate::report::{Checked, Explain};
use crate::{Context, Report};
use hashbrown::{HashMap, HashSet};
use spvld_reflect::Reach;
use spvld_spv::spirv::{MemoryModel, Op, Scope};
use spvld_spv::stages::{self, CONTROL, FRAGMENT, KERNEL, Stages, WORKGROUP};
use spvld_spv::{EntryPoint, FunctionSpan, Id, Inst, Version};

pub fn check(c: &Context, reach: &Reach, modes: &Modes, report: &mut Report) {
    report.run(|| entries_are_not_called(c, reach));
    if c.is_for_graphics {
        report.run(|| no_recursion(c, reach));
    }
    // Entry points that agree in all that matters here share one walk of the calls.
    let mut visited = HashSet::new();
    let mut limited: HashMap<Id, Vec<Inst>> = HashMap::new();
    for entry in c.module.entry_points() {
        let kind = (entry.model(), modes.has_any(entry, DERIVATIVE_GROUPS), modes.has_any(entry, INTERLOCKS));
        let mut pending: Vec<_> = c.module.function_containing(c.def(entry.function()).offset).into_iter().collect();
        while let Some(function) = pending.pop() {
            if visited.insert((kind, function.id)) {
                let insts = limited.entry(function.id).or_insert_with(|| limited_instructions(c, function));
                report.run(|| insts.iter().try_for_each(|&inst| suits_stage(c, inst, entry, modes)));
                pending.extend(reach.callees(function.id));
            }
        }
    }
}

fn limited_instructions<'a>(c: &Context<'a>, function: FunctionSpan) -> Vec<Inst<'a>> {
    c.body(function).filter(|&inst| stages_of(c, inst) != Stages::ALL).collect()
}

#[inline]
fn stages_of(c: &Context, inst: Inst) -> Stages {
    let is_workgroup = |index| c.is_vulkan && c.fixed_integer(inst.word(index)) == Some(Scope::Workgroup as u64);
    let is_glsl = || c.features.memory_model.is_some_and(|model| model.word(2) == MemoryModel::GLSL450 as u32);
    match inst.op() {
        Op::ControlBarrier if is_workgroup(2) && is_glsl() => WORKGROUP,
        Op::ControlBarrier if c.version < Version::V1_3 => WORKGROUP.or(CONTROL).or(KERNEL),
        Op::ControlBarrier if is_workgroup(1) || is_workgroup(2) => WORKGROUP.or(CONTROL),
        Op::MemoryBarrier if is_workgroup(1) => {
            if is_glsl() {
                WORKGROUP
            } else {
                WORKGROUP.or(CONTROL)
            }
        }
        _ => stages::of_instruction(c.module, inst),
    }
}

fn suits_stage(c: &Context, inst: Inst, entry: EntryPoint, modes: &Modes) -> Checked {
    let (allowed, op) = (stages_of(c, inst), inst.op());
    let is_interlock = matches!(op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
    let lacks_derivatives = stages::takes_derivatives(op) && !FRAGMENT.contains(entry.model());
    let cure = match () {
        _ if stages::takes_derivatives(op) && !allowed.contains(entry.model()) => {
            "it takes derivatives, as fragment shaders can; elsewhere, sample at an explicit level".into()
        }
        _ if !allowed.contains(entry.model()) => format!("as written, it is for {allowed} entry points"),
        _ if lacks_derivatives && !modes.has_any(entry, DERIVATIVE_GROUPS) => {
            "it takes derivatives, which here need the mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR".into()
        }
        _ if is_interlock && !modes.has_any(entry, INTERLOCKS) => {
            "it needs an interlock mode, such as PixelInterlockOrderedEXT".into()
        }
        _ => return Ok(()),
    };
    let error = error!(WRONG_STAGE, inst.offset, "{} cannot execute {}", entry.title(), c.module.operation_name(inst); "{cure}");
    Err(error.also(entry.0.offset, "the entry point that reaches it"))
}

fn call_of(c: &Context, caller: FunctionSpan, callee: Id) -> Option<usize> {
    c.body(caller).find(|inst| inst.op() == Op::FunctionCall && inst.word(3) == callee).map(|call| call.offset + 3)
}

fn entries_are_not_called(c: &Context, reach: &Reach) -> Checked {
    let entries: HashSet<Id> = c.module.entry_points().map(EntryPoint::function).collect();
    for caller in c.functions() {
        // A function may also be named without being called, as debug info names its own.
        let mut named = reach.callees(caller.id).filter(|callee| entries.contains(&callee.id)).peekable();
        let is_call = |inst: &Inst| inst.op() == Op::FunctionCall && entries.contains(&inst.word(3));
        if let Some(call) = named.peek().and_then(|_| c.body(caller).find(is_call)) {
            fail!(
                ENTRY_POINT, call.offset + 3, "{} is an entry point, so it cannot be called", c.label(call.word(3));
                "move its body into a function that both can call"
            );
        }
    }
    Ok(())
}

fn no_recursion(c: &Context, reach: &Reach) -> Checked {
    // Whether a function that has been entered is still being walked.
    let mut is_open = HashMap::new();
    let shaders = c.module.entry_points().filter(|it| !KERNEL.contains(it.model()));
    for root in shaders.filter_map(|it| c.module.function_containing(c.def(it.function()).offset)) {
        let mut stack = Vec::new();
        if is_open.try_insert(root.id, true).is_ok() {
            stack.push((root, reach.callees(root.id)));
        }
        while let Some((caller, callees)) = stack.last_mut() {
            let Some(callee) = callees.next() else {
                is_open.insert(caller.id, false);
                stack.pop();
                continue;
            };
            match is_open.try_insert(callee.id, true).map_err(|known| *known.entry.get()) {
                Ok(_) => stack.push((callee, reach.callees(callee.id))),
                Err(true) if c.spend(caller.range().len()) => {
                    if let Some(word) = call_of(c, *caller, callee.id) {
                        fail!(
                            RECURSION, word, "this call of {} is recursive, which a shader may not be", c.label(callee.id);
                            "use a loop, with a stack of your own if need be"
                        );
                    }
                }
                Err(_) => {}
            }
        }
    }
    Ok(())
}
