//! Turns the fields of one line into variables.

use super::Compiler;
use crate::description::cursor::{Parsed, WORD_EXAMPLE};
use crate::description::model::{
    Condition, Domain, Expr, FIRST_LABEL, Item, MAX_DECIMALS, Operator, Order, Reference, Var,
    VarId, WordPart,
};
use crate::description::outline::{
    self, Alphabet, Field, FieldId, Form, Formula, Length, Modifier,
};

impl Compiler<'_> {
    /// The line, and the conditions that its fields bring.
    pub(super) fn line(&mut self, fields: &[FieldId]) -> Parsed<Vec<Item>> {
        let (mut vars, mut checks) = (Vec::new(), Vec::new());
        for field in fields.iter().map(|&it| &self.outline.fields[it]) {
            let var = self.var(field)?;
            let var = self.declare(var);
            self.vars.push(var);
            vars.push(var);
            if field.modifiers.contains(&Modifier::Permutation) && field.domain.is_some() {
                let condition = self.fills_its_range(var)?;
                checks.push(self.check(condition));
            }
            for &property in field.modifiers.iter().filter(|it| it.is_property()) {
                let condition = self.property(var, property);
                checks.push(self.check(condition));
            }
        }
        Ok([Item::Line(vars)].into_iter().chain(checks).collect())
    }

    fn var(&mut self, field: &Field) -> Parsed<Var> {
        self.cursor.at = field.at;
        self.index = self.pass();
        let mut var = Var { name: field.name.clone(), is_printed: true, ..Var::default() };
        if let Some(length) = &field.length {
            var.length = Some(self.integer(length)?);
            self.index = Some(Expr::Position);
        }
        if let Some(domain) = &field.domain {
            var.domain = self.domain(domain, &var)?;
        }
        let is_in_matrix =
            self.outline.repeat_of(field.block).is_some_and(|it| it.form == Form::Matrix);
        let spans_passes = var.length.is_none() || is_in_matrix;
        var.sequence_depth = self.path.len().saturating_sub(spans_passes.into());
        field.modifiers.iter().try_for_each(|&it| self.modify(&mut var, it))?;
        if let Some(order) = &mut var.order {
            order.is_strict |= std::mem::take(&mut var.is_distinct);
        }
        self.index = self.pass();
        var.first_letters =
            field.first_letters.as_ref().map(|it| self.first_letters(it, &var)).transpose()?;
        var.border = field.border.as_ref().map(|it| self.border(it, &var)).transpose()?;
        var.most_copies =
            field.most_copies.as_ref().map(|it| self.most_copies(it, &var)).transpose()?;
        Ok(var)
    }

    fn first_letters(&mut self, count: &Formula, var: &Var) -> Parsed<Expr> {
        match &var.domain {
            Domain::Symbols(_) => self.integer(count),
            Domain::Word(parts) if parts.len() == 1 => self.integer(count),
            _ => self.cursor.fail(
                "`first` is only for the letters of one alphabet",
                "k:26; s:[a-z]{9} first(k)",
            ),
        }
    }

    fn border(&mut self, value: &Formula, var: &Var) -> Parsed<i64> {
        let is_grid = var.length.is_some() != var.is_word() && !self.path.is_empty();
        match self.expr(value)? {
            Expr::Number(value) if is_grid && var.decimals() == 0 => Ok(value as i64),
            _ => self.cursor.fail(
                "`border` takes a fixed symbol or integer, and is only for the rows of a grid",
                "h:3..9 w:3..9; h(s:[.#]{w} border('#'))",
            ),
        }
    }

    fn most_copies(&mut self, count: &Formula, var: &Var) -> Parsed<Expr> {
        if var.is_word() || var.length.is_none() && self.path.is_empty() {
            return self.cursor.fail(
                "`max-copies` is only for a list or a repeated line, and not for strings",
                "n:99; a[2*n]:1..n max-copies(2)",
            );
        }
        self.integer(count)
    }

    /// How many values its sequence has.
    fn sequence_length(&self, var: &Var) -> Expr {
        let counts =
            self.path[var.sequence_depth..].iter().map(|&it| &self.model.repeats[it].count);
        let factors = counts.chain(&var.length).cloned();
        factors.reduce(|product, it| product.with(Operator::Multiply, it)).unwrap_or_default()
    }

    /// A permutation with bounds of its own has each value between them.
    fn fills_its_range(&self, var: VarId) -> Parsed<Condition> {
        let var = &self.model.vars[var];
        let Domain::Range { low, high, decimals: 0 } = &var.domain else {
            return self
                .cursor
                .fail("a `permutation` needs a range of integers", "n:9; p[n]:0..n-1 permutation");
        };
        let room = high.clone().with(Operator::Subtract, low.clone()).plus(1);
        let text = format!("`{}` has each value of its range", var.name);
        Ok(Condition {
            test: room.with(Operator::Equal, self.sequence_length(var)),
            text,
            for_each: None,
        })
    }

    fn modify(&self, var: &mut Var, modifier: Modifier) -> Parsed<()> {
        let is_number = !matches!(var.domain, Domain::Word(_) | Domain::Symbols(_));
        if !is_number && (modifier.is_order() || modifier.is_property()) {
            return self
                .cursor
                .fail(format!("`{modifier}` is only for numbers"), "a[n]:1e9 sorted");
        }
        if !modifier.is_property() && var.length.is_none() && self.path.is_empty() {
            return self.cursor.fail(
                format!("`{modifier}` is only for a list, or for a line that is repeated"),
                "n(x:1e9 distinct y:1e9)",
            );
        }
        match modifier {
            Modifier::Sorted => var.order = Some(Order { is_rising: true, is_strict: false }),
            Modifier::Increasing => var.order = Some(Order { is_rising: true, is_strict: true }),
            Modifier::Reversed => var.order = Some(Order { is_rising: false, is_strict: false }),
            Modifier::Decreasing => var.order = Some(Order { is_rising: false, is_strict: true }),
            Modifier::Distinct => var.is_distinct = true,
            Modifier::Permutation => {
                var.is_distinct = true;
                if matches!(var.domain, Domain::Unknown) {
                    let high = self.sequence_length(var);
                    var.domain = Domain::Range { low: Expr::Number(1), high, decimals: 0 };
                }
            }
            Modifier::Even | Modifier::Odd | Modifier::Prime => {}
        }
        Ok(())
    }

    fn property(&self, var: VarId, property: Modifier) -> Condition {
        let reference = Reference { var, depth: self.path.len() };
        let for_each = self.model.vars[var].length.is_some().then_some(reference);
        let value =
            for_each.map_or(Expr::Value(reference), |it| Expr::Cell(it, vec![Expr::Position]));
        let test = match property {
            Modifier::Prime => Expr::IsPrime(Box::new(value)),
            parity => value
                .with(Operator::Remainder, Expr::Number(2))
                .with(Operator::Equal, Expr::Number((parity == Modifier::Odd).into())),
        };
        Condition { test, text: format!("`{}` is {property}", self.model.vars[var].name), for_each }
    }

    fn domain(&mut self, domain: &outline::Domain, var: &Var) -> Parsed<Domain> {
        Ok(match domain {
            outline::Domain::Range { low, high, decimals, at } => {
                self.range(low.as_ref(), high, decimals.unwrap_or(0), *at)?
            }
            outline::Domain::Set(values) => self.set(values),
            outline::Domain::Literal => self.set(std::slice::from_ref(&var.name)),
            outline::Domain::Character(alphabet) => Domain::Symbols(letters(alphabet)),
            outline::Domain::Word(parts) => {
                Domain::Word(parts.iter().map(|it| self.word_part(it, var)).collect::<Parsed<_>>()?)
            }
            outline::Domain::Vertex => Domain::Vertex,
        })
    }

    fn range(
        &mut self,
        low: Option<&Formula>,
        high: &Formula,
        least_decimals: u32,
        at: usize,
    ) -> Parsed<Domain> {
        let low = low.map_or(Ok(Expr::Number(1)), |it| self.expr(it))?;
        let high = self.expr(high)?;
        let decimals = self.decimals_of(&low).max(self.decimals_of(&high)).max(least_decimals);
        let (low, high) = (self.scaled(low, decimals), self.scaled(high, decimals));
        let is_too_large =
            |end: &Expr| matches!(end, Expr::Number(it) if i64::try_from(*it).is_err());
        if decimals > MAX_DECIMALS || is_too_large(&low) || is_too_large(&high) {
            return self.cursor.to(at).fail(
                "a number must stay below 9.2e18; write a longer one as a string of digits",
                "n:[1-9][0-9]{0..99}",
            );
        }
        if matches!((&low, &high), (Expr::Number(low), Expr::Number(high)) if low > high) {
            return self.cursor.to(at).fail(
                "this range is empty; one number alone is the upper end, from 1",
                "x:0..0 y:-9..-1",
            );
        }
        Ok(Domain::Range { low, high, decimals })
    }

    fn set(&mut self, values: &[String]) -> Domain {
        let number =
            |value: &String| value.parse().ok().filter(|it: &i64| it.to_string() == *value);
        match values.iter().map(number).collect() {
            Some(numbers) => Domain::Numbers(in_order(numbers)),
            None => Domain::Symbols(in_order(values.iter().map(|it| self.symbol(it)).collect())),
        }
    }

    pub(super) fn symbol(&mut self, label: &str) -> i64 {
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

    fn word_part(&mut self, part: &outline::WordPart, word: &Var) -> Parsed<WordPart> {
        let (low, high) = match &part.length {
            Length::One => (Expr::Number(1), Expr::Number(1)),
            Length::Exactly(length) => self.expr(length).map(|it| (it.clone(), it))?,
            Length::Between(low, high) => (self.expr(low)?, self.expr(high)?),
        };
        if self.decimals_of(&low) + self.decimals_of(&high) > 0 {
            return self.cursor.fail("a length must be an integer", WORD_EXAMPLE);
        }
        let length = self.declare(Var {
            name: format!("len({})", word.name),
            length: word.length.clone(),
            domain: Domain::Range { low, high, decimals: 0 },
            ..Var::default()
        });
        Ok(WordPart { alphabet: letters(&part.alphabet), length })
    }
}

fn letters(alphabet: &Alphabet) -> Vec<i64> {
    in_order(alphabet.0.iter().cloned().flatten().map(|it| it as i64).collect())
}

fn in_order(mut values: Vec<i64>) -> Vec<i64> {
    values.sort_unstable();
    values.dedup();
    values
}
