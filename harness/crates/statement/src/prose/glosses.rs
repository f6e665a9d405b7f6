//! Reads the words around one item: its adjectives, its brackets, and what follows its names.

use super::item::Item;
use super::pattern::occurs;
use super::phrases::STORY_OPENINGS;
use super::pieces::{Piece, Written, has, without, words};
use super::referents::Referents;
use super::remarks::is_restricting;
use super::vocabulary::{ADJECTIVES, COMPARISONS, GLOSS_WORDS, Noun, RESTRICTIONS};
use crate::claim::Constraint;

/// After these, the words still say what the values are.
const PREDICATE_WORDS: &str = "consisting containing each that which";
/// In a gloss these may be about something else, so they are only tried on the samples.
const HINTS: &str = "permutation binary";

pub struct ItemReader<'a> {
    pub noun: Noun,
    /// The words that say something of such an item.
    pub restrictions: &'a str,
    pub referents: &'a Referents,
}

impl ItemReader<'_> {
    pub fn quoted(&self, pieces: &[Piece]) -> String {
        match &self.referents.last {
            Some(names) if !pieces.iter().any(Piece::is_relation) => {
                format!("{names}: {}", Written(pieces))
            }
            _ => Written(pieces).to_string(),
        }
    }

    fn stated(&self, quote: &[Piece], predicate: &[Piece]) -> Constraint {
        Constraint::stated(self.quoted(quote), self.referents.read_predicate(predicate))
    }

    fn hint(&self, predicate: &str) -> Option<Constraint> {
        self.referents.read_predicate(&words(predicate)).ok().map(Constraint::hint)
    }

    pub fn of_adjectives(&self, adjectives: &[Piece], tail: &[Piece]) -> Vec<Constraint> {
        let said =
            ADJECTIVES.iter().filter(|(all, _)| has(adjectives, all)).map(|(_, it)| words(it));
        let (letters, others): (Vec<_>, Vec<_>) = said.partition(|it| it[0].is("consists"));
        // Bounds are more exact, and authors call numbers positive that may be 0.
        let has_bounds = is_restricting(tail, "");
        let constraint = |said: &Vec<Piece>| Constraint {
            is_hint: has_bounds && has(said, "positive non-negative"),
            ..self.stated(adjectives, said)
        };
        let alphabet = match &letters[..] {
            [] if has(adjectives, "digit digits") => self.hint("consists digits"),
            [] => None,
            _ => Some(self.stated(adjectives, &letters.concat())),
        };
        others.iter().map(constraint).chain(alphabet).collect()
    }

    /// For "a string of `n` characters" or `s_1 s_2 … s_n`, where the input has no `n`.
    pub fn of_free_length(&self, item: &Item) -> Option<Constraint> {
        let is_letters = item.noun == Noun::Letter;
        let spelled_out = item.columns.first().filter(|it| item.is_spelled_out(it) || is_letters);
        let last_index = spelled_out.and_then(|it| it.ends.as_ref()).map(|(_, last)| last);
        let length = last_index.or(item.quantity.as_ref().filter(|_| is_letters))?.letter()?;
        let said = [words("string of length"), vec![Piece::Math(length.to_owned())]].concat();
        Some(self.stated(&item.lead, &said))
    }

    pub fn of_asides(&self, pieces: &[Piece]) -> Vec<Constraint> {
        let is_joined = |last: &Piece, next: &Piece| {
            !(next.is_mark(";") || next.is_mark(",—") && last.is_relation())
        };
        let says_something = |clause: &[Piece]| {
            let lists_choices = has(clause, "or")
                && (has(clause, "is") || clause.iter().any(|it| it.symbol().is_some()));
            is_restricting(clause, self.restrictions)
                || has(clause, "length lowercase either")
                || occurs("is one of", clause).is_some()
                || lists_choices
        };
        let mut constraints = Vec::new();
        for aside in pieces.iter().filter_map(Piece::aside) {
            // Among bounds, each clause that starts with a formula is a constraint too.
            let has_bounds = aside.iter().any(Piece::is_relation);
            for clause in aside.chunk_by(is_joined) {
                let clause = &clause[usize::from(matches!(clause[0], Piece::Mark(_)))..];
                let is_among_bounds = has_bounds && matches!(clause.first(), Some(Piece::Math(_)));
                constraints.extend(
                    (is_among_bounds || says_something(clause))
                        .then(|| self.stated(clause, clause)),
                );
            }
        }
        constraints
    }

    /// Such as "of length `n`, consisting of digits — the code".
    pub fn of_tail(&self, tail: &[Piece]) -> Vec<Constraint> {
        let starts_gloss = |it: &Piece| {
            it.is_mark("—:;") || it.is("all") || it.is(GLOSS_WORDS) && !it.is(PREDICATE_WORDS)
        };
        let tail =
            without(tail.strip_suffix(&[Piece::Mark(',')]).unwrap_or(tail), "follow follows");
        let mut clauses = tail.chunk_by(|_, next| !starts_gloss(next)).peekable();
        let predicate = clauses.next_if(|it| !starts_gloss(&it[0])).unwrap_or_default();
        let glosses = clauses.map(|it| &it[usize::from(it[0].word().is_none())..]);
        self.of_predicate(predicate)
            .into_iter()
            .chain(glosses.flat_map(|it| self.of_gloss(it)))
            .collect()
    }

    fn of_predicate(&self, predicate: &[Piece]) -> Vec<Constraint> {
        if self.is_gloss(predicate) {
            return self.of_gloss(predicate);
        }
        let noun = words(if self.noun == Noun::String { "string" } else { "" });
        // "Containing `n` letters" gives the length, and no count of a letter.
        let gives_length = occurs("containing # characters/letters", predicate) == Some(0);
        let read = |end: usize| {
            let mut said = [&noun[..], &predicate[usize::from(gives_length)..end]].concat();
            if let Some(at) = occurs("string of size", &said) {
                said[at + 2] = Piece::Word("length".into());
            }
            Some((self.referents.read_predicate(&said).ok()?, end))
        };
        // The words after a comma may be a gloss.
        let may_end = |&at: &usize| {
            predicate.get(at).is_none_or(|it| it.is_mark(",") || it.is("that which and in"))
        };
        let Some((sentences, end)) = (1..=predicate.len()).rev().filter(may_end).find_map(read)
        else {
            return self.of_gloss(predicate);
        };
        let understood = Constraint::stated(self.quoted(&predicate[..end]), Ok(sentences));
        [vec![understood], self.of_gloss(&predicate[end..])].concat()
    }

    /// For the words right after an item's names.
    fn is_gloss(&self, words: &[Piece]) -> bool {
        let is_empty = words
            .iter()
            .all(|it| it.is("each and respectively in total per line one") || it.is_mark(","));
        // The layout has that already.
        let is_array_length = self.noun == Noun::Array
            && !is_restricting(words, RESTRICTIONS)
            && !has(words, "zeros zeroes");
        let is_apposition =
            matches!(words, [comma, the, ..] if comma.is_mark(",") && the.is("the"));
        let is_definition = occurs("is/are the", words).is_some_and(|at| at < 3);
        is_empty || is_array_length || is_apposition || is_definition
    }

    /// Words that say what an item means. Mostly they restrict nothing.
    fn of_gloss(&self, gloss: &[Piece]) -> Vec<Constraint> {
        // As in "the heights, given in increasing order".
        if let [before @ .., word, order, last] = &without(gloss, "the a an")[..]
            && word.is("in")
            && last.is("order")
            && let Ok(sentences) = self.referents.read_predicate(&[order.clone(), last.clone()])
        {
            let order = Constraint::stated(self.quoted(gloss), Ok(sentences));
            return [vec![order], self.of_gloss(&without(before, "sorted"))].concat();
        }
        let is_word = matches!(self.noun, Noun::String | Noun::Letter);
        let predicate =
            gloss.iter().position(|it| is_word && it.is("consisting containing consists"));
        if let Some(at @ 1..) = predicate {
            return [self.of_gloss(&gloss[..at]), self.of_predicate(&gloss[at..])].concat();
        }
        let is_hinted = |adjectives: &str| gloss.iter().any(|it| it.is(HINTS) && it.is(adjectives));
        let hints = ADJECTIVES.iter().filter(|(all, _)| is_hinted(all));
        let mut rest = without(gloss, HINTS);
        if tells_story(gloss) {
            rest = without(&rest, COMPARISONS);
        }
        let restricts = is_restricting(&rest, self.restrictions);
        let stated = (restricts || predicate.is_some())
            .then(|| Constraint::stated(self.quoted(gloss), self.referents.read(gloss)));
        hints.filter_map(|(_, said)| self.hint(said)).chain(stated).collect()
    }
}

/// As in "meaning that `u` and `v` cannot meet". Its comparisons are not about the values, unless it
/// has a number.
fn tells_story(gloss: &[Piece]) -> bool {
    let has_number = gloss
        .iter()
        .filter_map(Piece::term)
        .any(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    let is_of_one_row = gloss.first().is_some_and(|it| it.is("the")) && has(gloss, "i-th");
    (is_of_one_row || STORY_OPENINGS.iter().any(|it| occurs(it, gloss) == Some(0))) && !has_number
}
