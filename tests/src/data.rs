//! Test inputs: those in `tests/data`, and the optional corpus beside the checkout.

use crate::oracle;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A path under `tests/data`.
pub fn data(path: impl AsRef<Path>) -> PathBuf {
    root().join("tests/data").join(path)
}

pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The entries of a folder, sorted.
pub fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.as_ref().display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A folder of Khronos's files (`corpus` or `grammar`) in `../shared`. Says so when it is absent.
pub fn shared(folder: &str) -> Option<PathBuf> {
    let path = root().join("../shared").join(folder);
    if !path.is_dir() {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        #[expect(clippy::explicit_write, reason = "the test harness would swallow `eprintln!`")]
        writeln!(std::io::stderr(), "NOT RUN IN FULL: {test} needs ../shared/{folder}, which is absent").unwrap();
    }
    path.is_dir().then_some(path)
}

/// A binary module, with the file that it came from.
#[derive(Clone, Debug)]
pub struct Input {
    /// The file's name, without its folder.
    pub name: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a binary, or assembles a `.spvasm` file with `spirv-as`.
    pub fn load(path: PathBuf) -> Self {
        let mut bytes = read(&path);
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if name.ends_with(".spvasm") {
            bytes = oracle::assemble(&bytes, &["--preserve-numeric-ids"]).unwrap_or_else(|why| panic!("{name}: {why}"));
        }
        Self { name, path, bytes }
    }
}

/// Every module of `../shared/corpus`, as a binary. Empty, and says so, when the folder is absent.
pub fn corpus() -> &'static [Input] {
    static CORPUS: OnceLock<Vec<Input>> = OnceLock::new();
    let Some(folder) = shared("corpus") else { return &[] };
    CORPUS.get_or_init(|| {
        files_in(folder).into_iter().filter(|path| path.is_dir()).flat_map(files_in).map(Input::load).collect()
    })
}

/// Objects from a real compiler that link together: a row of `objects/sets.tsv`.
#[derive(Clone, Debug)]
pub struct Set {
    pub name: String,
    /// For `spirv-val --target-env`.
    pub env: String,
    /// In link order.
    pub objects: Vec<Input>,
}

impl Set {
    pub fn named(name: &str) -> Self {
        sets().into_iter().find(|set| set.name == name).unwrap_or_else(|| panic!("no set {name}"))
    }

    pub fn folder(&self) -> PathBuf {
        data("objects").join(&self.name)
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.objects.iter().map(|object| object.path.as_path()).collect()
    }
}

pub fn sets() -> Vec<Set> {
    let table = String::from_utf8(read(data("objects/sets.tsv"))).unwrap();
    let parse = |row: &str| {
        let [name, env, objects] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
        let load = |object| Input::load(data(format!("objects/{name}/{object}.spv")));
        Set { name: name.into(), env: env.into(), objects: objects.split(' ').map(load).collect() }
    };
    table.lines().filter(|row| !row.starts_with('#')).map(parse).collect()
}
