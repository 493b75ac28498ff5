//! What each decoration may be applied to, and how often.

use crate::context::{Context, is_constant, storage_of};
use crate::declarations::member_at;
use crate::report::{Checked, Explain, Report};
use crate::type_table::Ty;
use crate::wording::storage_name;
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::grammar::EnumId;
use spvld_spv::spirv::{self, Capability, Decoration, Decoration::*, Op, StorageClass as S};
use spvld_spv::{Inst, Version};

/// From here on, vendors' decorations form lists and take IDs of any kind.
const FIRST_UNRULED: u32 = 5600;

pub fn check(c: &Context, report: &mut Report) {
    for inst in c.module.module_level() {
        match inst.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => report.run_on(inst, || on_id(c, inst)),
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                report.run_on(inst, || on_member(c, inst))
            }
            Op::GroupDecorate | Op::GroupMemberDecorate => report.run_on(inst, || through_group(c, inst)),
            _ => {}
        }
    }
    let mut scratch = Vec::new();
    for of_target in c.module.annotations().chunk_by(|a, b| a.target == b.target).filter(|all| all.len() > 1) {
        report.run(|| no_repeats(c, of_target, &mut scratch));
    }
}

fn name(kind: u32) -> &'static str {
    EnumId::DECORATION.name_of(kind)
}

/// Whether `inst` may put the decoration `kind` on `def`, and what it goes on.
fn admits(c: &Context, inst: Inst, kind: Decoration, def: Inst) -> (bool, &'static str) {
    let (op, ty) = (def.op(), def.result_type().and_then(|ty| c.types.get(ty)));
    let is_shader = c.has(Capability::Shader);
    match kind {
        RowMajor | ColMajor | MatrixStride => (false, "a struct member, with OpMemberDecorate"),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => (op == Op::TypeStruct, "a struct type"),
        ArrayStride | ArrayStrideIdEXT => {
            let has_elements = c.types.get(def.word(1)).is_some_and(|ty| ty.is_array() || ty.is_pointer());
            (has_elements && def.is_type(), "an array or pointer type")
        }
        SpecId => {
            let is_derived = def.name().contains("Composite") || op == Op::SpecConstantOp;
            (def.name().starts_with("OpSpecConstant") && !is_derived, "a scalar specialization constant")
        }
        BuiltIn if is_shader && inst.word(3) == spirv::BuiltIn::WorkgroupSize as u32 => {
            (is_constant(def), "a constant")
        }
        BuiltIn | Invariant | Location | PerVertexKHR => (def.is_variable(), "a variable or a struct member"),
        Constant | Index | Binding | DescriptorSet | InputAttachmentIndex => (def.is_variable(), "a variable"),
        NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Volatile | Coherent | NonWritable
        | NonReadable | XfbBuffer | XfbStride | Component | Stream | PerPrimitiveEXT | Aliased | RestrictPointer
        | AliasedPointer => {
            let declares = matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
            (def.is_variable() || declares && ty.is_some_and(Ty::is_pointer), "a variable or a pointer parameter")
        }
        Uniform | UniformId => (ty.is_some_and(|ty| ty.op != Op::TypeVoid), "a value"),
        NoSignedWrap | NoUnsignedWrap => {
            let can_wrap = matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate);
            (can_wrap || def.is_ext_inst(), "integer arithmetic")
        }
        RelaxedPrecision => (!def.is_type(), "a value, a variable or a struct member"),
        FPRoundingMode if is_shader => (def.spec().is_some_and(|spec| spec.class == "Conversion"), "a conversion"),
        _ => (true, ""),
    }
}

#[rustfmt::skip]
const NOT_FOR_MEMBERS: &[Decoration] = &[
    SpecId, Block, BufferBlock, ArrayStride, GLSLShared, GLSLPacked, CPacked, Aliased, Constant, Uniform, UniformId,
    SaturatedConversion, Index, Binding, DescriptorSet, FuncParamAttr, FPRoundingMode, FPFastMathMode,
    LinkageAttributes, NoContraction, InputAttachmentIndex, Alignment, MaxByteOffset, AlignmentId, MaxByteOffsetId,
    NoSignedWrap, NoUnsignedWrap, NonUniform, RestrictPointer, AliasedPointer, CounterBuffer,
];

fn on_id(c: &Context, inst: Inst) -> Checked {
    let (target, def, word) = (inst.word(1), c.def(inst.word(1)), inst.offset + 2);
    let Some(kind) = Decoration::from_u32(inst.word(2)) else { return Ok(()) };
    let takes_ids = inst.words.len() > 3 && c.module.is_id(inst.offset + 3);
    ensure!(
        takes_ids == (inst.op() == Op::DecorateId) || kind as u32 >= FIRST_UNRULED, DECORATION_TARGET, inst.offset,
        "{} cannot apply {}", inst.name(), name(kind as u32);
        "OpDecorateId is for exactly those decorations whose arguments are IDs"
    );
    is_available(c, kind, word)?;
    if def.op() == Op::DecorationGroup {
        return Ok(());
    }
    let (fits, wanted) = admits(c, inst, kind, def);
    ensure!(
        fits,
        DECORATION_TARGET,
        inst.offset + 1,
        "{} goes on {wanted}, but {} is {}",
        name(kind as u32),
        c.label(target),
        c.kind_of(target)
    );
    if matches!(kind, UniformId | AlignmentId | MaxByteOffsetId | ArrayStrideIdEXT) && !is_constant(c.def(inst.word(3)))
    {
        return Err(c.wrong_kind(inst, 3, "a constant"));
    }
    if kind == NonWritable {
        may_be_read_only(c, def, word)?;
    }
    if c.is_vulkan && def.is_variable() { vulkan_storage(c, kind, def, inst.offset + 1) } else { Ok(()) }
}

