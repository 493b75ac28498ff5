//! Brings an older object up to the version and the memory model of the link.

mod buffer_block;
mod copies;
mod local_layout;
mod memory_model;

use super::Rewrite;
use super::header::has_vulkan_model;
use crate::load::{Slot, Unit};
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::HashSet;
use spvld_spv::spirv::{BuiltIn, Decoration, Dim, Op, StorageClass};
use spvld_spv::view::{Conditional, CopyMemory, ImageUse, Variable};
use spvld_spv::{Diagnostic, Editor, Id, Inst, Position, Section, Version};

/// The instructions that cannot be brought along, each with the reason.
type Refusals<'a> = Vec<(Inst<'a>, String)>;

pub fn upgrade(objects: &mut [Rewrite], version: Version, options: &Options, report: &mut Report) {
    let marked_copies = memory_model::upgrade(objects, version, options, report);
    let is_vulkan = objects.iter().any(|object| has_vulkan_model(object.unit));
    // 1.3 has both spellings of a storage buffer, and two objects must use the same one to share a variable.
    let mut new_style = HashSet::new();
    if version == Version::V1_3 && objects.iter().any(|object| object.unit.has_buffer_block) {
        new_style.extend(objects.iter().flat_map(|object| slots_in(object.unit, StorageClass::StorageBuffer)));
    }
    for object in objects.iter_mut() {
        let (unit, mut refusals) = (object.unit, Refusals::new());
        let from = if unit.object.version_is_open { Version::V1_0 } else { object.module.version() };
        let passes = |change: Version| from < change && change <= version;
        let shares_new_style =
            || from < version && slots_in(unit, StorageClass::Uniform).any(|slot| new_style.contains(&slot));
        if unit.has_buffer_block && (passes(Version::V1_4) || shares_new_style()) {
            buffer_block::upgrade(&mut object.editor, &mut refusals);
        }
        if passes(Version::V1_5) {
            local_layout::upgrade(object);
        }
        if passes(Version::V1_4) || passes(Version::V1_6) {
            modernize(&mut object.editor, version, &mut refusals);
        }
        if passes(Version::V1_6) && !is_vulkan {
            make_helper_volatile(object);
        }
        for (inst, why) in refusals.into_iter().filter(|(inst, _)| !object.editor.is_removed(inst.offset)) {
            let message = format!("{} cannot be brought up to SPIR-V {version}: {why}", unit.object.name);
            report.push(Diagnostic::error(codes::CANNOT_UPGRADE, message).at(object.place(inst), ""));
        }
    }
    for (index, copy) in marked_copies {
        copies::split(&mut objects[index].editor, CopyMemory(copy), |_| None);
    }
}

/// From 1.6 on, an invocation that demotes itself sees the change only through a volatile `HelperInvocation`.
fn make_helper_volatile(Rewrite { unit, module, editor, .. }: &mut Rewrite) {
    let helper = Slot::BuiltIn(StorageClass::Input.into(), BuiltIn::HelperInvocation.into());
    for &(node, _) in unit.slots.iter().filter(|claim| claim.1 == helper) {
        let variable = unit.inst(&unit.nodes[node]);
        if !module.has_decoration(variable.id(), Decoration::Volatile) {
            let operands = [variable.id(), Decoration::Volatile as u32];
            editor.add(Position::EndOf(Section::Annotations), variable.offset, Op::Decorate, &operands);
        }
    }
}

fn slots_in(unit: &Unit, storage: StorageClass) -> impl Iterator<Item = Slot> {
    let held = unit
        .slots
        .iter()
        .filter(move |&&(variable, _)| Variable(unit.inst(&unit.nodes[variable])).storage() == storage);
    held.map(|&(_, slot)| slot)
}

/// Replaces the instructions that a later version dropped with those that mean the same.
fn modernize<'a>(editor: &mut Editor<'a>, version: Version, refusals: &mut Refusals<'a>) {
    let module = editor.module;
    let sampled_buffer = |ty: Id| {
        module.image_type(ty).filter(|image| module.op_of(ty) == Op::TypeSampledImage && image.dim() == Dim::DimBuffer)
    };
    let mut previous = Op::Nop;
    for inst in module.insts() {
        let image = ImageUse(inst).image();
        match inst.op() {
            Op::AtomicCompareExchangeWeak => editor.replace(inst, Op::AtomicCompareExchange, &inst.words[1..]),
            _ if version < Version::V1_6 => {}
            Op::LessOrGreater => editor.replace(inst, Op::FOrdNotEqual, &inst.words[1..]),
            Op::BranchConditional if Conditional(inst).yes() == Conditional(inst).no() => match previous {
                Op::SelectionMerge => refusals.push((inst, "this OpBranchConditional has the same label twice".into())),
                _ => editor.replace(inst, Op::Branch, &[Conditional(inst).yes()]),
            },
            // A texel buffer has no use for a sampler. The type becomes a second copy of its image's, and merges with it.
            Op::TypeSampledImage if let Some(buffer) = sampled_buffer(inst.id()) => {
                editor.replace(inst, Op::TypeImage, &[&[inst.id()], buffer.operands()].concat());
            }
            Op::SampledImage if sampled_buffer(inst.type_id()).is_some() => {
                editor.replace(inst, Op::CopyObject, &[inst.type_id(), inst.id(), image]);
            }
            Op::Image if sampled_buffer(module.type_id_of(image)).is_some() => {
                editor.replace(inst, Op::CopyObject, &[inst.type_id(), inst.id(), image]);
            }
            _ => {}
        }
        previous = inst.op();
    }
}
