//! The version for text that names none.

use crate::grammar::Requirements;
use crate::spirv::StorageClass;
use crate::{Id, Module, Storage, Version, view};

/// The newest version, as `spirv-as` writes, unless the text was plainly written for an older one.
pub(super) fn newest_that_fits(module: &Module) -> Version {
    let is_buffer_block = |annotation: &crate::annotations::Annotation| {
        annotation.decoration(module).is_some_and(|found| found.is(crate::spirv::Decoration::BufferBlock))
    };
    let is_older = module.annotations().iter().any(is_buffer_block) || has_narrow_interfaces(module);
    if is_older && oldest_that_fits(module) <= Version::V1_3 { Version::V1_3 } else { Version::LATEST }
}

/// Before 1.4, an entry point lists only its inputs and outputs; from then on, every global that it uses.
fn has_narrow_interfaces(module: &Module) -> bool {
    let is_narrow = |storage: Storage| storage.is_input_or_output() || storage == StorageClass::Function;
    let is_wide = |id: Id| module.get::<view::Variable>(id).is_some_and(|variable| !is_narrow(variable.storage()));
    let mut entry_points = module.entry_points().peekable();
    if entry_points.peek().is_none() || entry_points.any(|entry| entry.interface().iter().any(|&id| is_wide(id))) {
        return false;
    }
    let mut is_used = false;
    for function in module.functions() {
        module.for_each_id(function.range(), |at| is_used = is_used || is_wide(module.words()[at]));
    }
    is_used
}

fn oldest_that_fits(module: &Module) -> Version {
    let extensions: hashbrown::HashSet<_> = module.all().map(view::Extension::text).collect();
    let first = |requires: &Requirements| {
        let is_extended = requires.extensions.iter().any(|name| extensions.contains(name.as_bytes()));
        requires.first_version.filter(|_| !is_extended)
    };

    let mut oldest = None;
    for inst in module.insts() {
        oldest = oldest.max(inst.spec().and_then(|spec| first(spec.requires)));
        module.for_each_enumerant(inst, |_, entry, _| oldest = oldest.max(first(entry.requires)));
    }
    oldest.unwrap_or(Version::V1_0)
}
