//! What an input to a link may do that a module may not, and what the messages say.

use crate::{codes_of, under};
use spvld_check::{Options, check};
use spvld_spv::{Action, At, Version, asm};
use spvld_tests::{data, oracle, read};

const INPUT: Options = Options {
    target_env: None,
    is_link_input: true,
    open_version: None,
    block_layout: spvld_check::BlockLayout::Standard,
};

const FRAGMENT: &str = r#"
%twice = OpFunction %double None %fn
%x = OpFunctionParameter %again
%top = OpLabel
%again = OpTypeFloat 64
%sum = OpFAdd %double %x %x
OpDecorate %twice LinkageAttributes "twice" Export
OpReturnValue %sum
OpFunctionEnd
%fn = OpTypeFunction %double %double
%double = OpTypeFloat 64
"#;

#[test]
fn a_fragment_is_no_fault_in_an_input() {
    assert_eq!(codes_of(FRAGMENT, &INPUT), [""; 0]);
    assert!(codes_of(FRAGMENT, &Options::default()).contains(&"section-order"));
}

#[test]
fn a_fragment_is_still_checked() {
    assert_eq!(codes_of(&FRAGMENT.replace("OpFAdd", "OpIAdd"), &INPUT), ["result-type"]);
    assert_eq!(codes_of("%a = OpTypeStruct %b\n%b = OpTypeStruct %a", &INPUT), ["use-before-definition"]);
}

#[test]
fn only_an_input_may_be_a_library_under_vulkan() {
    let library = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
    assert_eq!(codes_of(library, &under("vulkan1.2")), ["environment"]);
    assert_eq!(codes_of(library, &Options { is_link_input: true, ..under("vulkan1.2") }), [""; 0]);
    assert_eq!(codes_of(&library.replace("OpCapability Linkage", ""), &Options::default()), ["no-entry-point"]);
}

#[test]
fn text_with_no_version_takes_the_one_given() {
    let text = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\nOpDecorate %s BufferBlock\n%s = OpTypeStruct";
    let at = |version| Options { open_version: Some(version), ..INPUT };
    assert_eq!(codes_of(text, &at(Version::V1_3)), [""; 0]);
    assert_eq!(codes_of(text, &at(Version::V1_4)), ["version"]);
    assert_eq!(codes_of(&format!("; Version: 1.3\n{text}"), &at(Version::V1_4)), [""; 0]);
}

#[test]
fn a_message_has_the_line_the_name_and_the_cure() {
    let object = spvld_spv::input::read("b", &read(data("cases/assembler-roundtrip/b.spvasm"))).remove(0);
    let [found] = &check(&object, &Options::default())[..] else { panic!("one slip gives one message") };
    assert_eq!(object.line_column(&found.labels[0].place.at).unwrap().line, 15);
    assert_eq!(found.message, "OpIAdd gives an integer scalar or vector, but %total is declared float");
    assert_eq!(found.notes, ["for float, use OpFAdd"]);
}

#[test]
fn the_offered_fixes_lead_to_a_valid_module() {
    let mut text = String::from(
        "OpCapability Shader
        OpEntryPoint Fragment %main \"main\"
        OpDecorate %in Location 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %double = OpTypeFloat 64
        %ptr = OpTypePointer Input %double
        %in = OpVariable %ptr Input
        %main = OpFunction %void None %fn
        %top = OpLabel
        %x = OpLoad %double %in
        OpReturn
        OpFunctionEnd",
    );
    // The memory model, Float64, the origin, the interface and Flat.
    for _ in 0..5 {
        let found = check(&asm::assemble("text", &text), &under("vulkan1.3")).remove(0);
        let Some(Action::Replace { place, text: new }) = found.fix.clone().map(|fix| fix.action) else {
            panic!("{found}")
        };
        let At::Text(range) = place.at else { panic!("{found}") };
        text.replace_range(range, &new);
    }
    oracle::assert_valid(asm::assemble("text", &text).module.bytes(), "vulkan1.3");
}

#[test]
fn alias_declarations_may_precede_the_decorations() {
    let text = "OpCapability Shader\nOpCapability Linkage\nOpCapability MemoryAccessAliasingINTEL
        OpExtension \"SPV_INTEL_memory_access_aliasing\"\nOpMemoryModel Logical GLSL450
        %domain = OpAliasDomainDeclINTEL\nOpDecorate %one SpecId 0\n%uint = OpTypeInt 32 0\n%one = OpSpecConstant %uint 1";
    assert_eq!(codes_of(text, &Options::default()), [""; 0]);
}

#[test]
fn an_input_may_leave_arrays_for_the_link_to_size() {
    for name in ["placing", "clipping", "corners"] {
        let bytes = read(data(format!("objects/awkward/glsl-open-arrays/{name}.spv")));
        let object = spvld_spv::Object::new(name, spvld_spv::Module::from_bytes(&bytes));
        let options = Options { target_env: "vulkan1.3".parse().ok(), ..INPUT };
        assert_eq!(check(&object, &options), [], "{name}");
    }
}
