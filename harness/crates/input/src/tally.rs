//! Counts the different inputs of a stress test and their answers, and keeps inputs whose answers
//! are rare.

use crate::shared::digest::{self, RECORD_BYTES};
use crate::shared::random::Random;
use std::collections::{BTreeMap, HashSet};

/// Further inputs are not told apart.
pub const MOST_INPUTS: usize = 1_000_000;
/// An answer that most inputs have is surely among the first.
const MOST_ANSWERS: usize = 256;
const EXAMPLES_PER_ANSWER: usize = 16;

/// How to make an input again.
#[derive(Clone, Debug, PartialEq)]
pub enum Example {
    Numbered(u64),
    Choices(Vec<u64>),
}

#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    inputs: HashSet<u64>,
    /// Of the different inputs, by digest.
    answers: BTreeMap<u64, Answer>,
}

#[derive(Default)]
struct Answer {
    inputs: usize,
    /// The latest.
    examples: Vec<Example>,
    first_line: Option<String>,
}

pub struct CommonAnswer<'a> {
    pub share: f64,
    pub first_line: Option<&'a str>,
}

impl Tally {
    pub fn add(&mut self, input: &[u8], answer: &[u8], example: Example) {
        if let Some(counted) =
            self.count(digest::of_input(input), digest::of_answer(answer), example)
        {
            let line = answer.trim_ascii().split(|&byte| byte == b'\n').next().unwrap_or_default();
            counted.first_line.get_or_insert_with(|| gavel_text::clip(line.trim_ascii(), 30));
        }
    }

    /// A worker's log of the cases from number `first` on.
    pub fn add_records(&mut self, first: u64, records: &[u8]) {
        for (number, &record) in (first..).zip(records.as_chunks::<RECORD_BYTES>().0) {
            let (input, answer) = digest::of_record(record);
            self.count(input, answer, Example::Numbered(number));
        }
    }

    fn count(&mut self, input: u64, answer: u64, example: Example) -> Option<&mut Answer> {
        self.cases += 1;
        let is_new = self.inputs.len() < MOST_INPUTS && self.inputs.insert(input);
        if !is_new || (self.answers.len() == MOST_ANSWERS && !self.answers.contains_key(&answer)) {
            return None;
        }
        let counted = self.answers.entry(answer).or_default();
        match counted.examples.get_mut(counted.inputs % EXAMPLES_PER_ANSWER) {
            Some(oldest) => *oldest = example,
            None => counted.examples.push(example),
        }
        counted.inputs += 1;
        Some(counted)
    }

    pub fn different_inputs(&self) -> usize {
        self.inputs.len()
    }

    fn commonest(&self) -> Option<(&u64, &Answer)> {
        self.answers.iter().max_by_key(|(_, answer)| answer.inputs)
    }

    pub fn commonest_answer(&self) -> Option<CommonAnswer<'_>> {
        let (_, answer) = self.commonest()?;
        let share = answer.inputs as f64 / self.inputs.len() as f64;
        Some(CommonAnswer { share, first_line: answer.first_line.as_deref() })
    }

    /// An input with any answer but the commonest. Each such answer is as likely as the others.
    pub fn rare_example(&self, random: &mut Random) -> Option<&Example> {
        let (commonest, _) = self.commonest().filter(|_| self.answers.len() > 1)?;
        let mut rare = self.answers.iter().filter(|(digest, _)| *digest != commonest);
        let (_, answer) = rare.nth(random.index(self.answers.len() - 1))?;
        answer.examples.get(random.index(answer.examples.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_counts_once_and_an_answer_by_its_different_lines() {
        let mut tally = Tally::default();
        for (number, input, answer) in [(0, "a", "No\n"), (1, "a", "No\n"), (2, "b", "No\r\nNo")] {
            tally.add(input.as_bytes(), answer.as_bytes(), Example::Numbered(number));
        }
        assert_eq!(tally.rare_example(&mut Random::of_seed(0)), None);
        tally.add_records(
            7,
            &[digest::record(b"c", b"No"), digest::record(b"d", b"No\nYes")].concat(),
        );
        assert_eq!((tally.cases, tally.different_inputs()), (5, 4));
        let common = tally.commonest_answer().unwrap();
        assert_eq!((common.share, common.first_line), (0.75, Some("No")));
        assert_eq!(tally.rare_example(&mut Random::of_seed(0)), Some(&Example::Numbered(8)));
    }
}
