//! The entry points of the result, and their interfaces.

use crate::codes;
use crate::graph::{Classes, Graph, Input, NodeId};
use crate::linker::Link;
use crate::mark::live::Liveness;
use crate::options::Rename;
use crate::report::Report;
use spvld_analysis::modes::SIZES;
use spvld_spv::view::Mode;
use spvld_spv::{Enumerant, Inst, view};

use crate::load::Kind;
use crate::load::size::Size;
use crate::prepare::files;
use hashbrown::{HashMap, HashSet};
use spvld_spv::limits::MAX_INSTRUCTION_WORDS;
use spvld_spv::spirv::ExecutionMode;
use spvld_spv::{Action, Diagnostic, EntryPoint, Place, Section, Version};

pub struct Entry<'a> {
    pub input: Input<'a>,
    pub declared: EntryPoint<'a>,
    pub function: NodeId,
    /// First every variable that it declares or reaches; after [`Self::settle`], those that it must list.
    pub variables: Vec<NodeId>,
    /// How many of `variables` it declared itself.
    pub listed: usize,
    /// The variables that it reaches only through this link.
    pub met: Vec<NodeId>,
    /// What the outputs that the link added need, and it lacks.
    pub added_modes: Vec<ExecutionMode>,
}

/// The execution modes of each function, whichever object sets them.
pub struct LinkedModes<'a>(HashMap<(NodeId, Enumerant<ExecutionMode>), (Input<'a>, Mode<'a>)>);

impl<'a> LinkedModes<'a> {
    pub fn new(graph: &'a Graph, classes: &Classes) -> Self {
        let mut modes = HashMap::new();
        for input in graph.inputs() {
            let own = input.unit.directives::<Mode>(Section::ExecutionModes);
            modes.extend(own.map(|it| ((classes.of(input.node_of(it.function()).id), it.kind()), (input, it))));
        }
        Self(modes)
    }

    pub fn has_any(&self, function: NodeId, kinds: &[ExecutionMode]) -> bool {
        kinds.iter().any(|&kind| self.0.contains_key(&(function, kind.into())))
    }

    /// Its first argument, or 0.
    pub fn value(&self, function: NodeId, kind: ExecutionMode) -> Option<u32> {
        self.0.get(&(function, kind.into())).map(|(_, mode)| mode.value())
    }

    pub fn size(&self, function: NodeId) -> Option<Size> {
        let &(input, mode) = SIZES.iter().find_map(|&kind| self.0.get(&(function, kind.into())))?;
        Size::of_mode(input.module(), mode)
    }
}

impl Entry<'_> {
    pub fn place(&self) -> Place {
        self.input.place(self.declared.offset)
    }

    /// The variables that it did not declare itself.
    pub fn added(&self) -> &[NodeId] {
        &self.variables[self.listed..]
    }

    /// Leaves in `variables` what this version lists, once each.
    pub fn settle(&mut self, link: Link, classes: &Classes, report: &mut Report) {
        let lists_all = link.header.version >= Version::V1_4;
        let (mut seen, mut settled, mut listed) = (HashSet::new(), Vec::new(), 0);
        for (index, variable) in self.variables.iter().map(|&variable| classes.of(variable)).enumerate() {
            if (lists_all || link.graph.node(variable).variable().storage().is_input_or_output())
                && seen.insert(variable)
            {
                settled.push(variable);
                listed += usize::from(index < self.listed);
            }
        }
        (self.variables, self.listed) = (settled, listed);
        if self.declared.interface_at() + self.variables.len() > MAX_INSTRUCTION_WORDS {
            let (title, count) = (self.declared.title(), self.variables.len());
            let message = format!("{title} uses {count} variables, more than one instruction can list");
            report.push(Diagnostic::error(codes::RESULT_TOO_LARGE, message).at(self.place(), ""));
        }
    }
}

pub fn collect<'a>(graph: &'a Graph, classes: &Classes, report: &mut Report) -> Vec<Entry<'a>> {
    let entry = |input: Input<'a>, declared: EntryPoint<'a>| Entry {
        input,
        declared,
        listed: declared.interface().len(),
        met: Vec::new(),
        added_modes: Vec::new(),
        function: classes.of(input.node_of(declared.function()).id),
        variables: declared.interface().iter().map(|&id| classes.of(input.node_of(id).id)).collect(),
    };
    let entries: Vec<_> = graph
        .inputs()
        .flat_map(|input| input.unit.entry_points().map(move |declared| entry(input, declared)))
        .collect();
    let mut taken = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let first = *taken.entry((entry.declared.model(), entry.declared.name_bytes())).or_insert(index);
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
    let rename = Rename { file: files::spell(graph, entry.input), new: format!("{old}{}", index + 1), old };
    let action = Action::SetFlag { flag: "rename-entry", value: Some(rename.to_string()) };
    error(format!("both {} and {file} have {}", first.input.name(), entry.declared.title()))
        .fix(format!("rename one with --rename-entry {rename}"), action)
}

/// Only a symbol can have gained a caller, or become an entry point, in this link.
pub fn report_calls(link: Link, classes: &Classes, entries: &[Entry], live: &Liveness, report: &mut Report) {
    let exported = entries.iter().filter(|entry| link.symbols.linkage_of(entry.function).is_some());
    let mut exported: HashMap<_, _> = exported.map(|entry| (entry.function, entry)).collect();
    if exported.is_empty() {
        return;
    }
    for caller in link.graph.nodes().filter(|node| node.kind == Kind::Function && live.is_live(node.id)) {
        if !caller.operands().any(|callee| exported.contains_key(&classes.of(callee))) {
            continue;
        }
        for call in caller.input.module().insts_in(caller.words.range()).filter_map(Inst::view::<view::Call>) {
            if let Some(entry) = exported.remove(&classes.of(caller.input.node_of(call.callee()).id)) {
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
