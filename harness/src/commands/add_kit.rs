//! `add-checker`, `add-interactor` and `add-stress`.

use crate::cli::{AddStress, Target};
use crate::init::libraries;
use crate::slow_version;
use anyhow::Result;
use gavel_build::plan::advice_on_first_dialogue;
use gavel_import::scaffold::kit::{self, KitFile};
use gavel_os::invocation::program;
use gavel_os::ui;
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Role, Workspace};

pub fn add_juror(workspace: &Workspace, target: &Target, role: Role) -> Result<u8> {
    let file = if role == Role::Checker { KitFile::Checker } else { KitFile::Interactor };
    add(workspace, &super::choose(workspace, target.name.as_deref())?, file)
}

pub fn add_stress(workspace: &Workspace, args: &AddStress) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    if args.slow {
        return slow_version::adopt(&super::engine(workspace)?, &problem).map(|()| 0);
    }
    let file = if args.no_brute { KitFile::Generator } else { missing_for_stress(&problem)? };
    add(workspace, &problem, file)
}

pub fn missing_for_stress(problem: &Problem) -> Result<KitFile> {
    let is_described = Suite::without_cases(&problem.name)?.config.input_format.is_some();
    Ok(if is_described { KitFile::Brute } else { KitFile::GeneratorAndBrute })
}

fn add(workspace: &Workspace, problem: &Problem, file: KitFile) -> Result<u8> {
    let existed = problem.has(file.role());
    create(workspace, problem, file)?;
    let name = &problem.name;
    let source = file.role().source();
    let functions = functions(file);
    let command = if file.role() == Role::Stress { "stress" } else { "test" };
    let command = format!("run `{} {command} {name}`", program());
    ui::print(if existed {
        format!("listed crates/{name}/{source} in Cargo.toml\nnext: {command}")
    } else {
        format!("created crates/{name}/{source}\nnext: write {functions} there, then {command}")
    });
    ask_for_first_case(problem, file).map(|()| 0)
}

/// The samples of an interactive problem are dialogues, so an import gives it no case.
pub fn ask_for_first_case(problem: &Problem, file: KitFile) -> Result<()> {
    if file == KitFile::Interactor && Suite::load_or_empty(&problem.name)?.cases.is_empty() {
        ui::note(advice_on_first_dialogue(&problem.name));
    }
    Ok(())
}

/// The new file may use what an older `kit` lacks.
pub fn create(workspace: &Workspace, problem: &Problem, file: KitFile) -> Result<()> {
    kit::add(workspace, problem, file)?;
    if libraries::is_outdated("kit")? {
        ui::note(gavel_stress::OldKit);
    }
    Ok(())
}

/// What the user has to write.
pub fn functions(file: KitFile) -> &'static str {
    match file {
        KitFile::Checker => "`check`",
        KitFile::Interactor => "`interact`",
        KitFile::GeneratorAndBrute => "`generate` and `brute`",
        KitFile::Brute => "`brute`",
        KitFile::Generator => "`generate`",
    }
}
