//! Literal numbers, between text and bits, as their type encodes them.

mod float;
mod integer;

use crate::Inst;
use crate::spirv::Op;
use float::Float;
use integer::Integer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberType {
    Integer(Integer),
    Float(Float),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BadNumber {
    Malformed,
    OutOfRange,
}

impl NumberType {
    pub const U32: Self = Self::Integer(Integer { width: 32, signed: false });
    pub const I32: Self = Self::Integer(Integer { width: 32, signed: true });
    pub const F32: Self = Self::Float(Float::SINGLE);

    /// The type that an instruction declares, if its values can be written as literals.
    pub fn declared_by(ty: Inst) -> Option<Self> {
        match (ty.op(), ty.operands()) {
            (Op::TypeInt, &[width @ 1..=64, signed]) => {
                Some(Self::Integer(Integer { width: width as u8, signed: signed != 0 }))
            }
            (Op::TypeFloat, &[width, ref encoding @ ..]) => {
                Float::new(width, encoding.first().copied()).map(Self::Float)
            }
            _ => None,
        }
    }

    pub fn words(self) -> usize {
        let (Self::Integer(Integer { width, .. }) | Self::Float(Float { width, .. })) = self;
        usize::from(width).div_ceil(32)
    }

    /// The bits of the literal's words, low word first.
    #[inline]
    pub fn parse(self, text: &str) -> Result<u64, BadNumber> {
        match self {
            Self::Integer(integer) => integer.parse(text),
            Self::Float(float) => float.parse(text),
        }
    }

    /// Writes text that parses back to `words`. Returns false, having written nothing, if there is none.
    pub fn write(self, words: &[u32], out: &mut String) -> bool {
        let bits = words.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
        words.len() == self.words()
            && match self {
                Self::Integer(integer) => integer.write(bits, out),
                Self::Float(float) => float.write(bits, out),
            }
    }
}

impl std::fmt::Display for NumberType {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Integer(Integer { width, signed: true }) => write!(f, "a signed {width}-bit integer"),
            Self::Integer(Integer { width, .. }) => write!(f, "an unsigned {width}-bit integer"),
            Self::Float(Float { width, .. }) => write!(f, "a float of {width} bits"),
        }
    }
}

#[inline]
pub(crate) fn push_decimal(out: &mut String, value: u32) {
    out.push_str(itoa::Buffer::new().format(value));
}

/// `0x` and eight digits.
pub(crate) fn push_hex_word(out: &mut String, word: u32) {
    out.push_str("0x");
    out.extend((0..8).rev().map(|digit| char::from(b"0123456789abcdef"[(word >> (digit * 4) & 15) as usize])));
}

/// Whether the text is negative, and the text without its sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

pub(crate) fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}
