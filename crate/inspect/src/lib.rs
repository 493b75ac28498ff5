//! What a link did and what a module holds, as answers small enough to send to a page.
//!
//! Wherever an `Option<usize>` names a module, it is an input's index or, as `None`, the linked module.

mod alike;
mod bench;
pub mod codes;
mod entry_view;
mod focus;
mod graph;
mod handover;
mod ids;
mod inspection;
mod layout;
mod outline;
mod picture;
mod problem;
mod provenance;
mod report;
mod rows;
mod search;
mod sections;
mod spot;
mod subject;
mod symbol_graph;
mod symbols;
mod wire;

pub use bench::{Bench, ObjectSummary, OutputSummary, Part, Summary};
pub use entry_view::{BlockView, EntryName, EntryView, Joint, JointLine, Origin};
pub use focus::{Focus, FoldedId, LookAlike, Reference, WhyKept};
pub use graph::{Edge, Graph, Node};
pub use handover::Handover;
pub use ids::{IdFilter, IdKind, IdMember, IdOverview, IdRow};
pub use inspection::{Inspection, Step};
pub use layout::{InputLayout, Layout, SectionLayout, Share};
pub use outline::{FoldLevel, Folding, Revealed};
pub use picture::{Lane, Picture};
pub use problem::{Edit, Fix, Mention, Problem};
pub use provenance::Fate;
pub use report::Report;
pub use rows::{Fold, Row, Style, Token, TokenClass, Word};
pub use search::Found;
pub use spot::{Position, Span, Spot};
pub use symbols::SymbolRow;
pub use wire::{Excerpt, InputId, abridged};
