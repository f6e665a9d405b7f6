//! Enters what a sentence claims into the layout. `None` means that the notation cannot say it.

use super::formula::Formula;
use super::layout::{FieldId, Graph, Layout};
use super::names::Context;
use super::sentence::{Claim, Sentence};
use super::term::{Chain, Function, Relation, Term, fold_runs};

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
                let resolved = self.resolve(name, context).and_then(|it| field_of(&it));
                let Some(id) = resolved.or(self.find(base, context)) else { continue };
                let is_per_query = resolved.is_some();
                let field = &mut self.fields[id];
                match claim {
                    Claim::Decimals(_, digits) => field.decimals = Some(*digits),
                    // "A consists of 0 and 1" is about the values of a list.
                    Claim::String(_) if field.length.is_some() && indices.is_empty() => {}
                    Claim::String(_) | Claim::FirstLetter(..) => {
                        field.is_string |= !field.is_joined
                    }
                    _ => field.is_string |= indices.len() > field.rank() && !is_per_query,
                }
            }
        }
    }

    /// A length may have a name that is not in the input, as in `|S| = N`.
    fn learn_alias(&mut self, formula: &Formula) {
        let [one, other] = &formula.places.concat()[..] else { return };
        for (length, name) in [(one, other), (other, one)] {
            if let (Term::Call(Function::Bars, _), Some(name), Relation::Equal) =
                (length, name.letter(), formula.relations[0])
                && self.fields.iter().all(|field| !field.name.eq_ignore_ascii_case(name))
                && length.parts().iter().all(|it| it.letter() != Some(name))
                && self.length_alias.is_none()
            {
                self.length_alias = Some((name.to_owned(), length.clone()));
            }
        }
    }

    pub fn enter(&mut self, sentence: &Sentence) -> Option<()> {
        sentence.claims.iter().try_for_each(|claim| self.enter_claim(claim, sentence))
    }

    fn enter_claim(&mut self, claim: &Claim, sentence: &Sentence) -> Option<()> {
        let contexts = self.contexts(&sentence.kinds);
        let readings = |terms: &[Term]| self.readings(terms, &contexts);
        match claim {
            Claim::Logic { given, any } if given.is_empty() && any.len() == 1 => {
                any[0].iter().try_for_each(|formula| self.enter_formula(formula, sentence))
            }
            Claim::Logic { given, any } => self.enter_alternatives(given, any, &contexts),
            Claim::String(name) | Claim::Decimals(name, _) => {
                readings(std::slice::from_ref(name)).map(drop)
            }
            Claim::Names(names) => {
                names.iter().try_for_each(|it| readings(std::slice::from_ref(it)).map(drop))
            }
            Claim::Choices(name, choices) => readings(std::slice::from_ref(name))?
                .iter()
                .try_for_each(|it| self.choose(&it[0], choices.clone())),
            Claim::FirstLetter(name, letters) => {
                readings(std::slice::from_ref(name))?.iter().try_for_each(|it| {
                    let field = &mut self.fields[whole_field(&it[0])?];
                    field.is_string.then(|| field.first_letter = Some(letters.clone()))
                })
            }
            Claim::NoLeadingZero(name) => readings(std::slice::from_ref(name))?
                .iter()
                .try_for_each(|it| self.forbid_leading_zero(&it[0])),
            Claim::DistinctPoints => self.make_points_distinct(),
            Claim::Modifier(name, modifier) => readings(std::slice::from_ref(name))?
                .iter()
                .try_for_each(|it| self.modify(&it[0], modifier)),
            Claim::AllDiffer(names) => readings(names)?.iter().try_for_each(|terms| {
                terms
                    .iter()
                    .flat_map(Term::parts)
                    .all(|it| it.indices().is_empty())
                    .then_some(())?;
                let mut pairs =
                    (0..terms.len()).flat_map(|at| (0..at).map(move |earlier| (earlier, at)));
                pairs.try_for_each(|(one, other)| {
                    self.enter_pair(&terms[one], Relation::Unequal, &terms[other], false)
                })
            }),
            Claim::Permutation(name, ends) => {
                let named =
                    [name].into_iter().chain(ends.iter().flat_map(|(low, high)| [low, high]));
                readings(&Vec::from_iter(named.cloned()))?
                    .iter()
                    .try_for_each(|terms| self.permute(terms))
            }
            // The parents of a rooted tree need no more than their bounds.
            Claim::Graph(Graph { is_tree: true, .. }) if self.has_parents() => Some(()),
            Claim::Graph(Graph { is_connected: true, .. }) if self.is_directed => None,
            Claim::Graph(graph) => self.enter_graph(*graph),
            Claim::HasKind(label) => {
                let body = self.contexts(std::slice::from_ref(label)).first()?.kind?;
                let repeat = self.repeat_of(body)?;
                let number = repeat.bodies.iter().position(|it| *it == body)? + 1;
                self.add_condition(repeat.parent, format!("count(kind, {number}) >= 1"))
            }
        }
    }

    fn has_parents(&self) -> bool {
        self.fields.iter().flat_map(|it| &it.values.highs).any(|high| *high == Term::index("i"))
    }

    /// The terms, in each way that they can be read. `None` if there is no way.
    fn readings(&self, terms: &[Term], contexts: &[Context]) -> Option<Vec<Vec<Term>>> {
        let mut readings = Vec::new();
        for &context in contexts {
            let reading: Option<Vec<Term>> =
                terms.iter().map(|it| self.resolve(it, context)).collect();
            readings.extend(reading.filter(|it| !readings.contains(it)));
        }
        (!readings.is_empty()).then_some(readings)
    }

    fn enter_formula(&mut self, formula: &Formula, sentence: &Sentence) -> Option<()> {
        let contexts = self.contexts(&sentence.kinds);
        if self.only_lists_kinds(formula) {
            return Some(());
        }
        for chain in chains(formula)?.into_iter().flat_map(with_equations_apart) {
            let folded = fold_runs(&chain.terms, usize::MAX);
            let (chain, order) = without_run(&chain, &folded, formula.was_falling)?;
            for terms in self.readings(&chain.terms, &contexts)? {
                if let Some((at, order)) = order {
                    self.modify(&terms[at], order)?;
                }
                if terms.len() == 1 && order.is_some() {
                    continue;
                }
                self.enter_chain(
                    &Chain { terms, relations: chain.relations.clone() },
                    sentence.spans_tests,
                )?;
            }
        }
        Some(())
    }

    fn enter_alternatives(
        &mut self,
        given: &[Formula],
        any: &[Vec<Formula>],
        contexts: &[Context],
    ) -> Option<()> {
        let of_all = |formulas: &[Formula]| {
            Some(formulas.iter().map(chains).collect::<Option<Vec<_>>>()?.concat())
        };
        let groups: Vec<Vec<Chain>> = [given]
            .into_iter()
            .chain(any.iter().map(Vec::as_slice))
            .map(of_all)
            .collect::<Option<_>>()?;
        let terms = Vec::from_iter(groups.iter().flatten().flat_map(|it| it.terms.clone()));
        for reading in self.readings(&terms, contexts)? {
            let mut groups = groups.clone();
            groups
                .iter_mut()
                .flatten()
                .flat_map(|it| &mut it.terms)
                .zip(reading)
                .for_each(|(term, read)| *term = read);
            let (given, any) = groups.split_first()?;
            match as_one_relation(any).filter(|_| given.is_empty()) {
                Some(chain) if self.clone().enter_chain(&chain, false).is_some() => {
                    self.enter_chain(&chain, false)?
                }
                _ => {
                    self.add_implication(given, any)?;
                    any.iter().flatten().for_each(|chain| self.note_partial_limits(chain));
                }
            }
        }
        Some(())
    }

    fn note_partial_limits(&mut self, chain: &Chain) {
        let mut in_that_case = self.clone();
        in_that_case.enter_chain(chain, false);
        for (field, bounded) in self.fields.iter_mut().zip(in_that_case.fields) {
            field.values.partial_lows.extend(bounded.values.lows);
            field.values.partial_highs.extend(bounded.values.highs);
        }
    }

    /// As `1 ≤ t ≤ 3` does, where the picture has three kinds of query and no `t`.
    fn only_lists_kinds(&self, formula: &Formula) -> bool {
        let terms = formula.places.concat();
        let parts = || terms.iter().flat_map(Term::parts);
        let names = Vec::from_iter(parts().filter(|it| matches!(it, Term::Name(..))));
        let is_unknown =
            |it: &Term| self.readings(std::slice::from_ref(it), &self.contexts(&[])).is_none();
        let numbers = Vec::from_iter(parts().filter_map(Term::integer));
        let kinds = self.repeats.iter().map(|it| it.bodies.len() as i64).max().unwrap_or(0);
        let lists_all = match formula.relations[..] {
            [Relation::AtMost, Relation::AtMost] => numbers == [1, kinds],
            [Relation::Among | Relation::Equal] => numbers.iter().copied().eq(1..=kinds),
            _ => false,
        };
        kinds > 1 && lists_all && matches!(names[..], [name] if is_unknown(name))
    }

    /// A number has none anyway.
    fn forbid_leading_zero(&mut self, term: &Term) -> Option<()> {
        let id = whole_field(term)?;
        if !self.fields[id].is_string {
            return (!self.fields[id].is_joined).then_some(());
        }
        let first = Term::Field(id, [term.indices(), &[Term::number(1)]].concat());
        self.enter_pair(&first, Relation::Unequal, &Term::Symbol("0".into()), false)
    }

    /// Only where one repeat can hold the points. A third column is a coordinate if it is called `z`.
    fn make_points_distinct(&mut self) -> Option<()> {
        let holders = Vec::from_iter((0..self.repeats.len()).filter(|&it| self.ends(it).is_some()));
        let [repeat] = holders[..] else { return None };
        let columns = self.first_line(self.repeats[repeat].bodies[0]);
        self.repeats[repeat].distinct_fields = Some(match columns {
            [_, _, third] if self.fields[*third].name.eq_ignore_ascii_case("z") => 3,
            [_, _] | [_, _, _] => 2,
            _ => return None,
        });
        Some(())
    }

    pub(super) fn choose(&mut self, term: &Term, choices: Vec<String>) -> Option<()> {
        let Some(id) = whole_field(term) else {
            let value = |it: String| {
                if it.parse::<i64>().is_ok()
                    && !field_of(term).is_some_and(|id| self.fields[id].is_word())
                {
                    Term::Number(it)
                } else {
                    Term::Symbol(it)
                }
            };
            let values = Term::Call(Function::List, choices.into_iter().map(value).collect());
            return self.add_implication(
                &[],
                &[vec![Chain {
                    terms: vec![term.clone(), values],
                    relations: vec![Relation::Among],
                }]],
            );
        };
        let field = &mut self.fields[id];
        field.choices.is_empty().then(|| field.choices = choices)
    }

    pub(super) fn modify(&mut self, term: &Term, modifier: &'static str) -> Option<()> {
        if let Term::Call(Function::List, columns) = term {
            return (modifier == "distinct").then(|| self.make_rows_distinct(columns))?;
        }
        let field = &mut self.fields[whole_field(term)?];
        let is_letter = term.indices().len() > field.rank()
            || field.is_joined
            || field.is_string && field.rank() == 0;
        let is_sequence = field.rank() > 0 || ["even", "odd", "prime"].contains(&modifier);
        (!is_letter && is_sequence).then(|| {
            field.modifiers.extend((!field.modifiers.contains(&modifier)).then_some(modifier))
        })
    }

    fn make_rows_distinct(&mut self, columns: &[Term]) -> Option<()> {
        let mut fields: Vec<FieldId> = columns.iter().map(whole_field).collect::<Option<_>>()?;
        fields.sort_unstable();
        let block = self.fields[fields[0]].block;
        self.first_line(block).starts_with(&fields).then_some(())?;
        self.repeats[self.blocks[block].repeat?].distinct_fields = Some(fields.len());
        Some(())
    }

    fn permute(&mut self, terms: &[Term]) -> Option<()> {
        let field = &self.fields[whole_field(&terms[0])?];
        let count = field.length.as_ref().or(self.repeat_of(field.block).map(|it| &it.count))?;
        let (low, high) = match terms {
            [_, low, high] => (low.clone(), high.clone()),
            _ => (Term::number(1), count.clone()),
        };
        let chain = Chain {
            terms: vec![low, terms[0].clone(), high],
            relations: vec![Relation::AtMost; 2],
        };
        self.enter_chain(&chain, false)?;
        self.modify(&terms[0], "distinct")
    }

    pub fn enter_graph(&mut self, said: Graph) -> Option<()> {
        let has_edges = |&repeat: &usize| {
            self.ends(repeat).is_some()
                && (!said.is_tree || self.repeats[repeat].count.linear().1 == -1)
        };
        let candidates = Vec::from_iter((0..self.repeats.len()).filter(has_edges));
        // Where there are several, the edges are those whose ends have a name for a bound.
        let names_vertices = |&&repeat: &&usize| {
            let highs = self
                .ends(repeat)
                .into_iter()
                .flatten()
                .flat_map(|end| &self.fields[end].values.highs);
            highs.flat_map(Term::parts).any(|it| field_of(it).is_some())
        };
        let &repeat = candidates.iter().find(names_vertices).or(candidates.first())?;
        let graph = self.repeats[repeat].graph.get_or_insert_default();
        graph.is_tree |= said.is_tree;
        graph.is_connected |= said.is_connected;
        graph.has_no_loops |= said.has_no_loops;
        graph.has_no_repeats |= said.has_no_repeats;
        Some(())
    }
}

