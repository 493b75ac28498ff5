//! Prepare: settles the header, and rewrites the objects that it or the options change.
//!
//! Whatever changes the inside of a function happens here, so the later phases copy functions verbatim.

mod entries;
pub mod files;
pub mod header;
mod kept_names;
mod modes;
mod open_arrays;
mod payloads;
mod placeholders;
mod renames;
mod rewrite;
pub mod shadows;
mod strip;
mod upgrade;
mod workgroups;

use crate::graph::Graph;
use crate::load::Unit;
use crate::report::Report;
use crate::steps::Done;
use crate::{Options, debug_info, parallel};
use header::Header;
use rewrite::Rewrite;
use spvld_spv::wording::counted;
use std::sync::Arc;

pub fn prepare(mut units: Vec<Arc<Unit>>, options: &Options, report: &mut Report) -> Done<(Graph, Header)> {
    let version = header::choose_version(&units, options, report);
    let rewritten = rewrite_once(&mut units, report, |objects, report| {
        let imports = placeholders::cut(objects, options, report);
        renames::rename_entries(objects, options, report);
        let mut entries = entries::plan(objects, &imports, options, report);
        open_arrays::close(objects, &entries);
        payloads::renumber(objects);
        workgroups::confine(objects, &mut entries, version, options, report);
        entries::declare(objects, &entries);
        entries::separate(objects, options);
        upgrade::upgrade(objects, version, options, report);
        if options.strip_debug {
            parallel::map(objects.iter_mut().collect(), |object| strip::strip(object, options.create_library));
        }
        if options.create_library {
            objects.iter_mut().for_each(kept_names::say_glsl);
        }
    });
    let summary = format!("{} at SPIR-V {version}, {rewritten} rewritten first", counted(units.len(), "object"));
    let graph = Graph::new(units);
    let header = Header::unite(&graph, version, options, report);
    debug_info::report_faulty(&graph, report);
    Done { value: (graph, header), summary }
}

/// The second rewrite, which only the rare link with [`shadows::Disputed`] variables needs.
pub fn shadow(graph: &Graph, disputes: &[shadows::Disputed], report: &mut Report) -> Graph {
    let mut units = graph.units().to_vec();
    rewrite_once(&mut units, report, |objects, _| shadows::shadow(objects, disputes));
    Graph::new(units)
}

/// With only the pass that changes symbols, and whatever goes wrong.
pub fn for_symbols(mut units: Vec<Arc<Unit>>, options: &Options) -> Graph {
    rewrite_once(&mut units, &mut Report::default(), |objects, report| _ = placeholders::cut(objects, options, report));
    Graph::new(units)
}

/// Replaces each unit that `passes` edit with its copy. Returns how many those are.
fn rewrite_once(
    units: &mut [Arc<Unit>],
    report: &mut Report,
    passes: impl FnOnce(&mut [Rewrite], &mut Report),
) -> usize {
    let mut objects: Vec<_> = units.iter().enumerate().map(|(index, unit)| Rewrite::new(index, unit)).collect();
    passes(&mut objects, report);
    objects.retain(|object| object.editor.has_edits());
    let copies = parallel::map(objects, |object| (object.index, object.finish()));
    let count = copies.len();
    for (index, copy) in copies {
        match copy {
            Ok(unit) => units[index] = Arc::new(unit),
            Err(errors) => report.extend(errors),
        }
    }
    count
}
