//! The input reader and the `main` that solutions share. Std only.

// This crate is copied into every submission, so it stays small and valid in edition 2021.
mod entry;
mod error;
mod readable;
mod scanner;

pub use entry::{Output, main, main_with_files};
pub use error::{Error, Result, ScanError};
pub use readable::Readable;
pub use scanner::Scanner;
