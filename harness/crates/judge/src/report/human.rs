//! The report for a terminal or a log.

use super::table::{
    CaseColumns, bare_case_row, case_row, problem_row, solution_rows, style, unstarted_row,
};
use super::{View, case_flag, flag, scores};
use crate::results::{CaseResult, ProblemResult, Section, SolutionResult};
use gavel_build::Warning;
use gavel_build::plan::MAIN;
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui::{self, BOLD, DIM, GREEN, RED, YELLOW, paint};
use gavel_text::units::{about_memory, about_time};
use gavel_text::{self as text, count, escape};
use gavel_workspace::Verdict;
use gavel_workspace::contest::Member;
use gavel_workspace::status::{Searched, Status};
use std::collections::BTreeMap;
use std::time::Duration;

pub use super::table::column_width;

const MESSAGE_LINES: usize = 60;
const ERROR_LINES: usize = 12;
/// Of a section, in a report on a problem.
const DEEPEST_INDENT: usize = 4;
const LISTED_FAILURES: usize = 20;
/// A scored run of more cases lists only a few notable ones, so that its end fits one screen.
const LISTED_SEEDS: usize = 20;
const NOTABLE_SEEDS: usize = 3;
const WARNINGS: usize = 5;
/// Up to this many cases, an output that nothing judged is shown. It is what the user came for.
const FEW_CASES: usize = 5;
/// Warnings that seldom mean a fault come last.
const TIDINESS_LINTS: [&str; 5] =
    ["unused_imports", "dead_code", "unused_macros", "unused_mut", "non_snake_case"];

/// Which cases get a line of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    All,
    /// Failures after the first, and close calls.
    Notable,
    None,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub name_width: usize,
    pub listing: Listing,
    /// The rerun command needs `--checked`.
    pub checked: bool,
    /// If not, the failure is on an input that is no case, and has no rerun command.
    pub is_of_cases: bool,
    pub view: View,
    /// The most lines of any one piece of evidence.
    pub depth: usize,
}

impl Layout {
    pub fn brief() -> Self {
        Self {
            name_width: 0,
            listing: Listing::Notable,
            checked: false,
            is_of_cases: true,
            view: View::new(false),
            depth: usize::MAX,
        }
    }

    pub fn problem(&self, report: &ProblemResult) -> String {
        let lines = match &report.further {
            Some(_) => self.comparison(report),
            None if report.is_unstarted && self.listing != Listing::All => {
                vec![unstarted_row(report, self.name_width)]
            }
            None => self.solution(&report.name, &report.lead),
        };
        lines.join("\n")
    }

    /// The first line of [`problem`](Self::problem).
    pub fn row(&self, report: &ProblemResult) -> String {
        problem_row(&title(&report.name, &report.lead.name), &report.lead, self.name_width)
    }

    fn comparison(&self, report: &ProblemResult) -> Vec<String> {
        let mut lines = solution_rows(report);
        let surprising = || report.solutions().filter(|solution| !solution.is_as_expected());
        for solution in surprising() {
            if let Some(message) = &solution.message {
                lines.push(format!("\n  {}", paint(BOLD, escape(&solution.name))));
                lines.extend(indented(2, self.message_lines(message)));
            }
        }
        if let Some((solution, case)) = surprising().find_map(|it| Some((it, it.surprise()?))) {
            lines.push(String::new());
            lines.extend(indented(
                1,
                self.failure(&report.name, &solution.name, case, &solution.warnings),
            ));
        }
        lines
    }

    pub(super) fn solution(&self, problem: &str, report: &SolutionResult) -> Vec<String> {
        let mut lines = vec![problem_row(&title(problem, &report.name), report, self.name_width)];
        lines.extend(indented(1, report.message.iter().flat_map(|it| self.message_lines(it))));
        lines.extend(indented(1, self.case_rows(report)));
        let in_full =
            report.cases.iter().filter(|case| self.view.verbose || case.verdict.is_failure());
        let mut warnings = report.warnings.as_slice();
        for case in in_full.take(if self.view.verbose { usize::MAX } else { 1 }) {
            lines.push(String::new());
            lines.extend(indented(
                1,
                self.failure(problem, &report.name, case, std::mem::take(&mut warnings)),
            ));
        }
        if report.failures().next().is_some() || self.view.verbose {
            lines.push(String::new());
        }
        lines.extend(indented(1, scores::totals(report)));
        lines
    }

