//! One entry point of the linked module, with what the link did to it and no more than a page can draw.

use crate::{Excerpt, Problem};
use hashbrown::HashSet;
use serde::Serialize;
use spvld_link::Traced;
use spvld_reflect::interface::{Block, ByteMap, Connection, EntryPoint, Interface, Varying, WireState};
use spvld_spv::{Id, Module, Object};
use std::borrow::Borrow;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EntryName {
    pub name: String,
    pub stage: &'static str,
    /// Of its `OpEntryPoint`.
    pub offset: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EntryView {
    pub entry: EntryPoint,
    /// Where each variable and constant of `entry` came from.
    pub origins: Vec<Origin>,
    pub blocks: Vec<BlockView>,
    /// To the stage before it, and the one after.
    pub joints: Vec<Joint>,
    pub findings: Excerpt<Problem>,
    /// Some list is longer than the limit.
    pub has_more: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Origin {
    pub id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    /// The link put it into the entry point's interface.
    pub is_added: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BlockView {
    pub block: Block,
    pub map: ByteMap,
}

/// A [`Connection`] that needs neither entry point at hand.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Joint {
    pub from: usize,
    pub to: usize,
    pub lines: Vec<JointLine>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct JointLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Varying>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Varying>,
    pub state: WireState,
}

/// Shortens lists, and remembers whether it had to.
struct Cap {
    limit: usize,
    has_cut: bool,
}

impl Cap {
    fn take<T>(&mut self, mut all: impl Iterator<Item = T>, limit: usize) -> Vec<T> {
        let kept = all.by_ref().take(limit).collect();
        self.has_cut |= all.next().is_some();
        kept
    }

    fn list<T: Clone>(&mut self, all: &[T]) -> Vec<T> {
        self.take(all.iter().cloned(), self.limit)
    }

    /// Also shortens each one's cells, so that together they stay near the limit.
    fn varyings(&mut self, all: &[Varying]) -> Vec<Varying> {
        let (mut kept, mut left) = (self.list(all), self.limit);
        for varying in &mut kept {
            varying.cells = self.take(varying.cells.iter().cloned(), left.max(1));
            left = left.saturating_sub(varying.cells.len());
        }
        kept
    }

    fn entry(&mut self, entry: &EntryPoint) -> EntryPoint {
        EntryPoint {
            name: entry.name.clone(),
            modes: self.list(&entry.modes),
            inputs: self.varyings(&entry.inputs),
            outputs: self.varyings(&entry.outputs),
            descriptors: self.list(&entry.descriptors),
            push_constants: self.list(&entry.push_constants),
            payloads: self.list(&entry.payloads),
            globals: self.list(&entry.globals),
            specialization_constants: self.list(&entry.specialization_constants),
            arguments: self.list(&entry.arguments),
            ..*entry
        }
    }

    fn block(&mut self, interface: &Interface, block: &Block) -> BlockView {
        let map = interface.byte_map(block.id, self.limit * 2);
        self.has_cut |= map.truncated;
        BlockView { block: Block { name: block.name.clone(), members: self.list(&block.members), ..*block }, map }
    }

    fn joint(&mut self, entries: &[EntryPoint], &Connection { from, to, ref wires, .. }: &Connection) -> Joint {
        let end = |all: &[Varying], index: Option<usize>| index.map(|index| all[index].clone());
        let lines = wires.iter().map(|wire| JointLine {
            output: end(&entries[from].outputs, wire.output),
            input: end(&entries[to].inputs, wire.input),
            state: wire.state,
        });
        let mut lines = self.take(lines, self.limit);
        lines
            .iter_mut()
            .flat_map(|line| line.output.iter_mut().chain(&mut line.input))
            .for_each(|end| end.cells.clear());
        lines.sort_by_key(|line| line.input.as_ref().or(line.output.as_ref()).map(|end| (end.location, end.component)));
        Joint { from, to, lines }
    }
}

impl EntryName {
    /// In file order.
    pub fn all(module: &Module) -> Vec<Self> {
        let named = |entry: spvld_spv::EntryPoint| Self {
            name: entry.name().into(),
            stage: entry.stage(),
            offset: entry.0.offset,
        };
        module.entry_points().map(named).collect()
    }
}

impl EntryView {
    /// Entry point number `index` of the `interface` of `result`, with about `limit` items in each list.
    pub fn new(
        result: &Traced,
        interface: &Interface,
        inputs: &[impl Borrow<Object>],
        index: usize,
        limit: usize,
    ) -> Option<Self> {
        let mut cap = Cap { limit, has_cut: false };
        let entry = cap.entry(interface.entry_points.get(index)?);
        let mut seen = HashSet::new();
        // A picture takes the room of many rows.
        let blocks =
            cap.take(entry.blocks().filter(|&id| seen.insert(id)).filter_map(|id| interface.block(id)), limit / 8);
        let touching = interface.connections.iter().filter(|it| it.from == index || it.to == index);
        let connections = cap.take(touching, limit / 8);
        let about_it = || interface.findings.iter().filter(|finding| finding.entry_points.contains(&index));
        let mut findings = cap.take(about_it().map(|finding| finding.diagnostic.clone()), limit / 4);
        findings.iter_mut().for_each(|finding| result.origins.relocate(finding));
        Some(EntryView {
            origins: origins(result, index, &entry),
            blocks: blocks.into_iter().map(|block| cap.block(interface, block)).collect(),
            joints: connections.into_iter().map(|it| cap.joint(&interface.entry_points, it)).collect(),
            findings: Excerpt {
                rows: findings.iter().map(|finding| Problem::new(finding, inputs)).collect(),
                total: about_it().count(),
            },
            has_more: cap.has_cut,
            entry,
        })
    }
}

fn origins(result: &Traced, index: usize, entry: &EntryPoint) -> Vec<Origin> {
    let module = &result.object.module;
    let variables = spvld_spv::EntryPoint(module.inst_at(entry.offset)).interface();
    let added: HashSet<&Id> = variables.iter().skip(result.listed.get(index).copied().unwrap_or(0)).collect();
    let varyings = entry.inputs.iter().chain(&entry.outputs).map(|it| it.id);
    let variables = entry.push_constants.iter().chain(&entry.payloads).chain(&entry.globals).map(|it| it.id);
    let others = entry.descriptors.iter().map(|it| it.id).chain(entry.arguments.iter().map(|it| it.id));
    let ids = varyings.chain(variables).chain(others).chain(entry.specialization_constants.iter().map(|it| it.id));
    let object = |id| Some(result.origins.source(module.def_offset(id)?)?.0);
    ids.map(|id| Origin { id, object: object(id), is_added: added.contains(&id) }).collect()
}
