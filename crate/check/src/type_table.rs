//! What the rules ask of a type again and again, worked out once for each.

use hashbrown::{HashMap, HashSet};
use spvld_reflect::{Scalar, ScalarKind};
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, IdMap, Inst, Module};

/// What a type is, or holds through its members and elements. Pointers are not followed.
pub mod holds {
    /// Outside a block of built-ins.
    pub const BOOL: u16 = 1;
    pub const RUNTIME_ARRAY: u16 = 1 << 1;
    pub const OPAQUE: u16 = 1 << 2;
    pub const BLOCK: u16 = 1 << 3;
    /// Any decoration of explicit layout.
    pub const LAYOUT: u16 = 1 << 4;
    pub const INT8: u16 = 1 << 5;
    pub const INT16: u16 = 1 << 6;
    pub const FLOAT16: u16 = 1 << 7;
    pub const LOGICAL_POINTER: u16 = 1 << 8;
    /// Something with no null value.
    pub const NO_NULL: u16 = 1 << 9;
    pub const OFFSET: u16 = 1 << 10;
}

#[derive(Clone, Copy)]
pub struct Ty<'a> {
    pub id: Id,
    /// The first type that is the same as this one. Only in a link's input can that be another.
    class: Id,
    pub inst: Inst<'a>,
    pub op: Op,
    /// Of a scalar, a vector or a matrix.
    pub scalar: Option<Scalar>,
    /// 1 for a scalar, a vector's length, and otherwise 0.
    pub lanes: u32,
    holds: u16,
    /// How many structs deep it is.
    pub depth: u32,
    /// `Block` or `BufferBlock`.
    pub block: Option<Decoration>,
    pub has_builtin_members: bool,
    pub has_stride: bool,
}

impl PartialEq for Ty<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.class == other.class
    }
}

impl Ty<'_> {
    pub fn holds(&self, any_of: u16) -> bool {
        self.holds & any_of != 0
    }

    pub fn width(&self) -> u32 {
        self.scalar.map_or(0, |scalar| scalar.width)
    }

    /// A scalar or a vector of integers.
    pub fn is_int(&self) -> bool {
        self.lanes > 0 && self.scalar.is_some_and(|it| matches!(it.kind, ScalarKind::Signed | ScalarKind::Unsigned))
    }

    /// A scalar or a vector of floats.
    pub fn is_float(&self) -> bool {
        self.lanes > 0 && self.scalar.is_some_and(Scalar::is_float)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_int() || self.is_float()
    }

    pub fn is_int_scalar(&self) -> bool {
        self.op == Op::TypeInt
    }

    /// Whether `bits` are a negative number of this type.
    pub fn is_negative(&self, bits: u64) -> bool {
        self.scalar.is_some_and(|scalar| scalar.kind == ScalarKind::Signed && scalar.sign_extend(bits) < 0)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.op, Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    pub fn is_image_or_sampler(&self) -> bool {
        matches!(self.op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
    }

    /// Of a pointer.
    pub fn storage(&self) -> Option<StorageClass> {
        StorageClass::from_u32(self.inst.word(2)).filter(|_| self.is_pointer())
    }

    /// An extension's kind of vector, to which arithmetic applies by rules of its own.
    pub fn is_exotic(&self) -> bool {
        use Op::*;
        matches!(self.op, TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV | TypeVectorIdEXT | TypeTensorARM)
            || self.op == TypeVector && self.scalar.is_none()
    }
}

pub struct TypeTable<'a> {
    /// The index in `all`, plus one.
    index: IdMap<u32>,
    /// Each after those that it is made of.
    pub all: Vec<Ty<'a>>,
    /// Some type stands before one that it is made of.
    pub were_sorted: bool,
    /// A type that is made of itself, with no forward pointer between.
    pub cycle: Option<Inst<'a>>,
    pub has_exotic: bool,
}

