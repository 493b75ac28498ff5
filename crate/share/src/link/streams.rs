//! The four byte streams of a link. Like goes with like, and each is deflated against a fixed dictionary.

use crate::Error;
use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use spvld_spv::limits::MAX_LINK_BYTES;
use std::io::{Read, Write};

/// Part of the format: one changed byte breaks every link ever made.
const DICTIONARIES: [&[u8]; 4] = [
    include_bytes!("../../dictionary/shapes.bin"),
    include_bytes!("../../dictionary/numbers.bin"),
    include_bytes!("../../dictionary/strings.bin"),
    include_bytes!("../../dictionary/text.bin"),
];

/// No input grows threefold on its way into the streams.
const MAX_STREAM_BYTES: usize = 3 * MAX_LINK_BYTES;

#[derive(Default)]
pub struct Streams {
    /// Opcodes, and how their operands are stored.
    pub shapes: Vec<u8>,
    pub numbers: Vec<u8>,
    /// Names, options, and the literal strings of binaries.
    pub strings: Vec<u8>,
    /// Inputs that are not binary modules.
    pub text: Vec<u8>,
}

impl Streams {
    pub fn number(&mut self, value: u64) {
        push_varint(&mut self.numbers, value);
    }

    /// Stores `value` as its distance from `base`.
    pub fn delta(&mut self, value: u32, base: u32) {
        let delta = value.wrapping_sub(base).cast_signed();
        self.number((delta << 1 ^ delta >> 31).cast_unsigned().into());
    }

    pub fn compress(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for (stream, dictionary) in
            [&self.shapes, &self.numbers, &self.strings, &self.text].into_iter().zip(DICTIONARIES)
        {
            let packed = deflate(stream, dictionary).expect("writing to memory cannot fail");
            push_varint(&mut body, packed.len() as u64);
            body.extend(packed);
        }
        body
    }

    pub fn inflate(body: &[u8]) -> Result<Self, Error> {
        let (mut body, mut room) = (Bytes(body), MAX_STREAM_BYTES);
        let mut next = |dictionary| -> Result<_, Error> {
            let length = body.count()?;
            let stream = inflate(body.take(length)?, dictionary, room)?;
            room -= stream.len();
            Ok(stream)
        };
        let [shapes, numbers, strings, text] = DICTIONARIES;
        Ok(Self { shapes: next(shapes)?, numbers: next(numbers)?, strings: next(strings)?, text: next(text)? })
    }

    pub fn reader(&self) -> Reader<'_> {
        let [shapes, numbers, strings, text] =
            [&self.shapes, &self.numbers, &self.strings, &self.text].map(|stream| Bytes(stream));
        Reader { shapes, numbers, strings, text, room: MAX_LINK_BYTES }
    }
}

// The deflater takes no preset dictionary. Passing one through it first, and dropping that output, is the same.
fn deflate(stream: &[u8], dictionary: &[u8]) -> std::io::Result<Vec<u8>> {
    if stream.is_empty() {
        return Ok(Vec::new());
    }
    // A link of this size is past what anyone posts, so time counts for more than its last few percent.
    let level = if stream.len() > 256 << 10 { Compression::new(3) } else { Compression::best() };
    let mut encoder = DeflateEncoder::new(Vec::new(), level);
    encoder.write_all(dictionary)?;
    encoder.flush()?;
    encoder.get_mut().clear();
    encoder.write_all(stream)?;
    encoder.finish()
}

fn inflate(packed: &[u8], dictionary: &[u8], room: usize) -> Result<Vec<u8>, Error> {
    if packed.is_empty() {
        return Ok(Vec::new());
    }
    let [low, high] = (dictionary.len() as u16).to_le_bytes();
    let stored_block = [0, low, high, !low, !high];
    let decoder = DeflateDecoder::new(stored_block.chain(dictionary).chain(packed));
    let mut stream = Vec::new();
    decoder.take((dictionary.len() + room + 1) as u64).read_to_end(&mut stream).map_err(|_| Error::Damaged)?;
    stream.drain(..dictionary.len().min(stream.len()));
    if stream.len() <= room { Ok(stream) } else { Err(Error::LinkTooLarge) }
}

pub fn push_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub struct Reader<'a> {
    pub shapes: Bytes<'a>,
    numbers: Bytes<'a>,
    pub strings: Bytes<'a>,
    pub text: Bytes<'a>,
    /// How many more bytes the link may restore.
    room: usize,
}

impl Reader<'_> {
    pub fn count(&mut self) -> Result<usize, Error> {
        self.numbers.count()
    }

    pub fn word(&mut self) -> Result<u32, Error> {
        self.numbers.varint()?.try_into().map_err(|_| Error::Damaged)
    }

    pub fn delta(&mut self, base: u32) -> Result<u32, Error> {
        let zigzag = self.word()?;
        Ok(base.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()))
    }

    pub fn charge(&mut self, bytes: usize) -> Result<(), Error> {
        self.room = self.room.checked_sub(bytes).ok_or(Error::LinkTooLarge)?;
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        [&self.shapes, &self.numbers, &self.strings, &self.text].iter().all(|stream| stream.0.is_empty())
    }
}

/// What is left of a stream.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..length).ok_or(Error::Damaged)
    }

    pub fn byte(&mut self) -> Result<u8, Error> {
        Ok(self.take(1)?[0])
    }

    /// The bytes before the next zero, which is passed over.
    pub fn until_zero(&mut self) -> Result<&'a [u8], Error> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(Error::Damaged)?;
        Ok(&self.take(length + 1)?[..length])
    }

    /// Of at most five bytes.
    pub fn varint(&mut self) -> Result<u64, Error> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Error::Damaged)
    }

    pub fn count(&mut self) -> Result<usize, Error> {
        self.varint()?.try_into().map_err(|_| Error::Damaged)
    }
}
