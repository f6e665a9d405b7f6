//! Step 1: what is to be judged. A [`Plan`] names the programs to build for one problem. Once they
//! are built, each of its solutions is a [`Setup`], and a setup with a case is a [`Job`].

mod job;
mod jury;
mod settings;
mod source;
#[cfg(test)]
mod tests;

pub use job::{Concurrency, Job, Program, Setup};
pub use jury::{Juror, Jury, Terms};
pub use settings::{Settings, helper_limits};
pub use source::{Checks, DebugInfo, Effort, Language, Native, Profile, Source};

use anyhow::{Context, Result, bail, ensure};
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_text as text;
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::{Expectation, Problem, Workspace, crate_dir};
use glob::Pattern;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

/// What the crate's own solution is called among the further ones.
pub const MAIN: &str = "main";
/// The folder in `solutions/` whose files a Python solution can import.
pub const PYTHON_MODULES: &str = "include";

#[derive(Clone, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Solutions {
    #[default]
    Main,
    Named(String),
    /// A source file anywhere.
    File(PathBuf),
    All,
}

#[derive(Clone, Default)]
pub struct Selection {
    pub solutions: Solutions,
    /// None selects every case.
    pub cases: Vec<Pattern>,
}

#[derive(Clone)]
pub struct Plan {
    pub problem: Problem,
    pub entries: Vec<Entry>,
    pub jury: Jury<Source>,
    pub settings: Settings,
    pub cases: Vec<Case>,
    /// Some of the problem's cases were not selected.
    pub is_partial: bool,
    /// Some were not selected, and an answer or a jury can tell if those are right.
    pub has_other_cases_to_check: bool,
    /// It changes what a report suggests, and no verdict.
    pub allows_other_answers: bool,
}

/// One solution to judge.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
    /// A package's own solutions can be tried before the user has written one. The main solution
    /// may then fail.
    pub is_excusable: bool,
}

impl Entry {
    pub fn passing(name: &str, source: Source) -> Self {
        Self {
            name: name.to_owned(),
            source,
            expectation: Expectation::pass(),
            is_excusable: false,
        }
    }
}

impl Solutions {
    /// What `--solution` selects: one of the crate's solutions, or else any source file.
    pub fn one(workspace: &Workspace, typed: &Option<String>) -> Self {
        let Some(typed) = typed else { return Self::Main };
        let path = workspace.user_path(typed.as_ref());
        let is_further =
            files::parent(&path).ends_with("solutions") && workspace.owner_of(&path).is_some();
        match path.is_file() && Language::of(&path).is_some() {
            true if is_further => Self::Named(files::stem(&path)),
            false if !typed.contains(['/', '\\']) => Self::Named(typed.clone()),
            _ => Self::File(path),
        }
    }
}

impl Selection {
    pub fn filter_matches(filter: &Pattern, case: &Case) -> bool {
        filter.matches(&case.name) || filter.as_str() == case.name
    }

    fn includes(&self, case: &Case) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|it| Self::filter_matches(it, case))
    }
}

impl Plan {
    /// For judging the problem's own cases, of which there must be some.
    pub fn new(problem: &Problem, suite: &Suite, selection: &Selection) -> Result<Self> {
        let name = &problem.name;
        let program = program();
        let plan = Self::without_cases(problem, suite, &selection.solutions)?;
        ensure!(
            !suite.cases.is_empty() || plan.jury.interactor.is_none(),
            "nothing to check: {}",
            advice_on_first_dialogue(name)
        );
        ensure!(
            !suite.cases.is_empty(),
            "nothing to check: cases/{name} has no cases; add one with `{program} add-case {name}`, or as NAME.in and NAME.out there"
        );
        for entry in &plan.entries {
            let mut rules = entry.expectation.0.iter();
            if let Some(idle) =
                rules.find(|rule| !suite.cases.iter().any(|case| rule.covers(&case.name)))
            {
                bail!(
                    "[expect] in cases/{name}/problem.toml has a rule for `{}` on {}, which matches no case; correct it or remove it",
                    entry.name,
                    text::list(idle.cases.iter().map(Pattern::as_str))
                );
            }
        }
        let cases: Vec<Case> =
            suite.cases.iter().filter(|it| selection.includes(it)).cloned().collect();
        ensure!(!cases.is_empty(), "none of its cases matches --case");
        let is_partial = cases.len() < suite.cases.len();
        let has_answer = suite.cases.iter().any(|it| it.answer.is_some());
        let has_other_cases_to_check =
            is_partial && (has_answer || plan.jury.jurors().any(|it| !it.terms.needs_answer));
        Ok(Self { cases, is_partial, has_other_cases_to_check, ..plan })
    }

