//! Sampling, fetching, reading, writing and querying images. Their signatures have passed.

use super::signature::{self, FLOATS, INTS, NUMBERS};
use super::{Operation, image_operands, result_is, same_type};
use crate::Context;
use crate::report::Checked;
use spvld_analysis::Type;
use spvld_spv::Inst;
use spvld_spv::spirv::Dim::*;
use spvld_spv::spirv::{Capability, Dim, ImageFormat, Op, StorageClass};
use spvld_spv::view::{ImageType, ImageUse, ImageWrite, TexelPointer};

/// An image type, with what its shape means for coordinates.
#[derive(Clone, Copy)]
pub struct Image<'a>(&'a Type<'a>);

impl<'a> Image<'a> {
    /// The image in an image or a sampled image.
    fn within(c: &'a Context, ty: &'a Type<'a>) -> Self {
        Self(c.module.image_type(ty.id).and_then(|image| c.types.get(image.id())).unwrap_or(ty))
    }

    fn declared(self) -> ImageType<'a> {
        ImageType(self.0.inst)
    }

    pub fn dim(self) -> Dim {
        self.declared().dim().known().unwrap_or(Dim2D)
    }

    fn layers(self) -> u32 {
        self.declared().arrayed().min(1)
    }

    pub fn is_multisampled(self) -> bool {
        self.declared().multisampled() == 1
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

    fn texel(self, c: &'a Context) -> Option<&'a Type<'a>> {
        c.types.get(self.declared().texel()).filter(|ty| ty.op != Op::TypeVoid)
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
    let (wanted, found) = (Image::within(c, c.result_type(inst)?), Image(c.value_at(inst, ImageUse::IMAGE)?));
    let shape = |it: ImageType| (it.dim(), it.arrayed(), it.multisampled(), it.sampled(), it.format());
    let is_alike = wanted.texel(c) == found.texel(c) && shape(wanted.declared()) == shape(found.declared());
    if is_alike { Ok(()) } else { same_type(c, inst, ImageUse::IMAGE, wanted.0, "the result's image is") }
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
        (
            is_storage && image.declared().sampled() == 1,
            "reads and writes are for storage images; a texture is fetched",
        ),
        (is_fetch && image.declared().sampled() != 1, "fetches are for textures; a storage image is read"),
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
    let has_format = image.declared().format() != ImageFormat::Unknown;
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
        _ if !is_storage || image.declared().sampled() != 2 => return Ok(()),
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
    let (index, mut texel) = if access == Access::Write {
        (ImageWrite::TEXEL, c.value_at(inst, ImageWrite::TEXEL)?)
    } else {
        (Inst::TYPE, c.result_type(inst)?)
    };
    if name.starts_with("OpImageSparse") {
        let paired = match *texel.members() {
            [code, texel] if c.module.op_of(code) == Op::TypeInt => c.types.get(texel),
            _ => None,
        };
        texel = paired.ok_or_else(|| c.wrong_kind(inst, Inst::TYPE, "a struct of a residency code and a texel"))?;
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
    let is_texture = image.declared().sampled() == 1;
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
        Op::ImageQuerySizeLod | Op::ImageQuerySize => signature::check_word(c, it, Inst::TYPE, INTS.lanes(sizes as u8)),
        Op::ImageQueryLod => coordinate(c, it, image, image.axes()),
        _ => Ok(()),
    }
}

pub fn texel_pointer(c: &Context, it: Operation) -> Checked {
    use ImageFormat::*;
    let (inst, result) = (it.inst, c.result_type(it.inst)?);
    ensure!(
        result.storage() == Some(StorageClass::Image),
        STORAGE_CLASS,
        inst.at(Inst::TYPE),
        "a texel pointer's storage class is Image"
    );
    let Some(image) = c.types.pointee(c.value_at(inst, ImageUse::IMAGE)?).map(Image) else { return Ok(()) };
    if let Some((found, wanted)) = c.types.pointee(result).filter(|ty| ty.op != Op::TypeVector).zip(image.texel(c)) {
        ensure!(
            found == wanted,
            RESULT_TYPE,
            inst.at(Inst::TYPE),
            "the image holds {}, but {} is declared to point at {}",
            c.type_name(wanted),
            c.label(inst.id()),
            c.type_name(found)
        );
        if c.is_vulkan && !image.declared().format().is_any(&[R32f, R32i, R32ui, R64i, R64ui]) {
            return unsuited(c, it, image, "in Vulkan, atomics need the format R32i, R32ui, R32f, R64i or R64ui");
        }
    }
    signature::check_word(c, it, ImageUse::COORDINATE, INTS.lanes(image.texel_axes() as u8))?;
    ensure!(
        image.is_multisampled() || c.fixed_integer(TexelPointer(inst).sample()) == Some(0),
        IMAGE,
        inst.at(TexelPointer::SAMPLE),
        "the image has one sample, so the Sample is the constant 0"
    );
    Ok(())
}
