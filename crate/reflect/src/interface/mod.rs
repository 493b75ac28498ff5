//! What each entry point takes and gives, and where stages disagree.
//!
//! It takes invalid modules too, and then answers as far as it can.

mod blocks;
mod byte_map;
mod entry;
mod findings;
mod model;
mod resources;
mod spelling;
mod stages;
mod text;

pub use byte_map::{ByteMap, Run, RunKind};

pub use model::*;

use spvld_analysis::Analysis;
use spvld_spv::{Diagnostic, Id, Object};

/// The interfaces of all entry points. Places are in `object`, as input 0.
pub fn interface(object: &Object) -> Interface {
    interface_with(object, &Analysis::new(&object.module))
}

/// For a caller that has analysed the module already.
pub fn interface_with(object: &Object, analysis: &Analysis) -> Interface {
    let mut reflector = entry::Reflector::new(object, analysis);
    let entry_points: Vec<_> = object.module.entry_points().map(|entry| reflector.entry_point(entry)).collect();
    let unused_descriptors = reflector.unused_descriptors(&entry_points);
    let specialization_constants = reflector.specialization_constants(object.module.module_level());
    let mut interface =
        Interface { entry_points, unused_descriptors, specialization_constants, ..Interface::default() };
    interface.blocks = blocks::describe(&reflector, interface.block_roots());
    let pairing = stages::connect(&interface.entry_points);
    interface.connections = pairing.connections;
    interface.findings = findings::find(object, &interface, pairing.stopped_at);
    interface
}

impl Interface {
    /// The findings, to be shown beside other diagnostics.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.findings.iter().map(|finding| finding.diagnostic.clone())
    }

    pub fn block(&self, id: Id) -> Option<&Block> {
        self.blocks.binary_search_by_key(&id, |block| block.id).ok().map(|index| &self.blocks[index])
    }

    fn block_roots(&self) -> Vec<Id> {
        let unused = self.unused_descriptors.iter().filter_map(|descriptor| descriptor.block);
        self.entry_points.iter().flat_map(EntryPoint::blocks).chain(unused).collect()
    }
}

impl EntryPoint {
    /// The types of its buffers and push constants.
    pub fn blocks(&self) -> impl Iterator<Item = Id> {
        let buffers = self.descriptors.iter().filter_map(|descriptor| descriptor.block);
        buffers.chain(self.push_constants.iter().chain(&self.payloads).filter_map(|variable| variable.block))
    }

    /// Such as ``Fragment `main` ``.
    pub fn title(&self) -> String {
        format!("{} `{}`", self.stage, spelling::short(&self.name))
    }
}

/// Sizes that only a damaged module has stay numbers that JavaScript can hold.
fn clamp(size: u64) -> u32 {
    size.try_into().unwrap_or(u32::MAX)
}
