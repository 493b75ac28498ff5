//! The copy while it is written, and the small steps that rewrites are made of.

use super::body::Demote;
use super::buffers::Bindings;
use super::handles::Handle;
use super::references::is_reference_type;
use super::relayout::Relayout;
use super::selection::Selection;
use super::varyings::Varyings;
use super::{Mark, Prepared, Remarks, Role, Source, Target};
use crate::failure::{Failure, Result};
use hashbrown::HashMap;
use spvld_analysis::{Scalar, ScalarKind, Types};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, ExecutionModel, Op, StorageClass};
use spvld_spv::view::{FunctionType, Mode};
use spvld_spv::{Editor, EntryPoint, HEADER_WORDS, Id, Inst, Module, Position, Section, limits, string_words};

pub(super) struct Draft<'a> {
    pub source: &'a Source<'a>,
    pub module: &'a Module,
    pub types: &'a Types<'a>,
    pub selection: &'a Selection<'a>,
    pub entry: EntryPoint<'a>,
    pub target: Target,
    /// The offset of the real instruction at hand, and of its block's label.
    pub origin: usize,
    pub block: usize,

    pub editor: Editor<'a, Role>,
    pub remarks: Remarks,
    // What each pass keeps from one instruction to the next.
    pub handles: HashMap<Id, Handle>,
    pub bindings: Bindings,
    pub relayout: Relayout,
    pub varyings: Varyings,
    pub demote: Option<Demote>,
    /// The parts that rewrites have taken composites into.
    expanded: u64,
}

/// Without the signature that glslang appends.
pub(super) fn short_name(name: &str) -> String {
    name.chars().take_while(|&c| c != '(').take(100).collect()
}

/// A scalar, or a vector of `lanes` of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Numeric {
    pub scalar: Scalar,
    pub lanes: u32,
}

impl Numeric {
    pub const UINT: Self = Self { scalar: Scalar { kind: ScalarKind::Unsigned, width: 32 }, lanes: 1 };

    pub fn with_kind(self, kind: ScalarKind) -> Self {
        Self { scalar: Scalar { kind, ..self.scalar }, ..self }
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub fn is_integer(self) -> bool {
        self.scalar.is_integer()
    }
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Source<'a>, selection: &'a Selection<'a>, entry: EntryPoint<'a>, target: Target) -> Self {
        let module = &source.object.module;
        Self {
            source,
            module,
            types: &source.analysis.types,
            selection,
            entry,
            target,
            origin: entry.offset,
            block: 0,
            editor: Editor::empty(module),
            remarks: Remarks::default(),
            handles: HashMap::new(),
            bindings: Bindings::default(),
            relayout: Relayout::default(),
            varyings: Varyings::default(),
            demote: None,
            expanded: 0,
        }
    }

