//! The small types that several answers share.

use serde::Serialize;
use spvld_spv::Id;

/// Some rows of a list, and the length of all of it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Excerpt<T> {
    pub rows: Vec<T>,
    pub total: usize,
}

impl<T> Excerpt<T> {
    pub(crate) fn window<S>(all: &[S], start: usize, count: usize, row: impl FnMut(&S) -> T) -> Self {
        Self { rows: all.iter().skip(start).take(count).map(row).collect(), total: all.len() }
    }
}

/// An ID as one input has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct InputId {
    pub object: usize,
    pub id: Id,
}

impl From<InputId> for spvld_link::InputId {
    fn from(InputId { object, id }: InputId) -> Self {
        (object, id)
    }
}

/// The user's text on one line, cut off after about `bytes`.
pub(crate) fn clipped(text: &str, bytes: usize) -> String {
    let end = text.floor_char_boundary(bytes);
    spvld_spv::printable(&text[..end]) + if end < text.len() { "…" } else { "" }
}

/// A message without the middle of each line that a long name has blown up. A thousand messages may quote one name.
pub fn abridged(message: &str) -> String {
    const END_BYTES: usize = 500;
    let abridge = |line: &str| match line.len().checked_sub(2 * END_BYTES) {
        Some(excess @ 1..) => {
            let (head, tail) = (line.floor_char_boundary(END_BYTES), line.floor_char_boundary(END_BYTES + excess));
            format!("{}…{}", &line[..head], &line[tail..])
        }
        _ => line.to_owned(),
    };
    message.split_inclusive('\n').map(abridge).collect()
}

/// The first `most`, and then a count of the rest.
pub(crate) fn first_few<T>(mut all: impl Iterator<Item = T>, most: usize, spell: impl Fn(T) -> String) -> Vec<String> {
    let mut shown: Vec<_> = all.by_ref().take(most).map(spell).collect();
    match all.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown
}

/// Whether `text` holds `lowercase`, in any ASCII case.
pub(crate) fn mentions(text: &str, lowercase: &str) -> bool {
    lowercase.is_empty()
        || text.as_bytes().windows(lowercase.len()).any(|part| part.eq_ignore_ascii_case(lowercase.as_bytes()))
}
