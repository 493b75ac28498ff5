//! Numbers and lists in messages.

use crate::limits::MAX_NAME_BYTES;
use std::borrow::Cow;

/// A name, cut so that it may be repeated for each use.
pub fn shortened<'a>(name: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let name = name.into();
    if name.len() <= MAX_NAME_BYTES {
        name
    } else {
        format!("{}…", &name[..name.floor_char_boundary(MAX_NAME_BYTES)]).into()
    }
}

/// `1 type`, `2 types`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `items`, and how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 5;
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
