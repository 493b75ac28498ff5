//! Building composites, and taking them apart.

use super::{Operation, pointers, result_is, same_type};
use crate::Context;
use crate::declarations::within_limit;
use crate::report::Checked;
use hashbrown::HashSet;
use spvld_analysis::Type;
use spvld_spv::spirv::Op;
use spvld_spv::view::{ArrayType, Composite, Unary};
use spvld_spv::{Diagnostic, Inst, limits};

pub fn check(c: &Context, it: Operation) -> Checked {
    let (inst, first, result) = (it.inst, it.first, c.result_type(it.inst)?);
    match it.op {
        Op::CompositeExtract => {
            result_is(c, inst, part_at(c, inst, first, first + 1)?, "the part that it extracts is")?;
            pointers::has_address(c, it, result)
        }
        Op::CompositeInsert => {
            same_type(c, inst, first + 1, result, "the result is")?;
            same_type(c, inst, first, part_at(c, inst, first + 1, first + 2)?, "the part that it replaces is")
        }
        Op::CompositeConstruct if result.op == Op::TypeVector => vector_from_parts(c, inst, result),
        Op::CompositeConstruct => constituents(c, inst, result),
        Op::CompositeConstructReplicateEXT => replicate(c, inst, result),
        Op::VectorShuffle => shuffle(c, it, result),
        _ => copy_logical(c, inst, result),
    }
}

/// How many parts `ty` has, unless that is decided later.
pub fn part_count(c: &Context, ty: &Type) -> Option<u64> {
    match ty.op {
        Op::TypeArray => c.fixed_integer(ArrayType(ty.inst).length()?),
        _ => c.types.constants.part_count(ty.id),
    }
}

/// The type of part `index` of `ty`. Word `word` holds the index.
#[inline]
pub fn part<'c>(c: &'c Context, ty: &Type, index: u64, word: usize) -> Checked<&'c Type<'c>> {
    if let Some(count) = part_count(c, ty).filter(|&count| index >= count) {
        fail!(INDEX, word, "{} has no part {index}", c.type_name(ty); "it has {count}, numbered from 0");
    }
    let part = if ty.op == Op::TypeStruct { c.types.get(ty.members()[index as usize]) } else { c.types.element(ty) };
    part.ok_or_else(|| no_parts(c, ty, word))
}

#[cold]
pub fn no_parts(c: &Context, ty: &Type, word: usize) -> Box<Diagnostic> {
    error!(
        INDEX, word, "this index goes into {}, which has no parts", c.type_name(ty);
        "remove the index, or start from a composite"
    )
}

fn part_at<'c>(c: &'c Context, inst: Inst, composite: usize, first_index: usize) -> Checked<&'c Type<'c>> {
    let indices = inst.tail(first_index);
    ensure!(!indices.is_empty(), INDEX, inst.offset, "{} needs at least one index", inst.name());
    within_limit(inst, indices.len(), 255, "indices")?;
    let mut words = indices.iter().zip(inst.offset + first_index..);
    words.try_fold(c.value_at(inst, composite)?, |ty, (&index, word)| part(c, ty, index.into(), word))
}

fn is_composite(c: &Context, inst: Inst, ty: &Type) -> Checked {
    let is_one = matches!(ty.op, Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeStruct) || ty.is_exotic();
    if is_one { Ok(()) } else { Err(c.wrong_kind(inst, Inst::TYPE, "a composite type")) }
}

/// One constituent for each part.
pub fn constituents(c: &Context, inst: Inst, ty: &Type) -> Checked {
    is_composite(c, inst, ty)?;
    // An extension continues a full instruction in further ones.
    if ty.is_exotic() || inst.words.len() == limits::MAX_INSTRUCTION_WORDS {
        return Ok(());
    }
    let given = Composite(inst).parts().len() as u64;
    if let Some(count) = part_count(c, ty) {
        ensure!(
            count == given,
            VALUE_COUNT,
            inst.at(Inst::TYPE),
            "{} has {count} parts, but {} is made of {given}",
            c.type_name(ty),
            c.label(inst.id())
        );
    }
    (0..given).try_for_each(|at| {
        same_type(c, inst, Composite::PARTS + at as usize, part(c, ty, at, inst.offset)?, "that part is")
    })
}

