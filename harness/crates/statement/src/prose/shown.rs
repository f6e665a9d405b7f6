//! Collects the symbols that the text shows after a line. They are its alphabet, if nothing else is.

use super::pieces::{Piece, flattened};
use super::structure::Fields;
use crate::claim::{Choice, Claim, Constraint};
use crate::layout::Layout;
use crate::math::term::Term;

/// A larger number is more likely a size than a value with a meaning.
const SMALL_NUMBERS: [&str; 3] = ["0", "1", "2"];

#[derive(Default)]
pub struct ShownSymbols {
    pub line: Fields,
    symbols: Vec<String>,
    /// These count only where there are no symbols.
    numbers: Vec<String>,
}

impl ShownSymbols {
    /// Copied text, which does not mark its formulas, has no quotes around its symbols either.
    pub fn add(&mut self, sentence: &[Piece], layout: &Layout, marks_formulas: bool) {
        let is_name = |text: &str| layout.has_field(text) || text.starts_with(char::is_lowercase);
        for piece in flattened(sentence) {
            let value = match piece {
                Piece::Math(formula) => formula.rsplit('=').next().unwrap_or_default().trim(),
                _ => piece.symbol().unwrap_or_default(),
            };
            let is_unquoted = !marks_formulas && !is_name(value) && value.parse::<u8>().is_err();
            let all = match piece {
                Piece::Math(_) if SMALL_NUMBERS.contains(&value) => &mut self.numbers,
                Piece::Math(_) if !is_unquoted => continue,
                _ => &mut self.symbols,
            };
            if value.len() == 1 && !all.iter().any(|it| it == value) {
                all.push(value.to_owned());
            }
        }
    }

    pub fn hint(self, layout: &Layout) -> Option<Constraint> {
        let [only] = self.line[..] else { return None };
        let values = if self.symbols.is_empty() { self.numbers } else { self.symbols };
        let choices = Vec::from_iter(values.into_iter().map(Choice::Value));
        let name = Term::index(layout.written_name(only));
        (choices.len() > 1)
            .then(|| Constraint::hint(vec![Claim::UsualChoices(name, choices).into()]))
    }
}
