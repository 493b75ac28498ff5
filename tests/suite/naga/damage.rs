//! naga's panics become verdicts. The preparation and the interface have no such guard, so they must have none.

use crate::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use spvld_spv::{HEADER_WORDS, Module};

#[test]
fn a_damaged_shader_gets_a_verdict_and_an_interface() {
    let shaders: Vec<_> = shaders("").into_iter().filter(|object| !object.name.ends_with("new.spv")).collect();
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let slips = prop::collection::vec((any::<Index>(), any::<Index>(), 0..4), 1..4);
    let outcome = TestRunner::new(config).run(&(any::<Index>(), slips), |(shader, slips)| {
        let module = &shader.get(&shaders).module;
        let mut words = module.words().to_vec();
        let operands: Vec<_> = module.insts().flat_map(|inst| inst.range().skip(1)).collect();
        for (at, other, kind) in slips {
            let at = *at.get(&operands);
            words[at] = match kind {
                0 => words[at].wrapping_add(1),
                1 if !module.is_id(at) => u32::MAX,
                _ => 1 + other.index(module.bound() as usize - 1) as u32,
            };
        }
        prop_assume!(words[HEADER_WORDS..] != module.words()[HEADER_WORDS..]);
        let object = Object::new("damaged", Module::from_words(words));
        let interface = spvld_reflect::interface(&object);
        interface.blocks.iter().for_each(|block| drop(interface.byte_map(block.id, 100)));
        let names = verdict_on(&object, None).naga().into_iter().map(|judgement| judgement.entry_point);
        prop_assert!(names.eq(interface.entry_points.iter().map(|entry| entry.name.clone())));
        prop_assert!(!interface.to_string().is_empty());
        Ok(())
    });
    outcome.unwrap();
}
