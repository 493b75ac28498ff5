//! What each instruction, storage class, built-in and decoration asks of an entry point that reaches it.
//!
//! The checks hold a module to this, and the linker whatever a link puts under an entry point.

use crate::Scalar;
use crate::modes::{DERIVATIVE_GROUPS, INTERLOCKS};
use crate::stages::*;
use spvld_spv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, Op, Scope, StorageClass,
};
use spvld_spv::{Id, Inst, Model, Module, Storage, Version, view};

/// What the demands of instructions depend on, of the whole module.
#[derive(Clone, Copy)]
pub struct Setting {
    pub version: Version,
    pub is_vulkan: bool,
    /// The memory model is GLSL450.
    pub is_glsl: bool,
}

/// All of an entry point that decides which instructions it may run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Abilities {
    pub model: Model,
    has_derivatives: bool,
    has_interlock: bool,
}

/// Why an entry point may not run an instruction.
#[derive(Clone, Copy)]
pub enum Unmet {
    /// It is only for these.
    Stage(Stages),
    Derivatives,
    Interlock,
}

impl Abilities {
    /// `has_any` says whether the entry point has one of some execution modes.
    pub fn new(model: Model, has_any: impl Fn(&[ExecutionMode]) -> bool) -> Self {
        Self {
            model,
            has_derivatives: FRAGMENT.contains(model) || has_any(DERIVATIVE_GROUPS),
            has_interlock: has_any(INTERLOCKS),
        }
    }

    /// `stages` are those that may run the instruction.
    pub fn unmet(self, op: Op, stages: Stages) -> Option<Unmet> {
        let is_interlock = matches!(op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
        if !stages.contains(self.model) {
            Some(Unmet::Stage(stages))
        } else if takes_derivatives(op) && !self.has_derivatives {
            Some(Unmet::Derivatives)
        } else {
            (is_interlock && !self.has_interlock).then_some(Unmet::Interlock)
        }
    }
}

#[inline]
pub fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    matches!(op, DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse)
        || matches!(op, ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod)
        || matches!(op, ImageSampleProjDrefImplicitLod | ImageSparseSampleImplicitLod)
        || matches!(op, ImageSparseSampleDrefImplicitLod | ImageQueryLod)
}

/// The stages that may run `inst`, a core or an extended instruction.
#[inline]
pub fn of_instruction(module: &Module, inst: Inst, setting: Setting) -> Stages {
    use GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let is_workgroup =
        |scope: Id| setting.is_vulkan && Scalar::fixed_integer(module, scope) == Some(Scope::Workgroup as u64);
    let (control, memory) = (view::ControlBarrier(inst), view::MemoryBarrier(inst));
    match inst.op() {
        Op::ControlBarrier if is_workgroup(control.memory()) && setting.is_glsl => WORKGROUP,
        Op::ControlBarrier if setting.version < Version::V1_3 => WORKGROUP.or(CONTROL).or(KERNEL),
        Op::ControlBarrier if is_workgroup(control.execution()) || is_workgroup(control.memory()) => {
            WORKGROUP.or(CONTROL)
        }
        Op::MemoryBarrier if is_workgroup(memory.memory()) && setting.is_glsl => WORKGROUP,
        Op::MemoryBarrier if is_workgroup(memory.memory()) => WORKGROUP.or(CONTROL),
        Op::ExtInst => match module.glsl_op(inst) {
            Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => FRAGMENT,
            _ => Stages::ALL,
        },
        Op::ControlBarrier | Op::MemoryBarrier => Stages::ALL,
        op => of_opcode(op),
    }
}

/// The stages that may run a core instruction, whatever its operands and the setting.
#[inline]
pub fn of_opcode(op: Op) -> Stages {
    use Op::*;
    match op {
        _ if takes_derivatives(op) => FRAGMENT.or(WORKGROUP),
        ControlBarrier | MemoryBarrier => WORKGROUP,
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => FRAGMENT,
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT => FRAGMENT,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => GEOMETRY,
        TraceRayKHR => TRACING,
        ExecuteCallableKHR => TRACING.or(CALLABLE),
        ReportIntersectionKHR => INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR => const { Stages::of(&[ExecutionModel::AnyHitKHR]) },
        EmitMeshTasksEXT => const { Stages::of(&[ExecutionModel::TaskEXT]) },
        WritePackedPrimitiveIndices4x8NV => const { Stages::of(&[ExecutionModel::MeshNV]) },
        SetMeshOutputsEXT => MESH_EXT,
        _ => Stages::ALL,
    }
}

/// The stages that may use a variable of `storage`.
pub fn of_storage(storage: Storage, is_vulkan: bool) -> Stages {
    use StorageClass::*;
    let Some(storage) = storage.known() else { return Stages::ALL };
    match storage {
        Workgroup if is_vulkan => WORKGROUP.or(KERNEL),
        Output if is_vulkan => PRE_RASTER.or(FRAGMENT).or(TASK).or(KERNEL),
        RayPayloadKHR | HitObjectAttributeNV => TRACING,
        IncomingRayPayloadKHR => HIT.or(MISS),
        HitAttributeKHR => HIT.or(INTERSECTION),
        CallableDataKHR => TRACING.or(CALLABLE),
        IncomingCallableDataKHR => CALLABLE,
        ShaderRecordBufferKHR => RAY,
        TaskPayloadWorkgroupEXT => TASK.or(MESH),
        _ => Stages::ALL,
    }
}

