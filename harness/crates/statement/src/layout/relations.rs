//! Turns a chain of relations into bounds where it can, and into conditions where it cannot.

use super::conditions::letters_agree;
use super::{Layout, Limit, Limits};
use crate::claim::{Choice, Graph};
use crate::math::term::{Chain, Function, Relation, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::model::Operator;
use gavel_input::description::outline::{FieldId, Modifier, ROOT};

/// What a bound can be put on.
#[derive(Clone, Copy, PartialEq)]
enum Bounded {
    Value(FieldId),
    Length(FieldId),
    Magnitude(FieldId),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
}

/// How far a sum runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    OwnBlock,
    AllTests,
}

impl Layout {
    pub(super) fn enter_chain(&mut self, chain: &Chain, reach: Reach) -> Read {
        let Chain { terms, relations } = chain;
        require(!relations.is_empty(), Reason::Wording)?;
        if relations.len() > 1 && relations.iter().all(|it| *it == Relation::Equal) {
            return self.equate_with_earliest(terms, reach);
        }
        let mut is_covered = vec![false; relations.len()];
        for at in 0..terms.len() {
            for side in [Side::Low, Side::High] {
                self.bound_by_nearest(chain, at, side, &mut is_covered);
            }
        }
        let mut others = (0..relations.len()).filter(|&at| !is_covered[at]);
        others.try_for_each(|at| self.enter_pair(&terms[at], relations[at], &terms[at + 1], reach))
    }

    /// The generator can then steer each of the others by itself.
    fn equate_with_earliest(&mut self, terms: &[Term], reach: Reach) -> Read {
        let earliest = terms.iter().min_by_key(|it| it.last_field()).ok_or(Reason::Wording)?;
        terms.iter().filter(|it| *it != earliest).try_for_each(|term| {
            self.enter_chain(&Chain::pair(term.clone(), Relation::Equal, earliest.clone()), reach)
        })
    }

    fn bounded(&self, term: &Term) -> Option<Bounded> {
        if let Term::Call(Function::Bars, inside) = term {
            let id = inside[0].whole_field()?;
            return Some(if self.is_word(id) {
                Bounded::Length(id)
            } else {
                Bounded::Magnitude(id)
            });
        }
        term.whole_field().filter(|&id| !self.facts[id].is_string).map(Bounded::Value)
    }

    /// Takes the nearest term on that side which is known by the time that this one is read.
    fn bound_by_nearest(&mut self, chain: &Chain, at: usize, side: Side, is_covered: &mut [bool]) {
        let term = &chain.terms[at];
        let steps: Vec<(usize, usize)> = match side {
            Side::Low => (0..at).rev().map(|link| (link, link)).collect(),
            Side::High => (at..chain.relations.len()).map(|link| (link, link + 1)).collect(),
        };
        let mut gap = 0;
        for (distance, (link, other)) in steps.into_iter().enumerate() {
            match chain.relations[link] {
                Relation::Less => gap += 1,
                Relation::AtMost | Relation::Equal => {}
                Relation::Unequal | Relation::Among => return,
            }
            let other = &chain.terms[other];
            if self.try_bound(term, side, other, gap) {
                is_covered[link] |= distance == 0
                    && (chain.relations[link] != Relation::Equal
                        || self.try_bound(term, side.other(), other, 0));
                return;
            }
            self.note_later_limit(term, side, other);
        }
    }

    /// Returns whether it could be a bound.
    fn try_bound(&mut self, term: &Term, side: Side, limit: &Term, gap: i64) -> bool {
        let Some(bounded) = self.bounded(term) else { return false };
        let (Bounded::Value(id) | Bounded::Length(id) | Bounded::Magnitude(id)) = bounded;
        let Some(limit) = self.as_bound(id, term, side, limit, gap) else { return false };
        let facts = &mut self.facts[id];
        match (bounded, side) {
            (Bounded::Value(_), _) => facts.values.side(side).add(limit),
            (Bounded::Length(_), _) if !facts.is_joined => facts.sizes.side(side).add(limit),
            (Bounded::Magnitude(_), Side::High) => {
                facts.values.low.add(limit.clone().negated());
                facts.values.high.add(limit);
            }
            (Bounded::Magnitude(_), Side::Low) if limit.integer() == Some(0) => {}
            _ => return false,
        }
        true
    }

