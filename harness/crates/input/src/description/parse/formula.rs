//! Reads expressions and conditions.

use super::cursor::{Cursor, Parsed};
use super::{Parser, not};
use crate::description::model::{Domain, Expr, Operator, Reference, Total, Var, VarId};
use gavel_text as text;

const MAX_OPERANDS: usize = 200;
const RANGE_EXAMPLE: &str = "n:2e5 k:0..min(n-1, 10)";
const CONDITION_EXAMPLE: &str = "if a[1] != a[n]";
const TOTAL_EXAMPLE: &str = "t:1e4; t(n:2e5; a[n]:9); sum n <= 2e5";
const COUNT_EXAMPLE: &str = "if count(s, 'S') == 1";

#[derive(Clone, Copy)]
enum Comparison {
    AsWritten(Operator),
    Swapped(Operator),
}

const COMPARISONS: [(&str, Comparison); 7] = [
    ("<=", Comparison::AsWritten(Operator::AtMost)),
    ("<", Comparison::AsWritten(Operator::Less)),
    (">=", Comparison::Swapped(Operator::AtMost)),
    (">", Comparison::Swapped(Operator::Less)),
    ("==", Comparison::AsWritten(Operator::Equal)),
    ("=", Comparison::AsWritten(Operator::Equal)),
    ("!=", Comparison::AsWritten(Operator::Unequal)),
];

