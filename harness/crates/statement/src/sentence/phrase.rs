//! Matches the phrases of the tables in `wording`, and fills in their formulas.

use super::tokens::Token;
use super::wording::REWRITES;
use crate::claim::ONLY_STRING;
use crate::math::formula::{Formula, RELATION_SIGNS};
use crate::math::signs::QUOTE;
use crate::math::term::{Function, Term};

/// The name that stands for the subject in a template, and those for the formulas of its phrase.
const SUBJECT: &str = "S";
const SLOTS: [&str; 3] = ["X", "Y", "Z"];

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
                word if token.is(word) => {}
                _ => return None,
            }
        }
        Some((texts, rest))
    })
}

/// The formulas in the first of these phrases that takes all of the tokens.
pub fn whole_phrase(phrases: &str, tokens: &[Token]) -> Option<Vec<String>> {
    let whole = |one| phrase(one, tokens).filter(|(_, rest)| rest.is_empty());
    phrases.split('|').find_map(whole).map(|(texts, _)| texts)
}

/// What takes the place of the names in a template.
pub struct Slots<'a> {
    pub subject: Option<&'a Term>,
    pub texts: &'a [String],
}

impl Slots<'_> {
    /// `None` if one of the texts is no formula.
    pub fn fill(&self, template: &str) -> Option<Formula> {
        let mut formula = Formula::parse(template)?;
        for term in formula.places.iter_mut().flatten() {
            *term = self.term(term)?;
        }
        Some(formula)
    }

    fn text(&self, slot: &str) -> Option<&String> {
        self.texts.get(SLOTS.iter().position(|it| *it == slot)?)
    }

    fn term(&self, template: &Term) -> Option<Term> {
        let all = |terms: &[Term]| terms.iter().map(|it| self.term(it)).collect::<Option<Vec<_>>>();
        Some(match template {
            // Copied text has a symbol without its quotes.
            Term::Symbol(slot) => Term::Symbol(self.text(slot)?.trim_matches(QUOTE).to_owned()),
            Term::Name(name, indices) => {
                let filled = match self.text(name) {
                    Some(text) => Term::parse(text)?,
                    None if name == SUBJECT => self.subject?.clone(),
                    None => Term::index(name),
                };
                filled.indexed(all(indices)?)?
            }
            Term::Binary(operator, left, right) => {
                self.term(left)?.with(*operator, self.term(right)?)
            }
            Term::Call(Function::Gcd, all) if all.len() == 1 => {
                self.term(&all[0])?.given_to(Function::Gcd)
            }
            Term::Call(function, arguments) => Term::Call(*function, all(arguments)?),
            other => other.clone(),
        })
    }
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
        let slots = Slots { subject: None, texts: &texts };
        result.extend(new.split_whitespace().map(|part| match slots.text(part) {
            Some(text) => Token::Text(text.clone()),
            None if part == ONLY_STRING => Token::Text(ONLY_STRING.to_owned()),
            None => Token::Word(part),
        }));
        tokens = rest;
    }
    result
}
