//! The outputs that outlive a round: those of `--keep-output`, and those for a scored problem's page.

use crate::cli::Test;
use crate::guard::{Guard, OutputPath};
use anyhow::{Result, ensure};
use gavel_build::plan::Plan;
use gavel_judge::execute::Record;
use gavel_judge::history::latest::{Keeper, KeptCase};
use gavel_judge::results::CaseResult;
use gavel_workspace::cases::Case;
use gavel_workspace::store::CaseNames;
use gavel_workspace::{Problem, Workspace};
use parking_lot::Mutex;
use std::collections::HashMap;

const STDERR_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct KeptOutputs {
    /// The file for each case's output.
    paths: HashMap<String, OutputPath>,
    for_page: Option<Mutex<Keeper>>,
}

impl KeptOutputs {
    /// Every path is checked before anything runs.
    pub fn new(
        workspace: &Workspace,
        problems: &[Problem],
        plans: &[&Plan],
        test: Option<&Test>,
    ) -> Result<Self> {
        let is_one_scored_run = test.is_some_and(|test| !test.judging.all_solutions)
            && problems.len() == 1
            && plans.iter().any(|plan| plan.settings.goal.is_some());
        let for_page = is_one_scored_run.then(Mutex::default);
        let Some(dir) = test.and_then(|test| test.keep_output.as_ref()) else {
            return Ok(Self { for_page, ..Self::default() });
        };
        ensure!(
            problems.len() == 1,
            "--keep-output takes one problem, since cases of several could share a name"
        );
        let dir = workspace.user_path(dir);
        let guard = Guard::new(workspace);
        let mut paths = HashMap::new();
        let mut names = CaseNames::default();
        for case in plans.iter().flat_map(|plan| &plan.cases) {
            // An inline case's name is any text.
            let file = dir.join(format!("{}.out", names.claim_nearest(&case.name)));
            paths.insert(case.name.clone(), guard.admit(&file, "--keep-output", |_| true)?);
        }
        Ok(Self { paths, for_page })
    }

    pub fn is_wanted(&self) -> bool {
        !self.paths.is_empty() || self.for_page.is_some()
    }

    pub fn keep(&self, case: &Case, report: &CaseResult, record: &Record) -> Result<()> {
        if let Some((keeper, input)) = self.for_page.as_ref().zip(report.input_digest) {
            let mut stderr = record.solution.stderr.bytes();
            stderr.drain(..stderr.len().saturating_sub(STDERR_BYTES));
            let output = record.output.clone().unwrap_or_default();
            let message = report.message.clone();
            let kept = KeptCase { input, later_attempt: None, message, output, stderr };
            keeper.lock().offer(kept, case.input.size(), report.verdict.is_failure());
        }
        match self.paths.get(&case.name).zip(record.output.as_ref()) {
            Some((path, output)) => path.write(output),
            None => Ok(()),
        }
    }

    pub fn into_page_cases(self) -> Vec<KeptCase> {
        self.for_page.unwrap_or_default().into_inner().kept
    }
}
