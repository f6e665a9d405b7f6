//! Finds the names that words such as "the string", "it" or "a wall" stand for.

use super::item::Item;
use super::legend::Legend;
use super::meanings::Meanings;
use super::pattern::occurs;
use super::pieces::{Piece, has, without, words};
use super::vocabulary::{Noun, RESTRICTIONS};
use crate::columns::Column;
use crate::layout::Layout;
use gavel_input::description::outline::FieldId;

const STRING_NOUNS: &str = "string strings word words pattern patterns";
const LIST_NOUNS: &str = "array sequence elements numbers integers values element";
const PRONOUNS: &str = "it its they them";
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
    pub meanings: Meanings,
    /// A sentence about "the letters" may come before their string.
    first_string: Option<String>,
    /// All that the input has.
    names: Vec<String>,
}

/// A sentence whose subject is only words, or words and then a name.
pub struct Unnamed<'a> {
    pub subject: &'a [Piece],
    /// From its verb on.
    pub predicate: &'a [Piece],
}

impl Referents {
    pub fn new(layout: &Layout, legend: Legend) -> Self {
        let name = |id: FieldId| layout.written_name(id).to_owned();
        Self {
            legend,
            first_string: layout.ids().find(|&it| layout.is_word(it)).map(name),
            names: layout.ids().filter(|&it| layout.field(it).domain.is_none()).map(name).collect(),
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
        }
    }

    pub fn is_name(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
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
        let owner = if is_ahead { &self.first_string } else { &self.last };
        owner.as_ref().filter(|_| subject.iter().all(|it| it.word().is_some()))
    }

    /// "All prices" are the values that were called so. In "the prices `a_i`", the words say nothing.
    pub fn name_of(&self, subject: &[Piece]) -> Option<String> {
        match &without(subject, "the given these all each every of")[..] {
            [.., Piece::Math(name)] if !has(subject, "of") => Some(name.clone()),
            [noun] | [noun, _] if noun.word().is_some() => self.meanings.called(noun).cloned(),
            _ => None,
        }
    }

    /// With "the sum of `n`" for "the total number of towns".
    pub fn with_sums(&self, pieces: &[Piece]) -> Vec<Piece> {
        let pieces = &without(pieces, "the all");
        let replaced = |at: usize, name: &String| {
            [&pieces[..at], &words("sum of"), &[Piece::Math(name.clone())], &pieces[at + 4..]]
                .concat()
        };
        let count = occurs("total number/amount of _", pieces)
            .and_then(|at| Some(replaced(at, self.meanings.count_of(&pieces[at + 3])?)));
        let size = occurs("total length/size of arrays/lists/sequences/sets/permutations", pieces)
            .and_then(|at| Some(replaced(at, self.meanings.length()?)));
        let sizes = occurs("of lengths/sizes of arrays/lists/sequences/sets/permutations", pieces)
            .and_then(|at| Some(replaced(at, self.meanings.length()?)));
        count.or(size).or(sizes).unwrap_or_else(|| pieces.clone())
    }
}

impl<'a> Unnamed<'a> {
    pub fn of(pieces: &'a [Piece]) -> Option<Self> {
        let (subject, predicate) =
            pieces.split_at(pieces.iter().position(|it| it.is(SUBJECT_ENDS))?);
        let is_plain =
            |it: &Piece| it.word().is_some() && !it.is(RESTRICTIONS) && !it.is(NOT_ALL_VALUES);
        let nouns = subject
            .split_last()
            .filter(|(last, _)| last.term().is_some())
            .map_or(subject, |(_, nouns)| nouns);
        nouns.iter().all(is_plain).then_some(Self { subject, predicate })
    }

    pub fn named(&self, name: &str) -> Vec<Piece> {
        [&[Piece::Math(name.to_owned())], self.predicate].concat()
    }
}
