//! The nodes of all inputs in one index space, and the classes of those that became one.

use crate::load::{Kind, LocalNode, Node, Slot, Unit};
use spvld_spv::view::Variable;

use spvld_spv::{FunctionSpan, Id, Inst, Module, Object, Offset, Place};
use std::ops::Range;
use std::sync::Arc;

spvld_spv::indices! {
    /// A node of any input.
    pub struct NodeId;
}

#[derive(Clone, Debug)]
pub struct Graph {
    units: Vec<Arc<Unit>>,
    /// Each unit's first node.
    bases: Vec<NodeId>,
    /// Each node's unit.
    owners: Vec<u16>,
}

/// One input, with its place in the graph.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub unit: &'a Unit,
    pub index: usize,
    base: NodeId,
}

/// One node, with its input.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub id: NodeId,
    pub input: Input<'a>,
    node: &'a Node,
}

impl Graph {
    pub fn new(units: Vec<Arc<Unit>>) -> Self {
        let mut owners = Vec::with_capacity(units.iter().map(|unit| unit.nodes.len()).sum());
        let mut bases = Vec::with_capacity(units.len());
        for (index, unit) in units.iter().enumerate() {
            bases.push(NodeId::new(owners.len()));
            owners.resize(owners.len() + unit.nodes.len(), index as u16);
        }
        Self { units, bases, owners }
    }

    /// Whether a pass over it is worth waking another thread.
    pub fn is_large(&self) -> bool {
        self.node_count() >= 4096
    }

    pub fn units(&self) -> &[Arc<Unit>] {
        &self.units
    }

    pub fn node_count(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn input(&self, index: usize) -> Input<'_> {
        Input { unit: &self.units[index], index, base: self.bases[index] }
    }

    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Input<'_>> + Clone {
        (0..self.units.len()).map(|index| self.input(index))
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> NodeRef<'_> {
        self.input(self.owners[id].into()).node_by_id(id)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeRef<'_>> {
        self.inputs().flat_map(Input::nodes)
    }
}

impl<'a> Input<'a> {
    #[inline]
    pub fn module(self) -> &'a Module {
        self.unit.module()
    }

    pub fn object(self) -> &'a Object {
        &self.unit.object
    }

    pub fn name(self) -> &'a str {
        &self.unit.object.name
    }

    pub fn place(self, offset: usize) -> Place {
        self.unit.place(self.index, offset)
    }

    #[inline]
    pub fn node_id(self, local: LocalNode) -> NodeId {
        NodeId::new(self.base.index() + local.index())
    }

    #[inline]
    pub fn node(self, local: LocalNode) -> NodeRef<'a> {
        NodeRef { id: self.node_id(local), input: self, node: &self.unit.nodes[local] }
    }

    /// A node of this input, found without asking the graph.
    #[inline]
    pub fn node_by_id(self, id: NodeId) -> NodeRef<'a> {
        self.node(self.local(id))
    }

    #[inline]
    fn local(self, id: NodeId) -> LocalNode {
        LocalNode::new(id.index() - self.base.index())
    }

    /// The node that defines `id`, or the function that holds it.
    #[inline]
    pub fn node_of(self, id: Id) -> NodeRef<'a> {
        self.node(self.unit.node_of(id))
    }

    #[inline]
    pub fn nodes(self) -> impl Iterator<Item = NodeRef<'a>> + Clone {
        (self.base.index()..).zip(&self.unit.nodes).map(move |(id, node)| NodeRef {
            id: NodeId::new(id),
            input: self,
            node,
        })
    }
}

impl std::ops::Deref for NodeRef<'_> {
    type Target = Node;

    #[inline]
    fn deref(&self) -> &Node {
        self.node
    }
}

