//! What storage classes, built-ins and decorations ask of an entry point.

use crate::Scalar;
use crate::stages::*;
use spvld_spv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spvld_spv::view::{Variable, VectorType};
use spvld_spv::{Model, Module, Storage};

/// The stages that may use a variable of `storage`.
pub fn of_storage(storage: Storage, is_vulkan: bool) -> Stages {
    use StorageClass::*;
    let Some(storage) = storage.known() else { return Stages::ALL };
    match storage {
        Workgroup if is_vulkan => WORKGROUP.or(KERNEL),
        Output if is_vulkan => PRE_RASTER.or(FRAGMENT).or(TASK).or(KERNEL),
        RayPayloadKHR | HitObjectAttributeNV | HitObjectAttributeEXT => TRACING,
        TileImageEXT => FRAGMENT,
        IncomingRayPayloadKHR => HIT.or(MISS),
        HitAttributeKHR => HIT.or(INTERSECTION),
        CallableDataKHR => TRACING.or(CALLABLE),
        IncomingCallableDataKHR => CALLABLE,
        ShaderRecordBufferKHR => RAY,
        TaskPayloadWorkgroupEXT => MESH_EXT.or(Stages::of(&[ExecutionModel::TaskEXT])),
        _ => Stages::ALL,
    }
}

/// The stages in which Vulkan lets an input or output have `decoration`.
pub fn of_decoration(decoration: Decoration, storage: Storage) -> Stages {
    let is_input = storage == StorageClass::Input;
    match decoration {
        _ if INTERPOLATIONS.contains(&decoration) => Stages::ALL.without(if is_input { VERTEX } else { FRAGMENT }),
        Decoration::PerVertexKHR => FRAGMENT,
        Decoration::PerPrimitiveEXT if is_input => FRAGMENT,
        Decoration::PerPrimitiveEXT | Decoration::PerViewNV => MESH,
        Decoration::PerTaskNV => TASK.or(MESH),
        Decoration::Patch if is_input => EVALUATION,
        Decoration::Patch => CONTROL,
        _ => Stages::ALL,
    }
}

/// The decorations that say what an input or output is one of.
pub const RATES: [Decoration; 5] = {
    use Decoration::*;
    [PerVertexKHR, PerPrimitiveEXT, PerViewNV, PerTaskNV, Patch]
};

/// Whether `variable` is an input that cannot be interpolated, so that a fragment shader must have it Flat.
pub fn needs_flat(module: &Module, variable: Variable) -> bool {
    let pointee = variable.pointee(module).filter(|_| variable.storage() == StorageClass::Input);
    let scalar = pointee.and_then(|ty| Scalar::of(module, module.get(ty).map_or(ty, VectorType::component)));
    scalar.is_some_and(|scalar| scalar.is_integer() || scalar.width == 64)
}

/// Whether a built-in input may change while an entry point runs, so that reading it must be volatile.
pub fn is_volatile(builtin: BuiltIn, model: Model) -> bool {
    use BuiltIn::*;
    match builtin {
        SubgroupSize | SubgroupLocalInvocationId | SMIDNV | WarpIDNV => REPACKING.contains(model),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => REPACKING.contains(model),
        RayTmaxKHR => INTERSECTION.contains(model),
        _ => false,
    }
}

/// The stages whose invocations may move to another subgroup.
const REPACKING: Stages = TRACING.or(INTERSECTION).or(CALLABLE);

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
        NumSubgroups | SubgroupId | WorkgroupSize => input(WORKGROUP),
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
        CurrentRayTimeNV => input(HIT.or(INTERSECTION).or(MISS)),
        TaskCountNV => output(TASK),
        PrimitiveCountNV | PrimitiveIndicesNV => output(MESH),
        MeshViewCountNV | MeshViewIndicesNV => input(TASK.or(MESH)),
        _ => [Stages::ALL; 2],
    };
    sets[usize::from(storage == StorageClass::Output)].or(KERNEL)
}

/// Whether `variable` is a Workgroup block. All those of an entry point share one storage.
pub fn is_workgroup_block(module: &Module, variable: Variable) -> bool {
    variable.storage() == StorageClass::Workgroup
        && variable.pointee(module).is_some_and(|ty| module.has_decoration(ty, Decoration::Block))
}
