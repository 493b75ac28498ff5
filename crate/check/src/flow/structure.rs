//! Structured control flow (specification, 2.11).
//!
//! One pass down the dominator tree gives each block its innermost construct. Each branch is then judged alone.

use crate::Context;
use crate::declarations::within_limit;
use crate::report::{Checked, Explain};
use hashbrown::HashMap;
use spvld_analysis::Flow;
use spvld_analysis::graph::{Dominators, Graph, Node};
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Version, view};

const NONE: Node = Node::NONE;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

/// Blocks, or [`NONE`].
#[derive(Clone, Copy, PartialEq)]
struct Construct {
    kind: Kind,
    /// The block with the merge instruction.
    header: Node,
    /// The first block: the header, a case's label or a continue target.
    entry: Node,
    /// The headers of the innermost loop and, within it, of the innermost switch.
    in_loop: Node,
    in_switch: Node,
    depth: u32,
}

const FUNCTION: Construct =
    Construct { kind: Kind::Function, header: NONE, entry: Node::ROOT, in_loop: NONE, in_switch: NONE, depth: 0 };

#[derive(Clone, Copy)]
struct Place {
    /// The construct around the block, not counting one that it heads.
    outer: Construct,
    /// The construct that its branches leave from.
    inner: Construct,
    /// The header whose merge block this is.
    merges: Node,
    /// The switch that names this as a case.
    case_of: Node,
    /// For a case, the one that falls into it.
    fallen_from: Node,
    /// For a loop header, the block that branches back.
    back_edge: Node,
    is_named: bool,
}

struct Structure<'s, 'a> {
    c: &'s Context<'a>,
    flow: &'s Flow<'s>,
    branches: &'s Graph,
    dominators: Dominators,
    places: Vec<Place>,
    /// From one case to another.
    falls: HashMap<Node, Node>,
}

pub fn check(c: &Context, flow: &Flow, branches: &Graph) -> Checked {
    let start = Place {
        outer: FUNCTION,
        inner: FUNCTION,
        merges: NONE,
        case_of: NONE,
        fallen_from: NONE,
        back_edge: NONE,
        is_named: false,
    };
    let (dominators, places) = (flow.graph(true).dominators(), vec![start; flow.blocks.len()]);
    let order: Vec<Node> = dominators.walk.postorder.iter().rev().copied().collect();
    let mut s = Structure { c, flow, branches, dominators, places, falls: HashMap::new() };
    flow.nodes().try_for_each(|block| s.claim_merge(block))?;
    order.iter().try_for_each(|&block| s.declares_choice(block).and_then(|()| s.place(block)))?;
    for &from in &order {
        branches.from(from).iter().try_for_each(|&to| s.branch(from, to))?;
    }
    order.iter().try_for_each(|&block| s.closes(block))
}

impl Structure<'_, '_> {
    fn name(&self, block: Node) -> String {
        super::blocks::name(self.c, self.flow, block)
    }

    fn at(&self, block: Node) -> Place {
        self.places[block]
    }

    /// The offset of the block's merge instruction, or else of its terminator.
    fn end(&self, block: Node) -> usize {
        let block = self.flow.blocks[block];
        block.header.map_or(block.terminator.offset, |header| header.offset)
    }

    fn named_by(&self, header: Node, label: impl Fn(view::Merge) -> Option<Id>) -> Node {
        let inst = self.flow.blocks.get(header.index()).and_then(|block| block.header);
        inst.and_then(label).and_then(|label| self.flow.defining(label)).unwrap_or(NONE)
    }

    fn merge(&self, header: Node) -> Node {
        self.named_by(header, |inst| Some(inst.merge()))
    }

    fn continue_target(&self, header: Node) -> Node {
        self.named_by(header, |inst| inst.continue_target())
    }

    fn claim_merge(&mut self, header: Node) -> Checked {
        let (merge, at) = (self.merge(header), self.end(header));
        if merge == NONE {
            return Ok(());
        }
        ensure!(
            merge != self.continue_target(header) && (merge != header || !self.dominators.walk.reaches(header)), STRUCTURED_FLOW, at,
            "the merge block {} is also the header or the continue target", self.name(merge);
            "name the block where the construct's paths meet again"
        );
        let other = std::mem::replace(&mut self.places[merge].merges, header);
        if other != NONE {
            let error = error!(
                STRUCTURED_FLOW, at, "{} is the merge block of two headers", self.name(merge);
                "give the inner construct a merge block of its own, which branches on"
            );
            return Err(error.also(self.end(other), "the other"));
        }
        Ok(())
    }

