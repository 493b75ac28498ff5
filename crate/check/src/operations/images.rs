//! Sampling, fetching, reading, writing and querying images. Their signatures have passed.

use super::signature::{self, FLOATS, INTS, NUMBERS};
use super::{Operation, image_operands, result_is, same_type};
use crate::Context;
use crate::report::Checked;
use crate::type_table::Ty;
use spvld_spv::Inst;
use spvld_spv::spirv::{Capability, Dim, Dim::*, ImageFormat, Op, StorageClass};

/// An `OpTypeImage`, by its operands.
#[derive(Clone, Copy)]
pub struct Image<'a>(&'a Ty<'a>);

impl<'a> Image<'a> {
    /// The image in an image or a sampled image.
    fn within(c: &'a Context, ty: &'a Ty<'a>) -> Self {
        Self(c.types.get(ty.inst.word(2)).filter(|_| ty.op == Op::TypeSampledImage).unwrap_or(ty))
    }

    pub fn dim(self) -> Dim {
        Dim::from_u32(self.0.inst.word(3)).unwrap_or(Dim2D)
    }

    fn layers(self) -> u32 {
        self.0.inst.word(5).min(1)
    }

    pub fn is_multisampled(self) -> bool {
        self.0.inst.word(6) == 1
    }

    /// 1 for a texture, 2 for a storage image, 0 when only the run time knows.
    fn sampled(self) -> u32 {
        self.0.inst.word(7)
    }

    pub fn has_levels(self) -> bool {
        matches!(self.dim(), Dim1D | Dim2D | Dim3D | DimCube) && !self.is_multisampled()
    }

    /// The coordinates within one layer.
    pub fn axes(self) -> u32 {
        match self.dim() {
            Dim1D | DimBuffer => 1,
            Dim3D | DimCube => 3,
            _ => 2,
        }
    }

    /// The coordinates of a texel. A cube's face and layer share one.
    fn texel_axes(self) -> u32 {
        if self.dim() == DimCube { 3 } else { self.axes() + self.layers() }
    }

    fn texel(self, c: &'a Context) -> Option<&'a Ty<'a>> {
        c.types.get(self.0.inst.word(2)).filter(|ty| ty.op != Op::TypeVoid)
    }
}

/// What an instruction does with texels.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

pub fn check(c: &Context, it: Operation) -> Checked {
    let (inst, name) = (it.inst, it.inst.name());
    ensure!(
        !name.starts_with("OpImageSparseSampleProj"), IMAGE, inst.offset, "{name} is reserved";
        "divide the coordinate yourself"
    );
    let image = Image::within(c, c.value_at(inst, it.first)?);
    let access = match it.op {
        Op::ImageSparseTexelsResident => return Ok(()),
        Op::SampledImage => return same_image(c, inst),
        Op::Image => return result_is(c, inst, image.0, "the sampled image holds"),
        _ if name.starts_with("OpImageQuery") => return query(c, it, image),
        Op::ImageFetch | Op::ImageSparseFetch => Access::Fetch,
        Op::ImageRead | Op::ImageSparseRead => Access::Read,
        Op::ImageWrite => Access::Write,
        _ if name.ends_with("Gather") => Access::Gather,
        _ if name.ends_with("ImplicitLod") => Access::ImplicitLod,
        _ => Access::ExplicitLod,
    };
    let (is_dref, is_proj) = (name.contains("Dref"), name.contains("Proj"));
    suits_image(c, it, image, access, is_dref, is_proj)?;
    texel_type(c, it, image, access, is_dref)?;
    let is_storage = matches!(access, Access::Read | Access::Write);
    let axes = if is_storage { image.texel_axes() } else { image.axes() + image.layers() + u32::from(is_proj) };
    coordinate(c, it, image, axes)?;
    if access == Access::ExplicitLod && !c.allows(Capability::Kernel) {
        signature::check_word(c, it, it.first + 1, FLOATS)?;
    }
    if c.is_vulkan && access == Access::Gather && !is_dref {
        signature::check_word(c, it, it.first + 2, INTS.constant())?;
    }
    let has_third = is_dref || matches!(access, Access::Gather | Access::Write);
    image_operands::check(c, it, it.first + 2 + usize::from(has_third), image, access)
}

