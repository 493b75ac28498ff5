//! The inputs and options of a link, as users keep them and pass them on.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use spvld_spv::Object;
use spvld_spv::limits::{MAX_INPUT_BYTES, MAX_OBJECTS};

/// What this release writes as [`Project::made_by`].
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the inputs are past the limit of {} MiB or {MAX_OBJECTS} objects", MAX_INPUT_BYTES >> 20)]
pub struct TooLarge;

/// Everything that a link or a repro zip holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Project {
    /// The version of spvld.
    pub made_by: String,
    pub inputs: Vec<Input>,
    /// Link options as on the command line, each in one piece: `--no-gc`, `--keep=shade`.
    pub flags: Vec<String>,
    /// The page's view and selection, in the page's own words. Empty for its defaults.
    pub view: String,
    pub selection: String,
}

/// A file, byte for byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Input {
    pub name: String,
    #[serde(with = "serde_bytes")]
    #[cfg_attr(feature = "wasm", tsify(type = "Uint8Array<ArrayBuffer>"))]
    pub bytes: Vec<u8>,
    /// An input that is switched off stays out of the link.
    pub enabled: bool,
}

/// File systems take 255 bytes; the rest is for the number that tells namesakes apart.
const MAX_NAME_BYTES: usize = 240;

impl Project {
    pub fn new(inputs: Vec<Input>, flags: Vec<String>) -> Self {
        Self { made_by: VERSION.into(), inputs, flags, ..Self::default() }
    }

    /// The modules of each input that is switched on. Inputs may be archives, so their total is checked as they are read.
    pub fn read(&self) -> Result<Vec<(&Input, Vec<Object>)>, TooLarge> {
        let (mut all, mut bytes, mut count) = (Vec::new(), 0, 0);
        for input in self.inputs.iter().filter(|input| input.enabled) {
            let objects = spvld_spv::input::read(&input.name, &input.bytes);
            (bytes, count) = (bytes + size(&objects), count + objects.len());
            if bytes > MAX_INPUT_BYTES || count > MAX_OBJECTS {
                return Err(TooLarge);
            }
            all.push((input, objects));
        }
        Ok(all)
    }

    pub fn objects(&self) -> Result<Vec<Object>, TooLarge> {
        Ok(self.read()?.into_iter().flat_map(|(_, objects)| objects).collect())
    }

    /// Takes out the flags that are no link options. They end up in commands that people run, so nothing else may stay.
    pub fn take_unknown_flags(&mut self, is_option: impl Fn(&str) -> bool) -> Vec<String> {
        self.flags.extract_if(.., |flag| !is_option(flag)).collect()
    }

    /// For each input, a name of its own that is safe to create in one folder: the input's name wherever that is.
    pub fn file_names(&self) -> Vec<String> {
        // In lower case, as some file systems compare; each with the last number that a namesake took.
        let mut taken = HashMap::new();
        let name_for = |input: &Input| {
            let plain = plain_name(&input.name);
            let (stem, extension) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
            let mut name = plain.clone();
            while taken.contains_key(&name.to_lowercase()) {
                let number = taken.entry(plain.to_lowercase()).or_insert(1);
                *number += 1;
                name = format!("{stem}-{number}{extension}");
            }
            taken.insert(name.to_lowercase(), 1);
            name
        };
        self.inputs.iter().map(name_for).collect()
    }

    /// The flags as they read once the inputs are called `names`.
    pub fn flags_for(&self, names: &[String]) -> Vec<String> {
        const PREFIXES: [&str; 2] = ["--rename-entry=", "--import="];
        // A flag may name an input by the end of its path. Of several, the first with the very name counts.
        let mut renamed = HashMap::new();
        for (Input { name: old, .. }, new) in self.inputs.iter().zip(names).rev() {
            renamed.extend(old.rmatch_indices(['/', '\\']).take(8).map(|(at, _)| (&old[at + 1..], new)));
        }
        renamed.extend(self.inputs.iter().map(|input| input.name.as_str()).zip(names).rev());
        let follow = |flag: &str| {
            let (prefix, value) = PREFIXES.into_iter().find_map(|prefix| Some((prefix, flag.strip_prefix(prefix)?)))?;
            let mut splits = value.rmatch_indices(':').take(8).map(|(at, _)| value.split_at(at));
            splits.find_map(|(file, rest)| Some(format!("{prefix}{}{rest}", renamed.get(file)?)))
        };
        self.flags.iter().map(|flag| follow(flag).unwrap_or_else(|| flag.clone())).collect()
    }

    /// Gives the inputs their [`file_names`](Self::file_names), which drops the folders that they came from.
    pub fn use_file_names(&mut self) {
        let names = self.file_names();
        self.flags = self.flags_for(&names);
        self.inputs.iter_mut().zip(names).for_each(|(input, name)| input.name = name);
    }
}

/// The bytes of their words or of their text, whichever is more.
fn size(objects: &[Object]) -> usize {
    let mut texts: Vec<_> = objects.iter().filter_map(|object| Some(object.source.as_ref()?.text.as_str())).collect();
    // The modules of one paste share its text.
    texts.dedup_by_key(|text| text.as_ptr());
    let words: usize = objects.iter().map(|object| object.module.bytes().len()).sum();
    words.max(texts.iter().map(|text| text.len()).sum())
}

/// The last part of a path, as a name that is neither hidden nor special on Unix or Windows.
fn plain_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut name = last.replace(|c: char| c.is_control() || ":*?\"<>|".contains(c), "_");
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    name.truncate(name.trim_end_matches(['.', ' ']).len());
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = matches!(stem.as_bytes(), b"CON" | b"PRN" | b"AUX" | b"NUL")
        || matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    if stem.is_empty() || is_device {
        name.insert_str(0, "input_");
    }
    name
}
