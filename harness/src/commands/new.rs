//! `new` and `rename`.

use crate::cli::{New, Rename};
use anyhow::{Result, bail, ensure};
use gavel_import::naming::Identity;
use gavel_import::scaffold::{self, Template, names};
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_workspace::cases::Suite;
use gavel_workspace::config::Config;
use gavel_workspace::store::Store;
use gavel_workspace::{Workspace, problem_names, same_page};
use std::path::Path;

pub fn new(workspace: &Workspace, args: New) -> Result<u8> {
    let New { name, title, url, time_limit, memory_limit, input_file, output_file, .. } = args;
    let (name, url) = match url {
        None if name.contains("://") => (name_for(&name, title.as_deref())?, Some(name)),
        url => (name, url),
    };
    let given = Config {
        title,
        url,
        time_limit,
        memory_limit,
        input_file,
        output_file,
        ..Config::default()
    };
    let solution = args.from.map(|path| read_solution(&workspace.user_path(&path))).transpose()?;
    let mut store = Store::open(workspace)?;
    names::check(&name)?;
    let template = Template::choose(args.template.name.as_deref(), given.url.as_deref())?;
    let blueprint = template.fill(&name, &given, solution.as_deref())?;
    scaffold::create_problem(&mut store, &name, &blueprint, |_: &mut Store, _: &Path| Ok(()))?;
    let write = if solution.is_some() { String::new() } else { first_step(&name) + ", " };
    ui::print(format!(
        "created crates/{name} and cases/{name}\n\
         next: {write}paste a sample into `{0} add-case {name}`,\n      then run `{0} test {name}`",
        program()
    ));
    Ok(0)
}

/// The one that the browser extension would give it.
fn name_for(url: &str, title: Option<&str>) -> Result<String> {
    let has_url = |name: &String| {
        Suite::without_cases(name)
            .is_ok_and(|it| it.config.url.is_some_and(|own| same_page(&own, url)))
    };
    if let Some(known) = problem_names()?.into_iter().find(has_url) {
        bail!("`{known}` has this URL already; for a second problem, give a name and --url");
    }
    Ok(names::Taken::load()?.suggestion(&Identity::of_page(url, title.unwrap_or_default()).name))
}

/// What to write in a new problem, and where.
pub fn first_step(name: &str) -> String {
    let file = scaffold::solution_file(name);
    let function = if file.ends_with(scaffold::LIB) { "solve" } else { "main" };
    format!("write `{function}` in {}", files::shown(&file))
}

fn read_solution(path: &Path) -> Result<Vec<u8>> {
    ensure!(
        gavel_build::plan::Language::of(path).is_none() || files::has_extension(path, &["rs"]),
        "--from takes Rust; a solution in another language goes in the new crate's solutions/ folder"
    );
    let text = files::read_text(path)?;
    // A pipe can be read only once.
    if path.is_file() { files::read(path) } else { Ok(text.into()) }
}

pub fn rename(workspace: &Workspace, args: &Rename) -> Result<u8> {
    let problem = super::choose(workspace, Some(&args.old))?;
    let new = &args.new;
    scaffold::rename::rename(workspace, &problem, new)?;
    ui::print(format!("renamed {} to {new}", problem.name));
    Ok(0)
}
