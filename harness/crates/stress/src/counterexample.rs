//! A generated input that a solution fails: how sure that is, and where the input is kept.

use super::Helpers;
use anyhow::Result;
use gavel_build::plan::{Job, Plan, Setup};
use gavel_judge::engine::{Engine, Overflow};
use gavel_judge::grade::{Cause, Grade, Judged};
use gavel_judge::report::View;
use gavel_judge::report::human::Layout;
use gavel_judge::results::{CaseResult, Section};
use gavel_os::files;
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui::{BOLD, DIM, YELLOW, paint};
use gavel_text::{self as text, escape};
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::store::{CaseNames, Store};
use gavel_workspace::{Verdict, case_dir};
use std::path::PathBuf;

/// A larger case stays out of git.
const LARGEST_TRACKED_BYTES: u64 = 32 << 10;

pub struct Counterexample {
    pub result: CaseResult,
    /// Why the solution may be right after all. With any, the input does not become a case.
    pub doubts: Vec<String>,
    kept: Kept,
    /// It fails only on a build with overflow checks.
    needs_checks: bool,
}

pub enum Kept {
    NewCase { path: PathBuf, has_answer: bool, is_ignored: bool },
    KnownCase(String),
    Aside(PathBuf),
}

/// Makes counterexamples of the failures of one solution.
pub struct Recorder<'a> {
    pub engine: &'a Engine<'a>,
    pub plan: &'a Plan,
    pub config: &'a Config,
    pub setup: &'a Setup,
    pub helpers: &'a Helpers,
    /// The solution in `setup` has overflow checks.
    pub is_checked: bool,
}

impl Recorder<'_> {
    /// The case's name is a stem, to which a number is added if that is needed.
    pub fn failure(&self, mut case: Case, mut judged: Judged) -> Result<Counterexample> {
        let doubts = self.doubts(&judged);
        let kept = if doubts.is_empty() { self.save(&mut case)? } else { self.set_aside(&case)? };
        let job = Job { setup: self.setup, case: &case };
        self.engine.add_transcript(job, &mut judged);
        let (entry, view) = (&self.plan.entries[0], View::new(false));
        let mut result = self.engine.report_case(self.plan, entry, job, &judged, view);
        if !self.is_checked
            && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && judged.record.is_some()
        {
            self.engine.second_look(self.plan, &case, &mut result, view);
        }
        Ok(Counterexample { result, doubts, kept, needs_checks: self.is_checked })
    }

    /// `judged` is the run without checks, whose output nothing could judge.
    pub(crate) fn overflow(
        &self,
        case: Case,
        judged: Judged,
        overflow: Overflow,
    ) -> Result<Counterexample> {
        let Overflow { location, source_line } = overflow;
        let message =
            format!("it overflowed at {}:{} ({})", location.file, location.line, location.message);
        let grade = Grade::new(Verdict::RuntimeError, Cause::Trouble(message));
        let mut found = self.failure(case, Judged { grade, record: None, ..judged })?;
        let quoted = source_line.map(|line| {
            format!(
                "{} {}",
                paint(DIM, format!("{} |", location.line)),
                text::clip(line.trim(), 200)
            )
        });
        found.result.evidence.splice(..0, quoted.map(|line| Section::new(line, Vec::new())));
        found.result.hints.push("the judge does not stop there, but goes on with a wrong number; if you mean it to wrap around, use `wrapping_add` or `wrapping_mul`".into());
        found.result.locations.push(location);
        Ok(Counterexample { needs_checks: true, ..found })
    }

    fn doubts(&self, judged: &Judged) -> Vec<String> {
        let unread = self.helpers.description().map_or(&[][..], |description| &description.unread);
        let mut doubts = Vec::from_iter(unread.iter().map(|line| {
            format!("the input may break this constraint, which the description lacks: {line}")
        }));
        let differs_from_answer = judged.grade.cause == Cause::Mismatch;
        let allows = self.config.statement_allows.filter(|_| differs_from_answer);
        doubts.extend(allows.and_then(|it| self.config.advice_on(it, &self.plan.problem.name)));
        doubts
    }

    /// Names the case and stores it, unless the problem has it already.
    pub fn save(&self, case: &mut Case) -> Result<Kept> {
        let name = &self.plan.problem.name;
        let mut store = Store::open(self.engine.workspace)?;
        let known = Suite::load_or_empty(name)?.cases;
        if let Some(twin) = known.iter().find(|known| self.is_same(known, case)) {
            case.name = twin.name.clone();
            return Ok(Kept::KnownCase(twin.name.clone()));
        }
        let mut names = CaseNames::new(&known);
        case.name = if case.name.contains('-') {
            names.nearest_free(&case.name)
        } else {
            names.numbered(&case.name)
        };
        let is_ignored = case.input.size() > LARGEST_TRACKED_BYTES;
        if is_ignored {
            store.keep_out_of_git(&case_dir(name), &case.name)?;
        }
        let path = store.add_case(&case_dir(name), &mut names, case)?;
        Ok(Kept::NewCase { path, has_answer: case.answer.is_some(), is_ignored })
    }

    fn set_aside(&self, case: &Case) -> Result<Kept> {
        let path = self
            .engine
            .workspace
            .state
            .outputs()
            .join(format!("{}.possible.in", self.plan.problem.name));
        files::replace(&path, &case.input.read()?).map(|()| Kept::Aside(path))
    }

    fn is_same(&self, known: &Case, new: &Case) -> bool {
        let has_same_input = known.input.size() == new.input.size()
            && known.input.digest().is_ok_and(|digest| new.input.digest().ok() == Some(digest));
        let has_same_answer = || {
            let Some(new) = &new.answer else { return Some(true) };
            Some(
                self.setup
                    .settings
                    .rules
                    .accepts(&known.answer.as_ref()?.read().ok()?, &new.read().ok()?),
            )
        };
        has_same_input && has_same_answer() == Some(true)
    }
}

