//! Writing words.

use crate::{HEADER_WORDS, Version, limits::MAX_INSTRUCTION_WORDS, spirv};

/// A module's header. The generator word is 0, the value for a tool that is not in Khronos's registry.
pub fn header(version: Version, bound: u32) -> [u32; HEADER_WORDS] {
    [spirv::MAGIC_NUMBER, version.to_word(), 0, bound, 0]
}

/// Appends one instruction.
///
/// # Panics
/// If it would be longer than [`MAX_INSTRUCTION_WORDS`].
pub fn push_inst(out: &mut Vec<u32>, op: spirv::Op, operands: &[u32]) {
    assert!(operands.len() < MAX_INSTRUCTION_WORDS, "opcode {} is too long", op as u32);
    out.push((operands.len() as u32 + 1) << 16 | op as u32);
    out.extend_from_slice(operands);
}

/// The words of a literal string, with its terminator and padding.
pub fn string_words(text: &[u8]) -> impl Iterator<Item = u32> {
    let (whole, rest) = text.as_chunks::<4>();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    whole.iter().map(|&bytes| u32::from_le_bytes(bytes)).chain([last])
}
