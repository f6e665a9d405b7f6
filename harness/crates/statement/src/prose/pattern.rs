//! Matches the patterns of the tables in `phrases`.
//!
//! A pattern has words, each with its alternatives after `/`, and with a `?` if it may be missing.
//! `#` is a formula, which is kept. `_` is any one word that restricts nothing, and `*` is any few
//! such words and formulas.

use super::pieces::{Piece, has};
use super::vocabulary::RESTRICTIONS;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const MOST_IN_A_GAP: usize = 14;

/// The formulas that its `#`s stand for, if the pattern fits all of the pieces.
pub fn matched(pattern: &str, pieces: &[Piece]) -> Option<Vec<String>> {
    let is_required = |part: &&str| !part.ends_with(['*', '#', '_', '?']);
    let is_there = |words: &str| pieces.iter().any(|it| is_among(it, words));
    if !pattern.split(' ').filter(is_required).all(is_there) {
        return None;
    }
    // Each place that the parts so far can reach, with the formulas on the first way there.
    let mut reached = BTreeMap::from([(0, Vec::new())]);
    for part in pattern.split(' ') {
        for (at, mut formulas) in std::mem::take(&mut reached) {
            let formula = pieces.get(at).and_then(Piece::term).filter(|_| part.starts_with('#'));
            formulas.extend(formula.map(str::to_owned));
            for length in lengths(part, &pieces[at..]) {
                reached.entry(at + length).or_insert_with(|| formulas.clone());
            }
        }
    }
    reached.remove(&pieces.len())
}

/// How many of the first pieces one part of a pattern can take.
fn lengths(part: &str, pieces: &[Piece]) -> RangeInclusive<usize> {
    let words = part.trim_end_matches('?');
    let fits = |first: &Piece| match words {
        "#" => first.term().is_some(),
        "_" => is_neutral(first),
        _ => is_among(first, words),
    };
    match part {
        "*" => 0..=longest_gap(pieces),
        _ => usize::from(words == part)..=usize::from(pieces.first().is_some_and(fits)),
    }
}

fn is_among(piece: &Piece, alternatives: &str) -> bool {
    piece.word().is_some_and(|word| alternatives.split('/').any(|it| it == word))
}

/// Where a pattern of plain words first fits a part of the pieces.
pub fn occurs(pattern: &str, pieces: &[Piece]) -> Option<usize> {
    pieces.windows(pattern.split(' ').count()).position(|it| matched(pattern, it).is_some())
}

/// It must not hide a second clause, as in "and the graph is a cactus".
fn longest_gap(pieces: &[Piece]) -> usize {
    let verbs = "is are has have";
    let joins_clauses = |at: usize| {
        pieces[at].is(verbs) && has(&pieces[..at], "and")
            || pieces[at].is("and") && has(&pieces[..at], verbs)
    };
    let inside = 0..pieces.len().min(MOST_IN_A_GAP);
    inside.take_while(|&at| is_neutral(&pieces[at]) && !joins_clauses(at)).count()
}

fn is_neutral(piece: &Piece) -> bool {
    piece.term().is_some() || piece.word().is_some() && !piece.is(RESTRICTIONS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::cutter::sentences;

    #[test]
    fn a_pattern_fits_a_whole_sentence_or_not_at_all() {
        let pattern = "every/each _ * can? reach #";
        for (text, expected) in [
            ("Each town on the map can reach $n$.", Some("n")),
            ("Every ant reach $1$.", Some("1")),
            ("Each town can reach $n$ quickly.", None),
            ("Each odd town can reach $n$.", None),
        ] {
            let found = matched(pattern, &sentences(text)[0].pieces);
            assert_eq!(found.as_ref().map(|it| it[0].as_str()), expected, "{text}");
        }
    }
}
