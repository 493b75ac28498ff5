//! Marks what the result keeps, and remembers why.

use crate::debug_info::{self, Stays};
use crate::graph::{Classes, Graph, Input, NodeId, NodeRef};
use crate::load::{Kind, Linkage};
use crate::merge::signatures::Bridge;
use crate::resolve::SymbolTable;
use hashbrown::HashMap;
use spvld_spv::spirv::Op;

/// Why something is kept although nothing else that is kept uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// It is an entry point, or an entry point lists it.
    EntryPoint,
    Export,
    /// `--keep` names it.
    Keep,
    /// A program or the device addresses it: a descriptor, a `SpecId`, `WorkgroupSize` or a program-scope variable.
    Addressed,
    /// An instruction set, a source file, reflection data or debug info about the whole module.
    Description,
    /// `--no-gc`, or a link with no entry point.
    NothingIsDropped,
}

impl Root {
    /// Completes "kept because".
    pub fn reason(self) -> &'static str {
        match self {
            Self::EntryPoint => "it is an entry point, or belongs to one",
            Self::Export => "it is exported, and the result keeps its exports",
            Self::Keep => "--keep names it",
            Self::Addressed => "programs or the device address it, though no code need use it",
            Self::Description => "it describes the module",
            Self::NothingIsDropped => "this link drops nothing",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Dead,
    Root(Root),
    UsedBy(NodeId),
}

#[derive(Debug)]
pub struct Liveness {
    marks: Vec<Mark>,
    /// Imports that only dead code uses, when dead code is kept.
    spare_imports: Vec<NodeId>,
    /// For debug info whose function or variable went: the `DebugInfoNone` that it names instead.
    stand_ins: HashMap<(NodeId, NodeId), NodeId>,
}

impl Liveness {
    /// Only a representative is ever live.
    #[inline]
    pub fn is_live(&self, node: NodeId) -> bool {
        self.marks[node] != Mark::Dead
    }

    pub fn is_needed(&self, import: NodeId) -> bool {
        self.spare_imports.binary_search(&import).is_err()
    }

    pub fn mark(&self, node: NodeId) -> Mark {
        self.marks[node]
    }

    pub fn summary(&self, classes: &Classes) -> String {
        let kept = self.marks.iter().filter(|&&mark| mark != Mark::Dead).count();
        format!("{kept} functions and declarations kept, {} dropped", classes.count() - kept)
    }

    /// What `user` refers to in the result, in place of `operand`.
    #[inline]
    pub fn resolve(&self, classes: &Classes, user: NodeRef, operand: NodeId) -> NodeId {
        let stand_in = (user.kind == Kind::Debug).then(|| self.stand_ins.get(&(user.id, operand))).flatten();
        classes.of(stand_in.copied().unwrap_or(operand))
    }
}

pub struct Roots<'a> {
    /// Symbols that stay, with the reason.
    pub symbols: &'a [(NodeId, Root)],
    /// The result will be linked again.
    pub is_library: bool,
    pub everything: bool,
}

struct Marker<'a> {
    graph: &'a Graph,
    classes: &'a Classes,
    bridges: &'a [Bridge],
    live: Liveness,
    queue: std::collections::VecDeque<NodeId>,
    /// Debug info waits until all code is marked, since it must not keep any alive.
    waiting: Option<Vec<NodeId>>,
    nones: HashMap<usize, Option<NodeId>>,
}

pub fn mark(graph: &Graph, classes: &Classes, table: &SymbolTable, bridges: &[Bridge], roots: Roots) -> Liveness {
    let mut marker = Marker {
        graph,
        classes,
        bridges,
        live: Liveness {
            marks: vec![Mark::Dead; graph.node_count()],
            spare_imports: vec![],
            stand_ins: HashMap::new(),
        },
        queue: Default::default(),
        waiting: Some(Vec::new()),
        nones: HashMap::new(),
    };
    marker.mark_directives();
    marker.spread();
    roots.symbols.iter().for_each(|&(node, root)| marker.add(node, Mark::Root(root)));
    for node in graph.inputs().flat_map(|input| input.unit.roots.iter().map(move |&local| input.node(local))) {
        let is_addressed = matches!(node.kind, Kind::Variable | Kind::Constant | Kind::Function);
        marker.add(node.id, Mark::Root(if is_addressed { Root::Addressed } else { Root::Description }));
    }
    for input in graph.inputs().filter(|_| roots.is_library) {
        let size = input.unit.declared_size.filter(|declared| declared.is_guessed);
        size.into_iter().for_each(|size| marker.add(input.node_of(size.constant).id, Mark::Root(Root::Addressed)));
    }
    marker.spread();
    marker.mark_attributes();
    if roots.everything {
        marker.mark_everything(table);
    }
    marker.mark_debug_info();
    marker.live
}

