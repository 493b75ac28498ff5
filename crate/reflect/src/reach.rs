//! What an entry point reaches through calls and initializers.

use hashbrown::HashSet;
use spvld_spv::spirv::Op;
use spvld_spv::{FunctionSpan, Id, IdMap, Inst, Module};

/// A summary this short is copied into its users', so that many entry points do not each walk one long call chain.
const SHORT_SUMMARY: usize = 32;

/// The graph of functions, module-level variables, specialization constants, and the declarations that use any of them.
pub struct Reach<'a> {
    module: &'a Module,
    /// The index in `nodes`, plus one.
    index: IdMap<u32>,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    id: Id,
    function: Option<FunctionSpan>,
    /// A variable or a specialization constant.
    is_sought: bool,
    uses: Vec<u32>,
    /// Nodes from which the same sought ones are reached as from `uses`.
    summary: Option<Vec<u32>>,
}

impl<'a> Reach<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut reach = Self { module, index: module.id_map(), nodes: Vec::new() };
        for &span in module.functions() {
            reach.add(Node { id: span.id, function: Some(span), ..Node::default() });
        }
        for inst in module.module_level().filter(|inst| !inst.is_ext_inst()) {
            let Some(id) = inst.result() else { continue };
            let is_sought = inst.is_variable() || is_specializable(inst);
            let uses = reach.find_uses(inst);
            if is_sought || !uses.is_empty() {
                reach.add(Node { id, is_sought, uses, ..Node::default() });
            }
        }
        for (index, span) in module.functions().iter().enumerate() {
            reach.nodes[index].uses =
                reach.find_uses(Inst { words: &module.words()[span.range()], offset: span.start as usize });
        }
        reach.summarize();
        reach
    }

    /// The module-level variables that `function` or its callees use, in file order.
    pub fn variables(&self, function: Id) -> Vec<Inst<'a>> {
        self.globals([function]).filter(|inst| inst.is_variable()).collect()
    }

    /// The module-level variables and scalar specialization constants that `roots` are or reach, in file order.
    pub fn globals(&self, roots: impl IntoIterator<Item = Id>) -> impl Iterator<Item = Inst<'a>> {
        let reached = self.walk(roots, |node| node.summary.as_deref().unwrap_or(&node.uses));
        reached.filter(|node| node.is_sought).filter_map(|node| self.module.def(node.id))
    }

    /// `function` and all that it calls, in file order.
    pub fn functions(&self, function: Id) -> Vec<FunctionSpan> {
        self.walk([function], |node| &node.uses).filter_map(|node| node.function).collect()
    }

    /// The functions that `function` itself calls or takes the address of.
    pub fn callees(&self, function: Id) -> impl Iterator<Item = FunctionSpan> {
        let uses = self.node(function).into_iter().flat_map(|node| &self.nodes[node as usize].uses);
        uses.filter_map(|&used| self.nodes[used as usize].function)
    }

    fn node(&self, id: Id) -> Option<u32> {
        self.index.get(id).checked_sub(1)
    }

    fn add(&mut self, node: Node) {
        self.index.set(node.id, self.nodes.len() as u32 + 1);
        self.nodes.push(node);
    }

    /// `definition` is one instruction, or a whole function.
    fn find_uses(&self, definition: Inst) -> Vec<u32> {
        let mut uses = Vec::new();
        let result = definition.offset + definition.result_index().unwrap_or(0);
        self.module.for_each_id(definition.range(), |at| {
            uses.extend(self.node(self.module.words()[at]).filter(|_| at != result));
        });
        uses.sort_unstable();
        uses.dedup();
        uses
    }

    fn summarize(&mut self) {
        let mut is_entered = vec![false; self.nodes.len()];
        let mut stack: Vec<_> = (0..self.nodes.len()).map(|node| (node, false)).collect();
        while let Some((node, is_leaving)) = stack.pop() {
            if is_leaving {
                self.nodes[node].summary = Some(self.summary_of(&self.nodes[node]));
            } else if !std::mem::replace(&mut is_entered[node], true) {
                stack.push((node, true));
                stack.extend(self.nodes[node].uses.iter().map(|&used| (used as usize, false)));
            }
        }
    }

    fn summary_of(&self, node: &Node) -> Vec<u32> {
        let mut summary = Vec::new();
        for &index in &node.uses {
            match &self.nodes[index as usize] {
                Node { summary: Some(short), is_sought: false, .. } if short.len() <= SHORT_SUMMARY => {
                    summary.extend(short)
                }
                _ => summary.push(index),
            }
        }
        summary.sort_unstable();
        summary.dedup();
        summary
    }

    fn walk(
        &self,
        roots: impl IntoIterator<Item = Id>,
        edges: impl Fn(&Node) -> &[u32],
    ) -> impl Iterator<Item = &Node> {
        let mut seen = HashSet::new();
        let mut reached: Vec<u32> =
            roots.into_iter().filter_map(|id| self.node(id)).filter(|&node| seen.insert(node)).collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            reached.extend(edges(&self.nodes[node as usize]).iter().filter(|&&used| seen.insert(used)));
            next += 1;
        }
        reached.sort_unstable();
        reached.into_iter().map(|node| &self.nodes[node as usize])
    }
}

pub(crate) fn is_specializable(inst: Inst) -> bool {
    matches!(inst.op(), Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
}
