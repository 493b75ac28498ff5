//! Assembly, disassembly, input and output forms, and editor services.

mod archives;
mod assembler;
mod damaged;
mod editor;
mod forms;
mod mistakes;
mod numbers;
mod refusals;
mod round_trip;

use spvld_spv::{Diagnostic, Object, asm, dis, input};

/// The one module of a sound input.
#[track_caller]
fn read_one(bytes: impl AsRef<[u8]>) -> Object {
    let mut objects = input::read("input", bytes.as_ref());
    assert_eq!(objects.len(), 1);
    assert!(objects[0].is_readable(), "{:#?}\n{}", objects[0].diagnostics(0), String::from_utf8_lossy(bytes.as_ref()));
    objects.remove(0)
}

/// The first error of an input that cannot be read.
#[track_caller]
fn first_error(bytes: impl AsRef<[u8]>) -> Diagnostic {
    let objects = input::read("input", bytes.as_ref());
    let found = objects.iter().flat_map(|object| object.diagnostics(0)).find(Diagnostic::is_error);
    found.unwrap_or_else(|| panic!("no error in {}", String::from_utf8_lossy(bytes.as_ref())))
}

#[track_caller]
fn assembled(text: &str) -> Vec<u32> {
    let object = asm::assemble("input", text);
    assert!(object.problems.is_empty(), "{:#?}\n{text}", object.problems);
    object.module.into_words()
}

fn with_raw_ids(object: &Object) -> String {
    dis::disassemble(object, dis::Options { raw_ids: true, ..Default::default() })
}

/// The words after the header, with IDs numbered by first mention.
fn canonical(object: &Object) -> Vec<u32> {
    let (mut words, mut ids) = (object.module.words().to_vec(), std::collections::HashMap::new());
    object.module.for_each_id(0..words.len(), |at| {
        let next = ids.len() as u32;
        words[at] = *ids.entry(words[at]).or_insert(next);
    });
    words.split_off(5)
}

fn form(name: &str) -> Vec<u8> {
    spvld_tests::read(spvld_tests::data("forms").join(name))
}

/// The disassembly of `forms/expected.spv`.
fn sample() -> String {
    String::from_utf8(form("dis.txt")).unwrap()
}
