//! The type, the storage class and the stages of each built-in (Vulkan, "Built-In Variables").

use super::locations::part_name;
use crate::Context;
use crate::operations::composites::part_count;
use crate::operations::signature::{BOOL, F32, I32, Want};
use crate::report::{Checked, Explain};
use spvld_analysis::demands::{self, Need};
use spvld_analysis::{IoPart, Type, stages};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::BuiltIn;
use spvld_spv::spirv::BuiltIn::*;
use spvld_spv::view::Variable;
use spvld_spv::{EntryPoint, Enumerant};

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

/// `found` is a BuiltIn decoration of something of type `ty`.
pub fn has_its_type(c: &Context, found: Decorated, ty: &Type) -> Checked {
    let (inst, id, name) = (found.inst, found.written_target(), Enumerant::<BuiltIn>::new(found.value()));
    let (builtin, is_member) = (name.known(), found.member.is_some());
    ensure!(builtin != Some(VertexId), BUILT_IN, inst.offset, "Vulkan has no VertexId"; "use VertexIndex");
    let Some((want, form)) = builtin.and_then(type_of) else { return Ok(()) };
    let target = || found.member.map_or_else(|| c.label(id), |member| c.member_label(id, member));
    let is_io = c.module.get(id).is_none_or(|variable: Variable| variable.storage().is_input_or_output());
    ensure!(is_io, BUILT_IN, inst.offset, "the built-in {} is neither Input nor Output", target());
    let is_one = |ty: &Type| want.admits(c, ty, |_| None);
    let fits = |ty: &Type| match form {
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

pub fn suits_stage(c: &Context, entry: EntryPoint, part: &IoPart) -> Checked {
    let Some(builtin) = part.io.builtin.and_then(Enumerant::known) else { return Ok(()) };
    let (variable, name, storage) = (c.def(part.variable), Enumerant::from(builtin), part.storage);
    let (allowed, modes) = (demands::of_builtin(builtin, storage), &c.analysis.modes);
    let cure = match demands::need_of_builtin(builtin, entry.model(), part.member.is_some()) {
        _ if !allowed.contains(entry.model()) => {
            format!("as an {storage}, it is for {} entry points", allowed.without(stages::KERNEL))
        }
        Some(Need::Decoration(kind)) if !part.io.has(kind) => format!("decorate it {kind:?}"),
        Some(Need::Mode(mode)) if !modes.has_any(entry.function(), &[mode]) => {
            format!("it needs the execution mode {mode:?}")
        }
        Some(Need::Capability(any_of)) => return c.need(&any_of, variable.offset, format_args!("{name} here")),
        _ => return Ok(()),
    };
    let error = error!(
        BUILT_IN, variable.offset, "{} cannot have {}, the {storage} {name}", entry.title(), part_name(c, part);
        "{cure}"
    );
    Err(error.also(entry.offset, "the entry point that uses it"))
}
