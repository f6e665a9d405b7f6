//! What a watch can do in the background, while it goes on listening.

use super::free_rows;
use super::snapshot::{OwnChanges, Snapshot};
use crate::cli::{Stress, Test};
use crate::commands::test::{Round, Screen};
use crate::commands::{add_kit, problems_of, stress, submit};
use crate::guard::OutputPath;
use crate::library;
use crate::submission::{self, Attacked, Checks, Options};
use anyhow::{Result, bail};
use gavel_import::scaffold::kit::KitFile;
use gavel_judge::engine::Engine;
use gavel_judge::results::{ProblemResult, Remedy};
use gavel_os::{Cancel, files, programs, ui};
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Role, Verdict, Workspace};
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Judge,
    JudgeInFull,
    /// Does the checks of `submit` ahead of time. It prints only a failure.
    Attack,
    /// Goes on from there while the user is idle.
    Search,
    Submit(Checks),
    Stress,
    AddJuror,
}

/// What the last task leads to.
#[derive(Default)]
pub struct Offers {
    pub has_failed: bool,
    pub remedy: Option<Remedy>,
    pub lacks_description: bool,
    pub lacks_interactor: bool,
    /// The cases pass, and inputs can be made.
    pub can_attack: bool,
    /// The lines of a full report that have not been shown yet.
    pub pages: VecDeque<String>,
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

impl Offers {
    fn of(problem: &Problem, result: Option<&ProblemResult>) -> Self {
        let config = Suite::without_cases(&problem.name).unwrap_or_default().config;
        let verdict = result.map(|it| it.lead.verdict);
        let makes_inputs = config.input_format.is_some() || problem.has(Role::Stress);
        Self {
            has_failed: verdict.is_some_and(Verdict::is_failure),
            remedy: result.and_then(|it| it.lead.failures().next()?.remedy.clone()),
            lacks_description: !makes_inputs,
            lacks_interactor: problem.lacks_interactor(&config),
            can_attack: makes_inputs
                && verdict == Some(Verdict::Accepted)
                && config.score.is_none(),
            pages: VecDeque::new(),
        }
    }
}

impl Performer<'_> {
    pub fn perform(&self, task: Task, names: &[String], cancel: &Cancel) -> Outcome {
        if !task.is_quiet() {
            ui::clear_screen();
        }
        let mut read = BTreeSet::new();
        let engine = match task {
            Task::Search => Engine::in_background(self.workspace, cancel),
            _ => Engine::new(self.workspace, cancel, ui::status),
        };
        let result = engine.and_then(|engine| {
            let result = self.run(&engine, task, names);
            read = engine.builder.files_read();
            result
        });
        ui::clear_status();
        let offers = result.unwrap_or_else(|error| {
            // `s` will tell what is wrong.
            let is_worth_telling = !cancel.is_set() && !task.is_quiet();
            is_worth_telling
                .then(|| ui::error(error))
                .map(|()| Offers { has_failed: true, ..Offers::default() })
        });
        Outcome { offers, read }
    }

    fn run(&self, engine: &Engine, task: Task, names: &[String]) -> Result<Option<Offers>> {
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
            (Task::Submit(checks), [problem]) => self.submit(engine, problem, checks).map(Some),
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
            [problem] => Offers::of(problem, played.reports.first()),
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
    ) -> Result<submission::Review> {
        submission::review(
            engine,
            problem,
            &Options { solution: self.args.solution.clone(), judge: None, checks },
        )
    }

    fn attack(&self, engine: &Engine, problem: &Problem, checks: Checks) -> Result<Option<Offers>> {
        let review = self.review(engine, problem, checks)?;
        engine.cancel.check()?;
        let found = match &review.attacked {
            Attacked::Failed(found) => found,
            Attacked::Survived(survival) if !survival.possible.is_empty() => {
                ui::clear_screen();
                ui::print("the test cases pass, but a generated input may fail");
                survival.possible.iter().for_each(|possible| ui::print(&possible.words));
                return Ok(Some(Offers::of(problem, None)));
            }
            _ => return Ok(None),
        };
        ui::clear_screen();
        ui::print(format!("the test cases pass, but {}", found.headline()));
        ui::print(found.in_words(&review.plan, None, free_rows() - 1));
        Ok(Some(Offers {
            has_failed: true,
            remedy: found.result.remedy.clone(),
            ..Offers::default()
        }))
    }

    fn submit(&self, engine: &Engine, problem: &Problem, checks: Checks) -> Result<Offers> {
        let review = self.review(engine, problem, checks)?;
        let offers = Offers::of(problem, review.result.as_ref());
        let has_failed = submit::hand_over(engine, review)? != 0;
        Ok(Offers { has_failed, can_attack: false, ..offers })
    }

    fn stress(&self, engine: &Engine, problem: &Problem) -> Result<Offers> {
        let config = Suite::without_cases(&problem.name)?.config;
        let has_jury = config.programs().next().is_some()
            || [Role::Checker, Role::Interactor].into_iter().any(|it| problem.has(it));
        if !problem.has(Role::Stress) && (!has_jury || config.input_format.is_none()) {
            let file =
                if has_jury { KitFile::Generator } else { add_kit::missing_for_stress(problem)? };
            return self.create_and_open(problem, file);
        }
        let args = Stress { solution: self.args.solution.clone(), ..Stress::default() };
        let has_failed = stress::run(engine, problem, &args, free_rows())? != 0;
        Ok(Offers { has_failed, ..Offers::of(problem, None) })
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
        if let Some(editor) = self.editor {
            programs::open_in(editor, &self.workspace.root.join(path));
        }
        Ok(Offers::of(problem, None))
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
            Self::Judge | Self::JudgeInFull | Self::Search | Self::Submit(Checks::Nothing) => {
                OwnChanges::None
            }
            Self::Attack | Self::Submit(_) => OwnChanges::Cases,
            Self::Stress | Self::AddJuror => OwnChanges::Helpers,
        }
    }

    /// It leaves the screen as it is, unless it finds something.
    pub fn is_quiet(self) -> bool {
        matches!(self, Self::Attack | Self::Search)
    }

    pub fn is_judging(self) -> bool {
        matches!(self, Self::Judge | Self::JudgeInFull)
    }
}
