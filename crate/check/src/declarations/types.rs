//! Type declarations.

use super::within_limit;
use crate::Context;
use crate::report::{Checked, Explain};
use hashbrown::HashMap;
use spvld_analysis::{Type, holds, widths};
use spvld_spv::spirv::{Capability as Cap, Decoration, Dim, FPEncoding, ImageFormat, Op, StorageClass};
use spvld_spv::view::{
    ArrayType, FloatType, ForwardPointer, FunctionType, ImageType, IntType, MatrixType, PointerType, SampledImageType,
    StructType, VectorType,
};
use spvld_spv::{Api, Inst, Version, view};

/// The first declaration of each type that may have only one.
#[derive(Default)]
pub struct Unique<'a>(HashMap<(u16, &'a [u32]), Inst<'a>>);

impl<'a> Unique<'a> {
    pub fn check(&mut self, c: &Context, ty: &Type<'a>) -> Checked {
        if ty.inst.is_repeatable_type() || c.options.is_link_input {
            return Ok(());
        }
        let first = *self.0.entry((ty.inst.opcode(), ty.inst.operands())).or_insert(ty.inst);
        if first.offset == ty.inst.offset {
            return Ok(());
        }
        let error = error!(
            DUPLICATE_TYPE, ty.inst.offset, "{} declares {} a second time", c.label(ty.id), c.type_name(ty);
            "use {} instead: only structs, arrays and pointers may be declared twice", c.label(first.id())
        );
        Err(error.also(first.offset, "first declared here"))
    }
}

pub fn check(c: &Context, ty: &Type) -> Checked {
    let inst = ty.inst;
    match ty.op {
        Op::TypeInt => integer(c, inst),
        Op::TypeFloat => float(c, inst),
        Op::TypeVector => vector(c, inst),
        Op::TypeMatrix => matrix(c, inst),
        Op::TypeArray => element(c, ty).and_then(|()| array_length(c, inst)),
        Op::TypeRuntimeArray => element(c, ty),
        Op::TypeStruct => structure(c, ty),
        Op::TypePointer => pointee(c, inst).and_then(|()| storage_class(c, ty)),
        Op::TypeUntypedPointerKHR => storage_class(c, ty),
        Op::TypeFunction => function(c, inst),
        Op::TypeImage => image_texel(c, inst).and_then(|()| image(c, inst)),
        Op::TypeSampledImage => sampled_image(c, inst),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => cooperative_matrix(c, inst),
        _ if ty.is_exotic() => c.type_at(inst, view::Container::ELEMENT).map(drop),
        _ => Ok(()),
    }
}

fn integer(c: &Context, inst: Inst) -> Checked {
    let (width, signedness) = (IntType(inst).width(), IntType(inst).signedness());
    let (width_at, signedness_at) = (inst.at(IntType::WIDTH), inst.at(IntType::SIGNEDNESS));
    let need = |capability| c.need(&[capability], width_at, format_args!("an integer of {width} bits"));
    match width {
        32 => {}
        1.. if c.has(Cap::ArbitraryPrecisionIntegersALTERA) => {}
        16 if c.allows_any(widths::INT16.capabilities) || c.features.has_extension("SPV_AMD_gpu_shader_int16") => {}
        8 if c.allows_any(widths::INT8.capabilities) => {}
        4 if c.allows(Cap::Int4TypeINTEL) => {}
        8 => need(Cap::Int8)?,
        16 => need(Cap::Int16)?,
        64 => need(Cap::Int64)?,
        _ => fail!(TYPE_DECLARATION, width_at, "there is no {width}-bit integer"; "use 8, 16, 32 or 64 bits"),
    }
    ensure!(
        signedness <= 1, TYPE_DECLARATION, signedness_at, "the signedness is {signedness}";
        "write 0 for unsigned, or 1 for signed"
    );
    ensure!(
        signedness == 0 || !c.has(Cap::Kernel), TYPE_DECLARATION, signedness_at, "a kernel's integers have no signedness";
        "write 0: each instruction says how it reads its operands"
    );
    Ok(())
}

