//! Finds where assembly starts and ends among prose, fences and other modules.
//!
//! Text is left out only before and after a module. Whatever stands between its instructions goes to the
//! assembler, so that a mistyped line is an error and never vanishes.

use super::markup::{LineKind, Unwrapper};
use crate::asm::lexer::is_blank;
use crate::grammar::OPCODES;
use crate::limits;
use std::ops::Range;

/// A run of assembly: a module, or a few quoted instructions.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub bytes: Range<usize>,
    pub first_line: Range<usize>,
    /// Has a `; Version:` line or a memory model.
    pub has_head: bool,
    pub has_function: bool,
    pub is_fenced: bool,
    /// A line of other text that no fence or header sets off from it.
    pub skipped: Option<Range<usize>>,
}

/// `text` with its markup blanked out, and its parts in order.
pub(super) fn find(text: String) -> (String, Vec<Part>) {
    let mut bytes = text.into_bytes();
    let (mut unwrapper, mut splitter) = (Unwrapper::default(), Splitter::default());
    let (mut start, mut previous) = (0, LineKind::Blank);
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        let kind = unwrapper.unwrap(line, matches!(previous, LineKind::Instruction | LineKind::Continuation));
        let text = std::str::from_utf8(line).unwrap_or_default();
        let (content, indent) = (text.trim_matches(is_blank), text.len() - text.trim_start_matches(is_blank).len());
        if splitter.parts.len() <= limits::MAX_OBJECTS {
            splitter.line(
                kind,
                previous,
                content,
                start + indent..start + indent + content.len(),
                unwrapper.is_fenced(),
            );
        }
        (start, previous) = (start + line.len() + 1, kind);
    }
    splitter.close();
    // Only whole characters were blanked, so nothing is replaced here.
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    (text, splitter.parts)
}

#[derive(Default)]
struct Splitter {
    parts: Vec<Part>,
    open: Option<Part>,
    has_instruction: bool,
    has_memory_model: bool,
    /// The last instruction was `OpFunctionEnd`.
    is_complete: bool,
    /// Where the comments start that lead up to the current line.
    comments: Option<usize>,
    /// The first line of other text since the last instruction.
    other: Option<Range<usize>>,
    /// The previous line, if it is other text that may be a mistyped instruction.
    mistyped: Option<usize>,
    /// Capabilities after a memory model start a new module if another memory model follows:
    /// the open part as it stood before them, and their start.
    restart: Option<(Part, usize)>,
    /// How many lines were compared with every opcode, which is slow.
    compared: usize,
}

impl Splitter {
    fn line(&mut self, kind: LineKind, previous: LineKind, content: &str, bytes: Range<usize>, is_fenced: bool) {
        let mistyped = self.mistyped.take();
        match kind {
            LineKind::Blank => {}
            LineKind::Fence => self.close(),
            LineKind::Comment => {
                let start = *self.comments.get_or_insert(bytes.start);
                if content.trim_start_matches(|letter| letter == ';' || is_blank(letter)).starts_with("Version:") {
                    self.header(start, bytes, is_fenced);
                }
            }
            LineKind::Instruction => self.instruction(content, mistyped.unwrap_or(bytes.start)..bytes.end, is_fenced),
            LineKind::Continuation => self.extend(bytes.end),
            LineKind::Other => {
                let touches = matches!(previous, LineKind::Instruction | LineKind::Continuation);
                let is_mistyped = is_mistyped(content, &mut self.compared);
                if self.open.is_some() && !self.is_complete && (is_mistyped || touches) {
                    return self.extend(bytes.end);
                }
                self.mistyped = is_mistyped.then(|| mistyped.unwrap_or(bytes.start));
                self.other.get_or_insert(bytes);
                self.comments = None;
            }
        }
    }

    fn header(&mut self, start: usize, line: Range<usize>, is_fenced: bool) {
        // A remark about a version among the instructions starts no module.
        if self.has_instruction && !self.is_complete && self.other.is_none() && start == line.start {
            return;
        }
        if self.has_instruction {
            self.other = None;
            self.close();
        }
        self.other = None;
        let part = Part { bytes: start..line.end, first_line: line, has_head: true, is_fenced, ..Part::default() };
        self.open.get_or_insert(part);
    }

    fn instruction(&mut self, content: &str, line: Range<usize>, is_fenced: bool) {
        let start = self.comments.unwrap_or(line.start).min(line.start);
        let mut words = content.split(is_blank).filter(|word| !word.is_empty());
        match (words.next().unwrap_or_default(), &self.open) {
            ("OpCapability", Some(part)) if !part.has_head && self.other.is_some() => {
                self.close();
            }
            ("OpCapability", Some(part)) if self.has_memory_model && self.restart.is_none() => {
                self.restart = Some((part.clone(), start));
            }
            ("OpMemoryModel", _) => {
                if let Some(((before, start), part)) = self.restart.take().zip(self.open.as_mut()) {
                    self.parts.push(before);
                    (part.bytes.start, part.skipped) = (start, None);
                }
                self.has_memory_model = true;
            }
            _ => {}
        }
        let skipped = self.other.clone().filter(|other| other.start < line.start);
        let fresh = Part { bytes: start..line.end, first_line: line.clone(), is_fenced, skipped, ..Part::default() };
        let part = self.open.get_or_insert(fresh);
        self.is_complete = content.starts_with("OpFunctionEnd");
        part.has_head |= self.has_memory_model;
        part.has_function |= self.is_complete;
        self.has_instruction = true;
        self.extend(line.end);
    }

    fn extend(&mut self, end: usize) {
        if let Some(part) = &mut self.open {
            part.bytes.end = end;
            (self.comments, self.other) = (None, None);
        }
    }

    fn close(&mut self) {
        let mut parts = std::mem::take(&mut self.parts);
        if let Some(mut part) = self.open.take().filter(|_| self.has_instruction) {
            part.skipped = part.skipped.or(self.other.take());
            parts.push(part);
        }
        *self = Self { parts, compared: self.compared, ..Self::default() };
    }
}

/// Whether a line that does not start like an instruction was meant as one.
fn is_mistyped(content: &str, compared: &mut usize) -> bool {
    let first = content.split(is_blank).next().unwrap_or_default();
    let mut is_near_opcode = || {
        *compared += 1;
        *compared <= limits::MAX_DIAGNOSTICS
            && crate::suggest::closest(first, OPCODES.iter().map(|spec| spec.name)).is_some()
    };
    content.contains("= Op")
        || content.contains("Capability ") && content.len() < 80 && !content.ends_with([':', '.'])
        || first.len() > 4 && first.starts_with(['o', 'O', '0', 'p']) && is_near_opcode()
}
