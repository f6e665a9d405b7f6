//! What a report says of a wrong answer, and which cases it shows.

use super::headline::{self, Headline, may_be_other_answer};
use super::human::{Layout, Listing};
use crate::results::{CaseResult, ProblemResult, Section, SolutionResult};
use gavel_build::BuildError;
use gavel_build::plan::{Entry, MAIN, Source};
use gavel_os::Usage;
use gavel_os::ui::unpaint;
use gavel_text::compare::{Mode, Rules};
use gavel_workspace::Verdict;

fn headline(mode: Mode, expected: &str, actual: &str) -> Headline {
    let (rules, expected, actual) = (Rules::plain(mode), expected.as_bytes(), actual.as_bytes());
    let at = rules.mismatch(expected, actual).unwrap();
    headline::describe(&rules, rules.significant(expected), rules.significant(actual), at)
}

#[test]
fn the_headline_names_the_first_wrong_token() {
    for (expected, actual, message) in [
        ("1\n20 3", "1\n2 3", "line 2: expected `20`, got `2`"),
        ("1", "", "the output is empty; expected `1`"),
        (
            "1\n2",
            "1",
            "the output ends early, after line 1; expected `2` next (1 token for 2 expected)",
        ),
        (
            "1",
            "1\n2",
            "line 2: the output should have ended, but goes on with `2` (2 tokens for 1 expected)",
        ),
    ] {
        assert_eq!(headline(Mode::Lines, expected, actual).message, message);
    }
}

#[test]
fn a_setting_is_suggested_only_if_the_whole_output_would_pass_with_it() {
    for (mode, expected, actual, settings) in [
        (Mode::Lines, "1 2", "1\n2", Some("compare=tokens")),
        (Mode::Lines, "Yes", "YES", Some("ignore-case=true")),
        (Mode::Lines, "Yes 1", "YES\n1", Some("compare=tokens ignore-case=true")),
        (Mode::Lines, "0.3333333", "0.333333", Some("tolerance=1e-6")),
        (Mode::Exact, "0.3333333", "0.333333", Some("compare=tokens tolerance=1e-6")),
        (Mode::Lines, "Yes\n1", "YES\n2", None),
        (Mode::Lines, "0.3333333 0.5", "0.333333 0.6", None),
        (Mode::Lines, "1000000000", "1000000001", None),
    ] {
        assert_eq!(headline(mode, expected, actual).settings.as_deref(), settings, "{actual}");
    }
}

#[test]
fn another_order_list_or_shape_may_be_another_answer_but_one_slip_is_not() {
    for (expected, actual, may_be) in [
        ("1\n2", "2\n1", true),
        ("1 2 3", "4 5 3", true),
        ("3\n1 2\n2 3\n1 3", "2\n1 2\n1 3", true),
        ("2\n4 5", "3\n1 3 5", true),
        ("1\n2", "3\n4", false),
        ("1 2 3", "1 2 4", false),
        ("1\n2\n3", "1\n2", false),
        ("1\n2", "1\n2\n3", false),
    ] {
        assert_eq!(may_be_other_answer(expected.as_bytes(), actual.as_bytes()), may_be, "{actual}");
    }
}

/// The report on a pass and two failures, each with evidence that names it.
fn report(layout: Layout) -> String {
    let case = |name: &str, verdict| CaseResult {
        evidence: vec![Section::new(format!("evidence of {name}"), Vec::new())],
        ..CaseResult::new(&format!("case-{name}"), verdict, Usage::default(), None)
    };
    let cases = vec![
        case("a", Verdict::Accepted),
        case("b", Verdict::WrongAnswer),
        case("c", Verdict::TimeLimit),
    ];
    let blank = SolutionResult::unbuilt(
        &Entry::passing(MAIN, Source::Main),
        BuildError::Trouble(String::new()),
    );
    let lead = SolutionResult { verdict: Verdict::WrongAnswer, message: None, cases, ..blank };
    unpaint(&layout.problem(&ProblemResult::of("p", lead)))
}

#[test]
fn only_the_first_failure_is_shown_in_full_unless_all_is_asked_for() {
    let shown = |layout: Layout, prefix: &str| {
        let report = report(layout);
        String::from_iter("abc".chars().filter(|name| report.contains(&format!("{prefix}{name}"))))
    };
    let brief = Layout::brief();
    assert_eq!(shown(brief, "evidence of "), "b");
    assert_eq!(shown(brief, "case-"), "bc");
    assert_eq!(shown(Layout { listing: Listing::All, ..brief }, "case-"), "abc");
    assert_eq!(shown(Layout { view: super::View::new(true), ..brief }, "evidence of "), "abc");
}

#[test]
fn the_command_to_rerun_a_case_repeats_its_build() {
    let brief = Layout::brief();
    assert!(report(brief).contains("test p --case case-b\n"));
    assert!(report(Layout { checked: true, ..brief }).contains("test p --case case-b --checked\n"));
    assert!(!report(Layout { is_of_cases: false, ..brief }).contains("rerun"));
}
