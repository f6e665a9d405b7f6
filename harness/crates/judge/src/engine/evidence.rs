//! Reads what a case's report shows, and keeps in files what is too long for it.

use super::Engine;
use crate::grade::Judged;
use crate::history::{Digest, fields};
use crate::report::{self, CaseTexts, View};
use crate::results::CaseResult;
use gavel_build::plan::{Entry, Job, Plan};
use gavel_os::files;

impl Engine<'_> {
    pub fn report_case(
        &self,
        plan: &Plan,
        entry: &Entry,
        job: Job,
        judged: &Judged,
        view: View,
    ) -> CaseResult {
        self.report_against(None, plan, entry, job, judged, view)
    }

    /// `rival` names the solution that gave the answer, if that may be wrong too.
    pub fn report_against(
        &self,
        rival: Option<&str>,
        plan: &Plan,
        entry: &Entry,
        job: Job,
        judged: &Judged,
        view: View,
    ) -> CaseResult {
        let verdict = judged.grade.verdict;
        let mut texts = CaseTexts {
            problem: &plan.problem.name,
            allows_other_answers: plan.allows_other_answers,
            rival,
            ..CaseTexts::default()
        };
        if verdict.is_failure() || view.verbose {
            texts.input = job.case.input.read().unwrap_or_default();
            // Without a jury, the answer has been read for the comparison.
            if let Some(answer) = job.case.answer.as_ref().filter(|_| !job.setup.jury.is_empty()) {
                texts.answer = answer.read().unwrap_or_default();
            }
        }
        let (mut report, attachments) = report::case(job, judged, &texts, view);
        if job.setup.settings.goal.is_some() {
            report.input_digest = job.case.input.digest().ok().map(Digest);
            if let Some(record) = &judged.record {
                report.data = fields::of_stderr(&record.solution.stderr.bytes());
            }
        }
        for attachment in attachments {
            let what = attachment.what;
            let path =
                self.workspace.state.outputs().join(plan.label(entry)).join(attachment.file_name);
            report.hints.push(match files::replace(&path, &attachment.content) {
                Ok(()) => format!("the full {what} is kept in {}", files::shown(&path)),
                Err(error) => format!("the full {what} is lost: {error:#}"),
            });
        }
        report
    }
}
