//! Turns a chain of relations into bounds where it can, and into conditions where it cannot.

use super::claims::{field_of, whole_field};
use super::layout::{BlockId, FieldId, Graph, Layout, Limits, ROOT};
use super::term::{Chain, Function, Relation, Term};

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

impl Layout {
    pub(super) fn enter_chain(&mut self, chain: &Chain, spans_tests: bool) -> Option<()> {
        let Chain { terms, relations } = chain;
        (!relations.is_empty()).then_some(())?;
        if relations.len() > 1 && relations.iter().all(|it| *it == Relation::Equal) {
            return self.equate_with_earliest(terms, spans_tests);
        }
        let mut is_covered = vec![false; relations.len()];
        for at in 0..terms.len() {
            for side in [Side::Low, Side::High] {
                self.bound_by_nearest(chain, at, side, &mut is_covered);
            }
        }
        let mut others = (0..relations.len()).filter(|&at| !is_covered[at]);
        others.try_for_each(|at| {
            self.enter_pair(&terms[at], relations[at], &terms[at + 1], spans_tests)
        })
    }

    /// The generator can then steer each of the others by itself.
    fn equate_with_earliest(&mut self, terms: &[Term], spans_tests: bool) -> Option<()> {
        let earliest =
            terms.iter().min_by_key(|it| it.parts().into_iter().filter_map(field_of).max())?;
        terms.iter().filter(|it| *it != earliest).try_for_each(|term| {
            let terms = vec![term.clone(), earliest.clone()];
            self.enter_chain(&Chain { terms, relations: vec![Relation::Equal] }, spans_tests)
        })
    }

