use crate::*;

fn codes(interface: &Interface) -> Vec<&str> {
    interface.findings.iter().map(|finding| finding.code).collect()
}

fn between(outputs: &[&str], inputs: &[&str]) -> Interface {
    of_stages("", "", &[("Vertex", outputs), ("Fragment", inputs)])
}

#[test]
fn real_pipelines_match() {
    for (name, connections) in [("glsl-vert-frag", 1), ("glsl-five-stages", 4), ("glsl-mesh", 1)] {
        let interface = of_set(name);
        assert_eq!((codes(&interface), interface.connections.len()), (vec![], connections), "{name}");
    }
}

#[test]
fn a_mismatch_names_the_location_and_both_types() {
    let interface =
        of_link(["a", "b"].map(|name| object(name, &read(data(format!("cases/stage-mismatch/{name}.spvasm"))))));
    let [finding] = &interface.findings[..] else { panic!("{:?}", interface.findings) };
    assert_eq!((finding.code, finding.severity), ("stage-mismatch", "warning"));
    assert!(["location 0", "uint", "vec4"].iter().all(|part| finding.message.contains(part)), "{}", finding.message);
    assert_eq!(finding.diagnostic.labels.len(), 2);
}

#[test]
fn vulkans_matching_rules() {
    let cases: [(&str, &str, &[&str]); 8] = [
        ("a: Output %vec4, Location 0", "b: Input %vec4, Location 0, Component 0, Flat", &[]),
        ("a: Output %vec4, Location 0", "b: Input %vec2, Location 0", &[]),
        ("a: Output %vec2, Location 0", "b: Input %vec4, Location 0", &["stage-mismatch"]),
        ("a: Output %vec4, Location 0", "b: Input %float, Location 0", &["stage-mismatch"]),
        ("a: Output %vec4, Location 0", "b: Input %vec2, Location 0, Component 2", &["stage-mismatch"]),
        ("a: Output %vec4s, Location 0", "b: Input %vec4, Location 1", &["stage-mismatch"]),
        ("a: Output %vec4, Location 0", "b: Input %vec4, Location 1", &["unwritten-input", "unread-output"]),
        ("idle: Output %vec4, Location 0", "b: Input %vec4, Location 0", &["unwritten-input"]),
    ];
    for (output, input, expected) in cases {
        assert_eq!(codes(&between(&[output], &[input])), expected, "{output} against {input}");
    }
}

#[test]
fn patch_must_agree() {
    let stages: [(_, &[_]); 2] = [
        ("TessellationControl", &["a: Output %vec4, Location 0, Patch"]),
        ("TessellationEvaluation", &["b: Input %vec4s, Location 0"]),
    ];
    assert_eq!(codes(&of_stages("", "", &stages)), ["stage-mismatch"]);
}

#[test]
fn several_pipelines_pair_up() {
    let stages: [(_, &[_]); 4] = [
        ("Vertex", &["a: Output %vec4, Location 0"]),
        ("Vertex", &["b: Output %uint, Location 0"]),
        ("Fragment", &["c: Input %uint, Location 0"]),
        ("Fragment", &["d: Input %vec4, Location 0"]),
    ];
    let interface = of_stages("", "", &stages);
    let pairs: Vec<_> = interface.connections.iter().map(|it| (it.from, it.to)).collect();
    assert_eq!((pairs, codes(&interface)), (vec![(1, 2), (0, 3)], vec![]));
}

#[test]
fn overlap_is_by_component() {
    let alone = |outputs| of_stages("", "", &[("Vertex", outputs)]);
    assert!(alone(&["a: Output %vec2, Location 0", "b: Output %vec2, Location 0, Component 2"]).findings.is_empty());
    let interface = alone(&["a: Output %dvec3, Location 0", "b: Output %float, Location 1, Component 1"]);
    assert_eq!((codes(&interface), interface.findings[0].severity), (vec!["overlapping-locations"], "error"));
    assert!(interface.findings[0].message.ends_with("location 1, component 1"));
}

#[test]
fn descriptor_slots_and_push_constants() {
    let offsets = "OpMemberDecorate %A 0 Offset 0\nOpMemberDecorate %Same 0 Offset 0\nOpMemberDecorate %B 0 Offset 0\nOpMemberDecorate %Later 0 Offset 16";
    let types =
        "%A = OpTypeStruct %vec4\n%Same = OpTypeStruct %vec4\n%B = OpTypeStruct %uint\n%Later = OpTypeStruct %vec4";
    let slot = |name: &str, ty: &str| format!("{name}: Uniform %{ty}, DescriptorSet 1, Binding 2");
    let across = |a: &str, b: &str| of_stages(offsets, types, &[("Vertex", &[a]), ("Fragment", &[b])]);
    assert_eq!(
        codes(&of_stages(offsets, types, &[("Vertex", &[&slot("a", "A"), &slot("b", "B")])])),
        ["shared-descriptor-slot"]
    );
    assert!(across(&slot("a", "A"), &slot("b", "Same")).findings.is_empty());
    assert_eq!(codes(&across(&slot("a", "A"), &slot("b", "B"))), ["resource-mismatch"]);
    assert_eq!(codes(&across(&slot("a", "A"), &slot("b", "Later"))), ["resource-mismatch"]);
    assert_eq!(codes(&across("a: PushConstant %A", "b: PushConstant %B")), ["resource-mismatch"]);
    assert!(across("a: PushConstant %B", "b: PushConstant %Later").findings.is_empty());
}

#[test]
fn a_finding_says_when_not_every_partner_was_tried() {
    let with_producers = |count| {
        let mut stages = vec![("Vertex", &[][..]); count];
        stages.push(("Fragment", &["tint: Input %vec4, Location 0"]));
        of_stages("", "", &stages).findings.remove(0).message
    };
    assert!(with_producers(8).ends_with("does not write"));
    assert!(with_producers(11).ends_with("one of the 3 partners that stand too far away to be tried may fit"));
}
