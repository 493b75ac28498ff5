//! Friendly names for IDs, as `spirv-dis` makes them, with the names that the user typed first.

use crate::annotations::Decorated;
use crate::asm::symbols::{is_name_letter, numeric_id};
use crate::grammar::EnumId;
use crate::number::push_decimal;
use crate::spirv::Op;
use crate::{Id, Inst, Module, Object, TypedNames, limits, view};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::fmt::Write;
use std::hash::BuildHasher;

/// A distinct name for each ID that has a better one than its number. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Names(TypedNames);

impl Names {
    /// A damaged module gets no new names: its raw words may hold IDs, which would not be renumbered with them.
    pub fn new(object: &Object) -> Self {
        let module = &object.module;
        let mut namer = Namer {
            module,
            names: TypedNames::new(module.words().len().min(module.bound() as usize)),
            taken: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            draft: String::new(),
        };
        if !object.typed_names.is_empty() {
            module.for_each_id(0..module.readable_end(), |at| {
                let id = module.words()[at];
                if let Some(name) = object.typed_names.get(id) {
                    namer.offer(id, |namer| namer.draft.push_str(name));
                }
            });
        }
        if module.faults().is_empty() {
            module.module_level().for_each(|inst| namer.visit(inst));
        }
        Self(namer.names)
    }

    /// Only the names that were typed, for an object that the assembler made.
    pub fn typed(object: &Object) -> Self {
        Self(object.typed_names.clone())
    }

    /// Without the `%`.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&str> {
        self.0.get(id)
    }

    /// `%name` or `%number`.
    pub fn label(&self, id: Id) -> String {
        let mut label = String::new();
        self.push_label(id, &mut label);
        label
    }

    #[inline]
    pub fn push_label(&self, id: Id, out: &mut String) {
        out.push('%');
        push_name(&self.0, id, out);
    }
}

#[inline]
fn push_name(names: &TypedNames, id: Id, out: &mut String) {
    match names.get(id) {
        Some(name) => out.push_str(name),
        None => push_decimal(out, id),
    }
}

struct Namer<'a> {
    module: &'a Module,
    names: TypedNames,
    /// The ID that has each name, and the next suffix to try for others that want it.
    taken: HashTable<(Id, u32)>,
    hasher: DefaultHashBuilder,
    draft: String,
}

