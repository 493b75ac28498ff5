//! Checks the tasks of the playground's lessons against a link.

mod listing;

pub use listing::Listing;

use serde::Deserialize;
use spvld_link::Linked;
use spvld_spv::{Diagnostic, Object};

/// One task. It is done when the link succeeds and every field that is given holds.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// What the learner is asked to do.
    pub text: String,
    /// Patterns, as [`Listing::count`] takes them, that the result matches at least once.
    #[serde(default)]
    pub has: Vec<String>,
    /// Patterns that it matches exactly once.
    #[serde(default)]
    pub once: Vec<String>,
    /// Patterns that it does not match.
    #[serde(default)]
    pub lacks: Vec<String>,
    /// A target environment whose structural checks it passes.
    #[serde(default)]
    pub valid: Option<String>,
    /// Neither the link nor the interfaces give a warning.
    #[serde(default)]
    pub no_warnings: bool,
}

/// Whether each goal is met. Fails on a goal that names an unknown environment.
pub fn assess(goals: &[Goal], linked: Option<&Linked>) -> Result<Vec<bool>, String> {
    let Some(linked) = linked else { return Ok(vec![false; goals.len()]) };
    let result = linked.to_object("the result");
    let listing = Listing::of(&result);
    let is_quiet = || linked.warnings().is_empty() && spvld_reflect::interface(&result).findings.is_empty();
    let is_met = |goal: &Goal| {
        Ok(goal.valid.as_ref().map_or(Ok(true), |env| is_valid(&result, env))?
            && goal.has.iter().all(|pattern| listing.count(pattern) > 0)
            && goal.once.iter().all(|pattern| listing.count(pattern) == 1)
            && goal.lacks.iter().all(|pattern| listing.count(pattern) == 0)
            && (!goal.no_warnings || is_quiet()))
    };
    goals.iter().map(is_met).collect()
}

fn is_valid(result: &Object, env: &str) -> Result<bool, String> {
    let options = spvld_check::Options { target_env: Some(env.parse()?), ..Default::default() };
    Ok(!spvld_check::check(result, &options).iter().any(Diagnostic::is_error))
}
