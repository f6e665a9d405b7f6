//! Reads a sentence that describes lines, such as "each of the next `m` lines has two integers `u` and `v`".

use super::item::{Item, Names};
use super::kinds::{self, Format};
use super::pattern::occurs;
use super::phrases::NEXT_LINES;
use super::pieces::{Piece, Sentence, has, without};
use super::remarks::is_restricting;
use super::rows;
use super::vocabulary::{
    CASE_VERBS, FORMAT_WORDS, LATER_ORDINALS, LINE, LINES, NO_FORMAT_STARTS, Noun, ORDINALS,
    PROMISES, RESTRICTIONS, TESTS_OR_ROWS, VERBS,
};
use crate::columns::Column;
use crate::math::term::Term;

/// What one sentence adds to the format.
#[derive(Clone, Default)]
pub struct Step {
    /// It announces so many rows.
    pub rows: Option<Term>,
    pub place: Place,
    /// The words before its items.
    pub head: Vec<Piece>,
    pub items: Vec<Item>,
    pub revision: Option<Revision>,
}

/// What a step does to the line before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Revision {
    /// That line gave only a count of values, or the number of a kind.
    Replaces,
    /// As in "the `i`-th of them is `a_i`".
    Names,
}

#[derive(Clone, Default, PartialEq)]
pub enum Place {
    /// Each of the rows that were announced, or else the next line.
    #[default]
    Any,
    FirstLine,
    /// The second line, or a later one.
    LaterLine,
    NextLine,
    /// It names no line, and may go on with the last one.
    Following,
    /// One of several kinds of row.
    Kind,
}

/// What the sentences so far have said.
#[derive(Default)]
pub struct Stepper {
    names: Names,
    /// Rows were announced, and no line or only kinds of line have been given for them.
    awaits_rows: bool,
    /// The last line of a row may be no more than the number that tells its kind.
    may_be_tag: bool,
    /// The last line has values without a name.
    lacks_names: bool,
    /// How many those are, if the text gave a number.
    unnamed_values: Option<i64>,
    /// The last sentence gave this count of lines, and no line.
    lines_of_a_test: Option<Term>,
    /// That of the last kind of row, which "otherwise" is the opposite of.
    last_label: Option<u8>,
    /// The paragraph is about the rows that start with one of these.
    labels: Vec<String>,
}

impl Stepper {
    /// Empty unless the sentence describes the format.
    pub fn steps(&mut self, sentence: &Sentence) -> Vec<Step> {
        let case = kinds::case(&sentence.pieces)
            .or_else(|| kinds::other_case(&sentence.pieces, self.last_label?));
        if sentence.starts_paragraph || case.is_some() {
            self.labels = case.as_ref().map(|it| it.labels.clone()).unwrap_or_default();
        }
        if !self.labels.is_empty()
            && (self.awaits_rows || self.may_be_tag)
            && kinds::formats(sentence).is_empty()
        {
            return self.steps_of_case(case.map_or(&sentence.pieces, |it| it.rest));
        }
        let pieces = &sentence.pieces[..];
        let mut steps = Vec::from_iter(self.step(pieces));
        if self.awaits_rows || steps.iter().any(|it| it.rows.is_some()) {
            let formats = kinds::formats(sentence);
            if let Some(step) = steps.first_mut().filter(|_| !formats.is_empty()) {
                step.items.clear();
                step.head
                    .truncate(pieces.iter().take_while(|it| kinds::format(it).is_none()).count());
            }
            steps.extend(formats.into_iter().map(|Format { columns, tail }| Step {
                place: if columns[0].is_literal { Place::Kind } else { Place::Any },
                items: vec![Item::of(columns, tail)],
                ..Step::default()
            }));
        }
        steps.iter().for_each(|it| self.note(it));
        self.lines_of_a_test = rows::lines_of_a_test(pieces).filter(|_| steps.is_empty());
        steps
    }

    fn note(&mut self, step: &Step) {
        let is_row = self.awaits_rows || step.rows.is_some();
        let only = step.items.first().filter(|_| step.items.len() == 1);
        self.awaits_rows = is_row && (step.items.is_empty() || step.place == Place::Kind);
        self.may_be_tag =
            is_row && only.is_some_and(|it| it.noun == Noun::Number && it.columns.len() < 2);
        self.lacks_names = only.is_some_and(|it| it.columns.is_empty());
        let is_plain =
            |it: &&Item| !is_restricting(&[&it.lead[..], &it.tail].concat(), RESTRICTIONS);
        self.unnamed_values = only
            .filter(|it| self.lacks_names && is_plain(it))
            .and_then(|it| it.quantity.as_ref()?.integer());
        if step.place != Place::Kind {
            step.items.iter().for_each(|it| self.names.add(&it.columns));
        }
    }

