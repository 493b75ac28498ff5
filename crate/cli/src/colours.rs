//! Assembly in colour, for a terminal.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use spvld_spv::dis::TokenKind;
use spvld_spv::edit::Document;
use std::io::{self, Write};

pub fn are_wanted_on_stdout() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn style(kind: TokenKind) -> Style {
    match kind {
        TokenKind::Result => AnsiColor::Blue.on_default(),
        TokenKind::ResultType | TokenKind::Id => AnsiColor::Yellow.on_default(),
        TokenKind::Number => AnsiColor::Red.on_default(),
        TokenKind::String => AnsiColor::Green.on_default(),
        TokenKind::Comment => Style::new().dimmed(),
        TokenKind::Raw => AnsiColor::Red.on_default().bold(),
        TokenKind::Opcode | TokenKind::Operation | TokenKind::Enumerant => Style::new(),
    }
}

pub fn write(assembly: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut written = 0;
    for token in Document::new(assembly).highlights(0..assembly.len()) {
        let (before, style) = (&assembly[written..token.bytes.start], style(token.kind));
        written = token.bytes.end;
        write!(out, "{before}{style}{}{style:#}", &assembly[token.bytes])?;
    }
    out.write_all(&assembly.as_bytes()[written..])
}
