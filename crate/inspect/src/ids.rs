//! The ID table: each output ID with the input IDs folded into it, and those that were dropped.

use crate::inspection::Link;
use crate::subject::Subject;
use crate::wire::{abridged, mentions};
use crate::{Excerpt, Fate, InputId, Inspection, Spot};
use serde::{Deserialize, Serialize};
use spvld_spv::{Id, Inst, Section, spirv::Op};
use std::cell::Ref;

const MEMBERS_SHOWN: usize = 4;
const KINDS: [&str; 6] = ["Types", "Constants", "Variables", "Functions", "Inside functions", "Other"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum IdFilter {
    /// Several input IDs became it.
    Merged,
    /// It has a look-alike.
    Apart,
    /// An input's declaration that has no output ID.
    Dropped,
    All,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IdRow {
    /// In the linked module, unless it was dropped.
    pub target: Spot,
    pub label: String,
    pub what: String,
    /// The first of its `copies` input IDs.
    pub members: Vec<IdMember>,
    pub copies: usize,
    /// In bytes.
    pub saved: usize,
    /// Why it did not merge with its look-alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IdMember {
    pub object: usize,
    pub id: Id,
    /// As it was typed, else its number.
    pub label: String,
}

/// The length of each list, and the input IDs by kind.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IdOverview {
    pub merged: usize,
    pub apart: usize,
    pub dropped: usize,
    pub all: usize,
    pub kinds: Vec<IdKind>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IdKind {
    pub title: &'static str,
    pub kept: usize,
    pub merged: usize,
    pub dropped: usize,
}

/// An ID, and the input that has it unless it is the linked module's.
type Listed = (Option<usize>, Id);

pub(crate) struct IdList {
    filter: IdFilter,
    search: String,
    ids: Vec<Listed>,
}

/// Its index in [`KINDS`].
fn kind_of(subject: &Subject, inst: Inst) -> usize {
    let module = subject.module();
    match inst.op() {
        Op::Function => 3,
        _ if module.section_of(inst, module.function_containing(inst.offset).is_some()) == Section::Functions => 4,
        _ if inst.is_type() => 0,
        _ if inst.is_variable() => 2,
        Op::Undef => 1,
        _ if inst.name().contains("Constant") => 1,
        _ => 5,
    }
}

impl Link {
    fn subject(&self, object: Option<usize>) -> &Subject {
        object.map_or(&self.output, |index| &self.inputs[index])
    }

    fn member(&self, InputId { object, id }: InputId) -> IdMember {
        IdMember { object, id, label: self.inputs[object].object.typed_label(id) }
    }

    pub fn listed(&self, filter: IdFilter) -> Vec<Listed> {
        let declared = self.output.declarations().map(|(id, _)| (None, id));
        match filter {
            IdFilter::Merged => declared.filter(|&(_, id)| self.folded_into(id).len() > 1).collect(),
            IdFilter::Apart => declared.filter(|&(_, id)| self.alike().partners.get(id) != 0).collect(),
            IdFilter::All => (1..self.output.module().bound()).map(|id| (None, id)).collect(),
            IdFilter::Dropped => {
                let inputs = self.inputs.iter().enumerate();
                let all = inputs.flat_map(|(object, input)| input.declarations().map(move |(id, _)| (object, id)));
                all.filter(|&(object, id)| self.linked.output_id(object, id).is_none())
                    .map(|(object, id)| (Some(object), id))
                    .collect()
            }
        }
    }

    fn id_list(&self, filter: IdFilter, search: &str) -> Ref<'_, [Listed]> {
        if !self.last_ids.borrow().as_ref().is_some_and(|list| list.filter == filter && list.search == search) {
            let wanted = search.trim().trim_start_matches('%').to_ascii_lowercase();
            let number = wanted.parse::<Id>().ok();
            let mut ids = self.listed(filter);
            ids.retain(|&(object, id)| {
                let subject = self.subject(object);
                let is_named = || subject.names().get(id).is_some_and(|name| mentions(name, &wanted));
                let has_opcode = || subject.module().def(id).is_some_and(|inst| mentions(inst.name(), &wanted));
                wanted.is_empty() || number.map_or_else(|| is_named() || has_opcode(), |number| number == id)
            });
            self.last_ids.replace(Some(IdList { filter, search: search.into(), ids }));
        }
        Ref::map(self.last_ids.borrow(), |list| list.as_ref().map_or(&[][..], |list| &list.ids))
    }

    pub fn id_row(&self, (object, id): Listed, filter: IdFilter, most_members: usize) -> IdRow {
        let subject = self.subject(object);
        let mut row = subject.id_row(object, id);
        if let Some(object) = object {
            return IdRow {
                members: vec![self.member(InputId { object, id })],
                copies: 1,
                saved: 4 * subject.footprint(id),
                ..row
            };
        }
        row.members.extend(self.folded_into(id).take(most_members).map(|input| self.member(input)));
        if row.members.is_empty() {
            row.members.extend(self.source_of(id).map(|input| self.member(input)));
        }
        let partner = (filter == IdFilter::Apart).then(|| self.alike().partners.get(id));
        let reason = partner.map(|other| self.reason_apart(id, other, &format!("in `{}`", subject.label(other))));
        let reason = reason.map(|reason| abridged(&reason));
        IdRow { copies: self.folded_into(id).len().max(row.members.len()), saved: self.saved_by(id), reason, ..row }
    }
}

impl Subject {
    /// Without what only a link can tell.
    pub fn id_row(&self, object: Option<usize>, id: Id) -> IdRow {
        let what = self.module().def(id).map(|inst| self.meaning(inst)).unwrap_or_default();
        IdRow {
            target: Spot::of_id(object, id),
            label: self.label(id),
            what,
            members: vec![],
            copies: 0,
            saved: 0,
            reason: None,
        }
    }
}

impl Inspection {
    /// `search` is part of a name or an opcode, or an ID's number.
    pub fn ids(&self, filter: IdFilter, search: &str, start: usize, count: usize) -> Excerpt<IdRow> {
        let Some(link) = &self.link else { return Excerpt { rows: vec![], total: 0 } };
        Excerpt::window(&link.id_list(filter, search), start, count, |&listed| {
            link.id_row(listed, filter, MEMBERS_SHOWN)
        })
    }

    /// Where an ID stands in that list.
    pub fn id_index(&self, filter: IdFilter, search: &str, spot: Spot) -> Option<usize> {
        let wanted = (spot.object, spot.id?);
        self.link.as_ref()?.id_list(filter, search).iter().position(|&listed| listed == wanted)
    }

    pub fn id_overview(&self) -> IdOverview {
        let Some(link) = &self.link else { return IdOverview::default() };
        let mut counts = [[0; 3]; KINDS.len()];
        for (object, input) in link.inputs.iter().enumerate() {
            for inst in input.module().definitions() {
                counts[kind_of(input, inst)][link.fate(object, inst) as usize] += 1;
            }
        }
        let kinds =
            KINDS.into_iter().zip(counts).filter(|&(_, counts)| counts != [0; 3]).map(|(title, counts)| IdKind {
                title,
                kept: counts[Fate::Kept as usize],
                merged: counts[Fate::Merged as usize],
                dropped: counts[Fate::Dropped as usize],
            });
        IdOverview {
            merged: link.listed(IdFilter::Merged).len(),
            apart: link.listed(IdFilter::Apart).len(),
            dropped: link.listed(IdFilter::Dropped).len(),
            all: link.output.module().bound() as usize - 1,
            kinds: kinds.collect(),
        }
    }
}
