//! The module-level instructions that declare types, constants and variables, or name them.

mod constants;
mod types;
pub mod variables;

use crate::report::Checked;
use crate::{Context, Report, operations};
use spvld_spv::spirv::{AddressingModel, Capability, MemoryModel, Op};
use spvld_spv::view::{Annotate, StructType, Variable};
use spvld_spv::{Api, Inst, Module, limits, view};

pub fn check(c: &Context, report: &mut Report) {
    report.run(|| models(c));
    report.run(|| counts(c));
    let mut unique = types::Unique::default();
    for ty in &c.types.all {
        report.run_on(ty.inst, || types::check(c, ty).and_then(|()| unique.check(c, ty)));
    }
    for inst in c.module.module_level().filter(|inst| inst.result_index() != Some(1)) {
        match inst.op() {
            Op::Name | Op::Decorate | Op::MemberDecorate => {}
            _ => report.run_on(inst, || declaration(c, inst)),
        }
    }
}

fn declaration(c: &Context, inst: Inst) -> Checked {
    match inst.op() {
        Op::MemberName => member_at(c, inst, Annotate::TARGET),
        Op::Source if view::Source(inst).file().is_some() => {
            c.def_at(inst, view::Source::FILE, Op::String, "an OpString").map(drop)
        }
        Op::TypeForwardPointer => types::forward_pointer(c, view::ForwardPointer(inst)),
        Op::Variable | Op::UntypedVariableKHR => variables::check(c, Variable(inst), false),
        Op::Line | Op::Undef | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => operations::check_one(c, inst),
        _ if inst.result_type().is_some() && inst.is_constant() => constants::check(c, inst),
        _ => Ok(()),
    }
}

/// Words `index` and `index + 1` of `inst` name a struct and one of its members.
pub fn member_at(c: &Context, inst: Inst, index: usize) -> Checked {
    let count = StructType(c.def_at(inst, index, Op::TypeStruct, "a struct type")?).members().len();
    let member = inst.word(index + 1);
    ensure!(
        (member as usize) < count, INDEX, inst.offset + index + 1,
        "{} has no member {member}", c.label(inst.word(index));
        "it has {count}, numbered from 0"
    );
    Ok(())
}

fn models(c: &Context) -> Checked {
    let Some(inst) = c.features.models else { return Ok(()) };
    ensure!(
        c.has_memory_model(MemoryModel::Vulkan) || !c.has(Capability::VulkanMemoryModel), MEMORY_MODEL, inst.at(view::Models::MEMORY),
        "the capability VulkanMemoryModel goes only with the Vulkan memory model";
        "write `Vulkan` here, or remove the capability"
    );
    let (addressing, model) = (inst.addressing(), inst.memory());
    let is_physical = matches!(c.addressing(), Some(AddressingModel::Physical32 | AddressingModel::Physical64));
    let (fits, wanted) = match c.options.target_env.map(|env| env.api) {
        Some(Api::Vulkan) => (!is_physical, "Logical or PhysicalStorageBuffer64 addressing"),
        Some(Api::OpenCl) => {
            (is_physical && model == MemoryModel::OpenCL, "`Physical32 OpenCL` or `Physical64 OpenCL`")
        }
        _ => (true, ""),
    };
    ensure!(
        fits, MEMORY_MODEL, inst.offset, "the environment does not take `{addressing} {model}`";
        "it needs {wanted}"
    );
    Ok(())
}

fn counts(c: &Context) -> Checked {
    const MAX_GLOBALS: usize = limits::PORTABLE_GLOBAL_VARIABLES;
    let (bound, portable) = (c.module.bound(), limits::PORTABLE_ID_BOUND);
    ensure!(
        bound <= portable || c.options.is_link_input, UNIVERSAL_LIMIT, Module::BOUND,
        "the ID bound is {bound}, and consumers need take only {portable}";
        "linking the module renumbers its IDs densely"
    );
    match c.module.module_level().filter(|inst| inst.is_variable()).nth(MAX_GLOBALS) {
        Some(inst) => fail!(UNIVERSAL_LIMIT, inst.offset, "the module has more than {MAX_GLOBALS} global variables"),
        None => Ok(()),
    }
}

/// A count in `inst` is within its universal limit (specification, 2.17).
#[inline]
pub fn within_limit(inst: Inst, count: usize, limit: usize, what: &str) -> Checked {
    ensure!(
        count <= limit,
        UNIVERSAL_LIMIT,
        inst.offset,
        "{} has {count} {what}, and consumers need take only {limit}",
        inst.name()
    );
    Ok(())
}
