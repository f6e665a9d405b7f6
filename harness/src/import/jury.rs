//! Carries a package's checker or interactor over.

use super::Package;
use crate::workspace::Role;
use crate::workspace::cases::Data;
use crate::workspace::config::{Program, Protocol};
use crate::{files, text};
use std::path::{Path, PathBuf};

const SOURCE_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx", "c++", "C", "c"];
pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "inc"];

/// `parts` are the program's files, each with its path inside the program's folder.
pub fn wire(
    package: &mut Package,
    role: Role,
    protocol: Protocol,
    args: Vec<String>,
    mut parts: Vec<(String, PathBuf)>,
) {
    let key = role.name();
    package.settings.interactive |= role == Role::Interactor;
    // In a case directory these would count as cases.
    parts.retain(|(name, _)| !files::has_extension(name.as_ref(), &["in", "out", "ans"]));
    let names: Vec<String> = parts.iter().map(|(name, _)| format!("{key}/{name}")).collect();
    let with = |extensions: &[&str]| -> Vec<String> {
        let matching = names.iter().filter(|name| files::has_extension(name.as_ref(), extensions));
        matching.cloned().collect()
    };
    let named = |name: &str| names.iter().find(|own| **own == format!("{key}/{name}")).cloned();
    let only = |found: Vec<String>| found.first().cloned().filter(|_| found.len() == 1);
    let python = only(with(&["py"])).or(named("__main__.py")).or(named("main.py"));
    let mut settings = Program { protocol, args, ..Program::default() };
    match (named("run"), named("build"), with(SOURCE_EXTENSIONS)) {
        (Some(script), None, _) => settings.command = vec![format!("./{script}")],
        (_, build, sources) if !sources.is_empty() => {
            settings.sources = sources;
            if build.is_some() {
                package
                    .note(format!("the {key}'s C++ files are compiled without its build script"));
            }
        }
        _ => match (python, only(with(&["sh"]))) {
            (Some(script), _) => settings.command = vec!["python3".into(), script],
            (_, Some(script)) => settings.command = vec!["bash".into(), script],
            _ => return note_missing(package, role, &parts),
        },
    }
    let copies = names.into_iter().zip(parts).map(|(name, (_, path))| (name, Data::File(path)));
    package.support.extend(copies);
    match role {
        Role::Interactor => package.settings.interactor = Some(settings),
        _ => package.settings.checker = Some(settings),
    }
}

/// A testlib program: one source, and the headers that it may include.
pub fn wire_testlib(
    package: &mut Package,
    role: Role,
    source: Option<PathBuf>,
    headers: impl IntoIterator<Item = PathBuf>,
) {
    let in_cpp = source.as_ref().is_some_and(|it| files::has_extension(it, SOURCE_EXTENSIONS));
    let is_header = |path: &PathBuf| in_cpp && files::has_extension(path, HEADER_EXTENSIONS);
    let mut parts: Vec<(String, PathBuf)> = Vec::new();
    for path in source.into_iter().chain(headers.into_iter().filter(is_header)) {
        let name = files::name(&path);
        if parts.iter().all(|(known, _)| *known != name) {
            parts.push((name, path));
        }
    }
    wire(package, role, Protocol::Testlib, Vec::new(), parts);
}

fn note_missing(package: &mut Package, role: Role, parts: &[(String, PathBuf)]) {
    let key = role.name();
    let cause = match text::list(parts.iter().map(|(name, _)| name)) {
        names if names.is_empty() => "is not in the package".to_owned(),
        names => format!("({names}) is not C++, Python or a script"),
    };
    let meanwhile =
        if role == Role::Checker { "output must match the answer" } else { "it cannot be judged" };
    package.note(format!(
        "the {key} {cause}; {meanwhile} until you name one in problem.toml or run `{} add-{key}`",
        crate::invocation::program()
    ));
}

/// Zips and some copies lose the mode that a `run` script needs.
pub fn is_script(path: &Path) -> bool {
    files::name(path) == "run"
}
