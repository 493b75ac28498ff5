//! The scopes and semantics of barriers and atomics.

use super::trace::{Trace, VOLATILE};
use super::{Refusals, constant};
use spvld_analysis::Scalar;
use spvld_spv::grammar::Kind;
use spvld_spv::spirv::{Capability, MemorySemantics as Semantics, Op, Scope};
use spvld_spv::view::{CompareExchange, ControlBarrier};
use spvld_spv::{Editor, Inst, Position, Section};

const ORDERS: Semantics = Semantics::ACQUIRE
    .union(Semantics::RELEASE)
    .union(Semantics::ACQUIRE_RELEASE)
    .union(Semantics::SEQUENTIALLY_CONSISTENT);

const STORAGE: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::WORKGROUP_MEMORY).union(Semantics::IMAGE_MEMORY);

/// `is_control` says that the object's code may run in a tessellation control shader.
pub fn upgrade<'a>(editor: &mut Editor<'a>, trace: &Trace, is_control: bool, refusals: &mut Refusals<'a>) {
    let module = editor.module;
    let fixed = |id| Scalar::fixed_integer(module, id).map(|value| value as u32);
    for inst in module.insts() {
        let class = inst.spec().map_or("", |spec| spec.class);
        if !matches!(class, "Atomic" | "Barrier") || editor.is_removed(inst.offset) {
            continue;
        }
        let is_volatile =
            class == "Atomic" && inst.operands().first().is_some_and(|&it| trace.marks_of(it) & VOLATILE != 0);
        // Under GLSL450, such a barrier orders the outputs without saying so.
        let orders_outputs = is_control
            && trace.is_old
            && inst.view().is_some_and(|it: ControlBarrier| fixed(it.execution()) == Some(Scope::Workgroup as u32));
        // A failed comparison may order no more memory than one that succeeds.
        let mut storage = STORAGE;
        _ = module.for_each_operand(inst, |operand| {
            let value = fixed(inst.word(operand.index));
            let is_memory_scope = operand.kind == Kind::Scope && operand.name == "Memory" && trace.is_old;
            let new = match value {
                Some(scope) if is_memory_scope => upgrade_scope(scope, orders_outputs),
                None if is_memory_scope => {
                    let capability = [Capability::VulkanMemoryModelDeviceScope as u32];
                    return editor.add(
                        Position::EndOf(Section::Capabilities),
                        inst.offset,
                        Op::Capability,
                        &capability,
                    );
                }
                _ if operand.kind != Kind::MemorySemantics => return,
                None if is_volatile || orders_outputs => {
                    return refusals.push((inst, "these memory semantics must change, but can be specialized".into()));
                }
                None => return,
                Some(bits) => {
                    let mut semantics = Semantics::from_bits_retain(bits);
                    if orders_outputs {
                        semantics = (semantics - ORDERS) | Semantics::ACQUIRE_RELEASE | Semantics::OUTPUT_MEMORY;
                    }
                    if trace.is_old {
                        semantics = complete(semantics, class == "Barrier", storage);
                        semantics = upgrade_order(semantics, strongest_order(inst, operand.index));
                        storage &= semantics;
                    }
                    if is_volatile {
                        semantics |= Semantics::VOLATILE;
                    }
                    semantics.bits()
                }
            };
            if value != Some(new) {
                editor.patch(inst)[operand.index] = constant(editor, inst, new);
            }
        });
    }
}

/// What GLSL450 calls the device is the queue family, as in glslang's output. That needs no further feature.
fn upgrade_scope(scope: u32, orders_outputs: bool) -> u32 {
    match Scope::from_u32(scope) {
        Some(Scope::Device) => Scope::QueueFamily as u32,
        Some(Scope::Invocation | Scope::Subgroup) if orders_outputs => Scope::Workgroup as u32,
        _ => scope,
    }
}

/// That which the semantics at word `index` may have.
fn strongest_order(inst: Inst, index: usize) -> Semantics {
    match inst.op() {
        Op::AtomicLoad | Op::ControlBarrierWaitINTEL => Semantics::ACQUIRE,
        Op::AtomicStore | Op::ControlBarrierArriveINTEL => Semantics::RELEASE,
        _ if inst.view::<CompareExchange>().is_some() && index == CompareExchange::UNEQUAL => Semantics::ACQUIRE,
        _ => Semantics::ACQUIRE_RELEASE,
    }
}

/// The Vulkan model has an order only with a storage class, and the reverse. Older compilers leave out either.
fn complete(semantics: Semantics, is_barrier: bool, storage: Semantics) -> Semantics {
    match (semantics.intersects(ORDERS), semantics.intersects(STORAGE | Semantics::OUTPUT_MEMORY)) {
        (true, false) => semantics | storage,
        (false, true) if is_barrier => semantics | Semantics::SEQUENTIALLY_CONSISTENT,
        (false, true) => semantics - STORAGE,
        _ => semantics,
    }
}

/// Under GLSL450, to release is also to make available, and to acquire is to make visible.
fn upgrade_order(mut semantics: Semantics, strongest: Semantics) -> Semantics {
    if semantics.contains(Semantics::SEQUENTIALLY_CONSISTENT) {
        semantics = (semantics - ORDERS) | strongest;
    }
    if semantics.intersects(STORAGE) {
        if semantics.intersects(Semantics::RELEASE | Semantics::ACQUIRE_RELEASE) {
            semantics |= Semantics::MAKE_AVAILABLE;
        }
        if semantics.intersects(Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE) {
            semantics |= Semantics::MAKE_VISIBLE;
        }
    }
    semantics
}
