use crate::*;
use spvld_reflect::interface::Varying;

/// Each as `name location.component+count ...`.
fn cells(varyings: &[Varying]) -> Vec<String> {
    let spell = |it: &Varying| {
        it.cells
            .iter()
            .fold(it.name.clone(), |text, cell| format!("{text} {}.{}+{}", cell.location, cell.component, cell.count))
    };
    varyings.iter().filter(|it| it.builtin.is_none()).map(spell).collect()
}

#[test]
fn blocks_structs_matrices_and_components() {
    let outputs = &of_shader("skinning.vert").entry_points[0].outputs;
    let expected = [
        "position 0.0+3",
        "basis 1.0+3 2.0+3 3.0+3",
        "instance 4.0+1",
        "extra 6.0+2 7.0+1 8.0+1",
        "draw_id 9.0+1",
        "height 10.1+1",
        "width 10.3+1",
    ];
    assert_eq!(cells(outputs), expected);
    let position = outputs.iter().find(|it| it.builtin == Some("Position")).unwrap();
    assert_eq!((position.block.as_deref(), &position.qualifiers[..]), (Some("gl_PerVertex"), &["invariant"][..]));
}

#[test]
fn wide_vectors_folded_lengths_and_member_locations() {
    let annotations = "OpDecorate %B Block\nOpMemberDecorate %B 0 Location 9\nOpMemberDecorate %B 1 Location 7";
    let types = "%n = OpSpecConstant %uint 3\n%less = OpSpecConstantOp %uint ISub %n %two\n%m = OpSpecConstantOp %uint IAdd %less %less
%wide = OpTypeArray %dvec3 %m\n%B = OpTypeStruct %vec2 %double";
    let interface = of_stages(annotations, types, &[("Vertex", &["a: Output %wide, Location 1", "b: Output %B"])]);
    let outputs = &interface.entry_points[0].outputs;
    assert_eq!(cells(outputs), ["a 1.0+4 2.0+2 3.0+4 4.0+2", "b.1 7.0+2", "b.0 9.0+2"]);
    assert_eq!(outputs[0].locations, 4);
}

#[test]
fn the_per_vertex_level_consumes_no_locations() {
    let both: &[&str] =
        &["a: Input %vec4s, Location 0", "b: Output %vec4s, Location 0", "c: Output %vec4s, Location 4, Patch"];
    for (stage, expected) in [
        ("Vertex", [3, 3, 3]),
        ("TessellationControl", [1, 1, 3]),
        ("TessellationEvaluation", [1, 3, 3]),
        ("Geometry", [1, 3, 3]),
        ("MeshEXT", [3, 1, 1]),
    ] {
        let entry = of_stages("", "", &[(stage, both)]).entry_points.remove(0);
        let locations: Vec<_> = entry.inputs.iter().chain(&entry.outputs).map(|it| it.locations).collect();
        assert_eq!(locations, expected, "{stage}");
    }
}

#[test]
fn the_views_of_a_mesh_output_share_its_locations() {
    let annotations = "OpDecorate %B Block\nOpMemberDecorate %B 0 PerViewNV";
    let types = "%views = OpTypeArray %vec4s %two\n%B = OpTypeStruct %vec4s %vec4s\n%blocks = OpTypeArray %B %two";
    let outputs: &[&str] = &["a: Output %views, Location 0, PerViewNV", "b: Output %blocks, Location 1"];
    let interface = of_stages(annotations, types, &[("MeshNV", outputs)]);
    assert_eq!(cells(&interface.entry_points[0].outputs), ["a 0.0+4", "b.0 1.0+4", "b.1 2.0+4 3.0+4 4.0+4"]);
}

#[test]
fn dual_source_outputs_do_not_overlap() {
    let interface = of_shader("multisample.frag");
    let indices: Vec<_> = interface.entry_points[0].outputs.iter().filter_map(|it| it.location.zip(it.index)).collect();
    assert_eq!(indices, [(0, 0), (0, 1)]);
    assert!(interface.findings.is_empty());
}

#[test]
fn the_json_has_the_promised_names() {
    let json = serde_json::to_value(of_shader("textures.frag")).unwrap();
    let entry = &json["entry_points"][0];
    assert_eq!((&entry["name"], &entry["stage"]), (&"main".into(), &"Fragment".into()));
    let (uvw, position, albedo) = (&entry["inputs"][0], &entry["inputs"][1], &entry["descriptors"][0]);
    assert_eq!((&uvw["name"], &uvw["type"], &uvw["location"]), (&"uvw".into(), &"vec3".into(), &0.into()));
    assert_eq!((&position["builtin"], position.get("location")), (&"FragCoord".into(), None));
    assert_eq!((&albedo["name"], &albedo["set"], &albedo["binding"]), (&"albedo".into(), &0.into(), &0.into()));
    assert_eq!(albedo["kind"], "combined_image_sampler");
}

#[test]
fn deep_and_huge_types_are_counted_without_being_walked() {
    let levels: String = (1..=100_000).map(|level| format!("%t{level} = OpTypeStruct %t{}\n", level - 1)).collect();
    let types = format!("%many = OpConstant %uint 4000000000\n%t0 = OpTypeArray %vec4 %many\n{levels}");
    let variables: &[&str] = &["a: Output %t100000, Location 0", "b: Uniform %t100000, DescriptorSet 0, Binding 0"];
    let interface = of_stages("", &types, &[("Vertex", variables)]);
    assert_eq!(interface.entry_points[0].outputs[0].locations, 4_000_000_000);
    assert_eq!(interface.blocks.len(), 100_000);
    assert!(!interface.byte_map(interface.entry_points[0].descriptors[0].block.unwrap(), 100).runs.is_empty());
}
