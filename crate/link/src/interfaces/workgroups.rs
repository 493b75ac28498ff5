//! What an entry point's workgroups mean for another object's code: their size, and their memory.

use super::Context;
use super::entry_points::Entry;
use super::reach::walk_groups;
use crate::codes;
use crate::graph::{Classes, Graph, Input, NodeRef};
use crate::load::size::{Size, possible_sizes};
use crate::load::{Dialect, Kind};
use crate::mark::live::Liveness;
use crate::options::has_workgroups;
use crate::report::Report;
use hashbrown::{HashMap, HashSet};
use spvld_analysis::{demands, stages};
use spvld_spv::Diagnostic;
use spvld_spv::spirv::{Capability, Op, StorageClass};

/// Refuses code that takes the workgroup for another size than it has.
pub fn report_sizes(cx: &Context, entries: &[Entry], report: &mut Report) {
    let graph = cx.link.graph;
    let sized: Vec<_> = graph.inputs().filter(|input| input.unit.declared_size.is_some()).collect();
    let built_in = sized.iter().find_map(|input| Some(Size::of_constant(input.module(), input.unit.workgroup_size?)));
    let size_of = |entry: &Entry| built_in.unwrap_or_else(|| cx.modes.size(entry.function));
    let runs = entries.iter().filter(|entry| !sized.is_empty() && stages::WORKGROUP.contains(entry.declared.model()));
    let differing = |size: Size| {
        let differing: HashSet<_> =
            sized.iter().filter(|&&input| contradicts(input, size)).map(|it| it.index).collect();
        Some(differing).filter(|differing| !differing.is_empty())
    };
    walk_groups(
        cx,
        runs.filter_map(|entry| Some((size_of(entry)?, entry))),
        differing,
        |size, differing, entry, node| {
            // glslang folds a fixed `gl_WorkGroupSize.x` into the code, where nothing shows it.
            let may_be_folded = node.kind == Kind::Function && node.input.unit.dialect == Dialect::GlslLibrary;
            let is_size =
                || node.input.unit.declared_size.is_some_and(|it| node.input.node_of(it.constant).id == node.id);
            if differing.contains(&node.input.index) && (may_be_folded || is_size()) {
                differing.remove(&node.input.index);
                report.extend(contradiction(entry, size, node.input));
            }
            !differing.is_empty() && !report.is_full()
        },
    );
}

fn contradicts(input: Input, size: Size) -> bool {
    match input.unit.declared_size {
        Some(declared) if declared.is_guessed => possible_sizes(input.unit).all(|(_, possible)| possible != size),
        Some(declared) => declared.size != Some(size),
        None => false,
    }
}

fn contradiction(entry: &Entry, size: Size, input: Input) -> Option<Diagnostic> {
    let declared = input.unit.declared_size?;
    let theirs = declared.size.map_or("a computed size".into(), |size| size.to_string());
    let message = format!(
        "{} runs in workgroups of {size}, but reaches code that {} compiled for {theirs}",
        entry.declared.title(),
        input.name()
    );
    let error =
        Diagnostic::error(codes::CONTRADICTORY_SIZE, message).at(input.node_of(declared.constant).place(), theirs);
    let error = error.at(entry.place(), size.to_string());
    Some(match declared.is_guessed {
        true => error.note(
            "at SPIR-V 1.6 glslang does not mark which constant is the size; declare the entry point's local_size in the library too",
        ),
        false => error,
    })
}

/// Refuses a type that needs workgroups, where the result keeps it beside an entry point that has none.
pub fn report_matrices(graph: &Graph, classes: &Classes, entries: &[Entry], live: &Liveness, report: &mut Report) {
    let Some(entry) = entries.iter().find(|entry| !has_workgroups(entry.declared.model())) else { return };
    let others =
        graph.inputs().filter(|it| it.index != entry.input.index && it.module().contains(Op::TypeCooperativeMatrixKHR));
    let mut types = others.flat_map(Input::nodes).filter(|it| it.kind == Kind::Type && live.is_live(classes.of(it.id)));
    if let Some(ty) = types.find(|ty| demands::spans_workgroup(ty.input.module(), ty.inst())) {
        let message = format!(
            "{} cannot be in a module with a cooperative matrix of {} that spans a workgroup",
            entry.declared.title(),
            ty.input.name()
        );
        let error = Diagnostic::error(codes::WRONG_STAGE, message).at(ty.place(), "");
        report.push(
            error.at(entry.place(), "has no workgroups").note("link them into separate modules, or use Subgroup scope"),
        );
    }
}

/// A Workgroup block lies over every other Workgroup variable of its entry point, so one object must know them all.
///
/// `entries` still have their variables as the objects declare them.
pub fn report_blocks(graph: &Graph, classes: &Classes, entries: &[Entry], report: &mut Report) {
    let may_have_blocks = |input: Input| input.unit.capability(Capability::WorkgroupMemoryExplicitLayoutKHR).is_some();
    if entries.iter().all(|entry| entry.met.is_empty()) || !graph.inputs().any(may_have_blocks) {
        return;
    }
    let is_shared =
        |node: &NodeRef| node.kind == Kind::Variable && node.variable().storage() == StorageClass::Workgroup;
    let mut declarers: HashMap<_, HashSet<usize>> = HashMap::new();
    graph
        .nodes()
        .filter(is_shared)
        .for_each(|it| _ = declarers.entry(classes.of(it.id)).or_default().insert(it.input.index));
    for entry in entries.iter().filter(|entry| !entry.met.is_empty()) {
        let shared: Vec<_> = entry.variables.iter().map(|&variable| graph.node(variable)).filter(is_shared).collect();
        let Some(&block) = shared.iter().find(|it| demands::is_workgroup_block(it.input.module(), it.variable()))
        else {
            continue;
        };
        let stranger = |&input: &usize| shared.iter().find(|it| !declarers[&classes.of(it.id)].contains(&input));
        let is_known_to_one = declarers[&classes.of(block.id)].iter().any(|input| stranger(input).is_none());
        let Some(other) = stranger(&block.input.index).filter(|_| !is_known_to_one) else { continue };
        let message = format!(
            "{} reaches the Workgroup block {} of {} and {} of {}, which would share their storage",
            entry.declared.title(),
            block.label(),
            block.input.name(),
            other.label(),
            other.input.name()
        );
        report.push(Diagnostic::error(codes::WORKGROUP_BLOCK, message).at(block.place(), "").at(other.place(), ""));
    }
}
