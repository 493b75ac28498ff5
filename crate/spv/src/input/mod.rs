//! Input in every form that people have it in, recognised by content.

use crate::spirv::MAGIC_NUMBER;
use crate::{Diagnostic, Module, Object, Place, asm, codes, limits};

/// The modules in a file. Never empty: what cannot be read gives an object that is not [`Object::is_readable`].
pub fn read(name: &str, bytes: &[u8]) -> Vec<Object> {
    if bytes.len() > limits::MAX_INPUT_BYTES {
        return vec![too_large(name)];
    }
    match std::str::from_utf8(bytes) {
        Ok(text) if !is_binary(bytes) => vec![asm::assemble(name, text)],
        _ => vec![Object::new(name, Module::from_bytes(bytes))],
    }
}

/// As [`read`], for a file of `byte_len` bytes that was read straight into `words`. A binary is not copied.
pub fn read_words(name: &str, mut words: Vec<u32>, byte_len: usize) -> Vec<Object> {
    let bytes = &bytemuck::cast_slice(&words)[..byte_len];
    if !is_binary(bytes) || !byte_len.is_multiple_of(4) {
        return read(name, bytes);
    }
    words.truncate(byte_len / 4);
    vec![Object::new(name, Module::from_words(words))]
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

pub(crate) fn too_large(name: &str) -> Object {
    let message = format!("the input is larger than {} MiB", limits::MAX_INPUT_BYTES >> 20);
    let problem = Diagnostic::error(codes::LIMIT, message).at(Place::whole(0), "");
    Object { name: name.into(), problems: vec![problem], ..Object::default() }
}
