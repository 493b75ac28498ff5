//! The diagnostics of one link, and the error that carries them.

use spvld_spv::limits::MAX_DIAGNOSTICS;
use spvld_spv::{Action, Code, Diagnostic};

/// Why a link failed: every error that its failing phase found, with any warnings.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct LinkError {
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        self.diagnostics.extend(diagnostic.if_listed(*count));
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    pub fn has(&self, code: &Code) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
    }

    /// Whether looking for more errors would be wasted.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_DIAGNOSTICS
    }

    pub fn stop_on_errors(&mut self) -> Result<(), LinkError> {
        if self.errors == 0 { Ok(()) } else { Err(LinkError { diagnostics: std::mem::take(&mut self.diagnostics) }) }
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}

/// Offers a switch as the cure.
pub fn offer(diagnostic: Diagnostic, flag: &'static str, purpose: &str) -> Diagnostic {
    diagnostic.fix(format!("{purpose} with --{flag}"), Action::SetFlag { flag, value: None })
}
