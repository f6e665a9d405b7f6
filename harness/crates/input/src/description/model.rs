//! A description as it is checked and drawn. Every input is a sequence of cells, each an integer: a
//! real number is scaled, and a word is a row of its characters.

use super::interval::Interval;
use super::outline::{Direction, Outline, Reach};
use crate::shared::graph::Rules;

pub type VarId = usize;
pub(crate) type RepeatId = usize;
pub(crate) type ConditionId = usize;

/// The first cell value that stands for a label of several characters.
pub(crate) const FIRST_LABEL: i64 = 256;
/// The digits of any `i64` but the first.
pub(crate) const MAX_DECIMALS: u32 = 18;

#[derive(Default)]
pub struct Description {
    pub text: String,
    pub outline: Outline,
    pub body: Vec<Item>,
    pub vars: Vec<Var>,
    pub repeats: Vec<Repeat>,
    pub conditions: Vec<Condition>,
    pub totals: Vec<Total>,
    pub labels: Vec<String>,
}

pub enum Item {
    Line(Vec<VarId>),
    Repeat(RepeatId),
    Check(ConditionId),
}

#[derive(Default)]
pub struct Repeat {
    pub count: Expr,

    /// One of these is taken each time.
    pub bodies: Vec<Vec<Item>>,
    /// The number of the body, if there are several.
    pub kind: Option<VarId>,
    /// No two passes agree in this many of their first tokens.
    pub distinct_tokens: Option<usize>,
    pub edges: Option<Edges>,
    /// The variables and the repeats in it, at any depth.
    pub members: Vec<VarId>,
    pub inner: Vec<RepeatId>,
}

/// The first two numbers of each line of a repeat.
#[derive(Clone, Default)]
pub struct Edges {
    pub vertices: Expr,
    /// If the directions are ignored.
    pub is_connected: bool,
    pub direction: Direction,
    pub reach: Option<Reach<Expr>>,
    /// The smaller vertex comes first.
    pub is_ordered: bool,
    pub allows_loops: bool,
    pub allows_repeats: bool,
    pub first_vertex: i64,
}

#[derive(Default)]
pub struct Var {
    pub name: String,
    /// The others are worked out from the text, or are the lengths of words.
    pub is_printed: bool,
    /// The repeats around it, the outermost first. Their number is its depth.
    pub path: Vec<RepeatId>,
    /// Set for a list.
    pub length: Option<Expr>,
    pub domain: Domain,
    pub order: Option<Order>,
    pub is_distinct: bool,
    /// How often one value may occur.
    pub most_copies: Option<Expr>,
    /// Only so many of its first letters are used.
    pub first_letters: Option<Expr>,
    /// What it holds in its first and last row, and at both ends of the others.
    pub border: Option<i64>,
    /// The order and distinctness hold within one pass through the block of this depth.
    pub sequence_depth: usize,
    /// It is in only one of several bodies.
    pub is_optional: bool,
    /// Unprinted variables that are worked out right after each of its values.
    pub derived: Vec<VarId>,
    pub links: Links,
}

/// What follows from the rest of the description.
#[derive(Default)]
pub struct Links {
    /// The values that it can have in any input.
    pub bounds: Interval,
    /// The conditions that a value of it can rule out.
    pub conditions: Vec<ConditionId>,
    pub totals: Vec<usize>,
    /// It decides how long the input is.
    pub is_size: bool,
    /// It counts tests, or other blocks whose sizes have a bounded total.
    pub counts_tests: bool,
    /// The larger it is, the smaller a later size must be.
    pub competes: bool,
    /// A condition bounds its total.
    pub is_budgeted: bool,
    /// It is a size that is budgeted, or that another one competes with or for.
    pub shares_bound: bool,
    /// Set for a column in which rows must differ.
    pub key_column: Option<KeyColumn>,
    /// A value that its conditions refuse once stays refused while its distinct sequence lasts.
    pub has_fixed_options: bool,
    /// It bounds another variable of its block, or is bounded by one, as `l` and `r` are.
    pub range_end: Option<End>,
    /// Its conditions only count these symbols.
    pub counted_symbols: Option<Vec<i64>>,
    /// Those that may occur only once or twice.
    pub scarce_symbols: Vec<i64>,
}

#[derive(Clone)]
pub struct KeyColumn {
    pub earlier: Vec<VarId>,
    pub is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Lower,
    Upper,
}

#[derive(Clone, Default)]
pub enum Domain {
    /// Any token, since no bounds are given.
    #[default]
    Unknown,
    /// Both ends are scaled by `decimals`.
    Range {
        low: Expr,
        high: Expr,
        decimals: u32,
    },
    /// In rising order.
    Numbers(Vec<i64>),
    /// Characters or labels, in rising order.
    Symbols(Vec<i64>),
    Word(Vec<WordPart>),
    /// One end of an edge.
    Vertex,
}

