//! Works out, once, what the generator must know of each variable.

use super::model::{Condition, Description, Domain, Edges, End, Expr, Operator, Total, Var, VarId};
use super::outline::Reach;
use super::values::Values;
use std::collections::BTreeSet;

/// A number that bounds the values of a list is taken for a size if it stays below this, as a
/// count of vertices does.
const LARGEST_SIZE: i128 = 1_000_000;

type Vars = BTreeSet<VarId>;

impl Description {
    pub(super) fn link(&mut self) {
        for var in 0..self.vars.len() {
            for repeat in self.vars[var].path.clone() {
                self.repeats[repeat].members.push(var);
            }
            self.vars[var].links.bounds = Values::new(self).declared(var);
        }
        for (index, total) in self.totals.iter().enumerate() {
            self.vars[total.var].links.totals.push(index);
        }
        let written = self.conditions.len();
        let implied = self.implied_conditions();
        self.conditions.extend(implied);
        self.mark_sizes();
        (0..self.conditions.len()).for_each(|condition| self.attach(condition));
        (0..written).for_each(|condition| self.mark_budget(condition));
        (0..self.vars.len()).for_each(|var| self.mark_symbols(var));
        self.mark_range_ends();
        self.mark_distinct_sequences();
    }

    /// The variables that an expression names.
    pub(super) fn named_in(&self, expr: &Expr) -> Vars {
        let named = |part: &Expr| match part {
            Expr::Value(it) | Expr::Cell(it, _) | Expr::Length(it) => vec![it.var],
            Expr::Same(left, right) => vec![left.var, right.var],
            Expr::Total(total, _) => vec![self.totals[*total].var],
            _ => Vec::new(),
        };
        expr.parts().into_iter().flat_map(named).collect()
    }

    fn in_bounds_of(&self, var: VarId) -> Vars {
        match &self.vars[var].domain {
            Domain::Range { low, high, .. } => &self.named_in(low) | &self.named_in(high),
            _ => Vars::new(),
        }
    }

    /// Those that decide how many cells `var` has in a block of this depth.
    fn in_counts_of(&self, var: VarId, depth: usize) -> Vars {
        let var = &self.vars[var];
        let counts = var.path[depth..].iter().map(|&repeat| &self.repeats[repeat].count);
        let mut named: Vars = counts.chain(&var.length).flat_map(|it| self.named_in(it)).collect();
        if let Domain::Word(parts) = &var.domain {
            named.extend(parts.iter().map(|part| part.length));
        }
        named
    }

    /// With all that their bounds name, directly or not.
    pub(super) fn with_bounds(&self, vars: Vars) -> Vars {
        let mut pending = Vec::from_iter(vars.clone());
        let mut all = vars;
        while let Some(var) = pending.pop() {
            pending.extend(self.in_bounds_of(var).into_iter().filter(|&other| all.insert(other)));
        }
        all
    }

    fn influences(&self, test: &Expr) -> Vars {
        let counts = |part: &Expr| match part {
            Expr::Total(total, depth) => self.in_counts_of(self.totals[*total].var, *depth),
            Expr::Length(it) => self.in_counts_of(it.var, it.depth),
            _ => Vars::new(),
        };
        let counts: Vars = test.parts().into_iter().flat_map(counts).collect();
        self.with_bounds(&self.named_in(test) | &counts)
    }

    fn attach(&mut self, condition: usize) {
        let test = &self.conditions[condition].test;
        let named = self.named_in(test);
        let is_length = |var: VarId| self.vars[var].links.is_size;
        let mut vars = self.influences(test);
        vars.retain(|&var| named.contains(&var) || !self.vars[var].is_row() || is_length(var));
        vars.into_iter().for_each(|var| self.vars[var].links.conditions.push(condition));
    }

    /// What must hold for later ranges not to be empty. Earlier draws then leave room for them.
    fn implied_conditions(&self) -> Vec<Condition> {
        let of_vars = self.vars.iter().flat_map(|var| self.implied_by_var(var));
        let of_edges = self.repeats.iter().flat_map(|repeat| {
            repeat.edges.iter().flat_map(|edges| implied_by_edges(edges, &repeat.count))
        });
        let lengths = self.vars.iter().filter_map(|var| var.length.as_ref());
        let counts = self.repeats.iter().map(|repeat| &repeat.count).chain(lengths);
        let of_counts = counts.map(|count| {
            (Expr::Number(0).with(Operator::AtMost, count.clone()), "no count is negative".into())
        });
        let nothing_drawn = Values::new(self);
        let all = of_vars.chain(of_edges).chain(of_counts);
        let needed = all.filter(|(test, _)| !nothing_drawn.evaluate(test).is_true());
        needed.map(|(test, text)| Condition { test, text, for_each: None }).collect()
    }

