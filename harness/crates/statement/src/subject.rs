//! Sentences that name a subject, and then say one thing after another about it.

use super::formula::Formula;
use super::phrase::{filled, phrase};
use super::sentence::{Claim, formula_claim};
use super::signs::QUOTE;
use super::term::{Function, Term};
use super::tokens::{self, Token, has};
use super::wording::{LETTERS_OF, Meaning, PREDICATES, SUBJECTS};

pub fn about_subject(tokens: &[Token]) -> Option<Vec<Claim>> {
    let has_verb = |rest: &[Token]| {
        rest.first().is_some_and(|it| {
            it.is_among("is consists contains at-most no") || it.relation().is_some()
        })
    };
    let starts = [(LETTERS_OF, "#")].into_iter().chain(SUBJECTS.iter().copied());
    let (phrases, template, list, rest) = starts
        .flat_map(|(all, template)| all.split('|').map(move |one| (all, one, template)))
        .find_map(|(all, one, template)| {
            let (mut texts, rest) = phrase(one, tokens).filter(|(_, rest)| has_verb(rest))?;
            Some((all, template, texts.pop()?, rest))
        })?;
    let names = Formula::parse(&list)?.places.pop()?;
    let is_list = has(rest, "integer permutation distinct") && !has(rest, "string digit character");
    let mut subject =
        Subject { template, list, names, is_list, claims: Vec::new(), choices: Vec::new() };
    if phrases == LETTERS_OF {
        subject.claim_of_each(Claim::String)?;
    }
    subject.read_predicates(rest)?;
    Some(subject.claims)
}

/// What a sentence is about, and what it has said so far.
struct Subject<'a> {
    template: &'a str,
    list: String,
    names: Vec<Term>,
    /// It is called a sequence of numbers, whose length the picture of the input has.
    is_list: bool,
    claims: Vec<Claim>,
    choices: Vec<String>,
}

