//! `test-all` and `test`.

mod outputs;
mod planning;
mod printer;
mod round;
mod scoring;

pub use planning::plans;
pub use round::{Round, Screen};

use crate::cli::{Format, Judging, Test, TestAll};
use crate::guard::{Guard, OutputPath};
use anyhow::{Result, ensure};
use gavel_judge::report::{json, junit};
use gavel_judge::results::ProblemResult;
use gavel_os::invocation::program;
use gavel_os::ui;
use gavel_workspace::{Problem, Workspace};
use rayon::prelude::*;

pub fn test_all(args: &TestAll) -> Result<u8> {
    with_reports(&args.judging, |workspace, junit| {
        let all = workspace.problems()?;
        ensure!(
            !all.is_empty(),
            "this workspace has no problems; add one with `{} new NAME`",
            program()
        );
        let total = all.len();
        let is_wanted = |it: &Problem| !(args.skip_unstarted && it.is_unstarted());
        let problems: Vec<Problem> = all.into_par_iter().filter(is_wanted).collect();
        let unstarted = args.skip_unstarted.then_some(total - problems.len());
        let round = Round {
            judging: &args.judging,
            test: None,
            junit,
            unstarted,
            screen: Screen::Scrolling,
        };
        Ok(round.play(&super::engine(workspace)?, &problems)?.exit_code)
    })
}

pub fn test(args: &Test) -> Result<u8> {
    with_reports(&args.judging, |workspace, junit| {
        let engine = super::engine(workspace)?;
        let problems = super::select(&engine, &args.names)?;
        let round = Round {
            judging: &args.judging,
            test: Some(args),
            junit,
            unstarted: None,
            screen: Screen::Scrolling,
        };
        Ok(round.play(&engine, &problems)?.exit_code)
    })
}

/// Enters the workspace and runs `command` with the path for `--junit`. A run that fails as a whole
/// still leaves its reports, so that no reader takes an old one for it.
pub fn with_reports(
    judging: &Judging,
    command: impl FnOnce(&Workspace, Option<&OutputPath>) -> Result<u8>,
) -> Result<u8> {
    let typed = judging.junit.as_deref().map(std::path::absolute).transpose()?;
    let workspace = Workspace::enter();
    let mut junit = None;
    let run = || {
        if let Some(path) = typed {
            let guard = workspace.as_ref().map_or_else(|_| Guard::without_workspace(), Guard::new);
            junit = Some(guard.admit(&path, "--junit", |text| text.contains("<testsuites"))?);
        }
        super::use_jobs(&judging.jobs)?;
        command(&workspace?, junit.as_ref())
    };
    run().inspect_err(|error| {
        let message = format!("{error:#}");
        if judging.format == Format::Json {
            _ = json::document(&[], None, Some(&message)).and_then(|document| ui::emit(&document));
        }
        if let (Some(path), Ok(document)) =
            (junit, junit::document(&[ProblemResult::error("workspace", message)]))
        {
            _ = path.write(&document);
        }
    })
}
