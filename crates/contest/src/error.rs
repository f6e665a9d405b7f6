use std::fmt;

/// Any error, so that `?` works on everything inside `solve`.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

/// The text did not hold what was asked for.
#[derive(Debug)]
pub struct ScanError {
    pub stream: &'static str,
    pub line: usize,
    pub wanted: String,
    /// The start of the offending token; empty at the end of the text.
    pub found: String,
}

impl fmt::Display for ScanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (stream, line) = (self.stream, self.line);
        write!(f, "{stream} line {line}: expected {}, found ", self.wanted)?;
        match self.found.as_str() {
            "" => write!(f, "the end of {stream}"),
            found => write!(f, "{found:?}"),
        }
    }
}

impl std::error::Error for ScanError {}
