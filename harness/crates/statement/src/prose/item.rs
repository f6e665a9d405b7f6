//! Finds the items in a sentence about the format, such as "`n` distinct integers `a_1, …, a_n`".

use super::pieces::{Piece, has};
use super::vocabulary::{
    ADJECTIVES, EMPTY_ADJECTIVES, GLOSS_WORDS, LINE, NOUNS, NUMBERS, Noun, RESTRICTIONS, VERBS,
};
use crate::columns::{self, Column};
use crate::math::formula::RELATION_SIGNS;
use crate::math::term::{INDEX_LETTERS, Term};
use std::collections::HashSet;

#[derive(Clone)]
pub struct Item {
    pub noun: Noun,
    pub quantity: Option<Term>,
    /// Empty if it has no name.
    pub columns: Vec<Column>,
    /// The words up to its names, and those after them.
    pub lead: Vec<Piece>,
    pub tail: Vec<Piece>,
    /// It has no noun of its own, as the `m` of "integers `n` and `m`".
    pub continues_names: bool,
}

/// The names that the input has so far. A new name starts an item, and a known one is a size.
#[derive(Clone, Default)]
pub struct Names(HashSet<String>);

impl Item {
    pub fn of(columns: Vec<Column>, tail: &[Piece]) -> Self {
        let (lead, tail) = (Vec::new(), tail.to_vec());
        Self { noun: Noun::Number, quantity: None, columns, lead, tail, continues_names: false }
    }

    pub fn is_one_value(&self) -> bool {
        self.quantity.is_none() && matches!(&self.columns[..], [only] if only.ends.is_none())
    }

    /// As in "the elements of the array", it says neither which values nor how many.
    pub fn is_vague(&self) -> bool {
        self.columns.is_empty() && self.quantity.is_none() && self.has_plural_noun()
    }

    /// As in "a string `s_1 s_2 … s_n`".
    pub fn is_spelled_out(&self, column: &Column) -> bool {
        let is_one_string = column.is_joined || !self.has_plural_noun() && !self.lead.is_empty();
        self.noun == Noun::String && column.ends.is_some() && is_one_string
    }

    fn has_plural_noun(&self) -> bool {
        let mut nouns = self.lead.iter().filter(|it| noun(it).is_some());
        // As in "a string of digits".
        let is_one_string = nouns.clone().next().is_some_and(|it| it.is("string word"));
        !is_one_string && nouns.any(Piece::is_plural)
    }

    /// As in "the spell `s` — a string of length `n`", or "a sequence of `n` characters".
    fn take_late_noun(&mut self) {
        let is_before_gloss = |it: &&Piece| noun(it).is_some() || is_adjective(it);
        let late = self.tail.iter().skip(1).take_while(is_before_gloss).count();
        let is_string = self.tail.get(late).and_then(noun) == Some(Noun::String);
        let lacks_noun = self.lead.iter().all(|it| noun(it).is_none());
        if is_string && lacks_noun && self.tail[0].is_mark("—,:") {
            self.noun = Noun::String;
            self.lead.extend(self.tail.drain(..=late).skip(1));
        }
        if self.noun == Noun::Array && has(&self.tail, "characters letters") {
            self.noun = Noun::String;
        }
    }
}

impl Names {
    pub fn add(&mut self, columns: &[Column]) {
        self.0.extend(columns.iter().map(Column::name_in_row));
    }

    pub fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_new(&self, item: &Item) -> bool {
        item.columns.iter().any(|it| !self.0.contains(&it.name_in_row()))
    }

    /// All of its names have been given, in either letter case, or are indices or products of those.
    pub fn knows(&self, term: &Term) -> bool {
        let is_known =
            |name: &str| name == "i" || self.0.iter().any(|it| it.eq_ignore_ascii_case(name));
        term.parts().iter().all(|part| match part {
            Term::Name(name, indices) => {
                let whole =
                    Column { name: name.clone(), indices: indices.clone(), ..Column::default() };
                is_known(&whole.name_in_row()) || name.chars().all(|it| is_known(&it.to_string()))
            }
            _ => true,
        })
    }

    pub fn starts_item(&self, pieces: &[Piece]) -> bool {
        let is_before_noun = |it: &&Piece| {
            is_adjective(it) && noun(it).is_none() || quantity(it).is_some() || it.is("pair")
        };
        let reaches_noun = match &pieces[pieces.iter().take_while(is_before_noun).count()..] {
            [of, next, ..] if of.is("of") => has(&pieces[..2], "pair") && noun(next).is_some(),
            rest => rest.first().and_then(noun).is_some(),
        };
        let is_count =
            pieces.get(1).is_some_and(|it| it.is(LINE) || it.is_plural() && !it.is(VERBS));
        reaches_noun || self.new_columns(&pieces[0]).is_some() && !is_count
    }

