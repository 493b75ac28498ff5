//! Mark: what the result keeps, and what it still exports or imports.

mod exports;
pub mod live;
mod undefined;

use crate::LinkError;
use crate::graph::{Classes, NodeId};
use crate::interfaces::entry_points::{self, Entry};
use crate::interfaces::workgroups;
use crate::linker::Link;
use crate::merge::signatures::Bridge;
use crate::report::Report;
use crate::steps::Done;
use hashbrown::HashSet;
use live::{Liveness, Roots};
use spvld_spv::Section;

pub struct Marked {
    pub live: Liveness,
    pub linkage: Linkage,
}

pub struct Linkage {
    /// The nodes that keep their `LinkageAttributes`.
    pub symbols: HashSet<NodeId>,
    /// The result has such a node, or no entry point.
    pub is_needed: bool,
}

pub fn mark(
    link: Link,
    classes: &Classes,
    entries: &[Entry],
    bridges: &[Bridge],
    report: &mut Report,
) -> Result<Done<Marked>, LinkError> {
    let Link { graph, symbols: table, options, .. } = link;
    // ARM's graphs have entry points of their own, which follow the functions.
    let has_graph = || graph.inputs().any(|input| input.unit.directives.iter().any(|it| it.0 == Section::Functions));
    let is_runnable = !entries.is_empty() || has_graph();
    let exports = exports::kept_exports(link, is_runnable, report);
    let roots = Roots {
        symbols: &exports,
        is_library: options.create_library,
        everything: options.no_gc || !is_runnable && !options.create_library,
    };
    let live = live::mark(graph, classes, table, bridges, roots);
    if !options.allow_partial_linkage {
        undefined::report_undefined(graph, table, &live, report);
    }
    entry_points::report_calls(link, classes, entries, &live, report);
    workgroups::report_matrices(graph, classes, entries, &live, report);
    report.stop_on_errors()?;
    let symbols = exports::linkage_that_stays(table, &exports, entries, &live, link.header);
    let linkage = Linkage { is_needed: !symbols.is_empty() || !is_runnable, symbols };
    Ok(Done { summary: live.summary(classes), value: Marked { live, linkage } })
}
