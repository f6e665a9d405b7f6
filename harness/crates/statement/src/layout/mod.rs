//! The outline of a description that is being read, and what has been said about each of its names.
//!
//! `claims` enters a sentence. It uses `relations`, `facts`, `conditions`, `spelling` and `names`,
//! and each of those uses only the later ones. `finish` turns the facts into bounds.

mod claims;
mod conditions;
mod existing;
mod extent;
mod facts;
mod finish;
mod names;
mod relations;
mod spelling;

use crate::claim::{Choice, Graph};
use crate::math::term::Term;
use gavel_input::description::outline::{BlockId, Entry, Field, FieldId, Outline, RepeatId};

#[derive(Clone, Default)]
pub struct Layout {
    /// It has the lines and the conditions. A field has a domain here only if that is settled.
    pub outline: Outline,
    /// For each field.
    pub facts: Vec<Facts>,
    /// For each repeat.
    pub rows: Vec<Rows>,
    /// A name that stands for the length of a string.
    length_alias: Option<(String, Term)>,
    /// The notation cannot say that directed edges lead everywhere.
    pub is_directed: bool,
}

#[derive(Clone)]
pub struct Rows {
    /// The index that the statement gives the first one.
    pub first_index: i64,
    /// No two agree in this many of their first fields.
    pub distinct_fields: Option<usize>,
    pub graph: Option<Graph>,
}

#[derive(Clone, Default)]
pub struct Facts {
    /// The statement gives it an index for its row.
    pub has_row_index: bool,
    /// Of a list, if that is not 1.
    pub first_index: Option<i64>,
    /// The list is written without blanks.
    pub is_joined: bool,
    pub is_string: bool,
    pub values: Limits,
    /// The length of a string.
    pub sizes: Limits,
    pub choices: Vec<Choice>,
    pub first_letter: Vec<Choice>,
    pub decimals: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Limits {
    pub low: Limit,
    pub high: Limit,
}

#[derive(Clone, Default)]
pub struct Limit {
    pub stated: Vec<Term>,
    /// These name later fields. They are used only if none is stated.
    pub later: Vec<Term>,
    /// Each holds in one of several cases. The widest is used if there are no others.
    pub partial: Vec<Term>,
}

impl Layout {
    pub fn add_field(&mut self, field: Field, facts: Facts) -> FieldId {
        self.facts.push(facts);
        self.outline.add_field(field)
    }

    pub fn add_line(&mut self, block: BlockId, fields: Vec<FieldId>) {
        self.outline.blocks[block].entries.push(Entry::Line(fields));
    }

    pub fn ids(&self) -> std::ops::Range<FieldId> {
        0..self.facts.len()
    }

    pub fn field(&self, id: FieldId) -> &Field {
        &self.outline.fields[id]
    }

    pub fn is_list(&self, id: FieldId) -> bool {
        self.field(id).length.is_some()
    }

    pub fn is_word(&self, id: FieldId) -> bool {
        self.facts[id].is_string || self.facts[id].is_joined
    }

    /// How many indices the statement gives it.
    pub fn rank(&self, id: FieldId) -> usize {
        usize::from(self.facts[id].has_row_index) + usize::from(self.is_list(id))
    }

    pub fn count(&self, repeat: RepeatId) -> Term {
        Term::from(&self.outline.repeats[repeat].count)
    }

    /// The length of a list, and the counts of the repeats around it, the innermost first.
    pub fn counts_of(&self, id: FieldId) -> Vec<Term> {
        let field = self.field(id);
        let repeats =
            self.outline.outwards(field.block).filter_map(|it| self.outline.repeat_of(it));
        field.length.iter().chain(repeats.map(|it| &it.count)).map(Term::from).collect()
    }

    /// The index that the statement gives the first row of this block.
    fn first_row(&self, block: BlockId) -> i64 {
        self.outline.blocks[block].repeat.map_or(1, |it| self.rows[it].first_index)
    }

    /// The fields that may be the ends of an edge, if the repeat has one line that starts so.
    pub fn ends(&self, repeat: RepeatId) -> Option<[FieldId; 2]> {
        let [body] = self.outline.repeats[repeat].bodies[..] else { return None };
        let is_number = |&it: &FieldId| !self.is_list(it) && !self.facts[it].is_string;
        let ends = *self.outline.first_line(body).first_chunk()?;
        let mut others = self.outline.blocks[body].entries[1..].iter();
        let is_one_line = others.all(|it| matches!(it, Entry::Condition { .. }));
        (is_one_line && ends.iter().all(is_number)).then_some(ends)
    }
}
