//! The signatures of the core instructions and of the common extensions: the result, then each operand.

use super::signature::*;
use spvld_spv::spirv::Op::{self, *};

const MATRIX: Want = FLOATS.matrix(0, 0);
const VEC3: Want = F32.lanes(3);
const BALLOT: Want = U32.lanes(4);
const SCENE: Want = handle(TypeAccelerationStructureKHR);
const QUERY: Want = handle(TypeRayQueryKHR).pointer();
/// Whether a ray query is asked about its candidate or its committed intersection.
const WHICH: Want = I32.constant();
const IMAGE: Want = handle(TypeImage);
const SAMPLED: Want = handle(TypeSampledImage);

signatures! {
    pub fn signature(Op);

    FAdd | FSub | FMul | FDiv | FRem | FMod => [FLOATS, RESULT, RESULT],
    FNegate => [FLOATS, RESULT],
    FmaKHR => [FLOATS, RESULT, RESULT, RESULT],
    IAdd | ISub | IMul | SDiv | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd => [INTS, INTS.like(0), INTS.like(0)],
    UDiv | UMod => [UINTS, RESULT, RESULT],
    SNegate | Not => [INTS, INTS.like(0)],
    VectorTimesScalar => [FLOATS.vector(), RESULT, component(0)],
    MatrixTimesScalar => [MATRIX, RESULT, component(0)],
    VectorTimesMatrix => [FLOATS.vector(), FLOATS.vector(), MATRIX],
    MatrixTimesVector => [FLOATS.vector(), MATRIX, FLOATS.vector()],
    MatrixTimesMatrix => [MATRIX, MATRIX, MATRIX],
    OuterProduct => [MATRIX, FLOATS.vector(), FLOATS.vector()],
    Transpose => [MATRIX, MATRIX],
    Dot => [component(1), FLOATS.vector(), same(1)],
    IAddCarry | ISubBorrow | UMulExtended => [handle(TypeStruct), UINTS, same(1)],
    SMulExtended => [handle(TypeStruct), INTS, same(1)],
    SDot | UDot | SUDot => [INT, INTS, INTS.like(1)],
    SDotAccSat | UDotAccSat | SUDotAccSat => [INT, INTS, INTS.like(1), RESULT],

    ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => [INTS, INTS.like(0), INTS.lanes_as(0)],
    BitFieldInsert => [INTS, RESULT, RESULT, INT, INT],
    BitFieldSExtract | BitFieldUExtract => [INTS, RESULT, INT, INT],
    BitReverse => [INTS, RESULT],
    BitCount | SatConvertSToU | SatConvertUToS => [INTS, INTS.lanes_as(0)],

    Any | All => [BOOL, BOOLS.vector()],
    IsNan | IsInf | IsFinite | IsNormal | SignBitSet => [BOOLS, FLOATS.lanes_as(0)],
    LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd => [BOOLS, RESULT, RESULT],
    LogicalNot => [BOOLS, RESULT],
    Select => [VALUE, BOOLS, RESULT, RESULT],
    IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan | SLessThan
    | ULessThanEqual | SLessThanEqual => [BOOLS, INTS.lanes_as(0), INTS.like(1)],
    FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan | FOrdGreaterThan
    | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual
    | LessOrGreater | Ordered | Unordered => [BOOLS, FLOATS.lanes_as(0), same(1)],

    ConvertFToU => [UINTS, FLOATS.lanes_as(0)],
    ConvertFToS => [INTS, FLOATS.lanes_as(0)],
    ConvertSToF | ConvertUToF => [FLOATS, INTS.lanes_as(0)],
    UConvert => [UINTS, INTS.resized(0)],
    SConvert => [INTS, INTS.resized(0)],
    FConvert => [FLOATS, FLOATS.resized(0)],
    QuantizeToF16 => [FLOATS.bits(32), RESULT],
    ConvertPtrToU => [UINT, POINTER],
    ConvertUToPtr => [POINTER, INT],
    PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => [POINTER, POINTER],
    GenericPtrMemSemantics | SizeOf => [I32, POINTER],
    PtrEqual | PtrNotEqual => [BOOL, POINTER, POINTER],
    PtrDiff => [INT, POINTER, same(1)],
    ArrayLength => [UINT.bits(32 | 64), handle(TypeStruct).pointer()],
    LifetimeStart | LifetimeStop => [NONE, POINTER],

    Undef => [VALUE],
    CopyObject => [VALUE, RESULT],
    VectorExtractDynamic => [component(1), PLAIN.vector(), INT],
    VectorInsertDynamic => [PLAIN.vector(), RESULT, component(0), INT],
    VectorShuffle => [PLAIN.vector(), PLAIN.vector(), PLAIN.vector()],

    DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse
        => [FLOATS.bits(16 | 32), RESULT],
    BranchConditional | AssumeTrueKHR => [NONE, BOOL],
    Switch => [NONE, INT],
    EmitStreamVertex | EndStreamPrimitive => [NONE, INT.constant()],
    IsHelperInvocationEXT => [BOOL],
    ExpectKHR => [PLAIN, RESULT, RESULT],
    ReadClockKHR => [UINTS.bits(32 | 64), I32],
    EmitMeshTasksEXT => [NONE, U32, U32, U32, POINTER],
    SetMeshOutputsEXT => [NONE, U32, U32],

    SampledImage => [SAMPLED, IMAGE, handle(TypeSampler)],
    Image => [IMAGE, SAMPLED],
    ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod | ImageSparseSampleImplicitLod
        => [NONE, SAMPLED, FLOATS],
    ImageSampleExplicitLod | ImageSparseSampleExplicitLod => [NONE, SAMPLED, NUMBERS],
    ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
    | ImageSampleProjDrefExplicitLod | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod
    | ImageDrefGather | ImageSparseDrefGather => [NONE, SAMPLED, FLOATS, F32],
    ImageGather | ImageSparseGather => [NONE, SAMPLED, FLOATS, I32],
    ImageFetch | ImageSparseFetch | ImageRead | ImageSparseRead => [NONE, IMAGE, INTS],
    ImageWrite => [NONE, IMAGE, NUMBERS, NUMBERS],
    ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => [INT, IMAGE],
    ImageQuerySizeLod => [INTS, IMAGE, I32],
    ImageQuerySize => [INTS, IMAGE],
    ImageQueryLod => [FLOATS.lanes(2), SAMPLED, FLOATS],
    ImageSparseTexelsResident => [BOOL, INT],
    ImageTexelPointer => [POINTER, IMAGE.pointer(), INTS, INT],

    ControlBarrier => [NONE, EXECUTION, MEMORY, SEMANTICS],
    MemoryBarrier => [NONE, MEMORY, SEMANTICS],
    AtomicLoad => [NUMBERS.lanes(1), RESULT.pointer(), MEMORY, SEMANTICS],
    AtomicStore => [NONE, same(4).pointer(), MEMORY, SEMANTICS, NUMBERS.lanes(1)],
    AtomicExchange => [NUMBERS, RESULT.pointer(), MEMORY, SEMANTICS, RESULT],
    AtomicCompareExchange | AtomicCompareExchangeWeak
        => [INT, RESULT.pointer(), MEMORY, SEMANTICS, SEMANTICS, RESULT, RESULT],
    AtomicIIncrement | AtomicIDecrement => [INT, RESULT.pointer(), MEMORY, SEMANTICS],
    AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor
        => [INT, RESULT.pointer(), MEMORY, SEMANTICS, RESULT],
    AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => [FLOATS, RESULT.pointer(), MEMORY, SEMANTICS, RESULT],
    AtomicFlagTestAndSet => [BOOL, I32.pointer(), MEMORY, SEMANTICS],
    AtomicFlagClear => [NONE, I32.pointer(), MEMORY, SEMANTICS],

    GroupNonUniformElect => [BOOL, EXECUTION],
    GroupNonUniformAll | GroupNonUniformAny | GroupAll | GroupAny => [BOOL, EXECUTION, BOOL],
    GroupNonUniformAllEqual => [BOOL, EXECUTION, PLAIN],
    GroupNonUniformBroadcastFirst => [PLAIN, EXECUTION, RESULT],
    GroupNonUniformBroadcast | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp
    | GroupNonUniformShuffleDown | GroupNonUniformQuadBroadcast => [PLAIN, EXECUTION, RESULT, UINT],
    GroupNonUniformQuadSwap => [PLAIN, EXECUTION, RESULT, UINT.constant()],
    GroupNonUniformRotateKHR => [PLAIN, EXECUTION, RESULT, UINT, UINT.constant()],
    GroupNonUniformBallot => [BALLOT, EXECUTION, BOOL],
    GroupNonUniformInverseBallot => [BOOL, EXECUTION, BALLOT],
    GroupNonUniformBallotBitExtract => [BOOL, EXECUTION, BALLOT, UINT],
    GroupNonUniformBallotBitCount => [UINT, EXECUTION, NONE, BALLOT],
    GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => [UINT, EXECUTION, BALLOT],
    GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax | GroupNonUniformBitwiseAnd
    | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor | GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax
        => [INTS, EXECUTION, NONE, RESULT, INTS],
    GroupNonUniformUMin | GroupNonUniformUMax => [UINTS, EXECUTION, NONE, RESULT, INTS],
    GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax | GroupFAdd | GroupFMin
    | GroupFMax => [FLOATS, EXECUTION, NONE, RESULT, INTS],
    GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor
        => [BOOLS, EXECUTION, NONE, RESULT, INTS],
    GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR | SubgroupAllKHR | SubgroupAnyKHR => [BOOL, BOOL],
    GroupBroadcast => [PLAIN, EXECUTION, RESULT, INTS],
    SubgroupAllEqualKHR => [BOOL, PLAIN],
    SubgroupBallotKHR => [I32.lanes(4), BOOL],
    SubgroupFirstInvocationKHR => [PLAIN, RESULT],
    SubgroupReadInvocationKHR => [PLAIN, RESULT, INT],

    TraceRayKHR => [NONE, SCENE, I32, I32, I32, I32, I32, VEC3, F32, VEC3, F32, POINTER],
    ExecuteCallableKHR => [NONE, U32, POINTER],
    ReportIntersectionKHR => [BOOL, F32, U32],
    ConvertUToAccelerationStructureKHR => [SCENE, INTS.bits(32 | 64)],
    RayQueryInitializeKHR => [NONE, QUERY, SCENE, I32, I32, VEC3, F32, VEC3, F32],
    RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => [NONE, QUERY],
    RayQueryGenerateIntersectionKHR => [NONE, QUERY, F32],
    RayQueryProceedKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR => [BOOL, QUERY],
    RayQueryGetRayTMinKHR => [F32, QUERY],
    RayQueryGetRayFlagsKHR => [I32, QUERY],
    RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR => [VEC3, QUERY],
    RayQueryGetIntersectionTKHR => [F32, QUERY, WHICH],
    RayQueryGetIntersectionFrontFaceKHR => [BOOL, QUERY, WHICH],
    RayQueryGetIntersectionBarycentricsKHR => [F32.lanes(2), QUERY, WHICH],
    RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR => [VEC3, QUERY, WHICH],
    RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR
        => [F32.matrix(4, 3), QUERY, WHICH],
    RayQueryGetIntersectionTypeKHR | RayQueryGetIntersectionInstanceCustomIndexKHR
    | RayQueryGetIntersectionInstanceIdKHR | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    | RayQueryGetIntersectionGeometryIndexKHR | RayQueryGetIntersectionPrimitiveIndexKHR => [I32, QUERY, WHICH],
}
