//! Edited copies of a module: for the linker's passes, naga's copy and shrinking.

use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::spirv::Op;
use crate::{HEADER_WORDS, Id, Inst, Module, Offset, Origins, Run, Section, push_inst};
use hashbrown::HashMap;
use std::ops::Range;

/// Collects the edits of any number of passes, and then writes the copy once. IDs keep their numbers.
///
/// Removing an instruction is final: other edits of it, and what is put before or after it, go with it.
/// A `Tag` is whatever the caller wants to know of a new instruction once it is written.
pub struct Editor<'a, Tag = ()> {
    pub module: &'a Module,
    keeps_module: bool,
    next_id: Id,
    /// A bit for each word that starts a removed instruction. Empty until the first.
    removed: Vec<u64>,
    changed: HashMap<usize, Vec<u32>>,
    added: Vec<Added<Tag>>,
    added_words: Vec<u32>,
    declared: HashMap<(Op, Vec<u32>), Id>,
    too_long: Option<TooLong>,
}

/// Where a new instruction goes. Those for one position keep the order in which they were added.
#[derive(Clone, Copy)]
pub enum Position<'a> {
    Before(Inst<'a>),
    After(Inst<'a>),
    EndOf(Section),
}

/// Among the new instructions between two old ones, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    After(Offset),
    EndOf(Section),
    Before(Offset),
}

struct Added<Tag> {
    anchor: Anchor,
    words: Range<usize>,
    cause: Offset,
    is_copy: bool,
    tag: Tag,
}

/// An instruction that would not fit its word count.
#[derive(Clone, Copy, Debug)]
pub struct TooLong {
    pub op: Op,
    pub cause: usize,
}

impl std::fmt::Display for TooLong {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = crate::grammar::opcode(self.op as u16).map_or("an instruction", |spec| spec.name);
        write!(f, "{name} would be longer than {MAX_INSTRUCTION_WORDS} words")
    }
}

pub struct Edited<Tag = ()> {
    pub words: Vec<u32>,
    /// Into the module, as input 0. Each new instruction is a run of its own.
    pub origins: Origins,
    /// One for each run.
    pub tags: Vec<Tag>,
}

