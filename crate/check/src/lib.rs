//! Structural checks: the rules of SPIR-V, and of Vulkan's use of it, that one module can break.

#[macro_use]
mod report;

pub mod codes;
mod context;
mod features;
mod ids;
mod requirements;
mod sections;

use context::Context;
use report::Report;
use spvld_spv::{Diagnostic, Object, TargetEnv, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// With none, only the universal rules apply.
    pub target_env: Option<TargetEnv>,
    /// The object is an input to a link, so it may be a fragment, and may use `Linkage` under Vulkan.
    pub is_link_input: bool,
    /// The version of text with no `; Version:` line. With none it takes the environment's, or else its header's.
    pub open_version: Option<Version>,
}

/// Everything found wrong with `object`, in file order. Every place has object 0.
pub fn check(object: &Object, options: &Options) -> Vec<Diagnostic> {
    let mut found = object.diagnostics(0);
    if object.is_readable() {
        let context = Context::new(object, options);
        let mut report = Report::new(object);
        run(&context, &mut report);
        found.extend(report.finish());
    }
    found
}

fn run(c: &Context, report: &mut Report) {
    sections::check(c, report);
    ids::check(c, report);
    requirements::check(c, report);
}
