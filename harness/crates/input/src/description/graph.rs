//! Whether the edges of an input make the graph that its description asks for.

use super::model::Edges;
use super::outline::Direction;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// The edges that have been read.
pub struct Graph<'a> {
    rules: &'a Edges,
    vertices: i64,
    edges: Vec<[i64; 2]>,
    pairs: HashSet<[i64; 2]>,
}

impl<'a> Graph<'a> {
    pub fn new(rules: &'a Edges, vertices: i64) -> Self {
        Self { rules, vertices, edges: Vec::new(), pairs: HashSet::new() }
    }

    pub fn add(&mut self, [from, to]: [i64; 2]) -> Result<(), String> {
        let rules = self.rules;
        let vertices = rules.first_vertex..=rules.first_vertex + self.vertices - 1;
        let pair = if rules.is_directed() { [from, to] } else { [from.min(to), from.max(to)] };
        if let Some(outside) = [from, to].iter().find(|it| !vertices.contains(it)) {
            return Err(format!(
                "the vertex {outside} is not from {} to {}",
                vertices.start(),
                vertices.end()
            ));
        } else if from == to && !rules.allows_loops {
            return Err("this edge is a loop; write `loops` after the graph to allow it".into());
        } else if from > to && rules.is_ordered {
            return Err("the smaller vertex must come first, since the edges are `ordered`".into());
        } else if !rules.allows_repeats && !self.pairs.insert(pair) {
            return Err(
                "this edge has come before; write `repeats` after the graph to allow it".into()
            );
        }
        self.edges.push([from, to]);
        Ok(())
    }

    /// `from` and `to` are the vertices of its `reach`.
    pub fn finish(&self, from: Option<i64>, to: Option<i64>) -> Result<(), String> {
        let are_all = |vertices: &[i64]| vertices.len() as i64 >= self.vertices;
        if self.rules.is_connected
            && !are_all(&reached(&self.edges, self.rules.first_vertex, false))
        {
            return Err("the edges do not connect all vertices".into());
        }
        if self.rules.direction == Direction::Acyclic && has_cycle(&self.edges) {
            return Err("the edges have a cycle, which a `dag` has not".into());
        }
        let Some(from) = from else { return Ok(()) };
        match (reached(&self.edges, from, self.rules.is_directed()), to) {
            (found, Some(to)) if !found.contains(&to) => {
                Err(format!("the vertex {to} cannot be reached from the vertex {from}"))
            }
            (found, None) if !are_all(&found) => {
                Err(format!("not all vertices can be reached from the vertex {from}"))
            }
            _ => Ok(()),
        }
    }
}

/// The vertices that can be reached from `start`, the nearest first.
pub fn reached<V: Copy + Eq + Hash>(edges: &[[V; 2]], start: V, is_directed: bool) -> Vec<V> {
    let turned = edges.iter().filter(|_| !is_directed).map(|&[from, to]| [to, from]);
    let mut successors = successors(edges.iter().copied().chain(turned));
    let (mut found, mut known, mut done) = (vec![start], HashSet::from([start]), 0);
    while let Some(vertex) = found.get(done) {
        let next = successors.remove(vertex).unwrap_or_default();
        found.extend(next.into_iter().filter(|&it| known.insert(it)));
        done += 1;
    }
    found
}

/// Takes away the vertices that no edge leads to, until none is left or a cycle is.
fn has_cycle(edges: &[[i64; 2]]) -> bool {
    let mut successors = successors(edges.iter().copied());
    let mut entering: HashMap<i64, usize> = HashMap::new();
    edges.iter().for_each(|[_, to]| *entering.entry(*to).or_default() += 1);
    let mut free =
        Vec::from_iter(successors.keys().copied().filter(|it| !entering.contains_key(it)));
    while let Some(vertex) = free.pop() {
        for next in successors.remove(&vertex).unwrap_or_default() {
            let count = entering.entry(next).or_default();
            *count -= 1;
            free.extend((*count == 0).then_some(next));
        }
    }
    !successors.is_empty()
}

fn successors<V: Eq + Hash>(edges: impl Iterator<Item = [V; 2]>) -> HashMap<V, Vec<V>> {
    let mut successors: HashMap<V, Vec<V>> = HashMap::new();
    edges.for_each(|[from, to]| successors.entry(from).or_default().push(to));
    successors
}
