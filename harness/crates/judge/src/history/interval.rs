//! The 95% interval for the mean gain of a change.
//!
//! It is Hartigan's: the range that holds 95% of the means of random halves of the cases. It leaves
//! out zero exactly when the sign-flip permutation test finds a difference. That test assumes only
//! that an unchanged solver gains as much as it loses, so heavy tails and failures do not fool it.

use serde::Serialize;

const HALVES: usize = 1999;
/// With the sample itself, the halves are 2,000, of which this many make 2.5%.
const TAIL: usize = 50;
/// With fewer cases that differ, even all of them going one way happens by chance 1 time in 16.
pub const FEWEST_DIFFERING: usize = 6;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// `None` if too few of the gains differ from zero.
    pub(crate) fn of(gains: &[f64]) -> Option<Self> {
        if gains.iter().filter(|&&gain| gain != 0.0).count() < FEWEST_DIFFERING {
            return None;
        }
        let mut random = Xorshift(0x9e37_79b9);
        let mut means: Vec<f64> =
            (0..HALVES).filter_map(|_| mean_of_half(gains, &mut random)).collect();
        means.sort_by(f64::total_cmp);
        // An empty half says nothing, so it counts as lying beyond both ends.
        let at = (TAIL - 1).checked_sub(HALVES - means.len())?;
        Some(Self { low: means[at], high: means[means.len() - 1 - at] })
    }

    pub(crate) fn is_above_zero(self) -> bool {
        self.low > 0.0
    }

    pub(crate) fn is_below_zero(self) -> bool {
        self.high < 0.0
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64
}

fn mean_of_half(gains: &[f64], random: &mut Xorshift) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0;
    for chunk in gains.chunks(u32::BITS as usize) {
        let mut chosen = random.next() >> (u32::BITS as usize - chunk.len());
        count += chosen.count_ones();
        while chosen != 0 {
            sum += chunk[chosen.trailing_zeros() as usize];
            chosen &= chosen - 1;
        }
    }
    (count > 0).then(|| sum / f64::from(count))
}

/// The same gains always get the same interval.
struct Xorshift(u32);

impl Xorshift {
    fn next(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_many_even_values_it_agrees_with_the_normal_interval() {
        // The mean is 3 and the variance 1, so the interval is 3 ± 1.96 / √400.
        let interval = Interval::of(&[2.0, 4.0].repeat(200)).unwrap();
        assert!((interval.low - 2.902).abs() < 0.01 && (interval.high - 3.098).abs() < 0.01);
    }

    #[test]
    fn six_wins_are_the_fewest_that_count_however_unequal() {
        for ties in 0..70 {
            let gains = |wins: usize| [vec![1e9], vec![1e-9; wins - 1], vec![0.0; ties]].concat();
            assert!(Interval::of(&gains(5)).is_none());
            assert!(Interval::of(&gains(6)).unwrap().is_above_zero(), "{ties}");
        }
    }
}
