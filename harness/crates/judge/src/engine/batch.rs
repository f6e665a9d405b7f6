//! What one command asks the engine to judge, and how.

use crate::cluster::Cluster;
use crate::execute::Record;
use crate::report::View;
use crate::results::CaseResult;
use anyhow::Result;
use gavel_build::plan::{Plan, Profile};
use gavel_workspace::cases::Case;

/// Is given each case with its report, and all that its run left.
pub type OutputKeeper<'a> = &'a (dyn Fn(&Case, &CaseResult, &Record) -> Result<()> + Sync);

pub struct Batch<'a> {
    pub plans: &'a [&'a Plan],
    pub profile: Profile,
    /// The user is working on these problems, and is likely to edit them again.
    pub is_being_edited: bool,
    pub fail_fast: bool,
    pub use_cache: bool,
    pub view: View,
    pub keep_output: Option<OutputKeeper<'a>>,
    /// Runs the cases of scored problems, if fewer of those should run at once.
    pub scored_pool: Option<&'a rayon::ThreadPool>,
    /// Runs the cases instead of this machine.
    pub cluster: Option<&'a Cluster>,
}
