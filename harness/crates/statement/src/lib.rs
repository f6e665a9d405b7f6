//! Reads a problem's statement, and writes the description of its input. It gets text and returns
//! text, and must not know files or the workspace.
//!
//! `page` finds the sections. `format` makes a `layout` from the picture of the input. `sentence`
//! reads each constraint with the tables of `wording`, helped by `subject`, `counting`, `places` and
//! `queries`. `claims` enters it into the layout, `task` adds what only the task says, and
//! `notation` writes it out. A constraint is kept only if the statement's samples still fit, and inputs
//! can still be made. Every other one is listed as unread.

mod allowance;
mod claims;
mod counting;
mod existing;
mod format;
mod formula;
mod html;
mod katex;
mod layout;
mod names;
mod notation;
mod page;
mod phrase;
mod places;
mod queries;
mod relations;
mod sentence;
mod signs;
mod spelling;
mod subject;
mod task;
mod term;
#[cfg(test)]
mod tests;
mod tokens;
mod wording;

use anyhow::{Context, Result, ensure};
use format::Joined;
use gavel_input::description::Description;
use gavel_text as text;
use gavel_text::compare::Allowance;
use layout::Layout;
use page::Page;
use sentence::Sentence;

pub(crate) const LONGEST_BYTES: usize = 1 << 20;
const MOST_CONSTRAINTS: usize = 60;
/// For a name whose bounds were not understood: the first of these that the samples fit.
const GUESSES: [&str; 9] = [
    "1..9",
    "0..9",
    "1..100",
    "0..1000",
    "0..1e9",
    "-1e18..1e18",
    "[a-z]{1..99}",
    "[A-Z]{1..99}",
    "[!-~]{1..999}",
];

pub struct Reading {
    pub description: String,
    pub allows: Option<Allowance>,
    unread: usize,
}

/// One line of the constraints.
struct Constraint {
    text: String,
    /// `None` if it is unread.
    sentences: Option<Vec<Sentence>>,
}

struct Reader<'a> {
    page: &'a Page,
    /// With no bounds yet.
    bare: Layout,
    constraints: Vec<Constraint>,
}

/// `current` is used where the text has only constraints.
pub fn read(text: &str, current: Option<&Description>) -> Result<Reading> {
    ensure!(
        text.len() <= LONGEST_BYTES,
        "the statement is longer than the limit of 1 MiB; give only the problem's own text"
    );
    let readings = page::pages(text).into_iter().map(|page| read_page(&page, current));
    let best = readings.min_by_key(|it| it.as_ref().map_or(usize::MAX, |it| it.unread));
    best.context("the statement is empty")?
}

fn read_page(page: &Page, current: Option<&Description>) -> Result<Reading> {
    let drawn = [Joined::AsDrawn, Joined::None, Joined::Rows, Joined::All].map(|joined| {
        format::read(&page.input, page.samples.first().map_or("", String::as_str), joined)
    });
    let drawn = drawn.into_iter().flatten().find(|layout| fits_samples(layout, page));
    let bare = drawn.or_else(|| existing::layout(current?)).context(
        "the format of the input was not understood, or the text has none; write the format without bounds, as in `describe 'n; a[n]'`, and then give the constraints to `describe --statement` again",
    )?;
    let bare = Layout { is_directed: task::is_directed(page), ..bare };
    let mut reader = Reader { page, bare, constraints: constraints(&page.constraints)? };
    let description = reader.describe();
    let unread = description.matches("\nunread:").count();
    Ok(Reading { description, allows: allowance::of(page), unread })
}

fn constraints(section: &str) -> Result<Vec<Constraint>> {
    let without_bullet = |line: &str| {
        let line = line.trim();
        ["- ", "* ", "• ", "・"]
            .iter()
            .find_map(|it| line.strip_prefix(it))
            .unwrap_or(line)
            .trim()
            .to_owned()
    };
    let lines = Vec::from_iter(
        section.lines().map(without_bullet).filter(|it| it.contains(char::is_alphanumeric)),
    );
    ensure!(
        lines.len() <= MOST_CONSTRAINTS,
        "there are more than {MOST_CONSTRAINTS} lines of constraints; give only the problem's own text"
    );
    Ok(lines
        .into_iter()
        .map(|text| Constraint { sentences: sentence::read(&text), text })
        .collect())
}

fn fits_samples(layout: &Layout, page: &Page) -> bool {
    let parsed = Description::parse(&layout.description());
    parsed.is_ok_and(|description| {
        page.samples.iter().all(|it| description.check(it.as_bytes()).is_ok())
    })
}

impl Reader<'_> {
    fn describe(&mut self) -> String {
        self.constraints
            .iter()
            .flat_map(|it| it.sentences.iter().flatten())
            .for_each(|it| self.bare.learn_types(it));
        self.drop_misread();
        let can_make_inputs =
            |text: &str| Description::parse(text).is_ok_and(|it| it.with_example().is_ok());
        let whole = self.text();
        if can_make_inputs(&whole) {
            return whole;
        }
        for at in (0..self.constraints.len()).rev() {
            let Some(sentences) = self.constraints[at].sentences.take() else { continue };
            let without = self.text();
            if without.matches("\nunread:").count() == whole.matches("\nunread:").count() + 1
                && can_make_inputs(&without)
            {
                return without;
            }
            self.constraints[at].sentences = Some(sentences);
        }
        whole
    }

    /// Marks as unread what the notation cannot say, and what the samples contradict.
    fn drop_misread(&mut self) {
        let mut layout = self.bare.clone();
        for constraint in &mut self.constraints {
            let mut next = layout.clone();
            let is_entered =
                constraint.sentences.iter().flatten().try_for_each(|it| next.enter(it)).is_some();
            if is_entered && fits_samples(&next, self.page) {
                layout = next;
            } else {
                constraint.sentences = None;
            }
        }
    }

    fn text(&self) -> String {
        let (mut layout, mut unread) = (self.bare.clone(), Vec::new());
        for Constraint { text, sentences } in &self.constraints {
            if sentences
                .as_ref()
                .and_then(|all| all.iter().try_for_each(|it| layout.enter(it)))
                .is_none()
            {
                unread.push(text::clip(signs::normalise(text).trim(), 200));
            }
        }
        task::complete(&mut layout, self.page);
        let guessed = self.guess_bounds(&mut layout);
        if !guessed.is_empty() {
            unread.push(format!(
                "the bounds of {} are a guess from the samples",
                text::list(guessed)
            ));
        }
        layout.description()
            + &unread.iter().flat_map(|line| ["\nunread: ", line]).collect::<String>()
    }

    /// Returns the names that got a guess.
    fn guess_bounds(&self, layout: &mut Layout) -> Vec<String> {
        let mut guessed = Vec::new();
        for id in 0..layout.fields.len() {
            if self.page.samples.is_empty() || layout.is_bounded(id) {
                continue;
            }
            let fits = |guess: &&'static str| {
                let mut with_guess = layout.clone();
                with_guess.fields[id].guess = Some(guess);
                fits_samples(&with_guess, self.page)
            };
            layout.fields[id].guess = GUESSES.into_iter().find(fits);
            guessed.extend(layout.fields[id].guess.map(|_| layout.fields[id].name.clone()));
        }
        guessed
    }
}
