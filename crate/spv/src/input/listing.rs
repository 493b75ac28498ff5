//! The listing that `glslang -H` prints. Every number in it is one word, so only names need the grammar.

use super::{Found, Unreadable, place_in};
use crate::asm::lexer::is_blank;
use crate::asm::{opcode_named, pattern::Pattern};
use crate::grammar::{Entry, EnumId, Kind, OpcodeSpec};
use crate::spirv::Op;
use crate::{HEADER_WORDS, Version, limits, suggest::excerpt};

const FIRST_LINE: &str = "// Module Version ";

/// The first listing from byte `from` on.
pub(super) fn find(text: &str, from: usize) -> Option<Found> {
    let mut lines = text[from..].lines().map(trimmed);
    let first = lines.find(|line| is_first_line(line))?;
    let start = place_in(text, first).start;
    let mut listing = Listing { text, rest: &text[start..], words: crate::header(Version::V1_0, 0).into() };
    let read = listing.read();
    let end = place_in(text, listing.rest).start.max(start + first.len());
    Some(Found { bytes: start..end, binary: read.map(|()| bytemuck::cast_slice(&listing.words).into()) })
}

fn is_first_line(line: &str) -> bool {
    line.starts_with("//") && line.replace('\0', "").starts_with(FIRST_LINE)
}

/// Follows a text line by line, to tell which lines continue a string of a listing and so must stay as they are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tracker {
    #[default]
    Outside,
    InListing,
    InString {
        may_have_ended: bool,
    },
}

impl Tracker {
    pub fn step(&mut self, line: &[u8]) {
        let line = trimmed(std::str::from_utf8(line).unwrap_or_default());
        let in_string = |rest: &str| Self::InString { may_have_ended: rest.ends_with('"') };
        *self = match (*self, (*self != Self::Outside).then(|| head(line)).flatten()) {
            (Self::Outside, _) if is_first_line(line) => Self::InListing,
            (Self::InListing | Self::InString { may_have_ended: true }, Some(head)) => {
                let string = head.operands.split_once('"').filter(|_| holds_source(head.spec));
                string.map_or(Self::InListing, |(_, rest)| in_string(rest))
            }
            (Self::InString { .. }, _) if !line.is_empty() => in_string(line),
            (unchanged, _) => unchanged,
        };
    }
}

/// Only these have strings of several lines.
fn holds_source(spec: &OpcodeSpec) -> bool {
    [Op::String, Op::Source, Op::SourceContinued].iter().any(|&op| op as u32 == spec.number)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The first line of `text`, and the rest.
fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, &text[text.len()..]))
}

/// The first field of `text`, and the rest. A name in brackets may hold anything: `14(f(f1;i1;):`, `7(a b)`.
fn split_field(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    let after_digits = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let end = if after_digits.len() < text.len() && after_digits.starts_with('(') {
        let ends_name =
            |&at: &usize| text[at..].chars().next().is_none_or(|next| next == ':' || next == ',' || is_blank(next));
        text.match_indices(')').map(|(at, _)| at + 1).find(ends_name)
    } else {
        text.find(|letter| letter == ':' || is_blank(letter))
    };
    let end = end.unwrap_or(text.len());
    text.split_at(end + usize::from(text[end..].starts_with([':', ','])))
}

/// As [`split_field`], for the three decorations that glslang writes with spaces.
fn split_spaced_name(text: &str) -> Option<(&str, &str)> {
    let after =
        |name: &str| name.split(' ').try_fold(text, |rest, word| rest.trim_start_matches(is_blank).strip_prefix(word));
    let rest = ["Linkage Attributes", "FP Rounding Mode", "FP Fast Math Mode"].into_iter().find_map(after)?;
    Some(text.split_at(text.len() - rest.len()))
}

fn number(field: &str) -> Option<u32> {
    let digits = field.trim_end_matches([':', ',']);
    digits.split_once('(').map_or(digits, |(digits, _)| digits).parse().ok()
}

