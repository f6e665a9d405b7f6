//! A Polygon package: problem.xml, tests/ and testlib programs.

use super::folder::Folder;
use super::jury;
use super::naming::Identity;
use super::package::Package;
use super::solutions::{self, Declared};
use anyhow::{Context, Result, anyhow, ensure};
use gavel_os::files;
use gavel_text::compare::{Mode, Rules, Tolerance};
use gavel_workspace::{Role, Rule, Verdict};
use serde::Deserialize;

const MAX_TESTS: usize = 100_000;

#[derive(Deserialize)]
struct Problem {
    #[serde(default, rename = "@short-name")]
    short_name: String,
    #[serde(default)]
    names: Names,
    judging: Judging,
    #[serde(default)]
    assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Names {
    name: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name {
    #[serde(rename = "@language")]
    language: String,
    #[serde(rename = "@value")]
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Judging {
    #[serde(rename = "@input-file")]
    input_file: String,
    #[serde(rename = "@output-file")]
    output_file: String,
    #[serde(rename = "@run-count")]
    run_count: Option<u32>,
    testset: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Testset {
    #[serde(rename = "@name")]
    name: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    test_count: usize,
    input_path_pattern: Option<String>,
    answer_path_pattern: Option<String>,
    groups: Option<serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Assets {
    checker: Option<Asset>,
    interactor: Option<Asset>,
    #[serde(default)]
    solutions: Solutions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solutions {
    solution: Vec<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asset {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@tag")]
    tag: String,
    source: Source,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    #[serde(rename = "@path")]
    path: String,
    /// The compiler, such as `cpp.g++17` or `python.3`.
    #[serde(rename = "@type")]
    kind: String,
}

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    let path = folder.root.join("problem.xml");
    let xml = package.consult(&path)?;
    let mut parser = quick_xml::de::Deserializer::from_str(&xml);
    let problem = Problem::deserialize(&mut parser).map_err(|error| {
        let at = parser.get_ref().get_ref().buffer_position() as usize;
        anyhow!("{}: {error}", gavel_workspace::toml_text::place(&path, &xml, at))
    })?;
    if !problem.short_name.is_empty() {
        package.identity = Identity::of_package(&problem.short_name);
    }
    let titles = &problem.names.name;
    let title = titles.iter().find(|name| name.language == "english").or(titles.first());
    package.settings.title = title.map(|name| name.value.clone());

    let judging = &problem.judging;
    let shown = path.display();
    let main = judging.testset.iter().find(|set| set.name == "tests").or(judging.testset.first());
    let main = main.with_context(|| format!("{shown} has no testset"))?;
    ensure!(main.test_count <= MAX_TESTS, "{shown}: more than the limit of {MAX_TESTS} tests");
    package.set_time_limit(main.time_limit);
    package.set_memory_limit(main.memory_limit);
    add_tests(folder, main, package);
    for other in judging.testset.iter().filter(|set| set.name != main.name) {
        add_further_tests(folder, other, package)?;
    }
    if main.groups.is_some() {
        package.note("groups and points were left out; every case must pass");
    }
    if judging.run_count.is_some_and(|count| count > 1) {
        package.leave_undecided(
            "the judge runs the solution several times for a case; here it runs once",
        );
    }

    let Assets { checker, interactor, solutions } = &problem.assets;
    match interactor {
        Some(interactor) => wire(folder, interactor, Role::Interactor, package),
        None => package.set_named_files(&judging.input_file, &judging.output_file),
    }
    if let Some(checker) = checker {
        // An interactor's log can only be judged by a program.
        match stock_rules(&checker.name).filter(|_| interactor.is_none()) {
            Some(rules) => {
                package.settings.set_rules(rules);
                package.consulted.extend(copies(folder, checker, Role::Checker));
            }
            None => wire(folder, checker, Role::Checker, package),
        }
        let reads_answer = interactor.is_none() || checker.name.starts_with("std::");
        package.settings.checker.iter_mut().for_each(|checker| checker.needs_answer = reads_answer);
    }
    solutions::add(folder, package, solutions.solution.iter().filter_map(declared));
    Ok(())
}

fn add_tests(folder: &Folder, testset: &Testset, package: &mut Package) {
    let input = testset.input_path_pattern.as_deref().unwrap_or("tests/%02d");
    let answer = testset.answer_path_pattern.as_deref().unwrap_or("tests/%02d.a");
    let mut missing = Vec::new();
    for number in 1..=testset.test_count {
        let name = format!("{number:02}");
        match folder.file(&fill(input, number)) {
            Some(input) => package.add_case(&name, input, folder.file(&fill(answer, number))),
            None => missing.push(name),
        }
    }
    if !missing.is_empty() {
        let missing = gavel_text::list(missing);
        package.note(format!("these tests are missing, and a full package has them: {missing}"));
    }
}

/// The tests of another testset that the main one lacks.
fn add_further_tests(folder: &Folder, testset: &Testset, package: &mut Package) -> Result<()> {
    let known =
        package.cases.iter().map(|case| case.input.digest()).collect::<Result<Vec<u128>>>()?;
    let path =
        |pattern: &Option<String>, number: usize| folder.file(&fill(pattern.as_ref()?, number));
    for number in 1..=testset.test_count.min(MAX_TESTS) {
        let Some(input) = path(&testset.input_path_pattern, number) else { continue };
        if !known.contains(&files::digest(&input)?) {
            let name = format!("{}/{number:02}", testset.name);
            package.add_case(&name, input, path(&testset.answer_path_pattern, number));
        }
    }
    Ok(())
}

/// `None` for a solution that is not to be run, or is in Python 2.
fn declared(solution: &Asset) -> Option<Declared> {
    use Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
    let verdicts = match solution.tag.as_str() {
        "main" | "accepted" => vec![Accepted],
        "wrong-answer" | "presentation-error" => vec![WrongAnswer],
        "time-limit-exceeded" => vec![TimeLimit],
        "time-limit-exceeded-or-accepted" => vec![Accepted, TimeLimit],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![TimeLimit, MemoryLimit],
        "memory-limit-exceeded" => vec![MemoryLimit],
        "rejected" => Verdict::CASE_FAILURES.into(),
        _ => return None,
    };
    let is_python_2 = ["python.2", "python.pypy2"].contains(&solution.source.kind.as_str());
    (!is_python_2).then(|| Declared::new(solution.source.path.clone(), Rule::short(&verdicts)))
}

/// `gnu++17` for `cpp.g++17` or `cpp.msys2-mingw64-9-g++17`.
fn standard(kind: &str) -> Option<String> {
    let year = kind.strip_prefix("cpp.")?.rsplit_once("++")?.1;
    ["11", "14", "17", "20", "23"].contains(&year).then(|| format!("gnu++{year}"))
}

/// Fills in printf's `%d` or `%02d`.
fn fill(pattern: &str, number: usize) -> String {
    let (before, rest) = pattern.trim().split_once('%').unwrap_or((pattern, ""));
    let (width, after) = rest.split_once('d').unwrap_or(("", rest));
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    format!("{before}{number:0width$}{after}")
}

/// The stock checkers that a setting matches, which spares compiling testlib.
fn stock_rules(checker: &str) -> Option<Rules> {
    let tokens = Rules::plain(Mode::Tokens);
    let within = |absolute: f64, relative: Option<f64>| Rules {
        tolerance: Some(Tolerance { absolute: Some(absolute), relative }),
        ..tokens
    };
    Some(match checker.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" | "ncmp" => tokens,
        "yesno" | "nyesno" => Rules { ignore_case: true, ..tokens },
        "rcmp4" => within(1e-4, Some(1e-4)),
        "rcmp6" => within(1e-6, Some(1e-6)),
        "rcmp9" => within(1e-9, Some(1e-9)),
        "rcmp" => within(1.5e-6, None),
        _ => return None,
    })
}

/// The program's source, then the copy of a checker that packages keep at their root.
fn copies(folder: &Folder, asset: &Asset, role: Role) -> Vec<std::path::PathBuf> {
    let at_root: &[&str] = if role == Role::Checker { &["check.cpp", "check.py"] } else { &[] };
    [asset.source.path.as_str()].iter().chain(at_root).filter_map(|it| folder.file(it)).collect()
}

fn wire(folder: &Folder, asset: &Asset, role: Role, package: &mut Package) {
    let copies = copies(folder, asset, role);
    let source = copies.first().cloned();
    let places =
        [source.as_deref().map_or(&*folder.root, files::parent), &folder.root.join("files")];
    let all = folder.files.iter().map(|file| folder.root.join(file));
    let nearby: Vec<_> = all.filter(|path| places.contains(&files::parent(path))).collect();
    package.consulted.extend(copies.into_iter().skip(1));
    jury::wire_testlib(package, role, source, nearby);
    if let Some(program) = jury::slot(package, role) {
        program.standard = standard(&asset.source.kind);
    }
}