impl<'a> NodeRef<'a> {
    #[inline]
    pub fn inst(self) -> Inst<'a> {
        self.input.unit.inst(self.node)
    }

    /// Its ID in its own object.
    pub fn result(self) -> Id {
        self.inst().id()
    }

    /// For a variable.
    pub fn variable(self) -> Variable<'a> {
        Variable(self.inst())
    }

    #[inline]
    pub fn key(self) -> &'a [u32] {
        &self.input.unit.keys[self.node.key.range()]
    }

    #[inline]
    fn ids(self, range: Range<usize>) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + 'a {
        let input = self.input;
        input.unit.refs[range].iter().map(move |&local| input.node_id(local))
    }

    /// Everything that it refers to, in its own object.
    #[inline]
    pub fn refs(self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + 'a {
        self.ids(self.node.refs.range())
    }

    /// Number `index` of [`Self::refs`].
    #[inline]
    pub fn reference(self, index: usize) -> Option<NodeId> {
        self.input.unit.refs[self.node.refs.range()].get(index).map(|&local| self.input.node_id(local))
    }

    /// [`Self::refs`] without those of its decorations.
    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + 'a {
        self.ids(self.node.refs.start as usize..self.operands_end as usize)
    }

    /// The type of a function, a variable or a constant.
    pub fn signature(self) -> NodeRef<'a> {
        // A function refers first to its result type, then to its own.
        let reference = self.reference(usize::from(self.kind == Kind::Function)).or(self.reference(0));
        self.input.node_by_id(reference.unwrap_or(self.id))
    }

    /// For a variable.
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        self.input.unit.slots_of(self.input.local(self.id))
    }

    /// For a function.
    pub fn span(self) -> FunctionSpan {
        let Range { start, end } = self.words.range();
        FunctionSpan { id: self.result(), start: Offset::new(start), end: Offset::new(end) }
    }

    pub fn is_code(self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Variable)
    }

    pub fn place(self) -> Place {
        self.input.place(self.words.range().start)
    }

    pub fn label(self) -> String {
        self.input.unit.named.label(self.result())
    }

    /// For a type.
    pub fn type_name(self) -> String {
        self.input.object().type_name(self.result())
    }
}

/// Which nodes became one, as a union-find forest whose roots are the nodes that the output holds.
#[derive(Clone, Debug)]
pub struct Classes(Vec<NodeId>);

impl Classes {
    pub fn new(graph: &Graph) -> Self {
        Self((0..graph.node_count()).map(NodeId::new).collect())
    }

    /// The node that stands for `node`.
    #[inline]
    pub fn of(&self, mut node: NodeId) -> NodeId {
        node = self.0[node];
        while self.0[node] != node {
            node = self.0[node];
        }
        node
    }

    #[inline]
    pub fn is_representative(&self, node: NodeId) -> bool {
        self.0[node] == node
    }

    pub fn count(&self) -> usize {
        (0..).zip(&self.0).filter(|&(node, parent)| node == parent.index()).count()
    }

    /// Lets the class of `into` stand for that of `node`.
    #[inline]
    pub fn fold(&mut self, node: NodeId, into: NodeId) {
        let (root, into) = (self.compress(node), self.compress(into));
        self.0[root] = into;
    }

    /// Undoes [`Self::fold`] for a node that stands for no other.
    pub fn detach(&mut self, node: NodeId) {
        self.0[node] = node;
    }

    /// Joins two classes under the earlier representative, so that a definition still precedes its uses.
    pub fn unite(&mut self, a: NodeId, b: NodeId) {
        let (a, b) = (self.compress(a), self.compress(b));
        self.fold(a.max(b), a.min(b));
    }

    #[inline]
    fn compress(&mut self, mut node: NodeId) -> NodeId {
        let root = self.of(node);
        while node != root {
            node = std::mem::replace(&mut self.0[node], root);
        }
        root
    }

    /// Makes every later look-up one step.
    pub fn flatten(&mut self) {
        (0..self.0.len()).for_each(|node| _ = self.compress(NodeId::new(node)));
    }
}
