//! Damaged and too-new binaries are shown, and their text assembles back.

use crate::{assembled, form, with_raw_ids};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvld_spv::{Module, Object, asm, dis};
use spvld_tests::{Set, bytes, oracle, words};

fn shown(words: &[u32]) -> String {
    let text = with_raw_ids(&Object::new("damaged", Module::from_words(words.to_vec())));
    assert_eq!(assembled(&text)[5..], words[5..], "{text}");
    text
}

#[test]
fn what_is_too_new_is_shown_with_its_place() {
    let mut words = words(&form("expected.spv"));
    (words[1], words[6]) = (0x0001_0900, 99_999);
    words.splice(7..7, [3 << 16 | 60_000, 12, 5]);
    let text = shown(&words);
    for line in [
        "; Version: 1.9",
        "; error at word 6: unknown Capability 99999 in OpCapability\n               OpCapability !0x0001869f",
        "; error at word 7: unknown opcode 60000\n               !0x0003ea60 !0x0000000c !0x00000005",
        "OpStore %9 %12",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    assert_eq!(assembled(&text), words);

    words[1] = 0x0001_0000;
    let theirs = oracle::disassemble(bytes(&words), &["--handle-unknown-opcodes", "--raw-id"]).unwrap();
    assert_eq!(assembled(&theirs), words, "{theirs}");
}

#[test]
fn a_cut_off_module_is_shown_as_far_as_it_goes() {
    let words = words(&form("expected.spv"));
    (5..words.len()).for_each(|len| _ = shown(&words[..len]));
    assert!(
        shown(&words[..86])
            .ends_with("cut off: its last instruction has 2 of 4 words\n               !0x0004003d !0x00000007\n")
    );
}

#[test]
fn control_characters_and_bad_utf8_never_reach_the_text() {
    for string in [&b"\x1b[2J"[..], b"caf\xe9", b"a\rb", "\u{9b}31m".as_bytes()] {
        let mut words = assembled("OpNop");
        spvld_spv::push_inst(
            &mut words,
            spvld_spv::spirv::Op::SourceExtension,
            &spvld_spv::string_words(string).collect::<Vec<_>>(),
        );
        assert!(shown(&words).bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_damage_assembles_back(
        which in any::<prop::sample::Index>(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..40u32, any::<u32>(), (0..8u32, 0..90u32).prop_map(|(len, op)| len << 16 | op)]), 1..4),
    ) {
        static MODULES: std::sync::LazyLock<Vec<Vec<u32>>> = std::sync::LazyLock::new(|| {
            ["ocl-c-g", "glsl-chain-gvs"].into_iter().flat_map(|set| Set::named(set).objects).map(|input| words(&input.bytes)).collect()
        });
        let mut words = which.get(&MODULES).clone();
        for (at, word) in changes {
            *at.get_mut(&mut words[5..]) = word;
        }
        shown(&words);
        let friendly = dis::disassemble(&Object::new("damaged", Module::from_words(words.clone())), Default::default());
        let back = asm::assemble("text", friendly);
        prop_assert!(back.problems.is_empty() && back.module.words().len() == words.len());
    }
}
