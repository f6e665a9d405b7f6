//! The diff of a wrong answer. Only a window around the first difference is ever aligned, so
//! the cost is linear however large the texts are.

use crate::compare::split::{is_blank, line_count, line_number, line_start, lines, trim_end};
use crate::compare::{Mismatch, Mode, Rules};
use crate::judge::Section;
use crate::text;
use crate::ui::{DIM, GREEN, RED, paint};
use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

const CONTEXT_LINES: usize = 2;
const WINDOW_LINES: usize = 200;
const MAX_CHANGED_ROWS: usize = 8;
const LINE_BYTES: usize = 100;

pub struct Diff {
    pub section: Section,
    /// Part of the output is not shown.
    pub cut: bool,
}

/// The lines of one text from shortly before the first difference.
struct Window<'a> {
    lines: Vec<Line<'a>>,
    total_lines: usize,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    bytes: &'a [u8],
    /// Set on the line that holds the first difference.
    difference: Option<usize>,
}

struct Row<'a> {
    expected: Option<Line<'a>>,
    actual: Option<Line<'a>>,
    same: bool,
}

impl<'a> Window<'a> {
    fn new(text: &'a [u8], at: usize, context: usize) -> Self {
        let focus = line_number(text, at);
        let first = (0..context).fold(line_start(text, at), |start, _| line_start(text, start - 1));
        let shown = lines(&text[first..]).zip(focus - context..).take(WINDOW_LINES);
        let lines = shown.map(|((start, bytes), number)| Line {
            number,
            bytes,
            difference: (number == focus).then(|| at - first - start),
        });
        Self { lines: lines.collect(), total_lines: line_count(text) }
    }
}

pub fn render(
    rules: &Rules,
    expected: &[u8],
    actual: &[u8],
    at: Mismatch,
    show_blanks: bool,
) -> Diff {
    let context = CONTEXT_LINES
        .min(line_number(expected, at.expected).min(line_number(actual, at.actual)) - 1);
    let (old, new) =
        (Window::new(expected, at.expected, context), Window::new(actual, at.actual, context));
    let rows = align(rules, &old, &new);
    let gutter = rows
        .iter()
        .flat_map(|row| [row.expected, row.actual])
        .flatten()
        .map(|line| line.number)
        .max();
    let mut painter = Painter {
        rules,
        show_blanks,
        gutter: gutter.unwrap_or(0).to_string().len(),
        lines: Vec::new(),
        clipped: false,
    };
    let (mut changed, mut shown_lines, mut in_gap) = (0, 0, false);
    for (index, row) in rows.iter().enumerate() {
        let nearby =
            &rows[index.saturating_sub(CONTEXT_LINES)..rows.len().min(index + CONTEXT_LINES + 1)];
        changed += usize::from(!row.same);
        if changed > MAX_CHANGED_ROWS {
            break;
        } else if nearby.iter().all(|row| row.same) {
            in_gap = true;
            continue;
        } else if std::mem::take(&mut in_gap) {
            painter.lines.push(paint(DIM, "…"));
        }
        shown_lines += usize::from(row.actual.is_some());
        painter.row(row);
    }
    let hidden_lines = new.total_lines - shown_lines;
    let cut = hidden_lines > 0 || painter.clipped;
    if cut || changed > MAX_CHANGED_ROWS {
        let size = |text: &[u8], lines: usize| {
            format!(
                "{} ({})",
                text::count(lines, "line"),
                crate::workspace::units::about_size(text.len() as u64)
            )
        };
        let what = if hidden_lines > 0 {
            format!("{} not shown", text::count(hidden_lines, "output line"))
        } else {
            "cut".to_owned()
        };
        let sizes = format!(
            "got {}, expected {}",
            size(actual, new.total_lines),
            size(expected, old.total_lines)
        );
        painter.lines.push(paint(DIM, format!("… {what}; {sizes}")));
    }
    let title = format!("diff ({}, {})", paint(GREEN, "- expected"), paint(RED, "+ got"));
    Diff { section: Section { title, lines: painter.lines }, cut }
}

fn align<'a>(rules: &Rules, old: &Window<'a>, new: &Window<'a>) -> Vec<Row<'a>> {
    let pair = |olds: Range<usize>, news: Range<usize>| {
        let (olds, news) = (&old.lines[olds], &new.lines[news]);
        (0..olds.len().max(news.len())).map(|index| {
            let (expected, actual) = (olds.get(index).copied(), news.get(index).copied());
            let same =
                expected.zip(actual).is_some_and(|(old, new)| rules.accepts(old.bytes, new.bytes));
            Row { expected, actual, same }
        })
    };
    // With equally many lines, line N answers query N, and any other alignment misleads.
    if old.total_lines == new.total_lines {
        return pair(0..old.lines.len(), 0..new.lines.len()).collect();
    }
    let keys = |window: &Window<'a>| -> Vec<&'a [u8]> {
        window.lines.iter().map(|line| trim_end(line.bytes)).collect()
    };
    let operations = capture_diff_slices(Algorithm::Myers, &keys(old), &keys(new));
    operations
        .iter()
        .flat_map(|operation| pair(operation.old_range(), operation.new_range()))
        .collect()
}

