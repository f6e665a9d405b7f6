//! What makes inputs and answers.

use super::described;
use super::maker::{HELPER_TIME, InputRequest, Maker};
use super::peer::OldKit;
use anyhow::{Context, Result, ensure};
use gavel_build::plan::{
    Jury, Plan, Profile, Program, Settings, Setup, Source, helper_limits, slow_solutions,
};
use gavel_input::description::Description;
use gavel_input::description::generate::Inputs;
use gavel_judge::engine::Engine;
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_workspace::Role;
use gavel_workspace::cases::Suite;
use std::sync::Arc;
use std::time::Duration;

/// Generated inputs borrow values from cases up to this size.
pub(crate) const SAMPLE_BYTES: u64 = 2 << 10;
/// So many inputs show whether a Rust generator is one for this description. Later ones are larger.
const TRIAL_CASES: u64 = 12;
/// A worker says at once that it has no brute force.
const PROBE_TIME: Duration = Duration::from_millis(500);
/// The error of the brute force that `add-stress` writes.
const UNWRITTEN_BRUTE: &str = "it is not written yet";

#[derive(Clone, Default)]
pub struct Helpers {
    /// Built from `kit/stress.rs`. It stands in for whichever of the others is missing.
    pub(super) worker: Option<Program>,
    pub(super) origin: Origin,
    /// Another solution, whose output is the answer.
    pub(super) reference: Option<Setup>,
    /// The name of the reference, if that is a slow solution in place of a brute force. It may be
    /// wrong too.
    pub slow: Option<String>,
    /// A generator's inputs must fit it too.
    description: Option<Arc<Description>>,
    /// `None` while a name of the description has no bounds.
    inputs: Option<Arc<Inputs>>,
    /// Why the problem's generator is not used.
    pub warning: Option<String>,
}

/// Where the inputs come from.
#[derive(Clone, Default)]
pub enum Origin {
    #[default]
    Nothing,
    Worker,
    /// It gets a seed and then these arguments, and prints an input.
    Program(Program, Vec<String>),
    Description(Arc<Inputs>),
}

/// What the user names in place of the problem's own helpers.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub generator: Option<&'a Source>,
    /// For that generator, after its seed.
    pub arguments: &'a [String],
    pub reference: Option<&'a Source>,
}

impl Helpers {
    pub fn can_make_inputs(plan: &Plan, suite: &Suite) -> bool {
        plan.problem.has(Role::Stress) || suite.config.input_format.is_some()
    }

    pub fn check_available(plan: &Plan, suite: &Suite, given: Given) -> Result<()> {
        ensure!(
            given.generator.is_some() || Self::can_make_inputs(plan, suite),
            no_generator(plan)
        );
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
        let generator = given.generator.map(|source| build(source, "the generator")).transpose()?;
        let reference = given.reference.map(|source| build(source, "the reference solution"));
        let description = described::of_problem(&plan.problem.name, suite)?;
        let mut helpers = Self {
            worker: needs_worker
                .then(|| build(&Source::Kit(Role::Stress), &worker_name))
                .transpose()?,
            reference: reference.transpose()?.map(|it| as_helper(plan, it)),
            description: description.map(Arc::new),
            ..Self::default()
        };
        let inputs = described_inputs(engine, plan, suite).transpose();
        helpers.origin = match generator {
            Some(program) => Origin::Program(program, given.arguments.to_vec()),
            None if helpers.has_usable_generator(engine)? => Origin::Worker,
            None => {
                let inputs = inputs.with_context(|| no_generator(plan))??;
                return Ok(Self { inputs: Some(inputs), ..helpers }.preferring_description());
            }
        };
        Ok(Self { inputs: inputs.and_then(Result::ok), ..helpers })
    }

    /// With no brute force, a solution that is expected to be TLE gives the answers.
    pub fn or_slow_solution(self, engine: &Engine, plan: &Plan, suite: &Suite) -> Result<Self> {
        let mut candidates = slow_solutions(&plan.problem.name, &suite.config)?.into_iter();
        let found = candidates.find(|(_, path)| plan.entries[0].source.file() != Some(path));
        let Some((name, path)) = found.filter(|_| plan.jury.interactor.is_none()) else {
            return Ok(self);
        };
        if self.reference.is_some() || self.has_brute_force(engine, suite)? {
            return Ok(self);
        }
        let built = engine.build(plan, &Source::of_file(&path)?, Profile::STRESS);
        let program = built.map_err(|error| error.of_helper(&files::shown(&path)))?.program;
        Ok(Self { reference: Some(as_helper(plan, program)), slow: Some(name), ..self })
    }

