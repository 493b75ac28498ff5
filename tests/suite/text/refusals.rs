//! What is not SPIR-V, or not all of it, gets a message that names the cause.

use crate::{first_error, form, sample};

#[track_caller]
fn assert_says(input: impl AsRef<[u8]>, code: &str, words: &str) {
    let error = first_error(input);
    assert!(error.code.name == code && error.to_string().contains(words), "expected {words}: {error}");
}

#[test]
fn other_formats_are_named() {
    let cases: [(&[u8], &str); 19] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"#version 450\nvoid main() {}", "GLSL source"),
        (b"layout(location = 0) out vec4 color;", "GLSL source"),
        (b"float4 main() : SV_Target { return 0; }", "HLSL"),
        (b"@fragment fn main() -> @location(0) vec4<f32> { return vec4(1.0); }", "WGSL"),
        (b"__kernel void add(__global float4* a) {}", "OpenCL C"),
        (b"BC\xc0\xde5\x14\0\0", "LLVM bitcode"),
        (b"; ModuleID = 'a.cl'\ndefine void @f() {\n  %1 = alloca i32\n  ret void\n}", "LLVM IR"),
        (b"DXBC\x01\x02\0\0\0\0\0\0\0\0\0\0\0\0\0\0", "DXIL"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 372\n", "git lfs pull"),
        (b"\n\n<!DOCTYPE html>\n<html>", "web page"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"\xff\xfe\x03\0\x02\0#\0\x07\0\0\0", "PowerShell"),
        (b"\x01\0\0\0\x03\x02\x23\x07\0\0\x01\0", "at its byte 4"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"),
        (b"119734787 65536 393230 10 0\n2 Capability Addresses\n2 Capability Kernel\n", "llvm-spirv -to-binary"),
        (b"Dear all,\nthe magic number is 0x07230203.", "holds no SPIR-V"),
        (&form("filecheck.txt"), "only comments"),
    ];
    cases.into_iter().for_each(|(input, words)| assert_says(input, "not-spirv", words));
}

#[test]
fn an_excerpt_says_what_it_lacks() {
    assert_says(form("fragment.txt"), "excerpt", "%_ptr_Input_v4float, %void, %3, %v4float and more");
    assert_says(sample().replace("OpReturn", "[...]"), "excerpt", "left out here");
    assert_says("It fails here:\n```\n...\n%one = OpConstant %float 1\n...\n```", "excerpt", "%float");
}

#[test]
fn a_damaged_form_is_never_read_in_part() {
    let text = |name| String::from_utf8(form(name)).unwrap();
    let without_line = |name, index| {
        text(name)
            .lines()
            .enumerate()
            .filter(|&(at, _)| at != index)
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    };
    assert_says(without_line("xxd.txt", 5), "bad-form", "gap");
    assert_says(text("xxd.txt").replace("00000050:", "...\n00000050:"), "bad-form", "gap");
    assert_says(text("xxd.txt").replace("474c 534c", "474c 5?4c"), "bad-form", "damaged line");
    assert_says(text("c-array.txt").replace("};", ""), "bad-form", "cut off");
    assert_says(text("c-array.txt").replace("0x00020013,", "..."), "bad-form", "expected a number");
    assert_says(text("glslang-x.txt").replace("\t0x00000020,", "snip 0x00000020,"), "bad-form", "`snip`");
    assert_says(sample().replace("tint", "ti\0nt"), "not-spirv", "NUL character on line 9");
    assert_says(r"b'\x03\x02#\x07\x00\x00\x01", "bad-form", "cut off");
    assert_says(sample().replace('\n', " "), "not-spirv", "line breaks were lost");
    assert_says(text("hex-bytes.txt").replace("0x47,", "0x147,"), "bad-form", "8 bits");
    assert_says(text("glslang-H.txt").replace("Logical", "Bad"), "bad-form", "unknown AddressingModel `Bad`");
    assert_says(text("glslang-H.txt").replace("TypeVoid", "TypeVo"), "bad-form", "TypeVo");
    assert_says(&form("expected.spv")[..99], "truncated", "");
    let latin1: Vec<u8> =
        sample().replace("\"tint\"", "\"t~nt\"").bytes().map(|byte| if byte == b'~' { 0xf6 } else { byte }).collect();
    assert_says(latin1, "bad-form", "not UTF-8");
}