fn is_available(c: &Context, kind: Decoration, word: usize) -> Checked {
    ensure!(
        !(c.is_vulkan && matches!(kind, GLSLShared | GLSLPacked)), ENVIRONMENT, word, "Vulkan has no {kind:?} layout";
        "give each member an Offset"
    );
    ensure!(
        !(matches!(kind, Coherent | Volatile) && c.has_vulkan_memory_model()), MEMORY_MODEL, word,
        "the Vulkan memory model has no {kind:?} decoration";
        "say it on each access, with memory operands and semantics"
    );
    Ok(())
}

fn may_be_read_only(c: &Context, def: Inst, word: usize) -> Checked {
    let Some(pointer) = c.types.get(def.word(1)) else { return Ok(()) };
    let held = c.types.pointee(pointer).map(|ty| c.types.without_array(ty));
    let is_storage = |ty: &Ty| ty.op == Op::TypeTensorARM || ty.op == Op::TypeImage && ty.inst.word(7) != 1;
    let may = match pointer.storage() {
        Some(S::UniformConstant) => held.is_none_or(is_storage),
        Some(S::Function | S::Private) => c.version >= Version::V1_4 || !def.is_variable(),
        Some(S::Input | S::Output | S::Workgroup | S::PushConstant) => false,
        _ => true,
    };
    ensure!(
        may, DECORATION_TARGET, word,
        "NonWritable goes on a buffer or a storage image, and {} is neither", c.label(def.word(2));
        "from SPIR-V 1.4 it also goes on Private and Function variables"
    );
    Ok(())
}

fn vulkan_storage(c: &Context, kind: Decoration, variable: Inst, word: usize) -> Checked {
    let Some(storage) = storage_of(variable) else { return Ok(()) };
    let is_descriptor = matches!(storage, S::StorageBuffer | S::Uniform | S::UniformConstant | S::TileAttachmentQCOM);
    let is_memory = matches!(storage, S::PushConstant | S::Workgroup | S::Private | S::Function | S::Image);
    let (fits, wanted) = match kind {
        Location | Component => (!is_descriptor && !is_memory, "Input and Output"),
        Index => (storage == S::Output, "Output"),
        Binding | DescriptorSet => (is_descriptor, "Uniform, UniformConstant and StorageBuffer"),
        InputAttachmentIndex => (storage == S::UniformConstant, "UniformConstant"),
        Flat | NoPerspective | Centroid | Sample | Invariant => {
            (matches!(storage, S::Input | S::Output), "Input and Output")
        }
        PerVertexKHR => (storage == S::Input, "Input"),
        _ => (true, ""),
    };
    ensure!(
        fits,
        DECORATION_TARGET,
        word,
        "in Vulkan {} goes on {wanted} variables, but {} is {}",
        name(kind as u32),
        c.label(variable.word(2)),
        storage_name(storage as u32)
    );
    Ok(())
}

fn on_member(c: &Context, inst: Inst) -> Checked {
    member_at(c, inst, 1)?;
    let Some(kind) = Decoration::from_u32(inst.word(3)) else { return Ok(()) };
    ensure!(
        !NOT_FOR_MEMBERS.contains(&kind), DECORATION_TARGET, inst.offset + 3,
        "{} cannot go on a struct member, such as {}", name(kind as u32), c.member_label(inst.word(1), inst.word(2));
        "use OpDecorate, on the variable or the type that it is about"
    );
    is_available(c, kind, inst.offset + 3)
}

fn through_group(c: &Context, inst: Inst) -> Checked {
    c.def_at(inst, 1, Op::DecorationGroup, "an OpDecorationGroup")?;
    if inst.op() == Op::GroupMemberDecorate {
        return (2..inst.words.len()).step_by(2).try_for_each(|index| member_at(c, inst, index));
    }
    match (2..inst.words.len()).find(|&index| c.def(inst.word(index)).op() == Op::DecorationGroup) {
        Some(index) => Err(c.wrong_kind(inst, index, "something other than a group")),
        None => Ok(()),
    }
}

/// A member, and a decoration that stands also for those that exclude it.
type Slot = (Option<u32>, u32);

fn slot(found: Decorated) -> Option<Slot> {
    let kind = match Decoration::from_u32(found.kind).filter(|_| found.kind < FIRST_UNRULED)? {
        FuncParamAttr => return None,
        BufferBlock => Block,
        ColMajor => RowMajor,
        Aliased => Restrict,
        AliasedPointer => RestrictPointer,
        kind => kind,
    };
    Some((found.member, kind as u32))
}

fn no_repeats<'a>(c: &Context<'a>, annotations: &[Annotation], sorted: &mut Vec<(Slot, Decorated<'a>)>) -> Checked {
    let target = annotations[0].target;
    let direct = annotations.iter().filter_map(|it| it.decoration(c.module)).filter(|it| it.inst.word(1) == target);
    sorted.clear();
    sorted.extend(direct.filter_map(|found| Some((slot(found)?, found))));
    sorted.sort_by_key(|&(slot, _)| slot);
    let Some(&[(_, first), (_, second)]) = sorted.array_windows().find(|[a, b]| a.0 == b.0) else { return Ok(()) };
    let target = first.member.map_or_else(|| c.label(target), |member| c.member_label(target, member));
    let what = match (name(first.kind), name(second.kind)) {
        (a, b) if a == b => format!("{a} twice"),
        (a, b) => format!("both {a} and {b}"),
    };
    let error = error!(REPEATED_DECORATION, second.inst.offset, "{target} is decorated {what}"; "remove one");
    Err(error.also(first.inst.offset, "the first"))
}
