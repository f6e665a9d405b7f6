//! Chooses the two ends of a range among all the limits that a statement gave.

use super::{Layout, Limit, Limits};
use crate::math::term::{Function, Term};
use gavel_input::description::model::Operator;
use gavel_input::shared::Interval;

/// Limits may name each other in a circle.
const MOST_HOPS: usize = 4;
/// A longer number is written as a string of digits.
pub const LARGEST_NUMBER: i128 = 9 * 10i128.pow(18);

impl Layout {
    pub fn low_end(&self, limits: &Limits) -> Option<Term> {
        let stated = self.tightest(&limits.low.stated, Function::Max);
        let implied = || constant(self.span(limits, 0).low);
        stated.or_else(implied).or_else(|| self.tightest(&limits.low.partial, Function::Min))
    }

    pub fn high_end(&self, limits: &Limits) -> Option<Term> {
        let stated = self.tightest(&limits.high.stated, Function::Min);
        let implied = || constant(self.span(limits, 0).high);
        stated.or_else(implied).or_else(|| self.tightest(&limits.high.partial, Function::Max))
    }

    /// Leaves out each limit that another one always beats.
    fn tightest(&self, limits: &[Term], function: Function) -> Option<Term> {
        let beats = |one: &Term, other: &Term| {
            let (one, other) = (self.extent(one, 0), self.extent(other, 0));
            if function == Function::Min { one.high <= other.low } else { one.low >= other.high }
        };
        let mut kept: Vec<Term> = Vec::new();
        for limit in limits {
            if !kept.iter().any(|it| beats(it, limit)) {
                kept.retain(|it| !beats(limit, it));
                kept.push(limit.clone());
            }
        }
        if kept.len() > 1 { Some(Term::Call(function, kept)) } else { kept.pop() }
    }

    fn span(&self, limits: &Limits, hops: usize) -> Interval {
        let extents = |limit: &Limit| {
            let terms = if limit.stated.is_empty() { &limit.later } else { &limit.stated };
            Vec::from_iter(terms.iter().map(|it| self.extent(it, hops + 1)))
        };
        Interval {
            low: extents(&limits.low).iter().fold(Interval::ANY.low, |low, it| low.max(it.low)),
            high: extents(&limits.high)
                .iter()
                .fold(Interval::ANY.high, |high, it| high.min(it.high)),
        }
    }

    /// The values that it can have, by the arithmetic of the description.
    pub(super) fn extent(&self, term: &Term, hops: usize) -> Interval {
        let of_all = |operator, terms: &[Term]| {
            let extents = terms.iter().map(|it| self.extent(it, hops));
            extents.reduce(|left, right| left.apply(operator, right)).unwrap_or_default()
        };
        match term {
            _ if hops == MOST_HOPS => Interval::ANY,
            Term::Number(digits) => match digits.strip_prefix('-') {
                Some(digits) => {
                    Interval::around("0").apply(Operator::Subtract, Interval::around(digits))
                }
                None => Interval::around(digits),
            },
            Term::Field(id, _) => self.span(&self.facts[*id].values, hops),
            Term::Binary(operator, left, right) => {
                self.extent(left, hops).apply(*operator, self.extent(right, hops))
            }
            Term::Call(Function::Min, arguments) => of_all(Operator::Min, arguments),
            Term::Call(Function::Max, arguments) => of_all(Operator::Max, arguments),
            Term::Call(Function::Bars, inside) => match inside[0].field().map(|it| &self.facts[it])
            {
                Some(word) if word.is_string => self.span(&word.sizes, hops),
                _ => Interval::ANY,
            },
            Term::Call(Function::Sum, inside) => self.extent_of_sum(&inside[0], hops),
            _ => Interval::ANY,
        }
    }

    fn extent_of_sum(&self, part: &Term, hops: usize) -> Interval {
        let each = self.extent(part, hops);
        let counts = part.field().map(|it| self.counts_of(it)).unwrap_or_default();
        let count = counts.first().map_or(Interval::ANY, |it| self.extent(it, hops));
        match each.low {
            0.. => Interval { low: each.low, high: each.apply(Operator::Multiply, count).high },
            _ => Interval::ANY,
        }
    }
}

/// With its shorter spelling.
fn constant(value: i128) -> Option<Term> {
    let spellings = [value.to_string(), format!("{value:e}")];
    let shortest = spellings.into_iter().filter(|it| !it.contains('.')).min_by_key(String::len);
    shortest.filter(|_| value.abs() <= LARGEST_NUMBER).map(Term::Number)
}
