//! The terms of a formula.

use gavel_input::description::model::Operator;
use gavel_input::description::outline::{self, FieldId, Name};

pub const INDEX_LETTERS: [&str; 2] = ["i", "j"];

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// As the notation writes it, such as `2e5`.
    Number(String),
    Symbol(String),
    /// With its indices.
    Name(String, Vec<Term>),
    /// A name that the input has.
    Field(FieldId, Vec<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    Call(Function, Vec<Term>),
    Dots,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Min,
    Max,
    Gcd,
    /// The absolute value of a number, or the length of a string.
    Bars,
    Sum,
    Count,
    /// For a grid, it is the count in each row.
    CountInEach,
    /// A tuple or a set.
    List,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    Among,
}

/// Such as `1 ≤ l < r ≤ n`. It never falls from left to right.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub terms: Vec<Term>,
    /// One between each two terms.
    pub relations: Vec<Relation>,
}

impl Chain {
    pub fn pair(left: Term, relation: Relation, right: Term) -> Self {
        Self { terms: vec![left, right], relations: vec![relation] }
    }

    pub fn between(low: Term, middle: Term, high: Term) -> Self {
        Self { terms: vec![low, middle, high], relations: vec![Relation::AtMost; 2] }
    }
}

/// So that a count or a length can take part in the statement's formulas.
impl From<&outline::Formula> for Term {
    fn from(formula: &outline::Formula) -> Self {
        use outline::Formula;
        let all = |formulas: &[Formula]| formulas.iter().map(Self::from).collect();
        match formula {
            Formula::Number(digits) => Self::number(digits),
            Formula::Symbol(symbol) => Self::Symbol(symbol.clone()),
            Formula::Index => Self::index("i"),
            Formula::Named { name: Name::Field(id), indices, .. } => Self::Field(*id, all(indices)),
            Formula::Named { name: Name::Kind(_), .. } => Self::Dots,
            Formula::Negated(inner) => Self::from(&**inner).negated(),
            Formula::Binary(operator, left, right) => {
                Self::from(&**left).with(*operator, Self::from(&**right))
            }
            Formula::Call(function, arguments) => Self::Call((*function).into(), all(arguments)),
        }
    }
}

impl From<outline::Function> for Function {
    fn from(function: outline::Function) -> Self {
        match function {
            outline::Function::Min => Self::Min,
            outline::Function::Max => Self::Max,
            outline::Function::Gcd => Self::Gcd,
            outline::Function::Abs | outline::Function::Len => Self::Bars,
            outline::Function::Sum | outline::Function::SumOverInput => Self::Sum,
            outline::Function::Count => Self::Count,
        }
    }
}

impl Term {
    pub fn number(value: impl ToString) -> Self {
        Self::Number(value.to_string())
    }

    pub fn index(letter: &str) -> Self {
        Self::Name(letter.to_owned(), Vec::new())
    }

    /// Powers of ten and their multiples become one number.
    pub fn with(self, operator: Operator, right: Self) -> Self {
        match (&self, operator, &right) {
            (Self::Number(ten), Operator::Power, Self::Number(power)) if ten == "10" => {
                Self::Number(format!("1e{power}"))
            }
            (Self::Number(factor), Operator::Multiply, Self::Number(power))
                if power.starts_with("1e") && !factor.contains('e') =>
            {
                Self::Number(format!("{factor}{}", &power[1..]))
            }
            _ => Self::Binary(operator, Box::new(self), Box::new(right)),
        }
    }

    pub fn plus(self, step: i64) -> Self {
        let (rest, constant) = self.linear();
        match (rest, constant.saturating_add(step)) {
            _ if step == 0 => self,
            (None, sum) => Self::number(sum),
            (Some(rest), 0) => rest,
            (Some(rest), sum @ 1..) => rest.with(Operator::Add, Self::number(sum)),
            (Some(rest), sum) => rest.with(Operator::Subtract, Self::number(sum.unsigned_abs())),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Number(digits) if !digits.starts_with('-') => Self::Number(format!("-{digits}")),
            other => Self::number(0).with(Operator::Subtract, other),
        }
    }

    /// It is the sum of these two.
    pub fn linear(&self) -> (Option<Self>, i64) {
        match (self, self.integer()) {
            (_, Some(value)) => (None, value),
            (Self::Binary(operator, left, right), _) => match (operator, right.integer()) {
                (Operator::Add, Some(step)) => (Some(*left.clone()), step),
                (Operator::Subtract, Some(step)) => (Some(*left.clone()), -step),
                _ => (Some(self.clone()), 0),
            },
            _ => (Some(self.clone()), 0),
        }
    }

    pub fn integer(&self) -> Option<i64> {
        let Self::Number(digits) = self else { return None };
        digits.parse::<i32>().ok().map(i64::from)
    }

