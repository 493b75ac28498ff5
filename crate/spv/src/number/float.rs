//! Floats of every encoding. As in SPIRV-Tools, infinities and NaNs are hex floats with the all-ones exponent,
//! and digits that do not fit are cut off, except that decimal text rounds to the nearest `float` or `double`.

use super::{BadNumber, split_sign, strip_hex_prefix};
use crate::grammar::EnumId;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Float {
    pub width: u8,
    fraction_bits: u8,
    family: Family,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Ieee,
    /// The all-ones exponent holds ordinary numbers.
    Finite,
    /// As `Finite`, except that all ones is NaN.
    FiniteOrNan,
    /// An exponent alone, with no sign and no zero.
    PowerOfTwo,
    /// Two's complement fixed point.
    Fixed,
}

/// `significand` times two to the `exponent - 63`. Its top bit is set, unless it is zero.
#[derive(Clone, Copy)]
struct Magnitude {
    significand: u64,
    exponent: i32,
}

impl Magnitude {
    /// `integer` times two to the `scale`.
    fn new(integer: u64, scale: i32) -> Self {
        let zeros = integer.leading_zeros().min(63);
        Self { significand: integer << zeros, exponent: scale + 63 - zeros as i32 }
    }

    /// How many whole times two to the `scale` goes into it, which the caller knows to be few.
    fn in_units_of(self, scale: i32) -> u64 {
        self.significand.checked_shr((63 + scale - self.exponent) as u32).unwrap_or(0)
    }

    /// The text after `0x`.
    fn parse_hex(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut scale = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let mut integer = 0;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if integer >> 60 == 0 { integer = integer << 4 | digit } else { scale += 4 }
        }
        (whole.len() + fraction.len() > 0).then(|| Self::new(integer, scale.clamp(-9999, 9999) as i32))
    }

    fn write_hex(self, out: &mut String) {
        if self.significand == 0 {
            return out.push_str("0x0p+0");
        }
        let fraction = format!(".{:016x}", self.significand << 1);
        _ = write!(out, "0x1{}p{:+}", trim_fraction(&fraction), self.exponent);
    }
}

impl Float {
    pub const SINGLE: Self = Self { width: 32, fraction_bits: 23, family: Family::Ieee };
    const DOUBLE: Self = Self { width: 64, fraction_bits: 52, family: Family::Ieee };

    pub fn new(width: u32, encoding: Option<u32>) -> Option<Self> {
        let (fraction_bits, family) = match (width, encoding.map(|value| EnumId::FP_ENCODING.name_of(value))) {
            (16, None) => (10, Family::Ieee),
            (32, None) => return Some(Self::SINGLE),
            (64, None) => return Some(Self::DOUBLE),
            (16, Some("BFloat16KHR")) => (7, Family::Ieee),
            (8, Some("Float8E4M3EXT")) => (3, Family::FiniteOrNan),
            (8, Some("Float8E5M2EXT")) => (2, Family::Ieee),
            (6, Some("Float6E2M3EXT")) => (3, Family::Finite),
            (6, Some("Float6E3M2EXT")) => (2, Family::Finite),
            (4, Some("Float4E2M1EXT")) => (1, Family::Finite),
            (8, Some("Float8UnsignedE8M0EXT")) => (0, Family::PowerOfTwo),
            (8, Some("MXInt8EXT")) => (6, Family::Fixed),
            _ => return None,
        };
        Some(Self { width: width as u8, fraction_bits, family })
    }

    fn sign_bit(self) -> u64 {
        if self.family == Family::PowerOfTwo { 0 } else { 1 << (self.width - 1) }
    }

    fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// The all-ones exponent, in place.
    fn top_exponent(self) -> u64 {
        (self.all_ones() ^ self.sign_bit()) >> self.fraction_bits << self.fraction_bits
    }

    fn bias(self) -> i32 {
        (self.top_exponent() >> self.fraction_bits >> 1) as i32
    }

    pub fn parse(self, text: &str) -> Result<u64, BadNumber> {
        let (negative, unsigned) = split_sign(text);
        let Some(hex) = strip_hex_prefix(unsigned) else { return self.parse_decimal(text) };
        match self.encode(negative, Magnitude::parse_hex(hex).ok_or(BadNumber::Malformed)?) {
            None if self.family == Family::Ieee => Ok(self.with_sign(negative, self.top_exponent())),
            bits => bits.ok_or(BadNumber::OutOfRange),
        }
    }