impl Subject<'_> {
    fn read_predicates(&mut self, mut tokens: &[Token]) -> Option<()> {
        let has_or = has(tokens, "or");
        while let [token, after @ ..] = tokens {
            let known = PREDICATES
                .iter()
                .find_map(|(phrases, meaning)| Some((*meaning, phrase(phrases, tokens)?)));
            tokens = match (known, token.relation()) {
                (Some((meaning, (texts, rest))), _) => self.add(meaning, &texts).map(|()| rest)?,
                (None, Some(formula)) => {
                    formula_claim(formula).map(|it| self.claims.push(it)).map(|()| after)?
                }
                (None, None) => self.add_choices(token.text()?).map(|()| after)?,
            };
        }
        if has_or
            && !self.is_string()
            && self.claims.iter().any(|it| matches!(it, Claim::Logic { .. }))
        {
            return self.add_choices_to_range();
        }
        // "Digits from 1 to 9" are not all digits.
        let all = std::mem::take(&mut self.choices);
        let is_narrowed = |range: &String| all.iter().any(|it| it != range && is_within(it, range));
        let mut choices = Vec::from_iter(all.iter().filter(|it| !is_narrowed(it)).cloned());
        choices.dedup();
        match choices.as_slice() {
            [] => self.claims.push(Claim::Names(self.names.clone())),
            _ if self.template == "#" => {
                self.claim_of_each(|name| Claim::Choices(name, choices.clone()))?
            }
            [only] if self.template == "#[1]" && only.len() > 1 => self.claims.extend(
                self.names.iter().map(|name| Claim::FirstLetter(name.clone(), only.clone())),
            ),
            [only] if self.template.contains('[') => {
                self.add_formula("@=`#1`", std::slice::from_ref(only))?
            }
            [only] => self.add_formula("@=#1", std::slice::from_ref(only))?,
            _ => return None,
        }
        Some(())
    }

    /// As in "-1 or between 1 and N". Otherwise "or" only lists choices.
    fn add_choices_to_range(&mut self) -> Option<()> {
        let [Claim::Logic { any, .. }] = &mut self.claims[..] else { return None };
        (self.template == "#" && !self.choices.is_empty()).then_some(())?;
        for choice in &self.choices {
            any.push(vec![Formula::parse(&format!(
                "{}={}",
                self.list,
                choice.parse::<i64>().ok()?
            ))?]);
        }
        Some(())
    }

    fn is_string(&self) -> bool {
        self.claims.iter().any(|it| matches!(it, Claim::String(_)))
    }

    /// It is one or more names, and no formula of them.
    fn is_plain(&self) -> bool {
        self.template == "#" && self.names.iter().all(|it| matches!(it, Term::Name(..)))
    }

    fn claim_of_each(&mut self, claim: impl Fn(Term) -> Claim) -> Option<()> {
        (self.template == "#").then(|| self.claims.extend(self.names.iter().cloned().map(claim)))
    }

    fn add(&mut self, meaning: Meaning, texts: &[String]) -> Option<()> {
        let term = |text: &String| Formula::parse(text)?.places.pop();
        match meaning {
            Meaning::Formula(template) => self.add_formula(template, texts)?,
            Meaning::Length("|@|=#1") | Meaning::String if self.is_list => {}
            Meaning::Length(template) => {
                self.claim_of_each(Claim::String)?;
                self.add_formula(template, texts)?;
            }
            Meaning::Modifier("even") if !self.is_plain() => self.add_formula("@%2=0", &[])?,
            Meaning::Modifier("odd") if !self.is_plain() => self.add_formula("@%2≠0", &[])?,
            Meaning::NoLeadingZero => self.claim_of_each(Claim::NoLeadingZero)?,
            // Several single numbers differ from each other.
            Meaning::Modifier("distinct") if self.names.len() > 1 => {
                self.claims.push(Claim::AllDiffer(self.names.clone()));
            }
            Meaning::Modifier(modifier) => {
                self.claim_of_each(|name| Claim::Modifier(name, modifier))?
            }
            Meaning::Letters(letters) => self.choices.push(letters.to_owned()),
            Meaning::LetterRange => self.add_choices(&texts.join("-"))?,
            Meaning::String => self.claim_of_each(Claim::String)?,
            Meaning::Permutation => {
                let listed = texts.iter().map(term).collect::<Option<Vec<_>>>()?.concat();
                let listed = match listed.as_slice() {
                    [Term::Call(Function::List, items)] => items.clone(),
                    _ => listed,
                };
                (texts.len() != 1 || listed.contains(&Term::Dots)).then_some(())?;
                let ends = listed.first().cloned().zip(listed.last().cloned());
                self.claim_of_each(|name| Claim::Permutation(name, ends.clone()))?;
            }
            Meaning::Decimals => {
                let digits = texts[0].parse().ok()?;
                self.claim_of_each(|name| Claim::Decimals(name, digits))?;
            }
            Meaning::Coprime => self.claims.push(formula_claim(&format!("gcd({})=1", self.list))?),
            Meaning::EquallyLong => {
                let lengths =
                    Vec::from_iter(tokens::items(&self.list).iter().map(|it| format!("|{it}|")));
                (lengths.len() > 1 && !self.list.contains('…')).then_some(())?;
                self.claims.push(formula_claim(&lengths.join("="))?);
            }
            Meaning::Nothing => {}
        }
        Some(())
    }

    fn add_formula(&mut self, template: &str, texts: &[String]) -> Option<()> {
        let singles = if self.list.contains('…') || self.names.len() == 1 {
            vec![self.list.as_str()]
        } else {
            tokens::items(&self.list)
        };
        for single in singles {
            let subject = self.template.replace(
                '#',
                &if self.template.contains('[') {
                    single.to_owned()
                } else {
                    format!("({single})")
                },
            );
            self.claims.push(formula_claim(&filled(template, texts).replace('@', &subject))?);
        }
        Some(())
    }

    /// Without quotes, only single signs, numbers and words in capitals can be told from prose.
    fn add_choices(&mut self, text: &str) -> Option<()> {
        let bare = text.replace([QUOTE, ' '], "");
        let range = bare.trim_matches(['(', ')']);
        if let [first, b'-', last] = range.as_bytes()
            && first < last
        {
            self.choices.push(range.to_owned());
        } else if let Some(run) =
            run_of_letters(range).filter(|_| text.contains(QUOTE) || self.is_string())
        {
            self.choices.push(run);
        } else if text.contains('…') {
            self.add_formula("@∈#1", &[text.to_owned()])?;
        } else if text.contains(QUOTE) {
            text.split(QUOTE)
                .step_by(2)
                .all(|gap| gap.trim_matches([' ', ',']).is_empty())
                .then_some(())?;
            self.choices.extend(text.split(QUOTE).skip(1).step_by(2).map(str::to_owned));
        } else {
            for item in text.split([',', ' ']).filter(|it| !it.is_empty()) {
                let is_label = item.starts_with(char::is_uppercase)
                    && item.bytes().all(|it| it.is_ascii_alphabetic());
                (item.len() == 1 || is_label || item.parse::<i64>().is_ok())
                    .then(|| self.choices.push(item.to_owned()))?;
            }
        }
        Some(())
    }
}

fn is_within(letters: &str, range: &str) -> bool {
    matches!((letters.as_bytes(), range.as_bytes()), ([first, b'-', last], [low, b'-', high]) if low <= first && last <= high)
}

/// `1-9`, from `1,2,…,9`.
fn run_of_letters(list: &str) -> Option<String> {
    let (start, last) = list.split_once(",…,")?;
    let is_in_order = match start.as_bytes() {
        [_] => true,
        [first, b',', second] => first + 1 == *second,
        _ => false,
    };
    (is_in_order && last.len() == 1).then(|| format!("{}-{last}", &start[..1]))
}
