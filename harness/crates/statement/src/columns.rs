//! Reads the names on one line of an input, such as `k A_1 A_2 … A_k`.

use crate::math::formula::Reader;
use crate::math::term::Term;
use gavel_input::description::model::Operator;

#[derive(Clone, PartialEq)]
pub enum Atom {
    Name { name: String, indices: Vec<Term>, touches_last: bool },
    Literal(String),
    Dots,
}

/// A name, a list or a literal on one line.
#[derive(Clone, Default)]
pub struct Column {
    pub name: String,
    pub is_literal: bool,
    /// All but the index that runs along a list.
    pub indices: Vec<Term>,
    /// The first and the last index of a list.
    pub ends: Option<(Term, Term)>,
    pub is_joined: bool,
}

/// For a line of a picture. `None` if it is prose.
pub fn drawn_atoms(line: &str) -> Option<Vec<Atom>> {
    let atoms = atoms(line)?;
    let is_word = |atom: &&Atom| {
        matches!(atom, Atom::Name { name, indices, .. }
        if indices.is_empty() && name.len() > 2 && name[1..].bytes().all(|it| it.is_ascii_lowercase()))
    };
    let is_sentence = atoms.len() > 1 && atoms.last() == Some(&Atom::Dots);
    (atoms.iter().filter(is_word).count() < 2 && !is_sentence && line != "or").then_some(atoms)
}

fn atoms(line: &str) -> Option<Vec<Atom>> {
    let mut reader = Reader::new(line)?;
    let mut atoms = Vec::new();
    while !reader.rest.trim().is_empty() {
        let touches_last = !reader.rest.starts_with(char::is_whitespace);
        if !reader.take_while(|it| "…:.".contains(it)).is_empty() {
            atoms.extend((atoms.last() != Some(&Atom::Dots)).then_some(Atom::Dots));
            continue;
        }
        let literal = reader.take_while(|it| it.is_ascii_digit() || "+-?!`".contains(it));
        if !literal.is_empty() {
            atoms.push(Atom::Literal(literal.replace('`', "")));
            continue;
        }
        let Term::Name(name, indices) = reader.name()? else { return None };
        atoms.push(Atom::Name { name, indices, touches_last });
    }
    Some(atoms)
}

pub fn columns(atoms: &[Atom]) -> Option<Vec<Column>> {
    let (mut line, mut rest) = (Vec::new(), atoms);
    while let [atom, after @ ..] = rest {
        let (name, first) = match atom {
            Atom::Dots if atoms.len() == 1 => break,
            Atom::Dots => return None,
            Atom::Literal(name) => {
                line.push(Column { name: name.clone(), is_literal: true, ..Column::default() });
                rest = after;
                continue;
            }
            Atom::Name { name, indices, .. } => (name.clone(), indices),
        };
        let continues = |it: &&Atom| match it {
            Atom::Name { name: other, indices, .. } => *other == name && !indices.is_empty(),
            other => *other == &Atom::Dots,
        };
        let run = &rest[..1 + after.iter().take_while(continues).count()];
        let Atom::Name { indices: last, .. } = &run[run.len() - 1] else { return None };
        let (mut first, mut last) = (split_pair(first, last), split_pair(last, first));
        let is_counted = last.last().is_some_and(|it| it.integer().is_some());
        let is_list =
            run.contains(&Atom::Dots) || is_counted && run.len() + first.len() > 3 && run.len() > 1;
        if !is_list {
            line.push(Column { name, indices: indices_of(atom).to_vec(), ..Column::default() });
            rest = after;
            continue;
        }
        let ends = first.pop().zip(last.pop()).filter(|_| first == last)?;
        let is_joined =
            run[1..].iter().any(|it| matches!(it, Atom::Name { touches_last: true, .. }))
                && matches!(run[1], Atom::Dots | Atom::Name { touches_last: true, .. });
        line.push(Column {
            name,
            indices: first,
            ends: Some(ends),
            is_joined,
            ..Column::default()
        });
        rest = &rest[run.len()..];
    }
    Some(line)
}

fn indices_of(atom: &Atom) -> &[Term] {
    if let Atom::Name { indices, .. } = atom { indices } else { &[] }
}

/// Two indices may have no comma between them, as in `A_{11} … A_{1W}`.
fn split_pair(indices: &[Term], other: &[Term]) -> Vec<Term> {
    let halves = |indices: &[Term]| match indices {
        [Term::Binary(Operator::Multiply, row, column)] => {
            Some(vec![*row.clone(), *column.clone()])
        }
        [Term::Number(both) | Term::Name(both, _)] if both.len() == 2 => {
            let half = |it: char| {
                if it.is_ascii_digit() { Term::number(it) } else { Term::index(&it.to_string()) }
            };
            Some(both.chars().map(half).collect())
        }
        _ => None,
    };
    let pair = halves(indices).zip(halves(other)).filter(|(own, other)| own[0] == other[0]);
    pair.map_or_else(|| indices.to_vec(), |(own, _)| own)
}

/// The number of indices from `first` to `last`.
pub fn distance(first: &Term, last: &Term) -> Term {
    match first.integer() {
        Some(first) => last.clone().plus(1 - first),
        None => last.clone().with(Operator::Subtract, first.clone()).plus(1),
    }
}

impl Column {
    /// With its fixed indices, as in `x1`, and without one that stands for any row.
    pub fn name_in_row(&self) -> String {
        let suffix = self.indices.iter().filter_map(|index| match index {
            Term::Number(text) | Term::Name(text, _)
                if !["i", "j", "ij"].contains(&text.as_str()) =>
            {
                Some(text.as_str())
            }
            _ => None,
        });
        [self.name.as_str()].into_iter().chain(suffix).collect::<String>().replace('\'', "_")
    }
}

/// From a formula such as `n, m` or `a_1, …, a_n`.
pub fn of_list(list: &str) -> Option<Vec<Column>> {
    let mut depth = 0;
    let with_blanks = list.chars().map(|sign| {
        depth += i32::from("{[".contains(sign)) - i32::from("}]".contains(sign));
        if sign == ',' && depth == 0 { ' ' } else { sign }
    });
    let line = String::from_iter(with_blanks);
    let line = line.trim_start_matches(['(', '{']);
    let line = if line.len() < list.len() { line.strip_suffix([')', '}'])? } else { line };
    columns(&atoms(line)?).filter(|all| !all.is_empty() && all.iter().all(|it| !it.is_literal))
}

/// From a format such as `1 l r` or `add x`, whose first token may be fixed.
pub fn of_format(line: &str) -> Option<Vec<Column>> {
    let (first, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let is_name =
        first.starts_with(char::is_lowercase) && (first.len() == 1 || first.contains('_'));
    if is_name {
        return of_list(line);
    }
    let label = Column {
        name: first.trim_end_matches(',').to_owned(),
        is_literal: true,
        ..Column::default()
    };
    let others = if rest.is_empty() { Vec::new() } else { of_list(rest)? };
    Some([vec![label], others].concat())
        .filter(|_| !first.is_empty() && !first.contains(['\'', '|']) && first.is_ascii())
}
