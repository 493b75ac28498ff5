//! What each decoration may be applied to, and how often.

use crate::Context;
use crate::declarations::member_at;
use crate::report::{Checked, Explain, Report};
use spvld_analysis::Type;
use spvld_spv::annotations::{Annotation, Decorated};
use spvld_spv::spirv::Decoration::*;
use spvld_spv::spirv::{self, Capability, Decoration, Op, StorageClass as S};
use spvld_spv::view::{Annotate, ImageType, Variable};
use spvld_spv::{Inst, Version, view};

/// From here on, vendors' decorations form lists and take IDs of any kind.
const FIRST_UNRULED: u32 = 5600;

pub fn check(c: &Context, report: &mut Report) {
    for inst in c.module.module_level() {
        match inst.op() {
            Op::GroupDecorate | Op::GroupMemberDecorate => report.run_on(inst, || through_group(c, inst)),
            _ if let Some(found) = Decorated::written_by(inst) => {
                report.run_on(inst, || if found.member.is_some() { on_member(c, found) } else { on_id(c, found) })
            }
            _ => {}
        }
    }
    let mut scratch = Vec::new();
    for of_target in c.module.annotations().chunk_by(|a, b| a.target == b.target).filter(|all| all.len() > 1) {
        report.run(|| no_repeats(c, of_target, &mut scratch));
    }
}

