//! What a node is to the outside: a symbol, the holder of a slot, or a root.

use super::Digester;
use crate::codes;
use crate::load::slot::SlotFinder;
use crate::load::{Kind, Linkage, LocalNode, Span, Symbol};
use spvld_analysis::modes;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, LinkageType, Op, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Diagnostic, Inst, Section, view};

/// The value of `WeakAMD` in `LinkageType`, which rspirv lacks.
const WEAK_AMD: u32 = 3;

/// LLVM's lists of what must not be optimized away, which every object may have, and which it can only export.
const APPENDING_LISTS: [&[u8]; 2] = [b"llvm.used", b"llvm.compiler.used"];

impl Digester<'_> {
    pub(super) fn note_decoration(&mut self, index: LocalNode, inst: Inst, decoration: Decorated) {
        let is_library = self.unit.is_library();
        let node = &mut self.unit.nodes[index];
        match (decoration.kind.known(), node.kind) {
            (Some(Decoration::BufferBlock), _) => self.unit.has_buffer_block = true,
            (Some(Decoration::DescriptorSet | Decoration::Binding), Kind::Variable) => node.is_root |= !is_library,
            (Some(Decoration::HostAccessINTEL), Kind::Variable)
            | (Some(Decoration::ReferencedIndirectlyINTEL), Kind::Function) => node.is_root = true,
            (Some(Decoration::SpecId), Kind::Constant) => {
                (node.is_root, node.merges) = (true, true);
                self.unit.spec_ids.push((index, decoration.value()));
            }
            (Some(Decoration::BuiltIn), Kind::Constant) if modes::sets_size(self.module, inst.id(), decoration) => {
                node.is_root = true;
                self.unit.workgroup_size = inst.result();
            }
            (Some(Decoration::LinkageAttributes), Kind::Variable | Kind::Function)
                if decoration.member.is_none() && self.symbol_of(index).is_none() =>
            {
                self.add_symbol(index, inst, decoration);
            }
            _ => {}
        }
    }

    fn add_symbol(&mut self, index: LocalNode, inst: Inst, attributes: Decorated) {
        let Some((name, kind)) = attributes.linkage() else { return };
        if APPENDING_LISTS.contains(&name) {
            return;
        }
        let linkage = match kind.known() {
            _ if kind.word() == WEAK_AMD => Linkage::Weak,
            Some(LinkageType::LinkOnceODR) => Linkage::LinkOnceOdr,
            Some(LinkageType::Export) => Linkage::Export,
            _ if inst.is_variable() && self.module.has_decoration(inst.id(), Decoration::BuiltIn) => Linkage::BuiltIn,
            _ => Linkage::Import,
        };
        let start = (attributes.inst.offset + attributes.first_argument) * 4;
        self.unit.symbols.push(Symbol { node: index, linkage, name: Span::new(start..start + name.len()) });
    }

    fn symbol_of(&self, index: LocalNode) -> Option<&Symbol> {
        self.unit.symbols.last().filter(|symbol| symbol.node == index)
    }

    /// Settles what depends on whether the node is an import.
    pub(super) fn check_role(&mut self, index: LocalNode, inst: Inst) {
        let is_import = self.symbol_of(index).is_some_and(|symbol| !symbol.linkage.defines());
        let is_library = self.unit.is_library();
        let node = &mut self.unit.nodes[index];
        if let Some(variable) = inst.view::<Variable>() {
            let is_table = variable.storage() == StorageClass::UniformConstant && variable.initializer().is_some();
            let is_program_scope = variable.storage() == StorageClass::CrossWorkgroup || is_table && !is_library;
            let is_for_compiler = || self.module.linkage(inst.id()).is_some_and(|it| it.0 == b"llvm.compiler.used");
            node.is_root |= is_program_scope && !is_for_compiler();
        }
        node.is_root &= !is_import;
        if node.kind == Kind::Function && node.has_body == is_import {
            let fault = if is_import { "is an import, but has a body" } else { "has no body, and is not an import" };
            let message = format!("function {} {fault}", self.object.label(inst.id()));
            self.report(Diagnostic::error(codes::MISSING_BODY, message), inst);
        }
    }

    pub(super) fn find_slots(&mut self) {
        let (unit, mut finder, mut slots) = (&self.unit, SlotFinder::default(), Vec::new());
        for (index, node) in unit.nodes.iter().enumerate().filter(|(_, node)| node.kind == Kind::Variable) {
            slots.extend(
                finder.slots_of(unit, Variable(unit.inst(node))).into_iter().map(|slot| (LocalNode::new(index), slot)),
            );
        }
        self.unit.slots = slots;
    }

    /// A string that nothing refers to is a message in itself, as OpenCL's `kernel_arg_type` strings are.
    pub(super) fn root_lone_strings(&mut self) {
        if !self.module.contains(Op::String) {
            return;
        }
        let unit = &self.unit;
        let mut referred = vec![false; unit.nodes.len()];
        let lines = unit.nodes.iter().filter_map(|node| node.line.get(self.module)).map(view::Line::file);
        let files = unit.directives(Section::Sources).filter_map(view::Source::file);
        let users = lines.chain(files).map(|id| unit.node_of(id)).chain(unit.refs.iter().copied());
        users.for_each(|node| referred[node] = true);
        for (node, referred) in self.unit.nodes.iter_mut().zip(referred) {
            node.is_root |= node.kind == Kind::String && !referred;
        }
    }
}
