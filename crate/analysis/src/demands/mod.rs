//! What code and variables ask of an entry point that reaches them, and what entry points ask of each other.
//!
//! The checks hold a module to this, and the linker whatever a link puts under an entry point.

mod code;
mod interface;
mod variables;

pub use code::*;
pub use interface::*;
pub use variables::*;

use crate::stages::{FRAGMENT, Stages};
use spvld_spv::spirv::{Capability, ExecutionModel};

/// Vulkan lets no module have entry points from both sets.
pub const RIVAL_STAGES: [Stages; 2] = [
    Stages::of(&[ExecutionModel::TaskNV, ExecutionModel::MeshNV]),
    Stages::of(&[ExecutionModel::TaskEXT, ExecutionModel::MeshEXT]),
];

/// Vulkan lets a module that declares one of these have entry points of only some stages.
pub const BINDING_CAPABILITIES: [(Capability, Stages); 1] =
    [(Capability::TileShadingQCOM, FRAGMENT.or(Stages::of(&[ExecutionModel::GLCompute])))];
