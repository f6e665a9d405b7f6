//! Sentences on how often a symbol occurs. Their words may come in any order.

use super::tokens::{self, Token, has};
use crate::claim::{Claim, ONLY_STRING};
use crate::math::formula::Formula;
use crate::math::signs::QUOTE;
use crate::math::term::{Function, Relation, Term};

const WORDS: &str = "contains occurs is pieces at-least at-most or-more or-less one and character string cell query";

/// A token, or one item of its text.
#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Word(&'a Token),
    Symbol(&'a str),
    /// A name or an amount. In copied text it may also be a symbol.
    Bare(&'a str),
    /// Such as `A_i = 0`.
    Equation(&'a str, &'a str),
}

pub fn counting(tokens: &[Token]) -> Option<Vec<Claim>> {
    let are_known = tokens.iter().all(|it| it.is_among(WORDS) || it.text().is_some());
    let parts: Vec<Part> = tokens.iter().map(parts).collect::<Option<Vec<_>>>()?.concat();
    if !are_known || !speaks_of_occurring(tokens, &parts) {
        return None;
    }
    let (mut amounts, mut others) = (Vec::new(), Vec::new());
    for (at, &part) in parts.iter().enumerate() {
        match part {
            Part::Word(word) => amounts.extend(word.is("one").then_some("1")),
            Part::Bare(amount) if is_amount(&parts, at) => amounts.push(amount),
            other => others.push(other),
        }
    }
    amounts.dedup();
    let says = |words| has(tokens, words);
    // With two symbols, each must have the same words before it.
    let bounds = tokens.iter().filter(|it| it.is_among("at-least at-most")).count();
    let quantities =
        parts.iter().enumerate().filter(|(at, it)| is_one(it) || is_amount(&parts, *at));
    if (1..quantities.count()).contains(&bounds) {
        return None;
    }
    let (bound, amount) = match (says("at-least or-more"), says("at-most or-less"), &amounts[..]) {
        (_, false, []) => (Bound::AtLeast, "1"),
        (true, false, [amount]) => (Bound::AtLeast, *amount),
        (false, true, [amount]) => (Bound::AtMost, *amount),
        (false, false, [amount]) => (Bound::Exactly, *amount),
        _ => return None,
    };
    let (list, symbols) = list_and_symbols(&parts, &others)?;
    let function = if is_of_each(&parts, list) { Function::CountInEach } else { Function::Count };
    let (list, amount) = (Term::parse(list)?, Term::parse(amount)?);
    let count =
        |symbol: &str| Term::Call(function, vec![list.clone(), Term::Symbol(symbol.into())]);
    Some(symbols.into_iter().map(|it| bound.on(count(it), amount.clone()).into()).collect())
}

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast,
    AtMost,
    Exactly,
}

impl Bound {
    pub fn on(self, count: Term, amount: Term) -> Formula {
        match self {
            Self::AtLeast => Formula::of(vec![vec![amount], vec![count]], Relation::AtMost),
            Self::AtMost => Formula::of(vec![vec![count], vec![amount]], Relation::AtMost),
            Self::Exactly => Formula::of(vec![vec![count], vec![amount]], Relation::Equal),
        }
    }
}

fn parts(token: &Token) -> Option<Vec<Part<'_>>> {
    let Some(text) = token.text() else { return Some(vec![Part::Word(token)]) };
    if token.relation().is_some() {
        let (list, value) = text.split_once('=')?;
        let value = value.trim();
        let is_fixed = value.starts_with(QUOTE) || value.len() == 1 || value.parse::<i64>().is_ok();
        return is_fixed.then(|| vec![Part::Equation(list, value.trim_matches(QUOTE))]);
    }
    let is_position = |it: &&str| ["", "i", "(i,j)"].contains(&it.replace(' ', "").as_str());
    let pieces = text.split(QUOTE).enumerate().flat_map(|(at, piece)| match at % 2 {
        1 => vec![Part::Symbol(piece)],
        _ if piece.contains('…') => vec![Part::Bare(piece)],
        _ => tokens::items(piece)
            .into_iter()
            .filter(|it| !is_position(it))
            .map(|it| Part::Bare(it.trim()))
            .collect(),
    });
    Some(pieces.collect())
}

