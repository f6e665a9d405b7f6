//! Draws the edges of a tree or a graph. All draws for one edge lie together, so that the shrinker
//! can cut it out.

use super::random::Random;
use super::taken::Taken;
use super::{Interval, Kind};

/// Its vertices count from zero.
pub type Edge = [usize; 2];

/// Where the choices come from: from chance, or from a failure that is being shrunk.
pub trait Choices {
    /// A number up to `most`, which shrinks towards zero. By chance, it is `sample`'s.
    fn number(
        &mut self,
        kind: Kind,
        most: usize,
        sample: impl FnOnce(&mut Random) -> usize,
    ) -> usize;

    /// Nobody wants the edges any more.
    fn is_abandoned(&mut self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graph {
    pub shape: Shape,
    pub listing: Listing,
}

/// Of a tree. A graph's further edges continue its idea.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Random,
    Path,
    /// Each vertex hangs on one of the last few.
    Deep,
    /// A path with a leaf at each vertex.
    Comb,
    Star,
    Binary,
    /// A path of half the vertices, with the others at its end.
    Broom,
}

/// How the vertices are numbered, and the edges of the tree are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    Shuffled,
    FromRoot,
    ChildFirst,
    FromLeaves,
    /// The root has the highest number.
    RootLast,
}

#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub is_connected: bool,
    pub allows_loops: bool,
    pub allows_repeats: bool,
}

impl Shape {
    pub fn any(random: &mut Random) -> Self {
        use Shape::*;
        if random.one_in(2) {
            Random
        } else {
            random.pick(&[Path, Path, Deep, Comb, Star, Binary, Broom])
        }
    }

    fn parent(self, child: usize, vertices: usize, random: &mut Random) -> usize {
        match self {
            Self::Random => random.index(child),
            Self::Path => child - 1,
            Self::Deep => child - 1 - random.index(child.min(3)),
            Self::Comb => (child - 1) / 2 * 2,
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Broom => (child - 1).min(vertices / 2),
        }
    }

    /// One end of the edge of this number, of which the first are the tree's.
    fn end(self, side: usize, number: usize, vertices: usize, random: &mut Random) -> usize {
        let (round, vertex) = ((number + 1) / vertices, (number + 1) % vertices);
        match (self, round) {
            (Self::Random, _) => random.index(vertices),
            (_, 0) if side == 0 => self.parent(vertex, vertices, random),
            (_, 0) => vertex,
            (Self::Path | Self::Deep | Self::Comb, _) => (vertex + side * (round + 1)) % vertices,
            (Self::Star, _) => [round % vertices, vertex][side],
            // The next free pairs make a clique.
            (Self::Binary | Self::Broom, _) => side % vertices,
        }
    }
}

impl Rules {
    /// How many different edges there can be.
    pub fn pairs(self, vertices: usize) -> u128 {
        let others = if self.allows_loops { vertices + 1 } else { vertices.saturating_sub(1) };
        vertices as u128 * others as u128 / 2
    }

    /// Pairs are numbered by their higher vertex, and then by their lower one.
    fn number_of(self, [from, to]: Edge) -> i128 {
        self.pairs(from.max(to)) as i128 + from.min(to) as i128
    }

    fn pair(self, number: i128) -> Edge {
        let row = ((8 * number + 1).isqrt() - 1) / 2;
        [(number - row * (row + 1) / 2) as usize, row as usize + usize::from(!self.allows_loops)]
    }
}

impl Graph {
    pub const RANDOM: Self = Self { shape: Shape::Random, listing: Listing::Shuffled };

    pub const fn plain(shape: Shape) -> Self {
        Self { shape, listing: Listing::FromRoot }
    }

    pub fn any_extreme(random: &mut Random) -> Self {
        use Listing::*;
        let shapes = [Shape::any(random), Shape::any(random)];
        Self {
            shape: shapes[usize::from(shapes[0] == Shape::Random)],
            listing: random.pick(&[Shuffled, FromRoot, ChildFirst, FromLeaves, RootLast]),
        }
    }

    /// `None` if so many edges do not fit, or do not suffice, or are not wanted any more.
    pub fn edges(
        self,
        rules: Rules,
        vertices: usize,
        count: usize,
        choices: &mut impl Choices,
    ) -> Option<Vec<Edge>> {
        let pairs = rules.pairs(vertices);
        let fits = count as u128 <= pairs || (rules.allows_repeats && pairs > 0);
        if !fits || (rules.is_connected && count + 1 < vertices) {
            return None;
        }
        let mut edges = if rules.is_connected { self.tree(vertices, choices) } else { Vec::new() };
        let mut taken = Taken::default();
        if !rules.allows_repeats && edges.len() < count {
            edges.iter().for_each(|&edge| taken.take(0, rules.number_of(edge)));
        }
        while edges.len() < count {
            let [from, mut to] = [0, 1].map(|side| {
                let sample = |random: &mut _| self.shape.end(side, edges.len(), vertices, random);
                choices.number(Kind::Value, vertices - 1, sample)
            });
            if from == to && !rules.allows_loops {
                to = (to + 1) % vertices;
            }
            let mut edge = [from, to];
            if !rules.allows_repeats {
                let wanted = rules.number_of(edge);
                let free =
                    taken.first_free(0, wanted, Interval { low: 0, high: pairs as i128 - 1 })?;
                taken.take(0, free);
                edge = if free == wanted { edge } else { rules.pair(free) };
            }
            edges.push(edge);
            if choices.is_abandoned() {
                return None;
            }
        }
        match self.listing {
            Listing::Shuffled | Listing::FromRoot => {}
            Listing::ChildFirst => edges.iter_mut().for_each(|edge| edge.reverse()),
            Listing::FromLeaves => edges.reverse(),
            Listing::RootLast => edges.iter_mut().flatten().for_each(|it| *it = vertices - 1 - *it),
        }
        Some(edges)
    }

    fn tree(self, vertices: usize, choices: &mut impl Choices) -> Vec<Edge> {
        let mut labels = vec![0];
        let mut edges: Vec<Edge> = Vec::new();
        for child in 1..vertices {
            let sample = |random: &mut _| self.shape.parent(child, vertices, random);
            let parent = choices.number(Kind::Parent, child - 1, sample);
            let mut shuffling = |most: usize| {
                let is_shuffled = self.listing == Listing::Shuffled;
                let sample = |it: &mut Random| if is_shuffled { it.index(most + 1) } else { 0 };
                choices.number(Kind::Value, most, sample)
            };
            labels.push(child);
            labels.swap(child, child - shuffling(child));
            edges.push(if shuffling(1) == 1 { [child, parent] } else { [parent, child] });
            edges.swap(child - 1, child - 1 - shuffling(child - 1));
        }
        edges.iter().map(|edge| edge.map(|vertex| labels[vertex])).collect()
    }
}
