//! The operands and results of the instructions that compute: by table where a signature says it all, else by rule.

mod arithmetic;
mod atomics;
mod calls;
pub mod composites;
mod cooperative;
mod core_table;
mod debug_info;
mod extended;
mod image_operands;
mod images;
mod memory;
pub mod pointers;
mod scopes;
pub mod signature;
pub mod small_types;

use crate::declarations::variables;
use crate::report::Checked;
use crate::{Context, Report};
use spvld_analysis::Type;
use spvld_spv::spirv::Op::*;
use spvld_spv::spirv::{Capability, Op};
use spvld_spv::{Diagnostic, Inst, view};

/// Opcodes from here on came with extensions.
pub const FIRST_EXTENSION_OPCODE: u32 = 4096;

/// An instruction, or the operation inside an `OpSpecConstantOp` or an `OpExtInst`.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub inst: Inst<'a>,
    pub op: Op,
    /// The index of the first operand.
    pub first: usize,
}

impl<'a> Operation<'a> {
    #[inline]
    fn of(inst: Inst<'a>) -> Self {
        Self { inst, op: inst.op(), first: inst.operands_at() }
    }

    pub fn name(self, c: &Context) -> &'static str {
        match spvld_spv::grammar::opcode(self.op as u16) {
            Some(inner) if self.inst.op() == SpecConstantOp => inner.name,
            _ => c.module.operation_name(self.inst),
        }
    }
}

pub fn check(c: &Context, report: &mut Report) {
    let small = small_types::limited(c);
    for span in c.functions() {
        let function = c.module.inst_at(span.start.index());
        report.run_on(function, || calls::function(c, span));
        for inst in c.body(span).skip(1) {
            report.run_on(inst, || match inst.op() {
                Return | ReturnValue => calls::returns(c, inst, function),
                Variable | UntypedVariableKHR => variables::check(c, view::Variable(inst), true),
                FunctionParameter => c.result_type(inst).map(drop),
                _ => check_one(c, inst).and_then(|()| small_types::uses(c, inst, small)),
            });
        }
    }
}

#[inline]
pub fn check_one(c: &Context, inst: Inst) -> Checked {
    let it = Operation::of(inst);
    if inst.result_type().is_some() && c.result_type(inst)?.op == TypeFunction {
        return Err(c.wrong_kind(inst, Inst::TYPE, "a type of data"));
    }
    dispatch(c, it)
}

/// `inst` is an `OpSpecConstantOp` that performs `op`.
pub fn check_specialized(c: &Context, inst: Inst, op: Op) -> Checked {
    dispatch(c, Operation { inst, op, first: view::SpecOperation::ARGUMENTS })
}

fn dispatch(c: &Context, it: Operation) -> Checked {
    let inst = it.inst;
    match it.op {
        Load => memory::load(c, inst),
        Store => memory::store(c, inst),
        CopyMemory | CopyMemorySized => memory::copy(c, it),
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
            memory::access_chain(c, it, false)
        }
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => memory::access_chain(c, it, true),
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => memory::access_chain(c, it, true),
        FunctionCall => calls::call(c, inst),
        Line => c.def_at(inst, view::Line::FILE, String, "an OpString").map(drop),
        Phi => phi(c, inst),
        _ if c.types.has_exotic && involves_exotic_type(c, inst) => cooperative::check(c, it),
        _ => {
            core_table::signature(it.op).map_or(Ok(()), |wants| signature::check(c, it, wants))?;
            beyond_signature(c, it)
        }
    }
}

#[inline]
fn beyond_signature(c: &Context, it: Operation) -> Checked {
    let inst = it.inst;
    match it.op {
        ExtInst | ExtInstWithForwardRefsKHR => extended::check(c, inst),
        CompositeExtract | CompositeInsert | CompositeConstruct | CompositeConstructReplicateEXT => {
            composites::check(c, it)
        }
        VectorShuffle | CopyLogical => composites::check(c, it),
        MatrixTimesVector | VectorTimesMatrix | MatrixTimesMatrix | OuterProduct | Transpose => {
            arithmetic::matrices(c, it)
        }
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => arithmetic::two_results(c, it),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount if c.is_vulkan => {
            signature::check_word(c, it, it.first, signature::INTS.bits(32))
        }
        Bitcast => arithmetic::bitcast(c, it),
        Select => arithmetic::select(c, it),
        ArrayLength => memory::array_length(c, inst),
        ConvertPtrToU | ConvertUToPtr | PtrEqual | PtrNotEqual | PtrDiff => pointers::operation(c, it),
        PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => pointers::generic_cast(c, it),
        TraceRayKHR | ExecuteCallableKHR | EmitMeshTasksEXT => pointers::payload(c, it),
        ReadClockKHR => scopes::clock(c, it),
        ImageTexelPointer => images::texel_pointer(c, it),
        _ => match inst.spec().map_or("", |spec| spec.class) {
            "Image" if u32::from(inst.opcode()) < FIRST_EXTENSION_OPCODE => images::check(c, it),
            "Atomic" => atomics::check(c, it),
            "Non-Uniform" => scopes::group_operation(c, it),
            _ => Ok(()),
        },
    }
}

