//! Modules so deep or so wide that recursion would overflow, and a quadratic pass would not end.

use crate::{codes_of, under};

const COUNT: usize = 50_000;

fn repeat(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn shader(entries: &str, globals: &str, body: &str, functions: &str) -> Vec<&'static str> {
    let text = format!(
        "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"\n{entries}
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%true = OpConstantTrue %bool
        %t0 = OpTypeInt 32 0\n%one = OpConstant %t0 1\n{globals}
        %main = OpFunction %void None %fn\n%b0 = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n{functions}"
    );
    codes_of(&text, &under("vulkan1.1"))
}

#[test]
fn deep_types() {
    let arrays = repeat(2 * COUNT, |at, next| format!("%t{next} = OpTypeArray %t{at} %one"));
    assert_eq!(shader("", &arrays, "", ""), [""; 0]);
    let structs = repeat(2 * COUNT, |at, next| format!("%t{next} = OpTypeStruct %t{at} %t{at}"));
    assert_eq!(shader("", &structs, "", ""), ["universal-limit"]);
}

#[test]
fn one_huge_loop_with_a_break_in_every_block() {
    let breaks = repeat(COUNT, |at, next| format!("%a{at} = OpLabel\nOpBranchConditional %true %a{next} %end"));
    let sums = repeat(COUNT / 2, |at, _| format!("%v{at} = OpIAdd %t0 %one %one"));
    let body = format!(
        "OpBranch %head\n%head = OpLabel\nOpLoopMerge %end %a{COUNT} None\nOpBranch %a0\n{breaks}
        %a{COUNT} = OpLabel\nOpBranch %head\n%end = OpLabel\n{sums}"
    );
    assert_eq!(shader("", "", &body, ""), [""; 0]);
}

#[test]
fn many_entry_points_on_a_long_call_chain() {
    let entries = repeat(COUNT, |at, _| format!("OpEntryPoint Vertex %main \"e{at}\""));
    let chain = {
        repeat(COUNT, |at, next| {
            let callee = if next == COUNT { 0 } else { next };
            format!(
                "%f{at} = OpFunction %void None %fn\n%l{at} = OpLabel\n%c{at} = OpFunctionCall %void %f{callee}\nOpReturn\nOpFunctionEnd"
            )
        })
    };
    assert_eq!(shader(&entries, "", "%c = OpFunctionCall %void %f0", &chain), ["recursion"]);
}

#[test]
fn entry_points_times_variables_is_cut_short_and_says_so() {
    let entries = repeat(COUNT, |at, _| format!("OpEntryPoint Vertex %main \"e{at}\""));
    let variables = repeat(COUNT, |at, _| format!("%v{at} = OpVariable %p Private"));
    let stores = repeat(COUNT, |at, _| format!("OpStore %v{at} %one"));
    assert_eq!(
        shader(&entries, &format!("%p = OpTypePointer Private %t0\n{variables}"), &stores, ""),
        ["partly-checked"]
    );
}

#[test]
fn a_fault_in_every_instruction_is_one_message() {
    let sums = repeat(COUNT, |at, _| format!("%v{at} = OpFAdd %t0 %one %one"));
    assert_eq!(shader("", "", &sums, ""), ["result-type"]);
}