impl Parser<'_> {
    pub(super) fn truth(&mut self) -> Parsed<Expr> {
        let mut any = self.all_of()?;
        while self.cursor.take_keyword("or") {
            any = any.with(Operator::Or, self.all_of()?);
        }
        Ok(any)
    }

    fn all_of(&mut self) -> Parsed<Expr> {
        let mut all = self.claim()?;
        while self.cursor.take_keyword("and") {
            all = all.with(Operator::And, self.claim()?);
        }
        Ok(all)
    }

    fn claim(&mut self) -> Parsed<Expr> {
        if self.cursor.take_keyword("not") {
            return self.nested(Self::claim).map(not);
        }
        if let Some(same) = self.same_rows() {
            return Ok(same);
        }
        let start = self.cursor;
        if self.cursor.take("(")
            && let Ok(inner) = self.nested(Self::truth)
            && self.cursor.take(")")
        {
            return Ok(inner);
        }
        self.cursor = start;
        let first = self.sum()?;
        self.comparisons(first)
    }

    /// `s == t` or `s != t`, for two words or two lists.
    fn same_rows(&mut self) -> Option<Expr> {
        let mut ahead = self.cursor;
        let row =
            |ahead: &mut Cursor| self.find(ahead.take_name()?).filter(|&it| self.is_several(it));
        let left = row(&mut ahead)?;
        let is_unequal = ahead.take("!=");
        let right =
            (is_unequal || ahead.take("==") || ahead.take("=")).then(|| row(&mut ahead))??;
        self.cursor = ahead;
        let same = Expr::Same(left, right);
        Some(if is_unequal { not(same) } else { same })
    }

    /// One or more, as in `1 <= l < r`.
    pub(super) fn comparisons(&mut self, mut left: Expr) -> Parsed<Expr> {
        let mut all: Option<Expr> = None;
        while let Some((_, comparison)) =
            COMPARISONS.iter().find(|(sign, _)| self.cursor.take(sign))
        {
            let right = self.sum()?;
            let test = match *comparison {
                Comparison::AsWritten(operator) => self.compare(left, operator, right.clone()),
                Comparison::Swapped(operator) => self.compare(right.clone(), operator, left),
            };
            all = Some(all.map_or(test.clone(), |all| all.with(Operator::And, test)));
            left = right;
        }
        all.map_or_else(|| self.cursor.fail("a comparison is missing here", CONDITION_EXAMPLE), Ok)
    }

    pub(super) fn integer(&mut self) -> Parsed<Expr> {
        let start = self.cursor;
        let expr = self.sum()?;
        if self.decimals_of(&expr) > 0 {
            return start.fail("this must be an integer", RANGE_EXAMPLE);
        }
        Ok(expr)
    }

    pub(super) fn sum(&mut self) -> Parsed<Expr> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<Expr> {
        let signs =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&signs, Self::power)
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.cursor.take(sign)) {
            left = left.with(operator, operand(self)?);
        }
        Ok(left)
    }

    fn power(&mut self) -> Parsed<Expr> {
        if self.cursor.take("-") {
            return Ok(negated(self.nested(Self::power)?));
        }
        let base = self.operand()?;
        if self.cursor.take("^") {
            Ok(base.with(Operator::Power, self.nested(Self::power)?))
        } else {
            Ok(base)
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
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
            return self.quoted_symbol().map(|symbol| Expr::Number(symbol.into()));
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
        let Some(name) = self.cursor.take_name() else {
            return start.fail("a number or a name is missing here", RANGE_EXAMPLE);
        };
        let is_function = ["min", "max", "gcd", "abs", "len", "sum", "count"].contains(&name);
        if is_function && self.cursor.take_adjacent("(") {
            let call = self.nested(|parser| parser.call(name))?;
            return self.cursor.expect(")", RANGE_EXAMPLE).map(|()| call);
        }
        match (self.find(name), self.index.clone()) {
            (Some(reference), _) => self.indexed(reference, start),
            (None, Some(index)) if name == "i" => Ok(index),
            (None, _) => self.unknown(name, start),
        }
    }

    /// Such as `200_000`, `2e5` or `0.25`.
    fn number(&mut self) -> Parsed<Expr> {
        let start = self.cursor;
        let is_digit = |it: char| it.is_ascii_digit() || it == '_';
        let part_after = |cursor: &mut Cursor<'_>, mark: &str| {
            let has_it =
                cursor.rest().strip_prefix(mark).is_some_and(|it| it.starts_with(is_digit));
            if has_it && cursor.take_adjacent(mark) {
                cursor.take_while(is_digit).replace('_', "")
            } else {
                String::new()
            }
        };
        let whole = self.cursor.take_while(is_digit).replace('_', "");
        let fraction = part_after(&mut self.cursor, ".");
        let (up, down) = (part_after(&mut self.cursor, "e"), part_after(&mut self.cursor, "e-"));
        let value = || {
            let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
            let exponent =
                |text: &str| format!("0{text}").parse::<i32>().ok().filter(|it| *it < 99);
            let shift = exponent(&up)? - exponent(&down)? - fraction.len() as i32;
            Some(match u32::try_from(shift) {
                Ok(shift) => Expr::Number(digits.checked_mul(10i128.checked_pow(shift)?)?),
                Err(_) => Expr::Decimal(digits, shift.unsigned_abs()),
            })
        };
        let fits = |it: &Expr| {
            matches!(
                it,
                Expr::Number(..=0x1_0000_0000_0000_0000_0000_0000_0000)
                    | Expr::Decimal(..=0xFFFF_FFFF_FFFF_FFFF, _)
            )
        };
        value().filter(fits).map_or_else(
            || {
                start.fail(
                    "this number is too large; write it as a string of digits",
                    "n:[1-9][0-9]{0..99}",
                )
            },
            Ok,
        )
    }

    fn find(&self, name: &str) -> Option<Reference> {
        let &var = self.visible.iter().rfind(|&&var| self.model.vars[var].name == name)?;
        let shared =
            self.path.iter().zip(&self.model.vars[var].path).take_while(|(own, its)| own == its);
        Some(Reference { var, depth: shared.count() })
    }

    fn unknown<T>(&self, name: &str, at: Cursor) -> Parsed<T> {
        let known = self.visible.iter().map(|&var| self.model.vars[var].name.as_str());
        let meant =
            known.clone().find(|it| it.eq_ignore_ascii_case(name)).or(text::nearest(name, known));
        let advice = meant
            .map_or("; a bound on a later name goes into an `if` after both".into(), |it| {
                format!("; did you mean `{it}`?")
            });
        at.fail(format!("no name before this is `{name}`{advice}"), "k:1e5 n:1e5; if k <= n")
    }

    /// How many indices it takes to get to one cell.
    fn dimensions(&self, reference: Reference) -> usize {
        let var = &self.model.vars[reference.var];
        var.depth() - reference.depth
            + usize::from(var.length.is_some())
            + usize::from(var.is_word())
    }

    fn is_several(&self, reference: Reference) -> bool {
        self.dimensions(reference) > 0
    }

    fn indexed(&mut self, reference: Reference, start: Cursor) -> Parsed<Expr> {
        let mut indices = Vec::new();
        while self.cursor.take_adjacent("[") {
            indices.push(self.nested(Self::integer)?);
            self.cursor.expect("]", CONDITION_EXAMPLE)?;
        }
        let var = &self.model.vars[reference.var];
        let name = &var.name;
        match (self.dimensions(reference), indices.len()) {
            (0, 0) => Ok(Expr::Value(reference)),
            (1, 1) => Ok(Expr::Cell(reference, indices)),
            (2, 2) if var.is_row() => Ok(Expr::Cell(reference, indices)),
            (0, _) => start
                .fail(format!("`{name}` is one value here, so it takes no index"), RANGE_EXAMPLE),
            (1, _) => start.fail(
                format!("`{name}` has several values here, so it takes one index"),
                CONDITION_EXAMPLE,
            ),
            (2, _) if var.is_row() => start.fail(
                format!("`{name}` has rows here, so it takes two indices"),
                "if s[1][1] == '.'",
            ),
            _ => start.fail(
                format!(
                    "`{name}` is nested too deeply to take an index here; move this into its repeat"
                ),
                "t(n:9; a[n]:9; if a[1] == 1)",
            ),
        }
    }

    fn call(&mut self, function: &str) -> Parsed<Expr> {
        let operator = match function {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            "abs" => return self.sum().map(|it| it.clone().with(Operator::Max, negated(it))),
            "len" => return self.named().map(|it| self.length(it)),
            "sum" => return self.total(None),
            _ => {
                let list = self.named()?;
                self.cursor.expect(",", COUNT_EXAMPLE)?;
                let start = self.cursor;
                return match self.sum()? {
                    Expr::Number(symbol) => Ok(self.total_of(
                        Total { var: list.var, symbol: Some(symbol as i64) },
                        list.depth,
                    )),
                    _ => start.fail("only a fixed number or symbol can be counted", COUNT_EXAMPLE),
                };
            }
        };
        let mut result = self.sum()?;
        self.cursor.expect(",", RANGE_EXAMPLE)?;
        loop {
            result = result.with(operator, self.sum()?);
            if !self.cursor.take(",") {
                return Ok(result);
            }
        }
    }

    fn named(&mut self) -> Parsed<Reference> {
        let start = self.cursor;
        let Some(name) = self.cursor.take_name() else {
            return start.fail("a name is missing here", COUNT_EXAMPLE);
        };
        self.find(name).map_or_else(|| self.unknown(name, start), Ok)
    }

    /// Of all its words together, if it has several.
    fn length(&mut self, reference: Reference) -> Expr {
        let Domain::Word(parts) = self.model.vars[reference.var].domain.clone() else {
            return Expr::Length(reference);
        };
        let is_one_word = self.dimensions(reference) == 1;
        let lengths = parts.iter().map(|part| match is_one_word {
            true => self.model.value_of(part.length),
            false => self.total_of(Total { var: part.length, symbol: None }, reference.depth),
        });
        lengths.reduce(|sum, part| sum.with(Operator::Add, part)).unwrap_or_default()
    }

    pub(super) fn total_over_input(&mut self) -> Parsed<Expr> {
        self.total(Some(0))
    }

    /// Adds up a list, or an expression of what a repeat holds. Without a depth, that is within the
    /// block around the cursor.
    fn total(&mut self, depth: Option<usize>) -> Parsed<Expr> {
        let start = self.cursor;
        let is_whole =
            |ahead: &Cursor| !["+", "-", "*", "/", "^", "[", "("].iter().any(|it| ahead.sees(it));
        let mut ahead = start;
        if let Some(name) = ahead.take_name().filter(|_| is_whole(&ahead)) {
            let found = self.named()?;
            let depth = depth.unwrap_or(found.depth);
            // Each kind of line in a repeat may have the name.
            let path = self.model.vars[found.var].path.clone();
            let is_namesake = |var: &&VarId| {
                self.model.vars[**var].name == name && self.model.vars[**var].path == path
            };
            let namesakes: Vec<VarId> = self.visible.iter().filter(is_namesake).copied().collect();
            let totals =
                namesakes.into_iter().map(|var| self.total_of(Total { var, symbol: None }, depth));
            return Ok(totals
                .reduce(|sum, total| sum.with(Operator::Add, total))
                .unwrap_or_default());
        }
        // The expression is read as it would be beside the deepest name in it.
        let words = start.rest().split([';', '\n', '<', '>', '=']).next().unwrap_or_default();
        let named = words
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter_map(|it| self.find(it));
        let deepest = named.max_by_key(|it| self.model.vars[it.var].depth());
        let Some(deepest) = deepest else {
            return start.fail("a name to add up is missing here", TOTAL_EXAMPLE);
        };
        let depth = depth.unwrap_or(deepest.depth);
        let own_path = std::mem::replace(&mut self.path, self.model.vars[deepest.var].path.clone());
        let term = self.integer();
        let total = term.and_then(|term| self.total_of_term(term, depth, start));
        self.path = own_path;
        total
    }

    fn total_of_term(&mut self, term: Expr, depth: usize, start: Cursor) -> Parsed<Expr> {
        let named = self.model.named_in(&term);
        let Some(&last) = named.last().filter(|&&last| self.model.vars[last].path == self.path)
        else {
            return start.fail("this cannot be added up", TOTAL_EXAMPLE);
        };
        let var = match term {
            Expr::Total(total, _) => return Ok(Expr::Total(total, depth)),
            Expr::Value(reference) => reference.var,
            _ if self.model.vars[last].is_row() => {
                return start
                    .fail("of a list, only the plain values can be added up", "sum a <= 1e9");
            }
            _ => {
                let domain = Domain::Range { low: term.clone(), high: term, decimals: 0 };
                let is_optional = self.model.vars[last].is_optional;
                let derived = self.declare(Var { domain, is_optional, ..Var::default() });
                self.model.vars[last].derived.push(derived);
                derived
            }
        };
        Ok(self.total_of(Total { var, symbol: None }, depth))
    }

    fn total_of(&mut self, total: Total, depth: usize) -> Expr {
        let totals = &mut self.model.totals;
        let index = totals.iter().position(|known| *known == total).unwrap_or_else(|| {
            totals.push(total);
            totals.len() - 1
        });
        Expr::Total(index, depth)
    }
}

fn negated(expr: Expr) -> Expr {
    match expr {
        Expr::Decimal(digits, decimals) => Expr::Decimal(-digits, decimals),
        other => Expr::Number(0).with(Operator::Subtract, other),
    }
}
