//! What a round adds for scored problems: shares of the best, `--against` and `--save`.

use crate::cli::Test;
use crate::commands::scores::compare;
use anyhow::Result;
use gavel_build::plan::Plan;
use gavel_judge::history::latest::{KeptCase, Latest, Origin};
use gavel_judge::history::{Digest, History, Params, Run, ScoredProblem, bests};
use gavel_judge::results::{ProblemResult, SolutionResult};
use gavel_os::{files, ui};
use gavel_workspace::{Score, Verdict, Workspace};
use std::collections::HashMap;

pub struct Scoring<'a> {
    /// By the name of each scored problem.
    records: HashMap<&'a str, Records>,
    test: Option<&'a Test>,
}

struct Records {
    problem: ScoredProblem,
    /// It has only the run to compare with.
    history: History,
    params: Params,
    bests: HashMap<Digest, Option<Score>>,
}

impl<'a> Scoring<'a> {
    /// A label that cannot work is refused now, not after a long run.
    pub fn new(workspace: &Workspace, plans: &[&'a Plan], test: Option<&'a Test>) -> Result<Self> {
        let against = test.and_then(|it| it.against.as_deref());
        let save = test.and_then(|it| it.save.as_deref());
        let mut records = HashMap::new();
        for plan in plans {
            let name = plan.problem.name.as_str();
            let loaded = match against.or(save) {
                Some(_) => Some(Records::load(workspace, plan, against)?),
                // Whatever cannot be read will show in the problem's own report.
                None => {
                    plan.settings.goal.and_then(|_| Records::load(workspace, plan, against).ok())
                }
            };
            let Some(loaded) = loaded else { continue };
            against.map(|label| loaded.history.find(label, &loaded.problem)).transpose()?;
            save.map(|label| loaded.history.check_free(label)).transpose()?;
            records.insert(name, loaded);
        }
        Ok(Self { records, test })
    }

    pub fn add_shares(&self, report: &mut ProblemResult) {
        let Some(Records { problem, bests, .. }) = self.records.get(report.name.as_str()) else {
            return;
        };
        for case in &mut report.lead.cases {
            let saved = case.input_digest.and_then(|input| *bests.get(&input)?);
            case.has_saved_score = saved.is_some();
            case.relative =
                Some(problem.goal.relative(case.score, problem.goal.best([saved, case.score])));
        }
    }

    /// `kept` are the outputs of the one problem that was judged.
    pub fn conclude(
        &self,
        workspace: &Workspace,
        reports: &mut [ProblemResult],
        mut kept: Vec<KeptCase>,
        say: impl Fn(&str),
    ) -> Result<()> {
        let Some(test) = self.test else { return Ok(()) };
        for report in reports {
            let Some(Records { problem, history, params, .. }) =
                self.records.get(report.name.as_str())
            else {
                continue;
            };
            let mut run = report.lead.as_run();
            run.scorer = Some(problem.scorer);
            run.ran_on.clone_from(&test.judging.cluster.address);
            run.params.clone_from(params);
            let label =
                test.save.as_deref().filter(|label| may_be_saved(label, &report.lead, &run));
            // It is saved first, so that no mistake in `--by` costs the run.
            let saved = label.map(|label| history.save(workspace, label, &run)).transpose()?;
            let mut compared = Ok(());
            if let Some(against) = test.against.as_deref().filter(|_| !run.cases.is_empty()) {
                compared =
                    compare(problem, history.find(against, problem)?, &run, test.by.as_deref())
                        .map(|(text, json)| {
                            say(&text);
                            report.comparison = Some(json);
                        });
            }
            if let Some(path) = saved {
                say(&format!("saved {}", gavel_text::escape(files::shown(&path))));
            }
            if !run.cases.is_empty() {
                let source = Digest(files::fingerprint(&std::mem::take(&mut run.source)));
                let origin = Some(Origin { solution: report.lead.name.clone(), source });
                let latest = Latest {
                    label: label.map(String::from),
                    origin,
                    run,
                    kept: std::mem::take(&mut kept),
                };
                let earlier = (!test.cases.is_empty())
                    .then(|| Latest::read(workspace, &problem.name))
                    .flatten();
                latest.added_to(earlier).write(workspace, &problem.name)?;
            }
            compared?;
        }
        Ok(())
    }
}

impl Records {
    fn load(workspace: &Workspace, plan: &Plan, against: Option<&str>) -> Result<Self> {
        let problem = ScoredProblem::load(&plan.problem.name)?;
        let bests = bests::load(workspace, &problem.name, problem.goal)?;
        bests.warnings.iter().for_each(ui::warning);
        let history = History::load_for(&problem.name, against)?;
        Ok(Self { problem, history, bests: bests.scores, params: plan.settings.params.clone() })
    }
}

/// Says why not.
fn may_be_saved(label: &str, report: &SolutionResult, run: &Run) -> bool {
    let errors = report.cases.iter().filter(|case| case.verdict == Verdict::Error).count();
    let is_whole = report.skipped == 0 && run.judged_cases().next().is_some();
    if !is_whole {
        ui::note(format!("`{label}` was not saved, since not every case was judged"));
    } else if errors > 0 {
        ui::note(format!(
            "comparisons with `{label}` leave out its {} with ERROR",
            gavel_text::count(errors, "case")
        ));
    }
    is_whole
}
