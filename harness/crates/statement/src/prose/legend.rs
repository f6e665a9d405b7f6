//! What the symbols of a string or a grid stand for, as in "`#` is a wall".

use super::pieces::{Piece, flattened};

/// A clause with one of these may name what its symbol is not.
const DENIALS: &str = "no not non without otherwise doesn't isn't";

/// Each clause that has one symbol, with that symbol.
#[derive(Clone, Default)]
pub struct Legend(Vec<(String, Vec<Piece>)>);

impl Legend {
    pub fn of<'a>(sentences: impl Iterator<Item = &'a [Piece]>) -> Self {
        let mut entries = Vec::new();
        for sentence in sentences.map(flattened) {
            for clause in sentence.split(|it| it.is_mark(",;") || it.is("and or while")) {
                let symbols = Vec::from_iter(clause.iter().filter_map(|it| it.symbol()));
                if let [symbol] = symbols[..]
                    && symbol.len() == 1
                    && !clause.iter().any(|it| it.is(DENIALS))
                {
                    entries.push((symbol.to_owned(), clause.iter().copied().cloned().collect()));
                }
            }
        }
        Self(entries)
    }

    /// The one symbol whose clauses have all of these words, such as "black cell".
    pub fn symbol(&self, words: &[Piece]) -> Option<&str> {
        if let [name] = words
            && let Some(symbol) = name.named_symbol()
        {
            return Some(symbol);
        }
        if !words.iter().all(|it| it.word().is_some() && !it.is("in on at each every")) {
            return None;
        }
        let is_in = |word: &Piece, clause: &[Piece]| {
            word.is("cell cells") || clause.iter().any(|it| it.singular() == word.singular())
        };
        let entries = self.0.iter().filter(|(_, clause)| words.iter().all(|it| is_in(it, clause)));
        let mut symbols = entries.map(|(symbol, _)| symbol.as_str());
        let first = symbols.next().filter(|_| words.iter().any(|it| !it.is("cell cells")))?;
        symbols.all(|it| it == first).then_some(first)
    }
}
