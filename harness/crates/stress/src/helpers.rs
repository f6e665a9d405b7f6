//! What makes inputs and answers.

use super::described;
use super::endurance::Endurance;
use super::maker::{HELPER_TIME, InputRequest, Maker};
use anyhow::{Result, bail};
use gavel_build::plan::{Jury, Plan, Profile, Program, Settings, Setup, Source, helper_limits};
use gavel_input::description::Description;
use gavel_input::description::generate::Inputs;
use gavel_judge::engine::Engine;
use gavel_os::invocation::program;
use gavel_workspace::Role;
use gavel_workspace::cases::Suite;
use std::sync::Arc;
use std::time::Duration;

/// Generated inputs borrow values from cases up to this size.
const SAMPLE_BYTES: u64 = 2 << 10;

#[derive(Clone)]
pub struct Helpers {
    /// Built from `kit/stress.rs`. It stands in for whichever of the others is missing.
    pub(super) worker: Option<Program>,
    pub(super) origin: Origin,
    /// Another solution, whose output is the answer.
    pub(super) reference: Option<Setup>,
    pub(super) endurance: Arc<Endurance>,
}

/// Where the inputs come from.
#[derive(Clone)]
pub enum Origin {
    Worker,
    /// It gets a seed as its argument, and prints an input.
    Program(Program),
    Description(Arc<Inputs>),
}

/// What the user names in place of the problem's own helpers.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub generator: Option<&'a Source>,
    pub reference: Option<&'a Source>,
}

impl Helpers {
    pub fn can_make_inputs(plan: &Plan, suite: &Suite) -> bool {
        plan.problem.has(Role::Stress) || suite.config.input_format.is_some()
    }

    pub fn check_available(plan: &Plan, suite: &Suite, given: Given) -> Result<()> {
        if given.generator.is_none() && !Self::can_make_inputs(plan, suite) {
            let (name, program) = (&plan.problem.name, program());
            bail!(
                "{name} has no generator; describe its input, as in `{program} describe {name} 'n:2e5; a[n]:1e9'`, or write a generator with `{program} add-stress {name}`"
            );
        }
        Ok(())
    }

    pub fn build(engine: &Engine, plan: &Plan, suite: &Suite, given: Given) -> Result<Self> {
        let build = |source: &Source, name: &str| -> Result<Program> {
            let built = engine.build(plan, source, Profile::STRESS);
            Ok(built.map_err(|error| error.of_helper(name))?.program)
        };
        let needs_worker = plan.problem.has(Role::Stress)
            && (given.generator.is_none() || given.reference.is_none());
        let worker_name = format!("crates/{}/{}", plan.problem.name, Role::Stress.source());
        let as_helper = |solution: Program| Setup {
            solution,
            jury: Jury { checker: None, interactor: None },
            settings: Settings {
                stops: helper_limits(Duration::ZERO),
                env: Vec::new(),
                ..plan.settings.clone()
            },
        };
        let generator = given.generator.map(|source| build(source, "the generator")).transpose()?;
        let reference = given.reference.map(|source| build(source, "the reference solution"));
        let mut helpers = Self {
            worker: needs_worker
                .then(|| build(&Source::Kit(Role::Stress), &worker_name))
                .transpose()?,
            origin: generator.map_or(Origin::Worker, Origin::Program),
            reference: reference.transpose()?.map(as_helper),
            endurance: Arc::default(),
        };
        if suite.config.input_format.is_some() && !helpers.has_own_generator(engine) {
            helpers.origin = Origin::Description(Arc::new(described_inputs(plan, suite)?));
        }
        Ok(helpers)
    }

    /// One that prints nothing leaves the inputs to the description.
    fn has_own_generator(&self, engine: &Engine) -> bool {
        let prints_something = || {
            let first = Maker::new(engine, self, HELPER_TIME)
                .generate(InputRequest::Case { seed: 0, index: 0 });
            !first.is_ok_and(|it| it.input.is_empty() && it.draws.is_empty())
        };
        matches!(self.origin, Origin::Program(_)) || (self.worker.is_some() && prints_something())
    }

    pub fn description(&self) -> Option<&Description> {
        if let Origin::Description(inputs) = &self.origin {
            Some(&inputs.description)
        } else {
            None
        }
    }

    /// An input that fits the description may still be invalid.
    pub(crate) fn may_make_invalid_inputs(&self) -> bool {
        self.description().is_some_and(|description| !description.unread.is_empty())
    }

    /// Shrinking replays a generator's draws, which a program in another language does not record.
    pub fn can_shrink(&self) -> bool {
        !matches!(self.origin, Origin::Program(_))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.worker.iter().chain(self.reference.as_ref().map(|setup| &setup.solution))
    }

    pub(super) fn are_all_in_the_worker(&self) -> bool {
        matches!(self.origin, Origin::Worker) && self.reference.is_none()
    }
}

fn described_inputs(plan: &Plan, suite: &Suite) -> Result<Inputs> {
    let mut inputs =
        Inputs::new(described::of_problem(&plan.problem.name, suite)?.unwrap_or_default())?;
    for case in suite.cases.iter().filter(|case| case.input.size() <= SAMPLE_BYTES).take(20) {
        inputs.learn_from(&case.input.read()?);
    }
    Ok(inputs)
}
