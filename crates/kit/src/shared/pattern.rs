//! The ways in which the values of one variable are chosen.

use super::Interval;
use super::numbers::{is_prime, with_many_divisors};
use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    Lowest,
    Highest,
    Middle,
    Rising,
    Falling,
    /// Rising to the middle of the sequence, and then falling.
    Peak,
    Valley,
    /// Rising again and again, each time over this many values.
    Cycle(u16),
    /// The first level, but at these places the second.
    Two(Level, Level, Places),
    /// This many values, which are random but repeat.
    Few(u8),
    /// Up to this far from zero, or from the end that is nearest to it.
    Tiny(u8),
    /// The same, with more negative values than positive ones.
    Negative(u8),
    NearHighest(u8),
    /// It takes the longest to factor.
    LargestPrime,
    ManyDivisors,
    NearEnds,
    AnyScale,
    /// Multiples and powers of ten, powers of two, and their neighbours.
    Round,
    /// Values of the problem's cases, and runs of them.
    Seen,
    /// Each value repeats the one before it, now and then.
    Runs,
    /// The second half mirrors the first.
    Mirrored,
    /// The values of an earlier variable, in their order.
    Echo,
    /// Another pattern for each value.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Lowest,
    Middle,
    Highest,
    /// This far above the lowest, as a kind of query or a letter is.
    Above(u8),
    /// Another one each time.
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Places {
    First,
    /// So many, at equal distances.
    Spread(u8),
    Last,
    SecondHalf,
    EveryOther,
    OneIn(u16),
}

/// Where in its sequence a value stands.
#[derive(Clone, Copy)]
pub struct Spot {
    /// From zero.
    pub index: usize,
    pub len: usize,
    /// Differs between sequences that should not be in step, such as the rows of a grid.
    pub phase: usize,
    /// The same for all values of one variable in one input.
    pub salt: u64,
}

impl Level {
    fn any(random: &mut Random) -> Self {
        let above = Self::Above(random.pick(&[1, 1, 2, 3]));
        let other = random.pick(&[Self::Middle, Self::Random, above]);
        random.pick(&[Self::Lowest, Self::Highest, other])
    }

    fn choose(self, Interval { low, high }: Interval, random: &mut Random) -> i128 {
        match self {
            Self::Lowest => low,
            Self::Middle => low + (high - low) / 2,
            Self::Highest => high,
            Self::Above(distance) => high.min(low + i128::from(distance)),
            Self::Random => random.between(low, high),
        }
    }
}

impl Places {
    fn any(random: &mut Random) -> Self {
        use Places::*;
        let rare = OneIn(random.pick(&[3, 10, 30, 100, 1000]));
        let spread = Spread(random.pick(&[1, 1, 2, 5, 20]));
        random.pick(&[First, Last, SecondHalf, SecondHalf, EveryOther, rare, spread])
    }

    fn include(self, spot: Spot, random: &mut Random) -> bool {
        match self {
            Self::First => spot.index == 0,
            Self::Spread(count) => {
                let distance = spot.len / (usize::from(count) + 1) + 1;
                spot.index % distance == distance - 1
            }
            Self::Last => spot.index + 1 == spot.len,
            Self::SecondHalf => spot.index >= spot.len / 2,
            Self::EveryOther => (spot.index + spot.phase) % 2 == 1,
            Self::OneIn(count) => random.one_in(count.into()),
        }
    }
}

impl Pattern {
    pub const ALTERNATING: Self = Self::Two(Level::Lowest, Level::Highest, Places::EveryOther);

    /// Always the value that is this far above the lowest.
    pub const fn only(distance: u8) -> Self {
        Self::Two(Level::Above(distance), Level::Above(distance), Places::First)
    }

    pub fn any_plain(random: &mut Random) -> Self {
        random.pick(&[Self::Uniform, Self::Lowest, Self::Highest, Self::Rising, Self::Falling])
    }

    fn any_two(random: &mut Random) -> Self {
        let usual = Level::any(random);
        let mut other = Level::any(random);
        while other == usual {
            other = Level::any(random);
        }
        Self::Two(usual, other, Places::any(random))
    }

    /// A pattern of two levels changes in one part, and any other is replaced.
    pub fn varied(self, random: &mut Random) -> Self {
        match (self, random.index(4)) {
            (Self::Two(_, other, places), 0) => Self::Two(Level::any(random), other, places),
            (Self::Two(usual, _, places), 1) => Self::Two(usual, Level::any(random), places),
            (Self::Two(usual, other, _), 2) => Self::Two(usual, other, Places::any(random)),
            _ => Self::any_extreme(random),
        }
    }

    /// For a large input, where regular values cost a solution the most.
    pub fn any_extreme(random: &mut Random) -> Self {
        use Pattern::*;
        let (cycle, few) = (Cycle(random.pick(&[3, 10, 300])), Few(random.pick(&[1, 2, 3, 30])));
        match random.index(8) {
            0..=2 => Self::any_plain(random),
            3..=5 => Self::any_two(random),
            6 => random.pick(&[Middle, Peak, Valley, cycle, few, Seen, Runs, Mirrored, Echo, Echo]),
            _ => random.pick(&[LargestPrime, ManyDivisors, AnyScale, Round, NearEnds, Echo, Seen]),
        }
    }

