//! Enters the constraints into a layout. One is kept only if the statement's samples still fit, and
//! inputs can still be made.

use crate::claim::Sentence;
use crate::layout::Layout;
use crate::page::Page;
use crate::reason::{Read, Reason};
use crate::task;
use gavel_input::description::Description;
use gavel_input::description::outline::{Domain, FieldId, Outline};
use gavel_text as text;

/// For a name whose bounds were not understood: the first of these that the samples fit.
const GUESSES: &str = "a:1..9 b:0..9 c:1..100 d:0..1000 e:0..1e9 f:-1e18..1e18 \
                       g:[a-z]{1..99} h:[A-Z]{1..99} j:[!-~]{1..999}";
const LONGEST_QUOTE: usize = 200;

pub struct Constraint {
    pub text: String,
    pub sentences: Read<Vec<Sentence>>,
}

/// A line of the description that starts with `unread:`.
pub struct Unread {
    pub text: String,
    pub reason: Reason,
}

pub struct Described {
    /// Without its unread lines.
    pub outline: Outline,
    pub unread: Vec<Unread>,
}

pub struct Reader<'a> {
    pub page: &'a Page,
    /// With no bounds yet.
    pub bare: Layout,
    pub constraints: Vec<Constraint>,
}

impl Reader<'_> {
    pub fn describe(mut self) -> Read<Described> {
        let sentences = self.constraints.iter().flat_map(|it| it.sentences.iter().flatten());
        sentences.for_each(|it| self.bare.learn_types(it));
        self.drop_misread();
        let whole = self.described()?;
        let Err(obstacle) = whole.make_input() else { return Ok(whole) };
        for at in (0..self.constraints.len()).rev() {
            let sentences =
                std::mem::replace(&mut self.constraints[at].sentences, Err(obstacle.clone()));
            let costs_only_itself = |it: &Described| it.unread.len() == whole.unread.len() + 1;
            if sentences.is_ok()
                && let Ok(without) = self.described()
                && costs_only_itself(&without)
                && without.make_input().is_ok()
            {
                return Ok(without);
            }
            self.constraints[at].sentences = sentences;
        }
        Ok(whole)
    }

    /// Marks as unread what the notation cannot say, and what the samples contradict.
    fn drop_misread(&mut self) {
        let mut layout = self.bare.clone();
        for constraint in &mut self.constraints {
            let mut next = layout.clone();
            match constraint.enter(&mut next).and_then(|()| next.fit(&self.page.samples)) {
                Ok(()) => layout = next,
                Err(reason) => constraint.sentences = Err(reason),
            }
        }
    }

    fn described(&self) -> Read<Described> {
        let (mut layout, mut unread) = (self.bare.clone(), Vec::new());
        for constraint in &self.constraints {
            if let Err(reason) = constraint.enter(&mut layout) {
                unread.push(Unread { text: text::clip(&constraint.text, LONGEST_QUOTE), reason });
            }
        }
        task::complete(&mut layout, self.page);
        let guessed =
            Vec::from_iter(layout.ids().filter_map(|id| self.guess_bounds(&mut layout, id)));
        if !guessed.is_empty() {
            let text =
                format!("the bounds of {} are a guess from the samples", text::list(guessed));
            unread.push(Unread { text, reason: Reason::NoBounds });
        }
        Ok(Described { outline: layout.finished()?, unread })
    }

    /// Returns the field's name if it got a guess.
    fn guess_bounds(&self, layout: &mut Layout, id: FieldId) -> Option<String> {
        if self.page.samples.is_empty() || layout.is_bounded(id) {
            return None;
        }
        let with_guess = |guess: Option<Domain>| {
            let mut guessed = layout.clone();
            guessed.outline.fields[id].domain = guess;
            guessed.fit(&self.page.samples).ok().map(|()| guessed)
        };
        let guesses = Description::parse(GUESSES).expect("they are in the notation").outline.fields;
        *layout = guesses.into_iter().map(|it| it.domain).find_map(with_guess)?;
        Some(layout.field(id).name.clone())
    }
}

impl Constraint {
    fn enter(&self, layout: &mut Layout) -> Read {
        self.sentences.as_ref().map_err(Reason::clone)?.iter().try_for_each(|it| layout.enter(it))
    }
}

impl Described {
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
