//! What must hold of any link.

use crate::fingerprint::fingerprint;
use crate::program::{INVOCATIONS, programs};
use crate::split::split;
use crate::{link, object, options, saved, seeded};
use proptest::prelude::*;
use spvld_link::{Linked, Linker, Module};
use spvld_spv::spirv::Op;
use spvld_tests::{corpus, lavapipe, oracle, sets};
use std::sync::LazyLock;

static LINKED_SETS: LazyLock<Vec<Module>> = LazyLock::new(|| {
    splittable(sets().into_iter().map(|set| saved(&link(set.objects.iter().map(object), &[]).unwrap()).module))
});

static CORPUS: LazyLock<Vec<Module>> = LazyLock::new(|| splittable(corpus().iter().map(|input| object(input).module)));

/// The modules with several functions, and with nothing that `split` cannot deal out.
fn splittable(modules: impl Iterator<Item = Module>) -> Vec<Module> {
    let is_plain = |module: &Module| {
        let describes_functions =
            module.module_level().any(|inst| inst.is_ext_inst() || inst.op() == Op::DecorationGroup);
        let has_symbols = module.insts().any(|inst| inst.result().is_some_and(|id| module.linkage(id).is_some()));
        module.functions().len() > module.entry_points().count()
            && !describes_functions
            && !has_symbols
            && !has_aliases(module)
    };
    modules.filter(is_plain).collect()
}

fn assert_links_back(module: &Module, deal: &[usize], turn: usize) {
    let mut parts = split(module, deal);
    let turn = turn % parts.len();
    parts.rotate_left(turn);
    let linked = link(parts, &[]).unwrap();
    oracle::assert_valid(linked.bytes(), "spv1.6");
    assert_eq!(fingerprint(&saved(&linked).module), fingerprint(module));
}

/// Two variables in one descriptor slot become one once they come from different objects.
fn has_aliases(module: &Module) -> bool {
    let slots = crate::descriptor_slots(module);
    slots.iter().collect::<std::collections::BTreeSet<_>>().len() < slots.len()
}

fn run(linked: &Linked) -> Vec<u32> {
    oracle::assert_valid(linked.bytes(), "vulkan1.3");
    lavapipe::run_compute(linked.bytes(), INVOCATIONS as usize, &[])
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_split_module_links_back(which: prop::sample::Index, deal in prop::collection::vec(0..4usize, 2..12), turn in 0..4usize) {
        assert_links_back(which.get(&LINKED_SETS), &deal, turn);
    }

    #[test]
    #[ignore = "needs ../shared/corpus"]
    fn a_split_corpus_module_links_back(which: prop::sample::Index, deal in prop::collection::vec(0..4usize, 2..12), turn in 0..4usize) {
        assert_links_back(which.get(&CORPUS), &deal, turn);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn order_changes_neither_validity_nor_behaviour(program in programs(), order in Just(vec![0, 1, 2, 3]).prop_shuffle()) {
        let objects = program.objects();
        let shuffled = link(order.iter().map(|&index: &usize| objects[index].clone()), &[]).unwrap();
        prop_assert_eq!(run(&shuffled), program.expected());
        prop_assert_eq!(fingerprint(&saved(&shuffled).module), fingerprint(&saved(&link(objects, &[]).unwrap()).module));
    }

    #[test]
    fn linking_through_a_library_equals_linking_at_once(program in programs(), members in prop::sample::subsequence(vec![0, 1, 2, 3], 1..4)) {
        let objects = program.objects();
        let library = link(members.iter().map(|&index: &usize| objects[index].clone()), &["create-library", "allow-partial-linkage"]).unwrap();
        oracle::assert_valid(library.bytes(), "spv1.6");
        let others = (0..4).filter(|index| !members.contains(index)).map(|index| objects[index].clone());
        let staged = link(others.chain([saved(&library)]), &[]).unwrap();
        prop_assert_eq!(run(&staged), program.expected());
        prop_assert_eq!(fingerprint(&saved(&staged).module), fingerprint(&saved(&link(objects, &[]).unwrap()).module));
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn linking_a_result_again_changes_nothing(program in programs(), flags in prop::sample::subsequence(vec!["no-gc", "strip-debug", "create-library"], 0..3)) {
        let once = link(program.objects(), &flags).unwrap();
        prop_assert_eq!(link([saved(&once)], &flags).unwrap().into_words(), once.into_words());
    }

    #[test]
    fn a_relink_equals_a_fresh_link(before in programs(), after in programs(), order in Just(vec![0, 1, 2, 3]).prop_shuffle()) {
        let (mut current, replacements) = (before.objects(), after.objects());
        let mut linker = Linker::from_iter(current.clone());
        let outcome = |linker: &Linker| linker.link(&options(&[])).map(Linked::into_words).map_err(|error| error.diagnostics);
        for index in order {
            current[index] = replacements[index].clone();
            linker.replace(index, current[index].clone());
            prop_assert_eq!(outcome(&linker), outcome(&Linker::from_iter(current.clone())));
        }
        let moved = linker.remove(1);
        linker.add(moved);
        current[1..].rotate_left(1);
        prop_assert!(outcome(&linker).is_ok());
        prop_assert_eq!(outcome(&linker), outcome(&Linker::from_iter(current)));
    }
}
