//! The keys of a watch, and the footer that shows those which matter now.

use super::offers::Offers;
use super::task::Task;
use gavel_judge::results::Remedy;
use gavel_workspace::Verdict;

#[derive(Clone, PartialEq)]
pub enum Action {
    Perform(Task),
    ApplySetting,
    AcceptOutput,
    AdoptSlowVersion,
    Describe,
    AddCase,
    /// To the problem this many letters further.
    Turn(isize),
    ShowAll,
    Help,
    Quit,
}

/// Each with its word for the footer, and its line for the help.
const KEYS: [(char, Action, &str, &str); 15] = [
    (
        's',
        Action::Perform(Task::Submit),
        "submit",
        "Check the solution, copy it, and open the judge's page",
    ),
    (
        'f',
        Action::Perform(Task::SubmitAnyway),
        "submit anyway",
        "The same, in spite of the failures that you have seen",
    ),
    (
        'o',
        Action::AcceptOutput,
        "output is right too",
        "Store the output that is shown as one more right answer",
    ),
    (
        'b',
        Action::AdoptSlowVersion,
        "slow version as brute force",
        "Make the version that was too slow the brute force",
    ),
    ('a', Action::ApplySetting, "apply the setting", "Apply the setting that the report suggests"),
    (
        'd',
        Action::Describe,
        "describe the input",
        "Describe the input: type a line, or paste the statement",
    ),
    ('c', Action::AddCase, "new case", "Paste a new test case"),
    (
        't',
        Action::Perform(Task::Stress),
        "stress test",
        "Run a stress test. The first time, create and open the brute force",
    ),
    (
        'k',
        Action::Perform(Task::AddJuror),
        "checker",
        "Create and open a checker, or an interactor",
    ),
    ('r', Action::Perform(Task::Judge), "run again", "Run the test cases again"),
    ('v', Action::ShowAll, "view all", "View every case in full; press it again for the next page"),
    ('n', Action::Turn(1), "next problem", "Go to the next problem of the contest"),
    ('p', Action::Turn(-1), "previous problem", "Go to the previous problem"),
    ('?', Action::Help, "all keys", "Show this list"),
    ('q', Action::Quit, "quit", "Quit"),
];

const MARKS: &str = "
In the line of verdicts, AC+ means that inputs of full size pass too, and DIFF
that an output differs from the slow version's. * means that this source was
submitted, and - that it has changed since it was judged.
";

pub fn action(key: char) -> Option<Action> {
    KEYS.into_iter()
        .find(|(own, ..)| *own == key.to_ascii_lowercase())
        .map(|(_, action, ..)| action)
}

pub fn help() -> String {
    let lines = KEYS.iter().map(|(key, _, _, help)| format!("  {key}  {help}\n"));
    lines.collect::<String>() + MARKS
}

pub fn footer(offers: &Offers) -> String {
    let is_too_slow = offers.failure.as_ref().is_some_and(|it| it.verdict == Verdict::TimeLimit);
    let keys = match (offers.remedy(), offers.has_failed) {
        _ if !offers.pages.is_empty() => {
            return "keys: v next page, r run again, ? all keys, q quit".into();
        }
        _ if offers.lacks_interactor => "sk",
        _ if offers.lacks_cases => "cdf",
        (Some(Remedy::Settings(_)), _) => "af",
        (Some(Remedy::OtherAnswer), _) => "okf",
        (None, true) if is_too_slow && offers.has_slow_version => "bf",
        (None, true) => "vtf",
        (None, false) if offers.lacks_description => "sdc",
        (None, false) if offers.has_slow_version => "sb",
        (None, false) => "stn",
    };
    let word = |key: char| {
        KEYS.iter().find(|(own, ..)| *own == key).map(|(_, _, word, _)| format!("{key} {word}"))
    };
    format!("keys: {}", Vec::from_iter(keys.chars().chain(['?', 'q']).filter_map(word)).join(", "))
}
