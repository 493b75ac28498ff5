//! What each node refers to.

use super::Digester;
use crate::codes;
use crate::unit::{Kind, Node, Span, identity};
use spvld_spv::annotations::Decorated;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Id};

impl Digester<'_> {
    pub(super) fn find_refs(&mut self) {
        let module = self.module;
        self.stamps = vec![0; self.unit.nodes.len() * 2 + 2];
        self.unit.refs.reserve(self.unit.nodes.len() * 4);
        self.unit.keys.reserve(self.unit.nodes.len() * 12);
        let mut scratch = identity::Scratch::default();
        for index in 0..self.unit.nodes.len() {
            let Node { kind, words, annotations, line, .. } = self.unit.nodes[index];
            let (start, inst) = (self.unit.refs.len(), module.inst_at(words.start as usize));
            if kind == Kind::Function {
                self.add_body_refs(index, words);
            } else {
                let result = inst.offset + inst.result_index().unwrap_or(0);
                module.for_each_id(words.range(), |word| {
                    if word != result {
                        self.add_ref(word);
                    }
                });
            }
            let operands_end = self.unit.refs.len() as u32;
            scratch.load(module, &module.annotations()[annotations.range()]);
            for &decoration in &scratch.decorations {
                self.add_decoration_refs(decoration);
                self.note_decoration(index, inst, decoration);
            }
            if kind == Kind::Function {
                self.add_local_decoration_refs(index);
            }
            if line != 0 {
                self.check_global(line as usize + 1);
            }
            let node = &mut self.unit.nodes[index];
            (node.refs, node.operands_end) = (Span::new(start..self.unit.refs.len()), operands_end);
            scratch.identify(module, node, &mut self.unit.keys);
            self.check_role(index, inst);
        }
    }

    /// Lists each node that a function refers to once. This loop sees nearly every ID of the input.
    fn add_body_refs(&mut self, index: usize, words: Span) {
        let (module, stamp) = (self.module, index as u32 + 1);
        let (all_words, owners, stamps, refs) =
            (module.words(), &self.unit.owners[..], &mut self.stamps[..], &mut self.unit.refs);
        let mut faults = Vec::new();
        let mut visit = |word: usize| {
            let ordinal = module.ordinal(all_words[word]);
            let owner = owners[ordinal as usize];
            if ordinal == 0
                || (owner as usize != index * 2 + 1 && std::mem::replace(&mut stamps[owner as usize], stamp) != stamp)
            {
                if owner % 2 == 0 { refs.push(owner / 2) } else { faults.push(word) }
            }
        };
        let start = words.start as usize;
        visit(start + 1);
        module.for_each_id(start + 3..words.end as usize, visit);
        for word in faults {
            self.check_global(word);
        }
    }

    fn add_ref(&mut self, word: usize) {
        let node = self.check_global(word);
        self.unit.refs.push(node);
    }

    fn add_decoration_refs(&mut self, decoration: Decorated) {
        if matches!(decoration.inst.op(), Op::DecorateId | Op::MemberDecorateIdEXT | Op::Decorate) {
            let range = decoration.inst.range();
            self.module.for_each_id(range.start + decoration.first_argument..range.end, |word| self.add_ref(word));
        }
    }

    fn add_local_decoration_refs(&mut self, index: usize) {
        for at in self.unit.local_annotations_of(&self.unit.nodes[index]) {
            let annotation = self.module.annotations()[self.unit.local_annotations[at].1 as usize];
            if let Some(decoration) = annotation.decoration(self.module) {
                self.add_decoration_refs(decoration);
            }
        }
    }

    /// The node of the ID at `word`, which must be a module-level one.
    #[inline]
    fn check_global(&mut self, word: usize) -> u32 {
        let id = self.module.words()[word];
        let owner = self.unit.owners[self.module.ordinal(id) as usize];
        if owner % 2 == 1 {
            self.not_global(id, word);
        }
        owner / 2
    }

    #[cold]
    fn not_global(&mut self, id: Id, word: usize) {
        let Some(def) = self.module.def_offset(id) else { return self.saw_undefined = true };
        if self.errors.len() < MAX_DIAGNOSTICS {
            let message = format!("{} is used outside the function that defines it", self.object.label(id));
            let error = Diagnostic::error(codes::FOREIGN_LOCAL, message).at(self.unit.place(0, word), "");
            self.errors.push(error.at(self.unit.place(0, def), "defined here"));
        }
    }

    pub(super) fn check_directives(&mut self) {
        for index in 0..self.unit.directives.len() {
            let (section, offset) = self.unit.directives[index];
            self.module.for_each_id(self.module.inst_at(offset as usize).range(), |word| {
                let node = self.check_global(word);
                self.unit.directive_refs.push((section, node));
            });
        }
        let mut pointers = std::mem::take(&mut self.unit.forward_pointers);
        self.saw_undefined |= pointers.iter().any(|&id| self.module.ordinal(id) == 0);
        pointers.iter_mut().for_each(|id| *id = self.unit.node_of(*id));
        self.unit.forward_pointers = pointers;
    }
}
