//! An input that starts with a count of tests, taken apart into those.

use super::model::{Description, Expr, Item, RepeatId};
use gavel_text::BOM;
use std::ops::Range;

const NAMES_OF_TEST_COUNTS: [&str; 7] =
    ["t", "tc", "tt", "tests", "cases", "testcases", "test_cases"];

/// The blocks that follow a count, when they are all of the input. They may be tests, or else the
/// rows of one test.
#[derive(Clone, Copy)]
pub struct Blocks {
    repeat: RepeatId,
    pub are_called_tests: bool,
    pub have_own_sizes: bool,
}

pub struct Test {
    /// Its place in the whole input.
    pub range: Range<usize>,
    /// An input that has no other test.
    pub alone: Vec<u8>,
}

impl Description {
    pub fn blocks(&self) -> Option<Blocks> {
        let items = Vec::from_iter(self.body.iter().filter(|it| !matches!(it, Item::Check(_))));
        let [Item::Line(line), Item::Repeat(id)] = items.as_slice() else { return None };
        let (&[count], repeat) = (line.as_slice(), &self.repeats[*id]) else { return None };
        let mut members = repeat.members.iter().map(|&it| &self.vars[it]);
        let are_tied = repeat.edges.is_some()
            || repeat.distinct_tokens.is_some()
            || members
                .any(|it| it.sequence_depth == 0 && (it.copies().is_some() || it.order.is_some()));
        let is_counted = matches!(repeat.count, Expr::Value(it) if it.var == count);
        let can_be_one = self.vars[count].links.bounds.low <= 1;
        (is_counted && can_be_one && repeat.bodies.len() == 1 && !are_tied).then(|| Blocks {
            repeat: *id,
            are_called_tests: NAMES_OF_TEST_COUNTS
                .contains(&&*self.vars[count].name.to_lowercase()),
            have_own_sizes: self.has_own_sizes(*id),
        })
    }

    /// `None` unless the input and each of its tests alone fit.
    pub fn tests_of(&self, input: &[u8]) -> Option<Vec<Test>> {
        let repeat = self.blocks()?.repeat;
        let skipped = if input.starts_with(BOM) { BOM.len() } else { 0 };
        let test = |pass: Range<usize>| {
            let end = input[..skipped + pass.end].trim_ascii_end().len();
            let text = input[end.min(skipped + pass.start)..end].trim_ascii_start();
            let alone = [b"1\n", text, b"\n"].concat();
            self.check(&alone).ok().map(|()| Test { range: end - text.len()..end, alone })
        };
        self.places_of_passes(repeat, input)?.into_iter().map(test).collect()
    }
}
