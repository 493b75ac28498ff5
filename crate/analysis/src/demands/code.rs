//! What instructions ask of the stage and the modes of an entry point.

use crate::modes::{DERIVATIVE_GROUPS, INTERLOCKS};
use crate::stages::*;
use crate::{Flow, Scalar};
use spvld_spv::spirv::{
    Decoration, Dim, ExecutionMode, ExecutionModel, FPFastMathMode, GlslStd450Op, Op, Scope, StorageClass,
};
use spvld_spv::{FunctionSpan, Id, Inst, Model, Module, Version, view};

/// What the demands of instructions depend on, of the whole module.
#[derive(Clone, Copy)]
pub struct Setting {
    pub version: Version,
    pub is_vulkan: bool,
    /// The memory model is GLSL450.
    pub is_glsl: bool,
    /// The constant that is the `WorkgroupSize` built-in.
    pub size_constant: Option<Id>,
}

/// All of an entry point that decides which code it may run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Abilities {
    pub model: Model,
    has_derivatives: bool,
    has_interlock: bool,
    has_fast_math_default: bool,
    reconverges: bool,
}

/// Why an entry point may not run an instruction.
#[derive(Clone, Copy)]
pub enum Unmet {
    /// It is only for these.
    Stage(Stages),
    WorkgroupSize,
    Derivatives,
    Interlock,
    FastMathDefault,
    Reconvergence,
}

impl Unmet {
    /// Why an instruction with the opcode `op` is refused, and what would do.
    pub fn explain(self, op: Op) -> String {
        match self {
            Self::Stage(_) if takes_derivatives(op) => {
                "it takes derivatives, as fragment shaders can, and workgroups with a DerivativeGroup mode; elsewhere, sample at an explicit level"
            }
            Self::Stage(allowed) => return format!("as written, it is for {allowed} entry points"),
            Self::Derivatives => {
                "it takes derivatives, which here need the mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
            }
            Self::WorkgroupSize => "it reads WorkgroupSize, and this stage has no workgroups",
 Self::Interlock => "it needs an interlock mode, such as PixelInterlockOrderedEXT",
            Self::FastMathDefault => {
                "the mode FPFastMathDefault rules out NoContraction and Fast; give the result FPFastMathMode flags instead"
            }
            Self::Reconvergence => {
                "under the mode MaximallyReconvergesKHR, paths join only at a merge block, a loop or a case; make this one"
            }
        }
        .into()
    }
}

impl Abilities {
    /// `has_any` says whether the entry point has one of some execution modes.
    pub fn new(model: Model, has_any: impl Fn(&[ExecutionMode]) -> bool) -> Self {
        Self {
            model,
            has_derivatives: FRAGMENT.contains(model) || has_any(DERIVATIVE_GROUPS),
            has_interlock: has_any(INTERLOCKS),
            has_fast_math_default: has_any(&[ExecutionMode::FPFastMathDefault]),
            reconverges: has_any(&[ExecutionMode::MaximallyReconvergesKHR]),
        }
    }

    /// Whether code with these opcodes, each with [`of_opcode`], may ask too much.
    pub fn doubts(self, opcodes: &[(Op, Stages)]) -> bool {
        self.has_fast_math_default || self.reconverges || opcodes.iter().any(|&(op, it)| self.unmet(op, it).is_some())
    }

    /// The first instruction of `function` that asks too much.
    pub fn first_unmet(self, module: &Module, function: FunctionSpan, setting: Setting) -> Option<(Inst<'_>, Unmet)> {
        let own = Stages::only(self.model);
        let barred_size = setting.size_constant.filter(|_| !WORKGROUP.or(KERNEL).contains(self.model));
        for inst in module.insts_in(function.range()) {
            let op = inst.op();
            if barred_size.is_some_and(|size| module.uses(inst).any(|(_, id)| id == size)) {
                return Some((inst, Unmet::WorkgroupSize));
            }
            if self.has_fast_math_default && has_older_float_controls(module, inst) {
                return Some((inst, Unmet::FastMathDefault));
            }
            let is_doubtful = op == Op::ExtInst || self.unmet_among(own, op, of_opcode(op)).is_some();
            if is_doubtful && let Some(unmet) = self.unmet_among(own, op, of_instruction(module, inst, setting)) {
                return Some((inst, unmet));
            }
        }
        let join = self.reconverges.then(|| unstructured_join(module, function)).flatten();
        join.map(|inst| (inst, Unmet::Reconvergence))
    }

    fn unmet(self, op: Op, stages: Stages) -> Option<Unmet> {
        self.unmet_among(Stages::only(self.model), op, stages)
    }

    /// `own` is the entry point's stage, and `stages` are those that may run the instruction.
    #[inline]
    fn unmet_among(self, own: Stages, op: Op, stages: Stages) -> Option<Unmet> {
        let is_interlock = matches!(op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
        if own.without(stages) != Stages::NONE {
            Some(Unmet::Stage(stages))
        } else if takes_derivatives(op) && !self.has_derivatives {
            Some(Unmet::Derivatives)
        } else {
            (is_interlock && !self.has_interlock).then_some(Unmet::Interlock)
        }
    }
}

fn has_older_float_controls(module: &Module, inst: Inst) -> bool {
    inst.result().into_iter().flat_map(|id| module.decorations(id)).any(|found| {
        found.is(Decoration::NoContraction)
            || found.is(Decoration::FPFastMathMode) && found.value() & FPFastMathMode::FAST.bits() != 0
    })
}

/// A branch with one target twice, or the label of a block where paths join though no header says so.
fn unstructured_join(module: &Module, function: FunctionSpan) -> Option<Inst<'_>> {
    let flow = Flow::new(module, function);
    let mut may_join: Vec<_> =
        flow.blocks.iter().map(|it| it.header.is_some_and(|it| it.op() == Op::LoopMerge)).collect();
    let mut arrivals = vec![0u32; flow.blocks.len()];
    for (node, block) in flow.nodes().zip(&flow.blocks) {
        if block.terminator.view().is_some_and(|branch: view::Conditional| branch.yes() == branch.no()) {
            return Some(block.terminator);
        }
        for target in flow.targets(node).filter_map(|(_, label)| flow.defining(label)) {
            arrivals[target] += 1;
            may_join[target] |= block.terminator.op() == Op::Switch;
        }
        let named = block.header.into_iter().flat_map(|header| module.uses(header.0));
        named.filter_map(|(_, label)| flow.defining(label)).for_each(|target| may_join[target] = true);
    }
    flow.nodes().find(|&node| arrivals[node] > 1 && !may_join[node]).map(|node| flow.blocks[node].label)
}