    /// From the rest of "if `t = 1`, two integers `l` and `r` follow".
    fn steps_of_case(&mut self, pieces: &[Piece]) -> Vec<Step> {
        let start = (0..pieces.len()).find(|&at| self.names.starts_item(&pieces[at..]));
        let items = self.items(&pieces[start.unwrap_or(pieces.len())..], &[]);
        if !items.first().is_some_and(|it| self.names.has_new(it)) || !has(pieces, CASE_VERBS) {
            return Vec::new();
        }
        let mut revision = std::mem::take(&mut self.may_be_tag).then_some(Revision::Replaces);
        self.awaits_rows = true;
        self.last_label = self.labels.last().and_then(|it| it.parse().ok());
        let kind = |name: String| {
            let label = Item::of(vec![Column { name, is_literal: true, ..Column::default() }], &[]);
            let items = [&[label], &items[..]].concat();
            Step { place: Place::Kind, items, revision: revision.take(), ..Step::default() }
        };
        std::mem::take(&mut self.labels).into_iter().map(kind).collect()
    }

    /// Up to the first vague one. In "the next lines contain the words", each line has a word.
    fn items(&self, pieces: &[Piece], head: &[Piece]) -> Vec<Item> {
        let are_rows = self.awaits_rows || has(head, LINES);
        let is_exact = |it: &Item| !it.is_vague() || it.noun == Noun::String && are_rows;
        self.names.clone().items(pieces, head).into_iter().take_while(is_exact).collect()
    }

    fn step(&self, pieces: &[Piece]) -> Option<Step> {
        let start = (0..pieces.len()).find(|&at| self.starts_items(pieces, at));
        let (head, rest) = pieces.split_at(start.unwrap_or(pieces.len()));
        let mut items = self.items(rest, head);
        let head = if items.is_empty() { pieces } else { head };
        let has_new_names = items.iter().any(|it| self.names.has_new(it));
        let counted = rows::counted(head, &self.names, self.awaits_rows);
        if has_new_names && counted.is_none() && self.names_last_line(head, &items) {
            let revision = Some(Revision::Replaces);
            return Some(Step { head: head.to_vec(), items, revision, ..Step::default() });
        }
        let fills_rows = self.awaits_rows && occurs("in/on each line/row", rest).is_some();
        let is_of_format =
            says_follow(rest) || fills_rows || self.introduces_items(head, has_new_names);
        if !is_of_format || pieces[0].is(NO_FORMAT_STARTS) || has(head, PROMISES) {
            return None;
        }
        if !has_new_names && !self.gives_line(head, &items) {
            items.clear();
        }
        let rows = counted.or_else(|| self.implied_rows(head, &mut items));
        let mut step =
            Step { rows, place: place(head), head: head.to_vec(), items, revision: None };
        // Without rows to fill, "the `i`-th" is part of the last line.
        if has(head, "i-th") && step.rows.is_none() && !self.awaits_rows && step.place == Place::Any
        {
            let is_one_value = matches!(&step.items[..], [only] if only.is_one_value());
            step.revision = Some(if is_one_value { Revision::Names } else { Revision::Replaces });
            return (self.lacks_names && has_new_names).then_some(step);
        }
        (step.rows.is_some() || !step.items.is_empty()).then_some(step)
    }

    /// For a sentence that does not count its rows.
    fn implied_rows(&self, head: &[Piece], items: &mut [Item]) -> Option<Term> {
        let are_alike = !self.awaits_rows && !items.is_empty() && rows::are_alike(head, items);
        let of_test = rows::lines_of_a_test(head).or(self.lines_of_a_test.clone());
        rows::take_from_item(items).or_else(|| rows::listed(head)).or(of_test.filter(|_| are_alike))
    }

