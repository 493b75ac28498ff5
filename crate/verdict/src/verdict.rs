//! One module before the structural checks, and then before the interfaces and naga.

use crate::Rules;
use crate::isolation::isolated;
use hashbrown::HashMap;
use spvld_analysis::Analysis;
use spvld_link::Traced;
use spvld_naga::{Judge, Judgement};
use spvld_reflect::Interface;
use spvld_spv::limits::NAGA_SECONDS;
use spvld_spv::{Diagnostic, EntryPoint, Object, Origins};
use std::{cell::OnceCell, ops::Range, sync::Arc, time::Duration};
use web_time::Instant;

self_cell::self_cell!(
    struct Analysed {
        owner: Arc<Object>,
        #[covariant]
        dependent: Analysis,
    }
);

/// Where the places in the module are shown.
enum Home {
    Input(usize),
    Linked(Origins),
}

/// The structural checks run at once, and decide validity. The rest runs when it is asked for.
///
/// Every diagnostic that it gives is placed in the inputs.
pub struct Verdict {
    subject: Analysed,
    home: Home,
    /// Placed in the module itself.
    found: Vec<Diagnostic>,
    interface: OnceCell<Interface>,
}

impl Verdict {
    /// On input number `index`, by itself.
    pub fn on_module(object: Arc<Object>, index: usize, rules: Rules) -> Self {
        Self::new(object, Home::Input(index), rules)
    }

    pub fn on_result(result: &Traced, rules: Rules) -> Self {
        Self::new(result.object.clone(), Home::Linked(result.origins.clone()), rules)
    }

    fn new(object: Arc<Object>, home: Home, rules: Rules) -> Self {
        let subject = Analysed::new(object, |object| rules.0.analyse(&object.module));
        let found = spvld_check::check_with(subject.borrow_owner(), subject.borrow_dependent(), &rules.0);
        Self { subject, home, found, interface: OnceCell::new() }
    }

    fn judge(&self) -> Judge<'_> {
        Judge::new(self.subject.borrow_owner(), self.subject.borrow_dependent(), &self.found)
    }

    fn placed(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        match &self.home {
            Home::Input(index) => return diagnostic.in_input(*index),
            Home::Linked(origins) => origins.relocate(&mut diagnostic),
        }
        diagnostic
    }

    pub fn is_valid(&self) -> bool {
        !self.found.iter().any(Diagnostic::is_error)
    }

    /// What the structural checks found.
    pub fn faults(&self) -> Vec<Diagnostic> {
        self.found.iter().map(|fault| self.placed(fault.clone())).collect()
    }

    pub fn interface(&self) -> &Interface {
        self.interface
            .get_or_init(|| spvld_reflect::interface_with(self.subject.borrow_owner(), self.subject.borrow_dependent()))
    }

    /// What is amiss in the interfaces, or between them.
    pub fn findings(&self) -> Vec<Diagnostic> {
        self.interface().diagnostics().map(|finding| self.placed(finding)).collect()
    }

    /// naga's verdict on each entry point, in file order.
    pub fn naga(&self) -> Vec<Judgement> {
        self.naga_on(0..usize::MAX, Duration::ZERO)
    }

    /// For a host that asks a few at a time. `spent` is what the earlier ones took of the module's time limit.
    pub fn naga_on(&self, entries: Range<usize>, spent: Duration) -> Vec<Judgement> {
        let (judge, start) = (self.judge(), Instant::now());
        let mut judgements = Vec::new();
        let mut diagnosed = HashMap::new();
        for entry in self.subject.borrow_owner().module.entry_points().take(entries.end).skip(entries.start) {
            let mut judgement = match Duration::from_secs(NAGA_SECONDS).checked_sub(spent + start.elapsed()) {
                Some(left) => judge.judge(entry, |trial| isolated(left, || trial.run())),
                None => Judgement::not_tried(entry),
            };
            let count = diagnosed.entry(judgement.verdict).or_insert(0);
            *count += 1;
            let listed = judgement.diagnostic.take().and_then(|diagnostic| diagnostic.if_listed(*count));
            judgements.push(Judgement { diagnostic: listed.map(|diagnostic| self.placed(diagnostic)), ..judgement });
        }
        judgements
    }

    /// Lets `ask` translate or run entry point number `index`, or says why not. Nothing invalid is either.
    pub fn with_entry<T>(
        &self,
        index: usize,
        ask: impl for<'a> FnOnce(&Judge<'a>, EntryPoint<'a>) -> T,
    ) -> Result<T, String> {
        let entry =
            self.subject.borrow_owner().module.entry_points().nth(index).ok_or("there is no such entry point")?;
        match self.found.iter().find(|found| found.is_error()) {
            Some(error) => Err(format!("the module is invalid: {}", error.message)),
            None => Ok(ask(&self.judge(), entry)),
        }
    }
}