    fn implied_by_var(&self, var: &Var) -> Option<(Expr, String)> {
        let Domain::Range { low, high, .. } = &var.domain else { return None };
        if [low, high].iter().any(|end| end.parts().contains(&&Expr::Position)) {
            return None;
        }
        let passes = var.path.last().map(|&repeat| &self.repeats[repeat].count);
        let count = var.length.as_ref().or(passes).cloned().unwrap_or(Expr::Number(1));
        let is_strict = var.order.is_some_and(|order| order.is_strict);
        if let Some(copies) = if is_strict { Some(&Expr::Number(1)) } else { var.copies() } {
            let values = high.clone().with(Operator::Subtract, low.clone()).plus(1);
            let room = values.with(Operator::Multiply, copies.clone());
            let text = format!("`{}` has enough different values", var.name);
            return Some((count.with(Operator::AtMost, room), text));
        }
        // As in `l:1..n r:l..n`.
        if let Expr::Value(earlier) = low
            && matches!(&self.vars[earlier.var].domain, Domain::Range { high: own, .. } if own == high)
        {
            return None;
        }
        let has_room = low.clone().with(Operator::AtMost, high.clone());
        let is_absent = count.with(Operator::AtMost, Expr::Number(0));
        Some((
            has_room.with(Operator::Or, is_absent),
            format!("the range of `{}` is not empty", var.name),
        ))
    }

    fn mark_sizes(&mut self) {
        let mut sizes: Vars =
            (0..self.vars.len()).flat_map(|var| self.in_counts_of(var, 0)).collect();
        let edges = self.repeats.iter().filter_map(|repeat| repeat.edges.as_ref());
        sizes.extend(edges.flat_map(|edges| self.named_in(&edges.vertices)));
        for (id, var) in self.vars.iter().enumerate().rev() {
            let Domain::Range { low, high, .. } = &var.domain else { continue };
            if sizes.contains(&id) {
                sizes.extend(self.named_in(low));
            }
            if var.length.is_some() || var.depth() > 0 || sizes.contains(&id) {
                let is_count = |&other: &VarId| {
                    let other = &self.vars[other];
                    let is_outside =
                        other.depth() < var.depth() || var.length.is_some() || sizes.contains(&id);
                    is_outside && !other.is_row() && other.links.bounds.high <= LARGEST_SIZE
                };
                let counts: Vars = self.named_in(high).into_iter().filter(is_count).collect();
                sizes.extend(counts);
            }
        }
        sizes.into_iter().for_each(|var| self.vars[var].links.is_size = true);
    }

    /// Finds the sizes that share an upper bound.
    fn mark_budget(&mut self, condition: usize) {
        let test = self.conditions[condition].test.clone();
        for part in test.parts() {
            let Expr::Binary(Operator::Less | Operator::AtMost | Operator::Equal, bounded, _) =
                part
            else {
                continue;
            };
            let is_total = |it: &&Expr| matches!(it, Expr::Total(total, _) if self.totals[*total].symbol.is_none());
            let has_total = bounded.parts().iter().any(is_total);
            let mut sizes = self.with_bounds(self.named_in(bounded));
            sizes.retain(|&var| self.vars[var].links.is_size);
            sizes.extend(self.counts_of_positive_totals(bounded));
            let Some(&last) = sizes.last() else { continue };
            if has_total {
                for test_count in self.in_counts_of(last, 0) {
                    self.vars[test_count].links.counts_tests = true;
                }
                sizes.iter().for_each(|&var| self.vars[var].links.is_budgeted = true);
            }
            let named = self.named_in(bounded);
            let derived = named.iter().filter(|&&it| !self.vars[it].is_printed);
            let in_terms: Vars = derived.flat_map(|&it| self.in_bounds_of(it)).collect();
            let rivals = Vec::from_iter(&sizes & &(&named | &in_terms));
            let earlier = &rivals[..rivals.len().saturating_sub(1)];
            earlier.iter().for_each(|&var| self.vars[var].links.competes = true);
            if has_total || !earlier.is_empty() {
                sizes.iter().for_each(|&var| self.vars[var].links.shares_bound = true);
            }
        }
    }

