//! Test inputs: those in `tests/data`, and the optional corpus beside the checkout.

use crate::oracle;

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

/// A folder of outside files, such as `corpus` or `grammar`, in `../shared`. A test that calls this is marked `#[ignore]`.
pub fn shared(folder: &str) -> PathBuf {
    let path = root().join("../shared").join(folder);
    assert!(path.is_dir(), "this test needs ../shared/{folder}");
    path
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

/// Every module of `../shared/corpus`, as a binary.
pub fn corpus() -> &'static [Input] {
    static CORPUS: OnceLock<Vec<Input>> = OnceLock::new();
    CORPUS.get_or_init(|| {
        let folders = files_in(shared("corpus")).into_iter().filter(|path| path.is_dir());
        let modules: Vec<_> = folders.flat_map(files_in).map(Input::load).collect();
        assert!(!modules.is_empty(), "../shared/corpus holds no module");
        modules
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
