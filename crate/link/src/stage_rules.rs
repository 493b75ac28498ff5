//! Refuses library code under an entry point whose stage cannot run it. Each object alone was valid.

use crate::entry_points::Entry;
use crate::graph::{Classes, Graph, Input, NodeId, NodeRef};
use crate::report::Report;
use crate::unit::{Kind, Slot};
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op, StorageClass};
use spvld_spv::stages::{self, Stages};
use spvld_spv::{Diagnostic, Inst, Place, Section};
use std::collections::BTreeMap;

/// What decides which instructions an entry point may run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Abilities {
    model: u32,
    has_derivatives: bool,
}

impl Abilities {
    fn allow(self, op: Op, stages: Stages) -> bool {
        stages.contains(self.model) && (self.has_derivatives || !stages::takes_derivatives(op))
    }

    /// Whether the functions of `input` need no closer look.
    fn allow_all_of(self, input: Input) -> bool {
        input.unit.stage_bound.iter().all(|&(op, stages)| self.allow(op, stages))
    }
}

pub fn report_misfits(graph: &Graph, classes: &Classes, entries: &[Entry], options: &Options, report: &mut Report) {
    let is_new = |entry: &Entry, node: NodeRef| node.input.index != entry.input.index || !options.entries.is_empty();
    let deriving = functions_with_derivative_groups(graph, classes);
    let mut groups: BTreeMap<Abilities, Vec<&Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.declared.model() != ExecutionModel::Kernel as u32) {
        let model = entry.declared.model();
        let has_derivatives = stages::FRAGMENT.contains(model) || deriving.contains(&entry.function);
        groups.entry(Abilities { model, has_derivatives }).or_default().push(entry);
        let added = entry.variables[entry.listed..].iter().map(|&variable| graph.node(variable));
        report.extend(
            added.filter(|&variable| is_new(entry, variable)).find_map(|variable| variable_misfit(entry, variable)),
        );
    }
    for (abilities, entries) in groups {
        let suspects: Vec<bool> = graph.inputs().map(|input| !abilities.allow_all_of(input)).collect();
        let mut seen = HashSet::new();
        if !suspects.contains(&true) {
            continue;
        }
        for entry in entries {
            let mut pending = vec![graph.node(entry.function)];
            while let Some(function) = pending.pop() {
                if function.kind != Kind::Function || !seen.insert(function.id) {
                    continue;
                }
                pending.extend(function.operands().map(|callee| graph.node(classes.of(callee))));
                if suspects[function.input.index] && is_new(entry, function) {
                    report.extend(instruction_misfit(entry, abilities, function));
                }
            }
        }
    }
}

fn functions_with_derivative_groups(graph: &Graph, classes: &Classes) -> HashSet<NodeId> {
    let is_group = |mode: &Inst| {
        let mode = ExecutionMode::from_u32(mode.word(2));
        matches!(mode, Some(ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR))
    };
    let mut functions = HashSet::new();
    for input in graph.inputs() {
        let modes = input.unit.directives(Section::ExecutionModes).filter(is_group);
        functions.extend(modes.map(|mode| classes.of(input.node_of(mode.word(1)).id)));
    }
    functions
}

fn instruction_misfit(entry: &Entry, abilities: Abilities, function: NodeRef) -> Option<Diagnostic> {
    let module = function.input.module();
    let inst = module
        .insts_in(function.words.range())
        .find(|&inst| !abilities.allow(inst.op(), stages::of_instruction(module, inst)))?;
    let name = module.operation_name(inst);
    let what = format!("{name} in {} of {}", function.label(), function.input.name());
    let error = misfit(entry, &what, function.input.place(inst.offset), stages::of_instruction(module, inst));
    Some(match stages::takes_derivatives(inst.op()) {
        true => error.note("outside a fragment shader, derivatives need a DerivativeGroup execution mode"),
        false => error,
    })
}

fn variable_misfit(entry: &Entry, variable: NodeRef) -> Option<Diagnostic> {
    let (model, class) = (entry.declared.model(), StorageClass::from_u32(variable.inst().word(3))?);
    let built_ins = variable.slots().filter_map(|slot| match slot {
        // OpenGL's vertex shaders have InstanceId, though Vulkan's do not.
        Slot::BuiltIn { built_in, .. } if built_in != BuiltIn::InstanceId as u32 => {
            let [as_input, as_output] = stages::of_builtin(BuiltIn::from_u32(built_in)?);
            Some((EnumId::BUILT_IN.name_of(built_in), if class == StorageClass::Output { as_output } else { as_input }))
        }
        _ => None,
    });
    let memory = (EnumId::STORAGE_CLASS.name_of(class as u32), stages::of_storage_class(class));
    let (name, stages) = built_ins.chain([memory]).find(|(_, stages)| !stages.contains(model))?;
    let what = format!("the {name} variable {} of {}", variable.label(), variable.input.name());
    Some(misfit(entry, &what, variable.place(), stages))
}

fn misfit(entry: &Entry, what: &str, place: Place, stages: Stages) -> Diagnostic {
    let error = Diagnostic::error(
        codes::WRONG_STAGE,
        format!("{} reaches {what}, which its stage cannot use", entry.declared.title()),
    );
    error.at(place, format!("for {stages} only")).at(entry.place(), "reached from here")
}