    /// `gap` is how far the field must stay from the limit.
    fn as_bound(
        &self,
        id: FieldId,
        term: &Term,
        side: Side,
        limit: &Term,
        gap: i64,
    ) -> Option<Term> {
        let is_known = limit.last_field().is_none_or(|other| other < id)
            && !limit.parts().iter().any(|it| matches!(it, Term::Symbol(_)));
        let is_exact = gap == 0 || self.facts[id].decimals.is_none();
        let is_open = !self.field(id).has_bounds();
        if !is_open || !is_exact || !is_known || !letters_agree(&[term, limit]) {
            return None;
        }
        let limit = match side {
            Side::Low => rounded_up(limit)?.plus(gap),
            Side::High => limit.clone().plus(-gap),
        };
        self.with_positions(&limit, term).filter(|it| self.spell(it, self.field(id).block).is_ok())
    }

    /// A name with no bound of its own gets one from these. A part of a sum is at most that sum,
    /// and so is the number of its parts.
    fn note_later_limit(&mut self, term: &Term, side: Side, limit: &Term) {
        if let (Some(rest), step @ ..0) = term.linear() {
            return self.note_later_limit(&rest, side, &limit.clone().plus(-step));
        }
        let parts = match (term, side) {
            (Term::Binary(Operator::Add | Operator::Multiply, left, right), Side::High) => {
                vec![*left.clone(), *right.clone()]
            }
            (Term::Binary(Operator::Multiply, left, right), _) if limit.integer() >= Some(1) => {
                let one = Term::number(1);
                return [left, right]
                    .into_iter()
                    .for_each(|it| self.note_later_limit(it, side, &one));
            }
            (Term::Call(Function::Sum, inside), Side::High) => {
                let counts = term.last_field().map(|it| self.counts_of(it));
                [counts.unwrap_or_default(), inside.clone()].concat()
            }
            _ => Vec::new(),
        };
        parts.iter().for_each(|part| self.note_later_limit(part, side, limit));
        let limits = match self.bounded(term) {
            Some(Bounded::Value(id)) => &mut self.facts[id].values,
            Some(Bounded::Length(id)) => &mut self.facts[id].sizes,
            _ => return,
        };
        limits.side(side).later.push(limit.clone());
    }

    /// The notation counts from 1, whatever the statement does.
    fn with_positions(&self, limit: &Term, subject: &Term) -> Option<Term> {
        let (id, subject) = subject.parts().into_iter().find_map(|it| Some((it.field()?, it)))?;
        let first = match self.is_list(id) {
            true => self.facts[id].first_index.unwrap_or(1),
            false => self.first_row(self.field(id).block),
        };
        let own = subject.indices().last().and_then(Term::letter);
        let position = |name: &str, step: i64| match Some(name) == own {
            true => Ok(Term::index("i").plus(first - 1 + step)),
            false => Err(()),
        };
        let (rest, constant) = limit.linear();
        match rest.as_ref().and_then(Term::letter) {
            Some(name) => position(name, constant).ok(),
            None => limit.map(&|name, _| position(name, 0)).ok(),
        }
    }

    pub(super) fn enter_pair(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        reach: Reach,
    ) -> Read {
        if let Some(letter) = self.as_letter(left, relation, right) {
            return self.enter_pair(left, relation, &letter, reach);
        }
        match (relation, right) {
            (Relation::Among, Term::Call(Function::List, items)) => {
                return self.enter_set(left, items);
            }
            (Relation::Unequal, _) if differ_in_letter(left, right) => {
                let is_of_column = matches!((left.indices(), right.indices()), ([_, one], [_, other]) if one == other);
                require(!is_of_column, Reason::NoNotation("that the values of a column differ"))?;
                return self.modify(left, Modifier::Distinct);
            }
            (Relation::Unequal, Term::Call(Function::List, items))
                if differ_in_letter(
                    left,
                    &Term::Call(Function::List, items.iter().rev().cloned().collect()),
                ) =>
            {
                return self.enter_graph(Graph::NO_REPEATS);
            }
            _ => {}
        }
        if let Some((list, order)) = order_of_neighbours(left, relation, right) {
            return self.modify(list, order);
        }
        let are_numbers = matches!((left, right), (Term::Number(_), Term::Number(_)));
        if are_numbers || left == right && [Relation::Equal, Relation::AtMost].contains(&relation) {
            return Ok(());
        }
        require(left.last_field().or(right.last_field()).is_some(), Reason::Wording)?;
        let block = if reach == Reach::AllTests { ROOT } else { self.home(&[left, right])? };
        let test = self.spell_chain(&Chain::pair(left.clone(), relation, right.clone()), block)?;
        self.add_condition(block, test);
        Ok(())
    }

