//! What `submit` tries beyond the problem's own cases: the extreme inputs, and a short stress test.

use super::{Advice, Checks, Seen, Submission};
use crate::slow_version;
use anyhow::Result;
use gavel_build::plan::Plan;
use gavel_judge::engine::Engine;
use gavel_os::{environment, files, invocation, ui};
use gavel_stress::{
    Basis, Budget, Build, Counterexample, Given, Helpers, Hunt, Persistence, Possible, Summary,
    Testbed, described, look_for_overflow_in_cases, try_extremes,
};
use gavel_text::{count, escape};
use gavel_workspace::Verdict;
use gavel_workspace::cases::Suite;
use gavel_workspace::status::Stamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

const HUNT_TIME: Duration = Duration::from_millis(500);
/// A slow solution needs a process for each input, and so does each test of that input.
const SLOW_HUNT_TIME: Duration = Duration::from_secs(1);
/// Tests that disturb each other show on the first few inputs.
const SPLIT_TIME: Duration = Duration::from_millis(250);
/// A solution that is known to be too slow is not waited for.
const EXCUSED_TIME: Duration = Duration::from_millis(150);
const SHRINK_TIME: Duration = Duration::from_secs(3);
/// A watch searches this long after the user's last action, on half of the cores.
const WHILE_IDLE: Persistence = Persistence { seed: 1, time: Some(Duration::from_secs(60)) };

pub enum Attacked {
    NotTried,
    /// The problem has neither a description nor a generator.
    NoInputs,
    Survived(Box<Survival>),
    Failed(Box<Counterexample>),
}

/// It is remembered, so that a watch can do the work before the user submits.
#[derive(Deserialize, Serialize)]
pub struct Survival {
    key: Option<u128>,
    pub summary: Summary,
    pub possible: Vec<Possible>,
    /// What the stress test passed, in words.
    pub hunted: Option<String>,
    /// A brute force, a slow solution or a jury judged its outputs.
    pub has_judged_outputs: bool,
}

/// What is attacked, and how hard.
pub struct Target<'a> {
    /// With the problem's jury.
    pub plan: &'a Plan,
    pub suite: &'a Suite,
    pub submission: &'a Submission,
    pub checks: Checks,
    pub seen: &'a Seen,
    /// Of the files that the submission was made from.
    pub stamp: Stamp,
}

pub fn attack(engine: &Engine, target: Target, advice: &mut Advice) -> Result<Attacked> {
    let Target { plan, suite, submission, checks, seen, stamp } = target;
    let mut setup = engine.set_up(plan, submission.program.clone())?;
    setup.settings.env.clear();
    let excused = BTreeSet::from_iter(seen.generated().iter().map(|it| it.code()));
    if !excused.is_empty() {
        let verdicts = Vec::from_iter(excused).join(" or ");
        advice
            .warnings
            .push(format!("generated inputs that are {verdicts} did not count, as you chose"));
    }
    if seen.generated().contains(&Verdict::TimeLimit) {
        setup.settings.stop_after(EXCUSED_TIME.min(setup.settings.time_limit.0));
    }
    let jobs = rayon::current_num_threads();
    let mut bed = Testbed {
        engine,
        plan,
        suite,
        setup,
        build: Build::Bundle,
        helpers: Helpers::default(),
        jobs,
        show_status: ui::status,
        excused: seen.generated(),
    };
    let name = &plan.problem.name;
    if !Helpers::can_make_inputs(plan, suite) {
        let (found, gaps) = look_for_overflow_in_cases(&bed)?;
        advice.warnings.extend(gaps);
        return Ok(found.sure.map_or(Attacked::NoInputs, Attacked::Failed));
    }
    bed.helpers = Helpers::build(engine, plan, suite, Given::default())?
        .or_slow_solution(engine, plan, suite)?;
    described::check_cases(bed.helpers.description(), &suite.cases)?;
    let (path, key) = (engine.workspace.state.extremes_record(name), key(&bed, submission));
    let mut persistence = Persistence::default();
    if checks == Checks::LongSearch {
        (persistence, bed.jobs) = (WHILE_IDLE, jobs.div_ceil(2));
        bed.show_status = |_| ui::clear_status();
    } else if let Some(survival) =
        files::read_json::<Survival>(&path).filter(|it| key.is_some() && it.key == key)
    {
        return Ok(Attacked::Survived(Box::new(survival)));
    }
    let mut tried = try_extremes(&bed, persistence)?;
    slow_version::keep_if_found(&bed, &mut tried.found, stamp);
    if let Some(found) = tried.found.sure {
        return Ok(Attacked::Failed(found));
    }
    let mut survival = Survival {
        key,
        summary: tried.summary,
        possible: tried.found.possible,
        hunted: None,
        has_judged_outputs: false,
    };
    survival.summary.warnings.extend(bed.helpers.warning.clone());
    let hunted = survival.add_hunt(&bed).or_else(|fault| {
        let cause = format!("{fault:#}");
        let cause = cause.lines().next().unwrap_or_default();
        survival.summary.warnings.push(format!("there was no stress test: {cause}"));
        // The check of single tests needs no brute force. If it cannot run either, the warning stands.
        survival.add_hunt(&Testbed { helpers: bed.helpers.description_alone(), ..bed.clone() })
    });
    if let Ok(Some(mut found)) = hunted {
        found.label = "a small input".into();
        return Ok(Attacked::Failed(found));
    }
    engine.cancel.check()?;
    if !tried.has_met_trouble && seen.generated().is_empty() {
        files::write_json(&path, &survival)?;
    }
    Ok(Attacked::Survived(Box::new(survival)))
}

