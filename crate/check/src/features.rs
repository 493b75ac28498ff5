//! The capabilities, extensions and models that a module declares.

use hashbrown::HashSet;
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::{Inst, Module};

pub struct Features<'a> {
    /// With those that they imply.
    capabilities: HashSet<u32>,
    extensions: HashSet<&'a [u8]>,
    pub memory_model: Option<Inst<'a>>,
    /// A fragment, whose capabilities the link supplies.
    pub are_open: bool,
}

impl<'a> Features<'a> {
    pub fn new(module: &'a Module, is_link_input: bool) -> Self {
        let (mut pending, mut extensions, mut memory_model) = (Vec::new(), HashSet::new(), None);
        for inst in module.module_level() {
            match inst.op() {
                Op::Capability => pending.push(inst.word(1)),
                Op::ConditionalCapabilityINTEL => pending.push(inst.word(2)),
                Op::Extension => drop(extensions.insert(inst.string_bytes(1))),
                Op::ConditionalExtensionINTEL => drop(extensions.insert(inst.string_bytes(2))),
                Op::MemoryModel => memory_model = memory_model.or(Some(inst)),
                _ => {}
            }
        }
        let mut capabilities = HashSet::new();
        while let Some(capability) = pending.pop() {
            if capabilities.insert(capability) {
                pending.extend(EnumId::CAPABILITY.get(capability).into_iter().flat_map(|it| it.requires.capabilities));
            }
        }
        let features = Self { capabilities, extensions, memory_model, are_open: false };
        Self { are_open: is_link_input && !(features.has_base() && memory_model.is_some()), ..features }
    }

    /// Whether the module says that it is a shader or a kernel.
    pub fn has_base(&self) -> bool {
        self.has(Capability::Shader as u32) || self.has(Capability::Kernel as u32)
    }

    pub fn has(&self, capability: u32) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Whether the module may use what `capability` enables.
    pub fn allows(&self, capability: u32) -> bool {
        self.are_open || self.has(capability)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name.as_bytes())
    }

    pub fn allows_extension(&self, name: &str) -> bool {
        self.are_open || self.has_extension(name)
    }
}
