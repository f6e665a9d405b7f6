//! What one input is to look like: its sizes, its values and its graphs.

use crate::description::model::{Description, Domain, Var, VarId};
use crate::shared::fill::{Extent, Fill, Window};
use crate::shared::graph::{Graph, Listing, Shape};
use crate::shared::pattern::Pattern;
use crate::shared::random::Random;

/// The most that a size can be above its lower bound, with how often a stress test takes that.
const SIZE_CAPS: [(i128, usize); 7] =
    [(2, 10), (4, 22), (7, 16), (12, 6), (30, 5), (120, 3), (1000, 2)];
/// A stress test allows one more of the caps after this many inputs.
const INPUTS_PER_CAP: u64 = 12;
/// How often the bounds of the sizes can be halved.
pub const MOST_HALVINGS: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Style {
    pub(super) sizes: Sizes,
    /// For each variable. Only a size of a large input has a use for its claim.
    pub(super) claims: Vec<Claim>,
    pub(super) fills: Vec<Fill>,
    pub(super) sharing: Sharing,
    pub(super) graph: Graph,
    /// How often the bounds of the sizes are halved.
    pub(super) halvings: usize,
    /// It is one of many, so little is done to make it work.
    pub(super) is_tentative: bool,
    pub(super) seed: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// At most this much above the lower bound.
    Small(i128),
    Large,
}

/// How much a size takes of what its bounds and the earlier values leave it.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Part(Extent),
    /// As much as the later sizes with the same bound can get too, as in a square grid.
    Fair,
    /// What is left when those later sizes are as large as they can be.
    Rest,
}

/// How the blocks of a repeat share a bound on their total.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Even,
    /// Each takes all that it can, so a few are huge and the others are tiny.
    Greedy,
    /// They take 1, 2, 3 and so on, so that no two are alike.
    Rising,
    /// Each takes up to twice the even share.
    Random,
}

impl Claim {
    pub const ALL: Self = Self::Part(Extent::Whole);
    pub const ONE: Self = Self::Part(Extent::Count(1));

    fn usual(var: &Var) -> Self {
        match &var.links {
            links if links.counts_tests => Self::Rest,
            links if links.competes => Self::Fair,
            _ => Self::ALL,
        }
    }

    fn any(var: &Var, random: &mut Random) -> Self {
        let has_rivals = var.links.counts_tests || var.links.competes;
        match random.index(4) {
            0 if has_rivals => random.pick(&[Self::Fair, Self::Rest]),
            0 | 1 => Self::ALL,
            _ => Self::Part(Extent::any(random)),
        }
    }
}

/// One thing about an input that can be changed.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    Size(VarId),
    Values(VarId),
    Graph,
    Sharing,
}

impl Description {
    pub(super) fn features(&self) -> Vec<Feature> {
        let of_var = |(id, var): (VarId, &Var)| match var.domain {
            _ if var.is_free_size() => Some(Feature::Size(id)),
            Domain::Vertex => Some(Feature::Graph),
            _ if var.links.is_size || var.links.bounds.is_point() => None,
            _ => (var.is_printed || self.is_kind(id)).then_some(Feature::Values(id)),
        };
        let has_total = self.vars.iter().any(|var| var.links.is_budgeted);
        let of_vars = self.vars.iter().enumerate().filter_map(of_var);
        of_vars.chain(has_total.then_some(Feature::Sharing)).collect()
    }

    /// It is the number of the body that a pass through a repeat takes.
    pub(super) fn is_kind(&self, var: VarId) -> bool {
        self.repeats.iter().any(|repeat| repeat.kind == Some(var))
    }
}

