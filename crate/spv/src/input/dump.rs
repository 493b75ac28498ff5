//! Hex dumps: `xxd`, `hexdump`, `od`, `Format-Hex`, debuggers' memory views and bare digits.
//!
//! The magic number on the first line shows how the dump is laid out.

use super::{Found, Unreadable, is_binary, place_in};
use crate::asm::lexer::is_blank;
use crate::number::strip_hex_prefix;
use crate::{limits, suggest::excerpt};

#[derive(Clone, Copy)]
struct Layout {
    has_offsets: bool,
    radix: u32,
    /// The bytes in one little-endian number, or 0 for hex digits that stand in file order.
    unit: usize,
}

const NOTATIONS: [(u32, usize); 9] = [(16, 0), (16, 1), (16, 2), (16, 4), (8, 1), (8, 2), (8, 4), (10, 1), (10, 4)];

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|letter| is_blank(letter) || letter == ',').filter(|field| !field.is_empty())
}

fn offset(field: &str, radix: u32) -> Option<u64> {
    let digits = field.trim_end_matches([':', 'h']);
    u64::from_str_radix(strip_hex_prefix(digits).unwrap_or(digits), radix).ok()
}

impl Layout {
    /// The layout in which `line` starts with the magic number. Bare numbers with `0x`, or in decimal, are an array.
    fn of(line: &str) -> Option<Self> {
        if line.len() < "7230203".len() {
            return None;
        }
        let mut start = Vec::new();
        let first = fields(line).next().filter(|first| first.starts_with(|letter: char| letter.is_ascii_hexdigit()))?;
        let layouts = [false, true].map(|has_offsets| NOTATIONS.map(|(radix, unit)| Self { has_offsets, radix, unit }));
        layouts.into_iter().flatten().find(|layout| {
            let is_dump = match layout.has_offsets {
                true => offset(first, 16).is_some() && !line.contains(','),
                false => layout.radix != 10 && strip_hex_prefix(first).is_none(),
            };
            start.clear();
            let goes_on = |field: &str| {
                layout.push(&field[..field.floor_char_boundary(12)], &mut start) && matches!(start[..], [3 | 7, ..])
            };
            _ = is_dump && layout.data(line).take(4).all(goes_on);
            is_binary(&start)
        })
    }

    fn data(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        // Some viewers put a dash between the two halves of a line.
        fields(line).skip(self.has_offsets.into()).flat_map(|field| field.split('-')).filter(|field| !field.is_empty())
    }

    /// Appends the bytes of `field`, if it is a number.
    fn push(self, field: &str, out: &mut Vec<u8>) -> bool {
        let digits = strip_hex_prefix(field).filter(|_| self.unit > 0 && self.radix == 16).unwrap_or(field);
        if !digits.chars().all(|digit| digit.is_digit(self.radix)) {
            return false;
        }
        if self.unit == 0 {
            let pairs = (0..digits.len() / 2).filter(|_| digits.len().is_multiple_of(2));
            out.extend(pairs.filter_map(|pair| u8::from_str_radix(&digits[2 * pair..][..2], 16).ok()));
            return digits.len().is_multiple_of(2);
        }
        let value = u64::from_str_radix(digits, self.radix).ok().filter(|value| value >> (8 * self.unit) == 0);
        value.inspect(|value| out.extend_from_slice(&value.to_le_bytes()[..self.unit])).is_some()
    }
}

/// The first dump from byte `from` on.
pub(super) fn find(text: &str, from: usize) -> Option<Found> {
    let (first, layout) = text[from..].lines().find_map(|line| Some((line, Layout::of(line)?)))?;
    let start = place_in(text, first).start;

    let mut reader = Reader { text, layout, binary: Vec::new(), row: None, origin: None, is_repeating: false };
    let mut end = start;
    for line in text[start..].lines().filter(|line| fields(line).next().is_some()) {
        match if layout.has_offsets { reader.line_with_offset(line) } else { reader.bare_line(line) } {
            Ok(true) => end = place_in(text, line).end,
            Ok(false) => break,
            Err(why) => return Some(Found { bytes: start..place_in(text, line).end, binary: Err(why) }),
        }
    }
    Some(Found { bytes: start..end.max(start + first.len()), binary: Ok(reader.binary) })
}

