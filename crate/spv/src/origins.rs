//! Where the words of an edited or a linked module came from.

use crate::{Action, At, Diagnostic, Offset, Place};

/// Words that came from one place, up to the start of the next run.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: Offset,
    /// In the input; 0 for what no input asked for.
    pub source: Offset,
    pub input: u16,
    /// It matches the input word for word. Otherwise all of it is traced to `source`.
    pub is_copy: bool,
}

impl Run {
    fn source_of(self, offset: usize) -> usize {
        self.source.index() + if self.is_copy { offset - self.start.index() } else { 0 }
    }
}

/// In the order of their starts.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub Vec<Run>);

impl Origins {
    /// The runs from the one that holds word `offset` on.
    fn starting_at(&self, offset: usize) -> &[Run] {
        let after = self.0.partition_point(|run| run.start.index() <= offset);
        after.checked_sub(1).map_or(&[], |index| &self.0[index..])
    }

    /// The input and the word in it; `None` for the header, and for what no input asked for.
    pub fn source(&self, offset: usize) -> Option<(usize, usize)> {
        let run = self.starting_at(offset).first().filter(|run| run.source.index() != 0)?;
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
            let Some(earlier) = edited(run.input.into()).filter(|_| run.source.index() != 0) else {
                traced.push(run);
                continue;
            };
            let end = self.0.get(index + 1).map_or(len, |next| next.start.index());
            let last = run.source_of(end - 1);
            for part in earlier.starting_at(run.source.index()).iter().take_while(|part| part.start.index() <= last) {
                let first = part.start.max(run.source);
                traced.push(Run {
                    start: Offset::new(run.start.index() + first.index() - run.source.index()),
                    source: Offset::new(part.source_of(first.index())),
                    input: run.input,
                    is_copy: run.is_copy && part.is_copy,
                });
            }
        }
        Self(traced)
    }
}
