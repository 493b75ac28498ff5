//! Cuts an object into nodes, and finds what each refers to.

use super::{Kind, Linkage, Node, Span, Symbol, Unit, WEAK_AMD, has_body, identity, line_after, needs, slot};
use crate::codes;
use spvld_spv::annotations::Decorated;
use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::spirv::{BuiltIn, Decoration, LinkageType, Op, StorageClass};
use spvld_spv::{Diagnostic, FunctionSpan, Id, Inst, Module, Object, Section};
use std::sync::Arc;

/// The owner of an ID that nothing defines. Odd, so it is no node's own.
const UNDEFINED: u32 = 1;

/// The debug info that says the same wherever it stands.
const ANONYMOUS_DEBUG_INFO: [&str; 11] = [
    "DebugInfoNone",
    "DebugSource",
    "DebugTypeBasic",
    "DebugTypePointer",
    "DebugTypeQualifier",
    "DebugTypeArray",
    "DebugTypeVector",
    "DebugTypeMatrix",
    "DebugTypeFunction",
    "DebugExpression",
    "DebugOperation",
];

struct Digester<'a> {
    object: &'a Object,
    module: &'a Module,
    unit: Unit,
    /// By owner: the last function that was seen to refer to it, plus one.
    stamps: Vec<u32>,
    was_cut: bool,
    saw_undefined: bool,
    errors: Vec<Diagnostic>,
}

/// Digests a readable object whose functions hold no module-level instruction. Errors are placed in object 0.
///
/// `was_cut` excuses annotations with no target, which a rewrite leaves behind when it removes something.
pub fn digest(object: Arc<Object>, origins: Vec<(u32, u32)>, was_cut: bool) -> Result<Unit, Vec<Diagnostic>> {
    let unit = Unit { object: object.clone(), origins, ..Unit::default() };
    let mut digester = Digester {
        object: &object,
        module: &object.module,
        unit,
        stamps: vec![],
        was_cut,
        saw_undefined: false,
        errors: vec![],
    };
    digester.cut_into_nodes();
    digester.attach_annotations();
    digester.find_refs();
    digester.check_directives();
    digester.finish()
}

impl<'a> Digester<'a> {
    fn cut_into_nodes(&mut self) {
        let module = self.module;
        self.unit.owners.reserve_exact(module.def_offsets().len());
        self.unit.owners.push(UNDEFINED);
        self.unit.nodes.reserve_exact(
            module.module_level().filter(|inst| inst.result_index().is_some()).count() + module.functions().len(),
        );
        let mut functions = module.functions().iter().peekable();
        let mut line = 0;
        for inst in module.module_level() {
            while let Some(function) = functions.next_if(|function| (function.start as usize) < inst.offset) {
                self.add_function(*function, &mut line);
            }
            match inst.op() {
                Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => {}
                Op::Line => line = inst.offset as u32,
                Op::NoLine => line = 0,
                _ => self.add_module_level(inst, line),
            }
        }
        functions.for_each(|function| self.add_function(*function, &mut line));
        self.unit.directives.sort_by_key(|directive| directive.0);
    }

    fn push_node(&mut self, (kind, merges): (Kind, bool), words: Span, ids: usize, line: u32) {
        let (first, owner) = (self.unit.owners.len(), self.unit.nodes.len() as u32 * 2);
        self.unit.owners.push(owner);
        self.unit.owners.resize(first + ids, owner + 1);
        let (ordinals, none) = (Span::new(first..first + ids), Span::default());
        self.unit.nodes.push(Node {
            kind,
            merges,
            is_root: matches!(kind, Kind::Set | Kind::Note),
            has_names: false,
            has_body: kind == Kind::Function && has_body(self.module, words.range()),
            words,
            ordinals,
            refs: none,
            operands_end: 0,
            key: none,
            hash: 0,
            annotations: none,
            line,
        });
    }

    fn add_function(&mut self, function: FunctionSpan, line: &mut u32) {
        let ids = self.module.def_offsets()[self.unit.owners.len()..].partition_point(|&offset| offset < function.end);
        self.push_node((Kind::Function, false), Span::new(function.range()), ids, *line);
        *line = line_after(self.module, function.range(), *line);
    }

    fn add_module_level(&mut self, inst: Inst, line: u32) {
        let section = self.module.section_of(inst, false);
        if inst.result().is_some() {
            let class = self.classify(inst).unwrap_or_else(|| {
                self.misplaced(inst);
                (Kind::Other, false)
            });
            let line = if section == Section::Globals { line } else { 0 };
            return self.push_node(class, Span::new(inst.range()), 1, line);
        }
        match section {
            Section::Annotations => {}
            Section::Globals if inst.opcode() == Op::Nop as u16 => {}
            Section::Globals if inst.op() == Op::TypeForwardPointer => self.unit.forward_pointers.push(inst.word(1)),
            Section::Globals => match self.unit.nodes.last_mut() {
                Some(node) if inst.name().ends_with("ContinuedINTEL") && node.words.range().end == inst.offset => {
                    node.words.end = inst.range().end as u32;
                }
                _ => self.misplaced(inst),
            },
            _ => self.unit.directives.push((section, inst.offset as u32)),
        }
    }

