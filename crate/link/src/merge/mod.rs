//! Intern and Match: the phases that join equal declarations into classes.

pub mod compare;
pub mod intern;
pub mod members;
pub mod refine;
pub mod signatures;
