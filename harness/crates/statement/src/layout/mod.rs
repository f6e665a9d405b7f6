//! The outline of a description that is being read, and what has been said about each of its names.
//!
//! `claims` enters a sentence. It uses `chains`, `relations`, `facts`, `conditions`, `spelling` and `names`,
//! and each of those uses only the later ones. `finish` turns the facts into bounds.

mod chains;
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
use gavel_input::description::outline::{
    BlockId, Direction, Entry, Field, FieldId, Formula, Name, Outline, Reach, RepeatId,
};

#[derive(Clone, Default)]
pub struct Layout {
    /// It has the lines and the conditions. A field has a domain here only if that is settled.
    pub outline: Outline,
    /// For each field.
    pub facts: Vec<Facts>,
    /// For each repeat.
    pub rows: Vec<Rows>,
    /// The names that stand for the length of a string.
    length_aliases: Vec<(String, Term)>,
    /// What the statement says of its edges. `None` if it speaks of both kinds.
    pub direction: Option<Direction>,
    pub test_count: Option<FieldId>,
}

#[derive(Clone)]
pub struct Rows {
    /// The index that the statement gives the first one.
    pub first_index: i64,
    /// No two agree in this many of their first fields.
    pub distinct_fields: Option<usize>,
    pub graph: Option<Graph>,
    pub reach: Option<Reach<Formula>>,
}

#[derive(Clone, Default)]
pub struct Facts {
    /// The statement's name for it, if another field has that too.
    pub shared_name: Option<String>,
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

    pub fn written_name(&self, id: FieldId) -> &str {
        self.facts[id].shared_name.as_ref().unwrap_or(&self.field(id).name)
    }

    /// It is the count of a repeat, or the length of a list.
    pub fn is_count(&self, id: FieldId) -> bool {
        let lengths = self.outline.fields.iter().flat_map(|it| &it.length);
        let mut sizes = self.outline.repeats.iter().map(|it| &it.count).chain(lengths);
        sizes.any(|it| it.names() == [Name::Field(id)])
    }

    /// Only the kinds of one repeat may share a name in the description.
    pub fn rename_twins(&mut self) {
        for id in self.ids().filter(|&it| self.field(it).domain.is_none()).collect::<Vec<_>>() {
            let Field { name, block, .. } = self.field(id).clone();
            let repeat_of = |block: BlockId| self.outline.blocks[block].repeat;
            let is_twin = |name: &str, other: &Field| {
                other.name == name
                    && (other.block == block || repeat_of(other.block) != repeat_of(block))
            };
            let is_taken = |name: &str, fields: &[Field]| fields.iter().any(|it| is_twin(name, it));
            if is_taken(&name, &self.outline.fields[..id]) {
                let mut numbered = (2..).map(|it| format!("{name}_{it}"));
                self.outline.fields[id].name =
                    numbered.find(|it| !is_taken(it, &self.outline.fields)).unwrap_or_default();
                self.facts[id].shared_name = Some(name);
            }
        }
    }

    pub fn is_list(&self, id: FieldId) -> bool {
        self.field(id).length.is_some()
    }

    pub fn is_word(&self, id: FieldId) -> bool {
        self.facts[id].is_string || self.facts[id].is_joined
    }

    /// It is no string, and has no index.
    pub fn is_single_number(&self, id: FieldId) -> bool {
        self.rank(id) == 0 && !self.is_word(id)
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
