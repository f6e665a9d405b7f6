//! What the harness and a launcher tell each other.

use crate::{Exit, Launch};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub enum Request {
    Start(Launch),
    Kill,
}

#[derive(Deserialize, Serialize)]
pub enum Reply {
    /// The number of a process that has lasted long enough to be worth sampling.
    Running(i32),
    /// Every `Start` gets exactly one.
    Ended(Result<Exit, String>),
}