    fn bounded(&self, term: &Term) -> Option<Bounded> {
        if let Term::Call(Function::Bars, inside) = term {
            let field = whole_field(&inside[0])?;
            return Some(if self.fields[field].is_word() {
                Bounded::Length(field)
            } else {
                Bounded::Magnitude(field)
            });
        }
        whole_field(term).filter(|&field| !self.fields[field].is_string).map(Bounded::Value)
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
            if self.add_bound(term, side, other, gap).is_some() {
                is_covered[link] |= distance == 0
                    && (chain.relations[link] != Relation::Equal
                        || self.add_bound(term, side.other(), other, 0).is_some());
                return;
            }
            self.note_later_limit(term, side, other);
        }
    }

    fn add_bound(&mut self, term: &Term, side: Side, limit: &Term, gap: i64) -> Option<()> {
        let bounded = self.bounded(term)?;
        let (Bounded::Value(id) | Bounded::Length(id) | Bounded::Magnitude(id)) = bounded;
        let field = &self.fields[id];
        let is_known = |part: &&Term| {
            field_of(part).is_none_or(|other| other < id) && !matches!(part, Term::Symbol(_))
        };
        let is_exact = gap == 0 || field.decimals.is_none();
        (field.text.is_none()
            && is_exact
            && limit.parts().iter().all(is_known)
            && letters_agree(&[term, limit]))
        .then_some(())?;
        let limit = match side {
            Side::Low => rounded_up(limit)?.plus(gap),
            Side::High => limit.clone().plus(-gap),
        };
        let limit = self.with_positions(&limit, term)?;
        self.spell(&limit, field.block)?;
        let field = &mut self.fields[id];
        match (bounded, side) {
            (Bounded::Value(_), _) => field.values.add(side, limit),
            (Bounded::Length(_), _) if !field.is_joined => field.sizes.add(side, limit),
            (Bounded::Magnitude(_), Side::High) => {
                field.values.add(Side::Low, limit.clone().negated());
                field.values.add(Side::High, limit);
            }
            (Bounded::Magnitude(_), Side::Low) if limit.integer() == Some(0) => {}
            _ => return None,
        }
        Some(())
    }

    /// A name with no bound of its own gets one from these. A part of a sum is at most that sum,
    /// and so is the number of its parts.
    fn note_later_limit(&mut self, term: &Term, side: Side, limit: &Term) {
        if let (Some(rest), step @ ..0) = term.linear() {
            return self.note_later_limit(&rest, side, &limit.clone().plus(-step));
        }
        let parts = match term {
            Term::Binary('+' | '*', left, right) if side == Side::High => vec![&**left, &**right],
            Term::Call(Function::Sum, inside) if side == Side::High => vec![&inside[0]],
            Term::Binary('*', left, right) if limit.integer() == Some(1) => vec![&**left, &**right],
            _ => Vec::new(),
        };
        if let (Term::Call(Function::Sum, _), Side::High) = (term, side) {
            let summed = term.parts().into_iter().filter_map(field_of).max();
            for count in summed.into_iter().flat_map(|it| self.counts_of(it)).collect::<Vec<_>>() {
                self.note_later_limit(&count, side, limit);
            }
        }
        parts.into_iter().for_each(|part| self.note_later_limit(part, side, limit));
        let limits = match self.bounded(term) {
            Some(Bounded::Value(field)) => &mut self.fields[field].values,
            Some(Bounded::Length(field)) => &mut self.fields[field].sizes,
            _ => return,
        };
        if side == Side::Low { &mut limits.later_lows } else { &mut limits.later_highs }
            .push(limit.clone());
    }

    /// The notation counts from 1, whatever the statement does.
    fn with_positions(&self, limit: &Term, subject: &Term) -> Option<Term> {
        let subject = subject.parts().into_iter().find(|it| field_of(it).is_some())?;
        let field = &self.fields[field_of(subject)?];
        let first = match field.length {
            Some(_) => field.first_index,
            None => self.repeat_of(field.block).map_or(1, |it| it.first_index),
        };
        let (rest, constant) = limit.linear();
        let is_own = |name: &str| subject.indices().last().and_then(Term::letter) == Some(name);
        match rest.as_ref().and_then(Term::letter) {
            Some(name) => is_own(name).then(|| Term::index("i").plus(first - 1 + constant)),
            None => limit.map(&|name, _| is_own(name).then(|| Term::index("i").plus(first - 1))),
        }
    }

    pub(super) fn enter_pair(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        spans_tests: bool,
    ) -> Option<()> {
        match (relation, right) {
            (Relation::Among, Term::Call(Function::List, items)) => {
                return self.enter_set(left, items);
            }
            (Relation::Unequal, _) if differ_in_letter(left, right) => {
                return self.modify(left, "distinct");
            }
            (Relation::Unequal, Term::Call(Function::List, items))
                if differ_in_letter(
                    left,
                    &Term::Call(Function::List, items.iter().rev().cloned().collect()),
                ) =>
            {
                return self.enter_graph(Graph { has_no_repeats: true, ..Graph::default() });
            }
            _ => {}
        }
        if let Some((list, order)) = order_of_neighbours(left, relation, right) {
            return self.modify(list, order);
        }
        if left == right && relation == Relation::Equal {
            return Some(());
        }
        let chain = Chain { terms: vec![left.clone(), right.clone()], relations: vec![relation] };
        let is_of_constants =
            chain.terms.iter().flat_map(Term::parts).all(|it| field_of(it).is_none());
        if is_of_constants {
            return chain.terms.iter().all(|it| matches!(it, Term::Number(_))).then_some(());
        }
        let block = if spans_tests { ROOT } else { self.home(&[left, right])? };
        let text = self.spell_chain(&chain, block)?;
        self.add_condition(block, text)
    }

    fn enter_set(&mut self, term: &Term, items: &[Term]) -> Option<()> {
        if items.contains(&Term::Dots) {
            let terms = vec![items[0].clone(), term.clone(), items[items.len() - 1].clone()];
            let has_step_one = items[1] == Term::Dots || items[1] == items[0].clone().plus(1);
            return has_step_one.then(|| {
                self.enter_chain(&Chain { terms, relations: vec![Relation::AtMost; 2] }, false)
            })?;
        }
        let value = |item: &Term| {
            if let Term::Number(it) | Term::Symbol(it) = item { Some(it.clone()) } else { None }
        };
        self.choose(term, items.iter().map(value).collect::<Option<_>>()?)
    }

    pub(super) fn add_implication(&mut self, given: &[Chain], any: &[Vec<Chain>]) -> Option<()> {
        let terms =
            Vec::from_iter(given.iter().chain(any.iter().flatten()).flat_map(|it| &it.terms));
        let block = self.home(&terms)?;
        let all = |chains: &[Chain]| {
            Some(
                chains
                    .iter()
                    .map(|it| self.spell_chain(it, block))
                    .collect::<Option<Vec<_>>>()?
                    .join(" and "),
            )
        };
        let mut groups: Vec<String> = any.iter().map(|it| all(it)).collect::<Option<_>>()?;
        if !given.is_empty() {
            groups.insert(0, format!("not ({})", all(given)?));
        }
        self.add_condition(block, groups.join(" or "))
    }

    pub(super) fn add_condition(&mut self, block: BlockId, text: String) -> Option<()> {
        let conditions = &mut self.blocks[block].conditions;
        let line = format!("if {text}");
        conditions.extend((!conditions.contains(&line)).then_some(line));
        Some(())
    }

    /// The block in which a condition on these terms must stand.
    fn home(&self, terms: &[&Term]) -> Option<BlockId> {
        let has_bare_index = terms.iter().flat_map(|it| it.parts()).any(|it| it.letter().is_some());
        let counts_from_one =
            |it: &Term| field_of(it).is_none_or(|field| self.fields[field].first_index == 1);
        let has_true_positions =
            !has_bare_index || terms.iter().flat_map(|it| it.parts()).all(counts_from_one);
        (letters_agree(terms) && has_true_positions).then_some(())?;
        let mut deepest_first = (0..self.blocks.len()).rev().filter(|&block| {
            let is_needed = |it: &Term| {
                field_of(it).is_some_and(|field| self.is_inside(self.fields[field].block, block))
            };
            terms.iter().flat_map(|it| it.parts()).any(is_needed)
        });
        deepest_first.find(|&block| terms.iter().all(|term| self.spell_side(term, block).is_some()))
    }

    fn spell_side(&self, term: &Term, block: BlockId) -> Option<Vec<String>> {
        let is_division = |it: &&Term| matches!(it, Term::Binary('/', ..));
        match term {
            _ if term.parts().iter().any(is_division) => None,
            Term::Call(Function::List, items) => {
                items.iter().map(|it| self.spell(it, block)).collect()
            }
            _ => Some(vec![self.spell(term, block)?]),
        }
    }

    fn spell_chain(&self, chain: &Chain, block: BlockId) -> Option<String> {
        let pairs = chain.terms.windows(2).zip(&chain.relations).map(|(pair, relation)| {
            let (left, right) =
                (self.spell_side(&pair[0], block)?, self.spell_side(&pair[1], block)?);
            let (sign, link) = match relation {
                Relation::Less if left.len() == 1 => ("<", ""),
                Relation::AtMost if left.len() == 1 => ("<=", ""),
                Relation::Equal => ("==", " and "),
                Relation::Unequal => ("!=", " or "),
                Relation::Among if left.len() == 1 => ("==", " or "),
                _ => return None,
            };
            (left.len() == right.len() || *relation == Relation::Among).then_some(())?;
            let tests = Vec::from_iter(
                left.iter()
                    .cycle()
                    .zip(&right)
                    .map(|(left, right)| format!("{left} {sign} {right}")),
            );
            Some(if tests.len() > 1 { format!("({})", tests.join(link)) } else { tests.concat() })
        });
        Some(pairs.collect::<Option<Vec<_>>>()?.join(" and "))
    }
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }
}

