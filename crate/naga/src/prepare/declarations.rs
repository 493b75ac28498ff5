//! Types, constants and variables, with the names and decorations that naga knows.

use super::buffers::buffer;
use super::draft::{Draft, Numeric, short_name};
use super::handles::{function_type, handle_array_element, handle_variable};
use super::images::declare_coordinate_types;
use super::relayout::relaid_variable;
use super::varyings::varying_variable;
use crate::failure::Result;
use spvld_analysis::{Scalar, ScalarKind, Value};
use spvld_spv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use spvld_spv::view::{ArrayType, FunctionType, ImageType, PointerType, Variable};
use spvld_spv::{Id, Inst, string_words, view};

pub(super) fn declaration<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<()> {
    draft.origin = inst.offset;
    draft.relayout.learn(draft.types, inst);
    match inst.op() {
        Op::ExtInstImport => draft.copy_global(inst),
        Op::TypeStruct => struct_type(draft, inst),
        Op::TypeArray | Op::TypeRuntimeArray => {
            array_type(draft, inst.id(), ArrayType(inst), ArrayType(inst).element())
        }
        Op::TypePointer => real_pointer_type(draft, PointerType(inst)),
        Op::TypeImage => image_type(draft, ImageType(inst)),
        Op::TypeFunction => function_type(draft, FunctionType(inst)),
        Op::Variable => variable(draft, Variable(inst))?,
        // Without its SpecId, naga reads a specialization constant as its default.
        Op::Constant | Op::SpecConstant | Op::SpecConstantOp => constant(draft, inst)?,
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            let parts = vec![view::Composite(inst).first(); draft.parts(inst.type_id())?.len()];
            draft.add(inst.offset, Op::ConstantComposite, &[&[inst.type_id(), inst.id()], &parts[..]].concat());
        }
        _ => draft.copy_global(inst),
    }
    Ok(())
}

pub(super) fn name_struct(draft: &mut Draft, id: Id, of: Id) {
    draft.name_like(id, of);
    for member in draft.types.members(of) {
        let Some(name) = member.name().map(|name| short_name(&name)) else { continue };
        let operands: Vec<_> = [id, member.index].into_iter().chain(string_words(name.as_bytes())).collect();
        draft.add(draft.origin, Op::MemberName, &operands);
    }
}

/// Declares `id` as the array `real`, but of `element`. naga reads only 32-bit lengths.
pub(super) fn array_type(draft: &mut Draft, id: Id, real: ArrayType, element: Id) {
    let length_type = real.length().and_then(|length| draft.numeric_of(length));
    let is_wide = length_type.is_some_and(|ty| ty.is_integer() && ty.scalar.width != 32);
    let narrowed = draft.types.array_length(real.id()).filter(|_| is_wide).and_then(|length| length.try_into().ok());
    let length = narrowed.map(|length| draft.integer(Numeric::UINT, length)).or(real.length());
    draft.copy_decorations(id, real.id(), |found| found.is(Decoration::ArrayStride));
    draft.add(real.offset, real.op(), &[&[id, element], length.as_slice()].concat());
}

fn struct_type(draft: &mut Draft, inst: Inst) {
    let id = inst.id();
    name_struct(draft, id, id);
    // Offsets on built-ins, or on only some members, are for transform feedback.
    let is_laid_out = draft.types.members(id).iter().all(|it| it.offset.is_some() && it.io.builtin.is_none());
    // Memory holds the twin of a relaid struct, and its values need no offsets.
    if is_laid_out && !draft.relayout.is_relaid(id) {
        draft.copy_decorations(id, id, |found| found.is(Decoration::Offset) && found.member.is_some());
    }
    draft.copy_global(inst);
}

/// naga takes a variable's storage class from the variable, and minds a pointer type's only for runtime arrays.
fn real_pointer_type(draft: &mut Draft, ty: PointerType) {
    let is_buffer = ty.storage().is_any(&[StorageClass::Uniform, StorageClass::Image]);
    let class = if is_buffer { StorageClass::StorageBuffer.into() } else { ty.storage() };
    let pointee = ty.pointee().unwrap_or(0);
    draft.add(
        ty.offset,
        Op::TypePointer,
        &[ty.id(), class.word(), handle_array_element(draft, pointee).unwrap_or(pointee)],
    );
}

