//! Text in a link. Deflate does badly on IDs that count up and on indentation that varies, so both become marks.

use super::streams::{Reader, Streams};
use crate::Error;
use std::io::Write;

const END: u8 = 0;
/// At the start of a line: the spaces that `spirv-dis` would put there.
const INDENT: u8 = 1;
/// `%` and one more than the last result, which it becomes.
const NEXT_RESULT: u8 = 2;
/// `%` and a number at a stored distance from the last result, which it becomes.
const RESULT: u8 = 3;
/// `%` and a number at a stored distance from the last result.
const NEAR: u8 = 4;
/// `%` and a stored number.
const FAR: u8 = 5;
/// `%` and one less than the last result.
const JUST_MADE: u8 = 6;

pub fn suits(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte > JUST_MADE)
}

/// The indentation that puts a line's opcode in column 16.
fn usual_indent(line: &[u8]) -> usize {
    let first_word = line.iter().take(12).take_while(|&&byte| byte != b' ').count();
    if line.starts_with(b"%") { 12 - first_word } else { 15 }
}

/// The number that `text` starts with as `%number`, and its length, if writing it gives the same bytes.
fn numeric_id(text: &[u8]) -> Option<(u32, usize)> {
    let text = text.strip_prefix(b"%").filter(|text| !text.starts_with(b"0"))?;
    let digits = &text[..text.iter().take_while(|byte| byte.is_ascii_digit()).count()];
    Some((str::from_utf8(digits).ok()?.parse().ok()?, digits.len() + 1))
}

pub fn write(out: &mut Streams, text: &[u8]) {
    let mut last = 0u32;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let (spaces, content) = line.split_at(line.iter().take_while(|&&byte| byte == b' ').count());
        out.text.extend(if !spaces.is_empty() && spaces.len() == usual_indent(content) { &[INDENT] } else { spaces });
        let mut at = 0;
        while at < content.len() {
            let Some((id, length)) = numeric_id(&content[at..]) else {
                out.text.push(content[at]);
                at += 1;
                continue;
            };
            let mark = match at {
                0 if id == last.wrapping_add(1) => NEXT_RESULT,
                0 => RESULT,
                _ if id == last.wrapping_sub(1) => JUST_MADE,
                _ if id.abs_diff(last) <= 12 => NEAR,
                _ => FAR,
            };
            out.text.push(mark);
            match mark {
                RESULT | NEAR => out.delta(id, last),
                FAR => out.number(id.into()),
                _ => {}
            }
            if at == 0 {
                last = id;
            }
            at += length;
        }
    }
    out.text.push(END);
}

pub fn read(from: &mut Reader) -> Result<Vec<u8>, Error> {
    let (mut text, mut content, mut last) = (Vec::new(), Vec::new(), 0u32);
    for line in from.text.until_zero()?.split_inclusive(|&byte| byte == b'\n') {
        let unindented = line.strip_prefix(&[INDENT]);
        for &byte in unindented.unwrap_or(line) {
            let id = match byte {
                NEXT_RESULT => last.wrapping_add(1),
                RESULT | NEAR => from.delta(last)?,
                FAR => from.word()?,
                JUST_MADE => last.wrapping_sub(1),
                _ => {
                    from.charge(1)?;
                    content.push(byte);
                    continue;
                }
            };
            if matches!(byte, NEXT_RESULT | RESULT) {
                last = id;
            }
            let before = content.len();
            write!(content, "%{id}").map_err(|_| Error::Damaged)?;
            from.charge(content.len() - before)?;
        }
        let indent = unindented.map_or(0, |_| usual_indent(&content));
        from.charge(indent)?;
        text.extend(std::iter::repeat_n(b' ', indent).chain(content.drain(..)));
    }
    Ok(text)
}
