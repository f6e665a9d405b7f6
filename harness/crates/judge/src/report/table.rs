//! The one-line rows of a report: a problem, a case, a solution among others.

use crate::grade::outcome::Standing;
use crate::results::{CaseResult, ProblemResult, SolutionResult};
use gavel_os::Usage;
use gavel_os::ui::{self, DIM, GREEN, RED, YELLOW, paint};
use gavel_text::units::{about_memory, about_time};
use gavel_text::{self as text, count, escape};
use gavel_workspace::{Rule, Verdict};

const MAX_NAME_COLUMN: usize = 32;

pub fn column_width<'a>(names: impl IntoIterator<Item = &'a str>) -> usize {
    names.into_iter().map(|name| name.chars().count()).max().unwrap_or(0).min(MAX_NAME_COLUMN)
}

pub fn style(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Accepted => GREEN.bold(),
        Verdict::Unchecked | Verdict::Skipped => YELLOW.bold(),
        _ => RED.bold(),
    }
}

fn label(verdict: Verdict) -> String {
    paint(style(verdict), format!("{:5}", verdict.code()))
}

fn figures(usage: Usage) -> String {
    format!("{:>7}  {:>9}", about_time(usage.cpu), about_memory(usage.peak_bytes))
}

pub fn problem_row(name: &str, report: &SolutionResult, width: usize) -> String {
    let cases = &report.cases;
    let name = escape(name);
    if cases.is_empty() {
        let errors = report.locations.len();
        let errors = if errors > 1 { format!("  {errors} errors") } else { String::new() };
        return format!("{} {name}{errors}", label(report.verdict));
    }
    let tally = |wanted: fn(&CaseResult) -> bool| cases.iter().filter(|case| wanted(case)).count();
    let remarks = [
        (tally(|case| case.verdict.is_failure()), "failed"),
        (tally(|case| case.verdict == Verdict::Unchecked), "unchecked"),
        (report.skipped, "not run"),
        (tally(|case| case.cached), "cached"),
    ];
    let remarks = remarks.iter().filter(|(number, _)| *number > 0);
    let remarks: Vec<String> = remarks.map(|(number, what)| format!("{number} {what}")).collect();
    let total = count(cases.len() + report.skipped, "case");
    let row = format!(
        "{} {name:width$} {total:>9}  {}  {}",
        label(report.verdict),
        figures(report.usage()),
        remarks.join(", ")
    );
    row.trim_end().to_owned()
}

pub fn unstarted_row(report: &ProblemResult, width: usize) -> String {
    format!(
        "{} {:width$}  {}",
        label(report.lead.verdict),
        escape(&report.name),
        paint(DIM, "not started")
    )
}

/// The widths of the columns that differ between problems.
#[derive(Clone, Copy, Default)]
pub struct CaseColumns {
    name: usize,
    score: usize,
}

impl CaseColumns {
    pub fn of(cases: &[CaseResult]) -> Self {
        let scores = cases.iter().filter_map(|case| Some(case.score?.to_string().len()));
        Self {
            name: column_width(cases.iter().map(|case| case.name.as_str())),
            score: scores.max().unwrap_or(0),
        }
    }
}

/// The verdict, the name and the figures.
pub fn bare_case_row(case: &CaseResult, columns: CaseColumns) -> String {
    let mut row = format!(
        "{} {:2$}  {3}",
        label(case.verdict),
        escape(&case.name),
        columns.name,
        figures(case.usage)
    );
    if case.input_digest.is_some() {
        row += &format!("  {:>7} wall", about_time(case.usage.wall));
    }
    if let Some(score) = case.score {
        row += &format!("  {:>1$}", score.to_string(), columns.score);
        row.extend(
            case.relative.filter(|_| case.has_saved_score).map(|share| format!("  {share:5.1}%")),
        );
    }
    row
}

/// A message is cut to what is left of `room`.
pub fn case_row(case: &CaseResult, columns: CaseColumns, room: usize) -> String {
    let mut row = bare_case_row(case, columns);
    let left = room.saturating_sub(ui::width(&row) + 3).max(20);
    let first_line = case.message.as_deref().and_then(|message| message.lines().next());
    let remarks = first_line
        .map(|it| text::clip(it, left))
        .into_iter()
        .chain(case.cached.then(|| "cached".into()));
    row.extend(remarks.map(|remark| format!("  {}", paint(DIM, remark))));
    if !case.verdict.is_failure() {
        row.extend(case.notes().map(|hint| format!("  {}", paint(YELLOW, escape(hint)))));
    }
    row
}

/// A heading, and a row for each solution.
pub fn solution_rows(report: &ProblemResult) -> Vec<String> {
    let having = |standing| report.solutions().filter(|it| it.standing == standing).count();
    let outcome = match (having(Standing::Unexpected), having(Standing::Unfinished)) {
        (0, 0) => paint(GREEN.bold(), "each as expected"),
        (0, unfinished) => paint(YELLOW.bold(), format!("{unfinished} not judged to the end")),
        (surprises, _) => paint(RED.bold(), format!("{surprises} not as expected")),
    };
    let heading = format!(
        "{}: {}, {outcome}",
        escape(&report.name),
        count(report.solutions().count(), "solution")
    );
    let width = column_width(report.all_solutions().map(|solution| solution.name.as_str()));
    let row = |solution: &SolutionResult| {
        let name = format!("{:width$}", escape(&solution.name));
        if solution.standing == Standing::Excused {
            return format!("  {:5} {name}  {}", "", paint(DIM, "not started"));
        }
        let code = format!("{:5}", solution.verdict.code());
        let style = if solution.is_as_expected() { GREEN.bold() } else { RED.bold() };
        let row = format!(
            "  {} {name}  {}  {}",
            paint(style, code),
            figures(solution.usage()),
            remark(solution)
        );
        row.trim_end().to_owned()
    };
    [heading].into_iter().chain(report.all_solutions().map(row)).collect()
}

pub fn remark(solution: &SolutionResult) -> String {
    let score = solution.score().map(|score| format!("score {score}"));
    let outcome = match (solution.broken_rule(), solution.unmet_rule()) {
        (Some((case, rule)), _) => {
            let expected = expected(rule.as_short().unwrap_or(&rule.permitted), rule);
            Some(format!("{} on {}, but {expected}", case.verdict.code(), escape(&case.name)))
        }
        (None, Some(rule)) if rule.required.contains(&Verdict::Accepted) => {
            Some(format!("{} at least once", expected(&rule.required, rule)))
        }
        (None, Some(rule)) => {
            Some(format!("{}: the cases are too weak", expected(&rule.required, rule)))
        }
        (None, None) => {
            solution.failures().next().map(|case| format!("stopped by {}", escape(&case.name)))
        }
    };
    let unchecked = solution.cases.iter().filter(|case| case.verdict == Verdict::Unchecked).count();
    let unchecked =
        (unchecked > 0).then(|| format!("{} with no answer (UNCHECKED)", count(unchecked, "case")));
    score.into_iter().chain(outcome).chain(unchecked).collect::<Vec<_>>().join(", ")
}

fn expected(verdicts: &[Verdict], rule: &Rule) -> String {
    let codes: Vec<&str> = verdicts.iter().map(|verdict| verdict.code()).collect();
    let globs = text::list(rule.cases.iter().map(|glob| escape(glob.as_str())));
    let place = if globs.is_empty() { globs } else { format!(" in {globs}") };
    format!("expected {}{place}", codes.join(" or "))
}
