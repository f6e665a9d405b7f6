//! Makes a report fit on one screen.

use super::human::{Layout, Listing};
use super::table::problem_row;
use crate::results::{CaseResult, ProblemResult};
use gavel_os::ui::{self, DIM, paint};
use gavel_text::count;

/// No terminal has more, so a report with that much room is left as it is.
const MOST_ROWS: usize = u16::MAX as usize;
/// From the whole report to the shortest one. Each has its listing and its depth.
const LENGTHS: [(Listing, usize); 8] = [
    (Listing::All, usize::MAX),
    (Listing::Notable, usize::MAX),
    (Listing::Notable, 8),
    (Listing::Notable, 5),
    (Listing::None, 8),
    (Listing::None, 5),
    (Listing::None, 3),
    (Listing::None, 1),
];

impl Layout {
    /// As much of a whole report as fits in `rows`, with the first failure and the summary.
    pub fn screen(&self, reports: &[ProblemResult], summary: &str, rows: usize) -> String {
        let first_failure = reports.iter().position(|report| report.exit_code() != 0);
        let render = |layout: &Self| {
            let mut parts = Vec::new();
            for (index, report) in reports.iter().enumerate() {
                if first_failure == Some(index) || reports.len() == 1 {
                    parts.push(match report.further {
                        Some(_) => layout.problem(report),
                        None => layout.solution(&report.name, &report.lead).join("\n"),
                    });
                    parts.extend(layout.second_look(report));
                } else if layout.listing != Listing::None {
                    parts.push(problem_row(&report.name, &report.lead, self.name_width));
                }
            }
            parts.join("\n")
        };
        let failure = first_failure.and_then(|at| reports[at].lead.failures().next());
        Self { listing: Listing::All, ..*self }.fitted(rows, failure, render, summary)
    }

    /// The longest report that `render` makes and that fits in `rows`, together with `ending`.
    /// `failure` is the case that it shows in full.
    pub fn fitted(
        &self,
        rows: usize,
        failure: Option<&CaseResult>,
        render: impl Fn(&Self) -> String,
        ending: &str,
    ) -> String {
        if rows > MOST_ROWS {
            return format!("{}\n{ending}", render(self)).trim_end().to_owned();
        }
        let columns = self.view.columns;
        let lines_at = |(listing, depth): (Listing, usize)| {
            let text = ui::wrap(&render(&Self { listing, depth, ..*self }), columns);
            let lines = text.lines().filter(|line| depth == usize::MAX || !line.is_empty());
            Vec::from_iter(lines.map(String::from))
        };
        let room = rows.saturating_sub(ui::rows(ending, columns));
        let fits = |lines: &Vec<String>| ui::rows(&lines.join("\n"), columns) <= room;
        let lengths = LENGTHS.into_iter().skip_while(|(listing, _)| *listing != self.listing);
        let mut lines = lengths.map(lines_at).find(fits).unwrap_or_else(|| {
            // A diff comes after the input, while a compiler's first error matters most.
            let depth = if failure.is_some() { 1 } else { 8 };
            cut(lines_at((Listing::None, depth)), room, columns)
        });
        lines.extend(ending.lines().map(String::from));
        lines.join("\n")
    }
}

/// The first lines, and one that counts the rest.
fn cut(mut lines: Vec<String>, rows: usize, columns: usize) -> Vec<String> {
    let mut used = 0;
    let fitting = lines.iter().take_while(|line| {
        used += ui::rows(line, columns);
        used < rows
    });
    let hidden = lines.split_off(fitting.count());
    let among = match hidden.iter().filter(|line| line.trim_start().starts_with("error")).count() {
        0 => String::new(),
        errors => format!(", with {}", count(errors, "more error")),
    };
    lines.push(paint(DIM, format!("… {}{among}", count(hidden.len(), "more line"))));
    lines
}
