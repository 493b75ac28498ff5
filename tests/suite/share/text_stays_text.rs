//! Names from a link are never paths, commands or markup.

use crate::{input, project};
use spvld_share::{command_line, quote, report};
use spvld_tests::run;
use std::{path::Path, process::Command};

#[test]
fn file_names_are_plain_and_distinct() {
    let names =
        ["a/main.spv", "b\\Main.spv", "main-2.spv", "main.spv", "../../x", "/", "..", ".profile", "nul.spv", "a\nb:c"];
    let expected = [
        "main.spv",
        "Main-2.spv",
        "main-2-2.spv",
        "main-3.spv",
        "x",
        "input_",
        "input_-2",
        "input_.profile",
        "input_nul.spv",
        "a_b_c",
    ];
    assert_eq!(project(names.map(|name| input(name, ""))).file_names(), expected);
}

#[test]
fn the_shell_reads_back_each_quoted_word() {
    for word in ["plain.spv", "two words", "it's \"$HOME\" `x` !y", "é\x1b[31m\n'\\", "\u{9b}"] {
        let quoted = quote(word);
        assert!(!quoted.contains(char::is_control));
        assert_eq!(run(Command::new("bash").arg("-c").arg(format!("printf %s {quoted}")), b"").text(), word);
    }
}

#[test]
fn the_command_follows_the_files() {
    let mut project = project(["a/s.spv", "b/s.spv", "-x.spv", "off.spv"].map(|name| input(name, "")));
    project.inputs[3].enabled = false;
    project.flags.push("--rename-entry=b/s.spv:main=other".into());
    project.flags.push("--import=b/s.spv:shade".into());
    let expected =
        "spvld link '--rename-entry=s-2.spv:main=other' '--import=s-2.spv:shade' s.spv s-2.spv ./-x.spv -o out.spv";
    assert_eq!(command_line(&project, Path::new("")), expected);
}

#[test]
fn nothing_ends_a_reports_code_block() {
    let project = project([input("```.spv", "")]);
    let markdown = report::markdown(&project, Some("https://example.org/#spv1.x"), "", "error: x\n````\n# big\x1b");
    assert!(markdown.contains("`````text\nerror: x\n````\n# big␛\n`````\n"), "{markdown}");
    assert!(markdown.contains("````sh\n") && markdown.contains("(<https://example.org/#spv1.x>)"), "{markdown}");
}
