//! What ordinary shaders use and naga cannot express. Something of the same type takes its place, so that naga can judge
//! the rest. Such a copy no longer computes what the module does, and is neither translated nor run.

use super::draft::{Draft, Numeric};
use super::pointers::Chain;
use spvld_reflect::ScalarKind;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{BuiltIn, Decoration, ExecutionMode, GlslStd450Op, GroupOperation, Op, StorageClass};
use spvld_spv::{Inst, stages};

impl Draft<'_> {
    pub fn stand_in_for(&mut self, what: &str) {
        if !self.lacks.iter().any(|known| known == what) {
            self.lacks.push(what.into());
        }
    }

    /// Gives `inst` a result of zeros. They come from a variable, since naga refuses to divide by a constant zero.
    pub fn give_zeros(&mut self, inst: Inst, what: &str) {
        self.stand_in_for(what);
        let pointer = self.pointer_type(StorageClass::Private, inst.word(1));
        let zeros = self.declare(Op::Variable, Some(pointer), &[StorageClass::Private as u32]);
        self.emit(Op::Load, &[inst.word(1), inst.word(2), zeros]);
    }

    pub fn replace_lacking(&mut self, inst: Inst) -> bool {
        if inst.op() == Op::ImageTexelPointer {
            self.texel_pointer(inst);
        } else if self.follows_reference(inst) {
            if inst.result().is_some() {
                self.give_zeros(inst, "buffer references");
            }
        } else if self.lacks_operation(inst) {
            self.give_zeros(inst, self.module.operation_name(inst));
        } else if lacks_group_operation(inst) {
            self.give_zeros(inst, &format!("{} as {}", inst.name(), EnumId::GROUP_OPERATION.name_of(inst.word(4))));
        } else {
            return false;
        }
        true
    }

    fn lacks_operation(&self, inst: Inst) -> bool {
        use {GlslStd450Op::*, Op::*};
        match inst.op() {
            ImageQueryLod | IsHelperInvocationEXT | QuantizeToF16 => true,
            GroupNonUniformElect | GroupNonUniformAllEqual => true,
            GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount => true,
            GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => true,
            GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => true,
            GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast if self.op(inst.word(5)) != Constant => true,
            GroupNonUniformBroadcast
            | GroupNonUniformBroadcastFirst
            | GroupNonUniformQuadBroadcast
            | GroupNonUniformQuadSwap
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleXor
            | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown => {
                self.numeric(inst.word(1)).is_some_and(|ty| ty.scalar.kind == ScalarKind::Bool)
            }
            _ => matches!(self.glsl_op(inst), Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)),
        }
    }

    /// The atomic instruction after it gets a buffer of one scalar to work on.
    fn texel_pointer(&mut self, inst: Inst) {
        self.stand_in_for("image atomics");
        let texel = self.module.def(inst.word(1)).map_or(0, |pointer| pointer.word(3));
        let block = self.declare(Op::TypeStruct, None, &[texel]);
        let (root, binding) = (self.new_variable(StorageClass::StorageBuffer, block), self.spare_binding());
        self.decorate(root, Decoration::DescriptorSet, &[0]);
        self.decorate(root, Decoration::Binding, &[binding]);
        let indices = vec![self.integer(Numeric::UINT, 0)];
        let pointer = self.write_chain(inst.word(1), &Chain { root, indices });
        self.give(inst, pointer);
    }

    fn has_several_dimensions(&self) -> bool {
        let size = self.source.modes.workgroup_size(self.entry, &self.types.constants);
        size.is_some_and(|[_, y, z]| y > 1 || z > 1)
    }

    /// One that the stage does not have either is left for naga to refuse.
    pub fn lacks_builtin(&self, number: u32, class: StorageClass) -> bool {
        use BuiltIn::*;
        let Some(builtin) = BuiltIn::from_u32(number) else { return false };
        let is_known = match builtin {
            ClipDistance | CullDistance => class == StorageClass::Output,
            SubgroupId | SubgroupLocalInvocationId if self.has_several_dimensions() => false,
            SubgroupSize | SubgroupLocalInvocationId => !self.is_vertex(),
            Position | PointSize | VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex => true,
            FragCoord | FragDepth | PointCoord | FrontFacing | PrimitiveId | SampleId | SampleMask => true,
            ViewIndex | BaryCoordKHR | BaryCoordNoPerspKHR | NumSubgroups | SubgroupId | WorkgroupSize => true,
            GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups => true,
            _ => false,
        };
        !is_known
            && stages::of_builtin(builtin)[usize::from(class == StorageClass::Output)].contains(self.entry.model())
    }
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
    match GroupOperation::from_u32(inst.word(4)) {
        Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => !has_scans,
        other => other == Some(GroupOperation::ClusteredReduce),
    }
}

pub(super) fn has_mode(number: u32) -> bool {
    use ExecutionMode::*;
    matches!(
        ExecutionMode::from_u32(number),
        Some(OriginUpperLeft | EarlyFragmentTests | DepthReplacing | DepthUnchanged | DepthGreater | DepthLess)
    )
}
