//! Cuts an object into nodes, and gives each its names and decorations.

use super::Digester;
use crate::codes;
use crate::load::{Kind, LineInForce, LocalNode, Node, Owner, Span};
use spvld_spv::spirv::Op;
use spvld_spv::{Diagnostic, FunctionSpan, Inst, Offset, Ordinal, Section, view};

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
        self.unit.owners.push(Owner::NONE);
        self.unit.nodes.reserve_exact(
            module.module_level().filter(|inst| inst.result_index().is_some()).count() + module.functions().len(),
        );
        let mut functions = module.functions().iter().peekable();
        let mut line = LineInForce::default();
        for inst in module.module_level() {
            while let Some(function) = functions.next_if(|function| function.start.index() < inst.offset) {
                self.add_function(*function, &mut line);
            }
            match inst.op() {
                Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => {}
                Op::Line | Op::NoLine => line = LineInForce::set_by(inst),
                _ => self.add_module_level(inst, line),
            }
        }
        functions.for_each(|function| self.add_function(*function, &mut line));
        self.unit.directives.sort_by_key(|directive| directive.0);
    }

    fn push_node(&mut self, (kind, merges): (Kind, bool), words: Span, ids: usize, line: LineInForce) {
        let (first, node, none) = (self.unit.owners.len(), LocalNode::new(self.unit.nodes.len()), Span::default());
        self.unit.owners.push(Owner::of(node));
        self.unit.owners.resize(first + ids, Owner::inside(node));
        self.unit.nodes.push(Node {
            kind,
            merges,
            is_root: matches!(kind, Kind::Set | Kind::Note) && self.unit.attributes.last() != Some(&node),
            has_names: false,
            has_body: false,
            words,
            first_ordinal: Ordinal::new(first),
            id_count: ids as u32,
            refs: none,
            operands_end: 0,
            key: none,
            hash: 0,
            annotations: none,
            line,
        });
    }

    fn add_function(&mut self, function: FunctionSpan, line: &mut LineInForce) {
        let ids = self.module.def_offsets()[self.unit.owners.len()..].partition_point(|&offset| offset < function.end);
        self.push_node((Kind::Function, false), Span::new(function.range()), ids, *line);
        let node = self.unit.node_of(function.id);
        self.unit.nodes[node].has_body = self.module.has_body(function);
        *line = line.after(self.module, function.range());
    }

    fn add_module_level(&mut self, inst: Inst, line: LineInForce) {
        let section = self.module.section_of(inst, false);
        if inst.result().is_some() {
            let class = self.classify(inst).unwrap_or_else(|| {
                self.misplaced(inst);
                (Kind::Other, false)
            });
            let line = if section == Section::Globals { line } else { LineInForce::default() };
            return self.push_node(class, Span::new(inst.range()), 1, line);
        }
        match section {
            Section::Annotations => {}
            Section::Globals if inst.opcode() == Op::Nop as u16 => {}
            Section::Globals if inst.op() == Op::TypeForwardPointer => {
                self.announced.push(view::ForwardPointer(inst).pointer())
            }
            Section::Globals => match self.unit.nodes.last_mut() {
                Some(node) if inst.name().ends_with("ContinuedINTEL") && node.words.range().end == inst.offset => {
                    node.words.end = inst.range().end as u32;
                }
                _ => self.misplaced(inst),
            },
            _ => self.unit.directives.push((section, Offset::new(inst.offset))),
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
            if self.module.get(view::Extended(inst).set()).map(view::Text::bytes) == Some(b"NonSemantic.AuxData") {
                self.unit.attributes.push(LocalNode::new(self.unit.nodes.len()));
            }
            return set.is_non_semantic().then_some((Kind::Note, false));
        }
        self.unit.has_debug_info = true;
        let name = self.module.extended_inst(inst).map_or("", |entry| entry.name);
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
            let owner = self.unit.owners[ordinal];
            if ordinal == Ordinal::NONE {
                self.saw_undefined |= !self.was_cut;
            } else if owner.is_local() {
                self.unit.local_annotations.extend(range.map(|index| (ordinal, index as u32)));
            } else {
                self.unit.nodes[owner.node()].annotations = Span::new(range);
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
