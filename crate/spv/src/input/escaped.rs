//! A binary as a string literal with escapes, as C and Python write one: `b"\x03\x02#\x07…"`.

use super::{Found, is_binary, place_in};
use crate::asm::lexer::is_blank;

/// The first such string from byte `from` on. Literals that follow each other are one string.
pub(super) fn find(text: &str, from: usize) -> Option<Found> {
    let holds_module = |&start: &usize| is_binary(&Bytes::new(&text[start..]).take(4).collect::<Vec<_>>());
    let quotes = memchr::memchr2_iter(b'"', b'\'', &text.as_bytes()[from..]).map(|at| from + at);
    let start = quotes.filter(|&at| text[at + 1..].starts_with('\\')).find(holds_module)?;
    let mut bytes = Bytes::new(&text[start..]);
    let binary = bytes.by_ref().collect();
    let end = place_in(text, bytes.rest).start;
    let damaged = || (end..end, "the string is cut off, or has an unknown escape, here".into());
    Some(Found { bytes: start..end, binary: bytes.is_closed.then_some(binary).ok_or_else(damaged) })
}

struct Bytes<'a> {
    quote: char,
    rest: &'a str,
    is_closed: bool,
}

impl<'a> Bytes<'a> {
    /// `text` starts with a quote.
    fn new(text: &'a str) -> Self {
        Self { quote: text.as_bytes()[0].into(), rest: &text[1..], is_closed: false }
    }
}

impl Iterator for Bytes<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        while let Some(after) = self.rest.strip_prefix(self.quote) {
            let next = after.trim_start_matches(is_blank).trim_start_matches('b').strip_prefix(self.quote);
            self.is_closed = next.is_none();
            self.rest = next?;
        }
        let digits = |from: usize, most: usize, radix: u32| {
            let len = self.rest[from..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            Some((u8::from_str_radix(&self.rest[from..from + len], radix).ok()?, from + len))
        };
        let (byte, len) = match *self.rest.as_bytes() {
            [b'\\', b'x', ..] => digits(2, 2, 16)?,

            [b'\\', b'0'..=b'7', ..] => digits(1, 3, 8)?,
            [b'\\', same @ (b'\\' | b'"' | b'\'' | b'?'), ..] => (same, 2),
            [b'\\', letter, ..] => (7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8, 2),
            [plain @ b' '..=b'~', ..] => (plain, 1),
            _ => return None,
        };
        self.rest = &self.rest[len..];
        Some(byte)
    }
}
