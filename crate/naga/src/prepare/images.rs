//! Instructions that sample, read, write or query an image.

use super::Role;
use super::draft::{Draft, Numeric};
use super::handles::{Handle, Resource, mark_element};
use super::selection::compares_depth;
use super::stand_ins::give_zeros;
use crate::failure::{Failure, Result};
use spvld_analysis::ScalarKind;
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{Dim, ImageOperands, Op};
use spvld_spv::view::{ImageType, ImageUse};
use spvld_spv::{Id, Inst, view};

/// Each bit of an instruction's image operands that has arguments, with them.
type Extras = Vec<(ImageOperands, Vec<Id>)>;

pub(super) fn rewrite_image<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<bool> {
    use Op::*;
    match inst.op() {
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageGather => sample(draft, inst)?,
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => sample(draft, inst)?,
        _ if compares_depth(inst) => sample(draft, inst)?,
        ImageFetch | ImageRead => fetch(draft, inst)?,
        ImageWrite => {
            let (image, operands) =
                (image(draft, view::ImageWrite(inst).image())?, split_operands(draft, inst, ImageOperands::NONE)?.0);
            mark_element(draft, 0, image);
            draft.emit(ImageWrite, &[&[image.root], &operands[1..]].concat());
        }
        ImageQuerySize | ImageQuerySizeLod => query_size(draft, inst)?,
        ImageQueryLevels | ImageQuerySamples => {
            let count = query(draft, inst.op(), inst.type_id(), image(draft, ImageUse(inst).image())?, &[]);
            draft.give(inst, count);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn handle(draft: &Draft, id: Id, ty: Op) -> Handle {
    draft.handles.get(&id).copied().filter(|_| draft.op(draft.type_of(id)) == ty).unwrap_or_default()
}

fn image(draft: &Draft, id: Id) -> Result<Resource> {
    handle(draft, id, Op::TypeImage).image.ok_or_else(|| untraced(draft, "an image"))
}

fn type_of_image<'a>(draft: &Draft<'a>, user: Inst) -> Option<ImageType<'a>> {
    draft.module.image_type(draft.type_of(ImageUse(user).image()))
}

fn untraced(draft: &Draft, what: &str) -> Failure {
    Failure::doubtful(format!("the operand is not {what} from a variable or a parameter"), draft.origin)
}

/// The operands before the mask, and the arguments after it. naga would silently skip those that are not `known`.
fn split_operands<'a>(draft: &Draft<'a>, inst: Inst<'a>, known: ImageOperands) -> Result<(&'a [u32], Extras)> {
    let mut mask_at = inst.words.len();
    // The module was read without a fault, so the walk finds none.
    let _ = draft.module.for_each_operand(inst, |operand| {
        mask_at = if operand.kind == Kind::Enum(EnumId::IMAGE_OPERANDS) { operand.index } else { mask_at };
    });
    let mut arguments = inst.tail(mask_at + 1).iter().copied();
    let mut extras = Extras::new();
    for bit in (0..u32::BITS).map(|shift| inst.word(mask_at) & 1 << shift).filter(|&bit| bit != 0) {
        let count = EnumId::IMAGE_OPERANDS.get(bit).map_or(0, |entry| entry.operands.len());
        let (kind, ids) = (ImageOperands::from_bits_retain(bit), arguments.by_ref().take(count).collect());
        let is_hint =
            count == 0 || kind.intersects(ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE);
        if known.contains(kind) {
            extras.push((kind, ids));
        } else if !is_hint {
            let name = EnumId::IMAGE_OPERANDS.name_of(bit);
            return Err(draft.unsupported(format!("naga does not take the image operand {name} on {}", inst.name())));
        }
    }
    Ok((&inst.words[1..mask_at], extras))
}

