//! What an entry point reaches through calls and initializers.

use hashbrown::HashSet;
use spvld_spv::spirv::Op;
use spvld_spv::{FunctionSpan, Id, IdMap, Inst, Module};

/// A summary this short is copied into its users', so that many entry points do not each walk one long call chain.
const SHORT_SUMMARY: usize = 32;

/// The graph of functions, module-level variables, and constants that can hold the address of either.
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
    is_variable: bool,
    uses: Vec<u32>,
    /// Nodes from which the same variables are reached as from `uses`.
    summary: Option<Vec<u32>>,
}

impl<'a> Reach<'a> {
    pub fn new(module: &'a Module) -> Self {
        let globals = module.module_level().filter(|&inst| can_hold_address(inst));
        let globals = globals.map(|inst| Node { id: inst.word(2), is_variable: inst.is_variable(), ..Node::default() });
        let functions = module.functions().iter();
        let functions = functions.map(|&span| Node { id: span.id, function: Some(span), ..Node::default() });
        let mut reach = Self { module, index: module.id_map(), nodes: globals.chain(functions).collect() };
        reach.nodes.iter().zip(1..).for_each(|(node, index)| reach.index.set(node.id, index));
        for index in 0..reach.nodes.len() {
            reach.nodes[index].uses = reach.find_uses(&reach.nodes[index]);
        }
        reach.summarize();
        reach
    }

    /// The module-level variables that `function` or its callees use, in file order.
    pub fn variables(&self, function: Id) -> Vec<Inst<'a>> {
        let reached = self.walk(function, |node| node.summary.as_deref().unwrap_or(&node.uses));
        reached.filter(|node| node.is_variable).filter_map(|node| self.module.def(node.id)).collect()
    }

    /// `function` and all that it calls, in file order.
    pub fn functions(&self, function: Id) -> Vec<FunctionSpan> {
        self.walk(function, |node| &node.uses).filter_map(|node| node.function).collect()
    }

    /// The functions that `function` itself calls or takes the address of.
    pub fn callees(&self, function: Id) -> impl Iterator<Item = FunctionSpan> {
        let uses = self.node(function).into_iter().flat_map(|node| &self.nodes[node as usize].uses);
        uses.filter_map(|&used| self.nodes[used as usize].function)
    }

    fn node(&self, id: Id) -> Option<u32> {
        self.index.get(id).checked_sub(1)
    }

    fn find_uses(&self, node: &Node) -> Vec<u32> {
        let range = node.function.map(FunctionSpan::range).or_else(|| self.module.def(node.id).map(Inst::range));
        let mut uses = Vec::new();
        // Skipping to the operands leaves out the node's own result, and keeps a call of itself.
        let operands = range.map_or(0..0, |range| range.start + 3..range.end);
        self.module.for_each_id(operands, |at| uses.extend(self.node(self.module.words()[at])));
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
                Node { summary: Some(short), is_variable: false, .. } if short.len() <= SHORT_SUMMARY => {
                    summary.extend(short)
                }
                _ => summary.push(index),
            }
        }
        summary.sort_unstable();
        summary.dedup();
        summary
    }

    fn walk(&self, from: Id, edges: impl Fn(&Node) -> &[u32]) -> impl Iterator<Item = &Node> {
        let mut reached: Vec<u32> = self.node(from).into_iter().collect();
        let mut seen: HashSet<u32> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            reached.extend(edges(&self.nodes[node as usize]).iter().filter(|&&used| seen.insert(used)));
            next += 1;
        }
        reached.sort_unstable();
        reached.into_iter().map(|node| &self.nodes[node as usize])
    }
}

fn can_hold_address(inst: Inst) -> bool {
    let is_constant = matches!(
        inst.op(),
        Op::ConstantComposite | Op::SpecConstantComposite | Op::SpecConstantOp | Op::ConstantFunctionPointerINTEL
    );
    is_constant || inst.is_variable()
}
