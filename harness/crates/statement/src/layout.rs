//! The lines of an input, and what the constraints have said about each name so far.

use super::term::Term;

pub type FieldId = usize;
pub type BlockId = usize;
pub const ROOT: BlockId = 0;

#[derive(Clone)]
pub struct Layout {
    /// In the order of the input.
    pub fields: Vec<Field>,
    pub blocks: Vec<Block>,
    pub repeats: Vec<Repeat>,
    /// A name that stands for the length of a string.
    pub length_alias: Option<(String, Term)>,
    /// The notation cannot say that directed edges lead everywhere.
    pub is_directed: bool,
}

/// The whole input, or one body of a repeat.
#[derive(Clone, Default)]
pub struct Block {
    pub repeat: Option<usize>,
    pub entries: Vec<Entry>,
    /// In the notation.
    pub conditions: Vec<String>,
}

#[derive(Clone)]
pub enum Entry {
    Line(Vec<FieldId>),
    Repeat(usize),
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Term,
    pub parent: BlockId,
    pub bodies: Vec<BlockId>,
    /// The index that the statement gives its first row.
    pub first_index: i64,
    /// No two rows agree in this many of their first fields.
    pub distinct_fields: Option<usize>,
    pub graph: Option<Graph>,
}

#[derive(Clone, Copy, Default)]
pub struct Graph {
    pub is_tree: bool,
    pub is_connected: bool,
    pub has_no_loops: bool,
    pub has_no_repeats: bool,
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    pub block: BlockId,
    /// Its whole text in the notation, if that is settled.
    pub text: Option<String>,
    /// Its bounds in the notation, if they are a guess.
    pub guess: Option<&'static str>,
    /// The statement gives it an index for its row.
    pub has_row_index: bool,
    /// Set for a list.
    pub length: Option<Term>,
    pub first_index: i64,
    /// The list is written without blanks.
    pub is_joined: bool,
    pub is_string: bool,
    pub values: Limits,
    /// The length of a string.
    pub sizes: Limits,
    /// Its possible values, or the letters of a string.
    pub choices: Vec<String>,
    pub first_letter: Option<String>,
    pub decimals: Option<i64>,
    pub modifiers: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub struct Limits {
    pub lows: Vec<Term>,
    pub highs: Vec<Term>,
    /// Limits that name later fields. They are used only if there are no others.
    pub later_lows: Vec<Term>,
    pub later_highs: Vec<Term>,
    /// Limits that hold in one of several cases. The widest is used if there are no others.
    pub partial_lows: Vec<Term>,
    pub partial_highs: Vec<Term>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            fields: Vec::new(),
            blocks: vec![Block::default()],
            repeats: Vec::new(),
            length_alias: None,
            is_directed: false,
        }
    }
}

impl Layout {
    pub fn add_field(&mut self, field: Field) -> FieldId {
        self.fields.push(field);
        self.fields.len() - 1
    }

    pub fn add_repeat(&mut self, parent: BlockId, count: Term, first_index: i64) -> usize {
        self.blocks[parent].entries.push(Entry::Repeat(self.repeats.len()));
        self.repeats.push(Repeat {
            count,
            parent,
            bodies: Vec::new(),
            first_index,
            distinct_fields: None,
            graph: None,
        });
        self.repeats.len() - 1
    }

    pub fn add_body(&mut self, repeat: usize) -> BlockId {
        self.repeats[repeat].bodies.push(self.blocks.len());
        self.blocks.push(Block { repeat: Some(repeat), ..Block::default() });
        self.blocks.len() - 1
    }

    pub fn repeat_of(&self, block: BlockId) -> Option<&Repeat> {
        self.blocks[block].repeat.map(|repeat| &self.repeats[repeat])
    }

    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.repeat_of(block).map(|repeat| repeat.parent)
    }

    /// A block is inside itself, too.
    pub fn is_inside(&self, block: BlockId, outer: BlockId) -> bool {
        std::iter::successors(Some(block), |&it| self.parent(it)).any(|it| it == outer)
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

    /// The length of a list, and the counts of the repeats around it, the innermost first.
    pub fn counts_of(&self, field: FieldId) -> Vec<Term> {
        let field = &self.fields[field];
        let blocks = std::iter::successors(Some(field.block), |&it| self.parent(it));
        let counts = blocks.filter_map(|it| self.repeat_of(it)).map(|it| &it.count);
        field.length.iter().chain(counts).cloned().collect()
    }

    /// The fields that may be the ends of an edge, if the repeat has one line that starts so.
    pub fn ends(&self, repeat: usize) -> Option<[FieldId; 2]> {
        let [body] = self.repeats[repeat].bodies[..] else { return None };
        let is_number =
            |&it: &FieldId| self.fields[it].length.is_none() && !self.fields[it].is_string;
        let ends = *self.first_line(body).first_chunk()?;
        (self.blocks[body].entries.len() == 1 && ends.iter().all(is_number)).then_some(ends)
    }
}

impl Field {
    pub fn is_word(&self) -> bool {
        self.is_string || self.is_joined
    }

    /// How many indices the statement gives it.
    pub fn rank(&self) -> usize {
        usize::from(self.has_row_index) + usize::from(self.length.is_some())
    }
}
