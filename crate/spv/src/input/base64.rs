//! Base64 in either alphabet, on one line or wrapped.

use super::{Found, place_in};
use crate::asm::lexer::is_blank;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// Tools wrap at 64 or 76 letters; a much longer line is the whole text.
const LONGEST_WRAPPED: usize = 200;

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/' | '-' | '_')
}

/// The first base64 text from byte `from` on.
pub(super) fn find(text: &str, from: usize) -> Option<Found> {
    // The magic number and the version's first byte, in each byte order.
    let starts_module = |run: &&str| run.starts_with("AwIjBw") || run.starts_with("ByMCAw");
    let first = text[from..].split(|letter| !is_letter(letter)).find(starts_module)?;
    let (mut letters, mut bytes, mut width) = (first.to_owned(), place_in(text, first), first.len());
    while let Some(run) = next_line(&text[bytes.end..]).filter(|_| width <= LONGEST_WRAPPED && width >= first.len()) {
        letters.push_str(run);
        (bytes.end, width) = (place_in(text, run).end, run.len());
    }
    let binary = STANDARD_NO_PAD.decode(letters.replace('-', "+").replace('_', "/"));
    let binary = binary.map_err(|_| (bytes.end..bytes.end, "the base64 text is cut off or damaged".into()));
    Some(Found { bytes, binary })
}

/// The letters of the next line, if `rest` starts at a line's end and that next line holds nothing else.
fn next_line(rest: &str) -> Option<&str> {
    let is_margin = |letter| letter != '\n' && (is_blank(letter) || letter == '"');
    let line = rest.trim_start_matches(is_margin).strip_prefix('\n')?.trim_start_matches(is_margin);
    let after = line.trim_start_matches(is_letter);
    let is_alone = !after.trim_start_matches(is_margin).starts_with(char::is_alphanumeric);
    (is_alone && after.len() < line.len() && !line.starts_with("-----")).then(|| &line[..line.len() - after.len()])
}
