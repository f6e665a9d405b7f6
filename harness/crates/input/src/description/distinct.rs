//! Works out what lets the generator find a free value or row at once, however few are left.

use super::model::{Description, Domain, Expr, Item, KeyColumn, Repeat, VarId};

impl Description {
    pub(super) fn mark_distinct_sequences(&mut self) {
        let keys = Vec::from_iter(self.repeats.iter().filter_map(|it| self.key_columns(it)));
        for columns in keys {
            for (at, &var) in columns.iter().enumerate() {
                let is_last = at + 1 == columns.len();
                let outer_depth = self.vars[var].depth() - 1;
                self.vars[var].links.has_fixed_options =
                    self.has_fixed_options(var, &columns, outer_depth);
                self.vars[var].links.key_column =
                    Some(KeyColumn { earlier: columns[..at].to_vec(), is_last });
            }
        }
        for id in 0..self.vars.len() {
            if self.vars[id].copies().is_some() {
                let outer_depth = self.vars[id].sequence_depth;
                self.vars[id].links.has_fixed_options =
                    self.has_fixed_options(id, &[id], outer_depth);
            }
        }
    }

    /// `None` unless rows must differ in columns that are single values on one line.
    fn key_columns(&self, repeat: &Repeat) -> Option<Vec<VarId>> {
        let [body] = repeat.bodies.as_slice() else { return None };
        let mut lines = body.iter().filter(|item| !matches!(item, Item::Check(_)));
        let (Some(Item::Line(vars)), None) = (lines.next(), lines.next()) else { return None };
        let columns = Vec::from_iter(vars.iter().copied().take(repeat.distinct_tokens?));
        let is_plain = |&var: &VarId| {
            let var = &self.vars[var];
            !var.is_row() && var.copies().is_none() && !matches!(var.domain, Domain::Vertex)
        };
        columns.iter().all(is_plain).then_some(columns)
    }

    /// Whether the conditions of `var` name only these cells of its row, and what stays the same
    /// within the block of this depth.
    fn has_fixed_options(&self, var: VarId, row: &[VarId], outer_depth: usize) -> bool {
        let conditions = &self.vars[var].links.conditions;
        conditions.iter().all(|&it| self.is_fixed(&self.conditions[it].test, row, outer_depth))
    }

    fn is_fixed(&self, expr: &Expr, row: &[VarId], outer_depth: usize) -> bool {
        match expr {
            Expr::Value(it) => row.contains(&it.var) || self.vars[it.var].depth() <= outer_depth,
            Expr::Cell(it, indices) => row.contains(&it.var) && *indices == [Expr::Position],
            Expr::Position | Expr::Pass(_) | Expr::Length(_) | Expr::Total(..) | Expr::Same(..) => {
                false
            }
            _ => expr.children().into_iter().all(|it| self.is_fixed(it, row, outer_depth)),
        }
    }
}
