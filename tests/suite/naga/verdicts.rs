use crate::*;
use spvld_naga::Verdict;
use spvld_tests::{Set, corpus};

#[track_caller]
fn assert_accepted(object: &Object) {
    let judgements = judge(object);
    assert!(!judgements.is_empty(), "{} has no entry point", object.name);
    for judgement in judgements {
        assert_eq!(judgement.verdict, Verdict::Accepted, "{}: {:?}", object.name, judgement.reason);
    }
}

/// The verdict, its reason, and the line of text that it points at.
fn outcome(object: &Object) -> (Verdict, String, String) {
    let judgement = judge(object).remove(0);
    let line = judgement.diagnostic.map(|diagnostic| {
        let (text, bytes) = (&object.source.as_ref().unwrap().text, object.text_range(&diagnostic.labels[0].place.at));
        text[bytes.unwrap()].to_owned()
    });
    (judgement.verdict, judgement.reason.unwrap_or_default(), line.unwrap_or_default())
}

#[test]
fn real_links_are_accepted() {
    let chains = ["glsl-chain-10", "glsl-chain-15", "glsl-chain-g", "glsl-chain-gvs"];
    for name in chains.into_iter().chain(["glsl-vert-frag", "glsl-compute-affine", "slang-compute", "mixed-zig-glsl"]) {
        assert_accepted(&Object { name: name.into(), ..link(&Set::named(name).objects) });
    }
}

#[test]
fn ordinary_shaders_are_accepted() {
    shaders("").iter().for_each(assert_accepted);
    assert_accepted(&object("loop value", &read(data("cases/naga-loop-value/a.spvasm"))));
}

#[test]
fn other_stages_are_unsupported_one_by_one() {
    let verdicts: Vec<_> = judge(&link(&Set::named("glsl-five-stages").objects)).iter().map(|it| it.verdict).collect();
    use Verdict::*;
    assert_eq!(verdicts, [Accepted, Unsupported, Unsupported, Unsupported, Accepted]);
}

