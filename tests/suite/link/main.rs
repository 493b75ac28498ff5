//! The linker on real objects, on the corpus, and on generated programs. Single rules are in `cases.rs`.

mod api;
mod corpus;
mod fingerprint;
mod program;
mod properties;
mod scatter;
mod sets;
mod split;

use spvld_link::{LinkError, Linked, Linker, Module, Object, Options};
use spvld_spv::spirv::Decoration;
use spvld_tests::Input;

fn object(input: &Input) -> Object {
    Object::new(&input.name, Module::from_bytes(&input.bytes))
}

fn link(objects: impl IntoIterator<Item = Object>, flags: &[&str]) -> Result<Linked, LinkError> {
    Linker::from_iter(objects).link(&options(flags))
}

fn options(flags: &[&str]) -> Options {
    Options::from_args(flags.iter().map(|flag| format!("--{flag}"))).unwrap()
}

/// The result as its file would be read, with no typed names.
fn saved(linked: &Linked) -> Object {
    Object::new("linked.spv", Module::from_bytes(linked.bytes()))
}

/// The set and binding of each descriptor variable.
fn descriptor_slots(module: &Module) -> Vec<(u32, u32)> {
    let slot = |id| {
        let value = |kind| Some(module.decoration(id, kind)?.value());
        Some((value(Decoration::DescriptorSet)?, value(Decoration::Binding)?))
    };
    module.module_level().filter_map(|inst| slot(inst.result()?)).collect()
}

fn seeded_rng() -> proptest::test_runner::TestRng {
    proptest::test_runner::TestRunner::new(seeded(1)).new_rng()
}

/// The same cases on every run, and nothing written to disk.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Default::default()
    }
}
