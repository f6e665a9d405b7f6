//! The formulas and the conditions of an outline.

use super::{FieldId, RepeatId};
use crate::description::model::Operator;

#[derive(Clone, PartialEq)]
pub enum Formula {
    /// As it is written, such as `2e5`. It has no sign.
    Number(String),
    Symbol(String),
    /// `i`.
    Index,
    Named {
        name: Name,
        indices: Vec<Self>,
        at: usize,
    },
    Negated(Box<Self>),
    /// One of `+ - * / % ^`.
    Binary(Operator, Box<Self>, Box<Self>),
    Call(Function, Vec<Self>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Field(FieldId),
    /// The number of the body that a pass through this repeat takes.
    Kind(RepeatId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Min,
    Max,
    Gcd,
    Abs,
    Len,
    Sum,
    Count,
    /// The `sum` that starts a line, as in `sum n <= 2e5`.
    SumOverInput,
}

#[derive(Clone, PartialEq)]
pub enum Test {
    /// One or more, as in `1 <= l < r`.
    Comparisons(Formula, Vec<(Sign, Formula)>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Bracketed(Box<Self>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl Formula {
    pub fn named(name: Name, indices: Vec<Self>) -> Self {
        Self::Named { name, indices, at: 0 }
    }

    pub fn with(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    /// All that it names, also in indices.
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Number(_) | Self::Symbol(_) | Self::Index => Vec::new(),
            Self::Named { name, indices, .. } => {
                [*name].into_iter().chain(indices.iter().flat_map(Self::names)).collect()
            }
            Self::Negated(inner) => inner.names(),
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::names).collect(),
        }
    }
}

impl Function {
    pub(in crate::description) const WORDS: [(&str, Self); 7] = [
        ("min", Self::Min),
        ("max", Self::Max),
        ("gcd", Self::Gcd),
        ("abs", Self::Abs),
        ("len", Self::Len),
        ("sum", Self::Sum),
        ("count", Self::Count),
    ];
}

impl Sign {
    /// None is the start of a later one.
    pub(in crate::description) const SPELLINGS: [(&str, Self); 7] = [
        ("<=", Self::AtMost),
        ("<", Self::Less),
        (">=", Self::AtLeast),
        (">", Self::Greater),
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("!=", Self::Unequal),
    ];
}

impl Test {
    pub fn comparison(left: Formula, sign: Sign, right: Formula) -> Self {
        Self::Comparisons(left, vec![(sign, right)])
    }

    pub fn bracketed(self) -> Self {
        Self::Bracketed(Box::new(self))
    }
}

/// The operators that stand between their operands, from the weakest to the strongest.
pub(in crate::description) const OPERATORS: [&[(&str, Operator)]; 3] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
    &[("^", Operator::Power)],
];