    /// In `s_1 = 1`, the digit is a letter of the string.
    fn as_letter(&self, left: &Term, relation: Relation, right: &Term) -> Option<Term> {
        let id = left.field().filter(|&it| self.is_word(it) && !left.indices().is_empty())?;
        let is_one_letter = left.indices().len() > self.rank(id) || self.facts[id].is_joined;
        let digit = right.integer().filter(|it| (0..=9).contains(it))?;
        (is_one_letter && [Relation::Equal, Relation::Unequal].contains(&relation))
            .then(|| Term::Symbol(digit.to_string()))
    }

    fn enter_set(&mut self, term: &Term, items: &[Term]) -> Read {
        const OTHER_SET: Reason = Reason::NoNotation("this set");
        if items.contains(&Term::Dots) {
            require(items[1] == Term::Dots || items[1] == items[0].clone().plus(1), OTHER_SET)?;
            let range =
                Chain::between(items[0].clone(), term.clone(), items[items.len() - 1].clone());
            return self.enter_chain(&range, Reach::OwnBlock);
        }
        let choice = |item: &Term| match item {
            Term::Number(it) | Term::Symbol(it) => Ok(Choice::Value(it.clone())),
            _ => Err(OTHER_SET),
        };
        self.choose(term, items.iter().map(choice).collect::<Read<_>>()?)
    }
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }
}

impl Limits {
    fn side(&mut self, side: Side) -> &mut Limit {
        if side == Side::Low { &mut self.low } else { &mut self.high }
    }
}

impl Limit {
    fn add(&mut self, limit: Term) {
        self.stated.extend((!self.stated.contains(&limit)).then_some(limit));
    }
}

/// The notation's division rounds down, which would make a lower bound too loose.
fn rounded_up(limit: &Term) -> Option<Term> {
    let is_division = |it: &&Term| matches!(it, Term::Binary(Operator::Divide, ..));
    match limit {
        Term::Binary(Operator::Divide, top, bottom) => {
            Some(top.clone().plus(bottom.integer()? - 1).with(Operator::Divide, *bottom.clone()))
        }
        _ if limit.parts().iter().any(is_division) => None,
        _ => Some(limit.clone()),
    }
}

/// As `A_i` and `A_j` do, or `(A_i, B_i)` and `(A_j, B_j)`.
fn differ_in_letter(left: &Term, right: &Term) -> bool {
    match (left, right) {
        (Term::Call(Function::List, left), Term::Call(Function::List, right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| differ_in_letter(left, right))
        }
        _ => {
            left.whole_field().is_some()
                && left.whole_field() == right.whole_field()
                && left != right
        }
    }
}

/// `A_i < A_{i+1}` is an order.
fn order_of_neighbours<'a>(
    left: &'a Term,
    relation: Relation,
    right: &'a Term,
) -> Option<(&'a Term, Modifier)> {
    let ((one, own_step), (other, other_step)) =
        (left.indices().last()?.linear(), right.indices().last()?.linear());
    if left.field()? != right.field()? || one.as_ref()?.letter().is_none() || one != other {
        return None;
    }
    let direction = match other_step - own_step {
        1 => Direction::Rising,
        -1 => Direction::Falling,
        _ => return None,
    };
    Some((if own_step == 0 { left } else { right }, direction.order(relation)?))
}

/// How a list's values go from its first position to its last.
#[derive(Clone, Copy)]
pub enum Direction {
    Rising,
    Falling,
}

impl Direction {
    /// `relation` is that of a smaller value to the next larger one.
    pub fn order(self, relation: Relation) -> Option<Modifier> {
        match (self, relation) {
            (Self::Rising, Relation::Less) => Some(Modifier::Increasing),
            (Self::Rising, Relation::AtMost) => Some(Modifier::Sorted),
            (Self::Falling, Relation::Less) => Some(Modifier::Decreasing),
            (Self::Falling, Relation::AtMost) => Some(Modifier::Reversed),
            _ => None,
        }
    }
}
