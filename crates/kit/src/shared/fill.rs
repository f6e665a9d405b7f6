//! How the values of one variable are chosen: a pattern, within a part of the variable's range.

use super::Interval;
use super::pattern::{Pattern, Spot};
use super::random::Random;

/// An amount between one and the most that is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Whole,
    Percent(u8),
    /// The most to the power of so many percent, so 50 is its square root.
    Power(u8),
    Count(u8),
}

/// The part of a range that is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Window {
    Whole,
    At(Anchor, Width),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// From zero upwards, or as near to that as the range allows.
    Zero,
    Bottom,
    Top,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// Of the number of elements, so that the values crowd.
    OfLength(Extent),
    OfRange(Extent),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    pub pattern: Pattern,
    pub window: Window,
}

/// Gives the values of one variable in one input.
#[derive(Clone)]
pub struct Filler {
    pub fill: Fill,
    /// The last range, with its window.
    window: Option<(Interval, usize, Interval)>,
    /// The last window, with the value of a pattern that depends on nothing else.
    constant: Option<(Interval, i128)>,
}

impl Extent {
    pub fn any(random: &mut Random) -> Self {
        match random.index(8) {
            0 | 1 => Self::Percent(50),
            2 => Self::Percent(random.pick(&[10, 25, 33, 67, 75, 90])),
            3 => Self::Power(50),
            4 => Self::Power(random.between(20, 90) as u8),
            _ => Self::Count(random.pick(&[1, 2, 2, 3, 4, 10, 30, 100])),
        }
    }

    pub fn of(self, most: i128) -> i128 {
        let amount = match self {
            Self::Whole => most,
            Self::Percent(percent) => most * i128::from(percent) / 100,
            Self::Power(percent) => (most as f64).powf(f64::from(percent) / 100.0).round() as i128,
            Self::Count(count) => count.into(),
        };
        amount.max(1).min(most)
    }
}

impl Window {
    pub const CROWDED: Self = Self::At(Anchor::Zero, Width::OfLength(Extent::Whole));

    pub fn any(random: &mut Random) -> Self {
        let anchor = random.pick(&[Anchor::Zero, Anchor::Zero, Anchor::Bottom, Anchor::Top]);
        match random.index(8) {
            0..=2 => Self::Whole,
            3 => Self::At(anchor, Width::OfLength(Extent::Whole)),
            4 | 5 => Self::At(Anchor::Zero, Width::OfLength(Extent::any(random))),
            _ => Self::At(anchor, Width::OfRange(Extent::any(random))),
        }
    }

    fn of(self, range: Interval, elements: usize) -> Interval {
        let Self::At(anchor, width) = self else { return range };
        let all = range.high - range.low + 1;
        let count = match width {
            Width::OfLength(extent) => extent.of(elements as i128).clamp(1, all),
            Width::OfRange(extent) => extent.of(all),
        };
        let highest_start = range.high - count + 1;
        let low = match anchor {
            Anchor::Zero => 0.clamp(range.low, highest_start),
            Anchor::Bottom => range.low,
            Anchor::Top => highest_start,
        };
        Interval { low, high: low + count - 1 }
    }
}

impl Fill {
    pub const fn of(pattern: Pattern) -> Self {
        Self { pattern, window: Window::Whole }
    }

    pub fn any_extreme(random: &mut Random) -> Self {
        Self { pattern: Pattern::any_extreme(random), window: Window::any(random) }
    }
}

impl Filler {
    pub fn new(fill: Fill) -> Self {
        Self { fill, window: None, constant: None }
    }

    /// `elements` is the length of the sequence, or for a single value that of the input's longest.
    pub fn window(&mut self, range: Interval, elements: usize) -> Interval {
        match self.window {
            Some((last, count, window)) if (last, count) == (range, elements) => window,
            _ => self.window.insert((range, elements, self.fill.window.of(range, elements))).2,
        }
    }

    pub fn value(&mut self, window: Interval, spot: Spot, random: &mut Random) -> i128 {
        let pattern = self.fill.pattern;
        if !matches!(pattern, Pattern::LargestPrime | Pattern::ManyDivisors) {
            return pattern.choose(window, spot, random);
        }
        match self.constant {
            Some((last, value)) if last == window => value,
            _ => self.constant.insert((window, pattern.choose(window, spot, random))).1,
        }
    }
}
