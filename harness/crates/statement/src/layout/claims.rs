//! Enters what a sentence claims into the layout.

use super::Layout;
use super::facts::OF_SOME_VALUES;
use super::names::Context;
use super::relations::{Direction, Reach};
use crate::claim::{Claim, Graph, Sentence};
use crate::math::formula::Formula;
use crate::math::term::{Chain, Function, Relation, Term, fold_runs};
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::{self, Connection, Modifier, Name, Sign, Test};

const MOST_CHAINS: usize = 64;

impl Layout {
    /// `|S|` can be read only when it is known whether `S` is a string.
    pub fn learn_types(&mut self, sentence: &Sentence) {
        for claim in &sentence.claims {
            if let Claim::Logic { any, .. } = claim {
                any[0].iter().for_each(|formula| self.learn_alias(formula));
            }
            let (Claim::String(name)
            | Claim::FirstLetter(name, _)
            | Claim::Choices(name, _)
            | Claim::Decimals(name, _)) = claim
            else {
                continue;
            };
            let Term::Name(base, indices) = name else { continue };
            for context in self.contexts(&sentence.kinds) {
                let resolved = self.resolve(name, context).ok().and_then(|it| it.field());
                let Some(id) = resolved.or(self.find(base, context)) else { continue };
                let names_a_letter = indices.len() > self.rank(id) && resolved.is_none();
                // "A consists of 0 and 1" is about the values of a list.
                let names_a_list = self.is_list(id) && indices.is_empty();
                let facts = &mut self.facts[id];
                match claim {
                    Claim::Decimals(_, digits) => facts.decimals = Some(*digits),
                    Claim::String(_) if names_a_list => {}
                    Claim::String(_) | Claim::FirstLetter(..) => {
                        facts.is_string |= !facts.is_joined
                    }
                    _ => facts.is_string |= names_a_letter,
                }
            }
        }
    }

    /// A length may have a name that is not in the input, as in `|S| = N`.
    fn learn_alias(&mut self, formula: &Formula) {
        let [one, other] = &formula.places.concat()[..] else { return };
        for (length, name) in [(one, other), (other, one)] {
            if let (Term::Call(Function::Bars, _), Some(name), Some(Relation::Equal)) =
                (length, name.letter(), formula.relations.first())
                && self.outline.fields.iter().all(|field| !field.name.eq_ignore_ascii_case(name))
                && length.parts().iter().all(|it| it.letter() != Some(name))
                && self.length_alias.is_none()
            {
                self.length_alias = Some((name.to_owned(), length.clone()));
            }
        }
    }

    pub fn enter(&mut self, sentence: &Sentence) -> Read {
        let contexts = self.contexts(&sentence.kinds);
        let reach = if sentence.spans_tests { Reach::AllTests } else { Reach::OwnBlock };
        sentence.claims.iter().try_for_each(|claim| self.enter_claim(claim, &contexts, reach))
    }

    fn enter_claim(&mut self, claim: &Claim, contexts: &[Context], reach: Reach) -> Read {
        let meanings =
            |name: &Term| Ok(self.readings(std::slice::from_ref(name), contexts)?.concat());
        match claim {
            Claim::Logic { given, any } if given.is_empty() && any.len() == 1 => {
                any[0].iter().try_for_each(|formula| self.enter_formula(formula, contexts, reach))
            }
            Claim::Logic { given, any } => self.enter_alternatives(given, any, contexts),
            Claim::String(name) | Claim::Decimals(name, _) => meanings(name).map(drop),
            Claim::Names(names) => names.iter().try_for_each(|it| meanings(it).map(drop)),
            Claim::Choices(name, choices) => {
                meanings(name)?.iter().try_for_each(|it| self.choose(it, choices.clone()))
            }
            Claim::FirstLetter(name, letters) => meanings(name)?.iter().try_for_each(|it| {
                let string = it.whole_field().filter(|&id| self.facts[id].is_string);
                self.facts[string.ok_or(OF_SOME_VALUES)?].first_letter = letters.clone();
                Ok(())
            }),
            Claim::NoLeadingZero(name) => {
                meanings(name)?.iter().try_for_each(|it| self.forbid_leading_zero(it))
            }
            Claim::DistinctPoints => self.make_points_distinct(),
            Claim::Modifier(name, modifier) => {
                meanings(name)?.iter().try_for_each(|it| self.modify(it, *modifier))
            }
            Claim::AllDiffer(names) => {
                self.readings(names, contexts)?.iter().try_for_each(|it| self.make_unequal(it))
            }
            Claim::Permutation(name, ends) => {
                let named =
                    [name].into_iter().chain(ends.iter().flat_map(|(low, high)| [low, high]));
                let readings = self.readings(&Vec::from_iter(named.cloned()), contexts)?;
                readings.iter().try_for_each(|terms| self.permute(terms))
            }
            Claim::Graph(graph) => self.enter_graph_claim(*graph),
            Claim::HasKind(label) => self.require_kind(label),
        }
    }

