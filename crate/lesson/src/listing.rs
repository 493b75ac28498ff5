//! A module's disassembly, searched with patterns.

use spvld_spv::{Object, dis};

/// The lines of a disassembly, with no indent and with the names that were typed.
#[derive(Debug, Default)]
pub struct Listing(String);

impl Listing {
    pub fn of(object: &Object) -> Self {
        Self(dis::disassemble(object, dis::Options { no_indent: true, ..dis::Options::default() }))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// How often `pattern` matches whole lines. In it, `*` is any text and ` / ` separates consecutive lines.
    pub fn count(&self, pattern: &str) -> usize {
        let (patterns, lines): (Vec<_>, Vec<_>) = (pattern.split(" / ").collect(), self.0.lines().collect());
        let is_match = |lines: &&[&str]| patterns.iter().zip(*lines).all(|(pattern, line)| matches(pattern, line));
        lines.windows(patterns.len()).filter(is_match).count()
    }
}

fn matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == line };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = line.strip_prefix(start).and_then(|line| line.strip_suffix(end));
    between.and_then(|line| middle.split('*').try_fold(line, |line, part| Some(line.split_once(part)?.1))).is_some()
}
