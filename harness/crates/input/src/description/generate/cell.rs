//! Draws one cell. Its pattern names a value, and the nearest one is taken that leaves every
//! condition satisfiable.

use super::{Drawn, Generator, Obstacle};
use crate::description::interval::Interval;
use crate::description::model::{Domain, Reference, Var, VarId};
use crate::shared::graph::Choices;
use crate::shared::pattern::{Pattern, Spot};
use crate::shrink::Kind;

/// After so many failed attempts, values and sizes are drawn at random instead of by the style.
pub(super) const PATTERN_ATTEMPTS: usize = 2;

/// How many ranges a search may try. Primes of 64 bits are at most 1,550 apart.
const SEARCH_STEPS: usize = 4000;
/// Conditions that count symbols are looked at for every cell only this near to the end of a word.
const LAST_CELLS: usize = 64;
/// A failed attempt moves each value by up to this much.
const JITTER: i128 = 3;

/// One cell that is to be drawn.
pub struct Cell<'a> {
    pub var: VarId,
    /// What `i` is in its bounds, from one.
    pub position: usize,
    pub spot: Spot,
    /// If set, the cell is one of these, and what is drawn is an index.
    pub options: Option<&'a [i64]>,
}

impl Cell<'_> {
    fn values_of(&self, drawn: Interval) -> Interval {
        let Some(options) = self.options else { return drawn };
        Interval {
            low: options[drawn.low as usize].into(),
            high: options[drawn.high as usize].into(),
        }
    }
}