    fn enter_graph_claim(&mut self, graph: Graph) -> Read {
        let mut highs = self.facts.iter().flat_map(|it| &it.values.high.stated);
        match graph.connection {
            // The parents of a rooted tree need no more than their bounds.
            Connection::Tree if highs.any(|high| *high == Term::index("i")) => Ok(()),
            Connection::Connected if self.is_directed => {
                Err(Reason::NoNotation("that directed edges lead everywhere"))
            }
            _ => self.enter_graph(graph),
        }
    }

    fn require_kind(&mut self, label: &String) -> Read {
        let body = self.contexts(std::slice::from_ref(label)).first().and_then(|it| it.kind);
        let repeat = body.and_then(|it| self.outline.blocks[it].repeat);
        let repeat =
            repeat.ok_or_else(|| Reason::UnknownName(format!("a query of type {label}")))?;
        let outline::Repeat { bodies, parent, .. } = &self.outline.repeats[repeat];
        let number = |it: usize| outline::Formula::Number(it.to_string());
        let kind = number(1 + bodies.iter().take_while(|&&it| Some(it) != body).count());
        let kinds = outline::Formula::named(Name::Kind(repeat), Vec::new());
        let count = outline::Formula::Call(outline::Function::Count, vec![kinds, kind]);
        self.add_condition(*parent, Test::comparison(count, Sign::AtLeast, number(1)));
        Ok(())
    }

    fn make_unequal(&mut self, terms: &[Term]) -> Read {
        let are_single = terms.iter().flat_map(Term::parts).all(|it| it.indices().is_empty());
        require(are_single, Reason::NoNotation("that the values of several lists all differ"))?;
        let mut pairs = (0..terms.len()).flat_map(|at| (0..at).map(move |earlier| (earlier, at)));
        pairs.try_for_each(|(one, other)| {
            self.enter_pair(&terms[one], Relation::Unequal, &terms[other], Reach::OwnBlock)
        })
    }

    fn enter_formula(&mut self, formula: &Formula, contexts: &[Context], reach: Reach) -> Read {
        if self.only_lists_kinds(formula) {
            return Ok(());
        }
        for chain in chains(formula)?.into_iter().flat_map(with_equations_apart) {
            let (chain, run) = without_run(&chain, formula.was_falling)?;
            for terms in self.readings(&chain.terms, contexts)? {
                if let Some(Run { at, order }) = run {
                    self.modify(&terms[at], order)?;
                }
                if terms.len() > 1 || run.is_none() {
                    self.enter_chain(&Chain { terms, relations: chain.relations.clone() }, reach)?;
                }
            }
        }
        Ok(())
    }

