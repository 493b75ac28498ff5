//! Diagnostics as data. The CLI and the page only render them.

use crate::limits::MAX_DIAGNOSTICS;
use std::ops::Range;

/// A kind of diagnostic, with a name that stays the same from release to release.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
    pub cause: &'static str,
    pub cure: &'static str,
}

/// Declares a crate's [`Code`]s, and `ALL` for the reference of diagnostics.
#[macro_export]
macro_rules! codes {
    ($($constant:ident = $name:literal, $cause:literal, $cure:literal;)*) => {
        $(
            #[doc = $cause]
            pub const $constant: &$crate::Code = &$crate::Code { name: $name, cause: $cause, cure: $cure };
        )*
        pub const ALL: &[&$crate::Code] = &[$($constant),*];
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// A place in one of the inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The index of the object among the inputs.
    pub object: usize,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum At {
    Whole,
    /// A word offset: an instruction's first word for all of it, or one of its operands.
    Word(usize),
    /// Bytes of the object's [`Source::text`](crate::Source::text).
    Text(Range<usize>),
}

impl Place {
    pub fn whole(object: usize) -> Self {
        Self { object, at: At::Whole }
    }

    pub fn word(object: usize, offset: usize) -> Self {
        Self { object, at: At::Word(offset) }
    }

    pub fn text(object: usize, bytes: Range<usize>) -> Self {
        Self { object, at: At::Text(bytes) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub place: Place,
    /// May be empty.
    pub message: String,
}

/// A cure that a program can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What applying it does, as an imperative.
    pub title: String,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Link with this option, named without its dashes.
    SetFlag { flag: &'static str, value: Option<String> },
    /// Replace the text at a place.
    Replace { place: Place, text: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub message: String,
    /// The first is where the fault is; the others explain it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub fix: Option<Fix>,
    /// Offered beside `fix`, where only the user knows which is meant.
    pub other_fix: Option<Box<Fix>>,
}

/// See [`Diagnostic::identity`].
pub type Identity = (String, Option<(usize, usize)>);

impl Diagnostic {
    pub fn error(code: &'static Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            labels: vec![],
            notes: vec![],
            fix: None,
            other_fix: None,
        }
    }

    pub fn warning(code: &'static Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(mut self, place: Place, message: impl Into<String>) -> Self {
        self.labels.push(Label { place, message: message.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, action: Action) -> Self {
        self.fix = Some(Fix { title: title.into(), action });
        self
    }

    pub fn or_fix(mut self, title: impl Into<String>, flag: &'static str, value: String) -> Self {
        self.other_fix =
            Some(Box::new(Fix { title: title.into(), action: Action::SetFlag { flag, value: Some(value) } }));
        self
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.fix.iter().chain(self.other_fix.as_deref())
    }

    /// As number `count` of a list, from 1. `None` past the end of the longest list, whose last one says that it is.
    pub fn if_listed(mut self, count: usize) -> Option<Self> {
        if count == MAX_DIAGNOSTICS {
            self.notes.push(format!("the list stops here, at {MAX_DIAGNOSTICS}"));
            // It may have ended an object's list before it ends a link's.
            self.notes.dedup();
        }
        (count <= MAX_DIAGNOSTICS).then_some(self)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// For a diagnostic about one object by itself, once that is input number `index`.
    pub fn in_input(mut self, index: usize) -> Self {
        self.places_mut().for_each(|place| place.object = index);
        self
    }

    /// What tells one fault from another: its code, with the input and the offset of its first place.
    ///
    /// It is the same in an input and in a linked module, though the message may name other IDs.
    pub fn identity(&self) -> Identity {
        let place = self.labels.first().map(|label| match &label.place.at {
            At::Whole => (label.place.object, 0),
            At::Word(word) => (label.place.object, *word),
            At::Text(bytes) => (label.place.object, bytes.start),
        });
        (self.code.name.into(), place)
    }

    /// Every place that it mentions, for moving it from one list of objects to another.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        let replaced = match &mut self.fix {
            Some(Fix { action: Action::Replace { place, .. }, .. }) => Some(place),
            _ => None,
        };
        self.labels.iter_mut().map(|label| &mut label.place).chain(replaced)
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}[{}]: {}", if self.is_error() { "error" } else { "warning" }, self.code.name, self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  note: {note}"))?;
        self.fixes().try_for_each(|fix| write!(f, "\n  help: {}", fix.title))
    }
}