    /// The kind of a module-level definition, and whether it is on the list of what may merge.
    fn classify(&mut self, inst: Inst) -> Option<(Kind, bool)> {
        Some(match inst.op() {
            Op::ExtInstImport => (Kind::Set, true),
            Op::String => (Kind::String, true),
            Op::Variable | Op::UntypedVariableKHR => (Kind::Variable, false),
            Op::Constant
            | Op::ConstantTrue
            | Op::ConstantFalse
            | Op::ConstantNull
            | Op::ConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::ConstantSampler
            | Op::ConstantSizeOfEXT
            | Op::ConstantFunctionPointerINTEL
            | Op::SpecConstantComposite
            | Op::SpecConstantCompositeReplicateEXT
            | Op::SpecConstantOp
            | Op::Undef => (Kind::Constant, true),
            // These merge once they turn out to have a SpecId.
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => (Kind::Constant, false),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => return self.classify_extended(inst),
            Op::DecorationGroup | Op::ConditionalCopyObjectINTEL => (Kind::Other, false),
            _ if inst.is_type() => (Kind::Type, true),
            _ if inst.spec()?.section == Section::Globals || inst.name() == "OpPoisonKHR" => (Kind::Other, false),
            _ => return None,
        })
    }

    fn classify_extended(&mut self, inst: Inst) -> Option<(Kind, bool)> {
        let set = self.module.set_of(inst)?;
        if !set.is_debug_info() {
            return set.is_non_semantic().then_some((Kind::Note, false));
        }
        self.unit.has_debug_info = true;
        let name = set.get(inst.word(4)).map_or("", |entry| entry.name);
        if let ("DebugSourceContinued", Some(continued)) = (name, self.unit.nodes.last_mut()) {
            continued.merges = false;
        }
        Some((Kind::Debug, inst.op() == Op::ExtInst && ANONYMOUS_DEBUG_INFO.contains(&name)))
    }

    fn attach_annotations(&mut self) {
        let mut end = 0;
        for group in self.module.annotations().chunk_by(|a, b| a.target == b.target) {
            let range = end..end + group.len();
            end = range.end;
            let ordinal = self.module.ordinal(group[0].target);
            let owner = self.unit.owners[ordinal as usize];
            if ordinal == 0 {
                self.saw_undefined |= !self.was_cut;
            } else if owner % 2 == 1 {
                self.unit.local_annotations.extend(range.map(|index| (ordinal, index as u32)));
            } else {
                self.unit.nodes[owner as usize / 2].annotations = Span::new(range);
            }
        }
        self.unit.local_annotations.sort_unstable();
    }

    fn find_refs(&mut self) {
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

    fn note_decoration(&mut self, index: usize, inst: Inst, decoration: Decorated) {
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
    fn check_role(&mut self, index: usize, inst: Inst) {
        let is_import = self.symbol_of(index).is_some_and(|symbol| !symbol.linkage.defines());
        let node = &mut self.unit.nodes[index];
        if node.kind == Kind::Variable {
            let is_program_scope = inst.word(3) == StorageClass::CrossWorkgroup as u32
                || inst.word(3) == StorageClass::UniformConstant as u32 && inst.words.len() > 4;
            node.is_root = !is_import && (node.is_root || is_program_scope);
            let slots = slot::slots_of(self.module, inst.word(2), inst.word(3));
            self.unit.slots.extend(slots.into_iter().map(|slot| (index as u32, slot)));
        } else if node.kind == Kind::Function && node.has_body == is_import {
            let fault = if is_import { "is an import, but has a body" } else { "has no body, and is not an import" };
            let message = format!("function {} {fault}", self.object.label(inst.word(2)));
            self.report(Diagnostic::error(codes::MISSING_BODY, message), inst);
        }
    }

    fn check_directives(&mut self) {
        for index in 0..self.unit.directives.len() {
            let inst = self.module.inst_at(self.unit.directives[index].1 as usize);
            self.module.for_each_id(inst.range(), |word| _ = self.check_global(word));
        }
        let mut pointers = std::mem::take(&mut self.unit.forward_pointers);
        self.saw_undefined |= pointers.iter().any(|&id| self.module.ordinal(id) == 0);
        pointers.iter_mut().for_each(|id| *id = self.unit.node_of(*id));
        self.unit.forward_pointers = pointers;
    }

    /// A string that nothing refers to is a message in itself, as OpenCL's `kernel_arg_type` strings are.
    fn root_lone_strings(&mut self) {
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

    fn misplaced(&mut self, inst: Inst) {
        self.report(
            Diagnostic::error(codes::MISPLACED_INSTRUCTION, format!("{} is outside any function", inst.name())),
            inst,
        );
    }

    fn report(&mut self, error: Diagnostic, inst: Inst) {
        if self.errors.len() < MAX_DIAGNOSTICS {
            self.errors.push(error.at(self.unit.place(0, inst.offset), ""));
        }
    }

    fn finish(mut self) -> Result<Unit, Vec<Diagnostic>> {
        if self.saw_undefined {
            let mut undefined: Vec<_> =
                self.module.undefined_ids().iter().map(|fault| fault.diagnostic(self.object, 0)).collect();
            undefined.iter_mut().for_each(|error| self.unit.relocate(error));
            self.errors.splice(..0, undefined);
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        self.root_lone_strings();
        self.unit.roots =
            (0..).zip(&self.unit.nodes).filter(|(_, node)| node.is_root).map(|(index, _)| index).collect();
        // A copy has no spare room, and the next object reuses the original's.
        (self.unit.refs, self.unit.keys) = (self.unit.refs.clone(), self.unit.keys.clone());
        self.unit.stage_bound = needs::stage_bound(&self.unit);
        if self.object.version_is_open
            || !self.module.contains(Op::Capability)
            || !self.module.contains(Op::MemoryModel)
        {
            self.unit.needs = needs::of(self.module);
        }
        Ok(self.unit)
    }
}
