//! Runs each `expect.txt` under `tests/data`. Adding a case is adding a folder; `tests/data/cases/README.md` has the format.

use libtest_mimic::{Arguments, Failed, Trial};
use spvld_lesson::Listing;
use spvld_link::{Diagnostic, Linked, Linker, Object, Options};
use spvld_spv::{Action, dis, input};
use spvld_tests::{data, files_in, lavapipe, oracle, read, tempdir};
use std::path::{Path, PathBuf};

fn main() {
    let folders = files_in(data("cases")).into_iter().chain(files_in(data("objects/awkward")));
    let trials = folders.filter(|folder| folder.join("expect.txt").exists()).flat_map(trials_of).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trials_of(folder: PathBuf) -> Vec<Trial> {
    let text = String::from_utf8(read(folder.join("expect.txt"))).unwrap();
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(!lines.is_empty(), "{} expects nothing", folder.display());
    let trial = |lines: &[&str]| {
        let name = format!("{}: {}", folder.file_name().unwrap().display(), lines[0]);
        let (folder, lines) = (folder.clone(), lines.iter().map(ToString::to_string).collect::<Vec<_>>());
        Trial::test(name, move || run(&folder, &lines[0], &lines[1..]))
    };
    lines.chunk_by(|_, next| !next.starts_with("link ")).map(trial).collect()
}

struct Outcome {
    linker: Linker,
    options: Options,
    linked: Option<Linked>,
    diagnostics: Vec<Diagnostic>,
    listing: Listing,
}

fn link(linker: Linker, options: Options) -> Outcome {
    let (diagnostics, linked) = match linker.link(&options) {
        Ok(linked) => (linked.warnings().to_vec(), Some(linked)),
        Err(error) => (error.diagnostics, None),
    };
    let listing = linked.as_ref().map(|linked| Listing::of(&linked.to_object("out"))).unwrap_or_default();
    Outcome { linker, options, linked, diagnostics, listing }
}

fn run(folder: &Path, command: &str, expectations: &[String]) -> Result<(), Failed> {
    let starts_step = |line: &str| line == "fix" || line == "other fix" || line.starts_with("then ");
    let first = expectations.iter().position(|line| starts_step(line)).unwrap_or(expectations.len());
    let mut outcome = link_named(Linker::new(), folder, command)?;
    outcome.judge(&expectations[..first])?;
    for step in expectations[first..].chunk_by(|_, next| !starts_step(next)) {
        outcome = match step[0].as_str() {
            "fix" => outcome.fixed(0)?,
            "other fix" => outcome.fixed(1)?,
            command => {
                let result = outcome.linked.ok_or("the link failed")?.to_object("out").module;
                link_named(Linker::from_iter([Object::new("out", result)]), folder, command)?
            }
        };
        outcome.judge(&step[1..])?;
    }
    Ok(())
}

/// Adds the inputs that `command` names after its first word, and links with its options.
fn link_named(mut linker: Linker, folder: &Path, command: &str) -> Result<Outcome, String> {
    let (flags, names): (Vec<_>, Vec<_>) = command.split_whitespace().skip(1).partition(|word| word.starts_with("--"));
    for name in names {
        let mut files = ["", ".spvasm", ".spv"].map(|ending| format!("{name}{ending}")).into_iter();
        let file = files.find(|file| folder.join(file).is_file()).ok_or(format!("no input {name}"))?;
        let bytes = if file == name { compile(&folder.join(name))? } else { read(folder.join(&file)) };
        input::read(&file, &bytes).into_iter().for_each(|object| _ = linker.add(object));
    }
    Ok(link(linker, Options::from_args(flags)?))
}

/// GLSL with no `main` is a library. A line `// glslang: FLAGS` replaces the default flags.
fn compile(source: &Path) -> Result<Vec<u8>, String> {
    let (text, folder) = (String::from_utf8(read(source)).unwrap(), tempdir().unwrap());
    let flags = text.lines().find_map(|line| line.strip_prefix("// glslang: ")).unwrap_or("-V --target-env vulkan1.2");
    let (mut glslang, output) = (oracle::tool("glslang"), folder.path().join("out.spv"));
    glslang.args(flags.split(' ')).args((!text.contains("void main(")).then_some("--no-link"));
    let compiled = spvld_tests::run(glslang.arg(source).arg("-o").arg(&output), b"");
    if compiled.code == Some(0) { Ok(read(output)) } else { Err(compiled.text()) }
}

impl Outcome {
    fn judge(&self, expectations: &[String]) -> Result<(), String> {
        let shown = || self.diagnostics.iter().map(|diagnostic| self.render(diagnostic)).collect::<Vec<_>>().join("\n");
        self.meets(expectations).map_err(|why| format!("{why}\n\n{}\n{}", shown(), self.listing.text()))
    }

    fn meets(&self, expectations: &[String]) -> Result<(), String> {
        let stated =
            |verbs: &[&str]| expectations.iter().filter(|line| verbs.iter().any(|verb| line.starts_with(verb))).count();
        if stated(&["error ", "warning "]) != self.diagnostics.len()
            || (stated(&["valid "]) > 0) != self.linked.is_some()
        {
            return Err("every diagnostic must be expected, and every result must be validated".into());
        }
        expectations.iter().try_for_each(|line| self.check(line).map_err(|why| format!("`{line}`: {why}")))
    }

    fn check(&self, expectation: &str) -> Result<(), String> {
        let (verb, rest) = expectation.split_once(' ').ok_or("no argument")?;
        let require = |holds: bool| holds.then_some(()).ok_or("does not hold".to_owned());
        let linked = || self.linked.as_ref().ok_or("the link failed");
        match verb {
            "valid" => oracle::validate(linked()?.bytes(), rest).and_then(|()| self.is_settled(linked()?)),
            "has" => require(self.listing.count(rest) > 0),
            "lacks" => require(self.listing.count(rest) == 0),
            "count" => rest.split_once(' ').map_or(Err("no pattern".into()), |(count, pattern)| {
                require(self.listing.count(pattern).to_string() == count)
            }),
            "runs" => {
                let numbers: Vec<u32> = rest.split(' ').map(|number| number.parse().unwrap()).collect();
                let result = lavapipe::run_compute(linked()?.bytes(), numbers.len(), &[]);
                require(result == numbers).map_err(|_| format!("gave {result:?}"))
            }
            "error" | "warning" => {
                let (code, phrases) = rest.split_once(": ").unwrap_or((rest, ""));
                let mut texts = self.diagnostics.iter().map(|diagnostic| self.render(diagnostic));
                require(texts.any(|text| {
                    text.starts_with(&format!("{verb}[{code}]"))
                        && phrases.split(" | ").all(|phrase| text.contains(phrase))
                }))
            }
            _ => Err("unknown expectation".into()),
        }
    }

    /// IDs are dense, and linking the result again changes nothing.
    fn is_settled(&self, linked: &Linked) -> Result<(), String> {
        let result = Object::new("out", linked.to_object("out").module);
        if result.module.def_offsets().len() != result.module.bound() as usize {
            return Err("the IDs have gaps".into());
        }
        let options = Options { imports: vec![], entries: vec![], renames: vec![], ..self.options.clone() };
        let again = Linker::from_iter([result]).link(&options).map_err(|error| error.to_string())?;
        let text = || dis::disassemble(&again.to_object("again"), dis::Options::default());
        if again.words() == linked.words() { Ok(()) } else { Err(format!("linking it again gives\n{}", text())) }
    }

    fn render(&self, diagnostic: &Diagnostic) -> String {
        let labels = diagnostic.labels.iter().map(|label| {
            let object = self.linker.objects().nth(label.place.object).unwrap();
            let line = object.line_column(&label.place.at).map(|at| format!(":{}", at.line)).unwrap_or_default();
            format!("\n  {}{line} {}", object.name, label.message)
        });
        diagnostic.to_string() + &labels.collect::<String>()
    }

    /// The same link with the option of each diagnostic's fix number `offer` set.
    fn fixed(mut self, offer: usize) -> Result<Self, String> {
        for fix in self.diagnostics.iter().filter_map(|diagnostic| diagnostic.fixes().nth(offer)) {
            if let Action::SetFlag { flag, value } = &fix.action {
                self.options.set(flag, value.as_deref())?;
            }
        }
        Ok(link(self.linker, self.options))
    }
}
