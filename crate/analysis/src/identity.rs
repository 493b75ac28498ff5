//! When two declarations are the same: their keys are equal, and so is what they refer to.
//!
//! A key is a declaration's words with every ID blanked, then as much of its annotations as a [`Detail`] asks for.

use crate::{Scalar, Types};
use hashbrown::HashMap;
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::{Id, IdMap, Inst, Module, view::Annotate};
use std::ops::Range;

/// How much tells two declarations apart. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// Their structure, with specialization constants at their defaults.
    Shape,
    /// Offsets and strides.
    Layout,
    Decorations,
    /// The names of a struct and its members. This is what a link merges by.
    Names,
}

/// The annotations of one declaration in a canonical order, in buffers that the next one reuses.
#[derive(Default)]
pub struct Annotations<'a> {
    pub decorations: Vec<Decorated<'a>>,
    pub names: Vec<Annotate<'a>>,
}

fn counts(decoration: Decorated, detail: Detail) -> bool {
    use Decoration::*;
    match detail {
        Detail::Shape => false,
        Detail::Layout => decoration.kind.is_any(&[Offset, ArrayStride, MatrixStride, RowMajor, ColMajor]),
        _ => !decoration.kind.is_any(&[LinkageAttributes, FuncParamAttr]),
    }
}

#[inline]
pub fn push_blanked(module: &Module, words: Range<usize>, key: &mut Vec<u32>) {
    key.extend(words.map(|word| if module.is_id(word) { 0 } else { module.words()[word] }));
}

impl<'a> Annotations<'a> {
    #[inline]
    pub fn load(&mut self, module: &'a Module, annotations: &[Annotation]) {
        self.decorations.clear();
        self.names.clear();
        for annotation in annotations {
            match annotation.decoration(module) {
                Some(decoration) => self.decorations.push(decoration),
                None => self.names.push(annotation.inst(module)),
            }
        }
        if annotations.len() > 1 {
            self.decorations.sort_by_key(|decoration| (decoration.member, decoration.kind, decoration.arguments()));
            self.decorations.dedup_by_key(|decoration| (decoration.member, decoration.kind, decoration.arguments()));
            self.names.sort_by_key(|name| name.member());
            self.names.dedup_by_key(|name| name.member());
        }
    }

    pub fn identifying(&self, detail: Detail) -> impl Iterator<Item = Decorated<'a>> {
        self.decorations.iter().copied().filter(move |&decoration| counts(decoration, detail))
    }

    /// Appends their part of the key of `declaration`.
    #[inline]
    pub fn push_key(&self, module: &Module, declaration: Inst, detail: Detail, key: &mut Vec<u32>) {
        // Such a type may be declared only once, whatever its decorations.
        let is_unique = || !declaration.is_repeatable_type() && declaration.is_type();
        if !self.decorations.is_empty() && !is_unique() {
            for decoration in self.identifying(detail) {
                let arguments = decoration.inst.offset + decoration.first_argument..decoration.inst.range().end;
                // As in an instruction's first word: every decoration that the reader knows fits in 16 bits.
                key.extend([
                    (arguments.len() as u32) << 16 | decoration.kind.word(),
                    decoration.member.unwrap_or(u32::MAX),
                ]);
                push_blanked(module, arguments, key);
            }
        }
        if detail == Detail::Names && declaration.op() == Op::TypeStruct {
            // No decoration has as many arguments, so a name cannot be taken for one.
            key.push(u32::MAX);
            for name in &self.names {
                let text = name.tail(name.content_at());
                if text != [0] {
                    key.push(name.member().unwrap_or(u32::MAX));
                    key.extend_from_slice(text);
                }
            }
        }
    }
}

/// For each type of one module, the first that is the same.
pub struct Identities(IdMap<Id>);

impl Identities {
    pub fn new(types: &Types, detail: Detail) -> Self {
        let module = types.module;
        let mut identities = Self(module.id_map());
        let (mut firsts, mut annotations, mut key) =
            (HashMap::<Vec<u32>, Id>::new(), Annotations::default(), Vec::new());
        for ty in &types.all {
            key.clear();
            annotations.load(module, module.annotations_of(ty.id));
            push_blanked(module, ty.inst.range(), &mut key);
            annotations.push_key(module, ty.inst, detail, &mut key);
            let of_decorations = annotations.identifying(detail).flat_map(|found| module.uses(found.inst).skip(1));
            for (_, operand) in module.uses(ty.inst).chain(of_decorations) {
                key.extend(identities.operand(types, operand, detail));
            }
            identities.0.set(ty.id, *firsts.entry_ref(&key[..]).or_insert(ty.id));
        }
        identities
    }

    /// 0 for anything but a type.
    pub fn of(&self, ty: Id) -> Id {
        self.0.get(ty)
    }

    fn operand(&self, types: &Types, id: Id, detail: Detail) -> [u32; 3] {
        let is_exact = detail >= Detail::Decorations;
        let value = if is_exact { Scalar::fixed_integer(types.module, id) } else { types.constants.scalar(id) };
        if let Some(bits) = value {
            let ty = Scalar::of(types.module, types.module.type_id_of(id)).filter(|_| is_exact);
            return [ty.map_or(1, |ty| ty.width << 8 | 2 << ty.kind as u32), bits as u32, (bits >> 32) as u32];
        }
        // A pointer that is only announced so far has no identity yet. For a likeness, any two such will do.
        [0, self.of(id), if is_exact && self.of(id) == 0 { id } else { 0 }]
    }
}
