//! The optional operands of image instructions: Bias, Lod, Grad, offsets and the rest.

use super::images::{Access, Access::*, Image};
use super::signature::{self, FLOAT, FLOATS, I32, INT, INTS, MEMORY, VALUE, Want};
use super::{Operation, composites};
use crate::Context;
use crate::report::Checked;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Capability, Dim, ImageOperands as Mask, Op};

/// The mask stands at word `at`, if there is one.
pub fn check(c: &Context, it: Operation, at: usize, image: Image, access: Access) -> Checked {
    let mask = Mask::from_bits_retain(it.inst.word(at));
    let word = it.inst.offset + if at < it.inst.words.len() { at } else { 0 };
    let count = |flags: Mask| (mask & flags).bits().count_ones();
    ensure!(
        access != ExplicitLod || count(Mask::LOD | Mask::GRAD) == 1,
        IMAGE,
        word,
        "{} needs either Lod or Grad",
        it.name(c)
    );
    ensure!(
        mask.contains(Mask::SAMPLE) || !image.is_multisampled(),
        IMAGE,
        word,
        "access to a multisampled image needs the Sample operand"
    );
    ensure!(
        count(Mask::CONST_OFFSET | Mask::OFFSET | Mask::CONST_OFFSETS | Mask::OFFSETS) <= 1,
        IMAGE,
        word,
        "an image instruction takes one kind of offset"
    );
    let mut index = at + 1;
    for (flag, entry) in mask.iter().filter_map(|flag| Some((flag, EnumId::IMAGE_OPERANDS.get(flag.bits())?))) {
        let (is_allowed, rule) = is_allowed(c, flag, mask, image, access);
        ensure!(is_allowed, IMAGE, word, "this {} cannot take {}", it.name(c), entry.name; "it is for {rule}");
        for _ in entry.operands {
            signature::check_word(c, it, index, argument(flag, image, access))?;
            if flag == Mask::CONST_OFFSETS {
                four_offsets(c, it, index)?;
            }
            index += 1;
        }
    }
    Ok(())
}

/// Whether `flag` is allowed, and where it is.
fn is_allowed(c: &Context, flag: Mask, mask: Mask, image: Image, access: Access) -> (bool, &'static str) {
    let (is_flat, has_levels) = (image.dim() != Dim::DimCube, image.has_levels());
    let is_extended = || match access {
        Gather => c.allows(Capability::ImageGatherBiasLodAMD),
        Read | Write => c.allows(Capability::ImageReadWriteLodAMD) || c.has(Capability::ImageMipmap),
        _ => false,
    };
    let is_shared = mask.contains(Mask::NON_PRIVATE_TEXEL);
    match flag {
        Mask::BIAS => (has_levels && (access == ImplicitLod || is_extended()), "sampling at an implicit level"),
        Mask::LOD => (
            has_levels && (matches!(access, ExplicitLod | Fetch) || is_extended()),
            "explicit sampling and fetches, of images with levels",
        ),
        Mask::GRAD => (access == ExplicitLod, "sampling at an explicit level"),
        Mask::OFFSET if c.is_vulkan && access != Gather => (false, "gathers, in Vulkan; use ConstOffset"),
        Mask::CONST_OFFSET | Mask::OFFSET => (is_flat, "images other than cubes"),
        Mask::CONST_OFFSETS => (is_flat && access == Gather, "gathers from images other than cubes"),
        Mask::SAMPLE => (image.is_multisampled(), "multisampled images"),
        Mask::MIN_LOD => (access == ImplicitLod || mask.contains(Mask::GRAD), "an implicit level, or Grad"),
        Mask::MAKE_TEXEL_AVAILABLE => (access == Write && is_shared, "writes with NonPrivateTexel"),
        Mask::MAKE_TEXEL_VISIBLE => (access == Read && is_shared, "reads with NonPrivateTexel"),
        _ => (true, ""),
    }
}

fn argument(flag: Mask, image: Image, access: Access) -> Want {
    let axes = image.axes() as u8;
    match flag {
        Mask::LOD if matches!(access, Fetch | Read | Write) => I32,
        Mask::BIAS | Mask::LOD | Mask::MIN_LOD => FLOAT,
        Mask::GRAD => FLOATS.lanes(axes),
        Mask::CONST_OFFSET => INTS.lanes(axes).constant(),
        Mask::OFFSET => INTS.lanes(axes),
        Mask::CONST_OFFSETS => VALUE.constant(),
        Mask::SAMPLE => INT,
        Mask::MAKE_TEXEL_AVAILABLE | Mask::MAKE_TEXEL_VISIBLE => MEMORY,
        _ => VALUE,
    }
}

fn four_offsets(c: &Context, it: Operation, index: usize) -> Checked {
    let array = c.value_at(it.inst, index)?;
    let has_pairs = c.types.element(array).is_some_and(|offset| offset.is_int() && offset.lanes == 2);
    let fits = array.op == Op::TypeArray && has_pairs && composites::part_count(c, array) == Some(4);
    if fits { Ok(()) } else { Err(c.wrong_kind(it.inst, index, "an array of four 2-component integer vectors")) }
}
