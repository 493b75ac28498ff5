//! The binary reader: one pass that finds every ID, definition and function.

use crate::grammar::{ExtendedSet, Section, shape};
use crate::spirv::{MAGIC_NUMBER, Op};
use crate::{Fault, FaultKind, FunctionSpan, HEADER_WORDS, Id, IdMap, Module, Offset, Ordinal, Version, limits, view};

impl Module {
    /// Reads a binary in either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (whole, rest) = bytes.as_chunks::<4>();
        let mut module = Self::from_words(whole.iter().map(|&word| u32::from_le_bytes(word)).collect());
        if !rest.is_empty() && module.faults.is_empty() {
            module.report(FaultKind::PartialWord(rest.len()), module.words.len());
        }
        module
    }

    /// Reads words in either byte order.
    pub fn from_words(mut words: Vec<u32>) -> Self {
        if words.first() == Some(&MAGIC_NUMBER.swap_bytes()) {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        let mut module = Self { id_bits: vec![0; words.len() / 64 + 2], words, ..Self::default() };
        if module.read_header() {
            module.ordinals = module.id_map();
            module.def_offsets = Vec::with_capacity((module.words.len() / 2).min(module.bound() as usize));
            module.def_offsets.push(Offset::default());
            module.sets = IdMap::new(4);
            module.read_instructions();
            if module.has_groups() && crate::annotations::groups_pass_limit(&module) {
                module.report(FaultKind::GroupsTooLarge, 0);
            }
            module.faults.sort_by_key(|fault| fault.word);
        }
        module
    }

    #[cold]
    fn report(&mut self, kind: FaultKind, word: usize) {
        if self.faults.len() < limits::MAX_DIAGNOSTICS {
            self.faults.push(Fault { kind, word });
        }
    }

    /// Whether instructions can follow.
    fn read_header(&mut self) -> bool {
        let fatal = match self.words.first() {
            Some(&MAGIC_NUMBER) if self.words.len() < HEADER_WORDS => Some(FaultKind::ShortHeader),
            Some(&MAGIC_NUMBER) if self.bytes().len() > limits::MAX_INPUT_BYTES => Some(FaultKind::TooLarge),
            Some(&MAGIC_NUMBER) => None,
            _ => Some(FaultKind::NoMagicNumber),
        };
        if let Some(kind) = fatal {
            self.report(kind, 0);
            return false;
        }
        let version = self.version();
        if !(Version::V1_0..=Version::LATEST).contains(&version) || version.to_word() != self.words[Self::VERSION] {
            self.report(FaultKind::UnknownVersion(self.words[Self::VERSION]), Self::VERSION);
        }
        if self.bound() > limits::MAX_ID_BOUND {
            self.report(FaultKind::BoundTooLarge(self.bound()), Self::BOUND);
        }
        true
    }

    fn read_instructions(&mut self) {
        let bound = self.bound();
        let mut open: Option<FunctionSpan> = None;
        // In a fragment, an instruction set or a selector's type may be declared after its use.
        let mut postponed = Vec::new();
        let (mut offset, mut count) = (HEADER_WORDS, 0);
        while let Some(&first) = self.words.get(offset) {
            let len = (first >> 16) as usize;
            if len == 0 || len > self.words.len() - offset {
                self.report(FaultKind::BadWordCount(len), offset);
                break;
            }
            let shape = shape::of(first as u16);
            if let Some(seen) = self.opcodes_seen.get_mut(usize::from(shape.index) / 64) {
                *seen |= 1 << (shape.index % 64);
            }
            if len >= shape.shortest.into() && len <= shape.longest_plain.into() {
                let bits = u128::from(shape.ids & ((1 << len) - 1)) << (offset % 64);
                self.id_bits[offset / 64] |= bits as u64;
                self.id_bits[offset / 64 + 1] |= (bits >> 64) as u64;
            } else if self.mark_ids(offset).is_err() {
                postponed.push(offset);
            }
            if shape.result != 0 && usize::from(shape.result) < len {
                let word = offset + usize::from(shape.result);
                self.define(self.words[word], offset, word, bound);
            }
            if !(shape.always_local && open.is_some()) {
                self.place(offset, &mut open);
            }
            offset += len;
            count += 1;
        }
        (self.readable_end, self.instruction_count) = (offset, count);
        if let Some(function) = open {
            self.close_unfinished(function, offset);
        }
        self.retry(&postponed);
    }

    #[inline]
    fn define(&mut self, id: Id, offset: usize, word: usize, bound: u32) {
        let ordinal = self.ordinals.get_mut(id);
        if *ordinal != Ordinal::NONE {
            let first = self.def_offsets[*ordinal].index();
            return self.report(FaultKind::DefinedTwice(id, first), word);
        }
        *ordinal = Ordinal::new(self.def_offsets.len());
        self.def_offsets.push(Offset::new(offset));
        if id == 0 || id >= bound {
            self.report(FaultKind::OutOfBound(id), word);
        }
    }

    #[inline(never)]
    fn mark_ids(&mut self, offset: usize) -> Result<(), (FaultKind, usize)> {
        let mut bits = std::mem::take(&mut self.id_bits);
        let walked = self.for_each_operand(self.inst_at(offset), |operand| {
            let word = offset + operand.index;
            bits[word / 64] |= u64::from(operand.kind.is_id()) << (word % 64);
        });
        self.id_bits = bits;
        walked
    }

    fn retry(&mut self, postponed: &[usize]) {
        let listed = self.module_level.len();
        for &offset in postponed {
            if let Err((kind, index)) = self.mark_ids(offset) {
                let inst = self.inst_at(offset);
                let word = offset + index.min(inst.words.len() - 1);
                if !self.set_of(inst).is_some_and(ExtendedSet::is_debug_info) {
                    self.report(kind, word);
                    continue;
                }
                if self.debug_faults.len() < limits::MAX_DIAGNOSTICS {
                    self.debug_faults.push(Fault { kind, word });
                }
            }
            if self.section_of(self.inst_at(offset), true) != Section::Functions {
                self.module_level.push(Offset::new(offset));
            }
        }
        if self.module_level.len() > listed {
            self.module_level.sort_unstable();
            self.module_level.dedup();
        }
    }

    /// Files an instruction under the module or the open function.
    #[inline(never)]
    fn place(&mut self, offset: usize, open: &mut Option<FunctionSpan>) {
        let inst = self.inst_at(offset);
        match (inst.op(), *open) {
            (Op::Function | Op::GraphARM, _) => {
                let (id, start) = (inst.id(), Offset::new(offset));
                if let Some(unfinished) = open.replace(FunctionSpan { id, start, end: start }) {
                    self.close_unfinished(unfinished, offset);
                }
            }
            (Op::FunctionEnd | Op::GraphEndARM, Some(function)) => {
                self.functions.push(FunctionSpan { end: Offset::new(inst.range().end), ..function });
                *open = None;
            }
            // Of two definitions of one ID, the first counts.
            (Op::ExtInstImport, _) if self.def_offset(inst.id()) == Some(offset) => {
                let (id, set) = (inst.id(), ExtendedSet::named(view::Text(inst).bytes()));
                self.sets.set(id, set);
                self.set_ids.push(id);
                self.module_level.push(Offset::new(offset));
            }
            (_, Some(_)) if self.section_of(inst, true) == Section::Functions => {}
            _ => self.module_level.push(Offset::new(offset)),
        }
    }

    fn close_unfinished(&mut self, function: FunctionSpan, end: usize) {
        self.functions.push(FunctionSpan { end: Offset::new(end), ..function });
        // A cut-off module has its one cause reported already.
        if !matches!(self.faults.last(), Some(Fault { kind: FaultKind::BadWordCount(_), .. })) {
            self.report(FaultKind::UnfinishedFunction, function.start.index());
        }
    }

    /// The first use of each ID that nothing defines. Not among [`Self::faults`], since such a module reads well.
    pub fn undefined_ids(&self) -> Vec<Fault> {
        let mut seen = hashbrown::HashSet::new();
        let mut faults = Vec::new();
        self.for_each_id(0..self.readable_end, |word| {
            let id = self.words[word];
            if self.ordinal(id) == Ordinal::NONE && faults.len() < limits::MAX_DIAGNOSTICS && seen.insert(id) {
                faults.push(Fault { kind: FaultKind::Undefined(id), word });
            }
        });
        faults
    }
}
