//! `stress`.

use crate::cli::Stress;
use anyhow::{Result, ensure};
use gavel_build::plan::{self, MAIN, Plan, Profile, Setup, Solutions, Source};
use gavel_judge::engine::Engine;
use gavel_judge::report::human::Layout;
use gavel_judge::results::ProblemResult;
use gavel_os::invocation::program;
use gavel_os::ui::{self, GREEN, YELLOW, paint};
use gavel_stress::extremes::Attack;
use gavel_stress::{
    Budget, Failure, Given, Helpers, HuntContext, Hunted, Recorder, confirm, described, hunt,
};
use gavel_text::count;
use gavel_text::units::{about_size, about_time};
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::{Problem, Verdict, Workspace};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const SHRINK_TIME: Duration = Duration::from_secs(25);
/// A hunt that tried fewer cases than this has shown little.
const FEW_CASES: u64 = 200;

/// One hunt.
struct Session<'a> {
    context: HuntContext<'a>,
    plan: &'a Plan,
    config: &'a Config,
    budget: &'a Budget,
    /// The solution is built with overflow checks and debug assertions.
    is_checked: bool,
}

pub fn stress(workspace: &Workspace, args: &Stress) -> Result<u8> {
    super::use_jobs(&args.jobs)?;
    run(&super::engine(workspace)?, &super::choose(workspace, args.target.name.as_deref())?, args)
}

pub fn run(engine: &Engine, problem: &Problem, args: &Stress) -> Result<u8> {
    let workspace = engine.workspace;
    let suite = Suite::load_or_empty(&problem.name)?;
    let plan = Plan::without_cases(problem, &suite, &Solutions::one(workspace, &args.solution))?;
    let generator = args
        .generator
        .as_ref()
        .map(|path| Source::of_file(&workspace.user_path(path)))
        .transpose()?;
    let reference = args
        .against
        .as_deref()
        .map(|typed| reference(workspace, &plan, &suite.config, typed))
        .transpose()?;
    ensure!(
        generator.is_none() || !args.max,
        "--max needs the sizes of a description or of a Rust generator, so it cannot go with --generator"
    );
    let given = Given { generator: generator.as_ref(), reference: reference.as_ref() };
    Helpers::check_available(&plan, &suite, given)?;
    let profile = if args.max { Profile::RELEASE } else { Profile::STRESS };
    let build_helpers = |given| Helpers::build(engine, &plan, &suite, given);
    let (built, helpers) =
        rayon::join(|| super::build_solution(engine, &plan, profile), || build_helpers(given));
    let Some(built) = built? else { return Ok(Verdict::CompileError.exit_code()) };
    let (setup, helpers) = (engine.set_up(&plan, built.program)?, helpers?);
    described::check_cases(helpers.description(), &suite.cases)?;
    let config = &suite.config;
    if args.max {
        let recorder = Recorder {
            engine,
            plan: &plan,
            config,
            setup: &setup,
            helpers: &helpers,
            is_checked: false,
        };
        let (seed, time) = (args.seed.unwrap_or(0), args.time.map(|time| time.0));
        return try_extremes(&Attack { recorder, cases: &suite.cases, seed, time });
    }
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let mut context = match HuntContext::new(engine, &plan, setup, helpers) {
        Ok(context) => context,
        Err(fault) => return print_fault(engine, &plan, &fault, seed),
    };
    if plan.entries[0].name != MAIN
        && plan.jury.is_empty()
        && !context.has_reference
        && !problem.is_unstarted()
    {
        ui::note("there is no brute force, so the main solution gives the answers");
        let helpers = build_helpers(Given { reference: Some(&Source::Main), ..given })?;
        context = HuntContext::new(engine, &plan, context.setup, helpers)?;
    }
    let time = args.time.map(|time| time.0).or(args.runs.is_none().then_some(DEFAULT_TIME));
    let budget = Budget { seed, runs: args.runs, time };
    Session {
        context,
        plan: &plan,
        config,
        budget: &budget,
        is_checked: plan.entries[0].source.is_rust(),
    }
    .hunt()
}

