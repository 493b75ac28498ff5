//! Did you mean …?

use crate::{Action, Diagnostic};

/// Longer words are never compared letter by letter.
const LONGEST: usize = 64;

/// The candidate that `typed` most likely stands for, if any is close.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.is_empty() || typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_ascii_lowercase();
    let (allowed, its_letters) = ((typed.len() / 3).min(3), letters(&typed));
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(typed.len()) <= allowed);
    let near = near.filter(|candidate| (letters(candidate) ^ its_letters).count_ones() as usize <= 2 * allowed);
    let scored = near.map(|candidate| (strsim::osa_distance(&typed, &candidate.to_ascii_lowercase()), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, best)| best)
}

/// Which letters occur. An edit changes at most two bits, so this rules out most candidates cheaply.
fn letters(word: &str) -> u64 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64))
}

/// Offers `meant` in place of what stands at the diagnostic's first label.
pub(crate) fn suggesting(mut diagnostic: Diagnostic, meant: Option<&str>) -> Diagnostic {
    let (Some(meant), Some(label)) = (meant, diagnostic.labels.first_mut()) else { return diagnostic };
    label.message = format!("did you mean `{meant}`?");
    let action = Action::Replace { place: label.place.clone(), text: meant.into() };
    diagnostic.fix(format!("write `{meant}`"), action)
}

/// A short, printable piece of the user's text for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String =
        text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// Names are numbered by first mention, so a mistyped one most likely stands for a global or for a neighbour.
/// Looking no further bounds the work when a huge text has a thousand undefined names.
pub(crate) fn likely_ids(typed: u32) -> impl Iterator<Item = u32> {
    const SPAN: u32 = 600;
    (0..SPAN).chain(typed.saturating_sub(SPAN / 2).max(SPAN)..typed.saturating_add(SPAN / 2))
}

/// The `%name` that an undefined one most likely stands for. Names that differ only in digits are no typos.
pub(crate) fn closest_id<'a>(typed: &str, defined: impl Iterator<Item = &'a str>) -> Option<String> {
    let stem = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let meant = closest(typed, defined).filter(|meant| stem(meant) != stem(typed))?;
    Some(format!("%{meant}"))
}
