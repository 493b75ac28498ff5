//! A function of its own for each way in which images and samplers are passed to one.
//!
//! naga's reader gives variables their access and their comparison, but not the parameters that they are passed to.
//! And its IR can write only to an image that it names as a variable.

use super::for_each_statement;
use crate::prepare::{Prepared, Role};
use hashbrown::HashMap;
use naga::*;
use spvld_spv::limits::MAX_NAGA_EXPRESSIONS;

/// What one argument changes in the callee.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Passed {
    index: usize,
    ty: Handle<Type>,
    storage_image: Option<Handle<GlobalVariable>>,
}

pub(super) fn specialize(module: &mut Module, prepared: &Prepared) {
    let originals: Vec<_> = module.functions.iter().map(|(handle, _)| handle).collect();
    let mut versions: Vec<_> = originals.iter().map(|&handle| vec![handle]).collect();
    let mut made = HashMap::new();
    let mut is_called = vec![false; originals.len()];
    let mut budget = MAX_NAGA_EXPRESSIONS;
    // Callees stand before their callers, so by now every version of a function is made.
    for original in (0..originals.len()).rev() {
        if versions[original].len() > 1 && !is_called[original] {
            versions[original].remove(0);
        }
        for caller in versions[original].clone() {
            let mut function = std::mem::take(&mut module.functions[caller]);
            let calls = calls_of(&mut function);
            let mut callees = Vec::new();
            for (callee, arguments) in calls {
                let passed = passed(module, prepared, &function, callee, &arguments);
                let size = module.functions[callee].expressions.len();
                callees.push(if passed.is_empty() || size > budget {
                    is_called[callee.index()] = true;
                    callee
                } else {
                    *made.entry((callee, passed)).or_insert_with_key(|(_, passed)| {
                        budget -= size;
                        let version = clone_for(module, callee, passed);
                        versions[callee.index()].push(version);
                        version
                    })
                });
            }
            let mut callees = callees.into_iter();
            redirect(&mut function, |old| callees.next().unwrap_or(old));
            module.functions[caller] = function;
        }
    }
    if !made.is_empty() {
        reorder(module, &versions.concat());
    }
}

fn calls_of(function: &mut Function) -> Vec<(Handle<Function>, Vec<Handle<Expression>>)> {
    let mut calls = Vec::new();
    for_each_statement(&mut function.body, &mut |statement, _| {
        if let Statement::Call { function, arguments, .. } = statement {
            calls.push((*function, arguments.clone()));
        }
    });
    calls
}

/// Visits the calls in the order of [`calls_of`].
fn redirect(function: &mut Function, mut target: impl FnMut(Handle<Function>) -> Handle<Function>) {
    for_each_statement(&mut function.body, &mut |statement, _| {
        if let Statement::Call { function: callee, result, .. } = statement {
            *callee = target(*callee);
            result.iter().for_each(|&result| function.expressions[result] = Expression::CallResult(*callee));
        }
    });
}

fn passed(
    module: &Module,
    prepared: &Prepared,
    caller: &Function,
    callee: Handle<Function>,
    arguments: &[Handle<Expression>],
) -> Vec<Passed> {
    let of_argument = |(index, (&argument, parameter)): (usize, (&Handle<Expression>, &FunctionArgument))| {
        let (ty, variable) = match caller.expressions[argument] {
            Expression::GlobalVariable(variable) => (module.global_variables[variable].ty, Some(variable)),
            Expression::FunctionArgument(own) => (caller.arguments[own as usize].ty, None),
            _ => return None,
        };
        let is_storage = matches!(module.types[ty].inner, TypeInner::Image { class: ImageClass::Storage { .. }, .. });
        let is_single =
            |&variable: &_| !matches!(prepared.role_at(module.global_variables.get_span(variable)), Role::Array(_));
        let differs =
            ty != parameter.ty && differs_only_in_use(&module.types[parameter.ty].inner, &module.types[ty].inner);
        differs.then_some(Passed { index, ty, storage_image: variable.filter(|_| is_storage).filter(is_single) })
    };
    arguments.iter().zip(&module.functions[callee].arguments).enumerate().filter_map(of_argument).collect()
}

fn differs_only_in_use(declared: &TypeInner, passed: &TypeInner) -> bool {
    use {ImageClass::*, TypeInner::*};
    match (declared, passed) {
        (Sampler { .. }, Sampler { .. }) => true,
        (Image { dim, arrayed, class }, Image { dim: passed_dim, arrayed: passed_arrayed, class: passed_class }) => {
            let is_same_class = match (class, passed_class) {
                (Storage { format, .. }, Storage { format: passed_format, .. }) => format == passed_format,
                (Sampled { multi, .. }, Depth { multi: passed_multi }) => multi == passed_multi,
                _ => false,
            };
            (dim, arrayed) == (passed_dim, passed_arrayed) && is_same_class
        }
        _ => false,
    }
}

fn clone_for(module: &mut Module, original: Handle<Function>, passed: &[Passed]) -> Handle<Function> {
    let mut function = module.functions[original].clone();
    for &Passed { index, ty, storage_image } in passed {
        function.arguments[index].ty = ty;
        let parameter = function.expressions.fetch_if(|it| *it == Expression::FunctionArgument(index as u32));
        if let Some((parameter, variable)) = parameter.zip(storage_image) {
            function.expressions[parameter] = Expression::GlobalVariable(variable);
        }
    }
    module.functions.append(function, module.functions.get_span(original))
}

/// Keeps only the functions in `order`.
fn reorder(module: &mut Module, order: &[Handle<Function>]) {
    let mut old = module.functions.take();
    let mut moved = HashMap::new();
    for &handle in order {
        let mut function = std::mem::take(&mut old[handle]);
        redirect(&mut function, |callee| moved[&callee]);
        moved.insert(handle, module.functions.append(function, old.get_span(handle)));
    }
    module.entry_points.iter_mut().for_each(|entry| redirect(&mut entry.function, |callee| moved[&callee]));
}
