//! Refuses library code under an entry point whose stage cannot run it. Each object alone was valid.

use super::entry_points::{Entry, LinkedModes};
use super::reach::Walker;
use crate::codes;
use crate::graph::{Classes, Input, NodeRef};
use crate::linker::Link;
use crate::load::{Kind, Slot};
use crate::report::Report;
use spvld_analysis::demands::{self, Abilities, Setting, Unmet};
use spvld_analysis::{IoDecorations, Stages};
use spvld_spv::spirv::{BuiltIn, ExecutionModel, MemoryModel};
use spvld_spv::{Api, Diagnostic, Enumerant, Place};
use std::collections::BTreeMap;

pub fn report_misfits(link: Link, classes: &Classes, entries: &[Entry], modes: &LinkedModes, report: &mut Report) {
    let Link { graph, header, options, .. } = link;
    let is_vulkan = options.target_env.is_some_and(|env| env.api == Api::Vulkan);
    let setting = Setting { version: header.version, is_vulkan, is_glsl: header.memory == MemoryModel::GLSL450 };
    let is_new = |entry: &Entry, node: &NodeRef| node.input.index != entry.input.index || !options.entries.is_empty();
    let mut groups: BTreeMap<Abilities, Vec<&Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.declared.model() != ExecutionModel::Kernel) {
        let abilities = Abilities::new(entry.declared.model(), |kinds| modes.has_any(entry.function, kinds));
        groups.entry(abilities).or_default().push(entry);
        let mut added = entry.added().iter().map(|&variable| graph.node(variable)).filter(|it| is_new(entry, it));
        report.extend(added.find_map(|variable| variable_misfit(entry, variable, is_vulkan)));
    }
    // Entry points with the same abilities share one walk, and only inputs with a doubtful opcode need any.
    for (abilities, entries) in groups {
        let is_doubtful =
            |input: Input| input.unit.stage_bound.iter().any(|&(op, it)| abilities.unmet(op, it).is_some());
        let doubtful: Vec<bool> = graph.inputs().map(is_doubtful).collect();
        if !doubtful.contains(&true) {
            continue;
        }
        let mut walker = Walker::new(graph, classes);
        for entry in entries {
            let mut reached = Vec::new();
            walker.search(entry.function, &mut reached);
            for node in reached.into_iter().rev().map(|node| graph.node(node)) {
                if node.kind == Kind::Function && doubtful[node.input.index] && is_new(entry, &node) {
                    report.extend(instruction_misfit(entry, abilities, setting, node));
                }
            }
        }
    }
}

fn instruction_misfit(entry: &Entry, abilities: Abilities, setting: Setting, function: NodeRef) -> Option<Diagnostic> {
    let module = function.input.module();
    for inst in module.insts_in(function.words.range()) {
        let stages = demands::of_instruction(module, inst, setting);
        let Some(unmet) = abilities.unmet(inst.op(), stages) else { continue };
        let what = format!("{} in {} of {}", module.operation_name(inst), function.label(), function.input.name());
        let error = misfit(entry, &what, function.input.place(inst.offset), stages);
        return Some(match unmet {
            Unmet::Interlock => error.note("it needs an interlock mode, such as PixelInterlockOrderedEXT"),
            _ if demands::takes_derivatives(inst.op()) => {
                error.note("outside a fragment shader, derivatives need a DerivativeGroup execution mode")
            }
            _ => error,
        });
    }
    None
}

/// No API has a built-in or a storage class in more stages than Vulkan, but for one.
fn variable_misfit(entry: &Entry, variable: NodeRef, is_vulkan: bool) -> Option<Diagnostic> {
    let storage = variable.variable().storage();
    let mut asked = Vec::new();
    for slot in variable.slots() {
        let Slot::BuiltIn(_, built_in) = slot else { continue };
        // OpenGL's vertex shaders have InstanceId.
        let known = built_in.known().filter(|&it| is_vulkan || it != BuiltIn::InstanceId);
        asked.extend(known.map(|known| (built_in.name(), demands::of_builtin(known, storage))));
    }
    asked.push((storage.name(), demands::of_storage(storage, true)));
    if is_vulkan && storage.is_input_or_output() {
        let own = IoDecorations::of(variable.input.module(), variable.result());
        let interpolations = demands::INTERPOLATIONS.into_iter().filter(|&kind| own.has(kind));
        asked.extend(interpolations.map(|kind| (Enumerant::from(kind).name(), demands::of_decoration(kind, storage))));
    }
    let (name, stages) = asked.into_iter().find(|(_, stages)| !stages.contains(entry.declared.model()))?;
    let what = format!("the {name} variable {} of {}", variable.label(), variable.input.name());
    Some(misfit(entry, &what, variable.place(), stages))
}

fn misfit(entry: &Entry, what: &str, place: Place, stages: Stages) -> Diagnostic {
    let message = format!("{} reaches {what}, which its stage cannot use", entry.declared.title());
    let error = Diagnostic::error(codes::WRONG_STAGE, message).at(place, format!("for {stages} only"));
    error.at(entry.place(), "reached from here")
}
