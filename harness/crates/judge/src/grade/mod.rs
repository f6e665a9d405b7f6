//! Step 4: pure functions from records to verdicts. Nothing here starts a process, reads a file
//! or words a message.

mod blame;
pub(crate) mod findings;
pub mod limits;
pub(crate) mod outcome;
mod ruling;
#[cfg(test)]
mod tests;
pub(crate) mod trace;

pub use crate::protocol::{Fault, Ruling};
pub(crate) use limits::Breach;
pub use ruling::ruling;

use crate::execute::{JurorRun, Record, Side};
use blame::Facts;
use gavel_build::plan::{Setup, Terms};
use gavel_os::{Stop, Usage};
use gavel_text as text;
use gavel_text::compare::Mode;
use gavel_workspace::{Role, Score, Verdict};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A case with its grade, and all that led to it.
#[derive(Deserialize, Serialize)]
pub struct Judged {
    pub grade: Grade,
    /// The most that any pass used.
    pub usage: Usage,
    /// The pass that decided it, and its record.
    pub pass: u32,
    pub record: Option<Record>,
    /// If the output was compared with it.
    #[serde(with = "crate::bytes_as_text::optional")]
    pub answer: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Grade {
    pub verdict: Verdict,
    pub cause: Cause,
    #[serde(with = "gavel_workspace::exact_score")]
    pub score: Option<Score>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Cause {
    /// The output matches the answer, or there is nothing to match it with.
    Plain,
    /// It matches an output that the user has declared right too.
    OtherAnswer,
    Mismatch,
    Breach(Breach),
    NoOutputFile,
    Utf16Answer,
    /// A juror accepted or rejected it.
    Ruled(Role),
    /// The solution said more after the interactor had accepted.
    Surplus,
    Fault(Role, Fault),
    /// The case could not be run, for this reason.
    Trouble(String),
}

/// What there is to compare an output with.
#[derive(Clone, Copy)]
pub(crate) enum Answer<'a> {
    Missing,
    /// Only jurors read it.
    Unread,
    Text {
        first: &'a [u8],
        others: &'a [Cow<'a, [u8]>],
    },
}

pub(crate) enum Step {
    /// The checker has yet to see the output.
    AskChecker,
    /// The solution runs again, on this input.
    NextPass(Vec<u8>),
    Done(Grade),
}

impl Judged {
    /// Nothing shows the output and the answer of a pass, unless the user asks.
    pub fn drop_texts(&mut self) {
        let output = self.record.as_mut().and_then(|record| record.output.as_mut());
        output.into_iter().chain(&mut self.answer).for_each(Vec::clear);
    }

    /// Empty if there was none.
    pub fn output(&self) -> &[u8] {
        self.record.as_ref().and_then(|it| it.output.as_deref()).unwrap_or_default()
    }

    pub fn output_digest(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(self.output())
    }

    /// Why the solution was stopped, if it was.
    pub(crate) fn stopped(&self) -> Option<Stop> {
        self.record.as_ref()?.solution.stopped
    }
}

impl Grade {
    pub fn new(verdict: Verdict, cause: Cause) -> Self {
        Self { verdict, cause, score: None }
    }
}

fn done(verdict: Verdict, cause: Cause) -> Step {
    Step::Done(Grade::new(verdict, cause))
}

/// Grades pass number `pass` of a case, counted from one.
pub(crate) fn grade(setup: &Setup, record: &Record, answer: Answer, pass: u32) -> Step {
    let breach = limits::breach(record, &setup.settings);
    let mut last_word = None;
    if let (Some(dialogue), Some(interactor)) = (&record.dialogue, &setup.jury.interactor) {
        let ruling = ruling(&interactor.terms, &dialogue.interactor);
        let facts = Facts::of(breach.is_some(), &ruling, dialogue.interactor_heard_end);
        if facts.decider() == Side::Interactor {
            let said_more =
                interactor.terms.is_kit && !dialogue.unread_by_interactor.trim_ascii().is_empty();
            match ruling {
                // Whatever else the interactor said, the solution was not let finish.
                Ok(Ruling::Accepted { .. }) if record.solution.stopped == Some(Stop::Dismissed) => {
                    return done(
                        Verdict::Error,
                        Cause::Fault(Role::Interactor, Fault::UnknownCode),
                    );
                }
                Ok(Ruling::Accepted { .. }) if said_more => {
                    return done(Verdict::WrongAnswer, Cause::Surplus);
                }
                Ok(Ruling::Accepted { .. }) => {
                    last_word = Some((&interactor.terms, &dialogue.interactor))
                }
                _ => {
                    return follow_juror(
                        setup,
                        &interactor.terms,
                        &dialogue.interactor,
                        answer,
                        pass,
                    );
                }
            }
        }
    }
    if let Some(breach) = breach {
        return done(breach.verdict(), Cause::Breach(breach));
    }
    let Some(output) = &record.output else {
        return done(Verdict::WrongAnswer, Cause::NoOutputFile);
    };
    match (&setup.jury.checker, last_word) {
        (Some(checker), _) => follow_checker(setup, &checker.terms, record, answer, pass),
        (None, Some((terms, run))) => follow_juror(setup, terms, run, answer, pass),
        (None, None) => Step::Done(compare(setup, output, answer)),
    }
}

