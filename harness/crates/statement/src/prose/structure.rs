//! Puts the steps of a format together: which lines repeat, and what each holds.

use super::item::{Item, noun, quantity};
use super::pieces::{Piece, flattened, has};
use super::steps::{Place, Step};
use super::vocabulary::{Noun, TESTS};
use crate::columns::{Column, distance};
use crate::layout::{Facts, Layout};
use crate::math::term::Term;
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::{BlockId, Domain, Entry, Field, FieldId, ROOT, RepeatId};

/// What prose leaves open, and the samples decide.
#[derive(Clone, Copy)]
pub struct Style {
    pub has_blanks_between_letters: bool,
    /// What "then follows" is on the same line.
    pub continues_lines: bool,
    /// As "`n` strings" may have.
    pub has_a_line_for_each_string: bool,
}

/// The fields that an item became. One that has no name yet has an empty one.
pub type Fields = Vec<FieldId>;

pub struct Builder {
    pub layout: Layout,
    style: Style,
    mentions_tests: bool,
    /// The whole input, or one test.
    outer: BlockId,
    /// Rows that have been announced, and may get further kinds of line.
    rows: Option<RepeatId>,
    /// Where the last line went.
    last_block: BlockId,
    /// The last block is a row of several lines.
    is_in_long_row: bool,
    /// What the words around each single number say of it.
    glosses: Vec<(FieldId, Vec<Piece>)>,
}

impl Style {
    const USUAL: Self = Self {
        has_blanks_between_letters: false,
        continues_lines: false,
        has_a_line_for_each_string: false,
    };
    /// The likeliest first.
    pub const ALL: [Self; 5] = [
        Self::USUAL,
        Self { continues_lines: true, ..Self::USUAL },
        Self { has_blanks_between_letters: true, ..Self::USUAL },
        Self { has_blanks_between_letters: true, continues_lines: true, ..Self::USUAL },
        Self { has_a_line_for_each_string: true, ..Self::USUAL },
    ];
}

impl Builder {
    pub fn new(style: Style, mentions_tests: bool) -> Self {
        Self {
            layout: Layout::default(),
            style,
            mentions_tests,
            outer: ROOT,
            rows: None,
            last_block: ROOT,
            is_in_long_row: false,
            glosses: Vec::new(),
        }
    }

    pub fn finish(self) -> Read<Layout> {
        let outline = &self.layout.outline;
        let has_lines = outline.blocks.iter().all(|it| !it.entries.is_empty());
        require(
            has_lines && outline.repeats.iter().all(|it| !it.bodies.is_empty()),
            Reason::NoLine,
        )?;
        Ok(self.layout)
    }

    /// Returns the fields of each item.
    pub fn add(&mut self, step: &Step) -> Read<Vec<Fields>> {
        if self.style.has_a_line_for_each_string
            && let Some(rows) = as_rows_of_strings(step)
        {
            return self.add(&rows);
        }
        if has_a_line_for_each_name(step, self.style) {
            let fields: Vec<Fields> =
                step.items.iter().map(|it| self.item(it, self.outer)).collect::<Read<_>>()?;
            fields.concat().into_iter().for_each(|it| self.layout.add_line(self.outer, vec![it]));
            return Ok(fields);
        }
        if let Some(count) = step.rows.clone().or_else(|| self.count_of_owner(step)) {
            self.announce(&count, step)?;
        }
        if step.items.is_empty() {
            return Ok(Vec::new());
        }
        let is_in_row = !self.awaits_line()
            && step.place != Place::Kind
            && step.items[0].quantity.as_ref().is_some_and(|it| self.is_of_last_row(it));
        let continues = (step.place == Place::Following || is_in_row)
            && self.style.continues_lines
            && !self.awaits_line();
        let block = if continues || is_in_row { self.last_block } else { self.block_for(step)? };
        let fields: Vec<Fields> =
            step.items.iter().map(|it| self.item(it, block)).collect::<Read<_>>()?;
        match self.layout.outline.blocks[block].entries.last_mut() {
            Some(Entry::Line(line)) if continues => line.extend(fields.concat()),
            _ => self.layout.add_line(block, fields.concat()),
        }
        self.last_block = block;
        if let Some(count) = self.count_of_tests(step, &fields.concat()) {
            self.begin_tests(count)?;
        }
        Ok(fields)
    }

    /// It names a number in the last line, and that is in a row.
    fn is_of_last_row(&self, size: &Term) -> bool {
        let is_in_row = |name: &str| {
            let field = self.layout.outline.fields.iter().rfind(|it| it.name == name);
            field.is_some_and(|it| it.block == self.last_block && it.block != self.outer)
        };
        size.parts().iter().any(|it| matches!(it, Term::Name(name, _) if is_in_row(name)))
    }

