//! The symbols that the result still exports or imports.

use crate::codes;
use crate::graph::NodeId;
use crate::interfaces::entry_points::Entry;
use crate::linker::Link;
use crate::load::{Kind, Linkage};
use crate::mark::live::{Liveness, Root};
use crate::prepare::header::Header;
use crate::report::Report;
use crate::resolve::SymbolTable;
use hashbrown::HashSet;
use spvld_spv::Diagnostic;

/// The definitions that the result exports. With no entry point, they are all that it has to offer.
pub fn kept_exports(
    Link { graph, symbols: table, options, .. }: Link,
    is_runnable: bool,
    report: &mut Report,
) -> Vec<(NodeId, Root)> {
    let mut exports = Vec::new();
    for name in &options.keep {
        let before = exports.len();
        exports.extend(table.definitions(name).map(|definition| (definition.node, Root::Keep)));
        if exports.len() == before {
            report.push(Diagnostic::error(codes::UNMATCHED_OPTION, format!("--keep: no object exports `{name}`")));
        }
    }
    // The host asks for such a function by its symbol.
    let addressed = table.chosen().map(|it| graph.node(it.node)).filter(|it| it.kind == Kind::Function && it.is_root);
    exports.extend(addressed.map(|function| (function.id, Root::Addressed)));
    if options.create_library || !is_runnable {
        exports
            .extend(table.chosen().filter(|chosen| chosen.linkage.defines()).map(|chosen| (chosen.node, Root::Export)));
    }
    exports
}

/// Only OpenCL imports its built-ins, and an entry point may not have linkage.
pub fn linkage_that_stays(
    table: &SymbolTable,
    exports: &[(NodeId, Root)],
    entries: &[Entry],
    live: &Liveness,
    header: Header,
) -> HashSet<NodeId> {
    let open = table.chosen().filter(|chosen| chosen.linkage == Linkage::Import);
    let built_ins =
        table.mentions.iter().copied().filter(|mention| mention.linkage == Linkage::BuiltIn && header.is_kernel());
    let nodes = open.chain(built_ins).map(|mention| mention.node).chain(exports.iter().map(|export| export.0));
    let mut symbols: HashSet<_> = nodes.filter(|&node| live.is_live(node)).collect();
    for entry in entries.iter().filter(|entry| table.linkage_of(entry.function).is_some_and(Linkage::defines)) {
        symbols.remove(&entry.function);
    }
    symbols
}
