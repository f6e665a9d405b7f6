//! The report for a terminal or a log.

use crate::judge::{CaseReport, ProblemReport, Section, Verdict};
use crate::text::{self, count, escape, shell_word};
use crate::ui::{self, BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::workspace::units::{about_memory, about_time};
use std::collections::BTreeMap;
use std::time::Duration;

/// Failures of one problem that are shown in full. The rest get a line each.
const FULL_FAILURES: usize = 5;
const MESSAGE_LINES: usize = 60;
const MAX_NAME_COLUMN: usize = 32;

pub struct Layout {
    pub name_width: usize,
    pub list_cases: bool,
    /// The rerun command needs `--checked`.
    pub checked: bool,
}

impl Layout {
    pub fn new<'a>(
        names: impl IntoIterator<Item = &'a str>,
        list_cases: bool,
        checked: bool,
    ) -> Self {
        Self { name_width: column_width(names), list_cases, checked }
    }

    pub fn problem(&self, report: &ProblemReport) -> String {
        let mut lines = vec![self.problem_line(report)];
        lines.extend(
            report
                .message
                .iter()
                .flat_map(|message| message_lines(message))
                .map(|line| indent(1, &line)),
        );
        let width = column_width(report.cases.iter().map(|case| case.name.as_str()));
        let failures = || report.cases.iter().filter(|case| case.verdict.is_failure());
        let listed: Vec<&CaseReport> = match self.list_cases {
            true => report.cases.iter().collect(),
            false => failures()
                .skip(FULL_FAILURES)
                .chain(report.cases.iter().filter(|case| is_flagged(case)))
                .collect(),
        };
        for case in listed {
            lines.push(indent(1, &case_line(case, width)));
            // Nothing judged it, so its output is what the user came for.
            if case.verdict == Verdict::Unchecked
                && self.list_cases
                && report.cases.len() <= FULL_FAILURES
            {
                lines.extend(sections(&case.evidence).iter().map(|line| indent(2, line)));
            }
        }
        for case in failures().take(FULL_FAILURES) {
            lines.push(String::new());
            lines.extend(self.failure(&report.name, case).iter().map(|line| indent(1, line)));
        }
        if let hidden @ 1.. = failures().count().saturating_sub(FULL_FAILURES) {
            lines.push(indent(
                1,
                &paint(DIM, format!("… {hidden} more failed; --case NAME shows one in full")),
            ));
        }
        if failures().next().is_some() {
            lines.push(String::new());
        }
        lines.join("\n")
    }

    fn problem_line(&self, report: &ProblemReport) -> String {
        let (cases, width) = (&report.cases, self.name_width);
        let name = escape(&report.name);
        if cases.is_empty() {
            return format!("{} {name}", label(report.verdict));
        }
        let tally =
            |wanted: fn(&CaseReport) -> bool| cases.iter().filter(|case| wanted(case)).count();
        let remarks = [
            (tally(|case| case.verdict.is_failure()), "failed"),
            (tally(|case| case.verdict == Verdict::Unchecked), "unchecked"),
            (report.skipped, "not run"),
            (tally(|case| case.cached), "cached"),
        ];
        let remarks: Vec<String> = remarks
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(number, what)| format!("{number} {what}"))
            .collect();
        let slowest = about_time(cases.iter().map(|case| case.usage.cpu).max().unwrap_or_default());
        let peak =
            about_memory(cases.iter().map(|case| case.usage.peak_bytes).max().unwrap_or_default());
        let total = count(cases.len() + report.skipped, "case");
        let line = format!(
            "{} {name:width$} {total:>9}  {slowest:>7}  {peak:>9}  {}",
            label(report.verdict),
            remarks.join(", ")
        );
        line.trim_end().to_owned()
    }

    pub fn failure(&self, problem: &str, case: &CaseReport) -> Vec<String> {
        let mut lines = failure_lines(&format!("{problem} / {}", case.name), case);
        let pattern = shell_word(&glob::Pattern::escape(&case.name));
        let joint = if case.name.starts_with('-') { '=' } else { ' ' };
        let checked = if self.checked { " --checked" } else { "" };
        let command = format!(
            "{} test {} --case{joint}{pattern}{checked}",
            ui::program(),
            shell_word(problem)
        );
        lines.push(indent(1, &format!("{} {command}", paint(BOLD, "rerun:"))));
        lines
    }
}

