//! `submit`.

use crate::cli::Submit;
use crate::submission::page::submit_page;
use crate::submission::{
    self, Checks, Decision, Options, Review, Seen, Submission, browser, clipboard, wording,
};
use anyhow::Result;
use gavel_build::plan::{Language, MAIN};
use gavel_judge::engine::Engine;
use gavel_os::files;
use gavel_os::ui::{self, BOLD, paint};
use gavel_text::escape;
use gavel_workspace::cases::Suite;
use gavel_workspace::status::News;
use gavel_workspace::{Address, Workspace};

pub fn submit(workspace: &Workspace, args: &Submit) -> Result<u8> {
    super::use_jobs(&Default::default())?;
    // The first line of the report names it.
    let problem = workspace.problem(args.target.name.as_deref())?;
    let options = Options {
        solution: args.solution.clone(),
        judge: args.judge.as_deref(),
        checks: if args.no_check { Checks::Nothing } else { Checks::Everything },
        seen: Seen::default(),
    };
    let engine = super::engine(workspace)?;
    hand_over(&engine, &submission::review(&engine, &problem, &options)?, usize::MAX)
}

/// The report of a failure fits in `rows`.
pub fn hand_over(engine: &Engine, review: &Review, rows: usize) -> Result<u8> {
    let Decision::Ready(submission) = &review.decision else {
        wording::print_refusal(review, rows.saturating_sub(1));
        ui::note("nothing was copied, and no page was opened");
        return Ok(review.exit_code());
    };
    engine.cancel.check()?;
    let name = &review.plan.problem.name;
    // Some judges take only a file.
    files::replace(&submission.kept_path, submission.source.as_bytes())?;
    let (file, mut advice) = (escape(files::shown(&submission.kept_path)), review.advice.clone());
    let delivery = match clipboard::copy(&submission.source) {
        Ok(copied) => copied.in_words(&file, &submission.source),
        Err(error) => {
            advice.warnings.push(format!("{error:#}"));
            format!("nothing was copied, so upload {file}")
        }
    };
    wording::print_pass(review);
    wording::print_new_advice(&advice, &engine.workspace.state, name);
    ui::print(delivery);
    if review.plan.entries[0].name == MAIN {
        engine.builder.note(name, review.stamp, News::Submitted);
    }
    let language = format!("choose {}", paint(BOLD, language(submission)));
    match Suite::without_cases(name)?.config.url.map(|url| submit_page(&url)) {
        None => {
            ui::print(format!("{language}; no page was opened, since problem.toml has no `url`"))
        }
        Some(url) if !browser::is_web_page(&url) => {
            ui::print(language);
            ui::warning(format!("no page was opened, since {url} is not an http or https URL"));
        }
        Some(url) if browser::open(&url) => ui::print(format!(
            "opened the page at {}; {language}",
            escape(Address::parse(&url).host)
        )),
        Some(url) => ui::print(format!(
            "no browser could be started; {language} on this page:\n{}",
            escape(url)
        )),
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