#[inline]
pub fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    matches!(op, DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse)
        || matches!(op, ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod)
        || matches!(op, ImageSampleProjDrefImplicitLod | ImageSparseSampleImplicitLod)
        || matches!(op, ImageSparseSampleDrefImplicitLod | ImageQueryLod)
}

#[inline]
fn is_atomic(op: Op) -> bool {
    use Op::*;
    (AtomicLoad..=AtomicXor).contains(&op) || matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT)
}

/// The stages that may run `inst`, a core or an extended instruction.
fn of_instruction(module: &Module, inst: Inst, setting: Setting) -> Stages {
    use GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let scope = |id: Id| Scalar::fixed_integer(module, id).filter(|_| setting.is_vulkan).map(|it| it as u32);
    let of_memory = |id: Id| match scope(id).and_then(Scope::from_u32) {
        Some(Scope::Workgroup) if setting.is_glsl => WORKGROUP,
        Some(Scope::Workgroup) => WORKGROUP.or(CONTROL),
        Some(Scope::ShaderCallKHR) => RAY,
        _ => Stages::ALL,
    };
    let points_into = |pointer: Id, storage: StorageClass| {
        module.type_of(pointer).and_then(Inst::view).is_some_and(|ty: view::PointerType| ty.storage() == storage)
    };
    let only_if = |holds: bool| if holds { of_opcode(inst.op()) } else { Stages::ALL };
    match inst.op() {
        Op::ControlBarrier => {
            let barrier = view::ControlBarrier(inst);
            let waits = setting.version < Version::V1_3 || scope(barrier.execution()) == Some(Scope::Workgroup as u32);
            of_memory(barrier.memory()).and(if waits { WORKGROUP.or(CONTROL).or(KERNEL) } else { Stages::ALL })
        }
        Op::MemoryBarrier => of_memory(view::MemoryBarrier(inst).memory()),
        // The scope follows the pointer.
        op if is_atomic(op) => inst.operands().get(1).map_or(Stages::ALL, |&id| of_memory(id)),
        Op::Load => only_if(setting.is_vulkan && points_into(view::Load(inst).pointer(), StorageClass::Output)),
        Op::Store => only_if(points_into(view::Store(inst).pointer(), StorageClass::HitAttributeKHR)),
        Op::ImageRead | Op::FragmentFetchAMD | Op::FragmentMaskFetchAMD => {
            let image = module.image_type(module.type_id_of(view::ImageUse(inst).image()));
            only_if(image.is_some_and(|image| image.dim() == Dim::DimSubpassData))
        }
        Op::ExtInst => match module.glsl_op(inst) {
            Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => FRAGMENT,
            _ => Stages::ALL,
        },
        op => of_opcode(op),
    }
}

/// The stages that may run a core instruction, whatever its operands and the setting.
#[inline]
pub fn of_opcode(op: Op) -> Stages {
    use Op::*;
    match op {
        Load => Stages::ALL.without(MESH_EXT),
        Store => Stages::ALL.without(HIT),
        _ if takes_derivatives(op) => FRAGMENT.or(WORKGROUP),
        _ if is_atomic(op) => Stages::NONE,
        ControlBarrier | MemoryBarrier => Stages::NONE,
        ImageRead | FragmentFetchAMD | FragmentMaskFetchAMD => FRAGMENT,
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => FRAGMENT,
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT => FRAGMENT,
        ColorAttachmentReadEXT | DepthAttachmentReadEXT | StencilAttachmentReadEXT => FRAGMENT,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => GEOMETRY,
        TraceRayKHR | TraceNV | TraceMotionNV | TraceRayMotionNV => TRACING,
        ExecuteCallableKHR | ExecuteCallableNV => TRACING.or(CALLABLE),
        ReportIntersectionKHR => INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR | IgnoreIntersectionNV | TerminateRayNV => {
            const { Stages::of(&[ExecutionModel::AnyHitKHR]) }
        }
        EmitMeshTasksEXT => const { Stages::of(&[ExecutionModel::TaskEXT]) },
        WritePackedPrimitiveIndices4x8NV => const { Stages::of(&[ExecutionModel::MeshNV]) },
        SetMeshOutputsEXT => MESH_EXT,
        _ if op > TerminateInvocation => of_reordering(op),
        _ => Stages::ALL,
    }
}

/// The extensions that reorder invocations have about eighty instructions, which their names tell apart.
#[cold]
fn of_reordering(op: Op) -> Stages {
    let name = spvld_spv::grammar::opcode(op as u16).map_or("", |spec| spec.name);
    if name.contains("Reorder") {
        const { Stages::of(&[ExecutionModel::RayGenerationKHR]) }
    } else if name.starts_with("OpHitObject") {
        TRACING
    } else {
        Stages::ALL
    }
}
