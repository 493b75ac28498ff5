//! Finds structs that have one shape, but whose names say that they mean different things.

use crate::codes;
use crate::graph::{Classes, Graph, NodeId, NodeRef};
use crate::load::Kind;
use crate::merge::compare::Pair;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::members;
use spvld_spv::Diagnostic;
use spvld_spv::spirv::Op;

/// Compares each pair of types once.
pub struct MemberOrder<'a> {
    graph: &'a Graph,
    /// Else types whose members have other names never come to be one class.
    names_are_stripped: bool,
    seen: HashSet<(NodeId, NodeId)>,
}

impl<'a> MemberOrder<'a> {
    pub fn new(graph: &'a Graph, names_are_stripped: bool) -> Self {
        Self { graph, names_are_stripped, seen: HashSet::new() }
    }

    /// The error for the first struct under the types of two functions or variables in which a member has moved.
    pub fn check(&mut self, classes: &Classes, (a, b): Pair) -> Option<Diagnostic> {
        let has_names = |node: NodeRef| node.input.unit.named.module.contains(Op::MemberName);
        if !has_names(a) || !has_names(b) {
            return None;
        }
        let mut stack = vec![(a.signature().id, b.signature().id)];
        while let Some((a, b)) = stack.pop() {
            if !self.names_are_stripped && classes.of(a) == classes.of(b) || !self.seen.insert((a, b)) {
                continue;
            }
            let pair @ (a, b) = (self.graph.node(a), self.graph.node(b));
            if a.kind != Kind::Type || a.inst().op() != b.inst().op() || a.operands().len() != b.operands().len() {
                continue;
            }
            if let Some(error) = moved_member(pair) {
                return Some(error);
            }
            stack.extend(a.operands().zip(b.operands()));
        }
        None
    }
}

fn moved_member((a, b): Pair) -> Option<Diagnostic> {
    let [ours, theirs] = [a, b].map(|ty| members(&ty.input.unit.named.module, ty.result()));
    // Some compilers call every padding member alike.
    let mut places = HashMap::new();
    for member in &theirs {
        places.entry(member.name()).and_modify(|place| *place = None).or_insert(Some(member));
    }
    let (name, ours, theirs) = ours.iter().find_map(|member| {
        let other = (*places.get(&Some(member.name()?))?)?;
        let has_moved = other.index != member.index && (member.offset.is_none() || member.offset != other.offset);
        has_moved.then_some((member.name()?, member.index, other.index))
    })?;
    let (our_file, their_file) = (a.input.name(), b.input.name());
    let message = format!(
        "`{name}` is member {ours} of {} in {our_file}, but member {theirs} of {} in {their_file}",
        a.label(),
        b.label()
    );
    let error = Diagnostic::error(codes::MEMBER_ORDER, message);
    Some(error.at(a.place(), format!("has it at {ours}")).at(b.place(), format!("has it at {theirs}")))
}
