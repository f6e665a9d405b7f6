//! Decides which part of a line is shown, and which of its words are marked as different.

use gavel_text::compare::split::is_blank;
use gavel_text::compare::{Mode, Rules};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

/// What the marks of a cut at both ends take.
const CUT_MARKS: usize = 18;
/// A longer word is marked character by character.
const LONG_WORD_BYTES: usize = 24;

/// The part of a line that is shown, in words and runs of blanks.
pub struct Segment<'a> {
    pub pieces: Vec<&'a [u8]>,
    pub marked: Vec<bool>,
    pub cut_before: usize,
    pub cut_after: usize,
    line: &'a [u8],
    /// The offset of the line's first difference.
    focus: usize,
}

impl<'a> Segment<'a> {
    pub fn around(line: &'a [u8], focus: usize, width: usize) -> Self {
        let focus = focus.min(line.len());
        let Range { start, end } = window(line, focus, width);
        let is_long = |word: &[u8]| word.len() > LONG_WORD_BYTES;
        let words = line[start..end].chunk_by(|a, b| is_blank(*a) == is_blank(*b));
        let pieces: Vec<&[u8]> = words
            .flat_map(|word| word.chunk_by(move |_, next| !is_long(word) || next & 0xC0 == 0x80))
            .collect();
        let marked = vec![false; pieces.len()];
        Self { pieces, marked, cut_before: start, cut_after: line.len() - end, line, focus }
    }

    /// The index of the piece that holds the line's byte at `offset`.
    fn piece_at(&self, offset: usize) -> usize {
        let ends = self.pieces.iter().scan(self.cut_before, |end, piece| {
            *end += piece.len();
            Some(*end)
        });
        ends.take_while(|&end| end <= offset).count()
    }

    fn focus_follows_a_word(&self) -> bool {
        self.line[..self.focus].last().is_some_and(|&byte| !is_blank(byte))
    }

    fn focus_is_on_a_word(&self) -> bool {
        self.line.get(self.focus).is_some_and(|&byte| !is_blank(byte))
    }
}

/// The part of a line around `focus` that fits in `width`. It splits no word that fits.
fn window(line: &[u8], focus: usize, width: usize) -> Range<usize> {
    if line.len() <= width {
        return 0..line.len();
    }
    let room = width.saturating_sub(CUT_MARKS).max(8);
    let start = gavel_text::boundary(line, focus.saturating_sub(room / 2));
    let after_blank = (start..=focus).find(|&at| at == 0 || is_blank(line[at - 1]));
    let start = after_blank.filter(|at| at - start < LONG_WORD_BYTES).unwrap_or(start);
    let end = gavel_text::boundary(line, start + room);
    let before_blank =
        (focus + 1..=end).rfind(|&at| line.get(at).is_none_or(|&byte| is_blank(byte)));
    start..before_blank.filter(|at| end - at < LONG_WORD_BYTES).unwrap_or(end)
}

/// Marks what differs between two lines, from the word of their first difference on.
pub fn mark(rules: &Rules, expected: &mut Segment, actual: &mut Segment) {
    // Between `10` and `100`, the difference lies just past the end of the shorter word.
    let is_inside_a_word = expected.focus_follows_a_word()
        && actual.focus_follows_a_word()
        && (expected.focus_is_on_a_word() || actual.focus_is_on_a_word());
    let first = |it: &Segment| it.piece_at(it.focus - usize::from(is_inside_a_word));
    let (expected_first, actual_first) = (first(expected), first(actual));
    let old = Rest { pieces: &expected.pieces[expected_first..], is_cut: expected.cut_after > 0 };
    let new = Rest { pieces: &actual.pieces[actual_first..], is_cut: actual.cut_after > 0 };

    let (by_position, aligned) = (marks_by_position(rules, old, new), aligned_marks(old, new));
    let count = |marks: &Marks| marks.iter().flatten().filter(|&&marked| marked).count();
    let same_shape = old.pieces.len() == new.pieces.len() && !(old.is_cut && new.is_cut);
    let aligning_helps = !same_shape && (1..count(&by_position)).contains(&count(&aligned));
    let [old_marks, new_marks] = if aligning_helps { aligned } else { by_position };
    expected.marked[expected_first..].copy_from_slice(&old_marks);
    actual.marked[actual_first..].copy_from_slice(&new_marks);
}

/// The pieces of a segment from its first difference on.
#[derive(Clone, Copy)]
struct Rest<'a> {
    pieces: &'a [&'a [u8]],
    /// The line goes on after them.
    is_cut: bool,
}

/// For each piece of the answer's line, and then of the output's, whether it differs.
type Marks = [Vec<bool>; 2];

fn marks_by_position(rules: &Rules, old: Rest, new: Rest) -> Marks {
    let mode = if rules.mode == Mode::Tokens { Mode::Tokens } else { Mode::Exact };
    let rules = Rules { mode, ..*rules };
    let marks = |own: Rest, other: Rest| {
        let differs = |at: usize| match (old.pieces.get(at), new.pieces.get(at)) {
            (Some(old), Some(new)) => rules.first_difference(old, new).is_some(),
            // Past the end of a cut line there is nothing to compare with.
            _ => !other.is_cut,
        };
        (0..own.pieces.len()).map(differs).collect()
    };
    [marks(old, new), marks(new, old)]
}

fn aligned_marks(old: Rest, new: Rest) -> Marks {
    let mut marks = [vec![false; old.pieces.len()], vec![false; new.pieces.len()]];
    for operation in capture_diff_slices(Algorithm::Myers, old.pieces, new.pieces) {
        // What follows the last match may only have been pushed out of view.
        let Range { start, end } = operation.old_range();
        let at_edge = end == old.pieces.len() && start > old.pieces.len() / 2;
        let differs = operation.tag() != DiffTag::Equal && !(old.is_cut && new.is_cut && at_edge);
        marks[0][operation.old_range()].fill(differs);
        marks[1][operation.new_range()].fill(differs);
    }
    marks
}
