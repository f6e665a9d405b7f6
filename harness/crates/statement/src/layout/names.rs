//! Finds the fields that the names in a formula mean.

use super::Layout;
use crate::claim::{ONLY_STRING, Sentence};
use crate::math::term::{INDEX_LETTERS, Term};
use crate::reason::{Read, Reason};
use gavel_input::description::model::Operator;
use gavel_input::description::outline::{BlockId, FieldId, ROOT};

/// One way to read a formula that holds for several fields.
#[derive(Clone, Copy)]
pub struct Context {
    /// Its names come first, and it is the only kind of query whose names count.
    pub block: Option<BlockId>,
    /// `x_i` means `x1`, or `x2`, where the input has those.
    pub number: char,
}

impl Context {
    fn all_in(block: Option<BlockId>) -> impl Iterator<Item = Self> {
        ('0'..='4').map(move |number| Self { block, number })
    }
}

impl Layout {
    pub(super) fn contexts_of(&self, sentence: &Sentence) -> Vec<Context> {
        match sentence.block {
            Some(block) if sentence.kinds.is_empty() => Context::all_in(Some(block)).collect(),
            _ => self.contexts(&sentence.kinds),
        }
    }

    /// `kinds` are the first tokens of the queries that are meant; none means all.
    pub(super) fn contexts(&self, kinds: &[String]) -> Vec<Context> {
        let is_meant = |&block: &BlockId| {
            let label = self.outline.first_line(block).first().map(|&it| &self.field(it).name);
            match kinds {
                [] => block != ROOT,
                _ => self.outline.is_kind(block) && label.is_some_and(|it| kinds.contains(it)),
            }
        };
        let blocks = (0..self.outline.blocks.len()).filter(is_meant).map(Some);
        blocks.chain(kinds.is_empty().then_some(None)).flat_map(Context::all_in).collect()
    }

    /// The terms, in each way that they can be read.
    pub(super) fn readings(&self, terms: &[Term], contexts: &[Context]) -> Read<Vec<Vec<Term>>> {
        let (mut readings, mut reason) = (Vec::new(), Reason::NoNotation("that kind of query"));
        for &context in contexts.iter() {
            match terms.iter().map(|it| self.resolve(it, context)).collect() {
                Ok(reading) if !readings.contains(&reading) => readings.push(reading),
                Ok(_) => {}
                Err(unknown) => reason = unknown,
            }
        }
        if readings.is_empty() { Err(reason) } else { Ok(readings) }
    }

    /// A count or a length of the input's format. Indices mean the current row there.
    pub(super) fn resolve_size(&self, size: &Term, block: BlockId) -> Read<Term> {
        let context = Context { block: Some(block), number: '1' };
        size.map(&|name, indices| match self.find(name, context) {
            Some(id) if self.field(id).block == block => Ok(Term::Field(id, Vec::new())),
            _ => self.resolve(&Term::Name(name.to_owned(), indices.to_vec()), context),
        })
    }

    pub(super) fn resolve(&self, term: &Term, context: Context) -> Read<Term> {
        term.map(&|name, indices| {
            let shown = if name == ONLY_STRING { "the string" } else { name };
            self.resolve_name(name, indices, context)
                .ok_or_else(|| Reason::UnknownName(shown.into()))
        })
    }

