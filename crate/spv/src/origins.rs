//! Where the words of an edited or a linked module came from.

use crate::{Action, At, Diagnostic, Place};

/// Words that came from one place, up to the start of the next run.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The offset of its first word.
    pub start: u32,
    /// The offset in the input, or 0 for what no input asked for.
    pub source: u32,
    pub input: u16,
    /// It matches the input word for word. Otherwise all of it is traced to `source`.
    pub is_copy: bool,
}

impl Run {
    fn source_of(self, offset: usize) -> usize {
        self.source as usize + if self.is_copy { offset - self.start as usize } else { 0 }
    }
}

/// In the order of their starts.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub Vec<Run>);

impl Origins {
    /// The runs from the one that holds word `offset` on.
    fn starting_at(&self, offset: usize) -> &[Run] {
        let after = self.0.partition_point(|run| run.start as usize <= offset);
        after.checked_sub(1).map_or(&[], |index| &self.0[index..])
    }

    /// The input and the word in it; `None` for the header, and for what no input asked for.
    pub fn source(&self, offset: usize) -> Option<(usize, usize)> {
        let run = self.starting_at(offset).first().filter(|run| run.source != 0)?;
        Some((run.input.into(), run.source_of(offset)))
    }

    /// Moves a diagnostic to the places that its words came from, and drops those that came from none.
    pub fn relocate(&self, diagnostic: &mut Diagnostic) {
        diagnostic.fix.take_if(|fix| matches!(fix.action, Action::Replace { .. }));
        diagnostic.labels.retain_mut(|label| {
            let At::Word(offset) = label.place.at else { return false };
            self.source(offset).map(|(input, word)| label.place = Place::word(input, word)).is_some()
        });
    }

    /// Traces a module of `len` words further back, through those of its inputs that are edited copies themselves.
    pub fn through<'a>(&self, len: usize, edited: impl Fn(usize) -> Option<&'a Self>) -> Self {
        let mut traced = Vec::with_capacity(self.0.len());
        for (index, &run) in self.0.iter().enumerate() {
            let Some(earlier) = edited(run.input.into()).filter(|_| run.source != 0) else {
                traced.push(run);
                continue;
            };
            let end = self.0.get(index + 1).map_or(len, |next| next.start as usize);
            let last = run.source_of(end - 1);
            for part in earlier.starting_at(run.source as usize).iter().take_while(|part| part.start as usize <= last) {
                let first = part.start.max(run.source);
                traced.push(Run {
                    start: run.start + (first - run.source),
                    source: part.source_of(first as usize) as u32,
                    input: run.input,
                    is_copy: run.is_copy && part.is_copy,
                });
            }
        }
        Self(traced)
    }
}
