//! Reads the picture of the input that a statement draws, such as `N`, `A_1 A_2 … A_N`.

use crate::columns::{Atom, Column, columns, distance, drawn_atoms};
use crate::layout::{Facts, Layout};
use crate::math::signs;
use crate::math::term::Term;
use gavel_input::description::model::Operator;
use gavel_input::description::outline::{BlockId, Domain, Field, FieldId, ROOT, RepeatId};

const MOST_LINES: usize = 200;
/// Names that stand for the lines which the next picture shows.
const PLACEHOLDERS: [&str; 9] =
    ["case", "test", "testcase", "query", "event", "op", "operation", "request", "q"];

/// A line of dots has no columns.
type Line = Vec<Column>;

/// Which lists are written without blanks. A picture often does not show that.
#[derive(Clone, Copy)]
pub enum Joined {
    AsDrawn,
    None,
    Rows,
    All,
}

pub fn read(section: &str, sample: &str, joined: Joined) -> Option<Layout> {
    let lines = section.lines().map(|line| signs::normalise(line.trim_start_matches(['>', ' '])));
    let lines = lines.filter(|it| !it.trim().is_empty() && !it.starts_with("```")).take(MOST_LINES);
    let lines = Vec::from_iter(lines.map(|text| drawn_atoms(&text)));
    let picture = |lines: &[Option<Vec<Atom>>]| -> Option<Vec<Line>> {
        let lines = Vec::from_iter(lines.iter().flatten().cloned());
        with_whole_rows(&lines).iter().map(|atoms| columns(atoms)).collect()
    };
    let between_prose = lines.split(Option::is_none).filter(|it| !it.is_empty());
    let pictures: Vec<Vec<Line>> = between_prose.map(picture).collect::<Option<_>>()?;
    let (main, later) = pictures.split_first()?;
    // A line that was not understood must not cut a picture short.
    let goes_on =
        main.last().zip(later.first()).is_some_and(|(last, next)| is_alike(last, &next[0]));
    if goes_on {
        return None;
    }
    let mut builder = Builder { layout: Layout::default(), later: later.concat(), joined };
    builder.block(&broken_like(sample, main), ROOT)?;
    Some(builder.layout)
}

/// Copied text has each cell of a grid on a line of its own, if no blank stands between them.
fn with_whole_rows(lines: &[Vec<Atom>]) -> Vec<Vec<Atom>> {
    let row = |atom: Option<&Atom>| match atom? {
        Atom::Name { name, indices, .. } if indices.len() == 2 => {
            Some((name.clone(), indices[0].clone()))
        }
        _ => None,
    };
    let mut whole: Vec<Vec<Atom>> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let next = row(lines[at..].iter().flatten().find(|it| **it != Atom::Dots));
        match whole.last_mut() {
            Some(last) if line.len() == 1 && next.is_some() && row(last.first()) == next => {
                last.extend_from_slice(line)
            }
            _ => whole.push(line.clone()),
        }
    }
    whole
}

/// Copied text loses a line break after a blank, and the sample shows where that was.
fn broken_like(sample: &str, picture: &[Line]) -> Vec<Line> {
    let mut lines = picture.to_vec();
    for (at, width) in sample.lines().map(|line| line.split_whitespace().count()).enumerate() {
        let Some(line) =
            lines.get_mut(at).filter(|line| !line.is_empty() && row_of(line).is_none())
        else {
            break;
        };
        if (1..line.len()).contains(&width)
            && line[..width].iter().all(|it| it.ends.is_none() && it.indices.is_empty())
        {
            let rest = line.split_off(width);
            lines.insert(at + 1, rest);
        }
    }
    lines
}

fn row_of(line: &Line) -> Option<&Term> {
    let row = line.first()?.indices.first()?;
    line.iter().all(|column| column.indices.first() == Some(row)).then_some(row)
}

fn is_alike(one: &Line, other: &Line) -> bool {
    let names = |line: &Line| Vec::from_iter(line.iter().map(|it| it.name.clone()));
    names(one) == names(other) && row_of(one).is_some() && row_of(other).is_some()
}

struct Builder {
    layout: Layout,
    /// The lines of all pictures after the first.
    later: Vec<Line>,
    joined: Joined,
}

/// Lines that repeat.
struct Rows<'a> {
    /// All that is drawn of them, dots included.
    lines: &'a [Line],
    /// How many lines one row has.
    period: usize,
}

impl<'a> Rows<'a> {
    fn at_start(lines: &'a [Line]) -> Option<Self> {
        let first_row = row_of(&lines[0]).filter(|it| it.integer().is_some())?;
        let of_first_row = lines.iter().take_while(|line| row_of(line) == Some(first_row)).count();
        let period = of_first_row;
        // `H_1 W_1` may stand above the row `A_{1,1} …`, and is no part of it.
        let second_row = lines[period..].iter().find(|line| !line.is_empty())?;
        if !is_alike(&lines[0], second_row) {
            return None;
        }
        let belongs =
            |line: &&Line| line.is_empty() || lines[..period].iter().any(|it| is_alike(it, line));
        let lines = &lines[..lines.iter().take_while(belongs).count()];
        let has_lists = lines[0].iter().any(|column| column.ends.is_some());
        let least = if has_lists { 2 } else { 3 };
        (lines.len() >= least * period || lines.iter().any(Vec::is_empty))
            .then_some(Self { lines, period })
    }

