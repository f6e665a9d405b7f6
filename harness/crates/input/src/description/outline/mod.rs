//! A description as it is written. The parser and the reader of statements both build it, and its
//! `Display` gives the notation. Each `at` and `place` is in the parsed text, for errors.

mod formula;
mod write;

pub(super) use formula::OPERATORS;
pub use formula::{Formula, Function, Name, Sign, Test};
use std::ops::{Range, RangeInclusive};

pub type FieldId = usize;
pub type BlockId = usize;
pub type RepeatId = usize;
pub const ROOT: BlockId = 0;

#[derive(Clone)]
pub struct Outline {
    /// In the order of the input.
    pub fields: Vec<Field>,
    pub blocks: Vec<Block>,
    pub repeats: Vec<Repeat>,
    /// Constraints of the statement that it does not express. While there are any, an input that
    /// fits may still be invalid.
    pub unread: Vec<String>,
}

/// The whole input, or one body of a repeat.
#[derive(Clone, Default)]
pub struct Block {
    pub repeat: Option<RepeatId>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, PartialEq)]
pub enum Entry {
    Line(Vec<FieldId>),
    Repeat(RepeatId),
    Condition { test: Test, place: Range<usize> },
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Formula,
    pub parent: BlockId,
    /// One of these is taken each time.
    pub bodies: Vec<BlockId>,
    pub form: Form,
    pub at: usize,
}

#[derive(Clone, Default, PartialEq)]
pub enum Form {
    #[default]
    Lines,
    DistinctRows,
    /// No two rows agree in this many of their first fields.
    DistinctStarts(usize),
    /// `a[h][w]` is `h(a[w])`, but for `distinct`, which covers all rows.
    Matrix,
    /// The first two fields of its line are the ends.
    Edges {
        vertices: Formula,
        rules: EdgeRules,
    },
}

#[derive(Clone, Default, PartialEq)]
pub struct EdgeRules {
    pub connection: Connection,
    pub direction: Direction,
    pub reach: Option<Reach<Formula>>,
    /// The smaller vertex comes first.
    pub is_ordered: bool,
    pub allows_loops: bool,
    pub allows_repeats: bool,
    pub is_zero_based: bool,
}

/// Each promises more than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Connection {
    #[default]
    Any,
    Connected,
    Tree,
}

/// Each says more than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    #[default]
    Undirected,
    Directed,
    Acyclic,
}

/// The edges lead from one vertex to another.
#[derive(Clone, PartialEq)]
pub struct Reach<T> {
    pub from: T,
    /// `None` for every vertex.
    pub to: Option<T>,
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    pub block: BlockId,
    /// Set for a list.
    pub length: Option<Formula>,
    /// `None` while it has no bounds.
    pub domain: Option<Domain>,
    pub modifiers: Vec<Modifier>,
    /// Only so many of its first letters are used.
    pub first_letters: Option<Formula>,
    /// What all cells at the edge of a grid hold.
    pub border: Option<Formula>,
    /// How often one value may occur.
    pub most_copies: Option<Formula>,
    pub at: usize,
}

#[derive(Clone)]
pub enum Domain {
    /// Without `low`, it starts at 1.
    Range {
        low: Option<Formula>,
        high: Formula,
        decimals: Option<u32>,
        at: usize,
    },
    Set(Vec<String>),
    Character(Alphabet),
    Word(Vec<WordPart>),
    /// A token that is always the field's name, such as the type of a query.
    Literal,
    /// One end of an edge.
    Vertex,
}

#[derive(Clone)]
pub struct Alphabet(pub Vec<RangeInclusive<char>>);

#[derive(Clone)]
pub struct WordPart {
    pub alphabet: Alphabet,
    pub length: Length,
}

#[derive(Clone)]
pub enum Length {
    One,
    Exactly(Formula),
    Between(Formula, Formula),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Modifier {
    Sorted,
    Increasing,
    Reversed,
    Decreasing,
    Distinct,
    Permutation,
    Even,
    Odd,
    Prime,
}

impl Modifier {
    pub(super) const WORDS: [(&str, Self); 9] = [
        ("sorted", Self::Sorted),
        ("increasing", Self::Increasing),
        ("reversed", Self::Reversed),
        ("decreasing", Self::Decreasing),
        ("distinct", Self::Distinct),
        ("permutation", Self::Permutation),
        ("even", Self::Even),
        ("odd", Self::Odd),
        ("prime", Self::Prime),
    ];

    pub fn is_order(self) -> bool {
        matches!(self, Self::Sorted | Self::Increasing | Self::Reversed | Self::Decreasing)
    }

    /// It says something of each value alone, and not of their sequence.
    pub fn is_property(self) -> bool {
        matches!(self, Self::Even | Self::Odd | Self::Prime)
    }
}

impl Field {
    pub fn has_bounds(&self) -> bool {
        self.domain.is_some() || self.modifiers.contains(&Modifier::Permutation)
    }
}

impl<T> Reach<T> {
    pub fn try_map<U, E>(
        &self,
        mut convert: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Reach<U>, E> {
        Ok(Reach { from: convert(&self.from)?, to: self.to.as_ref().map(convert).transpose()? })
    }
}

impl Connection {
    pub(super) const WORDS: [(&str, Self); 3] =
        [("graph", Self::Any), ("connected", Self::Connected), ("tree", Self::Tree)];
}

impl Default for Outline {
    fn default() -> Self {
        Self {
            fields: Vec::new(),
            blocks: vec![Block::default()],
            repeats: Vec::new(),
            unread: Vec::new(),
        }
    }
}

impl Outline {
    pub fn add_field(&mut self, field: Field) -> FieldId {
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// It comes after all that `parent` has so far, and has no body yet.
    pub fn add_repeat(&mut self, parent: BlockId, count: Formula) -> RepeatId {
        self.blocks[parent].entries.push(Entry::Repeat(self.repeats.len()));
        self.repeats.push(Repeat { count, parent, bodies: Vec::new(), form: Form::Lines, at: 0 });
        self.repeats.len() - 1
    }

    pub fn add_body(&mut self, repeat: RepeatId) -> BlockId {
        self.repeats[repeat].bodies.push(self.blocks.len());
        self.blocks.push(Block { repeat: Some(repeat), entries: Vec::new() });
        self.blocks.len() - 1
    }

    pub fn repeat_of(&self, block: BlockId) -> Option<&Repeat> {
        self.blocks[block].repeat.map(|repeat| &self.repeats[repeat])
    }

    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.repeat_of(block).map(|repeat| repeat.parent)
    }

    /// The block itself, and then those around it.
    pub fn outwards(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&it| self.parent(it))
    }

    /// A block is inside itself, too.
    pub fn is_inside(&self, block: BlockId, outer: BlockId) -> bool {
        self.outwards(block).any(|it| it == outer)
    }

    /// Whether it is one of several kinds of line.
    pub fn is_kind(&self, block: BlockId) -> bool {
        self.repeat_of(block).is_some_and(|repeat| repeat.bodies.len() > 1)
    }

    pub fn first_line(&self, block: BlockId) -> &[FieldId] {
        match self.blocks[block].entries.first() {
            Some(Entry::Line(fields)) => fields,
            _ => &[],
        }
    }

    pub fn name(&self, name: Name) -> &str {
        match name {
            Name::Field(field) => &self.fields[field].name,
            Name::Kind(_) => "kind",
        }
    }
}
