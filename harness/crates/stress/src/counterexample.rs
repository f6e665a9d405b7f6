//! Reports a generated input that a solution fails, and keeps it.

use super::oracles::single_tests::comparing_tokens;
use super::oracles::{Failure, Sign};
use super::search::Failures;
use super::{Build, Testbed};
use anyhow::Result;
use gavel_build::plan::{Job, Plan, Profile, Setup};
use gavel_judge::engine::Overflow;
use gavel_judge::grade::Judged;
use gavel_judge::report::human::Layout;
use gavel_judge::report::{self, View};
use gavel_judge::results::{CaseResult, Section};
use gavel_os::files;
use gavel_os::invocation::{program, shell_word};
use gavel_os::ui::{self, BOLD, YELLOW, paint};
use gavel_text::{self as text, escape};
use gavel_workspace::cases::{Case, Suite};
use gavel_workspace::store::{CaseNames, Store};
use gavel_workspace::{Verdict, case_dir};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A larger case stays out of git.
const LARGEST_TRACKED_BYTES: u64 = 32 << 10;
const MOST_COLUMNS: usize = 150;

#[derive(Default)]
pub struct Found {
    pub sure: Option<Box<Counterexample>>,
    /// The solution may be right after all, so these did not become cases.
    pub possible: Vec<Possible>,
}

pub struct Counterexample {
    /// The input, in words.
    pub label: String,
    verb: &'static str,
    pub result: CaseResult,
    kept: Kept,
    layout: Layout,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Possible {
    pub verdict: Verdict,
    /// Three lines, of which the last names a file with the rest.
    pub words: String,
    /// Why the mark is not `AC+`.
    pub gap: String,
}

pub enum Kept {
    NewCase { path: PathBuf, has_answer: bool, is_ignored: bool },
    KnownCase(String),
    Aside(PathBuf),
}

impl Testbed<'_> {
    pub(crate) fn record(&self, failures: Failures) -> Result<Found> {
        if let Some(sure) = failures.sure {
            return Ok(Found {
                sure: Some(Box::new(self.counterexample(sure)?)),
                possible: Vec::new(),
            });
        }
        let possible = failures.possible.into_iter().map(|it| self.possible(it));
        Ok(Found { sure: None, possible: possible.collect::<Result<_>>()? })
    }

    fn possible(&self, failure: Failure) -> Result<Possible> {
        let doubts = failure.doubts.clone();
        let found = self.counterexample(failure)?;
        let CaseResult { verdict, name, message, rival, .. } = &found.result;
        let (heading, gap) = match rival {
            Some(rival) => {
                ("difference".to_owned(), format!("an output differs from that of `{rival}`"))
            }
            None => (
                format!("possible {}", verdict.code()),
                format!("a generated input may be {}", verdict.code()),
            ),
        };
        let path = self.aside_path(*verdict).with_extension("txt");
        let in_full = format!(
            "{}\n\nThis failure is only possible:\n{}\n",
            found.in_words(self.plan, None, usize::MAX),
            doubts.join("\n")
        );
        files::replace(&path, ui::unpaint(&in_full).as_bytes())?;
        let cause = ui::unpaint(message.as_deref().unwrap_or_default()).replace('\n', " ");
        let words = format!(
            "{} {} / {}: {}\n  {}\n  the input and the whole report are in {}",
            paint(YELLOW.bold(), heading),
            self.plan.problem.name,
            escape(name),
            text::clip(cause, MOST_COLUMNS),
            text::clip(&doubts[0], MOST_COLUMNS),
            escape(files::shown(&path))
        );
        Ok(Possible { verdict: *verdict, words, gap })
    }

