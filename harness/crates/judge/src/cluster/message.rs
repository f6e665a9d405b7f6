//! What a client and `gavel cluster-worker` tell each other. Both are built from the same source,
//! so these types may change freely.

use crate::grade::Judged;
use crate::history::{Digest, Params};
use gavel_build::plan::{Concurrency, Profile};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One case to judge.
#[derive(Deserialize, Serialize)]
pub struct Order {
    /// Of a [`Snapshot`] as JSON.
    pub snapshot: Digest,
    pub name: String,
    pub input: Digest,
    pub answer: Option<Digest>,
    pub other_answers: Vec<Digest>,
    pub params: Params,
    pub concurrency: Concurrency,
    pub detail: Detail,
}

/// How much of a run the client will show or keep.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Detail {
    Failures,
    Outputs,
    /// With the transcripts of passes.
    Everything,
}

/// Or why the worker cannot judge this solution.
pub type Reply = Result<Judged, String>;

/// A solution, and all files that it and its jury are built from. Paths are the client's, without
/// their root and with forward slashes.
#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    pub workspace: String,
    pub problem: String,
    pub solution: String,
    pub profile: Profile,
    pub files: BTreeMap<String, Digest>,
    /// Files and folders that must hold nothing but what `files` lists.
    pub mirrored: Vec<String>,
}