    fn starts_items(&self, pieces: &[Piece], at: usize) -> bool {
        // As in "the first line of each array contains".
        let mut words = pieces[at..].iter().take(3).take_while(|it| it.word().is_some());
        let is_subject = has(&pieces[..at], LINE)
            && !has(&pieces[..at], "contains")
            && words.any(|it| it.is("contains"));
        // As in "One integer `n`."
        let is_whole_input = self.names.are_none() && at == 0 && pieces[0].is("a an one two three");
        let may_start = has_verb(pieces, at) || is_whole_input && !has(pieces, VERBS);
        may_start && !is_subject && self.names.starts_item(&pieces[at..])
    }

    /// As "it is given by `u` and `v`" does after "each line has two integers".
    fn names_last_line(&self, head: &[Piece], items: &[Item]) -> bool {
        let names = items.iter().map(|it| it.columns.len()).sum::<usize>();
        self.unnamed_values == Some(names as i64) && place(head) == Place::Any
    }

    fn introduces_items(&self, head: &[Piece], has_new_names: bool) -> bool {
        let is_of_row = self.awaits_rows && (has(head, "each every i-th") || has_new_names);
        let names_values =
            has(head, "contains") || self.names.are_none() || self.lacks_names && has(head, "i-th");
        has(head, FORMAT_WORDS)
            || head.first().is_some_and(|it| it.is("each"))
            || is_of_row
            || has_new_names && names_values
    }

    /// For items with no new name. Otherwise the sentence only speaks of values that have come.
    fn gives_line(&self, head: &[Piece], items: &[Item]) -> bool {
        let has_place = has(head, LINE) || has(head, LINES) || has(head, "then next followed");
        let are_unnamed = items.iter().all(|it| it.columns.is_empty());
        has_place || self.awaits_rows || are_unnamed && has(head, "input test testcase case")
    }
}

/// As in "`n` integers follow".
fn says_follow(from_item: &[Piece]) -> bool {
    from_item.iter().take_while(|it| !it.is_mark("—")).any(|it| it.is("follow follows"))
}

/// Items may start at this place.
fn has_verb(pieces: &[Piece], at: usize) -> bool {
    let (before, after) = pieces.split_at(at);
    let are_values = !has(after, LINES) && !has(pieces, TESTS_OR_ROWS);
    before.iter().any(|it| it.is(VERBS) || it.is_mark(":—")) || says_follow(after) && are_values
}

fn place(head: &[Piece]) -> Place {
    // The word may be left out, as in "the second one contains".
    let after_ordinal =
        || head.iter().position(|it| it.is("first") || it.is(LATER_ORDINALS)).map(|at| at + 1);
    let line = head.iter().position(|it| it.is(LINE));
    let Some(line) = line.or_else(|| after_ordinal().filter(|_| !has(head, LINES))) else {
        let goes_on = !has(head, LINES) && has(head, "then followed next");
        return if goes_on { Place::Following } else { Place::Any };
    };
    match &head[..line] {
        [.., last] if last.is("each every such") => Place::Any,
        before if has(before, "i-th") => Place::Any,
        before if has(before, "first") => Place::FirstLine,
        before if has(before, LATER_ORDINALS) => Place::LaterLine,
        before if has(before, ORDINALS) && !has(head, "each") => Place::NextLine,
        _ => Place::Any,
    }
}

/// Each line that a sentence describes gets a sentence of its own.
pub fn by_lines(sentence: Sentence) -> Vec<Sentence> {
    let pieces = &sentence.pieces;
    let starts_line = |&at: &usize| {
        let rest = without(&pieces[at + 1..pieces.len().min(at + 6)], "the");
        let is_link = pieces[at].is_mark(",;") || pieces[at].is("and while");
        let is_row = matches!(&rest[..], [each, line, ..] if each.is("each i-th") && line.is(LINE));
        is_link && NEXT_LINES.iter().any(|it| occurs(it, &rest) == Some(0))
            || pieces[at].is_mark(":") && is_row
    };
    let cuts = Vec::from_iter((1..pieces.len()).filter(starts_line));
    let starts = [0].into_iter().chain(cuts.iter().map(|at| at + 1));
    let parts = starts.zip(cuts.iter().copied().chain([pieces.len()]));
    let part = |(start, end): (usize, usize)| Sentence {
        pieces: pieces[start..end].to_vec(),
        starts_paragraph: sentence.starts_paragraph && start == 0,
    };
    parts.filter(|(start, end)| start < end).map(part).collect()
}
