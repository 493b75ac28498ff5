//! What ordinary shaders use and naga cannot express. Something of the same type takes its place, so that naga can judge
//! the rest. Such a copy no longer computes what the module does, and is neither translated nor run.

use super::buffers::spare_binding;
use super::draft::{Draft, Numeric};
use super::pointers::{Chain, write_chain};
use super::references::follows_reference;
use spvld_analysis::{ScalarKind, demands};
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, GlslStd450Op, GroupOperation, Op, StorageClass};
use spvld_spv::{Enumerant, Inst, Storage, view};

/// Gives `inst` a result of zeros. They come from a variable, since naga refuses to divide by a constant zero.
pub(super) fn give_zeros(draft: &mut Draft, inst: Inst, what: &str) {
    draft.stand_in_for(what);
    let pointer = draft.pointer_type(StorageClass::Private, inst.type_id());
    let zeros = draft.declare(Op::Variable, Some(pointer), &[StorageClass::Private as u32]);
    draft.emit(Op::Load, &[inst.type_id(), inst.id(), zeros]);
}

pub(super) fn replace_lacking(draft: &mut Draft, inst: Inst) -> bool {
    if inst.op() == Op::ImageTexelPointer {
        texel_pointer(draft, inst);
    } else if follows_reference(draft, inst) {
        if inst.result().is_some() {
            give_zeros(draft, inst, "buffer references");
        }
    } else if lacks_operation(draft, inst) {
        give_zeros(draft, inst, draft.module.operation_name(inst));
    } else if lacks_group_operation(inst) {
        give_zeros(draft, inst, &format!("{} as {}", inst.name(), view::Reduction(inst).operation()));
    } else {
        return false;
    }
    true
}

fn lacks_operation(draft: &Draft, inst: Inst) -> bool {
    use GlslStd450Op::*;
    use Op::*;
    match inst.op() {
        ImageQueryLod | IsHelperInvocationEXT | QuantizeToF16 => true,
        GroupNonUniformElect | GroupNonUniformAllEqual => true,
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount => true,
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => true,
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => true,
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast
            if draft.op(view::Broadcast(inst).lane()) != Constant =>
        {
            true
        }
        GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformQuadBroadcast
        | GroupNonUniformQuadSwap
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown => {
            draft.numeric(inst.type_id()).is_some_and(|ty| ty.scalar.kind == ScalarKind::Bool)
        }
        _ => matches!(
            draft.module.glsl_op(inst),
            Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)
        ),
    }
}

/// The atomic instruction after it gets a buffer of one scalar to work on.
fn texel_pointer(draft: &mut Draft, inst: Inst) {
    draft.stand_in_for("image atomics");
    let texel = draft.module.pointee(inst.type_id()).unwrap_or(0);
    let block = draft.declare(Op::TypeStruct, None, &[texel]);
    let (root, binding) = (draft.new_variable(StorageClass::StorageBuffer, block), spare_binding(draft));
    draft.decorate(root, Decoration::DescriptorSet, &[0]);
    draft.decorate(root, Decoration::Binding, &[binding]);
    let indices = vec![draft.integer(Numeric::UINT, 0)];
    let pointer = write_chain(draft, inst.type_id(), &Chain { root, indices });
    draft.give(inst, pointer);
}

fn has_several_dimensions(draft: &Draft) -> bool {
    let size = draft.source.analysis.modes.workgroup_size(draft.entry, &draft.types.constants);
    size.is_some_and(|[_, y, z]| y > 1 || z > 1)
}

/// One that the stage does not have either is left for naga to refuse.
pub(super) fn lacks_builtin(draft: &Draft, builtin: Enumerant<BuiltIn>, class: Storage) -> bool {
    use BuiltIn::*;
    let Some(builtin) = builtin.known() else { return false };
    let is_known = match builtin {
        ClipDistance | CullDistance => class == StorageClass::Output,
        SubgroupId | SubgroupLocalInvocationId if has_several_dimensions(draft) => false,
        SubgroupSize | SubgroupLocalInvocationId => !draft.is_vertex(),
        Position | PointSize | VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex => true,
        FragCoord | FragDepth | PointCoord | FrontFacing | PrimitiveId | SampleId | SampleMask => true,
        ViewIndex | BaryCoordKHR | BaryCoordNoPerspKHR | NumSubgroups | SubgroupId | WorkgroupSize => true,
        GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups => true,
        _ => false,
    };
    !is_known && demands::of_builtin(builtin, class).contains(draft.entry.model())
}

/// naga has every reduction, but scans only sums and products, and has no clusters.
fn lacks_group_operation(inst: Inst) -> bool {
    use Op::*;
    let has_scans = match inst.op() {
        GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul => true,
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => false,
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => false,
        GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor => false,
        _ => return false,
    };
    match view::Reduction(inst).operation().known() {
        Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => !has_scans,
        other => other == Some(GroupOperation::ClusteredReduce),
    }
}

pub(super) const KNOWN_MODES: &[ExecutionMode] = {
    use ExecutionMode::*;
    &[OriginUpperLeft, EarlyFragmentTests, DepthReplacing, DepthUnchanged, DepthGreater, DepthLess]
};
