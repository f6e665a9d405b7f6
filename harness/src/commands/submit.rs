//! `submit`.

use super::bundle::{self, Prepared};
use crate::cli::Submit;
use crate::submission::page::submit_page;
use crate::submission::{self, Checks, Options, Review, Submission, browser};
use anyhow::Result;
use gavel_build::plan::{Language, MAIN};
use gavel_judge::engine::Engine;
use gavel_os::files;
use gavel_os::ui::{self, BOLD, paint};
use gavel_text::escape;
use gavel_workspace::Workspace;
use gavel_workspace::cases::Suite;
use gavel_workspace::status::News;

pub fn submit(workspace: &Workspace, args: &Submit) -> Result<u8> {
    super::use_jobs(&Default::default())?;
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    let options = Options {
        solution: args.solution.clone(),
        judge: args.judge.as_deref(),
        checks: if args.no_check { Checks::Nothing } else { Checks::Everything },
    };
    let engine = super::engine(workspace)?;
    hand_over(&engine, submission::review(&engine, &problem, &options)?)
}

pub fn hand_over(engine: &Engine, review: Review) -> Result<u8> {
    let (name, stamp) = (&review.plan.problem.name.clone(), review.stamp);
    let is_main = review.plan.entries[0].name == MAIN;
    let submission = match bundle::report(review) {
        Prepared::Ready(submission) => submission,
        Prepared::Failed { exit_code } => {
            ui::note("nothing was copied, and no page was opened");
            return Ok(exit_code);
        }
    };
    engine.cancel.check()?;
    // Some judges take only a file.
    files::replace(&submission.kept_path, submission.source.as_bytes())?;
    if let Err(error) = bundle::copy(&submission.source) {
        ui::warning(format!("nothing was copied, so upload the file instead: {error:#}"));
    }
    ui::print(format!("file: {}", escape(files::shown(&submission.kept_path))));
    ui::print(format!("language: {}", paint(BOLD, language(&submission))));
    if is_main {
        engine.builder.note(name, stamp, News::Submitted);
    }
    match Suite::without_cases(name)?.config.url.map(|url| submit_page(&url)) {
        None => {
            ui::note(format!("no page was opened, since cases/{name}/problem.toml has no `url`"))
        }
        Some(url) if !browser::is_web_page(&url) => {
            ui::warning(format!("no page was opened, since {url} is not an http or https URL"))
        }
        Some(url) if browser::open(&url) => ui::print(format!("opened {}", escape(url))),
        Some(url) => {
            ui::print(format!("no browser could be started; open this page:\n{}", escape(url)))
        }
    }
    Ok(0)
}

fn language(submission: &Submission) -> String {
    match (&submission.bundled, Language::of(&submission.kept_path)) {
        (Some((finished, _)), _) => format!("Rust, edition {}", finished.edition),
        (None, Some(Language::C)) => "C (C11)".into(),
        (None, Some(Language::Python)) => "Python 3".into(),
        (None, _) => "C++ (C++20)".into(),
    }
}
