//! Draws the edges of a tree or a graph. All draws for one edge lie together, so that the shrinker
//! can cut it out.

use super::random::Random;
use super::source::Source;
use super::style::GraphShape;
use crate::description::model::Edges;
use crate::shrink::Kind;
use std::collections::HashSet;

/// Its vertices count from zero.
type Edge = [usize; 2];

/// `None` if so many edges do not fit, or do not suffice.
pub fn draw(
    rules: &Edges,
    vertices: usize,
    count: usize,
    shape: GraphShape,
    source: &mut Source,
) -> Option<Vec<Edge>> {
    let pairs = vertices as u128
        * (vertices + usize::from(rules.allows_loops) * 2).saturating_sub(1) as u128
        / 2;
    let fits = count as u128 <= pairs || (rules.allows_repeats && pairs > 0);
    if !fits || (rules.is_connected && count + 1 < vertices) {
        return None;
    }
    let has_tree = rules.is_connected || shape != GraphShape::Random;
    let tree_edges = if has_tree { count.min(vertices.saturating_sub(1)) } else { 0 };
    let mut edges = match rules.is_connected {
        true => tree(vertices, shape, source),
        false => Vec::new(),
    };
    let unordered = |[from, to]: Edge| [from.min(to), from.max(to)];
    let needs_memory = !rules.allows_repeats && edges.len() < count;
    let mut taken: HashSet<Edge> =
        edges.iter().filter(|_| needs_memory).copied().map(unordered).collect();
    while edges.len() < count {
        let child = edges.len() + 1;
        let mut end = |of_shape: fn(GraphShape, usize, usize, &mut Random) -> usize| {
            source.choose(Kind::Value, vertices - 1, |random| match child <= tree_edges {
                true => of_shape(shape, child, vertices, random),
                false => random.index(vertices),
            })
        };
        let (mut from, mut to) = (end(parent), end(|_, child, _, _| child));
        // Stepping to the next free pair always ends, whereas drawing again may not.
        while (from == to && !rules.allows_loops)
            || (needs_memory && !taken.insert(unordered([from, to])))
        {
            (from, to) =
                if to + 1 < vertices { (from, to + 1) } else { ((from + 1) % vertices, 0) };
        }
        edges.push([from, to]);
    }
    Some(if rules.is_ordered { edges.into_iter().map(unordered).collect() } else { edges })
}

fn parent(shape: GraphShape, child: usize, vertices: usize, random: &mut Random) -> usize {
    match shape {
        GraphShape::Random => random.index(child),
        GraphShape::Path | GraphShape::ShuffledPath => child - 1,
        GraphShape::Star => 0,
        GraphShape::Binary => (child - 1) / 2,
        GraphShape::Broom => (child - 1).min(vertices / 2),
    }
}

fn tree(vertices: usize, shape: GraphShape, source: &mut Source) -> Vec<Edge> {
    let is_shuffled = matches!(shape, GraphShape::Random | GraphShape::ShuffledPath);
    let mut labels = vec![0];
    let mut edges: Vec<Edge> = Vec::new();
    for child in 1..vertices {
        let parent =
            source.choose(Kind::Parent, child - 1, |random| parent(shape, child, vertices, random));
        let mut shuffling =
            |most: usize| {
                source.choose(Kind::Value, most, |random| {
                    if is_shuffled { random.index(most + 1) } else { 0 }
                })
            };
        labels.push(child);
        labels.swap(child, child - shuffling(child));
        edges.push(if shuffling(1) == 1 { [child, parent] } else { [parent, child] });
        edges.swap(child - 1, child - 1 - shuffling(child - 1));
    }
    edges.iter().map(|&[from, to]| [labels[from], labels[to]]).collect()
}
