//! The extreme inputs that follow from a description.

use super::style::{Claim, Feature, Sharing, Sizes, Style};
use crate::description::model::{Description, End, Var, VarId};
use crate::shared::extreme::{FILLS, GRAPHS};
use crate::shared::fill::{Anchor, Extent, Fill, Width, Window};
use crate::shared::graph::{self, Graph};
use crate::shared::pattern::{Level, Pattern, Places};
use crate::shared::random::Random;

/// Inputs of the smallest sizes, with each value at one end of its range.
const CORNERS: u64 = 16;

/// An extreme input.
#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub style: Style,
}

struct ShapeList<'a> {
    description: &'a Description,
    seed: u64,
    shapes: Vec<Shape>,
}

pub fn smallest(description: &Description, seed: u64) -> Vec<Shape> {
    let mut list = ShapeList::new(description, seed);
    list.add("smallest", Sizes::Small(0), |_| Fill::of(Pattern::Lowest));
    list.add("smallest-high", Sizes::Small(0), |_| Fill::of(Pattern::Highest));
    list.add("small-high", Sizes::Small(3), |_| Fill::of(Pattern::Highest));
    list.add("primes", Sizes::Small(3), |_| Fill::of(Pattern::LargestPrime));
    let random = &mut Random::new(seed, u64::MAX);
    for corner in 1..=CORNERS {
        let ends = [Pattern::Lowest, Pattern::Highest, Pattern::NearEnds, Pattern::Tiny(1)];
        let sizes = Sizes::Small((corner % 4).into());
        list.add(&format!("corner-{corner}"), sizes, |_| Fill::of(random.pick(&ends)));
    }
    list.shapes
}

/// Those that are always tried at full size. The first is the random one.
pub fn largest(description: &Description, seed: u64) -> Vec<Shape> {
    let mut list = ShapeList::new(description, seed);
    for (name, fill) in FILLS {
        list.add(name, Sizes::Large, |_| fill);
    }
    list.add_opposite_ends();
    list.add_structures();
    list.add_shared_bounds();
    list.shapes
}

/// Ways in which a size may reach its bound, the likeliest first.
pub fn reaching(description: &Description, size: VarId, seed: u64) -> Vec<Shape> {
    let mut list = ShapeList::new(description, seed);
    let needed = description.with_bounds([size].into());
    let is_rival = |id: VarId| {
        let links = &description.vars[id].links;
        !needed.contains(&id) && (links.shares_bound || links.counts_tests)
    };
    let giving_way: [&dyn Fn(VarId) -> bool; 3] = [&is_rival, &|id| id != size, &|_| false];
    let name = description.vars[size].name.replace('(', "-").replace(')', "");
    for gives_way in giving_way {
        for pattern in [Pattern::Uniform, Pattern::Lowest, Pattern::Highest] {
            let style = list.add_large(&format!("largest-{name}"), |_| pattern);
            let claim = |id| if gives_way(id) { Claim::ONE } else { Claim::ALL };
            style.claims = (0..description.vars.len()).map(claim).collect();
            (style.sharing, style.is_tentative) = (Sharing::Greedy, true);
        }
    }
    list.shapes
}

/// Where a search starts: a pattern for all variables, or a change to one of them.
pub fn candidates(description: &Description, seed: u64) -> Vec<Style> {
    use Level::{Highest, Lowest, Middle};
    let mut list = ShapeList::new(description, seed);
    let narrow = Window::At(Anchor::Zero, Width::OfRange(Extent::Power(50)));
    for window in [Window::CROWDED, narrow] {
        for pattern in [Pattern::Uniform, Pattern::Falling, Pattern::Highest] {
            list.add("", Sizes::Large, |_| Fill { pattern, window });
        }
    }
    for places in [Places::First, Places::Last, Places::SecondHalf, Places::OneIn(30)] {
        list.add_large("", |_| Pattern::Two(Lowest, Highest, places));
        list.add_large("", |_| Pattern::Two(Highest, Lowest, places));
        list.add("", Sizes::Large, |_| Fill {
            pattern: Pattern::Two(Highest, Middle, places),
            window: Window::CROWDED,
        });
    }
    for pattern in [Pattern::Peak, Pattern::LargestPrime, Pattern::ManyDivisors, Pattern::Seen] {
        list.add_large("", |_| pattern);
    }
    let few = Window::At(Anchor::Zero, Width::OfRange(Extent::Count(3)));
    let plain = [
        Fill::of(Pattern::Lowest),
        Fill::of(Pattern::Highest),
        Fill { pattern: Pattern::Uniform, window: few },
    ];
    for feature in description.features() {
        match feature {
            Feature::Size(size) => {
                for extent in [Extent::Percent(50), Extent::Power(50), Extent::Count(2)] {
                    list.add_large("", widest).claims[size] = Claim::Part(extent);
                }
                list.add_large("", |_| Pattern::Lowest).claims[size] =
                    Claim::Part(Extent::Percent(50));
            }
            Feature::Values(var) => {
                plain.iter().for_each(|&fill| list.add_large("", widest).fills[var] = fill)
            }
            Feature::Sharing => _ = list.add_claiming("", widest, counts_tests, Claim::Fair),
            Feature::Graph => {}
        }
    }
    list.shapes.into_iter().map(|shape| shape.style).collect()
}

