//! Turns a whole module into a fragment: its module-level instructions shuffled, some of them into functions.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use spvld_spv::spirv::Op;
use spvld_spv::{HEADER_WORDS, Inst, Module};

pub fn scatter(module: &Module, rng: &mut TestRng) -> Module {
    // A continuation stays with what it continues. Module-level lines go, since their meaning is their position.
    let continues = |inst: &Inst| {
        inst.op() == Op::SourceContinued
            || module.debug_inst(*inst).is_some_and(|entry| entry.name == "DebugSourceContinued")
    };
    let movable: Vec<_> = module.module_level().filter(|inst| !matches!(inst.op(), Op::Line | Op::NoLine)).collect();
    let bodies: Vec<_> = module.functions().iter().flat_map(|function| module.insts_in(function.range())).collect();
    let mut random = || rng.next_u32() as usize;
    let mut placed: Vec<_> =
        bodies.iter().enumerate().map(|(index, inst)| ((index, usize::MAX), std::slice::from_ref(inst))).collect();
    placed.extend(
        movable.chunk_by(|_, next| continues(next)).map(|run| ((random() % (bodies.len() + 1), random()), run)),
    );
    placed.sort_by_key(|entry| entry.0);
    let words = placed.iter().flat_map(|entry| entry.1).flat_map(|inst| inst.words);
    Module::from_words(module.words()[..HEADER_WORDS].iter().chain(words).copied().collect())
}
