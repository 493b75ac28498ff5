//! Images and samplers. Each use names its variable or parameter directly, and combined ones are split.
//!
//! naga's reader handles arrays of them only for plain sampling. So the copy declares one element, and marks the
//! index before each use for [`crate::mend`] to put back.

use super::Role;
use super::draft::Draft;
use crate::failure::{Failure, Result};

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

impl<'a> Draft<'a> {
    fn is_handle_type(&self, ty: Id) -> bool {
        matches!(self.op(ty), Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)
    }

    pub fn handle_array_element(&self, ty: Id) -> Option<Id> {
        self.types.element(ty).filter(|&element| self.is_handle_type(element))
    }

    /// `ty`, or what it points to.
    fn through_pointer(&self, ty: Id) -> Id {
        self.module.def(ty).filter(|ty| ty.op() == Op::TypePointer).map_or(ty, |pointer| pointer.word(3))
    }

    /// Records `id` as a root of type `ty`. `new_sampler` declares the other half of a combined one.
    fn add_root(&mut self, id: Id, ty: Id, new_sampler: impl FnOnce(&mut Self, Id) -> Id) {
        let resource = |root| Some(Resource { root, index: None });
        let (image, sampler) = match self.op(self.types.innermost(ty)) {
            Op::TypeImage => (resource(id), None),
            Op::TypeSampler => (None, resource(id)),
            Op::TypeSampledImage => {
                let sampler_type = self.declare(Op::TypeSampler, None, &[]);
                let sampler = new_sampler(self, sampler_type);
                let name = self.source.object.name_of(id).map_or("sampler".into(), |name| format!("{name}_sampler"));
                self.name(sampler, &name);
                (resource(id), resource(sampler))
            }
            _ => return,
        };
        self.handles.insert(id, Handle { image, sampler, is_array: self.types.element(ty).is_some() });
    }

    pub fn handle_variable(&mut self, inst: Inst, pointee: Id) -> Result<()> {
        use Decoration::*;
        let id = inst.word(2);
        if !self.is_handle_type(self.types.innermost(pointee)) {
            return Err(self.unsupported("naga takes only images and samplers in UniformConstant storage"));
        }
        let role = match self.types.element(pointee) {
            Some(_) => Role::Array(self.resource_count(pointee)?),
            None => Role::Rewritten,
        };
        // To naga, passing an image to a function is reading it.
        let is_passed = self.selection.passed.contains(&id);
        self.copy_decorations(id, id, |found| found.is(NonWritable) || found.is(NonReadable) && !is_passed);
        self.bind(id, id, 0);
        let ty = self.depth_image(id, self.types.innermost(pointee)).unwrap_or(inst.word(1));
        self.globals.push(inst.offset, Op::Variable, &[&[ty], inst.tail(2)].concat());
        self.globals.cast(role);
        self.add_root(id, pointee, |draft, sampler_type| {
            let sampler = draft.new_variable(StorageClass::UniformConstant, sampler_type);
            draft.globals.cast(role);
            let shift = draft.source.free_binding;
            draft.bind(sampler, id, shift);
            draft.note(format!(
                "Combined image samplers are split: each sampler's binding is its image's plus {shift}."
            ));
            sampler
        });
        Ok(())
    }

    /// A type for `variable` if it is compared with a depth. Unless told, naga would not let it be sampled as well.
    fn depth_image(&mut self, variable: Id, ty: Id) -> Option<Id> {
        let image =
            self.module.def(ty).filter(|ty| ty.op() == Op::TypeImage && self.selection.compared.contains(&variable))?;
        Some(self.declare(Op::TypeImage, None, &[&image.words[2..4], &[1], &image.words[5..9]].concat()))
    }

    /// With a sampler after each combined parameter.
    pub fn function_type(&mut self, inst: Inst) {
        let mut operands = inst.words[1..3].to_vec();
        for &parameter in inst.tail(3) {
            operands.push(parameter);
            if self.op(self.through_pointer(parameter)) == Op::TypeSampledImage {
                operands.push(self.declare(Op::TypeSampler, None, &[]));
            }
        }
        self.globals.push(inst.offset, Op::TypeFunction, &operands);
    }

