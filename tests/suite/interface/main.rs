//! Entry-point interfaces, block layouts and findings.

mod findings;
mod resources;
mod spirv_cross;
mod varyings;

use spvld_link::{Linker, Options};
use spvld_reflect::{Interface, interface};
use spvld_spv::{Object, input};
use spvld_tests::{Set, data, read};

fn object(name: &str, bytes: &[u8]) -> Object {
    let object = input::read(name, bytes).remove(0);
    assert!(object.is_readable(), "{:?}", object.diagnostics(0));
    object
}

fn of_link(objects: impl IntoIterator<Item = Object>) -> Interface {
    let linker: Linker = objects.into_iter().collect();
    interface(&linker.link(&Options::default()).unwrap().to_object("linked"))
}

fn of_set(name: &str) -> Interface {
    of_link(Set::named(name).objects.iter().map(|input| object(&input.name, &input.bytes)))
}

fn of_shader(name: &str) -> Interface {
    interface(&object(name, &read(data("shaders").join(format!("{name}.old.spv")))))
}

const TYPES: &str = "
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%double = OpTypeFloat 64
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%dvec3 = OpTypeVector %double 3
%two = OpConstant %uint 2
%three = OpConstant %uint 3
%vec4s = OpTypeArray %vec4 %three
";

/// A module with an entry point for each stage, which loads each of its variables. A variable is written as
/// `name: StorageClass %type, Decoration 1, Decoration`.
fn of_stages(annotations: &str, types: &str, stages: &[(&str, &[&str])]) -> Interface {
    let [mut entries, mut decorations, mut variables, mut functions] = [const { String::new() }; 4];
    for (index, (stage, declared)) in stages.iter().enumerate() {
        entries += &format!("\nOpEntryPoint {stage} %main{index} \"main{index}\"");
        functions += &format!("%main{index} = OpFunction %void None %fn\n%top{index} = OpLabel\n");
        for variable in *declared {
            let (name, rest) = variable.split_once(": ").unwrap();
            let mut parts = rest.split(", ");
            let (class, ty) = parts.next().unwrap().split_once(' ').unwrap();
            entries += &format!(" %{name}");
            decorations.extend(parts.map(|decoration| format!("OpDecorate %{name} {decoration}\n")));
            variables += &format!("%to_{name} = OpTypePointer {class} {ty}\n%{name} = OpVariable %to_{name} {class}\n");
            if !name.starts_with("idle") {
                functions += &format!("%{name}_value = OpLoad {ty} %{name}\n");
            }
        }
        functions += "OpReturn\nOpFunctionEnd\n";
    }
    let head = "OpCapability Shader\nOpMemoryModel Logical GLSL450";
    let text = format!("{head}{entries}\n{annotations}\n{decorations}{TYPES}{types}\n{variables}{functions}");
    interface(&object("typed.spvasm", text.as_bytes()))
}