    /// For a command that brings its own inputs.
    pub fn without_cases(problem: &Problem, suite: &Suite, solutions: &Solutions) -> Result<Self> {
        let name = &problem.name;
        let config = &suite.config;
        problem.buildable()?;
        ensure!(
            config.undecided.is_empty(),
            "its import left something open that could turn a failure into a pass:\n- {}\ndeal with it, then delete `undecided` from cases/{name}/problem.toml",
            config.undecided.join("\n- ")
        );
        Ok(Self {
            jury: Jury::of(problem, suite)?,
            allows_other_answers: suite.allows_other_answers(),
            ..Self::without_jury(problem, config, solutions)?
        })
    }

    /// For a command that judges nothing.
    pub fn without_jury(problem: &Problem, config: &Config, solutions: &Solutions) -> Result<Self> {
        problem.buildable()?;
        Ok(Self {
            problem: problem.clone(),
            entries: entries(problem, solutions, &config.expect)?,
            jury: Jury { checker: None, interactor: None },
            settings: Settings::of(config),
            cases: Vec::new(),
            is_partial: true,
            has_other_cases_to_check: true,
            allows_other_answers: false,
        })
    }

    /// Names the files that belong to one solution of the problem.
    pub fn label(&self, entry: &Entry) -> String {
        match entry.name.as_str() {
            MAIN => self.problem.name.clone(),
            name => format!("{}.{}", self.problem.name, name.replace(['/', ':'], "_")),
        }
    }
}

/// For a problem that has an interactor and no case.
pub fn advice_on_first_dialogue(problem: &str) -> String {
    format!(
        "the interactor needs a first case. Its input is what `interact` reads and the solution must find out, such as the hidden number, and it has no answer. Add it with `{} add-case {problem}`",
        program()
    )
}

fn entries(
    owner: &Problem,
    wanted: &Solutions,
    expect: &BTreeMap<String, Expectation>,
) -> Result<Vec<Entry>> {
    let problem = &owner.name;
    let passing = Entry::passing;
    match wanted {
        Solutions::Main => Ok(vec![passing(MAIN, Source::Main)]),
        Solutions::Named(name) => Ok(vec![passing(name, solution(problem, name)?)]),
        Solutions::File(path) => Ok(vec![passing(&files::shown(path), Source::of_file(path)?)]),
        Solutions::All => {
            let further = further_solutions(problem)?;
            if let Some(missing) = expect.keys().find(|name| !further.contains_key(*name)) {
                bail!(
                    "[expect] in cases/{problem}/problem.toml names `{missing}`, which has no file in crates/{problem}/solutions; add the file or remove the line"
                );
            }
            let is_excusable = !further.is_empty() && owner.is_unstarted();
            let mut entries = vec![Entry { is_excusable, ..passing(MAIN, Source::Main) }];
            for (name, path) in further {
                let expectation = expect.get(&name).cloned().unwrap_or_else(Expectation::pass);
                entries.push(Entry { expectation, ..passing(&name, Source::of_file(&path)?) });
            }
            Ok(entries)
        }
    }
}

/// The further solution called `name`.
pub fn solution(problem: &str, name: &str) -> Result<Source> {
    let further = further_solutions(problem)?;
    match further.get(name).or(further.values().find(|path| files::name(path) == name)) {
        Some(path) => Source::of_file(path),
        None if name == MAIN => Ok(Source::Main),
        None if further.is_empty() => {
            bail!(
                "{problem} has no further solutions; put `{name}.rs` or `{name}.cpp` in crates/{problem}/solutions"
            )
        }
        None => bail!("{problem} has no solution `{name}`, only {}", text::list(further.keys())),
    }
}

/// The further solutions that `[expect]` declares as right but slow.
pub fn slow_solutions(problem: &str, config: &Config) -> Result<BTreeMap<String, PathBuf>> {
    let is_slow =
        |name: &String| config.expect.get(name).is_some_and(Expectation::is_right_but_slow);
    if !config.expect.keys().any(is_slow) {
        return Ok(BTreeMap::new());
    }
    Ok(further_solutions(problem)?.into_iter().filter(|(name, _)| is_slow(name)).collect())
}

/// The files in `solutions/`, by their names.
pub fn further_solutions(problem: &str) -> Result<BTreeMap<String, PathBuf>> {
    let dir = crate_dir(problem).join("solutions");
    let mut found = BTreeMap::new();
    if !dir.exists() {
        return Ok(found);
    }
    for entry in fs::read_dir(&dir).with_context(|| format!("cannot read {}", dir.display()))? {
        let path = entry?.path();
        let name = files::stem(&path);
        let shown = files::shown(&path);
        if name.starts_with('.') || Language::of(&path).is_none() {
            continue;
        }
        ensure!(name != MAIN, "{shown} has the name of the crate's own solution; rename it");
        if let Some(twin) = found.insert(name.clone(), path) {
            bail!("{} and {shown} are both called `{name}`; rename one", files::shown(&twin));
        }
    }
    Ok(found)
}
