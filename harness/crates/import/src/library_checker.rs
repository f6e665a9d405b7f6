//! A problem folder of Library Checker: info.toml, in/, out/ and checker.cpp.

use super::folder::Folder;
use super::package::{GIGABYTE_OF_MEMORY, Package};
use super::solutions::{self, Declared};
use super::{jury, loose};
use anyhow::{Result, ensure};
use gavel_workspace::toml_text::parse_toml;
use gavel_workspace::{Role, Rule, Verdict};
use serde::Deserialize;

/// It writes the answers, and info.toml does not list it.
const MODEL_SOLUTION: &str = "correct.cpp";
const CRASHES: [Verdict; 2] = [Verdict::RuntimeError, Verdict::MemoryLimit];

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Option<f64>,
    #[serde(default)]
    solutions: Vec<Solution>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It has no `main`, and is linked with a grader.
    function: bool,
}

impl Solution {
    fn rule(&self) -> Rule {
        let required: &[Verdict] = match self.expect.as_deref() {
            Some("WA") => &[Verdict::WrongAnswer],
            Some("RE") => &CRASHES,
            // Its own check limits only the time, so a slow solution may also grow without bound.
            Some("TLE") => &[Verdict::TimeLimit, Verdict::MemoryLimit],
            _ => &[],
        };
        let mut permitted = [&[Verdict::Accepted], required].concat();
        let mut allow = |is_allowed: bool, verdicts: &[Verdict]| {
            let new: Vec<_> =
                verdicts.iter().filter(|it| is_allowed && !permitted.contains(it)).collect();
            permitted.extend(new);
        };
        allow(self.allow_wa, &[Verdict::WrongAnswer]);
        allow(self.allow_tle, &[Verdict::TimeLimit]);
        allow(self.allow_re, &CRASHES);
        Rule::permitting(&permitted).requiring(required)
    }
}

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    let path = folder.root.join("info.toml");
    let info: Info = parse_toml(&path, &package.consult(&path)?)?;
    package.settings.title = info.title;
    package.set_time_limit(info.timelimit.map(|seconds| seconds * 1000.0));
    package.settings.memory_limit = Some(GIGABYTE_OF_MEMORY);
    // gen/ holds the sources of cases, some of them as .in files.
    loose::add_cases_of(&["in", "out"], folder, package)?;
    ensure!(
        !package.cases.is_empty(),
        "{} has no cases in in/; run Library Checker's generate.py first",
        folder.root.display()
    );
    let beside = folder.files.iter().filter(|file| !file.contains('/'));
    let testlib = folder.root.ancestors().take(3).map(|dir| dir.join("common/testlib.h"));
    let headers =
        beside.map(|file| folder.root.join(file)).chain(testlib.filter(|path| path.is_file()));
    jury::wire_testlib(package, Role::Checker, folder.file("checker.cpp"), headers);
    package.settings.checker.iter_mut().for_each(|checker| checker.needs_answer = true);

    let model = Solution { name: MODEL_SOLUTION.into(), ..Solution::default() };
    let listed = info.solutions.iter().filter(|it| !it.function && it.name != MODEL_SOLUTION);
    let declared = [&model]
        .into_iter()
        .chain(listed)
        .map(|solution| Declared::new(format!("sol/{}", solution.name), solution.rule()));
    solutions::add(folder, package, declared);
    Ok(())
}
