//! What a generator tells the shrinker.

/// The numbering is that of `Kind` in `crates/kit/src/rng.rs`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    Size,
    Parent,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Draw {
    pub choice: u64,
    pub max: u64,
    pub kind: Kind,
}

/// An input, and the draws that made it.
#[derive(Clone)]
pub struct Generated {
    pub input: Vec<u8>,
    pub draws: Vec<Draw>,
    pub load: Load,
}

/// How hard an input may be for a brute force. Only a description can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// The longest list, word or repeat.
    pub size: usize,
    /// The largest integer, without its sign.
    pub value: u64,
}