pub fn replicate(c: &Context, inst: Inst, ty: &Type) -> Checked {
    is_composite(c, inst, ty)?;
    let count = if ty.op == Op::TypeStruct { ty.members().len() } else { 1 };
    let count = if c.spend(count) { count as u64 } else { 0 };
    (0..count).try_for_each(|at| {
        same_type(c, inst, Composite::PARTS, part(c, ty, at, inst.offset)?, "a part of the result is")
    })
}

fn vector_from_parts(c: &Context, inst: Inst, vector: &Type) -> Checked {
    let (component, mut lanes) = (c.types.component(vector), 0);
    for index in Composite::PARTS..inst.words.len() {
        let part = c.value_at(inst, index)?;
        if part.op != Op::TypeVector || c.types.component(part) != component {
            same_type(c, inst, index, component, "the result is made of")?;
        }
        lanes += u64::from(part.lanes);
    }
    ensure!(
        lanes == u64::from(vector.lanes),
        VALUE_COUNT,
        inst.at(Inst::TYPE),
        "{} has {} components, but {} is made of {lanes}",
        c.type_name(vector),
        vector.lanes,
        c.label(inst.id())
    );
    ensure!(
        Composite(inst).parts().len() > 1, VALUE_COUNT, inst.offset, "a vector is constructed from at least two parts";
        "to copy one, use OpCopyObject"
    );
    Ok(())
}

fn shuffle(c: &Context, it: Operation, result: &Type) -> Checked {
    let (inst, picks, mut available) = (it.inst, it.inst.tail(it.first + 2), 0);
    for index in [it.first, it.first + 1] {
        let vector = c.value_at(inst, index)?;
        ensure!(
            vector.scalar == result.scalar,
            OPERAND_TYPE,
            inst.offset + index,
            "{} is {}, so no shuffle of it gives {}",
            c.label(inst.word(index)),
            c.type_name(vector),
            c.type_name(result)
        );
        available += u64::from(vector.lanes);
    }
    ensure!(
        picks.len() == result.lanes as usize,
        VALUE_COUNT,
        inst.at(Inst::TYPE),
        "{} has {} components, but the shuffle picks {}",
        c.type_name(result),
        result.lanes,
        picks.len()
    );
    let Some(at) = picks.iter().position(|&pick| pick != u32::MAX && u64::from(pick) >= available) else {
        return Ok(());
    };
    fail!(
        INDEX, inst.offset + it.first + 2 + at, "the two vectors have no component {}", picks[at];
        "together they have {available}, numbered from 0"
    )
}

fn copy_logical(c: &Context, inst: Inst, result: &Type) -> Checked {
    let source = c.value_at(inst, Unary::VALUE)?;
    ensure!(
        source.id != result.id, OPERAND_TYPE, inst.at(Unary::VALUE),
        "OpCopyLogical converts between two types, and both are {}", c.type_name(result);
        "use OpCopyObject"
    );
    ensure!(
        match_logically(c, source, result), OPERAND_TYPE, inst.at(Unary::VALUE),
        "OpCopyLogical cannot turn {} into {}", c.type_name(source), c.type_name(result);
        "they may differ only in their decorations"
    );
    Ok(())
}

fn match_logically(c: &Context, a: &Type, b: &Type) -> bool {
    let (mut pending, mut seen) = (vec![(a.id, b.id)], HashSet::new());
    while let Some((a, b)) = pending.pop() {
        let (Some(a), Some(b)) = (c.types.get(a), c.types.get(b)) else { continue };
        match a.op {
            _ if a == b || !seen.insert((a.id, b.id)) || !c.spend(a.inst.words.len()) => {}
            _ if a.op != b.op || part_count(c, a) != part_count(c, b) => return false,
            Op::TypeArray => pending.push((ArrayType(a.inst).element(), ArrayType(b.inst).element())),
            Op::TypeStruct => pending.extend(a.members().iter().copied().zip(b.members().iter().copied())),
            _ => return false,
        }
    }
    true
}
