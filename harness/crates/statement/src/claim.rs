//! What a sentence says about the input, before its names are looked up.

use crate::math::formula::Formula;
use crate::math::term::Term;
use crate::reason::Read;
use gavel_input::description::outline::{BlockId, Connection, Direction, Modifier, Reach};
use std::ops::RangeInclusive;

/// The name of a string that a sentence does not name, as in "there is one `S` in the grid".
pub const ONLY_STRING: &str = "onlystring";

/// A part of the statement that is kept or unread as a whole.
#[derive(Clone)]
pub struct Constraint {
    pub text: String,
    pub sentences: Read<Vec<Sentence>>,
    /// The statement only suggests it. If it does not suit the input, it is dropped in silence.
    pub is_hint: bool,
}

#[derive(Clone, Default)]
pub struct Sentence {
    /// It stands beside a line of this block, and means that block's names.
    pub block: Option<BlockId>,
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
    /// The same, but it must not be a list of numbers, where `|a|` would mean a magnitude.
    HasLength(Term),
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
    Reach(Reach<Term>),
    DistinctPoints,
    /// The string has this length, if nothing else bounds its length.
    UsualLength(Term, Term),
    /// These are its choices, if nothing else bounds its values.
    UsualChoices(Term, Vec<Choice>),
    /// The string has only so many of the first letters of its alphabet.
    FirstLetters(Term, Term),
    /// The grid has this symbol all around it.
    Border(Term, String),
    /// No value is in the list more often than this.
    MostCopies(Term, Term),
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
    pub direction: Direction,
    pub has_no_loops: bool,
    pub has_no_repeats: bool,
}

impl From<Formula> for Claim {
    fn from(formula: Formula) -> Self {
        Self::Logic { given: Vec::new(), any: vec![vec![formula]] }
    }
}

impl From<Claim> for Sentence {
    fn from(claim: Claim) -> Self {
        Self { claims: vec![claim], ..Self::default() }
    }
}

impl Constraint {
    pub fn stated(text: impl ToString, sentences: Read<Vec<Sentence>>) -> Self {
        Self { text: text.to_string(), sentences, is_hint: false }
    }

    pub fn hint(sentences: Vec<Sentence>) -> Self {
        Self {
            text: "what the task says about the input".into(),
            sentences: Ok(sentences),
            is_hint: true,
        }
    }

    pub fn says_something(&self) -> bool {
        self.sentences.as_ref().is_ok_and(|all| all.iter().any(|it| !it.claims.is_empty()))
    }
}

impl Choice {
    /// From letters such as `01` or `a-zA-Z`.
    pub fn of_letters(letters: &str) -> Vec<Self> {
        match letters.as_bytes() {
            [first, b'-', last, ..] => [
                vec![Self::Letters((*first).into()..=(*last).into())],
                Self::of_letters(&letters[3..]),
            ]
            .concat(),
            _ => letters.chars().map(|it| Self::Value(it.into())).collect(),
        }
    }

    /// `None` for a value of several characters.
    pub fn letters(&self) -> Option<RangeInclusive<char>> {
        match self {
            Self::Value(value) => value.parse().ok().filter(char::is_ascii).map(|it| it..=it),
            Self::Letters(run) => Some(run.clone()),
        }
    }

    pub fn are_among(some: &[Self], all: &[Self]) -> bool {
        let has =
            |letter: char| all.iter().filter_map(Self::letters).any(|it| it.contains(&letter));
        some.iter().all(|it| all.contains(it) || it.letters().is_some_and(|mut run| run.all(has)))
    }

    pub fn value(&self) -> Option<&str> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl Graph {
    const ANY: Self = Self {
        connection: Connection::Any,
        direction: Direction::Undirected,
        has_no_loops: false,
        has_no_repeats: false,
    };
    pub const TREE: Self = Self { connection: Connection::Tree, ..Self::ANY };
    pub const CONNECTED: Self = Self { connection: Connection::Connected, ..Self::ANY };
    pub const ACYCLIC: Self = Self { direction: Direction::Acyclic, ..Self::NO_LOOPS };
    pub const NO_LOOPS: Self = Self { has_no_loops: true, ..Self::ANY };
    pub const NO_REPEATS: Self = Self { has_no_repeats: true, ..Self::ANY };
    pub const SIMPLE: Self = Self { has_no_repeats: true, ..Self::NO_LOOPS };

    /// What both say.
    pub fn and(self, other: Self) -> Self {
        Self {
            connection: self.connection.max(other.connection),
            direction: self.direction.max(other.direction),
            has_no_loops: self.has_no_loops || other.has_no_loops,
            has_no_repeats: self.has_no_repeats || other.has_no_repeats,
        }
    }
}
