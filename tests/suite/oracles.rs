//! The oracles are there, and can say both yes and no.

use spvld_tests::{Set, data, lavapipe, oracle, read, run, sets};

#[test]
fn spirv_val_tells_valid_from_invalid() {
    let sets = sets();
    assert_eq!(sets.len(), 15);
    oracle::assert_valid(&sets[0].objects[0].bytes, "spv1.6");
    let why = oracle::validate(&read(data("cases/invalid/undefined_id.spv")), "spv1.6").unwrap_err();
    assert!(why.contains("not been defined"), "{why}");
}

#[test]
fn spirv_as_reads_what_spirv_dis_writes() {
    let module = read(data("forms/expected.spv"));
    let text = oracle::disassemble(&module, &["--raw-id"]).unwrap();
    assert_eq!(oracle::assemble(text, &["--preserve-numeric-ids"]).unwrap()[20..], module[20..]);
}

#[test]
fn lavapipe_runs_what_spirv_link_links() {
    let set = Set::named("glsl-compute-affine");
    let linked = run(oracle::tool("spirv-link").args(set.paths()).args(["-o", "-"]), b"").exits(0).stdout;
    let runs = lavapipe::expected(&set);
    assert_eq!(runs.len(), 2);
    for expected in runs {
        assert_eq!(lavapipe::run_compute(&linked, 16, &expected.constants), expected.buffer);
    }
}