pub fn field_of(term: &Term) -> Option<FieldId> {
    if let Term::Field(field, _) = term { Some(*field) } else { None }
}

/// The field, if the term stands for all of its values.
pub fn whole_field(term: &Term) -> Option<FieldId> {
    let letters: Vec<&str> = term.indices().iter().map(Term::letter).collect::<Option<_>>()?;
    field_of(term).filter(|_| letters.windows(2).all(|pair| pair[0] != pair[1]))
}

/// One for each choice among the terms that share a place.
fn chains(formula: &Formula) -> Option<Vec<Chain>> {
    let Formula { places, relations, .. } = formula;
    // `t = 1, 2` lists the values of `t`.
    if let ([names, values], [Relation::Equal]) = (&places[..], &relations[..])
        && values.len() > 1
    {
        let chain = |name: &Term| Chain {
            terms: vec![name.clone(), Term::Call(Function::List, values.clone())],
            relations: vec![Relation::Among],
        };
        return Some(names.iter().map(chain).collect());
    }
    let mut all = vec![Vec::new()];
    for place in places {
        (all.len() * place.len() <= MOST_CHAINS).then_some(())?;
        all = all
            .iter()
            .flat_map(|start: &Vec<Term>| {
                place.iter().map(|it| [&start[..], std::slice::from_ref(it)].concat())
            })
            .collect();
    }
    Some(all.into_iter().map(|terms| Chain { terms, relations: relations.clone() }).collect())
}

