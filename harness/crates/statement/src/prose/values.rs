//! Reads what a sentence about the format says of the values: its adjectives, its brackets, and the
//! words that describe each item.

use super::item::{Item, quantity};
use super::pattern::occurs;
use super::phrases::STORY_OPENINGS;
use super::pieces::{Piece, Written, has, without, words};
use super::referents::Referents;
use super::remarks::is_restricting;
use super::steps::{Place, Step};
use super::structure::Fields;
use super::vocabulary::{
    ADJECTIVES, COMPARISONS, DISTINCT, FORMAT_WORDS, GLOSS_WORDS, Noun, PARENTS, PROMISES,
    RESTRICTIONS, RESTRICTIONS_OF_ONE, VERBS,
};
use crate::claim::{Claim, Constraint, Graph};
use crate::layout::Layout;
use crate::math::formula::Formula;
use crate::math::term::{Relation, Term};
use crate::reason::Reason;
use gavel_input::description::outline::FieldId;

/// In the words before the items, these speak of lines, and not of values.
const OF_LINES: &str = "only exactly not empty no";
/// After these, the words still say what the values are.
const PREDICATE_WORDS: &str = "consisting containing each that which";
/// In a gloss these may be about something else, so they are only tried on the samples.
const HINTS: &str = "permutation binary";

/// Reads the words around one item.
struct ItemReader<'a> {
    noun: Noun,
    /// The words that say something of such an item.
    restrictions: &'a str,
    referents: &'a Referents,
}

/// `fields` has those of each item, unless the layout is the user's.
pub fn constraints(
    step: &Step,
    fields: &[Fields],
    layout: &Layout,
    referents: &mut Referents,
) -> Vec<Constraint> {
    let mut constraints = of_head(step, referents);
    let fields_of = |at: usize| fields.get(at).map_or(&[][..], Vec::as_slice);
    // The fields that share one noun, so far.
    let mut group = Vec::new();
    for (at, item) in step.items.iter().enumerate() {
        let own = fields_of(at);
        referents.refer_to(item, own, layout);
        let has_list = own.iter().any(|&it| layout.is_list(it));
        if step.items.len() > 1 && !has_list {
            referents.list = None;
        }
        let is_single = |&id: &FieldId| layout.rank(id) == 0 && !layout.is_word(id);
        let restrictions = match step.place {
            Place::Kind => PROMISES,
            _ if own.iter().all(is_single) => RESTRICTIONS_OF_ONE,
            _ => RESTRICTIONS,
        };
        group.retain(|_| item.continues_names);
        group.extend(own);
        let names = Vec::from_iter(group.iter().map(|&it| layout.written_name(it).to_owned()));
        referents.meanings.add(&names, item);
        // In "strings `s` and `t` of length `n`", the words are about both.
        if item.continues_names && step.items[at - 1].tail.is_empty() && !names.is_empty() {
            referents.last = Some(names.join(", "));
        }
        let reader = ItemReader { noun: item.noun, restrictions, referents };
        let is_continued = step.items.get(at + 1).is_some_and(|it| it.continues_names);
        let mut adjectives = own_adjectives(item).to_vec();
        if occurs("decimal point/places", &item.tail).is_some() {
            adjectives = without(&adjectives, "real decimal");
        }
        let mut said = Vec::new();
        if has(&adjectives, DISTINCT) && !has_list && (group.len() > 1 || is_continued) {
            said.push(all_differ(&group, layout, reader.quoted(&adjectives)));
            adjectives = without(&adjectives, DISTINCT);
        }
        said.extend(reader.of_adjectives(&adjectives, &item.tail));
        if own.iter().any(|&it| layout.facts[it].is_string) {
            said.extend(reader.of_free_length(item));
        }
        said.extend(reader.of_asides(&item.tail));
        if step.place != Place::Kind || has(&item.tail, PROMISES) {
            said.extend(reader.of_tail(&without_asides(&item.tail)));
        }
        said.extend(of_parents(item, own, layout));
        for sentence in said.iter_mut().flat_map(|it| it.sentences.iter_mut().flatten()) {
            sentence.block = own.first().map(|&it| layout.field(it).block);
        }
        constraints.extend(said);
    }
    constraints
}

