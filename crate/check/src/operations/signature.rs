//! A small language for what an instruction's result and operands must be.
//!
//! A signature is a list of [`Want`]s. Slot 0 is the result, and slot `n` is the `n`th operand word.

use super::{Operation, scopes, with_conversion};
use crate::Context;
use crate::report::Checked;
use spvld_analysis::{ScalarKind, Type};
use spvld_spv::grammar::OPCODES;
use spvld_spv::spirv::Op;
use spvld_spv::view::MatrixType;
use spvld_spv::{Diagnostic, Inst};

#[derive(Clone, Copy)]
pub struct Want {
    what: What,
    lanes: Lanes,
    width: Width,
    is_pointed_at: bool,
    is_constant: bool,
}

#[derive(Clone, Copy)]
enum What {
    /// No result, or a word that another rule looks at.
    Nothing,
    Value,
    Pointer,
    /// A bit for each [`ScalarKind`], and their name.
    Numbers(u8, &'static &'static str),
    SameAs(u8),
    ComponentOf(u8),
    Handle(Op),
    ExecutionScope,
    MemoryScope,
    Semantics,
}

#[derive(Clone, Copy)]
enum Lanes {
    Any,
    Vector,
    Exactly(u8),
    As(u8),
    /// Columns and rows, or 0 for any.
    Matrix(u8, u8),
}

#[derive(Clone, Copy)]
enum Width {
    Any,
    /// Widths are powers of two, so several fit in a mask.
    OneOf(u8),
    As(u8),
    Unlike(u8),
}

const fn want(what: What) -> Want {
    Want { what, lanes: Lanes::Any, width: Width::Any, is_pointed_at: false, is_constant: false }
}

const INTEGER: u8 = 1 << ScalarKind::Signed as u8 | 1 << ScalarKind::Unsigned as u8;
const REAL: u8 = 1 << ScalarKind::Float as u8 | 1 << ScalarKind::EncodedFloat as u8;

pub const NONE: Want = want(What::Nothing);
pub const VALUE: Want = want(What::Value);
pub const POINTER: Want = want(What::Pointer);
pub const EXECUTION: Want = want(What::ExecutionScope);
pub const MEMORY: Want = want(What::MemoryScope);
pub const SEMANTICS: Want = want(What::Semantics);
pub const RESULT: Want = same(0);
// Scalars or vectors.
pub const BOOLS: Want = want(What::Numbers(1 << ScalarKind::Bool as u8, &"bool"));
pub const INTS: Want = want(What::Numbers(INTEGER, &"integer"));
pub const UINTS: Want = want(What::Numbers(1 << ScalarKind::Unsigned as u8, &"unsigned integer"));
pub const FLOATS: Want = want(What::Numbers(REAL, &"float"));
pub const NUMBERS: Want = want(What::Numbers(INTEGER | REAL, &"integer or float"));
pub const PLAIN: Want = want(What::Numbers(u8::MAX, &"integer, float or bool"));
// Scalars.
pub const BOOL: Want = BOOLS.lanes(1);
pub const INT: Want = INTS.lanes(1);
pub const UINT: Want = UINTS.lanes(1);
pub const FLOAT: Want = FLOATS.lanes(1);
pub const I32: Want = INT.bits(32);
pub const U32: Want = UINT.bits(32);
pub const F32: Want = FLOAT.bits(32);

pub const fn same(slot: u8) -> Want {
    want(What::SameAs(slot))
}

pub const fn component(slot: u8) -> Want {
    want(What::ComponentOf(slot))
}

pub const fn handle(op: Op) -> Want {
    want(What::Handle(op))
}

impl Want {
    pub const fn lanes(self, count: u8) -> Self {
        Self { lanes: Lanes::Exactly(count), ..self }
    }

    pub const fn vector(self) -> Self {
        Self { lanes: Lanes::Vector, ..self }
    }

    pub const fn matrix(self, columns: u8, rows: u8) -> Self {
        Self { lanes: Lanes::Matrix(columns, rows), ..self }
    }

    pub const fn lanes_as(self, slot: u8) -> Self {
        Self { lanes: Lanes::As(slot), ..self }
    }

    pub const fn bits(self, widths: u8) -> Self {
        Self { width: Width::OneOf(widths), ..self }
    }

    /// With the length and the width of `slot`.
    pub const fn like(self, slot: u8) -> Self {
        Self { width: Width::As(slot), ..self.lanes_as(slot) }
    }

    /// With the length of `slot`, and another width.
    pub const fn resized(self, slot: u8) -> Self {
        Self { width: Width::Unlike(slot), ..self.lanes_as(slot) }
    }

