//! Sentences that name a subject, and then say one thing after another about it.

use super::phrase::{Slots, phrase};
use super::tokens::{Token, has};
use super::wording::{Aspect, Meaning, PREDICATES, SUBJECTS};
use crate::claim::{Choice, Claim};
use crate::math::formula::Formula;
use crate::math::signs::QUOTE;
use crate::math::term::{Function, Relation, Term};
use gavel_input::description::outline::Modifier;
use std::ops::RangeInclusive;

pub fn about_subject(tokens: &[Token]) -> Option<Vec<Claim>> {
    let has_verb = |rest: &[Token]| {
        rest.first().is_some_and(|it| {
            it.is_among("is consists contains at-most no") || it.relation().is_some()
        })
    };
    let mut starts =
        SUBJECTS.iter().flat_map(|(all, aspect)| all.split('|').map(move |one| (one, *aspect)));
    let (aspect, list, rest) = starts.find_map(|(one, aspect)| {
        let (mut texts, rest) = phrase(one, tokens).filter(|(_, rest)| has_verb(rest))?;
        Some((aspect, texts.pop()?, rest))
    })?;
    let mut subject = Subject {
        aspect,
        names: Formula::parse(&list)?.places.pop()?,
        has_dots: list.contains('…'),
        is_list: has(rest, "integer permutation distinct") && !has(rest, "string digit character"),
        claims: Vec::new(),
        choices: Vec::new(),
    };
    if aspect == Aspect::Letters {
        subject.aspect = Aspect::Itself;
        subject.claim_of_each(Claim::String)?;
    }
    if matches!(aspect, Aspect::Length | Aspect::SumOfLengths) {
        let strings = subject.names.iter().filter(|it| matches!(it, Term::Name(..)));
        subject.claims.extend(strings.cloned().map(Claim::HasLength));
    }
    subject.read_predicates(rest)?;
    Some(subject.claims)
}

/// What a sentence is about, and what it has said so far.
struct Subject {
    aspect: Aspect,
    names: Vec<Term>,
    /// It was written as `A_1, …, A_N`.
    has_dots: bool,
    /// It is called a sequence of numbers, whose length the picture of the input has.
    is_list: bool,
    claims: Vec<Claim>,
    choices: Vec<Choice>,
}

impl Subject {
    fn read_predicates(&mut self, mut tokens: &[Token]) -> Option<()> {
        let has_or = has(tokens, "or");
        while let [token, after @ ..] = tokens {
            let known = PREDICATES
                .iter()
                .find_map(|(phrases, meaning)| Some((meaning, phrase(phrases, tokens)?)));
            tokens = known.as_ref().map_or(after, |(_, (_, rest))| rest);
            match (known, token.relation()) {
                (Some((meaning, (texts, _))), _) => self.add(meaning, &texts)?,
                (None, Some(formula)) => self.claims.push(Formula::parse(formula)?.into()),
                (None, None) => self.add_choices(token.text()?)?,
            }
        }
        let has_formula = self.claims.iter().any(|it| matches!(it, Claim::Logic { .. }));
        if has_or && has_formula && !self.is_string() {
            return self.add_choices_to_range();
        }
        let choices = narrowest(&self.choices);
        match (self.aspect, choices.as_slice()) {
            (_, []) => self.claims.push(Claim::Names(self.names.clone())),
            (Aspect::Itself, _) => self.claim_of_each(|it| Claim::Choices(it, choices.clone()))?,
            (Aspect::Letter(1), [Choice::Letters(_), ..]) => {
                let first_letter = |name: &Term| Claim::FirstLetter(name.clone(), choices.clone());
                self.claims.extend(self.names.iter().map(first_letter));
            }
            (Aspect::Letter(_) | Aspect::LastLetter, [Choice::Value(only)]) => {
                self.add_formula("S=`X`", std::slice::from_ref(only))?
            }
            (_, [Choice::Value(only)]) => self.add_formula("S=X", std::slice::from_ref(only))?,
            _ => return None,
        }
        Some(())
    }

