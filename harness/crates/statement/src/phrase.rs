//! Matches the phrases of the tables in `wording`.

use super::formula::RELATION_SIGNS;
use super::names::ONLY_STRING;
use super::signs::QUOTE;
use super::tokens::Token;
use super::wording::REWRITES;

/// The formulas in the first of these phrases that the tokens start with, and the other tokens.
pub fn phrase<'a>(phrases: &str, tokens: &'a [Token]) -> Option<(Vec<String>, &'a [Token])> {
    phrases.split('|').find_map(|phrase| {
        let (mut texts, mut rest) = (Vec::new(), tokens);
        let plain = |token: &'a Token| token.text().filter(|_| token.relation().is_none());
        for part in phrase.split(' ') {
            let (token, after) = rest.split_first()?;
            rest = after;
            match part {
                "#" => texts.push(plain(token)?.to_owned()),
                "$" => texts.push(plain(token).filter(|it| !it.contains([QUOTE, ',']))?.to_owned()),
                "@" => {
                    let mut list = token.text()?.rsplit('=').next()?.to_owned();
                    while let [Token::Word("and"), Token::Text(next), after @ ..]
                    | [Token::Text(next), after @ ..] = rest
                        && !next.contains(RELATION_SIGNS)
                    {
                        list = format!("{list},{next}");
                        rest = after;
                    }
                    texts.push(list);
                }
                word => token.is(word).then_some(())?,
            }
        }
        Some((texts, rest))
    })
}

/// A slot in quotes takes a symbol, which copied text has without them.
pub fn filled(template: &str, texts: &[String]) -> String {
    texts.iter().zip(1..).fold(template.to_owned(), |formula, (text, number)| {
        formula
            .replace(&format!("`#{number}`"), &format!("`{}`", text.trim_matches(QUOTE)))
            .replace(&format!("#{number}["), &format!("{text}["))
            .replace(&format!("#{number}"), &format!("({text})"))
    })
}

pub fn rewritten(mut tokens: &[Token]) -> Vec<Token> {
    let mut result = Vec::new();
    while let [token, after @ ..] = tokens {
        let known =
            REWRITES.iter().find_map(|(phrases, new)| Some((new, phrase(phrases, tokens)?)));
        let Some((new, (texts, rest))) = known else {
            result.push(token.clone());
            tokens = after;
            continue;
        };
        result.extend(new.split_whitespace().map(|part| {
            match part.strip_prefix('#').and_then(|it| it.parse::<usize>().ok()) {
                Some(number) => Token::Text(texts[number - 1].clone()),
                None if part == ONLY_STRING => Token::Text(ONLY_STRING.to_owned()),
                None => Token::Word(part),
            }
        }));
        tokens = rest;
    }
    result
}