    /// A bound on the sum of positive values also bounds how many there are in all tests.
    fn counts_of_positive_totals(&self, bounded: &Expr) -> Vars {
        let counts = |part: &Expr| {
            let Expr::Total(total, depth) = *part else { return None };
            let Total { var: id, symbol: None } = self.totals[total] else { return None };
            let var = &self.vars[id];
            let is_plain = var.is_printed && !var.links.is_size && var.links.bounds.low > 0;
            let mut counts = is_plain.then(|| self.in_counts_of(id, depth))?;
            counts.retain(|&count| self.vars[count].depth() > depth);
            Some(counts)
        };
        bounded.parts().into_iter().filter_map(counts).flatten().collect()
    }

    fn mark_symbols(&mut self, var: VarId) {
        let symbol_of = |expr: &Expr| match expr {
            Expr::Total(total, _) if self.totals[*total].var == var => self.totals[*total].symbol,
            _ => None,
        };
        let conditions = self.vars[var].links.conditions.iter();
        let parts: Vec<&Expr> =
            conditions.flat_map(|&it| self.conditions[it].test.parts()).collect();
        let scarce = parts.iter().filter_map(|part| match part {
            Expr::Binary(Operator::Equal | Operator::AtMost, count, most) => {
                symbol_of(count).filter(|_| matches!(**most, Expr::Number(..=2)))
            }
            _ => None,
        });
        let scarce = scarce.collect();
        let uses = parts
            .iter()
            .filter(|part| part.children().is_empty() || matches!(part, Expr::Cell(..)));
        let own_uses = uses.filter(|part| self.named_in(part).contains(&var));
        let counted = own_uses.map(|part| symbol_of(part)).collect();
        let links = &mut self.vars[var].links;
        (links.counted_symbols, links.scarce_symbols) = (counted, scarce);
    }

    fn mark_range_ends(&mut self) {
        let mut pairs = Vec::new();
        for (id, var) in self.vars.iter().enumerate() {
            if let Domain::Range { low, .. } = &var.domain {
                pairs.extend(self.named_in(low).into_iter().map(|lower| (lower, id)));
            }
        }
        for part in self.conditions.iter().flat_map(|condition| condition.test.parts()) {
            if let Expr::Binary(Operator::Less | Operator::AtMost, left, right) = part
                && let (Expr::Value(lower), Expr::Value(upper)) = (&**left, &**right)
            {
                pairs.push((lower.var, upper.var));
            }
        }
        pairs.retain(|&(lower, upper)| {
            !self.vars[lower].links.is_size && self.vars[lower].path == self.vars[upper].path
        });
        for (lower, upper) in pairs {
            self.vars[lower].links.range_end.get_or_insert(End::Lower);
            self.vars[upper].links.range_end = Some(End::Upper);
        }
    }
}

fn implied_by_edges(edges: &Edges, count: &Expr) -> Vec<(Expr, String)> {
    let vertices = || edges.vertices.clone();
    let others = vertices().plus(if edges.allows_loops { 1 } else { -1 });
    let mut pairs =
        vertices().with(Operator::Multiply, others).with(Operator::Divide, Expr::Number(2));
    if edges.has_two_ways() {
        pairs = vertices()
            .with(Operator::Multiply, vertices().plus(i128::from(edges.allows_loops) - 1));
    }
    if edges.allows_repeats {
        pairs = pairs.with(Operator::Multiply, Expr::Number(i64::MAX.into()));
    }
    let mut implied = vec![(
        count.clone().with(Operator::AtMost, pairs),
        "the edges fit into the graph".to_owned(),
    )];
    if let Some(Reach { from, to: Some(to) }) = edges.reach.clone() {
        let has_edge = Expr::Number(1).with(Operator::AtMost, count.clone());
        let is_possible = has_edge.with(Operator::Or, from.with(Operator::Equal, to));
        implied.push((is_possible, "there is an edge to reach a vertex by".into()));
    }
    if edges.rules().is_connected {
        let has_enough = vertices().plus(-1).with(Operator::AtMost, count.clone());
        implied.push((has_enough, "there are enough edges to connect the graph".into()));
    }
    implied
}
