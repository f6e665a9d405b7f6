//! The latest search of a problem, for the page of scores.

use super::log::{self, Entry};
use super::state::{State, TrialSummary};
use super::{search_key, wording};
use anyhow::Result;
use gavel_build::plan::{Plan, Profile, Solutions};
use gavel_judge::engine::Engine;
use gavel_judge::history::comparison::{Comparison, Conclusion};
use gavel_judge::history::{Digest, Params, ScoredProblem};
use gavel_os::ui;
use gavel_workspace::Problem;
use gavel_workspace::cases::Suite;
use gavel_workspace::parameter::Parameter;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Summary {
    parameters: Vec<(String, Parameter)>,
    trials: Vec<TrialSummary>,
    /// In words, as `tune` printed it.
    conclusion: Vec<String>,
    is_confirmed: bool,
}

/// The solver that a conclusion is about, and what it takes to build it again.
#[derive(Deserialize, Serialize)]
pub struct Subject {
    pub solution: Solutions,
    pub params: Params,
    pub is_on_cluster: bool,
    pub search_key: Digest,
}

impl Subject {
    fn key_today(&self, engine: &Engine, owner: &Problem) -> Result<Digest> {
        let mut plan = Plan::without_cases(owner, &Suite::load(&owner.name)?, &self.solution)?;
        plan.settings.params.clone_from(&self.params);
        let built = engine.build(&plan, &plan.entries[0].source, Profile::RELEASE);
        let setup =
            engine.set_up(&plan, built.map_err(|it| it.of_helper("the solver"))?.program)?;
        Ok(Digest(search_key(&setup, self.is_on_cluster)))
    }
}

pub fn summary(engine: &Engine, owner: &Problem, problem: &ScoredProblem) -> Option<Summary> {
    let entries = log::read(&log::latest(engine.workspace, &problem.name)?).ok()?;
    let Entry::Start { measure, .. } = entries.first()? else { return None };
    let state = State::of(&entries, 0).ok()?;
    let winner = state.search.winner()?.trial;
    let check = state.check_of(winner);
    let comparison = Comparison::new(*measure, &check.defaults, &check.winner);
    let doubt = match entries.last()? {
        _ if *measure != problem.measure() => {
            Some("out of date: `score` or `ranking` has changed since this search")
        }
        Entry::End(subject)
            if subject.key_today(engine, owner).ok() == Some(subject.search_key) =>
        {
            None
        }
        Entry::End(_) => Some(
            "out of date: the solver, its checker or its limits have changed since this search",
        ),
        _ => Some(
            "nothing is confirmed, since no finished check is on record; the same `tune` command goes on from here",
        ),
    };
    let values = wording::assignments(&state.values(winner)).join(" ");
    let mut conclusion = vec![format!("the best values: {values}")];
    match doubt {
        Some(doubt) => conclusion.push(doubt.into()),
        None => conclusion
            .extend(wording::verdict(&comparison).iter().map(|line| ui::unpaint(line.trim()))),
    }
    Some(Summary {
        trials: state.summaries(),
        parameters: state.parameters,
        conclusion,
        is_confirmed: doubt.is_none() && comparison.conclusion == Conclusion::Better,
    })
}
