//! Every lesson starts unsolved and has a solution that passes, and every example does what the gallery says.

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use spvld_lesson::{Goal, assess};
use spvld_link::{LinkError, Linked, Linker, Options};
use spvld_tests::{files_in, oracle, read, root};
use std::path::{Path, PathBuf};

fn main() {
    let trials = |shelf: &'static str, test: fn(&Path, &Value)| {
        listed(shelf).into_iter().map(move |folder| {
            Trial::test(format!("{shelf}/{}", folder.file_name().unwrap().display()), move || {
                test(&folder, &json(&folder.join("index.json")));
                Ok(())
            })
        })
    };
    let all = trials("lessons", lesson).chain(trials("examples", example));
    libtest_mimic::run(&Arguments::from_args(), all.collect()).exit();
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&read(path)).unwrap()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

/// The folders of a shelf under `static`, which its index must list.
fn listed(shelf: &str) -> Vec<PathBuf> {
    let shelf = root().join("static").join(shelf);
    let mut folders: Vec<_> = strings(&json(&shelf.join("index.json"))).iter().map(|name| shelf.join(name)).collect();
    folders.sort();
    assert_eq!(folders, files_in(&shelf).into_iter().filter(|path| path.is_dir()).collect::<Vec<_>>());
    folders
}

/// Each input comes from the first of `folders` that has it.
fn link(folders: &[&Path], manifest: &Value) -> Result<Linked, LinkError> {
    let path = |name| folders.iter().map(|folder| folder.join(name)).find(|path| path.exists()).unwrap();
    let objects =
        strings(&manifest["inputs"]).into_iter().flat_map(|name| spvld_spv::input::read(name, &read(path(name))));
    Linker::from_iter(objects).link(&Options::from_args(strings(&manifest["flags"])).unwrap())
}

fn lesson(folder: &Path, manifest: &Value) {
    let goals: Vec<Goal> = serde_json::from_value(manifest["goals"].clone()).unwrap();
    assert!(!goals.is_empty());
    let met = |linked: &Linked| {
        let options = Options::from_args(strings(&manifest["flags"])).unwrap();
        assess(&goals, &linked.to_traced(), &options, !linked.warnings().is_empty()).unwrap()
    };
    // A link that fails meets no goal.
    if let Ok(start) = link(&[folder], manifest) {
        assert_eq!(met(&start), vec![false; goals.len()], "at the start");
    }

    let solved = link(&[&folder.join("solution"), folder], manifest).unwrap();
    assert_eq!(met(&solved), vec![true; goals.len()], "with the solution");
    oracle::assert_valid(solved.bytes(), "spv1.6");
}

fn example(folder: &Path, manifest: &Value) {
    match (link(&[folder], manifest), manifest["fails"].as_str()) {
        (Ok(linked), None) => oracle::assert_valid(linked.bytes(), "spv1.6"),
        (outcome, code) => assert_eq!(outcome.err().map(|error| error.diagnostics[0].code.name), code),
    }
}
