//! Accepted, rejected or unsupported.

use crate::failure::{Blame, Failure, Result};
use crate::prepare::{Prepared, Role, Source, Target};
use crate::{codes, compile};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use spvld_analysis::Analysis;
use spvld_spv::limits::NAGA_SECONDS;
use spvld_spv::{At, Diagnostic, EntryPoint, Id, Object, Place};
use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// naga reads and validates the entry point.
    Accepted,
    /// The entry point is invalid.
    Rejected,
    /// naga cannot tell.
    Unsupported,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Judgement {
    pub entry_point: String,
    pub stage: &'static str,
    pub verdict: Verdict,
    /// Why it is not accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How the copy that naga accepted differs from the module.
    pub notes: Vec<String>,
    /// The reason at its place in input 0: an error if rejected, a warning if unsupported. `None` also where a
    /// structural error is the whole reason.
    #[serde(skip)]
    pub diagnostic: Option<Diagnostic>,
}

/// Puts the entry points of one module before naga.
pub struct Judge<'a> {
    pub(crate) source: Source<'a>,
    /// The structural errors.
    errors: Vec<&'a Diagnostic>,
    /// The functions that some entry point reaches.
    live: OnceCell<HashSet<Id>>,
}

/// naga's own work on one entry point, in which it may panic or hang. The host decides where that runs.
pub struct Trial {
    copy: Arc<Prepared>,
    words_read: Arc<AtomicUsize>,
}

/// What came of a [`Trial`].
pub struct Outcome(Result<Vec<String>>);

impl Trial {
    pub fn run(self) -> Outcome {
        Outcome(compile::judge(&self.copy, &self.words_read))
    }
}

impl<'a> Judge<'a> {
    /// `found` is what the structural checks said of `object`. It tells naga's misreadings from real faults.
    pub fn new(object: &'a Object, analysis: &'a Analysis<'a>, found: &'a [Diagnostic]) -> Self {
        Self {
            source: Source::new(object, analysis),
            errors: found.iter().filter(|found| found.is_error()).collect(),
            live: OnceCell::new(),
        }
    }

    /// `isolate` runs the trial, or says what stopped it. That makes the verdict unsupported.
    pub fn judge(
        &self,
        entry: EntryPoint<'a>,
        isolate: impl FnOnce(Trial) -> std::result::Result<Outcome, String>,
    ) -> Judgement {
        let judged = self.prepare(entry, Target::Native).map(Arc::new).and_then(|copy| {
            let words_read = Arc::new(AtomicUsize::new(0));
            match isolate(Trial { copy: copy.clone(), words_read: words_read.clone() }) {
                Ok(Outcome(notes)) => Ok((notes?, self.hidden_error(&copy))),
                Err(reason) => Err(Failure::unsupported(reason, copy.origin_after(words_read.load(Relaxed)))),
            }
        });
        match judged {
            Ok((mut notes, None)) => {
                if !self.errors.is_empty() {
                    notes.push("The module is invalid all the same: see the structural checks.".into());
                }
                Judgement { notes, ..Judgement::new(entry, Verdict::Accepted, None) }
            }
            Ok((_, Some(error))) => {
                let reason = format!("invalid in a part that naga does not see as it is: {}", error.message);
                Judgement::new(entry, Verdict::Rejected, Some(reason))
            }
            Err(failure) => self.explain(entry, &failure),
        }
    }

    pub(crate) fn prepare(&self, entry: EntryPoint<'a>, target: Target) -> Result<Prepared> {
        match self.source.object.is_readable() {
            true => self.source.prepare(entry, target),
            false => Err(Failure::unsupported("the module cannot be read in full", entry.offset)),
        }
    }

    /// An error that the copy may have mended or left out. One in the code of other entry points is theirs.
    fn hidden_error(&self, copy: &Prepared) -> Option<&'a Diagnostic> {
        self.errors.first()?;
        let module = &self.source.object.module;
        let roles: HashMap<_, _> = copy.marks.iter().map(|mark| (mark.origin, mark.role)).collect();
        let is_hidden = |error: &Diagnostic| {
            let Some(&At::Word(word)) = error.labels.first().map(|label| &label.place.at) else { return true };
            let is_in_view =
                module.inst_containing(word).and_then(|inst| roles.get(&inst.offset)) == Some(&Role::Verbatim);
            let function =
                module.function_containing(word).filter(|function| !roles.contains_key(&function.start.index()));
            !is_in_view
                && !function.is_some_and(|other| {
                    self.live.get_or_init(|| live_functions(self.source.analysis)).contains(&other.id)
                })
        };
        self.errors.iter().copied().find(|error| is_hidden(error))
    }

    fn explain(&self, entry: EntryPoint, failure: &Failure) -> Judgement {
        let said = &failure.reason;
        let (verdict, reason) = match failure.blame {
            Blame::Module => (Verdict::Rejected, said.clone()),
            Blame::Doubtful if !self.errors.is_empty() => (Verdict::Rejected, said.clone()),
            Blame::Doubtful => {
                (Verdict::Unsupported, format!("naga stops where the structural checks find no fault: {said}"))
            }
            Blame::WebGpu => (Verdict::Unsupported, format!("wgpu would refuse it, by a rule of WebGPU's: {said}")),
            Blame::Naga => (Verdict::Unsupported, said.clone()),
        };
        Judgement::at(entry, verdict, reason, failure.offset)
    }
}

fn live_functions(analysis: &Analysis) -> HashSet<Id> {
    let mut live = HashSet::new();
    analysis.module.entry_points().for_each(|entry| _ = analysis.calls().reached(entry.function(), &mut live));
    live
}

impl Judgement {
    fn new(entry: EntryPoint, verdict: Verdict, reason: Option<String>) -> Self {
        Self {
            entry_point: entry.name().into(),
            stage: entry.stage(),
            verdict,
            reason,
            notes: Vec::new(),
            diagnostic: None,
        }
    }

    fn at(entry: EntryPoint, verdict: Verdict, reason: String, offset: usize) -> Self {
        let title = format!("{} `{}`", entry.stage(), entry.name());
        let diagnostic = match verdict {
            Verdict::Rejected => Diagnostic::error(codes::NAGA_REJECTED, format!("naga rejects {title}: {reason}")),
            _ => Diagnostic::warning(codes::NAGA_UNSUPPORTED, format!("no verdict on {title}: {reason}")),
        };
        Self { diagnostic: Some(diagnostic.at(Place::word(0, offset), "")), ..Self::new(entry, verdict, Some(reason)) }
    }

    /// For an entry point whose module has used up its time.
    pub fn not_tried(entry: EntryPoint) -> Self {
        let reason = format!("not tried: naga had used its {NAGA_SECONDS} s on other entry points");
        Self::at(entry, Verdict::Unsupported, reason, entry.offset)
    }
}