    /// A letter that is no field stays, since it may be an index.
    fn resolve_name(&self, name: &str, indices: &[Term], context: Context) -> Option<Term> {
        if name == ONLY_STRING {
            let [only] = Vec::from_iter(self.ids().filter(|&it| self.is_word(it)))[..] else {
                return None;
            };
            return self.indexed(only, &[], context);
        }
        // `a_{1,j}` may be in the list `a1`.
        if let [Term::Number(row), position] = indices
            && let Some(list) =
                self.find(&format!("{name}{row}"), context).filter(|&it| self.is_list(it))
        {
            return self.indexed(list, std::slice::from_ref(position), context);
        }
        if let Some((Term::Number(suffix) | Term::Name(suffix, _), row)) = indices.split_last() {
            let is_any = INDEX_LETTERS.contains(&suffix.as_str())
                && (row.is_empty() || self.find(name, context).is_none());
            let numbered =
                || self.find(&format!("{name}{}", context.number), context).filter(|_| is_any);
            if let Some(field) = self.find(&format!("{name}{suffix}"), context).or_else(numbered) {
                return self.indexed(field, row, context);
            }
        }
        // A list and a single number may share a name.
        let suits = |&id: &FieldId| self.is_list(id) != indices.is_empty();
        let namesakes = self.namesakes(name, context);
        let is_own = |&id: &FieldId| {
            context.block == Some(self.field(id).block)
                && self.field(id).block != ROOT
                && !self.outline.is_kind(self.field(id).block)
        };
        if let Some(field) = namesakes
            .iter()
            .copied()
            .find(|it| is_own(it) || suits(it))
            .or(namesakes.first().copied())
        {
            return self.indexed(field, indices, context);
        }
        if let Some((_, length)) = self.length_aliases.iter().find(|(alias, _)| alias == name) {
            let string = |name: &str, indices: &[Term]| {
                self.find(name, context).and_then(|it| self.indexed(it, indices, context)).ok_or(())
            };
            return length.map(&string).ok();
        }
        if indices.is_empty() && INDEX_LETTERS.contains(&name) {
            return Some(Term::index(name));
        }
        // `HW` is a product.
        let (first, rest) = name.split_at_checked(1).filter(|(_, rest)| !rest.is_empty())?;
        let first = self.indexed(self.find(first, context)?, &[], context)?;
        let rest = self.resolve_name(rest, indices, context).filter(|it| it.letter().is_none())?;
        Some(first.with(Operator::Multiply, rest))
    }

    pub(super) fn find(&self, name: &str, context: Context) -> Option<FieldId> {
        self.namesakes(name, context).first().copied()
    }

    /// The likeliest first. The case of a letter counts only where the input has both.
    fn namesakes(&self, name: &str, context: Context) -> Vec<FieldId> {
        let name = name.replace('\'', "_");
        let is_around = |id: FieldId| {
            context.block.is_some_and(|it| self.outline.is_inside(it, self.field(id).block))
        };
        let is_visible =
            |&id: &FieldId| is_around(id) || !self.outline.is_kind(self.field(id).block);
        let needs_same_case = self.has_field(&name) || INDEX_LETTERS.contains(&name.as_str());
        let is_named = |&id: &FieldId| match needs_same_case {
            true => self.written_name(id) == name,
            false => self.written_name(id).eq_ignore_ascii_case(&name),
        };
        let mut namesakes = Vec::from_iter(self.ids().rev().filter(is_visible).filter(is_named));
        namesakes.sort_by_key(|&id| !is_around(id));
        namesakes
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.outline.fields.iter().any(|field| field.name == name)
    }

    /// It gets all the indices that the field has, and one more for a letter of a string.
    fn indexed(&self, id: FieldId, indices: &[Term], context: Context) -> Option<Term> {
        let mut indices = match indices {
            [Term::Name(both, _)] if both.len() == 2 && !both.ends_with('\'') => {
                both.chars().map(|it| Term::index(&it.to_string())).collect()
            }
            _ => indices.to_vec(),
        };
        let in_index = |name: &str, inner: &[Term]| {
            if inner.is_empty() && (INDEX_LETTERS.contains(&name) || !self.has_field(name)) {
                return Ok(Term::index(name));
            }
            self.resolve_name(name, inner, context).ok_or(())
        };
        for index in &mut indices {
            *index = index.map(&in_index).ok()?;
        }
        let facts = &self.facts[id];
        let most = self.rank(id) + usize::from(facts.is_string);
        if indices.len() == most + 1 && self.field(id).block != ROOT && !facts.has_row_index {
            // The number of the test or the query.
            indices.remove(0).letter()?;
        }
        if self.rank(id) == 2 && indices == [Term::index("j")] {
            // The position in a row.
            indices.insert(0, Term::index("i"));
        }
        let missing = INDEX_LETTERS.iter().take(self.rank(id)).skip(indices.len());
        indices.extend(missing.map(|letter| Term::index(letter)));
        (indices.len() <= most).then_some(Term::Field(id, indices))
    }
}
