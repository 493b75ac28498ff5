//! Looks ahead for integer inputs that both a vertex and a fragment shader reach through the link.

use super::entry_points::{self, Entry};
use super::{reach, supply};
use crate::graph::{Graph, Input, NodeId, NodeRef};
use crate::linker::Link;
use crate::prepare::header::Header;
use crate::prepare::shadows::{Disputed, Reader};
use crate::report::Report;
use crate::{Options, resolve};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::stages;
use spvld_spv::spirv::ExecutionModel::{self, Fragment, Vertex};

/// In input order. None where a later link could bring a reader that would not fill the shadow.
pub fn find(graph: &Graph, header: Header, options: &Options) -> Vec<Disputed> {
    let has = |stage: ExecutionModel| {
        graph.inputs().any(|input| input.unit.entry_points().any(|entry| entry.model() == stage))
    };
    let is_candidate = |input: Input| {
        !input.unit.symbols.is_empty() && input.unit.slots.iter().any(|&(it, _)| supply::needs_flat(input.node(it)))
    };
    let is_finished = !options.create_library && options.keep.is_empty();
    if !is_finished || !has(Vertex) || !has(Fragment) || !graph.inputs().any(is_candidate) {
        return Vec::new();
    }
    // The link proper reports whatever goes wrong here.
    let report = &mut Report::default();
    let (symbols, classes) = resolve::resolve(graph, report).value;
    let mut entries = entry_points::collect(graph, &classes, report);
    reach::add_reached(Link { graph, symbols: &symbols, header, options }, &classes, &mut entries, report);
    let mut readers: HashMap<NodeId, Vec<&Entry>> = HashMap::new();
    for entry in &entries {
        let inputs = entry.added().iter().filter(|&&variable| supply::needs_flat(graph.node(variable)));
        inputs.for_each(|&variable| readers.entry(variable).or_default().push(entry));
    }
    let disputed = |variable: NodeRef| {
        let entries = readers.get(&variable.id)?;
        let is_read_by = |stage: ExecutionModel| entries.iter().any(|entry| entry.declared.model() == stage);
        // A ray shader's built-ins may change while it runs, and a copy would not.
        let may_change = entries.iter().any(|entry| stages::RAY.contains(entry.declared.model()));
        let is_plain = symbols.linkage_of(variable.id).is_none() && !variable.input.module().has_groups();
        let functions: HashSet<_> = entries.iter().map(|entry| entry.function).collect();
        if !is_read_by(Vertex) || !is_read_by(Fragment) || may_change || !is_plain || functions.len() < entries.len() {
            return None;
        }
        let reader = |entry: &&Entry| {
            let function = graph.node(entry.function);
            Reader {
                object: function.input.index,
                function: function.result(),
                is_fragment: entry.declared.model() == Fragment,
            }
        };
        Some(Disputed {
            object: variable.input.index,
            variable: variable.result(),
            readers: entries.iter().map(reader).collect(),
        })
    };
    graph.nodes().filter_map(disputed).collect()
}