    /// `pieces` start with an item, and `head` is all before them.
    pub fn items(mut self, mut pieces: &[Piece], head: &[Piece]) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        while !pieces.is_empty() {
            let (mut item, rest) = self.item(pieces, items.last());
            // As in "the length of the array `n`".
            if item.noun == Noun::Array && items.is_empty() && has(head, "length size number") {
                item.noun = Noun::Number;
            }
            self.add(&item.columns);
            let end = (0..rest.len()).find(|&at| self.joins_next_item(&item, rest, at));
            let (tail, after) = rest.split_at(end.unwrap_or(rest.len()));
            (item.tail, pieces) = (tail.to_vec(), after.get(1..).unwrap_or_default());
            self.take_late_names(&mut item);
            item.take_late_noun();
            // In "two integers `n` and `m`", the count is that of the names.
            if let Some(before) = items.last_mut().filter(|_| item.continues_names) {
                before.quantity.take_if(|it| it.integer().is_some());
            }
            items.push(item);
        }
        items
    }

    /// `None` unless it is a list of names, none of which the input has yet.
    fn new_columns(&self, piece: &Piece) -> Option<Vec<Column>> {
        let is_new = |it: &Column| {
            !self.0.contains(&it.name_in_row()) && !INDEX_LETTERS.contains(&&*it.name)
        };
        names(piece).filter(|all| all.iter().all(is_new))
    }

    /// Up to its names, and the pieces after those. `before` is the item before it in the sentence.
    fn item<'a>(&self, pieces: &'a [Piece], before: Option<&Item>) -> (Item, &'a [Piece]) {
        let (mut item, mut own_noun) = (Item::of(Vec::new(), &[]), None);
        let mut rest = pieces;
        while let [piece, after @ ..] = rest {
            let follows_noun = item.lead.last().is_none_or(|last| {
                noun(last).is_some() || last.is_mark(":,") && own_noun.is_some()
            });
            let named = self.new_columns(piece).or_else(|| names(piece).filter(|_| follows_noun));
            if let Some(count) = count_of_values(piece, after.first()) {
                item.quantity = Some(count);
            } else if let Some(columns) = named {
                (item.columns, rest) = (columns, after);
                break;
            } else if let Some(next) = noun(piece) {
                // In "an array of `n` integers", the later noun is the one that is counted.
                let is_counted = item.quantity.is_some()
                    && (next == Noun::Letter || own_noun == Some(Noun::Array));
                own_noun = own_noun.filter(|_| !is_counted).or(Some(next));
            } else if own_noun.is_some() && ends_lead(piece, after.first()) {
                break;
            }
            item.lead.push(piece.clone());
            rest = after;
        }
        item.noun = own_noun.unwrap_or(Noun::Number);
        // In "integers `n` (…) and `m` (…)", the noun is that of the names before.
        if let Some(before) = before.filter(|_| item.lead.is_empty()) {
            item.lead = before.lead.iter().filter(|it| is_adjective(it)).cloned().collect();
            (item.noun, item.continues_names) = (before.noun, true);
        }
        (item, rest)
    }

    /// Whether the piece at this place of an item's tail joins a further item to it.
    fn joins_next_item(&self, item: &Item, tail: &[Piece], at: usize) -> bool {
        let (before, [link, rest @ ..]) = tail.split_at(at) else { return false };
        let says_followed = link.is("by") && has(before, "followed") || link.is("then");
        let Some(first) = rest.first() else { return false };
        if !says_followed && !link.is("and") && !link.is_mark(",;") {
            return false;
        }
        let is_right_after =
            before.iter().all(|it| it.aside().is_some() || it.is_mark(",") || it.is("and"));
        let second_is = |test: fn(&Piece) -> bool| rest.get(1).is_some_and(test);
        let is_name =
            names(first).is_some() && !second_is(|it| noun(it).is_some() || is_adjective(it));
        if is_name && !item.columns.is_empty() {
            // As in "`c_i`, `c_i` — the colour".
            let is_own =
                |it: &Column| item.columns.iter().any(|own| own.name_in_row() == it.name_in_row());
            if names(first).is_some_and(|all| all.iter().any(is_own)) {
                return false;
            }
            let is_explained = second_is(|it| it.is("is are denotes represents being"));
            let is_introduced = second_is(|it| it.aside().is_some() || it.is_mark("—"))
                && self.new_columns(first).is_some();
            let may_be_letter = has(before, "consisting characters letters");
            return is_right_after && !is_explained || is_introduced && !may_be_letter;
        }
        let is_lead =
            |it: &&Piece| noun(it).is_none() && (is_adjective(it) || quantity(it).is_some());
        let (lead, from_noun) = rest.split_at(rest.iter().take_while(is_lead).count());
        let has_new_name = from_noun.get(1).and_then(|it| self.new_columns(it)).is_some();
        let is_named = has_new_name && (is_right_after || !first.is("the"));
        let is_counted = says_followed && lead.iter().any(|it| quantity(it).is_some());
        from_noun.first().and_then(noun).is_some() && (is_named || is_counted)
            || is_right_after
                && !item.columns.is_empty()
                && link.is("and")
                && self.is_called_name(rest)
    }

    /// As "its weight `w`" is.
    fn is_called_name(&self, pieces: &[Piece]) -> bool {
        let words = pieces
            .iter()
            .take(5)
            .take_while(|it| it.word().is_some() && (it.is("of") || !it.is(VERBS)))
            .count();
        pieces.get(words).and_then(|it| self.new_columns(it)).is_some()
    }

    /// As in "two integers — the length `n` and the count `m`".
    fn take_late_names(&mut self, item: &mut Item) {
        let wanted = item.quantity.as_ref().and_then(Term::integer).unwrap_or(1) as usize;
        if let (Some(Piece::Math(bounds)), []) = (item.tail.first(), &item.columns[..]) {
            // As in "two integers `1 ≤ l ≤ r ≤ n`".
            let places = bounds.split(RELATION_SIGNS).map(|it| Piece::Math(it.trim().to_owned()));
            let columns = Vec::from_iter(places.filter_map(|it| self.new_columns(&it)).flatten());
            item.columns = if columns.len() == wanted { columns } else { Vec::new() };
            self.add(&item.columns);
        }
        for (at, piece) in item.tail.iter().enumerate() {
            if item.columns.len() >= wanted || item.columns.iter().any(|it| it.ends.is_some()) {
                break;
            }
            let is_length =
                item.noun != Noun::Number && at > 0 && item.tail[at - 1].is("length size");
            let is_count = item.tail.get(at + 1).and_then(noun).is_some();
            if let Some(columns) = self.new_columns(piece).filter(|_| !is_length && !is_count) {
                self.add(&columns);
                item.columns.extend(columns);
            }
        }
    }
}

