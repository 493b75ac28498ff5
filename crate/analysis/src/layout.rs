//! Sizes and alignments in explicitly laid out memory (Vulkan, "Offset and Stride Assignment").

use crate::{Scalar, Types};
use spvld_spv::spirv::Op;
use spvld_spv::view::{ArrayType, MatrixType, VectorType};
use spvld_spv::{Id, Inst};

/// Which of Vulkan's three alignments applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// With `scalarBlockLayout`.
    Scalar,
    /// Storage buffers and push constants: std430.
    Base,
    /// Uniform buffers: std140.
    Extended,
}

/// What a struct member says of the matrices in it, however deep in arrays they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub stride: Option<u32>,
    /// `None` with neither `RowMajor` nor `ColMajor`.
    pub row_major: Option<bool>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// For a struct, its size. For an array, where its last innermost element starts.
    bytes: u64,
    /// For a struct, by [`Rules`].
    alignments: [u32; 3],
    /// An array with no length at some level.
    is_unsized: bool,
}

const POINTER_BYTES: u32 = 8;

impl Types<'_> {
    /// The bytes from the start of a value to the end of its last scalar. A runtime array has none.
    pub fn size(&self, ty: Id, matrix: MatrixLayout) -> u64 {
        let innermost = self.innermost(ty);
        let last = match self.vectors(innermost, matrix) {
            Some(Vectors { count, components, bytes }) => {
                let vector = u64::from(components) * u64::from(bytes);
                let stride = matrix.stride.map_or(vector, u64::from);
                stride.saturating_mul(count.saturating_sub(1).into()).saturating_add(vector)
            }
            None => self.extent(innermost).bytes,
        };
        match self.extent(ty) {
            _ if innermost == ty => last,
            Extent { is_unsized: true, .. } => 0,
            Extent { bytes, .. } => bytes.saturating_add(last),
        }
    }

    /// In bytes, and at least 1.
    pub fn alignment(&self, ty: Id, matrix: MatrixLayout, rules: Rules) -> u32 {
        let innermost = self.innermost(ty);
        let alignment = match self.vectors(innermost, matrix) {
            Some(Vectors { bytes, .. }) if rules == Rules::Scalar => bytes,
            Some(Vectors { components, bytes, .. }) => bytes * components.min(4).next_power_of_two(),
            None => self.extent(innermost).alignments[rules as usize],
        };
        let is_aggregate = innermost != ty || matches!(self.module.op_of(ty), Op::TypeStruct | Op::TypeMatrix);
        alignment.max(1).next_multiple_of(if rules == Rules::Extended && is_aggregate { 16 } else { 1 })
    }

    /// A scalar, vector, matrix or pointer as it lies in memory.
    pub fn vectors(&self, ty: Id, matrix: MatrixLayout) -> Option<Vectors> {
        let declared = self.module.def(ty)?;
        let (count, components) = match declared.op() {
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                return Some(Vectors { count: 1, components: 1, bytes: POINTER_BYTES });
            }
            Op::TypeVector => (1, VectorType(declared).count()),
            Op::TypeMatrix => {
                let columns = MatrixType(declared).count();
                let rows = self.module.get::<VectorType>(MatrixType(declared).column())?.count();
                if matrix.row_major == Some(true) { (rows, columns) } else { (columns, rows) }
            }
            _ => (1, 1),
        };
        Some(Vectors { count, components, bytes: Scalar::of(self.module, ty)?.width.div_ceil(8) })
    }

    fn extent(&self, ty: Id) -> Extent {
        self.get(ty).map(|ty| ty.extent).unwrap_or_default()
    }

    pub(crate) fn measure(&self, ty: Inst) -> Extent {
        match ty.op() {
            Op::TypeStruct => self.measure_struct(ty.id()),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let (id, element) = (ty.id(), ArrayType(ty).element());
                let inner = if self.innermost(element) == element { Extent::default() } else { self.extent(element) };
                let stride =
                    self.array_stride(id).map_or_else(|| self.size(element, MatrixLayout::default()), u64::from);
                let length = self.array_length(id);
                let bytes = stride.saturating_mul(length.unwrap_or(0).saturating_sub(1)).saturating_add(inner.bytes);
                Extent { bytes, is_unsized: length.is_none() || inner.is_unsized, ..Extent::default() }
            }
            _ => Extent::default(),
        }
    }

    fn measure_struct(&self, ty: Id) -> Extent {
        let mut extent = Extent::default();
        for member in self.members(ty) {
            let start = member.offset.map_or(extent.bytes, u64::from);
            extent.bytes = extent.bytes.max(start.saturating_add(self.size(member.ty, member.matrix)));
            for rules in [Rules::Scalar, Rules::Base, Rules::Extended] {
                let alignment = &mut extent.alignments[rules as usize];
                *alignment = (*alignment).max(self.alignment(member.ty, member.matrix, rules));
            }
        }
        extent
    }
}

/// `count` vectors (a matrix's columns, or its rows if it is row-major) of `components` scalars of `bytes` each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors {
    pub count: u32,
    pub components: u32,
    pub bytes: u32,
}
