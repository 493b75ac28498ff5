//! A set of inputs and the outcome of their link.

use crate::alike::Alike;
use crate::ids::IdList;
use crate::provenance::{Folds, Provenance};
use crate::subject::Subject;
use crate::symbols::{Judged, by_urgency};
use crate::{Handover, Layout, Problem};
use serde::Serialize;
use spvld_link::{LinkError, Linked, Linker, Options};
use spvld_spv::{Diagnostic, Object};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// Answers questions about one link, whether or not it succeeded.
pub struct Inspection {
    /// The linker's inputs, then any that are only there to be looked at.
    pub(crate) inputs: Vec<Rc<Subject>>,
    pub(crate) link: Option<Link>,
    pub(crate) layout: OnceCell<Layout>,
    linker: Linker,
    options: Options,
    diagnostics: Vec<Diagnostic>,
    symbols: OnceCell<Vec<Judged>>,
}

/// A link that succeeded.
pub(crate) struct Link {
    pub linked: Linked,
    pub inputs: Vec<Rc<Subject>>,
    pub output: Subject,
    pub provenance: OnceCell<Provenance>,
    pub folds: OnceCell<Folds>,
    pub alike: OnceCell<Alike>,

    pub last_ids: RefCell<Option<IdList>>,
}

/// One phase of the link.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Step {
    pub name: &'static str,
    /// What it did to these inputs.
    pub outcome: String,
    /// 0 unless the linker was given a clock.
    pub millis: f64,
}

impl Inspection {
    /// `outcome` is what `linker` gave for `options`.
    pub fn new(linker: Linker, options: Options, outcome: Result<Linked, LinkError>) -> Self {
        let inputs = linker.objects().map(|object| Rc::new(Subject::new(object.clone()))).collect();
        Self::with_subjects(inputs, linker, options, outcome)
    }

    pub(crate) fn with_subjects(
        inputs: Vec<Rc<Subject>>,
        linker: Linker,
        options: Options,
        outcome: Result<Linked, LinkError>,
    ) -> Self {
        let (link, diagnostics) = match outcome {
            Ok(linked) => {
                let warnings = linked.warnings().to_vec();
                (Some(Link::new(linked, inputs[..linker.objects().len()].to_vec())), warnings)
            }
            Err(error) => (None, error.diagnostics),
        };
        Self { inputs, link, layout: OnceCell::new(), linker, options, diagnostics, symbols: OnceCell::new() }
    }

    pub fn linked(&self) -> Option<&Linked> {
        self.link.as_ref().map(|link| &link.linked)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// How many inputs took part in the link.
    pub fn linked_count(&self) -> usize {
        self.linker.objects().len()
    }

    /// An input or, for `None`, the linked module with the names that were typed for its IDs.
    pub fn object(&self, object: Option<usize>) -> Option<&Arc<Object>> {
        self.subject(object).map(|subject| &subject.object)
    }

    pub(crate) fn subject(&self, object: Option<usize>) -> Option<&Subject> {
        match object {
            Some(index) => self.inputs.get(index).map(Rc::as_ref),
            None => self.link.as_ref().map(|link| &link.output),
        }
    }

    /// The link, if `object` is its result or took part in it.
    pub(crate) fn link_of(&self, object: Option<usize>) -> Option<&Link> {
        self.link.as_ref().filter(|link| object.is_none_or(|index| index < link.inputs.len()))
    }

    /// The link's errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// For diagnostics whose places are in the inputs.
    pub fn problems<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Problem> {
        let objects: Vec<&Object> = self.inputs.iter().map(|input| &*input.object).collect();
        diagnostics.into_iter().map(|diagnostic| Problem::new(diagnostic, &objects)).collect()
    }

    /// What [`Handover::unpack`] takes.
    pub fn handover(&self) -> Vec<u8> {
        let result = self.link.as_ref().map(|link| link.linked.trace(link.output.object.clone()));
        Handover::pack(&self.options, &self.diagnostics, result.as_ref())
    }

    pub fn steps(&self) -> Vec<Step> {
        let steps = self.linked().into_iter().flat_map(Linked::steps);
        steps.map(|step| Step { name: step.name, outcome: step.summary.clone(), millis: step.milliseconds }).collect()
    }

    pub(crate) fn all_symbols(&self) -> &[Judged] {
        self.symbols.get_or_init(|| by_urgency(self.linker.symbols(&self.options), &self.diagnostics))
    }
}

impl Link {
    fn new(linked: Linked, inputs: Vec<Rc<Subject>>) -> Self {
        Self {
            output: Subject::new(Arc::new(linked.to_object("linked.spv"))),
            linked,
            inputs,
            provenance: OnceCell::new(),
            folds: OnceCell::new(),
            alike: OnceCell::new(),

            last_ids: RefCell::default(),
        }
    }
}
