//! What an entry point asks of the shape of its inputs and outputs.

use crate::stages::{MESH, MESH_EXT};
use crate::{Type, Types, holds};
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spvld_spv::view::Variable;
use spvld_spv::{Enumerant, Model};

/// The mode that says what a mesh shader draws, given the built-in that holds its indices.
pub fn topology_of(builtin: Enumerant<BuiltIn>) -> Option<ExecutionMode> {
    match builtin.known()? {
        BuiltIn::PrimitivePointIndicesEXT => Some(ExecutionMode::OutputPoints),
        BuiltIn::PrimitiveLineIndicesEXT => Some(ExecutionMode::OutputLinesEXT),
        BuiltIn::PrimitiveTriangleIndicesEXT => Some(ExecutionMode::OutputTrianglesEXT),
        _ => None,
    }
}

/// `ty` is what `variable` holds. A task shader's outputs are memory, with a layout, to the mesh shader that reads them.
pub fn has_barred_offsets(ty: &Type, model: Model, variable: Variable) -> bool {
    // rust-gpu has them under an array, where spirv-val allows them.
    variable.storage() == StorageClass::Input
        && ty.holds(holds::OFFSET)
        && !ty.is_array()
        && model != ExecutionModel::MeshNV
}

/// Why the input or output `variable` has the wrong shape for a Vulkan entry point, as the end of a sentence about it.
///
/// `mode` gives the first argument of a mode that the entry point has, or 0 if that takes none.
pub fn misshapen(
    types: &Types,
    model: Model,
    variable: Variable,
    mode: impl Fn(ExecutionMode) -> Option<u32>,
) -> Option<String> {
    use BuiltIn::*;
    let (ty, io) = (types.held_by(variable)?, types.io_of(variable));
    let is_input = variable.storage() == StorageClass::Input;
    if has_barred_offsets(ty, model, variable) {
        return Some("has members with an Offset, which an input may not".into());
    }
    let is_per_element = |builtin: Enumerant<BuiltIn>| {
        builtin.is_any(&[Position, PointSize])
            || !is_input
                && builtin.is_any(&[PrimitiveId, Layer, ViewportIndex, PrimitiveShadingRateKHR, CullPrimitiveEXT])
    };
    let is_arrayed = types.is_arrayed(model, variable);
    if is_arrayed && !ty.is_array() && io.builtin.is_none_or(is_per_element) {
        return Some("is not an array, but this stage has one for each vertex or primitive".into());
    }
    let has_builtins = io.builtin.is_some_and(is_per_element) || types.without_array(ty).has_builtin_members;
    if !is_arrayed && ty.is_array() && has_builtins {
        return Some("is an array, but this stage has only one".into());
    }
    if !is_arrayed || !MESH.contains(model) {
        return None;
    }
    let topology = io.builtin.and_then(topology_of);
    if let Some(topology) = topology.filter(|&topology| mode(topology).is_none()) {
        return Some(format!("holds indices for the mode {}", Enumerant::from(topology)));
    }
    let is_per_primitive = topology.is_some() || io.has(Decoration::PerPrimitiveEXT);
    let counter = if is_per_primitive { ExecutionMode::OutputPrimitivesEXT } else { ExecutionMode::OutputVertices };
    let (count, length) = mode(counter).zip(types.array_length(ty.id)).filter(|_| MESH_EXT.contains(model))?;
    (u64::from(count) != length).then(|| format!("has {length} elements, but {} is {count}", Enumerant::from(counter)))
}
