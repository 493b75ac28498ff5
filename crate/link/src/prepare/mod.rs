//! Rewrites the objects that the options or the link's version change, before the link proper.

mod entries;
mod modes;
mod open_arrays;
mod placeholders;
mod strip;
mod upgrade;
mod workgroups;

pub use placeholders::cut_placeholders;

use crate::Options;
use crate::loaded::placed_in;
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::Unit;
use spvld_spv::Version;
use std::sync::Arc;

/// Returns how many objects changed.
pub fn prepare(units: &mut [Arc<Unit>], version: Version, options: &Options, report: &mut Report) -> usize {
    let before: Vec<_> = units.iter().map(Arc::as_ptr).collect();
    cut_placeholders(units, options, report);
    entries::rename(units, options, report);
    entries::add(units, options, report);
    open_arrays::close(units, report);
    workgroups::confine(units, version, options, report);
    upgrade::upgrade(units, version, report);
    if options.strip_debug {
        for index in 0..units.len() {
            rewrite(units, index, report, strip::strip);
        }
    }
    units.iter().zip(before).filter(|&(unit, before)| Arc::as_ptr(unit) != before).count()
}

/// Replaces unit `index` with the copy that `edit` writes.
fn rewrite(units: &mut [Arc<Unit>], index: usize, report: &mut Report, edit: impl FnOnce(&Unit, &mut Rewriter)) {
    let mut copy = Rewriter::new(&units[index]);
    edit(&units[index], &mut copy);
    match copy.finish() {
        Ok(unit) => units[index] = Arc::new(unit),
        Err(errors) => report.extend(placed_in(index, errors)),
    }
}
