use crate::annotations::Annotations;
use crate::grammar::{Entry, ExtendedSet, OPCODES, Section, shape};
use crate::spirv::{GlslStd450Op, Op, StorageClass};
use crate::view::{self, View};
use crate::{Fault, HEADER_WORDS, Id, IdMap, Inst, Offset, Ordinal, Version};
use std::{ops::Range, sync::OnceLock};

/// A SPIR-V module as flat words, with a bit for each word that is an ID.
///
/// Reading never fails: a damaged module holds what could be read, and lists its [`faults`](Self::faults).
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(crate) words: Vec<u32>,
    pub(crate) id_bits: Vec<u64>,
    pub(crate) ordinals: IdMap<Ordinal>,
    pub(crate) def_offsets: Vec<Offset>,
    pub(crate) sets: IdMap<Option<&'static ExtendedSet>>,
    pub(crate) set_ids: Vec<Id>,
    pub(crate) module_level: Vec<Offset>,
    pub(crate) functions: Vec<FunctionSpan>,
    pub(crate) readable_end: usize,
    pub(crate) instruction_count: usize,
    /// A bit for each index in `OPCODES`.
    pub(crate) opcodes_seen: [u64; OPCODES.len().div_ceil(64)],
    pub(crate) faults: Vec<Fault>,
    pub(crate) debug_faults: Vec<Fault>,
    pub(crate) annotations: OnceLock<Annotations>,
}

/// The words of a function (or an ARM graph), from its `OpFunction` through its `OpFunctionEnd`.
#[derive(Clone, Copy, Debug)]
pub struct FunctionSpan {
    pub id: Id,
    pub start: Offset,
    pub end: Offset,
}

impl FunctionSpan {
    pub fn range(self) -> Range<usize> {
        self.start.index()..self.end.index()
    }
}

impl Module {
    /// The offsets of the header's words.
    pub const VERSION: usize = 1;
    pub const BOUND: usize = 3;

