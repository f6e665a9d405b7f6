//! Finds the fields that the names in a formula mean.

use super::layout::{BlockId, FieldId, Layout};
use super::term::Term;

/// The name of a string that a sentence does not name, as in "there is one `S` in the grid".
pub const ONLY_STRING: &str = "onlystring";

/// One way to read a formula that holds for several fields.
#[derive(Clone, Copy)]
pub struct Context {
    /// One kind of query.
    pub kind: Option<BlockId>,
    /// `x_i` means `x1`, or `x2`, where the input has those.
    pub number: char,
}

impl Layout {
    /// `kinds` are the first tokens of the queries that are meant; none means all.
    pub fn contexts(&self, kinds: &[String]) -> Vec<Context> {
        let is_meant = |&block: &BlockId| {
            let label = self.first_line(block).first().map(|&field| &self.fields[field].name);
            self.is_kind(block) && (kinds.is_empty() || label.is_some_and(|it| kinds.contains(it)))
        };
        let blocks = (0..self.blocks.len())
            .filter(is_meant)
            .map(Some)
            .chain(kinds.is_empty().then_some(None));
        blocks.flat_map(|kind| ('0'..='4').map(move |number| Context { kind, number })).collect()
    }

    /// A count or a length in the picture of the input. Indices mean the current row there.
    pub fn resolve_size(&self, size: &Term, block: BlockId) -> Option<Term> {
        let context = Context { kind: Some(block), number: '1' };
        size.map(&|name, indices| match self.find(name, context) {
            Some(field) if self.fields[field].block == block => {
                Some(Term::Field(field, Vec::new()))
            }
            _ => self.resolve_name(name, indices, context),
        })
    }

    pub fn resolve(&self, term: &Term, context: Context) -> Option<Term> {
        term.map(&|name, indices| self.resolve_name(name, indices, context))
    }

    /// A letter that is no field stays, since it may be an index.
    fn resolve_name(&self, name: &str, indices: &[Term], context: Context) -> Option<Term> {
        if name == ONLY_STRING {
            let words =
                Vec::from_iter((0..self.fields.len()).filter(|&it| self.fields[it].is_word()));
            return if let [only] = words[..] { self.indexed(only, &[], context) } else { None };
        }
        if let Some((Term::Number(suffix) | Term::Name(suffix, _), row)) = indices.split_last() {
            let is_any = ["i", "j"].contains(&suffix.as_str())
                && (row.is_empty() || self.find(name, context).is_none());
            let numbered =
                || self.find(&format!("{name}{}", context.number), context).filter(|_| is_any);
            if let Some(field) = self.find(&format!("{name}{suffix}"), context).or_else(numbered) {
                return self.indexed(field, row, context);
            }
        }
        if let Some(field) = self.find(name, context) {
            return self.indexed(field, indices, context);
        }
        if let Some((_, length)) = self.length_alias.as_ref().filter(|(alias, _)| alias == name) {
            return length
                .map(&|name, indices| self.indexed(self.find(name, context)?, indices, context));
        }
        if indices.is_empty() && ["i", "j"].contains(&name) {
            return Some(Term::index(name));
        }
        // `HW` is a product.
        let (first, rest) = name.split_at_checked(1).filter(|(_, rest)| !rest.is_empty())?;
        let first = self.indexed(self.find(first, context)?, &[], context)?;
        Some(first.with(
            '*',
            self.resolve_name(rest, indices, context).filter(|it| it.letter().is_none())?,
        ))
    }

    /// The case of a letter counts only where the input has both.
    pub fn find(&self, name: &str, context: Context) -> Option<FieldId> {
        let name = name.replace('\'', "_");
        let visible = (0..self.fields.len()).filter(|&field| {
            let block = self.fields[field].block;
            !self.is_kind(block) || context.kind == Some(block)
        });
        let is_known = self.fields.iter().any(|field| field.name == name);
        let is_named = |&field: &FieldId| match is_known || ["i", "j"].contains(&name.as_str()) {
            true => self.fields[field].name == name,
            false => self.fields[field].name.eq_ignore_ascii_case(&name),
        };
        visible.rev().find(is_named)
    }

    /// It gets all the indices that the field has, and one more for a letter of a string.
    fn indexed(&self, id: FieldId, indices: &[Term], context: Context) -> Option<Term> {
        let field = &self.fields[id];
        let mut indices = match indices {
            [Term::Name(both, _)] if both.len() == 2 && !both.ends_with('\'') => {
                both.chars().map(|it| Term::index(&it.to_string())).collect()
            }
            _ => indices.to_vec(),
        };
        for index in &mut indices {
            *index = index.map(&|name, inner| {
                let is_letter = inner.is_empty()
                    && (["i", "j"].contains(&name)
                        || !self.fields.iter().any(|it| it.name == name));
                if is_letter {
                    Some(Term::index(name))
                } else {
                    self.resolve_name(name, inner, context)
                }
            })?;
        }
        let most = field.rank() + usize::from(field.is_string);
        if indices.len() == most + 1 && field.block != super::layout::ROOT && !field.has_row_index {
            // The number of the test or the query.
            indices.remove(0).letter()?;
        }
        let missing = ["i", "j"].iter().take(field.rank()).skip(indices.len());
        indices.extend(missing.map(|letter| Term::index(letter)));
        (indices.len() <= most).then_some(Term::Field(id, indices))
    }
}
