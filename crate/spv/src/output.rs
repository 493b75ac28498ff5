//! The forms that a module is written in.

use crate::{Object, dis, number::push_hex_word};
use std::{borrow::Cow, str::FromStr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Binary,
    Assembly,
    CArray,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Binary, Self::Assembly, Self::CArray];

    /// As `--emit` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "spv",
            Self::Assembly => "spvasm",
            Self::CArray => "c",
        }
    }

    pub fn extension(self) -> &'static str {
        if self == Self::CArray { "h" } else { self.name() }
    }

    /// The bytes of the file. A C array is named after `file_name`.
    pub fn write<'a>(self, object: &'a Object, file_name: &str) -> Cow<'a, [u8]> {
        match self {
            Self::Binary => object.module.bytes().into(),
            Self::Assembly => dis::disassemble(object, dis::Options::default()).into_bytes().into(),
            Self::CArray => c_array(object.module.words(), file_name).into_bytes().into(),
        }
    }
}

impl FromStr for Form {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|form| form.name() == name);
        found.ok_or_else(|| format!("unknown form `{name}`; use one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// A header for C and C++. The array of `out/blur.frag.h` is `blur_frag_spv`; the suffix keeps it from being a keyword.
pub fn c_array(words: &[u32], file_name: &str) -> String {
    let file = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let parts =
        stem.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty() && *part != "spv");
    let mut name = parts.chain(["spv"]).collect::<Vec<_>>().join("_");
    if name == "spv" || name.starts_with(|letter: char| letter.is_ascii_digit()) {
        name.insert_str(0, "module_");
    }
    let mut text = format!("#include <stdint.h>\n\nstatic const uint32_t {name}[] = {{\n");
    text.reserve(words.len() * 13);
    for row in words.chunks(8) {
        text.push_str("   ");
        for &word in row {
            text.push(' ');
            push_hex_word(&mut text, word);
            text.push(',');
        }
        text.push('\n');
    }
    text + "};\n"
}