#[test]
fn an_unresolved_import_is_not_accepted() {
    let main = &Set::named("glsl-compute-affine").objects[0];
    let judgement = judge(&object("main", &main.bytes)).remove(0);
    assert_eq!(judgement.verdict, Verdict::Unsupported);
    assert!(judgement.reason.unwrap().contains("is imported"));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn no_valid_module_is_rejected() {
    for input in corpus() {
        let object = object(&input.name, &input.bytes);
        for judgement in verdict_on(&object, None).naga() {
            assert_ne!(judgement.verdict, Verdict::Rejected, "{}: {:?}", input.name, judgement.reason);
        }
    }
}

#[test]
fn what_naga_alone_refuses_is_not_accepted() {
    let mut refused = 0;
    for path in files_in(data("cases/invalid")) {
        let bytes = read(&path);
        let is_valid_to_naga = std::panic::catch_unwind(|| {
            let module = naga::front::spv::parse_u8_slice(&bytes, &Default::default());
            let mut validator = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
            module.is_ok_and(|module| validator.validate(&module).is_ok())
        });
        if !is_valid_to_naga.unwrap_or(false) {
            refused += 1;
            let judgements = judge(&object("invalid", &bytes));
            assert!(judgements.iter().all(|it| it.verdict == Verdict::Rejected), "{}: {judgements:?}", path.display());
        }
    }
    assert_eq!(refused, 12);
}

#[test]
fn a_rejection_points_at_the_real_instruction() {
    let globals = "%pair = OpTypeFunction %void %uint %uint\n%spec = OpSpecConstantOp %uint IAdd %one %one";
    let (verdict, _, line) =
        outcome(&compute("", globals, "%a = OpSMod %uint %spec %one\n%b = OpFAdd %float %half %one"));
    assert_eq!((verdict, line.as_str()), (Verdict::Rejected, "%b = OpFAdd %float %half %one"));
}

#[test]
fn a_rewrite_hides_no_fault() {
    let structs = "%A = OpTypeStruct %uint\n%B = OpTypeStruct %float\n%a = OpConstantComposite %A %one";
    let (verdict, _, line) = outcome(&compute("", structs, "%b = OpCopyLogical %B %a"));
    assert_eq!((verdict, line.as_str()), (Verdict::Rejected, "%b = OpCopyLogical %B %a"));

    let (verdict, reason, _) = outcome(&compute("OpName %nothing \"gone\"", "", ""));
    assert_eq!(verdict, Verdict::Rejected);
    assert!(reason.contains("naga does not see"), "{reason}");
}

#[test]
fn a_stand_in_hides_no_fault() {
    let types = "%bool = OpTypeBool\n%subgroup = OpConstant %uint 3";
    let object = compute("", types, "%chosen = OpGroupNonUniformElect %float %subgroup");
    assert_eq!(outcome(&object).0, Verdict::Rejected);
}

#[test]
fn a_nan_and_quantizing_get_stand_ins() {
    let object = compute("", "%nan = OpConstant %float 0x1.8p+128", "%rounded = OpQuantizeToF16 %float %nan");
    assert_accepted(&object);
    let notes = judge(&object).remove(0).notes.concat();
    assert!(notes.contains("a NaN constant") && notes.contains("OpQuantizeToF16"), "{notes}");
}

#[test]
fn hints_and_transform_feedback_are_left_out() {
    let text = r#"
OpCapability TransformFeedback
OpCapability ExpectAssumeKHR
OpExtension "SPV_KHR_expect_assume"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %out
OpExecutionMode %main Xfb
OpDecorate %PerVertex Block
OpMemberDecorate %PerVertex 0 BuiltIn Position
OpMemberDecorate %PerVertex 0 Offset 20
OpMemberDecorate %PerVertex 1 BuiltIn PointSize
OpMemberDecorate %PerVertex 1 Offset 16
OpDecorate %out XfbBuffer 0
OpDecorate %out XfbStride 64
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%PerVertex = OpTypeStruct %vec4 %float
%pointer = OpTypePointer Output %PerVertex
%out = OpVariable %pointer Output
%main = OpFunction %void None %fn
%top = OpLabel
%likely = OpExpectKHR %bool %true %true
OpAssumeTrueKHR %likely
OpReturn
OpFunctionEnd"#;
    assert_accepted(&object("captured.spvasm", text.as_bytes()));
}

#[test]
fn logic_on_vectors_is_accepted() {
    let types = "%bool = OpTypeBool\n%pair = OpTypeVector %bool 2\n%none = OpConstantNull %pair";
    assert_accepted(&compute(
        "",
        types,
        "%both = OpLogicalAnd %pair %none %none\n%any = OpLogicalOr %pair %both %none",
    ));
}

#[test]
fn a_rule_of_webgpu_is_not_a_fault() {
    let (verdict, reason, line) = outcome(&compute("", "%zero = OpConstant %uint 0", "%q = OpUDiv %uint %one %zero"));
    assert_eq!((verdict, line.as_str()), (Verdict::Unsupported, "%q = OpUDiv %uint %one %zero"));
    assert!(reason.contains("WebGPU"), "{reason}");
}

#[test]
fn a_panic_is_a_verdict_with_a_place() {
    let (verdict, reason, line) = outcome(&compute("", "%Empty = OpTypeStruct", "%e = OpCompositeConstruct %Empty"));
    assert_eq!((verdict, line.as_str()), (Verdict::Unsupported, "%e = OpCompositeConstruct %Empty"));
    assert!(reason.starts_with("naga panicked"), "{reason}");
}

#[test]
fn what_would_exhaust_naga_is_refused() {
    let deep: String = (1..20_000).map(|level| format!("%t{level} = OpTypeArray %t{} %one\n", level - 1)).collect();
    let long = "%many = OpConstant %uint 4000000000\n%t = OpTypeArray %uint %many\n%none = OpConstantNull %t";
    let breaks = |count: u32| {
        let exits: String =
            (0..count).map(|n| format!("%b{n} = OpLabel\nOpBranchConditional %yes %out %b{}\n", n + 1)).collect();
        let start = "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %out %again None\nOpBranch %b0";
        let end = "OpBranch %again\n%again = OpLabel\nOpBranch %loop\n%out = OpLabel";
        compute(
            "",
            "%bool = OpTypeBool\n%yes = OpConstantTrue %bool",
            &format!("{start}\n{exits}%b{count} = OpLabel\n{end}"),
        )
    };
    assert_accepted(&breaks(1_000));
    for object in [
        breaks(20_000),
        compute("", &format!("%t0 = OpTypeStruct %uint\n{deep}"), "%x = OpUndef %t19999"),
        compute("", long, "%x = OpCompositeInsert %t %one %none 0"),
    ] {
        let (verdict, reason, _) = outcome(&object);
        assert!(verdict != Verdict::Accepted && reason.starts_with("too large"), "{reason}");
    }
}

#[test]
fn a_fault_in_one_entry_point_is_not_anothers() {
    let paths = ["shaders/no-position.vert.old.spv", "cases/invalid/operand_type.spv"];
    let judgements = judge(&link(&paths.map(|path| Input::load(data(path)))));
    assert_eq!((judgements[0].verdict, judgements[1].verdict), (Verdict::Accepted, Verdict::Rejected));
    assert!(judgements[0].notes.iter().any(|note| note.contains("invalid all the same")));
}
