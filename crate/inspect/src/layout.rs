//! The bytes of each section of each input, and what became of them.

use crate::sections::{self, sectioned};
use crate::{Fate, Inspection};
use serde::Serialize;
use spvld_spv::{HEADER_WORDS, Module};

#[derive(Clone, Debug)]
pub struct Layout {
    /// Of the linked module: the header, then each section of the logical layout. All empty if the link failed.
    pub sections: Vec<SectionLayout>,
    pub inputs: Vec<InputLayout>,
    pub input_bytes: usize,
    pub totals: Share,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SectionLayout {
    pub title: &'static str,
    /// Its first word.
    pub offset: usize,
    pub instructions: usize,
    pub bytes: usize,
    /// The bytes that came from no input.
    pub added: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct InputLayout {
    pub name: String,
    pub bytes: usize,
    /// By section, in the order of the linked module's.
    pub sections: Vec<Share>,
    /// By section: the first word that was kept, merged and dropped.
    pub starts: Vec<[usize; 3]>,
}

/// Bytes of an input by their fate. Without a link, all count as kept.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Share {
    pub kept: usize,
    pub merged: usize,
    pub dropped: usize,
    /// What the kept ones take in the linked module, where an interface may have grown.
    pub written: usize,
}

impl Share {
    fn of(&mut self, fate: Fate) -> &mut usize {
        match fate {
            Fate::Kept => &mut self.kept,
            Fate::Merged => &mut self.merged,
            Fate::Dropped => &mut self.dropped,
        }
    }

    pub(crate) fn sum<'a>(shares: impl Iterator<Item = &'a Self>) -> Self {
        shares.fold(Self::default(), |sum, share| Self {
            kept: sum.kept + share.kept,
            merged: sum.merged + share.merged,
            dropped: sum.dropped + share.dropped,
            written: sum.written + share.written,
        })
    }
}

pub(crate) fn sections_of(module: &Module) -> Vec<SectionLayout> {
    let mut all = sections::TITLES.map(|title| SectionLayout { title, ..SectionLayout::default() });
    all[sections::HEADER].bytes = header_bytes(module);
    for (inst, section) in sectioned(module) {
        let section = &mut all[section];
        if section.instructions == 0 {
            section.offset = inst.offset;
        }
        section.instructions += 1;
        section.bytes += inst.words.len() * 4;
    }
    all.into()
}

fn header_bytes(module: &Module) -> usize {
    module.words().len().min(HEADER_WORDS) * 4
}

impl Inspection {
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| self.measure())
    }

    fn measure(&self) -> Layout {
        let inputs: Vec<_> = (0..self.linked_count()).map(|object| self.input_layout(object)).collect();
        let mut sections = sections_of(self.subject(None).map_or(&Module::default(), |output| output.module()));
        for (index, section) in sections.iter_mut().enumerate() {
            section.added = section.bytes - inputs.iter().map(|input| input.sections[index].written).sum::<usize>();
        }
        let totals = Share::sum(inputs.iter().flat_map(|input| &input.sections));
        Layout { sections, input_bytes: inputs.iter().map(|input| input.bytes).sum(), totals, inputs }
    }

    fn input_layout(&self, object: usize) -> InputLayout {
        let (input, link) = (&self.inputs[object], self.link.as_ref());
        let mut shares = [Share::default(); sections::COUNT];
        let mut starts = [[0; 3]; sections::COUNT];
        *shares[sections::HEADER].of(if link.is_some() { Fate::Merged } else { Fate::Kept }) =
            header_bytes(input.module());
        for (inst, section) in sectioned(input.module()) {
            let fate = link.map_or(Fate::Kept, |link| link.fate(object, inst));
            let bytes = shares[section].of(fate);
            if *bytes == 0 {
                starts[section][fate as usize] = inst.offset;
            }
            *bytes += inst.words.len() * 4;
        }
        for (share, words) in shares.iter_mut().zip(link.iter().flat_map(|link| link.provenance().written[object])) {
            share.written = words * 4;
        }
        InputLayout {
            name: input.object.name.clone(),
            bytes: input.module().bytes().len(),
            sections: shares.into(),
            starts: starts.into(),
        }
    }
}
