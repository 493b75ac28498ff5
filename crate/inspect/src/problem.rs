//! Diagnostics with lines, columns and excerpts in place of byte ranges.

use crate::wire::{abridged, clipped};
use crate::{Span, Spot};
use serde::{Deserialize, Serialize};
use spvld_spv::dis::{Line, Names};
use spvld_spv::{Action, Diagnostic, Label, Object};
use std::borrow::Borrow;

const EXCERPT_BYTES: usize = 200;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Problem {
    pub code: &'static str,
    #[cfg_attr(feature = "wasm", tsify(type = r#""error" | "warning""#))]
    pub severity: &'static str,
    pub message: String,
    /// The first is where the fault is; the others explain it.
    pub mentions: Vec<Mention>,
    pub notes: Vec<String>,
    /// What helps against this kind of problem.
    pub cure: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// Offered beside `fix`, where only the user knows which is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_fix: Option<Fix>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Mention {
    /// The input's name.
    pub file: String,
    pub spot: Spot,
    pub message: String,
    /// The line of text, or the instruction, that stands there.
    pub excerpt: String,
}

/// Either a link option to add, or an edit.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Fix {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Edit {
    pub object: usize,
    pub span: Span,
    pub text: String,
}

impl Problem {
    /// `objects` are those that the diagnostic's places count.
    pub fn new(diagnostic: &Diagnostic, objects: &[impl Borrow<Object>]) -> Self {
        let object = |index: usize| objects.get(index).map(Borrow::borrow);
        let offer = |fix: &spvld_spv::Fix| {
            let (flag, edit) = match &fix.action {
                Action::SetFlag { flag, value: None } => (Some(format!("--{flag}")), None),
                Action::SetFlag { flag, value: Some(value) } => (Some(format!("--{flag}={value}")), None),
                Action::Replace { place, text } => {
                    let span = Spot::at(None, object(place.object)?, &place.at).span?;
                    (None, Some(Edit { object: place.object, span, text: text.clone() }))
                }
            };
            Some(Fix { title: abridged(&fix.title), flag, edit })
        };
        Self {
            code: diagnostic.code.name,
            severity: if diagnostic.is_error() { "error" } else { "warning" },
            message: abridged(&diagnostic.message),
            mentions: diagnostic
                .labels
                .iter()
                .filter_map(|label| Some(mention(label, object(label.place.object)?)))
                .collect(),
            notes: diagnostic.notes.iter().map(|note| abridged(note)).collect(),
            cure: diagnostic.code.cure,
            fix: diagnostic.fix.as_ref().and_then(offer),
            other_fix: diagnostic.other_fix.as_deref().and_then(offer),
        }
    }
}

fn mention(label: &Label, object: &Object) -> Mention {
    let spot = Spot::at(Some(label.place.object), object, &label.place.at);
    let excerpt = match (&object.source, spot.span) {
        (Some(source), Some(span)) => {
            clipped(source.text[source.text.line_bytes(span.start.line)].trim(), EXCERPT_BYTES)
        }
        _ => {
            let inst = spot.offset.and_then(|offset| object.module.inst_containing(offset));
            inst.map(|inst| {
                clipped(&labelled(object, Line::new(&object.module, &Names::default(), inst)), EXCERPT_BYTES)
            })
            .unwrap_or_default()
        }
    };
    Mention { file: object.name.clone(), spot, message: abridged(&label.message), excerpt }
}

/// The line with its IDs as messages call them.
fn labelled(object: &Object, Line { mut text, tokens }: Line) -> String {
    for token in
        tokens.iter().take_while(|token| token.bytes.start <= EXCERPT_BYTES).collect::<Vec<_>>().into_iter().rev()
    {
        if let Some(id) = token.id {
            text.replace_range(token.bytes.clone(), &clipped(&object.label(id), EXCERPT_BYTES));
        }
    }
    text
}