    pub const fn pointer(self) -> Self {
        Self { is_pointed_at: true, ..self }
    }

    pub const fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    /// Whether `ty` will do, given the type in each slot.
    #[inline]
    pub fn admits<'t>(self, c: &'t Context, ty: &Type, slot: impl Fn(u8) -> Option<&'t Type<'t>>) -> bool {
        let ty = match self.is_pointed_at.then(|| c.types.pointee(ty)) {
            None => ty,
            Some(Some(pointee)) => pointee,
            Some(None) => return ty.op == Op::TypeUntypedPointerKHR,
        };
        match self.what {
            What::SameAs(other) => slot(other).is_none_or(|other| other == ty),
            What::ComponentOf(other) => slot(other).is_none_or(|other| c.types.component(other) == ty),
            What::Handle(op) => ty.op == op,
            What::Pointer => ty.is_pointer(),
            What::Value => ty.op != Op::TypeVoid,
            What::Numbers(kinds, _) => is_of(kinds, ty) && self.has_lanes(c, ty, &slot) && self.has_width(ty, &slot),
            What::Nothing | What::ExecutionScope | What::MemoryScope | What::Semantics => true,
        }
    }

    #[inline]
    fn has_lanes<'t>(self, c: &Context, ty: &Type, slot: impl Fn(u8) -> Option<&'t Type<'t>>) -> bool {
        match self.lanes {
            Lanes::Any => ty.lanes > 0,
            Lanes::Vector => ty.op == Op::TypeVector,
            Lanes::Exactly(count) => ty.lanes == u32::from(count),
            Lanes::As(other) => ty.lanes > 0 && slot(other).is_none_or(|other| other.lanes == ty.lanes),
            Lanes::Matrix(columns, rows) => {
                let size = (MatrixType(ty.inst).count(), c.types.element(ty).map_or(0, |column| column.lanes));
                ty.op == Op::TypeMatrix && (columns == 0 || size == (columns.into(), rows.into()))
            }
        }
    }

    #[inline]
    fn has_width<'t>(self, ty: &Type, slot: impl Fn(u8) -> Option<&'t Type<'t>>) -> bool {
        match self.width {
            Width::Any => true,
            Width::OneOf(widths) => ty.width().is_power_of_two() && ty.width() & u32::from(widths) != 0,
            Width::As(other) => slot(other).is_none_or(|other| other.width() == ty.width()),
            // Floats of one width can still differ in their encoding.
            Width::Unlike(other) => slot(other).is_none_or(|it| it.width() != ty.width() || ty.is_float() && it != ty),
        }
    }

    /// Such as `a 3-component 32-bit float vector`.
    pub fn describe<'t>(self, c: &'t Context, slot: impl Fn(u8) -> Option<&'t Type<'t>>) -> String {
        let name = |ty: Option<&Type>| ty.map_or("?".into(), |ty| c.type_name(ty));
        let what = match self.what {
            What::SameAs(0) => format!("{} (its result type)", name(slot(0))),
            What::SameAs(other) => format!("{} (the type of operand {other})", name(slot(other))),
            What::ComponentOf(other) => name(slot(other).map(|ty| c.types.component(ty))),
            What::Handle(op) => format!("an Op{op:?}"),
            What::Pointer => "a pointer".into(),
            What::Numbers(_, noun) => self.describe_numbers(noun, slot),
            _ => "a value".into(),
        };
        if self.is_pointed_at { format!("a pointer to {what}") } else { what }
    }

    fn describe_numbers<'t>(self, noun: &str, slot: impl Fn(u8) -> Option<&'t Type<'t>>) -> String {
        let noun = match self.width {
            Width::Any => noun.into(),
            Width::OneOf(widths) => {
                let widths = [8, 16, 32, 64].iter().filter(|&&width| widths & width != 0).map(u8::to_string);
                format!("{}-bit {noun}", widths.collect::<Vec<_>>().join("- or "))
            }
            Width::As(other) => format!("{}-bit {noun}", slot(other).map_or(0, Type::width)),
            Width::Unlike(other) => format!("non-{}-bit {noun}", slot(other).map_or(0, Type::width)),
        };
        let article = if noun.starts_with(['i', 'u', '8']) { "an" } else { "a" };
        let counted = |count: u32| match count {
            1 => format!("{article} {noun} scalar"),
            _ => format!("a {count}-component {noun} vector"),
        };
        match self.lanes {
            Lanes::Any => format!("{article} {noun} scalar or vector"),
            Lanes::Vector => format!("{article} {noun} vector"),
            Lanes::Exactly(count) => counted(count.into()),
            Lanes::As(other) => counted(slot(other).map_or(0, |ty| ty.lanes)),
            Lanes::Matrix(0, _) => "a matrix".into(),
            Lanes::Matrix(columns, rows) => format!("{article} {noun} matrix of {columns} columns and {rows} rows"),
        }
    }
}

