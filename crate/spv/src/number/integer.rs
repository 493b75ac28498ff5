use super::{BadNumber, split_sign, strip_hex_prefix};
use std::num::IntErrorKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Integer {
    /// From 1 to 64.
    pub width: u8,
    pub signed: bool,
}

impl Integer {
    /// Decimal, hexadecimal or octal, as in C. Hexadecimal may set the sign bit.
    #[inline]
    pub fn parse(self, text: &str) -> Result<u64, BadNumber> {
        let (negative, unsigned) = split_sign(text);
        let (digits, radix) = match strip_hex_prefix(unsigned) {
            Some(digits) => (digits, 16),
            None => (unsigned, if unsigned.starts_with('0') { 8 } else { 10 }),
        };
        let magnitude = match u64::from_str_radix(digits, radix) {
            Ok(magnitude) if !digits.starts_with('+') => magnitude,
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => return Err(BadNumber::OutOfRange),
            _ => return Err(BadNumber::Malformed),
        };
        let all_ones = u64::MAX >> (64 - self.width);
        let largest = match (self.signed, negative) {
            (false, true) => 0,
            (true, true) => all_ones / 2 + 1,
            (true, false) if radix != 16 => all_ones / 2,
            _ => all_ones,
        };
        if magnitude > largest {
            return Err(BadNumber::OutOfRange);
        }
        Ok(self.fill_words(if negative { magnitude.wrapping_neg() } else { magnitude }))
    }

    pub fn write(self, bits: u64, out: &mut String) -> bool {
        if self.fill_words(bits) != bits {
            return false;
        }
        let (mut digits, value) = (itoa::Buffer::new(), self.extend(bits));
        out.push_str(if self.signed { digits.format(value as i64) } else { digits.format(value) });
        true
    }

    fn extend(self, bits: u64) -> u64 {
        let spare = 64 - self.width;
        if self.signed { ((bits << spare) as i64 >> spare) as u64 } else { bits << spare >> spare }
    }

    /// The unused high bits of a literal's last word repeat the sign, or are zero (specification, 2.2.1).
    fn fill_words(self, bits: u64) -> u64 {
        if self.width > 32 { self.extend(bits) } else { self.extend(bits) & u64::from(u32::MAX) }
    }
}
