//! `list`.

use crate::cli::{List, TableFormat};
use crate::submission::browser::is_web_page;
use anyhow::Result;
use gavel_import::scaffold::solution_file;
use gavel_judge::report::human::{column_width, status_cell};
use gavel_judge::report::json;
use gavel_os::files;
use gavel_os::ui::{self, BOLD, RED, paint};
use gavel_text::{clip, escape, markdown};
use gavel_workspace::cases::Suite;
use gavel_workspace::status::{Stamper, Status};
use gavel_workspace::{Problem, Verdict, Workspace};
use rayon::prelude::*;
use serde::Serialize;

#[derive(Default, Serialize)]
struct Row {
    name: String,
    title: Option<String>,
    url: Option<String>,
    /// `None` if the problem has changed since it was judged.
    verdict: Option<&'static str>,
    submitted: bool,
    time_limit: String,
    memory_limit: String,
    cases: usize,
    /// Why the problem cannot be read.
    error: Option<String>,
    #[serde(skip)]
    status: Status,
}

#[derive(Serialize)]
struct Document<'a> {
    problems: &'a [Row],
}

pub fn list(workspace: &Workspace, args: &List) -> Result<u8> {
    let problems = match args.names.as_slice() {
        [] => workspace.problems()?,
        names => super::problems_of(&super::engine(workspace)?, names)?,
    };
    let stamper = Stamper::default();
    let row = |problem: &Problem| {
        Row::of(problem, workspace.status(&problem.name, &stamper)).unwrap_or_else(|error| Row {
            name: problem.name.clone(),
            error: Some(format!("{error:#}")),
            ..Row::default()
        })
    };
    let rows: Vec<Row> = problems.par_iter().map(row).collect();
    match args.format {
        TableFormat::Human => ui::print(table(&rows)),
        TableFormat::Json => ui::emit(&json::line(&Document { problems: &rows })?)?,
        TableFormat::Markdown => ui::emit(markdown(&rows).as_bytes())?,
    }
    Ok(if rows.iter().all(|row| row.error.is_none()) { 0 } else { super::WRONG_CALL })
}

impl Row {
    fn of(problem: &Problem, status: Status) -> Result<Self> {
        problem.buildable()?;
        let Suite { config, cases, .. } = Suite::load(&problem.name)?;
        Ok(Self {
            name: problem.name.clone(),
            verdict: status.worst().map(Verdict::code),
            submitted: status.is_submitted,
            time_limit: config.time_limit().to_string(),
            memory_limit: config.memory_limit().to_string(),
            cases: cases.len(),
            title: config.title,
            url: config.url,
            error: None,
            status,
        })
    }
}

fn table(rows: &[Row]) -> String {
    let width = column_width(rows.iter().map(|row| row.name.as_str()).chain(["problem"]));
    let line = |row: &Row| {
        let name = escape(&row.name);
        if let Some(error) = &row.error {
            return format!(
                "{name:width$}  {} {}",
                paint(RED.bold(), "ERROR"),
                escape(error.lines().next().unwrap_or_default())
            );
        }
        let verdict = status_cell(&row.status);
        let gap = " ".repeat("verdict".len().saturating_sub(ui::width(&verdict)));
        let about = Vec::from_iter(
            row.title.iter().map(|it| clip(it, 80)).chain(row.url.iter().map(escape)),
        );
        let Row { time_limit, memory_limit, cases, .. } = row;
        format!(
            "{name:width$}  {verdict}{gap}  {time_limit:>7}  {memory_limit:>7}  {cases:>5}  {}",
            about.join("  ")
        )
        .trim_end()
        .to_owned()
    };
    let heading = paint(
        BOLD,
        format!("{:width$}  verdict  {:>7}  {:>7}  cases  title", "problem", "time", "memory"),
    );
    Vec::from_iter([heading].into_iter().chain(rows.iter().map(line))).join("\n")
}

fn markdown(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let title = row.title.as_ref().unwrap_or(&row.name);
        let problem = row
            .url
            .as_ref()
            .filter(|url| is_web_page(url))
            .map_or_else(|| markdown::text(title), |url| markdown::web_link(title, url));
        let solution = markdown::link(&row.name, &files::shown(&solution_file(&row.name)));
        format!("| {problem} | {solution} | {} |\n", row.verdict.unwrap_or("-"))
    };
    "| Problem | Solution | Verdict |\n|---|---|---|\n".to_owned()
        + &rows.iter().map(line).collect::<String>()
}
