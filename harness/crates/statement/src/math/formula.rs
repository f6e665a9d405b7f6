//! Parses a formula whose signs have been normalised.

use super::signs::QUOTE;
use super::term::{Function, Relation, Term, fold_runs};
use gavel_input::description::model::Operator;

const LONGEST: usize = 400;
const DEEPEST: usize = 12;
pub const RELATION_SIGNS: [char; 7] = ['<', '≤', '>', '≥', '=', '≠', '∈'];
const FUNCTIONS: [(&str, Function); 5] = [
    ("min", Function::Min),
    ("max", Function::Max),
    ("gcd", Function::Gcd),
    ("GCD", Function::Gcd),
    ("count", Function::Count),
];
const FACTOR_SIGNS: [(char, Operator); 3] =
    [('*', Operator::Multiply), ('/', Operator::Divide), ('%', Operator::Remainder)];
const BRACKETS: [(char, char); 4] = [('(', ')'), ('{', '}'), ('⦃', '⦄'), ('⌊', '⌋')];

/// Such as `1 ≤ a, b ≤ 9`: several terms may stand in each place. A list alone has no relations.
#[derive(Clone, Debug)]
pub struct Formula {
    pub places: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
    /// It was written with `>` or `≥`, and has been turned round.
    pub was_falling: bool,
}

pub struct Reader<'a> {
    pub rest: &'a str,
    depth: usize,
    is_between_bars: bool,
}

impl Term {
    /// A list of several becomes a tuple.
    pub fn parse(text: &str) -> Option<Self> {
        let [mut terms] = Formula::parse(text)?.places.try_into().ok()?;
        if terms.len() == 1 { terms.pop() } else { Some(Self::Call(Function::List, terms)) }
    }
}

impl Formula {
    /// With the same relation between each two places.
    pub fn of(places: Vec<Vec<Term>>, relation: Relation) -> Self {
        Self { relations: vec![relation; places.len() - 1], places, was_falling: false }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader::new(text)?;
        let (mut places, mut signs) = (vec![reader.list()?], Vec::new());
        while let Some(sign) = RELATION_SIGNS.into_iter().find(|&sign| reader.take(sign)) {
            signs.push(sign);
            places.push(reader.list()?);
        }
        let has_any = |wanted: [char; 2]| signs.iter().any(|sign| wanted.contains(sign));
        let was_falling = has_any(['>', '≥']);
        if !reader.rest.trim().is_empty() || (was_falling && has_any(['<', '≤'])) {
            return None;
        }
        if was_falling {
            places.reverse();
            signs.reverse();
        }
        // Two sets also differ when one is turned round.
        if let (['≠'], [_, right]) = (&signs[..], &mut places[..])
            && let [Term::Call(Function::List, items)] = &mut right[..]
            && text.trim_start().starts_with('⦃')
        {
            if items.len() != 2 || items.iter().any(|it| it.indices().is_empty()) {
                return None;
            }
            items.reverse();
        }
        let relation = |sign| match sign {
            '<' | '>' => Relation::Less,
            '≤' | '≥' => Relation::AtMost,
            '=' => Relation::Equal,
            '≠' => Relation::Unequal,
            _ => Relation::Among,
        };
        Some(Self { places, relations: signs.into_iter().map(relation).collect(), was_falling })
    }
}

impl<'a> Reader<'a> {
    pub fn new(rest: &'a str) -> Option<Self> {
        (rest.len() <= LONGEST).then_some(Self { rest, depth: 0, is_between_bars: false })
    }

    pub fn take(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_operator(&mut self, known: &[(char, Operator)]) -> Option<Operator> {
        known.iter().find(|(sign, _)| self.take(*sign)).map(|(_, operator)| *operator)
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let (taken, rest) = text.split_at(text.find(|it| !is_wanted(it)).unwrap_or(text.len()));
        self.rest = rest;
        taken
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.sum()?];
        // `S_1 S_2 … S_N` is no product.
        if let Some(Term::Binary(Operator::Multiply, first, second)) = terms.first()
            && Term::general(first, second).is_some()
            && self.rest.trim_start().starts_with('…')
        {
            terms = vec![*first.clone()];
        }
        while self.take(',')
            || terms.last() == Some(&Term::Dots) && self.sees_factor()
            || self.rest.trim_start().starts_with('…')
        {
            terms.push(self.sum()?);
        }
        Some(fold_runs(&terms, 3).into_iter().map(|(term, _)| term).collect())
    }

    fn sum(&mut self) -> Option<Term> {
        let (mut terms, mut signs) = (vec![self.product()?], Vec::new());
        while let Some(sign) =
            self.take_operator(&[('+', Operator::Add), ('-', Operator::Subtract)])
        {
            signs.push(sign);
            terms.push(self.product()?);
        }
        if terms.contains(&Term::Dots) && signs.iter().all(|&sign| sign == Operator::Add) {
            let summed =
                |(term, is_run)| if is_run { Term::Call(Function::Sum, vec![term]) } else { term };
            terms = fold_runs(&terms, usize::MAX).into_iter().map(summed).collect();
        }
        let mut signs = signs.into_iter();
        terms.into_iter().reduce(|sum, term| sum.with(signs.next().unwrap_or(Operator::Add), term))
    }

