//! Decides which line of the answer stands beside which line of the output.
//!
//! The comparison has found the first difference, so all before it agrees. Only what follows is
//! aligned, and only a window of that, so the cost is linear however large the texts are.

use gavel_text::compare::split::{self, is_blank, line_count, line_start, trim_end};
use gavel_text::compare::{Mismatch, Mode, Rules};
use similar::{Algorithm, capture_diff_slices};

pub const CONTEXT_LINES: usize = 2;
const MAX_ROWS: usize = 200;
/// Near its end, a window has lines whose partners lie just outside it. Those rows are not shown.
const WINDOW_LINES: usize = 2 * MAX_ROWS;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub bytes: &'a [u8],
}

pub enum Row<'a> {
    /// A line of the output that is right.
    Same(Line<'a>),
    Missing(Line<'a>),
    Extra(Line<'a>),
    /// The offsets of `at` count from the start of each line.
    Changed {
        expected: Line<'a>,
        actual: Line<'a>,
        at: Mismatch,
    },
}

/// A text, and the place where it first differs from the other.
#[derive(Clone, Copy)]
struct Side<'a> {
    text: &'a [u8],
    difference: usize,
}

impl<'a> Side<'a> {
    /// Whether nothing that was compared stands before the difference in its line.
    fn differs_at_line_start(self, mode: Mode) -> bool {
        let before = &self.text[line_start(self.text, self.difference)..self.difference];
        before.is_empty() || mode == Mode::Tokens && before.iter().copied().all(is_blank)
    }

    /// Where the lines end that are wholly right.
    fn right_lines_end(self, other: Self, mode: Mode) -> usize {
        if self.difference == self.text.len() && other.differs_at_line_start(mode) {
            self.text.len()
        } else {
            line_start(self.text, self.difference)
        }
    }

    fn window(self, start: usize) -> Vec<Line<'a>> {
        let numbered = split::lines(&self.text[start..]).zip(line_count(&self.text[..start]) + 1..);
        numbered.take(WINDOW_LINES).map(|((_, bytes), number)| Line { number, bytes }).collect()
    }
}

/// The rows from shortly before the first difference on.
pub fn rows<'a>(rules: &Rules, expected: &'a [u8], actual: &'a [u8], at: Mismatch) -> Vec<Row<'a>> {
    let expected = Side { text: expected, difference: at.expected };
    let actual = Side { text: actual, difference: at.actual };
    let mut expected_start = expected.right_lines_end(actual, rules.mode);
    let mut actual_start = actual.right_lines_end(expected, rules.mode);
    if rules.mode == Mode::Exact {
        // A CR may end a line in one text, and be half of a CRLF in the other.
        expected_start = expected_start.min(actual_start);
        actual_start = expected_start;
    }
    let mut rows = last_lines(&actual.text[..actual_start]);
    let mut expected_lines = expected.window(expected_start);
    let mut actual_lines = actual.window(actual_start);
    let have_equal_lengths =
        line_count(&expected.text[expected_start..]) == line_count(&actual.text[actual_start..]);

    // Tokens that agree may be spread over the lines differently, so only the comparison knows
    // where a line that starts with some of them goes wrong.
    let is_inside_a_line = |side: Side| !side.differs_at_line_start(rules.mode);
    if rules.mode == Mode::Tokens
        && (is_inside_a_line(expected) || is_inside_a_line(actual))
        && !(expected_lines.is_empty() || actual_lines.is_empty())
    {
        rows.push(Row::Changed {
            expected: expected_lines.remove(0),
            actual: actual_lines.remove(0),
            at: Mismatch {
                expected: at.expected - expected_start,
                actual: at.actual - actual_start,
            },
        });
    }
    // With equally many lines, line N answers query N, and any other alignment misleads.
    if have_equal_lengths {
        rows.extend(side_by_side(rules, &expected_lines, &actual_lines));
    } else {
        rows.extend(aligned(rules, &expected_lines, &actual_lines));
    }
    rows.truncate(MAX_ROWS);
    rows
}

fn last_lines(right: &[u8]) -> Vec<Row<'_>> {
    let count = line_count(right);
    let shown = count.min(CONTEXT_LINES);
    let start = (0..shown).fold(right.len(), |start, _| line_start(right, start - 1));
    let numbered = split::lines(&right[start..]).zip(count - shown + 1..);
    numbered.map(|((_, bytes), number)| Row::Same(Line { number, bytes })).collect()
}

fn side_by_side<'a>(rules: &Rules, expected: &[Line<'a>], actual: &[Line<'a>]) -> Vec<Row<'a>> {
    let paired = expected.iter().zip(actual).map(|(&expected, &actual)| {
        match rules.first_difference(expected.bytes, actual.bytes) {
            Some(at) => Row::Changed { expected, actual, at },
            None => Row::Same(actual),
        }
    });
    let missing = expected.iter().skip(actual.len()).copied().map(Row::Missing);
    let extra = actual.iter().skip(expected.len()).copied().map(Row::Extra);
    paired.chain(missing).chain(extra).collect()
}

fn aligned<'a>(rules: &Rules, expected: &[Line<'a>], actual: &[Line<'a>]) -> Vec<Row<'a>> {
    let keys = |lines: &[Line<'a>]| Vec::from_iter(lines.iter().map(|line| trim_end(line.bytes)));
    let operations = capture_diff_slices(Algorithm::Myers, &keys(expected), &keys(actual));
    operations
        .iter()
        .flat_map(|it| side_by_side(rules, &expected[it.old_range()], &actual[it.new_range()]))
        .collect()
}
