//! Tells what an input is when it is not SPIR-V, and how to get SPIR-V from it.

use super::refusal;
use crate::asm::lexer::is_blank;
use crate::spirv::MAGIC_NUMBER;
use crate::{Object, codes};

/// What the input is, and what to do.
type Finding = (&'static str, &'static str);

const LLVM: &str = "translate it with `llvm-spirv`, or compile with `clang --target=spirv64`";
const UNPACK: &str = "unpack it first; of archives, spvld opens only zips that are not inside another";
const DXIL: Finding = ("a DirectX container (DXIL or DXBC)", "compile with `dxc -spirv`");
const MANGLED: Finding = (
    "a SPIR-V binary that was saved as text, which changes its bytes",
    "let the compiler write the file with `-o`, not through `>` in PowerShell or an editor",
);

const SIGNATURES: &[(&[u8], Finding)] = &[
    (b"BC\xc0\xde", ("LLVM bitcode", LLVM)),
    (b"\xde\xc0\x17\x0b", ("LLVM bitcode", LLVM)),
    (b"DXBC", DXIL),
    (b"DXIL", DXIL),
    (b"MTLB", ("a Metal library", "compile its source to SPIR-V")),
    (b"LOMS", ("compressed with SMOL-V", "decode it with SMOL-V first")),
    (b"\x7fELF", ("an ELF file", "pass the shader or kernel as a file of its own")),
    (b"\0asm", ("WebAssembly", "compile for a SPIR-V target")),
    (b"\x1f\x8b", ("a gzip archive", UNPACK)),
    (b"\x28\xb5\x2f\xfd", ("a Zstandard archive", UNPACK)),
    (b"\xfd7zXZ", ("an xz archive", UNPACK)),
    (b"7z\xbc\xaf", ("a 7-Zip archive", UNPACK)),
    (b"Rar!", ("a RAR archive", UNPACK)),
    (b"PK\x03\x04", ("a zip", UNPACK)),
    (b"\xff\xfe\x03\0\x02\0#\0", MANGLED),
    (b"\xef\xbb\xbf\x03\x02#\x07", MANGLED),
];

/// Each language with marks that give it away, the more particular languages first.
const LANGUAGES: &[(&[&str], Finding)] = &[
    (&["version https://git-lfs"], ("a Git LFS pointer", "fetch the file that it stands for with `git lfs pull`")),
    (
        &["<!DOCTYPE html", "<!doctype html", "<html"],
        ("a web page", "download the raw file, not the page that shows it"),
    ),
    (&["dx.op.", "!dx.", "; shader hash:"], ("DXIL assembly", DXIL.1)),
    (&["; ModuleID", "target triple", "target datalayout", "define spir_"], ("LLVM IR", LLVM)),
    (&["spirv.module", "spv.module"], ("MLIR", "translate it with `mlir-translate --serialize-spirv`")),
    (&["Capability(Shader)"], ("RenderDoc's own listing", "save the shader's binary, or view it through SPIRV-Tools")),
    (&["#version"], GLSL),
    (&["@vertex", "@fragment", "@compute", "@group(", "@location(", "var<", "f32>", ": f32", ": u32"], WGSL),
    (&["metal_stdlib"], ("Metal source", "spvld reads no Metal; compile the shader from GLSL, HLSL or Slang")),
    (&["__kernel", "kernel void", "get_global_id"], ("OpenCL C source", "compile it with `clang -c --target=spirv64`")),
    (&["SV_", "cbuffer", "[numthreads", "[shader(", "register(", "StructuredBuffer", "float4", "float3"], HLSL),
    (&["layout(", "layout (", "gl_", "void main", "vec4", "vec3", "vec2"], GLSL),
];

const GLSL: Finding = ("GLSL source", "compile it with `glslang -V` or `glslc`");
const HLSL: Finding = ("HLSL or Slang source", "compile it with `dxc -spirv` or `slangc -target spirv`");
const WGSL: Finding = ("WGSL source", "compile it with `naga shader.wgsl shader.spv`");

fn not_spirv(message: String, cure: &str) -> Object {
    let mut refused = refusal(codes::NOT_SPIRV, message);
    refused.problems[0].notes.push(cure.into());
    refused
}

fn found((what, cure): Finding) -> Object {
    not_spirv(format!("this is {what}, not SPIR-V that spvld can read"), cure)
}

/// A format that its first bytes give away.
pub(super) fn by_signature(bytes: &[u8]) -> Option<Object> {
    let tar = (bytes.get(257..262) == Some(b"ustar") && bytes.contains(&0)).then_some(("a tar archive", UNPACK));
    let known = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature));
    // Prose may start with the name of a format, but the formats themselves are not plain text.
    let known = known.filter(|_| bytes.len() < 16 || !bytes.iter().take(64).all(|&byte| matches!(byte, b'\t'..=b'~')));
    let is_llvm_text = bytes.starts_with(b"119734787 ")
        && bytes.split(|&byte| byte == b'\n').nth(1).is_some_and(|line| line.starts_with(b"2 Capability"));
    let llvm_text =
        is_llvm_text.then_some(("the text format of llvm-spirv", "convert it with `llvm-spirv -to-binary`"));
    known.map(|&(_, finding)| finding).or(tar).or(llvm_text).map(found)
}

pub(super) fn unknown_binary(bytes: &[u8]) -> Object {
    match memchr::memmem::find(bytes, &MAGIC_NUMBER.to_le_bytes()) {
        Some(at) => not_spirv(
            format!("this is not SPIR-V, but a module may start at its byte {at}"),
            &format!("cut off what stands before it, as `tail -c +{}` does", at + 1),
        ),
        None if std::str::from_utf8(bytes).is_ok_and(|text| text.len() > 50 * text.matches('\0').count()) => {
            let line = bytes.iter().take_while(|&&byte| byte != 0).filter(|&&byte| byte == b'\n').count() + 1;
            not_spirv(format!("the text has a NUL character on line {line}"), "remove it, or copy the text again")
        }
        None => not_spirv(
            "this is binary data, but not SPIR-V: it does not start with the word 0x07230203".into(),
            "pass the compiler's SPIR-V output, as a binary or as text in UTF-8, or in UTF-16 with a byte-order mark",
        ),
    }
}

/// A language that marks near the top of `text` give away.
pub(super) fn by_language(text: &str) -> Option<Object> {
    let top = &text[..text.floor_char_boundary(64 << 10)];
    let language = LANGUAGES.iter().find(|(marks, _)| marks.iter().any(|mark| top.contains(mark)));
    language.map(|&(_, finding)| found(finding))
}

/// Text in which no instruction was found.
pub(super) fn unknown_text(text: &str) -> Object {
    let mut lines = text.lines().map(|line| line.trim_matches(is_blank)).filter(|line| !line.is_empty()).peekable();
    if lines.peek().is_none() {
        return not_spirv("the input is empty".into(), "check that the compiler, or the download, finished");
    }
    if !lines.all(|line| line.starts_with(';') || line.starts_with("//")) {
        return by_language(text).unwrap_or_else(|| {
            not_spirv(
                "this text holds no SPIR-V".into(),
                "spvld reads assembly, `glslang -H` listings, arrays, hex dumps and base64",
            )
        });
    }
    let cure = if text.contains("CHECK") {
        "these are FileCheck patterns; run the test's RUN line to get the module that they describe"
    } else if text.contains("; SPIR-V ; Version") {
        "its line breaks were lost, so the first comment never ends; copy it from the page's source"
    } else {
        "remove the comment marks before the instructions"
    };
    not_spirv("the text holds only comments".into(), cure)
}