    fn counterexample(&self, failure: Failure) -> Result<Counterexample> {
        let Failure { candidate, mut case, mut judged, sign, doubts } = failure;
        let is_split = matches!(sign, Sign::DiffersFromSingleTests);
        let slow = self.helpers.slow.as_deref();
        // The outputs for the single tests may be wrong too, and so may a slow solution.
        let is_answer_sure = !is_split && slow.is_none();
        let mut stored =
            Case { answer: case.answer.clone().filter(|_| is_answer_sure), ..case.clone() };
        let kept = match doubts.is_empty() {
            true => self.save(&mut stored)?,
            false => self.set_aside(&stored, judged.grade.verdict)?,
        };
        case.name = stored.name;
        let setup = if is_split { comparing_tokens(&self.setup) } else { self.setup.clone() };
        if matches!(sign, Sign::Verdict) {
            judged = self.crash_in_own_source(&case, &judged).unwrap_or(judged);
        }
        let job = Job { setup: &setup, case: &case };
        self.engine.add_transcript(job, &mut judged);
        let view = View::new(false);
        let rival = slow.filter(|_| matches!(sign, Sign::DiffersFromSlow));
        let mut result =
            self.engine.report_against(rival, self.plan, &self.plan.entries[0], job, &judged, view);
        let verb = sign.verb();
        let mut layout = Layout {
            checked: self.build == Build::Checked,
            is_of_cases: doubts.is_empty() && !is_split && rival.is_none(),
            ..Layout::brief()
        };
        match sign {
            Sign::Overflow(overflow) => {
                layout.checked = true;
                explain_overflow(&mut result, overflow);
            }
            Sign::DiffersFromSingleTests => explain_split(&mut result),
            Sign::Verdict
                if !layout.checked
                    && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) =>
            {
                self.engine.second_look(self.plan, &case, &mut result, None, view);
            }
            Sign::Verdict | Sign::DiffersFromSlow => {}
        }
        Ok(Counterexample { label: candidate.label, verb, result, kept, layout })
    }

    /// A bundle's panic names a line of a file that the user has never seen.
    fn crash_in_own_source(&self, case: &Case, judged: &Judged) -> Option<Judged> {
        let source = &self.plan.entries[0].source;
        let is_crash = |it: &Judged| it.grade.verdict == Verdict::RuntimeError;
        (self.build == Build::Bundle && source.is_rust() && is_crash(judged)).then_some(())?;
        let solution = self.engine.build(self.plan, source, Profile::RELEASE).ok()?.program;
        self.judge(&Setup { solution, ..self.setup.clone() }, case).ok().filter(is_crash)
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
            store.keep_out_of_git(&case_dir(name), &Case::file_names(&case.name))?;
        }
        let path = store.add_case(&case_dir(name), &mut names, case)?;
        Ok(Kept::NewCase { path, has_answer: case.answer.is_some(), is_ignored })
    }

    fn aside_path(&self, verdict: Verdict) -> PathBuf {
        let name =
            format!("{}.possible-{}.in", self.plan.problem.name, verdict.code().to_lowercase());
        self.engine.workspace.state.outputs().join(name)
    }

    fn set_aside(&self, case: &Case, verdict: Verdict) -> Result<Kept> {
        let path = self.aside_path(verdict);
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

fn explain_overflow(result: &mut CaseResult, Overflow { location, source_line }: Overflow) {
    let quote = |line: String| report::source_line(location.line, &line);
    result.evidence.splice(..0, source_line.map(|line| Section::new(quote(line), Vec::new())));
    result.hints.push("the judge does not stop there, but goes on with a wrong number; if you mean it to wrap around, use `wrapping_add` or `wrapping_mul`".into());
    result.locations.push(location);
}

fn explain_split(result: &mut CaseResult) {
    let message = result.message.get_or_insert_default();
    message.insert_str(0, "the output differs from what it prints for these tests one by one\n");
    (result.remedy, result.is_mismatch) = (None, false);
    result.hints = vec![
        "see that each test clears what the one before it left, and is read to its end".into(),
    ];
}

impl Counterexample {
    pub fn headline(&self) -> String {
        format!("{} {}", self.label, self.verb)
    }

    /// It fits in `rows`. `seed` is that of a stress test, which the user may want to repeat.
    pub fn in_words(&self, plan: &Plan, seed: Option<u64>, rows: usize) -> String {
        let render = |layout: &Layout| {
            let mut lines =
                layout.failure(&plan.problem.name, &plan.entries[0].name, &self.result, &[]);
            let second_look = layout.sections(&self.result.second_look);
            lines.extend(second_look.iter().map(|line| format!("  {line}")));
            lines.join("\n")
        };
        let mut ending =
            Vec::from_iter(seed.map(|seed| format!("  {} {seed}", paint(BOLD, "seed:"))));
        ending.push(self.kept.in_words(&plan.problem.name));
        self.layout.fitted(rows, Some(&self.result), render, &ending.join("\n"))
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