    /// Every word, header first, in the machine's byte order.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    fn header_word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn version(&self) -> Version {
        Version::from_word(self.header_word(Self::VERSION))
    }

    pub fn generator(&self) -> u32 {
        self.header_word(2)
    }

    /// As the header claims. Size tables with [`Self::id_map`], never with this.
    pub fn bound(&self) -> u32 {
        self.header_word(Self::BOUND)
    }

    /// An empty table over this module's IDs, no larger than the module.
    pub fn id_map<T: Copy + Default>(&self) -> IdMap<T> {
        IdMap::new(self.words.len().min(self.bound() as usize))
    }

    /// What the reader found wrong. Without faults, every instruction but debug info has the operands that the grammar asks for.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// What is wrong with the operands of debug info. Not among [`Self::faults`], since the rest reads well without it.
    pub fn debug_faults(&self) -> &[Fault] {
        &self.debug_faults
    }

    /// Where the words stop being instructions: their end, unless a word count is damaged.
    pub fn readable_end(&self) -> usize {
        self.readable_end
    }

    pub fn instruction_count(&self) -> usize {
        self.instruction_count
    }

    /// The instruction that starts at word `offset`.
    #[inline]
    pub fn inst_at(&self, offset: usize) -> Inst<'_> {
        Inst::starting(&self.words, offset)
    }

    /// The instruction that holds word `offset`.
    pub fn inst_containing(&self, offset: usize) -> Option<Inst<'_>> {
        let global = self.module_level[..self.module_level.partition_point(|start| start.index() <= offset)].last();
        let function = self.function_containing(offset).map(|function| function.start);
        let mut from = global.copied().max(function)?.index();
        // A nearby definition is a known instruction start, and saves walking a long function from its top.
        for at in (from..self.readable_end.min(offset + 1)).rev().filter(|&at| self.is_id(at)) {
            let def = self.def_offset(self.words[at]).unwrap_or(0);
            if def < at && at - def <= 2 {
                from = from.max(def);
                break;
            }
        }
        self.insts_in(from..self.readable_end).find(|inst| inst.range().end > offset)
    }

    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst<'_>> + Clone {
        self.insts_in(HEADER_WORDS..self.readable_end)
    }

    /// The instructions in `range`, which starts at one.
    #[inline]
    pub fn insts_in(&self, mut range: Range<usize>) -> impl Iterator<Item = Inst<'_>> + Clone {
        std::iter::from_fn(move || {
            let inst = (range.start < range.end).then(|| self.inst_at(range.start))?;
            range.start += inst.words.len();
            Some(inst)
        })
    }

    /// Every instruction outside a function, and those inside one that belong outside, in file order.
    #[inline]
    pub fn module_level(&self) -> impl DoubleEndedIterator<Item = Inst<'_>> + ExactSizeIterator + Clone {
        self.module_level.iter().map(|&offset| self.inst_at(offset.index()))
    }

    /// The module-level instructions that stand inside a function, as a fragment's may.
    pub fn strays(&self) -> impl Iterator<Item = Inst<'_>> + Clone {
        let first_function = self.functions.first().map_or(Offset::new(self.words.len()), |function| function.start);
        let later = &self.module_level[self.module_level.partition_point(|&offset| offset < first_function)..];
        let offsets = later.iter().map(|&offset| offset.index());
        offsets.filter(|&offset| self.function_containing(offset).is_some()).map(|offset| self.inst_at(offset))
    }

    /// In file order.
    pub fn functions(&self) -> &[FunctionSpan] {
        &self.functions
    }

    pub fn function_containing(&self, offset: usize) -> Option<FunctionSpan> {
        let index = self.functions.partition_point(|function| function.end.index() <= offset);
        self.functions.get(index).copied().filter(|function| function.start.index() <= offset)
    }

    /// The function that `id` is.
    pub fn function(&self, id: Id) -> Option<FunctionSpan> {
        self.function_containing(self.def_offset(id)?).filter(|function| function.id == id)
    }

    /// Whether `function` is more than a declaration.
    pub fn has_body(&self, function: FunctionSpan) -> bool {
        let is_head =
            |inst: Inst| matches!(inst.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd) || inst.is_line();
        !self.insts_in(function.range()).all(is_head)
    }

    pub fn parameters(&self, function: FunctionSpan) -> impl Iterator<Item = Inst<'_>> + Clone {
        let head = self.insts_in(function.range()).take_while(|inst| inst.op() != Op::Label);
        head.filter(|inst| inst.op() == Op::FunctionParameter)
    }

    /// The section that `inst` belongs in, given whether it stands inside a function.
    pub fn section_of(&self, inst: Inst, in_function: bool) -> Section {
        let section = inst.spec().map_or(Section::Functions, |spec| spec.section);
        let is_global = match inst.op() {
            _ if section != Section::Functions => return section,
            Op::Function | Op::GraphARM | Op::GraphEntryPointARM => false,
            _ if !in_function => true,
            Op::Variable | Op::UntypedVariableKHR => view::Variable(inst).storage() != StorageClass::Function,
            _ => self.debug_inst(inst).is_some_and(|entry| !LOCAL_DEBUG_INFO.contains(&entry.name)),
        };
        if is_global { Section::Globals } else { Section::Functions }
    }

    #[inline]
    pub fn is_id(&self, offset: usize) -> bool {
        self.id_bits[offset / 64] >> (offset % 64) & 1 != 0
    }

    /// Visits the offset of each word in `range` that is an ID, results included.
    #[inline(always)]
    pub fn for_each_id(&self, range: Range<usize>, mut visit: impl FnMut(usize)) {
        let mut at = range.start;
        while at < range.end {
            let count = (64 - at % 64).min(range.end - at);
            let mut bits = self.id_bits[at / 64] >> (at % 64) & u64::MAX >> (64 - count);
            while bits != 0 {
                visit(at + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
            at += count;
        }
    }

    /// The index and value of each ID that `inst` refers to: its result type too, but not its result.
    pub fn uses<'a>(&'a self, inst: Inst<'a>) -> impl Iterator<Item = (usize, Id)> + 'a {
        let result = inst.result_index();
        let is_use = move |&(index, _): &(usize, Id)| Some(index) != result && self.is_id(inst.offset + index);
        inst.words.iter().copied().enumerate().filter(is_use)
    }

    #[inline]
    pub fn ordinal(&self, id: Id) -> Ordinal {
        self.ordinals.get(id)
    }

    /// The instruction that defines each ID, in file order.
    pub fn definitions(&self) -> impl Iterator<Item = Inst<'_>> {
        self.def_offsets.iter().skip(1).map(|&offset| self.inst_at(offset.index()))
    }

    /// The offset of each definition, by [`Self::ordinal`].
    pub fn def_offsets(&self) -> &[Offset] {
        &self.def_offsets
    }

    #[inline]
    pub fn def_offset(&self, id: Id) -> Option<usize> {
        let ordinal = self.ordinal(id);
        (ordinal != Ordinal::NONE).then(|| self.def_offsets[ordinal].index())
    }

    /// Each opcode that occurs, once.
    pub fn opcodes(&self) -> impl Iterator<Item = Op> {
        self.opcodes_seen.into_iter().enumerate().flat_map(|(word, bits)| {
            let rests = std::iter::successors(Some(bits), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| OPCODES[word * 64 + rest.trailing_zeros() as usize].op)
        })
    }

    /// Whether any instruction has this opcode, without a search.
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        let index = usize::from(shape::of(op as u16).index);
        self.opcodes_seen.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 != 0)
    }

    /// The instruction that defines `id`: the first, if several do.
    #[inline]
    pub fn def(&self, id: Id) -> Option<Inst<'_>> {
        self.def_offset(id).map(|offset| self.inst_at(offset))
    }

    /// The definition of `id`, if it has an opcode that `V` is for.
    #[inline]
    pub fn get<'a, V: View<'a>>(&'a self, id: Id) -> Option<V> {
        self.def(id)?.view()
    }

    /// The module-level instructions that `V` is for, in file order.
    pub fn all<'a, V: View<'a>>(&'a self) -> impl DoubleEndedIterator<Item = V> + Clone {
        self.module_level().filter_map(V::of)
    }

    pub fn entry_points(&self) -> impl Iterator<Item = view::EntryPoint<'_>> + Clone {
        self.all()
    }

    /// The opcode that defines `id`, or `Nop`.
    #[inline]
    pub fn op_of(&self, id: Id) -> Op {
        self.def(id).map_or(Op::Nop, Inst::op)
    }

    /// The type of the value `id`, or 0.
    #[inline]
    pub fn type_id_of(&self, id: Id) -> Id {
        self.def(id).map_or(0, Inst::type_id)
    }

    /// What the type `pointer` points at, if it is a typed pointer.
    #[inline]
    pub fn pointee(&self, pointer: Id) -> Option<Id> {
        self.get::<view::PointerType>(pointer)?.pointee()
    }

    /// The image type `ty`, or the one in the sampled image type `ty`.
    pub fn image_type(&self, ty: Id) -> Option<view::ImageType<'_>> {
        self.get(self.get(ty).map_or(ty, view::SampledImageType::image))
    }

    /// The declaration of the type of the value `id`.
    #[inline]
    pub fn type_of(&self, id: Id) -> Option<Inst<'_>> {
        self.def(self.def(id)?.result_type()?)
    }

    /// The bits of a scalar constant, or of a specialization constant's default.
    pub fn constant_bits(&self, id: Id) -> Option<u64> {
        let inst = self.def(id)?;
        match inst.op() {
            Op::Constant | Op::SpecConstant => {
                Some(u64::from(view::Number(inst).high()) << 32 | u64::from(view::Number(inst).low()))
            }
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The result of each `OpExtInstImport`.
    pub fn extended_sets(&self) -> impl Iterator<Item = Id> {
        self.set_ids.iter().copied()
    }

    /// The grammar of the set that the `OpExtInstImport` with result `id` names.
    #[inline]
    pub fn extended_set(&self, id: Id) -> Option<&'static ExtendedSet> {
        self.sets.get(id)
    }

    /// The set that `inst` comes from, if it is an `OpExtInst`.
    #[inline]
    pub fn set_of(&self, inst: Inst) -> Option<&'static ExtendedSet> {
        self.extended_set(inst.view::<view::Extended>()?.set())
    }

    /// The grammar of `inst`, if it is an extended instruction.
    pub fn extended_inst(&self, inst: Inst) -> Option<&'static Entry> {
        self.set_of(inst)?.get(view::Extended(inst).number())
    }

    #[inline]
    pub fn glsl_op(&self, inst: Inst) -> Option<GlslStd450Op> {
        self.set_of(inst).filter(|set| set.name == "GLSL.std.450")?;
        GlslStd450Op::from_u32(view::Extended(inst).number())
    }

    /// The opcode's name or, for an extended instruction, its own.
    pub fn operation_name(&self, inst: Inst) -> &'static str {
        self.extended_inst(inst).map_or(inst.name(), |entry| entry.name)
    }

    /// The grammar of `inst`, if it is an instruction of a debug info set.
    #[inline]
    pub fn debug_inst(&self, inst: Inst) -> Option<&'static Entry> {
        self.set_of(inst).filter(|set| set.is_debug_info())?.get(view::Extended(inst).number())
    }
}

/// The debug info instructions that stand in function bodies. All others belong among the globals.
const LOCAL_DEBUG_INFO: [&str; 7] =
    ["DebugScope", "DebugNoScope", "DebugDeclare", "DebugValue", "DebugLine", "DebugNoLine", "DebugFunctionDefinition"];