fn compare(setup: &Setup, output: &[u8], answer: Answer) -> Grade {
    let rules = setup.settings.rules;
    match answer {
        Answer::Missing | Answer::Unread => Grade::new(Verdict::Unchecked, Cause::Plain),
        Answer::Text { first, .. } if rules.accepts(first, output) => {
            Grade::new(Verdict::Accepted, Cause::Plain)
        }
        Answer::Text { others, .. } if others.iter().any(|it| rules.accepts(it, output)) => {
            Grade::new(Verdict::Accepted, Cause::OtherAnswer)
        }
        Answer::Text { first, .. } if rules.mode != Mode::Exact && text::is_utf16(first) => {
            Grade::new(Verdict::Error, Cause::Utf16Answer)
        }
        Answer::Text { .. } => Grade::new(Verdict::WrongAnswer, Cause::Mismatch),
    }
}

fn follow_checker(
    setup: &Setup,
    terms: &Terms,
    record: &Record,
    answer: Answer,
    pass: u32,
) -> Step {
    let lacks_answer = matches!(answer, Answer::Missing);
    if lacks_answer && terms.needs_answer {
        return done(Verdict::Unchecked, Cause::Plain);
    }
    let Some(run) = &record.checker else { return Step::AskChecker };
    let step = follow_juror(setup, terms, run, answer, pass);
    // A missing answer reaches the checker as an empty file, which an empty output matches.
    let is_blank = record.dialogue.is_none()
        && record.output.as_ref().is_some_and(|it| it.trim_ascii().is_empty());
    match step {
        Step::Done(Grade { verdict: Verdict::Accepted, score: None, .. })
            if lacks_answer && is_blank && !terms.is_kit =>
        {
            done(Verdict::Unchecked, Cause::Plain)
        }
        step => step,
    }
}

fn follow_juror(setup: &Setup, terms: &Terms, run: &JurorRun, answer: Answer, pass: u32) -> Step {
    let settings = &setup.settings;
    let role = terms.role;
    let fault = |fault: Fault| done(Verdict::Error, Cause::Fault(role, fault));
    let score = match (ruling(terms, run), &run.next_input) {
        (Err(Fault::BadAnswer), _)
            if matches!(answer, Answer::Missing) && role == Role::Checker =>
        {
            return done(Verdict::Unchecked, Cause::Plain);
        }
        (Err(other), _) => return fault(other),
        (Ok(Ruling::Rejected), Some(_)) => return fault(Fault::PassAfterRejecting),
        (Ok(Ruling::Rejected), None) => return done(Verdict::WrongAnswer, Cause::Ruled(role)),
        (Ok(Ruling::Accepted { .. }), Some(_)) if pass >= settings.passes => {
            return fault(Fault::TooManyPasses);
        }
        (Ok(Ruling::Accepted { .. }), Some(input)) => return Step::NextPass(input.clone()),
        (Ok(Ruling::Accepted { score }), None) => score,
    };
    let score = match (score, settings.goal) {
        (None, None) => None,
        (None, Some(_)) => return fault(Fault::NoScore),
        (Some(_), None) => return fault(Fault::UnwantedScore),
        (Some(text), Some(_)) => match Score::parse(&text) {
            None => return fault(Fault::BadScore(text)),
            score => score,
        },
    };
    Step::Done(Grade { verdict: Verdict::Accepted, cause: Cause::Ruled(role), score })
}
