//! The keys that ask for text, or change a problem's settings.

use super::input::{self, Ending};
use crate::cli::{PlainFormat, Set};
use crate::commands::{add_case, describe, set, statement};
use anyhow::Result;
use gavel_input::description::Description;
use gavel_os::Keyboard;
use gavel_workspace::{Problem, Workspace};

pub fn apply(workspace: &Workspace, problem: &Problem, settings: &str) -> Result<bool> {
    let words = [problem.name.as_str()].into_iter().chain(settings.split(' ')).map(String::from);
    set::set(workspace, &Set { words: words.collect() }).map(|_| true)
}

/// Returns whether the user gave one.
pub fn describe(workspace: &Workspace, problem: &Problem, keyboard: &Keyboard) -> Result<bool> {
    let question =
        "Type a description such as `n:2e5; a[n]:1e9`, or paste the statement.\nEsc cancels.";
    let Some(text) =
        input::ask(keyboard, question, Ending::Enter).filter(|it| !it.trim().is_empty())
    else {
        return Ok(false);
    };
    let is_statement = text.trim().contains('\n') && Description::parse(&text).is_err();
    match is_statement {
        true => statement::add_to_existing(workspace, problem, &text, PlainFormat::Human)?,
        false => describe::set(workspace, problem, &text, PlainFormat::Human)?,
    }
    Ok(true)
}

/// Returns whether the user gave one.
pub fn add_case(workspace: &Workspace, problem: &Problem, keyboard: &Keyboard) -> Result<bool> {
    let ask = |question: &str| {
        let text = input::ask(keyboard, question, Ending::EmptyLine)?;
        Some(
            Some(format!("{}\n", text.trim_end()).into_bytes()).filter(|_| !text.trim().is_empty()),
        )
    };
    let Some(Some(input)) =
        ask("Paste the input, or type it and end with an empty line. Esc cancels.")
    else {
        return Ok(false);
    };
    let Some(answer) = ask("Paste the answer, or press Enter if it is not known.") else {
        return Ok(false);
    };
    add_case::store(
        workspace,
        problem,
        add_case::NewCase { name: None, input, answer, is_private: false },
    )
    .map(|()| true)
}
