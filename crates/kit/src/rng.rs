//! The seeded source that generators draw from.
//!
//! Every value comes from a *choice*: a number from zero up, where zero is the simplest.
//! The harness shrinks a failure by replaying the generator on fewer and lower choices.

use crate::extreme::Shaper;
use crate::shared::extreme::Extreme;
use crate::shared::random::Random;
use crate::shared::{Interval, Kind};
use std::ops::{Bound, RangeBounds};

/// A hunt's sizes may grow by one after this many cases.
const CASES_PER_SIZE: u64 = 8;
/// A generator that rejects draws in a loop may never end on a replay's zeros.
const MAX_DRAWS_PAST_REPLAY: usize = 100_000;

enum Mode {
    Growing { size_cap: u64 },
    Max,
    Extreme(Box<Shaper>),
    Uniform,
    Replay { choices: Vec<u64>, next: usize },
}

pub struct Rng {
    pub(crate) random: Random,
    mode: Mode,
    /// Choice, highest possible choice and kind of each draw.
    record: Option<Vec<[u64; 3]>>,
    last_value: u64,
}

/// An integer type that [`Rng::int`] can draw.
pub trait Integer: Copy + TryFrom<i128> {
    const RANGE: (i128, i128);
    fn widen(self) -> i128;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {
            const RANGE: (i128, i128) = (<$type>::MIN as i128, <$type>::MAX as i128);
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Rng {
    /// The source for case `index` of a hunt. Later cases may be larger.
    pub fn for_case(seed: u64, index: u64) -> Self {
        let size_cap = index / CASES_PER_SIZE;
        Self::new(Random::new(seed, index), Mode::Growing { size_cap })
    }

    /// The source for a maximum-size case: every [`size`](Self::size) is as large as allowed.
    pub fn for_max_case(seed: u64) -> Self {
        Self::new(Random::of_seed(seed), Mode::Max)
    }

    /// The source for a scored problem's input: draws favour no value, and limits are full.
    pub fn uniform(seed: u64) -> Self {
        Self::new(Random::of_seed(seed), Mode::Uniform)
    }

    pub(crate) fn for_extreme(seed: u64, extreme: Extreme) -> Self {
        Self::new(Random::of_seed(seed), Mode::Extreme(Box::new(Shaper::new(extreme))))
    }

    pub(crate) fn shaper(&mut self) -> Option<&mut Shaper> {
        if let Mode::Extreme(shaper) = &mut self.mode { Some(shaper) } else { None }
    }

    /// `None` unless this is an extreme input.
    fn shaped(&mut self, low: i128, high: i128) -> Option<i128> {
        let Mode::Extreme(shaper) = &mut self.mode else { return None };
        Some(shaper.value(Interval { low, high }, &mut self.random))
    }

    pub(crate) fn replaying(choices: &[u64]) -> Self {
        let choices = choices.to_vec();
        Self::new(Random::of_seed(0), Mode::Replay { choices, next: 0 })
    }

    fn new(random: Random, mode: Mode) -> Self {
        Self { random, mode, record: None, last_value: 0 }
    }

    pub(crate) fn recording(&mut self) -> &mut Self {
        self.record = (!self.is_full_size()).then(Vec::new);
        self
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        let words = self.record.iter().flatten().flatten();
        words.flat_map(|word| word.to_le_bytes()).collect()
    }

    /// An integer in `range`. The ends, small values and repeats come up often.
    /// It shrinks towards zero.
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (low, high) = ends(range);
        let span = (high - low) as u64;
        if let Some(value) = self.shaped(low, high) {
            return narrow(value);
        }
        let (lowest, highest) = (choice_of(low, low, high), choice_of(high, low, high));
        let choice = self.choose(Kind::Value, span, |rng| match rng.below(16) {
            _ if rng.is_full_size() => rng.up_to(span),
            0 | 1 => lowest,
            2 | 3 => highest,
            4 => span - rng.up_to(span.min(3)),
            5 | 6 => rng.up_to_any_scale(span),
            7 if rng.last_value <= span => rng.last_value,
            _ => rng.up_to(span),
        });
        self.last_value = choice;
        narrow(value_of(choice, low, high))
    }

    /// A length or count in `range`. It starts at the low end and grows as the hunt goes on.
    #[track_caller]
    pub fn size(&mut self, range: impl RangeBounds<usize>) -> usize {
        let (low, high) = ends(range);
        let span = (high - low) as u64;
        if let Some(shaper) = self.shaper() {
            return shaper.size(narrow(low), narrow(high));
        }
        let choice = self.choose(Kind::Size, span, |rng| {
            let Mode::Growing { size_cap } = rng.mode else {
                return if rng.is_uniform() { rng.up_to(span) } else { span };
            };
            let cap = span.min(size_cap);
            match rng.below(8) {
                0 => cap,
                1 | 2 => rng.up_to(cap),
                _ => rng.up_to_any_scale(cap),
            }
        });
        narrow(low + i128::from(choice))
    }

    /// `hunt` while hunting, and `max` when writing a maximum-size case: the first is what the
    /// brute force can bear, the second what the statement allows.
    pub fn limit<T>(&self, hunt: T, max: T) -> T {
        if self.is_full_size() { max } else { hunt }
    }

    /// A uniform index below `len`, which shrinks towards zero.
    #[track_caller]
    pub fn index(&mut self, len: usize) -> usize {
        assert!(len > 0, "there is nothing to choose from");
        match self.shaped(0, len as i128 - 1) {
            Some(index) => index as usize,
            None => self.any_index(len),
        }
    }

    /// It is random in an extreme input too.
    pub(crate) fn any_index(&mut self, len: usize) -> usize {
        let last = len as u64 - 1;
        self.choose(Kind::Value, last, |rng| rng.up_to(last)) as usize
    }

    /// True with the given probability. It shrinks towards false.
    pub fn chance(&mut self, probability: f64) -> bool {
        const STEPS: u64 = 1 << 53;
        let is_open = probability > 0.0 && probability < 1.0;
        if let Some(kind) = self.shaper().and_then(Shaper::only_kind).filter(|_| is_open) {
            return kind > 0;
        }
        let sample = |rng: &mut Self| (rng.below(STEPS) as f64) < probability * STEPS as f64;
        let certain = probability >= 1.0;
        let possible = u64::from(probability > 0.0);
        self.choose(Kind::Value, possible, |rng| sample(rng).into()) == 1 || certain
    }

    pub(crate) fn choose(
        &mut self,
        kind: Kind,
        max: u64,
        sample: impl FnOnce(&mut Self) -> u64,
    ) -> u64 {
        let choice = match &mut self.mode {
            Mode::Replay { choices, next } => {
                *next += 1;
                assert!(*next <= choices.len() + MAX_DRAWS_PAST_REPLAY, "too many draws");
                choices.get(*next - 1).map_or(0, |&choice| choice.min(max))
            }
            _ => sample(self),
        };
        if let Some(record) = &mut self.record {
            record.push([choice, max, kind as u64]);
        }
        choice
    }

    fn is_full_size(&self) -> bool {
        matches!(self.mode, Mode::Max | Mode::Extreme(_) | Mode::Uniform)
    }

    pub(crate) fn is_uniform(&self) -> bool {
        matches!(self.mode, Mode::Uniform)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.up_to(bound - 1)
    }

    fn up_to(&mut self, max: u64) -> u64 {
        self.random.up_to(max)
    }

    /// Small values stay common in a wide range.
    fn up_to_any_scale(&mut self, max: u64) -> u64 {
        self.random.of_any_scale(max.into()) as u64
    }
}

#[track_caller]
fn ends<T: Integer>(range: impl RangeBounds<T>) -> (i128, i128) {
    let end = |bound: Bound<&T>, inwards: i128, unbounded: i128| match bound {
        Bound::Included(end) => end.widen(),
        Bound::Excluded(end) => end.widen() + inwards,
        Bound::Unbounded => unbounded,
    };
    let low = end(range.start_bound(), 1, T::RANGE.0);
    let high = end(range.end_bound(), -1, T::RANGE.1);
    assert!(low <= high, "the range {low}..={high} is empty");
    (low, high)
}

fn narrow<T: Integer>(value: i128) -> T {
    T::try_from(value).unwrap_or_else(|_| unreachable!("a draw lies within its range"))
}

/// Choices count outwards from the value nearest zero: 0, 1, -1, 2, -2, and on along the
/// longer side once the shorter one ends.
fn value_of(choice: u64, low: i128, high: i128) -> i128 {
    let (choice, origin) = (i128::from(choice), 0.clamp(low, high));
    let both_sides = (origin - low).min(high - origin);
    match choice {
        _ if choice > 2 * both_sides && high - origin > both_sides => low + choice,
        _ if choice > 2 * both_sides => high - choice,
        _ if choice % 2 == 1 => origin + (choice + 1) / 2,
        _ => origin - choice / 2,
    }
}

fn choice_of(value: i128, low: i128, high: i128) -> u64 {
    let origin = 0.clamp(low, high);
    let both_sides = (origin - low).min(high - origin);
    let distance = (value - origin).abs();
    if distance > both_sides {
        (distance + both_sides) as u64
    } else {
        (2 * distance - i128::from(value > origin)) as u64
    }
}
