//! What may go wrong with a bundle on the judge, though it passed here.

use super::Attacked;
use super::make::{Submission, USUAL_SOURCE_LIMIT};
use gavel_build::judges::Judge;
use gavel_build::plan::Settings;
use gavel_bundle::{Finished, first_call};
use gavel_judge::results::ProblemResult;
use gavel_os::{files, ui};
use gavel_text::units::about_size;
use gavel_workspace::cases::Suite;
use gavel_workspace::{Address, Problem, crate_dir};

/// Why the judge will refuse a file for its size.
pub fn excess(submission: &Submission, judge: &Judge) -> Option<String> {
    let size = submission.source.len();
    let limit = judge.source_limit.filter(|limit| size as u64 > limit.0)?;
    let parts = submission.bundled.iter().flat_map(|(finished, _)| &finished.largest_parts);
    Some(format!(
        "it has {size} bytes, and {} allows only {} KB ({} bytes); use less of the libraries, or write `source-limit` in {} if the judge allows more by now{}",
        judge.name,
        limit.0.div_ceil(1024),
        limit.0,
        judge.file,
        parts.flat_map(|part| ["\n", part]).collect::<String>()
    ))
}

/// The samples of an interactive problem are dialogues, so it often has nothing to run on.
pub fn cannot_be_run(problem: &Problem, suite: &Suite) -> bool {
    problem.lacks_interactor(&suite.config) || suite.config.interactive && suite.cases.is_empty()
}

#[derive(Clone, Default)]
pub struct Advice {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Advice {
    /// As they are printed.
    pub fn lines(&self) -> Vec<String> {
        self.notes.iter().map(ui::as_note).chain(self.warnings.iter().map(ui::as_warning)).collect()
    }

    /// What a passing report has no room for.
    pub fn add_remarks(
        &mut self,
        result: Option<&ProblemResult>,
        attacked: &Attacked,
        settings: &Settings,
    ) {
        let mut cases = result.iter().flat_map(|it| &it.lead.cases);
        let mut close_call =
            cases.find_map(|it| Some(format!("{} on `{}`", it.close_call.as_ref()?, it.name)));
        if let Attacked::Survived(survival) = attacked {
            let of_extremes = survival.summary.close_call(settings);
            close_call = of_extremes.map(|it| it + " on an extreme input").or(close_call);
            self.warnings
                .extend(survival.summary.gaps.iter().chain(&survival.summary.warnings).cloned());
        }
        self.warnings.extend(close_call);
    }

    pub fn add_all(
        &mut self,
        submission: &Submission,
        problem: &Problem,
        suite: &Suite,
        judge: Option<&Judge>,
    ) {
        let url = suite.config.url.as_deref();
        if cannot_be_run(problem, suite) {
            let missing =
                if problem.lacks_interactor(&suite.config) { "interactor" } else { "test case" };
            self.warnings.push(format!("the file compiles, but it was not run, since this interactive problem has no {missing}"));
        }
        if let Some((finished, _)) = &submission.bundled {
            self.notes.extend(finished.notes.clone());
            self.warnings.extend(finished.warnings.clone());
            self.on_crates(finished, judge);
            self.on_debug_output(&submission.source, problem);
            if judge.is_none() && url.is_some_and(|url| Address::parse(url).judge_key() == "hdu") {
                self.notes.push("HDU offers no Rust on its classic site".into());
            }
        }
        if judge.is_none() && submission.source.len() > USUAL_SOURCE_LIMIT {
            let size = about_size(submission.source.len() as u64);
            self.warnings.push(format!("the bundle is {size}, and Codeforces allows only 64 KB"));
        }
    }

    fn on_crates(&mut self, finished: &Finished, judge: Option<&Judge>) {
        let Some(judge) = judge else {
            let names: Vec<&str> = finished.supplied.iter().map(|it| it.name.as_str()).collect();
            if !names.is_empty() {
                self.notes.push(format!(
                "the judge must supply these crates: {}\nwith --judge or a `url` in problem.toml, those that it lacks are written into the bundle",
                names.join(", ")
            ));
            }
            return;
        };
        for package in &finished.supplied {
            if let Some(theirs) = judge
                .crates
                .get(&package.name)
                .map(|it| &it.version)
                .filter(|it| **it != package.version)
            {
                self.warnings.push(format!(
                "the solution was tested with {0} {1}, and {2} has {theirs}; write {0} = \"={theirs}\" in Cargo.toml, or correct {3}",
                package.name,
                package.version,
                judge.name,
                judge.file
            ));
            }
        }
    }

    fn on_debug_output(&mut self, bundle: &str, problem: &Problem) {
        // Many libraries replace `dbg!` with one that is silent on the judge.
        let is_replaced = ["macro_rules! dbg", " as dbg;"].iter().any(|sign| bundle.contains(sign));
        if is_replaced || first_call(bundle, "dbg").is_none() {
            return;
        }
        let dirs = ["src", "solutions"].map(|dir| crate_dir(&problem.name).join(dir));
        let mut paths = dirs.iter().flat_map(|dir| files::walk(dir).unwrap_or_default());
        let call_in = |path: &std::path::Path| {
            let text = files::read_text(path).ok()?;
            let line = first_call(&text, "dbg")?;
            bundle.contains(text.lines().nth(line - 1)?.trim()).then_some(line)
        };
        if let Some(place) =
            paths.find_map(|it| Some(format!("{}:{}", files::shown(&it), call_in(&it)?)))
        {
            self.warnings.push(format!(
                "{place}: `dbg!` prints on the judge too, which can cost the time limit"
            ));
        }
    }
}
