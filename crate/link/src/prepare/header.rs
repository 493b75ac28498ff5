//! The version and the models of the result.

use crate::graph::{Graph, Input};
use crate::load::Unit;
use crate::report::Report;
use crate::{Options, codes};
use spvld_spv::spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, Op};
use spvld_spv::{Action, Api, Diagnostic, Enumerant, Inst, Place, Section, Version, view};
use std::sync::Arc;

/// The highest version that an object states, or that an object with none needs.
pub fn choose_version(units: &[Arc<Unit>], options: &Options, report: &mut Report) -> Version {
    let stated = units.iter().filter(|unit| !unit.object.version_is_open).map(|unit| unit.module().version()).max();
    let assumed =
        || options.target_env.map(|env| env.version).or(units.iter().map(|unit| unit.module().version()).max());
    let floor = stated.or_else(assumed).unwrap_or(Version::LATEST);
    let mut version = floor;
    for entry in &options.entries {
        let first = entry.first_version();
        version = version.max(first);
        if let Some(env) = options.target_env.filter(|env| first > env.version) {
            let message = format!("--entry {entry} needs SPIR-V {first}, but {env} takes at most {}", env.version);
            report.push(Diagnostic::error(codes::VERSION_TOO_NEW, message));
        }
    }
    for (index, unit) in units.iter().enumerate() {
        let own = if unit.object.version_is_open { needed_version(unit) } else { unit.module().version() };
        // The extension for the Vulkan model builds on 1.3.
        let own = if has_vulkan_model(unit) { own.max(Version::V1_3) } else { own };
        version = version.max(own);
        if let Some(env) = options.target_env.filter(|env| own > env.version) {
            let message = format!("{} is SPIR-V {own}, but {env} takes at most {}", unit.object.name, env.version);
            report.push(Diagnostic::error(codes::VERSION_TOO_NEW, message).at(Place::whole(index), ""));
        }
    }
    version
}

pub fn has_vulkan_model(unit: &Unit) -> bool {
    unit.directives(Section::MemoryModel).any(|models: view::Models| models.memory() == MemoryModel::Vulkan)
}

fn needed_version(unit: &Unit) -> Version {
    let without_extension = unit.needs.iter().filter(|need| need.extensions.is_empty());
    without_extension.filter_map(|need| need.first_version).max().unwrap_or(Version::V1_0)
}

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub version: Version,
    pub addressing: Enumerant<AddressingModel>,
    pub memory: Enumerant<MemoryModel>,
}

impl Header {
    pub fn unite(graph: &Graph, version: Version, options: &Options, report: &mut Report) -> Self {
        use AddressingModel::{Logical, Physical64, PhysicalStorageBuffer64};
        let models = || declared::<view::Models>(graph);
        // Buffer addresses add to logical addressing.
        let includes = |wide: Enumerant<_>, narrow: Enumerant<_>| wide == PhysicalStorageBuffer64 && narrow == Logical;
        let addressing =
            agree(models().map(|(input, it)| (input, it.0, it.addressing())), includes, "addressing model", report);
        // The simple model promises nothing about shared memory.
        let includes =
            |wide: Enumerant<_>, narrow: Enumerant<_>| wide == MemoryModel::GLSL450 && narrow == MemoryModel::Simple;
        let memory = agree(models().map(|(input, it)| (input, it.0, it.memory())), includes, "memory model", report);
        let widths = declared::<view::SamplerAddressing>(graph).map(|(input, it)| (input, it.0, it.width()));
        agree(widths, |_, _| false, "sampler addressing width", report);

        let api = options.target_env.map_or(Api::Universal, |env| env.api);
        if memory.is_none() && api == Api::Universal {
            report.push(no_memory_model(graph));
        }
        let assumed =
            if api == Api::OpenCl { (Physical64, MemoryModel::OpenCL) } else { (Logical, MemoryModel::GLSL450) };
        let header = Self {
            version,
            addressing: addressing.unwrap_or(assumed.0.into()),
            memory: memory.unwrap_or(assumed.1.into()),
        };
        if header.is_kernel() {
            report_shader_among_kernels(graph, report);
        }
        header
    }

    pub fn is_kernel(self) -> bool {
        self.memory == MemoryModel::OpenCL
    }

    pub fn has_physical_pointers(self) -> bool {
        self.addressing.is_any(&[AddressingModel::Physical32, AddressingModel::Physical64])
    }
}

/// What the inputs have in the section of the memory model.
pub fn declared<'a, V: view::View<'a>>(graph: &'a Graph) -> impl Iterator<Item = (Input<'a>, V)> {
    graph.inputs().flat_map(|input| input.unit.directives(Section::MemoryModel).map(move |inst| (input, inst)))
}

/// `Shader` brings rules for a whole module, such as structured control flow, which other kernels need not keep.
fn report_shader_among_kernels(graph: &Graph, report: &mut Report) {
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
    let has_kernel =
        graph.inputs().flat_map(|input| input.unit.entry_points()).any(|entry| entry.model() == ExecutionModel::Kernel);
    let env = if has_kernel { "opencl2.2" } else { "vulkan1.3" };
    let action = Action::SetFlag { flag: "target-env", value: Some(env.into()) };
    let error = Diagnostic::error(codes::NO_MEMORY_MODEL, "no object has an OpMemoryModel").at(Place::whole(0), "");
    error.fix(format!("take it from --target-env {env}"), action)
}

/// The value that all instructions have, or that `includes` the others.
fn agree<'a, T: Copy + PartialEq + std::fmt::Display>(
    mut all: impl Iterator<Item = (Input<'a>, Inst<'a>, T)>,
    includes: impl Fn(T, T) -> bool,
    noun: &str,
    report: &mut Report,
) -> Option<T> {
    let (mut first, mut first_inst, mut chosen) = all.next()?;
    for (input, inst, value) in all {
        if includes(value, chosen) {
            (first, first_inst, chosen) = (input, inst, value);
        } else if value != chosen && !includes(chosen, value) {
            let message = format!("the {noun} is {value} in {}, but {chosen} in {}", input.name(), first.name());
            let error = Diagnostic::error(codes::MEMORY_MODEL_CONFLICT, message)
                .at(input.place(inst.offset), value.to_string());
            report.push(error.at(first.place(first_inst.offset), chosen.to_string()));
        }
    }
    Some(chosen)
}
