//! Which 8- and 16-bit types are computed with, and in which memory they are stored.

use super::{Doubts, code, live_functions};
use crate::graph::Input;
use crate::linked::Plan;
use crate::load::Kind;
use spvld_analysis::{Type, Types, holds, widths};
use spvld_spv::grammar::Requirements;
use spvld_spv::spirv::Capability::{self, *};
use spvld_spv::spirv::{Op, StorageClass};
use spvld_spv::{Id, Inst};

/// Each with the bit of the types that hold it, all that allows it, and what allows arithmetic.
static NARROW: [(u16, &Requirements, &[Capability]); 3] = [
    (holds::INT8, &widths::INT8, &[Int8]),
    (holds::INT16, &widths::INT16, &[Int16]),
    (holds::FLOAT16, &widths::FLOAT16, &[Float16, Float16Buffer]),
];

pub fn search(plan: &Plan, input: Input, doubts: &mut Doubts) {
    let module = input.module();
    let live = || input.nodes().filter(|node| plan.live.is_live(plan.classes.of(node.id)));
    let mut types = None;
    for &(bit, any, arithmetic) in &NARROW {
        let declares = |inst: Inst| widths::need(inst).is_some_and(|need| std::ptr::eq(need, any));
        if !doubts.concern(any) || !live().any(|node| node.kind == Kind::Type && declares(node.inst())) {
            continue;
        }
        if doubts.is_enabled(UntypedPointersKHR) {
            doubts.keep_all(any);
            continue;
        }
        let narrow = Narrow { types: types.get_or_insert_with(|| Types::new(module)), bit };
        for node in live().filter(|node| node.kind != Kind::Function) {
            let inst = node.inst();
            if narrow.is_pointed_at_by(inst.id()) {
                keep_storage(narrow.types.get(inst.id()).and_then(Type::storage), any, arithmetic, doubts);
            }
            let is_used = if node.kind == Kind::Type { narrow.is_built_on(inst) } else { narrow.is_computed(inst) };
            if is_used && node.kind != Kind::Debug {
                doubts.keep(arithmetic);
            }
        }
        if doubts.about_any(arithmetic) && live_functions(plan, input).flat_map(code).any(|it| narrow.is_computed(it)) {
            doubts.keep(arithmetic);
        }
    }
}

fn keep_storage(storage: Option<StorageClass>, any: &Requirements, arithmetic: &[Capability], doubts: &mut Doubts) {
    use StorageClass::*;
    let of_width = |eight, sixteen| [if arithmetic == [Int8] { eight } else { sixteen }];
    match storage {
        Some(StorageBuffer | PhysicalStorageBuffer) => {
            doubts.keep(&of_width(StorageBuffer8BitAccess, StorageBuffer16BitAccess))
        }
        Some(Uniform) => {
            // With BufferBlock, it is a storage buffer.
            doubts.keep(&of_width(StorageBuffer8BitAccess, StorageBuffer16BitAccess));
            doubts.keep(&of_width(UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess));
        }
        Some(PushConstant) => doubts.keep(&of_width(StoragePushConstant8, StoragePushConstant16)),
        Some(Input | Output) => doubts.keep(&of_width(Int8, StorageInputOutput16)),
        Some(Function | Private) => doubts.keep(arithmetic),
        Some(Workgroup) => {
            doubts.keep(arithmetic);
            doubts.keep(&of_width(
                WorkgroupMemoryExplicitLayout8BitAccessKHR,
                WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ));
        }
        _ => doubts.keep_all(any),
    }
}

/// One narrow scalar type, in one module.
struct Narrow<'t, 'a> {
    types: &'t Types<'a>,
    bit: u16,
}

impl Narrow<'_, '_> {
    fn is_in(&self, ty: Id) -> bool {
        self.types.get(ty).is_some_and(|ty| ty.holds(self.bit))
    }

    fn is_pointed_at_by(&self, ty: Id) -> bool {
        self.types.module.pointee(ty).is_some_and(|pointee| self.is_in(pointee))
    }

    /// Whether the type `ty` does more with it than lay it out in memory.
    fn is_built_on(&self, ty: Inst) -> bool {
        use Op::*;
        let is_layout =
            matches!(ty.op(), TypeVector | TypeMatrix | TypeArray | TypeRuntimeArray | TypeStruct | TypePointer);
        self.types.module.uses(ty).any(|(_, part)| self.is_pointed_at_by(part) || !is_layout && self.is_in(part))
    }

    /// Whether `inst` does more with it than the storage capabilities allow.
    fn is_computed(&self, inst: Inst) -> bool {
        use Op::*;
        let module = self.types.module;
        let moves = matches!(inst.op(), Load | Store | FConvert | SConvert | UConvert | CopyObject);
        let addresses = matches!(inst.op(), Load | Store | AccessChain | InBoundsAccessChain | ArrayLength);
        if let Some(result) = self.types.get(inst.type_id()).filter(|ty| ty.holds(self.bit)) {
            // spirv-val counts even a name as a use.
            if !moves || result.lanes == 0 || !module.annotations_of(inst.id()).is_empty() {
                return true;
            }
        }
        if !addresses && inst.op() != Variable && self.is_pointed_at_by(inst.type_id()) {
            return true;
        }
        let mut operands = module.uses(inst).map(|(_, id)| module.type_id_of(id));
        operands.any(|ty| !moves && self.is_in(ty) || !addresses && self.is_pointed_at_by(ty))
    }
}
