//! Enters the constraints into a layout. One is kept only if the statement's samples still fit, and
//! inputs can still be made.

use crate::claim::Constraint;
use crate::guess;
use crate::layout::Layout;
use crate::page::samples::Sample;
use crate::reason::{Read, Reason};
use gavel_input::description::Description;
use gavel_input::description::outline::Outline;
use gavel_text as text;

const LONGEST_QUOTE: usize = 200;

/// A line of the description that starts with `unread:`.
pub struct Unread {
    pub text: String,
    pub reason: Reason,
}

pub struct Reading {
    /// Without its unread lines.
    outline: Outline,
    pub unread: Vec<Unread>,
    /// What was taken where the statement is silent.
    pub note: Option<String>,
}

pub struct Reader<'a> {
    pub samples: &'a [Sample],
    /// With no bounds yet.
    pub bare: Layout,
    pub constraints: Vec<Constraint>,
}

impl Reader<'_> {
    pub fn describe(mut self) -> Read<Reading> {
        let stated = self.constraints.iter().filter(|it| !it.is_hint);
        stated
            .flat_map(|it| it.sentences.iter().flatten())
            .for_each(|it| self.bare.learn_types(it));
        self.drop_misread();
        let whole = self.reading()?;
        let Err(obstacle) = whole.make_input() else { return Ok(whole) };
        for at in (0..self.constraints.len()).rev() {
            let sentences =
                std::mem::replace(&mut self.constraints[at].sentences, Err(obstacle.clone()));
            // A hint that the samples bear out is most likely true, so it must not vanish.
            let was_hint = std::mem::take(&mut self.constraints[at].is_hint);
            let costs_only_itself = |it: &Reading| it.unread.len() == whole.unread.len() + 1;
            if sentences.as_ref().is_ok_and(|it| !it.is_empty())
                && let Ok(without) = self.reading()
                && costs_only_itself(&without)
                && without.make_input().is_ok()
            {
                return Ok(without);
            }
            (self.constraints[at].sentences, self.constraints[at].is_hint) = (sentences, was_hint);
        }
        Err(obstacle)
    }

    /// Marks as unread what the notation cannot say, and what the samples contradict.
    fn drop_misread(&mut self) {
        let (mut layout, samples) = (self.bare.clone(), self.samples);
        let (hints, mut open): (Vec<_>, Vec<_>) =
            self.constraints.drain(..).partition(|it| it.is_hint);
        // One may need what a later one says, so it gets a second try, and a third after the hints.
        for _ in 0..2 {
            let is_settled = |it: &mut Constraint| {
                !it.says_something() || enter_if_fits(it, &mut layout, samples).is_ok()
            };
            self.constraints.extend(open.extract_if(.., is_settled));
        }
        let hints = hints.into_iter().filter(|_| !samples.is_empty());
        for mut constraint in hints.chain(open) {
            if let Err(reason) = enter_if_fits(&constraint, &mut layout, samples) {
                constraint.sentences = Err(reason);
            }
            self.constraints.push(constraint);
        }
    }

    fn reading(&self) -> Read<Reading> {
        let (mut layout, mut unread) = (self.bare.clone(), Vec::new());
        for constraint in &self.constraints {
            let text = text::clip(&constraint.text, LONGEST_QUOTE);
            if let Err(reason) = enter(constraint, &mut layout)
                && !constraint.is_hint
                && unread.iter().all(|it: &Unread| it.text != text)
            {
                unread.push(Unread { text, reason });
            }
        }
        let note = guess::complete_sizes(&mut layout, self.samples);
        let guessed = Vec::from_iter(
            layout.ids().filter_map(|id| guess::bounds(&mut layout, id, self.samples)),
        );
        if !guessed.is_empty() {
            let text =
                format!("the bounds of {} are a guess from the samples", text::list(guessed));
            unread.push(Unread { text, reason: Reason::NoBounds });
        }
        Ok(Reading { outline: layout.finished()?, unread, note })
    }
}

fn enter_if_fits(constraint: &Constraint, layout: &mut Layout, samples: &[Sample]) -> Read {
    let mut next = layout.clone();
    enter(constraint, &mut next)?;
    next.fit(samples)?;
    guess::fit_completed(&next, samples).map(|()| *layout = next)
}

fn enter(constraint: &Constraint, layout: &mut Layout) -> Read {
    constraint.sentences.as_ref().map_err(Reason::clone)?.iter().try_for_each(|it| layout.enter(it))
}

impl Reading {
    /// The description, in the notation.
    pub fn text(&self) -> String {
        let unread = self.unread.iter().map(|it| it.text.clone()).collect();
        Outline { unread, ..self.outline.clone() }.to_string()
    }

    fn make_input(&self) -> Read {
        let description =
            Description::parse(&self.text()).map_err(|it| Reason::Refused(it.message))?;
        description.with_example().map(drop).map_err(|it| Reason::NoInput(it.to_string()))
    }
}

pub fn unread_count(reading: &Read<Reading>) -> usize {
    reading.as_ref().map_or(usize::MAX, |it| it.unread.len())
}