/// The image operand of an `OpSampledImage` is the one that its type names, but for whether it holds depths.
fn same_image(c: &Context, inst: Inst) -> Checked {
    let (wanted, found) = (Image::within(c, c.type_at(inst, 1)?), Image(c.value_at(inst, 3)?));
    let agree = |index| wanted.0.inst.word(index) == found.0.inst.word(index);
    let is_alike = wanted.texel(c) == found.texel(c) && [3, 5, 6, 7, 8].into_iter().all(agree);
    if is_alike { Ok(()) } else { same_type(c, inst, 3, wanted.0, "the result's image is") }
}

fn unsuited(c: &Context, it: Operation, image: Image, rule: &str) -> Checked {
    fail!(
        IMAGE, it.inst.offset + it.first,
        "{} cannot work on {}, a {}", it.name(c), c.label(it.inst.word(it.first)), c.type_name(image.0);
        "{rule}"
    )
}

fn suits_image(c: &Context, it: Operation, image: Image, access: Access, is_dref: bool, is_proj: bool) -> Checked {
    let (dim, is_storage, is_fetch) =
        (image.dim(), matches!(access, Access::Read | Access::Write), access == Access::Fetch);
    let rules = [
        (is_storage && image.sampled() == 1, "reads and writes are for storage images; a texture is fetched"),
        (is_fetch && image.sampled() != 1, "fetches are for textures; a storage image is read"),
        (is_fetch && dim == DimCube, "a cube is sampled, not fetched"),
        (!is_storage && !is_fetch && image.is_multisampled(), "a multisampled image is fetched, not sampled"),
        (access == Access::Gather && !matches!(dim, Dim2D | DimCube | DimRect), "gathers are for 2D and cube images"),
        (is_proj && (image.layers() == 1 || dim == DimCube), "projection is not for arrays or cubes"),
        (is_dref && c.is_vulkan && dim == Dim3D, "Vulkan does not compare depths in 3D images"),
        (access == Access::Write && dim == DimSubpassData, "a subpass input is read-only"),
    ];
    if let Some((_, rule)) = rules.iter().find(|(is_broken, _)| *is_broken) {
        return unsuited(c, it, image, rule);
    }
    let has_format = image.0.inst.word(8) != ImageFormat::Unknown as u32;
    if c.is_vulkan && is_storage && !has_format && dim != DimSubpassData {
        let is_read = access == Access::Read;
        let capability = if is_read {
            Capability::StorageImageReadWithoutFormat
        } else {
            Capability::StorageImageWriteWithoutFormat
        };
        c.need(&[capability], it.inst.offset, format_args!("{} on an image with no format", it.name(c)))?;
    }
    let capability = match dim {
        _ if !is_storage || image.sampled() != 2 => return Ok(()),
        Dim1D => Capability::Image1D,
        DimRect => Capability::ImageRect,
        DimBuffer => Capability::ImageBuffer,
        DimCube if image.layers() == 1 => Capability::ImageCubeArray,
        _ if image.is_multisampled() && image.layers() == 1 => Capability::ImageMSArray,
        _ => return Ok(()),
    };
    c.need(&[capability], it.inst.offset, format_args!("access to this kind of storage image"))
}

