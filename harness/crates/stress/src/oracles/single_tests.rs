//! Judges an input of several tests by what the solution itself prints for those one by one. That
//! finds state that is not cleared, and a test that is not read to its end.

use super::{Candidate, Finding, Oracle, Reference, Sign};
use crate::Testbed;
use crate::maker::Maker;
use anyhow::Result;
use gavel_build::plan::{Jury, Setup};
use gavel_input::description::Description;
use gavel_input::description::split::Test;
use gavel_input::shrink::Generated;
use gavel_text::compare::{Mode, Rules};
use gavel_workspace::cases::{Case, Data};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// An input with more tests is not worth a process for each.
const MOST_TESTS: usize = 6;
const MOST_SAMPLE_TESTS: usize = 40;
const MOST_SAMPLES: usize = 3;
/// So many runs must print the same before a difference counts. A coin passes once in 4,096 times.
const REPEATS: usize = 12;

#[derive(Clone)]
pub struct SingleTests<'a> {
    /// It judges the whole input first.
    reference: Reference<'a>,
    description: &'a Description,
    /// Otherwise the blocks of the input may be rows of one test.
    are_surely_tests: bool,
    is_random: Arc<AtomicBool>,
    compared: Arc<AtomicUsize>,
}

/// Without a jury, and with no regard to the blank lines between tests.
pub fn comparing_tokens(setup: &Setup) -> Setup {
    let mut setup = Setup { jury: Jury { checker: None, interactor: None }, ..setup.clone() };
    setup.settings.rules = Rules { mode: Mode::Tokens, ..setup.settings.rules };
    setup
}

/// Whether the solution runs once on an input, with nothing else talking to it.
pub fn can_split(setup: &Setup) -> bool {
    setup.jury.interactor.is_none() && setup.settings.passes == 1 && setup.settings.goal.is_none()
}

/// The output for a first test as it would be for test `index`, if it starts with the test's number.
pub fn renumbered(output: &[u8], index: usize) -> Vec<u8> {
    let start = output.iter().position(u8::is_ascii_digit).unwrap_or(output.len());
    let end = start + output[start..].iter().take_while(|it| it.is_ascii_digit()).count();
    let number = match &output[start..end] {
        b"0" => index,
        b"1" => index + 1,
        _ => return output.to_vec(),
    };
    [&output[..start], number.to_string().as_bytes(), &output[end..]].concat()
}

fn joined(outputs: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    outputs.into_iter().flat_map(|it| [it.trim_ascii_end(), b"\n"].concat()).collect()
}

/// Whether `whole` is the outputs in a row, with or without the numbers of the tests.
pub fn is_made_of(whole: &[u8], outputs: &[Vec<u8>], rules: &Rules) -> bool {
    let numbered = outputs.iter().enumerate().map(|(index, it)| renumbered(it, index));
    rules.accepts(&joined(outputs.to_vec()), whole) || rules.accepts(&joined(numbered), whole)
}

impl<'a> SingleTests<'a> {
    /// `None` unless the input is made of tests. The problem's own cases have the last word on that.
    pub fn new(reference: &Reference<'a>) -> Result<Option<Self>> {
        let bed = reference.bed;
        let description = bed.helpers.description().filter(|_| can_split(&bed.setup));
        let Some((description, blocks)) = description.and_then(|it| Some((it, it.blocks()?)))
        else {
            return Ok(None);
        };
        let (is_random, compared) = Default::default();
        let mut oracle = Self {
            reference: reference.clone(),
            description,
            are_surely_tests: false,
            is_random,
            compared,
        };
        let mut is_shown = false;
        let samples = bed.suite.cases.iter().filter_map(|case| oracle.as_sample(case));
        for (case, tests) in samples.take(MOST_SAMPLES) {
            if !oracle.agrees_with(case, &tests)? {
                return Ok(None);
            }
            is_shown = true;
        }
        let signs = [is_shown, blocks.are_called_tests, blocks.have_own_sizes];
        oracle.are_surely_tests = signs.iter().filter(|&&it| it).count() >= 2;
        Ok((is_shown || blocks.are_called_tests).then_some(oracle))
    }

    pub fn with(&self, reference: Reference<'a>) -> Self {
        Self { reference, ..self.clone() }
    }

    /// Its output varies from run to run, so nothing can be compared.
    pub fn is_random(&self) -> bool {
        self.is_random.load(Relaxed)
    }

    /// How many inputs were split, and gave the outputs of their tests.
    pub fn compared(&self) -> usize {
        self.compared.load(Relaxed)
    }

    fn bed(&self) -> &'a Testbed<'a> {
        self.reference.bed
    }

