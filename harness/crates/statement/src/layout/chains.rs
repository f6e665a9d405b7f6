//! Takes a formula apart into chains of relations, such as `1 ≤ a < b`.

use super::relations::Direction;
use crate::math::formula::Formula;
use crate::math::term::{Chain, Function, Relation, Term, fold_runs};
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::Modifier;

const MOST_CHAINS: usize = 64;

/// One for each choice among the terms that share a place.
pub fn chains(formula: &Formula) -> Read<Vec<Chain>> {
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
pub fn with_equations_apart(mut chain: Chain) -> Vec<Chain> {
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
pub struct Run {
    pub at: usize,
    pub order: Modifier,
}

/// `1 ≤ A_1 < … < A_N` becomes `1 ≤ A_i`.
pub fn without_run(chain: &Chain, was_falling: bool) -> Read<(Chain, Option<Run>)> {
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
pub fn as_one_relation(any: &[Vec<Chain>]) -> Option<Chain> {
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