    fn case_rows(&self, report: &SolutionResult) -> Vec<String> {
        let columns = CaseColumns::of(&report.cases);
        let room = self.view.columns - 2;
        let mut rows = Vec::new();
        let is_long_scored_run =
            report.cases.len() > LISTED_SEEDS && report.score().is_some() && !self.view.verbose;
        if is_long_scored_run && self.listing != Listing::None {
            let notable = report.failures().skip(1).chain(close_calls(report));
            let mut all: Vec<String> = notable.map(|case| case_row(case, columns, room)).collect();
            let hidden = all.split_off(all.len().min(NOTABLE_SEEDS)).len();
            rows = all;
            rows.extend((hidden > 0).then(|| {
                paint(
                    DIM,
                    format!("… {hidden} more; `{} scores --html FILE` shows all cases", program()),
                )
            }));
        } else if self.listing == Listing::All {
            let shown_in_full = report.failures().next();
            for case in &report.cases {
                let is_told_below =
                    case.has_panicked && shown_in_full.is_some_and(|it| std::ptr::eq(it, case));
                rows.push(if is_told_below {
                    bare_case_row(case, columns)
                } else {
                    case_row(case, columns, room)
                });
                if case.verdict == Verdict::Unchecked
                    && report.cases.len() <= FEW_CASES
                    && !self.view.verbose
                {
                    rows.extend(indented(1, self.sections(&case.evidence)));
                }
            }
        } else if self.listing == Listing::Notable {
            let listed = report.failures().skip(1).take(LISTED_FAILURES).chain(close_calls(report));
            rows.extend(listed.map(|case| case_row(case, columns, room)));
            if let hidden @ 1.. = report.failures().count().saturating_sub(LISTED_FAILURES + 1) {
                rows.push(paint(DIM, format!("… {hidden} more failed")));
            }
        }
        rows
    }

    /// One case in full.
    pub fn failure(
        &self,
        problem: &str,
        solution: &str,
        case: &CaseResult,
        warnings: &[Warning],
    ) -> Vec<String> {
        let verdict = match case.rival {
            Some(_) => paint(YELLOW.bold(), "DIFFERENCE"),
            None => paint(style(case.verdict), case.verdict.code()),
        };
        let heading = format!(
            "{verdict} {}  {}",
            paint(BOLD, escape(format!("{} / {}", title(problem, solution), case.name))),
            paint(
                DIM,
                format!(
                    "({}, {})",
                    about_time(case.usage.cpu),
                    about_memory(case.usage.peak_bytes)
                )
            )
        );
        let mut body: Vec<String> =
            case.message.iter().flat_map(|it| self.message_lines(it)).collect();
        body.extend(self.sections(&self.evidence(case)));
        body.extend(
            case.notes().map(|hint| format!("{} {}", paint(YELLOW, "note:"), escape(hint))),
        );
        body.extend(self.warning_lines(warnings));
        if case.verdict.is_failure() && self.is_of_cases {
            body.push(format!(
                "{} {}",
                paint(BOLD, "rerun:"),
                self.rerun_command(problem, solution, &case.name)
            ));
        }
        [heading].into_iter().chain(indented(1, body)).collect()
    }

    /// `None` if the second look found nothing.
    pub fn second_look(&self, report: &ProblemResult) -> Option<String> {
        let case = report.lead.cases.iter().find(|case| !case.second_look.is_empty())?;
        let heading =
            format!("second look at {} / {}", title(&report.name, &report.lead.name), case.name);
        let lines = [paint(BOLD, escape(heading))]
            .into_iter()
            .chain(indented(1, self.sections(&case.second_look)));
        Some(indented(1, lines).map(|line| line + "\n").collect())
    }

