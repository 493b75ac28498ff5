//! What each node refers to.

use super::Digester;
use crate::codes;
use crate::load::{Kind, LocalNode, Node, Owner, Span, payloads};
use spvld_analysis::identity::{self, Annotations, Detail};
use spvld_spv::annotations::Decorated;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, Id, Inst, Module, Ordinal, view};
use std::hash::BuildHasher;
use std::ops::Range;

impl Digester<'_> {
    pub(super) fn find_refs(&mut self) {
        let module = self.module;
        self.stamps = vec![LocalNode::new(usize::MAX); self.unit.nodes.len() * 2 + 2];
        self.unit.refs.reserve(self.unit.nodes.len() * 4);
        self.unit.keys.reserve(self.unit.nodes.len() * 12);
        let mut sorted = Annotations::default();
        let mut namings = payloads::namings(module).into_iter().peekable();
        for index in (0..self.unit.nodes.len()).map(LocalNode::new) {
            let Node { kind, words, annotations, line, .. } = self.unit.nodes[index];
            let (start, inst) = (self.unit.refs.len(), module.inst_at(words.range().start));
            if kind == Kind::Function {
                self.add_body_refs(index, words);
                while let Some(naming) = namings.next_if(|naming| naming.inst.offset < words.range().end) {
                    self.unit.refs.push(self.unit.node_of(naming.variable));
                }
            } else {
                let result = inst.offset + inst.result_index().unwrap_or(0);
                module.for_each_id(words.range(), |word| {
                    if word != result {
                        self.add_ref(word);
                    }
                });
            }
            let operands_end = self.unit.refs.len() as u32;
            sorted.load(module, &module.annotations()[annotations.range()]);
            for &decoration in &sorted.decorations {
                self.add_decoration_refs(decoration);
                self.note_decoration(index, inst, decoration);
            }
            if kind == Kind::Function {
                self.add_local_decoration_refs(index);
            }
            if let Some(line) = line.get(module) {
                self.check_global(line.offset + view::Line::FILE);
            }
            let node = &mut self.unit.nodes[index];
            (node.refs, node.operands_end) = (Span::new(start..self.unit.refs.len()), operands_end);
            identify(module, node, &sorted, &mut self.unit.keys);
            self.check_role(index, inst);
        }
    }

    /// Lists each node that a function refers to once. This loop sees nearly every ID of the input.
    fn add_body_refs(&mut self, index: LocalNode, words: Span) {
        let (module, own) = (self.module, Owner::inside(index));
        let (all_words, owners, stamps, refs) =
            (module.words(), &self.unit.owners[..], &mut self.stamps[..], &mut self.unit.refs);
        let mut faults = Vec::new();
        let mut visit = |word: usize| {
            let ordinal = module.ordinal(all_words[word]);
            let owner = owners[ordinal];
            if ordinal == Ordinal::NONE || (owner != own && std::mem::replace(&mut stamps[owner], index) != index) {
                if owner.is_local() { faults.push(word) } else { refs.push(owner.node()) }
            }
        };
        let Range { start, end } = words.range();
        visit(start + Inst::TYPE);
        module.for_each_id(start + Inst::ID + 1..end, visit);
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

    fn add_local_decoration_refs(&mut self, index: LocalNode) {
        for at in self.unit.local_annotations_of(&self.unit.nodes[index]) {
            let annotation = self.module.annotations()[self.unit.local_annotations[at].1 as usize];
            if let Some(decoration) = annotation.decoration(self.module) {
                self.add_decoration_refs(decoration);
            }
        }
    }

    /// The node of the ID at `word`, which must be a module-level one.
    #[inline]
    fn check_global(&mut self, word: usize) -> LocalNode {
        let id = self.module.words()[word];
        let owner = self.unit.owner_of(id);
        if owner.is_local() {
            self.not_global(id, word);
        }
        owner.node()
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
            self.module.for_each_id(self.module.inst_at(offset.index()).range(), |word| {
                let node = self.check_global(word);
                self.unit.directive_refs.push((section, node));
            });
        }
        self.saw_undefined |= self.announced.iter().any(|&id| self.module.def(id).is_none());
        self.unit.forward_pointers = self.announced.iter().map(|&id| self.unit.node_of(id)).collect();
    }
}

/// Gives `node` its key. That of a function or a variable holds only what an import must share with its definition.
fn identify(module: &Module, node: &mut Node, annotations: &Annotations, keys: &mut Vec<u32>) {
    node.has_names = !annotations.names.is_empty();
    if !node.merges && !matches!(node.kind, Kind::Function | Kind::Variable) {
        return;
    }
    let start = keys.len();
    if node.merges {
        identity::push_blanked(module, node.words.range(), keys);
    }
    annotations.push_key(module, module.inst_at(node.words.range().start), Detail::Names, keys);
    node.key = Span::new(start..keys.len());
    node.hash = foldhash::fast::FixedState::default().hash_one(&keys[start..]) as u32;
}
