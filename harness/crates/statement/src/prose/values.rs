//! Collects what a sentence about the format says of the values, item by item.

use super::glosses::ItemReader;
use super::item::{Item, quantity};
use super::pattern::occurs;
use super::pieces::{Piece, Written, has, without};
use super::referents::Referents;
use super::remarks::is_restricting;
use super::steps::{Place, Step};
use super::structure::Fields;
use super::vocabulary::{
    DISTINCT, FORMAT_WORDS, Noun, PARENTS, PROMISES, RESTRICTIONS, RESTRICTIONS_OF_ONE, VERBS,
};
use crate::claim::{Claim, Constraint, Graph};
use crate::layout::Layout;
use crate::math::formula::Formula;
use crate::math::term::{Relation, Term};
use crate::reason::Reason;
use gavel_input::description::outline::FieldId;

/// In the words before the items, these speak of lines, and not of values.
const OF_LINES: &str = "only exactly not empty no";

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
        let restrictions = match step.place {
            Place::Kind => PROMISES,
            _ if own.iter().all(|&it| layout.is_single_number(it)) => RESTRICTIONS_OF_ONE,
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

/// Those after "of" belong to another noun, as in "the number of distinct colors".
fn own_adjectives(item: &Item) -> &[Piece] {
    let mut parts = item.lead.split(|it| it.is("of"));
    match item.noun {
        Noun::Number => parts.find(|it| !has(it, "pair")).unwrap_or_default(),
        _ => &item.lead,
    }
}
