//! Reads the fields of one line, such as `a[n]:1..1e9 distinct`.

use super::cursor::Parsed;
use super::{FIRST_EXAMPLE, Parser};
use crate::description::model::{
    Condition, Domain, Expr, FIRST_LABEL, Item, Operator, Order, Reference, Repeat, Var, VarId,
    WordPart,
};

const WORD_EXAMPLE: &str = "s:[a-z]{1..100}";
const SET_EXAMPLE: &str = "x:{-1, 1} op:{add, remove}";
const ORDERS: [(&str, Order); 4] = [
    ("sorted", Order { is_rising: true, is_strict: false }),
    ("increasing", Order { is_rising: true, is_strict: true }),
    ("reversed", Order { is_rising: false, is_strict: false }),
    ("decreasing", Order { is_rising: false, is_strict: true }),
];
const PROPERTIES: [&str; 3] = ["even", "odd", "prime"];
/// The digits of any `i64` but the first.
const MAX_DECIMALS: u32 = 18;

impl Parser<'_> {
    /// The line, and the conditions that its fields bring.
    pub(super) fn line(&mut self) -> Parsed<Vec<Item>> {
        let start = self.cursor;
        if let Some(name) = self.cursor.take_name()
            && self.cursor.take_adjacent("[")
        {
            let count = self.integer()?;
            if self.cursor.take("]") && self.cursor.sees("[") {
                return self.matrix(name, Repeat { count, ..Repeat::default() });
            }
        }
        self.cursor = start;
        self.fields(Vec::new())
    }

    /// `a[h][w]` is `h(a[w])`, but for `distinct`, which covers all rows.
    fn matrix(&mut self, name: &str, rows: Repeat) -> Parsed<Vec<Item>> {
        let row = |parser: &mut Self| {
            let mut checks = Vec::new();
            let var = parser.field(name, parser.cursor.at, &mut checks)?;
            parser.model.vars[var].sequence_depth -= 1;
            Ok(vec![[Item::Line(vec![var])].into_iter().chain(checks).collect()])
        };
        Ok(vec![Item::Repeat(self.repeat(rows, row)?)])
    }

    pub(super) fn fields(&mut self, mut vars: Vec<VarId>) -> Parsed<Vec<Item>> {
        let mut checks = Vec::new();
        while !self.cursor.is_at_line_end() {
            self.operands = 0;
            self.cursor.skip_blanks();
            let start = self.cursor.at;
            vars.push(match self.cursor.take_name() {
                Some(name) => self.field(name, start, &mut checks)?,
                None => self.literal()?,
            });
        }
        Ok([Item::Line(vars)].into_iter().chain(checks).collect())
    }

    /// A token that is always the same, such as the type of a query.
    fn literal(&mut self) -> Parsed<VarId> {
        let start = self.cursor;
        let domain = if self.cursor.take("'") {
            Domain::Symbols(vec![self.quoted_symbol()?])
        } else if let Ok(number) =
            self.cursor.take_while(|it| !it.is_whitespace() && !";|)".contains(it)).parse()
        {
            Domain::Numbers(vec![number])
        } else {
            return start.fail("a name is missing here", FIRST_EXAMPLE);
        };
        let place = start.at..self.cursor.at;
        Ok(self.declare(Var {
            name: start.text[place.clone()].into(),
            place,
            domain,
            ..Var::default()
        }))
    }

    /// The opening quote has been read.
    pub(super) fn quoted_symbol(&mut self) -> Parsed<i64> {
        let label = self.cursor.take_while(|it| it != '\'' && !it.is_whitespace());
        if label.is_empty() || !self.cursor.take_adjacent("'") {
            return self
                .cursor
                .fail("a word in quotes has no blanks, and ends with `'`", "'?' x:9");
        }
        Ok(self.symbol(label))
    }

    fn symbol(&mut self, label: &str) -> i64 {
        if let [byte] = label.as_bytes() {
            return (*byte).into();
        }
        let labels = &mut self.model.labels;
        let index = labels.iter().position(|known| known == label).unwrap_or_else(|| {
            labels.push(label.to_owned());
            labels.len() - 1
        });
        FIRST_LABEL + index as i64
    }

    fn field(&mut self, name: &str, start: usize, checks: &mut Vec<Item>) -> Parsed<VarId> {
        let is_twin = |&other: &VarId| {
            let other = &self.model.vars[other];
            other.name == name && self.path.starts_with(&other.path)
        };
        if self.visible.iter().any(is_twin) {
            let at_name = super::Cursor { at: start, ..self.cursor };
            return at_name.fail(format!("there is a `{name}` already"), "x1:9 x2:9");
        }
        self.index = self.path.last().map(|&repeat| Expr::Pass(repeat));
        let mut var = Var { name: name.to_owned(), ..Var::default() };
        if self.cursor.take_adjacent("[") {
            var.length = Some(self.integer()?);
            self.cursor.expect("]", FIRST_EXAMPLE)?;
            self.index = Some(Expr::Position);
        }
        if self.cursor.take(":") {
            var.domain = self.domain(&var)?;
        }
        let properties = self.modifiers(&mut var)?;
        var.place = start..self.cursor.at;
        let is_list = var.length.is_some();
        var.sequence_depth =
            if is_list { self.path.len() } else { self.path.len().saturating_sub(1) };
        let id = self.declare(var);
        self.visible.push(id);
        for property in properties {
            let condition = self.property(id, property);
            checks.push(self.check(condition));
        }
        Ok(id)
    }

    /// Returns those that are conditions.
    fn modifiers(&mut self, var: &mut Var) -> Parsed<Vec<&'static str>> {
        let mut properties = Vec::new();
        loop {
            let before = self.cursor;
            let is_number = !matches!(var.domain, Domain::Word(_) | Domain::Symbols(_));
            if self.cursor.take_keyword("distinct") {
                var.is_distinct = true;
            } else if let Some((_, order)) =
                ORDERS.iter().find(|(word, _)| self.cursor.take_keyword(word))
            {
                var.order = Some(*order);
            } else if let Some(word) =
                PROPERTIES.into_iter().find(|word| self.cursor.take_keyword(word))
            {
                properties.push(word);
            } else {
                break;
            }
            if !is_number && (var.order.is_some() || !properties.is_empty()) {
                return before.fail("this is only for numbers", "a[n]:1e9 sorted");
            }
            if (var.is_distinct || var.order.is_some())
                && var.length.is_none()
                && self.path.is_empty()
            {
                return before.fail(
                    "this is only for a list, or for a line that is repeated",
                    "n(x:1e9 distinct y:1e9)",
                );
            }
        }
        if let Some(order) = &mut var.order {
            order.is_strict |= std::mem::take(&mut var.is_distinct);
        }
        Ok(properties)
    }

    fn property(&self, var: VarId, property: &str) -> Condition {
        let reference = Reference { var, depth: self.path.len() };
        let for_each = self.model.vars[var].length.is_some().then_some(reference);
        let value =
            for_each.map_or(Expr::Value(reference), |it| Expr::Cell(it, vec![Expr::Position]));
        let test = match property {
            "prime" => Expr::IsPrime(Box::new(value)),
            parity => value
                .with(Operator::Remainder, Expr::Number(2))
                .with(Operator::Equal, Expr::Number((parity == "odd").into())),
        };
        Condition { test, text: format!("`{}` is {property}", self.model.vars[var].name), for_each }
    }

    fn domain(&mut self, var: &Var) -> Parsed<Domain> {
        if self.cursor.sees("[") {
            return self.word(var);
        }
        if self.cursor.take("{") {
            return self.set();
        }
        let start = self.cursor;
        let (low, high) = self.ends(Expr::Number(1))?;
        let mut decimals = self.decimals_of(&low).max(self.decimals_of(&high));
        if self.cursor.take_keyword("decimals") {
            let Expr::Number(digits @ 0..=18) = self.integer()? else {
                return start.fail(
                    format!("`decimals` takes a number up to {MAX_DECIMALS}"),
                    "x:0..1 decimals 6",
                );
            };
            decimals = decimals.max(digits as u32);
        }
        let (low, high) = (self.scaled(low, decimals), self.scaled(high, decimals));
        let is_too_large =
            |end: &Expr| matches!(end, Expr::Number(it) if i64::try_from(*it).is_err());
        if decimals > MAX_DECIMALS || is_too_large(&low) || is_too_large(&high) {
            return start.fail(
                "a number must stay below 9.2e18; write a longer one as a string of digits",
                "n:[1-9][0-9]{0..99}",
            );
        }
        if matches!((&low, &high), (Expr::Number(low), Expr::Number(high)) if low > high) {
            return start.fail(
                "this range is empty; one number alone is the upper end, from 1",
                "x:0..0 y:-9..-1",
            );
        }
        Ok(Domain::Range { low, high, decimals })
    }

    /// `low..high`, or else `high` alone.
    fn ends(&mut self, usual_low: Expr) -> Parsed<(Expr, Expr)> {
        let first = self.sum()?;
        if !self.cursor.take("..") {
            return Ok((usual_low, first));
        }
        self.cursor.take_adjacent("=");
        Ok((first, self.sum()?))
    }

    fn set(&mut self) -> Parsed<Domain> {
        let mut words = Vec::new();
        while words.is_empty() || self.cursor.take(",") {
            self.cursor.skip_blanks();
            words.push(
                self.cursor
                    .take_while(|it| !it.is_whitespace() && !",}".contains(it))
                    .trim_matches('\''),
            );
            if words.contains(&"") {
                return self.cursor.fail("a number or a word is missing here", SET_EXAMPLE);
            }
        }
        self.cursor.expect("}", SET_EXAMPLE)?;
        let numbers: Option<Vec<i64>> = words
            .iter()
            .map(|word| word.parse().ok().filter(|it: &i64| it.to_string() == *word))
            .collect();
        Ok(match numbers {
            Some(numbers) => Domain::Numbers(in_order(numbers)),
            None => Domain::Symbols(in_order(words.iter().map(|word| self.symbol(word)).collect())),
        })
    }

    fn word(&mut self, var: &Var) -> Parsed<Domain> {
        self.cursor.skip_blanks();
        let mut parts = Vec::new();
        while self.cursor.take_adjacent("[") {
            let alphabet = self.alphabet()?;
            let (mut low, mut high) = (Expr::Number(1), Expr::Number(1));
            if self.cursor.take_adjacent("{") {
                let start = self.cursor;
                (low, high) = self.ends(Expr::Position)?;
                if !self.cursor.text[start.at..self.cursor.at].contains("..") {
                    low = high.clone();
                }
                if self.decimals_of(&low) + self.decimals_of(&high) > 0 {
                    return start.fail("a length must be an integer", WORD_EXAMPLE);
                }
                self.cursor.expect("}", WORD_EXAMPLE)?;
            } else if parts.is_empty() && !self.cursor.rest().starts_with('[') {
                return Ok(Domain::Symbols(alphabet));
            }
            let length = self.declare(Var {
                name: format!("len({})", var.name),
                length: var.length.clone(),
                domain: Domain::Range { low, high, decimals: 0 },
                ..Var::default()
            });
            parts.push(WordPart { alphabet, length });
        }
        Ok(Domain::Word(parts))
    }

    /// The opening bracket has been read. `\` takes the next character as it is.
    fn alphabet(&mut self) -> Parsed<Vec<i64>> {
        let mut letters = Vec::new();
        while letters.is_empty() || !self.cursor.take_adjacent("]") {
            let start = self.cursor;
            let first = self.letter()?;
            let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.take_adjacent("-");
            let last = if is_range { self.letter()? } else { first };
            if last < first {
                return start.fail("this range of characters is empty", "s:[a-z]{9} t:[+*\\-]{9}");
            }
            letters.extend(first..=last);
        }
        Ok(in_order(letters))
    }

    fn letter(&mut self) -> Parsed<i64> {
        let start = self.cursor;
        let is_escaped = self.cursor.take_adjacent("\\");
        match self.cursor.take_char() {
            Some(letter) if letter.is_ascii_graphic() && (is_escaped || letter != ']') => {
                Ok(letter as i64)
            }
            _ => start.fail(
                "a string takes ASCII characters without blanks, and its list ends with `]`",
                WORD_EXAMPLE,
            ),
        }
    }
}

fn in_order(mut values: Vec<i64>) -> Vec<i64> {
    values.sort_unstable();
    values.dedup();
    values
}
