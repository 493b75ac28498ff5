//! Which code and variables are under an entry point only through this link. The rest was its compiler's to get right.

use super::entry_points::Entry;
use super::reach::Walker;
use crate::graph::{Classes, NodeId, NodeRef};
use crate::linker::Link;
use hashbrown::HashSet;

pub struct Novelty {
    /// What other objects can call or use in objects with entry points, so that a path may leave one and come back.
    lent: HashSet<NodeId>,
    has_new_entries: bool,
}

impl Novelty {
    pub fn new(link: Link, classes: &Classes, entries: &[Entry]) -> Self {
        let mut has_entries = vec![false; link.graph.inputs().len()];
        entries.iter().for_each(|entry| has_entries[entry.input.index] = true);
        let chosen = link.symbols.redirects().map(|(_, chosen)| chosen.node).filter(|_| !entries.is_empty());
        let mut roots = chosen.filter(|&node| has_entries[link.graph.node(node).input.index]).peekable();
        let mut lent = Vec::new();
        if roots.peek().is_some() {
            let mut walker = Walker::new(link.graph, classes);
            roots.for_each(|root| walker.search(root, &mut lent));
        }
        lent.retain(|&node| has_entries[link.graph.node(node).input.index]);
        Self { lent: lent.into_iter().collect(), has_new_entries: !link.options.entries.is_empty() }
    }

    /// For a node that `entry` reaches.
    pub fn is_new(&self, entry: &Entry, node: NodeRef) -> bool {
        self.has_new_entries || node.input.index != entry.input.index || self.lent.contains(&node.id)
    }
}
