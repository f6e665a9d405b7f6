//! `test-all` and `test`.

use crate::build::Profile;
use crate::cancel::Cancel;
use crate::cli::{Format, Judging, Test};
use crate::judge::archive::{Event, Options, judge_all};
use crate::judge::{ProblemReport, Verdict};
use crate::report::{human, json, junit};
use crate::workspace::{Problem, Workspace};
use crate::{files, os, ui};
use anyhow::{Result, ensure};
use glob::Pattern;
use std::time::Instant;

pub fn test_all(judging: &Judging) -> Result<u8> {
    let run = || {
        super::use_jobs(&judging.jobs)?;
        let workspace = Workspace::enter()?;
        let problems = workspace.problems()?;
        ensure!(
            !problems.is_empty(),
            "this workspace has no problems; add one with `{} new NAME`",
            ui::program()
        );
        judge_and_print(&workspace, &problems, judging, None, &Cancel::default())
    };
    with_failure_report(judging, run)
}

pub fn test(args: &Test) -> Result<u8> {
    with_failure_report(&args.judging, || {
        super::use_jobs(&args.judging.jobs)?;
        test_in(&Workspace::enter()?, args, &Cancel::default())
    })
}

pub fn test_in(workspace: &Workspace, args: &Test, cancel: &Cancel) -> Result<u8> {
    judge_and_print(
        workspace,
        &named_problems(workspace, args)?,
        &args.judging,
        Some(&args.cases),
        cancel,
    )
}

pub fn named_problems(workspace: &Workspace, args: &Test) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = Vec::new();
    for name in args
        .names
        .iter()
        .map(|name| Some(name.as_str()))
        .chain(args.names.is_empty().then_some(None))
    {
        let problem = workspace.problem(name)?;
        if problems.iter().all(|earlier| earlier.name != problem.name) {
            problems.push(problem);
        }
    }
    Ok(problems)
}

/// A run that fails as a whole still leaves its reports, so that no reader takes an old one for it.
fn with_failure_report(judging: &Judging, run: impl FnOnce() -> Result<u8>) -> Result<u8> {
    let junit = judging.junit.as_deref().map(std::path::absolute).transpose()?;
    run().inspect_err(|error| {
        let message = format!("{error:#}");
        if judging.format == Format::Json {
            _ = json::document(&[], Some(&message)).and_then(|document| ui::emit(&document));
        }
        let failed = [ProblemReport::unjudged("workspace", Verdict::Error, message)];
        if let (Some(path), Ok(document)) = (junit, junit::document(&failed)) {
            _ = files::write(&path, &document);
        }
    })
}

/// `filters` is `None` for the whole archive, whose report does not list each case.
fn judge_and_print(
    workspace: &Workspace,
    problems: &[Problem],
    judging: &Judging,
    filters: Option<&[Pattern]>,
    cancel: &Cancel,
) -> Result<u8> {
    let started = Instant::now();
    let options = Options {
        profile: Profile::new(judging.checked),
        filters: filters.unwrap_or_default().to_vec(),
        fail_fast: judging.fail_fast,
        use_cache: !judging.no_cache,
    };
    let names = problems.iter().map(|problem| problem.name.as_str());
    let layout = human::Layout::new(names, filters.is_some(), judging.checked);
    let outdated = || cancel.is_set() && !os::interrupted();
    let reports = judge_all(workspace, problems, &options, cancel, |event| match event {
        Event::Progress { done, total } => ui::progress(done, total),
        Event::Finished(report) => {
            let untouched = report.verdict == Verdict::Skipped && report.cases.is_empty();
            if judging.format == Format::Human && !untouched && !outdated() {
                ui::print(layout.problem(report));
            }
        }
    })?;
    ensure!(!outdated(), "a newer run replaces this one");
    if judging.format == Format::Human {
        ui::print(human::summary(&reports, started.elapsed(), os::interrupted()));
    }
    if let Some(path) = &judging.junit {
        files::write(&workspace.user_path(path), &junit::document(&reports)?)?;
    }
    if judging.format == Format::Json {
        ui::emit(&json::document(&reports, os::interrupted().then_some("interrupted"))?)?;
    }
    Ok(reports.iter().map(|report| report.verdict.exit_code()).max().unwrap_or(0))
}
