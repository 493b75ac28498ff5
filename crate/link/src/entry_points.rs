//! The entry points of the result, and their interfaces.

use crate::codes;
use crate::graph::{Classes, Graph, Input, NodeId};
use crate::live::Liveness;
use crate::options::Rename;
use crate::report::Report;
use crate::symbols::SymbolTable;
use crate::unit::{Kind, Slot};
use hashbrown::{HashMap, HashSet};
use spvld_spv::limits::MAX_INSTRUCTION_WORDS;
use spvld_spv::spirv::{BuiltIn, ExecutionMode, Op};
use spvld_spv::{Action, Diagnostic, EntryPoint, Place, Section, Version};

pub struct Entry<'a> {
    pub input: Input<'a>,
    pub declared: EntryPoint<'a>,
    pub function: NodeId,
    /// First every variable that it declares or reaches; after [`settle_interfaces`], those that it must list.
    pub variables: Vec<NodeId>,
    /// How many of `variables` it declared itself.
    pub listed: usize,
}

impl Entry<'_> {
    pub fn place(&self) -> Place {
        self.input.place(self.declared.0.offset)
    }

    /// The execution modes that the outputs which the link added require, and that it lacks.
    pub fn missing_modes(&self, graph: &Graph) -> Vec<ExecutionMode> {
        let mode_for = |slot| match slot {
            Slot::BuiltIn { built_in, .. } if built_in == BuiltIn::FragDepth as u32 => {
                Some(ExecutionMode::DepthReplacing)
            }
            Slot::BuiltIn { built_in, .. } if built_in == BuiltIn::FragStencilRefEXT as u32 => {
                Some(ExecutionMode::StencilRefReplacingEXT)
            }
            _ => None,
        };
        let is_declared = |mode| {
            let mut modes = self.input.unit.directives(Section::ExecutionModes);
            modes.any(|inst| inst.tail(1) == [self.declared.function(), mode as u32])
        };
        let added = self.variables[self.listed..].iter().flat_map(|&variable| graph.node(variable).slots());
        added.filter_map(mode_for).filter(|&mode| !is_declared(mode)).collect()
    }
}

pub fn collect<'a>(graph: &'a Graph, classes: &Classes, report: &mut Report) -> Vec<Entry<'a>> {
    let entry = |input: Input<'a>, declared: EntryPoint<'a>| Entry {
        input,
        declared,
        listed: declared.interface().len(),
        function: classes.of(input.node_of(declared.function()).id),
        variables: declared.interface().iter().map(|&id| classes.of(input.node_of(id).id)).collect(),
    };
    let entries: Vec<_> = graph
        .inputs()
        .flat_map(|input| input.unit.entry_points().map(move |declared| entry(input, declared)))
        .collect();
    let mut taken = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let first = *taken.entry((entry.declared.model(), entry.declared.0.string_bytes(3))).or_insert(index);
        if first != index && !report.is_full() {
            report.push(clash(graph, entry, &entries[first]));
        }
    }
    entries
}

fn clash(graph: &Graph, entry: &Entry, first: &Entry) -> Diagnostic {
    let (file, index) = (entry.input.name(), entry.input.index);
    let error = |message| {
        Diagnostic::error(codes::DUPLICATE_ENTRY_POINT, message).at(entry.place(), "").at(first.place(), "first here")
    };
    if index == first.input.index {
        return error(format!("{file} has {} twice", entry.declared.title()));
    }
    let old = entry.declared.name().into_owned();
    let is_ambiguous = graph.inputs().filter(|input| input.name() == file).count() > 1 || file.ends_with(':');
    let rename = Rename {
        file: if is_ambiguous { format!("#{}", index + 1) } else { file.into() },
        new: format!("{old}{}", index + 1),
        old,
    };
    let action = Action::SetFlag { flag: "rename-entry", value: Some(rename.to_string()) };
    error(format!("both {} and {file} have {}", first.input.name(), entry.declared.title()))
        .fix(format!("rename one with --rename-entry {rename}"), action)
}

/// Leaves in each entry's `variables` what this version lists, once each. Returns how many the link added.
pub fn settle_interfaces(
    graph: &Graph,
    classes: &Classes,
    entries: &mut [Entry],
    version: Version,
    report: &mut Report,
) -> usize {
    let is_listed = |variable: NodeId| version >= Version::V1_4 || graph.node(variable).is_input_or_output();
    let mut added = 0;
    for entry in entries {
        let mut seen = HashSet::new();
        let settled = entry.variables.iter().map(|&variable| classes.of(variable)).enumerate();
        let settled: Vec<_> = settled.filter(|&(_, variable)| is_listed(variable) && seen.insert(variable)).collect();
        entry.listed = settled.partition_point(|&(index, _)| index < entry.listed);
        added += settled.len() - entry.listed;
        entry.variables = settled.into_iter().map(|(_, variable)| variable).collect();
        if entry.declared.0.after_string(3) + entry.variables.len() > MAX_INSTRUCTION_WORDS {
            let message = format!(
                "{} uses {} variables, more than one instruction can list",
                entry.declared.title(),
                entry.variables.len()
            );
            report.push(Diagnostic::error(codes::RESULT_TOO_LARGE, message).at(entry.place(), ""));
        }
    }
    added
}

/// Only a symbol can have gained a caller, or become an entry point, in this link.
pub fn report_calls(
    graph: &Graph,
    classes: &Classes,
    (entries, table): (&[Entry], &SymbolTable),
    live: &Liveness,
    report: &mut Report,
) {
    let exported = entries.iter().filter(|entry| table.linkage_of(entry.function).is_some());
    let mut exported: HashMap<_, _> = exported.map(|entry| (entry.function, entry)).collect();
    if exported.is_empty() {
        return;
    }
    for caller in graph.nodes().filter(|node| node.kind == Kind::Function && live.is_live(node.id)) {
        if !caller.operands().any(|callee| exported.contains_key(&classes.of(callee))) {
            continue;
        }
        for call in caller.input.module().insts_in(caller.words.range()).filter(|inst| inst.op() == Op::FunctionCall) {
            if let Some(entry) = exported.remove(&classes.of(caller.input.node_of(call.word(3)).id)) {
                let message = format!(
                    "{} is also called by {} in {}",
                    entry.declared.title(),
                    caller.label(),
                    caller.input.name()
                );
                let error = Diagnostic::error(codes::ENTRY_POINT_CALLED, message)
                    .at(caller.input.place(call.offset), "called here");
                report.push(error.at(entry.place(), "an entry point here"));
            }
        }
    }
}
