//! Finds inputs and outputs from different objects that start at different locations, yet share one.

use crate::codes;
use crate::graph::{Graph, NodeRef};
use crate::interfaces::entry_points::Entry;
use crate::interfaces::shapes::Shapes;
use crate::load::Slot;
use crate::report::Report;
use hashbrown::HashMap;
use spvld_analysis::locations::past_limit;
use spvld_spv::Diagnostic;

/// Reports the first overlap of each entry point whose interface the link added to.
pub fn report_overlaps(graph: &Graph, entries: &[Entry], report: &mut Report) {
    let mut shapes = Shapes::default();
    let has_location = |variable: NodeRef| {
        variable.variable().storage().is_input_or_output()
            && variable.slots().any(|slot| matches!(slot, Slot::Location(_)))
    };
    for entry in entries.iter().filter(|entry| entry.added().iter().any(|&added| has_location(graph.node(added)))) {
        let mut holders = HashMap::new();
        let variables = entry.variables.iter().map(|&variable| graph.node(variable)).enumerate();
        'entry: for (index, variable) in variables.filter(|&(_, variable)| has_location(variable)) {
            let Some(types) = shapes.of(variable) else { return report.extend(shapes.past_limit()) };
            let parts = types.io_parts(entry.declared.model(), variable.variable());
            let parts: Vec<_> = parts.iter().map(|part| (part, types.cells(part))).collect();
            let warning = parts
                .iter()
                .find_map(|(part, cells)| past_limit(part.io.location, types.locations(part.ty), cells.len()));
            report.extend(warning.map(|warning| warning.at(variable.place(), "")));
            for seat in parts.iter().flat_map(|(part, cells)| part.seats(cells)) {
                let holder = *holders.entry(seat).or_insert(variable);
                if holder.id != variable.id && index >= entry.listed {
                    report.push(overlap(entry, variable, holder, seat.location));
                    break 'entry;
                }
            }
        }
    }
}

fn overlap(entry: &Entry, a: NodeRef, b: NodeRef, location: u32) -> Diagnostic {
    let message = format!(
        "{} reaches two variables that overlap at {} location {location}: {} in {} and {} in {}",
        entry.declared.title(),
        a.variable().storage(),
        a.label(),
        a.input.name(),
        b.label(),
        b.input.name()
    );
    let error = Diagnostic::error(codes::SLOT_CONFLICT, message);
    error.at(a.place(), a.signature().type_name()).at(b.place(), b.signature().type_name())
}
