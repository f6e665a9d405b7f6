//! `test --watch` and `listen --watch`.
//!
//! File events only prompt a look. What counts is whether the content changed, which makes it
//! the same whether an editor saves in place or by rename, and whatever else it writes.

mod edits;
mod events;
mod footer;
mod keys;
mod offers;
mod saves;
mod snapshot;
mod task;

use super::receiver::Receiver;
use super::test::with_reports;
use super::warm_up::WarmUp;
use crate::cli::Test;
use crate::prompt::{Reader, Typed};
use crate::submission::Seen;
use anyhow::Result;
use events::Events;
use footer::Footer;
use gavel_judge::results::Remedy;
use gavel_os::{self as os, Cancel, programs, ui};
use gavel_workspace::{Problem, Workspace};
use keys::Action;
use offers::Offers;
use saves::Saves;
use snapshot::Snapshot;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::thread;
use task::{Performer, Task};

const JUDGE: Action = Action::Perform(Task::Judge);
/// What an edit has printed stays on the screen.
const ATTACK: Action = Action::Perform(Task::Attack);
/// For the footer and the cursor.
const SPARE_ROWS: usize = 3;

struct Watch<'a> {
    performer: Performer<'a>,
    events: Events,
    saves: Saves,
    keyboard: Option<Reader>,
    receiver: Option<Receiver<'a>>,
    warm_up: &'a WarmUp,
    /// The problems to judge. When following, the one that was saved last.
    names: Vec<String>,
    /// The one of them that was saved last, which a key applies to.
    current: Option<String>,
    follows_saves: bool,
    /// Files that builds have read, such as a library elsewhere or an included table.
    learned: BTreeSet<PathBuf>,
    /// The files as they were when the last task began.
    files: Snapshot,
    offers: Offers,
    /// The failures that were shown since the current problem was last judged.
    seen: Seen,
    /// By the problem, the description that was typed last and refused.
    refused: HashMap<String, String>,
    /// Set while it is the last thing on the screen.
    footer: Option<Footer>,
}

/// How many rows a report may take.
pub fn free_rows() -> usize {
    ui::size().map_or(usize::MAX, |(_, rows)| rows.saturating_sub(SPARE_ROWS).max(1))
}

pub fn watch(args: &Test) -> Result<u8> {
    let editor = args.open.as_deref().map(programs::editor_command).transpose()?;
    with_reports(&args.judging, |workspace, junit| {
        let follows_saves = args.names.is_empty() && workspace.current_name().is_none();
        let names = match follows_saves {
            true => Vec::from_iter(workspace.last_saved()?),
            false => super::select(&super::engine(workspace)?, &args.names)?
                .into_iter()
                .map(|it| it.name)
                .collect(),
        };
        WarmUp::beside(workspace, |warm_up| {
            let watch = Watch::new(
                Performer { workspace, args, junit, editor: editor.as_deref() },
                warm_up,
            )?;
            let current = names.first().filter(|_| names.len() == 1).cloned();
            Watch { names, current, follows_saves, ..watch }.run(Some(JUDGE))
        })
    })
}

/// Follows saves, and takes in the problems that `receiver` gets.
pub fn watch_and_receive<'a>(
    workspace: &'a Workspace,
    receiver: Receiver<'a>,
    warm_up: &'a WarmUp,
) -> Result<u8> {
    let (args, editor) = (Test::default(), receiver.editor.clone());
    super::use_jobs(&args.judging.jobs)?;
    let watch = Watch::new(
        Performer { workspace, args: &args, junit: None, editor: editor.as_deref() },
        warm_up,
    )?;
    Watch { receiver: Some(receiver), ..watch }.run(None)
}

impl<'a> Watch<'a> {
    fn new(performer: Performer<'a>, warm_up: &'a WarmUp) -> Result<Self> {
        Ok(Self {
            performer,
            events: Events::new(performer.workspace)?,
            saves: Saves::now()?,
            keyboard: Reader::open(),
            receiver: None,
            warm_up,
            names: Vec::new(),
            current: None,
            follows_saves: true,
            learned: BTreeSet::new(),
            files: Snapshot::take(&[], &BTreeSet::new()),
            offers: Offers::default(),
            seen: Seen::default(),
            refused: HashMap::new(),
            footer: None,
        })
    }

