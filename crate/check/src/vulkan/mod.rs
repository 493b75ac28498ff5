//! Vulkan's standalone rules for memory and for the interfaces of entry points.

mod builtins;
mod layout;
mod locations;
mod resources;

use crate::context::{Context, storage_of};
use crate::entry::Modes;
use crate::report::Report;
use crate::type_table::Ty;
use spvld_spv::spirv::{Decoration, Op, StorageClass};
use spvld_spv::{EntryPoint, Inst};

/// What holds whether or not an entry point uses the memory.
pub fn check_memory(c: &Context, report: &mut Report) {
    let mut layouts = layout::Layouts::new(c);
    let is_physical = c.types.all.iter().any(|ty| ty.storage() == Some(StorageClass::PhysicalStorageBuffer));
    for inst in c.module.insts() {
        if inst.is_variable() {
            report.run(|| resources::is_block(c, inst).and_then(|()| layouts.variable(inst)));
            report.run(|| resources::is_bound(c, inst));
        } else if is_physical && let Some(ty) = inst.result_type().and_then(|ty| c.types.get(ty)) {
            report.run(|| layouts.physical_pointer(inst, ty));
        }
    }
    for inst in c.module.module_level().filter(|inst| matches!(inst.op(), Op::Decorate | Op::MemberDecorate)) {
        report.run(|| builtins::has_its_type(c, inst).and_then(|()| locations::component(c, inst)));
    }
}

/// `used` are the variables that `entry` reaches. Outside Vulkan, only their locations are checked.
pub fn check_entry(c: &Context, entry: EntryPoint, used: &[Inst], modes: &Modes, report: &mut Report) {
    let is_io = |variable: &Inst| matches!(storage_of(*variable), Some(StorageClass::Input | StorageClass::Output));
    let mut listed: Vec<_> = entry.interface().iter().map(|&id| c.def(id)).filter(is_io).collect();
    listed.sort_unstable_by_key(|variable| variable.offset);
    listed.dedup_by_key(|variable| variable.offset);
    let mut taken = locations::Taken::default();
    for variable in listed {
        let annotations = |id| c.module.annotations_of(id).len();
        let members = c.reflection().pointee(variable).map(|ty| c.reflection().innermost(ty));
        if !c.spend(annotations(variable.word(2)) + members.map_or(0, |ty| annotations(ty) + c.def(ty).words.len())) {
            return;
        }
        let parts = c.reflection().io_parts(entry.model(), variable);
        let is_used = c.is_vulkan && used.binary_search_by_key(&variable.offset, |used| used.offset).is_ok();
        report.run(|| {
            parts.iter().filter(|_| is_used).try_for_each(|part| builtins::suits_stage(c, entry, modes, part))?;
            locations::check(c, entry, variable, &parts, &mut taken)
        });
    }
    if c.is_vulkan {
        report.run(|| resources::are_single(c, entry, used));
    }
}

/// If `inst` applies the decoration `kind`: its argument, and the type of the member, variable or constant.
fn decorated<'c>(c: &'c Context, inst: Inst, kind: Decoration) -> Option<(u32, &'c Ty<'c>)> {
    let is_member = inst.op() == Op::MemberDecorate;
    let &[found, argument] = inst.tail(if is_member { 3 } else { 2 }) else { return None };
    let target = (found == kind as u32).then(|| c.def(inst.word(1)))?;
    let ty = match is_member {
        true => c.types.get(*target.tail(2).get(inst.word(2) as usize)?),
        false if target.is_variable() => c.types.held_by(target),
        false => c.types.get(target.result_type()?).filter(|ty| !ty.is_pointer()),
    };
    Some((argument, ty?))
}
