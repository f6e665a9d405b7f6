//! `describe`.

use crate::cli::{Describe, PlainFormat};
use anyhow::{Context, Result, bail};
use gavel_build::plan::Jury;
use gavel_import::config_edit;
use gavel_input::description::Description;
use gavel_judge::report::{View, json};
use gavel_judge::results::Section;
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_statement::{self as statement, Reading};
use gavel_stress::described;
use gavel_text as text;
use gavel_text::compare::Allowance;
use gavel_workspace::cases::Suite;
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Workspace};
use serde::Serialize;

#[derive(Serialize)]
struct Document<'a> {
    description: &'a str,
    complete: bool,
    unread: &'a [String],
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
        (Some(text), None) => set(workspace, &problem, text, None, args.format)?,
        (None, Some(path)) => {
            let statement = match path.to_str() {
                Some("-") => {
                    String::from_utf8_lossy(&super::read_stdin("the statement")?).into_owned()
                }
                _ => files::read_text(&workspace.user_path(path))?,
            };
            set_from_statement(workspace, &problem, &statement, args.format)?;
        }
        (None, None) => show_current(&problem, args.format)?,
    }
    Ok(0)
}

pub fn set_from_statement(
    workspace: &Workspace,
    problem: &Problem,
    statement: &str,
    format: PlainFormat,
) -> Result<()> {
    let suite = Suite::load_or_empty(&problem.name)?;
    let current = described::of_problem(&problem.name, &suite).ok().flatten();
    let Reading { description, allows, .. } = statement::read(statement, current.as_ref())?;
    set(workspace, problem, &description, allows, format).with_context(|| {
        format!("the statement was read as\n{}\n", text::escape_lines(&description))
    })?;
    let has_checker = Jury::of(problem, &suite).is_ok_and(|jury| jury.checker.is_some());
    if !has_checker
        && let Some(advice) = allows.and_then(|it| suite.config.advice_on(it, &problem.name))
    {
        ui::warning(advice);
    }
    Ok(())
}

pub fn set(
    workspace: &Workspace,
    problem: &Problem,
    text: &str,
    allows: Option<Allowance>,
    format: PlainFormat,
) -> Result<()> {
    let suite = Suite::load_or_empty(&problem.name)?;
    let (description, example) =
        described::vetted(text, &suite.cases).context("nothing was changed")?;
    let value = toml::Value::from(description.text.as_str()).to_string();
    let allowance = allows.map(toml::Value::try_from).transpose()?.map(|it| it.to_string());
    let mut settings = vec![("input-format", value.as_str())];
    settings.extend(allowance.as_deref().map(|it| ("statement-allows", it)));
    let path = config_edit::set(&mut Store::open(workspace)?, &problem.name, &settings)?;
    described::set_aside_misfits(workspace, &problem.name)?;
    let heading = format!("set input-format in {}", files::shown(&path));
    show(&heading, &description, example.as_deref(), format)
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
    show(&format!("the input of {name}"), &description, example.as_deref(), format)
}

fn show(
    heading: &str,
    description: &Description,
    example: Option<&str>,
    format: PlainFormat,
) -> Result<()> {
    let (text, unread) = (&description.text, &description.outline.unread);
    if format == PlainFormat::Json {
        let complete = unread.is_empty() && example.is_some();
        return ui::emit(&json::line(&Document { description: text, complete, unread, example })?);
    }
    let mut sections =
        vec![Section::new(text::escape(heading), text.lines().map(text::escape).collect())];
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
