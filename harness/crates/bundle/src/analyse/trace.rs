//! Marks pieces, and reads their uses back from the compiler's warnings.

use crate::text::{Edits, Origin, Text};
use gavel_build::{Diagnostic, Span};
use serde::{Deserialize, Serialize};

const MARK: &str = "gavel-piece-";
pub const FLAGS: [&str; 5] = [
    "--emit=metadata",
    "--force-warn=deprecated",
    "--allow=useless_deprecated",
    "--error-format=json",
    "--json=diagnostic-short",
];

/// A piece, by the id of its crate and its number there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark(pub u64, pub usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Use {
    /// The end of the name, or of the outermost macro call that wrote the name.
    pub site: Origin,
    /// The end of the name, unless that is in a macro of a crate that is not bundled.
    pub name: Option<Origin>,
    pub target: Mark,
}

impl Mark {
    /// The content of its attribute.
    pub fn attribute(self) -> String {
        format!("deprecated=\"{MARK}{:x}-{}\"", self.0, self.1)
    }

    fn read(message: &str) -> Option<Self> {
        let (krate, piece) = message.rsplit_once(MARK)?.1.split_once('-')?;
        Some(Self(u64::from_str_radix(krate, 16).ok()?, piece.parse().ok()?))
    }
}

/// Sorted, and each once. `locate` finds the origin of a span's last byte.
pub fn uses(diagnostics: &[Diagnostic], locate: impl Fn(&Span) -> Option<Origin>) -> Vec<Use> {
    let read = |warning: &Diagnostic| {
        let span = warning.primary_span()?;
        let site = locate(span.with_callers().last()?)?;
        Some(Use { site, name: locate(span), target: Mark::read(&warning.message)? })
    };
    let warnings = diagnostics.iter().filter(|it| it.lint() == "deprecated");
    let mut uses: Vec<Use> = warnings.filter_map(read).collect();
    uses.sort();
    uses.dedup();
    uses
}

/// The text without the marks of the crates with these ids.
pub fn without_marks(text: &Text, ids: impl Iterator<Item = u64>) -> Text {
    let mut edits = Edits::new(text);
    for id in ids {
        for (start, _) in text.as_str().match_indices(&format!("#[deprecated=\"{MARK}{id:x}-")) {
            let len = text.as_str()[start..].find(']').unwrap_or_default() + 1;
            edits.replace(start..start + len, "");
        }
    }
    edits.apply()
}
