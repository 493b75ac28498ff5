//! Decides whether smaller inputs still show the chosen diagnostic, and nothing new.

use crate::{Error, part::Part};
use hashbrown::HashSet;
use spvld_link::{Linker, Options};
use spvld_spv::{Diagnostic, Object};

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
            as_modules = check_alone(part, &options).iter().cloned().map(Found::new).collect();
            if as_modules.iter().any(Found::is_error) {
                (part.stands_alone, part.found) = (false, None);
            }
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
            (part.stands_alone, part.found) = (true, None);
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

fn check_options(options: &Options, is_link_input: bool) -> spvld_check::Options {
    spvld_check::Options { target_env: options.target_env, is_link_input, ..Default::default() }
}

fn check_alone<'a>(part: &'a mut Part, options: &Options) -> &'a [Diagnostic] {
    let options = check_options(options, !part.stands_alone);
    part.found.get_or_insert_with(|| spvld_check::check(part.loaded.object(), &options).into())
}

/// Every diagnostic: first what `spvld link` would print, then the checks of the inputs and of the result.
fn examine(parts: &mut [Part], options: &Options, depth: Depth) -> Vec<Found> {
    let of_inputs: Vec<_> = parts.iter_mut().flat_map(|part| check_alone(part, options).to_vec()).collect();
    let (of_link, of_result) = match Linker::from_iter(parts.iter().map(|part| part.loaded.clone())).link(options) {
        Err(error) => (error.diagnostics, Vec::new()),
        Ok(linked) => (linked.warnings().to_vec(), examine_result(&linked.to_object("the result"), options, depth)),
    };
    of_link.into_iter().chain(of_inputs).map(Found::new).chain(of_result.into_iter().map(Found::in_result)).collect()
}

fn examine_result(result: &Object, options: &Options, depth: Depth) -> Vec<Diagnostic> {
    let options = check_options(options, options.create_library || options.allow_partial_linkage);
    let mut found = spvld_check::check(result, &options);
    if depth >= Depth::Interface {
        found.extend(spvld_reflect::interface(result).diagnostics());
    }
    if depth >= Depth::Naga {
        let judgements = spvld_naga::judge_all(result, &found);
        found.extend(judgements.into_iter().filter_map(|judgement| judgement.diagnostic));
    }
    found
}
