//! Whether a new problem's solution needs a loop over tests. A wrong guess costs two lines.

use gavel_text::compare::split::filled_lines;
use gavel_workspace::cases::Case;

const LARGEST_SAMPLE_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputShape {
    OneTest,
    SeveralTests,
}

impl InputShape {
    /// Each sample must start with a count, and have that many lines of input and of answer.
    pub fn of_samples(cases: &[Case]) -> Self {
        let samples = cases.iter().filter(|case| case.input.size() <= LARGEST_SAMPLE_BYTES);
        let counts: Option<Vec<usize>> = samples.map(count_of_tests).collect();
        match counts.unwrap_or_default().into_iter().max() {
            Some(2..) => Self::SeveralTests,
            _ => Self::OneTest,
        }
    }
}

fn count_of_tests(case: &Case) -> Option<usize> {
    let (input, answer) = (case.input.read().ok()?, case.answer.as_ref()?.read().ok()?);
    let mut lines = filled_lines(&input);
    let count: usize = str::from_utf8(lines.next()?).ok()?.parse().ok()?;
    (lines.count() >= count && filled_lines(&answer).count() >= count).then_some(count)
}

#[cfg(test)]
mod tests {
    use super::InputShape::*;
    use super::*;
    use gavel_workspace::cases::Data;

    #[test]
    fn a_count_of_tests_has_as_many_answers() {
        for (samples, shape) in [
            (vec![("2\r\n1\r\n5\r\n2\r\n3 4\r\n", "5\r\n7")], SeveralTests),
            (vec![("1\n7", "7"), ("2\n7\n8", "YES\n7\nNO")], SeveralTests),
            (vec![("2\n7\n8", "15")], OneTest),
            (vec![("2\n7 8", "7\n8")], OneTest),
            (vec![("1\n7", "7")], OneTest),
            (vec![("2\n7\n8", "7\n8"), ("2 1\n7", "7")], OneTest),
            (vec![], OneTest),
        ] {
            let data = |text: &str| Data::Bytes(text.into());
            let cases = samples
                .iter()
                .map(|(input, answer)| Case::new("", data(input), Some(data(answer))));
            assert_eq!(InputShape::of_samples(&Vec::from_iter(cases)), shape, "{samples:?}");
        }
    }
}
