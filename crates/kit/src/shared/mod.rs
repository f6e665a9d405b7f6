//! What a Rust generator and a description of the input have in common. The harness compiles these
//! very files too, so they may use nothing but `std` and each other.

pub mod digest;
pub mod extreme;
pub mod fill;
pub mod graph;
pub mod numbers;
pub mod pattern;
pub mod random;
pub mod taken;

/// The integers from `low` to `high`, with both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// What a random choice stands for, which tells the shrinker how to change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Value,
    Size,
    Parent,
}

impl Kind {
    /// By their numbers in a message.
    pub const ALL: [Self; 3] = [Self::Value, Self::Size, Self::Parent];
}
