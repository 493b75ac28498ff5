//! Text of any kind: its encoding, and the modules that stand in it.

use super::parts::{self, Part};
use super::{Found, array, base64, dump, escaped, foreign, gather, listing, markup, unjoined};
use crate::asm::{self, lexer::Lexer};
use crate::spirv::Op;
use crate::{Diagnostic, FaultKind, Module, Object, Place, Source, Text, codes, limits};
use std::{borrow::Cow, ops::Range};

pub(super) fn read(bytes: &[u8]) -> Vec<Object> {
    if let Some(refused) = foreign::by_signature(bytes) {
        return vec![refused];
    }
    let decoded = decode(bytes);
    if memchr::memchr(0, decoded.trim_end_matches('\0').as_bytes()).is_some() {
        return vec![foreign::unknown_binary(bytes)];
    }
    let is_lossy = matches!(decoded, Cow::Owned(_)) && !matches!(bytes, [0xfe | 0xff, ..]);
    let shown = Text::from(markup::without_colours(decoded));
    let text = markup::with_plain_spacing(&shown);
    let mut objects = match read_plain(&shown, &text) {
        Some(object) => vec![object],
        None => read_paste(&shown, text.into_owned()),
    };
    if is_lossy {
        objects.iter_mut().for_each(report_lost_bytes);
    }
    objects
}

/// The text of a file in UTF-8 or, after the byte-order mark that PowerShell writes, UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Validating is several times faster than the lossy conversion, which few files need.
        _ => str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from),
    }
}

/// Bytes that are not UTF-8 do no harm in a comment, but in a string they would change the module.
fn report_lost_bytes(object: &mut Object) {
    let Some(source) = &object.source else { return };
    let lost = source.spans.iter().find_map(|(_, bytes)| {
        let start = bytes.start as usize;
        source.text[start..bytes.end as usize].find(char::REPLACEMENT_CHARACTER).map(|at| start + at)
    });
    let problem = |at| Diagnostic::error(codes::BAD_FORM, "the text is not UTF-8").at(Place::text(0, at..at + 3), "");
    object.problems.splice(..0, lost.map(|at| problem(at).note("save the file as UTF-8")));
}

/// Most text is one sound module and nothing else, and needs no look at its lines.
fn read_plain(shown: &Text, text: &str) -> Option<Object> {
    let is_repeated = |mark: &str| memchr::memmem::find_iter(text.as_bytes(), mark).nth(1).is_some();
    let first = Lexer::new(text, 0..text.len()).next()?;
    if !first.starts_statement() || is_repeated("OpMemoryModel") || is_repeated("Version:") {
        return None;
    }
    let object = asm::assemble_part("", shown, text, 0..text.len());
    object.problems.is_empty().then(|| with_excerpt_explained(object))
}

/// `text` with its markup blanked out, and where assembly stands in it.
pub(crate) fn assembly_in(text: &str) -> (String, Vec<Range<usize>>) {
    let (text, parts) = parts::find(markup::with_plain_spacing(text).into_owned());
    // What is being typed may not look like assembly yet, so each part reaches to the next.
    let starts = parts.iter().skip(1).map(|part| part.bytes.start);
    let bounds: Vec<_> = std::iter::once(0).chain(starts).chain([text.len()]).collect();
    let parts = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();
    (text, parts)
}

fn read_paste(shown: &Text, text: String) -> Vec<Object> {
    let (text, parts) = parts::find(text);
    if parts.len() > limits::MAX_OBJECTS {
        return vec![super::too_many()];
    }
    let assemble = |part: &Part| {
        let mut object = with_excerpt_explained(asm::assemble_part("", shown, &text, part.bytes.clone()));
        object.problems.extend(part.skipped.clone().map(|bytes| skipped(bytes, "this is not assembly")));
        object
    };
    let (mut scraps, mut from) = (Vec::new(), 0);
    let found = parts.iter().map(Some).chain([None]).filter_map(|part| {
        let object = part.filter(|part| part.has_head || part.has_function).map(assemble);
        if let Some(part) = part.filter(|part| !object.as_ref().is_some_and(|object| is_module(part, object))) {
            scraps.push(part);
            return None;
        }
        let bytes = part.map_or(text.len()..text.len(), |part| part.bytes.clone());
        Some(binaries_in(shown, &text, std::mem::replace(&mut from, bytes.end)..bytes.start).chain(object))
    });
    let mut modules = gather(found.flatten());
    if modules.is_empty() {
        // With no whole module in the text, the longest run of instructions is what the user means.
        let Some(longest) = (0..scraps.len()).max_by_key(|&index| scraps[index].bytes.len()) else {
            return vec![foreign::unknown_text(&text)];
        };
        let part = scraps.remove(longest);
        let object = assemble(part);
        modules.push(other_language(&text, part, &object).unwrap_or(object));
    }
    if let Some(object) = modules.iter_mut().find(|object| object.source.is_some()) {
        let warn = |part: &&Part| skipped(part.first_line.clone(), "this is only a piece of a module");
        object.problems.extend(scraps.iter().take(limits::MAX_DIAGNOSTICS).map(warn));
    }
    modules
}

