//! Declarations of the linked module that look alike but did not merge, and why.

use crate::inspection::Link;
use crate::{Inspection, Spot};
use hashbrown::HashMap;
use spvld_analysis::Types;
use spvld_analysis::identity::{Detail, Identities};
use spvld_spv::spirv::Op;
use spvld_spv::view::StructType;
use spvld_spv::{Id, IdMap, Inst};

const MAX_LOOK_ALIKES: usize = 4;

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
