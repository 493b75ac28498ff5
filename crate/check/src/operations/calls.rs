//! Function signatures, calls and returns.

use super::{pointers, result_is, same_type};
use crate::Context;
use crate::report::{Checked, Explain};
use crate::type_table::Ty;
use crate::wording::storage_name;
use spvld_spv::spirv::{AddressingModel, Capability, LinkageType, Op, StorageClass::*};
use spvld_spv::{FunctionSpan, Inst};

pub fn function(c: &Context, span: FunctionSpan) -> Checked {
    let inst = c.module.inst_at(span.start as usize);
    let signature = c.def_at(inst, 4, Op::TypeFunction, "a function type")?;
    let result = c.type_at(signature, 2)?;
    result_is(c, inst, result, "its function type returns")?;
    pointers::may_vary(c, inst, result)?;
    let (mut count, wanted) = (0, signature.tail(3).len());
    let mut head = c.body(span).take_while(|inst| inst.op() != Op::Label);
    for parameter in head.clone().filter(|inst| inst.op() == Op::FunctionParameter) {
        if let Some(wanted) = c.types.get(parameter.word(1)).and(c.types.get(signature.word(3 + count))) {
            result_is(c, parameter, wanted, "the function's type has")?;
        }
        count += 1;
    }
    if count != wanted {
        let error = error!(
            VALUE_COUNT,
            inst.offset + 4,
            "{} has {count} OpFunctionParameter, but its type has {wanted}",
            c.label(span.id)
        );
        return Err(error.also(signature.offset, "the function's type"));
    }
    let has_body = !head.any(|inst| inst.op() == Op::FunctionEnd);
    let is_import = c.module.linkage(span.id).is_some_and(|(_, kind)| kind == LinkageType::Import as u32);
    ensure!(
        has_body || is_import, LINKAGE, inst.offset, "{} has no body, and is not imported", c.label(span.id);
        "give it a block, or decorate it `LinkageAttributes \"name\" Import`"
    );
    ensure!(
        !(has_body && is_import), LINKAGE, inst.offset, "{} is imported, but has a body", c.label(span.id);
        "remove the body, or make it an Export"
    );
    Ok(())
}

/// The type of `function`, and what it returns. The function's own rule reports one that is amiss.
fn signature_of<'c>(c: &'c Context, function: Inst) -> Option<(&'c Ty<'c>, &'c Ty<'c>)> {
    let signature = c.types.get(function.word(4)).filter(|ty| ty.op == Op::TypeFunction)?;
    let result = c.types.get(function.word(1)).filter(|&ty| c.types.get(signature.inst.word(2)) == Some(ty))?;
    Some((signature, result))
}

pub fn call(c: &Context, inst: Inst) -> Checked {
    let callee = c.def_at(inst, 3, Op::Function, "a function")?;
    let Some((signature, result)) = signature_of(c, callee) else { return Ok(()) };
    result_is(c, inst, result, "the function returns")?;
    let (given, parameters) = (inst.tail(4).len(), signature.inst.tail(3));
    if given != parameters.len() {
        let error = error!(
            VALUE_COUNT, inst.offset + 3,
            "{} takes {} argument(s), but the call passes {given}", c.label(inst.word(3)), parameters.len();
            "its type is {}", c.type_name(signature)
        );
        return Err(error.also(callee.offset, "the function"));
    }
    for (index, parameter) in (4..).zip(parameters).filter_map(|(index, &ty)| Some((index, c.types.get(ty)?))) {
        same_type(c, inst, index, parameter, "the parameter is")
            .map_err(|it| it.also(callee.offset, "the function"))?;
        if parameter.is_pointer() && c.addressing() == Some(AddressingModel::Logical) {
            pointer_argument(c, inst, index, parameter)?;
        }
    }
    Ok(())
}

fn pointer_argument(c: &Context, inst: Inst, index: usize, ty: &Ty) -> Checked {
    let (argument, word) = (c.def(inst.word(index)), inst.offset + index);
    let may_be_a_part = match ty.storage() {
        Some(UniformConstant) => true,
        Some(Function | Private | AtomicCounter | TileImageEXT | TileAttachmentQCOM) => false,
        Some(Workgroup) => c.allows(Capability::VariablePointers),
        Some(StorageBuffer) => return pointers::may_vary(c, inst, ty),
        _ => fail!(
            LOGICAL_POINTER, word, "a pointer into {} cannot be passed to a function", storage_name(ty.inst.word(2));
            "pass the value, or a Function variable that holds a copy"
        ),
    };
    ensure!(
        may_be_a_part || argument.is_variable() || argument.op() == Op::FunctionParameter, LOGICAL_POINTER, word,
        "a pointer argument is a whole variable or a parameter, and {} is neither", c.label(inst.word(index));
        "copy the part into a variable of its own, and pass that"
    );
    Ok(())
}

pub fn returns(c: &Context, inst: Inst, function: Inst) -> Checked {
    let Some((_, result)) = signature_of(c, function) else { return Ok(()) };
    let (gives_value, is_void) = (inst.op() == Op::ReturnValue, result.op == Op::TypeVoid);
    ensure!(
        gives_value != is_void, VALUE_COUNT, inst.offset,
        "{} returns {}, so {} cannot end it", c.label(function.word(2)), c.type_name(result), inst.name();
        "use {}", if is_void { "OpReturn" } else { "OpReturnValue" }
    );
    if gives_value { same_type(c, inst, 1, result, "the function returns") } else { Ok(()) }
}
