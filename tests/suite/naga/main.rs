//! naga's verdicts, translations and run plans.

mod damage;
mod run;
mod verdicts;

use spvld_link::{Linker, Options};
use spvld_naga::Judgement;
use spvld_spv::{Object, input};
use spvld_tests::{Input, data, files_in, oracle, read};
use spvld_verdict::{BlockLayout, Rules};

fn object(name: &str, bytes: &[u8]) -> Object {
    input::read(name, bytes).remove(0)
}

fn link(inputs: &[Input]) -> Object {
    let linker: Linker = inputs.iter().map(|input| object(&input.name, &input.bytes)).collect();
    linker.link(&Options::default()).unwrap().to_object("linked")
}

fn judge(object: &Object) -> Vec<Judgement> {
    verdict_on(object, "vulkan1.3".parse().ok()).naga()
}

fn verdict_on(object: &Object, env: Option<spvld_spv::TargetEnv>) -> spvld_verdict::Verdict {
    spvld_verdict::Verdict::on_module(object.clone().into(), 0, Rules::of_module(env, BlockLayout::Standard))
}

fn shader(name: &str) -> Object {
    object(name, &read(data("shaders").join(format!("{name}.old.spv"))))
}

/// Each ordinary shader whose name starts with `prefix`: old, new with debug info, and both optimized.
fn shaders(prefix: &str) -> Vec<Object> {
    let is_binary = |path: &std::path::PathBuf| path.extension().is_some_and(|extension| extension == "spv");
    let mut all = Vec::new();
    for path in files_in(data("shaders")).into_iter().filter(is_binary) {
        let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), read(&path));
        if name.starts_with(prefix) {
            let mut optimizer = oracle::tool("spirv-opt");
            let optimized = spvld_tests::run(optimizer.args(["--strip-nonsemantic", "-O", "-", "-o", "-"]), &bytes);
            all.extend([object(name, &bytes), object(&format!("{name}, optimized"), &optimized.result().unwrap())]);
        }
    }
    assert!(!all.is_empty());
    all
}

/// A compute shader with `globals` among its declarations and `body` in its one block.
fn compute(annotations: &str, globals: &str, body: &str) -> Object {
    let text = format!(
        "; Version: 1.5
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
{annotations}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%one = OpConstant %uint 1
%half = OpConstant %float 0.5
{globals}
%main = OpFunction %void None %fn
%top = OpLabel
{body}
OpReturn
OpFunctionEnd
"
    );
    object("typed.spvasm", text.as_bytes())
}
