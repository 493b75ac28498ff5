//! Puts into naga's IR what its SPIR-V reader cannot be told.

mod specialize;

use crate::prepare::{DEFAULT_CASE, Prepared, Role};
use hashbrown::HashMap;
use naga::*;
use std::num::NonZeroU32;

pub(crate) fn mend(module: &mut Module, prepared: &Prepared) {
    specialize::specialize(module, prepared);
    for (_, function) in module.functions.iter_mut() {
        restore_literals(function, &module.types, prepared);
        index_resources(function, prepared);
        for_each_statement(&mut function.body, &mut |statement, _| {
            if let Statement::Switch { cases, .. } = statement {
                restore_default(cases);
            }
        });
    }
    declare_result_types(module);
    make_binding_arrays(module, prepared);
}

fn for_each_statement(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        match statement {
            Statement::Block(inner) => for_each_statement(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                for_each_statement(first, visit);
                for_each_statement(second, visit);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| for_each_statement(&mut case.body, visit))
            }
            _ => {}
        }
        visit(statement, span.map_or(Span::UNDEFINED, |span| *span));
    }
}

/// Their placeholders open the function's first `Emit`, where no literal may stand.
fn restore_literals(function: &mut Function, types: &UniqueArena<Type>, prepared: &Prepared) {
    let Some(Statement::Emit(emitted)) = function.body.first_mut() else { return };
    for handle in emitted.clone() {
        let role = prepared.role_at(function.expressions.get_span(handle));
        let (Role::Literal(bits), &Expression::ZeroValue(ty)) = (role, &function.expressions[handle]) else { break };
        function.expressions[handle] = Expression::Literal(match types[ty].inner.scalar_kind() {
            Some(ScalarKind::Float) => Literal::F32(f32::from_bits(bits)),
            Some(ScalarKind::Sint) => Literal::I32(bits as i32),
            _ => Literal::U32(bits),
        });
        emitted.next();
    }
}

/// Turns each marked index into an access to an array of resources, and hands it to the instruction after it.
fn index_resources(function: &mut Function, prepared: &Prepared) {
    let mut markers = HashMap::new();
    let mut accesses = Vec::new();
    let mut apply = |markers: &HashMap<usize, _>, span, operands: &mut [&mut Handle<Expression>]| {
        for marker in (0..prepared.index_at(span).unwrap_or(0)).rev() {
            let Role::Element(position) = prepared.marks[marker].role else { break };
            if let (Some(operand), Some(&(handle, index))) = (operands.get_mut(position), markers.get(&marker)) {
                accesses.push((handle, Expression::Access { base: std::mem::replace(*operand, handle), index }));
            }
        }
    };
    for (handle, expression, &span) in function.expressions.iter_mut_span() {
        match expression {
            Expression::Unary { expr, .. } if matches!(prepared.role_at(span), Role::Element(_)) => {
                markers.extend(prepared.index_at(span).map(|marker| (marker, (handle, *expr))));
            }
            Expression::ImageSample { image, sampler, .. } => apply(&markers, span, &mut [image, sampler]),
            Expression::ImageLoad { image, .. } => apply(&markers, span, &mut [image]),
            Expression::ImageQuery { image, query } => {
                *query = if prepared.role_at(span) == Role::Layers { ImageQuery::NumLayers } else { *query };
                apply(&markers, span, &mut [image]);
            }
            _ => {}
        }
    }
    for_each_statement(&mut function.body, &mut |statement, span| match statement {
        Statement::ImageStore { image, .. } => apply(&markers, span, &mut [image]),
        Statement::Call { arguments, .. } => apply(&markers, span, &mut arguments.iter_mut().collect::<Vec<_>>()),
        _ => {}
    });
    accesses.into_iter().for_each(|(handle, access)| function.expressions[handle] = access);
}

fn restore_default(cases: &mut Vec<SwitchCase>) {
    if let Some(default) = cases.iter_mut().find(|case| case.value == SwitchValue::I32(DEFAULT_CASE)) {
        default.value = SwitchValue::Default;
        cases.pop();
    }
    let last = cases.len().saturating_sub(1);
    for (index, case) in cases.iter_mut().enumerate() {
        case.fall_through &= index != last && can_complete(&case.body);
    }
}

/// Whether control can reach the end of `block`. The reader looks only at its last statement.
fn can_complete(block: &Block) -> bool {
    block.iter().all(|statement| match statement {
        Statement::If { accept, reject, .. } => can_complete(accept) || can_complete(reject),
        _ => !statement.is_terminator(),
    })
}

/// The structs that `modf` and `frexp` give, for every float type in the module.
fn declare_result_types(module: &mut Module) {
    let uses = |wanted| {
        let mut expressions = module.functions.iter().flat_map(|(_, function)| function.expressions.iter());
        expressions.any(|(_, expression)| matches!(expression, Expression::Math { fun, .. } if *fun == wanted))
    };
    let (uses_modf, uses_frexp) = (uses(MathFunction::Modf), uses(MathFunction::Frexp));
    let floats = module.types.iter().filter_map(|(_, ty)| ty.inner.vector_size_and_scalar());
    for (size, scalar) in floats.filter(|(_, scalar)| scalar.kind == ScalarKind::Float).collect::<Vec<_>>() {
        let modf = uses_modf.then_some(PredeclaredType::ModfResult { size, scalar });
        for result in modf.into_iter().chain(uses_frexp.then_some(PredeclaredType::FrexpResult { size, scalar })) {
            module.generate_predeclared_type(result);
        }
    }
}

fn make_binding_arrays(module: &mut Module, prepared: &Prepared) {
    for (_, variable, &span) in module.global_variables.iter_mut_span() {
        let Role::Array(count) = prepared.role_at(span) else { continue };
        let base = match module.types[variable.ty].inner {
            TypeInner::Array { base, .. } => base,
            _ => variable.ty,
        };
        let size = NonZeroU32::new(count).map_or(ArraySize::Dynamic, ArraySize::Constant);
        variable.ty = module.types.insert(Type { name: None, inner: TypeInner::BindingArray { base, size } }, span);
    }
    // A plain array of unsized buffers is no type of naga's, even unused. Nor is a pointer to one.
    let is_unsized_array = |ty: &TypeInner| matches!(*ty, TypeInner::Array { base, .. } if module.types[base].inner.is_dynamically_sized(&module.types));
    let is_left_over = |(_, ty): &(Handle<Type>, &Type)| match ty.inner {
        TypeInner::Pointer { base, .. } => is_unsized_array(&module.types[base].inner),
        _ => is_unsized_array(&ty.inner),
    };
    for handle in module.types.iter().filter(is_left_over).map(|(handle, _)| handle).collect::<Vec<_>>() {
        module.types.replace(
            handle,
            Type { name: Some(format!("unused{}", handle.index())), inner: TypeInner::Scalar(Scalar::U32) },
        );
    }
}