    /// For a stress test, where small and special values find the most faults.
    pub fn any(random: &mut Random) -> Self {
        let width = random.pick(&[1, 1, 2, 2, 3, 4, 6, 10, 20, 100]);
        match random.index(32) {
            0..=8 => Self::Tiny(width),
            9 => Self::Negative(width),
            10 => Self::NearHighest(width),
            11 | 12 => Self::NearEnds,
            13..=15 => Self::AnyScale,
            16 | 17 => Self::Round,
            18 | 19 => Self::Seen,
            20 => Self::Few(random.pick(&[1, 2, 3])),
            21..=24 => Self::Mixed,
            25..=27 => Self::Uniform,
            28 => Self::any_two(random),
            _ => random.pick(&[
                Self::Lowest,
                Self::Highest,
                Self::Highest,
                Self::Rising,
                Self::Falling,
                Self::ALTERNATING,
                Self::Echo,
                Self::Peak,
                Self::Runs,
                Self::Runs,
                Self::Mirrored,
            ]),
        }
    }

    /// The patterns that look at other values give a uniform one here.
    pub fn choose(self, range: Interval, spot: Spot, random: &mut Random) -> i128 {
        let Interval { low, high } = range;
        let last = spot.len as i128 - 1;
        // With fewer values than steps, each value gets as many steps as the others.
        let along = |step: i128, last: i128| match high - low {
            span if span < last => (span + 1) * step / (last + 1),
            span => span * step / last.max(1),
        };
        let (index, from_middle) = (spot.index as i128, (2 * spot.index as i128 - last).abs());
        let origin = || 0.clamp(low, high);
        let mut within = |from: i128, to: i128| random.between(from.max(low), to.min(high));
        match self {
            Self::Uniform | Self::Seen | Self::Runs | Self::Mirrored | Self::Echo => {
                random.between(low, high)
            }
            Self::Lowest => low,
            Self::Highest => high,
            Self::LargestPrime => {
                (low.max(2)..=high).rev().find(|&it| is_prime(it as u64)).unwrap_or(high)
            }
            Self::ManyDivisors => with_many_divisors(high).max(low),
            Self::Middle => low + (high - low) / 2,
            Self::Rising | Self::Peak if last == 0 => high,
            Self::Falling if last == 0 => low + (high - low) / 2,
            Self::Rising => low + along(index, last),
            Self::Falling => high - along(index, last),
            Self::Peak => high - along(from_middle, last),
            Self::Valley => low + along(from_middle, last),
            Self::Cycle(period) => {
                let period = i128::from(period).min(high - low + 1);
                low + along(index % period, period - 1)
            }
            Self::Two(usual, other, places) => {
                if places.include(spot, random) { other } else { usual }.choose(range, random)
            }
            Self::Few(count) => {
                Random::new(spot.salt, random.index(count.into()) as u64).between(low, high)
            }
            Self::Tiny(width) => within(origin() - i128::from(width), origin() + i128::from(width)),
            Self::Negative(width) => within(origin() - 2 * i128::from(width), origin() + 1),
            Self::NearHighest(width) => within(high - i128::from(width), high),
            Self::NearEnds => {
                let step = random.pick(&[0, 0, 0, 1, 1, 2]);
                random
                    .pick(&[low + step, high - step, low + step, high - step, origin()])
                    .clamp(low, high)
            }
            Self::AnyScale => on_either_side(range, random, Random::of_any_scale),
            Self::Round => on_either_side(range, random, round),
            Self::Mixed => Self::any(random).choose(range, spot, random),
        }
    }
}

/// `distance` is given the room on the side of zero that was chosen.
fn on_either_side(
    range: Interval,
    random: &mut Random,
    distance: fn(&mut Random, i128) -> i128,
) -> i128 {
    let is_negative = range.high <= 0 || (range.low < 0 && random.one_in(2));
    let (sign, near, far) =
        if is_negative { (-1, -range.high, -range.low) } else { (1, range.low, range.high) };
    let found = distance(random, far);
    sign * if found < near {
        near + distance(random, far - near).min(far - near)
    } else {
        found.min(far)
    }
}

fn round(random: &mut Random, most: i128) -> i128 {
    let scale = random.of_any_scale(most).max(1);
    let power_of_ten = 10i128.pow(scale.ilog10());
    let round = match random.index(8) {
        0..=2 => 1 << scale.ilog2(),
        3 => random.pick(&[1 << 31, 1 << 32, 998_244_353, 1_000_000_007]).min(most),
        4 | 5 => power_of_ten,
        6 => scale.isqrt().pow(2),
        _ => scale / power_of_ten * power_of_ten,
    };
    (round + random.pick(&[0, 0, -1, 1])).max(0)
}