pub fn failure_lines(title: &str, case: &CaseReport) -> Vec<String> {
    let heading = format!(
        "{} {}  {}",
        paint(style(case.verdict), case.verdict.code()),
        paint(BOLD, escape(title)),
        figures(case)
    );
    let mut body: Vec<String> =
        case.message.iter().flat_map(|message| message_lines(message)).collect();
    body.extend(sections(&case.evidence));
    body.extend(
        case.hints.iter().map(|hint| format!("{} {}", paint(YELLOW, "note:"), escape(hint))),
    );
    [heading].into_iter().chain(body.iter().map(|line| indent(1, line))).collect()
}

pub fn sections(sections: &[Section]) -> Vec<String> {
    let mut lines = Vec::new();
    for section in sections {
        lines.push(format!("{}:", section.title));
        lines.extend(section.lines.iter().map(|line| indent(1, line)));
    }
    lines
}

pub fn summary(reports: &[ProblemReport], elapsed: Duration, interrupted: bool) -> String {
    let problems = tally(reports.iter().map(|report| report.verdict), "problem");
    let skipped =
        reports.iter().flat_map(|report| std::iter::repeat_n(Verdict::Skipped, report.skipped));
    let cases = reports.iter().flat_map(|report| &report.cases);
    let cached = match cases.clone().filter(|case| case.cached).count() {
        0 => String::new(),
        cached => format!(", {cached} cached"),
    };
    let cases = tally(cases.map(|case| case.verdict).chain(skipped), "case");
    let verdict = if interrupted {
        paint(YELLOW.bold(), "interrupted")
    } else if reports.iter().any(|report| report.verdict.is_failure()) {
        paint(RED.bold(), "FAILED")
    } else {
        paint(GREEN.bold(), "ok")
    };
    format!("{verdict}: {problems}, {cases}{cached}, in {}", about_time(elapsed))
}

fn tally(verdicts: impl Iterator<Item = Verdict>, noun: &str) -> String {
    let mut counts = BTreeMap::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
    let parts: Vec<String> =
        counts.iter().map(|(verdict, number)| format!("{number} {}", verdict.code())).collect();
    let total = count(counts.values().sum(), noun);
    if parts.is_empty() { total } else { format!("{total} ({})", parts.join(", ")) }
}

fn is_flagged(case: &CaseReport) -> bool {
    case.verdict == Verdict::Accepted && !case.hints.is_empty()
}

pub fn case_line(case: &CaseReport, width: usize) -> String {
    let (cpu, peak) = (about_time(case.usage.cpu), about_memory(case.usage.peak_bytes));
    let mut line =
        format!("{} {:width$}  {cpu:>7}  {peak:>9}", label(case.verdict), escape(&case.name));
    let first_line = case.message.as_deref().and_then(|message| message.lines().next());
    let remarks = first_line
        .map(|message| text::clip(message, 80))
        .into_iter()
        .chain(case.cached.then(|| "cached".into()));
    line.extend(remarks.map(|remark| format!("  {}", paint(DIM, remark))));
    if !case.verdict.is_failure() {
        line.extend(case.hints.iter().map(|hint| format!("  {}", paint(YELLOW, escape(hint)))));
    }
    line
}

fn figures(case: &CaseReport) -> String {
    paint(DIM, format!("({}, {})", about_time(case.usage.cpu), about_memory(case.usage.peak_bytes)))
}

fn message_lines(message: &str) -> Vec<String> {
    let all = message.trim_end().lines();
    let mut lines: Vec<String> =
        all.clone().take(MESSAGE_LINES).map(|line| text::clip(line, 600)).collect();
    if let hidden @ 1.. = all.count() - lines.len() {
        lines.push(paint(DIM, format!("… {} more", count(hidden, "line"))));
    }
    lines
}

fn style(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Accepted => GREEN.bold(),
        Verdict::Unchecked | Verdict::Skipped => YELLOW.bold(),
        _ => RED.bold(),
    }
}

fn label(verdict: Verdict) -> String {
    paint(style(verdict), format!("{:5}", verdict.code()))
}

pub fn column_width<'a>(names: impl IntoIterator<Item = &'a str>) -> usize {
    names.into_iter().map(|name| name.chars().count()).max().unwrap_or(0).min(MAX_NAME_COLUMN)
}

fn indent(depth: usize, line: &str) -> String {
    if line.is_empty() { String::new() } else { format!("{}{line}", "  ".repeat(depth)) }
}