/// The stages in which Vulkan lets an input or output have `decoration`.
pub fn of_decoration(decoration: Decoration, storage: Storage) -> Stages {
    match INTERPOLATIONS.contains(&decoration) {
        true => Stages::ALL.without(if storage == StorageClass::Input { VERTEX } else { FRAGMENT }),
        false => Stages::ALL,
    }
}

pub const INTERPOLATIONS: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

/// What a built-in needs besides a stage that has it.
#[derive(Clone, Copy)]
pub enum Need {
    Mode(ExecutionMode),
    /// It is valid without this mode, but then writing it has no effect.
    ModeForEffect(ExecutionMode),
    Decoration(Decoration),
    /// Either will do.
    Capability([Capability; 2]),
}

/// `is_member` is for a built-in in a block.
pub fn need_of_builtin(builtin: BuiltIn, model: Model, is_member: bool) -> Option<Need> {
    use BuiltIn::*;
    let is_before_geometry = VERTEX.or(EVALUATION).contains(model);
    Some(match builtin {
        TessLevelOuter | TessLevelInner => Need::Decoration(Decoration::Patch),
        FragDepth => Need::Mode(ExecutionMode::DepthReplacing),
        FragStencilRefEXT => Need::ModeForEffect(ExecutionMode::StencilRefReplacingEXT),
        PrimitiveId | Layer | ViewportIndex | PrimitiveShadingRateKHR | CullPrimitiveEXT
            if model == ExecutionModel::MeshEXT && !is_member =>
        {
            Need::Decoration(Decoration::PerPrimitiveEXT)
        }
        Layer if is_before_geometry => {
            Need::Capability([Capability::ShaderLayer, Capability::ShaderViewportIndexLayerEXT])
        }
        ViewportIndex if is_before_geometry => {
            Need::Capability([Capability::ShaderViewportIndex, Capability::ShaderViewportIndexLayerEXT])
        }
        _ => return None,
    })
}

/// The stages in which Vulkan has `builtin` in this storage class. Every set holds `Kernel`, which has its own.
pub fn of_builtin(builtin: BuiltIn, storage: Storage) -> Stages {
    use BuiltIn::*;
    let (input, output) = (|stages| [stages, Stages::NONE], |stages| [Stages::NONE, stages]);
    let sets = match builtin {
        Position | PointSize => [TESSELLATION.or(GEOMETRY), PRE_RASTER],
        ClipDistance | CullDistance => [TESSELLATION.or(GEOMETRY).or(FRAGMENT), PRE_RASTER],
        PrimitiveId => [TESSELLATION.or(GEOMETRY).or(FRAGMENT).or(HIT).or(INTERSECTION), GEOMETRY.or(MESH)],
        Layer | ViewportIndex => [FRAGMENT, VERTEX.or(EVALUATION).or(GEOMETRY).or(MESH)],
        TessLevelOuter | TessLevelInner => [EVALUATION, CONTROL],
        SampleMask => [FRAGMENT, FRAGMENT],
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => input(VERTEX),
        DrawIndex => input(VERTEX.or(TASK).or(MESH)),
        InvocationId => input(CONTROL.or(GEOMETRY)),
        TessCoord => input(EVALUATION),
        PatchVertices => input(TESSELLATION),
        FragCoord | PointCoord | FrontFacing | SampleId | SamplePosition | HelperInvocation | FullyCoveredEXT => {
            input(FRAGMENT)
        }
        BaryCoordKHR | BaryCoordNoPerspKHR | FragSizeEXT | FragInvocationCountEXT | ShadingRateKHR => input(FRAGMENT),
        FragDepth | FragStencilRefEXT => output(FRAGMENT),
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId | LocalInvocationIndex => input(WORKGROUP),
        NumSubgroups | SubgroupId => input(WORKGROUP),
        SubgroupSize | SubgroupLocalInvocationId | DeviceIndex => input(Stages::ALL),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => input(Stages::ALL),
        ViewIndex => input(PRE_RASTER.or(FRAGMENT).or(TASK).or(RAY)),
        PrimitiveShadingRateKHR => output(VERTEX.or(GEOMETRY).or(MESH)),
        PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT | CullPrimitiveEXT => {
            output(MESH)
        }
        LaunchIdKHR | LaunchSizeKHR => input(RAY),
        WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR | IncomingRayFlagsKHR | CullMaskKHR => {
            input(HIT.or(INTERSECTION).or(MISS))
        }
        InstanceId | InstanceCustomIndexKHR | RayGeometryIndexKHR => input(HIT.or(INTERSECTION)),
        ObjectRayOriginKHR | ObjectRayDirectionKHR | ObjectToWorldKHR | WorldToObjectKHR => input(HIT.or(INTERSECTION)),
        HitKindKHR | HitTNV | HitTriangleVertexPositionsKHR => input(HIT),
        _ => [Stages::ALL; 2],
    };
    sets[usize::from(storage == StorageClass::Output)].or(KERNEL)
}
