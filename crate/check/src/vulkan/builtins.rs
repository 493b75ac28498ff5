//! The type, the storage class and the stages of each built-in (Vulkan, "Built-In Variables").

use super::locations::part_name;
use crate::context::{Context, storage_of};
use crate::entry::Modes;
use crate::operations::composites::part_count;
use crate::operations::signature::{BOOL, F32, I32, Want};
use crate::report::{Checked, Explain};
use crate::type_table::Ty;
use crate::wording::storage_name;
use spvld_reflect::IoPart;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{BuiltIn, BuiltIn::*, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use spvld_spv::{EntryPoint, Inst, stages};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// A variable of its own has one for each vertex or primitive, in the stages that see several.
    PerElement,
    /// Of this length, if any.
    Array(Option<u64>),
}

fn type_of(builtin: BuiltIn) -> Option<(Want, Form)> {
    use Form::*;
    Some(match builtin {
        Position => (F32.lanes(4), PerElement),
        PointSize => (F32, PerElement),
        PrimitiveId | Layer | ViewportIndex | PrimitiveShadingRateKHR => (I32, PerElement),
        CullPrimitiveEXT => (BOOL, PerElement),
        ClipDistance | CullDistance => (F32, Array(None)),
        SampleMask | PrimitivePointIndicesEXT => (I32, Array(None)),
        PrimitiveLineIndicesEXT => (I32.lanes(2), Array(None)),
        PrimitiveTriangleIndicesEXT => (I32.lanes(3), Array(None)),
        TessLevelOuter => (F32, Array(Some(4))),
        TessLevelInner => (F32, Array(Some(2))),
        FragCoord => (F32.lanes(4), Plain),
        PointCoord | SamplePosition => (F32.lanes(2), Plain),
        FragDepth | RayTminKHR | RayTmaxKHR | HitTNV => (F32, Plain),
        FrontFacing | HelperInvocation | FullyCoveredEXT => (BOOL, Plain),
        TessCoord
        | BaryCoordKHR
        | BaryCoordNoPerspKHR
        | WorldRayOriginKHR
        | WorldRayDirectionKHR
        | ObjectRayOriginKHR
        | ObjectRayDirectionKHR => (F32.lanes(3), Plain),
        NumWorkgroups | WorkgroupSize | WorkgroupId | LocalInvocationId | GlobalInvocationId | LaunchIdKHR
        | LaunchSizeKHR => (I32.lanes(3), Plain),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => (I32.lanes(4), Plain),
        FragSizeEXT => (I32.lanes(2), Plain),
        ObjectToWorldKHR | WorldToObjectKHR => (F32.matrix(4, 3), Plain),
        VertexIndex
        | InstanceIndex
        | InstanceId
        | BaseVertex
        | BaseInstance
        | DrawIndex
        | InvocationId
        | PatchVertices
        | SampleId
        | LocalInvocationIndex
        | NumSubgroups
        | SubgroupId
        | SubgroupSize
        | SubgroupLocalInvocationId
        | ViewIndex
        | DeviceIndex
        | ShadingRateKHR
        | FragInvocationCountEXT
        | InstanceCustomIndexKHR
        | RayGeometryIndexKHR
        | HitKindKHR
        | IncomingRayFlagsKHR
        | CullMaskKHR => (I32, Plain),
        _ => return None,
    })
}

