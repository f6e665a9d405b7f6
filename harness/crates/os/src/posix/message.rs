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
    /// The number of the process, by which it is sampled.
    Running(i32),
    /// Every `Start` gets exactly one.
    Ended(Result<Exit, String>),
}
