//! Prints the reports of a round as they come.

use super::round::{Round, Screen};
use crate::cli::Format;
use crate::commands::watch::free_rows;
use gavel_judge::report::human::{self, Layout, Listing};
use gavel_judge::report::{View, short};
use gavel_judge::results::ProblemResult;
use gavel_os::ui;
use gavel_workspace::{Problem, Verdict, Workspace};

pub struct Printer {
    pub layout: Layout,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Each problem is printed when it is finished.
    Scrolling,
    /// The whole report is drawn anew, in so many rows.
    Fitted(usize),
    Short,
    /// Stdout is kept for a document, or for the caller.
    Silent,
}

impl Printer {
    pub fn new(round: &Round, problems: &[Problem]) -> Self {
        let verbose =
            round.screen == Screen::Everything || round.test.is_some_and(|test| test.verbose);
        let layout = Layout {
            name_width: human::column_width(problems.iter().map(|problem| problem.name.as_str())),
            listing: if round.test.is_some() { Listing::All } else { Listing::Notable },
            checked: round.judging.checked,
            is_of_cases: true,
            view: View::new(verbose),
            depth: usize::MAX,
        };
        let compares = round.test.is_some_and(|test| test.against.is_some());
        let must_fit = round.screen == Screen::Fitted && !verbose && !compares;
        let style = match (round.judging.format, ui::size()) {
            (Format::Json, _) => Style::Silent,
            (Format::Short, _) => Style::Short,
            (Format::Human, _) if round.screen == Screen::Everything => Style::Silent,
            (Format::Human, Some(_)) if must_fit => Style::Fitted(free_rows()),
            (Format::Human, _) => Style::Scrolling,
        };
        Self { layout, style }
    }

    pub fn problem(&self, report: &ProblemResult) {
        let never_ran = report.lead.verdict == Verdict::Skipped && report.lead.cases.is_empty();
        if self.style == Style::Scrolling && !never_ran {
            ui::print(self.layout.problem(report));
        }
    }

    pub fn second_look(&self, report: &ProblemResult) {
        if self.style == Style::Scrolling
            && let Some(text) = self.layout.second_look(report)
        {
            ui::print(text);
        }
    }

    pub fn remark(&self, text: &str) {
        match self.style {
            Style::Scrolling | Style::Fitted(_) => ui::print(text),
            Style::Short | Style::Silent => ui::print_aside(text),
        }
    }

    pub fn redraw(&self, reports: &[ProblemResult], summary: &str) {
        if let Style::Fitted(rows) = self.style {
            ui::clear_screen();
            ui::print(self.layout.screen(reports, summary, rows));
        }
    }

    pub fn finish(&self, reports: &[ProblemResult], summary: &str, workspace: &Workspace) {
        match self.style {
            Style::Scrolling => ui::print(summary),
            Style::Fitted(_) => self.redraw(reports, summary),
            Style::Short => {
                let lines = reports.iter().flat_map(|report| short::lines(report, workspace));
                let text: String =
                    lines.chain([ui::unpaint(summary)]).map(|line| line + "\n").collect();
                _ = ui::emit(text.as_bytes());
            }
            Style::Silent => {}
        }
    }
}