    /// A branch with two new ways to go has a selection merge. Breaks, continues and back edges are no new ways.
    fn declares_choice(&mut self, from: Node) -> Checked {
        let (block, targets) = (self.flow.blocks[from], self.branches.from(from));
        let is_selection = block.header.is_some_and(|header| header.op() == Op::SelectionMerge);
        let mut name = |to: Node| to != NONE && !std::mem::replace(&mut self.places[to].is_named, true);
        if let Some(header) = block.header {
            self.c.module.uses(header.0).filter_map(|(_, id)| self.flow.defining(id)).for_each(|to| _ = name(to));
        }
        let (op, at) = (block.terminator.op(), block.terminator.offset);
        let new_ways = if op == Op::Branch { 0 } else { targets.iter().filter(|&&to| name(to)).count() };
        ensure!(
            is_selection || op != Op::Switch && new_ways < 2, STRUCTURED_FLOW, at,
            "this {} does not say where its paths meet again", block.terminator.name();
            "put `OpSelectionMerge %merge None` right before it, in a block that heads no loop"
        );
        ensure!(
            op != Op::BranchConditional || targets[0] != targets[1] || self.c.version < Version::V1_6,
            BRANCH_TARGET, at,
            "from SPIR-V 1.6 the two targets of a branch differ";
            "use OpBranch"
        );
        Ok(())
    }

    /// Its dominator has been placed.
    fn place(&mut self, block: Node) -> Checked {
        let dominator = self.dominators.immediate[block];
        let around = if dominator == NONE { FUNCTION } else { self.at(dominator).inner };
        let outer = match dominator {
            NONE => FUNCTION,
            _ if self.merge(dominator) == block => self.at(dominator).outer,
            _ if self.continue_target(dominator) == block => Construct { kind: Kind::Continue, entry: block, ..around },
            _ if self.at(block).case_of == dominator => Construct { kind: Kind::Case, entry: block, ..around },
            _ => around,
        };
        let own = Construct { kind: Kind::Selection, header: block, entry: block, depth: outer.depth + 1, ..outer };
        let inst = self.flow.blocks[block];
        let inner = match inst.header.map(|header| header.op()) {
            None => outer,
            Some(Op::LoopMerge) => Construct { kind: Kind::Loop, in_loop: block, in_switch: NONE, ..own },
            _ if inst.terminator.op() == Op::Switch => Construct { kind: Kind::Switch, in_switch: block, ..own },
            _ => own,
        };
        self.places[block] = Place { outer, inner, ..self.at(block) };
        let Some(header) = inst.header else { return Ok(()) };
        within_limit(header.0, inner.depth as usize, 1023, "levels of nested control flow")?;
        let cases = if inner.kind == Kind::Switch { self.branches.from(block) } else { &[] };
        within_limit(inst.terminator, cases.len().saturating_sub(1), 16_383, "cases")?;
        cases.iter().for_each(|&case| self.places[case].case_of = block);
        for &part in [self.merge(block), self.continue_target(block)].iter().chain(cases) {
            ensure!(
                part == NONE || self.dominators.dominates(block, part), STRUCTURED_FLOW, header.offset,
                "{} belongs to the construct of {}, but can be reached without passing that header", self.name(part),
                self.name(block);
                "give the construct a block of its own here, which branches on"
            );
        }
        Ok(())
    }

