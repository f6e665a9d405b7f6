//! The shapes of `stress --max`. `harness/crates/stress/src/extremes/list.rs` has their numbers.

/// A generator that draws again until it likes a value may never get one from a shape. After this
/// many draws, all are random.
const MAX_SHAPED_DRAWS: u64 = 20_000_000;
/// A range of at most this many values is taken for a choice among kinds of query.
const MAX_KINDS: u64 = 6;
/// A rising sequence leaves room for this many values in each element.
const VALUES_PER_ELEMENT: u64 = 4;

pub(crate) struct Extreme {
    sizes: Sizes,
    pub values: Values,
    /// As `Rng::tree` numbers them.
    pub tree_style: Option<u64>,
    last_size: Option<usize>,
    draws: u64,
    draws_since_size: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Sizes {
    Smallest,
    Largest,
    FirstSmallest,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Values {
    Random,
    Lowest,
    Highest,
    Rising,
    Falling,
    Equal,
    Alternating,
    OnlyKind(u64),
}

impl Extreme {
    pub fn from_numbers(sizes: u64, values: u64, tree: u64) -> Self {
        use Values::*;
        let plain = [Random, Lowest, Highest, Rising, Falling, Equal, Alternating];
        let kind = || OnlyKind(values - plain.len() as u64);
        Self {
            sizes: [Sizes::Smallest, Sizes::Largest, Sizes::FirstSmallest][sizes as usize % 3],
            values: plain.get(values as usize).copied().unwrap_or_else(kind),
            tree_style: tree.checked_sub(1),
            last_size: None,
            draws: 0,
            draws_since_size: 0,
        }
    }

    pub fn size(&mut self, low: usize, high: usize) -> usize {
        let size = match self.sizes {
            Sizes::Smallest => low,
            Sizes::FirstSmallest if self.last_size.is_none() => low.max(1).min(high),
            _ => high,
        };
        (self.last_size, self.draws_since_size) = (Some(size), 0);
        size
    }

    pub fn only_kind(&mut self) -> Option<u64> {
        self.draws += 1;
        let Values::OnlyKind(kind) = self.values else { return None };
        (self.draws <= MAX_SHAPED_DRAWS).then_some(kind)
    }

    /// How far the next value is above the low end of its range. `None` if it is random.
    pub fn offset(&mut self, span: u64) -> Option<u64> {
        let position = self.draws_since_size;
        (self.draws, self.draws_since_size) = (self.draws + 1, position + 1);
        let elements = (self.last_size.unwrap_or(1) as u64).max(1);
        let rise = match span / elements.saturating_mul(VALUES_PER_ELEMENT) {
            0 if span >= elements - 1 => position % elements,
            0 => {
                (u128::from(span + 1) * u128::from(position % elements) / u128::from(elements))
                    as u64
            }
            step => step.saturating_mul(position).min(span),
        };
        match self.values {
            _ if self.draws > MAX_SHAPED_DRAWS => None,
            Values::Random => None,
            Values::Lowest => Some(0),
            Values::Highest => Some(span),
            Values::Rising => Some(rise),
            Values::Falling => Some(span - rise),
            Values::Equal => Some(span / 2),
            Values::Alternating => Some(span * (position % 2)),
            Values::OnlyKind(kind) => (span < MAX_KINDS).then_some(kind.min(span)),
        }
    }
}
