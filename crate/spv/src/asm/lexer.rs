//! Splits assembly into tokens. NUL counts as absent, so that text can be blanked out without moving the rest.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lexeme {
    /// An ID that `=` follows. The token is the ID alone.
    Result,
    Id,
    /// A word that starts with `Op` and a capital.
    Opcode,
    /// A number, an enumerant, a mask or anything else.
    Word,
    /// `!` and a number.
    Raw,
    String,
    /// A string with no closing quote, up to the end of its line.
    OpenString,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub lexeme: Lexeme,
    pub starts_line: bool,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn starts_statement(self) -> bool {
        matches!(self.lexeme, Lexeme::Result | Lexeme::Opcode | Lexeme::End)
    }
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// The start of the next token.
    at: usize,
    at_line_start: bool,
}

/// The ASCII bytes that continue a word.
static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte < 0x80 {
        table[byte as usize] = byte != b';' && byte != b'=';
        byte += 1;
    }
    table
};

/// Spaces of every kind, and the invisible marks that web pages and editors leave in text.
pub(crate) fn is_blank(letter: char) -> bool {
    letter <= ' ' || letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

impl<'a> Lexer<'a> {
    /// Reads `bytes` of `text`. Tokens count their places from the start of `text`.
    pub fn new(text: &'a str, bytes: Range<usize>) -> Self {
        let mut lexer = Self { text: &text[..bytes.end], at: bytes.start, at_line_start: true };
        lexer.skip_blanks();
        lexer
    }

    #[inline]
    pub fn token(&mut self) -> Token {
        let (start, starts_line) = (self.at, std::mem::take(&mut self.at_line_start));
        let (mut lexeme, end) = match self.text.as_bytes()[start..] {
            [b'%', ..] => (Lexeme::Id, self.word_end(start + 1)),
            [b'O', b'p', b'U', b'n', b'k', ..] => (Lexeme::Opcode, self.op_unknown_end(start)),
            [b'O', b'p', b'A'..=b'Z', ..] => (Lexeme::Opcode, self.word_end(start + 3)),
            [b'"', ..] => self.string(start),
            [b'!', ..] => (Lexeme::Raw, self.word_end(start + 1)),
            [b'=', ..] => (Lexeme::Word, start + 1),
            [] => (Lexeme::End, start),
            _ => (Lexeme::Word, self.word_end(start)),
        };
        self.at = end;
        self.skip_blanks();
        if lexeme == Lexeme::Id && self.text.as_bytes().get(self.at) == Some(&b'=') {
            lexeme = Lexeme::Result;
            self.at += 1;
            self.skip_blanks();
        }
        Token { lexeme, starts_line, start, end }
    }

    #[inline(always)]
    fn word_end(&self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(at) {
            if !IN_WORD[usize::from(byte)] {
                return if byte.is_ascii() { at } else { self.unicode_word_end(at) };
            }
            at += 1;
        }
        at
    }

    #[cold]
    fn unicode_word_end(&self, from: usize) -> usize {
        let ends_word = |letter| is_blank(letter) || letter == ';' || letter == '=';
        self.text[from..].find(ends_word).map_or(self.text.len(), |length| from + length)
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b'\n' => {
                    self.at_line_start = true;
                    self.at += 1;
                    if let Some(&eight) = bytes[self.at..].first_chunk() {
                        self.at +=
                            (u64::from_le_bytes(eight) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
                    }
                }
                ..=b' ' => self.at += 1,
                b';' => self.at = self.line_end(self.at),
                0x80.. => match self.text[self.at..].chars().next().filter(|&letter| is_blank(letter)) {
                    Some(blank) => self.at += blank.len_utf8(),
                    None => return,
                },
                _ => return,
            }
        }
    }

    /// `OpUnknown(22, 3)` is one token, spaces and all.
    fn op_unknown_end(&self, start: usize) -> usize {
        let is_inside = |letter: char| letter.is_ascii_alphanumeric() || " \0\t(,".contains(letter);
        let mut letters = self.text[start..].chars().take(48).enumerate();
        match letters.find(|&(_, letter)| !is_inside(letter)) {
            Some((length, ')')) => start + length + 1,
            _ => self.word_end(start),
        }
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find('\n').map_or(self.text.len(), |length| from + length)
    }

    fn string(&self, start: usize) -> (Lexeme, usize) {
        let bytes = self.text.as_bytes();
        let mut at = start + 1;
        while let Some(length) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
            at += length + 1;
            if bytes[at - 1] == b'\\' {
                at += 1;
            } else if self.word_end(at) == at || !self.text[start..at].contains('\n') {
                return (Lexeme::String, at);
            } else {
                // Text follows a quote on a later line, so that quote opens another string.
                break;
            }
        }
        (Lexeme::OpenString, start + self.text[start..self.line_end(start)].trim_end_matches(is_blank).len())
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.token()).filter(|token| token.lexeme != Lexeme::End)
    }
}

/// Appends the words of a quoted string.
pub(crate) fn push_string(words: &mut Vec<u32>, quoted: &str) {
    let inside = &quoted.as_bytes()[1..];
    let inside = inside.strip_suffix(b"\"").unwrap_or(inside);
    if memchr::memchr2(b'\\', 0, inside).is_none() {
        return words.extend(crate::string_words(inside));
    }
    let mut bytes = inside.iter().copied().filter(|&byte| byte != 0);
    let unescaped =
        std::iter::from_fn(|| bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) }));
    words.extend(crate::string_words(&unescaped.collect::<Vec<_>>()));
}
