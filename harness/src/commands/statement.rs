//! Gives a problem what it lacks and its statement has. `new`, `describe` and the watch share this.

use super::describe;
use crate::cli::PlainFormat;
use anyhow::{Context, Result, anyhow};
use gavel_build::plan::Jury;
use gavel_import::config_edit;
use gavel_judge::results::Section;
use gavel_os::invocation::program;
use gavel_os::{files, ui};
use gavel_statement::{Comparison, Header, Reason, Sample, Statement};
use gavel_stress::described;
use gavel_text as text;
use gavel_text::compare::{Allowance, Mode};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Workspace};
use serde::Serialize;
use std::path::Path;

/// A key of problem.toml, and its value as TOML.
type Setting = (&'static str, String);

/// `-` is standard input.
pub fn text_at(workspace: &Workspace, path: &Path) -> Result<String> {
    match path.to_str() {
        Some("-") => {
            Ok(String::from_utf8_lossy(&crate::prompt::read_stdin("the statement")?).into_owned())
        }
        _ => files::read_text(&workspace.user_path(path)),
    }
}

/// For a problem that was there before. It is an error if the input is not understood.
pub fn add_to_existing(
    workspace: &Workspace,
    problem: &Problem,
    text: &str,
    format: PlainFormat,
) -> Result<()> {
    let suite = Suite::load_or_empty(&problem.name)?;
    let current = described::of_problem(&problem.name, &suite).ok().flatten();
    let statement = gavel_statement::read(text, current.as_ref())?;
    if statement.input.is_err() {
        // Samples that contradict the description that stays are most likely of another problem.
        described::check_cases(current.as_ref(), &samples(&statement))
            .context("nothing was changed")?;
    }
    let settings = lacking_header(&statement.header, &suite.config)?;
    add(workspace, problem, &suite, &statement, settings, format)?;
    statement.input.map(drop).map_err(|reason| anyhow!(advice_on_format(&reason, &problem.name)))
}

/// For a problem that has just been made with `taken`, the part of the header that no flag replaced.
pub fn add_to_new(
    workspace: &Workspace,
    problem: &Problem,
    statement: &Statement,
    taken: &Header,
) -> Result<()> {
    let suite = Suite::load_or_empty(&problem.name)?;
    add(workspace, problem, &suite, statement, header_settings(taken)?, PlainFormat::Human)?;
    if let Err(reason) = &statement.input {
        ui::warning(advice_on_format(reason, &problem.name));
    }
    Ok(())
}

fn add(
    workspace: &Workspace,
    problem: &Problem,
    suite: &Suite,
    statement: &Statement,
    mut settings: Vec<Setting>,
    format: PlainFormat,
) -> Result<()> {
    let name = &problem.name;
    let reading = statement.input.as_ref().ok();
    let vetted = |text: String| {
        let show =
            |_: &_| ui::note(format!("the statement was read as\n{}", text::escape_lines(&text)));
        described::vetted(&text, &suite.cases).inspect_err(show).context("nothing was changed")
    };
    let vetted = reading.map(|it| vetted(it.text())).transpose()?;
    let has_checker = Jury::of(problem, suite).is_ok_and(|jury| jury.checker.is_some());
    if !has_checker && suite.config.compare != Some(Mode::Exact) {
        settings.extend(lacking_comparison(&statement.comparison, &suite.config)?);
    }
    let lacks_mark = statement.is_interactive && !suite.config.interactive;
    settings.extend(setting("interactive", lacks_mark.then_some(true))?);
    let mut taken = Vec::from_iter(
        settings.iter().map(|(key, value)| text::escape(format!("{key} = {value}"))),
    );
    settings.extend(setting("statement-allows", statement.comparison.allows)?);
    settings.extend(setting("input-format", vetted.as_ref().map(|(it, _)| &it.text))?);

    let mut store = Store::open(workspace)?;
    let path = config_edit::set(&mut store, name, &settings)?;
    let added =
        gavel_import::add_lacking_cases(&mut store, name, &suite.cases, &samples(statement))?;
    drop(store);
    taken.extend((added > 0).then(|| text::count(added, "sample")));
    if !taken.is_empty() {
        let lines = Section::new("taken from the statement", taken).render(usize::MAX).join("\n");
        if format == PlainFormat::Json { ui::print_aside(lines) } else { ui::print(lines) }
    }
    if let Some(((description, example), reading)) = vetted.zip(reading) {
        described::set_aside_misfits(workspace, name)?;
        let reasons = Vec::from_iter(reading.unread.iter().map(|it| it.reason.to_string()));
        describe::show(
            &describe::heading(&path),
            &description,
            example.as_deref(),
            &reasons,
            format,
        )?;
        reading.note.iter().for_each(ui::note);
    }
    let config = Suite::without_cases(name)?.config;
    let allows = statement.comparison.allows.filter(|_| !has_checker);
    if allows == Some(Allowance::OtherAnswers) {
        ui::note(format!(
            "the statement allows several answers; `{0} accept {name} --also` stores an output that is right too, and `{0} add-checker {name}` lets Gavel judge any",
            program()
        ));
    } else {
        allows.and_then(|it| config.advice_on(it, name)).into_iter().for_each(ui::warning);
    }
    Ok(())
}

fn advice_on_format(reason: &Reason, problem: &str) -> String {
    if *reason == Reason::Interactive {
        return format!(
            "the problem is interactive, so Gavel took neither samples nor a description; to judge it, run `{} add-interactor {problem}`",
            program()
        );
    }
    let reason = text::escape(reason.to_string());
    format!(
        "the format of the input was not understood: {reason}\n\
         describe it yourself, as in `{} describe {problem} 'n:2e5; a[n]:1e9'`; \
         if you leave out the bounds, `describe --statement` can fill them in",
        program()
    )
}

/// Those of an interactive problem show a dialogue, and are no cases.
pub fn samples(statement: &Statement) -> Vec<Case> {
    let data = |text: &String| Data::Bytes(text.as_bytes().into());
    let case = |(at, sample): (usize, &Sample)| {
        Case::new(
            format!("sample-{}", at + 1),
            data(&sample.input),
            sample.output.as_ref().map(data),
        )
    };
    statement.samples.iter().filter(|_| !statement.is_interactive).enumerate().map(case).collect()
}

fn setting(key: &'static str, value: Option<impl Serialize>) -> Result<Option<Setting>> {
    Ok(value.map(toml::Value::try_from).transpose()?.map(|value| (key, value.to_string())))
}

fn header_settings(header: &Header) -> Result<Vec<Setting>> {
    let all = [
        setting("title", header.title.as_ref())?,
        setting("time-limit", header.time_limit)?,
        setting("memory-limit", header.memory_limit)?,
    ];
    Ok(all.into_iter().flatten().collect())
}

/// `new` writes the default limits into problem.toml, so those count as lacking.
fn lacking_header(header: &Header, config: &Config) -> Result<Vec<Setting>> {
    let (defaults, chosen) = (Config::default(), config.clone().without_default_limits());
    header_settings(&Header {
        title: header.title.clone().filter(|_| config.title.is_none()),
        time_limit: header
            .time_limit
            .filter(|it| *it != defaults.time_limit() && chosen.time_limit.is_none()),
        memory_limit: header
            .memory_limit
            .filter(|it| *it != defaults.memory_limit() && chosen.memory_limit.is_none()),
    })
}

fn lacking_comparison(comparison: &Comparison, config: &Config) -> Result<Vec<Setting>> {
    let all = [
        setting("tolerance", comparison.tolerance.filter(|_| config.tolerance.is_none()))?,
        setting("ignore-case", (comparison.ignores_case && !config.ignore_case).then_some(true))?,
    ];
    Ok(all.into_iter().flatten().collect())
}
