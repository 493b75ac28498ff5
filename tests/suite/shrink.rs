//! Shrinking keeps the chosen diagnostic, adds no error, and gets small.

use spvld_link::{Linker, Options};
use spvld_share::{Input, Project};
use spvld_shrink::{Choice, Error, Shrinker};
use spvld_spv::Diagnostic;
use spvld_tests::{Set, data, files_in, oracle, read, tempdir};
use std::path::PathBuf;

fn project(paths: impl IntoIterator<Item = PathBuf>, flags: &[&str]) -> Project {
    let input = |path: PathBuf| Input {
        name: path.file_name().unwrap().display().to_string(),
        bytes: read(path),
        enabled: true,
    };
    Project::new(paths.into_iter().map(input).collect(), flags.iter().map(|&flag| flag.into()).collect())
}

fn shrunk(project: Project, choice: &Choice) -> Shrinker {
    let mut shrinker = Shrinker::new(project, Some(choice)).unwrap();
    while shrinker.step() {}
    shrinker
}

fn link_errors(project: &Project) -> Vec<String> {
    let error = Linker::from_iter(project.objects().unwrap()).link(&Options::default()).unwrap_err();
    error.diagnostics.into_iter().filter(Diagnostic::is_error).map(|error| error.message).collect()
}

/// The `libraries` workload in small, where one import takes an `int` for a `float`.
fn planted_mismatch() -> Project {
    let folder = tempdir().unwrap();
    let mut project = project(oracle::workload(folder.path(), "libraries", 5, 0.125), &[]);
    let text = String::from_utf8(read(folder.path().join("libraries/0000.spvasm"))).unwrap();
    let text = text
        .replace("%zero = ", "%other = OpTypeFunction %v4 %v4 %int\n%zero = ")
        .replace("%f200 = OpFunction %v4 None %fn", "%f200 = OpFunction %v4 None %other")
        .replace("%b200 = OpFunctionParameter %float", "%b200 = OpFunctionParameter %int");
    let with_int = |line: &str| match line.contains("OpFunctionCall %v4 %f200 ") {
        true => format!("{} %zero\n", line.rsplit_once(' ').unwrap().0),
        false => format!("{line}\n"),
    };
    project.inputs[0].bytes =
        oracle::assemble(text.lines().map(with_int).collect::<String>(), &["--target-env", "spv1.5"]).unwrap();
    project
}

#[test]
fn a_mismatch_in_a_large_link_shrinks_to_a_few_valid_lines() {
    let project = planted_mismatch();
    let shrinker = shrunk(project.clone(), &Choice::default());
    assert!(shrinker.size().instructions < 60, "{}", shrinker.size());
    assert_eq!(link_errors(&shrinker.best()), link_errors(&project));
    shrinker.best().inputs.iter().for_each(|input| oracle::assert_valid(&input.bytes, "spv1.5"));
}

#[test]
fn the_best_so_far_is_a_repro_after_every_step() {
    let folder = data("objects/awkward/ocl-opaque-struct");
    let project = project([folder.join("kernel.spv"), folder.join("table.spv")], &[]);
    let expected = link_errors(&project);
    let mut shrinker = Shrinker::new(project, Some(&Choice::default())).unwrap();
    while shrinker.step() {
        let errors = link_errors(&shrinker.best());
        assert!(
            errors.contains(&shrinker.diagnostic().unwrap().message)
                && errors.iter().all(|error| expected.contains(error))
        );
    }
}

#[test]
fn each_invalid_module_stays_invalid_in_the_same_way() {
    let options = spvld_check::Options { target_env: "vulkan1.3".parse().ok(), ..Default::default() };
    for path in files_in(data("cases/invalid")) {
        let project = project([path.clone()], &["--target-env=vulkan1.3"]);
        let shrinker = shrunk(project.clone(), &Choice::default());
        let (best, goal) = (shrinker.best(), shrinker.diagnostic().unwrap());
        assert!(goal.is_error() && best.inputs[0].bytes.len() < project.inputs[0].bytes.len(), "{path:?}: {goal}");
        let found = spvld_check::check(&best.objects().unwrap()[0], &options);
        assert!(found.iter().any(|found| found.message == goal.message), "{path:?}: {goal}");
    }
}

#[test]
fn an_error_that_the_result_repeats_under_other_ids_does_not_hold_it_back() {
    let mut project = project([data("objects/glsl-chain-15/noise.spv")], &[]);
    let text = oracle::disassemble(&project.inputs[0].bytes, &["--raw-id"]).unwrap();
    let (before, after) = text.rsplit_once("OpFAdd").unwrap();
    project.inputs[0].bytes = format!("{before}OpIAdd{after}").into();
    let size = shrunk(project, &Choice::default()).size();
    assert!(size.instructions < 25, "{size}");
}

#[test]
fn text_stays_text_with_its_names() {
    let project = project(["a", "c"].map(|name| data(format!("cases/recursive-types/{name}.spvasm"))), &[]);
    let best = shrunk(project.clone(), &Choice::default()).best();
    assert_eq!(link_errors(&best), link_errors(&project));
    assert!(best.inputs[0].bytes.len() < project.inputs[0].bytes.len());
    assert!(str::from_utf8(&best.inputs[0].bytes).unwrap().contains("%walk = OpFunction"));
}

#[test]
fn text_that_does_not_assemble_is_cut_by_lines() {
    let mut project = project([data("forms/dis.txt")], &[]);
    project.inputs[0].bytes =
        str::from_utf8(&project.inputs[0].bytes).unwrap().replace("OpCapability Shader", "OpCapability Shadr").into();
    let best = shrunk(project, &Choice::default()).best();
    assert_eq!(str::from_utf8(&best.inputs[0].bytes).unwrap().trim(), "OpCapability Shadr");
}

#[test]
fn nagas_reason_can_be_chosen() {
    let project = project(Set::named("glsl-five-stages").objects.into_iter().map(|object| object.path), &[]);
    let choice = |code: &str| Choice { code: Some(code.into()), message: None };
    let before = Shrinker::new(project.clone(), Some(&choice("naga-unsupported"))).unwrap().size();
    let shrinker = shrunk(project.clone(), &choice("naga-unsupported"));
    assert!(shrinker.size().instructions * 4 < before.instructions, "{}", shrinker.size());
    let again = Shrinker::new(shrinker.best(), Some(&choice("naga-unsupported"))).unwrap();
    let reason = |shrinker: &Shrinker| shrinker.diagnostic().unwrap().message.replace(char::is_numeric, "");
    assert_eq!(reason(&again), reason(&shrinker));
    assert!(
        matches!(Shrinker::new(project, Some(&choice("limit"))), Err(Error::NoMatch(codes)) if codes.contains(&"naga-unsupported"))
    );
}
