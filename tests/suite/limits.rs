//! Extreme inputs through the `spvld` binary, with 2 GB of memory and an ordinary stack.
//!
//! Time is for `tests/tools/growth.py` to judge. The cap on it here only ends a run that would never finish.

use spvld_spv::limits;
use spvld_tests::{Output, bytes, cli, data, files_in, oracle, read, run, tempdir, words};
use std::io::Write;
use std::path::PathBuf;

const COMMANDS: [&[&str]; 3] = [&["link", "-o", "-"], &["check"], &["inspect"]];

fn capped(args: &[&str], files: &[PathBuf], stdin: &[u8]) -> Output {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -d 2097152; ulimit -s 1024; ulimit -t 120; exec \"$@\"", "sh"]);
    run(shell.arg(cli::binary()).args(args).args(files), stdin)
}

#[track_caller]
fn assert_refused(input: &[u8], words: &str) {
    for command in COMMANDS {
        let output = capped(command, &["-".into()], input).exits(1);
        assert!(output.stderr.contains(words), "{command:?}: {}", output.stderr);
    }
}

fn with_bound(bound: u32) -> Vec<u8> {
    let mut module = words(&read(data("forms/expected.spv")));
    module[3] = bound;
    bytes(&module).into()
}

#[test]
fn four_billion_ids_are_refused() {
    assert_refused(&with_bound(4_000_000_000), "claims 4000000000 IDs");
    assert_refused(b"%4000000000 = OpTypeVoid", "error[limit]");
    assert_refused(b"%4294967295 = OpTypeVoid", "error[limit]");
}

#[test]
fn the_largest_bound_changes_no_link() {
    let linked = |bound| capped(COMMANDS[0], &["-".into()], &with_bound(bound)).exits(0).stdout;
    assert_eq!(linked(limits::MAX_ID_BOUND), linked(13));
    let largest = |command| capped(&[command, "-"], &[], &with_bound(limits::MAX_ID_BOUND));
    largest("inspect").exits(0);
    assert!(largest("check").exits(1).stderr.contains("consumers need take only 4194303"));
}

#[test]
fn a_zip_that_inflates_a_thousandfold_is_refused() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.spv", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&[with_bound(13), vec![0; 8 << 20]].concat()).unwrap();
    assert_refused(&archive.finish().unwrap().into_inner(), "the zip unpacks to");
}

#[test]
fn a_dump_that_claims_gigabytes_of_repeats_is_refused() {
    assert_refused(
        b"00000000  03 02 23 07 00 00 01 00\n00000008  00 00 00 00 00 00 00 00\n*\nf0000000\n",
        "pass the limit",
    );
}

#[test]
fn too_many_modules_are_refused() {
    assert_refused(&with_bound(13)[..20].repeat(limits::MAX_OBJECTS + 1), "more than 65535 modules");
    assert_refused("OpNop\n```\n".repeat(limits::MAX_OBJECTS + 1).as_bytes(), "more than 65535 modules");
}

/// Writes a shape of `growth.py` at size 100,000, and expects these exit codes from `link`, `check` and `inspect`.
#[track_caller]
fn assert_ends(shape: &str, codes: [i32; 3]) -> Vec<u8> {
    let folder = tempdir().unwrap();
    run(oracle::script("growth.py").args(["spvld", shape, "--write"]).arg(folder.path()), b"").exits(0);
    let files = files_in(folder.path());
    capped(&["check"], &files[..1], b"").exits(codes[1]);
    capped(&["inspect"], &files, b"").exits(codes[2]);
    capped(&["dis"], &files[..1], b"").exits(0);
    capped(COMMANDS[0], &files, b"").exits(codes[0]).stdout
}

fn count(module: &[u8], name: &str) -> usize {
    spvld_spv::Module::from_bytes(module).insts().filter(|inst| inst.name() == name).count()
}

#[test]
fn types_nested_100_000_deep_merge() {
    assert_eq!(count(&assert_ends("nested_arrays", [0, 0, 0]), "OpTypeArray"), 100_000);
}

#[test]
fn a_difference_100_000_types_down_is_an_error() {
    // `check` rejects structs nested past the 255 levels that the specification guarantees.
    assert_ends("nested_mismatch", [1, 1, 1]);
}

#[test]
fn a_chain_of_100_000_calls_links() {
    assert_eq!(count(&assert_ends("call_chain", [0, 0, 0]), "OpFunction"), 100_002);
}
