//! Adds conditions to the outline, each in the block where its names have a meaning.

use super::Layout;
use super::spelling::whole;
use crate::math::term::{Chain, Function, Relation, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::model::Operator;
use gavel_input::description::outline::{BlockId, Entry, FieldId, Formula, Sign, Test};

const BETWEEN_POSITIONS: Reason = Reason::NoNotation("a relation between any two positions");

impl Layout {
    pub(super) fn add_implication(&mut self, given: &[Chain], any: &[Vec<Chain>]) -> Read {
        let terms =
            Vec::from_iter(given.iter().chain(any.iter().flatten()).flat_map(|it| &it.terms));
        let block = self.home(&terms)?;
        let all = |chains: &[Chain]| {
            joined(Test::All, chains.iter().map(|it| self.spell_chain(it, block)))
        };
        let denied = |it: Test| Test::Not(Box::new(it.bracketed()));
        let otherwise = (!given.is_empty()).then(|| all(given).map(denied));
        let test = joined(Test::Any, otherwise.into_iter().chain(any.iter().map(|it| all(it))))?;
        self.add_condition(block, test);
        Ok(())
    }

    pub(super) fn add_condition(&mut self, block: BlockId, test: Test) {
        let entries = &mut self.outline.blocks[block].entries;
        let condition = Entry::Condition { test, place: 0..0 };
        entries.extend((!entries.contains(&condition)).then_some(condition));
    }

    pub(super) fn conditions(&self, block: BlockId) -> impl Iterator<Item = &Test> {
        self.outline.blocks[block].entries.iter().filter_map(|entry| match entry {
            Entry::Condition { test, .. } => Some(test),
            _ => None,
        })
    }

    /// The block in which a condition on these terms must stand.
    pub(super) fn home(&self, terms: &[&Term]) -> Read<BlockId> {
        let parts = Vec::from_iter(terms.iter().flat_map(|it| it.parts()));
        let fields = Vec::from_iter(parts.iter().filter_map(|it| it.field()));
        let has_bare_index = parts.iter().any(|it| it.letter().is_some());
        let counts_from_one = fields.iter().all(|&it| self.facts[it].first_index.is_none());
        // The notation's `i` would be the position in the row, and not the number of the row.
        let means_row = |part: &&Term| match part.indices() {
            [row, _] => row.letter().is_some() && parts.contains(&row),
            _ => false,
        };
        require(letters_agree(terms) && (counts_from_one || !has_bare_index), BETWEEN_POSITIONS)?;
        require(!parts.iter().any(means_row), Reason::NoNotation("the number of a list's row"))?;
        let is_around_a_field = |&block: &BlockId| {
            fields.iter().any(|&it| self.outline.is_inside(self.field(it).block, block))
        };
        let mut reason = Reason::NoNotation("a condition that names nothing in the input");
        for block in (0..self.outline.blocks.len()).rev().filter(is_around_a_field) {
            match terms.iter().try_for_each(|term| self.spell_side(term, block).map(drop)) {
                Ok(()) => return Ok(block),
                Err(obstacle) => reason = obstacle,
            }
        }
        Err(reason)
    }

    /// Several for a tuple.
    fn spell_side(&self, term: &Term, block: BlockId) -> Read<Vec<Formula>> {
        // The notation's division rounds down.
        let divides =
            term.parts().iter().any(|it| matches!(it, Term::Binary(Operator::Divide, ..)));
        require(!divides, Reason::NoNotation("a fraction in a condition"))?;
        match term {
            Term::Call(Function::List, items) => {
                items.iter().map(|it| self.spell(it, block)).collect()
            }
            _ => Ok(vec![self.spell(term, block)?]),
        }
    }

    pub(super) fn spell_chain(&self, chain: &Chain, block: BlockId) -> Read<Test> {
        let link = |(pair, &relation): (&[Term], &Relation)| {
            compared(
                &self.spell_side(&pair[0], block)?,
                relation,
                &self.spell_side(&pair[1], block)?,
            )
        };
        joined(Test::All, chain.terms.windows(2).zip(&chain.relations).map(link))
    }
}

fn compared(left: &[Formula], relation: Relation, right: &[Formula]) -> Read<Test> {
    let is_single = left.len() == 1 && right.len() == 1;
    let are_alike = left.len() == right.len();
    let (sign, join): (Sign, fn(Vec<Test>) -> Test) = match relation {
        Relation::Less if is_single => (Sign::Less, Test::All),
        Relation::AtMost if is_single => (Sign::AtMost, Test::All),
        Relation::Equal if are_alike => (Sign::Equal, Test::All),
        Relation::Unequal if are_alike => (Sign::Unequal, Test::Any),
        Relation::Among if left.len() == 1 => (Sign::Equal, Test::Any),
        _ => return Err(Reason::NoNotation("this relation between tuples")),
    };
    let pairs = left.iter().cycle().zip(right);
    let test = joined(
        join,
        pairs.map(|(left, right)| Ok(Test::comparison(left.clone(), sign, right.clone()))),
    )?;
    Ok(if right.len() > 1 { test.bracketed() } else { test })
}

fn joined(join: fn(Vec<Test>) -> Test, tests: impl Iterator<Item = Read<Test>>) -> Read<Test> {
    let mut tests: Vec<Test> = tests.collect::<Read<_>>()?;
    Ok(if tests.len() == 1 { tests.remove(0) } else { join(tests) })
}

/// The notation has one `i`, so it cannot compare each `A_i` with each `B_j`.
pub fn letters_agree(terms: &[&Term]) -> bool {
    fn letters(term: &Term) -> Vec<&str> {
        let own = term.indices().iter().flat_map(Term::parts).filter_map(Term::letter);
        own.chain(term.letter()).collect()
    }
    fn free_parts(term: &Term) -> Vec<&Term> {
        match term {
            Term::Call(Function::Sum | Function::Count | Function::CountInEach, _) => Vec::new(),
            Term::Call(_, arguments) => arguments.iter().flat_map(free_parts).collect(),
            Term::Binary(_, left, right) => {
                [left, right].into_iter().flat_map(|it| free_parts(it)).collect()
            }
            _ => vec![term],
        }
    }
    let all = Vec::from_iter(terms.iter().flat_map(|it| free_parts(it)).map(letters));
    let longest = all.iter().max_by_key(|it| it.len()).cloned().unwrap_or_default();
    all.iter().all(|own| longest.starts_with(own) || longest.ends_with(own))
}

pub fn says_ends_differ(test: &Test, [from, to]: [FieldId; 2]) -> bool {
    [(from, to), (to, from)]
        .into_iter()
        .any(|(one, other)| *test == Test::comparison(whole(one), Sign::Unequal, whole(other)))
}
