//! `--format short`, for editors: one `path:line:column: message` for each place to look at.

use crate::results::{CaseResult, ProblemResult, SolutionResult};
use gavel_build::Location;
use gavel_os::files;
use gavel_text::escape;
use gavel_workspace::{Verdict, Workspace, case_dir, config, crate_dir};
use std::collections::HashSet;

pub fn lines(report: &ProblemResult, workspace: &Workspace) -> Vec<String> {
    let failed = report.solutions().filter(|solution| !solution.is_as_expected());
    let mut seen = HashSet::new();
    let lines = failed
        .flat_map(|solution| locations(&report.name, solution))
        .map(|it| line(&it, workspace));
    lines.filter(|line| seen.insert(line.clone())).collect()
}

/// The places in the source come first, since an editor jumps to the first one.
fn locations(problem: &str, solution: &SolutionResult) -> Vec<Location> {
    let mut all = solution.locations.clone();
    let in_source = solution.failures().flat_map(|case| &case.locations);
    // The standard library's sources are not on this machine.
    all.extend(
        in_source
            .filter(|it| !it.file.starts_with("/rustc/") && !it.file.starts_with("library/"))
            .cloned(),
    );
    all.extend(solution.failures().map(|case| of_case(problem, case)));
    if let Some(message) = solution.message.as_ref().filter(|_| all.is_empty()) {
        let file = match solution.verdict {
            Verdict::CompileError => crate_dir(problem).join("Cargo.toml"),
            _ => case_dir(problem).join(config::FILE_NAME),
        };
        let message = format!("{}: {}", solution.verdict.code(), first_line(message));
        all.push(Location::new(&file.to_string_lossy(), 1, 1, message));
    }
    all
}

fn of_case(problem: &str, case: &CaseResult) -> Location {
    let file = case.input_path.clone().unwrap_or(case_dir(problem).join(config::FILE_NAME));
    // A panic's own message has a place in it, which an editor could take for this line's.
    let cause = match (case.verdict, case.locations.first()) {
        (Verdict::RuntimeError, Some(panic)) => &panic.message,
        _ => first_line(case.message.as_deref().unwrap_or_default()),
    };
    let message = format!("{} on {}: {cause}", case.verdict.code(), case.name);
    Location::new(&file.to_string_lossy(), 1, 1, message)
}

fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}

/// The path is one that holds in the folder where the editor started the command.
fn line(location: &Location, workspace: &Workspace) -> String {
    let path = files::relative(&workspace.root.join(&location.file), &workspace.start_dir);
    escape(format!(
        "{path}:{}:{}: {}",
        location.line,
        location.column,
        first_line(&location.message)
    ))
}
