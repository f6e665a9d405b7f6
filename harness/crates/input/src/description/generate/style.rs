//! What one input is to look like: its sizes, its values and its graphs.

use super::pattern::Pattern;
use super::random::Random;
use crate::description::model::{Description, End, Var};

/// Inputs of the smallest sizes, with each value at one end of its range.
const CORNERS: u64 = 16;
/// The most that a size can be above its lower bound, with how often a stress test takes that.
const SIZE_CAPS: [(i128, usize); 7] =
    [(2, 10), (4, 22), (7, 16), (12, 6), (30, 5), (120, 3), (1000, 2)];
/// A stress test allows one more of the caps after this many inputs.
const INPUTS_PER_CAP: u64 = 12;

#[derive(Clone)]
pub struct Style {
    pub(super) sizes: Sizes,
    /// For each variable.
    pub(super) patterns: Vec<Pattern>,
    /// For each variable, how often its largest size is halved so that an input can be made.
    pub(super) halvings: Vec<u32>,
    pub(super) graph: GraphShape,
    /// The one kind of line that each repeat takes, if it can.
    pub(super) kind: Option<usize>,
    pub(super) seed: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// At most this much above the lower bound.
    Small(i128),
    Largest(Split),
}

/// How sizes share a common bound, as the tests of an input or the sides of a grid do.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    /// One test, and a square grid.
    Usual,
    FirstLargest,
    FirstSmallest,
    Even,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GraphShape {
    Random,
    /// With the vertices in order along it.
    Path,
    ShuffledPath,
    Star,
    Binary,
    /// A path of half the vertices, with the others at its end.
    Broom,
}

const GRAPH_SHAPES: [(&str, GraphShape); 5] = [
    ("path", GraphShape::Path),
    ("shuffled-path", GraphShape::ShuffledPath),
    ("star", GraphShape::Star),
    ("binary-tree", GraphShape::Binary),
    ("broom", GraphShape::Broom),
];

/// An extreme input.
#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub style: Style,
}

impl Style {
    fn alike(
        description: &Description,
        sizes: Sizes,
        seed: u64,
        pattern: impl FnMut(&Var) -> Pattern,
    ) -> Self {
        let patterns = description.vars.iter().map(pattern).collect();
        let halvings = vec![0; description.vars.len()];
        Self { sizes, patterns, halvings, graph: GraphShape::Random, kind: None, seed }
    }

    pub fn smallest(description: &Description) -> Self {
        Self::alike(description, Sizes::Small(0), 0, |_| Pattern::Tiny(0))
    }

    pub fn largest(description: &Description, seed: u64) -> Self {
        Self::alike(description, Sizes::Largest(Split::Usual), seed, |_| Pattern::Uniform)
    }

    /// Small enough to read, and varied enough to show the format.
    pub fn example(description: &Description, seed: u64) -> Self {
        Self::alike(description, Sizes::Small(4), seed, |_| Pattern::Tiny(8))
    }

    /// For input `index` of a stress test.
    pub fn of_case(description: &Description, seed: u64, index: u64) -> Self {
        let random = &mut Random::new(seed, index);
        let allowed = SIZE_CAPS.iter().take(2 + (index / INPUTS_PER_CAP).min(99) as usize);
        let caps: Vec<i128> =
            allowed.flat_map(|&(cap, weight)| std::iter::repeat_n(cap, weight)).collect();
        let sizes = Sizes::Small(random.pick(&caps));
        // Values of different variables must often meet.
        let shared = random.one_in(2).then(|| Pattern::any(random));
        let seed = random.next();
        let style = Self::alike(description, sizes, seed, |_| {
            shared.unwrap_or_else(|| Pattern::any(random))
        });
        let graph =
            if random.one_in(2) { GraphShape::Random } else { random.pick(&GRAPH_SHAPES).1 };
        Self { graph, kind: random.one_in(12).then(|| random.index(4)), ..style }
    }

    pub fn is_large(&self) -> bool {
        matches!(self.sizes, Sizes::Largest(_))
    }

    /// With one thing changed.
    pub fn varied(&self, step: u64) -> Self {
        let random = &mut Random::new(self.seed, step);
        let mut varied = Self { seed: random.next(), ..self.clone() };
        match random.index(8) {
            0 => varied.graph = random.pick(&GRAPH_SHAPES).1,
            1 => varied.kind = random.one_in(2).then(|| random.index(4)),
            2 => {
                varied.sizes = Sizes::Largest(random.pick(&[
                    Split::FirstLargest,
                    Split::FirstSmallest,
                    Split::Even,
                ]))
            }
            _ => varied.patterns[random.index(self.patterns.len())] = Pattern::any(random),
        }
        varied
    }
}

/// The smallest inputs first, and then the largest.
pub fn shapes(description: &Description, seed: u64) -> Vec<Shape> {
    let mut list = ShapeList { description, seed, shapes: Vec::new() };
    list.add_smallest();
    if description.vars.iter().any(|var| var.links.is_size || var.is_row() || var.depth() > 0) {
        list.add_value_shapes();
        list.add_structure_shapes();
    }
    list.shapes
}

struct ShapeList<'a> {
    description: &'a Description,
    seed: u64,
    shapes: Vec<Shape>,
}

