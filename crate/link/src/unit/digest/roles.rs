//! What a node is to the outside: a symbol, the holder of a slot, or a root.

use super::Digester;
use crate::codes;
use crate::unit::{Kind, Linkage, Symbol, WEAK_AMD, arrays, slot};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{BuiltIn, Decoration, LinkageType, Op, StorageClass};
use spvld_spv::{Diagnostic, Inst, Section};

impl Digester<'_> {
    pub(super) fn note_decoration(&mut self, index: usize, inst: Inst, decoration: Decorated) {
        let node = &mut self.unit.nodes[index];
        match (Decoration::from_u32(decoration.kind), node.kind) {
            (Some(Decoration::BufferBlock), _) => self.unit.has_buffer_block = true,
            (Some(Decoration::DescriptorSet | Decoration::Binding), Kind::Variable) => node.is_root = true,
            (Some(Decoration::SpecId), Kind::Constant) => {
                (node.is_root, node.merges) = (true, true);
                self.unit.spec_ids.push((index as u32, decoration.value()));
            }
            (Some(Decoration::BuiltIn), Kind::Constant) if decoration.value() == BuiltIn::WorkgroupSize as u32 => {
                node.is_root = true;
                self.unit.workgroup_size = inst.result();
            }
            (Some(Decoration::LinkageAttributes), Kind::Variable | Kind::Function)
                if decoration.member.is_none() && self.symbol_of(index).is_none() =>
            {
                self.add_symbol(index, inst, decoration.inst);
            }
            _ => {}
        }
    }

    fn add_symbol(&mut self, index: usize, inst: Inst, attributes: Inst) {
        let linkage = match attributes.word(attributes.after_string(3)) {
            WEAK_AMD => Linkage::Weak,
            number if number == LinkageType::LinkOnceODR as u32 => Linkage::LinkOnceOdr,
            number if number == LinkageType::Export as u32 => Linkage::Export,
            _ if inst.is_variable() && self.module.decoration(inst.word(2), Decoration::BuiltIn).is_some() => {
                Linkage::BuiltIn
            }
            _ => Linkage::Import,
        };
        let name_len = attributes.string_bytes(3).len() as u32;
        self.unit.symbols.push(Symbol { node: index as u32, linkage, decoration: attributes.offset as u32, name_len });
    }

    fn symbol_of(&self, index: usize) -> Option<&Symbol> {
        self.unit.symbols.last().filter(|symbol| symbol.node as usize == index)
    }

    /// Settles what depends on whether the node is an import.
    pub(super) fn check_role(&mut self, index: usize, inst: Inst) {
        let is_import = self.symbol_of(index).is_some_and(|symbol| !symbol.linkage.defines());
        let node = &mut self.unit.nodes[index];
        if node.kind == Kind::Variable {
            let is_program_scope = inst.word(3) == StorageClass::CrossWorkgroup as u32
                || inst.word(3) == StorageClass::UniformConstant as u32 && inst.words.len() > 4;
            node.is_root = !is_import && (node.is_root || is_program_scope);
            self.unit.has_open_array |= arrays::has_open(self.module, inst);
            let slots = slot::slots_of(self.module, inst.word(2), inst.word(3));
            self.unit.slots.extend(slots.into_iter().map(|slot| (index as u32, slot)));
        } else if node.kind == Kind::Function && node.has_body == is_import {
            let fault = if is_import { "is an import, but has a body" } else { "has no body, and is not an import" };
            let message = format!("function {} {fault}", self.object.label(inst.word(2)));
            self.report(Diagnostic::error(codes::MISSING_BODY, message), inst);
        }
    }

    /// A string that nothing refers to is a message in itself, as OpenCL's `kernel_arg_type` strings are.
    pub(super) fn root_lone_strings(&mut self) {
        if !self.module.contains(Op::String) {
            return;
        }
        let unit = &self.unit;
        let mut referred = vec![false; unit.nodes.len()];
        let lines =
            unit.nodes.iter().filter(|node| node.line != 0).map(|node| self.module.words()[node.line as usize + 1]);
        let files = unit.directives(Section::Sources).flat_map(|inst| self.module.uses(inst)).map(|(_, id)| id);
        let users = lines.chain(files).map(|id| unit.node_of(id)).chain(unit.refs.iter().copied());
        users.for_each(|node| referred[node as usize] = true);
        for (node, referred) in self.unit.nodes.iter_mut().zip(referred) {
            node.is_root |= node.kind == Kind::String && !referred;
        }
    }
}
