//! What a watch can do in the background, while it goes on listening.

use super::free_rows;
use super::offers::{Failure, Offers};
use super::snapshot::{OwnChanges, Snapshot};
use crate::cli::{Stress, Test};
use crate::commands::test::{Round, Screen};
use crate::commands::{add_kit, problems_of, stress, submit};
use crate::guard::OutputPath;
use crate::library;
use crate::submission::{self, Attacked, Checks, Options, Review, Seen};
use anyhow::{Result, bail};
use gavel_build::plan::slow_solutions;
use gavel_import::scaffold::kit::KitFile;
use gavel_judge::engine::Engine;
use gavel_os::{Cancel, files, programs, ui};
use gavel_stress::Counterexample;
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Role, Verdict, Workspace};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Judge,
    JudgeInFull,
    /// Does the checks of `submit` ahead of time. It prints only a failure.
    Attack,
    /// Goes on from there while the user is idle.
    Search,
    Submit,
    /// In spite of the failures that the user has seen.
    SubmitAnyway,
    Stress,
    AddJuror,
}

pub struct Outcome {
    /// `None` if the screen is as it was.
    pub offers: Option<Offers>,
    /// The files that the builds read.
    pub read: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Performer<'a> {
    pub workspace: &'a Workspace,
    pub args: &'a Test,
    pub junit: Option<&'a OutputPath>,
    /// The command that opens a file.
    pub editor: Option<&'a [String]>,
}