fn of_head(step: &Step, referents: &Referents) -> Vec<Constraint> {
    let head = without(&step.head, OF_LINES);
    let reader = ItemReader { noun: Noun::Number, restrictions: RESTRICTIONS, referents };
    let mut constraints = reader.of_asides(&head);
    let outside = without_asides(&head);
    let restrictions = if step.items.is_empty() {
        "distinct sorted disjoint non-overlapping non-intersecting"
    } else {
        RESTRICTIONS
    };
    if is_restricting(&outside, restrictions) {
        constraints.push(Constraint::stated(Written(&step.head), referents.read(&step.head)));
    }
    // As in "`n` consecutive integers". A known adjective is part of its item.
    if let ([.., count, unknown @ Piece::Word(word)], [first, ..]) =
        (&step.head[..], &step.items[..])
        && (count.is("a an") || quantity(count).is_some())
        && ![VERBS, FORMAT_WORDS].iter().any(|it| unknown.is(it))
        && !first.lead.is_empty()
    {
        let text = format!("{word} {}", Written(&first.lead));
        constraints.push(Constraint::stated(text, Err(Reason::UnknownWords(word.clone()))));
    }
    constraints
}

/// In "two distinct nodes `a` and `b`", the values of one line differ from each other.
fn all_differ(fields: &[FieldId], layout: &Layout, text: String) -> Constraint {
    let name = |id: FieldId| vec![Term::index(layout.written_name(id))];
    let pairs = (0..fields.len()).flat_map(|at| (0..at).map(move |earlier| (earlier, at)));
    let differ = |(one, other): (usize, usize)| {
        Claim::from(Formula::of(vec![name(fields[one]), name(fields[other])], Relation::Unequal))
            .into()
    };
    Constraint::stated(text, Ok(pairs.map(differ).collect()))
}

/// Parents make a tree only if each comes before its child.
fn of_parents(item: &Item, fields: &[FieldId], layout: &Layout) -> Option<Constraint> {
    let is_of_many = fields.iter().any(|&it| layout.rank(it) > 0);
    let sentences = match fields {
        [_] if !item.continues_names => Ok(vec![Claim::Graph(Graph::TREE).into()]),
        _ => Err(Reason::NoNotation("which end of an edge is the parent")),
    };
    (is_of_many && has(&item.tail, PARENTS) && !has(&item.tail, "common"))
        .then(|| Constraint::stated(Written(&item.tail), sentences))
}

fn without_asides(pieces: &[Piece]) -> Vec<Piece> {
    pieces.iter().filter(|it| it.aside().is_none()).cloned().collect()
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

/// Those after "of" belong to another noun, as in "the number of distinct colors".
fn own_adjectives(item: &Item) -> &[Piece] {
    let mut parts = item.lead.split(|it| it.is("of"));
    match item.noun {
        Noun::Number => parts.find(|it| !has(it, "pair")).unwrap_or_default(),
        _ => &item.lead,
    }
}

impl ItemReader<'_> {
    fn quoted(&self, pieces: &[Piece]) -> String {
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

    fn of_adjectives(&self, adjectives: &[Piece], tail: &[Piece]) -> Vec<Constraint> {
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
    fn of_free_length(&self, item: &Item) -> Option<Constraint> {
        let is_letters = item.noun == Noun::Letter;
        let spelled_out = item.columns.first().filter(|it| item.is_spelled_out(it) || is_letters);
        let last_index = spelled_out.and_then(|it| it.ends.as_ref()).map(|(_, last)| last);
        let length = last_index.or(item.quantity.as_ref().filter(|_| is_letters))?.letter()?;
        let said = [words("string of length"), vec![Piece::Math(length.to_owned())]].concat();
        Some(self.stated(&item.lead, &said))
    }

    fn of_asides(&self, pieces: &[Piece]) -> Vec<Constraint> {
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
    fn of_tail(&self, tail: &[Piece]) -> Vec<Constraint> {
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