    fn branch(&mut self, from: Node, to: Node) -> Checked {
        let (inside, at) = (self.at(from).inner, self.flow.blocks[from].terminator.offset);
        if self.dominators.walk.is_ancestor(to, from) {
            return self.back_edge(from, to, at);
        }
        let target = self.at(to).outer;
        let is_case_of_this = target.kind == Kind::Case && target.entry == to && target.header == inside.header;
        if target == inside || is_case_of_this && from == inside.header {
            return Ok(());
        }
        if is_case_of_this && inside.kind == Kind::Case {
            let fallen_from = std::mem::replace(&mut self.places[to].fallen_from, inside.entry);
            ensure!(
                [NONE, inside.entry].contains(&fallen_from), STRUCTURED_FLOW, at,
                "both {} and {} fall into the case {}", self.name(fallen_from), self.name(inside.entry), self.name(to);
                "only one case may fall into another"
            );
            let first = *self.falls.entry(inside.entry).or_insert(to);
            ensure!(
                first == to,
                STRUCTURED_FLOW,
                at,
                "the case {} falls into both {} and {}",
                self.name(inside.entry),
                self.name(first),
                self.name(to)
            );
            return Ok(());
        }
        let exits = [
            self.merge(inside.header),
            self.merge(inside.in_switch),
            self.merge(inside.in_loop),
            self.continue_target(inside.in_loop),
        ];
        if exits.contains(&to) {
            return Ok(());
        }
        let (verb, header) =
            if target.depth > inside.depth { ("into", target.header) } else { ("out of", inside.header) };
        let header = if header == NONE { from } else { header };
        let error = error!(
            STRUCTURED_FLOW, at,
            "the branch from {} to {} jumps {verb} the construct of {}", self.name(from), self.name(to),
            self.name(header);
            "a construct is entered at its header, and left by its merge block, a break or a continue"
        );
        Err(error.also(self.end(header), "the construct"))
    }

    fn back_edge(&mut self, from: Node, header: Node, at: usize) -> Checked {
        let (target, inside) = (self.continue_target(header), self.at(from).inner);
        ensure!(
            target != NONE, STRUCTURED_FLOW, at,
            "{} branches back to {}, which is no loop header", self.name(from), self.name(header);
            "declare the loop there, with `OpLoopMerge %merge %continue None`"
        );
        let is_continuing = inside.header == header && inside.entry == target && (target != header || from == header);
        ensure!(
            is_continuing, STRUCTURED_FLOW, at,
            "{} branches back to {} from outside that loop's continue construct", self.name(from), self.name(header);
            "branch to the continue target, {}", self.name(target)
        );
        let other = std::mem::replace(&mut self.places[header].back_edge, from);
        ensure!(
            other == NONE || other == from, STRUCTURED_FLOW, at,
            "both {} and {} branch back to {}", self.name(other), self.name(from), self.name(header);
            "a loop has one back edge"
        );
        Ok(())
    }

    /// What can be told only once every branch is known.
    fn closes(&mut self, block: Node) -> Checked {
        let (place, at, targets) = (self.at(block), self.end(block), self.branches.from(block));
        ensure!(
            self.continue_target(block) == NONE || place.back_edge != NONE, STRUCTURED_FLOW, at,
            "nothing branches back to the loop header {}", self.name(block);
            "end the continue construct with a branch to it"
        );
        let header = place.inner.in_loop;
        let start = self.continue_target(header);
        if start != NONE && start != header && self.dominators.dominates(start, block) {
            let is_last = self.at(header).back_edge == block;
            let leaves = |&to: &Node| to == header || to == self.merge(header);
            let fits =
                if is_last { targets.iter().all(leaves) } else { !targets.is_empty() && !targets.iter().any(leaves) };
            ensure!(
                fits, STRUCTURED_FLOW, at,
                "{} leaves the continue construct of {} early", self.name(block), self.name(header);
                "only its last block may branch, back to the header or to the loop's merge block"
            );
        }
        if place.inner.kind == Kind::Switch && place.inner.header == block { self.fall_order(block) } else { Ok(()) }
    }

    /// A case falls only into the next one that its switch lists; the default passes a fall on.
    fn fall_order(&self, switch: Node) -> Checked {
        let Some((&default, cases)) = self.branches.from(switch).split_first() else { return Ok(()) };
        let is_default_apart = !cases.contains(&default);
        let mut runs = cases.chunk_by(Node::eq).map(|run| run[0]).peekable();
        while let Some(case) = runs.next() {
            let into = self.falls.get(&case);
            let into = if into == Some(&default) && is_default_apart { self.falls.get(&default) } else { into };
            if let Some(&into) = into.filter(|&into| Some(into) != runs.peek()) {
                fail!(
                    STRUCTURED_FLOW, self.flow.blocks[switch ].terminator.offset,
                    "the case {} falls into {}, which the OpSwitch does not list next", self.name(case),
                    self.name(into);
                    "reorder the switch's targets"
                );
            }
        }
        Ok(())
    }
}
