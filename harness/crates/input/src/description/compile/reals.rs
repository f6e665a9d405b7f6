//! A real number is kept as an integer, in units of its last digit.

use super::Compiler;
use crate::description::model::{Expr, Operator};

impl Compiler<'_> {
    /// How many digits after the point it takes to write the value.
    pub(super) fn decimals_of(&self, expr: &Expr) -> u32 {
        match expr {
            Expr::Decimal(_, decimals) => *decimals,
            Expr::Value(it) | Expr::Cell(it, _) => self.model.vars[it.var].decimals(),
            Expr::Total(total, _) => self.model.vars[self.model.totals[*total].var].decimals(),
            Expr::Binary(Operator::Multiply, left, right) => {
                self.decimals_of(left) + self.decimals_of(right)
            }
            Expr::Binary(operator, left, right) if keeps_the_unit(*operator) => {
                self.decimals_of(left).max(self.decimals_of(right))
            }
            _ => 0,
        }
    }

    /// The value in units of this many digits, which are at least its own.
    pub(super) fn scaled(&self, expr: Expr, decimals: u32) -> Expr {
        let own = self.decimals_of(&expr);
        let in_own_unit = match expr {
            Expr::Decimal(digits, _) => Expr::Number(digits),
            Expr::Binary(operator, left, right) if own > 0 && keeps_the_unit(operator) => {
                self.scaled(*left, own).with(operator, self.scaled(*right, own))
            }
            other => other,
        };
        match decimals - own {
            0 => in_own_unit,
            more => in_own_unit.with(Operator::Multiply, Expr::Number(10i128.pow(more.min(30)))),
        }
    }

    pub(super) fn compare(&self, left: Expr, operator: Operator, right: Expr) -> Expr {
        let decimals = self.decimals_of(&left).max(self.decimals_of(&right));
        self.scaled(left, decimals).with(operator, self.scaled(right, decimals))
    }
}

fn keeps_the_unit(operator: Operator) -> bool {
    matches!(operator, Operator::Add | Operator::Subtract | Operator::Min | Operator::Max)
}