impl Style {
    /// The kinds of line are random.
    pub(super) fn new(
        description: &Description,
        sizes: Sizes,
        seed: u64,
        mut fill: impl FnMut(&Var) -> Fill,
    ) -> Self {
        let fill = |(id, var)| match description.is_kind(id) {
            true => Fill::of(Pattern::Uniform),
            false => fill(var),
        };
        Self {
            sizes,
            claims: description.vars.iter().map(Claim::usual).collect(),
            fills: description.vars.iter().enumerate().map(fill).collect(),
            sharing: Sharing::Even,
            graph: Graph::RANDOM,
            halvings: 0,
            is_tentative: false,
            seed,
        }
    }

    pub fn smallest(description: &Description) -> Self {
        Self::new(description, Sizes::Small(0), 0, |_| Fill::of(Pattern::Tiny(0)))
    }

    pub fn largest(description: &Description, seed: u64) -> Self {
        Self::new(description, Sizes::Large, seed, |_| Fill::of(Pattern::Uniform))
    }

    /// Small enough to read, and varied enough to show the format.
    pub fn example(description: &Description, seed: u64) -> Self {
        Self::new(description, Sizes::Small(4), seed, |_| Fill::of(Pattern::Tiny(8)))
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
        let seed = random.bits();
        let mut style = Self::new(description, sizes, seed, |_| {
            Fill::of(shared.unwrap_or_else(|| Pattern::any(random)))
        });
        let listing = random.pick(&[Listing::Shuffled, Listing::Shuffled, Listing::FromRoot]);
        style.graph = Graph { shape: Shape::any(random), listing };
        if random.one_in(12) {
            style.set_kinds(description, Pattern::only(random.index(4) as u8));
        }
        style
    }

    /// A large input, with any pattern for each variable.
    pub fn any_large(description: &Description, random: &mut Random) -> Self {
        let mut style = Self { is_tentative: true, ..Self::largest(description, random.bits()) };
        // The plain patterns are so few that their combinations can all come up.
        let is_plain = random.one_in(2);
        let any_fill = |random: &mut Random| match is_plain {
            true => Fill::of(Pattern::any_plain(random)),
            false => Fill::any_extreme(random),
        };
        let shared = random.one_in(5).then(|| Fill::any_extreme(random));
        for feature in description.features() {
            match feature {
                Feature::Size(_) if !random.one_in(3) => {}
                Feature::Values(var) => {
                    style.fills[var] = shared.unwrap_or_else(|| any_fill(random))
                }
                _ => style.change(description, feature, random),
            }
        }
        style
    }

    /// With one feature changed, or a few.
    pub fn varied(&self, description: &Description, random: &mut Random) -> Self {
        let mut varied = Self { seed: random.bits(), is_tentative: true, ..self.clone() };
        let features = description.features();
        for _ in 0..random.pick(&[1, 1, 2, 3]).min(features.len()) {
            varied.change(description, random.pick(&features), random);
        }
        varied
    }

    fn change(&mut self, description: &Description, feature: Feature, random: &mut Random) {
        match feature {
            Feature::Size(var) => self.claims[var] = Claim::any(&description.vars[var], random),
            Feature::Values(var) => match random.index(4) {
                0 => self.fills[var].window = Window::any(random),
                1 | 2 => self.fills[var].pattern = self.fills[var].pattern.varied(random),
                _ => self.fills[var] = Fill::any_extreme(random),
            },
            Feature::Graph => self.graph = Graph::any_extreme(random),
            Feature::Sharing => {
                self.sharing =
                    random.pick(&[Sharing::Even, Sharing::Greedy, Sharing::Rising, Sharing::Random])
            }
        }
    }

    pub(super) fn set_kinds(&mut self, description: &Description, pattern: Pattern) {
        for kind in description.repeats.iter().filter_map(|repeat| repeat.kind) {
            self.fills[kind] = Fill::of(pattern);
        }
    }

    /// With the bounds of its sizes halved so many times.
    pub fn halved(&self, halvings: usize) -> Self {
        Self { halvings, is_tentative: true, ..self.clone() }
    }

    pub fn is_large(&self) -> bool {
        self.sizes == Sizes::Large
    }
}
