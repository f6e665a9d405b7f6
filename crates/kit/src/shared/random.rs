//! Seeded numbers that are the same on every system.

/// SplitMix64.
pub struct Random(u64);

pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

impl Random {
    pub fn of_seed(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// One of many independent sequences of a seed.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self::of_seed(mix(seed) ^ stream)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.0)
    }

    /// Both ends are included. They are less than 2⁶⁴ apart.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + ((self.bits() as u128 * (high - low + 1) as u128) >> 64) as i128
    }

    pub fn up_to(&mut self, most: u64) -> u64 {
        self.between(0, most.into()) as u64
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.between(0, len as i128 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.index(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// From 0 to `most`, with every bit length equally likely.
    pub fn of_any_scale(&mut self, most: i128) -> i128 {
        let bits = self.between(0, (i128::BITS - most.leading_zeros()).into());
        self.between((1 << bits >> 1).min(most), most.min((1 << bits) - 1))
    }
}
