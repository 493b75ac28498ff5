//! A SPIR-V linker: valid objects give a valid module that behaves as they did, or an error that says why not.

// The phases. `Linker::link` has their order.
mod interfaces;
mod load;
mod mark;
mod merge;
mod order;
mod prepare;
mod resolve;
mod write;

pub mod codes;
pub mod cpp;
mod debug_info;
mod glsl;
mod graph;
mod interop;
mod linked;
mod linker;
mod options;
mod parallel;
mod report;
mod steps;

pub use linked::{InputId, Kept, Linked, Traced};
pub use linker::Linker;
pub use load::{Linkage, Loaded};
pub use mark::live::Root;
pub use merge::compare::Difference;
pub use options::{FLAGS, Flag, NewEntry, Options, Rename};
pub use report::LinkError;
pub use resolve::list::{Symbol, SymbolSite, SymbolState};
pub use spvld_spv::{self as spv, Diagnostic, Module, Object};
pub use steps::Step;
