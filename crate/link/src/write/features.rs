//! The capabilities and extensions of the result.

use super::unused::{self, Doubts};
use crate::graph::{Graph, Input};
use crate::linked::Plan;
use crate::prepare::header::Header;
use hashbrown::HashSet;
use spvld_analysis::Capabilities;
use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::{AddressingModel, Capability, ExecutionMode};
use spvld_spv::{Enumerant, Inst, Section, Version, view};

/// The instruction that first declared something, unless the link added it.
type Declared<'a> = Option<(Input<'a>, Inst<'a>)>;

#[derive(Default)]
pub struct Features<'a> {
    pub capabilities: Vec<(Enumerant<Capability>, Declared<'a>)>,
    pub extensions: Vec<(&'a [u8], Declared<'a>)>,
    enabled: Capabilities,
    extension_names: HashSet<&'a [u8]>,
    /// What a stage needs, whether or not an instruction shows it.
    supplied: Vec<Capability>,
    mode_needs: Vec<&'static Requirements>,
}

const LINKAGE_CAPABILITIES: [&str; 2] = ["Linkage", "WeakLinkageAMD"];
const LINKAGE_EXTENSIONS: [&[u8]; 2] = [b"SPV_KHR_linkonce_odr", b"SPV_AMD_weak_linkage"];

impl<'a> Features<'a> {
    pub fn unite(graph: &'a Graph, Header { version, addressing, memory }: Header) -> Self {
        let mut features = Self::default();
        for input in graph.inputs() {
            for declared in input.unit.capabilities() {
                features.add_capability(declared.kind(), Some((input, declared.0)));
            }
            for declared in input.unit.directives::<view::Extension>(Section::Extensions) {
                features.add_extension(declared.text(), Some((input, declared.0)));
            }
        }
        let stages = graph.inputs().flat_map(|input| input.unit.entry_points()).map(|entry| entry.model().entry());
        let needs = [memory.entry(), addressing.entry()].into_iter().chain(stages).flatten().map(|it| it.requires);
        for need in needs.chain(graph.inputs().flat_map(|input| input.unit.needs.iter().copied())) {
            features.satisfy(need, version);
        }
        features
    }

    /// `links` says whether the result has a linkage decoration or lacks an entry point.
    pub fn settle_linkage(&mut self, links: bool) {
        if links {
            self.add_capability(Capability::Linkage.into(), None);
        } else {
            self.capabilities.retain(|(capability, _)| !LINKAGE_CAPABILITIES.contains(&capability.name()));
            self.extensions.retain(|(name, _)| !LINKAGE_EXTENSIONS.contains(name));
        }
    }

    /// Adds the first of `any_of`, with its extension, unless one is there. A stage needs it, though no instruction says so.
    pub fn supply(&mut self, any_of: &[Capability], version: Version) {
        self.supplied.extend(any_of);
        let numbers: Vec<_> = any_of.iter().map(|&capability| capability as u32).collect();
        if !self.enabled.satisfy(&numbers) {
            let chosen = Enumerant::from(any_of[0]);
            self.add_capability(chosen, None);
            if let Some(entry) = chosen.entry() {
                self.provide_extension(entry.requires, version);
            }
        }
    }

    /// Adds what an execution mode needs that the link adds.
    pub fn supply_mode(&mut self, mode: ExecutionMode, version: Version) {
        let Some(entry) = Enumerant::from(mode).entry() else { return };
        self.satisfy(entry.requires, version);
        self.mode_needs.push(entry.requires);
    }

    /// Drops what nothing in the result needs, and with buffer addresses their addressing model.
    pub fn trim(&mut self, plan: &Plan, header: &mut Header) {
        let declared = self.capabilities.iter().map(|declared| declared.0.word());
        let mut doubts = Doubts::new(declared, self.extensions.iter().map(|declared| declared.0));
        doubts.keep(&self.supplied);
        self.mode_needs.iter().for_each(|need| doubts.keep_one(need));
        unused::search(plan, &mut doubts);
        if doubts.about_any(&[Capability::PhysicalStorageBufferAddresses])
            && header.addressing == AddressingModel::PhysicalStorageBuffer64
        {
            header.addressing = AddressingModel::Logical.into();
        }
        self.extensions.retain(|(name, _)| !doubts.extensions.contains(name));
        self.extension_names.retain(|name| !doubts.extensions.contains(name));
        let is_unused = |capability: Enumerant<Capability>| doubts.capabilities.contains(&capability.word());
        let mut dropped: Vec<_> = self.capabilities.extract_if(.., |declared| is_unused(declared.0)).collect();
        self.enabled = Capabilities::default();
        self.capabilities.iter().for_each(|declared| self.enabled.add(declared.0));
        // What only a dropped capability implied, as `Geometry` does `Shader`, must now be declared.
        while let Some((capability, from)) = dropped.pop() {
            let implied = unused::requirements(capability.word()).flat_map(|it| it.capabilities);
            for implied in implied.map(|&number| Enumerant::new(number)) {
                if is_unused(implied) {
                    dropped.push((implied, from));
                } else if !self.enabled.satisfy(&[implied.word()]) {
                    self.add_capability(implied, from);
                    unused::requirements(implied.word()).for_each(|it| self.provide_extension(it, header.version));
                }
            }
        }
    }

    fn add_capability(&mut self, capability: Enumerant<Capability>, from: Declared<'a>) {
        if self.capabilities.iter().all(|declared| declared.0 != capability) {
            self.capabilities.push((capability, from));
            self.enabled.add(capability);
        }
    }

    fn add_extension(&mut self, name: &'a [u8], from: Declared<'a>) {
        if self.extension_names.insert(name) {
            self.extensions.push((name, from));
        }
    }

    fn satisfy(&mut self, need: &Requirements, version: Version) {
        if !self.enabled.satisfy(need.capabilities) {
            let mut choices = need.capabilities.iter().map(|&number| Enumerant::new(number));
            let chosen = choices.find(|it| !it.name().ends_with("NV")).unwrap_or(Enumerant::new(need.capabilities[0]));
            self.add_capability(chosen, None);
            if let Some(capability) = chosen.entry() {
                self.provide_extension(capability.requires, version);
            }
        }
        self.provide_extension(need, version);
    }

    fn provide_extension(&mut self, need: &Requirements, version: Version) {
        let is_core = need.first_version.is_some_and(|first| first <= version);
        let is_declared = need.extensions.iter().any(|name| self.extension_names.contains(name.as_bytes()));
        if let Some(name) = need.extensions.first().filter(|_| !is_core && !is_declared) {
            self.add_extension(name.as_bytes(), None);
        }
    }
}
