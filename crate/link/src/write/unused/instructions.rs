//! What one instruction needs by its opcode, its enumerants and its scopes.

use super::Doubts;
use spvld_analysis::Scalar;
use spvld_spv::grammar::{ENUMS, EnumId, Kind, OPCODES, OpcodeSpec, Requirements};
use spvld_spv::spirv::Capability::{self, *};
use spvld_spv::spirv::{ImageFormat, ImageOperands, Op, Scope};
use spvld_spv::view::{ImageUse, ImageWrite, SpecOperation};
use spvld_spv::{Id, Inst, Module, grammar};

/// Vulkan has no `Subgroup` scope without one of these.
const SUBGROUP_SCOPE: &[Capability] = &[GroupNonUniform, SubgroupBallotKHR, SubgroupVoteKHR];

/// What a scope can need. The last two allow one that is specialized.
const ANY_SCOPE: &[Capability] = &[
    GroupNonUniform,
    SubgroupBallotKHR,
    SubgroupVoteKHR,
    VulkanMemoryModelDeviceScope,
    RayTracingKHR,
    CooperativeMatrixKHR,
    CooperativeMatrixNV,
];

/// The opcodes that could end a doubt.
#[derive(Default)]
pub struct Watch {
    by_opcode: Vec<bool>,
    has_newer: bool,
    /// The number of doubts that it was made for.
    made_for: usize,
}

impl Watch {
    #[inline]
    pub fn has(&self, inst: Inst) -> bool {
        self.by_opcode.get(usize::from(inst.opcode())) == Some(&true)
    }

    /// Whether `module` has such an opcode.
    pub fn covers(&mut self, module: &Module, doubts: &Doubts) -> bool {
        if self.made_for != doubts.count() {
            *self = Self::new(doubts);
        }
        module
            .opcodes()
            .any(|op| if op == Op::Nop { self.has_newer } else { self.by_opcode.get(op as usize) == Some(&true) })
    }

    fn new(doubts: &Doubts) -> Self {
        let kinds: Vec<_> = ENUMS.iter().filter(|it| it.values.iter().any(|it| doubts.concern(it.requires))).collect();
        let doubts_scopes = doubts.about_any(ANY_SCOPE);
        let doubts_accesses = doubts_scopes && doubts.is_enabled(VulkanMemoryModel);
        let is_doubtful = |kind| match kind {
            Kind::Scope => doubts_scopes,
            Kind::Enum(EnumId::MEMORY_ACCESS | EnumId::IMAGE_OPERANDS) if doubts_accesses => true,
            // Its pointer type has the same one.
            Kind::Enum(EnumId::STORAGE_CLASS) => false,
            Kind::Enum(kind) => kinds.iter().any(|&it| std::ptr::eq(it, kind.spec())),
            _ => false,
        };
        let mut watch = Self { made_for: doubts.count(), ..Self::default() };
        for spec in OPCODES.iter() {
            if doubts.concern(spec.requires)
                || doubts.about_any(beyond_grammar(spec))
                || spec.operands.iter().any(|operand| is_doubtful(operand.kind))
            {
                watch.by_opcode.resize(spec.number as usize, false);
                watch.by_opcode.push(true);
                watch.has_newer |= spec.op == Op::Nop;
            }
        }
        watch
    }
}

/// What [`inspect`] may find for an opcode, though the grammar does not list it.
fn beyond_grammar(spec: &OpcodeSpec) -> &'static [Capability] {
    match (spec.op, spec.class) {
        (Op::ExtInst, _) => &[InterpolationFunction],
        (Op::ImageRead | Op::ImageSparseRead, _) => &[StorageImageReadWithoutFormat],
        (Op::ImageWrite, _) => &[StorageImageWriteWithoutFormat],
        (_, "Atomic") => &[Int64Atomics],
        (_, "Non-Uniform") => &[GroupNonUniform],
        _ => &[],
    }
}

