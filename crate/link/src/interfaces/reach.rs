//! What each entry point reaches through calls and initializers.

use super::Context;
use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::interfaces::entry_points::Entry;
use crate::linker::Link;
use crate::load::Kind;
use crate::report::Report;
use spvld_spv::limits::{MAX_INTERFACE_VARIABLES, MAX_REACH_STEPS};
use spvld_spv::spirv::StorageClass;
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, Version};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Being searched, at this depth.
    Open(u32),
    Queued,
    Settled,
}

/// The one walk over calls across objects.
pub struct Walker<'a> {
    graph: &'a Graph,
    classes: &'a Classes,
    states: Vec<State>,
    /// A circle of calls through several objects.
    recursion: Option<Diagnostic>,
}

/// Appends to each entry's variables those that it reaches, in input order.
///
/// Takes 64 entry points at a time, one bit each, so that those which share code also share the walk. Returns whether
/// it got through.
pub fn add_reached(link: Link, classes: &Classes, entries: &mut [Entry], report: &mut Report) -> bool {
    if entries.is_empty() {
        return true;
    }
    let (graph, lists_all) = (link.graph, link.header.version >= Version::V1_4);
    let mut walker = Walker::new(graph, classes);
    let mut masks = vec![0u64; if entries.len() > 1 { graph.node_count() } else { 0 }];
    // No rule is about a Private variable until 1.4 lists it, unless GLSL knows it by name.
    let matters = |node: NodeRef| {
        node.kind == Kind::Variable
            && (lists_all || node.variable().storage() != StorageClass::Private || node.input.unit.dialect.is_glsl())
    };
    let (mut total, mut steps) = (0, 0);
    for batch in entries.chunks_mut(64) {
        let mut order = Vec::new();
        batch.iter().for_each(|entry| walker.search(entry.function, &mut order));
        let mut variables: Vec<_> = order.iter().copied().filter(|&node| matters(graph.node(node))).collect();
        variables.sort_unstable();
        if let [only] = batch {
            only.variables.extend(variables);
        } else {
            batch.iter().enumerate().for_each(|(bit, entry)| masks[entry.function] |= 1 << bit);
            walker.spread(order.clone(), &mut masks);
            for variable in variables {
                let mut bits = masks[variable];
                while bits != 0 {
                    batch[bits.trailing_zeros() as usize].variables.push(variable);
                    bits &= bits - 1;
                }
            }
            order.iter().for_each(|&node| masks[node] = 0);
        }
        order.iter().for_each(|&node| walker.states[node] = State::Unseen);
        total += batch.iter().map(|entry| entry.added().len()).sum::<usize>();
        steps += order.iter().map(|&node| 1 + graph.node(node).refs.len() as usize).sum::<usize>();
        if let Some(message) = past_limit(total, steps) {
            entries.iter_mut().for_each(|entry| entry.variables.truncate(entry.listed));
            report.push(Diagnostic::error(spvld_spv::codes::LIMIT, message));
            return false;
        }
    }
    report.extend(walker.recursion.filter(|_| !link.header.is_kernel()));
    true
}

/// Shows `visit` what the link put under the entry points of each key, once for a key, for as long as it returns true.
///
/// `prepare` gives what `visit` needs for a key, or `None` if there is nothing to look for.
pub fn walk_groups<'e, 'a: 'e, Key: Copy + Ord, Prepared>(
    cx: &Context<'_, 'a>,
    entries: impl Iterator<Item = (Key, &'e Entry<'a>)>,
    prepare: impl Fn(Key) -> Option<Prepared>,
    mut visit: impl FnMut(Key, &mut Prepared, &Entry, NodeRef) -> bool,
) {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|&(key, _)| key);
    let (mut walker, mut reached) = (None, Vec::new());
    for group in entries.chunk_by(|a, b| a.0 == b.0) {
        let Some(mut state) = prepare(group[0].0) else { continue };
        let walker = walker.get_or_insert_with(|| Walker::new(cx.link.graph, cx.classes));
        for &(key, entry) in group {
            let start = reached.len();
            walker.search(entry.function, &mut reached);
            let nodes = reached[start..].iter().rev().map(|&node| cx.link.graph.node(node));
            if !nodes.filter(|&node| cx.novelty.is_new(entry, node)).all(|node| visit(key, &mut state, entry, node)) {
                break;
            }
        }
        reached.drain(..).for_each(|node| walker.states[node] = State::Unseen);
    }
}