/// "`S_i` has an `x`" is about each row of a grid. With `S_1, …, S_H` or `S_{i,j}` it is about all.
fn is_of_each(parts: &[Part], list: &str) -> bool {
    let is_word = |part: &Part, words| matches!(part, Part::Word(word) if word.is_among(words));
    let names_row = !list.contains('…')
        && Term::parse(list).is_some_and(|it| match it.indices() {
            [index] => index.letter().is_some_and(|it| it.len() == 1),
            all => all.is_empty(),
        });
    let says_each = list.contains('_') || parts.iter().any(|it| is_word(it, "contains is string"));
    // As in "there is an `i` such that `S_i` has an `x`".
    let is_of_some =
        is_word(&parts[0], "occurs") && parts.iter().any(|it| is_word(it, "contains is"));
    let is_of_cells =
        parts.iter().any(|it| is_word(it, "cell") || matches!(it, Part::Equation(..)));
    let has_owner = list != ONLY_STRING || parts.iter().any(|it| is_word(it, "string"));
    names_row && says_each && has_owner && !is_of_some && !is_of_cells
}

fn is_one(part: &Part) -> bool {
    matches!(part, Part::Word(word) if word.is("one"))
}

/// "Has" is the same word as "is", so it needs an amount and a symbol.
fn speaks_of_occurring(tokens: &[Token], parts: &[Part]) -> bool {
    let has_one =
        parts.windows(2).any(|pair| is_one(&pair[0]) && !matches!(pair[1], Part::Word(_)));
    let has_bound = has(tokens, "at-least at-most")
        && parts.iter().any(|it| {
            matches!(it, Part::Symbol(_) | Part::Equation(..))
                || matches!(it, Part::Word(word) if word.is("pieces"))
        });
    let has_number = parts.windows(2).any(|pair| matches!(pair, [Part::Bare(number), Part::Symbol(_)] if number.parse::<u32>().is_ok()));
    has(tokens, "contains")
        || has(tokens, "occurs")
        || (has_one || has_bound || has_number) && !has(tokens, "string")
}

fn is_amount(parts: &[Part], at: usize) -> bool {
    let Part::Bare(text) = parts[at] else { return false };
    let is_word =
        |part: Option<&Part>, words| matches!(part, Some(Part::Word(word)) if word.is_among(words));
    let (before, after) = (at.checked_sub(1).map(|it| &parts[it]), parts.get(at + 1));
    let is_before_symbol =
        matches!(after, Some(Part::Symbol(_) | Part::Equation(..))) || is_word(after, "cell");
    is_word(after, "pieces or-more or-less")
        || is_word(before, "at-least at-most")
        || text.parse::<u32>().is_ok() && (is_before_symbol || is_word(after, "character"))
}

/// Where nothing has quotes, only an index or the first place in the sentence tells the list.
fn list_and_symbols<'a>(
    parts: &[Part<'a>],
    others: &[Part<'a>],
) -> Option<(&'a str, Vec<&'a str>)> {
    if let [Part::Equation(list, symbol)] = others {
        return Some((list, vec![symbol]));
    }
    let has_quotes = others.iter().any(|it| matches!(it, Part::Symbol(_)));
    let is_subject =
        matches!(parts, [Part::Bare(_), Part::Word(verb), ..] if verb.is_among("is contains"));
    let (mut list, mut symbols) = (None, Vec::new());
    for (at, part) in others.iter().enumerate() {
        match *part {
            Part::Bare(name) if has_quotes || name.contains('_') || at == 0 && is_subject => {
                if list.replace(name).is_some() {
                    return None;
                }
            }
            Part::Bare(symbol) | Part::Symbol(symbol) => symbols.push(symbol),
            _ => return None,
        }
    }
    (!symbols.is_empty()).then(|| (list.unwrap_or(ONLY_STRING), symbols))
}