    fn product(&mut self) -> Option<Term> {
        if self.take('…') {
            return Some(Term::Dots);
        }
        let is_negative = self.take('-');
        let mut product = self.power()?;
        loop {
            match self.take_operator(&FACTOR_SIGNS) {
                Some(sign) => product = product.with(sign, self.power()?),
                None if self.sees_factor() => {
                    product = product.with(Operator::Multiply, self.power()?)
                }
                None => return Some(if is_negative { product.negated() } else { product }),
            }
        }
    }

    fn sees_factor(&self) -> bool {
        let starts = |it: char| {
            it.is_ascii_alphabetic() || "(÷⌊".contains(it) || it == '|' && !self.is_between_bars
        };
        self.rest.trim_start().starts_with(starts)
    }

    fn power(&mut self) -> Option<Term> {
        self.depth += 1;
        let base = (self.depth < DEEPEST).then(|| self.operand())??;
        let power =
            if self.take('^') { base.with(Operator::Power, self.script()?.pop()?) } else { base };
        self.depth -= 1;
        Some(power)
    }

    /// What follows a `^` or a `_`.
    fn script(&mut self) -> Option<Vec<Term>> {
        if self.take('{') {
            return self.list().filter(|_| self.take('}'));
        }
        let digits = self.take_while(|it| it.is_ascii_digit());
        if !digits.is_empty() {
            return Some(vec![Term::number(digits)]);
        }
        let (letter, rest) = self.rest.split_at_checked(1)?;
        self.rest = rest;
        letter.starts_with(char::is_alphabetic).then(|| vec![Term::index(letter)])
    }

    fn operand(&mut self) -> Option<Term> {
        if let Some((_, closing)) = BRACKETS.into_iter().find(|&(opening, _)| self.take(opening)) {
            let outer = std::mem::take(&mut self.is_between_bars);
            let mut terms = self.list().filter(|_| self.take(closing))?;
            self.is_between_bars = outer;
            return if terms.len() == 1 {
                terms.pop()
            } else {
                Some(Term::Call(Function::List, terms))
            };
        }
        if self.take('[') {
            let [low, high] = self.list().filter(|_| self.take(']'))?.try_into().ok()?;
            return Some(Term::Call(Function::List, vec![low, Term::Dots, high]));
        }
        if self.take('⌈') {
            let Term::Binary(Operator::Divide, top, bottom) =
                self.sum().filter(|_| self.take('⌉'))?
            else {
                return None;
            };
            return Some(
                top.with(Operator::Add, *bottom.clone()).plus(-1).with(Operator::Divide, *bottom),
            );
        }
        if self.take('|') {
            self.is_between_bars = true;
            let inside = self.sum().filter(|_| self.take('|'))?;
            self.is_between_bars = false;
            return Some(Term::Call(Function::Bars, vec![inside]));
        }
        if self.take('÷') {
            return Some(self.fraction_part()?.with(Operator::Divide, self.fraction_part()?));
        }
        if self.take('∑') {
            while self.take('_') || self.take('^') {
                let is_braced = self.take('{');
                let end = if is_braced { self.rest.find('}')? + 1 } else { 1 };
                self.rest = self.rest.get(end..)?;
            }
            return Some(Term::Call(Function::Sum, vec![self.product()?]));
        }
        if self.take(QUOTE) {
            let (symbol, rest) = self.rest.split_once(QUOTE)?;
            self.rest = rest;
            return Some(Term::Symbol(symbol.to_owned()));
        }
        // Copied text has no quotes.
        if let Some(symbol) = ['.', '#'].into_iter().find(|&it| self.take(it)) {
            return Some(Term::Symbol(symbol.to_string()));
        }
        self.number().or_else(|| self.name())
    }

    fn fraction_part(&mut self) -> Option<Term> {
        if self.rest.trim_start().starts_with('{') {
            return self.power();
        }
        let (sign, rest) = self.rest.trim_start().split_at_checked(1)?;
        self.rest = rest;
        Reader::new(sign)?.operand()
    }

    fn number(&mut self) -> Option<Term> {
        let text = self.rest.trim_start();
        let goes_on = |(at, sign): &(usize, char)| {
            let has_digit_next = || text[at + 1..].starts_with(|it: char| it.is_ascii_digit());
            sign.is_ascii_digit() || (*at > 0 && ".e".contains(*sign) && has_digit_next())
        };
        let (digits, rest) = text.split_at(text.char_indices().take_while(goes_on).count());
        self.rest = rest;
        (!digits.is_empty()).then(|| Term::number(digits))
    }

    pub fn name(&mut self) -> Option<Term> {
        if !self.rest.trim_start().starts_with(|it: char| it.is_ascii_alphabetic()) {
            return None;
        }
        let name = self.take_while(|it| it.is_ascii_alphanumeric() || it == '\'');
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) {
            return self.power().map(|argument| argument.given_to(function));
        }
        let mut indices = if self.take('_') { self.script()? } else { Vec::new() };
        while self.take('[') {
            indices.extend(self.list().filter(|_| self.take(']'))?);
        }
        Some(Term::Name(name.to_owned(), indices))
    }
}
