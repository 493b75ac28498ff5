//! Types, constants and variables, with the names and decorations that naga knows.

use super::Role;
use super::draft::{Draft, Numeric};
use crate::failure::Result;
use spvld_reflect::{Scalar, ScalarKind, Value};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use spvld_spv::{Id, Inst, string_words};

/// Without the signature that glslang appends.
pub(super) fn short_name(name: &str) -> String {
    name.chars().take_while(|&c| c != '(').take(100).collect()
}

impl<'a> Draft<'a> {
    pub fn declaration(&mut self, inst: Inst<'a>) -> Result<()> {
        self.origin = inst.offset;
        self.relayout.learn(self.types, inst);
        match inst.op() {
            Op::ExtInstImport => self.imports.copy(inst, Role::Rewritten),
            Op::TypeStruct => self.struct_type(inst),
            Op::TypeArray | Op::TypeRuntimeArray => self.array_type(inst.word(1), inst, inst.word(2)),
            Op::TypePointer => self.real_pointer_type(inst),
            Op::TypeImage => self.image_type(inst),
            Op::TypeFunction => self.function_type(inst),
            Op::Variable => self.variable(inst)?,
            // Without its SpecId, naga reads a specialization constant as its default.
            Op::Constant | Op::SpecConstant | Op::SpecConstantOp => self.constant(inst)?,
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                let parts = vec![inst.word(3); self.parts(inst.word(1))?.len()];
                self.globals.push(inst.offset, Op::ConstantComposite, &[&inst.words[1..3], &parts].concat());
            }
            _ => self.globals.copy(inst, Role::Rewritten),
        }
        Ok(())
    }

    /// Gives `id` the name of the real `of`, for translations.
    pub fn name_like(&mut self, id: Id, of: Id) {
        if let Some(name) = self.source.object.name_of(of) {
            self.name(id, &name);
        }
    }

    pub fn name(&mut self, id: Id, name: &str) {
        let operands: Vec<_> = [id].into_iter().chain(string_words(short_name(name).as_bytes())).collect();
        self.names.push(self.origin, Op::Name, &operands);
    }

    /// This also writes out what the real `of` has through decoration groups.
    pub fn copy_decorations(&mut self, id: Id, of: Id, wanted: impl Fn(Decorated) -> bool) {
        for found in self.module.decorations(of).filter(|&found| wanted(found)) {
            let op = if found.member.is_some() { Op::MemberDecorate } else { Op::Decorate };
            let operands = [&[id], found.member.as_slice(), &[found.kind], found.arguments()].concat();
            self.decorations.push(found.inst.offset, op, &operands);
        }
    }

    pub fn name_struct(&mut self, id: Id, of: Id) {
        self.name_like(id, of);
        for member in self.types.members(of) {
            let Some(name) = member.name().map(|name| short_name(&name)) else { continue };
            let operands: Vec<_> = [id, member.index].into_iter().chain(string_words(name.as_bytes())).collect();
            self.names.push(self.origin, Op::MemberName, &operands);
        }
    }

    /// Declares `id` as the array `real`, but of `element`. naga reads only 32-bit lengths.
    pub fn array_type(&mut self, id: Id, real: Inst, element: Id) {
        let is_wide =
            self.numeric(self.type_of(real.word(3))).is_some_and(|ty| ty.is_integer() && ty.scalar.width != 32);
        let narrowed =
            self.types.array_length(real.word(1)).filter(|_| is_wide).and_then(|length| length.try_into().ok());
        let length = narrowed.map(|length| self.integer(Numeric::UINT, length)).or(real.words.get(3).copied());
        self.copy_decorations(id, real.word(1), |found| found.is(Decoration::ArrayStride));
        self.globals.push(real.offset, real.op(), &[&[id, element], length.as_slice()].concat());
    }

    fn struct_type(&mut self, inst: Inst) {
        let id = inst.word(1);
        self.name_struct(id, id);
        // Offsets on built-ins, or on only some members, are for transform feedback.
        let is_laid_out = self.types.members(id).iter().all(|it| it.offset.is_some() && it.io.builtin.is_none());
        // Memory holds the twin of a relaid struct, and its values need no offsets.
        if is_laid_out && !self.relayout.is_relaid(id) {
            self.copy_decorations(id, id, |found| found.is(Decoration::Offset) && found.member.is_some());
        }
        self.globals.copy(inst, Role::Rewritten);
    }

    /// naga takes a variable's storage class from the variable, and minds a pointer type's only for runtime arrays.
    fn real_pointer_type(&mut self, inst: Inst) {
        let class = match StorageClass::from_u32(inst.word(2)) {
            Some(StorageClass::Uniform | StorageClass::Image) => StorageClass::StorageBuffer as u32,
            _ => inst.word(2),
        };
        let pointee = self.handle_array_element(inst.word(3)).unwrap_or(inst.word(3));
        self.globals.push(inst.offset, Op::TypePointer, &[inst.word(1), class, pointee]);
    }

    /// Without the access qualifier, and with a format for every storage image.
    fn image_type(&mut self, inst: Inst) {
        let mut operands = inst.words[1..9].to_vec();
        if inst.word(3) == Dim::DimBuffer as u32 {
            self.stand_in_for("texel buffers");
            operands[2] = Dim::Dim1D as u32;
        }
        if inst.word(3) == Dim::DimSubpassData as u32 {
            self.stand_in_for("input attachments");
            (operands[2], operands[6]) = (Dim::Dim2D as u32, 1);
        } else if inst.word(7) == 2 && inst.word(8) == ImageFormat::Unknown as u32 {
            operands[7] = match Scalar::of(self.module, inst.word(2)).map(|scalar| scalar.kind) {
                Some(ScalarKind::Signed) => ImageFormat::Rgba32i,
                Some(ScalarKind::Unsigned) => ImageFormat::Rgba32ui,
                _ => ImageFormat::Rgba32f,
            } as u32;
            self.note("A storage image with no format is given four 32-bit channels.");
        }
        self.globals.push(inst.offset, Op::TypeImage, &operands);
        self.declare_coordinate_types();
    }

    fn constant(&mut self, inst: Inst) -> Result<()> {
        let (ty, id) = (inst.word(1), inst.word(2));
        self.name_like(id, id);
        match self.types.constants.value(id) {
            Some(value) if inst.op() == Op::SpecConstantOp || self.non_finite(ty, value).is_some() => {
                self.write_constant(ty, id, value)?
            }
            _ => self.globals.copy(inst, Role::Rewritten),
        }
        Ok(())
    }

    fn non_finite(&self, ty: Id, value: Value) -> Option<f64> {
        Scalar::of(self.module, ty)?.decode(value.bits()?).filter(|number| !number.is_finite())
    }

    fn write_constant(&mut self, ty: Id, id: Id, value: Value) -> Result<()> {
        let (op, operands) = match (value, self.numeric(ty)) {
            (Value::Null, _) => (Op::ConstantNull, Vec::new()),
            (Value::Scalar(bits), Some(Numeric { scalar, lanes: 1 })) if scalar.kind == ScalarKind::Bool => {
                (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Vec::new())
            }
            (Value::Scalar(mut bits), Some(Numeric { scalar, lanes: 1 })) => {
                match self.non_finite(ty, value) {
                    Some(number) if number.is_nan() => {
                        self.stand_in_for("a NaN constant");
                        bits = 0;
                    }
                    Some(_) => {
                        self.note("An infinite constant becomes the largest finite one.");
                        bits -= 1;
                    }
                    None => {}
                }
                (Op::Constant, [bits as u32, (bits >> 32) as u32][..if scalar.width > 32 { 2 } else { 1 }].to_vec())
            }
            _ => {
                let mut parts = Vec::new();
                for (index, part_type) in self.parts(ty)?.into_iter().enumerate() {
                    let part = self.types.constants.part(value, index);
                    let part = part.ok_or_else(|| self.unsupported("this constant cannot be folded"))?;
                    parts.push(self.fresh());
                    self.write_constant(part_type, parts[index], part)?;
                }
                (Op::ConstantComposite, parts)
            }
        };
        self.globals.push(self.origin, op, &[&[ty, id], &operands[..]].concat());
        Ok(())
    }

    fn variable(&mut self, inst: Inst<'a>) -> Result<()> {
        use StorageClass::*;
        let id = inst.word(2);
        self.name_like(id, id);
        match (StorageClass::from_u32(inst.word(3)), self.types.pointee(inst)) {
            (Some(Input | Output), _) => self.varying_variable(inst),
            (Some(UniformConstant), Some(pointee)) => self.handle_variable(inst, pointee)?,
            (Some(class @ (Uniform | StorageBuffer | PushConstant)), Some(pointee)) => {
                self.buffer(inst, class, pointee)?
            }
            (Some(Workgroup), Some(pointee)) => {
                let ty =
                    self.relaid_variable(id, pointee).map_or(inst.word(1), |twin| self.pointer_type(Workgroup, twin));
                // naga fills workgroup memory with zeros anyway.
                let end = if self.op(inst.word(4)) == Op::ConstantNull { 4 } else { inst.words.len() };
                self.globals.push(inst.offset, Op::Variable, &[&[ty], &inst.words[2..end]].concat());
            }
            _ => self.globals.copy(inst, Role::Rewritten),
        }
        Ok(())
    }
}
