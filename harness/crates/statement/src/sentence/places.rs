//! Sentences about a graph, or about points. Their words may come in any order.

use super::tokens::{Token, has};
use crate::claim::{Claim, Graph};
use gavel_input::description::outline::{Connection, Direction};

const GRAPH_WORDS: &str = "graph tree acyclic simple connected reachable no loops repeats no-repeats place \
                           is and or occurs contains between to pieces";
const POINT_WORDS: &str = "point place is pieces occurs distinct equal no";

/// As the `G` of "the graph G", or the numbers in "from town 1" and "any 2 towns".
fn is_name(token: &Token) -> bool {
    token.text().is_some_and(|it| it.split(',').all(|it| it.trim().len() == 1))
}

pub fn graph(tokens: &[Token]) -> Option<Vec<Claim>> {
    let has = |word| has(tokens, word);
    let lacks = |word| has(word) && has("no");
    let graph = Graph {
        connection: match has("connected reachable") {
            _ if has("tree") => Connection::Tree,
            true => Connection::Connected,
            false => Connection::Any,
        },
        direction: if has("acyclic") && !has("tree") {
            Direction::Acyclic
        } else {
            Direction::Undirected
        },
        has_no_loops: has("simple acyclic") || lacks("loops"),
        has_no_repeats: has("simple") || lacks("repeats") || has("no-repeats"),
    };
    let is_edge = |it: &Token| {
        has("graph") && it.relation().is_none() && it.text().is_some_and(|it| it.starts_with('('))
    };
    let is_known =
        |it: &Token| it.is_among(GRAPH_WORDS) || it.is("maybe") || is_name(it) || is_edge(it);
    // "A has no duplicates" is about a list.
    let names_edges = has("graph loops place occurs") || !tokens.iter().any(is_name);
    let says_something =
        graph.connection != Connection::Any || graph.has_no_loops || graph.has_no_repeats;
    let denies_more = has("no") && !has("loops") && !has("repeats");
    if !tokens.iter().all(is_known) {
        return None;
    }
    if has("maybe") {
        // Beside a claim, it is not clear what may be.
        let has_claim = has("no") || says_something && has("and");
        return (!has_claim).then(Vec::new);
    }
    (says_something && !denies_more && (names_edges || !has("repeats")))
        .then(|| vec![Claim::Graph(graph)])
}

pub fn points(tokens: &[Token]) -> Option<Vec<Claim>> {
    let has = |word| has(tokens, word);
    let differ =
        if has("distinct") { !has("no") && !has("equal") } else { has("no") && has("equal") };
    // "Points 1 and 2" and "A, B" are not all points.
    let is_count =
        |(at, token): (usize, &Token)| at == 0 && token.text().is_some_and(|it| it.len() == 1);
    let is_known = |it: (usize, &Token)| it.1.is_among(POINT_WORDS) || is_count(it);
    (has("point") && differ && tokens.iter().enumerate().all(is_known))
        .then(|| vec![Claim::DistinctPoints])
}
