//! Function signatures, calls and returns.

use super::{pointers, result_is, same_type};
use crate::Context;
use crate::report::{Checked, Explain};
use spvld_analysis::Type;
use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{AddressingModel, Capability, Op};
use spvld_spv::view::{Call, FunctionType, PointerType};
use spvld_spv::{FunctionSpan, Inst, view};

pub fn function(c: &Context, span: FunctionSpan) -> Checked {
    let inst = c.module.inst_at(span.start.index());
    let signature = FunctionType(c.def_at(inst, view::Function::SIGNATURE, Op::TypeFunction, "a function type")?);
    let result = c.type_at(signature.0, FunctionType::RETURNS)?;
    result_is(c, inst, result, "its function type returns")?;
    pointers::may_vary(c, inst, result)?;
    for (parameter, &wanted) in c.module.parameters(span).zip(signature.parameters()) {
        if let Some(wanted) = c.types.get(parameter.type_id()).and(c.types.get(wanted)) {
            result_is(c, parameter, wanted, "the function's type has")?;
        }
    }
    let (count, wanted) = (c.module.parameters(span).count(), signature.parameters().len());
    if count != wanted {
        let (word, name) = (inst.at(view::Function::SIGNATURE), c.label(span.id));
        let error = error!(VALUE_COUNT, word, "{name} has {count} OpFunctionParameter, but its type has {wanted}");
        return Err(error.also(signature.offset, "the function's type"));
    }
    let (has_body, is_import) = (c.body(span).any(|inst| inst.op() == Op::Label), c.module.is_import(span.id));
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
fn signature_of<'c>(c: &'c Context, function: Inst) -> Option<(&'c Type<'c>, &'c Type<'c>)> {
    let signature = c.types.get(view::Function(function).signature()).filter(|ty| ty.op == Op::TypeFunction)?;
    let result = c
        .types
        .get(function.type_id())
        .filter(|&ty| c.types.get(FunctionType(signature.inst).returns()) == Some(ty))?;
    Some((signature, result))
}

pub fn call(c: &Context, inst: Inst) -> Checked {
    let callee = c.def_at(inst, Call::CALLEE, Op::Function, "a function")?;
    let Some((signature, result)) = signature_of(c, callee) else { return Ok(()) };
    result_is(c, inst, result, "the function returns")?;
    let (given, parameters) = (Call(inst).arguments().len(), FunctionType(signature.inst).parameters());
    if given != parameters.len() {
        let error = error!(
            VALUE_COUNT, inst.at(Call::CALLEE),
            "{} takes {} argument(s), but the call passes {given}", c.label(callee.id()), parameters.len();
            "its type is {}", c.type_name(signature)
        );
        return Err(error.also(callee.offset, "the function"));
    }
    for (index, parameter) in
        (Call::ARGUMENTS..).zip(parameters).filter_map(|(index, &ty)| Some((index, c.types.get(ty)?)))
    {
        same_type(c, inst, index, parameter, "the parameter is")
            .map_err(|it| it.also(callee.offset, "the function"))?;
        if parameter.is_pointer() && c.addressing() == Some(AddressingModel::Logical) {
            pointer_argument(c, inst, index, parameter)?;
        }
    }
    Ok(())
}

fn pointer_argument(c: &Context, inst: Inst, index: usize, ty: &Type) -> Checked {
    let (argument, word) = (c.def(inst.word(index)), inst.offset + index);
    let may_be_a_part = match ty.storage() {
        Some(UniformConstant) => true,
        Some(Function | Private | AtomicCounter | TileImageEXT | TileAttachmentQCOM) => false,
        Some(Workgroup) => c.allows(Capability::VariablePointers),
        Some(StorageBuffer) => return pointers::may_vary(c, inst, ty),
        _ => fail!(
            LOGICAL_POINTER, word, "a pointer into {} cannot be passed to a function", PointerType(ty.inst).storage();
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
        "{} returns {}, so {} cannot end it", c.label(function.id()), c.type_name(result), inst.name();
        "use {}", if is_void { "OpReturn" } else { "OpReturnValue" }
    );
    if gives_value { same_type(c, inst, view::ReturnValue::VALUE, result, "the function returns") } else { Ok(()) }
}
