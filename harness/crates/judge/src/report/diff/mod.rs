//! The diff of a wrong answer: the first few changed rows, with the right ones around them.

mod marks;
mod rows;
#[cfg(test)]
mod tests;

use crate::results::Section;
use anstyle::Style;
use gavel_os::ui::{DIM, GREEN, RED, paint};
use gavel_text as text;
use gavel_text::compare::split::{line_count, trim_end};
use gavel_text::compare::{Mismatch, Mode, Rules};
use gavel_text::units::about_size;
use marks::Segment;
use rows::{CONTEXT_LINES, Line, Row};
use std::ops::Range;

const MAX_CHANGED_ROWS: usize = 8;
/// What stands before a line: the report's indentation and the sign.
const MARGIN: usize = 10;

pub struct Diff {
    pub section: Section,
    /// Part of the output is not shown.
    pub cut: bool,
}

/// `rival` names the solution whose output is taken as expected, if that may be wrong too.
pub fn render(
    rules: &Rules,
    expected: &[u8],
    actual: &[u8],
    at: Mismatch,
    show_blanks: bool,
    columns: usize,
    rival: Option<&str>,
) -> Diff {
    let (old, new) = match rival {
        Some(rival) => (text::escape(rival), "this solution"),
        None => ("expected".to_owned(), "got"),
    };
    let rows = rows::rows(rules, expected, actual, at);
    let gutter = rows.iter().map(largest_number).max().unwrap_or(0).to_string().len();
    let width = columns - MARGIN - gutter;
    let mut painter =
        Painter { rules, show_blanks, gutter, width, lines: Vec::new(), clipped: false };
    let is_same = |row: &Row| matches!(row, Row::Same(_));
    let mut changed = 0;
    let actual_lines = line_count(actual);
    let mut hidden_lines = actual_lines;
    let mut in_gap = false;
    let (first_pair, mut essential) = (FirstPair::of(&rows), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let nearby =
            &rows[index.saturating_sub(CONTEXT_LINES)..rows.len().min(index + CONTEXT_LINES + 1)];
        if first_pair.rows_in_the_way().contains(&index) {
            in_gap = true;
            continue;
        }
        changed += usize::from(!is_same(row));
        if changed > MAX_CHANGED_ROWS {
            break;
        } else if nearby.iter().all(is_same) {
            in_gap = true;
            continue;
        } else if std::mem::take(&mut in_gap) {
            painter.lines.push(paint(DIM, "…"));
        }
        hidden_lines -= usize::from(!matches!(row, Row::Missing(_)));
        let start = painter.lines.len();
        painter.row(row);
        if first_pair.has(index) {
            essential.extend(start..painter.lines.len());
        }
    }
    let cut = hidden_lines > 0 || painter.clipped;
    if cut || changed > MAX_CHANGED_ROWS || !first_pair.rows_in_the_way().is_empty() {
        let what = match hidden_lines {
            0 => "cut".to_owned(),
            lines => format!("{} not shown", text::count(lines, "output line")),
        };
        let (got, wanted) = (size(actual, actual_lines), size(expected, line_count(expected)));
        painter.lines.push(paint(DIM, format!("… {what}; {new} {got}, {old} {wanted}")));
    }
    let title =
        format!("diff ({}, {})", paint(GREEN, format!("- {old}")), paint(RED, format!("+ {new}")));
    Diff { section: Section { essential, ..Section::new(title, painter.lines) }, cut }
}

/// The rows that hold the expected line and the solution's line at the first difference.
struct FirstPair {
    first: usize,
    /// The same as `first` if that row holds both, or if the other text has ended.
    second: usize,
}

impl FirstPair {
    fn of(rows: &[Row]) -> Self {
        let first = rows.iter().position(|row| !matches!(row, Row::Same(_))).unwrap_or(0);
        let lacks_the_other_text = |row: &Row| {
            matches!(
                (&rows[first], row),
                (Row::Missing(_), Row::Missing(_)) | (Row::Extra(_), Row::Extra(_))
            )
        };
        let distance = rows[first..].iter().position(|row| !lacks_the_other_text(row));
        Self { first, second: first + distance.unwrap_or(0) }
    }

