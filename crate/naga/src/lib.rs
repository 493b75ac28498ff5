//! naga's verdict on a SPIR-V entry point, its translations, and a plan to run it with WebGPU.
//!
//! naga reads little SPIR-V as compilers write it, so it gets a prepared copy of one entry point at a time. The module
//! itself is never changed.

pub mod codes;
mod compile;
mod failure;

mod mend;
mod prepare;
mod run;
mod supply;
mod translate;
mod verdict;

pub use run::RunPlan;
pub use supply::{Buffer, BufferCell, ScalarType};
pub use translate::{Language, Translation};
pub use verdict::{Judge, Judgement, Outcome, Trial, Verdict};
