//! The ways in which the values of one variable are chosen.

use super::random::Random;
use crate::description::interval::{Interval, is_prime};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Uniform,
    Lowest,
    Highest,
    Middle,
    Rising,
    Falling,
    Alternating,
    /// Rising to the middle of the sequence, and then falling.
    Peak,
    /// This many values, which are random but repeat.
    Few(u8),
    /// Up to this far from zero, or from the end that is nearest to it.
    Tiny(u8),
    /// The same, with more negative values than positive ones.
    Negative(u8),
    NearHighest(u8),
    /// It takes the longest to factor.
    LargestPrime,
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
    /// Another pattern for each value.
    Mixed,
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

impl Pattern {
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
            _ => random.pick(&[
                Self::Lowest,
                Self::Highest,
                Self::Highest,
                Self::Rising,
                Self::Falling,
                Self::Alternating,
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
        let along = |step: i128| (high - low) * step / last.max(1);
        let origin = || 0.clamp(low, high);
        let mut within = |from: i128, to: i128| random.between(from.max(low), to.min(high));
        match self {
            Self::Uniform | Self::Seen | Self::Runs | Self::Mirrored => random.between(low, high),
            Self::Lowest => low,
            Self::Highest => high,
            Self::LargestPrime => {
                (low.max(2)..=high).rev().find(|&it| is_prime(it)).unwrap_or(high)
            }
            Self::Middle => low + (high - low) / 2,
            Self::Rising | Self::Peak if last == 0 => high,
            Self::Falling if last == 0 => low + (high - low) / 2,
            Self::Rising => low + along(spot.index as i128),
            Self::Falling => high - along(spot.index as i128),
            Self::Peak => high - along((2 * spot.index as i128 - last).abs()),
            Self::Alternating if (spot.index + spot.phase).is_multiple_of(2) => low,
            Self::Alternating => high,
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
