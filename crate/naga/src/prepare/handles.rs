//! Images and samplers. Each use names its variable or parameter directly, and combined ones are split.
//!
//! naga's reader handles arrays of them only for plain sampling. So the copy declares one element, and marks the
//! index before each use for [`crate::mend`] to put back.

use super::Role;
use super::body::usable;
use super::buffers::{bind, resource_count};
use super::draft::Draft;
use crate::failure::{Failure, Result};
use spvld_spv::view;
use spvld_spv::view::{FunctionType, ImageType, Variable};

use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst};

/// What a real value or pointer stands for.
#[derive(Clone, Copy, Default)]
pub(super) struct Handle {
    pub image: Option<Resource>,
    pub sampler: Option<Resource>,
    /// An array that no index has been applied to.
    is_array: bool,
}

/// A variable or parameter of the copy, and the index into it if it stands for an array.
#[derive(Clone, Copy)]
pub(super) struct Resource {
    pub root: Id,
    index: Option<Id>,
}

fn is_handle_type(draft: &Draft, ty: Id) -> bool {
    matches!(draft.op(ty), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
}

pub(super) fn handle_array_element(draft: &Draft, ty: Id) -> Option<Id> {
    draft.types.array_element(ty).filter(|&element| is_handle_type(draft, element))
}

/// `ty`, or what it points to.
fn through_pointer(draft: &Draft, ty: Id) -> Id {
    draft.module.pointee(ty).unwrap_or(ty)
}

/// Records `id` as a root of type `ty`. `new_sampler` declares the other half of a combined one.
fn add_root(draft: &mut Draft, id: Id, ty: Id, new_sampler: impl FnOnce(&mut Draft, Id) -> Id) {
    let resource = |root| Some(Resource { root, index: None });
    let (image, sampler) = match draft.op(draft.types.innermost(ty)) {
        Op::TypeImage => (resource(id), None),
        Op::TypeSampler => (None, resource(id)),
        Op::TypeSampledImage => {
            let sampler_type = draft.declare(Op::TypeSampler, None, &[]);
            let sampler = new_sampler(draft, sampler_type);
            let name = draft.source.object.name_of(id).map_or("sampler".into(), |name| format!("{name}_sampler"));
            draft.name(sampler, &name);
            (resource(id), resource(sampler))
        }
        _ => return,
    };
    draft.handles.insert(id, Handle { image, sampler, is_array: draft.types.array_element(ty).is_some() });
}

pub(super) fn handle_variable(draft: &mut Draft, inst: Variable, pointee: Id) -> Result<()> {
    use Decoration::*;
    let id = inst.id();
    if !is_handle_type(draft, draft.types.innermost(pointee)) {
        return Err(draft.unsupported("naga takes only images and samplers in UniformConstant storage"));
    }
    let role = match draft.types.array_element(pointee) {
        Some(_) => Role::Array(resource_count(draft, pointee)?),
        None => Role::Rewritten,
    };
    // To naga, passing an image to a function is reading it.
    let is_passed = draft.selection.passed.contains(&id);
    draft.copy_decorations(id, id, |found| found.is(NonWritable) || found.is(NonReadable) && !is_passed);
    bind(draft, id, id, 0);
    let ty = depth_image(draft, id, draft.types.innermost(pointee)).unwrap_or(inst.type_id());
    draft.add(inst.offset, Op::Variable, &[&[ty, id], inst.operands()].concat());
    draft.editor.tag(role);
    add_root(draft, id, pointee, |draft, sampler_type| {
        let sampler = draft.new_variable(StorageClass::UniformConstant, sampler_type);
        draft.editor.tag(role);
        let shift = draft.source.free_binding;
        bind(draft, sampler, id, shift);
        draft.note(format!("Combined image samplers are split: each sampler's binding is its image's plus {shift}."));
        sampler
    });
    Ok(())
}

/// A type for `variable` if it is compared with a depth. Unless told, naga would not let it be sampled as well.
fn depth_image(draft: &mut Draft, variable: Id, ty: Id) -> Option<Id> {
    let image = draft.module.get::<ImageType>(ty).filter(|_| draft.selection.compared.contains(&variable))?;
    let mut words = image.words[..=ImageType::FORMAT].to_vec();
    words[ImageType::DEPTH] = 1;
    Some(draft.declare(Op::TypeImage, None, &words[image.operands_at()..]))
}

/// With a sampler after each combined parameter.
pub(super) fn function_type(draft: &mut Draft, inst: FunctionType) {
    let mut operands = vec![inst.id(), inst.returns()];
    for &parameter in inst.parameters() {
        operands.push(parameter);
        if draft.op(through_pointer(draft, parameter)) == Op::TypeSampledImage {
            operands.push(draft.declare(Op::TypeSampler, None, &[]));
        }
    }
    draft.add(inst.offset, Op::TypeFunction, &operands);
}

pub(super) fn rewrite_handle<'a>(draft: &mut Draft<'a>, inst: Inst<'a>) -> Result<bool> {
    match inst.op() {
        Op::FunctionParameter => parameter(draft, inst),
        Op::FunctionCall => call(draft, view::Call(inst)).map(|()| true),
        Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain | Op::Image | Op::SampledImage => {
            let Some(&base) = draft.handles.get(&view::Unary(inst).value()) else { return Ok(false) };
            let misfit =
                || Failure::doubtful(format!("the operands of this {} do not fit its type", inst.name()), inst.offset);
            let handle = derive(draft, inst, base).ok_or_else(misfit)?;
            draft.handles.insert(inst.id(), handle);
            Ok(true)
        }
        _ => Ok(false),
    }
}

