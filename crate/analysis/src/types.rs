//! Facts about every type, worked out for each after those that it is made of, so that no question needs recursion.

use crate::identity::{Detail, Identities};
use crate::layout::Extent;
use crate::{Constants, Member, Scalar, ScalarKind, members};
use hashbrown::HashSet;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::view::{self, ArrayType, PointerType, StructType, Variable};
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
pub struct Type<'a> {
    pub id: Id,
    /// The first type that is the same as this one. Only after [`Types::merge_as_linked`] can that be another.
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
    /// The type under all its array levels, and how many of those it holds: 0 with a runtime array.
    pub innermost: Id,
    pub innermost_count: u64,
    pub(crate) extent: Extent,
    pub(crate) locations: u32,
}

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.class == other.class
    }
}

impl<'a> Type<'a> {
    pub fn holds(&self, any_of: u16) -> bool {
        self.holds & any_of != 0
    }

    pub fn width(&self) -> u32 {
        self.scalar.map_or(0, |scalar| scalar.width)
    }

    /// A scalar or a vector of integers.
    pub fn is_int(&self) -> bool {
        self.lanes > 0 && self.scalar.is_some_and(Scalar::is_integer)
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
        self.inst.view::<PointerType>()?.storage().known()
    }

    /// None unless it is a struct.
    pub fn members(&self) -> &'a [Id] {
        self.inst.view().map_or(&[], StructType::members)
    }

    /// An extension's kind of vector, to which arithmetic applies by rules of its own.
    pub fn is_exotic(&self) -> bool {
        use Op::*;
        matches!(self.op, TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV | TypeVectorIdEXT | TypeTensorARM)
            || self.op == TypeVector && self.scalar.is_none()
    }
}

