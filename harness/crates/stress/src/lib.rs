//! Hunts for a failing input and shrinks it. It must not know the command line or bundles.
//!
//! Long-lived workers run the generator, the solution and the brute force in one process, and
//! only point at suspects. Every failure that is reported was seen in a fresh process of the
//! real binary, by the engine that `test` uses.

mod confirm;
mod counterexample;
pub mod described;
mod endurance;
mod examine;
pub mod extremes;
mod helpers;
mod hunt;
mod maker;
mod peer;
mod worker_search;

pub use confirm::confirm;
pub use counterexample::{Counterexample, Recorder};
pub use examine::{Failure, HuntContext};
pub use helpers::{Given, Helpers};
pub use hunt::{Budget, Hunted, hunt};
pub use maker::{InputRequest, Maker};
pub use peer::old_kit_advice;
