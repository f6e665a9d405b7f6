//! What a sentence says about the input, before its names are looked up.

use crate::math::formula::Formula;
use crate::math::term::Term;
use gavel_input::description::outline::{Connection, Modifier};
use std::ops::RangeInclusive;

/// The name of a string that a sentence does not name, as in "there is one `S` in the grid".
pub const ONLY_STRING: &str = "onlystring";

#[derive(Clone, Default)]
pub struct Sentence {
    pub claims: Vec<Claim>,
    /// The kinds of query that it is about. None means all.
    pub kinds: Vec<String>,
    /// Its sums run over all tests of an input.
    pub spans_tests: bool,
}

#[derive(Clone)]
pub enum Claim {
    /// If all of `given` hold, all of one group in `any` do.
    Logic {
        given: Vec<Formula>,
        any: Vec<Vec<Formula>>,
    },
    String(Term),
    Choices(Term, Vec<Choice>),
    /// The other letters of the string have choices of their own.
    FirstLetter(Term, Vec<Choice>),
    NoLeadingZero(Term),
    Modifier(Term, Modifier),
    /// Of `1` to its length, unless the ends are given.
    Permutation(Term, Option<(Term, Term)>),
    Decimals(Term, u32),
    AllDiffer(Vec<Term>),
    /// These are integers, if the input has them.
    Names(Vec<Term>),
    Graph(Graph),
    DistinctPoints,
    /// At least one query starts with this.
    HasKind(String),
}

/// What a value may be, or a letter of a string.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Value(String),
    Letters(RangeInclusive<char>),
}

#[derive(Clone, Copy, Default)]
pub struct Graph {
    pub connection: Connection,
    pub has_no_loops: bool,
    pub has_no_repeats: bool,
}

impl From<Formula> for Claim {
    fn from(formula: Formula) -> Self {
        Self::Logic { given: Vec::new(), any: vec![vec![formula]] }
    }
}

impl Choice {
    /// `None` for a value of several characters.
    pub fn letters(&self) -> Option<RangeInclusive<char>> {
        match self {
            Self::Value(value) => value.parse().ok().filter(char::is_ascii).map(|it| it..=it),
            Self::Letters(run) => Some(run.clone()),
        }
    }

    pub fn value(&self) -> Option<&str> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl Graph {
    /// What both say.
    pub fn and(self, other: Self) -> Self {
        Self {
            connection: self.connection.max(other.connection),
            has_no_loops: self.has_no_loops || other.has_no_loops,
            has_no_repeats: self.has_no_repeats || other.has_no_repeats,
        }
    }
}