/// Whether `found`, which is a `kind`, may go on `def`, and what it goes on.
fn admits(c: &Context, found: Decorated, kind: Decoration, def: Inst) -> (bool, &'static str) {
    let (op, ty) = (def.op(), def.result_type().and_then(|ty| c.types.get(ty)));
    let is_shader = c.has(Capability::Shader);
    match kind {
        RowMajor | ColMajor | MatrixStride => (false, "a struct member, with OpMemberDecorate"),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => (op == Op::TypeStruct, "a struct type"),
        ArrayStride | ArrayStrideIdEXT => {
            (c.types.get(def.id()).is_some_and(|ty| ty.is_array() || ty.is_pointer()), "an array or pointer type")
        }
        SpecId => {
            let is_derived = def.name().contains("Composite") || op == Op::SpecConstantOp;
            (def.name().starts_with("OpSpecConstant") && !is_derived, "a scalar specialization constant")
        }
        BuiltIn if is_shader && found.value() == spirv::BuiltIn::WorkgroupSize as u32 => {
            (def.is_constant(), "a constant")
        }
        BuiltIn | Invariant | Location | PerVertexKHR => (def.is_variable(), "a variable or a struct member"),
        Constant | Index | Binding | DescriptorSet | InputAttachmentIndex => (def.is_variable(), "a variable"),
        NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Volatile | Coherent | NonWritable
        | NonReadable | XfbBuffer | XfbStride | Component | Stream | PerPrimitiveEXT | Aliased | RestrictPointer
        | AliasedPointer => {
            let declares = matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
            (def.is_variable() || declares && ty.is_some_and(Type::is_pointer), "a variable or a pointer parameter")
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

fn on_id(c: &Context, found: Decorated) -> Checked {
    let Decorated { inst, first_argument, .. } = found;
    let (target, def, word) = (found.written_target(), c.def(found.written_target()), inst.at(first_argument - 1));
    let Some(kind) = found.kind.known() else { return Ok(()) };
    let takes_ids = !found.arguments().is_empty() && c.module.is_id(inst.at(first_argument));
    ensure!(
        takes_ids == (inst.op() == Op::DecorateId) || kind as u32 >= FIRST_UNRULED, DECORATION_TARGET, inst.offset,
        "{} cannot apply {}", inst.name(), found.kind;
        "OpDecorateId is for exactly those decorations whose arguments are IDs"
    );
    is_available(c, kind, word)?;
    if def.op() == Op::DecorationGroup {
        return Ok(());
    }
    let (fits, wanted) = admits(c, found, kind, def);
    let (at, name) = (inst.at(Annotate::TARGET), found.kind);
    ensure!(fits, DECORATION_TARGET, at, "{name} goes on {wanted}, but {} is {}", c.label(target), c.kind_of(target));
    let takes_constant = matches!(kind, UniformId | AlignmentId | MaxByteOffsetId | ArrayStrideIdEXT);
    if takes_constant && !c.def(found.value()).is_constant() {
        return Err(c.wrong_kind(inst, first_argument, "a constant"));
    }
    if kind == NonWritable {
        may_be_read_only(c, def, word)?;
    }
    def.view().filter(|_| c.is_vulkan).map_or(Ok(()), |variable| vulkan_storage(c, kind, variable, at))
}

fn is_available(c: &Context, kind: Decoration, word: usize) -> Checked {
    ensure!(
        !(c.is_vulkan && matches!(kind, GLSLShared | GLSLPacked)), ENVIRONMENT, word, "Vulkan has no {kind:?} layout";
        "give each member an Offset"
    );
    ensure!(
        !(matches!(kind, Coherent | Volatile) && c.has_memory_model(spirv::MemoryModel::Vulkan)), MEMORY_MODEL, word,
        "the Vulkan memory model has no {kind:?} decoration";
        "say it on each access, with memory operands and semantics"
    );
    Ok(())
}

fn may_be_read_only(c: &Context, def: Inst, word: usize) -> Checked {
    let Some(pointer) = c.types.get(def.type_id()) else { return Ok(()) };
    let held = c.types.pointee(pointer).map(|ty| c.types.without_array(ty));
    let is_storage =
        |ty: &Type| ty.op == Op::TypeTensorARM || ty.inst.view().is_some_and(|image: ImageType| image.sampled() != 1);
    let may = match pointer.storage() {
        Some(S::UniformConstant) => held.is_none_or(is_storage),
        Some(S::Function | S::Private) => c.version >= Version::V1_4 || !def.is_variable(),
        Some(S::Input | S::Output | S::Workgroup | S::PushConstant) => false,
        _ => true,
    };
    ensure!(
        may, DECORATION_TARGET, word,
        "NonWritable goes on a buffer or a storage image, and {} is neither", c.label(def.id());
        "from SPIR-V 1.4 it also goes on Private and Function variables"
    );
    Ok(())
}

fn vulkan_storage(c: &Context, kind: Decoration, variable: Variable, word: usize) -> Checked {
    let Some(storage) = variable.storage().known() else { return Ok(()) };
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
    let name = || c.label(variable.id());
    ensure!(
        fits,
        DECORATION_TARGET,
        word,
        "in Vulkan {kind:?} goes on {wanted} variables, but {} is {}",
        name(),
        variable.storage()
    );
    Ok(())
}

fn on_member(c: &Context, found: Decorated) -> Checked {
    member_at(c, found.inst, Annotate::TARGET)?;
    let (Some(kind), Some(member)) = (found.kind.known(), found.member) else { return Ok(()) };
    let word = found.inst.at(found.first_argument - 1);
    ensure!(
        !NOT_FOR_MEMBERS.contains(&kind), DECORATION_TARGET, word,
        "{} cannot go on a struct member, such as {}", found.kind, c.member_label(found.written_target(), member);
        "use OpDecorate, on the variable or the type that it is about"
    );
    is_available(c, kind, word)
}

fn through_group(c: &Context, inst: Inst) -> Checked {
    c.def_at(inst, view::Group::GROUP, Op::DecorationGroup, "an OpDecorationGroup")?;
    if inst.op() == Op::GroupMemberDecorate {
        return (view::Group::TARGETS..inst.words.len()).step_by(2).try_for_each(|index| member_at(c, inst, index));
    }
    match (view::Group::TARGETS..inst.words.len()).find(|&index| c.def(inst.word(index)).op() == Op::DecorationGroup) {
        Some(index) => Err(c.wrong_kind(inst, index, "something other than a group")),
        None => Ok(()),
    }
}

/// A member, and a decoration that stands also for those that exclude it.
type Slot = (Option<u32>, u32);

fn slot(found: Decorated) -> Option<Slot> {
    let kind = match found.kind.known().filter(|_| found.kind.word() < FIRST_UNRULED)? {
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
    let direct = annotations.iter().filter_map(|it| it.decoration(c.module)).filter(|it| it.written_target() == target);
    sorted.clear();
    sorted.extend(direct.filter_map(|found| Some((slot(found)?, found))));
    sorted.sort_by_key(|&(slot, _)| slot);
    let Some(&[(_, first), (_, second)]) = sorted.array_windows().find(|[a, b]| a.0 == b.0) else { return Ok(()) };
    let target = first.member.map_or_else(|| c.label(target), |member| c.member_label(target, member));
    let what = match (first.kind, second.kind) {
        (a, b) if a == b => format!("{a} twice"),
        (a, b) => format!("both {a} and {b}"),
    };
    let error = error!(REPEATED_DECORATION, second.inst.offset, "{target} is decorated {what}"; "remove one");
    Err(error.also(first.inst.offset, "the first"))
}
