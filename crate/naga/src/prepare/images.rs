//! Instructions that sample, read, write or query an image.

use super::Role;
use super::draft::{Draft, Numeric};
use super::handles::{Handle, Resource};
use super::selection::compares_depth;
use crate::failure::{Failure, Result};
use spvld_reflect::ScalarKind;
use spvld_spv::grammar::{EnumId, Kind};
use spvld_spv::spirv::{Dim, ImageOperands, Op};
use spvld_spv::{Id, Inst};

/// Each bit of an instruction's image operands that has arguments, with them.
type Extras = Vec<(ImageOperands, Vec<Id>)>;

impl<'a> Draft<'a> {
    pub fn rewrite_image(&mut self, inst: Inst<'a>) -> Result<bool> {
        use Op::*;
        match inst.op() {
            ImageSampleImplicitLod | ImageSampleExplicitLod | ImageGather => self.sample(inst)?,
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => self.sample(inst)?,
            _ if compares_depth(inst) => self.sample(inst)?,
            ImageFetch | ImageRead => self.fetch(inst)?,
            ImageWrite => {
                let (image, operands) = (self.image(inst.word(1))?, self.split_operands(inst, ImageOperands::NONE)?.0);
                self.mark_element(0, image);
                self.emit(ImageWrite, &[&[image.root], &operands[1..]].concat());
            }
            ImageQuerySize | ImageQuerySizeLod => self.query_size(inst)?,
            ImageQueryLevels | ImageQuerySamples => {
                let count = self.query(inst.op(), inst.word(1), self.image(inst.word(3))?, &[]);
                self.give(inst, count);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn handle(&self, id: Id, ty: Op) -> Handle {
        self.handles.get(&id).copied().filter(|_| self.op(self.type_of(id)) == ty).unwrap_or_default()
    }

    fn image(&self, id: Id) -> Result<Resource> {
        self.handle(id, Op::TypeImage).image.ok_or_else(|| self.untraced("an image"))
    }

    fn untraced(&self, what: &str) -> Failure {
        Failure::doubtful(format!("the operand is not {what} from a variable or a parameter"), self.origin)
    }

    /// The operands before the mask, and the arguments after it. naga would silently skip those that are not `known`.
    fn split_operands(&self, inst: Inst<'a>, known: ImageOperands) -> Result<(&'a [u32], Extras)> {
        let mut mask_at = inst.words.len();
        // The module was read without a fault, so the walk finds none.
        let _ = self.module.for_each_operand(inst, |operand| {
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
                return Err(self.unsupported(format!("naga does not take the image operand {name} on {}", inst.name())));
            }
        }
        Ok((&inst.words[1..mask_at], extras))
    }

    fn sample(&mut self, inst: Inst<'a>) -> Result<()> {
        let Handle { image: Some(image), sampler: Some(sampler), .. } = self.handle(inst.word(3), Op::TypeSampledImage)
        else {
            return Err(self.untraced("a sampled image"));
        };
        let known = ImageOperands::BIAS | ImageOperands::LOD | ImageOperands::GRAD | ImageOperands::CONST_OFFSET;
        let lacking = ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS | ImageOperands::MIN_LOD;
        let (operands, mut extras) = self.split_operands(inst, known | lacking)?;
        let image_type = self.module.type_of(inst.word(3)).and_then(|combined| self.module.def(combined.word(2)));
        let is_line = image_type.is_some_and(|ty| ty.word(3) == Dim::Dim1D as u32);
        for (kind, _) in
            extras.extract_if(.., |(kind, _)| lacking.contains(*kind) || is_line && *kind == ImageOperands::BIAS)
        {
            self.stand_in_for(&format!("the image operand {}", EnumId::IMAGE_OPERANDS.name_of(kind.bits())));
        }
        if inst.op() != Op::ImageGather && self.numeric(inst.word(1)).is_some_and(Numeric::is_integer) {
            if self.read_nearest(inst, image, &extras).is_none() {
                self.give_zeros(inst, &format!("{} on an integer image", inst.name()));
            }
            return Ok(());
        }
        let picks_level = |(kind, ids): &(ImageOperands, Vec<Id>)| {
            kind.intersects(ImageOperands::GRAD | ImageOperands::BIAS)
                || *kind == ImageOperands::LOD && self.types.constants.scalar(ids[0]) != Some(0)
        };
        if compares_depth(inst) && extras.iter().any(picks_level) {
            self.note("A depth comparison loses its level, gradient or bias.");
            extras.retain(|(kind, _)| *kind != ImageOperands::BIAS);
        }
        let combined = self.value(Op::SampledImage, self.type_of(inst.word(3)), &[image.root, sampler.root]);
        self.mark_element(0, image);
        self.mark_element(1, sampler);
        self.emit(inst.op(), &[&operands[..2], &[combined], &operands[3..], &join(&extras)].concat());
        Ok(())
    }

    /// naga samples no integer image. Those are never filtered, so a fetch comes close.
    fn read_nearest(&mut self, inst: Inst, image: Resource, extras: &Extras) -> Option<()> {
        let ty = self.module.def(self.module.type_of(inst.word(3))?.word(2))?;
        let is_plain = matches!(inst.op(), Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
        let axes = [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D].iter().position(|&dim| dim as u32 == ty.word(3))? as u32 + 1;
        let given =
            self.numeric(self.type_of(inst.word(4))).filter(|given| given.lanes >= axes.saturating_add(ty.word(5)))?;
        is_plain.then_some(())?;
        self.note("An integer image is read at its nearest texel, repeating, whatever its sampler says.");
        let (int, float) = (Numeric::UINT.with_kind(ScalarKind::Signed), given.with_lanes(axes));
        let argument = |wanted| extras.iter().find(|(kind, _)| *kind == wanted).map(|(_, ids)| ids[0]);
        let level = match argument(ImageOperands::LOD) {
            Some(level) => self.compute(Op::ConvertFToS, int, &[level]),
            None => self.integer(int, 0),
        };
        let size_type = self.numeric_type(int.with_lanes(axes));
        let size = self.query(Op::ImageQuerySizeLod, size_type, image, &[level]);
        let (size, place) = (self.compute(Op::ConvertSToF, float, &[size]), self.lanes(inst.word(4), given, 0, axes));
        let scaled = self.compute(Op::FMul, float, &[place, size]);
        let shift = argument(ImageOperands::CONST_OFFSET).map(|offset| self.compute(Op::ConvertSToF, float, &[offset]));
        let shifted = shift.map_or(scaled, |shift| self.compute(Op::FAdd, float, &[scaled, shift]));
        let mut wrapped = self.compute(Op::FMod, float, &[shifted, size]);
        if ty.word(5) == 1 {
            let layer = self.lanes(inst.word(4), given, axes, 1);
            wrapped = self.compute(Op::CompositeConstruct, float.with_lanes(axes + 1), &[wrapped, layer]);
        }
        let texel = self.compute(Op::ConvertFToS, int.with_lanes(axes + ty.word(5)), &[wrapped]);
        self.mark_element(0, image);
        self.emit(Op::ImageFetch, &[inst.word(1), inst.word(2), image.root, texel, ImageOperands::LOD.bits(), level]);
        Some(())
    }

    fn fetch(&mut self, inst: Inst<'a>) -> Result<()> {
        let image = self.image(inst.word(3))?;
        let offsets = ImageOperands::CONST_OFFSET | ImageOperands::OFFSET;
        let (_, extras) = self.split_operands(inst, ImageOperands::LOD | ImageOperands::SAMPLE | offsets)?;
        let (offset, mut extras): (Extras, Extras) = extras.into_iter().partition(|(kind, _)| kind.intersects(offsets));
        let (Some(texel), Some(place)) = (self.numeric(inst.word(1)), self.numeric(self.type_of(inst.word(4)))) else {
            return Err(Failure::doubtful("the texel or its coordinate is not a scalar or a vector", inst.offset));
        };
        let coordinate =
            offset.iter().fold(inst.word(4), |coordinate, (_, ids)| self.add_offset(coordinate, place, ids[0]));
        let is_attachment =
            self.module.type_of(inst.word(3)).is_some_and(|ty| ty.word(3) == Dim::DimSubpassData as u32);
        if (inst.op() == Op::ImageFetch || is_attachment) && extras.is_empty() {
            extras.push((ImageOperands::LOD, vec![self.integer(Numeric::UINT.with_kind(ScalarKind::Signed), 0)]));
        }
        // naga looks for a sample index only in the current scope.
        for id in extras.iter_mut().flat_map(|(_, ids)| ids).filter(|id| **id < self.module.bound()).collect::<Vec<_>>()
        {
            *id = self.value(Op::CopyObject, self.type_of(*id), &[*id]);
        }
        let whole_type = self.numeric_type(texel.with_lanes(4));
        self.mark_element(0, image);
        let whole = self.value(inst.op(), whole_type, &[&[image.root, coordinate], &join(&extras)[..]].concat());
        let wanted = self.lanes(whole, texel.with_lanes(4), 0, texel.lanes);
        self.give(inst, wanted);
        Ok(())
    }

    fn add_offset(&mut self, coordinate: Id, place: Numeric, mut offset: Id) -> Id {
        let shift = self.numeric(self.type_of(offset)).unwrap_or(place);
        // The layer is not moved.
        if shift.lanes + 1 == place.lanes {
            let (ty, zero) = (self.numeric_type(shift.with_lanes(place.lanes)), self.integer(shift.with_lanes(1), 0));
            offset = self.value(Op::CompositeConstruct, ty, &[offset, zero]);
        }
        let ty = self.numeric_type(place);
        self.value(Op::IAdd, ty, &[coordinate, offset])
    }

    /// naga's size leaves out the number of layers.
    fn query_size(&mut self, inst: Inst) -> Result<()> {
        let image = self.image(inst.word(3))?;
        let is_arrayed = self.module.type_of(inst.word(3)).is_some_and(|ty| ty.word(5) == 1);
        let Some(result) = self.numeric(inst.word(1)).filter(|result| is_arrayed && result.lanes > 1) else {
            let size = self.query(inst.op(), inst.word(1), image, inst.tail(4));
            self.give(inst, size);
            return Ok(());
        };
        let (size_type, count_type) =
            (self.numeric_type(result.with_lanes(result.lanes - 1)), self.numeric_type(result.with_lanes(1)));
        let size = self.query(inst.op(), size_type, image, inst.tail(4));
        let layers = self.query(Op::ImageQueryLevels, count_type, image, &[]);
        self.code.cast(Role::Layers);
        self.emit(Op::CompositeConstruct, &[inst.word(1), inst.word(2), size, layers]);
        Ok(())
    }

    fn query(&mut self, op: Op, ty: Id, image: Resource, level: &[Id]) -> Id {
        self.mark_element(0, image);
        self.value(op, ty, &[&[image.root], level].concat())
    }

    /// naga expects to find the integer coordinate types among the module's.
    pub fn declare_coordinate_types(&mut self) {
        for (kind, lanes) in
            [ScalarKind::Signed, ScalarKind::Unsigned].into_iter().flat_map(|kind| [(kind, 2), (kind, 3)])
        {
            self.numeric_type(Numeric::UINT.with_kind(kind).with_lanes(lanes));
        }
    }
}

/// A mask and its arguments.
fn join(extras: &Extras) -> Vec<u32> {
    let mask = extras.iter().fold(0, |mask, (kind, _)| mask | kind.bits());
    [mask].into_iter().chain(extras.iter().flat_map(|(_, ids)| ids.iter().copied())).collect()
}