    /// As in "-1 or between 1 and N". Otherwise "or" only lists choices.
    fn add_choices_to_range(&mut self) -> Option<()> {
        let ([Claim::Logic { any, .. }], Aspect::Itself, [_, ..]) =
            (&mut self.claims[..], self.aspect, &self.choices[..])
        else {
            return None;
        };
        for choice in &self.choices {
            let value = Term::number(choice.value()?.parse::<i64>().ok()?);
            any.push(vec![Formula::of(vec![self.names.clone(), vec![value]], Relation::Equal)]);
        }
        Some(())
    }

    fn is_string(&self) -> bool {
        self.claims.iter().any(|it| matches!(it, Claim::String(_) | Claim::HasLength(_)))
    }

    /// It is one or more names, and no formula of them.
    fn is_plain(&self) -> bool {
        self.aspect == Aspect::Itself && self.names.iter().all(|it| matches!(it, Term::Name(..)))
    }

    fn claim_of_each(&mut self, claim: impl Fn(Term) -> Claim) -> Option<()> {
        let claims = self.names.iter().cloned().map(claim);
        (self.aspect == Aspect::Itself).then(|| self.claims.extend(claims))
    }

    fn add(&mut self, meaning: &Meaning, texts: &[String]) -> Option<()> {
        match *meaning {
            Meaning::Formula(template) => self.add_formula(template, texts)?,
            Meaning::Length("|S|=X") | Meaning::String if self.is_list => {}
            Meaning::Length(template) => {
                self.claim_of_each(Claim::String)?;
                self.add_formula(template, texts)?;
            }
            Meaning::Modifier(Modifier::Even) if !self.is_plain() => {
                self.add_formula("S%2=0", &[])?
            }
            Meaning::Modifier(Modifier::Odd) if !self.is_plain() => {
                self.add_formula("S%2≠0", &[])?
            }
            Meaning::NoLeadingZero => self.claim_of_each(Claim::NoLeadingZero)?,
            // Several single numbers differ from each other.
            Meaning::Modifier(Modifier::Distinct) if self.names.len() > 1 => {
                self.claims.push(Claim::AllDiffer(self.names.clone()));
            }
            Meaning::Modifier(modifier) => {
                self.claim_of_each(|name| Claim::Modifier(name, modifier))?
            }
            Meaning::Letters(runs) => {
                self.choices.extend(runs.iter().cloned().map(Choice::Letters))
            }
            Meaning::FirstLetters(ref letters) => {
                let count = Term::parse(&texts[0])?;
                self.choices.push(Choice::Letters(letters.clone()));
                self.claim_of_each(|name| Claim::FirstLetters(name, count.clone()))?;
            }
            Meaning::LetterRange => self.add_choices(&texts.join("-"))?,
            Meaning::String => self.claim_of_each(Claim::String)?,
            Meaning::Permutation => {
                let ends = match &texts
                    .iter()
                    .map(|it| Term::parse(it))
                    .collect::<Option<Vec<_>>>()?[..]
                {
                    [] => None,
                    [low, high] => Some((low.clone(), high.clone())),
                    [Term::Call(Function::List, all)] if all.contains(&Term::Dots) => {
                        all.first().cloned().zip(all.last().cloned())
                    }
                    _ => return None,
                };
                self.claim_of_each(|name| Claim::Permutation(name, ends.clone()))?;
            }
            Meaning::Decimals => {
                let digits = texts[0].parse().ok()?;
                self.claim_of_each(|name| Claim::Decimals(name, digits))?;
            }
            Meaning::Coprime if self.names.len() > 1 => {
                let divisor = Term::Call(Function::Gcd, self.names.clone());
                self.add_equation(vec![divisor, Term::number(1)]);
            }
            Meaning::EquallyLong if self.names.len() > 1 && !self.has_dots => {
                self.add_equation(self.names.iter().cloned().map(Term::bars).collect());
            }
            Meaning::Coprime | Meaning::EquallyLong => return None,
            Meaning::Nothing => {}
        }
        Some(())
    }

