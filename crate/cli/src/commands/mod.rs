pub mod check;
pub mod inspect;
pub mod link;
pub mod share;
pub mod shrink;
pub mod text;
