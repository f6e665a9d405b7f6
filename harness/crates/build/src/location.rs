//! A place in a file that an editor can jump to.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Location {
    /// With forward slashes. It is absolute, or relative to the workspace's root.
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Location {
    pub fn new(file: &str, line: usize, column: usize, message: String) -> Self {
        let file = gavel_os::files::shown(&gavel_os::files::normalize(file.as_ref()));
        Self { file, line, column, message }
    }

    /// From `file:line:column: error: …`, as GCC and Clang write it.
    pub(crate) fn of_compiler_line(text: &str) -> Option<Self> {
        let (place, message) =
            text.split_once(": error: ").or(text.split_once(": fatal error: "))?;
        let (rest, column) = place.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self::new(file, line.parse().ok()?, column.parse().ok()?, format!("error: {message}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_with_a_line_and_a_column_is_a_location() {
        let found = Location::of_compiler_line("a b.cpp:3:14: error: expected ';': here");
        assert_eq!(
            found,
            Some(Location::new("a b.cpp", 3, 14, "error: expected ';': here".into()))
        );
        assert_eq!(Location::of_compiler_line("a.cpp:3:14: warning: unused"), None);
        assert_eq!(Location::of_compiler_line("collect2: error: ld returned 1"), None);
    }
}
