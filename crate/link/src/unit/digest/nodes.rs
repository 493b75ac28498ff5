//! Cuts an object into nodes, and gives each its names and decorations.

use super::{Digester, UNDEFINED};
use crate::codes;
use crate::unit::{Kind, Node, Span, has_body, line_after};
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, FunctionSpan, Inst, Section};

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

impl Digester<'_> {
    pub(super) fn cut_into_nodes(&mut self) {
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
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => (Kind::Alias, false),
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

    pub(super) fn attach_annotations(&mut self) {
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

    fn misplaced(&mut self, inst: Inst) {
        self.report(
            Diagnostic::error(codes::MISPLACED_INSTRUCTION, format!("{} is outside any function", inst.name())),
            inst,
        );
    }
}