fn involves_exotic_type(c: &Context, inst: Inst) -> bool {
    let type_of = |id| c.types.get(id).or_else(|| c.types.get(c.def(id).result_type()?));
    c.module.uses(inst).any(|(_, id)| type_of(id).is_some_and(Type::is_exotic))
}

fn phi(c: &Context, inst: Inst) -> Checked {
    let ty = c.result_type(inst)?;
    let is_bound = ty.is_image_or_sampler() && c.has(Capability::Shader) && !c.has(Capability::BindlessTextureNV);
    if ty.op == TypeVoid || is_bound {
        return Err(c.wrong_kind(inst, Inst::TYPE, "a type of plain data"));
    }
    pointers::may_vary(c, inst, ty)?;
    (view::Phi::INCOMING..inst.words.len())
        .step_by(2)
        .try_for_each(|index| same_type(c, inst, index, ty, "the result is"))
}

/// The value at word `index` has the type `wanted`. `because` is the start of a clause that ends in that type.
#[inline]
pub fn same_type(c: &Context, inst: Inst, index: usize, wanted: &Type, because: &str) -> Checked {
    let found = c.value_at(inst, index)?;
    if found == wanted {
        return Ok(());
    }
    let (found_name, wanted_name) = c.contrast(found, wanted);
    let error = error!(
        OPERAND_TYPE,
        inst.offset + index,
        "in {}, {} is {found_name}, but {because} {wanted_name}",
        c.module.operation_name(inst),
        c.label(inst.word(index))
    );
    Err(with_conversion(c, *error, found, wanted))
}

/// The result type of `inst` is `wanted`.
#[inline]
pub fn result_is(c: &Context, inst: Inst, wanted: &Type, because: &str) -> Checked {
    let found = c.result_type(inst)?;
    if found == wanted {
        return Ok(());
    }
    let (found, name) = c.contrast(found, wanted);
    fail!(
        RESULT_TYPE, inst.at(Inst::TYPE), "{} is declared {found}, but {because} {name}", c.label(inst.id());
        "write {} as the result type of this {}", c.label(wanted.id), c.module.operation_name(inst)
    )
}

/// Says how to get from a value of one type to one of the other, where one instruction does it.
#[cold]
fn with_conversion(c: &Context, error: Diagnostic, found: &Type, wanted: &Type) -> Box<Diagnostic> {
    let (is_alike, is_as_wide) = (found.lanes == wanted.lanes, found.width() == wanted.width());
    let is_aggregate = found.op == wanted.op && matches!(found.op, TypeStruct | TypeArray);
    let cure = match () {
        _ if c.types.pointee(found) == Some(wanted) => "read the value first, with OpLoad",
        _ if is_alike && found.is_int() && wanted.is_float() => "convert it with OpConvertSToF or OpConvertUToF",
        _ if is_alike && found.is_float() && wanted.is_int() => "convert it with OpConvertFToS or OpConvertFToU",
        _ if is_alike && found.is_float() && wanted.is_float() => "convert it with OpFConvert",
        _ if is_alike && found.is_int() && wanted.is_int() && is_as_wide => "change its signedness with OpBitcast",
        _ if is_alike && found.is_int() && wanted.is_int() => "convert it with OpSConvert or OpUConvert",
        _ if c.types.element(wanted) == Some(found) => "build the whole from it with OpCompositeConstruct",
        _ if c.types.element(found) == Some(wanted) => "take one part of it with OpCompositeExtract",
        _ if is_aggregate => "types with different IDs differ; OpCopyLogical converts between those of one shape",
        _ => return Box::new(error),
    };
    Box::new(error.note(cure))
}
