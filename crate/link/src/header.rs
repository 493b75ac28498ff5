//! The version, models, capabilities and extensions of the result.

use crate::graph::{Graph, Input};
use crate::report::Report;
use crate::unit::Unit;
use crate::{NewEntry, Options, codes};
use hashbrown::HashSet;
use spvld_spv::grammar::{EnumId, Requirements};
use spvld_spv::spirv::{AddressingModel, Capability, MemoryModel, Op};
use spvld_spv::{Action, Api, Diagnostic, Inst, Place, Section, Version};
use std::sync::Arc;

/// The highest version that an object states, or that an object with none needs.
pub fn choose_version(units: &[Arc<Unit>], options: &Options, report: &mut Report) -> Version {
    let stated = units.iter().filter(|unit| !unit.object.version_is_open).map(|unit| unit.module().version()).max();
    let assumed =
        || options.target_env.map(|env| env.version).or(units.iter().map(|unit| unit.module().version()).max());
    let floor = stated.or_else(assumed).unwrap_or(Version::LATEST);
    let mut version = options.entries.iter().map(NewEntry::first_version).fold(floor, Version::max);
    for (index, unit) in units.iter().enumerate() {
        let own = if unit.object.version_is_open { needed_version(unit) } else { unit.module().version() };
        version = version.max(own);
        if let Some(env) = options.target_env.filter(|env| own > env.version) {
            let message = format!("{} is SPIR-V {own}, but {env} takes at most {}", unit.object.name, env.version);
            report.push(Diagnostic::error(codes::VERSION_TOO_NEW, message).at(Place::whole(index), ""));
        }
    }
    version
}

fn needed_version(unit: &Unit) -> Version {
    let without_extension = unit.needs.iter().filter(|need| need.extensions.is_empty());
    without_extension.filter_map(|need| need.first_version).max().unwrap_or(Version::V1_0)
}

/// The addressing and memory model, each as a number.
#[derive(Clone, Copy, Debug)]
pub struct Models {
    pub addressing: u32,
    pub memory: u32,
}

impl Models {
    pub fn is_kernel(self) -> bool {
        self.memory == MemoryModel::OpenCL as u32
    }

    pub fn has_physical_pointers(self) -> bool {
        self.addressing == AddressingModel::Physical32 as u32 || self.addressing == AddressingModel::Physical64 as u32
    }
}

pub fn unite_models(graph: &Graph, options: &Options, report: &mut Report) -> Models {
    let declared = |op| {
        let of_input =
            move |input| Input::clone(&input).unit.directives(Section::MemoryModel).map(move |inst| (input, inst));
        graph.inputs().flat_map(of_input).filter(move |(_, inst)| inst.op() == op)
    };
    let addressing = agree(declared(Op::MemoryModel), 1, "addressing model", report);
    let memory = agree(declared(Op::MemoryModel), 2, "memory model", report);
    agree(declared(Op::SamplerImageAddressingModeNV), 1, "sampler addressing width", report);
    if let (Some(addressing), Some(memory)) = (addressing, memory) {
        return Models { addressing, memory };
    }
    match options.target_env.map(|env| env.api) {
        Some(Api::OpenCl) => {
            return Models { addressing: AddressingModel::Physical64 as u32, memory: MemoryModel::OpenCL as u32 };
        }
        Some(Api::Vulkan | Api::OpenGl) => {}
        Some(Api::Universal) | None => report.push(no_memory_model(graph)),
    }
    Models { addressing: AddressingModel::Logical as u32, memory: MemoryModel::GLSL450 as u32 }
}

/// `Shader` brings rules for a whole module, such as structured control flow, which other kernels need not keep.
pub fn report_shader_among_kernels(graph: &Graph, report: &mut Report) {
    let shader = |input: Input| Some(input.place(input.unit.capability(Capability::Shader)?.offset));
    let kernels = || graph.inputs().filter(|input| input.unit.is_kernel());
    let with = kernels().find_map(|input| Some((input, shader(input)?)));
    let without = kernels().find(|&input| input.module().contains(Op::Label) && shader(input).is_none());
    if let Some(((with, place), without)) = with.zip(without) {
        let message =
            format!("{} declares Shader, whose rules the code of {} need not keep", with.name(), without.name());
        report.push(Diagnostic::error(codes::SHADER_AMONG_KERNELS, message).at(place, ""));
    }
}

fn no_memory_model(graph: &Graph) -> Diagnostic {
    let has_kernel = graph.inputs().flat_map(|input| input.unit.entry_points()).any(|entry| entry.stage() == "Kernel");
    let env = if has_kernel { "opencl2.2" } else { "vulkan1.3" };
    let action = Action::SetFlag { flag: "target-env", value: Some(env.into()) };
    let error = Diagnostic::error(codes::NO_MEMORY_MODEL, "no object has an OpMemoryModel").at(Place::whole(0), "");
    error.fix(format!("take it from --target-env {env}"), action)
}

