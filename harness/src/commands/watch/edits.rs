//! The keys that ask for text, or change a problem's files.

use super::offers::ShownOutput;
use crate::cli::{PlainFormat, Set};
use crate::commands::{accept, add_case, describe, engine, set, statement};
use crate::prompt::{self, Ending, Reader};
use crate::slow_version;
use anyhow::Result;
use gavel_input::description::Description;
use gavel_os::ui;
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Role, Workspace};
use std::collections::HashMap;

const DESCRIPTION_QUESTION: &str = "\
Paste the statement, or type a description. Ctrl-U clears, and Esc cancels.
  one test:       n:2e5; a[n]:1e9
  several tests:  t:1e4; t(n:2e5; a[n]:1e9); sum n <= 2e5";

pub fn apply(workspace: &Workspace, problem: &Problem, settings: &str) -> Result<bool> {
    let words = [problem.name.as_str()].into_iter().chain(settings.split(' ')).map(String::from);
    set::set(workspace, &Set { words: words.collect() }).map(|_| true)
}

pub fn accept(workspace: &Workspace, problem: &Problem, output: &ShownOutput) -> Result<bool> {
    accept::accept_shown(&engine(workspace)?, problem, &output.case, output.digest).map(|()| true)
}

pub fn adopt_slow_version(workspace: &Workspace, problem: &Problem) -> Result<bool> {
    slow_version::adopt(&engine(workspace)?, problem).map(|()| true)
}

/// Asks until a text is taken, and returns whether one was. A line that is refused stays in
/// `refused`, to be edited.
pub fn describe(
    workspace: &Workspace,
    problem: &Problem,
    keyboard: &mut Reader,
    refused: &mut HashMap<String, String>,
) -> Result<bool> {
    let name = &problem.name;
    let current = Suite::without_cases(name)?.config.input_format.unwrap_or_default();
    loop {
        let offer = refused.get(name).unwrap_or(&current).trim();
        let Some(text) = prompt::ask(keyboard, DESCRIPTION_QUESTION, offer, Ending::Enter) else {
            return Ok(false);
        };
        ui::clear_screen();
        if text.content.trim().is_empty() {
            refused.remove(name);
            return Ok(false);
        }
        let outcome = if text.was_pasted && Description::parse(&text.content).is_err() {
            statement::add_to_existing(workspace, problem, &text.content, PlainFormat::Human)
        } else {
            refused.insert(name.clone(), text.content.clone());
            describe::set(workspace, problem, &text.content, PlainFormat::Human)
        };
        let Err(error) = outcome else {
            refused.remove(name);
            return Ok(true);
        };
        ui::error(error);
    }
}

/// Returns whether the user gave one.
pub fn add_case(workspace: &Workspace, problem: &Problem, keyboard: &mut Reader) -> Result<bool> {
    let mut ask = |question: &str| {
        let text = prompt::ask(keyboard, question, "", Ending::EmptyLine)?.content;
        Some(
            Some(format!("{}\n", text.trim_end()).into_bytes()).filter(|_| !text.trim().is_empty()),
        )
    };
    let Some(Some(input)) =
        ask("Paste the input, or type it and end with an empty line. Esc cancels.")
    else {
        return Ok(false);
    };
    let answer = match problem.has(Role::Interactor) {
        true => Some(None),
        false => ask("Paste the answer, or press Enter if it is not known."),
    };
    let Some(answer) = answer else {
        return Ok(false);
    };
    add_case::store(
        workspace,
        problem,
        add_case::NewCase { name: None, input, answer, is_private: false },
    )
    .map(|()| true)
}
