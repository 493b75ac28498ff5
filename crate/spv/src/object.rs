use crate::{Diagnostic, Id, IdMap, Module, Source, limits};

/// A module under the name that the user knows it by, with its text if it was assembled.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub name: String,
    pub module: Module,
    pub source: Option<Source>,
    pub typed_names: TypedNames,
    /// Text with no `; Version:` line, which takes the version of the link.
    pub version_is_open: bool,
    /// What went wrong before there were words. Every place has object 0; [`Self::diagnostics`] corrects that.
    pub problems: Vec<Diagnostic>,
}

/// The `%names` that the user typed for IDs.
#[derive(Clone, Debug, Default)]
pub struct TypedNames {
    letters: String,
    ranges: IdMap<(u32, u32)>,
}

impl TypedNames {
    /// Fastest for IDs below `expected_bound`.
    pub fn new(expected_bound: usize) -> Self {
        Self { letters: String::new(), ranges: IdMap::new(expected_bound) }
    }

    pub fn insert(&mut self, id: Id, name: &str) {
        let start = self.letters.len() as u32;
        self.letters.push_str(name);
        self.ranges.set(id, (start, self.letters.len() as u32));
    }

    /// Without the `%`.
    pub fn get(&self, id: Id) -> Option<&str> {
        let (start, end) = self.ranges.get(id);
        (start < end).then(|| &self.letters[start as usize..end as usize])
    }

    /// Each ID of `module` that has one.
    pub fn all(&self, module: &Module) -> impl Iterator<Item = (Id, &str)> {
        let definitions = module.definitions().take_while(|_| !self.is_empty());
        definitions.filter_map(|inst| Some((inst.result()?, self.get(inst.result()?)?)))
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }
}

impl Object {
    pub fn new(name: impl Into<String>, module: Module) -> Self {
        Self { name: name.into(), module, ..Self::default() }
    }

    /// What reading found, placed in input number `index`. The module's faults count only once its text is sound.
    pub fn diagnostics(&self, index: usize) -> Vec<Diagnostic> {
        let mut all: Vec<_> = self.problems.iter().map(|problem| problem.clone().in_input(index)).collect();
        if !all.iter().any(Diagnostic::is_error) {
            all.extend(self.module.faults().iter().map(|fault| fault.diagnostic(self, index)));
        }
        if all.len() >= limits::MAX_DIAGNOSTICS {
            let last = all.pop().and_then(|last| last.if_listed(limits::MAX_DIAGNOSTICS));
            all.extend(last);
        }
        all
    }

    /// Whether reading found no error.
    pub fn is_readable(&self) -> bool {
        self.module.faults().is_empty() && !self.problems.iter().any(Diagnostic::is_error)
    }
}
