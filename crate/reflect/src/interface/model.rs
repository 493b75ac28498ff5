//! Interfaces as data. The names are those of `spvld inspect --json`.

use serde::Serialize;
use spvld_spv::{Diagnostic, Id, Model};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Interface {
    pub entry_points: Vec<EntryPoint>,
    /// Declared, but reached by no entry point.
    pub unused_descriptors: Vec<Descriptor>,
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Every struct in a buffer or in push constants, sorted by ID.
    pub blocks: Vec<Block>,
    pub connections: Vec<Connection>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EntryPoint {
    pub name: String,
    /// The execution model, such as `Fragment` or `GLCompute`.
    pub stage: &'static str,
    #[serde(skip)]
    pub model: Model,
    pub function: Id,
    /// The word offset of its `OpEntryPoint`.
    pub offset: usize,
    /// Execution modes with their arguments, such as `LocalSize 8 8 1`.
    pub modes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workgroup_size: Option<[u32; 3]>,
    /// By location and component, then the built-ins.
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// By set and binding.
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Vec<Variable>,
    /// Ray payloads, hit attributes, callable data, shader records and task payloads.
    pub payloads: Vec<Variable>,
    /// Variables that no API call supplies, such as `Private` and `Workgroup` ones.
    pub globals: Vec<Variable>,
    pub specialization_constants: Vec<SpecializationConstant>,
    /// A kernel's parameters.
    pub arguments: Vec<Argument>,
    /// Its variables are left out, because the module is past `MAX_INTERFACE_ITEMS`.
    pub truncated: bool,
}

/// An input or an output; for a block, one of its members.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Varying {
    /// The variable.
    pub id: Id,
    /// A member's own name.
    pub name: String,
    /// Without the per-vertex array level.
    #[serde(rename = "type")]
    pub ty: String,
    /// The name of the block that it is a member of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<u32>,
    /// The dual-source blending index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builtin: Option<&'static str>,
    /// How many locations it consumes.
    pub locations: u32,
    /// What it fills in each, up to `MAX_LOCATIONS`.
    pub cells: Vec<LocationCell>,
    /// The length of the per-vertex array level, or 0 if that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_vertex: Option<u32>,
    /// Such as `flat` and `patch`.
    pub qualifiers: Vec<&'static str>,
    /// Whether the entry point's code refers to the variable, or an initializer fills it.
    pub used: bool,
    #[serde(skip)]
    pub(crate) matching: Matching,
}

/// What decides whether an output feeds an input.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matching {
    pub shape: Id,
    pub is_position: bool,
    /// For a vector, the shape of its component and their count.
    pub vector: Option<(Id, u32)>,
    pub is_patch: bool,
    pub is_per_primitive: bool,
    /// Transform feedback records it.
    pub is_captured: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LocationCell {
    pub location: u32,
    /// The first 32-bit component, and how many.
    pub component: u32,
    pub count: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Descriptor {
    pub id: Id,
    /// The variable's name, or its block's if it has none.
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding: Option<u32>,
    /// The `VkDescriptorType`, in lower case and without its prefix.
    pub kind: &'static str,
    /// 0 for a runtime array.
    pub count: u32,
    /// The struct in `Interface::blocks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Id>,
    /// Such as `readonly`, or an image's format.
    pub qualifiers: Vec<String>,
    pub used: bool,
    #[serde(skip)]
    pub(crate) shape: Id,
    #[serde(skip)]
    pub(crate) is_combined: bool,
    /// A sampler, or a texture without one.
    #[serde(skip)]
    pub(crate) is_half: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Variable {
    pub id: Id,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub storage_class: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    /// The struct in `Interface::blocks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Id>,
    pub used: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SpecializationConstant {
    pub id: Id,
    pub spec_id: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub default: String,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Argument {
    pub id: Id,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// Such as `NoWrite`.
    pub attributes: Vec<&'static str>,
}

/// A struct with an explicit layout. Sizes are in bytes.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Block {
    pub id: Id,
    pub name: String,
    /// To the end of the last member. A runtime array adds nothing.
    pub size: u32,
    /// The bytes of `size` that hold no data, at any depth.
    pub padding: u32,
    /// By offset.
    pub members: Vec<BlockMember>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BlockMember {
    /// Its place in the declaration.
    pub index: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub offset: u32,
    pub size: u32,
    /// The gap between its end and the next member.
    pub padding: u32,
    /// Of the outermost array level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array_stride: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    pub row_major: bool,
    /// The struct that it is, or is an array of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Id>,
    #[serde(skip)]
    pub(crate) extent: Extent,
}

/// Where a member's bytes lie.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extent {
    /// The count (0 for a runtime array) and stride of each array level, then of a matrix's vectors.
    pub levels: Vec<(u32, u32)>,
    /// How many times the innermost scalar, vector or struct is there, also in levels too deep to be listed.
    pub count: u32,
    /// The size of the innermost scalar or vector, and of one of its components.
    pub bytes: u32,
    pub scalar_bytes: u32,
    pub shape: Id,
}

/// One stage's outputs against the next one's inputs.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Connection {
    /// Indices in `Interface::entry_points`.
    pub from: usize,
    pub to: usize,
    pub wires: Vec<Wire>,
    /// The other entry points that could have been the partner, and were not tried.
    #[serde(skip)]
    pub untried: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Wire {
    /// Indices in the two entry points' `outputs` and `inputs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<usize>,
    pub state: WireState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum WireState {
    Matched,
    /// The input is a shorter vector, which Vulkan 1.3 and `maintenance4` allow.
    Narrowed,
    Mismatched,
    Unwritten,
    Unread,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Finding {
    pub code: &'static str,
    /// `error` or `warning`.
    pub severity: &'static str,
    pub message: String,
    /// Indices in `Interface::entry_points`.
    pub entry_points: Vec<usize>,
    pub variables: Vec<Id>,
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}
