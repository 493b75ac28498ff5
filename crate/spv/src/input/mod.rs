//! Input in every form that people have it in, recognised by content.

mod archive;
mod array;
mod base64;
mod dump;
mod escaped;
mod foreign;
mod listing;
mod markup;
mod parts;
mod text;

use crate::spirv::MAGIC_NUMBER;
use crate::{Code, Diagnostic, HEADER_WORDS, Module, Object, Place, codes, limits};
pub use archive::read_folder;
use std::ops::Range;
pub(crate) use text::assembly_in;
pub use text::decode;

/// The modules in a file. Never empty: what cannot be read gives an object that is not [`Object::is_readable`].
///
/// Several modules in one file are called `name#1`, `name#2`; those in a zip, `name/path`.
pub fn read(name: &str, bytes: &[u8]) -> Vec<Object> {
    match bytes {
        _ if bytes.len() > limits::MAX_INPUT_BYTES => vec![too_large(name)],
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => archive::read(name, bytes),
        _ => read_file(name, bytes),
    }
}

/// As [`read`], for a file of `byte_len` bytes that was read straight into `words`. A binary is not copied.
pub fn read_words(name: &str, mut words: Vec<u32>, byte_len: usize) -> Vec<Object> {
    let bytes = &bytemuck::cast_slice(&words)[..byte_len];
    if !is_binary(bytes) || !byte_len.is_multiple_of(4) {
        return read(name, bytes);
    }
    words.truncate(byte_len / 4);
    numbered(name, unjoined(Module::from_words(words)))
}

/// Anything but an archive.
fn read_file(name: &str, bytes: &[u8]) -> Vec<Object> {
    numbered(name, if is_binary(bytes) { unjoined(Module::from_bytes(bytes)) } else { text::read(bytes) })
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// The module or, if it is several binaries end to end, each of them.
fn unjoined(module: Module) -> Vec<Object> {
    let words = module.words();
    let mut starts = vec![0];
    let mut at = if module.faults().is_empty() { words.len() } else { HEADER_WORDS };
    while let Some(&first @ 0x1_0000..) = words.get(at).filter(|_| starts.len() <= limits::MAX_OBJECTS) {
        if first == MAGIC_NUMBER {
            starts.push(at);
        }
        at += if first == MAGIC_NUMBER { HEADER_WORDS } else { first as usize >> 16 };
    }
    if starts.len() == 1 {
        return vec![Object::new("", module)];
    }
    starts.push(words.len());
    gather(starts.windows(2).map(|pair| Object::new("", Module::from_words(words[pair[0]..pair[1]].to_vec()))))
}

/// Stops early once the objects are too many or too large, or hold more errors than anyone will read.
fn gather(objects: impl Iterator<Item = Object>) -> Vec<Object> {
    let (mut all, mut errors, mut bytes) = (Vec::new(), 0, 0);
    for object in objects {
        if errors >= limits::MAX_DIAGNOSTICS {
            all.push(refusal(
                codes::LIMIT,
                format!("this module and the later ones were not read, after {errors} errors"),
            ));
            break;
        }
        if all.len() == limits::MAX_OBJECTS {
            return vec![too_many()];
        }
        bytes += object.module.bytes().len();
        if bytes > limits::MAX_INPUT_BYTES {
            return vec![too_large("")];
        }
        errors += object.problems.iter().filter(|problem| problem.is_error()).count() + object.module.faults().len();
        all.push(object);
    }
    all
}

fn numbered(name: &str, mut objects: Vec<Object>) -> Vec<Object> {
    let is_alone = objects.len() == 1;
    for (index, object) in objects.iter_mut().enumerate() {
        object.name = if is_alone { name.into() } else { format!("{name}#{}", index + 1) };
    }
    objects
}

/// An object, with no name yet, that stands for an input that cannot be read.
fn refusal(code: &'static Code, message: impl Into<String>) -> Object {
    Object { problems: vec![Diagnostic::error(code, message).at(Place::whole(0), "")], ..Object::default() }
}

fn too_many() -> Object {
    refusal(codes::LIMIT, format!("the input holds more than {} modules or files", limits::MAX_OBJECTS))
}

pub(crate) fn too_large(name: &str) -> Object {
    let message = format!("the input is larger than {} MiB", limits::MAX_INPUT_BYTES >> 20);
    Object { name: name.into(), ..refusal(codes::LIMIT, message) }
}

/// A binary that was written out as text.
struct Found {
    /// Where it stands in the text.
    bytes: Range<usize>,
    binary: Result<Vec<u8>, Unreadable>,
}

/// The place in the text at fault, and why.
type Unreadable = (Range<usize>, String);

/// Where `part`, a slice of `text`, stands in it.
fn place_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
