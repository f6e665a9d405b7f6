//! Reads a bound on sums, such as "the sum of `n` and the sum of `m` over all tests are at most 1000".

use super::pattern::occurs;
use super::pieces::{Piece, has};
use super::vocabulary::TESTS;
use crate::claim::{Claim, Sentence};
use crate::math::formula::Formula;
use crate::math::term::{Function, Relation, Term};
use gavel_input::description::model::Operator;

const SUM: &str = "sum sums total summary";
const LENGTH: &str = "length lengths";
/// These may stand anywhere in such a sentence.
const FRAME: &str = "the a an of over all across for in on among from through throughout within case input inputs \
    data set file given values value both each neither nor and is are will would be does do single one string \
    strings these those words patterns respectively product products combined similarly together \
    array arrays binary must taken individually separately games scenarios every";
const LIMITS: [(&str, Relation); 8] = [
    ("bounded/limited by/to", Relation::AtMost),
    ("less/smaller or equal to", Relation::AtMost),
    ("not/no/doesn't/don't/won't/never/cannot exceed/exceeds", Relation::AtMost),
    ("not/no greater/more/larger/bigger than/that", Relation::AtMost),
    ("not/won't be greater/more/larger than", Relation::AtMost),
    ("less/smaller than or equal to", Relation::AtMost),
    ("at most", Relation::AtMost),
    ("less/smaller than", Relation::Less),
];
/// Without one of these, "the sum of `n` and `m`" is read as that of `n + m`, which is stricter.
const SEPARATELY: &str = "respectively both each sums individually separately";

/// `strings` are the names that "the total length" means.
pub fn read(pieces: &[Piece], strings: Option<&str>) -> Option<Sentence> {
    let pieces = Vec::from_iter(pieces.iter().filter(|it| !it.is_mark(",")).cloned());
    let (subject, relation, rest) = split_at_limit(&pieces)?;
    let is_known = |it: &Piece| {
        it.term().is_some() || [SUM, LENGTH, FRAME, TESTS].iter().any(|all| it.is(all))
    };
    if !subject.iter().chain(rest).all(is_known) || has(rest, SUM) {
        return None;
    }
    let groups = subject.chunk_by(|last, next| !next.is(SUM) || last.is(SUM));
    let (before, groups): (Vec<_>, Vec<_>) = groups.partition(|it| !it[0].is(SUM));
    let mut summed = Vec::new();
    for group in groups {
        let terms = summed_terms(group, strings)?;
        match has(&pieces, SEPARATELY) {
            true => summed.extend(terms),
            false => summed.extend(terms.into_iter().reduce(|sum, it| sum.with(Operator::Add, it))),
        }
    }
    let bounds = terms(rest)?;
    if summed.is_empty()
        || !terms(&before.concat())?.is_empty()
        || ![1, summed.len()].contains(&bounds.len())
    {
        return None;
    }
    let bounded = |(term, bound): (Term, &Term)| {
        let sum = Term::Call(Function::Sum, vec![term]);
        Claim::from(Formula::of(vec![vec![sum], vec![bound.clone()]], relation))
    };
    let strings = summed.iter().flat_map(Term::parts).filter_map(|part| match part {
        Term::Call(Function::Bars, inside) if has(&pieces, LENGTH) => Some(inside[0].clone()),
        _ => None,
    });
    let lengths = Vec::from_iter(strings.map(Claim::HasLength));
    let sums = summed.into_iter().zip(bounds.iter().cycle()).map(bounded);
    let claims = lengths.into_iter().chain(sums).collect();
    let spans_tests = has(&pieces, TESTS) || has(&pieces, "input");
    Some(Sentence { claims, spans_tests, ..Sentence::default() })
}

fn split_at_limit(pieces: &[Piece]) -> Option<(&[Piece], Relation, &[Piece])> {
    let denied = has(pieces, "neither").then_some(("exceed/exceeds", Relation::AtMost));
    LIMITS.into_iter().chain(denied).find_map(|(pattern, relation)| {
        let at = occurs(pattern, pieces)?;
        Some((&pieces[..at], relation, &pieces[at + pattern.split(' ').count()..]))
    })
}

fn summed_terms(group: &[Piece], strings: Option<&str>) -> Option<Vec<Term>> {
    let mut all = terms(group)?;
    if !has(group, LENGTH) {
        return (!all.is_empty()).then_some(all);
    }
    if all.is_empty() {
        all = Formula::parse(strings?)?.places.concat();
    }
    let is_length = |it: &Term| matches!(it, Term::Call(Function::Bars, _));
    Some(all.into_iter().map(|it| if is_length(&it) { it } else { it.bars() }).collect())
}

/// Without the count in "all `t` tests".
fn terms(pieces: &[Piece]) -> Option<Vec<Term>> {
    let counts_tests =
        |at: usize| pieces.get(at + 1).is_some_and(|it| it.is(TESTS) || it.is("given"));
    let texts =
        (0..pieces.len()).filter(|&at| !counts_tests(at)).filter_map(|at| pieces[at].term());
    Some(
        texts
            .map(|it| Some(Formula::parse(it)?.places.concat()))
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}