impl Generator<'_> {
    pub(super) fn draw(&mut self, cell: &Cell) -> Drawn<i64> {
        let var = &self.description.vars[cell.var];
        if self.source.is_abandoned() {
            return Err(Obstacle::Stopped);
        }
        let range = self.open_range(cell)?;
        let wanted = match self.source.replayed(range) {
            Some(value) => value,
            None if range.low == range.high => range.low,
            None => self.wanted(cell, range),
        };
        let drawn = match &var.links.key_column {
            Some(column) => self.unused_in_row(cell, column, range, wanted)?,
            None if var.copies().is_some() && !var.is_word() => self.unused(cell, range, wanted)?,
            None => self.allowed(cell, range, wanted)?,
        };
        self.source.note(if var.links.is_size { Kind::Size } else { Kind::Value }, range, drawn);
        let value = match cell.options {
            Some(options) => options[drawn as usize],
            None => drawn as i64,
        };
        self.values.push(cell.var, value);
        self.values.derive(cell.var);
        Ok(value)
    }

    /// The bounds, narrowed by the place of the cell and the order of the sequence.
    fn open_range(&self, cell: &Cell) -> Drawn<Interval> {
        let var = &self.description.vars[cell.var];
        let mut range = match (cell.options, &var.domain) {
            (Some(options), _) => Interval { low: 0, high: options.len() as i128 - 1 },
            (None, Domain::Range { .. }) => self.values.range(cell.var, cell.position),
            (None, _) => return Err(Obstacle::EmptyRange(cell.var)),
        };
        if range.low < -(i64::MAX as i128) || range.high > i64::MAX as i128 {
            range = Interval {
                low: range.low.max(-i128::from(i64::MAX)),
                high: range.high.min(i64::MAX.into()),
            };
        }
        if let Some(count) = &var.first_letters {
            range.high = range.high.min(self.values.evaluate(count).low - 1);
        }
        if let Some(border) =
            var.border.filter(|_| self.values.is_at_border(cell.spot.index, cell.spot.len))
        {
            let border = self.as_drawn(cell, border).ok_or(Obstacle::EmptyRange(cell.var))?;
            range = Interval { low: range.low.max(border), high: range.high.min(border) };
        }
        if let Some(order) = var.order {
            let step = i128::from(order.is_strict);
            let later = if var.is_optional || var.depends_on_position() {
                0
            } else {
                (cell.spot.len - 1 - cell.spot.index) as i128
            };
            let previous = self.previous(cell, var.sequence_depth);
            range = match order.is_rising {
                true => Interval {
                    low: previous.map_or(range.low, |it| range.low.max(it + step)),
                    high: range.high - step * later,
                },
                false => Interval {
                    low: range.low + step * later,
                    high: previous.map_or(range.high, |it| range.high.min(it - step)),
                },
            };
        }
        if range.low > range.high { Err(Obstacle::EmptyRange(cell.var)) } else { Ok(range) }
    }

    /// What was drawn last for this variable, within the block of this depth.
    pub(super) fn previous(&self, cell: &Cell, depth: usize) -> Option<i128> {
        self.as_drawn(cell, *self.values.cells(Reference { var: cell.var, depth }).last()?)
    }

    fn as_drawn(&self, cell: &Cell, value: i64) -> Option<i128> {
        match cell.options {
            Some(options) => options.binary_search(&value).ok().map(|index| index as i128),
            None => Some(value.into()),
        }
    }

    fn wanted(&mut self, cell: &Cell, range: Interval) -> i128 {
        let var = &self.description.vars[cell.var];
        if var.links.is_size {
            return self.wanted_size(cell, range);
        }
        let filler = &mut self.fillers[cell.var];
        let pattern = filler.fill.pattern;
        let window =
            filler.window(range, if cell.spot.len > 1 { cell.spot.len } else { self.largest_size });
        let mut wanted = match pattern {
            _ if self.noise > PATTERN_ATTEMPTS => self.source.random.between(range.low, range.high),
            Pattern::Seen | Pattern::Runs | Pattern::Mirrored | Pattern::Echo => {
                self.copied(pattern, cell, window)
            }
            _ => filler.value(window, cell.spot, &mut self.source.random),
        };
        if self.noise > 0 {
            wanted =
                (wanted + self.source.random.between(-JITTER, JITTER)).clamp(range.low, range.high);
        }
        if let Some(order) = var
            .order
            .filter(|_| !matches!(pattern, Pattern::Lowest | Pattern::Highest | Pattern::Tiny(_)))
        {
            // A step that leaves the later values as much room each.
            let step = ((wanted - range.low) * 2 / (cell.spot.len - cell.spot.index + 1) as i128)
                .min(range.high - range.low);
            wanted = if order.is_rising { range.low + step } else { range.high - step };
        }
        if var.links.scarce_symbols.is_empty() {
            wanted
        } else {
            self.seldom_scarce(cell, range, wanted)
        }
    }

    /// Each of the cells to come is about as likely to get a scarce symbol.
    fn seldom_scarce(&mut self, cell: &Cell, range: Interval, wanted: i128) -> i128 {
        let var = &self.description.vars[cell.var];
        let scarce = &var.links.scarce_symbols;
        let is_scarce =
            |drawn: i128| scarce.contains(&(cell.values_of(Interval::point(drawn)).low as i64));
        let rows_left = self.values.passes.last().map_or(0, |pass| pass.count - pass.number);
        let (Spot { index, len, .. }, frame) = (cell.spot, usize::from(var.border.is_some()));
        let to_come = (rows_left - frame) * (len - 2 * frame) + len - frame - index;
        if self.source.random.index(to_come) < scarce.len() {
            let symbol = self.source.random.pick(scarce);
            return self.as_drawn(cell, symbol).unwrap_or(wanted).clamp(range.low, range.high);
        }
        let onwards = (wanted..=range.high).chain(range.low..wanted);
        onwards.take(scarce.len() + 1).find(|&drawn| !is_scarce(drawn)).unwrap_or(wanted)
    }

    /// For the patterns that take a value from elsewhere.
    fn copied(&mut self, pattern: Pattern, cell: &Cell, range: Interval) -> i128 {
        let echo = (pattern == Pattern::Echo).then(|| self.echo(cell)).flatten();
        let own = &self.values.columns[cell.var].cells;
        let random = &mut self.source.random;
        let Spot { index, len, .. } = cell.spot;
        let seen = self.seen.get(cell.var).filter(|seen| !seen.is_empty());
        let copy = match (pattern, seen) {
            (Pattern::Seen, Some(seen)) if !random.one_in(12) => {
                self.seen_at =
                    if random.one_in(6) { random.index(seen.len()) } else { self.seen_at + 1 };
                Some(seen[self.seen_at % seen.len()])
            }
            (Pattern::Runs, _) if !random.one_in(4) => own.last().copied(),
            (Pattern::Mirrored, _) if 2 * index >= len => {
                own.len().checked_sub(2 * index + 1 - len).and_then(|at| own.get(at)).copied()
            }
            _ => echo,
        };
        let copy = copy.and_then(|value| self.as_drawn(cell, value));
        let fitting = copy.filter(|drawn| (range.low..=range.high).contains(drawn));
        fitting.unwrap_or_else(|| self.source.random.between(range.low, range.high))
    }

    /// The value at the same place of the nearest earlier variable that is no size.
    fn echo(&self, cell: &Cell) -> Option<i64> {
        let vars = &self.description.vars;
        let has_values = |&it: &VarId| !vars[it].links.is_size && !vars[it].links.bounds.is_point();
        let source = (0..cell.var).rfind(has_values)?;
        let column = &self.values.columns[source];
        let cells = match column.rows.last() {
            Some(&row) => &column.cells[row..],
            None if vars[source].path == vars[cell.var].path => {
                return column.cells.last().copied();
            }
            None => &column.cells,
        };
        cells.get(cell.spot.index.checked_rem(cells.len())?).copied()
    }

    pub(super) fn allowed(&mut self, cell: &Cell, range: Interval, wanted: i128) -> Drawn<i128> {
        let var = &self.description.vars[cell.var];
        if var.links.conditions.is_empty() || self.is_uncounted(var, cell, wanted) {
            return Ok(wanted);
        }
        let Some(condition) = self.objection(cell, Interval::point(wanted), false) else {
            return Ok(wanted);
        };
        // Once a total is used up, every further cell must be like the last, which spares a search.
        let previous = self
            .previous(cell, 0)
            .filter(|it| self.style.is_large() && (range.low..=range.high).contains(it));
        let is_far = |it: &i128| {
            !var.links.totals.is_empty()
                && self.objection(cell, Interval::point(*it), false).is_none()
        };
        let found = previous.filter(is_far).or_else(|| self.nearest(cell, range, wanted, false));
        found.ok_or(Obstacle::Condition(condition))
    }

    fn is_uncounted(&self, var: &Var, cell: &Cell, drawn: i128) -> bool {
        let Some(counted) = &var.links.counted_symbols else { return false };
        cell.spot.len - cell.spot.index > LAST_CELLS
            && !counted.contains(&(cell.values_of(Interval::point(drawn)).low as i64))
    }

    /// A condition that none of these values can satisfy.
    pub(super) fn objection(
        &mut self,
        cell: &Cell,
        drawn: Interval,
        assumes_alike: bool,
    ) -> Option<usize> {
        let description = self.description;
        self.values.candidate = Some((cell.var, cell.values_of(drawn)));
        let values = &self.values;
        let may_hold = |&condition: &usize| {
            let condition = &description.conditions[condition];
            if condition.for_each.is_none() {
                return values.may_hold(condition, 1, assumes_alike);
            }
            // The cell may be `a[i]`, `a[i+1]`, or in row `i`.
            let row = values.passes.last().map_or(1, |pass| pass.number);
            [cell.spot.index + 1, cell.spot.index, row]
                .iter()
                .all(|&i| i == 0 || values.may_hold(condition, i, false))
        };
        let objection = description.vars[cell.var].links.conditions.iter().find(|it| !may_hold(it));
        self.values.candidate = None;
        objection.copied()
    }

    /// Looks at ever wider ranges on both sides of `wanted`.
    pub(super) fn nearest(
        &mut self,
        cell: &Cell,
        range: Interval,
        wanted: i128,
        assumes_alike: bool,
    ) -> Option<i128> {
        let mut pending = Vec::new();
        let mut reach = 0;
        for _ in 0..SEARCH_STEPS {
            let Some(part) = pending.pop() else {
                if reach > range.high - range.low {
                    return None;
                }
                let farthest = (2 * reach - 1).max(0);
                let above = Interval {
                    low: wanted + reach.max(1),
                    high: range.high.min(wanted + farthest),
                };
                let below =
                    Interval { low: range.low.max(wanted - farthest), high: wanted - reach };
                pending.extend([above, below].into_iter().filter(|it| it.low <= it.high));
                reach = farthest + 1;
                continue;
            };
            if self.objection(cell, part, assumes_alike).is_some() {
                continue;
            } else if part.is_point() {
                return Some(part.low);
            }
            let middle = part.low + (part.high - part.low) / 2;
            let (lower, upper) =
                (Interval { high: middle, ..part }, Interval { low: middle + 1, ..part });
            pending.extend(if part.low > wanted { [upper, lower] } else { [lower, upper] });
        }
        None
    }
}