/// If `inst` is a BuiltIn decoration, its target has the built-in's type.
pub fn has_its_type(c: &Context, inst: Inst) -> Checked {
    let Some((number, ty)) = super::decorated(c, inst, Decoration::BuiltIn) else { return Ok(()) };
    let (name, builtin, is_member) =
        (EnumId::BUILT_IN.name_of(number), BuiltIn::from_u32(number), inst.op() == Op::MemberDecorate);
    ensure!(builtin != Some(VertexId), BUILT_IN, inst.offset, "Vulkan has no VertexId"; "use VertexIndex");
    let Some((want, form)) = builtin.and_then(type_of) else { return Ok(()) };
    let target = || if is_member { c.member_label(inst.word(1), inst.word(2)) } else { c.label(inst.word(1)) };
    let variable = Some(c.def(inst.word(1))).filter(|def| def.is_variable());
    let is_io = |variable| matches!(storage_of(variable), Some(StorageClass::Input | StorageClass::Output));
    ensure!(variable.is_none_or(is_io), BUILT_IN, inst.offset, "the built-in {} is neither Input nor Output", target());
    let is_one = |ty: &Ty| want.admits(c, ty, |_| None);
    let fits = |ty: &Ty| match form {
        Form::Array(length) => {
            let has_length = length.zip(part_count(c, ty)).is_none_or(|(wanted, found)| wanted == found);
            ty.is_array() && has_length && c.types.element(ty).is_some_and(is_one)
        }
        _ => is_one(ty),
    };
    let may_have_level =
        !is_member && (form == Form::PerElement || matches!(builtin, Some(ClipDistance | CullDistance)));
    if fits(ty) || may_have_level && fits(c.types.without_array(ty)) {
        return Ok(());
    }
    let array = match form {
        Form::Array(Some(length)) => format!("an array of {length}, each "),
        Form::Array(None) => "an array, each element ".into(),
        _ => String::new(),
    };
    fail!(
        BUILT_IN,
        inst.offset,
        "{name} is {array}{}, but {} is {}",
        want.describe(c, |_| None),
        target(),
        c.type_name(ty)
    )
}

pub fn suits_stage(c: &Context, entry: EntryPoint, modes: &Modes, part: &IoPart) -> Checked {
    let Some(builtin) = part.io.builtin.and_then(BuiltIn::from_u32) else { return Ok(()) };
    let (variable, name) = (c.def(part.variable), EnumId::BUILT_IN.name_of(builtin as u32));
    let (storage, is_output) = (storage_name(variable.word(3)), storage_of(variable) == Some(StorageClass::Output));
    let allowed = stages::of_builtin(builtin)[usize::from(is_output)];
    let is_mesh = entry.model() == ExecutionModel::MeshEXT as u32;
    let is_per_primitive =
        matches!(builtin, PrimitiveId | Layer | ViewportIndex | PrimitiveShadingRateKHR | CullPrimitiveEXT);
    let cure = match builtin {
        _ if !allowed.contains(entry.model()) => {
            format!("as an {storage}, it is for {} entry points", allowed.without(stages::KERNEL))
        }
        TessLevelOuter | TessLevelInner if !part.io.has(Decoration::Patch) => "decorate it Patch".into(),
        FragDepth if !modes.has_any(entry, &[ExecutionMode::DepthReplacing]) => {
            "it needs the execution mode DepthReplacing".into()
        }
        _ if is_mesh && is_per_primitive && part.member.is_none() && !part.io.has(Decoration::PerPrimitiveEXT) => {
            "decorate it PerPrimitiveEXT".into()
        }
        PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT => {
            let length = c.types.held_by(variable).and_then(|ty| part_count(c, ty));
            match modes.get(entry, ExecutionMode::OutputPrimitivesEXT).map(|mode| mode.word(3)).zip(length) {
                Some((count, length)) if u64::from(count) != length => {
                    format!("it needs {count} elements, as OutputPrimitivesEXT says")
                }
                _ => return Ok(()),
            }
        }
        Layer | ViewportIndex if stages::VERTEX.or(stages::EVALUATION).contains(entry.model()) => {
            let core = if builtin == Layer { Capability::ShaderLayer } else { Capability::ShaderViewportIndex };
            return c.need(
                &[core, Capability::ShaderViewportIndexLayerEXT],
                variable.offset,
                format_args!("{name} here"),
            );
        }
        _ => return Ok(()),
    };
    let error = error!(
        BUILT_IN, variable.offset, "{} cannot have {}, the {storage} {name}", entry.title(), part_name(c, part);
        "{cure}"
    );
    Err(error.also(entry.0.offset, "the entry point that uses it"))
}
