//! `docs/diagnostics.md` is generated from the crates' codes. `UPDATE_EXPECT=1` rewrites it.

use spvld_spv::Code;
use std::collections::HashSet;

const GROUPS: [(&str, &[&Code]); 7] = [
    ("Reading and assembling", spvld_spv::codes::ALL),
    ("Linking", spvld_link::codes::ALL),
    ("Linking and structural checks", spvld_spv::codes::shared::ALL),
    ("Structural checks", spvld_check::codes::ALL),
    ("Interfaces", spvld_reflect::codes::ALL),
    ("The page", spvld_inspect::codes::ALL),
    ("naga", spvld_naga::codes::ALL),
];

const INTRODUCTION: &str = "\
# Diagnostics

<!-- Generated from each crate's codes.rs by: UPDATE_EXPECT=1 cargo test -p spvld-tests --test docs -->

Every error and warning has a code, as in `error[undefined-id]`. A code keeps its meaning from release to release, and
the wording of a message may change.
";

#[test]
fn the_reference_lists_every_code() {
    let mut page = INTRODUCTION.to_owned();
    for (title, codes) in GROUPS {
        page += &format!("\n## {title}\n\n| Code | Cause | Cure |\n|---|---|---|\n");
        for Code { name, cause, cure } in codes {
            page += &format!("| `{name}` | {} | {} |\n", cause.replace('|', "\\|"), cure.replace('|', "\\|"));
        }
    }
    expect_test::expect_file![spvld_tests::root().join("docs/diagnostics.md")].assert_eq(&page);
}

#[test]
fn no_two_codes_share_a_name() {
    let mut seen = HashSet::new();
    let names = GROUPS.iter().flat_map(|(_, codes)| *codes).map(|code| code.name);
    assert_eq!(names.filter(|&name| !seen.insert(name)).collect::<Vec<_>>(), [""; 0]);
}
