//! `accept`.

use crate::cli::Accept;
use anyhow::{Context, Result, bail, ensure};
use gavel_build::plan::{Concurrency, Job, MAIN, Plan, Profile, Selection, Setup, Solutions};
use gavel_judge::engine::Engine;
use gavel_judge::grade::{Cause, Judged};
use gavel_judge::report::View;
use gavel_judge::report::human::Layout;
use gavel_judge::results::Section;
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Verdict, Workspace};
use std::path::Path;

/// The main solution, built as a judge would.
struct Runner<'a> {
    engine: &'a Engine<'a>,
    plan: Plan,
    setup: Setup,
}

pub fn accept(workspace: &Workspace, args: &Accept) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    let (name, suite) = (&problem.name, Suite::load(&problem.name)?);
    let plan = plan(&problem, &suite, args.also)?;
    let is_chosen = |case: &&Case| {
        args.cases.is_empty() || args.cases.iter().any(|it| Selection::filter_matches(it, case))
    };
    let mut chosen = Vec::from_iter(suite.cases.iter().filter(is_chosen));
    ensure!(
        !chosen.is_empty(),
        "{name} has no such case; add one with `{} add-case {name}`",
        program()
    );
    chosen.retain(|case| case.answer.is_some() == args.also);
    if chosen.is_empty() {
        ensure!(
            !args.also,
            "none of these cases has an answer yet; leave out --also to store the first one"
        );
        ui::print(
            "each of these cases has an answer already, and none was replaced; --also adds another",
        );
        return Ok(0);
    }
    let engine = super::engine(workspace)?;
    let Some(runner) = Runner::build(&engine, plan)? else { return Ok(1) };
    if args.also {
        return runner.add_other_answers(&chosen);
    }
    chosen.into_iter().try_fold(0, |worst, case| Ok(worst.max(runner.add_first_answer(case)?)))
}

/// For the key of the watch. It stores nothing but the output that the report has shown.
pub fn accept_shown(
    engine: &Engine,
    problem: &Problem,
    case: &str,
    output_digest: u128,
) -> Result<()> {
    let suite = Suite::load(&problem.name)?;
    let case = suite.cases.iter().find(|it| it.name == case).context("that case is gone")?;
    let runner = Runner::build(engine, plan(problem, &suite, true)?)?;
    runner.context("the solution does not compile")?.add_other_answer(case, output_digest)
}

fn plan(problem: &Problem, suite: &Suite, is_for_other_answers: bool) -> Result<Plan> {
    let plan = Plan::without_cases(problem, suite, &Solutions::Main)?;
    ensure!(plan.jury.interactor.is_none(), "an interactive problem has no answers to store");
    ensure!(
        !is_for_other_answers || plan.jury.is_empty(),
        "{} has a checker, which decides what is right; correct the checker instead",
        problem.name
    );
    Ok(plan)
}

impl<'a> Runner<'a> {
    /// `None` if the solution does not compile.
    fn build(engine: &'a Engine<'a>, plan: Plan) -> Result<Option<Self>> {
        let Some(built) = super::build_solution(engine, &plan, Profile::RELEASE)? else {
            return Ok(None);
        };
        Ok(Some(Self { setup: engine.set_up(&plan, built.program)?, engine, plan }))
    }

    fn judge(&self, case: &Case) -> Result<Judged> {
        let job = Job { setup: &self.setup, case };
        self.engine.judge(job, Concurrency::Alone).context("interrupted")
    }

    fn add_first_answer(&self, case: &Case) -> Result<u8> {
        let Data::File(input) = &case.input else {
            bail!("the case `{}` is in problem.toml; write its `output` there", shown(case))
        };
        let judged = self.judge(case)?;
        if judged.grade.verdict.is_failure() {
            return Ok(self.report_failure(case, &judged));
        }
        let (path, output) = (input.with_extension("out"), filled_output(case, &judged)?);
        Store::open(self.engine.workspace)?.add_file(&path, output)?;
        announce(&path, output);
        Ok(0)
    }

    fn add_other_answers(&self, cases: &[&Case]) -> Result<u8> {
        let (mut exit_code, mut all_pass) = (0, true);
        for case in cases {
            let judged = self.judge(case)?;
            all_pass &= judged.grade.verdict == Verdict::Accepted;
            if judged.grade.cause == Cause::Mismatch {
                self.add_other_answer(case, judged.output_digest())?;
            } else if judged.grade.verdict.is_failure() {
                exit_code = exit_code.max(self.report_failure(case, &judged));
            }
        }
        if all_pass {
            ui::print("the solution passes each of these cases already, so nothing was stored");
        }
        Ok(exit_code)
    }

    /// The solution must print that output once more, or storing it would help nobody.
    fn add_other_answer(&self, case: &Case, output_digest: u128) -> Result<()> {
        let (name, judged) = (&self.plan.problem.name, self.judge(case)?);
        ensure!(
            judged.output_digest() == output_digest,
            "the output on `{}` changes from run to run, so it was not stored; the order of a `HashMap` is the usual cause, and a `BTreeMap` or `{} add-checker {name}` is the cure",
            shown(case),
            program()
        );
        ensure!(
            judged.grade.cause == Cause::Mismatch,
            "the case `{}` is {} this time, so nothing was stored",
            shown(case),
            judged.grade.verdict.code()
        );
        let output = filled_output(case, &judged)?;
        let path = Store::open(self.engine.workspace)?.add_other_answer(name, case, output)?;
        announce(&path, output);
        Ok(())
    }

    /// Returns the exit code.
    fn report_failure(&self, case: &Case, judged: &Judged) -> u8 {
        let Self { engine, plan, setup } = self;
        let job = Job { setup, case };
        let result = engine.report_case(plan, &plan.entries[0], job, judged, View::new(false));
        ui::print(Layout::brief().failure(&plan.problem.name, MAIN, &result, &[]).join("\n"));
        ui::note(format!("no answer was stored for `{}`", shown(case)));
        result.verdict.exit_code()
    }
}

fn shown(case: &Case) -> String {
    gavel_text::clip(&case.name, 80)
}

fn filled_output<'j>(case: &Case, judged: &'j Judged) -> Result<&'j [u8]> {
    ensure!(
        !judged.output().trim_ascii().is_empty(),
        "the solution printed nothing on `{}`, so no answer was stored",
        shown(case)
    );
    Ok(judged.output())
}

fn announce(path: &Path, output: &[u8]) {
    let title = format!("stored {}", gavel_text::escape(files::shown(path)));
    ui::print(Section::head(&title, output, View::new(false)).render(usize::MAX).join("\n"));
}