fn sample<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<()> {
    let Handle { image: Some(image), sampler: Some(sampler), .. } =
        handle(draft, ImageUse(inst).image(), Op::TypeSampledImage)
    else {
        return Err(untraced(draft, "a sampled image"));
    };
    let known = ImageOperands::BIAS | ImageOperands::LOD | ImageOperands::GRAD | ImageOperands::CONST_OFFSET;
    let lacking = ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS | ImageOperands::MIN_LOD;
    let (operands, mut extras) = split_operands(draft, inst, known | lacking)?;
    let is_line = type_of_image(draft, inst).is_some_and(|ty| ty.dim() == Dim::Dim1D);
    for (kind, _) in
        extras.extract_if(.., |(kind, _)| lacking.contains(*kind) || is_line && *kind == ImageOperands::BIAS)
    {
        draft.stand_in_for(&format!("the image operand {}", EnumId::IMAGE_OPERANDS.name_of(kind.bits())));
    }
    if inst.op() != Op::ImageGather && draft.numeric(inst.type_id()).is_some_and(Numeric::is_integer) {
        if read_nearest(draft, inst, image, &extras).is_none() {
            give_zeros(draft, inst, &format!("{} on an integer image", inst.name()));
        }
        return Ok(());
    }
    let picks_level = |(kind, ids): &(ImageOperands, Vec<Id>)| {
        kind.intersects(ImageOperands::GRAD | ImageOperands::BIAS)
            || *kind == ImageOperands::LOD && draft.types.constants.scalar(ids[0]) != Some(0)
    };
    if compares_depth(inst) && extras.iter().any(picks_level) {
        draft.note("A depth comparison loses its level, gradient or bias.");
        extras.retain(|(kind, _)| *kind != ImageOperands::BIAS);
    }
    let combined = draft.value(Op::SampledImage, draft.type_of(ImageUse(inst).image()), &[image.root, sampler.root]);
    mark_element(draft, 0, image);
    mark_element(draft, 1, sampler);
    draft.emit(inst.op(), &[&operands[..2], &[combined], &operands[3..], &join(&extras)].concat());
    Ok(())
}

