//! Brings an older object up to the version of the link.

mod buffer_block;
mod local_layout;

use super::rewrite;
use crate::codes;
use crate::report::Report;
use crate::rewrite::Rewriter;
use crate::unit::{Slot, Unit};
use hashbrown::HashSet;
use spvld_spv::spirv::{Dim, Op, StorageClass};
use spvld_spv::{Diagnostic, Inst, Version};
use std::sync::Arc;

pub fn upgrade(units: &mut [Arc<Unit>], version: Version, report: &mut Report) {
    // 1.3 has both spellings of a storage buffer, and two objects must use the same one to share a variable.
    let has_both = version == Version::V1_3 && units.iter().any(|unit| unit.has_buffer_block);
    let new_style: HashSet<_> =
        units.iter().filter(|_| has_both).flat_map(|unit| slots_in(unit, StorageClass::StorageBuffer)).collect();
    for index in 0..units.len() {
        let unit = &units[index];
        let from = if unit.object.version_is_open { Version::V1_0 } else { unit.module().version() };
        let passes = |change: Version| from < change && change <= version;
        if unit.has_buffer_block
            && (passes(Version::V1_4)
                || from < version && slots_in(unit, StorageClass::Uniform).any(|slot| new_style.contains(&slot)))
        {
            rewrite(units, index, report, |unit, copy| buffer_block::upgrade(unit, version, copy));
        }
        if passes(Version::V1_5) && local_layout::is_needed(&units[index]) {
            rewrite(units, index, report, |unit, copy| local_layout::upgrade(unit, version, copy));
        }
        let unit = &units[index];
        if (passes(Version::V1_4) || passes(Version::V1_6))
            && unit.module().insts().any(|inst| is_outdated(unit, inst, version))
        {
            rewrite(units, index, report, |unit, copy| modernize(unit, version, copy));
        }
    }
}

fn slots_in(unit: &Unit, class: StorageClass) -> impl Iterator<Item = Slot> {
    let class_of = |variable: u32| unit.module().inst_at(unit.nodes[variable as usize].words.start as usize).word(3);
    unit.slots.iter().filter(move |claim| class_of(claim.0) == class as u32).map(|claim| claim.1)
}

fn cannot_upgrade(unit: &Unit, version: Version, why: &str) -> Diagnostic {
    let message = format!("{} cannot be brought up to SPIR-V {version}: {why}", unit.object.name);
    Diagnostic::error(codes::CANNOT_UPGRADE, message)
}

fn is_outdated(unit: &Unit, inst: Inst, version: Version) -> bool {
    let is_sampled_buffer = |ty: Inst| {
        let image = unit.module().def(ty.word(2)).filter(|_| ty.op() == Op::TypeSampledImage);
        image.is_some_and(|image| image.word(3) == Dim::DimBuffer as u32)
    };
    match inst.op() {
        Op::AtomicCompareExchangeWeak => true,
        _ if version < Version::V1_6 => false,
        Op::LessOrGreater => true,
        Op::BranchConditional => inst.word(2) == inst.word(3),
        Op::TypeSampledImage => is_sampled_buffer(inst),
        Op::SampledImage => unit.module().def(inst.word(1)).is_some_and(is_sampled_buffer),
        Op::Image => unit.module().type_of(inst.word(3)).is_some_and(is_sampled_buffer),
        _ => false,
    }
}

/// Replaces the instructions that a later version dropped with those that mean the same.
fn modernize(unit: &Unit, version: Version, copy: &mut Rewriter) {
    let mut previous = Op::Nop;
    for inst in unit.module().insts() {
        match inst.op() {
            _ if !is_outdated(unit, inst, version) => _ = copy.keep(inst),
            Op::AtomicCompareExchangeWeak => copy.add(inst, Op::AtomicCompareExchange, inst.tail(1)),
            Op::LessOrGreater => copy.add(inst, Op::FOrdNotEqual, inst.tail(1)),
            Op::BranchConditional if previous != Op::SelectionMerge => copy.add(inst, Op::Branch, &[inst.word(2)]),
            Op::BranchConditional => {
                copy.refuse(inst, cannot_upgrade(unit, version, "this OpBranchConditional has the same label twice"));
            }
            // A texel buffer has no use for a sampler. The type becomes a second copy of its image's, and merges with it.
            Op::TypeSampledImage => {
                let image = unit.module().def(inst.word(2)).map_or(&[][..], |image| image.tail(2));
                copy.add(inst, Op::TypeImage, &[&[inst.word(1)], image].concat());
            }
            _ => copy.add(inst, Op::CopyObject, &inst.words[1..4]),
        }
        previous = inst.op();
    }
}
