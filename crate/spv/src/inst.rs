use crate::grammar::{self, OpcodeSpec, shape};
use crate::limits::MAX_NAME_BYTES;
use crate::view::View;
use crate::wording::shortened;
use crate::{Id, spirv::Op};
use std::{borrow::Cow, ops::Range};

/// One instruction, borrowed from a module. No accessor panics on an instruction that is too short.
#[derive(Clone, Copy, Debug)]
pub struct Inst<'a> {
    /// All of its words, from the one with the word count and opcode.
    pub words: &'a [u32],
    /// Where it starts in the module, in words.
    pub offset: usize,
}

impl<'a> Inst<'a> {
    /// Stands for a definition that is missing. It has no words.
    pub const NONE: Self = Self { words: &[], offset: 0 };
    /// The indices of the words that hold a value's type and its ID.
    pub const TYPE: usize = 1;
    pub const ID: usize = 2;

    /// The one that starts at word `offset` of a module's words.
    #[inline]
    pub fn starting(words: &'a [u32], offset: usize) -> Self {
        Self { words: &words[offset..offset + (words[offset] >> 16) as usize], offset }
    }

    /// It by the names of its operands, if it has an opcode that `V` is for.
    #[inline]
    pub fn view<V: View<'a>>(self) -> Option<V> {
        V::of(self)
    }

    #[inline]
    pub fn opcode(self) -> u16 {
        self.word(0) as u16
    }

    /// The opcode in rspirv's vocabulary; `Nop` for one that is newer than rspirv, which [`Self::name`] still tells apart.
    #[inline]
    pub fn op(self) -> Op {
        shape::of(self.opcode()).op
    }

    #[inline]
    pub fn spec(self) -> Option<&'static OpcodeSpec> {
        grammar::opcode(self.opcode())
    }

    /// Such as `OpLoad`.
    pub fn name(self) -> &'static str {
        self.spec().map_or("unknown instruction", |spec| spec.name)
    }

    /// Word `index`, counted from the opcode's; 0 past the end. For an index that the grammar or a view gave.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// The offset in the module of word `index`.
    #[inline]
    pub fn at(self, index: usize) -> usize {
        self.offset + index
    }

    /// The words from `index` on.
    #[inline]
    pub fn tail(self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or(&[])
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.words.len()
    }

    /// The index of the word that holds the result ID.
    #[inline]
    pub fn result_index(self) -> Option<usize> {
        Some(usize::from(shape::of(self.opcode()).result)).filter(|&index| index != 0)
    }

    #[inline]
    pub fn result(self) -> Option<Id> {
        self.words.get(self.result_index()?).copied()
    }

    #[inline]
    pub fn result_type(self) -> Option<Id> {
        (self.result_index() == Some(2)).then(|| self.word(1))
    }

    /// [`Self::result`], or 0.
    #[inline]
    pub fn id(self) -> Id {
        self.result().unwrap_or(0)
    }

    /// [`Self::result_type`], or 0.
    #[inline]
    pub fn type_id(self) -> Id {
        self.result_type().unwrap_or(0)
    }

    /// The index of the first word after the opcode, the result type and the result.
    #[inline]
    pub fn operands_at(self) -> usize {
        self.result_index().unwrap_or(0) + 1
    }

    #[inline]
    pub fn operands(self) -> &'a [u32] {
        self.tail(self.operands_at())
    }

    /// Declares a type (`OpTypeForwardPointer` only announces one).
    pub fn is_type(self) -> bool {
        self.result_index() == Some(1) && self.name().starts_with("OpType")
    }

    /// A type that a module may declare more than once (specification, 2.8).
    #[inline]
    pub fn is_repeatable_type(self) -> bool {
        use Op::*;
        matches!(
            self.op(),
            TypeStruct | TypeArray | TypeRuntimeArray | TypeNodePayloadArrayAMDX | TypePointer | TypeUntypedPointerKHR
        )
    }

    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    pub fn is_constant(self) -> bool {
        self.name().starts_with("OpConstant") || self.name().starts_with("OpSpecConstant")
    }

    /// A constant that a `SpecId` can set.
    pub fn is_specializable(self) -> bool {
        matches!(self.op(), Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
    }

    pub fn is_line(self) -> bool {
        matches!(self.op(), Op::Line | Op::NoLine)
    }

    #[inline]
    pub fn ends_block(self) -> bool {
        use Op::*;
        match self.op() {
            Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable | TerminateInvocation => {
                true
            }
            IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT => true,
            Nop => self.name() == "OpAbortKHR",
            _ => false,
        }
    }

    pub fn is_ext_inst(self) -> bool {
        matches!(self.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
    }

    /// The bytes of the literal string at word `index`, without the terminator. It fills `len / 4 + 1` words.
    #[inline]
    pub fn string_bytes(self, index: usize) -> &'a [u8] {
        const { assert!(cfg!(target_endian = "little"), "strings are read in place") };
        let bytes: &[u8] = bytemuck::cast_slice(self.tail(index));
        std::ffi::CStr::from_bytes_until_nul(bytes).map_or(bytes, |text| text.to_bytes())
    }

    pub fn string(self, index: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.string_bytes(index))
    }

    /// The start of that string, for a message or a list. What lies beyond is not even read.
    pub fn short_string(self, index: usize) -> Cow<'a, str> {
        let words = &self.words[..self.words.len().min(index + MAX_NAME_BYTES / 4 + 1)];
        shortened(Self { words, ..self }.string(index))
    }

    /// The index of the word after the literal string at word `index`.
    #[inline]
    pub fn after_string(self, index: usize) -> usize {
        index + self.string_bytes(index).len() / 4 + 1
    }
}
