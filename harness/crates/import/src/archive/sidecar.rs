//! What other tools keep of a problem's page, in a solution or beside it.

use crate::companion::Payload;
use crate::package::Package;
use gavel_os::files;
use gavel_workspace::cases::Data;
use serde::Deserialize;
use std::path::{Path, PathBuf};

const MAIN_STARTS: &str = "//START MAIN";
const MAIN_ENDS: &str = "//END MAIN";

/// atcoder-cli's `contest.acc.json`.
#[derive(Deserialize)]
struct AtcoderCli {
    tasks: Vec<Task>,
}

#[derive(Deserialize)]
struct Task {
    label: String,
    title: String,
    url: String,
    directory: Option<Directory>,
}

#[derive(Deserialize)]
struct Directory {
    path: PathBuf,
}

/// Its URL and title, and maybe its limits and samples.
pub fn page(file: &Path, source: &str) -> Option<Package> {
    let page = in_first_line(source).map(Payload::into_package).or_else(|| of_cph(file));
    let Some(mut package) = page else { return of_atcoder_cli(file) };
    // In cph, a case of one's own may have no answer yet.
    for case in &mut package.cases {
        case.answer.take_if(|it| matches!(it, Data::Bytes(bytes) if bytes.is_empty()));
    }
    Some(package)
}

/// Where rust-competitive-helper keeps it.
fn in_first_line(source: &str) -> Option<Payload> {
    Payload::parse(source.lines().next()?.strip_prefix("//")?).ok()
}

/// `.cph/.NAME.rs_HASH.prob`, with or without the second dot. A moved file leaves older ones behind.
fn of_cph(file: &Path) -> Option<Package> {
    let start = format!("{}_", files::name(file));
    let mut all = files::entries(&file.with_file_name(".cph"));
    all.retain(|it| files::name(it).trim_start_matches('.').starts_with(&start));
    let newest = all.iter().max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok())?;
    let package = Payload::parse(&files::read_text(newest).ok()?).ok()?.into_package();
    Some(Package { consulted: vec![newest.clone()], ..package })
}

fn of_atcoder_cli(file: &Path) -> Option<Package> {
    let read = |dir: &Path| files::read_json::<AtcoderCli>(&dir.join("contest.acc.json"));
    let (dir, contest) = file.ancestors().skip(1).find_map(|dir| Some((dir, read(dir)?)))?;
    let is_its = |task: &Task| {
        task.directory.as_ref().is_some_and(|it| file.starts_with(dir.join(&it.path)))
            || task.label.eq_ignore_ascii_case(&files::stem(file))
    };
    let task = contest.tasks.into_iter().find(is_its)?;
    let mut package = Package::default();
    package.settings.title = Some(format!("{} - {}", task.label, task.title));
    package.settings.url = Some(task.url);
    Some(package)
}

/// The `main` of a task of rust-competitive-helper runs that tool's tests. This is the source with
/// the `main` that the tool submits, from the templates of its workspace.
pub fn with_submitted_main(file: &Path, source: &str) -> Option<String> {
    let (before, rest) = source.split_once(MAIN_STARTS)?;
    let (_, after) = rest.split_once(MAIN_ENDS)?;
    let templates = file.ancestors().find_map(helper_templates)?;
    let part = |name: &str| files::read_text(&templates.join(name)).ok();
    let is_interactive = in_first_line(source).is_some_and(|it| it.interactive == Some(true));
    let main = part("main.rs")?
        .replace("$INPUT", part("stdin.rs")?.trim_end())
        .replace("$OUTPUT", part("stdout.rs")?.trim_end())
        .replace("$INTERACTIVE", &is_interactive.to_string())
        .replace("crate::solution::", "")
        .replace("crate::", "");
    Some(format!("{before}{main}{after}"))
}

/// rust-competitive-helper writes the last submitted task into a package called `main`.
pub fn is_generated_copy(file: &Path) -> bool {
    file.ends_with("main/src/main.rs")
        && file.ancestors().nth(3).and_then(helper_templates).is_some()
}

fn helper_templates(workspace: &Path) -> Option<PathBuf> {
    Some(workspace.join("templates/main")).filter(|dir| dir.join("stdin.rs").exists())
}
