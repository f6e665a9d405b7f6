//! `library`.

use crate::cli::{Library, TableFormat};
use crate::init::libraries;
use crate::library::{self, Coverage, wording};
use anyhow::{Context, Result, ensure};
use gavel_build::plan::{Plan, Profile, Selection};
use gavel_judge::engine::{Batch, Engine, Event};
use gavel_judge::report::{View, json};
use gavel_os::ui;
use gavel_text::clip_lines;
use gavel_workspace::manifest::Manifest;
use gavel_workspace::{Problem, Verdict, Workspace};

pub fn library(workspace: &Workspace, args: &Library) -> Result<u8> {
    super::use_jobs(&args.jobs)?;
    let problems = workspace.problems()?;
    let libraries = chosen(workspace, &problems, args.name.as_deref())?;
    let engine = super::engine(workspace)?;
    let coverage = Coverage::of(&engine, &libraries, &verdicts(&engine, &problems, args)?)?;
    coverage.warnings.iter().for_each(|warning| ui::warning(clip_lines(warning, 4)));
    match args.format {
        TableFormat::Human => ui::print(wording::human(&coverage)),
        TableFormat::Json => ui::emit(&json::line(&coverage)?)?,
        TableFormat::Markdown => ui::emit(wording::markdown(&coverage).as_bytes())?,
    }
    Ok(u8::from(args.check && !coverage.modules().all(|module| module.is_verified())))
}

/// Gavel's own two count only when they are named.
fn chosen(
    workspace: &Workspace,
    problems: &[Problem],
    typed: Option<&str>,
) -> Result<Vec<Manifest>> {
    let mut all = library::libraries(workspace, problems)?;
    match typed {
        Some(typed) => {
            let names = gavel_text::list(all.iter().map(|it| &it.name));
            let place = library::place(workspace, typed)?
                .with_context(|| format!("no library is called `{typed}`, only {names}"))?;
            all.retain(|it| it.dir.starts_with(&place) || place.starts_with(&it.dir));
        }
        None => all.retain(|it| !libraries::NAMES.contains(&it.name.as_str())),
    }
    ensure!(
        !all.is_empty(),
        "this workspace has no library of yours; add one with `cargo new --lib crates/NAME`"
    );
    Ok(all)
}

/// As `test-all` would give them.
fn verdicts<'a>(
    engine: &Engine,
    problems: &'a [Problem],
    args: &Library,
) -> Result<Vec<(&'a Problem, Verdict)>> {
    let plans = super::test::plans(problems, &Selection::default())?;
    let ready: Vec<&Plan> = plans.iter().flatten().collect();
    let has_scores = ready.iter().any(|plan| plan.settings.goal.is_some());
    let scored_pool = has_scores.then(|| super::scored_pool(&args.jobs)).transpose()?;
    let batch = Batch {
        plans: &ready,
        profile: Profile::RELEASE,
        is_being_edited: false,
        fail_fast: false,
        use_cache: true,
        view: View::new(false),
        keep_output: None,
        scored_pool: scored_pool.as_ref(),
        cluster: None,
    };
    let mut countdown = ui::Countdown::default();
    let mut found = Vec::new();
    engine.judge_batch(&batch, |event| match event {
        Event::Progress { done, total } => countdown.show(done, total, "cases"),
        Event::Finished(solutions) => found.push(solutions[0].verdict),
    });
    ui::status("analysing");
    let mut found = found.into_iter();
    let verdict = |plan: &Result<Plan>| {
        plan.as_ref().ok().and_then(|_| found.next()).unwrap_or(Verdict::Error)
    };
    Ok(problems.iter().zip(plans.iter().map(verdict)).collect())
}
