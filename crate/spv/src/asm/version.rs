//! The version for text that names none.

use crate::grammar::{EnumId, Kind, Requirements};
use crate::spirv::{Op, StorageClass};
use crate::{Id, Module, Version};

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
    const NARROW: [u32; 3] = [StorageClass::Input as u32, StorageClass::Output as u32, StorageClass::Function as u32];
    let is_wide = |id: Id| module.def(id).is_some_and(|def| def.is_variable() && !NARROW.contains(&def.word(3)));
    let mut entry_points = module.module_level().filter(|inst| inst.op() == Op::EntryPoint).peekable();
    if entry_points.peek().is_none()
        || entry_points.any(|entry| entry.tail(entry.after_string(3)).iter().any(|&id| is_wide(id)))
    {
        return false;
    }
    let mut is_used = false;
    for function in module.functions() {
        module.for_each_id(function.range(), |at| is_used = is_used || is_wide(module.words()[at]));
    }
    is_used
}

fn oldest_that_fits(module: &Module) -> Version {
    let extensions = module.module_level().filter(|inst| inst.op() == Op::Extension);
    let extensions: hashbrown::HashSet<_> = extensions.map(|inst| inst.string_bytes(1)).collect();
    let first = |requires: &Requirements| {
        let is_extended = requires.extensions.iter().any(|name| extensions.contains(name.as_bytes()));
        requires.first_version.filter(|_| !is_extended)
    };
    let of_enumerant = |kind: EnumId, value| kind.get(value).and_then(|entry| first(entry.requires));
    let mut oldest = None;
    for inst in module.insts() {
        oldest = oldest.max(inst.spec().and_then(|spec| first(spec.requires)));
        _ = module.for_each_operand(inst, |operand| {
            if let Kind::Enum(kind) = operand.kind {
                oldest = oldest.max(of_enumerant(kind, inst.word(operand.index)));
            }
        });
    }
    oldest.unwrap_or(Version::V1_0)
}
