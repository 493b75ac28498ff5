//! Cooperative matrices, which the core's arithmetic takes by rules of its own.

use super::signature::{self, INT, POINTER, RESULT, VALUE};
use super::{Operation, composites, same_type};
use crate::Context;
use crate::report::Checked;
use spvld_spv::Inst;
use spvld_spv::spirv::Op::*;

/// `it` involves such a matrix, a tensor or a long vector. What is not listed here is not checked.
pub fn check(c: &Context, it: Operation) -> Checked {
    let inst = it.inst;
    let is_float = match it.op {
        CompositeExtract | CompositeInsert => return composites::check(c, it),
        CooperativeMatrixLoadKHR => return signature::check(c, it, &[VALUE, POINTER, INT.constant(), INT]),
        CooperativeMatrixStoreKHR => {
            return signature::check(c, it, &[signature::NONE, POINTER, VALUE, INT.constant(), INT]);
        }
        FAdd | FSub | FMul | FDiv | FNegate => Some(true),
        IAdd | ISub | IMul | SDiv | UDiv | SNegate => Some(false),
        MatrixTimesScalar => None,
        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | Bitcast => {
            let (to, from) = (c.result_type(inst)?, c.value_at(inst, it.first)?);
            let is_matrix = |op| matches!(op, TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV);
            ensure!(
                is_matrix(to.op) == is_matrix(from.op),
                OPERAND_TYPE,
                inst.offset + it.first,
                "a cooperative matrix converts only to and from another"
            );
            return Ok(());
        }
        _ => return Ok(()),
    };
    let result = c.result_type(inst)?;
    let component = c.types.element(result).filter(|ty| is_float.is_none_or(|is_float| is_float == ty.is_float()));
    let component = component.ok_or_else(|| c.wrong_kind(inst, Inst::TYPE, "a type of its own kind of number"))?;
    if it.op == MatrixTimesScalar {
        return same_type(c, inst, it.first + 1, component, "the matrix holds");
    }
    // Specialization can make two types one, so only a value of another kind altogether is wrong.
    for index in it.first..inst.words.len() {
        if c.value_at(inst, index)?.op != result.op {
            signature::check_word(c, it, index, RESULT)?;
        }
    }
    Ok(())
}