    /// naga checks no capability, extension or memory model against the code, so the copy declares none.
    pub fn finish(self) -> Result<Prepared> {
        let edited = self.editor.finish().map_err(|it| Failure::too_large(&it.to_string(), it.cause))?;
        let (mut marks, mut span) = (Vec::with_capacity(edited.tags.len()), HEADER_WORDS * 4);
        for (run, &role) in edited.origins.0.iter().zip(&edited.tags) {
            let word = run.start.index();
            marks.push(Mark { word, span, origin: run.source.index(), role });
            span += 4 * counted_words(Inst::starting(&edited.words, word));
        }
        Ok(Prepared { words: edited.words, marks, entry: self.entry.offset, remarks: self.remarks })
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Failure {
        Failure::unsupported(reason, self.origin)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.remarks.notes.contains(&note) {
            self.remarks.notes.push(note);
        }
    }

    pub fn stand_in_for(&mut self, what: &str) {
        if !self.remarks.lacks.iter().any(|known| known == what) {
            self.remarks.lacks.push(what.into());
        }
    }

    /// Appends a module-level instruction to its section. `origin` is the offset of the real one.
    pub fn add(&mut self, origin: usize, op: Op, operands: &[u32]) {
        self.editor.add(module_level(op), origin, op, operands);
    }

    pub fn copy_global(&mut self, inst: Inst) {
        self.editor.copy(module_level(inst.op()), inst);
    }

    pub fn copy_code(&mut self, inst: Inst, role: Role) {
        self.editor.copy(CODE, inst);
        self.editor.tag(role);
    }

    pub fn name(&mut self, id: Id, name: &str) {
        let operands: Vec<_> = [id].into_iter().chain(string_words(short_name(name).as_bytes())).collect();
        self.add(self.origin, Op::Name, &operands);
    }

    /// Gives `id` the name of the real `of`, for translations.
    pub fn name_like(&mut self, id: Id, of: Id) {
        if let Some(name) = self.source.object.name_of(of) {
            self.name(id, &name);
        }
    }

    /// This also writes out what the real `of` has through decoration groups.
    pub fn copy_decorations(&mut self, id: Id, of: Id, wanted: impl Fn(Decorated) -> bool) {
        for found in self.module.decorations(of).filter(|&found| wanted(found)) {
            let op = if found.member.is_some() { Op::MemberDecorate } else { Op::Decorate };
            self.add(
                found.inst.offset,
                op,
                &[&[id], found.member.as_slice(), &[found.kind.word()], found.arguments()].concat(),
            );
        }
    }

    /// As [`Self::value`], for a scalar or a vector.
    pub fn compute(&mut self, op: Op, ty: Numeric, operands: &[u32]) -> Id {
        let ty = self.numeric_type(ty);
        self.value(op, ty, operands)
    }

    /// As [`Self::numeric`], for the type of the real `value`.
    pub fn numeric_of(&self, value: Id) -> Option<Numeric> {
        self.numeric(self.type_of(value))
    }

    pub fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.op(ty), Op::TypeStruct | Op::TypeArray | Op::TypeMatrix)
    }

    pub fn is_vertex(&self) -> bool {
        self.entry.model() == ExecutionModel::Vertex
    }

    /// Appends code with no result, or whose result is among `operands`.
    pub fn emit(&mut self, op: Op, operands: &[u32]) {
        self.editor.add(CODE, self.origin, op, operands);
    }

    /// Appends code that gives a new value of type `ty`.
    pub fn value(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.editor.fresh_id();
        self.emit(op, &[&[ty, id], operands].concat());
        id
    }

    /// Makes `value` the result of `inst`, in its place.
    pub fn give(&mut self, inst: Inst, value: Id) {
        self.emit(Op::CopyObject, &[inst.type_id(), inst.id(), value]);
    }

    pub fn decorate(&mut self, id: Id, kind: Decoration, arguments: &[u32]) {
        self.add(self.origin, Op::Decorate, &[&[id, kind as u32], arguments].concat());
    }

    /// A type or a constant, declared on first use. naga merges it with an equal one of the module's.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        self.editor.declare(self.origin, op, ty, operands)
    }

    pub fn numeric_type(&mut self, Numeric { scalar, lanes }: Numeric) -> Id {
        let component = match scalar.kind {
            ScalarKind::Bool => self.declare(Op::TypeBool, None, &[]),
            ScalarKind::Signed => self.declare(Op::TypeInt, None, &[scalar.width, 1]),
            ScalarKind::Unsigned => self.declare(Op::TypeInt, None, &[scalar.width, 0]),
            ScalarKind::Float | ScalarKind::EncodedFloat => self.declare(Op::TypeFloat, None, &[scalar.width]),
        };
        if lanes == 1 { component } else { self.declare(Op::TypeVector, None, &[component, lanes]) }
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, &[class as u32, pointee])
    }

    pub fn new_variable(&mut self, class: StorageClass, pointee: Id) -> Id {
        let (ty, id) = (self.pointer_type(class, pointee), self.editor.fresh_id());
        self.add(self.origin, Op::Variable, &[ty, id, class as u32]);
        id
    }

    /// An integer constant with `value` in every lane.
    pub fn integer(&mut self, ty: Numeric, value: u32) -> Id {
        let scalar_type = self.numeric_type(ty.with_lanes(1));
        let scalar =
            self.declare(Op::Constant, Some(scalar_type), &[value, 0][..if ty.scalar.width > 32 { 2 } else { 1 }]);
        let whole_type = self.numeric_type(ty);
        if ty.lanes == 1 {
            scalar
        } else {
            self.declare(Op::ConstantComposite, Some(whole_type), &vec![scalar; ty.lanes as usize])
        }
    }

    /// The real type `ty`, if it is a scalar or a vector that naga can hold.
    pub fn numeric(&self, ty: Id) -> Option<Numeric> {
        let ty = self.types.get(ty).filter(|ty| (1..=4).contains(&ty.lanes))?;
        Some(Numeric { scalar: ty.scalar?, lanes: ty.lanes })
    }

    /// The type of the real value `id`, or 0.
    pub fn type_of(&self, id: Id) -> Id {
        self.module.type_id_of(id)
    }

    pub fn op(&self, id: Id) -> Op {
        self.module.op_of(id)
    }

    /// The types of a composite's constituents, for a rewrite that visits each.
    pub fn parts(&mut self, ty: Id) -> Result<Vec<Id>> {
        let constants = &self.types.constants;
        let count = constants.part_count(ty).ok_or_else(|| self.unsupported("naga cannot take this type apart"))?;
        self.expanded = self.expanded.saturating_add(count);
        if count >= limits::MAX_INSTRUCTION_WORDS as u64 - 3 || self.expanded > limits::MAX_FOLDED_PARTS as u64 {
            return Err(Failure::too_large("composites have too many parts", self.origin));
        }
        let is_earlier = |&part: &Id| {
            self.module.def_offset(part) < self.module.def_offset(ty)
                || self.module.def(part).is_some_and(is_reference_type)
        };
        let parts = (0..count as usize).map(|index| constants.part_type(ty, index).filter(is_earlier));
        parts.collect::<Option<_>>().ok_or_else(|| self.unsupported("naga cannot read a type that refers forward"))
    }

    /// `count` lanes of `vector` from `first` on, as a value of their own.
    pub fn lanes(&mut self, vector: Id, of: Numeric, first: u32, count: u32) -> Id {
        let ty = self.numeric_type(of.with_lanes(count));
        match count {
            _ if count == of.lanes => vector,
            1 => self.value(Op::CompositeExtract, ty, &[vector, first]),
            _ => self.value(
                Op::VectorShuffle,
                ty,
                &[vector, vector].into_iter().chain(first..first + count).collect::<Vec<_>>(),
            ),
        }
    }

    /// `value`, of the integer type `from`, as one of `kind`.
    pub fn reinterpret(&mut self, value: Id, from: Numeric, kind: ScalarKind) -> Id {
        let ty = self.numeric_type(from.with_kind(kind));
        if from.scalar.kind == kind { value } else { self.value(Op::Bitcast, ty, &[value]) }
    }
}

pub(super) const CODE: Position = Position::EndOf(Section::Functions);

fn module_level(op: Op) -> Position<'static> {
    Position::EndOf(
        spvld_spv::grammar::opcode(op as u16).map_or(Section::Globals, |spec| spec.section.min(Section::Globals)),
    )
}

/// naga reads the ends of three instructions without moving its position.
fn counted_words(inst: Inst) -> usize {
    match inst.op() {
        Op::EntryPoint => EntryPoint(inst).interface_at(),
        Op::ExecutionMode => Mode::ARGUMENTS,
        Op::TypeFunction => FunctionType::PARAMETERS,
        _ => inst.words.len(),
    }
}
