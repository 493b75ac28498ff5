//! Graphs small enough to draw: what an instruction depends on.

use crate::subject::Subject;
use crate::{Inspection, Spot};
use serde::Serialize;
use spvld_spv::{Inst, spirv::Op};

/// More would not be readable, nor laid out within a frame.
pub(crate) const MAX_NODES: usize = 20;
pub(crate) const MAX_EDGES: usize = 32;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// How many objects or dependencies were left out.
    pub omitted: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Node {
    pub title: String,
    pub detail: String,
    /// The input whose colour it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Spot>,
    pub is_fault: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

impl Inspection {
    /// The definitions that an instruction refers to, and theirs in turn, nearest first.
    pub fn dependencies(&self, spot: Spot) -> Graph {
        let mut graph = Graph::default();
        let Some(subject) = self.subject(spot.object) else { return graph };
        let mut met: Vec<Inst> =
            spot.word_in(&subject.object).and_then(|word| subject.module().inst_containing(word)).into_iter().collect();
        let mut from = 0;
        while let Some(&inst) = met.get(from) {
            for needed in needs(subject, inst, from == 0) {
                let to = met.iter().position(|other| other.offset == needed.offset).unwrap_or(met.len());
                if to == MAX_NODES || graph.edges.len() == MAX_EDGES {
                    graph.omitted += 1;
                } else if to != from && !graph.edges.iter().any(|edge| (edge.from, edge.to) == (from, to)) {
                    met.extend((to == met.len()).then_some(needed));
                    graph.edges.push(Edge { from, to, label: String::new() });
                }
            }
            from += 1;
        }
        graph.nodes.extend(met.into_iter().map(|inst| {
            let found = self.reference(spot.object, subject, inst, |_, inst| inst.name().into());
            let (title, detail) =
                if found.label.is_empty() { (found.what, String::new()) } else { (found.label, found.what) };
            Node { title, detail, object: found.origin, target: Some(found.target), is_fault: false }
        }));
        graph
    }
}

/// For a function, the functions and globals that its body uses. Only the root brings its result type, which would
/// otherwise tie every value to the same few nodes.
fn needs<'a>(subject: &'a Subject, inst: Inst<'a>, is_root: bool) -> Vec<Inst<'a>> {
    let module = subject.module();
    let definitions = |inst| module.uses(inst).filter_map(|(index, id)| Some((index, module.def(id)?)));
    match module.function_containing(inst.offset).filter(|_| inst.op() == Op::Function) {
        Some(function) => {
            let used = module.insts_in(function.range()).flat_map(definitions).map(|(_, used)| used);
            used.filter(|used| {
                !function.range().contains(&used.offset) && (used.op() == Op::Function || used.is_variable())
            })
            .collect()
        }
        None => definitions(inst)
            .filter(|&(index, _)| is_root || index > 1 || inst.result_type().is_none())
            .map(|(_, used)| used)
            .collect(),
    }
}
