//! Enters what a sentence claims into the layout.

use super::Layout;
use super::chains::{Run, as_one_relation, chains, with_equations_apart, without_run};
use super::facts::OF_SOME_VALUES;
use super::names::Context;
use super::relations::Reach;
use crate::claim::{Claim, Graph, Sentence};
use crate::math::formula::Formula;
use crate::math::term::{Chain, Function, INDEX_LETTERS, Relation, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::{self, Connection, Modifier, Name, Sign, Test};

impl Layout {
    /// `|S|` can be read only when it is known whether `S` is a string.
    pub fn learn_types(&mut self, sentence: &Sentence) {
        for claim in &sentence.claims {
            if let Claim::Logic { any, .. } = claim {
                any[0].iter().for_each(|formula| self.learn_alias(formula));
            }
            let (Claim::String(name)
            | Claim::HasLength(name)
            | Claim::FirstLetter(name, _)
            | Claim::Choices(name, _)
            | Claim::Decimals(name, _)) = claim
            else {
                continue;
            };
            let Term::Name(base, indices) = name else { continue };
            for context in self.contexts_of(sentence) {
                let resolved = self.resolve(name, context).ok().and_then(|it| it.field());
                let Some(id) = resolved.or(self.find(base, context)) else { continue };
                let names_a_letter = indices.len() > self.rank(id) && resolved.is_none();
                // "A consists of 0 and 1" is about the values of a list.
                let names_a_list = self.is_list(id) && indices.is_empty();
                let facts = &mut self.facts[id];
                match claim {
                    Claim::Decimals(_, digits) => facts.decimals = Some(*digits),
                    Claim::String(_) | Claim::HasLength(_) if names_a_list => {}
                    Claim::String(_) | Claim::HasLength(_) | Claim::FirstLetter(..) => {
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
            {
                self.length_aliases.push((name.to_owned(), length.clone()));
            }
        }
    }

    pub fn enter(&mut self, sentence: &Sentence) -> Read {
        let contexts = self.contexts_of(sentence);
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
            Claim::HasLength(name) => {
                let is_word = |it: &Term| it.field().is_some_and(|id| self.is_word(id));
                require(
                    meanings(name)?.iter().all(is_word),
                    Reason::NoNotation("a further bound on the length of a list"),
                )
            }
            Claim::Names(names) => names.iter().try_for_each(|it| meanings(it).map(drop)),
            Claim::Choices(name, choices) => {
                meanings(name)?.iter().try_for_each(|it| self.choose(it, choices.clone()))
            }
            Claim::UsualChoices(name, choices) => {
                let term = meanings(name)?.remove(0);
                let is_open = |id| !self.is_bounded(id) && self.facts[id].choices.is_empty();
                require(term.field().is_some_and(is_open), Reason::Wording)?;
                self.choose(&term, choices.clone())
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
            Claim::Reach(reach) => {
                self.enter_reach(&reach.try_map(|it| Ok(meanings(it)?.remove(0)))?)
            }
            Claim::UsualLength(string, length) => {
                let terms = self.readings(&[string.clone(), length.clone()], contexts)?.remove(0);
                let facts = terms[0].whole_field().map(|it| &self.facts[it]);
                require(
                    facts.is_some_and(|it| it.is_string && it.sizes.high.stated.is_empty()),
                    Reason::Wording,
                )?;
                self.enter_chain(
                    &Chain::pair(terms[0].clone().bars(), Relation::Equal, terms[1].clone()),
                    reach,
                )
            }
            Claim::FirstLetters(string, count) => {
                self.set_option(string, count, contexts, |field| &mut field.first_letters)
            }
            Claim::Border(grid, symbol) => {
                self.set_option(grid, &Term::Symbol(symbol.clone()), contexts, |field| {
                    &mut field.border
                })
            }
            Claim::MostCopies(list, count) => {
                self.set_option(list, count, contexts, |field| &mut field.most_copies)
            }
        }
    }

    fn set_option(
        &mut self,
        name: &Term,
        argument: &Term,
        contexts: &[Context],
        option: fn(&mut outline::Field) -> &mut Option<outline::Formula>,
    ) -> Read {
        for terms in self.readings(&[name.clone(), argument.clone()], contexts)? {
            let id = terms[0].whole_field().ok_or(OF_SOME_VALUES)?;
            require(
                terms[1].last_field() < Some(id),
                Reason::NoNotation("this with a later number"),
            )?;
            let argument = self.spell(&terms[1], self.field(id).block)?;
            *option(&mut self.outline.fields[id]) = Some(argument);
        }
        Ok(())
    }

    fn enter_graph_claim(&mut self, graph: Graph) -> Read {
        let mut highs = self.facts.iter().flat_map(|it| &it.values.high.stated);
        match graph.connection {
            // The parents of a rooted tree need no more than their bounds.
            Connection::Tree if highs.any(|high| high.linear().0 == Some(Term::index("i"))) => {
                self.enter_graph(graph).or(Ok(()))
            }
            Connection::Connected if self.direction == Some(outline::Direction::Directed) => {
                Err(Reason::NoNotation("that directed edges lead everywhere"))
            }
            _ if graph.direction == outline::Direction::Acyclic
                && self.direction != Some(outline::Direction::Directed) =>
            {
                Err(Reason::NoNotation("that edges without a direction have no cycle"))
            }
            _ => self.enter_graph(graph),
        }
    }

    fn require_kind(&mut self, label: &String) -> Read {
        let body = self.contexts(std::slice::from_ref(label)).first().and_then(|it| it.block);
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
        if self.only_lists_kinds(formula) || self.only_gives_positions(formula) {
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

    /// As `1 ≤ i ≤ n` does, unless the input has an `i`.
    fn only_gives_positions(&self, formula: &Formula) -> bool {
        let is_index = |it: &Term| {
            it.letter().is_some_and(|name| INDEX_LETTERS.contains(&name) && !self.has_field(name))
        };
        matches!(&formula.places[..], [low, middle, high] if middle.iter().all(is_index)
            && low.iter().chain(high).flat_map(Term::parts).all(|it| it.indices().is_empty()))
    }

    /// A number has none anyway.
    fn forbid_leading_zero(&mut self, term: &Term) -> Read {
        let id = term.whole_field().ok_or(OF_SOME_VALUES)?;
        if !self.is_word(id) {
            return Ok(());
        }
        let (mut indices, mut start) = (term.indices().to_vec(), 1);
        if self.facts[id].is_joined {
            // Its last index is already that of a letter.
            indices.pop();
            start = self.facts[id].first_index.unwrap_or(1);
        }
        let first = Term::Field(id, [indices, vec![Term::number(start)]].concat());
        self.enter_pair(&first, Relation::Unequal, &Term::Symbol("0".into()), Reach::OwnBlock)
    }

    fn permute(&mut self, terms: &[Term]) -> Read {
        let counts = terms[0].whole_field().map(|it| self.counts_of(it)).unwrap_or_default();
        let low = terms[0].whole_field().and_then(|it| self.low_end(&self.facts[it].values));
        let starts_at_zero = low == Some(Term::number(0));
        let (low, high) = match (terms, counts.first().ok_or(OF_SOME_VALUES)?) {
            ([_, low, high], _) => (low.clone(), high.clone()),
            (_, count) if starts_at_zero => (Term::number(0), count.clone().plus(-1)),
            (_, count) => (Term::number(1), count.clone()),
        };
        self.enter_chain(&Chain::between(low, terms[0].clone(), high), Reach::OwnBlock)?;
        self.modify(&terms[0], Modifier::Distinct)
    }
}
