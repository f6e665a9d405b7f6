//! Sentences about the kinds of query.

use super::tokens::{Token, has};
use super::wording::ORDINALS;
use crate::claim::Claim;

const FRAME: &str = "query type and or";

/// Takes away a start or an end such as "in queries of the first type", and returns the kinds.
pub fn take_kinds(tokens: &mut Vec<Token>) -> Vec<String> {
    let belongs = |it: &&Token| it.is_among(FRAME) || labels(it).is_some();
    let start = 0..tokens.iter().take_while(belongs).count();
    let length = tokens.iter().rev().take_while(belongs).count();
    // In "at most 5 in a query of type 1", the first number is no kind.
    let query = tokens[tokens.len() - length..].iter().position(|it| it.is_among("query type"));
    let end = query.map_or(0..0, |at| tokens.len() - length + at..tokens.len());
    let names_kinds =
        |part: &[Token]| has(part, "query") && !part.iter().all(|it| it.is_among(FRAME));
    let Some(part) = [start, end].into_iter().find(|it| names_kinds(&tokens[it.clone()])) else {
        return Vec::new();
    };
    tokens.drain(part).filter_map(|it| labels(&it)).flatten().collect()
}

fn labels(token: &Token) -> Option<Vec<String>> {
    match token {
        Token::Word(word) => {
            ORDINALS.iter().position(|it| it == word).map(|at| vec![(at + 1).to_string()])
        }
        Token::Text(text) => text
            .split(',')
            .map(|it| it.trim().parse::<u8>().ok().map(|it| it.to_string()))
            .collect(),
    }
}

/// "There is at least one query of type 2", or "each query is of type 1 or 2".
pub fn about_kinds(tokens: &[Token]) -> Option<Vec<Claim>> {
    let is_count = |at: usize| {
        tokens[at].text() == Some("1") && tokens.get(at + 1).is_some_and(|it| it.is("pieces"))
    };
    let is_quantity = |it: &Token| it.is_among("occurs contains at-least one pieces or-more is");
    let others = (0..tokens.len()).filter(|&at| !is_quantity(&tokens[at]) && !is_count(at));
    let mut rest = Vec::from_iter(others.map(|at| tokens[at].clone()));
    let kinds = take_kinds(&mut rest);
    let says = |words| has(tokens, words);
    let is_at_least = if says("one pieces") {
        says("at-least or-more")
    } else {
        says("occurs contains") && !says("at-least")
    };
    match &kinds[..] {
        [kind] if is_at_least && rest.is_empty() => Some(vec![Claim::HasKind(kind.clone())]),
        // The picture of the input has said that already.
        _ if says("query")
            && says("type")
            && !tokens.iter().any(|it| is_quantity(it) && !it.is("is")) =>
        {
            rest.iter().all(|it| it.is_among(FRAME)).then(Vec::new)
        }
        _ => None,
    }
}
