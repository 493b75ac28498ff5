//! What a SPIR-V module offers: the interfaces of its entry points.

pub mod codes;
pub mod interface;

pub use interface::{Interface, interface, interface_with};