impl<'a> TypeTable<'a> {
    /// With `merges`, types that the link would intern are equal.
    pub fn new(module: &'a Module, merges: bool) -> Self {
        let mut table =
            Self { index: module.id_map(), all: Vec::new(), were_sorted: false, cycle: None, has_exotic: false };
        let mut classes = HashMap::new();
        for inst in table.in_dependency_order(module) {
            let mut ty = table.describe(module, inst);
            if merges {
                ty.class = *classes.entry(table.identity(module, inst)).or_insert(ty.id);
            }
            table.has_exotic |= ty.is_exotic();
            table.all.push(ty);
            table.index.set(ty.id, table.all.len() as u32);
        }
        table
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Ty<'a>> {
        self.all.get((self.index.get(id) as usize).wrapping_sub(1))
    }

    /// The element of an array, the column of a matrix, or the component of a vector.
    #[inline]
    pub fn element(&self, ty: &Ty) -> Option<&Ty<'a>> {
        let has_one = ty.is_array() || matches!(ty.op, Op::TypeVector | Op::TypeMatrix) || ty.is_exotic();
        self.get(ty.inst.word(2)).filter(|_| has_one)
    }

    /// The scalar type of a vector or a matrix; any other type itself.
    #[inline]
    pub fn component<'t>(&'t self, ty: &'t Ty<'a>) -> &'t Ty<'a> {
        let unwrap = |ty: &'t Ty<'a>, op| if ty.op == op { self.get(ty.inst.word(2)).unwrap_or(ty) } else { ty };
        unwrap(unwrap(ty, Op::TypeMatrix), Op::TypeVector)
    }

    /// What a typed pointer points at.
    #[inline]
    pub fn pointee(&self, pointer: &Ty) -> Option<&Ty<'a>> {
        (pointer.op == Op::TypePointer).then(|| self.get(pointer.inst.word(3)))?
    }

    /// `ty` without one array level, if it has one.
    pub fn without_array<'t>(&'t self, ty: &'t Ty<'a>) -> &'t Ty<'a> {
        self.element(ty).filter(|_| ty.is_array()).unwrap_or(ty)
    }

    /// The type that `variable` holds.
    pub fn held_by(&self, variable: Inst) -> Option<&Ty<'a>> {
        match variable.op() {
            Op::UntypedVariableKHR => self.get(*variable.words.get(4)?),
            _ => self.pointee(self.get(variable.word(1))?),
        }
    }

    fn in_dependency_order(&mut self, module: &'a Module) -> Vec<Inst<'a>> {
        const OPEN: u8 = 1;
        const DONE: u8 = 2;
        let is_type = |inst: &Inst| inst.result_index() == Some(1) && inst.is_type();
        let announcements = module.module_level().filter(|inst| inst.opcode() == Op::TypeForwardPointer as u16);
        let announced: HashSet<Id> = announcements.map(|inst| inst.word(1)).collect();
        let (mut state, mut order, mut stack) = (module.id_map::<u8>(), Vec::new(), Vec::new());
        for root in module.module_level().filter(is_type) {
            stack.push((root, false));
            while let Some((inst, is_leaving)) = stack.pop() {
                match state.get(inst.word(1)) {
                    _ if is_leaving => {
                        state.set(inst.word(1), DONE);
                        order.push(inst);
                    }
                    DONE => {}
                    OPEN => self.cycle = self.cycle.or(Some(inst)),
                    _ => {
                        self.were_sorted |= inst.offset != root.offset;
                        state.set(inst.word(1), OPEN);
                        stack.push((inst, true));
                        let is_due = |id: &Id| state.get(*id) != DONE && !announced.contains(id);
                        let parts = module.uses(inst).map(|(_, id)| id).filter(is_due);
                        stack.extend(parts.filter_map(|id| module.def(id)).filter(is_type).map(|part| (part, false)));
                    }
                }
            }
        }
        order
    }

    fn describe(&self, module: &'a Module, inst: Inst<'a>) -> Ty<'a> {
        let (id, op) = (inst.word(1), inst.op());
        let lanes = match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => 1,
            Op::TypeVector => inst.word(3),
            _ => 0,
        };
        let mut ty = Ty {
            id,
            class: id,
            inst,
            op,
            scalar: Scalar::of(module, id),
            lanes,
            holds: own_flags(inst),
            depth: 0,
            block: None,
            has_builtin_members: false,
            has_stride: false,
        };
        let parts = match op {
            Op::TypeStruct => inst.tail(2),
            _ if self.element(&ty).is_some() => &inst.words[2..3],
            _ => &[],
        };
        for part in parts.iter().filter_map(|&part| self.get(part)) {
            ty.holds |= part.holds;
            ty.depth = ty.depth.max(part.depth);
        }
        ty.depth = if op == Op::TypeStruct { ty.depth + 1 } else { 0 };
        if matches!(op, Op::TypeStruct) || ty.is_array() || ty.is_pointer() {
            module.decorations(id).filter_map(|it| Decoration::from_u32(it.kind)).for_each(|it| decorate(&mut ty, it));
        }
        ty
    }

    /// Words that are equal for the types that a link merges, whatever their names.
    fn identity(&self, module: &Module, inst: Inst) -> Vec<u32> {
        let mut key = vec![inst.word(0)];
        for (index, &word) in inst.words.iter().enumerate().skip(2) {
            match module.def(word).filter(|_| module.is_id(inst.offset + index)) {
                Some(def) if def.op() == Op::Constant => key.extend([0, def.word(3), def.word(4)]),
                Some(_) => key.push(self.get(word).map_or(word, |ty| ty.class)),
                None => key.push(word),
            }
        }
        let decorations = module.decorations(inst.word(1));
        let mut decorations: Vec<_> =
            decorations.map(|it| [it.member.unwrap_or(u32::MAX), it.kind, it.value()]).collect();
        decorations.sort_unstable();
        key.extend(decorations.as_flattened());
        key
    }
}

