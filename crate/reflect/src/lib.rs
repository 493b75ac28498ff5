//! What a SPIR-V module offers: constants, block layouts, locations and entry-point interfaces.
//!
//! Everything here takes invalid modules too, and then answers as far as it can.

pub mod codes;
mod constants;
mod fold;
pub mod interface;
mod layout;
mod locations;
mod members;
mod reach;
mod scalar;
mod types;

pub use constants::{Constants, Value};
pub use interface::{Interface, interface};
pub use layout::{MatrixLayout, Rules, Vectors};
pub use locations::{Cell, IoPart};
pub use members::{IoDecorations, Member, members};
pub use reach::Reach;
pub use scalar::{Scalar, ScalarKind};
pub use types::Types;
