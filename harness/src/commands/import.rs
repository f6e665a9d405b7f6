//! `import`.

use crate::cli::Import;
use crate::import::{self, Stored};
use crate::plan::{Plan, Solutions};
use crate::text::{clip, count};
use crate::workspace::cases::Suite;
use crate::workspace::{Role, Workspace};
use crate::{files, ui};
use anyhow::Result;

pub fn import(workspace: &Workspace, args: &Import) -> Result<u8> {
    let scratch = files::scratch_dir()?;
    let package = import::read(&workspace.user_path(&args.path), scratch.path())?;
    let stored = import::store(workspace, package, args.name.as_deref())?;
    announce(workspace, &stored)?;
    if stored.created {
        let (name, program) = (&stored.name, crate::invocation::program());
        ui::print(format!(
            "next: write `solve` in crates/{name}/src/lib.rs, then run `{program} test {name}`"
        ));
    }
    Ok(0)
}

/// Says what was stored, and what still keeps the problem from being judged.
pub fn announce(workspace: &Workspace, stored: &Stored) -> Result<()> {
    let name = &stored.name;
    let suite = Suite::load_or_empty(name)?;
    let config = &suite.config;
    let title =
        config.title.as_ref().map(|title| format!("{}, ", clip(title, 80))).unwrap_or_default();
    let (time, memory) = (config.time_limit(), config.memory_limit());
    ui::print(match (stored.created, count(stored.added_cases, "case")) {
        (true, cases) => format!("created {name}: {title}{cases}, {time}, {memory}"),
        _ if stored.added_cases == 0 => format!("{name} exists already, and no case is new"),
        (false, cases) => format!("{name} exists already; added {cases}"),
    });
    for note in &stored.notes {
        let lines: Vec<String> = note.lines().map(|line| clip(line, 600)).collect();
        ui::note(lines.join("\n"));
    }
    let problem = workspace.problem(Some(name))?;
    let has_interactor = problem.has(Role::Interactor);
    if config.interactive && config.interactor.is_none() && !has_interactor {
        ui::note(format!(
            "it is interactive: to judge it here, start with `{} add-interactor {name}`",
            crate::invocation::program()
        ));
    }
    // Compiling now shows a fault early, and spares the first test the wait.
    let plan = Plan::without_cases(&problem, &suite, &Solutions::Main);
    if let Some(plan) = plan.ok().filter(|_| config.programs().next().is_some())
        && let Err(error) = super::engine(workspace)?.build_jury(&plan)
    {
        ui::warning(crate::text::clip_lines(&format!("{error:#}"), 12));
    }
    Ok(())
}
