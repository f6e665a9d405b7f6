//! Draws the edges of a graph. One with directions starts as one without.

use super::{Drawn, Generator, Obstacle};
use crate::description::graph::reached;
use crate::description::model::{Edges, Expr};
use crate::description::outline::Direction;
use crate::shared::graph::{Choices, Edge, Graph, Listing, Rules};
use crate::shrink::Kind;
use std::collections::HashMap;

impl Generator<'_> {
    pub(super) fn edges(&mut self, edges: &Edges, count: usize) -> Drawn<Vec<Edge>> {
        if count > self.effort.stop_at_bytes {
            return Err(Obstacle::Stopped);
        }
        let vertices = usize::try_from(self.values.evaluate(&edges.vertices).low)
            .map_err(|_| Obstacle::NoCount)?;
        let rules = edges.rules();
        // This listing has a tree whose edges lead away from the first vertex.
        let graph = if edges.reaches_all() {
            Graph::plain(self.style.graph.shape)
        } else {
            self.style.graph
        };
        let has_both_ways = edges.has_two_ways() && !edges.allows_repeats;
        let turned = if has_both_ways { self.turned_count(rules, vertices, count) } else { 0 };
        let Some(mut drawn) = graph.edges(rules, vertices, count - turned, &mut self.source) else {
            return Err(if self.source.is_cancelled() {
                Obstacle::Stopped
            } else {
                Obstacle::Edges
            });
        };
        let both_ways = drawn.iter().filter(|[from, to]| from != to).take(turned);
        drawn.extend(Vec::from_iter(both_ways.map(|&[from, to]| [to, from])));
        if drawn.len() < count {
            return Err(Obstacle::Edges);
        }
        if edges.direction == Direction::Acyclic {
            drawn.iter_mut().for_each(|edge| edge.sort());
        }
        let mut start = drawn.iter().find(|[from, to]| from != to).map_or(0, |edge| edge[0]);
        if edges.direction == Direction::Acyclic || edges.reaches_all() {
            start = self.renumber(&mut drawn, vertices, start);
        }
        self.meet_reach(edges, &mut drawn, vertices, start)?;
        if edges.is_ordered {
            drawn.iter_mut().for_each(|edge| edge.sort());
        }
        Ok(drawn)
    }

    /// How many edges are an earlier one turned round.
    fn turned_count(&mut self, rules: Rules, vertices: usize, count: usize) -> usize {
        let least = (count as u128).saturating_sub(rules.pairs(vertices)) as usize;
        let loops = if rules.allows_loops { vertices } else { 0 };
        let of_tree = if rules.is_connected { vertices.saturating_sub(1) } else { 0 };
        let most = (count.saturating_sub(loops) / 2).min(count.saturating_sub(of_tree));
        let more = most.saturating_sub(least);
        least
            + self
                .source
                .number(Kind::Value, more, |it| if it.one_in(2) { 0 } else { it.index(more + 1) })
    }

    /// So that the numbers do not give away the order of the vertices. Returns the new number of
    /// `followed`.
    fn renumber(&mut self, edges: &mut [Edge], vertices: usize, followed: usize) -> usize {
        if self.style.is_large() && self.style.graph.listing != Listing::Shuffled {
            return followed;
        }
        // A shuffle of all numbers, which stores only what has moved.
        let (mut numbers, mut moved) = (HashMap::new(), HashMap::new());
        for vertex in edges.iter_mut().flatten() {
            let used = numbers.len();
            *vertex = *numbers.entry(*vertex).or_insert_with(|| {
                let place = used + self.any_up_to(vertices - 1 - used);
                let first = moved.get(&used).copied().unwrap_or(used);
                moved.insert(place, first).unwrap_or(place)
            });
        }
        for at in 1..edges.len() {
            edges.swap(at, at - self.any_up_to(at));
        }
        numbers.get(&followed).copied().unwrap_or(followed)
    }

    fn any_up_to(&mut self, most: usize) -> usize {
        self.source.number(Kind::Value, most, |random| random.index(most + 1))
    }

    /// Gives `start` and the vertex farthest from it the numbers that `reach` names.
    fn meet_reach(
        &self,
        rules: &Edges,
        edges: &mut [Edge],
        vertices: usize,
        start: usize,
    ) -> Drawn {
        let Some(reach) = &rules.reach else { return Ok(()) };
        let vertex = |expr: &Expr| {
            let number = self.values.evaluate(expr).low - i128::from(rules.first_vertex);
            usize::try_from(number).ok().filter(|it| *it < vertices).ok_or(Obstacle::Edges)
        };
        let from = vertex(&reach.from)?;
        exchange(edges, start, from);
        let Some(to) = reach.to.as_ref().map(vertex).transpose()?.filter(|to| *to != from) else {
            return Ok(());
        };
        let farthest = reached(edges, from, rules.is_directed()).pop().filter(|it| *it != from);
        exchange(edges, farthest.ok_or(Obstacle::Edges)?, to);
        Ok(())
    }
}

fn exchange(edges: &mut [Edge], one: usize, other: usize) {
    for vertex in edges.iter_mut().flatten().filter(|it| [one, other].contains(it)) {
        *vertex = one + other - *vertex;
    }
}
