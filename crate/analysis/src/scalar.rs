//! Scalar types, and the numbers that their bits stand for.

use half::f16;
use spvld_spv::spirv::Op;
use spvld_spv::{Id, Module, view};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// A float with an encoding other than IEEE 754's.
    EncodedFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub kind: ScalarKind,
    /// In bits. A bool has no size in memory, and counts as 32.
    pub width: u32,
}

impl Scalar {
    /// The type `ty` if it is a scalar, or its component if it is a vector or a matrix.
    pub fn of(module: &Module, ty: Id) -> Option<Self> {
        let column = module.get(ty).map_or(ty, view::MatrixType::column);
        let ty = module.def(module.get(column).map_or(column, view::VectorType::component))?;
        let kind = match ty.op() {
            Op::TypeBool => return Some(Self { kind: ScalarKind::Bool, width: 32 }),
            Op::TypeInt if view::IntType(ty).signedness() == 0 => ScalarKind::Unsigned,
            Op::TypeInt => ScalarKind::Signed,
            Op::TypeFloat if view::FloatType(ty).encoding().is_some() => ScalarKind::EncodedFloat,
            Op::TypeFloat => ScalarKind::Float,
            _ => return None,
        };
        Some(Self { kind, width: view::IntType(ty).width() })
    }

    /// The value of an integer constant that specialization cannot change.
    #[inline]
    pub fn fixed_integer(module: &Module, id: Id) -> Option<u64> {
        let constant = module.def(id).filter(|def| matches!(def.op(), Op::Constant | Op::ConstantNull))?;
        module.constant_bits(id).filter(|_| module.op_of(constant.type_id()) == Op::TypeInt)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, ScalarKind::Signed | ScalarKind::Unsigned)
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, ScalarKind::Float | ScalarKind::EncodedFloat)
    }

    fn unused_bits(self) -> u32 {
        64 - self.width.clamp(1, 64)
    }

    pub fn truncate(self, bits: u64) -> u64 {
        bits & u64::MAX >> self.unused_bits()
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        (bits << self.unused_bits()) as i64 >> self.unused_bits()
    }

    /// The value of an IEEE 754 float.
    pub fn decode(self, bits: u64) -> Option<f64> {
        match (self.kind, self.width) {
            (ScalarKind::Float, 16) => Some(f16::from_bits(bits as u16).into()),
            (ScalarKind::Float, 32) => Some(f32::from_bits(bits as u32).into()),
            (ScalarKind::Float, 64) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The bits of an IEEE 754 float.
    pub fn encode(self, value: f64) -> Option<u64> {
        match (self.kind, self.width) {
            (ScalarKind::Float, 16) => Some(f16::from_f64(value).to_bits().into()),
            (ScalarKind::Float, 32) => Some((value as f32).to_bits().into()),
            (ScalarKind::Float, 64) => Some(value.to_bits()),
            _ => None,
        }
    }

    /// The value as a programmer writes it.
    pub fn show(self, bits: u64) -> String {
        match (self.kind, self.decode(bits)) {
            (ScalarKind::Bool, _) => (bits != 0).to_string(),
            (ScalarKind::Signed, _) => self.sign_extend(bits).to_string(),
            (ScalarKind::Unsigned, _) => bits.to_string(),
            (_, Some(value)) if self.width == 64 => format!("{value:?}"),
            (_, Some(value)) => format!("{:?}", value as f32),
            (_, None) => format!("{bits:#x}"),
        }
    }
}