fn skipped(bytes: Range<usize>, why: &str) -> Diagnostic {
    Diagnostic::warning(codes::SKIPPED_TEXT, format!("{why}, and was left out")).at(Place::text(0, bytes), "")
}

/// As opposed to a few instructions that prose or an error message quotes.
fn is_module(part: &Part, object: &Object) -> bool {
    let is_excerpt = object.problems.first().is_some_and(|problem| problem.code == codes::EXCERPT);
    part.has_head || part.is_fenced && !is_excerpt || object.is_readable()
}

/// LLVM IR has lines that start with `%`, and source code may have some that start with `Op`.
fn other_language(text: &str, part: &Part, object: &Object) -> Option<Object> {
    match object.module.instruction_count() {
        0 => foreign::by_language(text),
        _ if part.is_fenced || object.is_readable() => None,
        _ => foreign::by_language(&text[..part.bytes.start]),
    }
}

/// The listings, arrays, strings, dumps and base64 in `bytes` of `text`.
fn binaries_in<'a>(shown: &'a Text, text: &'a str, bytes: Range<usize>) -> impl Iterator<Item = Object> + 'a {
    let text = &text[..bytes.end];
    let finders: [fn(&str, usize) -> Option<Found>; 5] =
        [listing::find, dump::find, array::find, escaped::find, base64::find];
    let mut upcoming = finders.map(|find| find(text, bytes.start));
    let next = move || {
        let first =
            (0..finders.len()).filter_map(|index| Some((upcoming[index].as_ref()?.bytes.start, index))).min()?.1;
        let found = upcoming[first].take()?;
        for (index, other) in upcoming.iter_mut().enumerate() {
            if index == first || other.as_ref().is_some_and(|other| other.bytes.start < found.bytes.end) {
                // No finder reads the same text twice.
                let read_to = other.as_ref().map_or(0, |other| other.bytes.end);
                *other = finders[index](text, found.bytes.end.max(read_to));
            }
        }
        Some(found)
    };
    std::iter::from_fn(next).flat_map(|found| match found.binary {
        Ok(binary) => unjoined(Module::from_bytes(&binary)),
        Err((bytes, why)) => vec![Object {
            source: Some(Source { text: shown.clone(), spans: Vec::new() }),
            problems: vec![Diagnostic::error(codes::BAD_FORM, why).at(Place::text(0, bytes), "")],
            ..Object::default()
        }],
    })
}

/// Text with no head that uses IDs it never defines was cut from a module. One error says so, in place of many.
fn with_excerpt_explained(mut object: Object) -> Object {
    let module = &object.module;
    if module.module_level().any(|inst| matches!(inst.op(), Op::Capability | Op::MemoryModel)) {
        return object;
    }
    let mut undefined = module.undefined_ids();
    // An ID that an unreadable line defines, or a lone typo, is an ordinary mistake.
    undefined.retain(|fault| fault.kind != FaultKind::Undefined(0));
    let is_mistake = object.problems.iter().any(|problem| problem.code == codes::UNKNOWN_NAME)
        || matches!(&undefined[..], [only] if only.diagnostic(&object, 0).fix.is_some());
    let Some(first) = undefined.first().filter(|_| !is_mistake) else { return object };
    const NAMED: usize = 4;
    let label = |fault: &crate::Fault| crate::suggest::excerpt(&object.label(module.words()[fault.word]));
    let mut names = undefined.iter().take(NAMED).map(label).collect::<Vec<_>>().join(", ");
    names += if undefined.len() > NAMED { " and more" } else { "" };
    let problem =
        Diagnostic::error(codes::EXCERPT, format!("this is an excerpt of a module: it never defines {names}"))
            .at(Place::word(0, first.word), "not defined here")
            .note("give the whole module, from its first OpCapability to its last OpFunctionEnd");
    object.problems.retain(|problem| problem.code != codes::UNDEFINED_ID);
    object.problems.insert(0, problem);
    object
}
