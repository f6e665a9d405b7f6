//! Collections built from draws. All draws for one element lie next to each other, which
//! lets the shrinker cut an element out of the middle.

use crate::Rng;
use crate::shared::Kind;
use crate::shared::graph::{Choices, Graph, Rules, Shape};
use crate::shared::pattern::Pattern;
use crate::shared::random::Random;

type Edge = (usize, usize);

impl Rng {
    /// One of `items`. It shrinks towards the first.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())].clone()
    }

    pub fn vec<T>(&mut self, len: usize, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..len).map(|_| element(self)).collect()
    }

    /// `len` characters of `alphabet`.
    pub fn string(&mut self, len: usize, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..len).map(|_| self.pick(&letters)).collect()
    }

    /// Reorders `items`. It shrinks towards leaving them as they are.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        match self.shaper().map(|shaper| shaper.extreme.fill.pattern) {
            Some(Pattern::Rising) => return,
            Some(Pattern::Falling) => return items.reverse(),
            _ => {}
        }
        for last in 0..items.len() {
            items.swap(last, last - self.any_index(last + 1));
        }
    }

    /// The numbers `1..=n` in any order.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut numbers: Vec<usize> = (1..=n).collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// The edges of a tree on the vertices `1..=n`. Paths, stars and binary trees come up often.
    pub fn tree(&mut self, n: usize) -> Vec<Edge> {
        self.connected_graph(n, 0)
    }

    /// `m` edges on the vertices `1..=n`, without loops or repeats. Fewer if `m` do not fit.
    pub fn graph(&mut self, n: usize, m: usize) -> Vec<Edge> {
        self.edges(Rules::default(), n, m)
    }

    /// Like [`graph`](Self::graph), but connected, so with at least `n - 1` edges.
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Vec<Edge> {
        self.edges(Rules { is_connected: true, ..Rules::default() }, n, m.max(n.saturating_sub(1)))
    }

    fn edges(&mut self, rules: Rules, n: usize, m: usize) -> Vec<Edge> {
        let graph = match self.shaper().map(|shaper| shaper.extreme.graph) {
            Some(graph) => graph,
            None if self.is_uniform() => Graph::RANDOM,
            None => Graph { shape: Shape::any(&mut self.random), ..Graph::RANDOM },
        };
        let count = rules.pairs(n).min(m as u128) as usize;
        let edges = graph.edges(rules, n, count, &mut Draws(self)).expect("so many edges fit");
        edges.into_iter().map(|[from, to]| (from + 1, to + 1)).collect()
    }
}

struct Draws<'a>(&'a mut Rng);

impl Choices for Draws<'_> {
    fn number(
        &mut self,
        kind: Kind,
        most: usize,
        sample: impl FnOnce(&mut Random) -> usize,
    ) -> usize {
        self.0.choose(kind, most as u64, |rng| sample(&mut rng.random) as u64) as usize
    }
}