    /// A panic is in the case's message, so stderr need not show it again.
    fn evidence(&self, case: &CaseResult) -> Vec<Section> {
        let mut sections = case.evidence.clone();
        if !self.view.verbose {
            sections.retain_mut(|section| {
                let repeated = section.lines.drain(section.repeated.clone()).count();
                repeated == 0 || !section.lines.is_empty()
            });
        }
        sections
    }

    pub fn sections(&self, sections: &[Section]) -> Vec<String> {
        let render = |section: &Section| {
            let mut lines = section.render(self.depth);
            // Where room is short, one long line of input could take all of it.
            for line in lines.iter_mut().skip(1).filter(|_| self.depth != usize::MAX) {
                *line = ui::clip(line, self.view.columns - DEEPEST_INDENT);
            }
            lines
        };
        sections.iter().flat_map(render).collect()
    }

    fn warning_lines(&self, warnings: &[Warning]) -> Vec<String> {
        let mut warnings: Vec<&Warning> = warnings.iter().collect();
        warnings.sort_by_key(|warning| TIDINESS_LINTS.contains(&warning.lint.as_str()));
        let most = if self.view.verbose { usize::MAX } else { WARNINGS.min(self.depth) };
        let line = |warning: &&Warning| {
            let text = format!("{}:{}: {}", warning.file, warning.line, warning.message);
            format!("{} {}", paint(YELLOW, "warning:"), escape(text))
        };
        let mut lines: Vec<String> = warnings.iter().take(most).map(line).collect();
        if let hidden @ 1.. = warnings.len() - lines.len() {
            lines.push(paint(DIM, format!("… {} more; -v shows all", count(hidden, "warning"))));
        }
        lines
    }

    fn rerun_command(&self, problem: &str, solution: &str, case: &str) -> String {
        let mut command = format!("{} test {}", program(), shell_word(problem));
        command.extend((solution != MAIN).then(|| flag("solution", solution)));
        command += &case_flag(case);
        command + if self.checked { " --checked" } else { "" }
    }

    fn message_lines(&self, message: &str) -> Vec<String> {
        let most = if self.view.verbose { usize::MAX } else { MESSAGE_LINES };
        let is_crowded = self.depth != usize::MAX || message.lines().count() > most;
        let message = if is_crowded {
            &without_help(message, self.depth.saturating_add(1).clamp(2, ERROR_LINES))
        } else {
            message
        };
        let all = message.trim_end().lines();
        let mut lines: Vec<String> =
            all.clone().take(most).map(|line| text::clip(line, 600)).collect();
        if let hidden @ 1.. = all.count() - lines.len() {
            lines.push(paint(DIM, format!("… {} more", count(hidden, "line"))));
        }
        lines
    }
}

/// The first lines of each compile error, so that the help on one hides no other.
fn without_help(message: &str, most: usize) -> String {
    let lines = Vec::from_iter(message.lines());
    let is_help = |line: &&&str| {
        ["help:", "note:", "= help:", "= note:"].iter().any(|it| line.trim_start().starts_with(it))
    };
    let is_empty_gutter = |line: &&&str| line.trim() == "|";
    let shortened = lines.chunk_by(|_, next| !next.starts_with("error")).flat_map(|error| {
        let is_error = error[0].starts_with("error");
        let kept = error
            .iter()
            .take_while(move |it| !is_error || !is_help(it))
            .filter(move |it| !is_empty_gutter(it));
        kept.take(if is_error { most } else { usize::MAX })
    });
    shortened.flat_map(|line| [line, "\n"]).collect()
}

fn close_calls(report: &SolutionResult) -> impl Iterator<Item = &CaseResult> {
    report.cases.iter().filter(|it| it.verdict == Verdict::Accepted && it.close_call.is_some())
}

