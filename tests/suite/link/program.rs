//! Random compute programs in several objects, with the numbers that they must give.

use proptest::prelude::*;
use spvld_link::Object;
use std::fmt::Write;

pub const INVOCATIONS: u32 = 8;

#[derive(Clone, Debug)]
pub enum Step {
    Add(u32),
    /// Multiplies by the invocation's index plus one, from the object's own variable for the built-in.
    ScaleByIndex,
    /// Adds to a Private variable that all objects share, and continues with the sum.
    Accumulate,
    /// Adds the invocation's element, from the object's own variable for the buffer.
    AddElement,
    /// Calls a function this far after the next, if there is one.
    Call(usize),
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Each function's object and steps.
    functions: Vec<(usize, Vec<Step>)>,
    /// Each object's minor version.
    versions: Vec<u8>,
}

pub fn programs() -> impl Strategy<Value = Program> {
    let call = || (0..3usize).prop_map(Step::Call);
    let step = prop_oneof![
        (0..5u32).prop_map(Step::Add),
        Just(Step::ScaleByIndex),
        Just(Step::Accumulate),
        Just(Step::AddElement),
        call(),
        call()
    ];
    let functions = prop::collection::vec((0..4usize, prop::collection::vec(step, 1..6)), 3..9);
    let versions = prop_oneof![Just(vec![0; 4]), prop::collection::vec(4..=6u8, 4), prop::collection::vec(0..=6u8, 4)];
    (functions, versions).prop_map(|(functions, versions)| Program { functions, versions })
}

impl Program {
    pub fn expected(&self) -> Vec<u32> {
        (0..INVOCATIONS).map(|index| self.evaluate(0, 1, index, &mut 0)).collect()
    }

    fn evaluate(&self, function: usize, argument: u32, index: u32, total: &mut u32) -> u32 {
        let Some((_, steps)) = self.functions.get(function) else { return argument };
        steps.iter().fold(argument, |value, step| match *step {
            Step::Add(amount) => value.wrapping_add(amount),
            Step::ScaleByIndex => value.wrapping_mul(index + 1),
            Step::AddElement => value.wrapping_add(index),
            Step::Accumulate => {
                *total = total.wrapping_add(value);
                *total
            }
            Step::Call(skipped) => self.evaluate(function + 1 + skipped, value, index, total),
        })
    }

    pub fn objects(&self) -> Vec<Object> {
        (0..self.versions.len())
            .map(|object| spvld_spv::asm::assemble(&format!("object{object}"), self.text(object)))
            .collect()
    }

    fn text(&self, object: usize) -> String {
        let minor = self.versions[object];
        let (block, class) = if minor < 4 { ("BufferBlock", "Uniform") } else { ("Block", "StorageBuffer") };
        let (linkage, initializer) = if object == 1 { ("Export", "%c0") } else { ("Import", "") };
        let mut text = format!(
            "; Version: 1.{minor}
            OpCapability Shader\n OpCapability Linkage\n OpMemoryModel Logical GLSL450
            OpName %Data \"Data{object}\"\n OpDecorate %index BuiltIn LocalInvocationIndex
            OpDecorate %array ArrayStride 4\n OpMemberDecorate %Data 0 Offset 0\n OpDecorate %Data {block}
            OpDecorate %data DescriptorSet 0\n OpDecorate %data Binding 0
            OpDecorate %total LinkageAttributes \"total\" {linkage}
            %u32 = OpTypeInt 32 0\n %fn = OpTypeFunction %u32 %u32
            %c0 = OpConstant %u32 0\n %c1 = OpConstant %u32 1\n %c2 = OpConstant %u32 2
            %c3 = OpConstant %u32 3\n %c4 = OpConstant %u32 4
            %array = OpTypeRuntimeArray %u32\n %Data = OpTypeStruct %array
            %pData = OpTypePointer {class} %Data\n %pElement = OpTypePointer {class} %u32\n %data = OpVariable %pData {class}
            %pInput = OpTypePointer Input %u32\n %index = OpVariable %pInput Input
            %pPrivate = OpTypePointer Private %u32\n %total = OpVariable %pPrivate Private {initializer}\n"
        );
        for (number, (owner, steps)) in self.functions.iter().enumerate() {
            let linkage = if *owner == object { "Export" } else { "Import" };
            _ = writeln!(text, "OpDecorate %f{number} LinkageAttributes \"f{number}\" {linkage}");
            _ = writeln!(text, "%f{number} = OpFunction %u32 None %fn\n %v{number}_0 = OpFunctionParameter %u32");
            if *owner == object {
                text += &self.body(number, steps);
            }
            text += "OpFunctionEnd\n";
        }
        if object == 0 {
            let buffer = if minor < 4 { "" } else { "%data" };
            text += &format!(
                "OpEntryPoint GLCompute %main \"main\" %index {buffer}\n OpExecutionMode %main LocalSize {INVOCATIONS} 1 1
                %void = OpTypeVoid\n %fnMain = OpTypeFunction %void\n %main = OpFunction %void None %fnMain\n %top = OpLabel
                %result = OpFunctionCall %u32 %f0 %c1\n %i = OpLoad %u32 %index
                %p = OpAccessChain %pElement %data %c0 %i\n OpStore %p %result\n OpReturn\n OpFunctionEnd\n"
            );
        }
        text
    }

    fn body(&self, number: usize, steps: &[Step]) -> String {
        let mut text = format!("%l{number} = OpLabel\n %i{number} = OpLoad %u32 %index\n");
        for (at, step) in steps.iter().enumerate() {
            let (old, new) = (format!("%v{number}_{at}"), format!("%v{number}_{}", at + 1));
            text += &match *step {
                Step::Add(amount) => format!("{new} = OpIAdd %u32 {old} %c{amount}\n"),
                Step::ScaleByIndex => {
                    format!("{new}a = OpIAdd %u32 %i{number} %c1\n {new} = OpIMul %u32 {old} {new}a\n")
                }
                Step::Accumulate => {
                    format!("{new}a = OpLoad %u32 %total\n {new} = OpIAdd %u32 {old} {new}a\n OpStore %total {new}\n")
                }
                Step::AddElement => format!(
                    "{new}p = OpAccessChain %pElement %data %c0 %i{number}\n {new}a = OpLoad %u32 {new}p\n {new} = OpIAdd %u32 {old} {new}a\n"
                ),
                Step::Call(skipped) if number + 1 + skipped < self.functions.len() => {
                    format!("{new} = OpFunctionCall %u32 %f{} {old}\n", number + 1 + skipped)
                }
                Step::Call(_) => format!("{new} = OpCopyObject %u32 {old}\n"),
            };
        }
        text + &format!("OpReturnValue %v{number}_{}\n", steps.len())
    }
}