/// The value that all instructions have in word `index`.
fn agree<'a>(
    mut all: impl Iterator<Item = (Input<'a>, Inst<'a>)>,
    index: usize,
    noun: &str,
    report: &mut Report,
) -> Option<u32> {
    const LOGICAL: u32 = AddressingModel::Logical as u32;
    const WITH_BUFFER_ADDRESSES: u32 = AddressingModel::PhysicalStorageBuffer64 as u32;
    let mut chosen = all.next()?;
    let is_addressing = chosen.1.op() == Op::MemoryModel && index == 1;
    let spell = |inst: Inst| match inst.op() {
        Op::MemoryModel if is_addressing => EnumId::ADDRESSING_MODEL.name_of(inst.word(index)).to_owned(),
        Op::MemoryModel => EnumId::MEMORY_MODEL.name_of(inst.word(index)).to_owned(),
        _ => inst.word(index).to_string(),
    };
    for (input, inst) in all {
        match (chosen.1.word(index), inst.word(index)) {
            (first, other) if first == other => {}
            (WITH_BUFFER_ADDRESSES, LOGICAL) if is_addressing => {}
            (LOGICAL, WITH_BUFFER_ADDRESSES) if is_addressing => chosen = (input, inst),
            _ => {
                let (ours, theirs) = (spell(inst), spell(chosen.1));
                let message = format!("the {noun} is {ours} in {}, but {theirs} in {}", input.name(), chosen.0.name());
                let error = Diagnostic::error(codes::MEMORY_MODEL_CONFLICT, message).at(input.place(inst.offset), ours);
                report.push(error.at(chosen.0.place(chosen.1.offset), theirs));
            }
        }
    }
    Some(chosen.1.word(index))
}

/// The instruction that first declared something, unless the link added it.
type Declared<'a> = Option<(Input<'a>, Inst<'a>)>;

/// The capabilities and extensions of the result.
#[derive(Default)]
pub struct Features<'a> {
    pub capabilities: Vec<(u32, Declared<'a>)>,
    pub extensions: Vec<(&'a [u8], Declared<'a>)>,
    /// Declared, or implied by one that is.
    enabled: HashSet<u32>,
    extension_names: HashSet<&'a [u8]>,
}

const LINKAGE_CAPABILITIES: [&str; 2] = ["Linkage", "WeakLinkageAMD"];
const LINKAGE_EXTENSIONS: [&[u8]; 2] = [b"SPV_KHR_linkonce_odr", b"SPV_AMD_weak_linkage"];

impl<'a> Features<'a> {
    pub fn unite(graph: &'a Graph, version: Version, models: Models) -> Self {
        let mut features = Self::default();
        for input in graph.inputs() {
            for inst in input.unit.directives(Section::Capabilities).filter(|inst| inst.op() == Op::Capability) {
                features.add_capability(inst.word(1), Some((input, inst)));
            }
            for inst in input.unit.directives(Section::Extensions).filter(|inst| inst.op() == Op::Extension) {
                features.add_extension(inst.string_bytes(1), Some((input, inst)));
            }
        }
        let stages = graph.inputs().flat_map(|input| input.unit.entry_points());
        let enumerants =
            [(EnumId::MEMORY_MODEL, models.memory), (EnumId::ADDRESSING_MODEL, models.addressing)].into_iter();
        let enumerants = enumerants.chain(stages.map(|entry| (EnumId::EXECUTION_MODEL, entry.model())));
        let needs = enumerants.filter_map(|(kind, value)| kind.get(value)).map(|enumerant| enumerant.requires);
        for need in needs.chain(graph.inputs().flat_map(|input| input.unit.needs.iter().copied())) {
            features.satisfy(need, version);
        }
        features
    }

    /// `links` says whether the result has a linkage decoration or lacks an entry point.
    pub fn settle_linkage(&mut self, links: bool) {
        if links {
            self.add_capability(Capability::Linkage as u32, None);
        } else {
            self.capabilities
                .retain(|&(number, _)| !LINKAGE_CAPABILITIES.contains(&EnumId::CAPABILITY.name_of(number)));
            self.extensions.retain(|(name, _)| !LINKAGE_EXTENSIONS.contains(name));
        }
    }

    fn add_capability(&mut self, number: u32, from: Declared<'a>) {
        if self.capabilities.iter().any(|declared| declared.0 == number) {
            return;
        }
        self.capabilities.push((number, from));
        let mut implied = vec![number];
        while let Some(capability) = implied.pop() {
            if self.enabled.insert(capability) {
                implied.extend(EnumId::CAPABILITY.get(capability).iter().flat_map(|entry| entry.requires.capabilities));
            }
        }
    }

    fn add_extension(&mut self, name: &'a [u8], from: Declared<'a>) {
        if self.extension_names.insert(name) {
            self.extensions.push((name, from));
        }
    }

    fn satisfy(&mut self, need: &Requirements, version: Version) {
        if !need.capabilities.is_empty()
            && !need.capabilities.iter().any(|capability| self.enabled.contains(capability))
        {
            let is_vendors = |&&number: &&u32| EnumId::CAPABILITY.name_of(number).ends_with("NV");
            let chosen = *need.capabilities.iter().find(|number| !is_vendors(number)).unwrap_or(&need.capabilities[0]);
            self.add_capability(chosen, None);
            if let Some(capability) = EnumId::CAPABILITY.get(chosen) {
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
