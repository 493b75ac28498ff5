//! The syntax, with `spirv-as` as the judge, and what spvld adds to it.

use crate::{assembled, read_one};
use spvld_spv::{At, LineColumn, Version, asm, dis};
use spvld_tests::{data, oracle, read, words};

#[track_caller]
fn agrees(text: &str) {
    let theirs = words(&oracle::assemble(text, &["--preserve-numeric-ids"]).unwrap());
    assert_eq!(assembled(text)[3..], theirs[3..], "{text}");
}

#[test]
fn named_ids_fill_the_gaps_between_numeric_ones() {
    agrees(
        "OpName %b \"b\"\n%a = OpTypeInt 32 0\n%2 = OpTypeBool\n%b = OpConstant %a 1\n%4 = OpUndef %2\n%c = OpUndef %a",
    );
}

#[test]
fn mask_parameters_follow_the_order_of_the_bits() {
    agrees("%1 = OpImageSampleExplicitLod %2 %3 %4 ConstOffset|Grad %5 %6 %7");
    agrees(
        "OpCopyMemory %1 %2 MakePointerAvailable|Aligned 4 %3 Aligned|Volatile 8\nOpLoopMerge %1 %2 MaxIterations|Unroll 9",
    );
}

#[test]
fn extended_instructions_and_spec_operations_go_by_name() {
    agrees(
        "%s = OpExtInstImport \"OpenCL.std\"\n%1 = OpExtInst %2 %s vstore_half_r %3 %4 %5 RTZ\n%6 = OpExtInst %2 %s vloadn %3 %4 4",
    );
    agrees("%s = OpExtInstImport \"NonSemantic.Mine\"\n%1 = OpExtInst %2 %s 77 %3 %4");
    agrees("%1 = OpSpecConstantOp %2 VectorShuffle %3 %4 0 4294967295\n%5 = OpSpecConstantOp %2 IAdd %1 %1");
}

#[test]
fn switch_literals_take_the_selector_s_width() {
    agrees("%l = OpTypeInt 64 1\n%v = OpUndef %l\nOpSwitch %v %d -1 %a 0x100000000 %b");
    agrees("%c = OpTypeInt 8 1\n%v = OpUndef %c\nOpSwitch %v %d -128 %a 0xff %b");
}

#[test]
fn raw_words_stand_anywhere() {
    agrees("OpCapability !9999\n%1 = OpVariable %2 !7 %3\n%4 = OpLoad !2 %1\nOpDecorate %1 !41 \"name\" 0");
    agrees("OpNop\n!0x0004002b %1 %2 -5\nOpNop !0x00020011 1\nOpDecorate %1 !30 1.5");
}

#[test]
fn op_unknown_gives_an_instruction_by_its_numbers() {
    agrees("OpUnknown(22, 3) %a 32\nOpUnknown (0x16,3) !1 1.5\nOpUnknown(0, 1)\nOpNop");
    for text in ["OpUnknown(22, 3) %a", "%a = OpUnknown(22, 2) 32", "OpUnknown(70000, 1)", "OpUnknown"] {
        assert_eq!(crate::first_error(text).code.name, "syntax", "{text}");
    }
}

#[test]
fn strings_keep_escapes_newlines_and_comment_marks() {
    agrees(
        "%1 = OpString \"a \\\"b\\\" \\\\ \\n ; é\nnext\r\nline\" ; \"comment\n%2 = OpString \"\"\n%3 = OpString \"abcd\"",
    );
}

#[test]
fn lines_mean_nothing() {
    agrees("OpCapability\nShader OpMemoryModel Logical\n GLSL450 %a\n=\nOpTypeStruct\n%b\n%c %d = OpTypeInt\n32\n0;x");
}

#[test]
fn aliases_are_the_same_as_their_names() {
    agrees("OpDecorateStringGOOGLE %1 HlslSemanticGOOGLE \"A\"\nOpCapability StorageUniform16");
}

#[test]
fn a_fragment_may_define_a_type_after_its_use() {
    let words = assembled("OpSwitch %v %v 1 %v\n%v = OpConstant %long -2\n%long = OpTypeInt 64 1");
    assert_eq!(words[5..16], [6 << 16 | 251, 1, 1, 1, 0, 1, 5 << 16 | 43, 2, 1, -2i32 as u32, u32::MAX]);
}

#[test]
fn the_version_and_numeric_ids_are_kept() {
    let object = read_one(read(data("cases/assembler-roundtrip/a.spvasm")));
    assert_eq!((object.module.version(), object.version_is_open), (Version::V1_0, false));
    assert_eq!(object.module.insts().filter_map(|inst| inst.result()).collect::<Vec<_>>(), [10, 20, 60, 70, 40, 90]);
}

#[test]
fn text_without_a_version_gets_one_in_which_it_is_valid() {
    let shader = |listed: &str, decoration: &str| {
        format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\" {listed}
            OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %block {decoration}\nOpMemberDecorate %block 0 Offset 0
            %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%block = OpTypeStruct %float
            %pointer = OpTypePointer Uniform %block\n%buffer = OpVariable %pointer Uniform
            %main = OpFunction %void None %fn\n%top = OpLabel\n%all = OpLoad %block %buffer\nOpReturn\nOpFunctionEnd"
        )
    };
    for (listed, decoration, minor) in [("%buffer", "Block", 6), ("", "Block", 3), ("", "BufferBlock", 3)] {
        let object = read_one(shader(listed, decoration));
        assert_eq!((object.module.version(), object.version_is_open), (Version::new(1, minor), true));
        oracle::assert_valid(object.module.bytes(), "spv1.6");
    }
}

#[test]
fn a_word_leads_to_its_line_and_its_typed_name() {
    let object = read_one(read(data("cases/assembler-roundtrip/b.spvasm")));
    let add = object.module.insts().find(|inst| inst.name() == "OpIAdd").unwrap();
    assert_eq!(object.label(add.word(2)), "%total");
    let place = |index| object.line_column(&At::Word(add.offset + index)).unwrap();
    assert_eq!([0, 1, 2, 4].map(place), [1, 17, 1, 28].map(|column| LineColumn { line: 15, column }));
}

#[test]
fn friendly_names_are_distinct_and_never_look_numeric() {
    let text = "OpName %1 \"2\"\nOpName %3 \"x\"\nOpName %4 \"x\"\nOpName %5 \"x_0\"\nOpName %typed \"other\"\nOpName %6 \"typed\"";
    let object = asm::assemble("text", format!("{text}\n%2 = OpTypeSampler"));
    let names = dis::Names::new(&object);
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7].map(|id| names.label(id)),
        ["%_2", "%2", "%x", "%x_0", "%x_0_0", "%typed_0", "%typed"]
    );
}
