//! Works out what a sentence claims. It is understood whole, or not at all.

mod counting;
mod phrase;
mod places;
mod queries;
mod subject;
mod tokens;
mod wording;

use crate::claim::{Claim, ONLY_STRING, Sentence};
use crate::math::formula::Formula;
use crate::math::signs::QUOTE;
use crate::math::term::{Relation, Term};
use crate::reason::{Read, Reason, require};
pub use counting::Bound;
use counting::counting;
use phrase::{Slots, rewritten, whole_phrase};
use places::{graph, points};
use queries::{about_kinds, take_kinds};
use subject::about_subject;
use tokens::{Token, has};
use wording::{BORDER, MOST_COPIES, SENTENCES};

const LONGEST_LINE: usize = 600;

pub fn read(line: &str) -> Read<Vec<Sentence>> {
    require(line.len() <= LONGEST_LINE, Reason::TooLong)?;
    let is_afterthought = |tokens: &[Token]| {
        tokens
            .iter()
            .all(|it| it.relation().is_some_and(|it| it.contains(['i', 'j']) && !it.contains('_')))
    };
    let all = tokens::sentences(line).into_iter().enumerate();
    all.filter(|(at, tokens)| *at == 0 || !is_afterthought(tokens))
        .map(|(_, tokens)| sentence(tokens.clone()).ok_or_else(|| obstacle(&tokens)))
        .collect()
}

/// All runs of letters that are no known word. Names are among them.
pub fn unknown_words(line: &str) -> Vec<String> {
    let tokens = tokens::sentences(line).concat();
    unquoted(&tokens)
        .flat_map(|it| it.split([' ', ',', '.', '(', ')', ':']))
        .map(str::to_owned)
        .collect()
}

/// The texts, without the symbols in them.
fn unquoted(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().filter_map(Token::text).flat_map(|it| it.split(QUOTE).step_by(2))
}

/// The likeliest cause that no rule fits the sentence.
fn obstacle(tokens: &[Token]) -> Reason {
    let is_word = |it: &&str| {
        it.chars().all(char::is_alphabetic)
            && (it.len() > 2 && !it.starts_with(char::is_uppercase) || it.len() > 3)
    };
    let words = unquoted(tokens).flat_map(|it| it.split([' ', ',', '.'])).filter(is_word);
    let mut formulas = tokens.iter().filter_map(Token::relation);
    match (words.max_by_key(|it| it.len()), formulas.find(|it| Formula::parse(it).is_none())) {
        (Some(word), _) => Reason::UnknownWords(word.to_owned()),
        (_, Some(formula)) => Reason::Formula(formula.to_owned()),
        _ => Reason::Wording,
    }
}

fn sentence(mut tokens: Vec<Token>) -> Option<Sentence> {
    let spans_tests = has(&tokens, "sum") && (has(&tokens, "tests") || has(&tokens, "input"));
    // As in "the T test cases" or "1 つの入力".
    let is_place = |it: &Token| it.is("tests") || it.is("input");
    let counts_place =
        |pair: &[Token]| is_place(&pair[1]) && matches!(pair[0].text(), Some("1" | "T"));
    if let Some(at) = tokens.windows(2).position(counts_place) {
        tokens.remove(at);
    }
    tokens.retain(|token| !is_place(token));
    drop_quantifiers(&mut tokens);
    if let Some(claims) = points(&tokens).or_else(|| about_kinds(&tokens)) {
        return Some(Sentence { claims, ..Sentence::default() });
    }
    tokens.retain(|token| !token.is("point"));
    drop_leading_count(&mut tokens);
    drop_name_of_length(&mut tokens);
    let kinds = take_kinds(&mut tokens);
    tokens.retain(|token| !token.is("query"));
    let claims = clause(&tokens).or_else(|| clauses(&tokens))?;
    Some(Sentence { claims, kinds, spans_tests, block: None })
}

fn clause(tokens: &[Token]) -> Option<Vec<Claim>> {
    let (readers, rewritten) =
        ([logic, whole_sentence, counting, about_subject], rewritten(tokens));
    graph(tokens).or_else(|| readers.iter().find_map(|read| read(&rewritten)))
}

/// As in "x is even, and y is odd". Under a condition or a denial, the parts do not stand alone.
fn clauses(tokens: &[Token]) -> Option<Vec<Claim>> {
    if has(tokens, "if then no not") {
        return None;
    }
    let starts_clause = |&at: &usize| match &tokens[at..] {
        [Token::Word("and"), ..] => true,
        [Token::Text(_), next, ..] => {
            next.is_among("is character length") && !tokens[at - 1].is_among("and or")
        }
        _ => false,
    };
    (1..tokens.len()).rev().filter(starts_clause).find_map(|at| {
        let (first, second) = tokens.split_at(at);
        let second = second.strip_prefix(&[Token::Word("and")]).unwrap_or(second);
        Some([clause(first)?, clause(second)?].concat())
    })
}

/// As in "S の長さ |S| は".
fn drop_name_of_length(tokens: &mut Vec<Token>) {
    if let [Token::Text(string), Token::Word("length"), Token::Text(name), Token::Word("is"), ..] =
        &tokens[..]
        && *name == format!("|{string}|")
    {
        tokens.remove(2);
    }
}

/// As in "the N integers A_1, …, A_N".
fn drop_leading_count(tokens: &mut Vec<Token>) {
    let nouns = tokens.iter().skip(1).take_while(|it| it.is_among("pieces integer string")).count();
    let text = |at: usize| tokens.get(at).and_then(Token::text).unwrap_or_default();
    let is_count = text(0).len() == 1 && text(0).starts_with(char::is_uppercase);
    if is_count && text(nouns + 1).contains('…') && tokens[nouns + 1].relation().is_none() {
        tokens.drain(..=nouns);
    }
}