impl Limits {
    fn add(&mut self, side: Side, limit: Term) {
        let limits = if side == Side::Low { &mut self.lows } else { &mut self.highs };
        limits.extend((!limits.contains(&limit)).then_some(limit));
    }
}

/// The notation's division rounds down, which would make a lower bound too loose.
fn rounded_up(limit: &Term) -> Option<Term> {
    match limit {
        Term::Binary('/', top, bottom) => {
            Some(top.clone().plus(bottom.integer()? - 1).with('/', *bottom.clone()))
        }
        _ => limit
            .parts()
            .iter()
            .all(|it| !matches!(it, Term::Binary('/', ..)))
            .then(|| limit.clone()),
    }
}

/// The notation has one `i`, so it cannot compare each `A_i` with each `B_j`.
fn letters_agree(terms: &[&Term]) -> bool {
    fn letters(term: &Term) -> Vec<&str> {
        let own = term.indices().iter().flat_map(Term::parts).filter_map(Term::letter);
        own.chain(term.letter()).collect()
    }
    fn free_parts(term: &Term) -> Vec<&Term> {
        match term {
            Term::Call(Function::Sum | Function::Count, _) => Vec::new(),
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

/// As `A_i` and `A_j` do, or `(A_i, B_i)` and `(A_j, B_j)`.
fn differ_in_letter(left: &Term, right: &Term) -> bool {
    match (left, right) {
        (Term::Call(Function::List, left), Term::Call(Function::List, right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| differ_in_letter(left, right))
        }
        _ => {
            whole_field(left).is_some() && whole_field(left) == whole_field(right) && left != right
        }
    }
}

/// `A_i < A_{i+1}` is an order.
fn order_of_neighbours<'a>(
    left: &'a Term,
    relation: Relation,
    right: &'a Term,
) -> Option<(&'a Term, &'static str)> {
    (field_of(left)? == field_of(right)?).then_some(())?;
    let ((one, own_step), (other, other_step)) =
        (left.indices().last()?.linear(), right.indices().last()?.linear());
    (one.as_ref()?.letter().is_some() && one == other).then_some(())?;
    let order = match (other_step - own_step, relation) {
        (1, Relation::Less) => "increasing",
        (1, Relation::AtMost) => "sorted",
        (-1, Relation::Less) => "decreasing",
        (-1, Relation::AtMost) => "reversed",
        _ => return None,
    };
    Some((if own_step == 0 { left } else { right }, order))
}
