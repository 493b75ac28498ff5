use crate::*;
use spvld_reflect::interface::RunKind;

#[test]
fn descriptors_have_their_vulkan_type_and_count() {
    let interface = of_shader("texture-arrays.frag");
    let found: Vec<_> = interface.entry_points[0].descriptors.iter().map(|it| (it.kind, it.count)).collect();
    let expected = [
        ("combined_image_sampler", 4),
        ("sampled_image", 0),
        ("sampler", 2),
        ("uniform_buffer", 3),
        ("storage_buffer", 0),
    ];
    assert_eq!(found, expected);

    let types = "%texels = OpTypeImage %float Buffer 0 0 0 1 Unknown\n%stored = OpTypeImage %float Buffer 0 0 0 2 R32f
%attachment = OpTypeImage %float SubpassData 0 0 0 2 Unknown\n%scene = OpTypeAccelerationStructureKHR";
    let variables: &[&str] = &[
        "a: UniformConstant %texels",
        "b: UniformConstant %stored",
        "c: UniformConstant %attachment",
        "d: UniformConstant %scene",
    ];
    let interface = of_stages("", types, &[("Fragment", variables)]);
    let kinds: Vec<_> = interface.entry_points[0].descriptors.iter().map(|it| it.kind).collect();
    assert_eq!(
        kinds,
        ["uniform_texel_buffer", "storage_texel_buffer", "input_attachment", "acceleration_structure_khr"]
    );
}

#[test]
fn a_block_shows_offsets_strides_and_padding() {
    let interface = of_shader("lighting.frag");
    let scene = interface.block(interface.entry_points[0].descriptors[0].block.unwrap()).unwrap();
    let members: Vec<_> = scene.members.iter().map(|it| (it.offset, it.size, it.padding)).collect();
    assert_eq!(members, [(0, 64, 0), (64, 44, 4), (112, 24, 8), (144, 128, 0), (272, 36, 12), (320, 4, 0)]);
    assert_eq!((scene.size, scene.padding), (324, 12 + 16 + 36));

    let map = interface.byte_map(scene.id, 1000);
    let padding: u32 = map.runs.iter().filter(|run| run.kind == RunKind::Padding).map(|run| run.size).sum();
    assert_eq!((padding, map.truncated), (scene.padding, false));
    assert!(map.runs.iter().any(|run| run.path == "lights[1].colour" && run.offset == 144 + 32 + 16));
    assert!(interface.to_string().contains("offset 108  4 bytes    (padding)"));
}

#[test]
fn an_entry_point_has_only_what_it_reaches() {
    let interface = of_set("glsl-compute-affine");
    let entry = &interface.entry_points[0];
    assert_eq!(entry.workgroup_size, Some([16, 1, 1]));
    let constants: Vec<_> = entry.specialization_constants.iter().map(|it| (it.spec_id, it.default.as_str())).collect();
    assert_eq!(constants, [(0, "3"), (1, "7"), (2, "3")]);

    let shader = |name: &str| object(name, &read(data("shaders").join(format!("{name}.old.spv"))));
    let both = of_link([shader("triangle.vert"), shader("lighting.frag")]);
    let sizes = |index: usize| {
        let entry = &both.entry_points[index];
        (entry.descriptors.len(), entry.push_constants.len(), entry.specialization_constants.len())
    };
    assert_eq!((sizes(0), sizes(1)), ((0, 0, 0), (1, 1, 3)));
}

#[test]
fn payloads_and_kernel_arguments() {
    let rays = of_stages(
        "",
        "",
        &[("ClosestHitKHR", &["a: IncomingRayPayloadKHR %vec4, Location 2", "b: HitAttributeKHR %vec2"])],
    );
    let payloads: Vec<_> = rays.entry_points[0].payloads.iter().map(|it| (it.storage_class, it.location)).collect();
    assert_eq!(payloads, [("IncomingRayPayloadKHR", Some(2)), ("HitAttributeKHR", None)]);

    let kernels = of_set("ocl-c");
    assert!(kernels.entry_points[0].arguments[0].ty.starts_with("ptr<CrossWorkgroup, "));
}
