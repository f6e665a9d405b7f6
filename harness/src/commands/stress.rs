//! `stress`.

use super::run::build_one;
use crate::build::Profile;
use crate::cancel::Cancel;
use crate::cli::Stress;
use crate::judge::{Judge, ProblemReport, Solitude, Verdict, close_call};
use crate::report::evidence;
use crate::report::human::{self, Layout};
use crate::stress::{Failure, Maker, Plan, Recipe, Setup, hunt};
use crate::text::{count, escape};
use crate::ui::{self, BOLD, GREEN, paint};
use crate::workspace::cases::{Case, CaseWriter, Data, Suite};
use crate::workspace::units::{about_size, about_time};
use crate::workspace::{Problem, Role, Workspace, case_dir};
use crate::{files, os};
use anyhow::{Context, Result, ensure};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// `add-case --brute` may be given a large case on purpose.
const PATIENT_BRUTE_TIME: Duration = Duration::from_secs(600);

pub fn stress(workspace: &Workspace, args: &Stress) -> Result<u8> {
    super::use_jobs(&args.jobs)?;
    let problem = workspace.problem(args.target.name.as_deref())?;
    let (suite, scratch) = (Suite::load_or_empty(&problem.name)?, files::scratch_dir()?);
    // A maximum-size case is for timing, so it runs as the judge would build it.
    let Some(setup) =
        prepare(workspace, &problem, &suite, Profile::new(!args.max), scratch.path())?
    else {
        return Ok(Verdict::CompileError.exit_code());
    };
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
    let run = Run { workspace, name: &problem.name, suite: &suite, setup: &setup, seed };
    if args.max {
        return run.max_case();
    }
    let time = args.time.map(|time| time.0).or(args.runs.is_none().then_some(DEFAULT_TIME));
    run.hunt(&Plan { seed, runs: args.runs, time })
}

/// What the problem's brute force prints for `input`. `None` if the problem does not compile.
pub fn brute_answer(
    workspace: &Workspace,
    problem: &Problem,
    input: &[u8],
) -> Result<Option<Vec<u8>>> {
    require_generator(problem)?;
    let Some((_, artifacts)) = build_one(workspace, problem, &[Role::Stress], Profile::Checked)?
    else {
        return Ok(None);
    };
    let (worker, scratch) = (artifacts.kit(problem, Role::Stress)?, files::scratch_dir()?);
    let answer = Maker::new(&worker, scratch.path(), PATIENT_BRUTE_TIME, &Cancel::default())
        .answer(input)?;
    answer
        .map(Some)
        .with_context(|| format!("crates/{}/kit/stress.rs has no brute force", problem.name))
}

fn require_generator(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    problem.buildable()?;
    ensure!(
        problem.has(Role::Stress),
        "{name} has no generator or brute force; add them with `{} add-stress {name}`",
        ui::program()
    );
    Ok(())
}

fn prepare(
    workspace: &Workspace,
    problem: &Problem,
    suite: &Suite,
    profile: Profile,
    scratch: &Path,
) -> Result<Option<Setup>> {
    require_generator(problem)?;
    let roles = [Role::Stress, Role::Checker, Role::Interactor];
    let Some((solution, artifacts)) = build_one(workspace, problem, &roles, profile)? else {
        return Ok(None);
    };
    let cancel = Cancel::default();
    let judge = Judge::new(workspace, problem, suite, (solution, &artifacts), scratch, &cancel)?;
    let solitude = Solitude::new(rayon::current_num_threads() > 1);
    Ok(Some(Setup { judge, worker: artifacts.kit(problem, Role::Stress)?, solitude, cancel }))
}

struct Run<'a> {
    workspace: &'a Workspace,
    name: &'a str,
    suite: &'a Suite,
    setup: &'a Setup,
    seed: u64,
}