pub fn inspect(module: &Module, inst: Inst, doubts: &mut Doubts) {
    let Some(spec) = inst.spec() else { return };
    let has_format =
        |image: Id| module.image_type(module.type_id_of(image)).is_some_and(|it| it.format() != ImageFormat::Unknown);
    match (spec.op, spec.class) {
        (Op::ExtInst, _) => return module.extended_inst(inst).into_iter().for_each(|it| doubts.keep_all(it.requires)),
        (Op::ImageRead | Op::ImageSparseRead, _) if has_format(ImageUse(inst).image()) => {}
        (Op::ImageWrite, _) if has_format(ImageWrite(inst).image()) => {}
        (_, "Atomic") => doubts.keep(of_atomic(module, inst)),
        _ => doubts.keep(beyond_grammar(spec)),
    }
    // A rule here or a stage decides among the alternatives of these.
    let is_acceleration = matches!(spec.op, Op::TypeAccelerationStructureKHR | Op::ConvertUToAccelerationStructureKHR);
    if is_acceleration || matches!(spec.class, "Atomic" | "Non-Uniform") {
        doubts.keep_one(spec.requires);
    } else {
        doubts.keep_all(spec.requires);
    }
    _ = module.for_each_operand(inst, |operand| match operand.kind {
        Kind::Scope if spec.class != "Non-Uniform" => doubts.keep(of_scope(module, inst.word(operand.index))),
        Kind::MemorySemantics if Scalar::fixed_integer(module, inst.word(operand.index)).is_none() => {
            doubts.keep(ANY_SCOPE)
        }
        Kind::SpecOpcode if let Some(inner) = grammar::opcode(SpecOperation(inst).operation() as u16) => {
            doubts.keep_all(inner.requires);
        }
        _ => {}
    });
    module.for_each_enumerant(inst, |kind, enumerant, _| match kind {
        EnumId::GROUP_OPERATION => keep_common(spec.requires, enumerant.requires, doubts),
        EnumId::EXECUTION_MODE => doubts.keep_one(enumerant.requires),
        EnumId::IMAGE_OPERANDS if enumerant.number == ImageOperands::OFFSETS.bits() => {
            doubts.keep(&[ImageGatherExtended])
        }
        _ => doubts.keep_all(enumerant.requires),
    });
}

/// A reduction needs the capability that both its opcode and its operation list.
fn keep_common(of_opcode: &Requirements, of_operation: &'static Requirements, doubts: &mut Doubts) {
    for &capability in of_opcode.capabilities.iter().filter(|it| of_operation.capabilities.contains(it)) {
        doubts.keep_number(capability);
    }
    doubts.keep_one(of_operation);
}

fn of_scope(module: &Module, scope: Id) -> &'static [Capability] {
    match Scalar::fixed_integer(module, scope).and_then(|value| Scope::from_u32(value as u32)) {
        Some(Scope::Subgroup) => SUBGROUP_SCOPE,
        Some(Scope::Device) => &[VulkanMemoryModelDeviceScope],
        Some(Scope::ShaderCallKHR) => &[RayTracingKHR],
        Some(_) => &[],
        None => ANY_SCOPE,
    }
}

fn of_atomic(module: &Module, inst: Inst) -> &'static [Capability] {
    let stored = || module.type_id_of(inst.operands().last().copied().unwrap_or(0));
    let width = Scalar::of(module, inst.result_type().unwrap_or_else(stored)).map(|scalar| scalar.width);
    match (inst.op(), width) {
        (Op::AtomicFAddEXT, Some(16)) => &[AtomicFloat16AddEXT],
        (Op::AtomicFAddEXT, Some(32)) => &[AtomicFloat32AddEXT],
        (Op::AtomicFAddEXT, _) => &[AtomicFloat64AddEXT, Int64Atomics],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(16)) => &[AtomicFloat16MinMaxEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(32)) => &[AtomicFloat32MinMaxEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => &[AtomicFloat64MinMaxEXT, Int64Atomics],
        // OpenCL asks this of doubles and pointers too.
        (_, Some(64) | None) => &[Int64Atomics],
        _ => &[],
    }
}
