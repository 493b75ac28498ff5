//! What functions reach through calls and initializers.

use crate::graph::{Graph, Node};
use hashbrown::HashSet;
use spvld_spv::{FunctionSpan, Id, IdMap, Inst, Module};

/// A summary this short is copied into its users', so that many entry points do not each walk one long call chain.
const SHORT_SUMMARY: usize = 32;

/// The graph of functions, module-level variables, specialization constants, and the declarations that use any of them.
pub struct Calls {
    /// [`Node::ROOT`] stands for every other ID, and uses nothing.
    index: IdMap<Node>,
    items: Vec<Item>,
}

#[derive(Default)]
struct Item {
    id: Id,
    function: Option<FunctionSpan>,
    /// A variable or a specialization constant.
    is_sought: bool,
    uses: Vec<Node>,
    /// Items from which the same sought ones are reached as from `uses`.
    summary: Option<Vec<Node>>,
}

impl Calls {
    pub fn new(module: &Module) -> Self {
        let mut calls = Self { index: module.id_map(), items: vec![Item::default()] };
        for &span in module.functions() {
            calls.add(Item { id: span.id, function: Some(span), ..Item::default() });
        }
        for inst in module.module_level().filter(|inst| !inst.is_ext_inst()) {
            let Some(id) = inst.result() else { continue };
            let is_sought = inst.is_variable() || inst.is_specializable();
            let uses = calls.find_uses(module, inst);
            if is_sought || !uses.is_empty() {
                calls.add(Item { id, is_sought, uses, ..Item::default() });
            }
        }
        for (index, span) in module.functions().iter().enumerate() {
            let whole = Inst { words: &module.words()[span.range()], offset: span.start.index() };
            calls.items[index + 1].uses = calls.find_uses(module, whole);
        }
        calls.summarize();
        calls
    }

    /// The module-level variables and scalar specialization constants that `roots` are or reach, in file order.
    pub fn globals(&self, roots: impl IntoIterator<Item = Id>) -> impl Iterator<Item = Id> {
        let mut seen = HashSet::new();
        let mut reached: Vec<_> =
            roots.into_iter().map(|id| self.index.get(id)).filter(|&node| seen.insert(node)).collect();
        let mut next = 0;
        while let Some(item) = reached.get(next).map(|&node| &self.items[node]) {
            reached.extend(item.summary.as_ref().unwrap_or(&item.uses).iter().filter(|&&used| seen.insert(used)));
            next += 1;
        }
        reached.sort_unstable();
        reached.into_iter().map(|node| &self.items[node]).filter(|item| item.is_sought).map(|item| item.id)
    }

    /// The functions that `function` itself calls or names.
    pub fn callees(&self, function: Id) -> impl Iterator<Item = FunctionSpan> {
        self.items[self.index.get(function)].uses.iter().filter_map(|&used| self.items[used].function)
    }

    /// `function` and all that it calls, but for those that are `seen`. From then on these are too.
    pub fn reached(&self, function: Id, seen: &mut HashSet<Id>) -> Vec<FunctionSpan> {
        let mut pending = Vec::from_iter(self.items[self.index.get(function)].function);
        let mut reached = Vec::new();
        while let Some(function) = pending.pop() {
            if seen.insert(function.id) {
                reached.push(function);
                pending.extend(self.callees(function.id));
            }
        }
        reached
    }

    /// Under `roots`, each function that names one through which it was reached, with that one.
    pub fn cycles(&self, roots: impl Iterator<Item = Id>) -> Vec<(FunctionSpan, Id)> {
        let mut edges: Vec<_> = roots.map(|root| (Node::ROOT, self.index.get(root))).collect();
        for function in self.items.iter().filter_map(|item| item.function) {
            edges.extend(
                self.callees(function.id).map(|callee| (self.index.get(function.id), self.index.get(callee.id))),
            );
        }
        let graph = Graph::new(self.items.len(), edges.iter().copied());
        let (walk, mut cycles) = (graph.walk(), Vec::new());
        for &caller in &walk.preorder {
            let back = graph.from(caller).iter().filter(|&&callee| walk.is_ancestor(callee, caller));
            cycles.extend(back.filter_map(|&callee| Some((self.items[caller].function?, self.items[callee].id))));
        }
        cycles
    }

    fn add(&mut self, item: Item) {
        self.index.set(item.id, Node::new(self.items.len()));
        self.items.push(item);
    }

    /// `definition` is one instruction, or a whole function.
    fn find_uses(&self, module: &Module, definition: Inst) -> Vec<Node> {
        let mut uses = Vec::new();
        let result = definition.offset + definition.result_index().unwrap_or(0);
        module.for_each_id(definition.range(), |at| {
            let used = self.index.get(module.words()[at]);
            if used != Node::ROOT && at != result {
                uses.push(used);
            }
        });
        uses.sort_unstable();
        uses.dedup();
        uses
    }

    fn summarize(&mut self) {
        let mut is_entered = vec![false; self.items.len()];
        let mut stack: Vec<_> = (0..self.items.len()).map(|node| (Node::new(node), false)).collect();
        while let Some((node, is_leaving)) = stack.pop() {
            if is_leaving {
                self.items[node].summary = Some(self.summary_of(&self.items[node]));
            } else if !std::mem::replace(&mut is_entered[node], true) {
                stack.push((node, true));
                stack.extend(self.items[node].uses.iter().map(|&used| (used, false)));
            }
        }
    }

    fn summary_of(&self, item: &Item) -> Vec<Node> {
        let mut summary = Vec::new();
        for &used in &item.uses {
            match &self.items[used] {
                Item { summary: Some(short), is_sought: false, .. } if short.len() <= SHORT_SUMMARY => {
                    summary.extend(short)
                }
                _ => summary.push(used),
            }
        }
        summary.sort_unstable();
        summary.dedup();
        summary
    }
}
