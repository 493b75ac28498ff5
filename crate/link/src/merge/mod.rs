//! Intern and Match: the phases that join equal declarations into classes.

pub mod compare;
pub mod intern;
pub mod refine;
pub mod signatures;
