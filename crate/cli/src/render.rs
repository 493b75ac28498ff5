//! Diagnostics on standard error, with the user's line or the disassembled instruction.

use crate::failure::{Failure, Outcome};
use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use spvld_inspect::abridged;
use spvld_spv::dis::{Line, Names};
use spvld_spv::{Action, At, Diagnostic, Label, Object, printable};
use std::cell::OnceCell;
use std::io::Write;
use std::ops::Range;

/// The bytes of a line that are shown on each side of a place, and of the place itself.
const CONTEXT: usize = 120;

/// Prints diagnostics whose places are in `objects`, and fails if one is an error.
pub fn report<'a>(diagnostics: &[Diagnostic], objects: impl IntoIterator<Item = &'a Object>) -> Outcome {
    if !diagnostics.is_empty() {
        let sources = Sources::new(objects);
        diagnostics.iter().for_each(|diagnostic| print(sources.group(diagnostic), "\n"));
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

pub fn error(message: &str) {
    print(Group::with_title(Level::ERROR.primary_title(printable(message))), "");
}

pub fn note(message: &str) {
    print(Group::with_title(Level::NOTE.primary_title(printable(message))), "");
}

fn print(group: Group, gap: &str) {
    let rendered = Renderer::styled().render(&[group]);
    // Each excerpt follows a location of our own, so the renderer's line for its location is empty.
    let is_needed = |line: &&str| anstream::adapter::strip_str(line).to_string().trim() != ":::";
    let text: String = rendered.lines().filter(is_needed).flat_map(|line| [line, "\n"]).chain([gap]).collect();
    // The stream drops the colours unless it is a terminal. If it is closed, there is nobody left to tell.
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// The inputs, each with its friendly names once a diagnostic needs them.
struct Sources<'a>(Vec<(&'a Object, OnceCell<Names>)>);

impl<'a> Sources<'a> {
    fn new(objects: impl IntoIterator<Item = &'a Object>) -> Self {
        Self(objects.into_iter().map(|object| (object, OnceCell::new())).collect())
    }

    fn group(&self, diagnostic: &Diagnostic) -> Group<'static> {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let lines = |text: &str| text.lines().map(printable).collect::<Vec<_>>().join("\n");
        Group::with_title(level.primary_title(printable(&abridged(&diagnostic.message))).id(diagnostic.code.name))
            .elements(diagnostic.labels.iter().flat_map(|label| self.show(label)))
            .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(lines(&abridged(note)))))
            .elements(help(diagnostic).map(|help| Level::HELP.message(printable(&abridged(&help)))))
    }

    fn show(&self, Label { place, message }: &Label) -> Vec<Element<'static>> {
        let label = printable(&abridged(message));
        let Some((object, names)) = self.0.get(place.object) else { return Vec::new() };
        let name = printable(&object.name);
        if let (Some(source), Some(bytes)) = (&object.source, object.text_range(&place.at)) {
            let start = source.text.line_column(bytes.start);
            let line = source.text.line_bytes(start.line);
            let within = |byte: usize| byte.clamp(line.start, line.end) - line.start;
            let origin = Origin::path(name).line(start.line).char_column(start.column);
            return vec![
                origin.into(),
                excerpt(&source.text[line.clone()], within(bytes.start)..within(bytes.end), start.line, label),
            ];
        }
        let (origin, inst) = match place.at {
            At::Word(word) if object.source.is_none() => {
                let inst = object.module.inst_containing(word).filter(|inst| inst.range().contains(&word));
                (format!("{name}, word {word} (byte {:#x})", word * 4), inst.map(|inst| (inst, word - inst.offset)))
            }
            _ => (name, None),
        };
        let shown = inst.map(|(inst, index)| {
            let line = Line::new(&object.module, names.get_or_init(|| Names::new(object)), inst);
            let token = line.tokens.iter().find(|token| index > 0 && token.words.contains(&index));
            excerpt(
                &line.text,
                token.map_or(0..line.text.len(), |token| token.bytes.clone()),
                inst.offset,
                label.clone(),
            )
        });
        let shown = shown.or_else(|| (!label.is_empty()).then(|| Level::NOTE.message(label).into()));
        [Origin::path(origin).into()].into_iter().chain(shown).collect()
    }
}

/// One line with `bytes` underlined, and `number` in the margin.
fn excerpt(line: &str, bytes: Range<usize>, number: usize, label: String) -> Element<'static> {
    let cut = |byte| line.floor_char_boundary(byte);
    let (start, end) = (cut(bytes.start), cut(bytes.end.clamp(bytes.start, bytes.start + CONTEXT)));
    let (from, to) = (cut(start.saturating_sub(CONTEXT)), cut(end + CONTEXT));
    let dots = |is_cut| if is_cut { "…" } else { "" };
    let before = format!("{}{}", dots(from > 0), printable(&line[from..start]));
    let marked = printable(&line[start..end]);
    let annotation = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let text = format!("{before}{marked}{}{}", printable(&line[end..to]), dots(to < line.len()));
    Snippet::source(text).line_start(number).annotation(annotation.label((!label.is_empty()).then_some(label))).into()
}

/// Each fix as it is typed here or, where nothing more specific is said, the code's general cure.
fn help(diagnostic: &Diagnostic) -> impl Iterator<Item = String> {
    let cure = (diagnostic.fix.is_none() && diagnostic.notes.is_empty()).then(|| diagnostic.code.cure.into());
    let typed = diagnostic.fixes().map(|fix| match &fix.action {
        Action::SetFlag { flag, value } if !fix.title.contains(&format!("--{flag}")) => {
            let value = value.as_deref().map(|value| format!(" {}", spvld_share::quote(value)));
            format!("{}: --{flag}{}", fix.title, value.unwrap_or_default())
        }
        _ => fix.title.clone(),
    });
    typed.chain(cure)
}
