//! `stress`.

use crate::cli::Stress;
use crate::slow_version;
use anyhow::{Result, ensure};
use gavel_build::plan::{self, MAIN, Plan, Profile, Solutions, Source};
use gavel_input::tally::MOST_INPUTS;
use gavel_judge::engine::Engine;
use gavel_judge::report::human::Layout;
use gavel_judge::results::ProblemResult;
use gavel_os::invocation::program;
use gavel_os::ui::{self, GREEN, YELLOW, paint};
use gavel_stress::{
    Basis, Budget, Build, Found, Given, Helpers, Hunt, Hunted, Persistence, Testbed, described,
    try_extremes,
};
use gavel_text::count;
use gavel_text::units::about_time;
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::status::{Stamp, Stamper};
use gavel_workspace::{Problem, Verdict, Workspace};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const SHRINK_TIME: Duration = Duration::from_secs(25);
/// A hunt that tried fewer cases than this has shown little.
const FEW_CASES: u64 = 200;
/// One may name the reference, and one says that the input is being shrunk.
const LINES_BEFORE_A_FAILURE: usize = 2;

pub fn stress(workspace: &Workspace, args: &Stress) -> Result<u8> {
    super::use_jobs(&args.jobs)?;
    let engine = super::engine(workspace)?;
    run(&engine, &super::choose(workspace, args.target.name.as_deref())?, args, usize::MAX)
}

/// The report of a failure fits in `rows`.
pub fn run(engine: &Engine, problem: &Problem, args: &Stress, rows: usize) -> Result<u8> {
    let workspace = engine.workspace;
    described::set_aside_misfits(workspace, &problem.name)?;
    let stamp = Stamper::default().stamp(&problem.name);
    let suite = Suite::load_or_empty(&problem.name)?;
    let plan = Plan::without_cases(problem, &suite, &Solutions::one(workspace, &args.solution))?;
    let generator =
        args.generator.as_deref().map(|typed| generator(workspace, typed)).transpose()?;
    let reference = args
        .against
        .as_deref()
        .map(|typed| reference(workspace, &plan, &suite.config, typed))
        .transpose()?;
    ensure!(
        generator.is_none() || !args.max,
        "--max needs the sizes of a description or of a Rust generator, so it cannot go with --generator"
    );
    let (generator, arguments) = generator.unzip();
    let arguments = &arguments.unwrap_or_default();
    let given = Given { generator: generator.as_ref(), arguments, reference: reference.as_ref() };
    Helpers::check_available(&plan, &suite, given)?;
    let profile = if args.max { Profile::RELEASE } else { Profile::STRESS };
    let build_helpers = |given| {
        Helpers::build(engine, &plan, &suite, given)?.or_slow_solution(engine, &plan, &suite)
    };
    let (built, helpers) =
        rayon::join(|| super::build_solution(engine, &plan, profile), || build_helpers(given));
    let Some(built) = built? else { return Ok(Verdict::CompileError.exit_code()) };
    let (setup, helpers) = (engine.set_up(&plan, built.program)?, helpers?);
    described::check_cases(helpers.description(), &suite.cases)?;
    helpers.warning.iter().for_each(ui::warning);
    if let Some(slow) = &helpers.slow {
        ui::note(format!("there is no brute force, so the solution `{slow}` gives the answers"));
    }
    let is_checked = !args.max && plan.entries[0].source.is_rust();
    let mut bed = Testbed {
        engine,
        plan: &plan,
        suite: &suite,
        setup,
        build: if is_checked { Build::Checked } else { Build::Release },
        helpers,
        jobs: rayon::current_num_threads(),
        show_status: ui::status,
        excused: &[],
    };
    let time = args.time.map(|time| time.0);
    if args.max {
        return extremes(&bed, Persistence { seed: args.seed.unwrap_or(0), time }, stamp);
    }
    let could_ask_main =
        plan.entries[0].name != MAIN && plan.jury.is_empty() && !problem.is_unstarted();
    if could_ask_main && Hunt::new(&bed).is_ok_and(|hunt| !hunt.has_answers()) {
        ui::note("there is no brute force, so the main solution gives the answers");
        bed.helpers = build_helpers(Given { reference: Some(&Source::Main), ..given })?;
    }
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let time = time.or(args.runs.is_none().then_some(DEFAULT_TIME));
    hunt(&bed, Budget { seed, runs: args.runs, time, shrink_time: SHRINK_TIME }, rows)
}

