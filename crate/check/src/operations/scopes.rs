//! Scopes, memory semantics and group operations.

use super::Operation;
use super::signature::{self, I32, UINT};
use crate::Context;
use crate::report::Checked;
use spvld_spv::spirv::{Capability, GroupOperation, MemoryModel, MemorySemantics as Bits, Op, Scope};
use spvld_spv::view::Reduction;
use spvld_spv::{Version, view};

/// The value of a scope or of semantics, unless it is decided later.
fn value(c: &Context, it: Operation, index: usize) -> Checked<Option<u32>> {
    signature::check_word(c, it, index, I32)?;
    let (id, fixed) = (it.inst.word(index), c.fixed_integer(it.inst.word(index)));
    let may_specialize = || c.has(Capability::CooperativeMatrixKHR) || c.has(Capability::CooperativeMatrixNV);
    if fixed.is_none() && c.has(Capability::Shader) && !(may_specialize() && c.def(id).is_constant()) {
        return Err(c.wrong_kind(it.inst, index, "an OpConstant"));
    }
    Ok(fixed.map(|bits| bits as u32))
}

fn scope(c: &Context, it: Operation, index: usize) -> Checked<Option<Scope>> {
    let Some(number) = value(c, it, index)? else { return Ok(None) };
    ensure!(
        Scope::from_u32(number).is_some(), SCOPE, it.inst.offset + index,
        "{} is {number}, which is no scope", c.label(it.inst.word(index));
        "use 1 for Device, 2 for Workgroup, 3 for Subgroup or 4 for Invocation"
    );
    Ok(Scope::from_u32(number))
}

pub fn execution(c: &Context, it: Operation, index: usize) -> Checked {
    let Some(scope) = scope(c, it, index)? else { return Ok(()) };
    let (fits, wanted) = match (c.is_vulkan, it.inst.name().starts_with("OpGroupNonUniform")) {
        (true, true) => (scope == Scope::Subgroup, "Subgroup (3)"),
        (false, false) => (true, ""),
        _ => (matches!(scope, Scope::Subgroup | Scope::Workgroup), "Workgroup (2) or Subgroup (3)"),
    };
    ensure!(fits, SCOPE, it.inst.offset + index, "{} cannot execute at {scope:?} scope", it.name(c); "use {wanted}");
    Ok(())
}

pub fn memory(c: &Context, it: Operation, index: usize) -> Checked {
    let word = it.inst.offset + index;
    let (capability, subject) = match scope(c, it, index)? {
        Some(Scope::QueueFamily) => (Capability::VulkanMemoryModel, "QueueFamily scope"),
        Some(Scope::Device) if c.has_memory_model(MemoryModel::Vulkan) => {
            (Capability::VulkanMemoryModelDeviceScope, "Device scope")
        }
        Some(Scope::CrossDevice) if c.is_vulkan => fail!(
            SCOPE, word, "Vulkan has no CrossDevice scope";
            "use Device (1)"
        ),
        _ => return Ok(()),
    };
    c.need(&[capability], word, format_args!("{subject}"))
}

pub fn semantics(c: &Context, it: Operation, index: usize) -> Checked {
    let Some(number) = value(c, it, index)? else { return Ok(()) };
    let (bits, word) = (Bits::from_bits_retain(number), it.inst.offset + index);
    if bits.intersects(Bits::OUTPUT_MEMORY | Bits::MAKE_AVAILABLE | Bits::MAKE_VISIBLE | Bits::VOLATILE) {
        c.need(&[Capability::VulkanMemoryModel], word, format_args!("the memory semantics {number:#x}"))?;
    }
    let Some(rule) = broken_semantics_rule(c, it, index, bits) else { return Ok(()) };
    fail!(MEMORY_SEMANTICS, word, "{} cannot have the memory semantics {number:#x}", it.name(c); "{rule}")
}

fn broken_semantics_rule(c: &Context, it: Operation, index: usize, bits: Bits) -> Option<&'static str> {
    let order = bits & (Bits::ACQUIRE | Bits::RELEASE | Bits::ACQUIRE_RELEASE | Bits::SEQUENTIALLY_CONSISTENT);
    let has_memory =
        bits.intersects(Bits::UNIFORM_MEMORY | Bits::WORKGROUP_MEMORY | Bits::IMAGE_MEMORY | Bits::OUTPUT_MEMORY);
    let acquires = bits.intersects(Bits::ACQUIRE | Bits::ACQUIRE_RELEASE);
    let releases = bits.intersects(Bits::RELEASE | Bits::ACQUIRE_RELEASE);
    let is_unequal = matches!(it.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak)
        && index == view::CompareExchange::UNEQUAL;
    let is_invocation = !is_unequal && c.fixed_integer(it.inst.word(index - 1)) == Some(Scope::Invocation as u64);
    let (vulkan, is_relaxed) = (c.is_vulkan, order.is_empty());
    let rules = [
        (order.bits().count_ones() > 1, "choose one of Acquire, Release, AcquireRelease and SequentiallyConsistent"),
        (vulkan && order == Bits::SEQUENTIALLY_CONSISTENT, "Vulkan has no such order; use AcquireRelease (0x8)"),
        (acquires && (it.op == Op::AtomicFlagClear || vulkan && it.op == Op::AtomicStore), "a store cannot acquire"),
        (releases && (is_unequal || vulkan && it.op == Op::AtomicLoad), "a load cannot release"),
        (vulkan && is_relaxed && (has_memory || it.op == Op::MemoryBarrier), "add an order: AcquireRelease is 0x8"),
        (vulkan && !is_relaxed && !has_memory, "name the memory: Uniform (0x40), Workgroup (0x100) or Image (0x800)"),
        (vulkan && !is_relaxed && is_invocation, "at Invocation scope the semantics are relaxed (0)"),
        (bits.contains(Bits::MAKE_AVAILABLE) && !releases, "MakeAvailable needs Release or AcquireRelease"),
        (bits.contains(Bits::MAKE_VISIBLE) && !acquires, "MakeVisible needs Acquire or AcquireRelease"),
        (bits.contains(Bits::VOLATILE) && it.inst.name().ends_with("Barrier"), "only atomics can be Volatile"),
    ];
    rules.into_iter().find_map(|(is_broken, rule)| is_broken.then_some(rule))
}

pub fn group_operation(c: &Context, it: Operation) -> Checked {
    let inst = it.inst;
    if matches!(it.op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast) && c.version < Version::V1_5 {
        return signature::check_word(c, it, view::Broadcast::LANE, UINT.constant());
    }
    let is_reduction = inst.spec().and_then(|spec| spec.operands.last()).is_some_and(|last| last.name == "ClusterSize");
    if is_reduction && Reduction(inst).operation() == GroupOperation::ClusteredReduce {
        ensure!(
            Reduction(inst).cluster().is_some(),
            VALUE_COUNT,
            inst.at(Reduction::OPERATION),
            "ClusteredReduce needs a ClusterSize"
        );
        return signature::check_word(c, it, Reduction::CLUSTER, UINT.constant());
    }
    Ok(())
}

pub fn clock(c: &Context, it: Operation) -> Checked {
    let is_known = matches!(scope(c, it, it.first)?, None | Some(Scope::Subgroup | Scope::Device));
    ensure!(
        is_known || !c.is_vulkan, SCOPE, it.inst.at(it.first), "Vulkan has no clock at this scope";
        "use Device (1) or Subgroup (3)"
    );
    Ok(())
}
