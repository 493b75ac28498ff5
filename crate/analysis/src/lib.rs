//! The facts of one SPIR-V module, each worked out in one place.
//!
//! Everything here takes invalid modules too, and then answers as far as it can.

mod calls;
mod constants;
pub mod demands;
mod features;
mod flow;
mod fold;
pub mod graph;
pub mod identity;
mod layout;
pub mod locations;
mod members;
pub mod modes;
mod scalar;
pub mod stages;
mod types;
pub mod widths;

pub use calls::Calls;
pub use constants::{Constants, Value};
pub use features::{Capabilities, Features};
pub use flow::{Block, Flow};
pub use layout::{MatrixLayout, Rules, Vectors};
pub use locations::{Cell, IoPart};
pub use members::{IoDecorations, Member, members};
pub use modes::Modes;
pub use scalar::{Scalar, ScalarKind};
pub use stages::Stages;
pub use types::{Type, Types, holds};

use spvld_spv::{Id, Module, view::Variable};
use std::cell::OnceCell;

/// What the checks, the interfaces and naga's copy share. Only the calls take a pass over the code, and they wait.
pub struct Analysis<'a> {
    pub module: &'a Module,
    pub types: Types<'a>,
    pub modes: Modes<'a>,
    calls: OnceCell<Calls>,
}

impl<'a> Analysis<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, types: Types::new(module), modes: Modes::new(module), calls: OnceCell::new() }
    }

    pub fn calls(&self) -> &Calls {
        self.calls.get_or_init(|| Calls::new(self.module))
    }

    /// The module-level variables that `function` or its callees use, in file order.
    pub fn variables_of(&self, function: Id) -> Vec<Variable<'a>> {
        self.calls().globals([function]).filter_map(|id| self.module.get(id)).collect()
    }
}