struct Painter<'a> {
    rules: &'a Rules,
    show_blanks: bool,
    gutter: usize,
    lines: Vec<String>,
    clipped: bool,
}

/// The part of a line that is shown, in words and runs of blanks.
struct Segment<'a> {
    number: usize,
    pieces: Vec<&'a [u8]>,
    marked: Vec<bool>,
    cut_before: usize,
    cut_after: usize,
}

impl Painter<'_> {
    fn row(&mut self, row: &Row) {
        if let (true, Some(line)) = (row.same, row.actual) {
            let segment = self.segment(line, 0);
            return self.paint(&segment, ' ', Style::new());
        }
        let found = row
            .expected
            .zip(row.actual)
            .and_then(|(old, new)| self.rules.mismatch(old.bytes, new.bytes));
        let focused = |line: Line<'_>, found: Option<usize>| line.difference.or(found).unwrap_or(0);
        let mut old =
            row.expected.map(|line| self.segment(line, focused(line, found.map(|at| at.expected))));
        let mut new =
            row.actual.map(|line| self.segment(line, focused(line, found.map(|at| at.actual))));
        if let (Some(old), Some(new)) = (&mut old, &mut new) {
            self.mark(old, new);
        }
        for (segment, sign, style) in [(old, '-', GREEN), (new, '+', RED)] {
            if let Some(segment) = segment {
                self.paint(&segment, sign, style);
            }
        }
    }

    fn segment<'a>(&mut self, line: Line<'a>, focus: usize) -> Segment<'a> {
        let bytes = match self.rules.mode {
            Mode::Exact if self.show_blanks => line.bytes,
            Mode::Exact => line.bytes.strip_suffix(b"\n").unwrap_or(line.bytes),
            _ => trim_end(line.bytes),
        };
        let start = if bytes.len() > LINE_BYTES {
            focus.min(bytes.len()).saturating_sub(LINE_BYTES / 2)
        } else {
            0
        };
        let (start, end) =
            (text::boundary(bytes, start), text::boundary(bytes, start + LINE_BYTES));
        self.clipped |= end - start < bytes.len();
        let pieces: Vec<&[u8]> =
            bytes[start..end].chunk_by(|a, b| is_blank(*a) == is_blank(*b)).collect();
        Segment {
            number: line.number,
            marked: vec![false; pieces.len()],
            pieces,
            cut_before: start,
            cut_after: bytes.len() - end,
        }
    }

    fn mark(&self, old: &mut Segment, new: &mut Segment) {
        let same = |old: &[u8], new: &[u8]| match self.rules.mode {
            Mode::Tokens => self.rules.accepts(old, new),
            _ => Rules { mode: Mode::Exact, ..*self.rules }.accepts(old, new),
        };
        let cut_short = old.cut_after > 0 && new.cut_after > 0;
        if old.pieces.len() == new.pieces.len() {
            old.marked =
                old.pieces.iter().zip(&new.pieces).map(|(old, new)| !same(old, new)).collect();
            new.marked = old.marked.clone();
        } else {
            for operation in capture_diff_slices(Algorithm::Myers, &old.pieces, &new.pieces) {
                // What follows the last match may only have been pushed out of view.
                let at_edge = operation.old_range().end == old.pieces.len()
                    && operation.old_range().start > old.pieces.len() * 3 / 4;
                let differs = operation.tag() != DiffTag::Equal && !(cut_short && at_edge);
                old.marked[operation.old_range()].fill(differs);
                new.marked[operation.new_range()].fill(differs);
            }
        }
    }

    fn paint(&mut self, segment: &Segment, sign: char, style: Style) {
        let gutter = self.gutter;
        let (mut body, mut carets) = (String::new(), String::new());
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
            body += &paint(DIM, format!("…[{} bytes]", segment.cut_after));
        }
        let number = paint(DIM, format!("{:>gutter$}", segment.number));
        self.lines.push(format!("{number} {} {body}", paint(style, sign)));
        // Carets carry the marks where there is no colour.
        if segment.marked.contains(&true) && carets.contains(' ') {
            self.lines.push(format!("{:gutter$}   {}", "", paint(style, carets.trim_end())));
        }
    }
}