/// The letters of a contest with their last verdicts, on one line.
pub fn contest_line(
    members: &[Member],
    current: &str,
    status_of: impl Fn(&str) -> Status,
    columns: Option<usize>,
) -> String {
    let cell = |member: &Member| {
        let cell = format!("{}:{}", member.letter, status_cell(&status_of(&member.name)));
        if member.name == current { format!("[{cell}]") } else { cell }
    };
    let mut cells: Vec<String> = members.iter().map(cell).collect();
    let own = members.iter().position(|member| member.name == current).unwrap_or(0);
    // The letters that are farthest from the current one give way.
    let mut first = 0;
    while cells.len() > 1 && ui::width(&cells.join(" ")) > columns.unwrap_or(usize::MAX) {
        if own - first > cells.len() / 2 {
            cells.remove(0);
            first += 1;
        } else {
            cells.pop();
        }
    }
    cells.join(" ")
}

/// `+` says that the extreme inputs pass too, and `*` that it was submitted.
pub fn status_cell(status: &Status) -> String {
    let verdict = match (status.worst(), &status.searched) {
        (Some(Verdict::Accepted), Some(Searched::Complete)) => {
            paint(style(Verdict::Accepted), "AC+")
        }
        (Some(Verdict::Accepted) | None, Some(Searched::Differs)) => paint(YELLOW.bold(), "DIFF"),
        (Some(verdict), _) => paint(style(verdict), verdict.code()),
        (None, _) => "-".into(),
    };
    verdict + if status.is_submitted { "*" } else { "" }
}

fn title(problem: &str, solution: &str) -> String {
    if solution == MAIN { problem.to_owned() } else { format!("{problem} ({solution})") }
}

fn indented(depth: usize, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines
        .into_iter()
        .map(move |line| if line.is_empty() { line } else { "  ".repeat(depth) + &line })
}

/// `left_out` counts the problems that `--skip-unstarted` spared.
pub fn summary(
    reports: &[ProblemResult],
    left_out: usize,
    elapsed: Duration,
    interrupted: bool,
) -> String {
    let solutions = || reports.iter().flat_map(ProblemResult::solutions);
    let mut parts = if reports.iter().any(|report| report.further.is_some()) {
        let as_expected = solutions().filter(|solution| solution.is_as_expected()).count();
        let solutions =
            format!("{} ({as_expected} as expected)", count(solutions().count(), "solution"));
        vec![count(reports.len(), "problem"), solutions]
    } else {
        let skipped = solutions().flat_map(|it| std::iter::repeat_n(Verdict::Skipped, it.skipped));
        let cases = solutions().flat_map(|it| &it.cases).map(|case| case.verdict).chain(skipped);
        vec![tally(solutions().map(|it| it.verdict), "problem"), tally(cases, "case")]
    };
    let cached = solutions().flat_map(|it| &it.cases).filter(|case| case.cached).count();
    parts.extend((cached > 0).then(|| format!("{cached} cached")));
    parts.extend((left_out > 0).then(|| format!("{left_out} unstarted left out")));
    let verdict = if interrupted {
        paint(YELLOW.bold(), "interrupted")
    } else if reports.iter().any(|report| report.exit_code() != 0) {
        paint(RED.bold(), "FAILED")
    } else if solutions().any(|solution| solution.verdict == Verdict::Unchecked) {
        paint(YELLOW.bold(), "not checked")
    } else {
        paint(GREEN.bold(), "ok")
    };
    format!("{verdict}: {}, in {}", parts.join(", "), about_time(elapsed))
}

fn tally(verdicts: impl Iterator<Item = Verdict>, noun: &str) -> String {
    let mut counts = BTreeMap::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
    let parts: Vec<String> =
        counts.iter().map(|(verdict, number)| format!("{number} {}", verdict.code())).collect();
    let total = count(counts.values().sum(), noun);
    if parts.is_empty() { total } else { format!("{total} ({})", parts.join(", ")) }
}
