//! `run`.

use crate::build::{self, Artifacts, Profile};
use crate::cancel::Cancel;
use crate::cli::Run;
use crate::judge::{ProblemReport, Verdict};
use crate::report::human::Layout;
use crate::workspace::{Problem, Role, Workspace};
use crate::{os, ui};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Command;

pub fn run(workspace: &Workspace, args: &Run) -> Result<u8> {
    let problem = workspace.problem(args.target.name.as_deref())?;
    let Some((solution, _)) = build_one(workspace, &problem, &[], Profile::new(args.checked))?
    else {
        return Ok(Verdict::CompileError.exit_code());
    };
    ui::clear_status();
    let error = os::hand_over(Command::new(&solution).current_dir(&workspace.start_dir));
    Err(error).with_context(|| format!("cannot run {}", solution.display()))
}

/// Builds one problem. If it does not compile, prints why on stderr and returns `None`.
pub fn build_one(
    workspace: &Workspace,
    problem: &Problem,
    roles: &[Role],
    profile: Profile,
) -> Result<Option<(PathBuf, Artifacts)>> {
    problem.buildable()?;
    let artifacts =
        build::build(workspace, std::slice::from_ref(problem), roles, profile, &Cancel::default())?;
    Ok(match artifacts.solution(problem) {
        Ok(solution) => Some((solution, artifacts)),
        Err(messages) => {
            let report = ProblemReport::unjudged(&problem.name, Verdict::CompileError, messages);
            ui::print_aside(Layout::new([], false, false).problem(&report));
            None
        }
    })
}
