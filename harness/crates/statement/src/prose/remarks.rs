//! Tells the words that restrict an input from those that only explain it.

use super::pattern::{matched, occurs};
use super::phrases::{HARMLESS_ENDINGS, OPENINGS, PERMISSIONS, RESTATEMENTS, RESTRICTING_PHRASES};
use super::pieces::{Piece, flattened, has, without};
use super::vocabulary::{HARMLESS_BEFORE, MEANINGS, RESTRICTIONS};

const MOST_OPENING_WORDS: usize = 8;
const RELATED_VALUES: &str = "same first sum product divisor square";

/// It has a relation, or one of these words.
pub fn is_restricting(pieces: &[Piece], words: &str) -> bool {
    let all = flattened(pieces);
    let owned = Vec::from_iter(all.iter().copied().cloned());
    let has_phrase = RESTRICTING_PHRASES.iter().any(|it| occurs(it, &owned).is_some());
    has_phrase || restricting_words(&all, words).next().is_some() || has_relation(&all)
}

fn has_relation(pieces: &[&Piece]) -> bool {
    pieces.iter().any(|it| it.is_relation())
}

fn restricting_words<'a>(all: &'a [&Piece], words: &'a str) -> impl Iterator<Item = &'a Piece> {
    let is_harmless = |at: usize| {
        let next = |words: &str| all.get(at + 1).is_some_and(|it| it.is(words));
        let is_in_phrase = |pattern: &&str| {
            let last_three =
                Vec::from_iter(all[at.saturating_sub(2)..=at].iter().copied().cloned());
            matched(pattern, &last_three).is_some()
        };
        HARMLESS_BEFORE.iter().any(|(word, after)| all[at].is(word) && next(after))
            || HARMLESS_ENDINGS.iter().any(is_in_phrase)
    };
    (0..all.len()).filter(move |&at| all[at].is(words) && !is_harmless(at)).map(|at| all[at])
}

/// It follows from the other constraints.
pub fn is_theorem(pieces: &[Piece]) -> bool {
    let is_under_constraints =
        has(pieces, "under within given") && has(pieces, "constraints constrains restrictions");
    let says_possible = has(pieces, "exists exist there possible");
    occurs("can be shown/proven/proved that", pieces).is_some_and(|at| at < 2)
        || is_under_constraints && says_possible && !pieces.iter().any(Piece::is_relation)
}

/// Such as "there may be several roads between two towns".
pub fn only_permits(pieces: &[Piece]) -> bool {
    PERMISSIONS.iter().any(|it| occurs(it, pieces).is_some())
        && !has(pieces, "only most exactly no but")
        && !has_relation(&flattened(pieces))
}

/// It says what values mean.
pub fn is_explanation(pieces: &[Piece]) -> bool {
    is_definition(pieces) || explains_cases(pieces)
}

/// Such as "`n` is the size of the array", or "city 1 is Jyväskylä".
fn is_definition(pieces: &[Piece]) -> bool {
    let Some(verb) = pieces.iter().position(|it| it.is("is are")) else { return false };
    let (subject, rest) = (&pieces[..verb], &pieces[verb + 1..]);
    let is_called = matches!(subject, [_, number] if number.term().is_some())
        && matches!(rest, [name] if name.word().is_some_and(|it| !it.is_ascii()));
    let starts_with_noun =
        rest.first().is_some_and(|it| it.is("the")) || occurs("number of", rest) == Some(0);
    // "The elements are the divisors of a number" and "`a_1` is the smallest" are constraints.
    let is_name =
        |it: &Piece| it.term().is_some_and(|it| !it.ends_with("_1")) || it.is("i-th they");
    let says_what = starts_with_noun && subject.iter().any(is_name) && !has(rest, RELATED_VALUES);
    (says_what || is_called) && !is_restricting(pieces, RESTRICTIONS)
}

/// Such as "if `a_i = 1`, the lamp is on", "`#` denotes a wall" or "`#`: a wall".
fn explains_cases(pieces: &[Piece]) -> bool {
    let all = flattened(pieces);
    let is_symbol_aside = |it: &&Piece| matches!(it.aside(), Some([Piece::Symbol(_)]));
    let tells_of_one = occurs("there is/are #", pieces) == Some(0) && has(pieces, "i-th")
        || occurs("there is a/an edge/road between/from", pieces) == Some(0)
            && !has(pieces, "any each every all");
    let gives_meaning = has(pieces, MEANINGS)
        || tells_of_one
        || matches!(without(pieces, "a the character symbol")[..], [Piece::Symbol(_), ref is, _, ..] if is.is("is"))
        || pieces.iter().filter(is_symbol_aside).count() > 1
        || matches!(pieces, [Piece::Symbol(_), mark, ..] if mark.is_mark(":—"))
        || occurs("given/shown/marked by/as/with", pieces)
            .is_some_and(|at| pieces.get(at + 2).is_some_and(|it| it.symbol().is_some()));
    let has_bound = all
        .iter()
        .any(|it| matches!(it, Piece::Math(text) if text.contains(['<', '≤', '>', '≥', '≠', '∈'])));
    let has_restriction = restricting_words(&all, RESTRICTIONS)
        .any(|it| !it.is("no not equal equals doesn't isn't only"));
    // In "if `t = 1`, then `x = 0`", one of the equations is a constraint.
    let equations = all.iter().filter(|it| it.is_relation()).count();
    let are_all_cases = equations < 2
        || has(pieces, "otherwise means denotes")
        || pieces.iter().filter(|it| it.is("if")).count() >= equations;
    gives_meaning && are_all_cases && !has_bound && !has_restriction
}

/// Without "it is guaranteed that", and the like.
pub fn without_opening(mut pieces: &[Piece]) -> &[Piece] {
    loop {
        let marks = pieces.iter().take_while(|it| matches!(it, Piece::Mark(_))).count();
        pieces = &pieces[marks..];
        if restatement(pieces).is_some_and(|(said, _)| said.is_empty()) {
            return pieces;
        }
        let is_opening = |&length: &usize| {
            let bare = without(&pieces[..length], "the a an");
            !pieces[length - 1].is("the a an")
                && OPENINGS.iter().any(|it| matched(it, &bare).is_some())
        };
        match (1..=pieces.len().min(MOST_OPENING_WORDS)).rev().find(is_opening) {
            Some(length) => pieces = &pieces[length..],
            None => return pieces,
        }
    }
}

/// What stands before and after "that is" or "in other words".
pub fn restatement(pieces: &[Piece]) -> Option<(&[Piece], &[Piece])> {
    let starts = (0..pieces.len())
        .filter(|&at| at == 0 || matches!(pieces[at - 1], Piece::Mark(_)) || pieces[at].is("in"));
    let mut spans = starts.flat_map(|at| (1..=3).rev().map(move |length| (at, at + length)));
    let is_link = |&(at, end): &(usize, usize)| {
        pieces
            .get(at..end)
            .is_some_and(|span| RESTATEMENTS.iter().any(|it| matched(it, span).is_some()))
    };
    spans.find(is_link).map(|(at, end)| (&pieces[..at], &pieces[end..]))
}