pub struct Types<'a> {
    pub module: &'a Module,
    pub constants: Constants<'a>,
    /// The index in `all`, plus one.
    index: IdMap<u32>,
    /// Each after those that it is made of.
    pub all: Vec<Type<'a>>,
    /// Some type stands before one that it is made of.
    pub were_sorted: bool,
    /// A type that is made of itself, with no forward pointer between.
    pub cycle: Option<Inst<'a>>,
    pub has_exotic: bool,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module) -> Self {
        let (constants, index) = (Constants::new(module), module.id_map());
        let mut types =
            Self { module, constants, index, all: Vec::new(), were_sorted: false, cycle: None, has_exotic: false };
        for inst in types.in_dependency_order() {
            let ty = types.describe(inst);
            types.has_exotic |= ty.is_exotic();
            types.all.push(ty);
            types.index.set(ty.id, types.all.len() as u32);
        }
        types
    }

    /// Makes the types equal that a link would merge if they had the same names.
    pub fn merge_as_linked(&mut self) {
        let identities = Identities::new(self, Detail::Decorations);
        self.all.iter_mut().for_each(|ty| ty.class = identities.of(ty.id));
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Type<'a>> {
        self.all.get((self.index.get(id) as usize).wrapping_sub(1))
    }

    /// The element of an array, the column of a matrix, or the component of a vector.
    #[inline]
    pub fn element(&self, ty: &Type) -> Option<&Type<'a>> {
        self.get(ty.inst.view::<view::Container>()?.element()).filter(|_| ty.op != Op::TypeNodePayloadArrayAMDX)
    }

    /// The scalar type of a vector or a matrix; any other type itself.
    #[inline]
    pub fn component<'t>(&'t self, ty: &'t Type<'a>) -> &'t Type<'a> {
        let unwrap = |ty: &'t Type<'a>, op| self.element(ty).filter(|_| ty.op == op).unwrap_or(ty);
        unwrap(unwrap(ty, Op::TypeMatrix), Op::TypeVector)
    }

    /// What a typed pointer points at.
    #[inline]
    pub fn pointee(&self, pointer: &Type) -> Option<&Type<'a>> {
        self.get(pointer.inst.view::<PointerType>()?.pointee()?)
    }

    /// `ty` without one array level, if it has one.
    pub fn without_array<'t>(&'t self, ty: &'t Type<'a>) -> &'t Type<'a> {
        self.element(ty).filter(|_| ty.is_array()).unwrap_or(ty)
    }

    pub fn held_by(&self, variable: Variable) -> Option<&Type<'a>> {
        self.get(variable.pointee(self.module)?)
    }

    /// The type under all array levels of `ty`, which is `ty` itself for anything but an array.
    pub fn innermost(&self, ty: Id) -> Id {
        self.get(ty).map_or(ty, |ty| ty.innermost)
    }

    /// The element type of an array or a runtime array. Following it always ends, also in an invalid module.
    pub fn array_element(&self, ty: Id) -> Option<Id> {
        let element = self.get(self.module.get::<ArrayType>(ty)?.element())?;
        (!element.is_array() || self.index.get(element.id) < self.index.get(ty)).then_some(element.id)
    }

    /// `None` for a runtime array, and for a length that cannot be folded.
    pub fn array_length(&self, ty: Id) -> Option<u64> {
        self.constants.scalar(self.module.get::<ArrayType>(ty)?.length()?)
    }

    pub fn array_stride(&self, ty: Id) -> Option<u32> {
        self.module.decoration_value(ty, Decoration::ArrayStride)
    }

    /// With their decorations; none unless `ty` is a struct.
    pub fn members(&self, ty: Id) -> Vec<Member<'a>> {
        members::members(self.module, ty)
    }

    /// Whether `ty` has members, and each of them this decoration.
    pub fn all_members_have(&self, ty: Id, kind: Decoration) -> bool {
        let count = self.get(ty).map_or(0, |ty| ty.members().len());
        count > 0 && self.module.decorations(ty).filter(|found| found.is(kind)).count() >= count
    }

    fn in_dependency_order(&mut self) -> Vec<Inst<'a>> {
        const OPEN: u8 = 1;
        const DONE: u8 = 2;
        let (module, is_type) = (self.module, |inst: &Inst| inst.is_type());
        let announced: HashSet<Id> = module.all().map(view::ForwardPointer::pointer).collect();
        let (mut state, mut order, mut stack) = (module.id_map::<u8>(), Vec::new(), Vec::new());
        for root in module.module_level().filter(is_type) {
            stack.push((root, false));
            while let Some((inst, is_leaving)) = stack.pop() {
                match state.get(inst.id()) {
                    _ if is_leaving => {
                        state.set(inst.id(), DONE);
                        order.push(inst);
                    }
                    DONE => {}
                    OPEN => self.cycle = self.cycle.or(Some(inst)),
                    _ => {
                        self.were_sorted |= inst.offset != root.offset;
                        state.set(inst.id(), OPEN);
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

    fn describe(&self, inst: Inst<'a>) -> Type<'a> {
        let (module, id, op) = (self.module, inst.id(), inst.op());
        let lanes = match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => 1,
            Op::TypeVector => view::VectorType(inst).count(),
            _ => 0,
        };
        let mut ty = Type {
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
            innermost: id,
            innermost_count: 1,
            extent: self.measure(inst),
            locations: self.count_locations(inst),
        };
        if let Some(element) = inst.view().map(ArrayType::element) {
            let inner = self.get(element).map_or(1, |element| element.innermost_count);
            (ty.innermost, ty.innermost_count) =
                (self.innermost(element), self.array_length(id).unwrap_or(0).saturating_mul(inner));
        }
        for part in ty.members().iter().filter_map(|&member| self.get(member)).chain(self.element(&ty)) {
            ty.holds |= part.holds;
            ty.depth = ty.depth.max(part.depth);
        }
        ty.depth = if op == Op::TypeStruct { ty.depth + 1 } else { 0 };
        if matches!(op, Op::TypeStruct) || ty.is_array() || ty.is_pointer() {
            module.decorations(id).filter_map(|it| it.kind.known()).for_each(|it| decorate(&mut ty, it));
        }
        ty
    }
}

fn own_flags(inst: Inst) -> u16 {
    use Op::*;
    match (inst.op(), inst.operands()) {
        (TypeBool, _) => holds::BOOL,
        (TypeInt, [8, _]) => holds::INT8,
        (TypeInt, [16, _]) => holds::INT16,
        (TypeFloat, [16]) => holds::FLOAT16,
        (TypeRuntimeArray, _) => holds::RUNTIME_ARRAY | holds::NO_NULL,
        (TypePointer | TypeUntypedPointerKHR, _) => {
            match PointerType(inst).storage() == StorageClass::PhysicalStorageBuffer {
                true => holds::NO_NULL,
                false => holds::LOGICAL_POINTER,
            }
        }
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
fn decorate(ty: &mut Type, kind: Decoration) {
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
