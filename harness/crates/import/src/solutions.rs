//! Carries a package's own solutions over, with the verdicts that it declares for them.

use super::folder::Folder;
use super::package::Package;
use gavel_build::plan::{Language, MAIN, PYTHON_MODULES};
use gavel_os::files::{self, portable};
use gavel_os::{Cancel, programs};
use gavel_workspace::cases::Data;
use gavel_workspace::{Expectation, Rule};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Declared {
    /// In the package's folder.
    pub file: String,
    pub rules: Vec<Rule>,
    /// A folder of the package with further headers or modules for it.
    pub include_dir: Option<String>,
}

impl Declared {
    pub fn new(file: String, rule: Rule) -> Self {
        Self { file, rules: vec![rule], include_dir: None }
    }
}

pub fn note_left_out(package: &mut Package, files: &[impl AsRef<str>], cause: &str) {
    if !files.is_empty() {
        let names = gavel_text::list(files.iter().map(AsRef::as_ref));
        package.note(format!("these solutions were left out, as {cause}: {names}"));
    }
}

pub fn add(folder: &Folder, package: &mut Package, declared: impl IntoIterator<Item = Declared>) {
    let mut taken = HashSet::from([MAIN.to_owned()]);
    let mut foreign = Vec::new();
    for Declared { file, rules, include_dir } in declared {
        let Some(path) = folder.file(&file) else { continue };
        if !is_in_our_language(&path) {
            foreign.push(file);
            continue;
        }
        let stem = files::stem(&path);
        let extension = file.rsplit('.').next().unwrap_or_default();
        let group = files::name(files::parent(&path)).replace('_', "-");
        let telling = [stem.clone(), format!("{stem}-{extension}"), format!("{stem}-{group}")];
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}"));
        let mut names = telling.into_iter().chain(numbered).map(|name| portable::mend(&name));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        for dir in include_dir.iter().filter(|_| Language::of(&path) == Some(Language::Python)) {
            for module in folder.below(dir) {
                let place = format!("solutions/{PYTHON_MODULES}{}", &module[dir.len()..]);
                package.solutions.insert(place, Data::File(folder.root.join(module)));
            }
        }
        let expectation = Expectation(rules);
        if expectation != Expectation::pass() {
            package.settings.expect.insert(name.clone(), expectation);
        }
        add_with_headers(
            folder,
            package,
            &file,
            format!("solutions/{name}.{extension}"),
            include_dir,
        );
    }
    note_left_out(package, &foreign, "they are not in Rust, C, C++ or Python 3");
}

fn is_in_our_language(path: &Path) -> bool {
    let is_python_2 = || {
        let source = files::read_text(path).unwrap_or_default();
        source.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
            || is_refused_by_python_3(path)
    };
    Language::of(path).is_some_and(|language| language != Language::Python || !is_python_2())
}

/// It is only parsed. Without Python, nothing is known against it.
fn is_refused_by_python_3(path: &Path) -> bool {
    const PARSE: &str = "import ast, sys; ast.parse(open(sys.argv[1], 'rb').read())";
    let parse = |python: PathBuf| {
        programs::run(Command::new(python).args(["-I", "-c", PARSE]).arg(path), &Cancel::default())
    };
    programs::find("python3").and_then(parse).is_ok_and(|it| !it.success)
}

/// A header keeps its place relative to the file that includes it.
fn add_with_headers(
    folder: &Folder,
    package: &mut Package,
    file: &str,
    place: String,
    include_dir: Option<String>,
) {
    let mut pending = vec![(file.to_owned(), place)];
    while let Some((file, place)) = pending.pop() {
        let Some(path) = folder.file(&file).filter(|_| !package.solutions.contains_key(&place))
        else {
            continue;
        };
        let source = String::from_utf8_lossy(&files::read(&path).unwrap_or_default()).into_owned();
        let includes = source.lines().filter(|line| line.trim_start().starts_with("#include"));
        for header in includes.filter_map(|line| line.split('"').nth(1)) {
            let beside = |own: &str| {
                files::relative(
                    &files::normalize(&Path::new(own).with_file_name(header)),
                    "".as_ref(),
                )
            };
            let is_header = files::has_extension(header.as_ref(), super::jury::HEADER_EXTENSIONS);
            if is_header && portable::mend(&beside(&place)) == beside(&place) {
                let given = include_dir.as_ref().map(|dir| format!("{dir}/{header}"));
                let given = given.filter(|given| folder.files.contains(given));
                pending.push((given.unwrap_or(beside(&file)), beside(&place)));
            }
        }
        package.solutions.insert(place, Data::File(path));
    }
}
