//! The comments that stand for a module's header.

use super::lexer::is_blank;
use crate::{Version, grammar::GENERATORS};

#[derive(Default)]
pub(super) struct Header {
    pub version: Option<Version>,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
}

impl Header {
    /// `comments` is the text before the first instruction.
    pub fn read(comments: &str) -> Self {
        let mut header = Self::default();
        for line in comments.lines() {
            let line = line.trim_start_matches(|letter| letter == ';' || is_blank(letter));
            let Some((field, value)) = line.split_once(':') else { continue };
            let value = value.trim_matches(is_blank);
            match field {
                "Version" => header.version = header.version.or(version(value)),
                "Generator" => header.generator = generator(value).unwrap_or(0),
                "Bound" => header.bound = value.parse().unwrap_or(0),
                "Schema" => header.schema = value.parse().unwrap_or(0),
                _ => {}
            }
        }
        header
    }
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.split(is_blank).next()?.split_once('.')?;
    Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
}

/// Such as `Khronos Glslang Reference Front End; 11` or `Unknown(99); 0`.
fn generator(text: &str) -> Option<u32> {
    let (tool, version) = text.rsplit_once(';')?;
    let is_named = |name: &str| name.split(' ').eq(tool.split(is_blank).filter(|word| !word.is_empty()));
    let number = match GENERATORS.iter().find(|(_, name)| is_named(name)) {
        Some(&(number, _)) => number,
        None => tool.strip_prefix("Unknown(")?.strip_suffix(')')?.parse().ok()?,
    };
    Some(u32::from(number) << 16 | u32::from(version.trim_matches(is_blank).parse::<u16>().ok()?))
}
