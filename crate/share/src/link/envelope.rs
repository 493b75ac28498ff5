//! The outside of a link: its version, and the length and checksum that tell a cut-off link from a damaged one.

use super::streams::{Bytes, push_varint};
use crate::Error;
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

const FORMAT: u32 = 1;

/// A cut may fall inside a byte.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

pub fn seal(body: &[u8]) -> String {
    let mut bytes = Vec::new();
    push_varint(&mut bytes, body.len() as u64);
    bytes.extend(checksum(body));
    bytes.extend(body);
    let mut fragment = format!("spv{FORMAT}.{}", BASE64.encode(bytes));
    // Programs that find links in text take a last `-` or `_` for punctuation.
    if fragment.ends_with(['-', '_']) {
        fragment.push('A');
    }
    fragment
}

pub fn open(link: &str) -> Result<Vec<u8>, Error> {
    let digits = digits(link)?;
    let start = unbase64(&digits[..digits.len().min(12)])?;
    let mut header = Bytes(&start);
    let body_length = header.varint().map_err(|_| Error::CutOff { missing: None })?;
    let header_length = start.len() - header.0.len() + 4;
    let length = (body_length + header_length as u64).saturating_mul(4).div_ceil(3);
    let length = usize::try_from(length).map_err(|_| Error::Damaged)?;
    // Whatever follows is not the link's.
    let digits = digits.get(..length).ok_or_else(|| Error::CutOff { missing: Some(length - digits.len()) })?;
    let mut header = unbase64(digits)?;
    let body = header.split_off(header_length);
    if header.ends_with(&checksum(&body)) { Ok(body) } else { Err(Error::Damaged) }
}

/// The base64 digits after `spv1.`, joined again if the link was wrapped or quoted on its way.
fn digits(link: &str) -> Result<Vec<u8>, Error> {
    let fragment = link.split_once("#sp").map(|(_, rest)| rest).or_else(|| link.trim().strip_prefix("sp"));
    let fragment = fragment.ok_or(Error::NotALink)?;
    let Some((format, rest)) = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')) else {
        let is_start = format!("v{FORMAT}").starts_with(fragment.trim());
        return Err(if is_start { Error::CutOff { missing: None } } else { Error::NotALink });
    };
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(newer) if newer > FORMAT => return Err(Error::Newer(newer)),
        _ => return Err(Error::NotALink),
    }
    // A browser's address bar turns the spaces of a wrapped link into `%20`.
    let joined = rest.split("%20").flat_map(str::bytes).filter(|&c| !c.is_ascii_whitespace() && !b">\\".contains(&c));
    Ok(joined.take_while(|&c| c.is_ascii_alphanumeric() || b"-_".contains(&c)).collect())
}

fn unbase64(digits: &[u8]) -> Result<Vec<u8>, Error> {
    // One digit alone holds no byte.
    BASE64.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]).map_err(|_| Error::Damaged)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
