//! Where work stops at a limit, the command says so; and where it need not stop, it does not.

use spvld_spv::limits::{MAX_DIAGNOSTICS, MAX_LOCATIONS};
use spvld_tests::{Output, cli, oracle, run};

fn on(args: &[&str], text: &str) -> Output {
    run(cli::command().args(args).arg("-"), text.as_bytes())
}

/// A vertex shader that writes the first `float` of its output, at `path` within `%held`.
fn writing(decorations: &str, types: &str, path: &str) -> String {
    format!(
        "; Version: 1.0
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main \"main\" %out
        OpDecorate %out Location 0
        {decorations}
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %float 1
        {types}
        %to_held = OpTypePointer Output %held
        %to_float = OpTypePointer Output %float
        %out = OpVariable %to_held Output
        %main = OpFunction %void None %fn
        %top = OpLabel
        %part = OpAccessChain %to_float %out {path}
        OpStore %part %one
        OpReturn
        OpFunctionEnd"
    )
}

#[test]
fn every_open_array_of_a_large_block_gets_a_length() {
    let arrays: String = (0..100).map(|n| format!("%array{n} = OpTypeRuntimeArray %float\n")).collect();
    let members: String = (0..100).map(|n| format!(" %array{n}")).collect();
    let types = format!("%last = OpConstant %uint 99\n{arrays}%held = OpTypeStruct{members}");
    let text = writing("OpDecorate %held Block", &types, "%last %zero");
    oracle::assert_valid(&on(&["link", "-o", "-"], &text).exits(0).stdout, "vulkan1.0");
}

#[test]
fn locations_that_are_not_compared_are_named() {
    let of_length = |length| {
        writing("", &format!("%length = OpConstant %uint {length}\n%held = OpTypeArray %float %length"), "%zero")
    };
    let said = "of this variable's 257 locations, only the first 256 are compared";
    assert!(on(&["check", "--no-naga"], &of_length(MAX_LOCATIONS + 1)).exits(0).stderr.contains(said));
    assert!(on(&["inspect"], &of_length(MAX_LOCATIONS + 1)).exits(0).text().contains(said));
    assert!(!on(&["check", "--no-naga"], &of_length(MAX_LOCATIONS)).exits(0).stderr.contains("partly-checked"));
}

#[test]
fn a_full_list_of_mistakes_says_that_it_stops() {
    let stops = |count| on(&["as", "-o", "-"], &"OpCapability Shadr\n".repeat(count)).exits(1).stderr;
    assert!(stops(MAX_DIAGNOSTICS + 1).contains("the list stops here"));
    assert!(!stops(MAX_DIAGNOSTICS - 1).contains("the list stops here"));
}

#[test]
fn modules_that_are_left_unread_are_named() {
    let mistakes = "OpCapability Shadr\n".repeat(MAX_DIAGNOSTICS / 2);
    let broken = format!("```\n{mistakes}{}\n```\n", writing("", "%held = OpTypeStruct %float", "%zero"));
    let output = on(&["check"], &broken.repeat(3)).exits(1);
    assert!(output.stderr.contains("this module and the later ones were not read"));
}

#[test]
fn a_link_says_only_once_that_its_list_stops() {
    let output = on(&["link", "-o", "-"], &"OpCapability Shadr\n".repeat(MAX_DIAGNOSTICS + 1)).exits(1);
    assert_eq!(output.stderr.matches("the list stops here").count(), 1);
}