fn float(c: &Context, inst: Inst) -> Checked {
    let (width, word) = (FloatType(inst).width(), inst.at(FloatType::WIDTH));
    if let Some(encoding) = FloatType(inst).encoding() {
        let wanted = match encoding.known() {
            Some(FPEncoding::BFloat16KHR) => 16,
            Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => 8,
            _ => width,
        };
        ensure!(width == wanted, TYPE_DECLARATION, word, "this encoding has {wanted} bits, not {width}");
        return Ok(());
    }
    let need = |any_of| c.need(any_of, word, format_args!("a {width}-bit float"));
    match width {
        32 => Ok(()),
        16 if c.allows_any(widths::FLOAT16.capabilities)
            || c.features.has_extension("SPV_AMD_gpu_shader_half_float") =>
        {
            Ok(())
        }
        16 => need(&[Cap::Float16, Cap::Float16Buffer]),
        64 => need(&[Cap::Float64]),
        _ => fail!(TYPE_DECLARATION, word, "there is no {width}-bit float"; "use 16, 32 or 64 bits"),
    }
}

fn vector(c: &Context, inst: Inst) -> Checked {
    let (component, count, word) =
        (c.type_at(inst, VectorType::COMPONENT)?, VectorType(inst).count(), inst.at(VectorType::COUNT));
    let is_scalar = matches!(component.op, Op::TypeBool | Op::TypeInt | Op::TypeFloat);
    if !(is_scalar || component.is_pointer() && c.has(Cap::MaskedGatherScatterINTEL)) {
        return Err(c.wrong_kind(inst, VectorType::COMPONENT, "a scalar type"));
    }
    match count {
        2..=4 => Ok(()),
        2.. if c.has(Cap::LongVectorEXT) || c.has(Cap::VectorAnyINTEL) => Ok(()),
        8 | 16 if c.allows(Cap::Kernel) => c.need(&[Cap::Vector16], word, format_args!("a vector of {count}")),
        _ => fail!(TYPE_DECLARATION, word, "a vector cannot have {count} components"; "use 2, 3 or 4, or an array"),
    }
}

fn matrix(c: &Context, inst: Inst) -> Checked {
    let (column, count) = (c.type_at(inst, MatrixType::COLUMN)?, MatrixType(inst).count());
    if column.op != Op::TypeVector || !column.is_float() {
        return Err(c.wrong_kind(inst, MatrixType::COLUMN, "a vector type of floats"));
    }
    ensure!(
        (2..=4).contains(&count), TYPE_DECLARATION, inst.at(MatrixType::COUNT), "a matrix cannot have {count} columns";
        "use 2, 3 or 4"
    );
    Ok(())
}

/// A type that values can have.
fn data_type_at<'c>(c: &'c Context, inst: Inst, index: usize) -> Checked<&'c Type<'c>> {
    let ty = c.types.get(inst.word(index)).filter(|ty| !matches!(ty.op, Op::TypeVoid | Op::TypeFunction));
    ty.ok_or_else(|| c.wrong_kind(inst, index, "a type of data"))
}

fn element(c: &Context, array: &Type) -> Checked {
    let element = data_type_at(c, array.inst, ArrayType::ELEMENT)?;
    ensure!(
        !c.is_vulkan || element.op != Op::TypeRuntimeArray, RUNTIME_ARRAY, array.inst.at(ArrayType::ELEMENT),
        "in Vulkan an array's elements cannot be runtime arrays";
        "give the inner array a length"
    );
    ensure!(
        element.block.is_none() || !array.has_stride || !c.has(Cap::Shader), BLOCK, array.inst.offset,
        "{} is an array of blocks, so it cannot have an ArrayStride", c.label(array.id);
        "remove the ArrayStride: each element is a descriptor of its own"
    );
    Ok(())
}

fn integer_constant_at<'c>(c: &'c Context, inst: Inst, index: usize) -> Checked<&'c Type<'c>> {
    let def = c.def(inst.word(index));
    let ty = c.types.get(def.type_id()).filter(|ty| def.is_constant() && ty.is_int_scalar());
    ty.ok_or_else(|| c.wrong_kind(inst, index, "an integer constant"))
}

fn cooperative_matrix(c: &Context, inst: Inst) -> Checked {
    if !matches!(c.type_at(inst, view::Container::ELEMENT)?.op, Op::TypeInt | Op::TypeFloat) {
        return Err(c.wrong_kind(inst, view::Container::ELEMENT, "a scalar number type"));
    }
    (view::Container::SIZES..inst.words.len()).try_for_each(|index| integer_constant_at(c, inst, index).map(drop))
}

