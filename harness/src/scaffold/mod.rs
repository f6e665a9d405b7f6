//! Writes new crates and kit files. Each change is made whole or not at all.

pub mod names;
mod settings;

pub use settings::{JurySettings, Settings};

use crate::build::{self, tool};
use crate::cancel::Cancel;
use crate::files;
use crate::workspace::cases::Suite;
use crate::workspace::config::{self, Config, FileName};
use crate::workspace::{Problem, Role, Workspace, case_dir, crate_dir, manifest};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::path::Path;

const LOCK: &str = "scaffold.lock";

fn fill(template: &str, name: &str) -> String {
    template.replace("PROBLEM_CRATE", &name.replace('-', "_")).replace("PROBLEM", name)
}

/// `add_cases` fills the case directory before it is moved into place.
pub fn create_problem(
    workspace: &Workspace,
    name: &str,
    settings: &Settings,
    add_cases: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let _lock = build::lock(workspace, LOCK, &Cancel::default())?;
    names::check(name)?;
    ensure!(
        Path::new("crates/contest").is_dir(),
        "crates/contest is missing, and every new problem uses it"
    );
    let (krate, cases) = (crate_dir(name), case_dir(name));
    // Half a crate under crates/ would break cargo, so all is drafted beside it first.
    let draft = tempfile::Builder::new()
        .prefix(".gavel-")
        .tempdir_in(".")
        .context("cannot write to the workspace")?;
    let (draft_crate, draft_cases) = (draft.path().join("crate"), draft.path().join("cases"));
    write_crate(&draft_crate, name, settings)?;
    let draft_config = draft_cases.join(config::FILE_NAME);
    files::create(&draft_config, settings.to_toml().as_bytes())?;
    Config::load(&draft_config)?;
    add_cases(&draft_cases)?;
    let moved = fs::create_dir_all("cases").and_then(|()| fs::rename(&draft_cases, &cases));
    moved.with_context(|| format!("cannot create {}", cases.display()))?;
    if let Err(error) = fs::rename(&draft_crate, &krate) {
        _ = fs::rename(&cases, &draft_cases);
        bail!("cannot create {}: {error}", krate.display());
    }
    update_lock_file(name).inspect_err(|_| {
        _ = fs::rename(&krate, &draft_crate);
        _ = fs::rename(&cases, &draft_cases);
    })
}

fn write_crate(dir: &Path, name: &str, settings: &Settings) -> Result<()> {
    let mut manifest = fill(include_str!("../../templates/manifest.toml"), name);
    let root: toml::Table =
        config::parse_toml("Cargo.toml".as_ref(), &files::read_text("Cargo.toml".as_ref())?)?;
    if root.get("workspace").is_some_and(|workspace| workspace.get("lints").is_some()) {
        manifest += "\n[lints]\nworkspace = true\n";
    }
    let solve = format!("{}::solve", name.replace('-', "_"));
    let literal = |file: &Option<FileName>| format!("{:?}", file.as_ref().map(|file| &file.0));
    let call = match (&settings.input_file, &settings.output_file) {
        (None, None) => format!("main({solve})"),
        (input, output) => {
            format!("main_with_files({solve}, {}, {})", literal(input), literal(output))
        }
    };
    files::create(&dir.join("Cargo.toml"), manifest.as_bytes())?;
    files::create(
        &dir.join("src/main.rs"),
        format!("fn main() {{\n    contest::{call};\n}}\n").as_bytes(),
    )?;
    files::create(&dir.join("src/lib.rs"), include_str!("../../templates/solution.rs").as_bytes())
}

/// Also proves that cargo accepts the workspace as it now is.
fn update_lock_file(name: &str) -> Result<()> {
    let mut cargo = tool::cargo();
    let output = tool::run(
        cargo.args(["tree", "--quiet", "--depth=0", "--package", name]),
        &Cancel::default(),
    )?;
    if !output.success {
        manifest::check_members()
            .context("nothing was changed, because cargo cannot load the workspace")?;
        bail!("nothing was changed, because cargo says:\n{}", output.stderr.trim());
    }
    Ok(())
}

/// Creates the role's source file, unless it is there, and lists it in the crate's manifest.
pub fn add_kit(
    workspace: &Workspace,
    problem: &Problem,
    role: Role,
    with_brute: bool,
) -> Result<()> {
    let _lock = build::lock(workspace, LOCK, &Cancel::default())?;
    let (name, manifest) = (&problem.name, problem.buildable()?);
    let (source, manifest_path) =
        (crate_dir(name).join(role.source()), crate_dir(name).join("Cargo.toml"));
    let existed = source.exists();
    ensure!(!existed || !manifest.declares(role), "{} exists already; edit it", source.display());
    ensure!(
        Path::new("crates/kit").is_dir(),
        "crates/kit is missing, and {} needs it",
        role.source()
    );
    let config = Suite::load_or_empty(name)?.config;
    let (template, external) = match role {
        Role::Checker => (include_str!("../../templates/checker.rs"), config.checker.is_some()),
        Role::Interactor => {
            (include_str!("../../templates/interactor.rs"), config.interactor.is_some())
        }
        Role::Stress if with_brute => (include_str!("../../templates/stress.rs"), false),
        Role::Stress => (include_str!("../../templates/stress-without-brute.rs"), false),
    };
    ensure!(
        !external,
        "cases/{name}/problem.toml names a {} already; remove it there first",
        role.name()
    );
    let before = files::read(&manifest_path)?;
    let mut after = files::read_text(&manifest_path)?.trim_end().to_owned() + "\n";
    if !manifest.declares(role) {
        after += &format!(
            "\n[[example]]\nname = \"{}\"\npath = \"{}\"\n",
            role.target(name),
            role.source()
        );
    }
    if !manifest.uses_kit() {
        after += "\n[dev-dependencies.kit]\npath = \"../kit\"\n";
    }
    if !existed {
        files::create(&source, fill(template, name).as_bytes())?;
    }
    let listed =
        files::replace(&manifest_path, after.as_bytes()).and_then(|()| update_lock_file(name));
    listed.inspect_err(|_| {
        _ = files::replace(&manifest_path, &before);
        if !existed {
            _ = fs::remove_file(&source);
        }
    })
}
