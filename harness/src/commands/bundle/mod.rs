//! `bundle`.

mod advice;
mod make;

use crate::address::Address;
use crate::bundle::{Depth, SIGNATURE, Target};
use crate::clipboard::{self, Copied};
use crate::engine::{Batch, Engine, Event};
use crate::plan::{Entry, Plan, Profile, Program, Selection, Solutions, Source};
use crate::report::human::Layout;
use crate::report::{ProblemReport, SolutionReport, View};
use crate::units::about_size;
use crate::verdict::Verdict;
use crate::workspace::Workspace;
use crate::workspace::cases::Suite;
use crate::workspace::guard::{Guard, OutputPath};
use crate::{address, build::BuildError, cli, files, text, ui};
use anyhow::{Context, Result};
use std::path::Path;

pub fn bundle(workspace: &Workspace, args: &cli::Bundle) -> Result<u8> {
    let problem = workspace.problem(args.target.name.as_deref())?;
    let is_bundle = |text: &str| text.trim_end().ends_with(SIGNATURE.trim_end());
    let admit =
        |path: &Path| Guard::new(workspace).admit(&workspace.user_path(path), "-o", is_bundle);
    let output = args.output.as_deref().map(admit).transpose()?;
    let suite = match Suite::load(&problem.name) {
        Err(_) if args.no_check => Suite::default(),
        suite => suite?,
    };
    let plan = Plan::without_jury(&problem, &suite.config, &Solutions::one(&args.solution))?;
    let engine = super::engine(workspace)?;
    let Some(built) = super::build_solution(&engine, &plan, Profile::RELEASE)? else {
        return Ok(Verdict::CompileError.exit_code());
    };
    let judge = suite.config.url.as_deref().and_then(|url| Address::parse(url).judge());
    let target = Target {
        max_bytes: judge.map_or(address::SMALLEST_SOURCE_LIMIT, |judge| judge.max_source_bytes),
        depth: if args.no_check { Depth::Check } else { Depth::Link },
    };
    ui::status("compiling the bundle");
    let submission = make::submission(&engine, &plan, &built, target)?;
    let report = match &submission.program {
        Ok(_) if args.no_check => None,
        Ok(program) => Some(check(&engine, &plan, &suite, program)?),
        Err(messages) => {
            Some(SolutionReport::unbuilt(&plan.entries[0], BuildError::Rejected(messages.clone())))
        }
    };
    if let Some(report) = report.map(|report| ProblemReport::of(&problem.name, report)) {
        ui::print_aside(Layout::brief().problem(&report));
        if report.lead.verdict != Verdict::Accepted {
            files::replace(&submission.kept_path, submission.source.as_bytes())?;
            let cure =
                if submission.program.is_ok() { "; --no-check hands it over anyway" } else { "" };
            ui::error(format!(
                "the bundle did not pass, so it is only kept in {}{cure}",
                files::shown(&submission.kept_path)
            ));
            return Ok(report.exit_code().max(1));
        }
    }
    advice::give(&submission, &built, judge);
    hand_over(&submission.source, args, output).map(|()| 0)
}

/// Judges the very program that the file compiles to.
fn check(engine: &Engine, plan: &Plan, suite: &Suite, program: &Program) -> Result<SolutionReport> {
    let own = &plan.entries[0];
    let mut plan = match Plan::new(&plan.problem, suite, &Selection::default()) {
        Ok(plan) => plan,
        Err(error) => return Ok(SolutionReport::unbuilt(own, error.into())),
    };
    plan.entries = vec![Entry {
        name: own.name.clone(),
        source: Source::Built(program.clone()),
        expectation: own.expectation.clone(),
    }];
    // A judge gives `contest::main` no hint about the stack.
    plan.settings.env.clear();
    let batch = Batch {
        plans: &[&plan],
        profile: Profile::RELEASE,
        fail_fast: false,
        use_cache: false,
        view: View::new(false),
        keep_output: None,
    };
    let mut report = None;
    engine.judge_batch(&batch, |event| match event {
        Event::Progress { done, total } => ui::progress(done, total, "cases"),
        Event::Finished(mut reports) => report = reports.pop(),
    });
    engine.cancel.check()?;
    report.context("the bundle was not judged")
}

fn hand_over(source: &str, args: &cli::Bundle, output: Option<OutputPath>) -> Result<()> {
    let size = about_size(source.len() as u64);
    if let Some((path, typed)) = output.as_ref().zip(args.output.as_ref()) {
        path.write(source.as_bytes())?;
        ui::print_aside(format!("wrote {} ({size})", text::escape(typed.display().to_string())));
    }
    if args.copy {
        ui::print_aside(match clipboard::copy(source)? {
            Copied::Surely => format!("copied to the clipboard ({size})"),
            Copied::IfTheTerminalAllows => format!(
                "sent to the terminal's clipboard ({size}); some terminals must be set to allow that"
            ),
        });
    }
    if output.is_none() && !args.copy { ui::emit(source.as_bytes()) } else { Ok(()) }
}
