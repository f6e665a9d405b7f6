//! One module for each command. Each returns the exit code; an error means exit 2.

mod add_case;
mod add_kit;
mod bundle;
mod import;
mod list;
mod listen;
mod new;
mod run;
mod stress;
mod test;
mod watch;

use crate::cli::{Cli, Command, Jobs};
use crate::workspace::{Role, Workspace};
use crate::{os, ui};
use anyhow::Result;
use clap::CommandFactory;

pub fn dispatch(command: Command) -> Result<u8> {
    // Ctrl-C must simply end `add-case` while it waits for input.
    if !matches!(command, Command::AddCase(_)) {
        os::catch_interrupts();
    }
    match command {
        Command::TestAll(judging) => test::test_all(&judging),
        Command::Test(args) if args.watch => watch::watch(&args),
        Command::Test(args) => test::test(&args),
        Command::New(args) => new::new(&Workspace::enter()?, args),
        Command::AddCase(args) => add_case::add_case(&Workspace::enter()?, &args),
        Command::AddChecker(target) => {
            add_kit::add(&Workspace::enter()?, &target, Role::Checker, true)
        }
        Command::AddInteractor(target) => {
            add_kit::add(&Workspace::enter()?, &target, Role::Interactor, true)
        }
        Command::AddStress(args) => {
            add_kit::add(&Workspace::enter()?, &args.target, Role::Stress, !args.no_brute)
        }
        Command::Run(args) => run::run(&Workspace::enter()?, &args),
        Command::List => list::list(&Workspace::enter()?),
        Command::Stress(args) => stress::stress(&Workspace::enter()?, &args),
        Command::Bundle(args) => bundle::bundle(&Workspace::enter()?, &args),
        Command::Import(args) => import::import(&Workspace::enter()?, &args),
        Command::Listen(args) => listen::listen(&Workspace::enter()?, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gavel", &mut script);
            ui::emit(&script).map(|()| 0)
        }
    }
}

/// Sizes the thread pool. It must come before anything that uses rayon.
fn use_jobs(jobs: &Jobs) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.jobs.unwrap_or(0).into()).build_global()?)
}