    /// Those that have been announced, and have no line yet.
    fn empty_rows(&self) -> Option<RepeatId> {
        self.rows.filter(|&it| self.layout.outline.repeats[it].bodies.is_empty())
    }

    fn awaits_line(&self) -> bool {
        self.empty_rows().is_some()
    }

    /// "Each query has …" announces the rows itself, if a number counts the queries.
    fn count_of_owner(&self, step: &Step) -> Option<Term> {
        let each = step.head.iter().position(|it| it.is("each"))?;
        let owner = step.head.get(each + 1)?.word().filter(|it| it.len() > 2)?;
        let is_of_test = has(&step.head, TESTS) || has(&step.head, "case set");
        if is_of_test || self.awaits_line() || step.place == Place::LaterLine {
            return None;
        }
        // The plural may change the last letter, as in "queries".
        let stem = owner.strip_suffix(|_| true)?;
        let is_owner =
            |it: &Piece| it.is_plural() && it.word().is_some_and(|it| it.starts_with(stem));
        let (count, _) = self.glosses.iter().rfind(|(_, gloss)| gloss.iter().any(is_owner))?;
        Some(Term::index(&self.layout.field(*count).name))
    }

    fn announce(&mut self, count: &Term, step: &Step) -> Read {
        let goes_on = self.style.continues_lines && has(&step.head, "then next following");
        let is_in_row = self.is_of_last_row(count) || self.is_in_long_row && goes_on;
        let parent = if is_in_row { self.last_block } else { self.outer };
        let count = self.layout.size(count, parent)?;
        let outline = &self.layout.outline;
        // These are the tests, which are known already.
        let tests =
            outline.repeat_of(self.outer).filter(|_| outline.blocks[self.outer].entries.is_empty());
        let per_test = Term::from(&count).without_factor().cloned();
        if tests.is_some_and(|it| it.count == count || Some(Term::from(&it.count)) == per_test) {
            return Ok(());
        }
        match self.empty_rows() {
            Some(announced) => self.layout.outline.repeats[announced].count = count,
            None => self.rows = Some(self.layout.add_repeat(parent, count, 1)),
        }
        self.is_in_long_row = false;
        Ok(())
    }

    fn block_for(&mut self, step: &Step) -> Read<BlockId> {
        if let Some(rows) = self.rows.filter(|_| step.place == Place::Kind) {
            return Ok(self.layout.outline.add_body(rows));
        }
        let empty_rows = self.empty_rows();
        self.rows = None;
        if let Some(rows) = empty_rows {
            self.is_in_long_row = step.place == Place::FirstLine;
            if self.is_in_long_row {
                self.count_long_rows(rows)?;
            }
            return Ok(self.layout.outline.add_body(rows));
        }
        self.is_in_long_row &= match step.place {
            Place::LaterLine => !has(&step.head, "last"),
            Place::NextLine => self.style.continues_lines,
            _ => false,
        };
        Ok(if self.is_in_long_row { self.last_block } else { self.outer })
    }

    /// What was announced may be the count of their lines: `2q` for all rows, or 2 for one.
    fn count_long_rows(&mut self, rows: RepeatId) -> Read {
        let announced = self.layout.count(rows);
        let count = match (announced.integer(), self.layout.ids().len()) {
            (None, _) => announced.without_factor().unwrap_or(&announced).clone(),
            (Some(_), 1) => Term::Field(0, Vec::new()),
            (Some(_), _) => return Err(Reason::NoLine),
        };
        let parent = self.layout.outline.repeats[rows].parent;
        self.layout.outline.repeats[rows].count = self.layout.spell(&count, parent)?;
        Ok(())
    }

    fn count_of_tests(&self, step: &Step, line: &[FieldId]) -> Option<FieldId> {
        let is_first_line =
            self.layout.outline.blocks[ROOT].entries.len() == 1 && self.last_block == ROOT;
        let says_so = |&id: &FieldId| {
            let gloss = self.glosses.iter().find(|(own, _)| *own == id);
            gloss.is_some_and(|(_, gloss)| {
                has(gloss, TESTS) && !has(gloss, "sets")
                    || has(gloss, "sets") && has(gloss, "input data")
            })
        };
        let is_called_so = |&id: &FieldId| self.layout.field(id).name.eq_ignore_ascii_case("t");
        let is_in_head = has(&step.head, "number") && has(&step.head, TESTS);
        match line {
            _ if !is_first_line => None,
            [only] => Some(*only)
                .filter(|it| says_so(it) || is_in_head || self.mentions_tests && is_called_so(it)),
            all => all.iter().copied().find(is_called_so).filter(|_| all.iter().any(says_so)),
        }
    }

    fn begin_tests(&mut self, count: FieldId) -> Read {
        let name = &mut self.layout.outline.fields[count].name;
        if name.is_empty() {
            name.push('t');
        }
        self.layout.test_count = Some(count);
        let count = self.layout.spell(&Term::Field(count, Vec::new()), ROOT)?;
        let tests = self.layout.add_repeat(ROOT, count, 1);
        self.outer = self.layout.outline.add_body(tests);
        Ok(())
    }

