//! What code and variables ask of an entry point that reaches them, and what entry points ask of each other.
//!
//! The checks hold a module to this, and the linker whatever a link puts under an entry point.

mod code;
mod interface;
mod variables;

pub use code::*;
pub use interface::*;
pub use variables::*;

use crate::Scalar;
use crate::stages::{FRAGMENT, Stages};
use spvld_spv::spirv::{Capability, ExecutionModel, Op, Scope};
use spvld_spv::{Inst, Module, view};

/// Vulkan lets no module have entry points from both sets.
pub const RIVAL_STAGES: [Stages; 2] = [
    Stages::of(&[ExecutionModel::TaskNV, ExecutionModel::MeshNV]),
    Stages::of(&[ExecutionModel::TaskEXT, ExecutionModel::MeshEXT]),
];

/// Vulkan lets a module that declares one of these have entry points of only some stages.
pub const BINDING_CAPABILITIES: [(Capability, Stages); 1] =
    [(Capability::TileShadingQCOM, FRAGMENT.or(Stages::of(&[ExecutionModel::GLCompute])))];

/// Whether `ty` is a matrix that a whole workgroup holds. Every entry point of its module must then have workgroups.
pub fn spans_workgroup(module: &Module, ty: Inst) -> bool {
    let scope = view::Container(ty).sizes().first().filter(|_| ty.op() == Op::TypeCooperativeMatrixKHR);
    scope.is_some_and(|&scope| Scalar::fixed_integer(module, scope) == Some(Scope::Workgroup as u64))
}