fn past_limit(variables: usize, steps: usize) -> Option<String> {
    if variables > MAX_INTERFACE_VARIABLES {
        return Some(format!("the entry points reach more than {MAX_INTERFACE_VARIABLES} variables, counted for each"));
    }
    (steps > MAX_REACH_STEPS).then(|| {
        format!("too many entry points share too much code: following them takes over {MAX_REACH_STEPS} steps")
    })
}

impl<'a> Walker<'a> {
    pub fn new(graph: &'a Graph, classes: &'a Classes) -> Self {
        Self { graph, classes, states: vec![State::Unseen; graph.node_count()], recursion: None }
    }

    /// Types and debug info use nothing, and a constant only where it holds an address.
    fn successors(&self, node: NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
        let (graph, classes) = (self.graph, self.classes);
        let can_use = move |&operand: &NodeId| {
            let operand = node.input.node_by_id(operand);
            operand.is_code() || matches!(operand.kind, Kind::Constant | Kind::Other) && operand.refs.len() > 1
        };
        node.operands().filter(can_use).map(move |operand| graph.node(classes.of(operand)))
    }

    /// Appends to `order` what `root` reaches and no earlier search did, each node after those that it uses.
    pub fn search(&mut self, root: NodeId, order: &mut Vec<NodeId>) {
        if self.states[root] != State::Unseen {
            return;
        }
        self.states[root] = State::Open(0);
        let root = self.graph.node(root);
        // Each frame holds the depth at which the search last entered another object.
        let mut stack = vec![(root, self.successors(root), 0)];
        while let Some((node, successors, crossing)) = stack.last_mut() {
            let (node, crossing) = (*node, *crossing);
            let Some(next) = successors.next() else {
                self.states[node.id] = State::Queued;
                order.push(node.id);
                stack.pop();
                continue;
            };
            match self.states[next.id] {
                State::Unseen => {
                    let depth = stack.len() as u32;
                    self.states[next.id] = State::Open(depth);
                    stack.push((
                        next,
                        self.successors(next),
                        if next.input.index == node.input.index { crossing } else { depth },
                    ));
                }
                State::Open(depth) if depth < crossing && next.kind == Kind::Function && self.recursion.is_none() => {
                    self.recursion =
                        Some(recursion_error(&stack[depth as usize..].iter().map(|frame| frame.0).collect::<Vec<_>>()));
                }
                _ => {}
            }
        }
    }

    /// Hands each node's bits on to what it uses. Without cycles, the order of `queue` makes that one visit a node.
    fn spread(&mut self, mut queue: Vec<NodeId>, masks: &mut [u64]) {
        while let Some(node) = queue.pop() {
            self.states[node] = State::Settled;
            for next in self.successors(self.graph.node(node)).map(|next| next.id) {
                let gained = masks[node] & !masks[next];
                masks[next] |= gained;
                if gained != 0 && std::mem::replace(&mut self.states[next], State::Queued) == State::Settled {
                    queue.push(next);
                }
            }
        }
    }
}

fn recursion_error(circle: &[NodeRef]) -> Diagnostic {
    let names = listed(circle.iter().map(|function| format!("{} in {}", function.label(), function.input.name())));
    let error =
        Diagnostic::error(codes::RECURSION, format!("a shader may not recurse, but these call each other: {names}"));
    let calls = circle.iter().zip(circle.iter().cycle().skip(1)).take(5);
    calls.fold(error, |error, (caller, callee)| error.at(caller.place(), format!("calls {}", callee.label())))
}
