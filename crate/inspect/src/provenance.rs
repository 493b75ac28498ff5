//! Where each output instruction came from, and what became of each input instruction.

use crate::InputId;
use crate::inspection::Link;
use crate::sections::{self, sectioned};
use spvld_spv::annotations::Decorated;
use spvld_spv::view::Annotate;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use spvld_spv::spirv::Op;
use spvld_spv::{At, Id, Inst, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// The linked module holds this very instruction.
    Kept,
    /// Another copy stands for it.
    Merged,
    Dropped,
}

pub(crate) struct Provenance {
    /// For each input, a bit for each word that starts a kept instruction.
    kept: Vec<Vec<u64>>,
    /// The output's words from each input, by section.
    pub written: Vec<[usize; sections::COUNT]>,
    /// The output's instructions that have no ID, and so merge by their words.
    plain: HashSet<Vec<u32>>,
}

/// The declarations of the inputs, by their output ID.
pub(crate) type Folds = HashMap<Id, Vec<InputId>>;

impl Link {
    /// The input and the word in it that an output instruction came from.
    pub fn origin(&self, offset: usize) -> Option<(usize, usize)> {
        let place = self.linked.origin(offset)?;
        if let At::Word(word) = place.at { Some((place.object, word)) } else { None }
    }

    pub fn origin_inst(&self, offset: usize) -> Option<(usize, Inst<'_>)> {
        let (object, word) = self.origin(offset)?;
        Some((object, self.inputs[object].module().inst_containing(word)?))
    }

    pub fn provenance(&self) -> &Provenance {
        self.provenance.get_or_init(|| {
            let mut kept: Vec<_> =
                self.inputs.iter().map(|input| vec![0; input.module().words().len() / 64 + 1]).collect();
            let mut written = vec![[0; sections::COUNT]; self.inputs.len()];
            let mut plain = HashSet::new();
            for (inst, section) in sectioned(self.output.module()) {
                if let Some((object, word)) = self.origin(inst.offset) {
                    kept[object][word / 64] |= 1 << (word % 64);
                    written[object][section] += inst.words.len();
                }
                if section != sections::FUNCTIONS && merges_by_words(inst) {
                    plain.insert(inst.words.to_vec());
                }
            }
            Provenance { kept, written, plain }
        })
    }

    #[inline]
    fn is_kept(&self, object: usize, offset: usize) -> bool {
        self.provenance().kept[object][offset / 64] >> (offset % 64) & 1 != 0
    }

    #[inline]
    pub fn fate(&self, object: usize, inst: Inst) -> Fate {
        match self.is_kept(object, inst.offset) {
            true => Fate::Kept,
            false if self.has_stand_in(object, inst) => Fate::Merged,
            false => Fate::Dropped,
        }
    }

    fn has_stand_in(&self, object: usize, inst: Inst) -> bool {
        let (module, output) = (self.inputs[object].module(), self.output.module());
        let survives = |id| self.linked.output_id(object, id).is_some();
        let function = module.function_containing(inst.offset);
        match (module.section_of(inst, function.is_some()), function) {
            (Section::Functions, Some(function)) => {
                !self.is_kept(object, function.start.index()) && survives(function.id)
            }
            _ if merges_by_words(inst) => self.provenance().plain.contains(inst.words),
            _ if inst.result().is_some() => inst.result().is_some_and(survives),
            _ if !output.contains(inst.op()) => false,
            (Section::Annotations, _) if Decorated::written_by(inst).and_then(Decorated::linkage).is_some() => {
                self.linked.output_id(object, Annotate(inst).target()).is_some_and(|id| output.linkage(id).is_some())
            }
            _ => module.uses(inst).all(|(_, id)| survives(id)) && !inst.is_line(),
        }
    }

    /// The input declarations that became output ID `id`, in input order. None for an ID inside a function.
    pub fn folded_into(&self, id: Id) -> impl ExactSizeIterator<Item = InputId> + Clone {
        self.folds.get_or_init(|| self.fold()).get(&id).map_or(&[][..], Vec::as_slice).iter().copied()
    }

    fn fold(&self) -> Folds {
        let mut folds = Folds::new();
        for (object, input) in self.inputs.iter().enumerate() {
            for (id, _) in input.declarations() {
                if let Some(output) = self.linked.output_id(object, id) {
                    folds.entry(output).or_default().push(InputId { object, id });
                }
            }
        }
        folds
    }

    /// The input ID whose instruction defines output ID `id`.
    pub fn source_of(&self, id: Id) -> Option<InputId> {
        let (object, inst) = self.origin_inst(self.output.module().def_offset(id)?)?;
        let id = inst.result().filter(|&source| self.linked.output_id(object, source) == Some(id))?;
        Some(InputId { object, id })
    }

    /// The bytes of the copies that output ID `id` made needless.
    pub fn saved_by(&self, id: Id) -> usize {
        let is_copy = |&InputId { object, id }: &InputId| self.linked.representative(object, id) != (object, id);
        4 * self.folded_into(id).filter(is_copy).map(|copy| self.inputs[copy.object].footprint(copy.id)).sum::<usize>()
    }

    /// The output instruction that an input instruction became, or that stands for it.
    pub fn counterpart(&self, object: usize, inst: Inst) -> Option<Inst<'_>> {
        let (module, output) = (self.inputs[object].module(), self.output.module());
        let renumbered = |id| self.linked.output_id(object, id);
        if let Some(id) = inst.result() {
            return output.def(renumbered(id)?);
        }
        let is_same = |other: &Inst| {
            let word = |(index, &word): (usize, &u32)| {
                if module.is_id(inst.offset + index) { renumbered(word) } else { Some(word) }
            };
            other.words.iter().map(|&word| Some(word)).eq(inst.words.iter().enumerate().map(word))
        };
        match self.fate(object, inst) {
            Fate::Kept => output.insts().find(|other| {
                other.opcode() == inst.opcode() && self.origin(other.offset) == Some((object, inst.offset))
            }),
            Fate::Merged => output.module_level().find(is_same),
            Fate::Dropped => None,
        }
    }
}

fn merges_by_words(inst: Inst) -> bool {
    matches!(inst.op(), Op::Capability | Op::Extension | Op::MemoryModel | Op::SourceExtension | Op::ModuleProcessed)
}