impl Counterexample {
    pub fn is_sure(&self) -> bool {
        self.doubts.is_empty()
    }

    /// `seed` is that of a stress test, which the user may want to repeat.
    pub fn in_words(&self, plan: &Plan, seed: Option<u64>) -> String {
        self.with_depth(plan, seed, usize::MAX)
    }

    /// Short enough for one screen.
    pub fn in_few_words(&self, plan: &Plan) -> String {
        self.with_depth(plan, None, 3)
    }

    fn with_depth(&self, plan: &Plan, seed: Option<u64>, depth: usize) -> String {
        let layout = Layout {
            checked: self.needs_checks,
            is_of_cases: self.is_sure(),
            depth,
            ..Layout::brief()
        };
        let mut lines =
            layout.failure(&plan.problem.name, &plan.entries[0].name, &self.result, &[]);
        lines.extend(
            self.result
                .second_look
                .iter()
                .flat_map(|it| it.render(depth))
                .map(|line| format!("  {line}")),
        );
        lines.extend(seed.map(|seed| format!("  {} {seed}", paint(BOLD, "seed:"))));
        if !self.is_sure() {
            lines[0].insert_str(0, &paint(YELLOW.bold(), "possible "));
            lines.push(paint(
                YELLOW.bold(),
                "this failure is only possible, and was not saved as a case:",
            ));
            lines.extend(self.doubts.iter().map(|doubt| format!("  {}", escape(doubt))));
        }
        lines.push(self.kept.in_words(&plan.problem.name));
        lines.join("\n")
    }
}

impl Kept {
    pub fn in_words(&self, problem: &str) -> String {
        escape(match self {
            Self::NewCase { path, has_answer, is_ignored } => {
                let answer = if *has_answer { " and its .out" } else { "" };
                let git = if *is_ignored { ", which git ignores" } else { "" };
                format!("saved {}{answer}{git}", files::shown(path))
            }
            Self::KnownCase(name) => format!("already saved as case {name}"),
            Self::Aside(path) => {
                let path = shell_word(&files::shown(path));
                format!(
                    "if the input is valid, keep it with `{} add-case {problem} --input {path}`",
                    program()
                )
            }
        })
    }
}
