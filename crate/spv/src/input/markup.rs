//! Blanks out what editors, web pages and bug trackers put around a line. No byte moves, so places stay true.

use super::listing::Tracker;
use crate::asm::lexer::{Lexer, is_blank};
use std::borrow::Cow;

/// The text as a terminal shows it, if it was captured with the colour codes of `spirv-dis`.
pub(super) fn without_colours(text: Cow<str>) -> String {
    let first = memchr::memchr(0x1b, text.as_bytes());
    if first.is_none_or(|at| text[..at].matches('"').count() % 2 == 1) {
        return text.into_owned();
    }
    let mut pieces = text.split("\x1b[");
    let start = pieces.next();
    let after_code = |piece| str::trim_start_matches(piece, |letter: char| letter.is_ascii_digit() || letter == ';');
    start.into_iter().chain(pieces.map(|piece| after_code(piece).strip_prefix(['m', 'K']).unwrap_or(piece))).collect()
}

/// Undoes changes that reach into strings too: CRLF line ends, and spaces made non-breaking.
///
/// Either is undone only if the text has it outside its strings, since a string may truly hold them.
pub(super) fn with_plain_spacing(original: &str) -> Cow<'_, str> {
    let mut text = Cow::from(original);
    match original.find('\n') {
        Some(end) if original[..end].ends_with('\r') => text = text.replace("\r\n", "\0\n").into(),
        None if original.contains('\r') => text = text.replace('\r', "\n").into(),
        _ => {}
    }
    if memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes()).is_some() && is_spaced_by_nbsp(&text) {
        text = text.replace('\u{a0}', " \0").into();
    }
    text
}

