//! What judges a solution on one input.

mod endurance;
mod limits;
mod overflow;
mod reference;
pub mod single_tests;

pub use limits::Limits;
pub use overflow::Overflows;
pub use reference::Reference;
pub use single_tests::SingleTests;

use super::Testbed;
use super::described::DIFFERS;
use super::maker::{InputRequest, Maker, with_input};
use anyhow::{Result, anyhow};
use gavel_build::plan::Setup;
use gavel_input::shrink::Generated;
use gavel_judge::engine::Overflow;
use gavel_judge::grade::Judged;
use gavel_judge::report;
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Data};

pub trait Oracle: Sync {
    /// An error is the fault of the brute force or the checker.
    fn examine(&self, maker: &mut Maker, candidate: &Candidate) -> Result<Finding>;
    /// For one thread.
    fn maker(&self) -> Maker<'_>;
}

/// An input that is being tried.
#[derive(Clone)]
pub struct Candidate {
    /// These three are as in its order.
    pub name: String,
    pub label: String,
    pub request: InputRequest,
    pub generated: Generated,
}

pub enum Finding {
    Passed(Box<Pass>),
    Undecided,
    Failed(Box<Failure>),
}

pub struct Pass {
    pub answer: Option<Data>,
    pub judged: Judged,
}

pub struct Failure {
    pub candidate: Candidate,
    pub case: Case,
    pub judged: Judged,
    pub sign: Sign,
    /// Why the solution may be right after all.
    pub doubts: Vec<String>,
}

/// How a failure showed.
pub enum Sign {
    Verdict,
    /// On the build with checks. The other build printed something that nothing could judge.
    Overflow(Overflow),
    /// The answer of the case is what the solution prints for its tests one by one.
    DiffersFromSingleTests,
    /// The answer of the case is what a slow solution prints.
    DiffersFromSlow,
}

impl Sign {
    /// What the input does, in words.
    pub fn verb(&self) -> &'static str {
        if matches!(self, Self::DiffersFromSlow) { "shows a difference" } else { "fails" }
    }
}

impl Candidate {
    pub fn case(&self, answer: Option<Data>) -> Case {
        Case::new(&self.name, Data::Bytes(self.generated.input.clone()), answer)
    }
}

impl Pass {
    pub fn output(&self) -> &[u8] {
        self.judged.output()
    }
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.judged.grade.verdict
    }
}

impl Testbed<'_> {
    /// Runs the solution once.
    fn finding(
        &self,
        setup: &Setup,
        candidate: &Candidate,
        answer: Option<Data>,
    ) -> Result<Finding> {
        let mut case = candidate.case(answer);
        let judged = self.judge(setup, &case)?;
        Ok(match judged.grade.verdict {
            Verdict::Error => {
                let fault = anyhow!(report::message(setup, &judged).unwrap_or_default());
                return Err(with_input(fault, &candidate.generated.input));
            }
            verdict if verdict.is_failure() => {
                let (candidate, doubts) = (candidate.clone(), self.doubts(&judged));
                let mut sign = Sign::Verdict;
                if verdict == Verdict::WrongAnswer
                    && case.answer.is_some()
                    && self.helpers.slow.is_some()
                {
                    (sign, case.name) = (Sign::DiffersFromSlow, DIFFERS.into());
                }
                Finding::Failed(Box::new(Failure { candidate, case, judged, sign, doubts }))
            }
            _ => Finding::Passed(Box::new(Pass { answer: case.answer, judged })),
        })
    }

    /// Only a checker from `kit` can tell that an answer is missing, and not empty.
    fn setup_without_answer(&self) -> Setup {
        let mut setup = self.setup.clone();
        setup.jury.checker.take_if(|checker| !checker.terms.is_kit);
        setup
    }
}
