//! The checks beside spirv-val.

use crate::{of_bytes, under};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvld_check::{BlockLayout, Options};
use spvld_tests::{bytes, corpus, data, files_in, oracle, read, run, sets, tempdir, words};
use std::path::PathBuf;

fn binaries(folder: PathBuf) -> Vec<PathBuf> {
    files_in(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "spv")).collect()
}

#[track_caller]
fn assert_passes(name: &str, module: &[u8], options: &Options) {
    let found: Vec<_> = of_bytes(module, options).iter().map(ToString::to_string).collect();
    assert!(found.is_empty(), "{name}: {found:?}");
}

#[test]
fn compilers_objects_pass_alone_and_as_inputs() {
    for set in sets() {
        for object in &set.objects {
            assert_passes(&object.name, &object.bytes, &Options::default());
            assert_passes(&object.name, &object.bytes, &Options { is_link_input: true, ..under(&set.env) });
        }
    }
}

#[test]
fn shaders_of_every_stage_pass() {
    for path in binaries(data("glsl/built")) {
        assert_passes(&path.to_string_lossy(), &read(&path), &under("vulkan1.3"));
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_gets_the_verdicts_of_spirv_val() {
    for module in corpus() {
        assert_passes(&module.name, &module.bytes, &Options::default());
        let verdict = oracle::validate(&module.bytes, "vulkan1.3");
        let found = of_bytes(&module.bytes, &under("vulkan1.3"));
        assert_eq!(found.is_empty(), verdict.is_ok(), "{}: {found:?} {verdict:?}", module.name);
        if oracle::validate_with(&module.bytes, &["--target-env", "vulkan1.3", "--scalar-block-layout"]).is_ok() {
            let options = Options { block_layout: BlockLayout::Scalar, ..under("vulkan1.3") };
            assert_passes(&module.name, &module.bytes, &options);
        }
    }
}

#[test]
fn each_reduced_invalid_module_is_invalid() {
    let cases = binaries(data("cases/invalid"));
    assert_eq!(cases.len(), 23);
    for path in cases {
        for options in [under("vulkan1.3"), Options::default()] {
            assert!(of_bytes(&read(&path), &options).iter().any(|it| it.is_error()), "{path:?}");
        }
    }
}

#[test]
fn slips_get_the_verdicts_of_spirv_val() {
    let folder = tempdir().unwrap();
    let mut mutate = oracle::script("mutate.py");
    run(mutate.arg(folder.path()).args(binaries(data("glsl/built"))).args(["--seed", "7", "--each", "20"]), b"")
        .exits(0);
    let flagged = |verdict| {
        let all = binaries(folder.path().join(verdict));
        (all.iter().filter(|path| !of_bytes(&read(path), &under("vulkan1.3")).is_empty()).count(), all.len())
    };
    let ((caught, invalid), (wronged, valid)) = (flagged("invalid"), flagged("valid"));
    assert!(invalid > 200 && caught * 100 >= invalid * 98, "caught {caught} of {invalid}");
    assert!(valid > 10 && wronged == 0, "{wronged} of {valid} valid modules were called invalid");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_never_panics_and_is_placed_in_the_module(
        shader in any::<prop::sample::Index>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..40u32, 0..300u32, Just(u32::MAX)]), 1..4),
        is_link_input: bool,
    ) {
        let mut module = words(&read(shader.get(&binaries(data("glsl/built")))));
        let len = module.len();
        edits.iter().for_each(|(at, word)| module[at.index(len)] = *word);
        for found in of_bytes(bytes(&module), &Options { is_link_input, ..under("vulkan1.3") }) {
            prop_assert!(found.labels.iter().all(|label| !matches!(label.place.at, spvld_spv::At::Word(at) if at > len)));
        }
    }
}
