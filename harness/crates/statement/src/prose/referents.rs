//! Finds the names that words such as "the string", "it" or "a wall" stand for.

use super::item::Item;
use super::legend::Legend;
use super::pattern::occurs;
use super::pieces::{Piece, has, without};
use super::vocabulary::{Noun, RESTRICTIONS};
use crate::columns::Column;
use crate::layout::Layout;
use gavel_input::description::outline::FieldId;

const STRING_NOUNS: &str = "string strings word words pattern patterns";
const LIST_NOUNS: &str = "array sequence elements numbers integers values element";
const PRONOUNS: &str = "it they them";
const SUBJECT_ENDS: &str =
    "is are will can consist consists contain contains does do doesn't has have form forms belongs";
/// A subject with one of these is not the values themselves, or only some of them.
const NOT_ALL_VALUES: &str = "answer sum total length first second last if when there other remaining \
    border borders boundary diagonal corner corners top bottom leftmost rightmost topmost";

#[derive(Clone, Default)]
pub struct Referents {
    /// The names of the last item.
    pub last: Option<String>,
    /// The names of all strings so far.
    pub strings: Option<String>,
    pub list: Option<String>,
    pub legend: Legend,
    /// The words that describe `list`.
    gloss: Vec<Piece>,
    /// A sentence about "the letters" may come before their string.
    first_string: Option<String>,
    /// The names of all single numbers.
    numbers: Vec<String>,
}

/// A sentence whose subject is only words.
pub struct Unnamed<'a> {
    pub subject: &'a [Piece],
    /// From its verb on.
    pub predicate: &'a [Piece],
}

impl Referents {
    pub fn new(layout: &Layout, legend: Legend) -> Self {
        let name = |id: FieldId| layout.written_name(id).to_owned();
        let is_number = |&id: &FieldId| {
            !layout.is_word(id) && !layout.is_list(id) && layout.field(id).domain.is_none()
        };
        Self {
            legend,
            first_string: layout.ids().find(|&it| layout.is_word(it)).map(name),
            numbers: layout.ids().filter(is_number).map(name).collect(),
            ..Self::default()
        }
    }

    /// `fields` is empty where the layout is the user's.
    pub fn refer_to(&mut self, item: &Item, fields: &[FieldId], layout: &Layout) {
        let names = match fields {
            [] => Vec::from_iter(item.columns.iter().map(Column::name_in_row)),
            _ => fields.iter().map(|&it| layout.written_name(it).to_owned()).collect(),
        };
        self.last = (!names.is_empty()).then(|| names.join(", "));
        if matches!(item.noun, Noun::String | Noun::Letter) {
            let all = self.strings.iter().chain(&self.last).cloned();
            self.strings = Some(Vec::from_iter(all).join(", "));
        } else if matches!(fields, [only] if layout.rank(*only) > 0) {
            self.list = self.last.clone();
            self.gloss =
                without(&item.tail, "the").into_iter().filter(|it| it.word().is_some()).collect();
        }
    }

    pub fn is_number(&self, name: &str) -> bool {
        self.numbers.iter().any(|it| it == name)
    }

    /// With a name in the place of "the string", "the array" or "it".
    pub fn with_names(&self, pieces: &[Piece]) -> Vec<Piece> {
        let verb = pieces.iter().position(|it| it.is(SUBJECT_ENDS)).unwrap_or(pieces.len());
        let subject = &pieces[..verb];
        let is_named = |it: &Piece| {
            it.term().is_some_and(|it| it.contains(char::is_alphabetic)) || it.is_relation()
        };
        let is_definite = |at: usize| {
            at == 0 || subject[at - 1].is("the all each these this given both of every")
        };
        let name_at = |at: usize| match &subject[at] {
            piece if piece.is(PRONOUNS) => self.last.as_ref(),
            _ if !is_definite(at) => None,
            piece if piece.is(STRING_NOUNS) => self.strings.as_ref(),
            piece if piece.is(LIST_NOUNS) && !has(subject, STRING_NOUNS) => self.list.as_ref(),
            _ => None,
        };
        let mut named = pieces.to_vec();
        // "The number of elements" is none of the elements.
        let is_count = occurs("total/the number of", subject).is_some();
        if !is_count
            && !subject.iter().any(is_named)
            && let Some((at, name)) = (0..verb).find_map(|at| Some((at, name_at(at)?)))
        {
            named[at] = Piece::Math(name.clone());
        }
        named
    }

    /// What "each square" means in "each square is `.` or `#`".
    pub fn owner_of_choices(&self, subject: &[Piece]) -> Option<&String> {
        let is_ahead = self.strings.is_none() && has(subject, "letters characters");
        if is_ahead { self.first_string.as_ref() } else { self.last.as_ref() }
    }

    /// "All prices" is the last list, if that was called "the prices".
    pub fn list_called(&self, subject: &[Piece]) -> Option<&String> {
        let [all, noun, ..] = &without(subject, "the given these")[..] else { return None };
        let is_its_noun = self.gloss.iter().take(2).any(|it| it.singular() == noun.singular());
        let is_meant = all.is("all each every") && is_its_noun && !noun.is("of");
        self.list.as_ref().filter(|_| is_meant && self.list == self.last)
    }
}

impl<'a> Unnamed<'a> {
    pub fn of(pieces: &'a [Piece]) -> Option<Self> {
        let (subject, predicate) =
            pieces.split_at(pieces.iter().position(|it| it.is(SUBJECT_ENDS))?);
        let is_plain =
            |it: &Piece| it.word().is_some() && !it.is(RESTRICTIONS) && !it.is(NOT_ALL_VALUES);
        subject.iter().all(is_plain).then_some(Self { subject, predicate })
    }

    pub fn named(&self, name: &str) -> Vec<Piece> {
        [&[Piece::Math(name.to_owned())], self.predicate].concat()
    }
}
