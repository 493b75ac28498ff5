//! The capabilities, extensions and models that a module declares.

use hashbrown::HashSet;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::{Enumerant, Module, view};

/// Capabilities, with those that they imply.
#[derive(Default)]
pub struct Capabilities(HashSet<u32>);

impl Capabilities {
    pub fn add(&mut self, capability: Enumerant<Capability>) {
        if self.0.insert(capability.word()) {
            let implied = capability.entry().into_iter().flat_map(|entry| entry.requires.capabilities);
            implied.for_each(|&implied| self.add(Enumerant::new(implied)));
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.0.contains(&(capability as u32))
    }

    /// Whether these satisfy a list of the grammar's.
    pub fn satisfy(&self, any_of: &[u32]) -> bool {
        any_of.is_empty() || any_of.iter().any(|capability| self.0.contains(capability))
    }
}

#[derive(Default)]
pub struct Features<'a> {
    pub capabilities: Capabilities,
    extensions: HashSet<&'a [u8]>,
    pub models: Option<view::Models<'a>>,
}

impl<'a> Features<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut features = Self::default();
        for inst in module.module_level() {
            match inst.op() {
                Op::Capability => features.capabilities.add(view::Capability(inst).kind()),
                Op::ConditionalCapabilityINTEL => features.capabilities.add(view::ConditionalCapability(inst).kind()),
                Op::Extension => _ = features.extensions.insert(view::Extension(inst).text()),
                Op::ConditionalExtensionINTEL => _ = features.extensions.insert(view::Text(inst).bytes()),
                Op::MemoryModel => _ = features.models.get_or_insert(view::Models(inst)),
                _ => {}
            }
        }
        features
    }

    /// Whether the module says that it is a shader or a kernel.
    pub fn has_base(&self) -> bool {
        self.capabilities.has(Capability::Shader) || self.capabilities.has(Capability::Kernel)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name.as_bytes())
    }
}
