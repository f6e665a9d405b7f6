//! What the harness and a launcher tell each other.

use crate::{Exit, Launch, Limits};
use serde::{Deserialize, Serialize};
use std::ffi::{CString, NulError, OsStr};
use std::os::unix::ffi::OsStrExt;

#[derive(Deserialize, Serialize)]
pub enum Request {
    Start(Start),
    Kill,
}

/// A [`Launch`] on its way. Serde copies a `CString` at once, and an `OsString` byte by byte.
#[derive(Deserialize, Serialize)]
pub struct Start {
    pub command: Vec<CString>,
    pub dir: CString,
    pub env: Vec<(CString, CString)>,
    pub limits: Limits,
}

impl Start {
    pub fn of(launch: &Launch) -> Result<Self, NulError> {
        let word = |word: &OsStr| CString::new(word.as_bytes());
        let mut command = Vec::new();
        for given in &launch.command {
            command.push(word(given)?);
        }
        let mut env = Vec::new();
        for (name, value) in &launch.env {
            env.push((word(name.as_ref())?, word(value.as_ref())?));
        }
        Ok(Self { command, dir: word(&launch.dir)?, env, limits: launch.limits })
    }
}

#[derive(Deserialize, Serialize)]
pub enum Reply {
    /// The number of a process that has lasted long enough to be worth sampling.
    Running(i32),
    /// Every `Start` gets exactly one.
    Ended(Result<Exit, String>),
}
