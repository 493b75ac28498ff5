//! The copy while it is written, and the small steps that rewrites are made of.

use super::handles::Handle;
use super::references::is_reference_type;
use super::relayout::Relayout;
use super::selection::Selection;
use super::varyings::Varyings;
use super::{Mark, Prepared, Role, Source, Target};
use crate::failure::{Failure, Result};
use hashbrown::{HashMap, HashSet};
use spvld_reflect::{Scalar, ScalarKind, Types};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{EntryPoint, HEADER_WORDS, Id, Inst, Module, header, limits, push_inst};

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

    pub imports: Stream,
    pub head: Stream,
    pub names: Stream,
    pub decorations: Stream,
    pub globals: Stream,
    pub code: Stream,
    pub helpers: Stream,
    pub notes: Vec<String>,
    pub has_aliases: bool,
    pub lacks: Vec<String>,
    pub push_binding: Option<u32>,

    pub handles: HashMap<Id, Handle>,
    /// The sets and bindings that are taken.
    pub slots: HashSet<(u32, u32)>,
    pub spare_bindings: u32,
    pub relayout: Relayout,
    pub varyings: Varyings,
    pub discard_function: Option<Id>,
    declared: HashMap<(Op, Vec<u32>), Id>,
    next_id: Id,
    expanded: u64,
}

/// The instructions of one section.
#[derive(Default)]
pub(super) struct Stream {
    words: Vec<u32>,
    marks: Vec<(usize, Role)>,
}

impl Stream {
    pub fn push(&mut self, origin: usize, op: Op, operands: &[u32]) {
        // Only a list that a rewrite has grown can be too long. Cut short, it fails in naga.
        push_inst(&mut self.words, op, &operands[..operands.len().min(limits::MAX_INSTRUCTION_WORDS - 1)]);
        self.marks.push((origin, Role::Rewritten));
    }

    pub fn copy(&mut self, inst: Inst, role: Role) {
        self.words.extend_from_slice(inst.words);
        self.marks.push((inst.offset, role));
    }

    /// Gives the last instruction a role.
    pub fn cast(&mut self, role: Role) {
        self.marks.last_mut().into_iter().for_each(|mark| mark.1 = role);
    }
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
        matches!(self.scalar.kind, ScalarKind::Signed | ScalarKind::Unsigned)
    }
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Source<'a>, selection: &'a Selection<'a>, entry: EntryPoint<'a>, target: Target) -> Self {
        let module = &source.object.module;
        Self {
            source,
            module,
            types: &source.types,
            selection,
            entry,
            target,
            origin: entry.0.offset,
            block: 0,
            imports: Stream::default(),
            head: Stream::default(),
            names: Stream::default(),
            decorations: Stream::default(),
            globals: Stream::default(),
            code: Stream::default(),
            helpers: Stream::default(),
            notes: Vec::new(),
            has_aliases: false,
            lacks: Vec::new(),
            push_binding: None,
            slots: HashSet::new(),
            spare_bindings: 0,
            handles: HashMap::new(),
            relayout: Relayout::default(),
            varyings: Varyings::default(),
            discard_function: None,
            declared: HashMap::new(),
            next_id: module.bound(),
            expanded: 0,
        }
    }

    /// naga checks no capability, extension or memory model against the code, so the copy declares none.
    pub fn finish(self) -> Prepared {
        let mut words = header(self.module.version(), self.next_id).to_vec();
        let mut marks = Vec::new();
        let (mut word, mut span) = (HEADER_WORDS, HEADER_WORDS * 4);
        for stream in [self.imports, self.head, self.names, self.decorations, self.globals, self.code, self.helpers] {
            words.extend(stream.words);
            for (origin, role) in stream.marks {
                let inst = Inst { words: &words[word..][..words[word] as usize >> 16], offset: word };
                marks.push(Mark { word, span, origin, role });
                (word, span) = (word + inst.words.len(), span + 4 * counted_words(inst));
            }
        }
        Prepared {
            words,
            marks,
            entry: self.entry.0.offset,
            notes: self.notes,
            has_aliases: self.has_aliases,
            lacks: self.lacks,
            push_binding: self.push_binding,
        }
    }

    pub fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Failure {
        Failure::unsupported(reason, self.origin)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Appends code with no result, or whose result is among `operands`.
    pub fn emit(&mut self, op: Op, operands: &[u32]) {
        self.code.push(self.origin, op, operands);
    }

    /// Appends code that gives a new value of type `ty`.
    pub fn value(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.emit(op, &[&[ty, id], operands].concat());
        id
    }

    /// Makes `value` the result of `inst`, in its place.
    pub fn give(&mut self, inst: Inst, value: Id) {
        self.emit(Op::CopyObject, &[inst.word(1), inst.word(2), value]);
    }

    pub fn decorate(&mut self, id: Id, kind: Decoration, arguments: &[u32]) {
        self.decorations.push(self.origin, Op::Decorate, &[&[id, kind as u32], arguments].concat());
    }

    /// A type or a constant, declared on first use. naga merges it with an equal one of the module's.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = (op, [ty.as_slice(), operands].concat());
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = self.fresh();
        self.globals.push(self.origin, op, &[ty.as_slice(), &[id], operands].concat());
        self.declared.insert(key, id);
        id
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
        let (ty, id) = (self.pointer_type(class, pointee), self.fresh());
        self.globals.push(self.origin, Op::Variable, &[ty, id, class as u32]);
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
        let lanes = match self.op(ty) {
            Op::TypeMatrix => return None,
            Op::TypeVector => self.module.def(ty)?.word(3),
            _ => 1,
        };
        Some(Numeric { scalar: Scalar::of(self.module, ty)?, lanes }).filter(|_| (1..=4).contains(&lanes))
    }

    /// The type of the real value `id`, or 0.
    pub fn type_of(&self, id: Id) -> Id {
        self.module.def(id).and_then(Inst::result_type).unwrap_or(0)
    }

    pub fn op(&self, id: Id) -> Op {
        self.module.def(id).map_or(Op::Nop, Inst::op)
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

/// naga reads the ends of three instructions without moving its position.
fn counted_words(inst: Inst) -> usize {
    match inst.op() {
        Op::EntryPoint => inst.after_string(3),
        Op::ExecutionMode | Op::TypeFunction => 3,
        _ => inst.words.len(),
    }
}
