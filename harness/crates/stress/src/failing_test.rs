//! Names the test that fails in a case of several, by running those one by one.

use super::described;
use super::oracles::single_tests::{can_split, comparing_tokens, is_made_of, renumbered};
use gavel_build::plan::{Concurrency, Job, Plan, Profile, Setup};
use gavel_judge::engine::{Engine, FailingTest};
use gavel_text::compare::Rules;
use gavel_text::compare::split::filled_lines;
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Suite};
use rayon::prelude::*;
use std::time::{Duration, Instant};

const MOST_TESTS: usize = 200;
const MOST_BYTES: u64 = 64 << 10;
/// No test is begun after this time.
const TIME: Duration = Duration::from_secs(1);

/// `None` unless the runs show that the case is made of tests, and which of them it is.
pub fn failing_test(
    engine: &Engine,
    plan: &Plan,
    profile: Profile,
    case: &Case,
) -> Option<FailingTest> {
    let name = &plan.problem.name;
    let description = described::of_problem(name, &Suite::without_cases(name).ok()?).ok()??;
    let (blocks, input) = (
        description.blocks()?,
        (case.input.size() <= MOST_BYTES).then(|| case.input.read().ok())??,
    );
    let tests = description.tests_of(&input).filter(|it| (2..=MOST_TESTS).contains(&it.len()))?;
    let program = engine.build(plan, &plan.entries[0].source, profile).ok()?.program;
    let setup = engine.set_up(plan, program).ok().filter(can_split)?;
    let (has_checker, setup) = (setup.jury.checker.is_some(), comparing_tokens(&setup));
    let deadline = Instant::now() + TIME;
    let run = |input: &[u8]| (Instant::now() < deadline).then(|| output(engine, &setup, input))?;
    let whole = run(&input)?;
    let singles: Vec<_> = tests.par_iter().map(|test| run(&test.alone)).collect::<Option<_>>()?;
    let (index, passes_alone) = match (singles.iter().position(Option::is_none), whole) {
        (Some(crashing), None) if blocks.are_called_tests => (crashing, false),
        (None, Some(whole)) if !has_checker => {
            let outputs = Vec::from_iter(singles.into_iter().flatten());
            wrong_test(
                &outputs,
                &whole,
                &case.answer.as_ref()?.read().ok()?,
                &setup.settings.rules,
            )?
        }
        _ => return None,
    };
    Some(FailingTest { index, count: tests.len(), range: tests[index].range.clone(), passes_alone })
}

/// The inner `None` is a crash.
fn output(engine: &Engine, setup: &Setup, input: &[u8]) -> Option<Option<Vec<u8>>> {
    let case = Case::unnamed(input);
    let judged = engine.judge(Job { setup, case: &case }, Concurrency::Alone)?;
    match judged.grade.verdict {
        Verdict::Unchecked => Some(judged.record?.output),
        Verdict::RuntimeError => Some(None),
        _ => None,
    }
}

/// Its index, and whether it is right when it runs alone.
fn wrong_test(
    outputs: &[Vec<u8>],
    whole: &[u8],
    answer: &[u8],
    rules: &Rules,
) -> Option<(usize, bool)> {
    if is_made_of(answer, outputs, rules) {
        Some((first_difference(outputs, whole, rules)?, true))
    } else {
        let is_consistent = is_made_of(whole, outputs, rules);
        Some((first_difference(outputs, answer, rules).filter(|_| is_consistent)?, false))
    }
}

fn line_count(text: &[u8]) -> usize {
    filled_lines(text).count()
}

/// The first of the outputs that `text` does not go on with. What is left over belongs to the last.
fn first_difference(outputs: &[Vec<u8>], text: &[u8], rules: &Rules) -> Option<usize> {
    let mut lines = filled_lines(text);
    let differs = |(index, output): (usize, &Vec<u8>)| {
        let part = Vec::from_iter(lines.by_ref().take(line_count(output))).join(&b'\n');
        !rules.accepts(&part, output) && !rules.accepts(&part, &renumbered(output, index))
    };
    let found = outputs.iter().enumerate().position(differs);
    found.or(lines.next().map(|_| outputs.len() - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_text::compare::Mode;

    #[test]
    fn a_test_is_named_only_if_the_outputs_add_up() {
        let rules = Rules { mode: Mode::Tokens, tolerance: None, ignore_case: false };
        for (outputs, whole, answer, expected) in [
            (["5", "YES\n1 2", "7"], "5\nYES\n1 2\n7", "5\nNO\n7", Some((1, false))),
            (["5", "6", "7"], "5\n6\n13", "5\r\n6\r\n7", Some((2, true))),
            (["#1 5", "#1 6", "#1 7"], "#1 5\n#2 6\n#3 7", "#1 5\n#2 6\n#3 8", Some((2, false))),
            // These are the rows of one test.
            (["5", "6", "7"], "18", "19", None),
        ] {
            let outputs = outputs.map(|it| it.as_bytes().to_vec());
            assert_eq!(wrong_test(&outputs, whole.as_bytes(), answer.as_bytes(), &rules), expected);
        }
    }
}
