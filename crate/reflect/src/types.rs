//! Facts about every type, from one pass in declaration order, so that no question needs recursion.

use crate::layout::Extent;
use crate::{Constants, Member, members};
use foldhash::quality::FixedState;
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::{Id, IdMap, Inst, Module};
use std::hash::{BuildHasher, Hash, Hasher};

pub struct Types<'a> {
    pub module: &'a Module,
    pub constants: Constants<'a>,
    /// The index in `facts`, whose first entry stands for anything that is not yet declared.
    index: IdMap<u32>,
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
    /// The type under all array levels.
    pub innermost: Id,
    pub extent: Extent,
    pub locations: u32,
    /// A hash of its structure, whatever its names and decorations.
    pub shape: u64,
    /// A hash of its structure with offsets and strides.
    pub laid_out_shape: u64,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut types =
            Self { module, constants: Constants::new(module), index: module.id_map(), facts: vec![Facts::default()] };
        for ty in module.module_level().filter(|inst| inst.result_index() == Some(1) && inst.is_type()) {
            let id = ty.word(1);
            let innermost = if is_array(ty) { types.innermost(ty.word(2)) } else { id };
            let [shape, laid_out_shape] = types.hash_shapes(ty);
            let facts = Facts {
                innermost,
                shape,
                laid_out_shape,
                extent: types.measure(ty),
                locations: types.count_locations(ty),
            };
            if types.index.get(id) == 0 {
                types.index.set(id, types.facts.len() as u32);
                types.facts.push(facts);
            }
        }
        types
    }

    fn hash_shapes(&self, ty: Inst) -> [u64; 2] {
        let mut hashers = [FixedState::default().build_hasher(), FixedState::default().build_hasher()];
        for (index, &word) in ty.words.iter().enumerate().filter(|&(index, _)| index != 1) {
            let parts = match self.module.is_id(ty.offset + index).then(|| self.constants.scalar(word)) {
                None => [word.into(); 2],
                Some(Some(constant)) => [constant; 2],
                Some(None) => [self.facts(word).shape, self.facts(word).laid_out_shape],
            };
            hashers.iter_mut().zip(parts).for_each(|(hasher, part)| hasher.write_u64(part));
        }
        if is_array(ty) {
            self.array_stride(ty.word(1)).hash(&mut hashers[1]);
        }
        self.members(ty.word(1)).iter().for_each(|member| (member.offset, member.matrix).hash(&mut hashers[1]));
        hashers.map(|hasher| hasher.finish())
    }

    pub(crate) fn facts(&self, ty: Id) -> Facts {
        self.facts[self.index.get(ty) as usize]
    }

    /// The type under all array levels of `ty`, which is `ty` itself for anything but an array.
    pub fn innermost(&self, ty: Id) -> Id {
        Some(self.facts(ty).innermost).filter(|&id| id != 0).unwrap_or(ty)
    }

    /// The element type of an array or a runtime array. Following it always ends, also in an invalid module.
    pub fn element(&self, ty: Id) -> Option<Id> {
        let array = self.module.def(ty).filter(|&ty| is_array(ty))?;
        (self.module.def_offset(array.word(2))? < array.offset).then(|| array.word(2))
    }

    /// `None` for a runtime array, and for a length that cannot be folded.
    pub fn array_length(&self, ty: Id) -> Option<u64> {
        self.constants.scalar(self.module.def(ty).filter(|ty| ty.op() == Op::TypeArray)?.word(3))
    }

    pub fn array_stride(&self, ty: Id) -> Option<u32> {
        self.module.decoration(ty, Decoration::ArrayStride).map(|found| found.value())
    }

    pub fn members(&self, ty: Id) -> Vec<Member<'a>> {
        members(self.module, ty)
    }

    /// The type that `variable` holds.
    pub fn pointee(&self, variable: Inst) -> Option<Id> {
        match variable.op() {
            Op::UntypedVariableKHR => variable.words.get(4).copied(),
            _ => self.module.def(variable.word(1)).filter(|ty| ty.op() == Op::TypePointer).map(|ty| ty.word(3)),
        }
    }

    pub(crate) fn op(&self, id: Id) -> Op {
        self.module.def(id).map_or(Op::Nop, Inst::op)
    }
}

fn is_array(ty: Inst) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}