impl Run<'_> {
    fn hunt(&self, plan: &Plan) -> Result<u8> {
        let (name, seed, started) = (self.name, self.seed, Instant::now());
        let rate = |cases: u64| cases as f64 / started.elapsed().as_secs_f64();
        let hunted = hunt(self.setup, plan, |cases| {
            ui::status(&format!("{cases} cases, {:.0}/s, seed {seed}", rate(cases)))
        });
        let judge = &self.setup.judge;
        if hunted.isolated && judge.interactor.is_none() {
            ui::note(
                "each case needed its own process, which is far slower; the usual causes are state in a \
                 static, and using stdin or stdout instead of `reader` and `writer`",
            );
        }
        match hunted.finding.filter(|(_, finding)| finding.is_ok() || !os::interrupted()) {
            None => {
                let (cases, time) =
                    (count(hunted.passed as usize, "case"), about_time(started.elapsed()));
                let figures =
                    format!("{cases} in {time} ({:.0}/s), seed {seed}", rate(hunted.passed));
                let word = if os::interrupted() { "interrupted" } else { "ok" };
                ui::print(format!(
                    "{}: no failure of {name} in {figures}",
                    paint(GREEN.bold(), word)
                ));
                let unjudged = judge.checker.is_none() && judge.interactor.is_none();
                if unjudged && !self.has_brute_force() && !os::interrupted() {
                    ui::note(
                        "with no brute force or checker, this looked only for crashes and broken limits",
                    );
                }
                Ok(0)
            }
            Some((index, Err(fault))) => Ok(self.print_fault(&format!(
                "{}\nfound at case {}",
                format!("{fault:#}").trim_end(),
                index + 1
            ))),
            Some((index, Ok(found))) => {
                let (verdict, size) =
                    (found.outcome.verdict.code(), about_size(found.trial.input.len() as u64));
                ui::print(format!(
                    "case {} of seed {seed} gets {verdict}; shrinking its input of {size}",
                    index + 1
                ));
                let progress =
                    |size: usize| ui::status(&format!("shrunk to {}", about_size(size as u64)));
                self.print_failure(self.setup.shrink(found, |trial| progress(trial.input.len())))
            }
        }
    }

    fn has_brute_force(&self) -> bool {
        let mut maker = self.setup.maker();
        let first = maker.generate(Recipe::Case { seed: self.seed, index: 0 });
        !matches!(first.and_then(|trial| maker.answer(&trial.input)), Ok(None))
    }

    fn print_fault(&self, fault: &str) -> u8 {
        let report = ProblemReport::unjudged(
            self.name,
            Verdict::Error,
            format!("{fault}\nseed: {}", self.seed),
        );
        ui::print(Layout::new([], false, false).problem(&report));
        report.verdict.exit_code()
    }

    fn print_failure(&self, failure: Failure) -> Result<u8> {
        let Failure { mut case, outcome, .. } = failure;
        let saved = self.save(&mut case, "stress");
        let report =
            evidence::report(&case, outcome, &self.setup.judge.config, &self.kept_outputs());
        let mut lines = Layout::new([], false, true).failure(self.name, &report);
        lines.push(format!("  {} {}", paint(BOLD, "seed:"), self.seed));
        ui::print(lines.join("\n"));
        ui::print(saved?);
        Ok(report.verdict.exit_code())
    }

    fn max_case(&self) -> Result<u8> {
        let trial = match self.setup.maker().generate(Recipe::Max { seed: self.seed }) {
            Ok(trial) => trial,
            Err(fault) => {
                return self.setup.cancel.check().map(|()| self.print_fault(&format!("{fault:#}")));
            }
        };
        let size = about_size(trial.input.len() as u64);
        let mut case = Case { name: String::new(), input: Data::Bytes(trial.input), answer: None };
        ui::print(format!("{}: {size}, seed {}", self.save(&mut case, "max")?, self.seed));
        // With no answer to give it, a checker has nothing to say.
        let judge = Judge { checker: None, ..self.setup.judge.clone() };
        let outcome =
            judge.judge(&case, &Solitude::new(false), &self.setup.cancel).context("interrupted")?;
        let mut report = evidence::report(&case, outcome, &judge.config, &self.kept_outputs());
        if report.verdict.is_failure() {
            ui::print(Layout::new([], false, false).failure(self.name, &report).join("\n"));
        } else {
            report.hints = Vec::from_iter(close_call(report.usage, &judge.config));
            report.message = Some(format!(
                "within {} and {}",
                judge.config.time_limit, judge.config.memory_limit
            ));
            ui::print(human::case_line(&report, 0));
        }
        Ok(report.verdict.exit_code())
    }

    fn kept_outputs(&self) -> std::path::PathBuf {
        self.workspace.kept_outputs(self.name)
    }

    /// Names the case and stores it, unless the problem has it already. Returns what to say.
    fn save(&self, case: &mut Case, stem: &str) -> Result<String> {
        let (input, rules) = (case.input.digest()?, self.suite.config.rules());
        let same_answer = |known: &Case| match (&known.answer, &case.answer) {
            (Some(known), Some(ours)) => {
                matches!((known.read(), ours.read()), (Ok(a), Ok(b)) if rules.accepts(&a, &b))
            }
            (_, ours) => ours.is_none(),
        };
        let same = |known: &&Case| {
            known.input.digest().is_ok_and(|digest| digest == input) && same_answer(known)
        };
        if let Some(known) = self.suite.cases.iter().find(same) {
            case.name = known.name.clone();
            return Ok(format!("already saved as case {}", escape(&known.name)));
        }
        let mut writer = CaseWriter::new(case_dir(self.name), &self.suite.cases);
        case.name = writer.numbered(stem);
        let also = if case.answer.is_some() { " and its .out" } else { "" };
        Ok(format!("saved {}{also}", writer.write(case)?.display()))
    }
}