/// `0 = A_1 < … < A_N` is `0 ≤ A_1 < … < A_N`, and `0 = A_1`.
fn with_equations_apart(mut chain: Chain) -> Vec<Chain> {
    let mut all = Vec::new();
    let last = chain.relations.len().saturating_sub(1);
    let is_ordered_run =
        chain.terms.contains(&Term::Dots) && last > 1 && chain.relations[1] != Relation::Equal;
    for at in [0, last].into_iter().filter(|_| is_ordered_run) {
        if chain.relations[at] == Relation::Equal {
            all.push(Chain {
                terms: chain.terms[at..at + 2].to_vec(),
                relations: vec![Relation::Equal],
            });
            chain.relations[at] = Relation::AtMost;
        }
    }
    all.insert(0, chain);
    all
}

/// `1 ≤ A_1 < … < A_N` becomes `1 ≤ A_i`, with the place of `A_i` and its order.
fn without_run(
    chain: &Chain,
    folded: &[(Term, bool)],
    was_falling: bool,
) -> Option<(Chain, Option<(usize, &'static str)>)> {
    let Some(at) = folded.iter().position(|(_, is_run)| *is_run) else {
        return Some((chain.clone(), None));
    };
    let mut relations = chain.relations.clone();
    let inside = Vec::from_iter(relations.drain(at..at + chain.terms.len() - folded.len()));
    let starts_at_first = chain.terms[at].indices().last()?.integer().is_some();
    let order = match (
        inside[0],
        starts_at_first
            && !(was_falling
                && chain.terms[at + inside.len()].indices().last()?.integer().is_some()),
    ) {
        _ if inside.iter().any(|it| *it != inside[0]) || relations.contains(&Relation::Equal) => {
            return None;
        }
        (Relation::Less, true) => "increasing",
        (Relation::AtMost, true) => "sorted",
        (Relation::Less, false) => "decreasing",
        (Relation::AtMost, false) => "reversed",
        _ => return None,
    };
    Some((
        Chain { terms: folded.iter().map(|it| it.0.clone()).collect(), relations },
        Some((at, order)),
    ))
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
        return Some(Chain {
            terms: vec![first.clone(), side(1)],
            relations: vec![Relation::Among],
        });
    }
    all_have(Relation::Unequal)
        .then(|| Chain { terms: vec![side(0), side(1)], relations: vec![Relation::Unequal] })
}
