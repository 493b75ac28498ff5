//! Where no thread can start, as under a container's limit on processes, every command works on one.

use crate::{Folder, assert_has};

/// No stack of this size can be mapped. Unlike `ulimit -u`, that binds root too.
const NO_THREADS: &str = "RUST_MIN_STACK=1000000000000000000";

#[test]
fn a_link_gives_the_same_bytes() {
    // Large enough for each parallel part of a link.
    let folder = Folder::with_shape("call_chain", 20_000);
    // The command starts the pool for several files, and the library for one.
    for inputs in ["call_chain-0.spvasm", "call_chain-0.spvasm maths.spv"] {
        let link = |setting| folder.sh(&format!("{setting} spvld link {inputs} -o -")).exits(0);
        let alone = link(NO_THREADS);
        assert_eq!(alone.stderr, "");
        assert!(alone.stdout == link("RAYON_NUM_THREADS=2").stdout);
    }
}

#[test]
fn a_terminal_does_without_its_spinner() {
    let folder = Folder::new();
    let terminal = "python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'";
    folder.sh(&format!("{NO_THREADS} {terminal} spvld link main.spv maths.spv")).exits(0);
    assert!(folder.read("out.spv") == folder.linked());
}

#[test]
fn shrink_finishes() {
    let output = Folder::new().sh(&format!("{NO_THREADS} spvld shrink main.spv -d small")).exits(0);
    assert_has(&output.stderr, &["shrunk to"]);
}

#[test]
fn check_goes_without_naga_if_its_stack_cannot_be_had() {
    let output = Folder::new().sh("spvld link main.spv maths.spv && ulimit -d 120000 && spvld check out.spv").exits(0);
    assert_has(&(output.text() + &output.stderr), &["no fault found", "unsupported", "naga could not start"]);
}