/// A further solution, or else a source file.
fn reference(workspace: &Workspace, plan: &Plan, config: &Config, typed: &str) -> Result<Source> {
    let problem = &plan.problem.name;
    ensure!(
        plan.jury.interactor.is_none(),
        "an interactive problem has no answers to compare; leave out --against"
    );
    ensure!(
        typed != plan.entries[0].name,
        "the {typed} solution would agree with itself; give --against another one"
    );
    let path = workspace.user_path(typed.as_ref());
    let source = match plan::solution(problem, typed) {
        Err(_) if path.is_file() || typed.contains(['/', '\\']) => Source::of_file(&path)?,
        found => found?,
    };
    let file = source.file().and_then(|file| gavel_os::real_path(file).ok());
    for (name, further) in plan::further_solutions(problem)? {
        let is_wrong = config.expect.get(&name).is_some_and(|it| it.may_answer_wrongly());
        ensure!(
            !is_wrong || gavel_os::real_path(&further).ok() != file,
            "[expect] in cases/{problem}/problem.toml says that `{name}` gives wrong answers; to find a case that it fails, use `--solution {name}`"
        );
    }
    Ok(source)
}

fn try_extremes(attack: &Attack) -> Result<u8> {
    let Recorder { engine, plan, helpers, .. } = attack.recorder;
    let outcome = match attack.run() {
        Ok(outcome) => outcome,
        Err(fault) => return print_fault(engine, plan, &fault, attack.seed),
    };
    outcome.summary.warnings.iter().for_each(ui::warning);
    if let Some((shape, found)) = outcome.failure {
        ui::print(format!("the extreme input `{shape}` fails\n{}", found.in_words(plan, None)));
        return Ok(found.result.verdict.exit_code());
    }
    ui::print(outcome.summary.in_words(&plan.settings));
    if let Some(case) = outcome.random_input.filter(|_| helpers.description().is_none()) {
        let kept = attack.recorder.save(&mut Case { name: "max".into(), ..case })?;
        ui::print(kept.in_words(&plan.problem.name));
    }
    Ok(0)
}

/// For what is not the solution's fault.
fn print_fault(engine: &Engine, plan: &Plan, fault: &anyhow::Error, seed: u64) -> Result<u8> {
    engine.cancel.check()?;
    let message = format!("{}\nseed: {seed}", format!("{fault:#}").trim_end());
    let report = ProblemResult::error(&plan.problem.name, message);
    ui::print(Layout::brief().problem(&report));
    Ok(report.exit_code())
}