fn array_length(c: &Context, inst: Inst) -> Checked {
    let (ty, length) = (integer_constant_at(c, inst, ArrayType::LENGTH)?, inst.word(ArrayType::LENGTH));
    ensure!(
        c.fixed_integer(length).is_none_or(|bits| bits != 0 && !ty.is_negative(bits)),
        TYPE_DECLARATION, inst.at(ArrayType::LENGTH), "an array's length is at least 1, and {} is less", c.label(length);
        "for a length that the buffer decides, use OpTypeRuntimeArray"
    );
    Ok(())
}

fn structure(c: &Context, ty: &Type) -> Checked {
    let (inst, count) = (ty.inst, ty.members().len());
    within_limit(inst, count, 16_383, "members")?;
    within_limit(inst, ty.depth as usize, 255, "levels of nested structs")?;
    (0..count).try_for_each(|index| member(c, ty, index))?;
    if ty.has_builtin_members { builtin_block(c, ty, count) } else { Ok(()) }
}

fn member(c: &Context, ty: &Type, index: usize) -> Checked {
    let (member, word) =
        (data_type_at(c, ty.inst, StructType::MEMBERS + index)?, ty.inst.at(StructType::MEMBERS + index));
    let name = || c.member_label(ty.id, index as u32);
    ensure!(
        !member.has_builtin_members, BUILT_IN, word, "{} is a block of built-ins, which cannot be nested", name();
        "give it a variable of its own"
    );
    ensure!(
        ty.block.is_none() || !member.holds(holds::BLOCK), BLOCK, word, "{} puts a block inside a block", name();
        "decorate only the outermost struct Block or BufferBlock"
    );
    if c.is_vulkan && member.op == Op::TypeRuntimeArray && !c.link_sizes(member) {
        ensure!(
            index + 1 == ty.members().len(), RUNTIME_ARRAY, word,
            "{} is a runtime array, but not the last member", name();
            "move it to the end"
        );
        ensure!(
            ty.block.is_some(), RUNTIME_ARRAY, word, "{} is a runtime array, so its struct must be a block", name();
            "add `OpDecorate {} Block`", c.label(ty.id)
        );
    }
    if c.is_vulkan && member.holds(holds::OPAQUE) {
        ensure!(
            c.has(Cap::BindlessTextureNV) || c.has(Cap::DescriptorHeapEXT), TYPE_DECLARATION, word,
            "in Vulkan a struct cannot hold an image or a sampler, as {} does", name();
            "give it a variable of its own; for HLSL, legalize with spirv-opt"
        );
    }
    Ok(())
}

fn builtin_block(c: &Context, ty: &Type, count: usize) -> Checked {
    let mut is_builtin = vec![false; count];
    for found in c.module.decorations(ty.id).filter(|found| found.is(Decoration::BuiltIn)) {
        match found.member.and_then(|member| is_builtin.get_mut(member as usize)) {
            Some(slot) => *slot = true,
            // The decoration's own rule reports this.
            None => return Ok(()),
        }
    }
    let Some(member) = is_builtin.iter().position(|&is_builtin| !is_builtin) else { return Ok(()) };
    fail!(
        BUILT_IN, ty.inst.at(StructType::MEMBERS + member),
        "{} is not a built-in, but other members are", c.member_label(ty.id, member as u32);
        "decorate every member BuiltIn, or none"
    )
}

fn pointee(c: &Context, pointer: Inst) -> Checked {
    let is_code =
        c.type_at(pointer, PointerType::POINTEE)?.op == Op::TypeFunction && !c.allows(Cap::FunctionPointersINTEL);
    if is_code { Err(c.wrong_kind(pointer, PointerType::POINTEE, "a type of data")) } else { Ok(()) }
}

fn storage_class(c: &Context, pointer: &Type) -> Checked {
    use StorageClass::*;
    let is_foreign = matches!(pointer.storage(), Some(CrossWorkgroup | Generic | AtomicCounter));
    ensure!(
        !(c.is_vulkan && is_foreign), STORAGE_CLASS, pointer.inst.at(PointerType::STORAGE),
        "Vulkan has no {} storage class", PointerType(pointer.inst).storage();
        "use StorageBuffer"
    );
    Ok(())
}

fn function(c: &Context, inst: Inst) -> Checked {
    if c.type_at(inst, FunctionType::RETURNS)?.op == Op::TypeFunction {
        return Err(c.wrong_kind(inst, FunctionType::RETURNS, "void or a type of data"));
    }
    within_limit(inst, FunctionType(inst).parameters().len(), 255, "parameters")?;
    (FunctionType::PARAMETERS..inst.words.len()).try_for_each(|index| data_type_at(c, inst, index).map(drop))
}