    /// Itself, and all that it is made of, but for indices.
    pub fn parts(&self) -> Vec<&Self> {
        let children = match self {
            Self::Binary(_, left, right) => vec![&**left, &**right],
            Self::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(children.into_iter().flat_map(Self::parts)).collect()
    }

    pub fn indices(&self) -> &[Self] {
        if let Self::Name(_, indices) | Self::Field(_, indices) = self { indices } else { &[] }
    }

    /// Such as the `i` of `A_i`, which stands for any position.
    pub fn letter(&self) -> Option<&str> {
        let Self::Name(name, indices) = self else { return None };
        indices.is_empty().then_some(name)
    }

    pub fn field(&self) -> Option<FieldId> {
        if let Self::Field(field, _) = self { Some(*field) } else { None }
    }

    /// The field, if the term stands for all of its values.
    pub fn whole_field(&self) -> Option<FieldId> {
        let letters: Vec<&str> = self.indices().iter().map(Self::letter).collect::<Option<_>>()?;
        self.field().filter(|_| letters.windows(2).all(|pair| pair[0] != pair[1]))
    }

    /// Of those that it names, the one that comes last in the input.
    pub fn last_field(&self) -> Option<FieldId> {
        self.parts().into_iter().filter_map(Self::field).max()
    }

    /// The items of a tuple become the function's arguments.
    pub fn given_to(self, function: Function) -> Self {
        match self {
            Self::Call(Function::List, arguments) => Self::Call(function, arguments),
            only => Self::Call(function, vec![only]),
        }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self, Self::Call(Function::List, _))
    }

    /// The `q` of `2q`.
    pub fn without_factor(&self) -> Option<&Self> {
        match self {
            Self::Binary(Operator::Multiply, factor, rest) if factor.integer().is_some() => {
                Some(rest)
            }
            _ => None,
        }
    }

    pub fn bars(self) -> Self {
        Self::Call(Function::Bars, vec![self])
    }

    /// With further indices. `None` if it can have none.
    pub fn indexed(self, further: Vec<Self>) -> Option<Self> {
        match self {
            Self::Name(name, own) => Some(Self::Name(name, [own, further].concat())),
            other => further.is_empty().then_some(other),
        }
    }

    /// With each name replaced.
    pub fn map<E>(&self, replace: &impl Fn(&str, &[Self]) -> Result<Self, E>) -> Result<Self, E> {
        Ok(match self {
            Self::Name(name, indices) => replace(name, indices)?,
            Self::Binary(operator, left, right) => {
                left.map(replace)?.with(*operator, right.map(replace)?)
            }
            Self::Call(function, arguments) => Self::Call(
                *function,
                arguments.iter().map(|it| it.map(replace)).collect::<Result<_, _>>()?,
            ),
            other => other.clone(),
        })
    }

    /// `A_i`, from the first and the last of `A_1, …, A_N`.
    pub fn general(first: &Self, last: &Self) -> Option<Self> {
        let both = |first: &[Self],
                    last: &[Self],
                    each: &dyn Fn(usize, &Self, &Self) -> Option<Self>| {
            let pairs =
                first.iter().zip(last).enumerate().map(|(at, (one, other))| each(at, one, other));
            (first.len() == last.len()).then(|| pairs.collect::<Option<Vec<_>>>())?
        };
        match (first, last) {
            (Self::Name(name, from), Self::Name(other, to)) if name == other && from != to => {
                let index = |at: usize, one: &Self, other: &Self| {
                    Some(if one == other {
                        one.clone()
                    } else {
                        Self::index(if at == 0 { "i" } else { "j" })
                    })
                };
                both(from, to, &index).map(|indices| Self::Name(name.clone(), indices))
            }
            (Self::Call(function, from), Self::Call(other, to)) if function == other => {
                both(from, to, &|_, one, other| Self::general(one, other))
                    .map(|it| Self::Call(*function, it))
            }
            _ => None,
        }
    }
}

/// The items, with each run such as `A_1, A_2, …, A_N` as one `A_i`. Each has a mark if it is one.
pub fn fold_runs(items: &[Term], shortest_without_dots: usize) -> Vec<(Term, bool)> {
    let mut folded: Vec<(Term, bool)> = Vec::new();
    let mut rest = items;
    while let [item, after @ ..] = rest {
        let is_alike = |other: &Term| other == item || Term::general(item, other).is_some();
        let run =
            &rest[..1 + after.iter().take_while(|it| **it == Term::Dots || is_alike(it)).count()];
        // `n_r, n_g, n_b` are three names.
        let is_numbered = item.indices().iter().any(|it| it.integer().is_some());
        let is_whole =
            run.contains(&Term::Dots) || is_numbered && run.len() >= shortest_without_dots;
        match Term::general(item, &run[run.len() - 1]).filter(|_| is_whole) {
            Some(general) => {
                folded.push((general, true));
                rest = &rest[run.len()..];
            }
            None => {
                folded.push((item.clone(), false));
                rest = after;
            }
        }
    }
    folded
}
