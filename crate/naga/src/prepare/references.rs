//! Buffer references, which naga lacks. Each becomes two words of plain data, and nothing is reached through it.

use super::draft::{Draft, Numeric};
use spvld_spv::spirv::{Op, StorageClass};
use spvld_spv::{Id, Inst};

pub(super) fn is_reference_type(inst: Inst) -> bool {
    inst.op() == Op::TypePointer && inst.word(2) == StorageClass::PhysicalStorageBuffer as u32
}

impl Draft<'_> {
    /// Ahead of all other types, since a struct may name one before its declaration.
    pub fn declare_references(&mut self) {
        for &reference in &self.selection.references {
            self.origin = reference.offset;
            self.stand_in_for("buffer references");
            let word = self.numeric_type(Numeric::UINT);
            self.globals.push(reference.offset, Op::TypeVector, &[reference.word(1), word, 2]);
        }
    }

    pub fn is_reference(&self, value: Id) -> bool {
        !self.selection.references.is_empty() && self.module.type_of(value).is_some_and(is_reference_type)
    }

    /// Whether `inst` does more with a reference than to move it.
    pub fn follows_reference(&self, inst: Inst) -> bool {
        use Op::*;
        match inst.op() {
            _ if self.selection.references.is_empty() => false,
            Load => self.is_reference(inst.word(3)),
            Store => self.is_reference(inst.word(1)),
            Function | FunctionParameter | FunctionCall | ReturnValue | Variable | Phi | Undef => false,
            CompositeConstruct | CompositeExtract | CompositeInsert | CopyObject | CopyLogical => false,
            _ => self.module.uses(inst).map(|(_, id)| id).chain(inst.result()).any(|id| self.is_reference(id)),
        }
    }
}
