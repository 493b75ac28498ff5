//! Descriptors, other variables that are not inputs or outputs, and specialization constants.

use super::clamp;
use super::entry::Reflector;
use super::model::*;
use crate::Scalar;
use crate::reach::is_specializable;
use hashbrown::HashSet;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Decoration, Dim, Op, StorageClass};
use spvld_spv::{Id, Inst};

const ACCESS: [(Decoration, &str); 2] = [(Decoration::NonWritable, "readonly"), (Decoration::NonReadable, "writeonly")];

impl Reflector<'_> {
    /// `None` for a variable that no descriptor backs.
    pub fn descriptor(&self, variable: Inst, used: bool) -> Option<Descriptor> {
        let (id, whole) = (variable.word(2), self.types.pointee(variable)?);
        let resource = self.object.module.def(self.types.innermost(whole))?;
        let kind = self.descriptor_kind(variable, resource)?;
        let levels = std::iter::successors(Some(whole), |&ty| self.types.element(ty));
        let lengths = levels.take(32).take_while(|&ty| ty != resource.word(1)).map(|ty| self.types.array_length(ty));
        Some(Descriptor {
            id,
            name: self.variable_name(id, resource.word(1)),
            ty: self.object.type_name(whole),
            set: self.decoration(id, Decoration::DescriptorSet),
            binding: self.decoration(id, Decoration::Binding),
            kind,
            count: clamp(lengths.fold(1, |count, length| length.unwrap_or(0).saturating_mul(count))),
            block: (resource.op() == Op::TypeStruct).then(|| resource.word(1)),
            qualifiers: self.qualifiers(id, resource),
            used,
            shape: self.types.facts(resource.word(1)).laid_out_shape,
        })
    }

    /// By Vulkan's table "Shader Resource and Descriptor Type Correspondence".
    fn descriptor_kind(&self, variable: Inst, resource: Inst) -> Option<&'static str> {
        let is_buffer_block = || self.decoration(resource.word(1), Decoration::BufferBlock).is_some();
        let is_texels = |image: Inst| image.word(3) == Dim::DimBuffer as u32;
        Some(match (StorageClass::from_u32(variable.word(3))?, resource.op()) {
            (StorageClass::StorageBuffer, _) => "storage_buffer",
            (StorageClass::Uniform, _) if is_buffer_block() => "storage_buffer",
            (StorageClass::Uniform, _) => "uniform_buffer",
            (StorageClass::UniformConstant, op) => match op {
                Op::TypeSampler => "sampler",
                Op::TypeSampledImage if is_texels(self.object.module.def(resource.word(2))?) => "uniform_texel_buffer",
                Op::TypeSampledImage => "combined_image_sampler",
                Op::TypeImage if resource.word(3) == Dim::DimSubpassData as u32 => "input_attachment",
                Op::TypeImage => match (is_texels(resource), resource.word(7) == 2) {
                    (true, true) => "storage_texel_buffer",
                    (true, false) => "uniform_texel_buffer",
                    (false, true) => "storage_image",
                    (false, false) => "sampled_image",
                },
                Op::TypeAccelerationStructureKHR => "acceleration_structure_khr",
                Op::TypeTensorARM => "tensor_arm",
                _ => return None,
            },
            _ => return None,
        })
    }

    fn qualifiers(&self, variable: Id, resource: Inst) -> Vec<String> {
        let member_count = if resource.op() == Op::TypeStruct { resource.tail(2).len() } else { 0 };
        let is_on_all_members = |kind| {
            let decorated = self.object.module.decorations(resource.word(1)).filter(|found| found.is(kind));
            member_count > 0 && decorated.count() >= member_count
        };
        let has = |kind| self.decoration(variable, kind).is_some() || is_on_all_members(kind);
        let mut all: Vec<String> =
            ACCESS.into_iter().filter(|&(kind, _)| has(kind)).map(|(_, name)| name.into()).collect();
        if resource.op() == Op::TypeImage && resource.word(8) != 0 {
            all.push(EnumId::IMAGE_FORMAT.name_of(resource.word(8)).to_ascii_lowercase());
        }
        let attachment = self.decoration(variable, Decoration::InputAttachmentIndex);
        all.extend(attachment.map(|index| format!("attachment {index}")));
        all
    }

    pub fn unused_descriptors(&self, entry_points: &[EntryPoint]) -> Vec<Descriptor> {
        if entry_points.iter().any(|entry| entry.truncated) {
            return Vec::new();
        }
        let reached: HashSet<Id> = entry_points.iter().flat_map(|entry| &entry.descriptors).map(|it| it.id).collect();
        let others = self.object.module.module_level().filter(|it| it.is_variable() && !reached.contains(&it.word(2)));
        others.filter_map(|variable| self.descriptor(variable, false)).collect()
    }

    pub fn variable(&self, variable: Inst, used: bool) -> Variable {
        let (id, class) = (variable.word(2), StorageClass::from_u32(variable.word(3)));
        let ty = self.types.pointee(variable).unwrap_or(variable.word(1));
        let is_laid_out = matches!(class, Some(StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR));
        Variable {
            id,
            name: self.variable_name(id, ty),
            ty: self.object.type_name(ty),
            storage_class: EnumId::STORAGE_CLASS.name_of(variable.word(3)),
            location: self.decoration(id, Decoration::Location),
            block: (is_laid_out && self.types.op(ty) == Op::TypeStruct).then_some(ty),
            used,
        }
    }

    /// Those among `globals` that have a SpecId, sorted by it.
    pub fn specialization_constants<'i>(&self, globals: impl Iterator<Item = Inst<'i>>) -> Vec<SpecializationConstant> {
        let describe = |inst: Inst| {
            let (ty, id) = (inst.word(1), inst.word(2));
            let spec_id = self.decoration(id, Decoration::SpecId)?;
            let default = Scalar::of(&self.object.module, ty)?.show(self.types.constants.scalar(id)?);
            Some(SpecializationConstant { id, spec_id, name: self.name(id), ty: self.object.type_name(ty), default })
        };
        let mut all: Vec<_> = globals.filter(|&inst| is_specializable(inst)).filter_map(describe).collect();
        all.sort_by_key(|constant| constant.spec_id);
        all
    }

    /// A GLSL block without an instance name is known by its type's.
    fn variable_name(&self, variable: Id, ty: Id) -> String {
        let of_block = || self.object.module.name(ty).filter(|_| self.types.op(ty) == Op::TypeStruct);
        let name = self.object.module.name(variable).or_else(of_block);
        name.map_or_else(|| self.name(variable), Into::into)
    }

    fn decoration(&self, id: Id, kind: Decoration) -> Option<u32> {
        self.object.module.decoration(id, kind).map(|found| found.value())
    }
}
