//! Structural checks: the rules of SPIR-V, and of Vulkan's use of it, that one module can break.

#[macro_use]
mod report;

pub mod codes;
mod context;
mod declarations;
mod decorations;
mod entry;

mod flow;
mod ids;
mod operations;
mod requirements;
mod sections;

mod vulkan;
mod wording;

use context::Context;
use report::Report;
use spvld_analysis::Analysis;
use spvld_spv::{Diagnostic, Module, Object, TargetEnv, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// With none: the universal rules and, for shaders, those that Vulkan and OpenGL share.
    pub target_env: Option<TargetEnv>,
    /// The object is an input to a link, so it may be a fragment, and may use `Linkage` under Vulkan.
    pub is_link_input: bool,
    /// The version of text with no `; Version:` line. With none it takes the environment's, or else its header's.
    pub open_version: Option<Version>,
    pub block_layout: BlockLayout,
}

/// How tightly the Vulkan device lets blocks be packed. Each allows all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockLayout {
    /// What the environment guarantees: std140 and std430, with relaxed vectors from Vulkan 1.1.
    #[default]
    Standard,
    /// With `uniformBufferStandardLayout`.
    Std430,
    /// With `scalarBlockLayout`.
    Scalar,
    Unchecked,
}

/// Everything found wrong with `object`, in file order, reading faults included. Every place has object 0.
pub fn check(object: &Object, options: &Options) -> Vec<Diagnostic> {
    check_with(object, &options.analyse(&object.module), options)
}

impl Options {
    /// The analysis that [`check_with`] takes under these options.
    pub fn analyse<'a>(&self, module: &'a Module) -> Analysis<'a> {
        let mut analysis = Analysis::new(module);
        if self.is_link_input {
            analysis.types.merge_as_linked();
        }
        analysis
    }
}

/// As [`check`], for a caller that has other uses for the analysis.
pub fn check_with(object: &Object, analysis: &Analysis, options: &Options) -> Vec<Diagnostic> {
    let mut found = object.diagnostics(0);
    if object.is_readable() {
        let context = Context::new(object, analysis, options);
        let mut report = Report::new(object);
        run(&context, &mut report);
        found.extend(report.finish());
        found.extend(context.shortfall());
    }
    found
}

/// Each stage runs only if those that it relies on passed: their faults would come back in other words.
fn run(c: &Context, report: &mut Report) {
    sections::check_required_parts(c, report);
    let has_capabilities = report.passes(|report| requirements::check(c, report));
    let is_well_formed = report.passes(|report| sections::check(c, report))
        && report.passes(|report| flow::check_blocks(c, report))
        && report.passes(|report| ids::check(c, report));
    if !is_well_formed || !has_capabilities && !c.features.has_base() {
        return;
    }
    let is_declared = report.passes(|report| declarations::check(c, report));
    let is_decorated = report.passes(|report| decorations::check(c, report));
    let is_typed = report.passes(|report| operations::check(c, report));
    flow::check(c, report);
    let has_entry_points = report.passes(|report| entry::check_declarations(c, report));
    if is_declared && is_decorated && is_typed && has_entry_points && !c.is_fragment {
        if c.is_vulkan {
            vulkan::check_memory(c, report);
        }
        entry::check_reach(c, report);
    }
}
