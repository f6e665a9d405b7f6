//! One module for each command. Each returns the exit code; an error means exit 2.

mod accept;
mod add_case;
mod add_kit;
mod add_seeds;
mod bundle;
mod describe;
mod import;
mod init;
mod library;
mod list;
mod listen;
mod new;
mod receiver;
mod run;
mod scores;
mod set;
mod statement;
mod stress;
mod submit;
mod test;
mod tune;
mod warm_up;
mod watch;

use crate::cli::{Cli, ClusterChoice, Command, Jobs};
use crate::cluster_worker::{self, GREETING};
use anyhow::{Result, bail};
use clap::CommandFactory;
use gavel_build::plan::{Plan, Profile};
use gavel_build::{BuildError, Built};
use gavel_judge::cluster::Cluster;
use gavel_judge::engine::Engine;
use gavel_judge::report::human::Layout;
use gavel_judge::results::{ProblemResult, SolutionResult};
use gavel_os::{self as os, Cancel, ui};
use gavel_workspace::{Problem, Role, Workspace};

pub const WRONG_CALL: u8 = 2;

/// Open files that a dialogue needs at most, and that everything else does.
const FILES_PER_JOB: u64 = 20;
const SPARE_FILES: u64 = 24;

pub fn dispatch(command: Command) -> Result<u8> {
    // Ctrl-C must simply end these while they wait for input.
    if !matches!(command, Command::AddCase(_) | Command::Describe(_)) {
        os::catch_interrupts()?;
    }
    match command {
        Command::TestAll(args) => test::test_all(&args),
        Command::Test(args) if args.watch => watch::watch(&args),
        Command::Test(args) => test::test(&args),
        Command::New(args) => new::new(&Workspace::enter()?, args),
        Command::Init(args) => init::init(&args),
        Command::Rename(args) => new::rename(&Workspace::enter()?, &args),
        Command::AddCase(args) => add_case::add_case(&Workspace::enter()?, &args),
        Command::Describe(args) => describe::describe(&Workspace::enter()?, &args),
        Command::AddChecker(target) => {
            add_kit::add_juror(&Workspace::enter()?, &target, Role::Checker)
        }
        Command::AddInteractor(target) => {
            add_kit::add_juror(&Workspace::enter()?, &target, Role::Interactor)
        }
        Command::AddStress(args) => add_kit::add_stress(&Workspace::enter()?, &args),
        Command::AddSeeds(args) => add_seeds::add_seeds(&Workspace::enter()?, &args),
        Command::Run(args) => run::run(&Workspace::enter()?, &args),
        Command::Library(args) => library::library(&Workspace::enter()?, &args),
        Command::List(args) => list::list(&Workspace::enter()?, &args),
        Command::Accept(args) => accept::accept(&Workspace::enter()?, &args),
        Command::Scores(args) => scores::scores(&Workspace::enter()?, &args),
        Command::Tune(args) => tune::tune(&Workspace::enter()?, &args),
        Command::ClusterWorker { jobs } => cluster_worker::serve(jobs).map(|()| 0),
        Command::Stress(args) => stress::stress(&Workspace::enter()?, &args),
        Command::Bundle(args) => bundle::bundle(&Workspace::enter()?, &args),
        Command::Submit(args) => submit::submit(&Workspace::enter()?, &args),
        Command::Set(args) => set::set(&Workspace::enter()?, &args),
        Command::Import(args) => import::import(&Workspace::enter()?, &args),
        Command::Listen(args) => listen::listen(&Workspace::enter()?, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gavel", &mut script);
            ui::emit(&script).map(|()| 0)
        }
    }
}

/// The one problem that the user means. It is named unless they typed that name.
fn choose(workspace: &Workspace, typed: Option<&str>) -> Result<Problem> {
    let problem = workspace.problem(typed)?;
    if typed != Some(&problem.name) {
        name_choice(&problem);
    }
    Ok(problem)
}

/// A library, or a file or folder of one, stands for the problems that use it.
fn problems_of(engine: &Engine, words: &[String]) -> Result<Vec<Problem>> {
    let workspace = engine.workspace;
    workspace.select(words, |word| match crate::library::place(workspace, word)? {
        Some(place) => crate::library::users(engine, &place).map(Some),
        None => Ok(None),
    })
}

fn select(engine: &Engine, words: &[String]) -> Result<Vec<Problem>> {
    let problems = problems_of(engine, words)?;
    if let [problem] = problems.as_slice()
        && !words.contains(&problem.name)
    {
        name_choice(problem);
    }
    Ok(problems)
}

fn name_choice(problem: &Problem) {
    ui::print_aside(format!("problem: {}", gavel_text::escape(&problem.name)));
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Sizes the thread pool. It must come before anything that uses rayon.
fn use_jobs(jobs: &Jobs) -> Result<()> {
    let wanted = jobs.jobs.map_or_else(cores, usize::from);
    let open_files = os::allow_open_files();
    let possible = (open_files.saturating_sub(SPARE_FILES) / FILES_PER_JOB).max(1);
    if wanted as u64 > possible {
        ui::note(format!(
            "only {open_files} files may be open, so {possible} cases run at once; `ulimit -n` raises that"
        ));
    }
    let threads = possible.min(wanted as u64) as usize;
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
}

/// Solvers stop by the wall clock, so by default each gets a fast core of its own.
fn scored_pool(jobs: &Jobs) -> Result<rayon::ThreadPool> {
    let fast_cores = os::performance_cores().unwrap_or(usize::MAX).min(cores());
    let possible = rayon::current_num_threads();
    let threads = if jobs.jobs.is_some() { possible } else { possible.min(fast_cores) };
    if threads > fast_cores {
        ui::warning(format!(
            "-j {threads} exceeds the {fast_cores} physical performance cores, so a solution that runs until a deadline gets less done and scores worse"
        ));
    }
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?)
}

fn connect(choice: &ClusterChoice, engine: &Engine) -> Result<Option<Cluster>> {
    choice
        .address
        .as_deref()
        .map(|address| Cluster::connect(address, GREETING, &engine.cancel))
        .transpose()
}

/// An engine that shows its builds on the terminal, and that only Ctrl-C cancels.
fn engine(workspace: &Workspace) -> Result<Engine<'_>> {
    Engine::new(workspace, &Cancel::default(), ui::status)
}

/// Builds the plan's one solution. If it does not compile, prints why on stderr and returns `None`.
fn build_solution(engine: &Engine, plan: &Plan, profile: Profile) -> Result<Option<Built>> {
    let entry = &plan.entries[0];
    match engine.build(plan, &entry.source, profile) {
        Ok(built) => Ok(Some(built)),
        Err(BuildError::Trouble(message)) => bail!(message),
        Err(rejection) => {
            let report =
                ProblemResult::of(&plan.problem.name, SolutionResult::unbuilt(entry, rejection));
            ui::print_aside(Layout::brief().problem(&report));
            Ok(None)
        }
    }
}