impl Performer<'_> {
    pub fn perform(&self, task: Task, names: &[String], seen: Seen, cancel: &Cancel) -> Outcome {
        if !task.is_quiet() {
            ui::clear_screen();
        }
        let mut read = BTreeSet::new();
        let engine = match task {
            Task::Search => Engine::in_background(self.workspace, cancel),
            _ => Engine::new(self.workspace, cancel, ui::status),
        };
        let result = engine.and_then(|engine| {
            let result = self.run(&engine, task, names, seen);
            read = engine.builder.files_read();
            result
        });
        ui::clear_status();
        let offers = result.unwrap_or_else(|error| {
            // `s` will tell what is wrong.
            let is_worth_telling = !cancel.is_set() && !task.is_quiet();
            let seen = if task.runs_the_cases() { Seen::error() } else { Seen::default() };
            is_worth_telling.then(|| ui::error(error)).map(|()| Offers {
                has_failed: true,
                seen,
                ..Offers::default()
            })
        });
        Outcome { offers, read }
    }

    fn run(
        &self,
        engine: &Engine,
        task: Task,
        names: &[String],
        seen: Seen,
    ) -> Result<Option<Offers>> {
        // An edit can change which problems use a library.
        let is_library = |word: &String| {
            self.workspace.problem(Some(word)).is_err()
                && library::place(self.workspace, word).is_ok_and(|it| it.is_some())
        };
        let selects_again = task.is_judging() && self.args.names.iter().any(is_library);
        let problems = problems_of(engine, if selects_again { &self.args.names } else { names })?;
        match (task, problems.as_slice()) {
            (Task::Judge, _) => self.judge(engine, &problems, Screen::Fitted).map(Some),
            (Task::JudgeInFull, _) => self.judge(engine, &problems, Screen::Everything).map(Some),
            (Task::Attack, [problem]) => self.attack(engine, problem, Checks::Everything),
            (Task::Search, [problem]) => self.attack(engine, problem, Checks::LongSearch),
            (Task::Submit, [problem]) => self.submit(engine, problem, Seen::default()).map(Some),
            (Task::SubmitAnyway, [problem]) => self.submit(engine, problem, seen).map(Some),
            (Task::Stress, [problem]) => self.stress(engine, problem).map(Some),
            (Task::AddJuror, [problem]) => {
                let is_interactive = Suite::without_cases(&problem.name)?.config.interactive;
                self.create_and_open(
                    problem,
                    if is_interactive { KitFile::Interactor } else { KitFile::Checker },
                )
                .map(Some)
            }
            _ => bail!("this key needs one problem; save the one that you mean first"),
        }
    }

    fn judge(&self, engine: &Engine, problems: &[Problem], screen: Screen) -> Result<Offers> {
        let Self { args, junit, .. } = *self;
        let round =
            Round { judging: &args.judging, test: Some(args), junit, unstarted: None, screen };
        let played = round.play(engine, problems)?;
        let mut offers = match problems {
            [problem] => Offers::of(self.workspace, problem, played.reports.first()),
            _ => Offers { has_failed: played.exit_code != 0, ..Offers::default() },
        };
        offers.can_attack &=
            screen == Screen::Fitted && args.solution.is_none() && args.cases.is_empty();
        for report in played.reports.iter().filter(|_| screen == Screen::Everything) {
            let text = played.layout.problem(report)
                + "\n"
                + &played.layout.second_look(report).unwrap_or_default();
            offers
                .pages
                .extend(ui::wrap(&text, played.layout.view.columns).lines().map(String::from));
        }
        Ok(offers)
    }

    fn review(
        &self,
        engine: &Engine,
        problem: &Problem,
        checks: Checks,
        seen: Seen,
    ) -> Result<Review> {
        let solution = self.args.solution.clone();
        submission::review(engine, problem, &Options { solution, judge: None, checks, seen })
    }

    fn attack(&self, engine: &Engine, problem: &Problem, checks: Checks) -> Result<Option<Offers>> {
        let review = self.review(engine, problem, checks, Seen::default())?;
        engine.cancel.check()?;
        let have_passed =
            review.result.as_ref().is_some_and(|it| it.lead.verdict == Verdict::Accepted);
        let cases =
            if have_passed { "the test cases pass, but" } else { "the output may be right, but" };
        match &review.attacked {
            Attacked::Failed(found) => {
                ui::clear_screen();
                ui::print(format!("{cases} {}", found.headline()));
                ui::print(found.in_words(&review.plan, None, free_rows() - 1));
                Ok(Some(self.offers_after(problem, found)))
            }
            // What may be no failure does not take a diff off the screen.
            Attacked::Survived(survival) if have_passed && !survival.possible.is_empty() => {
                ui::clear_screen();
                ui::print(format!("{cases} a generated input may fail"));
                survival.possible.iter().for_each(|possible| ui::print(&possible.words));
                Ok(Some(Offers::of(self.workspace, problem, None)))
            }
            _ => Ok(None),
        }
    }

    fn offers_after(&self, problem: &Problem, found: &Counterexample) -> Offers {
        Offers {
            has_failed: true,
            failure: Some(Failure::of(&found.result)),
            seen: Seen::of_search(&found.result),
            ..Offers::of(self.workspace, problem, None)
        }
    }

    fn submit(&self, engine: &Engine, problem: &Problem, seen: Seen) -> Result<Offers> {
        let review = self.review(engine, problem, Checks::Everything, seen)?;
        let has_failed = submit::hand_over(engine, &review, free_rows())? != 0;
        let shown = review.result.as_ref().filter(|_| has_failed);
        Ok(match &review.attacked {
            Attacked::Failed(found) => self.offers_after(problem, found),
            _ => Offers {
                has_failed,
                can_attack: false,
                ..Offers::of(self.workspace, problem, shown)
            },
        })
    }

    fn stress(&self, engine: &Engine, problem: &Problem) -> Result<Offers> {
        let config = Suite::without_cases(&problem.name)?.config;
        let can_judge = config.programs().next().is_some()
            || [Role::Checker, Role::Interactor].into_iter().any(|it| problem.has(it))
            || !slow_solutions(&problem.name, &config)?.is_empty();
        if !problem.has(Role::Stress) && (!can_judge || config.input_format.is_none()) {
            let file =
                if can_judge { KitFile::Generator } else { add_kit::missing_for_stress(problem)? };
            return self.create_and_open(problem, file);
        }
        let args = Stress { solution: self.args.solution.clone(), ..Stress::default() };
        let has_failed = stress::run(engine, problem, &args, free_rows())? != 0;
        Ok(Offers { has_failed, ..Offers::of(self.workspace, problem, None) })
    }

    fn create_and_open(&self, problem: &Problem, file: KitFile) -> Result<Offers> {
        let path = problem.buildable()?.dir.join(file.role().source());
        if !problem.has(file.role()) {
            add_kit::create(self.workspace, problem, file)?;
        }
        ui::print(format!(
            "write {} in {}, and save it",
            add_kit::functions(file),
            files::shown(&path)
        ));
        add_kit::ask_for_first_case(problem, file)?;
        if let Some(editor) = self.editor {
            programs::open_in(editor, &self.workspace.root.join(path));
        }
        Ok(Offers::of(self.workspace, problem, None))
    }
}

impl Task {
    /// Whether a change between two snapshots makes it pointless. Its own changes do not.
    pub fn outdated_by(self) -> fn(&Snapshot, &Snapshot) -> bool {
        match self.own_changes() {
            OwnChanges::None => Snapshot::inputs_differ,
            OwnChanges::Cases => Snapshot::sources_differ,
            OwnChanges::Helpers => Snapshot::solutions_differ,
        }
    }

    pub fn own_changes(self) -> OwnChanges {
        match self {
            // A search lasts long, and must not hide a case that the user adds meanwhile.
            Self::Judge | Self::JudgeInFull | Self::Search => OwnChanges::None,
            Self::Attack | Self::Submit | Self::SubmitAnyway => OwnChanges::Cases,
            Self::Stress | Self::AddJuror => OwnChanges::Helpers,
        }
    }

    /// It leaves the screen as it is, unless it finds something.
    pub fn is_quiet(self) -> bool {
        matches!(self, Self::Attack | Self::Search)
    }

    fn runs_the_cases(self) -> bool {
        self.is_judging() || matches!(self, Self::Submit | Self::SubmitAnyway)
    }

    pub fn is_judging(self) -> bool {
        matches!(self, Self::Judge | Self::JudgeInFull)
    }
}