    pub fn rewrite_handle(&mut self, inst: Inst<'a>) -> Result<bool> {
        match inst.op() {
            Op::FunctionParameter => self.parameter(inst),
            Op::FunctionCall => self.call(inst).map(|()| true),
            Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain | Op::Image | Op::SampledImage => {
                let Some(&base) = self.handles.get(&inst.word(3)) else { return Ok(false) };
                let misfit = || {
                    Failure::doubtful(format!("the operands of this {} do not fit its type", inst.name()), inst.offset)
                };
                let handle = self.derive(inst, base).ok_or_else(misfit)?;
                self.handles.insert(inst.word(2), handle);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn derive(&self, inst: Inst, base: Handle) -> Option<Handle> {
        let (ty, base_type) = (inst.word(1), self.type_of(inst.word(3)));
        let image_of =
            |combined: Id| self.module.def(combined).filter(|it| it.op() == Op::TypeSampledImage).map(|it| it.word(2));
        match (inst.op(), inst.tail(4)) {
            (Op::Load, _) if ty != base_type && self.through_pointer(base_type) == ty => Some(base),
            (Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain, []) if ty == base_type => Some(base),
            (Op::AccessChain | Op::InBoundsAccessChain, &[index]) if base.is_array => {
                let element = |resource: Option<Resource>| Some(Resource { index: Some(index), ..resource? });
                let fits = self.types.element(self.through_pointer(base_type)) == Some(self.through_pointer(ty));
                fits.then(|| Handle { image: element(base.image), sampler: element(base.sampler), is_array: false })
            }
            (Op::Image, _) if image_of(base_type) == Some(ty) => Some(Handle { sampler: None, ..base }),
            (Op::SampledImage, &[sampler]) if image_of(ty).is_some() && self.op(base_type) == Op::TypeImage => {
                let sampler =
                    self.handles.get(&sampler).filter(|_| self.op(self.type_of(sampler)) == Op::TypeSampler)?;
                Some(Handle { sampler: sampler.sampler, ..base })
            }
            _ => None,
        }
    }

    fn parameter(&mut self, inst: Inst) -> Result<bool> {
        let ty = self.through_pointer(inst.word(1));
        if !self.is_handle_type(self.types.innermost(ty)) {
            return Ok(false);
        }
        if !self.is_handle_type(ty) {
            return Err(self.unsupported("naga cannot pass a whole array of images or samplers to a function"));
        }
        self.code.copy(inst, Role::Verbatim);
        self.add_root(inst.word(2), ty, |draft, sampler_type| draft.value(Op::FunctionParameter, sampler_type, &[]));
        Ok(true)
    }

    fn call(&mut self, inst: Inst) -> Result<()> {
        let (mut arguments, mut resources) = (Vec::new(), Vec::new());
        for &argument in inst.tail(4) {
            let Some(handle) = self.handles.get(&argument) else {
                arguments.push(self.usable(argument, inst)?);
                continue;
            };
            for resource in handle.image.into_iter().chain(handle.sampler) {
                resources.push((arguments.len(), resource));
                arguments.push(resource.root);
            }
        }
        resources.into_iter().for_each(|(position, resource)| self.mark_element(position, resource));
        self.emit(Op::FunctionCall, &[&inst.words[1..4], &arguments].concat());
        if arguments == inst.tail(4) {
            self.code.cast(Role::Verbatim);
        }
        Ok(())
    }

    /// Goes right before the instruction that has `resource` as its operand number `position`.
    pub fn mark_element(&mut self, position: usize, resource: Resource) {
        if let Some(index) = resource.index {
            self.value(Op::LogicalNot, self.type_of(index), &[index]);
            self.code.cast(Role::Element(position));
        }
    }
}
