//! Instructions on composites that naga lacks, written part by part.

use super::draft::{Draft, Numeric};
use super::pointers::store;
use crate::failure::{Failure, Result};
use spvld_analysis::ScalarKind;
use spvld_spv::spirv::{GlslStd450Op, Op};
use spvld_spv::view::{Binary, Extended, Select};
use spvld_spv::{Id, Inst, view};

pub(super) fn rewrite_composite<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<bool> {
    let (ty, first, second) = (inst.type_id(), Binary(inst).left(), Binary(inst).right());
    let choices = [Select(inst).yes(), Select(inst).no()];
    let value = match inst.op() {
        Op::CopyLogical => convert(draft, first, draft.type_of(first), ty)?,
        Op::Select if draft.is_aggregate(ty) && choices.iter().all(|&id| draft.type_of(id) == ty) => {
            select(draft, ty, Select(inst).condition(), choices)?
        }
        // naga has these only for scalars.
        Op::LogicalAnd if draft.op(ty) == Op::TypeVector => select(draft, ty, first, [second, first])?,
        Op::LogicalOr if draft.op(ty) == Op::TypeVector => select(draft, ty, first, [first, second])?,
        Op::OuterProduct => outer_product(draft, Binary(inst))?,
        Op::CompositeConstructReplicateEXT => {
            let parts = vec![first; draft.parts(ty)?.len()];
            draft.value(Op::CompositeConstruct, ty, &parts)
        }
        Op::CompositeInsert => return count_insertion(draft, inst).map(|()| false),
        Op::ExtInst => match split_float(draft, Extended(inst))?.or_else(|| geometry_of_scalars(draft, Extended(inst)))
        {
            Some(value) => value,
            None => return Ok(false),
        },
        _ => return Ok(false),
    };
    draft.give(inst, value);
    Ok(true)
}

/// `OpCopyLogical`.
fn convert(draft: &mut Draft, value: Id, from: Id, to: Id) -> Result<Id> {
    if from == to {
        return Ok(value);
    }
    let misfit = Failure::rejected("the types of this OpCopyLogical do not match logically", draft.origin);
    if draft.op(from) != draft.op(to) || !matches!(draft.op(to), Op::TypeStruct | Op::TypeArray) {
        return Err(misfit);
    }
    let (sources, targets) = (draft.parts(from)?, draft.parts(to)?);
    if sources.len() != targets.len() {
        return Err(misfit);
    }
    let convert_part = |((from, to), index)| {
        let part = draft.value(Op::CompositeExtract, from, &[value, index]);
        convert(draft, part, from, to)
    };
    let parts = sources.into_iter().zip(targets).zip(0..).map(convert_part).collect::<Result<Vec<_>>>()?;
    Ok(draft.value(Op::CompositeConstruct, to, &parts))
}

fn select(draft: &mut Draft, ty: Id, condition: Id, choices: [Id; 2]) -> Result<Id> {
    if !draft.is_aggregate(ty) {
        return Ok(draft.value(Op::Select, ty, &[condition, choices[0], choices[1]]));
    }
    let mut parts = Vec::new();
    for (part, index) in draft.parts(ty)?.into_iter().zip(0..) {
        let choices = choices.map(|choice| draft.value(Op::CompositeExtract, part, &[choice, index]));
        parts.push(select(draft, part, condition, choices)?);
    }
    Ok(draft.value(Op::CompositeConstruct, ty, &parts))
}

/// naga takes it, but cannot write it as WGSL or HLSL.
fn outer_product(draft: &mut Draft, inst: Binary) -> Result<Id> {
    let factors = draft.parts(draft.type_of(inst.right()))?.into_iter().zip(0..);
    let column = |(scalar, index)| {
        let factor = draft.value(Op::CompositeExtract, scalar, &[inst.right(), index]);
        draft.value(Op::VectorTimesScalar, draft.type_of(inst.left()), &[inst.left(), factor])
    };
    let columns: Vec<_> = factors.map(column).collect();
    Ok(draft.value(Op::CompositeConstruct, inst.type_id(), &columns))
}

/// naga rebuilds each level that an insertion passes through, however long its type says that it is.
fn count_insertion(draft: &mut Draft, inst: Inst) -> Result<()> {
    let mut ty = inst.type_id();
    for &index in view::Insert(inst).path() {
        if draft.op(ty) == Op::TypeArray {
            draft.parts(ty)?;
        }
        ty = draft.types.constants.part_type(ty, index as usize).unwrap_or(0);
    }
    Ok(())
}

/// `modf` and `frexp`. naga has neither their forms with a pointer, nor the module's types for their results.
fn split_float<'a>(draft: &mut Draft<'a>, inst: Extended<'a>) -> Result<Option<Id>> {
    use GlslStd450Op::*;
    let (whole, whole_type) = (inst.first(), draft.type_of(inst.first()));
    let Some((op @ (Modf | ModfStruct | Frexp | FrexpStruct), float)) =
        draft.module.glsl_op(inst.0).zip(draft.numeric(whole_type))
    else {
        return Ok(None);
    };
    let is_modf = matches!(op, Modf | ModfStruct);
    let second = if is_modf { float } else { Numeric::UINT.with_kind(ScalarKind::Signed).with_lanes(float.lanes) };
    let second_type = draft.numeric_type(second);
    let pair_type = draft.declare(Op::TypeStruct, None, &[whole_type, second_type]);
    let pair = draft.value(
        Op::ExtInst,
        pair_type,
        &[inst.set(), if is_modf { ModfStruct } else { FrexpStruct } as u32, whole],
    );
    let parts =
        [(whole_type, 0), (second_type, 1)].map(|(ty, index)| draft.value(Op::CompositeExtract, ty, &[pair, index]));
    if matches!(op, ModfStruct | FrexpStruct) {
        return Ok(Some(draft.value(Op::CompositeConstruct, inst.type_id(), &parts)));
    }
    store(draft, inst.second(), parts[1], inst.0)?;
    Ok(Some(parts[0]))
}

/// naga has these only for vectors, so each scalar gets a second lane of 0.
fn geometry_of_scalars(draft: &mut Draft, inst: Extended) -> Option<Id> {
    let vector_count = match draft.module.glsl_op(inst.0)? {
        GlslStd450Op::Normalize => 1,
        GlslStd450Op::Reflect | GlslStd450Op::Refract => 2,
        GlslStd450Op::FaceForward => 3,
        _ => return None,
    };
    let scalar = draft.numeric(inst.type_id()).filter(|ty| ty.lanes == 1)?;
    let (ty, zero) =
        (draft.numeric_type(scalar.with_lanes(2)), draft.declare(Op::ConstantNull, Some(inst.type_id()), &[]));
    let mut operands = inst.arguments().to_vec();
    for operand in operands.iter_mut().take(vector_count) {
        *operand = draft.value(Op::CompositeConstruct, ty, &[*operand, zero]);
    }
    let vector = draft.value(Op::ExtInst, ty, &[&[inst.set(), inst.number()], &operands[..]].concat());
    Some(draft.lanes(vector, scalar.with_lanes(2), 0, 1))
}
