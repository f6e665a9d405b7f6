//! Why there is no bundle.

use std::fmt;

/// The error for a solution that cannot be one file with the same meaning.
#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    /// The file that was tried, if it came to that.
    pub source: Option<String>,
}

impl Refusal {
    pub fn new(message: String) -> Self {
        Self { message, source: None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
