//! The formulas of a statement, as it writes them.

pub mod formula;
pub mod signs;
pub mod term;
