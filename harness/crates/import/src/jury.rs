//! Carries a package's checker or interactor over.

use super::package::Package;
use gavel_build::plan::Language;
use gavel_os::files;
use gavel_workspace::Role;
use gavel_workspace::cases::Data;
use gavel_workspace::config::{ExternalProgram, Protocol};
use std::path::PathBuf;

pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "inc"];

/// A program's files, each with its path inside the program's folder.
pub type Parts = Vec<(String, Data)>;

pub fn slot(package: &mut Package, role: Role) -> &mut Option<ExternalProgram> {
    match role {
        Role::Interactor => &mut package.settings.interactor,
        _ => &mut package.settings.checker,
    }
}

pub fn wire(
    package: &mut Package,
    role: Role,
    protocol: Protocol,
    args: Vec<String>,
    mut parts: Parts,
) {
    let key = role.name();
    package.settings.interactive |= role == Role::Interactor;
    // In a case directory these would count as cases.
    parts.retain(|(name, _)| !files::has_extension(name.as_ref(), &["in", "out", "ans"]));
    let names: Vec<&str> = parts.iter().map(|(name, _)| name.as_str()).collect();
    let Some(origin) = how_to_start(key, &names) else {
        return leave_undecided(package, role, &names);
    };
    *slot(package, role) = Some(ExternalProgram { protocol, args, ..origin });
    package.support.extend(parts.into_iter().map(|(name, data)| (format!("{key}/{name}"), data)));
}

/// For a program with these files in `dir`.
fn how_to_start(dir: &str, names: &[&str]) -> Option<ExternalProgram> {
    let such = |wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
        names.iter().filter(|name| wanted(name)).map(|name| format!("{dir}/{name}")).collect()
    };
    let only = |wanted: &dyn Fn(&str) -> bool| Some(such(wanted)).filter(|found| found.len() == 1);
    let interpreted = |interpreter: &str, script: Vec<String>| ExternalProgram {
        command: [vec![interpreter.into()], script].concat(),
        ..ExternalProgram::default()
    };
    let sources = such(&|name| Language::is_native(name.as_ref()));
    if names.contains(&"build") || names.contains(&"run") {
        return Some(ExternalProgram { scripts: Some(dir.into()), ..ExternalProgram::default() });
    } else if !sources.is_empty() {
        return Some(ExternalProgram { sources, ..ExternalProgram::default() });
    }
    let python = only(&|name| name.ends_with(".py"))
        .or(only(&|name| name == "__main__.py"))
        .or(only(&|name| name == "main.py"));
    let shell = || only(&|name| name.ends_with(".sh")).map(|script| interpreted("bash", script));
    python.map(|script| interpreted("python3", script)).or_else(shell)
}

/// A testlib program: one source, and the headers that it may include.
pub fn wire_testlib(
    package: &mut Package,
    role: Role,
    source: Option<PathBuf>,
    headers: impl IntoIterator<Item = PathBuf>,
) {
    let in_cpp = source.as_ref().is_some_and(|it| Language::is_native(it));
    let is_header = |path: &PathBuf| in_cpp && files::has_extension(path, HEADER_EXTENSIONS);
    let mut parts = Parts::new();
    for path in source.into_iter().chain(headers.into_iter().filter(is_header)) {
        let name = files::name(&path);
        if parts.iter().all(|(known, _)| *known != name) {
            parts.push((name, Data::File(path)));
        }
    }
    wire(package, role, Protocol::Testlib, Vec::new(), parts);
}

fn leave_undecided(package: &mut Package, role: Role, names: &[&str]) {
    let key = role.name();
    let program = gavel_os::invocation::program();
    let cause = match gavel_text::list(names) {
        names if names.is_empty() => "is not in the package".to_owned(),
        names => format!("({names}) is not C, C++, Python or a script"),
    };
    let matter =
        format!("the {key} {cause}; name one in problem.toml or run `{program} add-{key}`");
    match role {
        // `interactive` holds the problem back by itself, until it has an interactor.
        Role::Interactor => package.note(matter),
        _ => package.leave_undecided(matter),
    }
}
