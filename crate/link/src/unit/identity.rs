//! A node's key: its words with every ID blanked, its decorations in a canonical order and, for a struct, its names.
//!
//! Two nodes are the same when their keys are equal and they refer to the same nodes. For a function or a variable the
//! key holds only the decorations that an import must share with its definition.

use super::{Kind, Node, Span};
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::spirv::{Decoration, Op};
use spvld_spv::{Id, Inst, Module};
use std::hash::BuildHasher;

/// One node's annotations, in buffers that the next node reuses.
#[derive(Default)]
pub struct Scratch<'a> {
    pub decorations: Vec<Decorated<'a>>,
    names: Vec<(Option<u32>, Inst<'a>)>,
}

fn sort(decorations: &mut Vec<Decorated>) {
    if decorations.len() > 1 {
        decorations.sort_by_key(|decoration| (decoration.member, decoration.kind, decoration.arguments()));
        decorations.dedup_by_key(|decoration| (decoration.member, decoration.kind, decoration.arguments()));
    }
}

fn is_identifying(decoration: &Decorated) -> bool {
    !decoration.is(Decoration::LinkageAttributes) && !decoration.is(Decoration::FuncParamAttr)
}

/// The decorations that are in the key of `id`, in its order.
pub fn sorted_decorations(module: &Module, id: Id) -> Vec<Decorated<'_>> {
    let mut decorations = module.decorations(id).filter(is_identifying).collect();
    sort(&mut decorations);
    decorations
}

#[inline]
fn push_blanked(module: &Module, range: std::ops::Range<usize>, keys: &mut Vec<u32>) {
    keys.extend(range.map(|word| if module.is_id(word) { 0 } else { module.words()[word] }));
}

impl<'a> Scratch<'a> {
    #[inline]
    pub fn load(&mut self, module: &'a Module, annotations: &[Annotation]) {
        self.decorations.clear();
        self.names.clear();
        for annotation in annotations {
            match annotation.decoration(module) {
                Some(decoration) => self.decorations.push(decoration),
                None => self.names.push((annotation.member(), module.inst_at(annotation.offset as usize))),
            }
        }
        sort(&mut self.decorations);
    }

    pub fn identify(&mut self, module: &Module, node: &mut Node, keys: &mut Vec<u32>) {
        node.has_names = !self.names.is_empty();
        if !node.merges && !matches!(node.kind, Kind::Function | Kind::Variable) {
            return;
        }
        let (start, inst) = (keys.len(), module.inst_at(node.words.start as usize));
        if node.merges {
            push_blanked(module, node.words.range(), keys);
        }
        // Other types may be declared only once, whatever their decorations.
        if node.kind != Kind::Type || inst.is_repeatable_type() {
            self.push_decorations(module, keys);
        }
        if inst.op() == Op::TypeStruct {
            self.push_names(keys);
        }
        node.key = Span::new(start..keys.len());
        node.hash = foldhash::fast::FixedState::default().hash_one(&keys[start..]) as u32;
    }

    fn push_decorations(&self, module: &Module, keys: &mut Vec<u32>) {
        for decoration in self.decorations.iter().filter(|decoration| is_identifying(decoration)) {
            let arguments = decoration.inst.offset + decoration.first_argument..decoration.inst.range().end;
            // As in an instruction's first word: every decoration that the reader knows fits in 16 bits.
            keys.extend([(arguments.len() as u32) << 16 | decoration.kind, decoration.member.unwrap_or(u32::MAX)]);
            push_blanked(module, arguments, keys);
        }
    }

    fn push_names(&mut self, keys: &mut Vec<u32>) {
        self.names.sort_by_key(|name| name.0);
        self.names.dedup_by_key(|name| name.0);
        // No decoration has as many arguments, so a name cannot be taken for one.
        keys.push(u32::MAX);
        for &(member, inst) in &self.names {
            let name = inst.tail(if member.is_some() { 3 } else { 2 });
            if name != [0] {
                keys.push(member.unwrap_or(u32::MAX));
                keys.extend_from_slice(name);
            }
        }
    }
}