    fn has(&self, row: usize) -> bool {
        row == self.first || row == self.second
    }

    /// With these, the diff would end before the second row.
    fn rows_in_the_way(&self) -> Range<usize> {
        self.first + MAX_CHANGED_ROWS - 1..self.second
    }
}

fn largest_number(row: &Row) -> usize {
    match row {
        Row::Same(line) | Row::Missing(line) | Row::Extra(line) => line.number,
        Row::Changed { expected, actual, .. } => expected.number.max(actual.number),
    }
}

fn size(text: &[u8], lines: usize) -> String {
    format!("{} ({})", text::count(lines, "line"), about_size(text.len() as u64))
}

struct Painter<'a> {
    rules: &'a Rules,
    show_blanks: bool,
    gutter: usize,
    /// A longer line is cut.
    width: usize,
    lines: Vec<String>,
    clipped: bool,
}

impl Painter<'_> {
    fn row(&mut self, row: &Row) {
        let whole = |line| self.segment(line, 0, self.show_blanks);
        match *row {
            Row::Same(line) => self.paint(line, &whole(line), ' ', Style::new()),
            Row::Missing(line) => self.paint(line, &whole(line), '-', GREEN),
            Row::Extra(line) => self.paint(line, &whole(line), '+', RED),
            Row::Changed { expected, actual, at } => {
                let shows_line_feed = self.show_blanks
                    || expected.bytes.ends_with(b"\n") != actual.bytes.ends_with(b"\n");
                let mut old = self.segment(expected, at.expected, shows_line_feed);
                let mut new = self.segment(actual, at.actual, shows_line_feed);
                marks::mark(self.rules, &mut old, &mut new);
                self.paint(expected, &old, '-', GREEN);
                self.paint(actual, &new, '+', RED);
            }
        }
    }

    fn segment<'a>(&self, line: Line<'a>, focus: usize, shows_line_feed: bool) -> Segment<'a> {
        let bytes = match self.rules.mode {
            Mode::Exact if shows_line_feed => line.bytes,
            Mode::Exact => line.bytes.strip_suffix(b"\n").unwrap_or(line.bytes),
            Mode::Lines | Mode::Tokens => trim_end(line.bytes),
        };
        Segment::around(bytes, focus, self.width)
    }

    fn paint(&mut self, line: Line, segment: &Segment, sign: char, style: Style) {
        let gutter = self.gutter;
        self.clipped |= segment.cut_before + segment.cut_after > 0;
        let mut body = String::new();
        let mut carets = String::new();
        if segment.cut_before > 0 {
            let skipped = format!("[{} bytes]…", segment.cut_before);
            carets += &" ".repeat(skipped.chars().count());
            body += &paint(DIM, skipped);
        }
        for (piece, &marked) in segment.pieces.iter().zip(&segment.marked) {
            let mut shown = text::escape(piece);
            if self.show_blanks && sign != ' ' {
                shown = shown.replace(' ', "·");
            } else if self.show_blanks {
                shown = shown.trim_end_matches("\\n").to_owned();
            }
            carets += &(if marked { "^" } else { " " }).repeat(shown.chars().count());
            body += &paint(if marked { style.bold().underline() } else { style }, shown);
        }
        if segment.cut_after > 0 {
            body += &paint(DIM, "…");
        }
        let number = paint(DIM, format!("{:>gutter$}", line.number));
        self.lines.push(format!("{number} {} {body}", paint(style, sign)));
        // Carets carry the marks where there is no colour.
        if segment.marked.contains(&true) && carets.contains(' ') {
            self.lines.push(format!("{:gutter$}   {}", "", paint(style, carets.trim_end())));
        }
    }
}
