//! Checks the tasks of the playground's lessons against a link.

mod listing;

pub use listing::Listing;

use serde::Deserialize;
use spvld_link::{Options, Traced};
use spvld_verdict::{BlockLayout, Rules, Verdict};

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

/// Whether each goal is met by a link with these options, which may have warned. Fails on a goal that names an unknown environment.
pub fn assess(goals: &[Goal], result: &Traced, options: &Options, has_warnings: bool) -> Result<Vec<bool>, String> {
    let listing = Listing::of(&result.object);
    let verdict_for = |target_env| {
        let options = Options { target_env, ..options.clone() };
        Verdict::on_result(result, Rules::of_result(&options, BlockLayout::Standard))
    };
    let is_met = |goal: &Goal| {
        let env = goal.valid.as_deref().map(str::parse).transpose()?;
        Ok((env.is_none() || verdict_for(env).is_valid())
            && goal.has.iter().all(|pattern| listing.count(pattern) > 0)
            && goal.once.iter().all(|pattern| listing.count(pattern) == 1)
            && goal.lacks.iter().all(|pattern| listing.count(pattern) == 0)
            && (!goal.no_warnings || !has_warnings && verdict_for(env).findings().is_empty()))
    };
    goals.iter().map(is_met).collect()
}