    fn item(&mut self, item: &Item, block: BlockId) -> Read<Fields> {
        let unnamed = [Column::default()];
        let columns = if item.columns.is_empty() { &unnamed } else { &item.columns[..] };
        let field = |column: &Column| {
            let id = self.field(item, column, columns.len() == 1, block)?;
            if !self.layout.is_list(id) && block == self.outer {
                let words = [&item.lead[..], &item.tail].concat();
                self.glosses.push((id, flattened(&words).into_iter().cloned().collect()));
            }
            Ok(id)
        };
        columns.iter().map(field).collect()
    }

    fn field(
        &mut self,
        item: &Item,
        column: &Column,
        is_alone: bool,
        block: BlockId,
    ) -> Read<FieldId> {
        let counted = item.quantity.clone().filter(|it| is_alone && it.integer() != Some(1));
        let length = counted.or_else(|| self.drawn_length(item, column, block)).or_else(|| {
            self.length_of_array(item).filter(|_| item.noun == Noun::Array && column.ends.is_none())
        });
        let first_index = column.ends.as_ref().and_then(|(first, _)| first.integer());
        let is_spelled_out = item.is_spelled_out(column);
        let is_joined =
            is_spelled_out || item.noun == Noun::Letter && !self.style.has_blanks_between_letters;
        let mut facts = Facts {
            has_row_index: self.is_row(block),
            first_index: first_index.filter(|it| *it != 1 && length.is_some()),
            is_string: item.noun == Noun::String && !is_spelled_out,
            ..Facts::default()
        };
        let length = match length.map(|it| self.layout.size(&it, block)).transpose() {
            // In "a string of `n` characters", `n` may be no number of the input.
            Err(Reason::UnknownName(_)) if is_joined => {
                facts.is_string = true;
                None
            }
            length => length?,
        };
        facts.is_joined = is_joined && length.is_some();
        if item.noun == Noun::Letter && length.is_none() && !facts.is_string {
            facts.sizes.high.stated.push(Term::number(1));
        }
        let domain = column.is_literal.then_some(Domain::Literal);
        let name = if column.is_literal { column.name.clone() } else { column.name_in_row() };
        Ok(self.layout.add_field(Field { name, block, length, domain, ..Field::default() }, facts))
    }

    fn is_row(&self, block: BlockId) -> bool {
        block != self.outer && !self.layout.outline.is_kind(block)
    }

    /// That of `a_1, …, a_n`. But in "the next `n` lines contain the words `s_1, …, s_n`", each line
    /// has one.
    fn drawn_length(&mut self, item: &Item, column: &Column, block: BlockId) -> Option<Term> {
        let length = column.ends.as_ref().map(|(first, last)| distance(first, last))?;
        let rows = self.layout.outline.repeat_of(block).map(|it| it.count.clone());
        let may_be_column =
            self.is_row(block) && column.indices.is_empty() && item.noun != Noun::Letter;
        let has_one_per_row = may_be_column && self.layout.size(&length, block).ok() == rows;
        (!has_one_per_row).then_some(length)
    }

    /// From "of length `n`" or "of `n` integers", or else the number that is called a length.
    fn length_of_array(&self, item: &Item) -> Option<Term> {
        let stated = item.tail.windows(2).find_map(|pair| match pair {
            [word, length] if word.is("length size") => quantity(length),
            [count, next] if noun(next).is_some() || next.is("distinct") => quantity(count),
            _ => None,
        });
        let called = self.glosses.iter().find(|(id, gloss)| {
            has(gloss, "length size elements") || self.layout.field(*id).name == "n"
        });
        stated.or_else(|| Some(Term::index(&self.layout.field(called?.0).name)))
    }
}

fn as_rows_of_strings(step: &Step) -> Option<Step> {
    let mut step = step.clone();
    let [only @ Item { noun: Noun::String, .. }] = &mut step.items[..] else { return None };
    step.rows = Some(only.quantity.take_if(|it| it.integer().is_none())?);
    Some(step)
}

/// As in "the next two lines contain the strings `s` and `t`".
fn has_a_line_for_each_name(step: &Step, style: Style) -> bool {
    let names = step.items.iter().map(|it| it.columns.len()).sum::<usize>();
    let has_as_many_rows = step.rows.as_ref().and_then(Term::integer) == Some(names as i64);
    let are_long = step.items.iter().all(|it| matches!(it.noun, Noun::String | Noun::Array));
    match style.has_a_line_for_each_string {
        true => has_as_many_rows || step.rows.is_none() && names > 1 && are_long,
        false => has_as_many_rows && are_long && !has(&step.head, "each i-th"),
    }
}
