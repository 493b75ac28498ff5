//! Which execution models may use an instruction, a storage class or a built-in.

use crate::grammar::EnumId;
use crate::spirv::{BuiltIn, ExecutionModel as Model, GlslStd450Op, Op, StorageClass};
use crate::{Inst, Module};

/// A set of execution models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stages(u32);

const MODELS: [Model; 17] = {
    use Model::*;
    [
        Vertex,
        TessellationControl,
        TessellationEvaluation,
        Geometry,
        Fragment,
        GLCompute,
        Kernel,
        TaskNV,
        MeshNV,
        TaskEXT,
        MeshEXT,
        RayGenerationKHR,
        IntersectionKHR,
        AnyHitKHR,
        ClosestHitKHR,
        MissKHR,
        CallableKHR,
    ]
};

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << MODELS.len()) - 1);

    pub const fn of(models: &[Model]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < models.len() * MODELS.len() {
            let bit = at % MODELS.len();
            bits |= ((models[at / MODELS.len()] as u32 == MODELS[bit] as u32) as u32) << bit;
            at += 1;
        }
        Self(bits)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// `model` is an `ExecutionModel` as a number. One that is newer than these tables is in every set.
    pub fn contains(self, model: u32) -> bool {
        MODELS.iter().position(|&known| known as u32 == model).is_none_or(|bit| self.0 >> bit & 1 != 0)
    }
}

/// Such as `Fragment or GLCompute`.
impl std::fmt::Display for Stages {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let models = MODELS.iter().map(|&model| model as u32).filter(|&model| self.contains(model));
        let names: Vec<_> = models.map(|model| EnumId::EXECUTION_MODEL.name_of(model)).collect();
        match names.split_last() {
            None => f.write_str("no"),
            Some((only, [])) => f.write_str(only),
            Some((last, rest)) => write!(f, "{} or {last}", rest.join(", ")),
        }
    }
}

pub const VERTEX: Stages = Stages::of(&[Model::Vertex]);
pub const CONTROL: Stages = Stages::of(&[Model::TessellationControl]);
pub const EVALUATION: Stages = Stages::of(&[Model::TessellationEvaluation]);
pub const TESSELLATION: Stages = CONTROL.or(EVALUATION);
pub const GEOMETRY: Stages = Stages::of(&[Model::Geometry]);
pub const FRAGMENT: Stages = Stages::of(&[Model::Fragment]);
pub const KERNEL: Stages = Stages::of(&[Model::Kernel]);
pub const TASK: Stages = Stages::of(&[Model::TaskNV, Model::TaskEXT]);
pub const MESH: Stages = Stages::of(&[Model::MeshNV, Model::MeshEXT]);
/// The shader stages that run in workgroups.
pub const WORKGROUP: Stages = Stages::of(&[Model::GLCompute]).or(TASK).or(MESH);
const PRE_RASTER: Stages = VERTEX.or(TESSELLATION).or(GEOMETRY).or(MESH);
const HIT: Stages = Stages::of(&[Model::AnyHitKHR, Model::ClosestHitKHR]);
const INTERSECTION: Stages = Stages::of(&[Model::IntersectionKHR]);
const MISS: Stages = Stages::of(&[Model::MissKHR]);
const CALLABLE: Stages = Stages::of(&[Model::CallableKHR]);
const TRACING: Stages = Stages::of(&[Model::RayGenerationKHR, Model::ClosestHitKHR, Model::MissKHR]);
pub const RAY: Stages = TRACING.or(HIT).or(INTERSECTION).or(CALLABLE);

/// Whether `op` needs derivatives. Outside fragment shaders that takes a `DerivativeGroup…` execution mode.
#[inline]
pub fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        DPdx | DPdy
            | Fwidth
            | DPdxFine
            | DPdyFine
            | FwidthFine
            | DPdxCoarse
            | DPdyCoarse
            | FwidthCoarse
            | ImageQueryLod
    ) || matches!(op, ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod)
        || matches!(
            op,
            ImageSampleProjDrefImplicitLod | ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod
        )
}

/// The stages that may execute `inst`, a core or an extended instruction.
#[inline]
pub fn of_instruction(module: &Module, inst: Inst) -> Stages {
    const INTERPOLATIONS: std::ops::RangeInclusive<u32> =
        GlslStd450Op::InterpolateAtCentroid as u32..=GlslStd450Op::InterpolateAtOffset as u32;
    let is_glsl = || module.set_of(inst).is_some_and(|set| set.name == "GLSL.std.450");
    match inst.op() {
        Op::ExtInst if INTERPOLATIONS.contains(&inst.word(4)) && is_glsl() => FRAGMENT,
        op => of_opcode(op),
    }
}

/// The stages that may execute a core instruction.
#[inline]
pub fn of_opcode(op: Op) -> Stages {
    use Op::*;
    match op {
        _ if takes_derivatives(op) => FRAGMENT.or(WORKGROUP),
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => FRAGMENT,
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT => FRAGMENT,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => GEOMETRY,
        TraceRayKHR => TRACING,
        ExecuteCallableKHR => TRACING.or(CALLABLE),
        ReportIntersectionKHR => INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR => const { Stages::of(&[Model::AnyHitKHR]) },
        EmitMeshTasksEXT => const { Stages::of(&[Model::TaskEXT]) },
        WritePackedPrimitiveIndices4x8NV => const { Stages::of(&[Model::MeshNV]) },
        SetMeshOutputsEXT => const { Stages::of(&[Model::MeshEXT]) },
        _ => Stages::ALL,
    }
}

/// The stages that may use a variable of `storage`. The limits on `Workgroup` and `Output` are Vulkan's.
pub fn of_storage_class(storage: StorageClass) -> Stages {
    use StorageClass::*;
    match storage {
        Workgroup => WORKGROUP.or(KERNEL),
        Output => PRE_RASTER.or(FRAGMENT).or(TASK).or(KERNEL),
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

/// The stages in which Vulkan has `builtin` as an input, and as an output. Every set holds `Kernel`, which has its own.
pub fn of_builtin(builtin: BuiltIn) -> [Stages; 2] {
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
    sets.map(|stages| stages.or(KERNEL))
}
