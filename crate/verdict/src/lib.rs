//! The one judge of a module or a link. The command, the page, shrinking and lessons all ask it.
//!
//! It decides which rules apply, in what order the checks, the interfaces and naga run, how long naga may take, and
//! where in the inputs a fault of the result is shown.

mod inputs;
mod isolation;
mod rules;
mod verdict;

pub use inputs::{Input, unsaid};
pub use isolation::NAGA_THREAD;
pub use rules::Rules;
pub use spvld_check::BlockLayout;
pub use verdict::Verdict;