#[derive(Clone)]
pub struct WordPart {
    pub alphabet: Vec<i64>,
    pub length: VarId,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Order {
    pub is_rising: bool,
    pub is_strict: bool,
}

#[derive(Clone)]
pub struct Condition {
    pub test: Expr,
    /// As it is written, or in words.
    pub text: String,
    /// It must hold for every position `i` of this list.
    pub for_each: Option<Reference>,
}

/// What is added up over the cells of a variable.
#[derive(Clone, Copy, PartialEq)]
pub struct Total {
    pub var: VarId,
    /// If set, the cells that equal it are counted.
    pub symbol: Option<i64>,
}

/// The cells that a variable got in the current pass through the block of this depth.
#[derive(Clone, Copy, PartialEq)]
pub struct Reference {
    pub var: VarId,
    pub depth: usize,
}

/// A truth value is 1 or 0.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Number(i128),
    /// Only while compiling: the digits of a real number, and how many follow its point.
    Decimal(i128, u32),
    /// `i` as a position in a list.
    Position,
    /// `i` as the number of a pass through a repeat.
    Pass(RepeatId),
    Value(Reference),
    /// A cell, by its position or by its row and column.
    Cell(Reference, Vec<Expr>),
    Length(Reference),
    /// An index of `totals`, and the depth as in a [`Reference`].
    Total(usize, usize),
    /// Two words or lists are equal.
    Same(Reference, Reference),
    IsPrime(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Default for Expr {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Expr {
    /// From a spelling such as `200_000`, `2e5` or `0.25`. `None` if it is too large.
    pub(crate) fn of_digits(text: &str) -> Option<Self> {
        let text = text.replace('_', "");
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let exponent = exponent.parse::<i32>().ok().filter(|it| (-98..99).contains(it))?;
        let shift = exponent - fraction.len() as i32;
        match u32::try_from(shift) {
            Ok(shift) => {
                let number = digits.checked_mul(10i128.checked_pow(shift)?)?;
                (number <= 1 << 112).then_some(Self::Number(number))
            }
            Err(_) => {
                (digits <= u64::MAX.into()).then_some(Self::Decimal(digits, shift.unsigned_abs()))
            }
        }
    }

    /// Constants are folded.
    pub(crate) fn with(self, operator: Operator, right: Self) -> Self {
        if let (Self::Number(left), Self::Number(right)) = (&self, &right) {
            let folded = Interval::point(*left).apply(operator, Interval::point(*right));
            if folded.is_point() {
                return Self::Number(folded.low);
            }
        }
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    pub fn plus(self, number: i128) -> Self {
        self.with(Operator::Add, Self::Number(number))
    }

    pub(crate) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Cell(_, indices) => indices.iter().collect(),
            Self::IsPrime(number) => vec![number],
            Self::Binary(_, left, right) => vec![left, right],
            _ => Vec::new(),
        }
    }

    /// Itself, and all that it is made of.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().into_iter().flat_map(Self::parts)).collect()
    }
}

impl Edges {
    pub(crate) fn rules(&self) -> Rules {
        let Self { is_connected, allows_loops, allows_repeats, .. } = *self;
        Rules { is_connected: is_connected || self.reaches_all(), allows_loops, allows_repeats }
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.direction != Direction::Undirected
    }

    /// Two vertices can have an edge in each direction.
    pub(crate) fn has_two_ways(&self) -> bool {
        self.direction == Direction::Directed && !self.is_ordered
    }

    pub(crate) fn reaches_all(&self) -> bool {
        self.reach.as_ref().is_some_and(|it| it.to.is_none())
    }
}

impl Var {
    pub(crate) fn depth(&self) -> usize {
        self.path.len()
    }

    /// `None` if a value may occur any number of times.
    pub(crate) fn copies(&self) -> Option<&Expr> {
        if self.is_distinct { Some(&Expr::Number(1)) } else { self.most_copies.as_ref() }
    }

    pub(crate) fn decimals(&self) -> u32 {
        if let Domain::Range { decimals, .. } = self.domain { decimals } else { 0 }
    }

    pub(crate) fn depends_on_position(&self) -> bool {
        let Domain::Range { low, high, .. } = &self.domain else { return false };
        let is_index = |part: &Expr| matches!(part, Expr::Position | Expr::Pass(_));
        low.parts().into_iter().chain(high.parts()).any(is_index)
    }

    /// It is a size that the description leaves a choice for.
    pub(crate) fn is_free_size(&self) -> bool {
        let is_bound_to_another =
            matches!(&self.domain, Domain::Range { low, high, .. } if low == high);
        self.links.is_size && !is_bound_to_another && !self.links.bounds.is_point()
    }

    /// If it is one of a few values, those in rising order.
    pub(crate) fn options(&self) -> Option<&[i64]> {
        match &self.domain {
            Domain::Numbers(all) | Domain::Symbols(all) => Some(all),
            _ => None,
        }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.domain, Domain::Word(_))
    }

    /// It has several cells each time that its line comes.
    pub(crate) fn is_row(&self) -> bool {
        self.length.is_some() || self.is_word()
    }
}

impl Description {
    /// The current value of a variable that is no list.
    pub(crate) fn value_of(&self, var: VarId) -> Expr {
        Expr::Value(Reference { var, depth: self.vars[var].depth() })
    }

    /// A cell of `var` as an input has it.
    pub(crate) fn spell(&self, var: VarId, value: i128) -> String {
        let var = &self.vars[var];
        match var.domain {
            Domain::Symbols(_) | Domain::Word(_) => match u8::try_from(value) {
                Ok(byte) => char::from(byte).to_string(),
                Err(_) => self.labels[(value as i64 - FIRST_LABEL) as usize].clone(),
            },
            Domain::Range { decimals: decimals @ 1.., .. } => {
                let (scale, width) = (10i128.pow(decimals), decimals as usize);
                let sign = if value < 0 { "-" } else { "" };
                format!("{sign}{}.{:0width$}", value.abs() / scale, value.abs() % scale)
            }
            _ => value.to_string(),
        }
    }

    /// Each pass through the repeat gives a size, as a test does.
    pub(crate) fn has_own_sizes(&self, repeat: RepeatId) -> bool {
        let mut members = self.repeats[repeat].members.iter().map(|&it| &self.vars[it]);
        members.any(|var| var.links.is_size && var.is_printed)
    }

    /// The first name that has no bounds. Nothing can be generated while there is one.
    pub fn unbounded_name(&self) -> Option<&str> {
        let unbounded = self.vars.iter().find(|var| matches!(var.domain, Domain::Unknown));
        unbounded.map(|var| var.name.as_str())
    }
}