impl<'a, Tag: Copy + Default> Editor<'a, Tag> {
    /// Starts with all of `module`.
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            keeps_module: true,
            next_id: module.bound(),
            removed: Vec::new(),
            changed: HashMap::new(),
            added: Vec::new(),
            added_words: Vec::new(),
            declared: HashMap::new(),
            too_long: None,
        }
    }

    /// Starts with only the header of `module`.
    pub fn empty(module: &'a Module) -> Self {
        Self { keeps_module: false, ..Self::new(module) }
    }

    pub fn has_edits(&self) -> bool {
        !(self.removed.is_empty() && self.changed.is_empty() && self.added.is_empty() && self.too_long.is_none())
    }

    pub fn fresh_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    pub fn remove(&mut self, inst: Inst) {
        self.removed.resize(self.module.words().len().div_ceil(64), 0);
        self.removed[inst.offset / 64] |= 1 << (inst.offset % 64);
    }

    #[inline]
    pub fn is_removed(&self, offset: usize) -> bool {
        self.removed.get(offset / 64).is_some_and(|bits| bits >> (offset % 64) & 1 != 0)
    }

    /// The instructions of the module that are not removed, as the module has them.
    pub fn remaining(&self) -> impl Iterator<Item = Inst<'a>> {
        self.module.insts().filter(|inst| !self.is_removed(inst.offset))
    }

    /// `inst` as the edits so far have left it.
    pub fn current<'e>(&'e self, inst: Inst<'e>) -> Inst<'e> {
        self.changed.get(&inst.offset).map_or(inst, |words| Inst { words, ..inst })
    }

    /// The words of [`Self::current`], for changing.
    pub fn patch(&mut self, inst: Inst) -> &mut [u32] {
        self.changed.entry(inst.offset).or_insert_with(|| inst.words.to_vec())
    }

    pub fn replace(&mut self, inst: Inst, op: Op, operands: &[u32]) {
        if self.fits(inst.offset, op, operands) {
            let words = self.changed.entry(inst.offset).insert(Vec::new()).into_mut();
            push_inst(words, op, operands);
        }
    }

    /// Adds an instruction, which diagnostics and views will trace to the one at offset `cause`.
    pub fn add(&mut self, position: Position, cause: usize, op: Op, operands: &[u32]) {
        if self.fits(cause, op, operands) {
            let start = self.added_words.len();
            push_inst(&mut self.added_words, op, operands);
            self.note_added(position, start, cause, false);
        }
    }

    /// Adds a copy of `inst`, and returns its words for changing.
    pub fn copy(&mut self, position: Position, inst: Inst) -> &mut [u32] {
        let start = self.added_words.len();
        self.added_words.extend_from_slice(inst.words);
        self.note_added(position, start, inst.offset, true);
        &mut self.added_words[start..]
    }

    /// A global with this result type and these operands, added on first use. It may repeat one of the module's.
    pub fn declare(&mut self, cause: usize, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = (op, [ty.as_slice(), operands].concat());
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = self.fresh_id();
        self.add(Position::EndOf(Section::Globals), cause, op, &[ty.as_slice(), &[id], operands].concat());
        self.declared.insert(key, id);
        id
    }

    /// Tags the instruction that was added last.
    pub fn tag(&mut self, tag: Tag) {
        if let Some(last) = self.added.last_mut() {
            last.tag = tag;
        }
    }

    fn fits(&mut self, cause: usize, op: Op, operands: &[u32]) -> bool {
        if operands.len() >= MAX_INSTRUCTION_WORDS {
            self.too_long.get_or_insert(TooLong { op, cause });
        }
        operands.len() < MAX_INSTRUCTION_WORDS
    }

    fn note_added(&mut self, position: Position, start: usize, cause: usize, is_copy: bool) {
        let anchor = match position {
            Position::Before(inst) => Anchor::Before(Offset::new(inst.offset)),
            Position::After(inst) => Anchor::After(Offset::new(inst.offset)),
            Position::EndOf(section) => Anchor::EndOf(section),
        };
        let words = start..self.added_words.len();
        self.added.push(Added { anchor, words, cause: Offset::new(cause), is_copy, tag: Tag::default() });
    }

    /// For each section, the offset after the last instruction that may not follow it.
    fn section_ends(&self) -> [usize; Section::COUNT] {
        let mut ends = [HEADER_WORDS; Section::COUNT];
        if self.keeps_module {
            let code = self.module.functions().first().map_or(usize::MAX, |function| function.range().start);
            for inst in self.module.module_level().take_while(|inst| inst.offset < code) {
                ends[self.module.section_of(inst, false) as usize..].fill(inst.range().end);
            }
            ends[Section::Functions as usize] = self.module.readable_end();
        }
        ends
    }

    pub fn finish(self) -> Result<Edited<Tag>, TooLong> {
        if let Some(too_long) = self.too_long {
            return Err(too_long);
        }
        let (module, ends) = (self.module, self.section_ends());
        let gap_of = |added: &Added<Tag>| match added.anchor {
            Anchor::Before(inst) | Anchor::After(inst) if self.is_removed(inst.index()) => None,
            Anchor::Before(inst) => Some(inst.index()),
            Anchor::After(inst) => Some(module.inst_at(inst.index()).range().end),
            Anchor::EndOf(section) => Some(ends[section as usize]),
        };
        let mut added: Vec<_> = self.added.iter().filter_map(|added| Some((gap_of(added)?, added))).collect();
        added.sort_by_key(|&(gap, added)| (gap, added.anchor));
        let mut added = added.into_iter().peekable();

        let kept = if self.keeps_module { module.words().len() } else { HEADER_WORDS };
        let mut out = Edited {
            words: Vec::with_capacity(kept + self.added_words.len()),
            origins: Origins::default(),
            tags: vec![],
        };
        out.words.extend_from_slice(&module.words()[..HEADER_WORDS]);
        out.words[Module::BOUND] = self.next_id;
        // Where the run of untouched instructions that was written last ends in the module.
        let mut untouched_end = 0;
        for inst in self.remaining().take_while(|_| self.keeps_module) {
            while let Some((_, new)) = added.next_if(|&(gap, _)| gap <= inst.offset) {
                out.push(&self.added_words[new.words.clone()], new.cause, new.is_copy, new.tag);
                untouched_end = 0;
            }
            let current = self.current(inst).words;
            let is_aligned = current.len() == inst.words.len();
            match is_aligned && untouched_end == inst.offset {
                true => out.words.extend_from_slice(current),
                false => out.push(current, Offset::new(inst.offset), is_aligned, Tag::default()),
            }
            untouched_end = if is_aligned { inst.range().end } else { 0 };
        }
        for (_, new) in added {
            out.push(&self.added_words[new.words.clone()], new.cause, new.is_copy, new.tag);
        }
        // What a damaged module has after its last instruction.
        out.words.extend_from_slice(module.words().get(module.readable_end()..kept).unwrap_or_default());
        Ok(out)
    }
}

impl<Tag> Edited<Tag> {
    fn push(&mut self, words: &[u32], source: Offset, is_copy: bool, tag: Tag) {
        self.origins.0.push(Run { start: Offset::new(self.words.len()), source, input: 0, is_copy });
        self.tags.push(tag);
        self.words.extend_from_slice(words);
    }
}