fn texel_type(c: &Context, it: Operation, image: Image, access: Access, is_dref: bool) -> Checked {
    let (inst, name) = (it.inst, it.inst.name());
    let (index, mut texel) = if access == Access::Write { (3, c.value_at(inst, 3)?) } else { (1, c.type_at(inst, 1)?) };
    if name.starts_with("OpImageSparse") {
        let is_pair = texel.op == Op::TypeStruct && texel.inst.words.len() == 4;
        let member = |index| c.types.get(texel.inst.word(index)).filter(|_| is_pair);
        let paired = member(3).filter(|_| member(2).is_some_and(Ty::is_int_scalar));
        texel = paired.ok_or_else(|| c.wrong_kind(inst, 1, "a struct of a residency code and a texel"))?;
    }
    let want = match access {
        Access::Write => NUMBERS,
        Access::Read if !c.is_vulkan => NUMBERS,
        _ if is_dref && access != Access::Gather => NUMBERS.lanes(1),
        // OpenCL's depth images give one float.
        _ if c.has(Capability::Kernel) => NUMBERS,
        _ => NUMBERS.lanes(4),
    };
    ensure!(
        want.admits(c, texel, |_| None),
        IMAGE,
        inst.offset + index,
        "the texel of {name} is {}, not {}",
        want.describe(c, |_| None),
        c.type_name(texel)
    );
    let Some(wanted) = image.texel(c).filter(|&wanted| c.types.component(texel) != wanted) else { return Ok(()) };
    fail!(
        IMAGE,
        inst.offset + index,
        "the image holds {}, but the texel of this {name} is {}",
        c.type_name(wanted),
        c.type_name(texel)
    )
}

fn coordinate(c: &Context, it: Operation, image: Image, axes: u32) -> Checked {
    let (index, ty) = (it.first + 1, c.value_at(it.inst, it.first + 1)?);
    ensure!(
        ty.lanes >= axes,
        IMAGE,
        it.inst.offset + index,
        "{} on a {} needs {axes} coordinates, but {} is {}",
        it.name(c),
        c.type_name(image.0),
        c.label(it.inst.word(index)),
        c.type_name(ty)
    );
    signature::check_word(c, it, index, NUMBERS.bits(16 | 32))
}

fn query(c: &Context, it: Operation, image: Image) -> Checked {
    let is_texture = image.sampled() == 1;
    let (fits, rule) = match it.op {
        Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQueryLod => {
            let has_levels = image.has_levels() || it.op != Op::ImageQuerySizeLod && image.dim() == Dim2D;
            (has_levels && (is_texture || !c.is_vulkan), "it has no levels")
        }
        Op::ImageQuerySize => {
            (!(image.has_levels() && is_texture), "for a texture with levels, use OpImageQuerySizeLod")
        }
        Op::ImageQuerySamples => (image.is_multisampled(), "it is not multisampled"),
        _ => (true, ""),
    };
    let sizes = image.layers() + if image.dim() == DimCube { 2 } else { image.axes() };
    match it.op {
        _ if !fits => unsuited(c, it, image, rule),
        Op::ImageQuerySizeLod | Op::ImageQuerySize => signature::check_word(c, it, 1, INTS.lanes(sizes as u8)),
        Op::ImageQueryLod => coordinate(c, it, image, image.axes()),
        _ => Ok(()),
    }
}

pub fn texel_pointer(c: &Context, it: Operation) -> Checked {
    use ImageFormat::*;
    let (inst, result) = (it.inst, c.type_at(it.inst, 1)?);
    ensure!(
        result.storage() == Some(StorageClass::Image),
        STORAGE_CLASS,
        inst.offset + 1,
        "a texel pointer's storage class is Image"
    );
    let Some(image) = c.types.pointee(c.value_at(inst, 3)?).map(Image) else { return Ok(()) };
    if let Some((found, wanted)) = c.types.pointee(result).filter(|ty| ty.op != Op::TypeVector).zip(image.texel(c)) {
        ensure!(
            found == wanted,
            RESULT_TYPE,
            inst.offset + 1,
            "the image holds {}, but {} is declared to point at {}",
            c.type_name(wanted),
            c.label(inst.word(2)),
            c.type_name(found)
        );
        if c.is_vulkan
            && !matches!(ImageFormat::from_u32(image.0.inst.word(8)), Some(R32f | R32i | R32ui | R64i | R64ui))
        {
            return unsuited(c, it, image, "in Vulkan, atomics need the format R32i, R32ui, R32f, R64i or R64ui");
        }
    }
    signature::check_word(c, it, 4, INTS.lanes(image.texel_axes() as u8))?;
    ensure!(
        image.is_multisampled() || c.fixed_integer(inst.word(5)) == Some(0),
        IMAGE,
        inst.offset + 5,
        "the image has one sample, so the Sample is the constant 0"
    );
    Ok(())
}
