//! Short, seeded runs of the link generators in `tests/tools`. Each script fails if a case is wrong, or none is right.

use spvld_tests::{cli, corpus, data, lavapipe, oracle, run, shared, tempdir};
use std::path::PathBuf;
use std::process::Command;

#[track_caller]
fn assert_passes(script: &mut Command, cases: usize) {
    let output = run(script.arg(format!("--count={cases}")), b"");
    let words: Vec<_> = script.get_args().collect();
    assert_eq!(output.code, Some(0), "{words:?}\n{}{}", output.text(), output.stderr);
}

#[track_caller]
fn graft(folders: &[PathBuf], flags: &[&str], cases: usize) {
    assert_passes(oracle::script("graft.py").arg(cli::binary()).args(folders).args(flags), cases);
}

#[track_caller]
fn split_glsl(flag: &str, cases: usize) {
    assert_passes(lavapipe::script("split_glsl.py").arg("--spvld").arg(cli::binary()).arg(flag), cases);
}

#[test]
fn grafts_of_our_shaders() {
    graft(&["shaders", "glsl"].map(data), &[], 100);
}

#[test]
fn grafts_of_our_shaders_with_options() {
    graft(&["shaders", "glsl"].map(data), &["--options"], 100);
}

#[test]
fn grafts_of_our_kernels() {
    graft(&[data("objects")], &["--kernels", "--options"], 50);
}

#[test]
#[ignore = "needs ../shared/outside"]
fn grafts_of_outside_shaders() {
    graft(&[shared("outside/shaders")], &[], 100);
    graft(&[shared("outside/shaders")], &["--options", "--seed=2"], 100);
}

#[test]
#[ignore = "needs ../shared/outside"]
fn grafts_of_outside_kernels() {
    graft(&[shared("outside/validator"), data("objects")], &["--kernels", "--options"], 50);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn grafts_of_the_corpus() {
    let folder = tempdir().unwrap();
    for module in corpus() {
        std::fs::write(folder.path().join(&module.name).with_extension("spv"), &module.bytes).unwrap();
    }
    graft(&[folder.path().into()], &["--options"], 150);
}

#[test]
fn split_kernels() {
    assert_passes(oracle::script("split_kernels.py").arg("--spvld").arg(cli::binary()), 40);
}

#[test]
fn split_glsl_as_glslang_leaves_it() {
    split_glsl("--exports=kept", 5);
}

#[test]
fn split_glsl_with_trimmed_exports() {
    split_glsl("--exports=trimmed", 4);
}

#[test]
fn trap_initialiser() {
    split_glsl("--trap=initialiser", 2);
}

#[test]
fn trap_global() {
    split_glsl("--trap=global", 2);
}

#[test]
fn trap_shared() {
    split_glsl("--trap=shared", 2);
}

#[test]
fn trap_shared_block() {
    split_glsl("--trap=shared-block", 2);
}

#[test]
fn trap_workgroup_size() {
    split_glsl("--trap=workgroup-size", 2);
}

#[test]
fn trap_member_order() {
    split_glsl("--trap=member-order", 2);
}