    fn run(mut self, mut next: Option<Action>) -> Result<u8> {
        while !os::interrupted() {
            next = match next {
                Some(Action::Quit) => break,
                Some(Action::Help) => self.show(&keys::help()),
                Some(action) if !self.names.is_empty() => self.act(action),
                _ => self.wait(),
            };
        }
        Ok(0)
    }

    /// Returns what is to follow.
    fn act(&mut self, action: Action) -> Option<Action> {
        let workspace = self.performer.workspace;
        match (action, self.offers.remedy().cloned()) {
            (Action::Perform(task), _) => self.perform(task),
            (Action::ShowAll, _) if self.offers.pages.is_empty() => self.perform(Task::JudgeInFull),
            (Action::ShowAll, _) => self.show_page(),
            (Action::Turn(step), _) => self.turn(step),
            (Action::ApplySetting, Some(Remedy::Settings(settings))) => {
                self.edit(|problem, _| edits::apply(workspace, problem, &settings), JUDGE)
            }
            (Action::AddCase, _) => {
                self.edit(|problem, keyboard| edits::add_case(workspace, problem, keyboard), JUDGE)
            }
            (Action::Describe, _) => {
                let mut refused = std::mem::take(&mut self.refused);
                let next = self.edit(
                    |problem, keyboard| edits::describe(workspace, problem, keyboard, &mut refused),
                    ATTACK,
                );
                self.refused = refused;
                next
            }
            (Action::AcceptOutput, _) => self.accept_output(),
            (Action::AdoptSlowVersion, _) => {
                self.edit(|problem, _| edits::adopt_slow_version(workspace, problem), ATTACK)
            }
            _ => None,
        }
    }

    /// A stray key must not turn WA into AC, so it takes two where the report has not offered it.
    fn accept_output(&mut self) -> Option<Action> {
        let workspace = self.performer.workspace;
        let Some((output, remedy)) =
            self.offers.failure.as_mut().and_then(|it| Some((it.output.clone()?, &mut it.remedy)))
        else {
            return Some(JUDGE);
        };
        if remedy.replace(Remedy::OtherAnswer) == Some(Remedy::OtherAnswer) {
            return self.edit(|problem, _| edits::accept(workspace, problem, &output), JUDGE);
        }
        self.footer.take().into_iter().for_each(Footer::erase);
        ui::note("if several answers are right and this is one, press `o` again");
        None
    }

    fn show(&mut self, text: &str) -> Option<Action> {
        ui::clear_screen();
        ui::print(text);
        self.footer = None;
        None
    }

    fn show_page(&mut self) -> Option<Action> {
        let page =
            Vec::from_iter(self.offers.pages.drain(..free_rows().min(self.offers.pages.len())));
        self.show(&page.join("\n"))
    }

    fn turn(&mut self, step: isize) -> Option<Action> {
        let members = &self.footer.as_ref()?.members;
        let at = members.iter().position(|it| Some(&it.name) == self.current.as_ref())?;
        let name =
            members[(at as isize + step).rem_euclid(members.len() as isize) as usize].name.clone();
        if !self.names.contains(&name) {
            self.names = vec![name.clone()];
        }
        self.current = Some(name);
        Some(JUDGE)
    }

    /// `change` returns whether it changed anything, and then `next` follows.
    fn edit(
        &mut self,
        change: impl FnOnce(&Problem, &mut Reader) -> Result<bool>,
        next: Action,
    ) -> Option<Action> {
        let problem = Problem::inspect(self.current.as_ref()?)?;
        ui::clear_screen();
        // The source may be saved meanwhile.
        (self.footer, self.seen) = (None, Seen::default());
        let has_changed = change(&problem, self.keyboard.as_mut()?).map_err(ui::error).ok()?;
        self.offers = Offers::of(self.performer.workspace, &problem, None);
        Some(if has_changed { next } else { JUDGE })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::take(&self.names, &self.learned)
    }

