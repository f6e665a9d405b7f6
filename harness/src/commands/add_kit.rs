//! `add-checker`, `add-interactor` and `add-stress`.

use crate::cli::Target;
use crate::workspace::{Role, Workspace};
use crate::{scaffold, ui};
use anyhow::Result;

pub fn add(workspace: &Workspace, target: &Target, role: Role, with_brute: bool) -> Result<u8> {
    let problem = workspace.problem(target.name.as_deref())?;
    let existed = problem.has(role);
    scaffold::add_kit(workspace, &problem, role, with_brute)?;
    let (name, source) = (&problem.name, role.source());
    let (functions, command) = match role {
        Role::Checker => ("`check`", "test"),
        Role::Interactor => ("`interact`", "test"),
        Role::Stress if with_brute => ("`generate` and `brute`", "stress"),
        Role::Stress => ("`generate`", "stress"),
    };
    let command = format!("run `{} {command} {name}`", ui::program());
    ui::print(if existed {
        format!("listed crates/{name}/{source} in Cargo.toml\nnext: {command}")
    } else {
        format!("created crates/{name}/{source}\nnext: write {functions} there, then {command}")
    });
    Ok(0)
}
