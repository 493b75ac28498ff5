//! Interfaces: what each entry point reaches, which variables become one, and what the entry point must list.

pub mod entry_points;
mod overlaps;
mod reach;
mod stage_rules;
mod variables;

use crate::codes;
use crate::graph::Classes;
use crate::linker::Link;
use crate::report::Report;
use crate::steps::Done;
use crate::write::features::Features;
use entry_points::{Entry, LinkedModes};
use spvld_spv::wording::counted;

/// What the result offers, and what it asks for.
pub struct Interfaces<'a> {
    pub entries: Vec<Entry<'a>>,
    pub features: Features<'a>,
}

pub struct Reached<'a> {
    interfaces: Interfaces<'a>,
    modes: LinkedModes,
    report: Report,
}

/// The part that needs only symbols to be resolved.
pub fn reach<'a>(link: Link<'a>, classes: &Classes) -> Reached<'a> {
    let (mut report, modes) = (Report::default(), LinkedModes::new(link.graph, classes));
    let mut entries = entry_points::collect(link.graph, classes, &mut report);
    reach::add_reached(link, classes, &mut entries, &mut report);
    stage_rules::report_misfits(link, classes, &entries, &modes, &mut report);
    Reached { interfaces: Interfaces { entries, features: Features::unite(link.graph, link.header) }, modes, report }
}

/// The part that needs types to be merged too.
pub fn settle<'a>(
    link: Link<'a>,
    classes: &mut Classes,
    reached: Reached<'a>,
    report: &mut Report,
) -> Done<Interfaces<'a>> {
    let Reached { mut interfaces, modes, report: of_reaching } = reached;
    report.extend(of_reaching.into_diagnostics());
    let entries = &mut interfaces.entries;
    let shared = counted(variables::share(link, classes, entries, report), "variable");
    entries.iter_mut().for_each(|entry| entry.settle(link, classes, &modes, report));
    if !report.has(codes::SLOT_CONFLICT) {
        overlaps::report_overlaps(link.graph, entries, report);
    }
    let added: usize = entries.iter().map(|entry| entry.added().len()).sum();
    let summary = format!("{}, {shared} shared, {added} added to interfaces", counted(entries.len(), "entry point"));
    Done { value: interfaces, summary }
}