impl Marker<'_> {
    #[inline]
    fn add(&mut self, node: NodeId, why: Mark) {
        let node = self.classes.of(node);
        if !self.live.is_live(node) {
            self.live.marks[node] = why;
            self.queue.push_back(node);
        }
    }

    /// Breadth first, so that the marks give the shortest way to each node.
    fn spread(&mut self) {
        while let Some(id) = self.queue.pop_front() {
            let node = self.graph.node(id);
            match (node.kind, &mut self.waiting) {
                (Kind::Debug, Some(waiting)) => waiting.push(id),
                (Kind::Debug, None) => node.refs().for_each(|operand| self.add_described(node, operand)),
                _ => node.refs().for_each(|operand| self.add(operand, Mark::UsedBy(id))),
            }
            if let Some(line) = node.line.get(node.input.module()) {
                self.add(node.input.node_of(line.file()).id, Mark::UsedBy(id));
            }
            if let Some(bridge) = Bridge::of(self.bridges, id) {
                self.add(bridge.definition, Mark::UsedBy(id));
            }
        }
    }

    fn mark_directives(&mut self) {
        for input in self.graph.inputs() {
            for &(section, local) in &input.unit.directive_refs {
                let root = if section == spvld_spv::Section::Sources { Root::Description } else { Root::EntryPoint };
                self.add(input.node_id(local), Mark::Root(root));
            }
        }
    }

    fn mark_attributes(&mut self) {
        for input in self.graph.inputs() {
            for note in input.unit.attributes.iter().map(|&local| input.node(local)) {
                match note.operands().find(|&operand| input.node_by_id(operand).is_code()) {
                    Some(subject) if !self.is_still_there(subject) => {}
                    Some(subject) => self.add(note.id, Mark::UsedBy(self.classes.of(subject))),
                    None => self.add(note.id, Mark::Root(Root::Description)),
                }
            }
        }
        self.spread();
    }

    /// All but the declarations of imports that nothing uses, and decoration groups, which are written out.
    fn mark_everything(&mut self, table: &SymbolTable) {
        let open = table.chosen().filter(|chosen| chosen.linkage == Linkage::Import && !self.live.is_live(chosen.node));
        self.live.spare_imports = open.map(|chosen| chosen.node).collect();
        self.live.spare_imports.sort_unstable();
        for node in self.graph.nodes() {
            if table.linkage_of(node.id) != Some(Linkage::Import) && node.inst().op() != Op::DecorationGroup {
                self.add(node.id, Mark::Root(Root::NothingIsDropped));
            }
        }
        self.spread();
    }

    /// Whether debug info about `subject` still has its subject. A discarded copy of a function is not the one that won.
    fn is_still_there(&self, subject: NodeId) -> bool {
        let is_function = self.graph.node(subject).kind == Kind::Function;
        self.live.is_live(if is_function { subject } else { self.classes.of(subject) })
    }

    fn mark_debug_info(&mut self) {
        self.queue.extend(self.waiting.take().into_iter().flatten());
        self.spread();
        let inputs = self.graph.inputs().filter(|input| input.unit.has_debug_info);
        for node in inputs.flat_map(Input::nodes).filter(|node| node.kind == Kind::Debug) {
            match debug_info::stays(node) {
                Stays::Always => self.add(node.id, Mark::Root(Root::Description)),
                Stays::With(subject) if self.is_still_there(subject) => {
                    self.add(node.id, Mark::UsedBy(self.classes.of(subject)))
                }
                Stays::With(_) | Stays::Never => {}
            }
            self.spread();
        }
    }

    fn add_described(&mut self, user: NodeRef, mut operand: NodeId) {
        if self.graph.node(operand).is_code() && !self.is_still_there(operand) {
            let none = *self.nones.entry(user.input.index).or_insert_with(|| debug_info::none_of(user.input));
            if let Some(none) = none {
                self.live.stand_ins.insert((user.id, operand), none);
                operand = none;
            }
        }
        self.add(operand, Mark::UsedBy(user.id));
    }
}
