//! Instructions on composites that naga lacks, written part by part.

use super::draft::{Draft, Numeric};
use crate::failure::{Failure, Result};
use spvld_reflect::ScalarKind;
use spvld_spv::spirv::{GlslStd450Op, Op};
use spvld_spv::{Id, Inst};

impl<'a> Draft<'a> {
    pub fn rewrite_composite(&mut self, inst: Inst<'a>) -> Result<bool> {
        let ty = inst.word(1);
        let value = match inst.op() {
            Op::CopyLogical => self.convert(inst.word(3), self.type_of(inst.word(3)), ty)?,
            Op::Select if self.is_aggregate(ty) && inst.tail(4).iter().all(|&id| self.type_of(id) == ty) => {
                self.select(ty, inst.word(3), [inst.word(4), inst.word(5)])?
            }
            // naga has these only for scalars.
            Op::LogicalAnd if self.op(ty) == Op::TypeVector => {
                self.select(ty, inst.word(3), [inst.word(4), inst.word(3)])?
            }
            Op::LogicalOr if self.op(ty) == Op::TypeVector => {
                self.select(ty, inst.word(3), [inst.word(3), inst.word(4)])?
            }
            Op::OuterProduct => self.outer_product(inst)?,
            Op::CompositeConstructReplicateEXT => {
                let parts = vec![inst.word(3); self.parts(ty)?.len()];
                self.value(Op::CompositeConstruct, ty, &parts)
            }
            Op::CompositeInsert => return self.count_insertion(inst).map(|()| false),
            Op::ExtInst => match self.split_float(inst)?.or_else(|| self.geometry_of_scalars(inst)) {
                Some(value) => value,
                None => return Ok(false),
            },
            _ => return Ok(false),
        };
        self.give(inst, value);
        Ok(true)
    }

    pub fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.op(ty), Op::TypeStruct | Op::TypeArray | Op::TypeMatrix)
    }

    /// `OpCopyLogical`.
    fn convert(&mut self, value: Id, from: Id, to: Id) -> Result<Id> {
        if from == to {
            return Ok(value);
        }
        let misfit = Failure::rejected("the types of this OpCopyLogical do not match logically", self.origin);
        if self.op(from) != self.op(to) || !matches!(self.op(to), Op::TypeStruct | Op::TypeArray) {
            return Err(misfit);
        }
        let (sources, targets) = (self.parts(from)?, self.parts(to)?);
        if sources.len() != targets.len() {
            return Err(misfit);
        }
        let convert_part = |((from, to), index)| {
            let part = self.value(Op::CompositeExtract, from, &[value, index]);
            self.convert(part, from, to)
        };
        let parts = sources.into_iter().zip(targets).zip(0..).map(convert_part).collect::<Result<Vec<_>>>()?;
        Ok(self.value(Op::CompositeConstruct, to, &parts))
    }

    fn select(&mut self, ty: Id, condition: Id, choices: [Id; 2]) -> Result<Id> {
        if !self.is_aggregate(ty) {
            return Ok(self.value(Op::Select, ty, &[condition, choices[0], choices[1]]));
        }
        let mut parts = Vec::new();
        for (part, index) in self.parts(ty)?.into_iter().zip(0..) {
            let choices = choices.map(|choice| self.value(Op::CompositeExtract, part, &[choice, index]));
            parts.push(self.select(part, condition, choices)?);
        }
        Ok(self.value(Op::CompositeConstruct, ty, &parts))
    }

    /// naga takes it, but cannot write it as WGSL or HLSL.
    fn outer_product(&mut self, inst: Inst) -> Result<Id> {
        let factors = self.parts(self.type_of(inst.word(4)))?.into_iter().zip(0..);
        let column = |(scalar, index)| {
            let factor = self.value(Op::CompositeExtract, scalar, &[inst.word(4), index]);
            self.value(Op::VectorTimesScalar, self.type_of(inst.word(3)), &[inst.word(3), factor])
        };
        let columns: Vec<_> = factors.map(column).collect();
        Ok(self.value(Op::CompositeConstruct, inst.word(1), &columns))
    }

    /// naga rebuilds each level that an insertion passes through, however long its type says that it is.
    fn count_insertion(&mut self, inst: Inst) -> Result<()> {
        let mut ty = inst.word(1);
        for &index in inst.tail(5) {
            if self.op(ty) == Op::TypeArray {
                self.parts(ty)?;
            }
            ty = self.types.constants.part_type(ty, index as usize).unwrap_or(0);
        }
        Ok(())
    }

    /// `modf` and `frexp`. naga has neither their forms with a pointer, nor the module's types for their results.
    fn split_float(&mut self, inst: Inst<'a>) -> Result<Option<Id>> {
        use GlslStd450Op::*;
        let (whole, whole_type) = (inst.word(5), self.type_of(inst.word(5)));
        let Some((op @ (Modf | ModfStruct | Frexp | FrexpStruct), float)) =
            self.glsl_op(inst).zip(self.numeric(whole_type))
        else {
            return Ok(None);
        };
        let is_modf = matches!(op, Modf | ModfStruct);
        let second = if is_modf { float } else { Numeric::UINT.with_kind(ScalarKind::Signed).with_lanes(float.lanes) };
        let second_type = self.numeric_type(second);
        let pair_type = self.declare(Op::TypeStruct, None, &[whole_type, second_type]);
        let pair = self.value(
            Op::ExtInst,
            pair_type,
            &[inst.word(3), if is_modf { ModfStruct } else { FrexpStruct } as u32, whole],
        );
        let parts =
            [(whole_type, 0), (second_type, 1)].map(|(ty, index)| self.value(Op::CompositeExtract, ty, &[pair, index]));
        if matches!(op, ModfStruct | FrexpStruct) {
            return Ok(Some(self.value(Op::CompositeConstruct, inst.word(1), &parts)));
        }
        self.store(inst.word(6), parts[1], inst)?;
        Ok(Some(parts[0]))
    }

    /// naga has these only for vectors, so each scalar gets a second lane of 0.
    fn geometry_of_scalars(&mut self, inst: Inst) -> Option<Id> {
        let vector_count = match self.glsl_op(inst)? {
            GlslStd450Op::Normalize => 1,
            GlslStd450Op::Reflect | GlslStd450Op::Refract => 2,
            GlslStd450Op::FaceForward => 3,
            _ => return None,
        };
        let scalar = self.numeric(inst.word(1)).filter(|ty| ty.lanes == 1)?;
        let (ty, zero) =
            (self.numeric_type(scalar.with_lanes(2)), self.declare(Op::ConstantNull, Some(inst.word(1)), &[]));
        let mut operands = inst.tail(3).to_vec();
        for operand in operands.iter_mut().skip(2).take(vector_count) {
            *operand = self.value(Op::CompositeConstruct, ty, &[*operand, zero]);
        }
        let vector = self.value(Op::ExtInst, ty, &operands);
        Some(self.lanes(vector, scalar.with_lanes(2), 0, 1))
    }

    pub fn glsl_op(&self, inst: Inst) -> Option<GlslStd450Op> {
        self.module
            .set_of(inst)
            .filter(|set| set.name == "GLSL.std.450")
            .and_then(|_| GlslStd450Op::from_u32(inst.word(4)))
    }
}