fn is_spaced_by_nbsp(text: &str) -> bool {
    let mut from = 0;
    Lexer::new(text, 0..text.len()).any(|token| {
        let gap = &text[std::mem::replace(&mut from, token.end)..token.start];
        gap.rsplit('\n').next().is_some_and(|spaces| spaces.contains('\u{a0}'))
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LineKind {
    Blank,
    Comment,
    Instruction,
    /// The next line of a string.
    Continuation,
    Fence,
    Other,
}

/// What wraps the lines of the current instruction.
#[derive(Clone, Copy, Default)]
struct Wrapping {
    quote_depth: usize,
    is_numbered: bool,
    in_backticks: bool,
}

/// Reads a text line by line.
#[derive(Default)]
pub(super) struct Unwrapper {
    wrapping: Wrapping,
    in_string: bool,
    listing: Tracker,
    /// Of the fence that is open, which Markdown takes off every line inside.
    fence_indent: Option<usize>,
}

fn is_space(byte: &u8) -> bool {
    *byte <= b' '
}

/// The index of the first byte from `from` on that is not `skipped`.
fn skip(line: &[u8], from: usize, skipped: impl Fn(&u8) -> bool) -> usize {
    from + line[from..].iter().take_while(|&byte| skipped(byte)).count()
}

fn kind_of(content: &[u8]) -> LineKind {
    match content.utf8_chunks().next().map_or("", |chunk| chunk.valid()).trim_start_matches(is_blank).as_bytes() {
        [] => LineKind::Blank,
        [b';', ..] => LineKind::Comment,
        [b'%', ..] | [b'O', b'p', b'A'..=b'Z', ..] | [b'!', b'0'..=b'9', ..] => LineKind::Instruction,
        _ => LineKind::Other,
    }
}

fn is_assembly(content: &[u8]) -> bool {
    matches!(kind_of(content), LineKind::Comment | LineKind::Instruction)
}

/// Blanks `suffix` if the line ends with it.
fn blank_suffix(line: &mut [u8], suffix: &[u8]) -> bool {
    let end = line.len() - line.iter().rev().take_while(|&byte| is_space(byte)).count();
    let has_it = line[..end].ends_with(suffix);
    if has_it {
        line[end - suffix.len()..].fill(0);
    }
    has_it
}

impl Unwrapper {
    pub fn is_fenced(&self) -> bool {
        self.fence_indent.is_some()
    }

    /// `line` is without its line feed.
    pub fn unwrap(&mut self, line: &mut [u8], follows_instruction: bool) -> LineKind {
        if matches!(self.listing, Tracker::InString { .. }) {
            self.string_line(line);
            self.listing.step(line);
            return LineKind::Other;
        }
        let kind = if self.in_string { self.string_line(line) } else { self.fresh_line(line) };
        if kind == LineKind::Other {
            self.listing.step(line);
        }
        let is_operand = follows_instruction && line.get(skip(line, 0, is_space)) == Some(&b'"');
        if matches!(kind, LineKind::Instruction | LineKind::Continuation) || is_operand {
            self.track_strings(line);
        }
        if kind == LineKind::Instruction && !self.in_string && !line.contains(&b'"') {
            // The end of a span of code that ran over several lines.
            _ = [&b"```"[..], b"`", b"</pre>"].iter().any(|end| blank_suffix(line, end));
        }
        if is_operand { LineKind::Continuation } else { kind }
    }

    fn fresh_line(&mut self, line: &mut [u8]) -> LineKind {
        if line.starts_with("\u{feff}".as_bytes()) {
            line[..3].fill(0);
        }
        let mut at = skip(line, 0, |byte| is_space(byte) || *byte == b'>');
        let quote_depth = line[..at].iter().filter(|&&byte| byte == b'>').count();
        let indent =
            line[..at].iter().rev().take_while(|&&byte| byte == b' ').count().saturating_sub(quote_depth.min(1));
        let after_number = skip(line, skip(line, at, u8::is_ascii_digit), |byte| matches!(byte, b' ' | b':' | b'|'));
        let is_numbered = line.get(at).is_some_and(u8::is_ascii_digit)
            && (is_assembly(&line[after_number..])
                || self.wrapping.is_numbered && line[after_number..].iter().all(is_space));
        if is_numbered {
            at = skip(line, after_number, is_space);
        }
        line[..at].fill(0);
        let content = &mut line[at..];
        let marks = skip(content, 0, |&byte| byte == b'`' || byte == b'~');
        if marks >= 3 && !is_assembly(&content[marks..]) {
            self.fence_indent = if self.is_fenced() { None } else { Some(indent) };
            return LineKind::Fence;
        }
        content[..marks].fill(0);
        let in_backticks = marks > 0 && blank_suffix(content, &b"```"[..marks.min(3)]);
        self.wrapping = Wrapping { quote_depth, is_numbered, in_backticks };
        unwrap_source_code(content);
        kind_of(content)
    }

    fn string_line(&mut self, line: &mut [u8]) -> LineKind {
        let one = |line: &[u8], at: usize, wanted: &[u8]| {
            let at = skip(line, at, |&byte| byte == 0);
            at + usize::from(line.get(at).is_some_and(|byte| wanted.contains(byte)))
        };
        let mut at = 0;
        for _ in 0..self.wrapping.quote_depth.min(line.len()) {
            at = one(line, one(line, skip(line, at, is_space), b">"), b" ");
        }
        for _ in 0..self.fence_indent.unwrap_or(0).min(line.len()) {
            at = one(line, at, b" ");
        }
        if self.wrapping.is_numbered {
            at = one(line, one(line, skip(line, skip(line, at, is_space), u8::is_ascii_digit), b":|"), b" \t");
        }
        if self.wrapping.in_backticks && line.get(at) == Some(&b'`') {
            at += 1;
            blank_suffix(&mut line[at..], b"`");
        }
        line[..at].fill(0);
        LineKind::Continuation
    }

    fn track_strings(&mut self, line: &[u8]) {
        let mut bytes = line.iter();
        while let Some(byte) = bytes.next() {
            match (byte, self.in_string) {
                (b'"', _) => self.in_string = !self.in_string,
                (b'\\', true) => _ = bytes.next(),
                (b';', false) => return,
                _ => {}
            }
        }
    }
}

/// Assembly as tests hold it: in a C++ raw string, or as one C string a line.
fn unwrap_source_code(line: &mut [u8]) {
    if let Some(at) =
        memchr::memmem::find(line, b"R\"(").filter(|&at| !is_assembly(line) && is_assembly(&line[at + 3..]))
    {
        line[..at + 3].fill(0);
    }
    if line.iter().filter(|&&byte| byte == b'"').count() == 1 && is_assembly(line) {
        blank_suffix(line, b")\";");
    }
    let is_c_string = line.first() == Some(&b'"') && (is_assembly(&line[1..]) || line[1..].starts_with(b"\\n\""));
    if is_c_string && [&b"\\n\""[..], b"\\n\";", b"\\n\","].iter().any(|end| blank_suffix(line, end)) {
        line[0] = 0;
        let mut at = 0;
        while let Some(length) = line.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
            at += length + 2;
            if matches!(line.get(at - 1), Some(b'"' | b'\\')) {
                line[at - 2] = 0;
            }
        }
    }
}
