//! Buffers, push constants, and the bindings of all resources.

use super::draft::Draft;
use super::{Role, Target};
use crate::failure::{Failure, Result};
use spvld_spv::annotations::Decorated;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{Id, Inst, limits};

impl Draft<'_> {
    pub fn buffer(&mut self, inst: Inst, mut class: StorageClass, pointee: Id) -> Result<()> {
        use Decoration::*;
        let (id, block) = (inst.word(2), self.types.innermost(pointee));
        let is_kept = |found: Decorated| [NonWritable, Coherent, Volatile].iter().any(|&kind| found.is(kind));
        self.copy_decorations(id, id, is_kept);
        self.bind(id, id, 0);
        let read_only_members = self.module.decorations(block).filter(|found| found.is(NonWritable)).count();
        if read_only_members >= self.module.def(block).map_or(0, |ty| ty.tail(2).len()) {
            self.decorate(id, NonWritable, &[]);
        }
        if class == StorageClass::Uniform && self.module.decoration(block, BufferBlock).is_some() {
            class = StorageClass::StorageBuffer;
        }
        // naga's immediates hold no arrays.
        if class == StorageClass::PushConstant && (self.target == Target::WebGpu || self.relayout.has_array(block)) {
            let binding = self.spare_binding();
            self.push_binding = Some(binding);
            self.note(format!("The push constants become a read-only storage buffer at set 0, binding {binding}."));
            self.decorate(id, DescriptorSet, &[0]);
            self.decorate(id, Binding, &[binding]);
            self.decorate(id, NonWritable, &[]);
            class = StorageClass::StorageBuffer;
        }
        let ty = match self.relaid_variable(id, pointee) {
            Some(twin) => self.pointer_type(StorageClass::StorageBuffer, twin),
            None => inst.word(1),
        };
        self.globals.push(inst.offset, Op::Variable, &[&[ty, id, class as u32], inst.tail(4)].concat());
        if block != pointee {
            let count = self.resource_count(pointee)?;
            self.globals.cast(Role::Array(count));
        }
        Ok(())
    }

    /// Gives `id` the descriptor slot of the real `of`, with `shift` added to its binding.
    pub fn bind(&mut self, id: Id, of: Id, shift: u32) {
        let number = |kind| self.module.decoration(of, kind).map(|found| found.value());
        let Some((set, binding)) = number(Decoration::DescriptorSet).zip(number(Decoration::Binding)) else { return };
        let mut binding = binding.saturating_add(shift);
        if !self.slots.insert((set, binding)) {
            self.has_aliases = true;
            self.note("Variables that share a descriptor slot get bindings of their own, as WebGPU demands.");
            binding = self.spare_binding();
        }
        self.decorate(id, Decoration::DescriptorSet, &[set]);
        self.decorate(id, Decoration::Binding, &[binding]);
    }

    /// One above those of the module, and of the samplers that are split off.
    pub fn spare_binding(&mut self) -> u32 {
        self.spare_bindings += 1;
        self.source.free_binding.saturating_mul(2).saturating_add(self.spare_bindings - 1)
    }

    /// The length of an array of descriptors, or 0 for a runtime array.
    pub fn resource_count(&self, array: Id) -> Result<u32> {
        if self.types.element(array) != Some(self.types.innermost(array)) {
            return Err(self.unsupported("naga has no arrays of arrays of resources"));
        }
        let count = self.types.array_length(array).unwrap_or(0);
        let too_many = || Failure::too_large("an array has too many resources", self.origin);
        u32::try_from(count).ok().filter(|&count| count as usize <= limits::MAX_FOLDED_PARTS).ok_or_else(too_many)
    }
}
