//! Interfaces: what each entry point reaches, which variables become one, and what the entry point must list.

pub mod disputes;
pub mod entry_points;
mod feedback;
mod novelty;
mod overlaps;
pub mod reach;
mod shapes;
mod stage_rules;
pub mod supply;
mod variables;
pub mod workgroups;

use crate::graph::Classes;
use crate::linker::Link;
use crate::report::Report;
use crate::steps::Done;
use crate::write::features::Features;
use crate::{codes, glsl};
use entry_points::{Entry, LinkedModes};
use novelty::Novelty;
use spvld_spv::wording::counted;
use supply::Supplied;

/// What the result offers, and what it asks for.
pub struct Interfaces<'a> {
    pub entries: Vec<Entry<'a>>,
    pub features: Features<'a>,
}

pub struct Reached<'a> {
    interfaces: Interfaces<'a>,
    modes: LinkedModes<'a>,
    report: Report,
}

/// What the rules about reached code go by.
pub struct Context<'c, 'a> {
    link: Link<'a>,
    classes: &'c Classes,
    modes: &'c LinkedModes<'a>,
    novelty: Novelty,
}

/// The part that needs only symbols to be resolved.
pub fn reach<'a>(link: Link<'a>, classes: &Classes) -> Reached<'a> {
    let (mut report, modes) = (Report::default(), LinkedModes::new(link.graph, classes));
    let mut entries = entry_points::collect(link.graph, classes, &mut report);
    let cx = Context { link, classes, modes: &modes, novelty: Novelty::new(link, classes, &entries) };
    if reach::add_reached(link, classes, &mut entries, &mut report) {
        for entry in &mut entries {
            entry.met =
                entry.added().iter().copied().filter(|&it| cx.novelty.is_new(entry, link.graph.node(it))).collect();
        }
        stage_rules::report_misfits(&cx, &entries, &mut report);
        workgroups::report_sizes(&cx, &entries, &mut report);
    }
    Reached { interfaces: Interfaces { entries, features: Features::unite(link.graph, link.header) }, modes, report }
}

/// The part that needs types to be merged too.
pub fn settle<'a>(
    link: Link<'a>,
    classes: &mut Classes,
    reached: Reached<'a>,
    report: &mut Report,
) -> Done<(Interfaces<'a>, Supplied)> {
    let Reached { mut interfaces, modes, report: of_reaching } = reached;
    report.extend(of_reaching.into_diagnostics());
    let shared = counted(variables::share(link, classes, &interfaces.entries, report), "variable");
    let supplied = supply::supply(link, classes, &mut interfaces, &modes, report);
    let entries = &mut interfaces.entries;
    let agree = !report.has(codes::SLOT_CONFLICT) && !report.has(codes::MEMBER_ORDER);
    if agree {
        workgroups::report_blocks(link.graph, classes, entries, report);
        glsl::check(link, classes, entries, report);
    }
    entries.iter_mut().for_each(|entry| entry.settle(link, classes, report));
    if agree {
        overlaps::report_overlaps(link.graph, entries, report);
    }
    let added: usize = entries.iter().map(|entry| entry.added().len()).sum();
    let summary = format!("{}, {shared} shared, {added} added to interfaces", counted(entries.len(), "entry point"));
    Done { value: (interfaces, supplied), summary }
}
