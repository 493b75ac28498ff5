use crate::grammar::{self, OpcodeSpec, shape};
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

    /// Word `index`, counted from the opcode's; 0 past the end.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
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

    /// Declares a type (`OpTypeForwardPointer` only announces one).
    pub fn is_type(self) -> bool {
        self.result_index().is_some() && self.name().starts_with("OpType")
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

    /// The index of the word after the literal string at word `index`.
    #[inline]
    pub fn after_string(self, index: usize) -> usize {
        index + self.string_bytes(index).len() / 4 + 1
    }
}
