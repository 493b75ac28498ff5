//! The inputs of a link, each judged by itself, and what is left to say once the link has spoken.

use crate::Rules;
use hashbrown::HashSet;
use spvld_spv::{Diagnostic, Object, diagnostic::Identity};
use std::sync::Arc;

/// An object that is checked again only when its rules change. Cheap to clone.
#[derive(Clone)]
pub struct Input {
    pub object: Arc<Object>,
    found: Option<(Rules, Arc<[Diagnostic]>)>,
}

impl Input {
    pub fn new(object: impl Into<Arc<Object>>) -> Self {
        Self { object: object.into(), found: None }
    }

    /// Placed in input number `index`.
    pub fn faults(&mut self, index: usize, rules: Rules) -> Vec<Diagnostic> {
        self.found.take_if(|(checked_by, _)| *checked_by != rules);
        let (_, found) = self.found.get_or_insert_with(|| (rules, spvld_check::check(&self.object, &rules.0).into()));
        found.iter().map(|fault| fault.clone().in_input(index)).collect()
    }
}

/// Those of `found` that are not `known` yet, errors first. From then on they are.
pub fn unsaid(known: &mut HashSet<Identity>, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.retain(|diagnostic| !known.contains(&diagnostic.identity()));
    known.extend(found.iter().map(Diagnostic::identity));
    found.sort_by_key(|diagnostic| !diagnostic.is_error());
    found
}
