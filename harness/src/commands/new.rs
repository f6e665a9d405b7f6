//! `new` and `rename`.

use super::statement;
use crate::cli::{New, Rename};
use anyhow::{Result, bail, ensure};
use gavel_import::naming::Identity;
use gavel_import::scaffold::{self, InputShape, Template, names};
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_statement::Header;
use gavel_workspace::cases::Suite;
use gavel_workspace::config::Config;
use gavel_workspace::store::Store;
use gavel_workspace::{Address, Workspace, problem_names, same_page};
use std::path::{Path, PathBuf};

pub fn new(workspace: &Workspace, args: New) -> Result<u8> {
    let New { name, title, url, time_limit, memory_limit, input_file, output_file, .. } = args;
    let read = |path: PathBuf| gavel_statement::read(&statement::text_at(workspace, &path)?, None);
    let statement = args.statement.map(read).transpose()?;
    let header = statement.as_ref().map(|it| it.header.clone()).unwrap_or_default();
    let taken = Header {
        title: header.title.filter(|_| title.is_none()),
        time_limit: header.time_limit.filter(|_| time_limit.is_none()),
        memory_limit: header.memory_limit.filter(|_| memory_limit.is_none()),
    };
    let (name, url) = match (name, url) {
        (Some(name), None) if name.contains("://") => (None, Some(name)),
        given => given,
    };
    let given = Config {
        title: title.or(taken.title.clone()),
        url,
        time_limit: time_limit.or(taken.time_limit),
        memory_limit: memory_limit.or(taken.memory_limit),
        input_file,
        output_file,
        ..Config::default()
    };
    let has_samples = statement.as_ref().is_some_and(|it| !it.samples.is_empty());
    ensure!(
        name.is_some() || given.url.is_some() || given.title.is_some() || has_samples,
        "the text has no title and no samples; copy the whole statement, or give the problem a name"
    );
    let name = name.map_or_else(|| name_for(&given), Ok)?;
    let solution = args.from.map(|path| read_solution(&workspace.user_path(&path))).transpose()?;
    let mut store = Store::open(workspace)?;
    names::check(&name)?;
    let template = Template::choose(args.template.name.as_deref(), given.url.as_deref())?;
    let samples = statement.as_ref().map(statement::samples).unwrap_or_default();
    let blueprint =
        template.fill(&name, &given, InputShape::of_samples(&samples), solution.as_deref())?;
    scaffold::create_problem(&mut store, &name, &blueprint, |_: &mut Store, _: &Path| Ok(()))?;
    drop(store);
    ui::print(format!("created crates/{name} and cases/{name}"));
    if let Some(statement) = &statement {
        statement::add_to_new(workspace, &workspace.problem(Some(&name))?, statement, &taken)?;
    }
    let needs_sample = !has_samples && statement.is_none_or(|it| !it.is_interactive);
    let paste = format!("paste a sample into `{} add-case {name}`", program());
    let steps = [solution.is_none().then(|| first_step(&name)), needs_sample.then_some(paste)];
    let steps = Vec::from_iter(steps.into_iter().flatten()).join(", ");
    let then = if steps.is_empty() { "" } else { ",\n      then " };
    ui::print(format!("next: {steps}{then}run `{} test {name}`", program()));
    Ok(0)
}

/// With a URL, it is the one that the browser extension would give it.
fn name_for(given: &Config) -> Result<String> {
    let title = given.title.as_deref().unwrap_or_default();
    let Some(url) = &given.url else { return Ok(names::Taken::load()?.suggestion(title)) };
    ensure!(
        !title.is_empty() || !Address::parse(url).is_contest(),
        "this is the URL of a contest; give that of one problem, or run `{} listen --watch` and press Competitive Companion's button on the contest's page",
        program()
    );
    let has_url = |name: &String| {
        Suite::without_cases(name)
            .is_ok_and(|it| it.config.url.is_some_and(|own| same_page(&own, url)))
    };
    if let Some(known) = problem_names()?.into_iter().find(has_url) {
        bail!("`{known}` has this URL already; for a second problem, give a name and --url");
    }
    Ok(names::Taken::load()?.suggestion(&Identity::of_page(url, title).name))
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
