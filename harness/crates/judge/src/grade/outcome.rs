//! From the verdicts of cases to that of a solution, and from those to the exit code.

use gavel_build::plan::Entry;
use gavel_workspace::Verdict;

/// How a solution did, measured by what was expected of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    AsExpected,
    Unexpected,
    /// Nothing unexpected has happened, but some cases were not judged.
    Unfinished,
    /// It failed, but the user has not written it yet.
    Excused,
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub verdict: Verdict,
    pub standing: Standing,
    /// The verdict is ERROR because no case could be checked.
    pub has_nothing_to_check: bool,
}

impl Outcome {
    pub fn of_unbuilt(entry: &Entry, verdict: Verdict) -> Self {
        let standing =
            if is_excused(entry, verdict) { Standing::Excused } else { Standing::Unexpected };
        Self { verdict, standing, has_nothing_to_check: false }
    }

    /// `skipped` cases did not finish.
    pub fn of_cases(
        entry: &Entry,
        cases: &[(&str, Verdict)],
        skipped: usize,
        has_other_cases_to_check: bool,
    ) -> Self {
        let verdict = overall(&Vec::from_iter(cases.iter().map(|(_, verdict)| *verdict)), skipped);
        if verdict == Verdict::Unchecked && !has_other_cases_to_check {
            return Self { has_nothing_to_check: true, ..Self::of_unbuilt(entry, Verdict::Error) };
        }
        let expectation = &entry.expectation;
        let standing = if is_excused(entry, verdict) {
            Standing::Excused
        } else if cases
            .iter()
            .any(|&(name, verdict)| expectation.broken_by(name, verdict).is_some())
        {
            Standing::Unexpected
        } else if skipped > 0 {
            Standing::Unfinished
        } else if expectation.unmet(cases).is_none() {
            Standing::AsExpected
        } else {
            Standing::Unexpected
        };
        Self { verdict, standing, has_nothing_to_check: false }
    }
}

fn overall(cases: &[Verdict], skipped: usize) -> Verdict {
    if cases.contains(&Verdict::Error) {
        Verdict::Error
    } else if let Some(&failure) = cases.iter().find(|verdict| verdict.is_failure()) {
        failure
    } else if skipped > 0 {
        Verdict::Skipped
    } else if cases.contains(&Verdict::Accepted) {
        Verdict::Accepted
    } else {
        Verdict::Unchecked
    }
}

/// An ERROR is about the cases or the machine, so it counts whether or not work has begun.
fn is_excused(entry: &Entry, verdict: Verdict) -> bool {
    entry.is_excusable && verdict.is_failure() && verdict != Verdict::Error
}

/// Whether `--fail-fast` stops at this verdict of a case.
pub fn stops_the_run(entry: &Entry, case: &str, verdict: Verdict) -> bool {
    entry.expectation.broken_by(case, verdict).is_some() && !is_excused(entry, verdict)
}

/// It is 0 only if everything was judged, and went as expected.
pub fn exit_code(solutions: impl Iterator<Item = (Verdict, Standing)>) -> u8 {
    let code = |(verdict, standing): (Verdict, Standing)| match standing {
        Standing::AsExpected | Standing::Excused => 0,
        Standing::Unexpected | Standing::Unfinished => verdict.exit_code().max(1),
    };
    solutions.map(code).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;
    use gavel_build::plan::Source;
    use gavel_workspace::{Expectation, Rule};

    fn entry(allowed: &[Verdict], is_excusable: bool) -> Entry {
        let expectation = Expectation(vec![Rule::short(allowed)]);
        Entry { expectation, is_excusable, ..Entry::passing("s", Source::Main) }
    }

    fn unnamed(verdicts: &[Verdict]) -> Vec<(&str, Verdict)> {
        verdicts.iter().map(|&verdict| ("", verdict)).collect()
    }

    #[test]
    fn an_expected_failure_must_come_and_no_other_may() {
        for (allowed, cases, is_met) in [
            (vec![Accepted], vec![Accepted, Unchecked], true),
            (vec![Accepted], vec![Accepted, WrongAnswer], false),
            (vec![TimeLimit], vec![Accepted, TimeLimit], true),
            (vec![TimeLimit], vec![Accepted], false),
            (vec![TimeLimit], vec![TimeLimit, WrongAnswer], false),
            (vec![WrongAnswer, RuntimeError], vec![RuntimeError], true),
            (vec![WrongAnswer], vec![WrongAnswer, Error], false),
            (vec![Accepted, TimeLimit], vec![Accepted], true),
            (vec![Accepted, TimeLimit], vec![TimeLimit], true),
        ] {
            let outcome = Outcome::of_cases(&entry(&allowed, false), &unnamed(&cases), 0, true);
            assert_eq!(outcome.standing == Standing::AsExpected, is_met, "{cases:?}");
        }
    }

    #[test]
    fn a_solution_with_a_case_that_was_not_judged_never_gives_exit_code_0() {
        for allowed in [&[Accepted][..], &[WrongAnswer], &[Accepted, TimeLimit]] {
            for cases in [&[][..], &[Accepted], &[WrongAnswer], &[Unchecked, TimeLimit]] {
                let outcome = Outcome::of_cases(&entry(allowed, false), &unnamed(cases), 1, true);
                assert_eq!(exit_code([(outcome.verdict, outcome.standing)].into_iter()), 1);
            }
        }
    }

    #[test]
    fn an_excused_failure_does_not_stop_the_run() {
        assert!(!stops_the_run(&entry(&[Accepted], true), "", WrongAnswer));
        assert!(stops_the_run(&entry(&[Accepted], true), "", Error));
        assert!(stops_the_run(&entry(&[Accepted], false), "", WrongAnswer));
    }
}
