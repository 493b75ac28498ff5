//! How diagnostics read.

use crate::{Folder, assert_has};
use spvld_tests::cli;

#[test]
fn text_gets_its_line_and_column() {
    let folder = Folder::new();
    folder.write("a.spvasm", "; é\r\nOpCapability Shadr\r\n");
    let expected = ["--> a.spvasm:2:14\n", "2 | OpCapability Shadr\n", "  |              ^^^^^", "`Shader`"];
    assert_has(&folder.sh("spvld as a.spvasm").exits(1).stderr, &expected);
}

#[test]
fn a_binary_gets_its_offset_and_instruction() {
    let output = cli::spvld(["check", "cases/invalid/undefined_id.spv"]).exits(1);
    assert_has(&output.stderr, &["undefined_id.spv, word 105 (byte 0x1a4)", "101 | %21 = OpFAdd %v4float %20 %22"]);
    assert!(!output.stderr.contains(":::"), "{}", output.stderr);
}

#[test]
fn control_characters_stay_text_and_colour_needs_a_terminal() {
    let folder = Folder::new();
    folder.write("a\x1b[2J.spvasm", format!("OpCapability \x1b]0;x\x07\u{9b}\u{202e}{}\n", "é".repeat(9_000)));
    let plain = folder.sh("spvld link a*.spvasm").exits(1).stderr;
    assert!(!plain.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']) && plain.len() < 2_000, "{plain:?}");
    assert_has(&plain, &["a␛[2J.spvasm:1:"]);
    let coloured = folder.sh("CLICOLOR_FORCE=1 spvld link a*.spvasm").exits(1).stderr;
    assert!(
        coloured.contains("\x1b[1m") && !coloured.contains("\x1b[2J") && !coloured.contains("\x1b]"),
        "{coloured:?}"
    );
}

#[test]
fn coloured_disassembly_assembles_as_the_plain_does() {
    let folder = Folder::new();
    assert!(!folder.sh("spvld dis main.spv").exits(0).text().contains('\x1b'));
    assert_has(&folder.sh("CLICOLOR_FORCE=1 spvld dis main.spv").exits(0).text(), &["\x1b[32m\"main\"\x1b[0m"]);
    let again = folder.sh("CLICOLOR_FORCE=1 spvld dis --raw-id main.spv | spvld as - -o -").exits(0).stdout;
    assert!(again == folder.sh("spvld dis --raw-id main.spv | spvld as - -o -").exits(0).stdout);
}

#[test]
fn control_characters_in_names_stay_text_on_standard_output() {
    let folder = Folder::new();
    let text = folder.sh("spvld dis main.spv").exits(0).text().replace("\"main\"", "\"ma\x1b[2Jin\"");
    folder.write("a\x1b[2J.spvasm", text);
    for line in ["dis a*.spvasm", "inspect a*.spvasm", "inspect a*.spvasm maths.spv", "check a*.spvasm"] {
        let output = folder.sh(&format!("spvld {line}")).exits(0);
        assert!(!(output.text() + &output.stderr).contains('\x1b'), "{line}");
    }
}