/// Without the access qualifier, and with a format for every storage image.
fn image_type(draft: &mut Draft, ty: ImageType) {
    let mut words = ty.words[..=ImageType::FORMAT].to_vec();
    if ty.dim() == Dim::DimBuffer {
        draft.stand_in_for("texel buffers");
        words[ImageType::DIM] = Dim::Dim1D as u32;
    }
    if ty.dim() == Dim::DimSubpassData {
        draft.stand_in_for("input attachments");
        (words[ImageType::DIM], words[ImageType::SAMPLED]) = (Dim::Dim2D as u32, 1);
    } else if ty.sampled() == 2 && ty.format() == ImageFormat::Unknown {
        words[ImageType::FORMAT] = match Scalar::of(draft.module, ty.texel()).map(|scalar| scalar.kind) {
            Some(ScalarKind::Signed) => ImageFormat::Rgba32i,
            Some(ScalarKind::Unsigned) => ImageFormat::Rgba32ui,
            _ => ImageFormat::Rgba32f,
        } as u32;
        draft.note("A storage image with no format is given four 32-bit channels.");
    }
    draft.add(ty.offset, Op::TypeImage, &words[1..]);
    declare_coordinate_types(draft);
}

fn constant(draft: &mut Draft, inst: Inst) -> Result<()> {
    let (ty, id) = (inst.type_id(), inst.id());
    draft.name_like(id, id);
    match draft.types.constants.value(id) {
        Some(value) if inst.op() == Op::SpecConstantOp || non_finite(draft, ty, value).is_some() => {
            write_constant(draft, ty, id, value)?
        }
        _ => draft.copy_global(inst),
    }
    Ok(())
}

fn non_finite(draft: &Draft, ty: Id, value: Value) -> Option<f64> {
    Scalar::of(draft.module, ty)?.decode(value.bits()?).filter(|number| !number.is_finite())
}

fn write_constant(draft: &mut Draft, ty: Id, id: Id, value: Value) -> Result<()> {
    let (op, operands) = match (value, draft.numeric(ty)) {
        (Value::Null, _) => (Op::ConstantNull, Vec::new()),
        (Value::Scalar(bits), Some(Numeric { scalar, lanes: 1 })) if scalar.kind == ScalarKind::Bool => {
            (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Vec::new())
        }
        (Value::Scalar(mut bits), Some(Numeric { scalar, lanes: 1 })) => {
            match non_finite(draft, ty, value) {
                Some(number) if number.is_nan() => {
                    draft.stand_in_for("a NaN constant");
                    bits = 0;
                }
                Some(_) => {
                    draft.note("An infinite constant becomes the largest finite one.");
                    bits -= 1;
                }
                None => {}
            }
            (Op::Constant, [bits as u32, (bits >> 32) as u32][..if scalar.width > 32 { 2 } else { 1 }].to_vec())
        }
        _ => {
            let mut parts = Vec::new();
            for (index, part_type) in draft.parts(ty)?.into_iter().enumerate() {
                let part = draft.types.constants.part(value, index);
                let part = part.ok_or_else(|| draft.unsupported("this constant cannot be folded"))?;
                parts.push(draft.editor.fresh_id());
                write_constant(draft, part_type, parts[index], part)?;
            }
            (Op::ConstantComposite, parts)
        }
    };
    draft.add(draft.origin, op, &[&[ty, id], &operands[..]].concat());
    Ok(())
}

fn variable<'a>(draft: &mut Draft<'a>, inst: Variable<'a>) -> Result<()> {
    use StorageClass::*;
    let id = inst.id();
    draft.name_like(id, id);
    match (inst.storage().known(), inst.pointee(draft.module)) {
        (Some(Input | Output), _) => varying_variable(draft, inst),
        (Some(UniformConstant), Some(pointee)) => handle_variable(draft, inst, pointee)?,
        (Some(class @ (Uniform | StorageBuffer | PushConstant)), Some(pointee)) => buffer(draft, inst, class, pointee)?,
        (Some(Workgroup), Some(pointee)) => {
            let ty =
                relaid_variable(draft, id, pointee).map_or(inst.type_id(), |twin| draft.pointer_type(Workgroup, twin));
            // naga fills workgroup memory with zeros anyway.
            let initializer = inst.initializer().filter(|&value| draft.op(value) != Op::ConstantNull);
            draft.add(inst.offset, Op::Variable, &[&[ty, id, Workgroup as u32], initializer.as_slice()].concat());
        }
        _ => draft.copy_global(inst.0),
    }
    Ok(())
}