pub fn forward_pointer(c: &Context, announcement: ForwardPointer) -> Checked {
    let pointer = c.types.get(announcement.pointer()).filter(|ty| ty.is_pointer());
    let pointer = pointer.ok_or_else(|| c.wrong_kind(announcement.0, ForwardPointer::POINTER, "a pointer type"))?;
    let (announced, declared) = (announcement.storage(), PointerType(pointer.inst).storage());
    let (pointer_at, storage_at) = (announcement.at(ForwardPointer::POINTER), announcement.at(ForwardPointer::STORAGE));
    ensure!(
        announced == declared, STORAGE_CLASS, storage_at,
        "{} is announced as {announced}, but declared as {declared}", c.label(pointer.id);
        "use one storage class in both"
    );
    if c.types.pointee(pointer).is_some_and(|pointee| pointee.op != Op::TypeStruct) {
        let (name, ty) = (c.label(pointer.id), c.type_name(pointer));
        fail!(TYPE_DECLARATION, pointer_at, "a forward pointer points at a struct, and {name} is {ty}");
    }
    let fits = !c.is_vulkan || declared == StorageClass::PhysicalStorageBuffer;
    ensure!(fits, STORAGE_CLASS, storage_at, "in Vulkan a forward pointer's storage class is PhysicalStorageBuffer");
    Ok(())
}

fn image_texel(c: &Context, inst: Inst) -> Checked {
    let texel = c.type_at(inst, ImageType::TEXEL)?;
    let is_number = texel.is_numeric() && texel.lanes == 1;
    let is_long = texel.is_int_scalar() && texel.width() == 64;
    let (fits, wanted) = match c.options.target_env.map(|env| env.api) {
        Some(Api::Vulkan) => (is_number && texel.width() == 32 || is_long, "a 32-bit number or 64-bit integer type"),
        Some(Api::OpenCl) => (texel.op == Op::TypeVoid, "void"),
        _ => (is_number || texel.op == Op::TypeVoid, "void or a scalar number type"),
    };
    match (fits, is_long) {
        (false, _) => Err(c.wrong_kind(inst, ImageType::TEXEL, wanted)),
        (true, true) => {
            c.need(&[Cap::Int64ImageEXT], inst.at(ImageType::TEXEL), format_args!("an image of 64-bit integers"))
        }
        (true, false) => Ok(()),
    }
}

fn image(c: &Context, inst: Inst) -> Checked {
    use ImageType as I;
    for (index, name, most) in
        [(I::DEPTH, "Depth", 2), (I::ARRAYED, "Arrayed", 1), (I::MULTISAMPLED, "MS", 1), (I::SAMPLED, "Sampled", 2)]
    {
        let value = inst.word(index);
        ensure!(value <= most, IMAGE, inst.at(index), "an image's {name} is at most {most}, not {value}");
    }
    let image = ImageType(inst);
    ensure!(
        !c.is_vulkan || image.sampled() != 0, IMAGE, inst.at(I::SAMPLED), "in Vulkan an image says whether it is sampled";
        "write 1 for a texture, or 2 for a storage image"
    );
    if image.dim() == Dim::DimSubpassData {
        let fits =
            image.sampled() == 2 && image.format() == ImageFormat::Unknown && !(c.is_vulkan && image.arrayed() == 1);
        ensure!(fits, IMAGE, inst.at(I::DIM), "a subpass input has Arrayed 0, Sampled 2 and the format Unknown");
    } else if image.dim() != Dim::DimTileImageDataEXT && image.multisampled() == 1 && image.sampled() == 2 {
        c.need(
            &[Cap::StorageImageMultisample],
            inst.at(I::MULTISAMPLED),
            format_args!("a multisampled storage image"),
        )?;
    }
    Ok(())
}

fn sampled_image(c: &Context, inst: Inst) -> Checked {
    let image = ImageType(c.def_at(inst, SampledImageType::IMAGE, Op::TypeImage, "an image type")?);
    let word = inst.at(SampledImageType::IMAGE);
    ensure!(
        image.sampled() != 2, IMAGE, word, "{} is a storage image, which takes no sampler", c.label(image.id());
        "declare it with Sampled 1"
    );
    ensure!(
        c.version < Version::V1_6 || image.dim() != Dim::DimBuffer, IMAGE, word,
        "from SPIR-V 1.6 a buffer image takes no sampler";
        "use the image type itself"
    );
    Ok(())
}
