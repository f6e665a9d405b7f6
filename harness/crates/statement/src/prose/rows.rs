//! Finds how many rows a sentence announces. `head` is always its part before the items.

use super::item::{Item, Names, quantity};
use super::pattern::occurs;
use super::phrases::ONE_PER_LINE;
use super::pieces::{Piece, has};
use super::vocabulary::{LINE, LINES, VERBS};
use crate::math::term::Term;

/// "`n` lines", or "`q` queries". With `are_awaited`, an earlier sentence has announced rows.
pub fn counted(head: &[Piece], names: &Names, are_awaited: bool) -> Option<Term> {
    let is_frame = |it: &&Piece| {
        it.is("more next following subsequent further test other") || it.aside().is_some()
    };
    let is_announced =
        has(head, "follow follows following next then") && !has(head, "consists consist per takes");
    // "Two lines" may also be the length of one test.
    let have_one_form = head.iter().skip_while(|it| !it.is(LINES)).any(|it| it.is("each i-th"))
        || has(head, "each has are") && !has(head, "test testcase case consists");
    (0..head.len()).find_map(|at| {
        let (count, noun) = (quantity(&head[at])?, head[at + 1..].iter().find(|it| !is_frame(it))?);
        let follows = |words| at > 0 && head[at - 1].is(words);
        let are_rows = match count.integer() {
            _ if follows("these those") && !are_awaited => false,
            Some(_) if follows("in") => false,
            Some(count) => count > 1 && noun.is(LINES) && (is_announced || have_one_form),
            None if noun.is(LINES) || noun.is(LINE) => true,
            None => is_announced && noun.is_plural() && !noun.is(VERBS),
        };
        (are_rows && names.knows(&count)).then_some(count)
    })
}

/// From "a test consists of three lines", which does not yet say whether they are alike.
pub fn lines_of_a_test(pieces: &[Piece]) -> Option<Term> {
    let count = pieces.windows(2).find_map(|it| quantity(&it[0]).filter(|_| it[1].is(LINES)));
    count.filter(|it| it.integer() > Some(1))
}

/// As in "each of these lines has", or "lines of three letters each".
pub fn are_alike(head: &[Piece], items: &[Item]) -> bool {
    let is_each = |it: &Item| has(&it.tail[..it.tail.len().min(1)], "each");
    let says_each = ["each/i-th line", "each/i-th of these/them/those"]
        .iter()
        .any(|it| occurs(it, head).is_some());
    says_each || has(head, LINES) && items.iter().any(is_each)
}

/// As in "`n` strings follow, one per line".
pub fn take_from_item(items: &mut [Item]) -> Option<Term> {
    let [only] = items else { return None };
    let has_own_lines = ONE_PER_LINE.iter().any(|it| occurs(it, &only.tail).is_some());
    only.quantity.take_if(|it| has_own_lines && it.integer().is_none())
}

/// As in "the second and third lines each contain".
pub fn listed(head: &[Piece]) -> Option<Term> {
    let before_line = &head[..head.iter().position(|it| it.is(LINE) || it.is(LINES))?];
    let count = head.iter().filter(|it| it.is("first second third fourth fifth")).count();
    (count > 1 && has(before_line, "second third") && has(head, "and")).then(|| Term::number(count))
}