/// Such as `(1 ≤ i ≤ N)` or "if `i ≠ j`". The claim is then made of all positions, which can only
/// be stricter.
fn drop_quantifiers(tokens: &mut Vec<Token>) {
    let formulas = Vec::from_iter(tokens.iter().map(|it| it.text().and_then(Formula::parse)));
    let parts = |formula: &Formula| {
        Vec::from_iter(formula.places.concat().iter().flat_map(Term::parts).cloned())
    };
    let all = Vec::from_iter(formulas.iter().flatten().flat_map(parts));
    let indices = all.iter().flat_map(Term::indices).flat_map(Term::parts).filter_map(Term::letter);
    let letters: String = indices
        .filter(|it| it.starts_with(char::is_lowercase) && !["n", "m"].contains(it))
        .collect();
    let is_quantifier = |formula: &Formula| {
        let parts = parts(formula);
        let is_index = |it: &Term| it.letter().is_some_and(|it| letters.contains(it));
        // As in `1 ≤ j ≤ k_i`.
        let is_range = matches!(&formula.places[..], [low, middle, _] if middle.iter().all(is_index) && low[0].integer().is_some());
        is_range || parts.iter().any(is_index) && parts.iter().all(|it| it.indices().is_empty())
    };
    for at in (0..tokens.len()).rev().filter(|&at| formulas[at].as_ref().is_some_and(is_quantifier))
    {
        let is_link = |at: usize, words: &[&str]| {
            tokens.get(at).is_some_and(|it| words.iter().any(|word| it.is(word)))
        };
        let follows_link = at > 0 && is_link(at - 1, &["if", "integer"]);
        let precedes_link = is_link(at + 1, &["then", "and"]);
        if precedes_link {
            tokens.remove(at + 1);
        }
        tokens.remove(at);
        if follows_link {
            // The tokens before it keep their places for now.
            tokens[at - 1] = Token::Word("");
        }
    }
    tokens.retain(|it| !it.is(""));
}

/// Formulas, joined by "and", "or" and "if".
fn logic(tokens: &[Token]) -> Option<Vec<Claim>> {
    let place_of = |word| tokens.iter().position(|it| it.is(word));
    let (given, claimed) = match (place_of("if"), place_of("then")) {
        (start @ (None | Some(0)), Some(at)) => {
            (&tokens[start.map_or(0, |_| 1)..at], &tokens[at + 1..])
        }
        (Some(0), None) => {
            let links =
                tokens[1..].chunks(2).take_while(|pair| pair.get(1).is_some_and(|it| it.is("and")));
            tokens[1..].split_at_checked(2 * links.count() + 1)?
        }
        (Some(at), None) => (&tokens[at + 1..], &tokens[..at]),
        _ => (&[][..], tokens),
    };
    let all = |tokens: &[Token]| -> Option<Vec<Formula>> {
        let formulas = tokens.iter().filter(|it| !it.is("and") && !it.is("is"));
        formulas.map(|it| Formula::parse(it.relation()?)).collect()
    };
    // As in "`x = 1` or `2`".
    let first = Formula::parse(claimed.first()?.text()?);
    let equation = first.filter(|it| it.relations == [Relation::Equal]);
    let group = |tokens: &[Token]| match (tokens, &equation) {
        ([Token::Text(values)], Some(equation)) if tokens[0].relation().is_none() => {
            let places = [&equation.places[..1], &Formula::parse(values)?.places].concat();
            Some(vec![Formula::of(places, Relation::Equal)])
        }
        _ => all(tokens),
    };
    let any: Vec<_> = claimed.split(|it| it.is("or")).map(group).collect::<Option<_>>()?;
    let is_whole = any.iter().all(|group| !group.is_empty());
    is_whole.then_some(vec![Claim::Logic { given: all(given)?, any }])
}

fn whole_sentence(tokens: &[Token]) -> Option<Vec<Claim>> {
    let only_has = |words| tokens.iter().all(|it| it.is_among(words));
    let is_bars =
        |it: &Token| it.relation().is_none() && it.text().is_some_and(|it| it.starts_with('|'));
    let explains_bars = tokens.first().is_some_and(is_bars)
        && has(tokens, "length")
        && tokens[1..].iter().all(|it| {
            it.is_among("is length string")
                || it.text().is_some_and(|it| it.starts_with(char::is_alphabetic))
                    && it.relation().is_none()
        })
        && tokens.iter().filter_map(Token::text).count() == 2;
    if let Some(claim) = special_sentence(tokens) {
        return Some(vec![claim]);
    }
    if has(tokens, "integer") && only_has("is integer consists") || explains_bars {
        return Some(Vec::new());
    }
    SENTENCES.iter().find_map(|(phrases, templates)| {
        let texts = whole_phrase(phrases, tokens)?;
        let slots = Slots { subject: None, texts: &texts };
        templates.split(';').map(|it| slots.fill(it).map(Claim::from)).collect()
    })
}

/// Those whose meaning is no formula.
fn special_sentence(tokens: &[Token]) -> Option<Claim> {
    if let Some([symbol]) = whole_phrase(BORDER, tokens).as_deref() {
        return Some(Claim::Border(
            Term::index(ONLY_STRING),
            symbol.trim_matches(QUOTE).to_owned(),
        ));
    }
    let [one, other] = &whole_phrase(MOST_COPIES, tokens)?[..] else { return None };
    let (list, count) = if one.parse::<u32>().is_ok() { (other, one) } else { (one, other) };
    Some(Claim::MostCopies(Term::parse(list)?, Term::number(count.parse::<u32>().ok()?)))
}
