//! What an `impl` implements, as far as is needed to match it with a compiler's error.

use crate::bundle::hidden::header_range;
use crate::bundle::source::Tokens;

/// `None` stands for any: a type parameter, or a macro's variable.
#[derive(Clone)]
pub struct Implemented {
    of: Option<String>,
    head: Option<String>,
}

impl Implemented {
    /// For the `impl` at `start`, whose body is at `body`. `None` if it implements no trait.
    pub fn read(tokens: &Tokens, start: usize, body: usize) -> Option<Self> {
        let header = header_range(tokens, start, body);
        let middle = header.clone().find(|&at| tokens.is_word(at, "for"))?;
        let head = |first: usize, end: usize| {
            let text: String = tokens.0[first..end].iter().map(ToString::to_string).collect();
            let head = type_head(text.trim_start_matches("$crate::"));
            let is_parameter = (start..header.start).any(|at| tokens.is_word(at, &head));
            (head != "$" && !is_parameter).then_some(head)
        };
        Some(Self { of: head(header.start, middle), head: head(middle + 1, header.end) })
    }

    pub fn is_of(&self, name: &str) -> bool {
        self.of.as_deref() == Some(name)
    }

    pub fn is_for(&self, head: &str) -> bool {
        self.head.as_deref().is_none_or(|it| it == head)
    }

    pub fn is_drop(&self) -> bool {
        self.of.as_deref() == Some("Drop")
    }
}

/// `Vec` for `std::vec::Vec<u8>`, and the first sign of a tuple, a slice or a reference.
pub fn type_head(text: &str) -> String {
    let is_in_path = |it: char| it.is_alphanumeric() || "_:".contains(it);
    match text.split(|it| !is_in_path(it)).next().and_then(|path| path.rsplit(':').next()) {
        Some("") | None => text.chars().take(1).collect(),
        Some(name) => name.to_owned(),
    }
}
