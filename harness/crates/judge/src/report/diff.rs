//! The diff of a wrong answer. Only a window around the first difference is ever aligned, so
//! the cost is linear however large the texts are.

use crate::results::Section;
use anstyle::Style;
use gavel_os::ui::{DIM, GREEN, RED, paint};
use gavel_text as text;
use gavel_text::compare::split::{is_blank, line_count, line_number, line_start, lines, trim_end};
use gavel_text::compare::{Mismatch, Mode, Rules};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

const CONTEXT_LINES: usize = 2;
const WINDOW_LINES: usize = 200;
const MAX_CHANGED_ROWS: usize = 8;
/// What stands before a line: the report's indentation and the sign.
const MARGIN: usize = 10;
/// What the marks of a cut at both ends take.
const CUT_MARKS: usize = 18;
/// A longer word is marked character by character.
const LONG_WORD_BYTES: usize = 24;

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
    columns: usize,
) -> Diff {
    let context = CONTEXT_LINES
        .min(line_number(expected, at.expected).min(line_number(actual, at.actual)) - 1);
    let old = Window::new(expected, at.expected, context);
    let new = Window::new(actual, at.actual, context);
    let rows = align(rules, &old, &new);
    let gutter = rows
        .iter()
        .flat_map(|row| [row.expected, row.actual])
        .flatten()
        .map(|line| line.number)
        .max();
    let gutter = gutter.unwrap_or(0).to_string().len();
    let mut painter = Painter {
        rules,
        show_blanks,
        gutter,
        width: columns - MARGIN - gutter,
        lines: Vec::new(),
        clipped: false,
    };
    let mut changed = 0;
    let mut shown_lines = 0;
    let mut in_gap = false;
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
                gavel_text::units::about_size(text.len() as u64)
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
    Diff { section: Section::new(title, painter.lines), cut }
}

fn align<'a>(rules: &Rules, old: &Window<'a>, new: &Window<'a>) -> Vec<Row<'a>> {
    let pair = |olds: Range<usize>, news: Range<usize>| {
        let olds = &old.lines[olds];
        let news = &new.lines[news];
        (0..olds.len().max(news.len())).map(|index| {
            let expected = olds.get(index).copied();
            let actual = news.get(index).copied();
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

/// The part of a line around `focus` that fits in `width`. It splits no word that fits.
fn window(line: &[u8], focus: usize, width: usize) -> Range<usize> {
    if line.len() <= width {
        return 0..line.len();
    }
    let room = width.saturating_sub(CUT_MARKS).max(8);
    let focus = focus.min(line.len());
    let start = text::boundary(line, focus.saturating_sub(room / 2));
    let after_blank = (start..=focus).find(|&at| at == 0 || is_blank(line[at - 1]));
    let start = after_blank.filter(|at| at - start < LONG_WORD_BYTES).unwrap_or(start);
    let end = text::boundary(line, start + room);
    let before_blank =
        (focus + 1..=end).rfind(|&at| line.get(at).is_none_or(|&byte| is_blank(byte)));
    start..before_blank.filter(|at| end - at < LONG_WORD_BYTES).unwrap_or(end)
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
        let Range { start, end } = window(bytes, focus, self.width);
        self.clipped |= end - start < bytes.len();
        let is_long = |word: &[u8]| word.len() > LONG_WORD_BYTES;
        let words = bytes[start..end].chunk_by(|a, b| is_blank(*a) == is_blank(*b));
        let pieces: Vec<&[u8]> = words
            .flat_map(|word| word.chunk_by(move |_, next| !is_long(word) || next & 0xC0 == 0x80))
            .collect();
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
        // Piece against piece. Past the end of a cut line there is nothing to compare with.
        let in_place = |own: &Segment, other: &Segment| -> Vec<bool> {
            let differs = |at: usize| match (old.pieces.get(at), new.pieces.get(at)) {
                (Some(old), Some(new)) => !same(old, new),
                _ => other.cut_after == 0,
            };
            (0..own.pieces.len()).map(differs).collect()
        };
        let by_position = [in_place(old, new), in_place(new, old)];
        let mut aligned = [old.marked.clone(), new.marked.clone()];
        for operation in capture_diff_slices(Algorithm::Myers, &old.pieces, &new.pieces) {
            // What follows the last match may only have been pushed out of view.
            let at_edge = operation.old_range().end == old.pieces.len()
                && operation.old_range().start > old.pieces.len() * 3 / 4;
            let differs = operation.tag() != DiffTag::Equal && !(cut_short && at_edge);
            aligned[0][operation.old_range()].fill(differs);
            aligned[1][operation.new_range()].fill(differs);
        }
        let count =
            |marks: &[Vec<bool>; 2]| marks.iter().flatten().filter(|&&marked| marked).count();
        let same_shape = old.pieces.len() == new.pieces.len() && !cut_short;
        let aligning_helps = !same_shape && (1..count(&by_position)).contains(&count(&aligned));
        [old.marked, new.marked] = if aligning_helps { aligned } else { by_position };
    }

    fn paint(&mut self, segment: &Segment, sign: char, style: Style) {
        let gutter = self.gutter;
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
        let number = paint(DIM, format!("{:>gutter$}", segment.number));
        self.lines.push(format!("{number} {} {body}", paint(style, sign)));
        // Carets carry the marks where there is no colour.
        if segment.marked.contains(&true) && carets.contains(' ') {
            self.lines.push(format!("{:gutter$}   {}", "", paint(style, carets.trim_end())));
        }
    }
}