/// naga samples no integer image. Those are never filtered, so a fetch comes close.
fn read_nearest(draft: &mut Draft, inst: Inst, image: Resource, extras: &Extras) -> Option<()> {
    let ty = type_of_image(draft, inst)?;
    let is_plain = matches!(inst.op(), Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
    let axes = [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D].iter().position(|&dim| ty.dim() == dim)? as u32 + 1;
    let given = draft
        .numeric_of(ImageUse(inst).coordinate())
        .filter(|given| given.lanes >= axes.saturating_add(ty.arrayed()))?;
    is_plain.then_some(())?;
    draft.note("An integer image is read at its nearest texel, repeating, whatever its sampler says.");
    let (int, float) = (Numeric::UINT.with_kind(ScalarKind::Signed), given.with_lanes(axes));
    let argument = |wanted| extras.iter().find(|(kind, _)| *kind == wanted).map(|(_, ids)| ids[0]);
    let level = match argument(ImageOperands::LOD) {
        Some(level) => draft.compute(Op::ConvertFToS, int, &[level]),
        None => draft.integer(int, 0),
    };
    let size_type = draft.numeric_type(int.with_lanes(axes));
    let size = query(draft, Op::ImageQuerySizeLod, size_type, image, &[level]);
    let (size, place) =
        (draft.compute(Op::ConvertSToF, float, &[size]), draft.lanes(ImageUse(inst).coordinate(), given, 0, axes));
    let scaled = draft.compute(Op::FMul, float, &[place, size]);
    let shift = argument(ImageOperands::CONST_OFFSET).map(|offset| draft.compute(Op::ConvertSToF, float, &[offset]));
    let shifted = shift.map_or(scaled, |shift| draft.compute(Op::FAdd, float, &[scaled, shift]));
    let mut wrapped = draft.compute(Op::FMod, float, &[shifted, size]);
    if ty.arrayed() == 1 {
        let layer = draft.lanes(ImageUse(inst).coordinate(), given, axes, 1);
        wrapped = draft.compute(Op::CompositeConstruct, float.with_lanes(axes + 1), &[wrapped, layer]);
    }
    let texel = draft.compute(Op::ConvertFToS, int.with_lanes(axes + ty.arrayed()), &[wrapped]);
    mark_element(draft, 0, image);
    draft.emit(Op::ImageFetch, &[inst.type_id(), inst.id(), image.root, texel, ImageOperands::LOD.bits(), level]);
    Some(())
}

fn fetch<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<()> {
    let image = image(draft, ImageUse(inst).image())?;
    let offsets = ImageOperands::CONST_OFFSET | ImageOperands::OFFSET;
    let (_, extras) = split_operands(draft, inst, ImageOperands::LOD | ImageOperands::SAMPLE | offsets)?;
    let (offset, mut extras): (Extras, Extras) = extras.into_iter().partition(|(kind, _)| kind.intersects(offsets));
    let (Some(texel), Some(place)) = (draft.numeric(inst.type_id()), draft.numeric_of(ImageUse(inst).coordinate()))
    else {
        return Err(Failure::doubtful("the texel or its coordinate is not a scalar or a vector", inst.offset));
    };
    let coordinate = offset
        .iter()
        .fold(ImageUse(inst).coordinate(), |coordinate, (_, ids)| add_offset(draft, coordinate, place, ids[0]));
    let is_attachment = type_of_image(draft, inst).is_some_and(|ty| ty.dim() == Dim::DimSubpassData);
    if (inst.op() == Op::ImageFetch || is_attachment) && extras.is_empty() {
        extras.push((ImageOperands::LOD, vec![draft.integer(Numeric::UINT.with_kind(ScalarKind::Signed), 0)]));
    }
    // naga looks for a sample index only in the current scope.
    for id in extras.iter_mut().flat_map(|(_, ids)| ids).filter(|id| **id < draft.module.bound()).collect::<Vec<_>>() {
        *id = draft.value(Op::CopyObject, draft.type_of(*id), &[*id]);
    }
    let whole_type = draft.numeric_type(texel.with_lanes(4));
    mark_element(draft, 0, image);
    let whole = draft.value(inst.op(), whole_type, &[&[image.root, coordinate], &join(&extras)[..]].concat());
    let wanted = draft.lanes(whole, texel.with_lanes(4), 0, texel.lanes);
    draft.give(inst, wanted);
    Ok(())
}

fn add_offset(draft: &mut Draft, coordinate: Id, place: Numeric, mut offset: Id) -> Id {
    let shift = draft.numeric_of(offset).unwrap_or(place);
    // The layer is not moved.
    if shift.lanes + 1 == place.lanes {
        let (ty, zero) = (draft.numeric_type(shift.with_lanes(place.lanes)), draft.integer(shift.with_lanes(1), 0));
        offset = draft.value(Op::CompositeConstruct, ty, &[offset, zero]);
    }
    let ty = draft.numeric_type(place);
    draft.value(Op::IAdd, ty, &[coordinate, offset])
}

/// naga's size leaves out the number of layers.
fn query_size(draft: &mut Draft, inst: Inst) -> Result<()> {
    let image = image(draft, ImageUse(inst).image())?;
    let is_arrayed = type_of_image(draft, inst).is_some_and(|ty| ty.arrayed() == 1);
    let Some(result) = draft.numeric(inst.type_id()).filter(|result| is_arrayed && result.lanes > 1) else {
        let size = query(draft, inst.op(), inst.type_id(), image, ImageUse(inst).after_image());
        draft.give(inst, size);
        return Ok(());
    };
    let (size_type, count_type) =
        (draft.numeric_type(result.with_lanes(result.lanes - 1)), draft.numeric_type(result.with_lanes(1)));
    let size = query(draft, inst.op(), size_type, image, ImageUse(inst).after_image());
    let layers = query(draft, Op::ImageQueryLevels, count_type, image, &[]);
    draft.editor.tag(Role::Layers);
    draft.emit(Op::CompositeConstruct, &[inst.type_id(), inst.id(), size, layers]);
    Ok(())
}

fn query(draft: &mut Draft, op: Op, ty: Id, image: Resource, level: &[Id]) -> Id {
    mark_element(draft, 0, image);
    draft.value(op, ty, &[&[image.root], level].concat())
}

/// naga expects to find the integer coordinate types among the module's.
pub(super) fn declare_coordinate_types(draft: &mut Draft) {
    for (kind, lanes) in [ScalarKind::Signed, ScalarKind::Unsigned].into_iter().flat_map(|kind| [(kind, 2), (kind, 3)])
    {
        draft.numeric_type(Numeric::UINT.with_kind(kind).with_lanes(lanes));
    }
}

/// A mask and its arguments.
fn join(extras: &Extras) -> Vec<u32> {
    let mask = extras.iter().fold(0, |mask, (kind, _)| mask | kind.bits());
    [mask].into_iter().chain(extras.iter().flat_map(|(_, ids)| ids.iter().copied())).collect()
}