    fn enter_alternatives(
        &mut self,
        given: &[Formula],
        any: &[Vec<Formula>],
        contexts: &[Context],
    ) -> Read {
        let of_all = |formulas: &[Formula]| {
            Ok(formulas.iter().map(chains).collect::<Read<Vec<_>>>()?.concat())
        };
        let groups: Vec<Vec<Chain>> = [given]
            .into_iter()
            .chain(any.iter().map(Vec::as_slice))
            .map(of_all)
            .collect::<Read<_>>()?;
        let terms = Vec::from_iter(groups.iter().flatten().flat_map(|it| it.terms.clone()));
        for reading in self.readings(&terms, contexts)? {
            let mut groups = groups.clone();
            let places = groups.iter_mut().flatten().flat_map(|it| &mut it.terms);
            places.zip(reading).for_each(|(term, read)| *term = read);
            let (given, any) = (&groups[0], &groups[1..]);
            match as_one_relation(any).filter(|_| given.is_empty()) {
                Some(chain) if self.clone().enter_chain(&chain, Reach::OwnBlock).is_ok() => {
                    self.enter_chain(&chain, Reach::OwnBlock)?
                }
                _ => {
                    self.add_implication(given, any)?;
                    any.iter().flatten().for_each(|chain| self.note_partial_limits(chain));
                }
            }
        }
        Ok(())
    }

    fn note_partial_limits(&mut self, chain: &Chain) {
        let mut in_that_case = self.clone();
        // Only the bounds are taken from it.
        _ = in_that_case.enter_chain(chain, Reach::OwnBlock);
        for (facts, bounded) in self.facts.iter_mut().zip(in_that_case.facts) {
            facts.values.low.partial.extend(bounded.values.low.stated);
            facts.values.high.partial.extend(bounded.values.high.stated);
        }
    }

    /// As `1 ≤ t ≤ 3` does, where the picture has three kinds of query and no `t`.
    fn only_lists_kinds(&self, formula: &Formula) -> bool {
        let terms = formula.places.concat();
        let parts = || terms.iter().flat_map(Term::parts);
        let names = Vec::from_iter(parts().filter(|it| matches!(it, Term::Name(..))));
        let is_unknown =
            |it: &Term| self.readings(std::slice::from_ref(it), &self.contexts(&[])).is_err();
        let numbers = Vec::from_iter(parts().filter_map(Term::integer));
        let kinds = self.outline.repeats.iter().map(|it| it.bodies.len() as i64).max().unwrap_or(0);
        let lists_all = match formula.relations[..] {
            [Relation::AtMost, Relation::AtMost] => numbers == [1, kinds],
            [Relation::Among | Relation::Equal] => numbers.iter().copied().eq(1..=kinds),
            _ => false,
        };
        kinds > 1 && lists_all && matches!(names[..], [name] if is_unknown(name))
    }

    /// A number has none anyway.
    fn forbid_leading_zero(&mut self, term: &Term) -> Read {
        let id =
            term.whole_field().filter(|&it| !self.facts[it].is_joined).ok_or(OF_SOME_VALUES)?;
        if !self.facts[id].is_string {
            return Ok(());
        }
        let first = Term::Field(id, [term.indices(), &[Term::number(1)]].concat());
        self.enter_pair(&first, Relation::Unequal, &Term::Symbol("0".into()), Reach::OwnBlock)
    }

    fn permute(&mut self, terms: &[Term]) -> Read {
        let counts = terms[0].whole_field().map(|it| self.counts_of(it)).unwrap_or_default();
        let (low, high) = match (terms, counts.first().ok_or(OF_SOME_VALUES)?) {
            ([_, low, high], _) => (low.clone(), high.clone()),
            (_, count) => (Term::number(1), count.clone()),
        };
        self.enter_chain(&Chain::between(low, terms[0].clone(), high), Reach::OwnBlock)?;
        self.modify(&terms[0], Modifier::Distinct)
    }
}