    /// Returns the action that cut the task short, or else the one that follows from it.
    fn perform(&mut self, task: Task) -> Option<Action> {
        self.files = self.snapshot();
        let names = match &self.current {
            Some(current) if !task.is_judging() => vec![current.clone()],
            _ => self.names.clone(),
        };
        match task.is_quiet() {
            true => self.show_footer(),
            false => self.footer = None,
        }
        if task.is_judging() {
            (self.seen, self.offers.failure) = (Seen::default(), None);
        }
        let (cancel, seen) = (Cancel::default().child(), self.seen.clone());
        let (performer, mut postponed) = (self.performer, None);
        let outcome = thread::scope(|scope| {
            let work = scope.spawn(|| performer.perform(task, &names, seen, &cancel));
            while !work.is_finished() {
                if !self.receive() && task == Task::Search {
                    self.keep_footer();
                }
                match self.next_action(task.outdated_by()) {
                    // It would only do the same work again.
                    Some(next @ Action::Perform(Task::Submit)) if task == Task::Attack => {
                        postponed = Some(next)
                    }
                    Some(next) => {
                        cancel.set();
                        return Err(next);
                    }
                    None => {}
                }
            }
            Ok(work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(next) => return Some(next),
        };
        self.events.also_watch(&outcome.read);
        self.learned.extend(outcome.read);
        self.files.catch_up(self.snapshot(), task.own_changes());
        self.warm_up.request(&names[0]);
        let has_survived = task == Task::Attack && outcome.offers.is_none();
        match (outcome.offers, &mut self.footer) {
            (Some(offers), _) => {
                self.seen.add(offers.seen.clone());
                (self.offers, self.footer) = (offers, None);
            }
            (None, Some(footer)) => footer.redraw(performer.workspace),
            (None, None) => {}
        }
        if !self.offers.pages.is_empty() {
            return self.show_page();
        }
        let can_attack = std::mem::take(&mut self.offers.can_attack);
        let next = can_attack.then_some(Task::Attack).or(has_survived.then_some(Task::Search));
        postponed.or(next.map(Action::Perform))
    }

    fn keep_footer(&mut self) {
        match &mut self.footer {
            Some(footer) => footer.refresh(self.performer.workspace),
            None if self.receiver.as_ref().is_some_and(Receiver::awaits_more) => {}
            None => self.show_footer(),
        }
    }

    fn show_footer(&mut self) {
        let keys = match self.keyboard {
            Some(_) => keys::footer(&self.offers),
            None => "watching for changes; Ctrl-C stops".into(),
        };
        let show = || Footer::show(self.performer.workspace, self.current.as_deref(), keys);
        self.footer.get_or_insert_with(show);
    }

    /// `None` after Ctrl-C.
    fn wait(&mut self) -> Option<Action> {
        while !os::interrupted() {
            if self.receive() {
                continue;
            }
            self.keep_footer();
            if let Some(action) = self.next_action(Snapshot::ne) {
                return Some(action);
            }
        }
        None
    }

    /// Stores a problem that has arrived, and returns whether there was one.
    fn receive(&mut self) -> bool {
        let Some(arrival) = self.receiver.as_mut().and_then(Receiver::take_if_waiting) else {
            return false;
        };
        self.footer = None;
        if let Some(name) = &arrival.name {
            self.saves.has_changed(name);
        }
        // Once the user is at work, only a save turns to another problem.
        if let Some(name) = arrival.name.filter(|_| self.names.is_empty()) {
            self.names = vec![name.clone()];
            self.current = Some(name);
            self.files = self.snapshot();
        }
        true
    }

    /// Waits briefly for a key or a change of the files.
    fn next_action(&mut self, has_changed: fn(&Snapshot, &Snapshot) -> bool) -> Option<Action> {
        if let Some(paths) = self.events.next_burst()
            && (self.follow(&paths) || has_changed(&self.files, &self.snapshot()))
        {
            return Some(JUDGE);
        }
        let Typed::Key(key) = self.keyboard.as_mut()?.next()? else { return None };
        keys::action(key)
    }

    /// Turns to the problem that was saved last among `paths`. True if that is not being judged yet.
    fn follow(&mut self, paths: &[PathBuf]) -> bool {
        // The arrival of a problem is no save.
        let counts = |problem: Problem| {
            problem.manifest.is_ok() && !(self.receiver.is_some() && problem.is_unstarted())
        };
        let saved = self.saves.among(self.performer.workspace, paths);
        let Some(latest) =
            saved.into_iter().find(|name| Problem::inspect(name).is_some_and(counts))
        else {
            return false;
        };
        let is_new = self.follows_saves && !self.names.contains(&latest);
        if is_new {
            self.names = vec![latest.clone()];
        }
        if self.names.contains(&latest) {
            self.current = Some(latest);
        }
        is_new
    }
}