impl Session<'_> {
    fn hunt(&self) -> Result<u8> {
        let (engine, plan, seed) = (self.context.engine, self.plan, self.budget.seed);
        let started = Instant::now();
        let show_progress = |cases: u64| {
            let rate = cases as f64 / started.elapsed().as_secs_f64();
            ui::status(&format!("{cases} cases, {rate:.0}/s, seed {seed}"));
        };
        let mut hunted = hunt(&self.context, self.budget, show_progress);
        let time = started.elapsed();
        if hunted.gave_up_workers {
            ui::note(
                "each case needed its own process, which is far slower; the usual causes are state in a \
                 static, and using stdin or stdout instead of `reader` and `writer`",
            );
        }
        if engine.cancel.is_set() && !matches!(hunted.finding, Some((_, Ok(_)))) {
            return self.all_clear(&hunted, time);
        }
        if let Some((index, finding)) = hunted.finding.take() {
            return self.conclude(index, finding);
        }
        let Some(built) = super::build_solution(engine, plan, Profile::RELEASE)? else {
            return Ok(Verdict::CompileError.exit_code());
        };
        // Only Rust has a second build.
        if built.program.command == self.context.setup.solution.command {
            return self.all_clear(&hunted, time);
        }
        ui::status("running some of the cases on the judge's build");
        let setup = Setup { solution: built.program, ..self.context.setup.clone() };
        let context = HuntContext::new(engine, plan, setup, self.context.helpers.clone())?;
        match confirm(&context, seed, hunted.tried).filter(|_| !engine.cancel.is_set()) {
            Some((index, finding)) => {
                ui::note(
                    "this case passed with overflow checks, but fails on the judge's build; see whether kit/stress.rs names \
                     the real solution, and whether a `debug_assert!` has a side effect",
                );
                Session { context, is_checked: false, ..*self }.conclude(index, finding)
            }
            None => self.all_clear(&hunted, time),
        }
    }

    fn conclude(&self, index: u64, finding: Result<Failure>) -> Result<u8> {
        let fault = match finding {
            Ok(failure) => return self.narrow_down(index, failure),
            Err(fault) => format!("{fault:#}"),
        };
        let fault = anyhow::anyhow!("{}\nfound at case {}", fault.trim_end(), index + 1);
        print_fault(self.context.engine, self.plan, &fault, self.budget.seed)
    }

    fn all_clear(&self, hunted: &Hunted, time: Duration) -> Result<u8> {
        let (name, seed) = (&self.plan.problem.name, self.budget.seed);
        let is_interrupted = self.context.engine.cancel.is_set();
        let left_out = hunted.tried - hunted.passed;
        ensure!(
            hunted.passed > 0 || left_out == 0 || is_interrupted,
            "the reference answered none of the {left_out} inputs; check it, and the description of the input"
        );
        let cases = count(hunted.passed as usize, "case");
        let (word, only) = match hunted.passed {
            _ if is_interrupted => (paint(YELLOW.bold(), "interrupted"), ""),
            ..FEW_CASES => (paint(YELLOW.bold(), "ok"), "only "),
            _ => (paint(GREEN.bold(), "ok"), ""),
        };
        let rate = hunted.passed as f64 / time.as_secs_f64();
        ui::print(format!(
            "{word}: no failure of {name} in {only}{cases} in {} ({rate:.0}/s), seed {seed}",
            about_time(time)
        ));
        if is_interrupted {
            return Ok(0);
        }
        if self.plan.entries[0].source.is_rust() {
            ui::print("    some of them also ran on the judge's build, and passed");
        }
        if left_out > 0 {
            ui::note(format!(
                "{} were left out, since the reference was too slow or failed on such inputs",
                count(left_out as usize, "more case")
            ));
        }
        if !only.is_empty() {
            ui::note(
                "so few cases prove little; make the inputs smaller, or allow more with --time or --runs",
            );
        }
        if self.context.setup.jury.is_empty() && !self.context.has_reference {
            ui::note(format!(
                "with no brute force or checker, this looked only for crashes and broken limits; `{} add-stress {name}` adds a brute force",
                program()
            ));
        }
        Ok(0)
    }

    fn narrow_down(&self, index: u64, found: Failure) -> Result<u8> {
        let Self { context, plan, config, budget, is_checked } = self;
        let size = about_size(found.generated.input.len() as u64);
        let lead = format!("case {} of seed {} fails", index + 1, budget.seed);
        let progress = |size: usize| ui::status(&format!("down to {}", about_size(size as u64)));
        let Failure { case, judged, .. } = if context.helpers.can_shrink() {
            ui::print(format!("{lead}; shrinking its input of {size}"));
            context.shrink(found, SHRINK_TIME, |generated| progress(generated.input.len()))
        } else {
            ui::print(format!("{lead}; looking for a smaller input than its {size}"));
            context.smallest_seen(found, index, budget, progress)
        };
        let HuntContext { engine, setup, helpers, .. } = context;
        let recorder = Recorder { engine, plan, config, setup, helpers, is_checked: *is_checked };
        let found = recorder.failure(case, judged)?;
        ui::print(found.in_words(plan, Some(budget.seed)));
        if !helpers.can_shrink() {
            ui::note(
                "this is the smallest failing input seen; it was not shrunk, which takes a description or a Rust generator",
            );
        }
        Ok(found.result.verdict.exit_code())
    }
}
