//! The formulas of a statement.

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// As the notation writes it, such as `2e5`.
    Number(String),
    Symbol(String),
    /// With its indices.
    Name(String, Vec<Term>),
    /// A name that the layout has, by its number there.
    Field(usize, Vec<Term>),
    Binary(char, Box<Term>, Box<Term>),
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

impl Term {
    pub fn number(value: impl ToString) -> Self {
        Self::Number(value.to_string())
    }

    pub fn index(letter: &str) -> Self {
        Self::Name(letter.to_owned(), Vec::new())
    }

    /// Powers of ten and their multiples become one number.
    pub fn with(self, sign: char, right: Self) -> Self {
        match (&self, sign, &right) {
            (Self::Number(ten), '^', Self::Number(power)) if ten == "10" => {
                Self::Number(format!("1e{power}"))
            }
            (Self::Number(factor), '*', Self::Number(power))
                if power.starts_with("1e") && !factor.contains('e') =>
            {
                Self::Number(format!("{factor}{}", &power[1..]))
            }
            _ => Self::Binary(sign, Box::new(self), Box::new(right)),
        }
    }

    pub fn plus(self, step: i64) -> Self {
        let (rest, constant) = self.linear();
        match (rest, constant.saturating_add(step)) {
            _ if step == 0 => self,
            (None, sum) => Self::number(sum),
            (Some(rest), 0) => rest,
            (Some(rest), sum @ 1..) => rest.with('+', Self::number(sum)),
            (Some(rest), sum) => rest.with('-', Self::number(sum.unsigned_abs())),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Number(digits) if !digits.starts_with('-') => Self::Number(format!("-{digits}")),
            other => Self::number(0).with('-', other),
        }
    }

    /// It is the sum of these two.
    pub fn linear(&self) -> (Option<Self>, i64) {
        match (self, self.integer()) {
            (_, Some(value)) => (None, value),
            (Self::Binary(sign @ ('+' | '-'), left, right), _) => match right.integer() {
                Some(step) => (Some(*left.clone()), if *sign == '+' { step } else { -step }),
                None => (Some(self.clone()), 0),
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

    /// With each name replaced.
    pub fn map(&self, replace: &impl Fn(&str, &[Self]) -> Option<Self>) -> Option<Self> {
        Some(match self {
            Self::Name(name, indices) => replace(name, indices)?,
            Self::Binary(sign, left, right) => left.map(replace)?.with(*sign, right.map(replace)?),
            Self::Call(function, arguments) => Self::Call(
                *function,
                arguments.iter().map(|it| it.map(replace)).collect::<Option<_>>()?,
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
        let is_whole = run.contains(&Term::Dots) || run.len() >= shortest_without_dots;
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