fn counts_tests(var: &Var) -> bool {
    var.links.counts_tests
}

fn competes(var: &Var) -> bool {
    var.links.competes
}

fn widest(var: &Var) -> Pattern {
    match var.links.range_end {
        Some(End::Lower) => Pattern::Lowest,
        Some(End::Upper) => Pattern::Highest,
        None => Pattern::Uniform,
    }
}

impl<'a> ShapeList<'a> {
    fn new(description: &'a Description, seed: u64) -> Self {
        Self { description, seed, shapes: Vec::new() }
    }

    fn add(&mut self, name: &str, sizes: Sizes, fill: impl FnMut(&Var) -> Fill) -> &mut Style {
        let last = self.shapes.len();
        let style =
            Style::new(self.description, sizes, Random::new(self.seed, last as u64).bits(), fill);
        self.shapes.push(Shape { name: name.to_owned(), style });
        &mut self.shapes[last].style
    }

    fn add_large(&mut self, name: &str, pattern: impl Fn(&Var) -> Pattern) -> &mut Style {
        self.add(name, Sizes::Large, |var| Fill::of(pattern(var)))
    }

    fn has(&self, is_wanted: impl Fn(&Var) -> bool) -> bool {
        self.description.vars.iter().any(is_wanted)
    }

    /// The single values at one end of their ranges, and the lists at the other.
    fn add_opposite_ends(&mut self) {
        let description = self.description;
        let has_own_sizes = |&repeat: &usize| description.has_own_sizes(repeat);
        let is_single = |var: &Var| !var.is_row() && var.path.iter().all(has_own_sizes);
        if self.has(|var| is_single(var) && !var.links.is_size && !var.links.bounds.is_point()) {
            self.add_large("low-lists", |it| {
                if is_single(it) { Pattern::Highest } else { Pattern::Lowest }
            });
            self.add_large("high-lists", |it| {
                if is_single(it) { Pattern::Lowest } else { Pattern::Highest }
            });
        }
    }

    fn add_structures(&mut self) {
        let description = self.description;
        if self.has(|var| var.links.range_end == Some(End::Lower)) {
            self.add_large("wide-ranges", widest);
        }
        // For the parents of a rooted tree, this is a binary tree.
        if self.has(Var::depends_on_position) {
            self.add_large("middle", |_| Pattern::Middle);
        }
        if self.has(Var::is_word) {
            self.add_large("palindromes", |_| Pattern::Mirrored);
        }
        if description.repeats.iter().any(|repeat| repeat.edges.is_some()) {
            for (name, graph) in GRAPHS {
                self.add_large(name, |_| Pattern::Uniform).graph = graph;
            }
            self.add_large("heavy-path", |_| Pattern::Highest).graph =
                Graph::plain(graph::Shape::Path);
        }
        let kinds = description.repeats.iter().map(|repeat| repeat.bodies.len()).max().unwrap_or(0);
        for kind in (0..=u8::MAX).take(kinds).filter(|_| kinds > 1) {
            let name = format!("only-kind-{}", usize::from(kind) + 1);
            self.add_large(&name, widest).set_kinds(description, Pattern::only(kind));
        }
    }

    /// The sizes that are meant make this claim.
    fn add_claiming(
        &mut self,
        name: &str,
        pattern: fn(&Var) -> Pattern,
        is_meant: fn(&Var) -> bool,
        claim: Claim,
    ) -> &mut Style {
        let vars = &self.description.vars;
        let style = self.add_large(name, pattern);
        let meant = style.claims.iter_mut().zip(vars).filter(|(_, var)| is_meant(var));
        meant.for_each(|(own, _)| *own = claim);
        style
    }

    /// Each way to meet a bound that several sizes share.
    fn add_shared_bounds(&mut self) {
        let random = |_: &Var| Pattern::Uniform;
        if self.has(counts_tests) {
            self.add_claiming("most-tests", random, counts_tests, Claim::ALL);
            self.add_claiming("most-tests-highest", |_| Pattern::Highest, counts_tests, Claim::ALL);
            self.add_claiming("uneven-tests", random, counts_tests, Claim::ALL).sharing =
                Sharing::Greedy;
            self.add_claiming("rising-tests", random, counts_tests, Claim::Fair).sharing =
                Sharing::Rising;
        }
        if self.has(competes) {
            self.add_claiming("first-size-largest", random, competes, Claim::ALL);
            self.add_claiming("first-size-smallest", random, competes, Claim::Rest);
        }
    }
}
