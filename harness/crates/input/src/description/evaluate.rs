//! Works out expressions. A name that has no value yet stands for all values that it can still get.

use super::interval::Interval;
use super::model::{Condition, Domain, Expr, Operator, Reference, VarId};
use super::values::Values;

/// Bounds name other variables, whose bounds name others. Further away, fixed bounds are taken.
const MAX_HOPS: usize = 4;

#[derive(Clone, Copy)]
struct Scope {
    position: Interval,
    /// The variables of this depth and deeper are meant in a pass that is still to come.
    future_depth: usize,
    hops: usize,
    /// A total is taken as if all further cells were like the candidate.
    assumes_alike: bool,
}

impl Scope {
    fn at(position: usize) -> Self {
        let position = Interval::point(position as i128);
        Self { position, future_depth: usize::MAX, hops: 0, assumes_alike: false }
    }

    fn in_future(self, depth: usize) -> Self {
        Self { future_depth: self.future_depth.min(depth), ..self }
    }
}

impl Values<'_> {
    pub fn evaluate(&self, expr: &Expr) -> Interval {
        self.within(expr, &Scope::at(1))
    }

    /// The bounds of the cell at this position of a variable.
    pub fn range(&self, var: VarId, position: usize) -> Interval {
        self.domain(var, &Scope::at(position))
    }

    /// The values that a variable can get, whatever its position.
    pub fn declared(&self, var: VarId) -> Interval {
        self.undrawn(var, &Scope::at(1))
    }

    /// Whether the condition can still hold, with `i` at this position.
    pub fn may_hold(&self, condition: &Condition, position: usize, assumes_alike: bool) -> bool {
        !self.within(&condition.test, &Scope { assumes_alike, ..Scope::at(position) }).is_false()
    }

    /// The first `i` for which the condition is false. It is 1 for a condition without `i`.
    pub fn violation(&self, condition: &Condition) -> Option<usize> {
        let positions = condition.for_each.map_or(1, |list| self.cells(list).len());
        (1..=positions).find(|&position| !self.may_hold(condition, position, false))
    }

    fn within(&self, expr: &Expr, scope: &Scope) -> Interval {
        match expr {
            Expr::Number(number) | Expr::Decimal(number, _) => {
                Interval { low: *number, high: *number }
            }
            Expr::Value(reference) => self.value(*reference, scope),
            Expr::Binary(operator, left, right) => {
                let left = self.within(left, scope);
                if *operator == Operator::Or && left.is_true() {
                    return left;
                }
                left.apply(*operator, self.within(right, scope))
            }
            Expr::Position => scope.position,
            Expr::Pass(repeat) => match self.passes.iter().position(|it| it.repeat == *repeat) {
                Some(at) if at + 1 < scope.future_depth => {
                    Interval::point(self.passes[at].number as i128)
                }
                _ => Interval { low: 1, high: self.count(*repeat, scope).high.max(1) },
            },
            Expr::Cell(reference, indices) => self.cell(*reference, indices, scope),
            Expr::Length(reference) => {
                self.drawn_count(*reference).plus(self.cells_to_come(*reference, scope))
            }
            Expr::Total(total, depth) => self.total(*total, *depth, scope),
            Expr::Same(left, right) => self.are_same(*left, *right, scope),
            Expr::IsPrime(number) => self.within(number, scope).is_prime(),
        }
    }

    fn value(&self, reference: Reference, scope: &Scope) -> Interval {
        let column = &self.columns[reference.var];
        let len = column.cells.len();
        if reference.depth < scope.future_depth {
            match self.candidate {
                Some((var, candidate)) if var == reference.var => return candidate,
                _ if len > column.starts[reference.depth] => {
                    let value = column.cells[len - 1] as i128;
                    return Interval { low: value, high: value };
                }
                _ => {}
            }
        }
        let alike = self.candidate_of(reference.var).filter(|_| scope.assumes_alike);
        alike.unwrap_or_else(|| self.undrawn(reference.var, scope))
    }

    fn undrawn(&self, var: VarId, scope: &Scope) -> Interval {
        let declaration = &self.description.vars[var];
        if scope.hops == MAX_HOPS {
            return declaration.links.bounds;
        }
        let scope = Scope { hops: scope.hops + 1, ..*scope };
        let last = declaration.length.as_ref().map_or(1, |it| self.within(it, &scope).high);
        let range =
            self.domain(var, &Scope { position: Interval { low: 1, high: last.max(1) }, ..scope });
        let high = range.high.max(range.low);
        match self.reserved.filter(|_| declaration.links.shares_bound) {
            Some(reserved) => Interval { low: reserved.clamp(range.low, high), high },
            None => Interval { high, ..range },
        }
    }

    fn domain(&self, var: VarId, scope: &Scope) -> Interval {
        match &self.description.vars[var].domain {
            Domain::Range { low, high, .. } => {
                Interval { low: self.within(low, scope).low, high: self.within(high, scope).high }
            }
            Domain::Numbers(all) | Domain::Symbols(all) => {
                Interval { low: all[0].into(), high: all[all.len() - 1].into() }
            }
            Domain::Word(_) => Interval { low: 0, high: 255 },
            Domain::Unknown | Domain::Vertex => Interval::ANY,
        }
    }

    /// A cell that does not exist can be anything, so that no condition on it fails.
    fn cell(&self, reference: Reference, indices: &[Expr], scope: &Scope) -> Interval {
        let column = &self.columns[reference.var];
        let index = |at: usize| {
            let index = self.within(&indices[at], scope);
            usize::try_from(index.low - 1).ok().filter(|_| index.is_point())
        };
        let place = || match indices.len() {
            _ if reference.depth >= scope.future_depth => None,
            1 => column.starts[reference.depth].checked_add(index(0)?),
            _ => {
                let (rows, row) = (self.rows(reference), index(0)?);
                let place = rows.get(row)?.checked_add(index(1)?)?;
                rows.get(row + 1).is_none_or(|&next| place < next).then_some(place)
            }
        };
        match (place(), self.candidate) {
            (Some(at), _) if at < column.cells.len() => Interval::point(column.cells[at].into()),
            (Some(at), Some((var, candidate)))
                if var == reference.var && at == column.cells.len() =>
            {
                candidate
            }
            _ => Interval::ANY,
        }
    }

    fn candidate_of(&self, var: VarId) -> Option<Interval> {
        self.candidate.filter(|(own, _)| *own == var).map(|(_, candidate)| candidate)
    }

    fn drawn_count(&self, reference: Reference) -> Interval {
        let candidates = usize::from(self.candidate_of(reference.var).is_some());
        Interval::point((self.cells(reference).len() + candidates) as i128)
    }

    fn total(&self, total: usize, depth: usize, scope: &Scope) -> Interval {
        let super::model::Total { var, symbol } = self.description.totals[total];
        let weigh = |cell: Interval| match symbol {
            Some(symbol) => cell.apply(Operator::Equal, Interval::point(symbol.into())),
            None => cell,
        };
        let running = &self.running_totals[total];
        let so_far = running[running.len() - 1] - running[self.columns[var].starts[depth]];
        let mut sum = Interval::point(so_far);
        let this_pass = self.candidate_of(var).unwrap_or_else(|| self.undrawn(var, scope));
        if self.candidate_of(var).is_some() {
            sum = sum.plus(weigh(this_pass));
        }
        let reference = Reference { var, depth };
        let [in_this_pass, later] = self.cells_to_come_by_pass(reference, scope);
        if !in_this_pass.is_false() {
            let cell = if scope.assumes_alike { this_pass } else { self.undrawn(var, scope) };
            sum = sum.plus(in_this_pass.times(weigh(cell)));
        }
        if !later.is_false() {
            let cell = if scope.assumes_alike {
                this_pass
            } else {
                self.undrawn(var, &scope.in_future(depth + 1))
            };
            sum = sum.plus(later.times(weigh(cell)));
        }
        sum
    }

    fn are_same(&self, left: Reference, right: Reference, scope: &Scope) -> Interval {
        if ![left, right].iter().all(|&it| self.cells_to_come(it, scope).is_false()) {
            return Interval::MAYBE;
        }
        let (drawing, other) =
            if self.candidate_of(left.var).is_some() { (left, right) } else { (right, left) };
        match (self.candidate_of(drawing.var), self.cells(other).split_last()) {
            (None, _) => Interval::point((self.cells(drawing) == self.cells(other)).into()),
            (Some(candidate), Some((&last, start))) if start == self.cells(drawing) => {
                candidate.apply(Operator::Equal, Interval::point(last.into()))
            }
            (Some(_), _) => Interval::point(0),
        }
    }

    fn cells_to_come(&self, reference: Reference, scope: &Scope) -> Interval {
        let [in_this_pass, later] = self.cells_to_come_by_pass(reference, scope);
        in_this_pass.plus(later)
    }

    /// In the passes that are under way, and in later ones.
    fn cells_to_come_by_pass(&self, reference: Reference, scope: &Scope) -> [Interval; 2] {
        let var = &self.description.vars[reference.var];
        let column = &self.columns[reference.var];
        let under_way = self
            .passes
            .iter()
            .zip(&var.path)
            .take_while(|(pass, own)| pass.repeat == **own)
            .count();
        let in_this_pass = match var.path.get(under_way) {
            Some(&repeat) if self.is_over[repeat] => Interval::point(0),
            None if column.has_begun && var.is_word() && var.length.is_some() => {
                Interval::ANY_COUNT
            }
            None if column.has_begun => Interval::point(column.left as i128),
            _ => self.cells_per_pass(reference.var, under_way, scope),
        };
        let mut later = Interval::point(0);
        for (at, pass) in self.passes[..under_way].iter().enumerate().skip(reference.depth) {
            if pass.number < pass.count {
                let each = self.cells_per_pass(reference.var, at + 1, &scope.in_future(at + 1));
                later = later.plus(each.times(Interval::point((pass.count - pass.number) as i128)));
            }
        }
        [in_this_pass, later]
    }

    /// In one whole pass through the block of this depth.
    fn cells_per_pass(&self, var: VarId, depth: usize, scope: &Scope) -> Interval {
        let var = &self.description.vars[var];
        let mut cells = if var.is_optional { Interval::MAYBE } else { Interval::point(1) };
        for &repeat in &var.path[depth..] {
            cells = cells.times(self.count(repeat, scope));
        }
        if let Some(length) = &var.length {
            cells = cells.times(self.within(length, scope).as_count());
        }
        if let Domain::Word(parts) = &var.domain {
            let lengths = parts.iter().map(|part| self.undrawn(part.length, scope).as_count());
            cells = cells.times(lengths.fold(Interval::point(0), Interval::plus));
        }
        cells
    }

    fn count(&self, repeat: usize, scope: &Scope) -> Interval {
        self.within(&self.description.repeats[repeat].count, scope).as_count()
    }
}
