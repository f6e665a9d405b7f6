//! Looks for a failing input and shrinks it. It must not know the command line or bundles.
//!
//! `search` is the one loop. It takes inputs from one of the `sources`, and has one of the `oracles`
//! judge each in a fresh process, by the engine that `test` uses. `hunt` pairs them for small inputs,
//! and `extremes` for the largest.

mod counterexample;
pub mod described;
mod extremes;
mod failing_test;
mod helpers;
mod hunt;
mod maker;
mod oracles;
mod peer;
mod search;
mod shrinking;
mod sources;
mod summary;
mod testbed;

pub use counterexample::{Counterexample, Found, Possible};
pub use extremes::{Extremes, Persistence, look_for_overflow_in_cases, try_extremes};
pub use failing_test::failing_test;
pub use helpers::{Given, Helpers};
pub use hunt::{Basis, Budget, Hunt, Hunted};
pub use maker::{InputRequest, Maker};
pub use peer::OldKit;
pub use summary::Summary;
pub use testbed::{Build, Testbed};
