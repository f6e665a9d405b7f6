//! Turns formulas and conditions into expressions.

use super::Compiler;
use crate::description::cursor::{CONDITION_EXAMPLE, COUNT_EXAMPLE, Parsed, RANGE_EXAMPLE};
use crate::description::model::{Domain, Expr, Operator, Reference, Total, Var, VarId};
use crate::description::outline::{Formula, Function, Name, Sign, Test};

const TOTAL_EXAMPLE: &str = "t:1e4; t(n:2e5; a[n]:9); sum n <= 2e5";

impl Compiler<'_> {
    pub(super) fn truth(&mut self, test: &Test) -> Parsed<Expr> {
        match test {
            Test::Comparisons(first, others) => self.comparisons(first, others),
            Test::Not(inner) => self.truth(inner).map(not),
            Test::All(tests) => folded(Operator::And, tests.iter().map(|it| self.truth(it))),
            Test::Any(tests) => folded(Operator::Or, tests.iter().map(|it| self.truth(it))),
            Test::Bracketed(inner) => self.truth(inner),
        }
    }

    fn comparisons(&mut self, first: &Formula, others: &[(Sign, Formula)]) -> Parsed<Expr> {
        // `s == t` or `s != t`, for two words or two lists.
        let row = |it| self.whole(it).filter(|&it| self.dimensions(it) > 0);
        if let [(sign @ (Sign::Equal | Sign::Unequal), second)] = others
            && let Some((left, right)) = row(first).zip(row(second))
        {
            let same = Expr::Same(left, right);
            return Ok(if *sign == Sign::Unequal { not(same) } else { same });
        }
        let mut before = self.expr(first)?;
        let comparison = |(sign, formula): &(Sign, Formula)| {
            let right = self.expr(formula)?;
            let left = std::mem::replace(&mut before, right.clone());
            Ok(match sign {
                Sign::Less => self.compare(left, Operator::Less, right),
                Sign::AtMost => self.compare(left, Operator::AtMost, right),
                Sign::Greater => self.compare(right, Operator::Less, left),
                Sign::AtLeast => self.compare(right, Operator::AtMost, left),
                Sign::Equal => self.compare(left, Operator::Equal, right),
                Sign::Unequal => self.compare(left, Operator::Unequal, right),
            })
        };
        folded(Operator::And, others.iter().map(comparison))
    }

    pub(super) fn integer(&mut self, formula: &Formula) -> Parsed<Expr> {
        let expr = self.expr(formula)?;
        if self.decimals_of(&expr) > 0 {
            let text = self.outline.formula_text(formula);
            return self.cursor.fail(format!("`{text}` must be an integer"), RANGE_EXAMPLE);
        }
        Ok(expr)
    }

    pub(super) fn expr(&mut self, formula: &Formula) -> Parsed<Expr> {
        Ok(match formula {
            Formula::Number(digits) => Expr::of_digits(digits).expect("the parser has tried it"),
            Formula::Symbol(symbol) => Expr::Number(self.symbol(symbol).into()),
            Formula::Index => match self.index.clone() {
                Some(index) => index,
                None => {
                    return self.cursor.fail("`i` is the position in no list here", "if p[i] != i");
                }
            },
            Formula::Named { name, indices, at } => self.indexed(self.find(*name), indices, *at)?,
            Formula::Negated(inner) => negated(self.expr(inner)?),
            Formula::Binary(operator, left, right) => {
                self.expr(left)?.with(*operator, self.expr(right)?)
            }
            Formula::Call(function, arguments) => self.call(*function, arguments)?,
        })
    }

    fn find(&self, name: Name) -> Reference {
        let var = match name {
            Name::Field(field) => self.vars[field],
            Name::Kind(repeat) => self.model.repeats[repeat].kind.expect("it has several bodies"),
        };
        let shared =
            self.path.iter().zip(&self.model.vars[var].path).take_while(|(own, its)| own == its);
        Reference { var, depth: shared.count() }
    }

    /// `None` unless it is a name without an index.
    fn whole(&self, formula: &Formula) -> Option<Reference> {
        match formula {
            Formula::Named { name, indices, .. } if indices.is_empty() => Some(self.find(*name)),
            _ => None,
        }
    }

    /// How many indices it takes to get to one cell.
    fn dimensions(&self, reference: Reference) -> usize {
        let var = &self.model.vars[reference.var];
        var.depth() - reference.depth
            + usize::from(var.length.is_some())
            + usize::from(var.is_word())
    }

    fn indexed(&mut self, reference: Reference, indices: &[Formula], at: usize) -> Parsed<Expr> {
        let indices: Vec<Expr> =
            indices.iter().map(|it| self.integer(it)).collect::<Parsed<_>>()?;
        let (var, start) = (&self.model.vars[reference.var], self.cursor.to(at));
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

    fn call(&mut self, function: Function, arguments: &[Formula]) -> Parsed<Expr> {
        let first = &arguments[0];
        let operator = match function {
            Function::Min => Operator::Min,
            Function::Max => Operator::Max,
            Function::Gcd => Operator::Gcd,
            Function::Abs => {
                return self.expr(first).map(|it| it.clone().with(Operator::Max, negated(it)));
            }
            Function::Len => return self.list(first).map(|it| self.length(it)),
            Function::Sum => return self.total(first, None),
            Function::SumOverInput => return self.total(first, Some(0)),
            Function::Count => {
                let Reference { var, depth } = self.list(first)?;
                let Expr::Number(symbol) = self.expr(&arguments[1])? else {
                    return self
                        .cursor
                        .fail("only a fixed number or symbol can be counted", COUNT_EXAMPLE);
                };
                return Ok(self.total_of(Total { var, symbol: Some(symbol as i64) }, depth));
            }
        };
        folded(operator, arguments.iter().map(|it| self.expr(it)))
    }

    fn list(&self, formula: &Formula) -> Parsed<Reference> {
        let refuse = || {
            let text = self.outline.formula_text(formula);
            self.cursor.fail(format!("a name must stand in the place of `{text}`"), COUNT_EXAMPLE)
        };
        self.whole(formula).map_or_else(refuse, Ok)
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

    /// Adds up a list, or a formula of what a repeat holds. Without a depth, that is within the
    /// block around the cursor.
    fn total(&mut self, term: &Formula, depth: Option<usize>) -> Parsed<Expr> {
        if let Some(found) = self.whole(term) {
            return Ok(self.total_of_namesakes(found.var, depth.unwrap_or(found.depth)));
        }
        // The formula is read as it would be beside the deepest name in it.
        let named = term.names().into_iter().map(|it| self.find(it));
        let Some(deepest) = named.max_by_key(|it| self.model.vars[it.var].depth()) else {
            return self.cursor.fail("a name to add up is missing here", TOTAL_EXAMPLE);
        };
        let own_path = std::mem::replace(&mut self.path, self.model.vars[deepest.var].path.clone());
        let term = self.integer(term);
        let total = term.and_then(|it| self.total_of_term(it, depth.unwrap_or(deepest.depth)));
        self.path = own_path;
        total
    }

    /// Each kind of line in a repeat may have the name.
    fn total_of_namesakes(&mut self, var: VarId, depth: usize) -> Expr {
        let vars = &self.model.vars;
        let is_over = vars[var].path.last().is_some_and(|it| !self.path.contains(it));
        let is_namesake = |&other: &VarId| {
            other == var
                || is_over
                    && vars[other].name == vars[var].name
                    && vars[other].path == vars[var].path
        };
        let namesakes = Vec::from_iter((0..vars.len()).filter(is_namesake));
        let totals =
            namesakes.into_iter().map(|var| self.total_of(Total { var, symbol: None }, depth));
        totals.reduce(|sum, total| sum.with(Operator::Add, total)).unwrap_or_default()
    }

    fn total_of_term(&mut self, term: Expr, depth: usize) -> Parsed<Expr> {
        let named = self.model.named_in(&term);
        let Some(&last) = named.last().filter(|&&last| self.model.vars[last].path == self.path)
        else {
            return self.cursor.fail("this cannot be added up", TOTAL_EXAMPLE);
        };
        let var = match term {
            Expr::Total(total, _) => return Ok(Expr::Total(total, depth)),
            Expr::Value(reference) => reference.var,
            _ if self.model.vars[last].is_row() => {
                return self
                    .cursor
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

fn folded(operator: Operator, mut operands: impl Iterator<Item = Parsed<Expr>>) -> Parsed<Expr> {
    let first = operands.next().unwrap_or(Ok(Expr::default()))?;
    operands.try_fold(first, |left, right| Ok(left.with(operator, right?)))
}

fn not(test: Expr) -> Expr {
    Expr::Number(1).with(Operator::Subtract, test)
}

fn negated(expr: Expr) -> Expr {
    match expr {
        Expr::Decimal(digits, decimals) => Expr::Decimal(-digits, decimals),
        other => Expr::Number(0).with(Operator::Subtract, other),
    }
}