/// What stands before an instruction's operands.
struct Head<'a> {
    result: Option<u32>,
    ty: Option<u32>,
    spec: &'static OpcodeSpec,
    operands: &'a str,
}

fn head(line: &str) -> Option<Head<'_>> {
    let (mut field, mut rest) = split_field(line);
    let mut take = |is_result| {
        let value = number(field).filter(|_| field.ends_with(':') == is_result)?;
        (field, rest) = split_field(rest);
        Some(value)
    };
    let (result, ty) = (take(true), take(false));
    let name = format!("Op{}", excerpt(field));
    let spec = opcode_named(&name).or_else(|| opcode_named(without_vendor(&name)))?;
    let has = |kind| spec.operands.iter().any(|operand| operand.kind == kind);
    (has(Kind::Result) == result.is_some() && has(Kind::ResultType) == ty.is_some()).then_some(Head {
        result,
        ty,
        spec,
        operands: rest,
    })
}

fn without_vendor(name: &str) -> &str {
    ["KHR", "EXT", "NV", "AMD", "GOOGLE"].iter().find_map(|vendor| name.strip_suffix(vendor)).unwrap_or(name)
}

/// glslang keeps its own names, some with their kind before them or another vendor after them.
fn enumerant(kind: EnumId, name: &str) -> Option<&'static Entry> {
    let name = name.strip_prefix(kind.spec().name).unwrap_or(name);
    let is_alike =
        |entry: &&Entry| entry.names().any(|known| without_vendor(known).eq_ignore_ascii_case(without_vendor(name)));
    kind.named(name).or_else(|| kind.spec().values.iter().find(is_alike))
}

struct Listing<'a> {
    text: &'a str,
    /// From the start of the next line.
    rest: &'a str,
    words: Vec<u32>,
}

impl<'a> Listing<'a> {
    fn unreadable<T>(&self, part: &str, why: &str) -> Result<T, Unreadable> {
        Err((place_in(self.text, part), format!("{why} `{}` in the glslang listing", excerpt(part))))
    }

    fn read(&mut self) -> Result<(), Unreadable> {
        let (mut start, mut is_complete) = (None, false);
        while !self.rest.is_empty() {
            let (line, after) = split_line(self.rest);
            let line = trimmed(line);
            let is_prose = |head: &Head| {
                is_complete
                    && head.result.is_none()
                    && head.spec.number != Op::Line as u32
                    && head.spec.number != Op::NoLine as u32
            };
            match head(line).filter(|head| !is_prose(head)) {
                Some(head) => {
                    (start, is_complete) = (Some(self.words.len()), head.spec.number == Op::FunctionEnd as u32);
                    self.rest = after;
                    self.instruction(head)?;
                }
                None if line.is_empty() || start.is_none() && self.header_line(line) => self.rest = after,
                None if line.starts_with("case ") || line.starts_with("Type ") && line.contains(", member ") => {
                    let fields = line.split(is_blank).filter_map(number);
                    self.words.extend(fields);
                    self.rest = after;
                }
                None if is_complete && !line.contains(" Function ") || line.starts_with(['`', '~']) => break,
                None => return self.unreadable(line, "cannot read the line"),
            }
            if let Some(start) = start {
                let len = self.words.len() - start;
                if len > limits::MAX_INSTRUCTION_WORDS {
                    return self.unreadable(line, "too many operands at");
                }
                self.words[start] = (len as u32) << 16 | self.words[start] & 0xffff;
            }
        }
        Ok(())
    }

    fn header_line(&mut self, line: &str) -> bool {
        const FIELDS: [(&str, u32); HEADER_WORDS - 2] =
            [(FIRST_LINE, 16), ("// Generated by (magic number): ", 16), (" are bound by ", 10)];
        let line = line.replace('\0', "");
        for (word, (label, radix)) in self.words[1..].iter_mut().zip(FIELDS) {
            *word =
                line.split_once(label).and_then(|(_, digits)| u32::from_str_radix(digits, radix).ok()).unwrap_or(*word);
        }
        line.starts_with("//")
    }

