//! `accept`.

use crate::cli::Accept;
use anyhow::{Context, Result, bail, ensure};
use gavel_build::plan::{Concurrency, Job, MAIN, Plan, Profile, Selection, Setup, Solutions};
use gavel_judge::engine::Engine;
use gavel_judge::report::View;
use gavel_judge::report::human::Layout;
use gavel_judge::results::Section;
use gavel_os::{files, ui};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::store::Store;
use gavel_workspace::{Verdict, Workspace};

pub fn accept(workspace: &Workspace, args: &Accept) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    let (name, suite) = (&problem.name, Suite::load(&problem.name)?);
    let plan = Plan::without_cases(&problem, &suite, &Solutions::Main)?;
    ensure!(plan.jury.interactor.is_none(), "an interactive problem has no answers to store");
    let is_chosen = |case: &&Case| {
        args.cases.is_empty() || args.cases.iter().any(|it| Selection::filter_matches(it, case))
    };
    let chosen = Vec::from_iter(suite.cases.iter().filter(is_chosen));
    ensure!(
        !chosen.is_empty(),
        "{name} has no such case; add one with `{} add-case {name}`",
        gavel_os::invocation::program()
    );
    if chosen.iter().all(|case| case.answer.is_some()) {
        ui::print("each of these cases has an answer already, and none was replaced");
        return Ok(0);
    }
    let engine = super::engine(workspace)?;
    let Some(built) = super::build_solution(&engine, &plan, Profile::RELEASE)? else {
        return Ok(1);
    };
    let setup = engine.set_up(&plan, built.program)?;
    let mut exit_code = 0;
    for case in chosen.into_iter().filter(|case| case.answer.is_none()) {
        exit_code = exit_code.max(accept_one(&engine, &plan, &setup, case)?);
    }
    Ok(exit_code)
}

fn accept_one(engine: &Engine, plan: &Plan, setup: &Setup, case: &Case) -> Result<u8> {
    let shown = gavel_text::clip(&case.name, 80);
    let Data::File(input) = &case.input else {
        bail!("the case `{shown}` is in problem.toml; write its `output` there")
    };
    let (job, view) = (Job { setup, case }, View::new(false));
    let judged = engine.judge(job, Concurrency::for_cases(1)).context("interrupted")?;
    if !matches!(judged.grade.verdict, Verdict::Unchecked | Verdict::Accepted) {
        let result = engine.report_case(plan, &plan.entries[0], job, &judged, view);
        ui::print(Layout::brief().failure(&plan.problem.name, MAIN, &result, &[]).join("\n"));
        ui::note(format!("no answer was stored for `{shown}`"));
        return Ok(result.verdict.exit_code());
    }
    let output = judged.record.and_then(|record| record.output).unwrap_or_default();
    ensure!(
        !output.trim_ascii().is_empty(),
        "the solution printed nothing on `{shown}`, so no answer was stored"
    );
    let path = input.with_extension("out");
    Store::open(engine.workspace)?.add_file(&path, output.as_slice())?;
    let title = format!("stored {}", gavel_text::escape(files::shown(&path)));
    ui::print(Section::head(&title, &output, view).render(usize::MAX).join("\n"));
    Ok(0)
}
