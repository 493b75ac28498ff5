//! Vulkan's standalone rules for memory and for the interfaces of entry points.

mod builtins;
mod layout;
mod locations;
mod resources;

use crate::Context;
use spvld_spv::annotations::Decorated;
use spvld_spv::view::{Mode, StructType, Variable};

use crate::report::{Checked, Explain, Report};
use spvld_analysis::{Type, demands};
use spvld_spv::EntryPoint;
use spvld_spv::spirv::{Decoration, StorageClass};

/// What holds whether or not an entry point uses the memory.
pub fn check_memory(c: &Context, report: &mut Report) {
    let mut layouts = layout::Layouts::new(c);
    let is_physical = c.types.all.iter().any(|ty| ty.storage() == Some(StorageClass::PhysicalStorageBuffer));
    for inst in c.module.insts() {
        if let Some(variable) = inst.view() {
            report.run(|| resources::is_block(c, variable).and_then(|()| layouts.variable(variable)));
            report.run(|| resources::is_bound(c, variable));
        } else if is_physical && let Some(ty) = inst.result_type().and_then(|ty| c.types.get(ty)) {
            report.run(|| layouts.physical_pointer(inst, ty));
        }
    }
    for found in c.module.module_level().filter_map(Decorated::written_by) {
        match found.kind.known() {
            Some(Decoration::BuiltIn) if let Some(ty) = decorated_type(c, found) => {
                report.run(|| builtins::has_its_type(c, found, ty))
            }
            Some(Decoration::Component) if let Some(ty) = decorated_type(c, found) => {
                report.run(|| locations::component(c, found, ty))
            }
            _ => {}
        }
    }
}

/// `used` are the variables that `entry` reaches. Outside Vulkan, only their locations are checked.
pub fn check_entry(c: &Context, entry: EntryPoint, used: &[Variable], report: &mut Report) {
    let mut listed: Vec<_> = c.listed(entry).filter(|variable| variable.storage().is_input_or_output()).collect();
    listed.sort_unstable_by_key(|variable| variable.offset);
    listed.dedup_by_key(|variable| variable.offset);
    let mut taken = locations::Taken::default();
    for variable in listed {
        let annotations = |id| c.module.annotations_of(id).len();
        let members = c.types.held_by(variable).map(|ty| ty.innermost);
        if !c.spend(annotations(variable.id()) + members.map_or(0, |ty| annotations(ty) + c.def(ty).words.len())) {
            return;
        }
        let parts = c.types.io_parts(entry.model(), variable);
        let is_used = c.is_vulkan && used.binary_search_by_key(&variable.offset, |used| used.offset).is_ok();
        report.run(|| {
            parts.iter().filter(|_| is_used).try_for_each(|part| builtins::suits_stage(c, entry, part))?;
            locations::check(c, entry, variable, &parts, &mut taken)?;
            if is_used { has_its_shape(c, entry, variable) } else { Ok(()) }
        });
    }
    if c.is_vulkan {
        report.run(|| resources::are_single(c, entry, used));
    }
}

fn has_its_shape(c: &Context, entry: EntryPoint, variable: Variable) -> Checked {
    let mode = |kind| c.analysis.modes.get(entry.function(), kind).map(Mode::value);
    let Some(why) = demands::misshapen(c.types, entry.model(), variable, mode) else { return Ok(()) };
    let error = error!(INTERFACE, variable.offset, "in {}, {} {why}", entry.title(), c.label(variable.id()));
    Err(error.also(entry.offset, "the entry point that uses it"))
}

/// The type of the member, variable or constant that `found` is on.
fn decorated_type<'c>(c: &'c Context, found: Decorated) -> Option<&'c Type<'c>> {
    let target = c.def(found.written_target());
    match (found.member, target.view()) {
        (Some(member), _) => c.types.get(*target.view::<StructType>()?.members().get(member as usize)?),
        (None, Some(variable)) => c.types.held_by(variable),
        (None, None) => c.types.get(target.result_type()?).filter(|ty| !ty.is_pointer()),
    }
}
