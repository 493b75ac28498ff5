//! Arrays of words or bytes, as C, C++, Rust, Java, Zig and JavaScript write them, with or without their brackets.

use super::{Found, place_in};
use crate::asm::lexer::is_blank;
use crate::number::strip_hex_prefix;
use crate::spirv::MAGIC_NUMBER;
use crate::suggest::excerpt;

/// The first array from byte `from` on.
pub(super) fn find(text: &str, from: usize) -> Option<Found> {
    let (mut items, mut before) = (Items(&text[from..]), "");
    loop {
        let array = items.clone();
        let first = items.next()?;
        if let Some(unit) = value(first).and_then(|_| unit_of_header(array.clone())) {
            return Some(read(text, array, unit, matches!(before, "{" | "[" | "(")));
        }
        before = first;
    }
}

/// The bytes in each number, if the numbers start with the magic number and a version, in either byte order.
fn unit_of_header(items: Items) -> Option<usize> {
    let mut values = items.map_while(value);
    match values.next()? as u32 {
        MAGIC_NUMBER => values.next().filter(|version| version & !0xff00 == 0x1_0000).map(|_| 4),
        first if first == MAGIC_NUMBER.swap_bytes() => {
            values.next().filter(|version| version & 0xffff == 0x100).map(|_| 4)
        }
        3 => values.take(4).eq([2, 0x23, 7, 0]).then_some(1),
        7 => values.take(4).eq([0x23, 2, 3, 0]).then_some(1),
        _ => None,
    }
}

fn read(text: &str, mut items: Items, unit: usize, is_bracketed: bool) -> Found {
    let start = items.clone().next().map_or(0, |first| place_in(text, first).start);
    let (mut binary, mut end) = (Vec::new(), start);
    let failure = |place: std::ops::Range<usize>, why| Found { bytes: start..place.end, binary: Err((place, why)) };
    while let Some(item) = items.next() {
        let place = place_in(text, item);
        let is_on_new_line = text[end..place.start].contains('\n');
        match value(item) {
            Some(value) if (-(1 << (8 * unit - 1))..1 << (8 * unit)).contains(&value) => {
                binary.extend_from_slice(&value.to_le_bytes()[..unit]);
            }
            Some(_) => return failure(place, format!("`{}` does not fit in {} bits", excerpt(item), 8 * unit)),
            None if matches!(item, "}" | "]" | ")" | ";" | "\"" | "'") => {
                return Found { bytes: start..end, binary: Ok(binary) };
            }
            // Without brackets, prose may follow on a line of its own.
            None if !is_bracketed && is_on_new_line && !item.starts_with(['0', '.', '…']) && !resumes(&items) => {
                break;
            }
            None => return failure(place, format!("expected a number in the array, found `{}`", excerpt(item))),
        }
        end = place.end;
    }
    match is_bracketed {
        true => failure(end..end, "the array is cut off: it has no closing bracket".into()),
        false => Found { bytes: start..end, binary: Ok(binary) },
    }
}

/// Whether numbers soon go on that start no other module, so that the text before them is damage and not prose.
fn resumes(items: &Items) -> bool {
    const LOOKAHEAD: usize = 16;
    let mut items = items.clone();
    for _ in 0..LOOKAHEAD {
        if items.clone().take(3).filter(|item| item.starts_with("0x")).count() == 3 {
            return unit_of_header(items).is_none();
        }
        items.next();
    }
    false
}

/// An integer literal with any separators and type suffix.
fn value(item: &str) -> Option<i64> {
    let unsigned = item.strip_prefix('-').unwrap_or(item);
    let (literal, radix) = match strip_hex_prefix(unsigned) {
        Some(digits) => (digits, 16),
        None => (unsigned, 10),
    };
    let digits = &literal
        [..literal.find(|letter: char| !letter.is_digit(radix) && !"_'".contains(letter)).unwrap_or(literal.len())];
    let is_suffix = ["", "u", "l", "ul", "lu", "u8", "u32", "i8", "i32"]
        .iter()
        .any(|suffix| suffix.eq_ignore_ascii_case(&literal[digits.len()..]));
    if !is_suffix || !digits.starts_with(|letter: char| letter.is_digit(radix)) {
        return None;
    }
    let digits = digits.chars().filter_map(|digit| digit.to_digit(radix));
    let magnitude = digits.fold(0, |value: i64, digit| value.saturating_mul(radix.into()).saturating_add(digit.into()));
    Some(if item.starts_with('-') { -magnitude } else { magnitude })
}

/// The words and punctuation of source code, without its comments and commas.
#[derive(Clone)]
struct Items<'a>(&'a str);

impl<'a> Iterator for Items<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.0.trim_start_matches(|letter| letter == ',' || is_blank(letter));
            let after = |end: &str| rest[1..].split_once(end).map_or("", |(_, after)| after);
            self.0 = match rest.as_bytes() {
                [b'/', b'/', ..] | [b'#', b' ', ..] => after("\n"),
                [b'/', b'*', ..] => after("*/"),
                // A macro's line continues.
                [b'\\', b'\n' | 0, ..] => &rest[1..],
                _ => {
                    let item;
                    (item, self.0) = rest.split_at(item_len(rest)?);
                    return Some(item);
                }
            };
        }
    }
}

fn item_len(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let also_continues = match first {
        '0'..='9' | '-' => "_'",
        // A path such as `shaders/*.spv` opens no comment.
        'a'..='z' | 'A'..='Z' | '_' => "_/*",
        _ => return Some(first.len_utf8()),
    };
    let ends = |letter: char| !letter.is_ascii_alphanumeric() && !also_continues.contains(letter);
    Some(text[1..].find(ends).map_or(text.len(), |at| at + 1))
}