    fn parse_decimal(self, text: &str) -> Result<u64, BadNumber> {
        let (wide, bits) = match self {
            Self::DOUBLE => (self, text.parse().map(f64::to_bits)),
            _ => (Self::SINGLE, text.parse().map(|value: f32| value.to_bits().into())),
        };
        let wide_bits = bits.map_err(|_| BadNumber::Malformed)?;
        let (negative, mut magnitude) = wide.decode(wide_bits);
        // Only `inf` and `nan` may give what is not finite.
        let is_spelled = split_sign(text).1.starts_with(char::is_alphabetic);
        if is_spelled && self.family == Family::Ieee {
            magnitude.exponent = self.bias() + 1;
        }
        let bits = self.encode(negative, magnitude).ok_or(BadNumber::OutOfRange)?;
        let is_finite = wide.is_finite(wide_bits) && self.is_finite(bits);
        if is_finite || is_spelled && self.family == Family::Ieee { Ok(bits) } else { Err(BadNumber::OutOfRange) }
    }

    fn is_finite(self, bits: u64) -> bool {
        match self.family {
            Family::Ieee => bits & self.top_exponent() != self.top_exponent(),
            Family::FiniteOrNan | Family::PowerOfTwo => bits | self.sign_bit() != self.all_ones(),
            Family::Finite | Family::Fixed => true,
        }
    }

    fn with_sign(self, negative: bool, bits: u64) -> u64 {
        if negative { bits | self.sign_bit() } else { bits }
    }

    fn encode(self, negative: bool, magnitude: Magnitude) -> Option<u64> {
        let (bias, fraction_bits) = (self.bias(), i32::from(self.fraction_bits));
        let Magnitude { significand, exponent } = magnitude;
        match self.family {
            Family::PowerOfTwo => (!negative && significand == 1 << 63 && (-bias..=bias + 1).contains(&exponent))
                .then_some((exponent + bias) as u64),
            _ if significand == 0 && self.family == Family::Fixed => Some(0),
            _ if significand == 0 => Some(self.with_sign(negative, 0)),
            _ if exponent > bias + 1 => None,
            Family::Fixed => {
                let units = magnitude.in_units_of(-fraction_bits);
                let bits = if negative { units.wrapping_neg() & self.all_ones() } else { units };
                (units < self.sign_bit() + u64::from(negative)).then_some(bits)
            }
            _ => {
                // The leading one of a normal number adds the last 1 to the exponent field.
                let exponent = exponent.max(1 - bias);
                let field = ((exponent + bias - 1) as u64) << fraction_bits;
                Some(self.with_sign(negative, field + magnitude.in_units_of(exponent - fraction_bits)))
            }
        }
    }

    fn decode(self, bits: u64) -> (bool, Magnitude) {
        let (negative, fraction_bits) = (bits & self.sign_bit() != 0, i32::from(self.fraction_bits));
        let (one, field) = (1 << fraction_bits, ((bits & self.top_exponent()) >> fraction_bits) as i32);
        let magnitude = match self.family {
            Family::PowerOfTwo => Magnitude::new(1, field - self.bias()),
            Family::Fixed => Magnitude::new((bits as i8).unsigned_abs().into(), -fraction_bits),
            _ if field == 0 => Magnitude::new(bits & (one - 1), 1 - self.bias() - fraction_bits),
            _ => Magnitude::new(bits & (one - 1) | one, field - self.bias() - fraction_bits),
        };
        (negative, magnitude)
    }

    pub fn write(self, bits: u64, out: &mut String) -> bool {
        if bits > self.all_ones() {
            return false;
        }
        let (negative, magnitude) = self.decode(bits);
        if negative {
            out.push('-');
        }
        let is_subnormal = bits & self.top_exponent() == 0 && magnitude.significand != 0;
        match self {
            _ if is_subnormal || !self.is_finite(bits) => magnitude.write_hex(out),
            Self::SINGLE => write_decimal(f32::from_bits(bits as u32).abs().into(), 9, out),
            Self::DOUBLE => write_decimal(f64::from_bits(bits).abs(), 17, out),
            _ => magnitude.write_hex(out),
        }
        true
    }
}

/// As C's `%.*g`.
fn write_decimal(value: f64, digits: i32, out: &mut String) {
    if value < 1e9 && f64::from(value as u32) == value {
        return super::push_decimal(out, value as u32);
    }
    let scientific = format!("{value:.*e}", digits as usize - 1);
    let (significand, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if (-4..digits).contains(&exponent) => {
            out.push_str(trim_fraction(&format!("{value:.*}", (digits - 1 - exponent) as usize)));
        }
        exponent => _ = write!(out, "{}e{exponent:+03}", trim_fraction(significand)),
    }
}

fn trim_fraction(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