impl Survival {
    /// Runs a short stress test, if anything can judge an output.
    fn add_hunt(&mut self, bed: &Testbed) -> Result<Option<Box<Counterexample>>> {
        let hunt = Hunt::new(bed)?;
        let time = match hunt.basis() {
            Basis::AnswersOrJury if bed.helpers.slow.is_some() => SLOW_HUNT_TIME,
            Basis::AnswersOrJury => HUNT_TIME,
            Basis::SingleTests => SPLIT_TIME,
            Basis::Nothing => return Ok(None),
        };
        let budget = Budget { seed: 0, runs: None, time: Some(time), shrink_time: SHRINK_TIME };
        let hunted = hunt.run(budget, |_| {})?;
        let inputs = count(hunted.tally.different_inputs(), "small one");
        self.has_judged_outputs = hunt.basis() == Basis::AnswersOrJury;
        self.hunted = match (hunt.basis(), &bed.helpers.slow) {
            _ if hunted.possibly_failed > 0 || !hunted.found.possible.is_empty() => None,
            (Basis::AnswersOrJury, Some(slow)) => {
                Some(format!("{inputs} match `{}`", escape(slow)))
            }
            (Basis::AnswersOrJury, None) => Some(format!("{inputs} were right")),
            (Basis::SingleTests, _) if hunt.split_inputs() > 0 => {
                Some("no test disturbed another".into())
            }
            (Basis::SingleTests | Basis::Nothing, _) => None,
        };
        self.summary.warnings.extend(hunted.same_answers().filter(|_| hunt.has_answers()));
        for possible in hunted.found.possible {
            // The file with its report has just been replaced.
            self.possible.retain(|known| known.verdict != possible.verdict);
            self.possible.push(possible);
        }
        Ok(hunted.found.sure)
    }

    /// Why the mark is not `AC+`.
    pub fn first_gap(&self) -> Option<String> {
        let possible = self.possible.first().map(|it| it.gap.clone());
        possible.or_else(|| self.summary.gaps.first().cloned())
    }
}

/// The program itself is left out, as it is in a new folder each time. The text stands for it, and
/// the libraries that it is linked with.
fn key(bed: &Testbed, submission: &Submission) -> Option<u128> {
    let Testbed { engine, plan, suite, setup, helpers, .. } = bed;
    let libraries = engine.builder.solution_recipe(plan.problem.buildable().ok()?).ok()?.id;
    let solution = (&submission.source, submission.compiler_id, libraries);
    let inputs = (
        &suite.config.input_format,
        format!("{:?}", suite.config.statement_allows),
        Vec::from_iter(helpers.programs()),
        &suite.cases,
    );
    let surroundings = (invocation::build_id(), environment::digest());
    let is_knowable = plan.jury.jurors().all(|juror| !juror.has_files_elsewhere());
    is_knowable.then(|| {
        files::fingerprint(&(solution, inputs, &setup.jury, &setup.settings, surroundings))
    })
}
