//! What is wrong in a link of GLSL objects, though SPIR-V allows it.

mod forgotten;
mod unwritten;

use crate::graph::{Classes, NodeRef};
use crate::interfaces::entry_points::Entry;
use crate::interfaces::reach::Walker;
use crate::linker::Link;
use crate::load::{Dialect, Kind};
use crate::report::Report;

/// A GLSL function, with the first entry point that reaches it.
type Reached<'e, 'a> = (NodeRef<'a>, &'e Entry<'a>);

/// `classes` hold the variables that became one.
pub fn check<'a>(link: Link<'a>, classes: &Classes, entries: &[Entry<'a>], report: &mut Report) {
    let graph = link.graph;
    if entries.is_empty() || graph.inputs().all(|input| input.unit.dialect != Dialect::GlslLibrary) {
        return;
    }
    let (mut walker, mut order, mut reached) = (Walker::new(graph, classes), Vec::new(), Vec::<Reached>::new());
    for entry in entries {
        walker.search(entry.function, &mut order);
        let nodes = order.drain(..).map(|node| graph.node(node));
        reached.extend(
            nodes.filter(|it| it.kind == Kind::Function && it.input.unit.dialect.is_glsl()).map(|it| (it, entry)),
        );
    }
    forgotten::report(link, classes, &reached, report);
    unwritten::report(link, classes, &reached, report);
}
