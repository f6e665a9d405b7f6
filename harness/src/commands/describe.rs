//! `describe`.

use super::statement;
use crate::cli::{Describe, PlainFormat};
use anyhow::{Context, Result, bail};
use gavel_import::config_edit;
use gavel_input::description::Description;
use gavel_judge::report::{View, json};
use gavel_judge::results::Section;
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_stress::described;
use gavel_text as text;
use gavel_workspace::cases::Suite;
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Workspace};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
struct Document<'a> {
    description: &'a str,
    complete: bool,
    unread: &'a [String],
    reasons: &'a [String],
    /// `None` while a name has no bounds.
    example: Option<&'a str>,
}

pub fn describe(workspace: &Workspace, args: &Describe) -> Result<u8> {
    let (name, text) = match args.words.as_slice() {
        [name, text] => (Some(name), Some(text)),
        [word]
            if workspace.problem(Some(word)).is_err()
                && word.contains([':', ';', '[', '(', ' ']) =>
        {
            (None, Some(word))
        }
        words => (words.first(), None),
    };
    let problem = super::choose(workspace, name.map(String::as_str))?;
    match (text, &args.statement) {
        (Some(_), Some(_)) => bail!("give either a description or --statement, and not both"),
        (Some(text), None) => set(workspace, &problem, text, args.format)?,
        (None, Some(path)) => {
            let text = statement::text_at(workspace, path)?;
            statement::add_to_existing(workspace, &problem, &text, args.format)?;
        }
        (None, None) => show_current(&problem, args.format)?,
    }
    Ok(0)
}

pub fn set(
    workspace: &Workspace,
    problem: &Problem,
    text: &str,
    format: PlainFormat,
) -> Result<()> {
    let suite = Suite::load_or_empty(&problem.name)?;
    let (description, example) =
        described::vetted(text, &suite.cases).context("nothing was changed")?;
    let value = toml::Value::from(description.text.as_str()).to_string();
    let path =
        config_edit::set(&mut Store::open(workspace)?, &problem.name, &[("input-format", value)])?;
    described::set_aside_misfits(workspace, &problem.name)?;
    show(&heading(&path), &description, example.as_deref(), &[], format)
}

pub fn heading(config_path: &Path) -> String {
    format!("set input-format in {}", files::shown(config_path))
}

fn show_current(problem: &Problem, format: PlainFormat) -> Result<()> {
    let (name, suite) = (&problem.name, Suite::load_or_empty(&problem.name)?);
    let text = suite.config.input_format.as_ref().with_context(|| {
        format!(
            "{name} has no description yet; give one as in `{} describe {name} 'n:2e5; a[n]:1e9'`",
            program()
        )
    })?;
    let (description, example) = described::vetted(text, &suite.cases)?;
    show(&format!("the input of {name}"), &description, example.as_deref(), &[], format)
}

/// `reasons` has one for each unread line, if those have just come from a statement.
pub fn show(
    heading: &str,
    description: &Description,
    example: Option<&str>,
    reasons: &[String],
    format: PlainFormat,
) -> Result<()> {
    let (text, unread) = (&description.text, &description.outline.unread);
    if format == PlainFormat::Json {
        let complete = unread.is_empty() && example.is_some();
        return ui::emit(&json::line(&Document {
            description: text,
            complete,
            unread,
            reasons,
            example,
        })?);
    }
    let mut reasons = reasons.iter();
    let with_reason = |line: &str| {
        let reason = line.starts_with("unread:").then(|| reasons.next()).flatten();
        [text::escape(line)].into_iter().chain(reason.map(|it| format!("  ({})", text::escape(it))))
    };
    let mut sections =
        vec![Section::new(text::escape(heading), text.lines().flat_map(with_reason).collect())];
    sections.extend(
        example.map(|input| Section::head("a small input", input.as_bytes(), View::new(false))),
    );
    ui::print(Vec::from_iter(sections.iter().flat_map(|it| it.render(usize::MAX))).join("\n"));
    if let Some(name) = description.unbounded_name() {
        ui::note(format!(
            "`{name}` has no bounds yet, so no input can be made; `describe --statement -` takes them from a pasted list of constraints"
        ));
    }
    if !unread.is_empty() {
        ui::warning(
            "some lines are `unread`, so a generated input may be invalid, and a failure on it is only possible; edit `input-format` in problem.toml and delete them",
        );
    }
    Ok(())
}