#[inline]
fn is_of(kinds: u8, ty: &Type) -> bool {
    ty.scalar.is_some_and(|scalar| kinds >> scalar.kind as u8 & 1 != 0)
}

/// Declares a function from a key, such as an opcode, to its signature.
macro_rules! signatures {
    ($visibility:vis fn $name:ident($key:ty); $($keys:pat => [$($want:expr),*],)*) => {
        #[inline]
        $visibility fn $name(key: $key) -> Option<&'static [Want]> {
            Some(match key {
                $($keys => const { &[$($want),*] },)*
                _ => return None,
            })
        }
    };
}
pub(crate) use signatures;

fn index_of(it: Operation, slot: usize) -> usize {
    if slot == 0 { Inst::TYPE } else { it.first + slot - 1 }
}

fn type_in<'t>(c: &'t Context, it: Operation, slot: u8) -> Option<&'t Type<'t>> {
    let id = it.inst.word(index_of(it, slot.into()));
    c.types.get(if slot == 0 { id } else { c.def(id).result_type()? })
}

/// Operands that the instruction leaves out are optional ones, since it was read without a fault.
#[inline]
pub fn check(c: &Context, it: Operation, wants: &[Want]) -> Checked {
    let slots = wants.iter().enumerate().map(|(slot, &want)| (index_of(it, slot), want));
    slots.take_while(|&(at, _)| at < it.inst.words.len()).try_for_each(|(at, want)| check_word(c, it, at, want))
}

/// Checks the result type or one operand.
#[inline]
pub fn check_word(c: &Context, it: Operation, index: usize, want: Want) -> Checked {
    let ty = match want.what {
        What::Nothing => return Ok(()),
        What::ExecutionScope => return scopes::execution(c, it, index),
        What::MemoryScope => return scopes::memory(c, it, index),
        What::Semantics => return scopes::semantics(c, it, index),
        _ if index < it.first => c.type_at(it.inst, index)?,
        _ => c.value_at(it.inst, index)?,
    };
    if !want.admits(c, ty, |slot| type_in(c, it, slot)) {
        return Err(mismatch(c, it, index, ty, want));
    }
    if want.is_constant && !c.def(it.inst.word(index)).is_constant() {
        return Err(c.wrong_kind(it.inst, index, "a constant"));
    }
    Ok(())
}

#[cold]
fn mismatch(c: &Context, it: Operation, index: usize, found: &Type, want: Want) -> Box<Diagnostic> {
    let (inst, name, word, is_result) = (it.inst, it.name(c), it.inst.offset + index, index < it.first);
    let (wanted, found_name) = (want.describe(c, |slot| type_in(c, it, slot)), c.type_name(found));
    let error = if is_result {
        error!(RESULT_TYPE, word, "{name} gives {wanted}, but {} is declared {found_name}", c.label(inst.id()))
    } else {
        error!(
            OPERAND_TYPE,
            word,
            "{name} needs {wanted} as {}, but {} is {found_name}",
            c.role(inst, index),
            c.label(inst.word(index))
        )
    };
    let cure = match (want.what, counterpart(name, found)) {
        (What::Numbers(kinds, _), Some(other)) if is_result && !is_of(kinds, found) => {
            format!("for {found_name}, use {other}")
        }
        _ if is_result || want.is_pointed_at => return error,
        (What::SameAs(slot), _) => return with_conversion(c, *error, found, type_in(c, it, slot).unwrap_or(found)),
        _ if found.is_pointer() => "read the value first, with OpLoad".into(),
        _ => return error,
    };
    Box::new(error.note(cure))
}

/// The instruction that does for `ty` what `name` does for other numbers: `OpFAdd` for `OpIAdd`.
fn counterpart(name: &str, ty: &Type) -> Option<&'static str> {
    let stem = ["OpF", "OpI", "OpS", "OpU"].iter().find_map(|prefix| name.strip_prefix(prefix))?;
    let prefixes = match ty.scalar.filter(|_| ty.lanes > 0)?.kind {
        ScalarKind::Signed => ["OpI", "OpS"],
        ScalarKind::Unsigned => ["OpI", "OpU"],
        ScalarKind::Bool => return None,
        _ => ["OpF"; 2],
    };
    let named = |prefix| OPCODES.iter().map(|spec| spec.name).find(|other| other.strip_prefix(prefix) == Some(stem));
    prefixes.into_iter().find_map(named).filter(|&other| other != name)
}
