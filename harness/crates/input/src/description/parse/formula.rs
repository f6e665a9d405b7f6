//! Reads formulas and conditions.

use super::{Parser, refuse_near_keyword};
use crate::description::cursor::{CONDITION_EXAMPLE, COUNT_EXAMPLE, Cursor, Parsed, RANGE_EXAMPLE};
use crate::description::model::{Expr, Operator};
use crate::description::outline::{Formula, Function, Name, OPERATORS, Sign, Test};
use gavel_text as text;

const MAX_OPERANDS: usize = 200;

impl Parser<'_> {
    pub(super) fn truth(&mut self) -> Parsed<Test> {
        self.joined("or", Test::Any, |parser| parser.joined("and", Test::All, Self::claim))
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Test>) -> Test,
        part: fn(&mut Self) -> Parsed<Test>,
    ) -> Parsed<Test> {
        let mut parts = vec![part(self)?];
        while self.cursor.take_keyword(keyword) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn claim(&mut self) -> Parsed<Test> {
        if self.cursor.take_keyword("not") {
            return self.nested(Self::claim).map(|inner| Test::Not(Box::new(inner)));
        }
        let start = self.cursor;
        if self.cursor.take("(")
            && let Ok(inner) = self.nested(Self::truth)
            && self.cursor.take(")")
        {
            return Ok(inner.bracketed());
        }
        self.cursor = start;
        let first = self.sum()?;
        self.comparisons(first)
    }

    pub(super) fn comparisons(&mut self, first: Formula) -> Parsed<Test> {
        let mut others = Vec::new();
        while let Some((_, sign)) = Sign::SPELLINGS.iter().find(|(it, _)| self.cursor.take(it)) {
            others.push((*sign, self.sum()?));
        }
        if others.is_empty() {
            return self.cursor.fail("a comparison is missing here", CONDITION_EXAMPLE);
        }
        Ok(Test::Comparisons(first, others))
    }

    pub(super) fn sum(&mut self) -> Parsed<Formula> {
        self.chain(OPERATORS[0], |parser| parser.chain(OPERATORS[1], Self::power))
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Formula>,
    ) -> Parsed<Formula> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.cursor.take(sign)) {
            left = left.with(operator, operand(self)?);
        }
        Ok(left)
    }

    fn power(&mut self) -> Parsed<Formula> {
        if self.cursor.take("-") {
            return Ok(Formula::Negated(Box::new(self.nested(Self::power)?)));
        }
        let base = self.operand()?;
        if self.cursor.take("^") {
            Ok(base.with(Operator::Power, self.nested(Self::power)?))
        } else {
            Ok(base)
        }
    }

    fn operand(&mut self) -> Parsed<Formula> {
        self.cursor.skip_blanks();
        let start = self.cursor;
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return start.fail(
                format!("this has more than the limit of {MAX_OPERANDS} operands"),
                RANGE_EXAMPLE,
            );
        }
        if self.cursor.take("(") {
            let inner = self.nested(Self::sum)?;
            return self.cursor.expect(")", RANGE_EXAMPLE).map(|()| inner);
        }
        if self.cursor.take("'") {
            return self.quoted_symbol().map(Formula::Symbol);
        }
        if self.cursor.rest().starts_with(|it: char| it.is_ascii_digit()) {
            let number = self.number()?;
            let is_factor = self.cursor.rest().starts_with(char::is_alphabetic);
            return Ok(if is_factor {
                number.with(Operator::Multiply, self.nested(Self::power)?)
            } else {
                number
            });
        }
        let Some(word) = self.cursor.take_name() else {
            return start.fail("a number or a name is missing here", RANGE_EXAMPLE);
        };
        if let Some((_, function)) = Function::WORDS.into_iter().find(|(known, _)| *known == word)
            && self.cursor.take_adjacent("(")
        {
            let arguments = self.nested(|parser| parser.arguments(function))?;
            return self
                .cursor
                .expect(")", RANGE_EXAMPLE)
                .map(|()| Formula::Call(function, arguments));
        }
        match self.visible.iter().rfind(|&&it| self.outline.name(it) == word) {
            Some(&name) => self.indexed(name, start.at),
            None if word == "i" && self.has_index => Ok(Formula::Index),
            None => self.unknown(word, start),
        }
    }

    /// Such as `200_000`, `2e5` or `0.25`.
    fn number(&mut self) -> Parsed<Formula> {
        let start = self.cursor;
        let is_digit = |it: char| it.is_ascii_digit() || it == '_';
        self.cursor.take_while(is_digit);
        for mark in [".", "e", "e-"] {
            if self.cursor.rest().strip_prefix(mark).is_some_and(|it| it.starts_with(is_digit)) {
                self.cursor.take_adjacent(mark);
                self.cursor.take_while(is_digit);
            }
        }
        let digits = &start.text[start.at..self.cursor.at];
        match Expr::of_digits(digits) {
            Some(_) => Ok(Formula::Number(digits.to_owned())),
            None => start.fail(
                "this number is too large; write it as a string of digits",
                "n:[1-9][0-9]{0..99}",
            ),
        }
    }

    fn unknown<T>(&self, name: &str, at: Cursor) -> Parsed<T> {
        refuse_near_keyword(name, at)?;
        let known = self.visible.iter().map(|&it| self.outline.name(it));
        let meant =
            known.clone().find(|it| it.eq_ignore_ascii_case(name)).or(text::nearest(name, known));
        let advice = meant
            .map_or("; a bound on a later name goes into an `if` after both".into(), |it| {
                format!("; did you mean `{it}`?")
            });
        at.fail(format!("no name before this is `{name}`{advice}"), "k:1e5 n:1e5; if k <= n")
    }

    fn indexed(&mut self, name: Name, at: usize) -> Parsed<Formula> {
        let mut indices = Vec::new();
        while self.cursor.take_adjacent("[") {
            indices.push(self.nested(Self::sum)?);
            self.cursor.expect("]", CONDITION_EXAMPLE)?;
        }
        Ok(Formula::Named { name, indices, at })
    }

    fn arguments(&mut self, function: Function) -> Parsed<Vec<Formula>> {
        let mut arguments = vec![self.sum()?];
        match function {
            Function::Abs | Function::Len | Function::Sum | Function::SumOverInput => {}
            Function::Count => {
                self.cursor.expect(",", COUNT_EXAMPLE)?;
                arguments.push(self.sum()?);
            }
            Function::Min | Function::Max | Function::Gcd => {
                self.cursor.expect(",", RANGE_EXAMPLE)?;
                arguments.push(self.sum()?);
                while self.cursor.take(",") {
                    arguments.push(self.sum()?);
                }
            }
        }
        Ok(arguments)
    }
}
