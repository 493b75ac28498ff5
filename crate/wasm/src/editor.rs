//! What the editor asks about the text that is open in it.

use crate::{Result, Session, send, send_all, take};
use serde::Serialize;
use spvld_inspect::{Position, Span, TokenClass};
use spvld_spv::{Text, edit::Document};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

const MAX_HIGHLIGHTED_COLUMN: usize = 10_000;

#[derive(Default)]
pub struct OpenText {
    text: Text,
    document: Document,
}

#[derive(Serialize, Tsify)]
pub struct Highlight {
    span: Span,
    kind: TokenClass,
}

#[derive(Serialize, Tsify)]
pub struct Completions {
    /// What a choice replaces.
    span: Span,
    choices: Vec<Choice>,
}

#[derive(Serialize, Tsify)]
pub struct Choice {
    label: String,
    kind: TokenClass,
    detail: String,
}

#[derive(Serialize, Tsify)]
pub struct Hover {
    span: Span,
    title: String,
    notes: Vec<String>,
    link: Option<String>,
}

#[wasm_bindgen]
impl Session {
    /// The text that the next questions are about.
    pub fn set_document(&mut self, text: String) {
        self.open_text = OpenText { document: Document::new(&text), text: text.into() };
    }

    pub fn highlights(&self, first_line: usize, last_line: usize) -> Result<Vec<Ts<Highlight>>> {
        let OpenText { text, document } = &self.open_text;
        let found = document.highlights(text.line_bytes(first_line).start..text.line_bytes(last_line).end);
        // Positions cost the length of their line, and a pasted dump may be one line of megabytes.
        let is_affordable = |span: &Span| span.start.column < MAX_HIGHLIGHTED_COLUMN;
        let found =
            found.into_iter().map(|token| Highlight { span: Span::of(text, token.bytes), kind: token.kind.into() });
        send_all(found.take_while(|token| is_affordable(&token.span)))
    }

    pub fn completions(&self, at: Ts<Position>) -> Result<Ts<Completions>> {
        let OpenText { text, document } = &self.open_text;
        let found = document.completions(take(at)?.byte_in(text));
        let choices = found.choices.into_iter().map(|choice| Choice {
            label: choice.text,
            kind: choice.kind.into(),
            detail: choice.detail,
        });
        send(Completions { span: Span::of(text, found.bytes), choices: choices.collect() })
    }

    pub fn hover(&self, at: Ts<Position>) -> Result<Option<Ts<Hover>>> {
        let OpenText { text, document } = &self.open_text;
        let found = document.hover(take(at)?.byte_in(text));
        found
            .map(|found| {
                send(Hover {
                    span: Span::of(text, found.bytes),
                    title: found.title,
                    notes: found.notes,
                    link: found.link,
                })
            })
            .transpose()
    }

    pub fn definition(&self, at: Ts<Position>) -> Result<Option<Ts<Span>>> {
        let OpenText { text, document } = &self.open_text;
        document.definition(take(at)?.byte_in(text)).map(|bytes| send(Span::of(text, bytes))).transpose()
    }
}
