//! What types, variables, instruction sets and decorations need, beyond what the grammar says of their instructions.

use super::{Doubts, per_vertex};
use crate::graph::NodeRef;
use spvld_analysis::widths;
use spvld_spv::Module;
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::Capability::{self, *};
use spvld_spv::spirv::{Dim, Op, StorageClass};
use spvld_spv::view::{ArrayType, FloatType, ImageType, IntType, PointerType, Text};

/// For each kind of descriptor, what indexing an array of them may need. No instruction shows whether it does.
static INDEXING: [[Capability; 2]; 7] = [
    [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing],
    [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing],
    [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing],
    [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing],
    [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing],
    [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing],
    [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing],
];

pub fn inspect(node: NodeRef, doubts: &mut Doubts) {
    let (module, inst) = (node.input.module(), node.inst());
    if let Some(need) = widths::need(inst) {
        doubts.keep_one(need);
    }
    if inst.view().is_some_and(|pointer: PointerType| pointer.storage() == StorageClass::Workgroup) {
        doubts.keep(&[WorkgroupMemoryExplicitLayoutKHR]);
    }
    match inst.op() {
        Op::ExtInstImport if Text(inst).bytes().starts_with(b"NonSemantic.") => {
            doubts.keep_extension(b"SPV_KHR_non_semantic_info");
            doubts.keep_extension(b"SPV_KHR_relaxed_extended_instruction");
        }
        // AMD's sets are named after their extensions.
        Op::ExtInstImport => doubts.keep_extension(Text(inst).bytes()),
        Op::TypeFloat if FloatType(inst).encoding().is_some() => {
            [&widths::INT8, &widths::FLOAT16].into_iter().for_each(|need| doubts.keep_all(need));
        }
        Op::TypeSampler => doubts.keep(&[ImageBasic]),
        Op::TypeImage => inspect_image(module, ImageType(inst), doubts),
        // No type says what such a pointer leads to.
        Op::TypeUntypedPointerKHR => {
            doubts.keep(INDEXING.as_flattened());
            doubts.keep(&[RuntimeDescriptorArray]);
        }
        Op::Variable => inspect_variable(node, doubts),
        _ => {}
    }
}

pub fn inspect_decoration(decoration: Decorated, doubts: &mut Doubts) {
    let of_opcode = decoration.inst.spec().map(|spec| &spec.entry);
    for entry in [of_opcode, decoration.kind.entry()].into_iter().flatten() {
        doubts.keep_all(entry.requires);
    }
    let Some(built_in) = decoration.built_in() else { return };
    match per_vertex::needs(built_in) {
        [] => built_in.entry().into_iter().for_each(|entry| doubts.keep_all(entry.requires)),
        needs if decoration.member.is_none() => doubts.keep(needs),
        _ => {}
    }
}

fn inspect_image(module: &Module, image: ImageType, doubts: &mut Doubts) {
    let (may_store, is_arrayed) = (image.sampled() != 1, image.arrayed() != 0);
    let of_dim: &[_] = match image.dim().known() {
        Some(Dim::Dim1D) => &[Sampled1D, Image1D],
        Some(Dim::DimBuffer) => &[SampledBuffer, ImageBuffer],
        Some(Dim::DimRect) => &[SampledRect, ImageRect],
        Some(Dim::DimCube) if is_arrayed => &[SampledCubeArray, ImageCubeArray],
        _ => &[],
    };
    doubts.keep(if may_store { of_dim } else { &of_dim[..of_dim.len() / 2] });
    doubts.keep(&[ImageBasic]);
    if image.multisampled() != 0 && may_store {
        doubts.keep(&[StorageImageMultisample]);
    }
    if image.multisampled() != 0 && is_arrayed {
        doubts.keep(&[ImageMSArray]);
    }
    if module.get(image.texel()).is_some_and(|texel: IntType| texel.width() == 64) {
        doubts.keep(&[Int64ImageEXT]);
    }
}

fn inspect_variable(node: NodeRef, doubts: &mut Doubts) {
    let (module, variable) = (node.input.module(), node.variable());
    let array = variable.pointee(module).and_then(|pointee| module.get::<ArrayType>(pointee));
    if node.input.unit.has_open_array || array.is_some_and(|array| array.length().is_none()) {
        doubts.keep(&[RuntimeDescriptorArray]);
    }
    let Some(array) = array else { return };
    let kinds = match (variable.storage().known(), module.image_type(array.element())) {
        // With BufferBlock, it is a storage buffer.
        (Some(StorageClass::Uniform), _) => 0..2,
        (Some(StorageClass::StorageBuffer), _) => 1..2,
        (_, Some(image)) if image.dim() == Dim::DimSubpassData => 6..7,
        (_, Some(image)) if image.dim() == Dim::DimBuffer => 4..6,
        (_, Some(image)) if image.sampled() == 1 => 2..3,
        (_, Some(image)) if image.sampled() == 2 => 3..4,
        _ if module.op_of(array.element()) == Op::TypeSampler => 2..3,
        (Some(StorageClass::UniformConstant), _) => 0..7,
        _ => 0..0,
    };
    doubts.keep(INDEXING[kinds].as_flattened());
}