/// The shape of a full line, after which a column of text may follow.
#[derive(Clone, Copy)]
struct Row {
    fields: usize,
    bytes: usize,
    /// From the start of its offset to the end of its last number.
    width: usize,
}

struct Reader<'a> {
    text: &'a str,
    layout: Layout,
    binary: Vec<u8>,
    row: Option<Row>,
    /// The first line's offset as written, and the radix of offsets once the second line has shown it.
    origin: Option<(&'a str, Option<u32>)>,
    /// The last line was `*`.
    is_repeating: bool,
}

impl<'a> Reader<'a> {
    fn unreadable<T>(&self, field: &str, why: String) -> Result<T, Unreadable> {
        Err((place_in(self.text, field), why))
    }

    /// Returns false at a line that is no longer part of the dump.
    fn bare_line(&mut self, line: &'a str) -> Result<bool, Unreadable> {
        let before = self.binary.len();
        let first = fields(line).next().unwrap_or(line);
        if first == "*" || first.starts_with(['.', '…']) {
            return self.unreadable(first, "lines are left out of the dump here; `od -v` prints them all".into());
        }
        let bad = self.layout.data(line).find(|field| !self.layout.push(field, &mut self.binary));
        match bad {
            None => Ok(self.binary.len() > before),
            Some(_)
                if self.binary.len() == before
                    && first.contains(|letter: char| !letter.is_ascii_hexdigit())
                    && !first.starts_with('0') =>
            {
                Ok(false)
            }
            Some(field) => self.unreadable(field, format!("expected a number in the dump, found `{}`", excerpt(field))),
        }
    }

    fn line_with_offset(&mut self, line: &'a str) -> Result<bool, Unreadable> {
        let first = fields(line).next().unwrap_or(line);
        if first == "*" {
            self.is_repeating = true;
            return Ok(true);
        }
        let is_elision = first.starts_with(['.', '…']);
        let is_offset =
            offset(first, 16).is_some() && self.origin.is_none_or(|(origin, _)| first.len() >= origin.len());
        if !is_elision && (!is_offset || self.row.is_some() && self.origin.is_some_and(|(origin, _)| origin == first)) {
            return Ok(false);
        }
        self.seek(first, self.layout.data(line).next().is_none())?;
        let (before, left) = (self.binary.len(), place_in(line, first).start);
        let (mut count, mut width) = (0, 0);
        for field in self.layout.data(line) {
            let end = place_in(line, field).end - left;
            if self.row.is_some_and(|row| count == row.fields || end > row.width + 2)
                || !self.layout.push(field, &mut self.binary)
            {
                break;
            }
            (count, width) = (count + 1, end);
        }
        self.row.get_or_insert(Row { fields: count, bytes: self.binary.len() - before, width });
        Ok(true)
    }

    /// Brings the binary to the offset in `field`: a `*` stands for repeated lines, and a last offset is the length.
    fn seek(&mut self, field: &'a str, is_last: bool) -> Result<(), Unreadable> {
        let (Some((origin, known)), Some(row)) = (self.origin, self.row) else {
            self.origin = Some((field, None));
            return Ok(());
        };
        let (len, is_repeating) = (self.binary.len() as u64, std::mem::take(&mut self.is_repeating));
        let fits = |&(_, at): &(u32, u64)| at == len || is_repeating && at > len || is_last && at < len && len - at < 4;
        let radixes = [16, 8, 10].into_iter().filter(|&radix| known.is_none_or(|known| known == radix));
        let mut readings =
            radixes.filter_map(|radix| Some((radix, offset(field, radix)?.checked_sub(offset(origin, radix)?)?)));
        let Some((radix, at)) = readings.find(fits) else {
            return self
                .unreadable(field, format!("the dump has a gap or a damaged line before this one, after {len} bytes"));
        };
        let limit = limits::inflated_bytes(place_in(self.text, field).end - place_in(self.text, origin).start);
        if at > limit as u64 {
            return self.unreadable(field, format!("the dump's repeated lines pass the limit of {limit} bytes"));
        }
        while self.binary.len() < at as usize && row.bytes > 0 {
            self.binary.extend_from_within(self.binary.len().saturating_sub(row.bytes)..);
        }
        self.binary.truncate(at as usize);
        self.origin = Some((origin, Some(radix)));
        Ok(())
    }
}
