//! Tries a layout on the samples, and takes from them what no sentence gave.

use crate::claim::Choice;
use crate::layout::{Facts, Layout};
use crate::math::term::Term;
use crate::page::samples::Sample;
use crate::reason::{Read, Reason};
use gavel_input::description::Description;
use gavel_input::description::outline::FieldId;

/// The first of these that the samples fit is taken.
const RANGES: [[&str; 2]; 6] =
    [["1", "9"], ["0", "9"], ["1", "100"], ["0", "1000"], ["0", "1e9"], ["-1e18", "1e18"]];
const ALPHABETS: [&str; 4] = ["01", "a-z", "A-Z", "!-~"];
const LENGTHS: [&str; 2] = ["99", "999"];
/// For a number of tests that the statement does not bound.
const TEST_COUNTS: [&str; 2] = ["100", "1e4"];

impl Layout {
    /// It goes through the text, since that is what will be stored.
    pub fn fit(&self, samples: &[Sample]) -> Read {
        let description = Description::parse(&self.finished()?.to_string());
        let description = description.map_err(|it| Reason::Refused(it.message))?;
        samples
            .iter()
            .try_for_each(|it| description.check(it.input.as_bytes()).map_err(Reason::Misfit))
    }
}

/// A length or an alphabet alone does not show in the description, so the samples cannot yet refute
/// it. Here each string gets the widest of what it lacks.
pub fn fit_completed(layout: &Layout, samples: &[Sample]) -> Read {
    let open =
        Vec::from_iter(layout.ids().filter(|&id| layout.is_word(id) && !layout.is_bounded(id)));
    if open.is_empty() {
        return Ok(());
    }
    let mut completed = layout.clone();
    for id in open {
        fill_word(&mut completed, id, "!-~", "1e9");
    }
    completed.fit(samples)
}

fn fill_word(layout: &mut Layout, id: FieldId, letters: &str, length: &str) {
    let has_length = layout.high_end(&layout.facts[id].sizes).is_some();
    let has_alphabet = layout.alphabet(id).is_some();
    let Facts { choices, sizes, .. } = &mut layout.facts[id];
    if !has_alphabet {
        *choices = Choice::of_letters(letters);
    }
    sizes.high.stated.extend((!has_length).then(|| Term::number(length)));
}

fn fill_range(layout: &mut Layout, id: FieldId, [low, high]: [&str; 2]) {
    let values = &layout.facts[id].values;
    let (has_low, has_high) = (layout.low_end(values).is_some(), layout.high_end(values).is_some());
    let values = &mut layout.facts[id].values;
    values.low.stated.extend((!has_low).then(|| Term::number(low)));
    values.high.stated.extend((!has_high).then(|| Term::number(high)));
}

/// Makes the change if the field has bounds after it, and the samples fit.
fn try_change(
    layout: &mut Layout,
    id: FieldId,
    samples: &[Sample],
    change: impl Fn(&mut Layout),
) -> bool {
    let mut changed = layout.clone();
    change(&mut changed);
    let is_good = changed.is_bounded(id) && changed.fit(samples).is_ok();
    if is_good {
        *layout = changed;
    }
    is_good
}

/// A count is at least 1 where a statement gives only its upper bound, and any number of tests is
/// valid where it gives none. Returns a note on the latter.
pub fn complete_sizes(layout: &mut Layout, samples: &[Sample]) -> Option<String> {
    let mut note = None;
    for id in
        layout.ids().filter(|&id| layout.is_count(id) && !layout.is_bounded(id)).collect::<Vec<_>>()
    {
        if layout.high_end(&layout.facts[id].values).is_some() {
            _ = ["1", "0"]
                .iter()
                .any(|low| try_change(layout, id, samples, |it| fill_range(it, id, [low, ""])));
        } else if layout.test_count == Some(id) {
            let mut fits =
                |high: &&str| try_change(layout, id, samples, |it| fill_range(it, id, ["1", high]));
            note = TEST_COUNTS.into_iter().find(|it| fits(it)).map(|high| {
                format!("the statement does not bound the number of tests, so the description allows {high}")
            });
        }
    }
    note
}

/// Returns the field's name if it got a guess.
pub fn bounds(layout: &mut Layout, id: FieldId, samples: &[Sample]) -> Option<String> {
    if samples.is_empty() || layout.is_bounded(id) {
        return None;
    }
    let as_number =
        |layout: &mut Layout, ends| try_change(layout, id, samples, |it| fill_range(it, id, ends));
    let as_word = |layout: &mut Layout, letters, length| {
        try_change(layout, id, samples, |it| {
            it.facts[id].is_string = !it.facts[id].is_joined;
            fill_word(it, id, letters, length);
        })
    };
    let is_guessed = !layout.is_word(id) && RANGES.into_iter().any(|it| as_number(layout, it))
        || LENGTHS.iter().any(|length| ALPHABETS.iter().any(|it| as_word(layout, it, length)));
    is_guessed.then(|| layout.field(id).name.clone())
}