    /// One that fails is still a brute force, unless it is the one that `add-stress` wrote.
    fn has_brute_force(&self, engine: &Engine, suite: &Suite) -> Result<bool> {
        let smallest = suite.cases.iter().min_by_key(|case| case.input.size());
        let input = smallest.map(|case| case.input.read()).transpose()?.unwrap_or_default();
        Ok(match Maker::new(engine, self, PROBE_TIME).answer(&input) {
            Ok(answer) => answer.is_some(),
            Err(error) => !error.to_string().ends_with(UNWRITTEN_BRUTE),
        })
    }

    /// One whose first inputs do not fit the description was written for something else, as the
    /// example of `add-stress` is. Any other fault of it shows when it is used.
    fn has_usable_generator(&mut self, engine: &Engine) -> Result<bool> {
        if self.worker.is_none() {
            return Ok(false);
        }
        let mut maker = Maker::new(engine, self, HELPER_TIME);
        let trials = if self.description.is_some() { TRIAL_CASES } else { 1 };
        for index in (0..trials).map(|it| it * it) {
            let input = match maker.ask_worker(&InputRequest::Case { seed: 0, index }) {
                Ok(Some(generated)) => generated.input,
                Ok(None) => return Ok(false),
                Err(error) if error.is::<OldKit>() => return Err(error),
                Err(_) => break,
            };
            if let Some(misfit) = self.misfit(&input) {
                self.warning = Some(format!(
                    "{misfit}\nso the description makes the inputs; correct `generate`, or leave it out with `kit::stress!(…, brute = brute)`"
                ));
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For an input of a generator.
    pub(crate) fn misfit(&self, input: &[u8]) -> Option<String> {
        let misfit = self.description()?.check(input).err()?;
        Some(format!("the generator's input does not fit the description: {misfit}"))
    }

    /// A generator may know only small inputs.
    pub(crate) fn preferring_description(&self) -> Self {
        let origin = self.inputs.clone().map_or_else(|| self.origin.clone(), Origin::Description);
        Self { origin, ..self.clone() }
    }

    pub fn description_alone(&self) -> Self {
        let (description, inputs) = (self.description.clone(), self.inputs.clone());
        Self { description, inputs, ..Self::default() }.preferring_description()
    }

    pub fn description(&self) -> Option<&Description> {
        self.description.as_deref()
    }

    /// `None` if a generator makes the inputs.
    pub fn described_inputs(&self) -> Option<&Inputs> {
        if let Origin::Description(inputs) = &self.origin { Some(inputs) } else { None }
    }

    /// The constraints that an input may break.
    pub(crate) fn unread(&self) -> &[String] {
        self.described_inputs().map_or(&[], |inputs| &inputs.description.outline.unread)
    }

    /// Shrinking replays a generator's draws, which a program in another language does not record.
    pub fn can_shrink(&self) -> bool {
        !matches!(self.origin, Origin::Program(..))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.worker.iter().chain(self.reference.as_ref().map(|setup| &setup.solution))
    }

    pub(super) fn are_all_in_the_worker(&self) -> bool {
        matches!(self.origin, Origin::Worker) && self.reference.is_none()
    }
}

fn as_helper(plan: &Plan, solution: Program) -> Setup {
    let stops = helper_limits(Duration::ZERO);
    Setup {
        solution,
        jury: Jury { checker: None, interactor: None },
        settings: Settings { stops, env: Vec::new(), ..plan.settings.clone() },
    }
}

fn no_generator(plan: &Plan) -> String {
    let (name, program) = (&plan.problem.name, program());
    format!(
        "{name} has no generator; describe its input, as in `{program} describe {name} 'n:2e5; a[n]:1e9'`, or write a generator with `{program} add-stress {name}`"
    )
}

fn described_inputs(engine: &Engine, plan: &Plan, suite: &Suite) -> Result<Option<Arc<Inputs>>> {
    let Some(description) = described::of_problem(&plan.problem.name, suite)? else {
        return Ok(None);
    };
    let (mut inputs, cancel) = (Inputs::new(description)?, engine.cancel.clone());
    inputs.is_cancelled = Box::new(move || cancel.is_set());
    for case in suite.cases.iter().filter(|case| case.input.size() <= SAMPLE_BYTES).take(20) {
        inputs.learn_from(&case.input.read()?);
    }
    Ok(Some(Arc::new(inputs)))
}
