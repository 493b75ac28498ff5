//! Descriptors, other variables that are not inputs or outputs, and specialization constants.

use super::clamp;
use super::entry::Reflector;
use super::model::*;
use spvld_analysis::{Scalar, Type};
use spvld_spv::spirv::ImageFormat;
use spvld_spv::view;
use spvld_spv::view::ImageType;

use hashbrown::HashSet;
use spvld_spv::spirv::{Decoration, Dim, Op, StorageClass};
use spvld_spv::{Id, Inst};

const ACCESS: [(Decoration, &str); 2] = [(Decoration::NonWritable, "readonly"), (Decoration::NonReadable, "writeonly")];

/// A `VkDescriptorType`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    Tensor,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::SampledImage => "sampled_image",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure_khr",
            Self::Tensor => "tensor_arm",
        }
    }
}

impl Reflector<'_> {
    /// `None` for a variable that no descriptor backs.
    pub fn descriptor(&self, variable: view::Variable, used: bool) -> Option<Descriptor> {
        let (id, whole) = (variable.id(), self.types.held_by(variable)?);
        let resource = self.types.get(whole.innermost)?;
        let kind = self.descriptor_kind(variable, resource)?;
        Some(Descriptor {
            id,
            name: self.variable_name(id, resource.id),
            ty: self.spelling.ty(whole.id),
            set: self.module.decoration_value(id, Decoration::DescriptorSet),
            binding: self.module.decoration_value(id, Decoration::Binding),
            kind: kind.name(),
            count: clamp(whole.innermost_count),
            block: (resource.op == Op::TypeStruct).then_some(resource.id),
            qualifiers: self.qualifiers(id, resource),
            used,
            shape: self.layouts.of(resource.id),
            is_combined: kind == Kind::CombinedImageSampler,
            is_half: matches!(kind, Kind::Sampler | Kind::SampledImage),
        })
    }

    /// By Vulkan's table "Shader Resource and Descriptor Type Correspondence".
    fn descriptor_kind(&self, variable: view::Variable, resource: &Type) -> Option<Kind> {
        match variable.storage().known()? {
            StorageClass::StorageBuffer => return Some(Kind::StorageBuffer),
            StorageClass::Uniform if resource.block == Some(Decoration::BufferBlock) => {
                return Some(Kind::StorageBuffer);
            }
            StorageClass::Uniform => return Some(Kind::UniformBuffer),
            StorageClass::UniformConstant => {}
            _ => return None,
        }
        let image = self.module.image_type(resource.id);
        let is_storage = resource.op == Op::TypeImage && image.is_some_and(|image| image.sampled() == 2);
        Some(match (resource.op, image.and_then(|image| image.dim().known())) {
            (_, Some(Dim::DimBuffer)) if is_storage => Kind::StorageTexelBuffer,
            (_, Some(Dim::DimBuffer)) => Kind::UniformTexelBuffer,
            (Op::TypeSampledImage, _) => Kind::CombinedImageSampler,
            (_, Some(Dim::DimSubpassData)) => Kind::InputAttachment,
            _ if is_storage => Kind::StorageImage,
            (Op::TypeImage, _) => Kind::SampledImage,
            (Op::TypeSampler, _) => Kind::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => Kind::AccelerationStructure,
            (Op::TypeTensorARM, _) => Kind::Tensor,
            _ => return None,
        })
    }

    fn qualifiers(&self, variable: Id, resource: &Type) -> Vec<String> {
        let has = |kind| self.module.has_decoration(variable, kind) || self.all_members_have(resource.id, kind);
        let mut all: Vec<String> =
            ACCESS.into_iter().filter(|&(kind, _)| has(kind)).map(|(_, name)| name.into()).collect();
        let format = resource.inst.view().map(ImageType::format).filter(|&format| format != ImageFormat::Unknown);
        all.extend(format.map(|format| format.name().to_ascii_lowercase()));
        let attachment = self.module.decoration_value(variable, Decoration::InputAttachmentIndex);
        all.extend(attachment.map(|index| format!("attachment {index}")));
        all
    }

    fn all_members_have(&self, block: Id, kind: Decoration) -> bool {
        let mut known = self.shared_by_members.borrow_mut();
        *known.entry((block, kind)).or_insert_with(|| self.types.all_members_have(block, kind))
    }

    pub fn unused_descriptors(&self, entry_points: &[EntryPoint]) -> Vec<Descriptor> {
        if entry_points.iter().any(|entry| entry.truncated) {
            return Vec::new();
        }
        let reached: HashSet<Id> = entry_points.iter().flat_map(|entry| &entry.descriptors).map(|it| it.id).collect();
        let others = self.module.all::<view::Variable>().filter(|variable| !reached.contains(&variable.id()));
        others.filter_map(|variable| self.descriptor(variable, false)).collect()
    }

    pub fn variable(&self, variable: view::Variable, used: bool) -> Variable {
        let (id, class) = (variable.id(), variable.storage().known());
        let ty = variable.pointee(self.module).unwrap_or(variable.type_id());
        let is_laid_out = matches!(class, Some(StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR));
        Variable {
            id,
            name: self.variable_name(id, ty),
            ty: self.spelling.ty(ty),
            storage_class: variable.storage().name(),
            location: self.module.decoration_value(id, Decoration::Location),
            block: (is_laid_out && self.module.op_of(ty) == Op::TypeStruct).then_some(ty),
            used,
        }
    }

    /// Those among `globals` that have a SpecId, sorted by it.
    pub fn specialization_constants<'i>(&self, globals: impl Iterator<Item = Inst<'i>>) -> Vec<SpecializationConstant> {
        let describe = |inst: Inst| {
            let (ty, id) = (inst.type_id(), inst.id());
            let spec_id = self.module.decoration_value(id, Decoration::SpecId)?;
            let default = Scalar::of(self.module, ty)?.show(self.types.constants.scalar(id)?);
            Some(SpecializationConstant {
                id,
                spec_id,
                name: self.spelling.name(id),
                ty: self.spelling.ty(ty),
                default,
            })
        };
        let mut all: Vec<_> = globals.filter(|inst| inst.is_specializable()).filter_map(describe).collect();
        all.sort_by_key(|constant| constant.spec_id);
        all
    }

    /// A GLSL block without an instance name is known by its type's.
    fn variable_name(&self, variable: Id, ty: Id) -> String {
        let of_block = || self.spelling.declared(ty).filter(|_| self.module.op_of(ty) == Op::TypeStruct);
        self.spelling.declared(variable).or_else(of_block).unwrap_or_else(|| self.spelling.name(variable))
    }
}
