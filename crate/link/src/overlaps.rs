//! Finds inputs and outputs from different objects that start at different locations, yet share one.

use crate::codes;
use crate::entry_points::Entry;
use crate::graph::{Graph, NodeRef};
use crate::report::Report;
use crate::unit::Slot;
use hashbrown::HashMap;
use spvld_reflect::Types;
use spvld_spv::Diagnostic;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::Decoration;

/// Reports the first overlap of each entry point whose interface the link added to.
pub fn report_overlaps(graph: &Graph, entries: &[Entry], report: &mut Report) {
    let mut types = HashMap::new();
    for entry in entries.iter().filter(|entry| entry.variables.len() > entry.listed) {
        let has_location = |variable: &NodeRef| variable.slots().any(|slot| matches!(slot, Slot::Location { .. }));
        let variables = entry.variables.iter().map(|&variable| graph.node(variable)).enumerate();
        let variables: Vec<_> =
            variables.filter(|(_, variable)| has_location(variable) && variable.is_input_or_output()).collect();
        if variables.last().is_none_or(|&(index, _)| index < entry.listed) {
            continue;
        }
        let mut holders = HashMap::new();
        'entry: for (index, variable) in variables {
            let (input, class) = (variable.input, variable.inst().word(3));
            let types = types.entry(input.index).or_insert_with(|| Types::new(input.module()));
            for part in types.io_parts(entry.declared.model(), variable.inst()) {
                let space = (class, part.io.index.unwrap_or(0), part.io.has(Decoration::Patch));
                let cells = types.cells(&part);
                for at in cells
                    .iter()
                    .flat_map(|cell| (cell.component..cell.component + cell.count).map(|at| (cell.location, at)))
                {
                    let holder = *holders.entry((space, at)).or_insert(variable);
                    if holder.id != variable.id && index >= entry.listed {
                        report.push(overlap(entry, variable, holder, at.0));
                        break 'entry;
                    }
                }
            }
        }
    }
}

fn overlap(entry: &Entry, a: NodeRef, b: NodeRef, location: u32) -> Diagnostic {
    let message = format!(
        "{} reaches two variables that overlap at {} location {location}: {} in {} and {} in {}",
        entry.declared.title(),
        EnumId::STORAGE_CLASS.name_of(a.inst().word(3)),
        a.label(),
        a.input.name(),
        b.label(),
        b.input.name()
    );
    let error = Diagnostic::error(codes::SLOT_CONFLICT, message);
    error.at(a.place(), a.signature().type_name()).at(b.place(), b.signature().type_name())
}
