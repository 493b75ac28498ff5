//! Zips, as people attach them.

use crate::{first_error, form, sample};
use spvld_spv::input;
use std::io::Write;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn names(zip: &[u8]) -> Vec<(String, bool)> {
    input::read("z", zip).into_iter().map(|object| (object.name.clone(), object.is_readable())).collect()
}

#[test]
fn only_the_modules_count() {
    let (binary, text) = (form("expected.spv"), sample());
    let archive = zip(&[
        ("repro/", b""),
        ("repro/README.md", &form("markdown-fence.txt")),
        ("repro/b.spv", &binary),
        ("repro/b.spv.txt", text.as_bytes()),
        ("repro/b.frag", b"#version 450"),
        ("repro/error.txt", &form("fragment.txt")),
        ("repro\\deep\\a.bin", &binary),
        ("repro/c.spvasm", text.as_bytes()),
        ("repro/.DS_Store", b"\0\0"),
        ("__MACOSX/repro/._b.spv", b"\0\x05\x16\x07"),
    ]);
    assert_eq!(
        names(&archive),
        ["z/repro/b.spv", "z/repro/deep/a.bin", "z/repro/c.spvasm"].map(|name| (name.into(), true))
    );
    assert_eq!(names(&zip(&[("issue.md", &form("markdown-fence.txt"))])), [("z/issue.md".into(), true)]);
}

#[test]
fn a_file_that_should_be_a_module_is_never_passed_over() {
    assert_eq!(
        names(&zip(&[("a.spv", &form("expected.spv")), ("b.spv", b"")])),
        [("z/a.spv".into(), true), ("z/b.spv".into(), false)]
    );
}

#[test]
fn a_folder_is_read_like_a_zip() {
    let (binary, note) = (form("expected.spv"), form("markdown-fence.txt"));
    let source = b"#include <a.h>\nvoid f() {\n  OpLoad(x);\n  int a = b\n    % 3;\n}";
    let files = [("d/a.spv", &binary[..]), ("d/README.md", &note), ("d/.git/b.spv", &binary), ("d/emit.cpp", source)];
    assert_eq!(input::read_folder(&files).iter().map(|object| &*object.name).collect::<Vec<_>>(), ["d/a.spv"]);
    assert!(input::read_folder(&files[2..]).is_empty());
}

#[test]
fn a_useless_zip_says_why() {
    let sound = zip(&[("a.spv", &form("expected.spv"))]);
    let mut flipped = sound.clone();
    flipped[80] ^= 1;
    assert!(first_error(zip(&[("a.frag", b"#version 450")])).to_string().contains("its files include a.frag"));
    assert!(first_error(zip(&[])).message.contains("no SPIR-V"));
    assert!(first_error(&sound[..100]).message.contains("cut off"));
    assert!(first_error(flipped).message.contains("damaged"));
}

#[test]
fn inflation_is_capped_whatever_the_zip_claims() {
    let mut bomb = zip(&[("a.spv", &vec![0; 4 << 20])]);
    assert_eq!(first_error(&bomb).code.name, "limit");
    let directory = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&100u32.to_le_bytes());
    assert!(first_error(&bomb).message.contains("damaged"));
}
