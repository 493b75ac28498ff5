//! Errors in assembly: all of them, each at its place, with a fix that works.

use crate::{assembled, read_one, sample};
use spvld_spv::{Action, Diagnostic, Object, input};

fn read(text: &str) -> (Object, Vec<Diagnostic>) {
    let object = input::read("text", text.as_bytes()).remove(0);
    let mut found = object.diagnostics(0);
    if found.is_empty() {
        found.extend(object.module.undefined_ids().iter().map(|fault| fault.diagnostic(&object, 0)));
    }
    (object, found)
}

#[test]
fn each_slip_is_one_error_whose_fix_restores_the_text() {
    let clean = sample()
        + "%one = OpConstant %float 1.5\n%two = OpExtInst %float %1 Sqrt %one\nOpStore %color %one Volatile|Aligned 4\n";
    let slips = [
        ("Shader", "Shadr"),
        ("Shader", "shader"),
        ("Capability Shader", "Capability 1"),
        ("OriginUpperLeft", "OriginUpper"),
        ("OpTypeVoid", "OpTypeViod"),
        ("OpTypeFloat", "TypeFloat"),
        ("OpCapability", "opCapability"),
        ("OpCapability", "Capability"),
        ("OpReturn", "Return"),
        ("OpFunctionEnd", "OpFunctionEn"),
        ("OpReturn", "%r = OpReturn"),
        ("OpReturn", "OpReturn %12"),
        ("%5 = OpLabel", "%5 OpLabel"),
        ("OpStore %color", "OpStore color"),
        ("OpStore %color", "OpStore %color,"),
        ("OpStore %color", "OpStore %colr"),
        ("OpConstant %float", "OpConstant %flaot"),
        ("\"color\"", "\"color"),
        ("\"color\"", "color"),
        ("\"color\"", "“color”"),
        ("1.5", "1.5f"),
        ("Sqrt", "sqrt"),
        ("|Aligned", "|Alinged"),
        ("OpReturn", "// the end\nOpReturn"),
    ];
    for (right, wrong) in slips {
        let mut text = clean.replacen(right, wrong, 1);
        let (object, found) = read(&text);
        assert_eq!(found.len(), 1, "{wrong}: {found:#?}");
        let Some(Action::Replace { place, text: fix }) = found[0].fix.as_ref().map(|fix| &fix.action) else {
            panic!("{wrong}: {found:#?}")
        };
        text.replace_range(object.text_range(&place.at).unwrap(), fix);
        assert_eq!(assembled(&text), assembled(&clean), "{wrong}");
    }
}

#[test]
fn all_errors_come_in_one_run_with_line_and_column() {
    let text = "OpCapability Shadr\nOpMemoryModel Logical\n%é = OpTypeInt 32 x\n%v = OpTypeVector\nOpTypeBool\n%p =\n%q = OpUndef 3";
    let (object, found) = read(text);
    let described = found.iter().map(|error| {
        let place = object.line_column(&error.labels[0].place.at).unwrap();
        format!("{}:{} {}", place.line, place.column, error.message)
    });
    let expected = [
        "1:14 unknown Capability `Shadr`",
        "2:1 OpMemoryModel lacks a MemoryModel",
        "3:1 `%é` is not a valid ID",
        "3:19 expected an unsigned 32-bit integer, found `x`",
        "4:6 OpTypeVector lacks an ID (Component Type)",
        "5:1 OpTypeBool has a result: write `%name = OpTypeBool`",
        "6:1 expected an instruction after `%p =`",
        "7:14 OpUndef expects a result type, found `3`",
    ];
    assert_eq!(described.collect::<Vec<_>>(), expected);
    assert_eq!(found[0].labels[0].message, "did you mean `Shader`?");
}

#[test]
fn a_damaged_line_is_never_taken_for_prose() {
    let clean = sample();
    let clean: Vec<_> = clean.lines().skip(5).collect();
    for index in 0..clean.len() {
        let mut lines = clean.clone();
        lines[index] = &lines[index].trim_start()[1..];
        assert!(read(&lines.join("\n")).1.iter().any(Diagnostic::is_error), "{}", lines[index]);
    }
}

#[test]
fn an_instruction_that_is_too_long_is_refused() {
    let text = |members| format!("%b = OpTypeBool\n%s = OpTypeStruct{}", " %b".repeat(members));
    read_one(text(65_533));
    assert_eq!(read(&text(65_534)).1[0].code.name, "limit");
}