/// A source file, and the words that follow it.
fn generator(workspace: &Workspace, typed: &Path) -> Result<(Source, Vec<String>)> {
    let whole = workspace.user_path(typed);
    let Some((file, rest)) =
        typed.to_str().and_then(|it| it.split_once(' ')).filter(|_| !whole.is_file())
    else {
        return Ok((Source::of_file(&whole)?, Vec::new()));
    };
    let arguments = rest.split_whitespace().map(String::from).collect();
    Ok((Source::of_file(&workspace.user_path(file.as_ref()))?, arguments))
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

/// `stamp` is that of the files that were built.
fn extremes(bed: &Testbed, persistence: Persistence, stamp: Stamp) -> Result<u8> {
    let plan = bed.plan;
    let mut tried = match try_extremes(bed, persistence) {
        Ok(tried) => tried,
        Err(fault) => return print_fault(bed, &fault, persistence.seed),
    };
    slow_version::keep_if_found(bed, &mut tried.found, stamp);
    tried.summary.warnings.iter().for_each(ui::warning);
    if let Some(found) = &tried.found.sure {
        ui::print(format!("{}\n{}", found.headline(), found.in_words(plan, None, usize::MAX)));
        return Ok(found.result.verdict.exit_code());
    }
    ui::print(tried.summary.in_words(&plan.settings));
    tried.summary.gaps.iter().for_each(ui::warning);
    if let Some(case) = tried.random_input.filter(|_| bed.helpers.description().is_none()) {
        let kept = bed.save(&mut Case { name: "max".into(), ..case })?;
        ui::print(kept.in_words(&plan.problem.name));
    }
    Ok(print_possible(&tried.found))
}

/// Returns the exit code.
fn print_possible(found: &Found) -> u8 {
    found.possible.iter().for_each(|it| ui::print(&it.words));
    found.possible.first().map_or(0, |it| it.verdict.exit_code())
}

/// For what is not the solution's fault.
fn print_fault(bed: &Testbed, fault: &anyhow::Error, seed: u64) -> Result<u8> {
    bed.engine.cancel.check()?;
    let message = format!("{}\nseed: {seed}", format!("{fault:#}").trim_end());
    let report = ProblemResult::error(&bed.plan.problem.name, message);
    ui::print(Layout::brief().problem(&report));
    Ok(report.exit_code())
}

fn hunt(bed: &Testbed, budget: Budget, rows: usize) -> Result<u8> {
    let run = |hunt: Hunt| Ok((hunt.run(budget, ui::print)?, hunt.basis()));
    let (hunted, basis) = match Hunt::new(bed).and_then(run) {
        Ok(both) => both,
        Err(fault) => return print_fault(bed, &fault, budget.seed),
    };
    if hunted.gave_up_workers {
        ui::note(
            "each case needed its own process, which is far slower; the usual causes are state in a \
             static, and using stdin or stdout instead of `reader` and `writer`",
        );
    }
    let Some(found) = &hunted.found.sure else {
        print_count(bed, &hunted, budget.seed)?;
        if hunted.found.possible.is_empty() && !bed.engine.cancel.is_set() {
            print_weaknesses(bed, &hunted, basis);
        }
        return Ok(print_possible(&hunted.found));
    };
    if hunted.fails_only_unchecked {
        ui::note(
            "this case passed with overflow checks, but fails on the judge's build; see whether kit/stress.rs names \
             the real solution, and whether a `debug_assert!` has a side effect",
        );
    }
    ui::print(found.in_words(
        bed.plan,
        Some(budget.seed),
        rows.saturating_sub(LINES_BEFORE_A_FAILURE),
    ));
    if !bed.helpers.can_shrink() {
        ui::note(
            "this is the smallest failing input seen; it was not shrunk, which takes a description or a Rust generator",
        );
    }
    Ok(found.result.verdict.exit_code())
}

fn print_count(bed: &Testbed, hunted: &Hunted, seed: u64) -> Result<()> {
    let Hunted { tally, left_out, possibly_failed, time, .. } = hunted;
    let (name, is_interrupted) = (&bed.plan.problem.name, bed.engine.cancel.is_set());
    let tried = tally.cases + possibly_failed;
    ensure!(
        tried > 0 || *left_out == 0 || is_interrupted,
        "the reference answered none of the {left_out} inputs; check it, and the description of the input"
    );
    let (cases, rate) = (count(tried as usize, "case"), tried as f64 / time.as_secs_f64());
    let ending = format!("{cases} in {} ({rate:.0}/s), seed {seed}", about_time(*time));
    let (word, only) = match tally.different_inputs() as u64 {
        _ if *possibly_failed > 0 => {
            ui::print(format!("{name} may have failed {possibly_failed} of {ending}"));
            return Ok(());
        }
        _ if is_interrupted => (paint(YELLOW.bold(), "interrupted"), ""),
        ..FEW_CASES => (paint(YELLOW.bold(), "ok"), if tried < FEW_CASES { "only " } else { "" }),
        _ => (paint(GREEN.bold(), "ok"), ""),
    };
    ui::print(format!("{word}: no failure of {name} in {only}{ending}"));
    let at_least = if tally.different_inputs() == MOST_INPUTS { "at least " } else { "" };
    let confirmed = if bed.build == Build::Checked && !is_interrupted {
        "; some also ran on the judge's build, and passed"
    } else {
        ""
    };
    ui::print(format!(
        "    they had {at_least}{}{confirmed}",
        count(tally.different_inputs(), "different input")
    ));
    Ok(())
}

/// Why a hunt that found nothing may prove little.
fn print_weaknesses(bed: &Testbed, hunted: &Hunted, basis: Basis) {
    let Hunted { tally, left_out, .. } = hunted;
    if *left_out > 0 {
        let cases = count(*left_out as usize, "more case");
        ui::note(format!(
            "{cases} were left out, since the reference was too slow or failed on such inputs"
        ));
    }
    if tally.different_inputs() == 1 && tally.cases > 1 && bed.helpers.described_inputs().is_none()
    {
        ui::warning(
            "every case had the same input; the generator must take its random numbers from its seed",
        );
    } else if tally.cases < FEW_CASES {
        ui::note(
            "so few cases prove little; make the inputs smaller, or allow more with --time or --runs",
        );
    } else if basis != Basis::Nothing {
        hunted.same_answers().into_iter().for_each(ui::note);
    }
    let what = match basis {
        Basis::AnswersOrJury => return,
        Basis::SingleTests => "crashes, broken limits and tests that disturb each other",
        Basis::Nothing => "crashes and broken limits",
    };
    ui::note(format!(
        "with no brute force or checker, this looked only for {what}; `{} add-stress {}` adds a brute force",
        program(),
        bed.plan.problem.name
    ));
}