fn count_of_values(piece: &Piece, next: Option<&Piece>) -> Option<Term> {
    let is_before_noun = next
        .is_some_and(|it| noun(it).is_some() || is_adjective(it) && !it.is("a an the separated"));
    if piece.is("pair") {
        Some(Term::number(2))
    } else {
        quantity(piece).filter(|_| is_before_noun)
    }
}

/// Whether no name follows the noun that came before this piece.
fn ends_lead(piece: &Piece, next: Option<&Piece>) -> bool {
    match piece {
        Piece::Aside(_) | Piece::Symbol(_) => true,
        // As in "characters `0` or `1`".
        Piece::Math(_) => piece.is_relation() || next.is_some_and(|it| it.is("or")),
        Piece::Mark(_) => !next.is_some_and(|it| it.term().is_some() || quantity(it).is_some()),
        _ if piece.is("of") => next.is_some_and(|it| it.is("length size")),
        _ if piece.is(RESTRICTIONS) => !is_adjective(piece) && noun(piece).is_none(),
        Piece::Word(_) => piece.is(GLOSS_WORDS) || piece.is("from between with"),
    }
}

fn names(piece: &Piece) -> Option<Vec<Column>> {
    match piece {
        // As in `s = s_1 s_2 … s_n`.
        Piece::Math(text) if text.contains('…') && piece.is_relation() => {
            columns::of_list(text.split_once('=')?.1.trim())
        }
        _ => columns::of_list(piece.term()?),
    }
}

pub fn noun(piece: &Piece) -> Option<Noun> {
    NOUNS.iter().find(|(_, words)| piece.is(words)).map(|(noun, _)| *noun)
}

fn is_adjective(piece: &Piece) -> bool {
    piece.is(EMPTY_ADJECTIVES) || ADJECTIVES.iter().any(|(words, _)| piece.is(words))
}

pub fn quantity(piece: &Piece) -> Option<Term> {
    let in_words = NUMBERS.iter().position(|it| piece.is(it)).map(Term::number);
    in_words.or_else(|| {
        Term::parse(piece.term().filter(|it| !it.contains('…'))?).filter(|it| !it.is_tuple())
    })
}
