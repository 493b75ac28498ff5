//! Which entry point feeds which, and how well (Vulkan, "Interface Matching").

use super::model::{Connection, EntryPoint, Varying, Wire, WireState};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::stages::{CONTROL, EVALUATION, FRAGMENT, GEOMETRY, MESH, Stages, VERTEX};
use spvld_spv::limits::MAX_NEIGHBOURS;

/// Each stage with those that can feed it, nearest first. Mesh shaders feed fragment shaders too.
const FEEDERS: [(Stages, &[Stages]); 4] = [
    (CONTROL, &[VERTEX]),
    (EVALUATION, &[CONTROL]),
    (GEOMETRY, &[EVALUATION, VERTEX]),
    (FRAGMENT, &[GEOMETRY, EVALUATION, VERTEX]),
];

/// A module does not say which entry points form a pipeline, so each is paired with the one that fits it best.
pub(super) fn connect(entries: &[EntryPoint]) -> Vec<Connection> {
    let is_of = |entry: &EntryPoint, stages: Stages| entry.model.known().is_some() && stages.contains(entry.model);
    let of_stages = |stages| {
        (0..entries.len()).filter(|&at| !entries[at].truncated && is_of(&entries[at], stages)).collect::<Vec<_>>()
    };
    let mut connections = Vec::new();
    for (stage, feeders) in FEEDERS {
        let nearest = feeders.iter().find(|&&feeder| entries.iter().any(|entry| is_of(entry, feeder)));
        let producers = nearest.unwrap_or(&Stages::NONE).or(if stage == FRAGMENT { MESH } else { Stages::NONE });
        connections.extend(pair(entries, &of_stages(producers), &of_stages(stage)));
    }
    connections
}

fn pair(entries: &[EntryPoint], producers: &[usize], consumers: &[usize]) -> Vec<Connection> {
    let connection = |from, to, untried| Connection { from, to, untried, wires: wires(&entries[from], &entries[to]) };
    let mut all = Vec::new();
    let mut is_paired = vec![false; entries.len()];
    for (rank, &to) in consumers.iter().enumerate() {
        let tried = candidates(producers, to, rank);
        let best = tried.iter().map(|&from| connection(from, to, producers.len() - tried.len())).min_by_key(cost);
        all.extend(best.inspect(|best| is_paired[best.from] = true));
    }
    for (rank, &from) in producers.iter().enumerate() {
        // One with no outputs of its own, as in a depth pass, needs no partner.
        if !is_paired[from] && entries[from].outputs.iter().any(|output| output.location.is_some()) {
            let tried = candidates(consumers, from, rank);
            all.extend(tried.iter().map(|&to| connection(from, to, consumers.len() - tried.len())).min_by_key(cost));
        }
    }
    all
}

/// Those of `others` that stand near `entry`, and the one with the same rank in its stage.
fn candidates(others: &[usize], entry: usize, rank: usize) -> Vec<usize> {
    let (before, after) = others.split_at(others.partition_point(|&other| other < entry));
    let near = before.iter().rev().take(MAX_NEIGHBOURS).chain(after.iter().take(MAX_NEIGHBOURS));
    let (all, mut seen) =
        (others.get(rank).into_iter().chain(near).chain(others.iter().take(MAX_NEIGHBOURS)), HashSet::new());
    all.copied().filter(|&other| seen.insert(other)).collect()
}

fn cost(connection: &Connection) -> (usize, usize) {
    let count = |state| connection.wires.iter().filter(|wire| wire.state == state).count();
    (count(WireState::Mismatched) + count(WireState::Unwritten), count(WireState::Unread))
}

impl Varying {
    /// The location and number of each component that it fills.
    pub(super) fn components(&self) -> impl Iterator<Item = (u32, u32)> {
        self.cells.iter().flat_map(|cell| (0..cell.count).map(|index| (cell.location, cell.component + index)))
    }
}

fn wires(from: &EntryPoint, to: &EntryPoint) -> Vec<Wire> {
    let mut writers = HashMap::new();
    for (index, output) in from.outputs.iter().enumerate() {
        writers.extend(output.components().map(|at| ((output.matching.is_patch, at), index)));
    }
    let position = from.outputs.iter().position(|output| output.matching.is_position);
    let mut wires = Vec::new();
    let mut is_read = vec![false; from.outputs.len()];
    for (index, input) in to.inputs.iter().enumerate() {
        let writer = |is_patch| input.components().find_map(|at| writers.get(&(is_patch, at)).copied());
        let output = match input.builtin {
            _ if input.matching.is_position && input.used => position,
            None if input.location.is_some() => {
                writer(input.matching.is_patch).or_else(|| writer(!input.matching.is_patch))
            }
            _ => continue,
        };
        let overlapped = input.components().filter_map(|at| writers.get(&(input.matching.is_patch, at)).copied());
        overlapped.chain(output).for_each(|output| is_read[output] = true);
        let state = output.map_or(WireState::Unwritten, |output| compare(&from.outputs[output], input));
        wires.push(Wire { output, input: Some(index), state });
    }
    let is_unread = |&index: &usize| {
        let output = &from.outputs[index];
        !is_read[index] && output.location.is_some() && !output.matching.is_captured
    };
    let unread = (0..from.outputs.len()).filter(is_unread);
    wires.extend(unread.map(|output| Wire { output: Some(output), input: None, state: WireState::Unread }));
    wires
}

fn compare(output: &Varying, input: &Varying) -> WireState {
    let (written, read) = (output.matching, input.matching);
    let place = |it: &Varying| (it.location, it.component, it.matching.is_patch, it.matching.is_per_primitive);
    let is_narrowed =
        written.vector.zip(read.vector).is_some_and(|(wide, narrow)| wide.0 == narrow.0 && wide.1 > narrow.1);
    if place(output) != place(input) || written.shape != read.shape && !is_narrowed {
        WireState::Mismatched
    } else if input.used && !output.used {
        WireState::Unwritten
    } else if is_narrowed {
        WireState::Narrowed
    } else {
        WireState::Matched
    }
}
