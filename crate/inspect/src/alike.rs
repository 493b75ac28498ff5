//! Declarations of the linked module that look alike but did not merge, and why.

use crate::inspection::Link;
use crate::{IdFilter, IdRow, Inspection, Spot};
use hashbrown::HashMap;
use spvld_analysis::Types;
use spvld_analysis::identity::{Detail, Identities};
use spvld_spv::spirv::Op;
use spvld_spv::view::StructType;
use spvld_spv::{Id, IdMap, Inst};

const MAX_LOOK_ALIKES: usize = 4;

/// The parts of large types that one list of reasons may compare. A type with few parts always gets its reason.
const MAX_COMPARED_PARTS: usize = 1 << 22;
const FEW_PARTS: usize = 64;

pub(crate) struct Alike {
    shapes: Identities,
    /// For each declaration that has one, a look-alike: one of the same name, else of the same shape.
    pub partners: IdMap<Id>,
}

/// Whether a reader could expect two of these to merge. Pointers and composites only follow what they are made of.
fn may_surprise(inst: Inst) -> bool {
    use Op::{SpecConstant, SpecConstantFalse, SpecConstantTrue, TypeArray, TypeRuntimeArray, TypeStruct, Variable};
    matches!(
        inst.op(),
        TypeStruct | TypeArray | TypeRuntimeArray | Variable | SpecConstant | SpecConstantTrue | SpecConstantFalse
    )
}

impl Link {
    pub fn alike(&self) -> &Alike {
        self.alike.get_or_init(|| {
            let (object, module) = (&self.output.object, self.output.module());
            let (shapes, mut partners) = (Identities::new(&Types::new(module), Detail::Shape), module.id_map());
            let mut first_named = HashMap::new();
            for (id, inst) in self.output.declarations().filter(|&(_, inst)| may_surprise(inst)) {
                let namesake = object.name_of(id).map(|name| *first_named.entry((inst.opcode(), name)).or_insert(id));
                for earlier in inst.is_type().then(|| shapes.of(id)).into_iter().chain(namesake).filter(|&it| it != id)
                {
                    partners.set(id, earlier);
                    if partners.get(earlier) == 0 {
                        partners.set(earlier, id);
                    }
                }
            }
            Alike { shapes, partners }
        })
    }

    /// Every ID that has a look-alike. Each level of a deep type may be one, and each reason walks to the bottom.
    pub fn kept_apart(&self) -> Vec<IdRow> {
        let (parts, mut compared, mut rows) = (self.part_counts(), 0, Vec::new());
        for listed @ (_, id) in self.listed(IdFilter::Apart) {
            let is_small = parts.get(id) <= FEW_PARTS;
            let filter = if is_small || compared < MAX_COMPARED_PARTS { IdFilter::Apart } else { IdFilter::All };
            compared += if is_small || filter == IdFilter::All { 0 } else { parts.get(id) };
            rows.push(self.id_row(listed, filter, usize::MAX));
        }
        rows
    }

    /// For each declaration, no fewer than the references that a walk from it follows.
    fn part_counts(&self) -> IdMap<usize> {
        let module = self.output.module();
        let (mut parts, all) = (module.id_map::<usize>(), module.words().len());
        for (id, inst) in self.output.declarations() {
            // One that is not counted yet lies ahead, and may lead anywhere.
            let of_part = |(_, part)| if parts.get(part) == 0 { all } else { parts.get(part) };
            let count = module.uses(inst).map(of_part).fold(1, usize::saturating_add);
            parts.set(id, count.min(all));
        }
        parts
    }

    /// The likeliest first: the same name, the same shape, and for a struct one member more, fewer or different.
    pub fn look_alikes(&self, id: Id) -> Vec<Id> {
        let (object, shapes) = (&self.output.object, &self.alike().shapes);
        let Some(inst) = object
            .module
            .def(id)
            .filter(|&inst| may_surprise(inst) && object.module.function_containing(inst.offset).is_none())
        else {
            return vec![];
        };
        let name = object.name_of(id);
        let is_near = |other: Inst| {
            let (ours, theirs) = (StructType(inst).members(), StructType(other).members());
            let differing = ours.iter().zip(theirs).filter(|&(&a, &b)| shapes.of(a) != shapes.of(b)).count();
            ours.len().min(theirs.len()) > 1 && differing + ours.len().abs_diff(theirs.len()) <= 1
        };
        let distance = |(other_id, other): (Id, Inst)| match () {
            _ if other_id == id || other.opcode() != inst.opcode() => None,
            _ if name.is_some() && object.name_of(other_id) == name => Some((0, other_id)),
            _ if inst.is_type() && shapes.of(other_id) == shapes.of(id) => Some((1, other_id)),
            _ => (inst.op() == Op::TypeStruct && is_near(other)).then_some((2, other_id)),
        };
        let mut by_distance = [vec![], vec![], vec![]];
        self.output
            .declarations()
            .filter_map(distance)
            .for_each(|(distance, other): (usize, _)| by_distance[distance].push(other));
        by_distance.into_iter().flatten().take(MAX_LOOK_ALIKES).collect()
    }

    /// Why two output IDs are two. `there` names the second.
    pub fn reason_apart(&self, a: Id, b: Id, there: &str) -> String {
        let difference =
            self.source_of(a).zip(self.source_of(b)).and_then(|(a, b)| self.linked.difference(a.into(), b.into()));
        let op = |id| self.output.module().def(id).map(Inst::op);
        match (difference, op(a).filter(|_| op(a) == op(b))) {
            (Some(difference), _) => difference.describe("here", there),
            (_, Some(Op::Function)) => "functions merge only under one symbol name".into(),
            (_, Some(Op::Variable)) => {
                "variables merge only as one symbol, or for one slot that an entry point reaches twice".into()
            }
            (_, Some(Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)) => {
                "specialization constants merge only under one SpecId".into()
            }
            _ => "only types, constants, strings, instruction sets and debug info merge by being equal".into(),
        }
    }
}

impl Inspection {
    /// Why two IDs of the linked module did not merge.
    pub fn difference(&self, a: Spot, b: Spot) -> Option<String> {
        let (link, b) = (self.link.as_ref()?, b.id?);
        Some(link.reason_apart(a.id?, b, &format!("in `{}`", link.output.label(b))))
    }
}
