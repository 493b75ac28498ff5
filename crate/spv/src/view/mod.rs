//! Instructions by the names of their operands. This is the one place that knows which word holds what.
//!
//! [`Inst::view`] and [`Module::get`] test the opcode. Where a `match` already has, a view wraps the instruction as it
//! is. As in [`Inst`], what a damaged instruction lacks reads as 0.

mod field;

pub use field::View;

use crate::spirv::{self, Op};
use crate::{Enumerant, Id, Inst, Model, Module, Storage};
use field::views;
use std::borrow::Cow;

// What stands before the types.
views! {
    Capability(Capability) { kind: Enumerant<spirv::Capability> = 1 as KIND }
    ConditionalCapability(ConditionalCapabilityINTEL) { kind: Enumerant<spirv::Capability> = 2 }
    Extension(Extension) { text: &'a [u8] = 1 }
    /// A string with a result ID or, for a conditional extension, a condition.
    Text(String | ExtInstImport | TypeOpaque | ConditionalExtensionINTEL) { bytes: &'a [u8] = 2, text: Cow<'a, str> = 2 }
    Models(MemoryModel) {
        addressing: Enumerant<spirv::AddressingModel> = 1, memory: Enumerant<spirv::MemoryModel> = 2 as MEMORY,
    }
    SamplerAddressing(SamplerImageAddressingModeNV) { width: u32 = 1 }
    EntryPoint(EntryPoint) {
        model: Model = 1 as MODEL, function: Id = 2 as FUNCTION, name: Cow<'a, str> = 3 as NAME, name_bytes: &'a [u8] = 3,
    }
    Mode(ExecutionMode | ExecutionModeId) {
        function: Id = 1 as FUNCTION, kind: Enumerant<spirv::ExecutionMode> = 2 as KIND,
        value: u32 = 3, arguments: &'a [u32] = 3 as ARGUMENTS,
    }
    Source(Source) { language: Enumerant<spirv::SourceLanguage> = 1, file: Option<Id> = 3 as FILE }
    Line(Line) { file: Id = 1 as FILE, row: u32 = 2, column: u32 = 3 }
    /// A name or a decoration, of an ID or of one of its members.
    Annotate(
        Name | Decorate | DecorateId | DecorateString | MemberName | MemberDecorate | MemberDecorateString
            | MemberDecorateIdEXT
    ) { target: Id = 1 as TARGET }
    /// For members, the targets are pairs of a struct and an index.
    Group(GroupDecorate | GroupMemberDecorate) { group: Id = 1 as GROUP, targets: &'a [u32] = 2 as TARGETS }
}

// Types.
views! {
    IntType(TypeInt) { width: u32 = 2 as WIDTH, signedness: u32 = 3 as SIGNEDNESS }
    FloatType(TypeFloat) { width: u32 = 2 as WIDTH, encoding: Option<Enumerant<spirv::FPEncoding>> = 3 }
    VectorType(TypeVector) { component: Id = 2 as COMPONENT, count: u32 = 3 as COUNT }
    MatrixType(TypeMatrix) { column: Id = 2 as COLUMN, count: u32 = 3 as COUNT }
    ArrayType(TypeArray | TypeRuntimeArray) { element: Id = 2 as ELEMENT, length: Option<Id> = 3 as LENGTH }
    /// Any type whose parts all have one type.
    Container(
        TypeVector | TypeMatrix | TypeArray | TypeRuntimeArray | TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV
            | TypeVectorIdEXT | TypeTensorARM | TypeNodePayloadArrayAMDX
    ) { element: Id = 2 as ELEMENT, sizes: &'a [u32] = 3 as SIZES }
    StructType(TypeStruct) { members: &'a [Id] = 2 as MEMBERS }
    PointerType(TypePointer | TypeUntypedPointerKHR) {
        storage: Storage = 2 as STORAGE, pointee: Option<Id> = 3 as POINTEE,
    }
    ForwardPointer(TypeForwardPointer) { pointer: Id = 1 as POINTER, storage: Storage = 2 as STORAGE }
    FunctionType(TypeFunction) { returns: Id = 2 as RETURNS, parameters: &'a [Id] = 3 as PARAMETERS }
    ImageType(TypeImage) {
        texel: Id = 2 as TEXEL, dim: Enumerant<spirv::Dim> = 3 as DIM, depth: u32 = 4 as DEPTH,
        arrayed: u32 = 5 as ARRAYED, multisampled: u32 = 6 as MULTISAMPLED,
        /// 1 for a texture, 2 for a storage image, 0 when only the run time knows.
        sampled: u32 = 7 as SAMPLED,
        format: Enumerant<spirv::ImageFormat> = 8 as FORMAT,
    }
    SampledImageType(TypeSampledImage) { image: Id = 2 as IMAGE }
    PipeType(TypePipe) { access: Enumerant<spirv::AccessQualifier> = 2 }
}

// Values and code.
views! {
    Number(Constant | SpecConstant) { literal: &'a [u32] = 3 as LITERAL, low: u32 = 3, high: u32 = 4 }
    /// One that replicates lists its one part once.
    Composite(
        ConstantComposite | SpecConstantComposite | ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT
            | CompositeConstruct | CompositeConstructReplicateEXT
    ) { parts: &'a [Id] = 3 as PARTS, first: Id = 3 }
    SpecOperation(SpecConstantOp) { operation: u32 = 3 as OPERATION, arguments: &'a [u32] = 4 as ARGUMENTS }
    Variable(Variable | UntypedVariableKHR) { storage: Storage = 3 as STORAGE }
    UntypedVariable(UntypedVariableKHR) { data_type: Option<Id> = 4 as DATA_TYPE }
    Function(Function) { control: u32 = 3 as CONTROL, signature: Id = 4 as SIGNATURE }
    Call(FunctionCall) { callee: Id = 3 as CALLEE, arguments: &'a [Id] = 4 as ARGUMENTS }
    Extended(ExtInst | ExtInstWithForwardRefsKHR) {
        set: Id = 3 as SET, number: u32 = 4 as NUMBER, arguments: &'a [u32] = 5 as ARGUMENTS, first: Id = 5 as FIRST,
        second: Id = 6,
    }
    Load(Load) { pointer: Id = 3 as POINTER, access: &'a [u32] = 4 as ACCESS }
    Store(Store) { pointer: Id = 1 as POINTER, value: Id = 2 as VALUE, access: &'a [u32] = 3 as ACCESS }
    CopyMemory(CopyMemory) { target: Id = 1 as TARGET, source: Id = 2 as SOURCE, access: &'a [u32] = 3 as ACCESS }
    CopyMemorySized(CopyMemorySized) { size: Id = 3 as SIZE, access: &'a [u32] = 4 as ACCESS }
    /// A copy is a chain with no indices.
    Chain(AccessChain | InBoundsAccessChain | CopyObject) { base: Id = 3, indices: &'a [Id] = 4 }
    ArrayLength(ArrayLength) { pointer: Id = 3 as POINTER, member: u32 = 4 as MEMBER }
    /// Any instruction with a result type, by its first two operands.
    Binary { left: Id = 3 as LEFT, right: Id = 4 as RIGHT }
    Unary { value: Id = 3 as VALUE }
    Select(Select) { condition: Id = 3, yes: Id = 4, no: Id = 5 }
    Insert(CompositeInsert) { path: &'a [u32] = 5 }
    /// Any instruction that samples, reads or queries an image, or that combines it with a sampler.
    ImageUse { image: Id = 3 as IMAGE, coordinate: Id = 4 as COORDINATE, after_image: &'a [u32] = 4 }
    ImageWrite(ImageWrite) { image: Id = 1 as IMAGE, texel: Id = 3 as TEXEL }
    TexelPointer(ImageTexelPointer) { sample: Id = 5 as SAMPLE }
    /// An atomic instruction that combines one value with the memory.
    AtomicUpdate { value: Id = 6 as VALUE }
    CompareExchange(AtomicCompareExchange | AtomicCompareExchangeWeak) { unequal: Id = 6 as UNEQUAL }
    Reduction { operation: Enumerant<spirv::GroupOperation> = 4 as OPERATION, cluster: Option<Id> = 6 as CLUSTER }
    Broadcast(GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast) { lane: Id = 5 as LANE }
    ControlBarrier(ControlBarrier) { execution: Id = 1, memory: Id = 2 }
    MemoryBarrier(MemoryBarrier) { memory: Id = 1 }
    /// Pairs of a value and the block that it comes from.
    Phi(Phi) { incoming: &'a [Id] = 3 as INCOMING }
    Merge(SelectionMerge | LoopMerge) { merge: Id = 1 as MERGE }
    Loop(LoopMerge) { continue_target: Id = 2 as CONTINUE_TARGET }
    Conditional(BranchConditional) { yes: Id = 2, no: Id = 3, weights: &'a [u32] = 4 }
    Switch(Switch) { selector: Id = 1, default: Id = 2, cases: &'a [u32] = 3 }
    ReturnValue(ReturnValue) { value: Id = 1 as VALUE }
}

impl<'a> EntryPoint<'a> {
    /// Such as `Fragment`.
    pub fn stage(self) -> &'static str {
        self.model().name()
    }

    /// Such as `the Fragment entry point "main"`.
    pub fn title(self) -> String {
        format!("the {} entry point \"{}\"", self.stage(), self.short_string(Self::NAME))
    }

    /// The index of the word where [`Self::interface`] starts.
    pub fn interface_at(self) -> usize {
        self.after_string(Self::NAME)
    }

    pub fn interface(self) -> &'a [Id] {
        self.tail(self.interface_at())
    }
}

impl<'a> Annotate<'a> {
    pub const MEMBER: usize = 2;

    #[inline]
    pub fn member(self) -> Option<u32> {
        use Op::*;
        matches!(self.op(), MemberName | MemberDecorate | MemberDecorateString | MemberDecorateIdEXT)
            .then(|| self.word(Self::MEMBER))
    }

    #[inline]
    pub fn is_name(self) -> bool {
        matches!(self.op(), Op::Name | Op::MemberName)
    }

    /// The index of the word where the name or the decoration starts.
    #[inline]
    pub fn content_at(self) -> usize {
        Self::MEMBER + usize::from(self.member().is_some())
    }

    /// Of a name.
    pub fn text(self) -> Cow<'a, str> {
        self.string(self.content_at())
    }
}

impl<'a> Variable<'a> {
    pub fn initializer_at(self) -> usize {
        UntypedVariable::DATA_TYPE + usize::from(self.op() == Op::UntypedVariableKHR)
    }

    pub fn initializer(self) -> Option<Id> {
        self.words.get(self.initializer_at()).copied()
    }

    /// The type that it holds.
    pub fn pointee(self, module: &Module) -> Option<Id> {
        match self.view::<UntypedVariable>() {
            Some(untyped) => untyped.data_type(),
            None => module.pointee(self.type_id()),
        }
    }
}

impl Merge<'_> {
    pub fn continue_target(self) -> Option<Id> {
        self.view().map(Loop::continue_target)
    }
}