impl ShapeList<'_> {
    fn add(
        &mut self,
        name: &str,
        sizes: Sizes,
        pattern: impl FnMut(&Var) -> Pattern,
    ) -> &mut Style {
        let seed = Random::new(self.seed, self.shapes.len() as u64).next();
        let style = Style::alike(self.description, sizes, seed, pattern);
        self.shapes.push(Shape { name: name.to_owned(), style });
        let last = self.shapes.len() - 1;
        &mut self.shapes[last].style
    }

    fn add_largest(&mut self, name: &str, pattern: impl FnMut(&Var) -> Pattern) -> &mut Style {
        self.add(name, Sizes::Largest(Split::Usual), pattern)
    }

    fn has(&self, is_wanted: impl Fn(&Var) -> bool) -> bool {
        self.description.vars.iter().any(is_wanted)
    }

    fn add_smallest(&mut self) {
        self.add("smallest", Sizes::Small(0), |_| Pattern::Lowest);
        self.add("smallest-high", Sizes::Small(0), |_| Pattern::Highest);
        self.add("small-high", Sizes::Small(3), |_| Pattern::Highest);
        self.add("primes", Sizes::Small(3), |_| Pattern::LargestPrime);
        let random = &mut Random::new(self.seed, u64::MAX);
        for corner in 1..=CORNERS {
            let ends = [Pattern::Lowest, Pattern::Highest, Pattern::NearEnds, Pattern::Tiny(1)];
            let sizes = Sizes::Small((corner % 4).into());
            self.add(&format!("corner-{corner}"), sizes, |_| random.pick(&ends));
        }
    }

    fn add_value_shapes(&mut self) {
        for (name, pattern) in [
            ("random", Pattern::Uniform),
            ("sorted", Pattern::Rising),
            ("reversed", Pattern::Falling),
            ("equal", Pattern::Few(1)),
            ("alternating", Pattern::Alternating),
            ("lowest", Pattern::Lowest),
            ("highest", Pattern::Highest),
        ] {
            self.add_largest(name, |_| pattern);
        }
        let is_single =
            |var: &Var| !var.is_row() && var.path.iter().all(|&it| self.repeats_tests(it));
        if self.has(|var| is_single(var) && !var.links.is_size && !var.links.bounds.is_point()) {
            let patterns = |single, other| {
                Vec::from_iter(
                    self.description
                        .vars
                        .iter()
                        .map(|var| if is_single(var) { single } else { other }),
                )
            };
            let low_lists = patterns(Pattern::Highest, Pattern::Lowest);
            let high_lists = patterns(Pattern::Lowest, Pattern::Highest);
            self.add_largest("low-lists", |_| Pattern::Uniform).patterns = low_lists;
            self.add_largest("high-lists", |_| Pattern::Uniform).patterns = high_lists;
        }
    }

    /// Whether the repeat has sizes of its own.
    fn repeats_tests(&self, repeat: usize) -> bool {
        let mut members =
            self.description.repeats[repeat].members.iter().map(|&it| &self.description.vars[it]);
        members.any(|var| var.links.is_size && var.is_printed())
    }

    fn add_structure_shapes(&mut self) {
        let description = self.description;
        let widest = |var: &Var| match var.links.range_end {
            Some(End::Lower) => Pattern::Lowest,
            Some(End::Upper) => Pattern::Highest,
            None => Pattern::Uniform,
        };
        if self.has(|var| var.links.range_end == Some(End::Lower)) {
            self.add_largest("wide-ranges", widest);
        }
        // For the parents of a rooted tree, this is a binary tree.
        if self.has(Var::depends_on_position) {
            self.add_largest("middle", |_| Pattern::Middle);
        }
        if self.has(|var| var.is_word()) {
            self.add_largest("palindromes", |_| Pattern::Mirrored);
        }
        if description.repeats.iter().any(|repeat| repeat.edges.is_some()) {
            for (name, graph) in GRAPH_SHAPES {
                self.add_largest(name, |_| Pattern::Uniform).graph = graph;
            }
            self.add_largest("heavy-path", |_| Pattern::Highest).graph = GraphShape::Path;
        }
        let kinds = description.repeats.iter().map(|repeat| repeat.bodies.len()).max().unwrap_or(0);
        for kind in (0..kinds).filter(|_| kinds > 1) {
            self.add_largest(&format!("only-kind-{}", kind + 1), widest).kind = Some(kind);
        }
        if self.has(|var| var.links.counts_tests) {
            self.add("most-tests", Sizes::Largest(Split::FirstLargest), |_| Pattern::Uniform);
            self.add("most-tests-highest", Sizes::Largest(Split::FirstLargest), |_| {
                Pattern::Highest
            });
            self.add("middle-tests", Sizes::Largest(Split::Even), |_| Pattern::Uniform);
        }
        if self.has(|var| var.links.competes) {
            self.add("first-size-largest", Sizes::Largest(Split::FirstLargest), |_| {
                Pattern::Uniform
            });
            self.add("first-size-smallest", Sizes::Largest(Split::FirstSmallest), |_| {
                Pattern::Uniform
            });
        }
    }
}
