//! The extreme inputs that are always tried, since they also find crashes that take no time.

use super::fill::{Fill, Window};
use super::graph::{Graph, Listing, Shape};
use super::pattern::{Level, Pattern, Places};
use super::random::Random;

/// The name of the largest input with random values.
pub const RANDOM: &str = "random";

pub const FILLS: [(&str, Fill); 9] = [
    (RANDOM, Fill::of(Pattern::Uniform)),
    ("sorted", Fill::of(Pattern::Rising)),
    ("reversed", Fill::of(Pattern::Falling)),
    ("equal", Fill::of(Pattern::Few(1))),
    ("alternating", Fill::of(Pattern::ALTERNATING)),
    ("lowest", Fill::of(Pattern::Lowest)),
    ("highest", Fill::of(Pattern::Highest)),
    ("consecutive", Fill { pattern: Pattern::Rising, window: Window::CROWDED }),
    ("last-highest", Fill::of(Pattern::Two(Level::Lowest, Level::Highest, Places::Last))),
];

pub const GRAPHS: [(&str, Graph); 5] = [
    ("path", Graph::plain(Shape::Path)),
    ("shuffled-path", Graph { shape: Shape::Path, listing: Listing::Shuffled }),
    ("star", Graph::plain(Shape::Star)),
    ("binary-tree", Graph::plain(Shape::Binary)),
    ("broom", Graph::plain(Shape::Broom)),
];

/// A Rust generator is asked for each of so many kinds of query alone.
const KINDS: u8 = 3;

/// An extreme input of a Rust generator, whose variables are unknown and so are all alike.
#[derive(Clone, Copy)]
pub struct Extreme {
    pub sizes: Sizes,
    pub fill: Fill,
    pub graph: Graph,
    /// If set, each choice among a few takes this one.
    pub only_kind: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    Smallest,
    Largest,
    /// The first size is one, as the count of tests may be.
    OneTest,
}

impl Extreme {
    const RANDOM: Self =
        Self { sizes: Sizes::Largest, fill: FILLS[0].1, graph: Graph::RANDOM, only_kind: None };

    /// With their names. The small ones come first.
    pub fn list() -> Vec<(String, Self)> {
        let smallest = |it| Self { sizes: Sizes::Smallest, fill: Fill::of(it), ..Self::RANDOM };
        let mut list = vec![
            ("smallest".into(), smallest(Pattern::Lowest)),
            ("smallest-high".into(), smallest(Pattern::Highest)),
        ];
        list.extend(FILLS.map(|(name, fill)| (name.into(), Self { fill, ..Self::RANDOM })));
        list.extend(GRAPHS.map(|(name, graph)| (name.into(), Self { graph, ..Self::RANDOM })));
        list.push(("one-test".into(), Self { sizes: Sizes::OneTest, ..Self::RANDOM }));
        list.extend((0..KINDS).map(|kind| {
            (format!("only-kind-{}", kind + 1), Self { only_kind: Some(kind), ..Self::RANDOM })
        }));
        list
    }

    /// Those of the list, and after them random ones.
    pub fn numbered(seed: u64, number: u64) -> Self {
        let random = &mut Random::new(seed, number);
        Self::list().get(number as usize).map_or_else(
            || Self {
                sizes: random.pick(&[Sizes::Largest, Sizes::Largest, Sizes::OneTest]),
                fill: Fill::any_extreme(random),
                graph: Graph::any_extreme(random),
                only_kind: random.one_in(4).then(|| random.index(KINDS.into()) as u8),
            },
            |(_, listed)| *listed,
        )
    }
}
