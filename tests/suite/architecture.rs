//! What `docs/architecture.md` promises about the source.

use spvld_tests::{files_in, read, root};
use std::path::PathBuf;

fn sources(folder: PathBuf) -> Vec<PathBuf> {
    let within = |path: PathBuf| if path.is_dir() { sources(path) } else { vec![path] };
    files_in(folder).into_iter().flat_map(within).filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

fn reads_by_position(line: &str) -> bool {
    let has_literal = |call| line.split(call).skip(1).any(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    [".word(", ".tail(", ".at(", ".string(", ".string_bytes("].into_iter().any(has_literal)
}

#[test]
fn only_inst_and_the_views_read_words_by_position() {
    assert!(reads_by_position("let class = inst.word(3);") && !reads_by_position("inst.word(Load::POINTER)"));
    let folders = files_in(root().join("crate")).into_iter().map(|folder| folder.join("src"));
    let files: Vec<_> = folders.flat_map(sources).collect();
    assert!(files.len() > 200);
    let mut found = Vec::new();
    for path in files.iter().filter(|path| !path.ends_with("spv/src/inst.rs")) {
        let text = String::from_utf8(read(path)).unwrap();
        found.extend(text.lines().filter(|line| reads_by_position(line)).map(|line| format!("{path:?}: {line}")));
    }
    assert!(found.is_empty(), "use a view:\n{}", found.join("\n"));
}

#[test]
fn the_lower_crates_depend_only_on_those_below_them() {
    let layers: [(&str, &[&str]); 7] = [
        ("spv", &[]),
        ("analysis", &["spv"]),
        ("project", &["spv"]),
        ("link", &["analysis", "spv"]),
        ("check", &["analysis", "spv"]),
        ("reflect", &["analysis", "spv"]),
        ("share", &["project", "spv"]),
    ];
    for (name, below) in layers {
        let manifest = String::from_utf8(read(root().join(format!("crate/{name}/Cargo.toml")))).unwrap();
        let mut used: Vec<_> =
            manifest.lines().filter_map(|line| line.strip_prefix("spvld-")?.split(['.', ' ']).next()).collect();
        used.sort_unstable();
        assert_eq!(used, below, "{name}");
    }
}