    fn as_sample<'c>(&self, case: &'c Case) -> Option<(&'c Case, Vec<Test>)> {
        let is_usable = case.answer.is_some() && case.input.size() <= crate::helpers::SAMPLE_BYTES;
        let tests = self.description.tests_of(&is_usable.then(|| case.input.read().ok())??)?;
        (2..=MOST_SAMPLE_TESTS).contains(&tests.len()).then_some((case, tests))
    }

    /// Whether the tests alone give the case's answer, or at least what the whole case gives.
    fn agrees_with(&self, case: &Case, tests: &[Test]) -> Result<bool> {
        let outputs = tests.iter().map(|test| self.output(&test.alone));
        let Some(outputs) = outputs.collect::<Result<Option<Vec<_>>>>()? else { return Ok(false) };
        let answer = case.answer.as_ref().map(Data::read).transpose()?.map(|it| it.into_owned());
        let rules = comparing_tokens(&self.bed().setup).settings.rules;
        let mut wholes = answer.into_iter().chain(self.output(&case.input.read()?)?);
        Ok(wholes.any(|whole| is_made_of(&whole, &outputs, &rules)))
    }

    /// `None` if the solution fails.
    fn output(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let case = Case::unnamed(input);
        let judged = self.bed().judge(&comparing_tokens(&self.bed().setup), &case)?;
        Ok(judged.record.filter(|_| !judged.grade.verdict.is_failure()).and_then(|it| it.output))
    }

    /// Finds out whether the solution is random.
    fn repeat(&self, input: &[u8], output: &[u8]) -> Result<()> {
        for _ in (0..REPEATS).take_while(|_| !self.is_random()) {
            let differs = self.output(input)?.is_none_or(|again| again != output);
            self.is_random.fetch_or(differs, Relaxed);
        }
        Ok(())
    }

    fn difference(&self, candidate: &Candidate, outputs: Vec<Vec<u8>>) -> Result<Finding> {
        let bed = self.bed();
        let answer = Some(Data::Bytes(joined(outputs)));
        let mut finding = bed.finding(&comparing_tokens(&bed.setup), candidate, answer)?;
        if let Finding::Failed(failure) = &mut finding {
            failure.sign = Sign::DiffersFromSingleTests;
            failure.case.name = crate::described::SPLIT.into();
            if bed.setup.jury.checker.is_some() {
                failure
                    .doubts
                    .push("the problem has a checker, so both outputs may be right".into());
            }
            if !self.are_surely_tests {
                failure.doubts.push("the lines after the count may belong to one test, and not be tests of their own".into());
            }
        }
        Ok(finding)
    }
}

impl Oracle for SingleTests<'_> {
    fn examine(&self, maker: &mut Maker, candidate: &Candidate) -> Result<Finding> {
        let input = &candidate.generated.input;
        let whole = match self.reference.examine(maker, candidate)? {
            Finding::Passed(pass) => pass,
            other => return Ok(other),
        };
        let tests = self.description.tests_of(input).unwrap_or_default();
        if !(2..=MOST_TESTS).contains(&tests.len()) || self.is_random() {
            return Ok(Finding::Passed(whole));
        }
        let mut outputs = Vec::new();
        for test in &tests {
            let generated = Generated { input: test.alone.clone(), ..Generated::default() };
            match self.reference.examine(maker, &Candidate { generated, ..candidate.clone() })? {
                Finding::Passed(pass) => outputs.push(pass.output().to_vec()),
                other => return Ok(other),
            }
        }
        if is_made_of(whole.output(), &outputs, &comparing_tokens(&self.bed().setup).settings.rules)
        {
            self.compared.fetch_add(1, Relaxed);
            return Ok(Finding::Passed(whole));
        }
        for (test, output) in tests.iter().zip(&outputs) {
            self.repeat(&test.alone, output)?;
        }
        self.repeat(input, whole.output())?;
        if self.is_random() {
            return Ok(Finding::Passed(whole));
        }
        self.difference(candidate, outputs)
    }

    fn maker(&self) -> Maker<'_> {
        self.reference.maker()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_numbers_of_the_tests_may_differ() {
        let rules = Rules { mode: Mode::Tokens, tolerance: None, ignore_case: false };
        for (outputs, whole, is_same) in [
            (["7", "8\n"], "7\n\n8\n", true),
            (["7", "8"], "7\n15", false),
            (["Case #1: 1", "Case #1: 1"], "Case #1: 1\nCase #2: 1", true),
            (["Case #1: 1", "Case #1: 1"], "Case #1: 1\nCase #2: 2", false),
            (["test 0\n5", "test 0\n6"], "test 0\n5\ntest 1\n6", true),
            (["10", "10"], "10\n20", false),
        ] {
            let outputs = outputs.map(|it| it.as_bytes().to_vec());
            assert_eq!(is_made_of(whole.as_bytes(), &outputs, &rules), is_same, "{whole}");
        }
    }
}