    fn instruction(&mut self, Head { result, ty, spec, mut operands }: Head<'a>) -> Result<(), Unreadable> {
        self.words.push(spec.number);
        self.words.extend(ty.into_iter().chain(result));
        let mut pattern = Pattern::default();
        pattern.expect(&spec.operands[ty.iter().chain(&result).count()..]);
        if spec.number == Op::TypeImage as u32 {
            operands = self.image(operands)?;
            pattern.clear();
            pattern.expect(&spec.operands[7..]);
        }
        loop {
            operands = operands.trim_start_matches(is_blank);
            if operands.is_empty() {
                return Ok(());
            }
            let expected = pattern.next().map(|operand| operand.kind);
            operands = match expected {
                _ if operands.starts_with('"') => self.string(operands, spec)?,
                Some(Kind::Enum(kind)) => self.enumerants(kind, operands, &mut pattern)?,
                _ => {
                    let (field, rest) = split_field(operands);
                    let Some(value) = number(field) else { return self.unreadable(field, "expected a number, found") };
                    self.words.push(value);
                    rest
                }
            };
        }
    }

    /// An enumerant, or the names of a mask with spaces between them.
    fn enumerants(&mut self, kind: EnumId, text: &'a str, pattern: &mut Pattern) -> Result<&'a str, Unreadable> {
        let (field, mut rest) = split_spaced_name(text).unwrap_or_else(|| split_field(text));
        let Some(mut value) = enumerant(kind, &field.replace(is_blank, "")).map(|entry| entry.number).or(number(field))
        else {
            return self.unreadable(field, &format!("unknown {}", kind.spec().name));
        };
        while let Some(entry) = enumerant(kind, split_field(rest).0)
            .filter(|entry| kind.spec().is_mask && value != 0 && entry.number > value)
        {
            (value, rest) = (value | entry.number, split_field(rest).1);
        }
        self.words.push(value);
        pattern.expect_parameters(kind, value);
        Ok(rest)
    }

    /// `7(float) 2D depth array multi-sampled sampled format:`, up to the format's name.
    fn image(&mut self, text: &'a str) -> Result<&'a str, Unreadable> {
        let (ty, rest) = split_field(text);
        let (dim, rest) = split_field(rest);
        let (Some(ty), Some(dim), Some((flags, rest))) =
            (number(ty), enumerant(EnumId::DIM, dim), rest.split_once("format:"))
        else {
            return self.unreadable(trimmed(text), "cannot read the image type");
        };
        let has = |flag| u32::from(flags.split(is_blank).any(|word| word == flag));
        let sampled = has("sampled") + 2 * has("nonsampled");
        self.words.extend([ty, dim.number, has("depth"), has("array"), has("multi-sampled"), sampled]);
        Ok(rest)
    }

    /// Nothing in a string is escaped. It ends at the last quote of a line that an instruction follows.
    fn string(&mut self, text: &'a str, spec: &OpcodeSpec) -> Result<&'a str, Unreadable> {
        let start = place_in(self.text, text).start + 1;
        let mut line = &text[1..];

        let end = loop {
            let next = self.rest.lines().map(trimmed).take(2).find(|line| !line.is_empty());
            let is_last = || line.ends_with('"') && next.is_none_or(|next| head(next).is_some());
            match if holds_source(spec) {
                is_last().then(|| line.len() - 1)
            } else {
                line.find("\"  \"").or(line.rfind('"'))
            } {
                Some(end) => break end,
                None if self.rest.is_empty() => return self.unreadable(text, "no closing quote for"),
                None => (line, self.rest) = split_line(self.rest),
            }
            line = line.trim_end_matches(is_blank);
        };
        let string = self.text[start..place_in(self.text, line).start + end].replace('\0', "");
        self.words.extend(crate::string_words(string.as_bytes()));
        Ok(&line[end + 1..])
    }
}