fn derive(draft: &Draft, inst: Inst, base: Handle) -> Option<Handle> {
    let (ty, base_type) = (inst.type_id(), draft.type_of(view::Unary(inst).value()));
    let image_of = |combined: Id| draft.module.get(combined).map(view::SampledImageType::image);
    match (inst.op(), &inst.operands()[1..]) {
        (Op::Load, _) if ty != base_type && through_pointer(draft, base_type) == ty => Some(base),
        (Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain, []) if ty == base_type => Some(base),
        (Op::AccessChain | Op::InBoundsAccessChain, &[index]) if base.is_array => {
            let element = |resource: Option<Resource>| Some(Resource { index: Some(index), ..resource? });
            let fits = draft.types.array_element(through_pointer(draft, base_type)) == Some(through_pointer(draft, ty));
            fits.then(|| Handle { image: element(base.image), sampler: element(base.sampler), is_array: false })
        }
        (Op::Image, _) if image_of(base_type) == Some(ty) => Some(Handle { sampler: None, ..base }),
        (Op::SampledImage, &[sampler]) if image_of(ty).is_some() && draft.op(base_type) == Op::TypeImage => {
            let sampler =
                draft.handles.get(&sampler).filter(|_| draft.op(draft.type_of(sampler)) == Op::TypeSampler)?;
            Some(Handle { sampler: sampler.sampler, ..base })
        }
        _ => None,
    }
}

fn parameter(draft: &mut Draft, inst: Inst) -> Result<bool> {
    let ty = through_pointer(draft, inst.type_id());
    if !is_handle_type(draft, draft.types.innermost(ty)) {
        return Ok(false);
    }
    if !is_handle_type(draft, ty) {
        return Err(draft.unsupported("naga cannot pass a whole array of images or samplers to a function"));
    }
    draft.copy_code(inst, Role::Verbatim);
    add_root(draft, inst.id(), ty, |draft, sampler_type| draft.value(Op::FunctionParameter, sampler_type, &[]));
    Ok(true)
}

fn call(draft: &mut Draft, inst: view::Call) -> Result<()> {
    let (mut arguments, mut resources) = (Vec::new(), Vec::new());
    for &argument in inst.arguments() {
        let Some(handle) = draft.handles.get(&argument) else {
            arguments.push(usable(draft, argument, inst.0)?);
            continue;
        };
        for resource in handle.image.into_iter().chain(handle.sampler) {
            resources.push((arguments.len(), resource));
            arguments.push(resource.root);
        }
    }
    resources.into_iter().for_each(|(position, resource)| mark_element(draft, position, resource));
    draft.emit(Op::FunctionCall, &[&[inst.type_id(), inst.id(), inst.callee()], &arguments[..]].concat());
    if arguments == inst.arguments() {
        draft.editor.tag(Role::Verbatim);
    }
    Ok(())
}

/// Goes right before the instruction that has `resource` as its operand number `position`.
pub(super) fn mark_element(draft: &mut Draft, position: usize, resource: Resource) {
    if let Some(index) = resource.index {
        draft.value(Op::LogicalNot, draft.type_of(index), &[index]);
        draft.editor.tag(Role::Element(position));
    }
}