fn own_flags(inst: Inst) -> u16 {
    use Op::*;
    const PHYSICAL: u32 = StorageClass::PhysicalStorageBuffer as u32;
    match (inst.op(), inst.word(2)) {
        (TypeBool, _) => holds::BOOL,
        (TypeInt, 8) => holds::INT8,
        (TypeInt, 16) => holds::INT16,
        (TypeFloat, 16) if inst.words.len() == 3 => holds::FLOAT16,
        (TypeRuntimeArray, _) => holds::RUNTIME_ARRAY | holds::NO_NULL,
        (TypePointer | TypeUntypedPointerKHR, PHYSICAL) => holds::NO_NULL,
        (TypePointer | TypeUntypedPointerKHR, _) => holds::LOGICAL_POINTER,
        (TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue, _) => holds::OPAQUE,
        (
            TypeImage | TypeSampler | TypeSampledImage | TypeOpaque | TypePipe | TypePipeStorage | TypeNamedBarrier,
            _,
        ) => holds::OPAQUE | holds::NO_NULL,
        (TypeVoid | TypeFunction | TypeAccelerationStructureKHR | TypeRayQueryKHR, _) => holds::NO_NULL,
        _ => 0,
    }
}

/// A decoration on the wrong kind of type is left out, so that only its own rule reports it.
fn decorate(ty: &mut Ty, kind: Decoration) {
    use Decoration::*;
    match kind {
        ArrayStride | ArrayStrideIdEXT if ty.is_pointer() => ty.has_stride = true,
        ArrayStride | ArrayStrideIdEXT if ty.is_array() => (ty.has_stride, ty.holds) = (true, ty.holds | holds::LAYOUT),
        _ if ty.op != Op::TypeStruct => {}
        Block | BufferBlock => (ty.block, ty.holds) = (Some(kind), ty.holds | holds::BLOCK | holds::LAYOUT),
        BuiltIn => (ty.has_builtin_members, ty.holds) = (true, ty.holds & !holds::BOOL),
        Offset | OffsetIdEXT => ty.holds |= holds::LAYOUT | holds::OFFSET,
        MatrixStride | RowMajor | ColMajor => ty.holds |= holds::LAYOUT,
        _ => {}
    }
}
