//! The variables that each entry point uses and lists.

use crate::report::{Checked, Explain, Report};
use crate::{Context, vulkan};
use hashbrown::HashSet;
use spvld_analysis::demands;
use spvld_spv::view::Variable;

use spvld_spv::spirv::StorageClass::*;
use spvld_spv::spirv::{Decoration, ExecutionModel};
use spvld_spv::{Action, EntryPoint, Id, Place, Version};

/// A variable is reached, sorted and looked up by several rules, for each entry point that uses it.
const STEPS_PER_VARIABLE: usize = 4;

pub fn check(c: &Context, report: &mut Report) {
    let (mut seen_used, mut seen_listed) = (HashSet::new(), HashSet::new());
    for entry in c.module.entry_points() {
        let used = c.analysis.variables_of(entry.function());
        if report.is_full() || !c.spend(used.len() * STEPS_PER_VARIABLE) {
            return;
        }
        let listed: HashSet<Id> = entry.interface().iter().copied().collect();
        // Text with no version may be written for any, and the link completes its interfaces.
        if !(c.options.is_link_input && c.object.version_is_open) {
            report.run(|| lists_all(c, entry, &used, &listed));
        }
        for &variable in used.iter().filter(|variable| seen_used.insert((entry.model(), variable.offset))) {
            report.run(|| suits_stage(c, entry, variable));
        }
        for variable in c.listed(entry).filter(|variable| seen_listed.insert((entry.model(), variable.offset))) {
            report.run(|| is_arrayed_for_mesh(c, entry, variable));
        }
        report.run(|| blocks_are_aliased(c, entry));
        if c.is_for_graphics {
            vulkan::check_entry(c, entry, &used, report);
        }
    }
}

fn lists_all(c: &Context, entry: EntryPoint, used: &[Variable], listed: &HashSet<Id>) -> Checked {
    let must_be_listed = |variable: &&Variable| c.version >= Version::V1_4 || variable.storage().is_input_or_output();
    let missing: Vec<_> = used.iter().filter(must_be_listed).filter(|it| !listed.contains(&it.id())).collect();
    let Some(first) = missing.first() else { return Ok(()) };
    let more = if missing.len() > 1 { format!(" and {} more", missing.len() - 1) } else { String::new() };
    let rule = if c.version >= Version::V1_4 {
        "from SPIR-V 1.4 an OpEntryPoint lists every global variable that it uses"
    } else {
        "an OpEntryPoint lists every Input and Output variable that it uses"
    };
    let error = error!(
        INTERFACE, entry.offset, "{} uses {}{more} without listing it", entry.title(), c.label(first.id());
        "{rule}"
    );
    let error = error.also(first.offset, "the variable");
    let Some(line) = c.text_of(entry.0) else { return Err(error) };
    let text = missing.iter().map(|variable| format!(" {}", c.typed(variable.id()))).collect();
    Err(error.fix("add to the interface", Action::Replace { place: Place::text(0, line.end..line.end), text }).into())
}

fn suits_stage(c: &Context, entry: EntryPoint, variable: Variable) -> Checked {
    let (storage, allowed) = (variable.storage(), demands::of_storage(variable.storage(), c.is_vulkan));
    if allowed.contains(entry.model()) {
        return Ok(());
    }
    let error = error!(
        WRONG_STAGE, variable.at(Variable::STORAGE),
        "{} cannot use {}, which is {storage}", entry.title(), c.label(variable.id());
        "{storage} is for {allowed} entry points"
    );
    Err(error.also(entry.offset, "the entry point that uses it"))
}

fn is_arrayed_for_mesh(c: &Context, entry: EntryPoint, variable: Variable) -> Checked {
    let is_output = entry.model() == ExecutionModel::MeshEXT && variable.storage() == Output;
    ensure!(
        !is_output || c.types.held_by(variable).is_none_or(|ty| ty.is_array()), INTERFACE, variable.offset,
        "the mesh output {} is not an array", c.label(variable.id());
        "give it an element for each vertex or primitive"
    );
    Ok(())
}

/// An entry point's Workgroup blocks lie over each other, which leaves no place for another Workgroup variable.
fn blocks_are_aliased(c: &Context, entry: EntryPoint) -> Checked {
    let shared = || c.listed(entry).filter(|variable| variable.storage() == Workgroup);
    let is_block = |variable: Variable| demands::is_workgroup_block(c.module, variable);
    let Some(block) = shared().find(|&variable| is_block(variable)) else { return Ok(()) };
    let Some(other) = shared().find(|variable| variable.offset != block.offset) else { return Ok(()) };
    let is_aliased =
        |variable: Variable| is_block(variable) && c.module.has_decoration(variable.id(), Decoration::Aliased);
    let Some(odd) = shared().find(|&variable| !is_aliased(variable)) else { return Ok(()) };
    fail!(
        INTERFACE, odd.offset,
        "{} has the Workgroup block {} beside {}", entry.title(), c.label(block.id()), c.label(other.id());
        "make each of its Workgroup variables a Block, and decorate each Aliased"
    )
}
