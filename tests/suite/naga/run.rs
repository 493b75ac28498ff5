use crate::*;
use spvld_naga::{Language, RunPlan, Translation};
use spvld_tests::{Set, root};

fn translate(object: &Object, language: Language) -> Translation {
    verdict_on(object, None).with_entry(0, |judge, entry| judge.translate(entry, language)).unwrap()
}

fn plan(object: &Object) -> RunPlan {
    verdict_on(object, None).with_entry(0, |judge, entry| judge.run_plan(entry)).unwrap()
}

#[test]
fn a_link_is_written_in_each_language() {
    let linked = link(&Set::named("glsl-chain-15").objects);
    let marks = [
        (Language::Wgsl, "@fragment"),
        (Language::Glsl, "#version 460"),
        (Language::Hlsl, "SV_Target0"),
        (Language::Msl, "[[color(0)]]"),
    ];
    for (language, mark) in marks {
        let translation = translate(&linked, language);
        assert!(matches!(&translation, Translation::Written { text, .. } if text.contains(mark)), "{translation:?}");
    }
}

#[test]
fn a_translation_says_what_changed_or_why_there_is_none() {
    let Translation::Written { text, notes } = translate(&shader("lighting.frag"), Language::Wgsl) else { panic!() };
    assert!(text.contains("var<storage> draw"), "{text}");
    assert!(notes.iter().any(|note| note.contains("push constants become")), "{notes:?}");
    let refusal = translate(&shader("wide.comp"), Language::Msl);
    assert!(matches!(&refusal, Translation::Unavailable { reason } if reason.contains("f64")), "{refusal:?}");
}

#[test]
fn a_copy_with_a_stand_in_is_neither_translated_nor_run() {
    let object = shader("compaction.comp");
    assert!(judge(&object)[0].notes.iter().any(|note| note.contains("OpGroupNonUniformElect")));
    let (translation, plan) = (translate(&object, Language::Hlsl), plan(&object));
    assert!(matches!(&translation, Translation::Unavailable { reason } if reason.contains("cannot express")));
    assert!(matches!(&plan, RunPlan::Unavailable { reason } if reason.contains("cannot express")));
}

#[test]
fn no_back_end_panics_on_an_ordinary_shader() {
    for object in shaders("").iter().filter(|object| object.name.ends_with("old.spv")) {
        let languages = [Language::Wgsl, Language::Glsl, Language::Hlsl, Language::Msl];
        let written = languages.map(|language| matches!(translate(object, language), Translation::Written { .. }));
        let has_stand_in = judge(object)[0].notes.iter().any(|note| note.contains("stand-in"));
        assert_ne!(written.contains(&true), has_stand_in, "{}", object.name);
    }
}

/// Through naga's IR and back to SPIR-V, so that one driver runs both.
#[test]
fn the_copy_computes_what_the_module_does() {
    for object in shaders("run-") {
        let (module, info) =
            verdict_on(&object, None).with_entry(0, |judge, entry| judge.to_naga(entry)).unwrap().unwrap();
        let options = naga::back::spv::Options { fake_missing_bindings: true, ..Default::default() };
        let copy = naga::back::spv::write_vec(&module, &info, &options, None).unwrap();
        let expected = spvld_tests::lavapipe::run_compute(object.module.bytes(), 16, &[]);
        assert_ne!(expected, (0..16).collect::<Vec<_>>());
        assert_eq!(spvld_tests::lavapipe::run_compute(spvld_tests::bytes(&copy), 16, &[]), expected, "{}", object.name);
    }
}

#[test]
fn the_opening_example_draws() {
    let path = |name| root().join("static/examples/opening").join(name);
    let inputs = ["library.spvasm", "main.spvasm"].map(|name| Input {
        name: name.into(),
        path: path(name),
        bytes: read(path(name)),
    });
    let RunPlan::Draw { wgsl, vertex_wgsl, buffers, .. } = plan(&link(&inputs)) else { panic!() };
    assert!(wgsl.contains("const petals: f32 = 7f;") && !wgsl.contains("fn grey"), "{wgsl}");
    assert!(vertex_wgsl.contains("out.at0 = uv.xy;") && buffers.is_empty());
}

#[test]
fn a_storage_buffer_counts_up_for_one_workgroup() {
    let RunPlan::Dispatch { workgroup_size, buffers, .. } = plan(&link(&Set::named("glsl-compute-affine").objects))
    else {
        panic!()
    };
    assert_eq!(workgroup_size, [16, 1, 1]);
    assert_eq!(buffers[0].words, (0..16).collect::<Vec<_>>());
    assert_eq!((buffers[0].cells[3].path.as_str(), buffers[0].is_written), ("values[3]", true));
}

#[test]
fn what_the_page_cannot_supply_is_named() {
    for (name, cause) in [("shadows.frag", "`sun`"), ("triangle.vert", "Vertex"), ("lighting.frag", "depth")] {
        let plan = plan(&shader(name));
        assert!(matches!(&plan, RunPlan::Unavailable { reason } if reason.contains(cause)), "{name}: {plan:?}");
    }
}

#[test]
fn a_large_module_has_its_numbers_as_literals() {
    let each = |line: fn(u32) -> String| (0..3_000).map(line).collect::<String>();
    let constants = each(|n| format!("%c{n} = OpConstant %float {n}.5\n"));
    let functions =
        each(|n| format!("%f{n} = OpFunction %float None %get\n%l{n} = OpLabel\nOpReturnValue %c{n}\nOpFunctionEnd\n"));
    let calls = each(|n| format!("%r{n} = OpFunctionCall %float %f{n}\n"));
    let object = compute("", &format!("%get = OpTypeFunction %float\n{constants}{functions}"), &calls);
    let translation = translate(&object, Language::Wgsl);
    assert!(matches!(&translation, Translation::Written { text, .. } if text.contains("return 2999.5f;")));
}
