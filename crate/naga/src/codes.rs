//! The diagnostics that carry naga's verdicts.

spvld_spv::codes! {
    NAGA_REJECTED = "naga-rejected",
    "naga found a fault in an entry point.",
    "Correct the instruction. A structural error at the same place usually says how.";

    NAGA_UNSUPPORTED = "naga-unsupported",
    "naga cannot judge an entry point: it lacks a feature, applies a rule that only WebGPU has, or failed.",
    "Nothing, unless the shader is meant for wgpu. This says neither that it is valid nor that it is invalid.";
}
