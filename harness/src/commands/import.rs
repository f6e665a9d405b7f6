//! `import`.

use crate::build::cpp;
use crate::cancel::Cancel;
use crate::cli::Import;
use crate::import::{self, Stored};
use crate::text::{clip, count};
use crate::workspace::cases::Suite;
use crate::workspace::{Role, Workspace, case_dir};
use crate::{files, ui};
use anyhow::Result;

pub fn import(workspace: &Workspace, args: &Import) -> Result<u8> {
    let scratch = files::scratch_dir()?;
    let package = import::read(&workspace.user_path(&args.path), scratch.path())?;
    let stored = import::store(workspace, package, args.name.as_deref())?;
    announce(workspace, &stored)?;
    if stored.created {
        let (name, program) = (&stored.name, ui::program());
        ui::print(format!(
            "next: write `solve` in crates/{name}/src/lib.rs, then run `{program} test {name}`"
        ));
    }
    Ok(0)
}

/// Says what was stored, and what still keeps the problem from being judged.
pub fn announce(workspace: &Workspace, stored: &Stored) -> Result<()> {
    let name = &stored.name;
    let Suite { config, support, .. } = Suite::load_or_empty(name)?;
    let title = config.title.map(|title| format!("{}, ", clip(title, 80))).unwrap_or_default();
    let (time, memory) = (config.time_limit, config.memory_limit);
    ui::print(match (stored.created, count(stored.added_cases, "case")) {
        (true, cases) => format!("created {name}: {title}{cases}, {time}, {memory}"),
        _ if stored.added_cases == 0 => format!("{name} exists already, and no case is new"),
        (false, cases) => format!("{name} exists already; added {cases}"),
    });
    for note in &stored.notes {
        let lines: Vec<String> = note.lines().map(|line| clip(line, 600)).collect();
        ui::note(lines.join("\n"));
    }
    let has_interactor = workspace.problem(Some(name))?.has(Role::Interactor);
    if config.interactive && config.interactor.is_none() && !has_interactor {
        ui::note(format!(
            "it is interactive: to judge it here, start with `{} add-interactor {name}`",
            ui::program()
        ));
    }
    // Compiling now shows a fault early, and spares the first test the wait.
    for jury in config.checker.iter().chain(&config.interactor).filter(|it| it.command.is_empty()) {
        ui::status(&format!("compiling {}", jury.sources.join(" ")));
        let built =
            cpp::compile(workspace, &case_dir(name), &jury.sources, &support, &Cancel::default());
        if let Err(error) = built {
            ui::warning(format!("{error:#}").lines().take(12).collect::<Vec<_>>().join("\n"));
        }
    }
    Ok(())
}
