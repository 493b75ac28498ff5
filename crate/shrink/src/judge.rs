//! Decides whether smaller inputs still show the chosen diagnostic, and nothing new.

use crate::{Error, part::Part};
use hashbrown::HashSet;
use spvld_link::{Linker, Options};
use spvld_spv::Diagnostic;
use spvld_verdict::{BlockLayout, Rules, Verdict};

/// Which diagnostic to keep. Of those that fit, the first error is taken, or else the first warning.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub code: Option<String>,
    /// Any part of its message.
    pub message: Option<String>,
}

impl Choice {
    fn fits(&self, diagnostic: &Diagnostic) -> bool {
        self.code.as_ref().is_none_or(|code| code == diagnostic.code.name)
            && self.message.as_ref().is_none_or(|part| diagnostic.message.contains(part))
    }
}

/// How far the examination of a link goes. Each depth includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Checks,
    Interface,
    Naga,
}

pub struct Judge {
    options: Options,
    /// `None` where the caller has a test of its own.
    pub goal: Option<Found>,
    /// The errors that the original inputs had.
    tolerated: HashSet<Identity>,
}

/// A diagnostic, whose places mean nothing here, and what makes it the same one after a cut.
#[derive(Clone)]
pub struct Found {
    pub diagnostic: Diagnostic,
    identity: Identity,
}

type Identity = (&'static str, bool, String);

impl Found {
    fn new(diagnostic: Diagnostic) -> Self {
        Self { identity: (diagnostic.code.name, diagnostic.is_error(), diagnostic.message.clone()), diagnostic }
    }

    /// Every cut renumbers the IDs of the result, and naga's own handles.
    fn in_result(diagnostic: Diagnostic) -> Self {
        let is_naga = depth_of(&diagnostic) == Depth::Naga;
        let (mut found, mut in_id) = (Self::new(diagnostic), false);
        found.identity.2.retain(|letter| {
            let moves = letter.is_ascii_digit() && (in_id || is_naga);
            in_id = moves || letter == '%';
            !moves
        });
        found
    }

    fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }
}

fn depth_of(diagnostic: &Diagnostic) -> Depth {
    match &diagnostic.code {
        code if spvld_naga::codes::ALL.contains(code) => Depth::Naga,
        code if spvld_reflect::codes::ALL.contains(code) => Depth::Interface,
        _ => Depth::Checks,
    }
}

impl Judge {
    pub fn new(parts: &mut [Part], options: Options, choice: Option<&Choice>) -> Result<Self, Error> {
        let mut as_modules = Vec::new();
        for part in parts.iter_mut() {
            as_modules = part.checked.faults(0, module_rules(&options)).into_iter().map(Found::new).collect();
            part.stands_alone = !as_modules.iter().any(Found::is_error);
        }
        let mut found = examine(parts, &options, Depth::Interface);
        let Some(choice) = choice else { return Ok(Self { options, goal: None, tolerated: errors(&found) }) };
        let best = |found: &[Found]| {
            found.iter().filter(|found| choice.fits(&found.diagnostic)).min_by_key(|found| !found.is_error()).cloned()
        };
        // For one input, what `spvld check` says comes first: a link forgives much of it.
        if let [part] = parts
            && best(&as_modules).is_some_and(|goal| goal.is_error())
        {
            part.stands_alone = true;
            found.splice(..0, as_modules);
        }
        let may_be_nagas =
            choice.code.as_ref().is_none_or(|name| spvld_naga::codes::ALL.iter().any(|code| code.name == name));
        if best(&found).is_none_or(|goal| may_be_nagas && !goal.is_error()) {
            found = examine(parts, &options, Depth::Naga);
        }
        let Some(goal) = best(&found) else {
            let mut codes: Vec<_> = found.iter().map(|found| found.diagnostic.code.name).collect();
            codes.sort_unstable();
            codes.dedup();
            return Err(if codes.is_empty() { Error::NoDiagnostic } else { Error::NoMatch(codes) });
        };
        Ok(Self { options, goal: Some(goal), tolerated: errors(&found) })
    }

    pub fn accepts(&self, parts: &mut [Part]) -> bool {
        let goal = self.goal.as_ref();
        let found = examine(parts, &self.options, goal.map_or(Depth::Checks, |goal| depth_of(&goal.diagnostic)));
        goal.is_none_or(|goal| found.iter().any(|found| found.identity == goal.identity))
            && found.iter().all(|found| !found.is_error() || self.tolerated.contains(&found.identity))
    }
}

fn errors(found: &[Found]) -> HashSet<Identity> {
    found.iter().filter(|found| found.is_error()).map(|found| found.identity.clone()).collect()
}

fn module_rules(options: &Options) -> Rules {
    Rules::of_module(options.target_env, BlockLayout::Standard)
}

/// Every diagnostic: first what `spvld link` would print, then the checks of the inputs and of the result.
fn examine(parts: &mut [Part], options: &Options, depth: Depth) -> Vec<Found> {
    let (mut said, result) = match Linker::from_iter(parts.iter().map(|part| part.loaded.clone())).link(options) {
        Ok(linked) => (linked.warnings().to_vec(), Some(linked.to_traced())),
        Err(error) => (error.diagnostics, None),
    };
    let rules = Rules::of_result(options, BlockLayout::Standard);
    let input_rules = rules.for_inputs(result.as_ref().map(|result| result.object.module.version()));
    for (index, part) in parts.iter_mut().enumerate() {
        said.extend(part.checked.faults(index, if part.stands_alone { module_rules(options) } else { input_rules }));
    }
    let of_result = result.map_or_else(Vec::new, |result| up_to(depth, &Verdict::on_result(&result, rules)));
    said.into_iter().map(Found::new).chain(of_result.into_iter().map(Found::in_result)).collect()
}

fn up_to(depth: Depth, verdict: &Verdict) -> Vec<Diagnostic> {
    let mut found = verdict.faults();
    if depth >= Depth::Interface {
        found.extend(verdict.findings());
    }
    if depth >= Depth::Naga {
        found.extend(verdict.naga().into_iter().filter_map(|judgement| judgement.diagnostic));
    }
    found
}
