//! Literals of every type.

use crate::{assembled, first_error, with_raw_ids};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spvld_spv::asm;
use spvld_tests::{bytes, oracle, words};

const SMALL_FLOATS: [(u32, &str); 9] = [
    (16, ""),
    (16, "BFloat16KHR"),
    (8, "Float8E4M3EXT"),
    (8, "Float8E5M2EXT"),
    (8, "Float8UnsignedE8M0EXT"),
    (8, "MXInt8EXT"),
    (6, "Float6E2M3EXT"),
    (6, "Float6E3M2EXT"),
    (4, "Float4E2M1EXT"),
];

fn constants(ty: &str, values: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let lines =
        values.into_iter().enumerate().map(|(index, value)| format!("%{} = OpConstant %1 {value}\n", index + 2));
    format!("%1 = {ty}\n") + &lines.collect::<String>()
}

/// Both disassemblers write the same text for `text`'s words, and it assembles back to them.
#[track_caller]
fn prints_as_spirv_dis(text: &str) {
    let object = asm::assemble("text", text);
    let (ours, theirs) = (with_raw_ids(&object), oracle::disassemble(object.module.bytes(), &["--raw-id"]).unwrap());
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert!(!ours.contains('!') && assembled(&ours) == object.module.words());
}

#[test]
fn every_value_of_the_small_floats_goes_both_ways() {
    for (width, encoding) in SMALL_FLOATS {
        prints_as_spirv_dis(&constants(
            &format!("OpTypeFloat {width} {encoding}"),
            (0..1u32 << width).map(|bits| format!("!{bits}")),
        ));
    }
}

#[test]
fn literals_are_encoded_as_spirv_as_does() {
    let cases = [
        ("OpTypeInt 8 1", "-128 127 0xff -0x5 0x80"),
        ("OpTypeInt 16 0", "65535 0xFFFF 010 +7"),
        ("OpTypeInt 32 1", "-2147483648 0x80000000 -0"),
        ("OpTypeInt 48 1", "-5 0xffffffffffff"),
        ("OpTypeInt 64 0", "18446744073709551615 0X10"),
        ("OpTypeInt 64 1", "-9223372036854775808 9223372036854775807"),
        ("OpTypeFloat 16", "0.1 0.3 -65504 65519 1e-7 1e-9 0x1p+16 -0x1.8p+16 0x1.fffp0 0x0.01p-10"),
        ("OpTypeFloat 16 BFloat16KHR", "0.3 1e38 0x1p+128"),
        ("OpTypeFloat 8 Float8E4M3EXT", "0.3 448 -0.002"),
        ("OpTypeFloat 8 Float8E5M2EXT", "0.3 57344 0x1p+16"),
        (
            "OpTypeFloat 32",
            "1 .5 5. -0.0 1e-40 1e-60 3.4028235e38 16777217 0x1.800002p+128 0x1p200 0x1p-200 0x1.fffffffp0 0x.8p1 0x10p-4",
        ),
        ("OpTypeFloat 64", "0.1 4.9e-324 1.7976931348623157e308 0x1.0000000000001p+1024 -0x1p-1074"),
    ];
    for (ty, values) in cases {
        let text = constants(ty, values.split(' '));
        assert_eq!(
            assembled(&text)[5..],
            words(&oracle::assemble(&text, &["--preserve-numeric-ids"]).unwrap())[5..],
            "{ty}"
        );
    }
}

#[test]
fn infinity_and_nan_may_be_spelled_out() {
    for (width, expected) in [(16, [0x7c00, 0xfc00, 0x7e00]), (32, [0x7f80_0000, 0xff80_0000, 0x7fc0_0000])] {
        let words = assembled(&constants(&format!("OpTypeFloat {width}"), ["inf", "-Infinity", "NaN"]));
        assert_eq!([words[11], words[15], words[19]], expected);
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let cases = [
        ("OpTypeInt 8 1", "128 -129 0x100 1.0 08 0x ++1"),
        ("OpTypeInt 32 0", "-1 4294967296 99999999999999999999999"),
        ("OpTypeFloat 16", "65536 1e9"),
        ("OpTypeFloat 32", "1e39 0x1.8 1.0f 0xp1 1,5"),
        ("OpTypeFloat 64", "1e309"),
        ("OpTypeFloat 8 Float8E4M3EXT", "480 inf"),
        ("OpTypeFloat 8 Float8UnsignedE8M0EXT", "0 1.5 -1"),
        ("OpTypeFloat 8 MXInt8EXT", "2"),
    ];
    for (ty, values) in cases {
        values.split(' ').for_each(|value| assert_eq!(first_error(constants(ty, [value])).code.name, "bad-number"));
    }
}

#[test]
fn bits_that_no_literal_gives_stay_raw() {
    for (ty, bits) in [
        ("OpTypeInt 8 1", "!0x80"),
        ("OpTypeFloat 16", "!0x10000"),
        ("OpTypeInt 128 0", "!1 !2 !3 !4"),
        ("OpTypeBool", "!1"),
    ] {
        let object = asm::assemble("text", constants(ty, [bits]));
        let text = with_raw_ids(&object);
        assert_eq!(&oracle::assemble(&text, &[]).unwrap()[20..], bytes(&assembled(&text)[5..]));
        assert_eq!(assembled(&text), object.module.words());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wide_numbers_go_both_ways(values in prop::collection::vec(any::<(u32, u32)>(), 2000)) {
        for ty in ["OpTypeFloat 32", "OpTypeInt 32 1"] {
            prints_as_spirv_dis(&constants(ty, values.iter().map(|(low, _)| format!("!{low}"))));
        }
        for ty in ["OpTypeFloat 64", "OpTypeInt 64 1", "OpTypeInt 64 0"] {
            prints_as_spirv_dis(&constants(ty, values.iter().map(|(low, high)| format!("!{low} !{high}"))));
        }
    }
}