/// One for each choice among the terms that share a place.
fn chains(formula: &Formula) -> Read<Vec<Chain>> {
    let Formula { places, relations, .. } = formula;
    // `t = 1, 2` lists the values of `t`.
    if let ([names, values], [Relation::Equal]) = (&places[..], &relations[..])
        && values.len() > 1
    {
        let set = Term::Call(Function::List, values.clone());
        return Ok(names
            .iter()
            .map(|it| Chain::pair(it.clone(), Relation::Among, set.clone()))
            .collect());
    }
    let mut all = vec![Vec::new()];
    for place in places {
        require(all.len() * place.len() <= MOST_CHAINS, Reason::TooLong)?;
        all = all
            .iter()
            .flat_map(|start: &Vec<Term>| {
                place.iter().map(|it| [&start[..], std::slice::from_ref(it)].concat())
            })
            .collect();
    }
    Ok(all.into_iter().map(|terms| Chain { terms, relations: relations.clone() }).collect())
}

/// `0 = A_1 < … < A_N` is `0 ≤ A_1 < … < A_N`, and `0 = A_1`.
fn with_equations_apart(mut chain: Chain) -> Vec<Chain> {
    let mut all = Vec::new();
    let last = chain.relations.len().saturating_sub(1);
    let is_ordered_run =
        chain.terms.contains(&Term::Dots) && last > 1 && chain.relations[1] != Relation::Equal;
    for at in [0, last].into_iter().filter(|_| is_ordered_run) {
        if chain.relations[at] == Relation::Equal {
            all.push(Chain::pair(
                chain.terms[at].clone(),
                Relation::Equal,
                chain.terms[at + 1].clone(),
            ));
            chain.relations[at] = Relation::AtMost;
        }
    }
    all.insert(0, chain);
    all
}

/// The term of a chain that stands for a whole list in order.
#[derive(Clone, Copy)]
struct Run {
    at: usize,
    order: Modifier,
}

/// `1 ≤ A_1 < … < A_N` becomes `1 ≤ A_i`.
fn without_run(chain: &Chain, was_falling: bool) -> Read<(Chain, Option<Run>)> {
    const OTHER_ORDER: Reason = Reason::NoNotation("this order");
    let folded = fold_runs(&chain.terms, usize::MAX);
    let Some(at) = folded.iter().position(|(_, is_run)| *is_run) else {
        return Ok((chain.clone(), None));
    };
    let mut relations = chain.relations.clone();
    let inside = Vec::from_iter(relations.drain(at..at + chain.terms.len() - folded.len()));
    let is_uniform = inside.iter().all(|it| *it == inside[0]);
    require(is_uniform && !relations.contains(&Relation::Equal), OTHER_ORDER)?;
    let has_fixed_index =
        |at: usize| chain.terms[at].indices().last().and_then(Term::integer).is_some();
    // Where both ends have a number, the statement began with the first position.
    let starts_with_last =
        !has_fixed_index(at) || was_falling && has_fixed_index(at + inside.len());
    let direction = if starts_with_last { Direction::Falling } else { Direction::Rising };
    let order = direction.order(inside[0]).ok_or(OTHER_ORDER)?;
    let terms = folded.into_iter().map(|it| it.0).collect();
    Ok((Chain { terms, relations }, Some(Run { at, order })))
}

/// `x = 1 or x = 2` lists values, and `a ≠ c or b ≠ d` compares pairs.
fn as_one_relation(any: &[Vec<Chain>]) -> Option<Chain> {
    let singles: Vec<&Chain> = any
        .iter()
        .map(|group| group.first().filter(|it| group.len() == 1 && it.terms.len() == 2))
        .collect::<Option<_>>()?;
    let side = |at: usize| {
        Term::Call(Function::List, singles.iter().map(|it| it.terms[at].clone()).collect())
    };
    let all_have = |relation| singles.iter().all(|it| it.relations[0] == relation);
    let first = &singles[0].terms[0];
    if all_have(Relation::Equal) && singles.iter().all(|it| it.terms[0] == *first) {
        return Some(Chain::pair(first.clone(), Relation::Among, side(1)));
    }
    all_have(Relation::Unequal).then(|| Chain::pair(side(0), Relation::Unequal, side(1)))
}