impl Namer<'_> {
    fn visit(&mut self, inst: Inst) {
        match inst.op() {
            Op::Name => {
                let name = view::Annotate(inst);
                self.offer(name.target(), |namer| namer.push_text(name.string_bytes(name.content_at())));
            }
            Op::Decorate if let Some(which) = Decorated::written_by(inst).and_then(Decorated::built_in) => {
                self.offer(view::Annotate(inst).target(), |namer| namer.draft = built_in(which.word()));
            }
            _ => inst.result().into_iter().for_each(|id| self.offer(id, |namer| namer.describe(inst))),
        }
    }

    /// Gives `id` the name that `write` drafts, unless it has one or the draft is empty.
    fn offer(&mut self, id: Id, write: impl FnOnce(&mut Self)) {
        if self.names.get(id).is_some() {
            return;
        }
        self.draft.clear();
        write(self);
        if self.draft.is_empty() {
            return;
        }
        self.draft.truncate(limits::MAX_NAME_BYTES);
        if numeric_id(&self.draft).is_some() {
            self.draft.insert(0, '_');
        }
        let stem = self.draft.len();
        while self.holder(self.draft.len()).is_some() {
            let suffix = self.holder(stem).map_or(0, |(_, next)| std::mem::replace(next, *next + 1));
            self.draft.truncate(stem);
            self.draft.push('_');
            push_decimal(&mut self.draft, suffix);
        }
        self.names.insert(id, &self.draft);
        let hash_of = |&(id, _): &(Id, u32)| self.hasher.hash_one(self.names.get(id).unwrap_or_default());
        self.taken.insert_unique(hash_of(&(id, 0)), (id, 0), hash_of);
    }

    /// Who has the name that is the first `len` bytes of the draft.
    fn holder(&mut self, len: usize) -> Option<&mut (Id, u32)> {
        let name = &self.draft[..len];
        self.taken.find_mut(self.hasher.hash_one(name), |&(id, _)| self.names.get(id) == Some(name))
    }

    fn push_text(&mut self, text: &[u8]) {
        let letters = if text.is_empty() { b"_" } else { text }.iter().map(|&byte| char::from(byte));
        self.draft.extend(letters.map(|letter| if is_name_letter(letter) { letter } else { '_' }));
    }

    fn push_after(&mut self, prefix: std::fmt::Arguments, id: Id) {
        _ = self.draft.write_fmt(prefix);
        push_name(&self.names, id, &mut self.draft);
    }

    /// Drafts a name for a type or a constant from what it is.
    fn describe(&mut self, inst: Inst) {
        let (element, pointer) = (view::Container(inst).element(), view::PointerType(inst));
        match inst.op() {
            Op::TypeVoid => self.draft.push_str("void"),
            Op::TypeBool => self.draft.push_str("bool"),
            Op::ConstantTrue => self.draft.push_str("true"),
            Op::ConstantFalse => self.draft.push_str("false"),
            Op::TypeInt | Op::TypeFloat => self.draft = scalar(inst),
            Op::TypeVector => self.push_after(format_args!("v{}", view::VectorType(inst).count()), element),
            Op::TypeMatrix => self.push_after(format_args!("mat{}", view::MatrixType(inst).count()), element),
            Op::TypeArray => {
                self.push_after(format_args!("_arr_"), element);
                self.push_after(format_args!("_"), view::ArrayType(inst).length().unwrap_or(0));
            }
            Op::TypeRuntimeArray => self.push_after(format_args!("_runtimearr_"), element),
            Op::TypeNodePayloadArrayAMDX => self.push_after(format_args!("_payloadarr_"), element),
            Op::TypePointer => {
                self.push_after(format_args!("_ptr_{}_", pointer.storage()), pointer.pointee().unwrap_or(0))
            }
            Op::TypeUntypedPointerKHR => self.draft = format!("_ptr_{}", pointer.storage()),
            Op::TypePipe => self.draft = format!("Pipe{}", view::PipeType(inst).access()),
            Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier => {
                self.draft.push_str(inst.name().trim_start_matches("OpType"));
            }
            Op::TypeOpaque => {
                self.draft.push_str("Opaque_");
                self.push_text(view::Text(inst).bytes());
            }
            Op::TypeStruct => self.draft = format!("_struct_{}", inst.id()),
            Op::Constant => self.describe_constant(inst),
            _ => {}
        }
        // The names of nested types grow with each level; a number starts them afresh.
        if self.draft.len() > limits::MAX_NAME_BYTES || self.draft.contains('?') {
            self.draft.clear();
        }
    }

    fn describe_constant(&mut self, inst: Inst) {
        let mut value = String::new();
        if super::number_type(self.module, inst).is_some_and(|ty| ty.write(view::Number(inst).literal(), &mut value)) {
            push_name(&self.names, inst.type_id(), &mut self.draft);
            self.draft.push('_');
            self.push_text(value.replace('-', "n").as_bytes());
        }
    }
}

fn scalar(ty: Inst) -> String {
    let width = view::IntType(ty).width();
    if ty.op() == Op::TypeInt {
        let name = [(8, "char"), (16, "short"), (32, "int"), (64, "long")].into_iter().find(|&(bits, _)| bits == width);
        return match (name, view::IntType(ty).signedness()) {
            (Some((_, name)), 0) => format!("u{name}"),
            (Some((_, name)), _) => name.into(),
            (None, 0) => format!("u{width}"),
            (None, _) => format!("i{width}"),
        };
    }
    match (view::FloatType(ty).encoding().and_then(|encoding| encoding.entry()), width) {
        (Some(encoding), _) => {
            let name = encoding.name.trim_end_matches("KHR").trim_end_matches("EXT").replace("Unsigned", "");
            name.strip_prefix("Float").map_or(name.clone(), |rest| format!("fp{rest}")).to_ascii_lowercase()
        }
        (None, 16) => "half".into(),
        (None, 32) => "float".into(),
        (None, 64) => "double".into(),
        (None, _) => format!("fp{width}"),
    }
}

/// GLSL's spelling for the graphics built-ins of the first release, and the grammar's for OpenCL's.
fn built_in(value: u32) -> String {
    let Some(entry) = EnumId::BUILT_IN.get(value) else { return String::new() };
    match value {
        ..=29 | 42 | 43 | 4425 => format!("gl_{}", entry.name.replace("Workgroup", "WorkGroup").replace("Id", "ID")),
        30..=41 => entry.name.into(),
        4416..=4420 => format!("{}KHR", entry.name),
        _ => String::new(),
    }
}
