//! What a generator tells the shrinker.

pub use crate::shared::Kind;

#[derive(Clone, Copy, PartialEq)]
pub struct Draw {
    pub choice: u64,
    pub max: u64,
    pub kind: Kind,
}

/// An input, and the draws that made it.
#[derive(Clone, Default)]
pub struct Generated {
    pub input: Vec<u8>,
    pub draws: Vec<Draw>,
    pub load: Load,
    /// For each size of a description, by its variable, the largest value that it has here.
    pub peaks: Vec<Option<i64>>,
}

/// How hard an input may be for a brute force. Only a description can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// The longest list, word or repeat.
    pub size: usize,
    /// The largest integer, without its sign.
    pub value: u64,
}
