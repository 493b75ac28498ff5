//! The arrays among an object's inputs, outputs and own memory, which may be open: declared with no length.

use super::{Kind, Slot, Unit};
use hashbrown::{HashMap, HashSet};
use spvld_analysis::locations::block_of;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{ArrayType, Chain, StructType, Variable};
use spvld_spv::{Id, Inst, Module};
use std::ops::Range;

/// An array that is a variable's whole type, or a member of an input or output block.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    pub ty: ArrayType<'a>,
    /// For a member, the first of those with that block and storage class.
    pub variable: Variable<'a>,
    /// The block and the member's index in it.
    pub member: Option<(Id, u32)>,
    /// What other objects know it by.
    pub slot: Option<Slot>,
    /// `None` while it is open.
    pub length: Option<u32>,
    /// One more than the highest constant index into it; 0 if no code reaches it.
    pub reached: u32,
    /// Some code takes more than one element at a time, and so depends on its type.
    pub is_used_whole: bool,
}

impl Array<'_> {
    pub fn key(&self) -> Option<(Slot, bool)> {
        Some((self.slot?, self.member.is_some()))
    }

    /// `index` is the ID of what chooses an element.
    fn reach(&mut self, module: &Module, index: Option<Id>) {
        self.is_used_whole |= index.is_none();
        let index = index.and_then(|id| module.constant_bits(id));
        self.reached = self.reached.max((index.unwrap_or(0) as u32).saturating_add(1));
    }
}

/// Which of [`Arrays::all`] one variable holds.
struct Held {
    whole: Option<usize>,
    members: Range<usize>,
    /// Which index of an access chain chooses the member.
    member_at: usize,
}

#[derive(Default)]
pub struct Arrays<'a> {
    pub all: Vec<Array<'a>>,
    by_variable: HashMap<Id, Held>,
}

pub fn has_open(unit: &Unit) -> bool {
    unit.module().contains(Op::TypeRuntimeArray) && Arrays::of(unit).all.iter().any(|array| array.length.is_none())
}

fn array<'a>(module: &'a Module, ty: Id, variable: Variable<'a>) -> Option<Array<'a>> {
    let ty = module.get::<ArrayType>(ty)?;
    let length = match ty.length() {
        Some(length) => Some(module.constant_bits(length)? as u32),
        None if module.has_decoration(ty.id(), Decoration::ArrayStride) => return None,
        None => None,
    };
    Some(Array { ty, variable, member: None, slot: None, length, reached: 0, is_used_whole: false })
}

impl<'a> Arrays<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        use StorageClass::{Input, Output, Private, Workgroup};
        let (module, mut arrays, mut blocks) = (unit.module(), Self::default(), HashMap::new());
        let variables =
            unit.nodes.iter().filter(|node| node.kind == Kind::Variable).map(|node| Variable(unit.inst(node)));
        for variable in variables.filter(|variable| variable.storage().is_any(&[Input, Output, Private, Workgroup])) {
            let (pointee, block) = (variable.pointee(module).unwrap_or(0), block_of(module, variable));
            let whole = array(module, pointee, variable).map(|array| {
                arrays.all.push(Array {
                    slot: unit.slots_of(unit.node_of(variable.id())).next().filter(|slot| slot.is_always_listed()),
                    ..array
                });
                arrays.all.len() - 1
            });
            let members = match module.get::<StructType>(block).filter(|_| variable.storage().is_input_or_output()) {
                Some(ty) => blocks
                    .entry((block, variable.storage()))
                    .or_insert_with(|| arrays.add_members(module, ty, variable))
                    .clone(),
                None => 0..0,
            };
            if whole.is_some() || !members.is_empty() {
                arrays
                    .by_variable
                    .insert(variable.id(), Held { whole, members, member_at: usize::from(block != pointee) });
            }
        }
        arrays
    }

    fn add_members(&mut self, module: &'a Module, block: StructType, variable: Variable<'a>) -> Range<usize> {
        let start = self.all.len();
        let built_ins = module.decorations(block.id()).filter_map(|found| Some((found.member?, found.built_in()?)));
        let built_ins: HashMap<_, _> = built_ins.collect();
        for (index, &ty) in (0..).zip(block.members()) {
            let slot = built_ins.get(&index).map(|&built_in| Slot::BuiltIn(variable.storage(), built_in));
            self.all.extend(array(module, ty, variable).map(|array| Array {
                member: Some((block.id(), index)),
                slot,
                ..array
            }));
        }
        start..self.all.len()
    }

    /// Notes how far `code` reaches into each.
    pub fn follow(&mut self, module: &Module, code: impl Iterator<Item = Inst<'a>>) {
        let mut used_whole = HashSet::new();
        for inst in code.take_while(|_| !self.by_variable.is_empty()) {
            let index = |depth: usize| inst.view::<Chain>()?.indices().get(depth).copied();
            for held in module.uses(inst).filter_map(|(_, id)| self.by_variable.get(&id)) {
                if let Some(whole) = held.whole {
                    self.all[whole].reach(module, index(0));
                }
                let members = &mut self.all[held.members.clone()];
                if let Some(chosen) = index(held.member_at).and_then(|id| module.constant_bits(id)) {
                    let found = members.binary_search_by_key(&Some(chosen), |array| array.member.map(|it| it.1.into()));
                    found.into_iter().for_each(|at| members[at].reach(module, index(held.member_at + 1)));
                } else if used_whole.insert(held.members.clone()) {
                    members.iter_mut().for_each(|member| member.reach(module, None));
                }
            }
        }
    }
}
