//! What each entry point reaches through calls and initializers.

use crate::codes;
use crate::entry_points::Entry;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::header::Models;
use crate::report::Report;
use crate::unit::Kind;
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

struct Walker<'a> {
    graph: &'a Graph,
    classes: &'a Classes,
    states: Vec<State>,
    /// A circle of calls through several objects.
    recursion: Option<Diagnostic>,
}

/// Appends to each entry's variables those that it reaches, in input order.
///
/// Takes 64 entry points at a time, one bit each, so that those which share code also share the walk.
pub fn add_reached(
    graph: &Graph,
    classes: &Classes,
    entries: &mut [Entry],
    (version, models): (Version, Models),
    report: &mut Report,
) {
    let roots: Vec<_> = entries.iter().map(|entry| entry.function).collect();
    let nodes = if roots.is_empty() { 0 } else { graph.node_count() };
    let mut walker = Walker { graph, classes, states: vec![State::Unseen; nodes], recursion: None };
    let mut masks = vec![0u64; if roots.len() > 1 { nodes } else { 0 }];
    let mut variables = vec![Vec::new(); roots.len()];
    // No rule is about a Private variable until 1.4 lists it.
    let matters = |node: NodeRef| {
        node.kind == Kind::Variable && (version >= Version::V1_4 || node.inst().word(3) != StorageClass::Private as u32)
    };
    let (mut total, mut steps) = (0, 0);
    for (batch, lists) in roots.chunks(64).zip(variables.chunks_mut(64)) {
        let mut order = Vec::new();
        batch.iter().for_each(|&root| walker.search(root, &mut order));
        let reached = order.iter().copied().filter(|&node| matters(graph.node(node)));
        if let [only] = lists {
            only.extend(reached);
        } else {
            batch.iter().enumerate().for_each(|(bit, root)| masks[root.index()] |= 1 << bit);
            walker.spread(order.clone(), &mut masks);
            for variable in reached {
                let mut bits = masks[variable.index()];
                while bits != 0 {
                    lists[bits.trailing_zeros() as usize].push(variable);
                    bits &= bits - 1;
                }
            }
            order.iter().for_each(|node| masks[node.index()] = 0);
        }
        order.iter().for_each(|node| walker.states[node.index()] = State::Unseen);
        total += lists.iter().map(Vec::len).sum::<usize>();
        if total > MAX_INTERFACE_VARIABLES {
            let message =
                format!("the entry points reach more than {MAX_INTERFACE_VARIABLES} variables, counted for each");
            return report.push(Diagnostic::error(spvld_spv::codes::LIMIT, message));
        }
        steps += order.iter().map(|&node| 1 + graph.node(node).refs.len() as usize).sum::<usize>();
        if steps > MAX_REACH_STEPS {
            let message =
                format!("too many entry points share too much code: following them takes over {MAX_REACH_STEPS} steps");
            return report.push(Diagnostic::error(spvld_spv::codes::LIMIT, message));
        }
    }
    for (entry, mut reached) in entries.iter_mut().zip(variables) {
        reached.sort_unstable();
        entry.variables.extend(reached);
    }
    report.extend(walker.recursion.filter(|_| !models.is_kernel()));
}

impl<'a> Walker<'a> {
    /// Types and debug info use nothing, and a constant only where it holds an address.
    fn successors(&self, node: NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
        let (graph, classes) = (self.graph, self.classes);
        let can_use = move |&operand: &NodeId| {
            let operand = node.input.node_by_id(operand);
            operand.is_code() || matches!(operand.kind, Kind::Constant | Kind::Other) && operand.refs.len() > 1
        };
        node.operands().filter(can_use).map(move |operand| graph.node(classes.of(operand)))
    }

    /// Appends what `root` reaches to `order`, each node after those that it uses.
    fn search(&mut self, root: NodeId, order: &mut Vec<NodeId>) {
        if self.states[root.index()] != State::Unseen {
            return;
        }
        self.states[root.index()] = State::Open(0);
        let root = self.graph.node(root);
        // Each frame holds the depth at which the search last entered another object.
        let mut stack = vec![(root, self.successors(root), 0)];
        while let Some((node, successors, crossing)) = stack.last_mut() {
            let (node, crossing) = (*node, *crossing);
            let Some(next) = successors.next() else {
                self.states[node.id.index()] = State::Queued;
                order.push(node.id);
                stack.pop();
                continue;
            };
            match self.states[next.id.index()] {
                State::Unseen => {
                    let depth = stack.len() as u32;
                    self.states[next.id.index()] = State::Open(depth);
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
            self.states[node.index()] = State::Settled;
            for next in self.successors(self.graph.node(node)).map(|next| next.id) {
                let gained = masks[node.index()] & !masks[next.index()];
                masks[next.index()] |= gained;
                if gained != 0 && std::mem::replace(&mut self.states[next.index()], State::Queued) == State::Settled {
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