    fn add_equation(&mut self, terms: Vec<Term>) {
        let places = terms.into_iter().map(|it| vec![it]).collect();
        self.claims.push(Formula::of(places, Relation::Equal).into());
    }

    fn add_formula(&mut self, template: &str, texts: &[String]) -> Option<()> {
        for name in &self.names {
            let subject = aspect_of(self.aspect, name.clone())?;
            self.claims.push(Slots { subject: Some(&subject), texts }.fill(template)?.into());
        }
        Some(())
    }

    /// Without quotes, only single signs, numbers and words in capitals can be told from prose.
    fn add_choices(&mut self, text: &str) -> Option<()> {
        let bare = text.replace([QUOTE, ' '], "");
        let range = bare.trim_matches(['(', ')']);
        let may_be_letters = text.contains(QUOTE) || self.is_string();
        if let &[first, b'-', last] = range.as_bytes()
            && first < last
        {
            self.choices.push(Choice::Letters(first.into()..=last.into()));
        } else if let Some(run) = run_of_letters(range).filter(|_| may_be_letters) {
            self.choices.push(Choice::Letters(run));
        } else if text.contains('…') {
            self.add_formula("S∈X", &[text.to_owned()])?;
        } else {
            let values = if text.contains(QUOTE) { quoted_values(text) } else { bare_values(text) };
            self.choices.extend(values?.into_iter().map(|it| Choice::Value(it.to_owned())));
        }
        Some(())
    }
}

fn aspect_of(aspect: Aspect, name: Term) -> Option<Term> {
    let sum = |it: Term| Term::Call(Function::Sum, vec![it]);
    match aspect {
        Aspect::Itself | Aspect::Letters => Some(name),
        Aspect::Sum => Some(sum(name)),
        Aspect::Length => Some(name.bars()),
        Aspect::SumOfLengths => Some(sum(name.bars())),
        Aspect::Letter(position) => name.indexed(vec![Term::number(position)]),
        Aspect::LastLetter => name.clone().indexed(vec![name.bars()]),
    }
}

fn quoted_values(text: &str) -> Option<Vec<&str>> {
    let has_only_commas =
        text.split(QUOTE).step_by(2).all(|it| it.trim_matches([' ', ',']).is_empty());
    has_only_commas.then(|| text.split(QUOTE).skip(1).step_by(2).collect())
}

fn bare_values(text: &str) -> Option<Vec<&str>> {
    let is_value = |item: &&str| {
        let is_label =
            item.starts_with(char::is_uppercase) && item.bytes().all(|it| it.is_ascii_alphabetic());
        item.len() == 1 || is_label || item.parse::<i64>().is_ok()
    };
    text.split([',', ' ', '{', '}'])
        .filter(|it| !it.is_empty())
        .map(|it| Some(it).filter(is_value))
        .collect()
}

/// "Digits from 1 to 9" are not all digits.
fn narrowest(all: &[Choice]) -> Vec<Choice> {
    let is_within = |inner: &Choice, outer: &Choice| match (inner, outer) {
        (Choice::Letters(inner), Choice::Letters(outer)) => {
            inner != outer && outer.contains(inner.start()) && outer.contains(inner.end())
        }
        (Choice::Value(value), Choice::Letters(outer)) => {
            value.parse().is_ok_and(|letter: char| outer.contains(&letter))
        }
        _ => false,
    };
    let kept = all.iter().filter(|outer| !all.iter().any(|inner| is_within(inner, outer)));
    let mut kept = Vec::from_iter(kept.cloned());
    kept.dedup();
    kept
}

/// From `1,2,…,9`.
fn run_of_letters(list: &str) -> Option<RangeInclusive<char>> {
    let (start, last) = list.split_once(",…,")?;
    match (start.as_bytes(), last.as_bytes()) {
        (&[first], &[last]) => Some(first.into()..=last.into()),
        (&[first, b',', second], &[last]) if first + 1 == second => {
            Some(first.into()..=last.into())
        }
        _ => None,
    }
}
