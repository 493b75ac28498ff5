//! A module as a list of lines that fold by section, function and block.

use crate::sections::{self, sectioned};
use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use spvld_spv::spirv::Op;
use spvld_spv::{HEADER_WORDS, Id, Inst, Module, dis, view};
use std::ops::Range;

/// Deeper constructs are indented no further.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FoldLevel {
    #[default]
    Nothing,
    Blocks,
    Functions,
    Sections,
}

/// Everything of one level is folded and all else is open, but for the folds that were toggled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Folding {
    pub level: FoldLevel,
    pub toggled: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Revealed {
    pub row: usize,
    /// Present if folds had to open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toggled: Option<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Heading(u8),
    HeaderWord,
    Instruction,
    Unreadable,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub offset: u32,
    pub depth: u8,
    pub role: Role,
}

/// The line `key`, and the lines that it can hide.
pub(crate) struct Region {
    pub key: usize,
    pub end: usize,
    level: FoldLevel,
}

/// What a block is to a construct.
#[derive(Clone, Copy)]
pub(crate) enum BlockRole {
    LoopHeader,
    SelectionHeader,
    LoopMerge,
    SelectionMerge,
    Continue,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub entries: Vec<Entry>,
    /// Sorted by key.
    regions: Vec<Region>,
    /// By label: each of its roles, with the header of the construct.
    block_roles: HashMap<Id, Vec<(BlockRole, Id)>>,
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    /// The open section, function and block, as indexes of regions.
    open: Vec<usize>,
    /// The merge blocks of the open constructs.
    merges: Vec<Id>,
    label: Id,
    depth: usize,
}

impl Builder {
    fn push(&mut self, offset: usize, depth: usize, role: Role) {
        self.outline.entries.push(Entry { offset: offset as u32, depth: depth.min(MAX_DEPTH) as u8, role });
    }

    /// Ends the open regions that lie inside `outer` others.
    fn close(&mut self, outer: usize) {
        for region in self.open.drain(outer.min(self.open.len())..) {
            self.outline.regions[region].end = self.outline.entries.len();
        }
    }

    fn start(&mut self, outer: usize, level: FoldLevel) {
        self.close(outer);
        self.open.push(self.outline.regions.len());
        self.outline.regions.push(Region { key: self.outline.entries.len(), end: 0, level });
    }

    fn heading(&mut self, offset: usize, section: usize) {
        self.start(0, FoldLevel::Sections);
        self.push(offset, 0, Role::Heading(section as u8));
    }

    fn construct(&mut self, roles: &[(Id, BlockRole)]) {
        for &(label, role) in roles {
            self.outline.block_roles.entry(label).or_default().push((role, self.label));
        }
        self.merges.push(roles[1].0);
    }

    fn instruction(&mut self, inst: Inst) {
        let mut depth = self.depth;
        match inst.op() {
            Op::Function => {
                self.start(1, FoldLevel::Functions);
                self.merges.clear();
                (depth, self.depth) = (0, 1);
            }
            Op::Label => {
                self.start(2, FoldLevel::Blocks);
                self.label = inst.id();
                if let Some(above) = self.merges.iter().rev().take(MAX_DEPTH).position(|&merge| merge == self.label) {
                    self.merges.truncate(self.merges.len() - above - 1);
                }
                (depth, self.depth) = (self.merges.len() + 1, self.merges.len() + 2);
            }
            Op::SelectionMerge => self.construct(&[
                (self.label, BlockRole::SelectionHeader),
                (view::Merge(inst).merge(), BlockRole::SelectionMerge),
            ]),
            Op::LoopMerge => self.construct(&[
                (self.label, BlockRole::LoopHeader),
                (view::Merge(inst).merge(), BlockRole::LoopMerge),
                (view::Loop(inst).continue_target(), BlockRole::Continue),
            ]),
            Op::FunctionEnd => {
                self.close(2);
                (depth, self.depth) = (0, 0);
            }
            _ => {}
        }
        self.push(inst.offset, depth, Role::Instruction);
        if inst.op() == Op::FunctionEnd {
            self.close(1);
        }
    }
}

impl Outline {
    pub fn new(module: &Module) -> Self {
        let mut builder = Builder::default();
        builder.outline.entries.reserve(module.instruction_count() + 2 * sections::COUNT);
        if module.readable_end() > 0 {
            builder.heading(0, sections::HEADER);
        }
        (0..module.readable_end().min(HEADER_WORDS)).for_each(|offset| builder.push(offset, 0, Role::HeaderWord));
        let mut current = sections::HEADER;
        for (inst, section) in sectioned(module) {
            if std::mem::replace(&mut current, section) != section {
                builder.heading(inst.offset, section);
            }
            builder.instruction(inst);
        }
        builder.close(0);
        dis::unreadable(module).for_each(|run| builder.push(run.offset, 0, Role::Unreadable));

        builder.outline
    }

    pub fn region_at(&self, key: usize) -> Option<&Region> {
        self.regions.binary_search_by_key(&key, |region| region.key).ok().map(|index| &self.regions[index])
    }

    pub fn roles_of(&self, label: Id) -> impl Iterator<Item = (BlockRole, Id)> {
        self.block_roles.get(&label).into_iter().flatten().copied()
    }

    fn closed(&self, folding: &Folding) -> impl Iterator<Item = &Region> {
        let (level, toggled): (_, HashSet<usize>) = (folding.level, folding.toggled.iter().copied().collect());
        let candidates = if level == FoldLevel::Nothing && toggled.is_empty() { &[] } else { &self.regions[..] };
        candidates.iter().filter(move |region| (region.level == level) != toggled.contains(&region.key))
    }

    /// The runs of lines that are in sight. Each but the last ends with a closed fold.
    pub fn visible(&self, folding: &Folding) -> Vec<Range<usize>> {
        let (mut runs, mut from) = (Vec::new(), 0);
        for region in self.closed(folding) {
            if region.key >= from {
                runs.push(from..region.key + 1);
                from = region.end;
            }
        }
        runs.push(from..self.entries.len());
        runs
    }

    /// The row of the line that holds word `offset`, once the folds around it are open.
    pub fn reveal(&self, folding: &Folding, offset: usize) -> Revealed {
        let line = self.entries.partition_point(|entry| entry.offset as usize <= offset).saturating_sub(1);
        let mut opened = folding.clone();
        for region in self.closed(folding).filter(|region| (region.key + 1..region.end).contains(&line)) {
            match opened.toggled.iter().position(|&key| key == region.key) {
                Some(index) => _ = opened.toggled.remove(index),
                None => opened.toggled.push(region.key),
            }
        }
        let row = self.visible(&opened).iter().map(|run| line.clamp(run.start, run.end) - run.start).sum();
        Revealed { row, toggled: (opened.toggled != folding.toggled).then_some(opened.toggled) }
    }
}