    /// From the first two rows, since the rows of a triangle get shorter or longer.
    fn length(&self, line: usize, column: usize) -> Option<Term> {
        let ends = |at: usize| self.lines.get(at)?.get(column)?.ends.clone();
        let (first, last) = ends(line)?;
        let length = distance(&first, &last);
        let second = ends(line + self.period).map(|(first, last)| distance(&first, &last).linear());
        let (rest, constant) = length.linear();
        Some(match second.filter(|(other, _)| *other == rest).map(|(_, next)| next - constant) {
            Some(1) if constant == 1 && rest.is_none() => Term::index("i"),
            Some(1) => length.plus(-1).with(Operator::Add, Term::index("i")),
            Some(-1) => length.plus(1).with(Operator::Subtract, Term::index("i")),
            _ => length,
        })
    }
}

impl Builder {
    fn block(&mut self, mut lines: &[Line], block: BlockId) -> Option<()> {
        while let [line, rest @ ..] = lines {
            lines = match Rows::at_start(lines) {
                Some(rows) => self.repeat(&rows, block).map(|()| &lines[rows.lines.len()..])?,
                None if line.is_empty() => return None,
                None => self.line(line, block, None).map(|()| rest)?,
            };
        }
        Some(())
    }

    fn repeat(&mut self, rows: &Rows, parent: BlockId) -> Option<()> {
        let (first, last) = (row_of(&rows.lines[0])?, row_of(rows.lines.last()?)?);
        let is_placeholder = matches!(&rows.lines[0][..], [only] if PLACEHOLDERS.contains(&only.name.to_lowercase().as_str()) && only.ends.is_none());
        let drawn = self.layout.size(&distance(first, last), parent);
        // The last test is often given an index that names nothing, and only one number can be meant.
        let count = match (drawn, self.layout.outline.fields.as_slice()) {
            (Err(_), [only]) if is_placeholder => {
                self.layout.size(&Term::index(&only.name), parent)
            }
            (drawn, _) => drawn,
        };
        let count = count.ok()?;
        let repeat = self.layout.add_repeat(parent, count, first.integer()?);
        if is_placeholder && (!self.later.is_empty() || rows.lines[0][0].name.len() > 1) {
            return self.bodies(repeat);
        }
        let body = self.layout.outline.add_body(repeat);
        (0..rows.period).try_for_each(|at| self.line(&rows.lines[at], body, Some((rows, at))))
    }

    /// The later pictures show one body, or one for each kind of query.
    fn bodies(&mut self, repeat: RepeatId) -> Option<()> {
        let lines = std::mem::take(&mut self.later);
        let starts_kind = |line: &Line| line.first().is_some_and(|it| it.is_literal);
        for picture in lines.first().map(|_| lines.chunk_by(|_, next| !starts_kind(next)))? {
            let body = self.layout.outline.add_body(repeat);
            self.block(picture, body)?;
        }
        Some(())
    }

    fn line(&mut self, line: &Line, block: BlockId, row: Option<(&Rows, usize)>) -> Option<()> {
        let mut fields = Vec::new();
        for (at, column) in line.iter().enumerate() {
            let length = match (&column.ends, row) {
                (None, _) => None,
                (Some(_), Some((rows, line))) => rows.length(line, at),
                (Some((first, last)), None) => Some(distance(first, last)),
            };
            fields.push(self.field(column, length, block, row.is_some())?);
        }
        self.layout.add_line(block, fields);
        Some(())
    }

    fn field(
        &mut self,
        column: &Column,
        length: Option<Term>,
        block: BlockId,
        is_in_row: bool,
    ) -> Option<FieldId> {
        let length = length.map(|it| self.layout.size(&it, block)).transpose().ok()?;
        let is_of_this_pass = block != ROOT && column.indices.first() == Some(&Term::index("i"));
        let has_row_index = is_in_row || is_of_this_pass;
        let suffix = column.indices.iter().skip(has_row_index.into()).map(|index| match index {
            Term::Number(text) | Term::Name(text, _) => Some(text.as_str()),
            _ => None,
        });
        let name = format!("{}{}", column.name, suffix.collect::<Option<String>>()?);
        let is_joined = match self.joined {
            Joined::AsDrawn => column.is_joined,
            Joined::None => false,
            Joined::Rows => is_in_row,
            Joined::All => true,
        };
        let facts = Facts {
            has_row_index,
            first_index: column.ends.as_ref().and_then(|it| it.0.integer()).filter(|it| *it != 1),
            is_joined: is_joined && length.is_some(),
            ..Facts::default()
        };
        let (name, domain) =
            (name.replace('\'', "_"), column.is_literal.then_some(Domain::Literal));
        Some(
            self.layout.add_field(Field { name, block, length, domain, ..Field::default() }, facts),
        )
    }
}
