//! Which entry point feeds which, and how well (Vulkan, "Interface Matching").

use super::model::{Connection, EntryPoint, Varying, Wire, WireState};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::stages::{CONTROL, EVALUATION, FRAGMENT, GEOMETRY, MESH, Stages, VERTEX};
use spvld_spv::limits::{MAX_INTERFACE_ITEMS, MAX_NEIGHBOURS};

/// One entry point may be the partner of all others, so its variables and locations count again for each try.
const MAX_STEPS: usize = 4 * MAX_INTERFACE_ITEMS;

/// Each stage with those that can feed it, nearest first. Mesh shaders feed fragment shaders too.
const FEEDERS: [(Stages, &[Stages]); 4] = [
    (CONTROL, &[VERTEX]),
    (EVALUATION, &[CONTROL]),
    (GEOMETRY, &[EVALUATION, VERTEX]),
    (FRAGMENT, &[GEOMETRY, EVALUATION, VERTEX]),
];

#[derive(Default)]
pub(super) struct Pairing {
    pub connections: Vec<Connection>,
    /// The entry point at which the steps ran out.
    pub stopped_at: Option<usize>,
    steps: usize,
}

/// A module does not say which entry points form a pipeline, so each is paired with the one that fits it best.
pub(super) fn connect(entries: &[EntryPoint]) -> Pairing {
    let is_of = |entry: &EntryPoint, stages: Stages| entry.model.known().is_some() && stages.contains(entry.model);
    let of_stages = |stages| {
        (0..entries.len()).filter(|&at| !entries[at].truncated && is_of(&entries[at], stages)).collect::<Vec<_>>()
    };
    let mut pairing = Pairing::default();
    for (stage, feeders) in FEEDERS {
        let nearest = feeders.iter().find(|&&feeder| entries.iter().any(|entry| is_of(entry, feeder)));
        let producers = nearest.unwrap_or(&Stages::NONE).or(if stage == FRAGMENT { MESH } else { Stages::NONE });
        pairing.pair(entries, &of_stages(producers), &of_stages(stage));
    }
    pairing
}

impl Pairing {
    fn pair(&mut self, entries: &[EntryPoint], producers: &[usize], consumers: &[usize]) {
        let mut is_paired = vec![false; entries.len()];
        for (rank, &to) in consumers.iter().enumerate() {
            let tried = candidates(producers, to, rank).into_iter().map(|from| (from, to));
            if let Some(best) = self.add_best(entries, to, tried.collect(), producers.len()) {
                is_paired[best.from] = true;
            }
        }
        for (rank, &from) in producers.iter().enumerate() {
            // One with no outputs of its own, as in a depth pass, needs no partner.
            if !is_paired[from] && entries[from].outputs.iter().any(|output| output.location.is_some()) {
                let tried = candidates(consumers, from, rank).into_iter().map(|to| (from, to));
                self.add_best(entries, from, tried.collect(), consumers.len());
            }
        }
    }

    /// Connects `entry` by one of the pairs `tried`, out of `possible` ones.
    fn add_best(
        &mut self,
        entries: &[EntryPoint],
        entry: usize,
        tried: Vec<(usize, usize)>,
        possible: usize,
    ) -> Option<&Connection> {
        for &(from, to) in &tried {
            if self.steps > MAX_STEPS {
                self.stopped_at.get_or_insert(entry);
                return None;
            }
            let ends = entries[from].outputs.iter().chain(&entries[to].inputs);
            self.steps += ends.map(|end| 1 + end.cells.len()).sum::<usize>();
        }
        let untried = possible - tried.len();
        let connection = |(from, to)| Connection { from, to, untried, wires: wires(&entries[from], &entries[to]) };
        self.connections.push(tried.into_iter().map(connection).min_by_key(cost)?);
        self.connections.last()
    }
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
