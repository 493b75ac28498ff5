//! The layout as the page draws it: in a few lanes, however many inputs there are.

use crate::{InputLayout, Inspection, SectionLayout, Share, sections};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Picture {
    pub sections: Vec<SectionLayout>,
    pub lanes: Vec<Lane>,
    pub input_bytes: usize,
    pub totals: Share,
}

/// One input, or a run of inputs when there are too many to draw apart.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Lane {
    pub first: usize,
    pub last: usize,
    pub bytes: usize,
    /// By section.
    pub shares: Vec<Share>,
    /// Those of its first input: see [`InputLayout::starts`].
    pub starts: Vec<[usize; 3]>,
}

impl Inspection {
    /// With more inputs than `room`, neighbours share a lane, though input `apart` keeps its own.
    pub fn picture(&self, room: usize, apart: Option<usize>) -> Picture {
        let layout = self.layout();
        let count = layout.inputs.len();
        // A run has a longer label than one input, so it takes the room of two.
        let run = if count <= room { 1 } else { count.div_ceil((room / 2).saturating_sub(1).max(1)) };
        let (mut lanes, mut first) = (Vec::new(), 0);
        for next in 1..=count {
            if next == count || next % run == 0 || apart == Some(next) || apart == Some(next - 1) {
                lanes.push(Lane::of(first, &layout.inputs[first..next]));
                first = next;
            }
        }
        Picture { sections: layout.sections.clone(), lanes, input_bytes: layout.input_bytes, totals: layout.totals }
    }
}

impl Lane {
    fn of(first: usize, members: &[InputLayout]) -> Self {
        let share_of = |section: usize| Share::sum(members.iter().map(|input| &input.sections[section]));
        Self {
            first,
            last: first + members.len() - 1,
            bytes: members.iter().map(|input| input.bytes).sum(),
            shares: (0..sections::COUNT).map(share_of).collect(),
            starts: members[0].starts.clone(),
        }
    }
}
