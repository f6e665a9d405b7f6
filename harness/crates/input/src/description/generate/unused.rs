//! Draws a cell of a sequence whose values or rows must be distinct.

use super::cell::Cell;
use super::{Drawn, Generator, Obstacle};
use crate::description::interval::Interval;
use crate::description::model::{KeyColumn, Reference, VarId};
use crate::shared::pattern::Pattern;
use crate::shared::random::mix;
use crate::shared::taken::Taken;

/// How often a value may be moved, for a condition and then for being taken.
const MOVES: i128 = 8;

impl Generator<'_> {
    /// An allowed value that the sequence does not have yet, or not as often as it may.
    pub(super) fn unused(&mut self, cell: &Cell, range: Interval, wanted: i128) -> Drawn<i128> {
        self.forget_earlier_sequence(cell.var, self.description.vars[cell.var].sequence_depth);
        let value = self.free(cell, 0, range, wanted)?.ok_or(Obstacle::Repeated(cell.var))?;
        let var = &self.description.vars[cell.var];
        let is_used_up = match var.most_copies.as_ref().filter(|_| !var.is_distinct) {
            Some(most) => {
                let copies = self.copies[cell.var].entry(value).or_default();
                *copies += 1;
                match self.values.evaluate(most).low {
                    most if *copies > most => return Err(Obstacle::Repeated(cell.var)),
                    most => *copies == most,
                }
            }
            None => true,
        };
        if is_used_up {
            self.taken[cell.var].take(0, value);
        }
        Ok(value)
    }

    /// An allowed value with which a new row can start, or that makes the row new. The values
    /// of a column are taken in groups, one for each start that the earlier columns give.
    pub(super) fn unused_in_row(
        &mut self,
        cell: &Cell,
        column: &KeyColumn,
        range: Interval,
        wanted: i128,
    ) -> Drawn<i128> {
        let path = &self.description.vars[cell.var].path;
        self.forget_earlier_sequence(cell.var, path.len() - 1);
        let group = self.group_of(&column.earlier);
        let repeat = path[path.len() - 1];
        let Some(value) = self.free(cell, group, range, wanted)? else {
            let (&before, start) =
                column.earlier.split_last().ok_or(Obstacle::RepeatedRows(repeat))?;
            let (group, value) = (self.group_of(start), self.last_drawn(before));
            self.taken[before].take(group, value);
            return Err(Obstacle::StartUsedUp);
        };
        if column.is_last {
            self.taken[cell.var].take(group, value);
        }
        Ok(value)
    }

    fn forget_earlier_sequence(&mut self, var: VarId, depth: usize) {
        if self.values.cells(Reference { var, depth }).is_empty() {
            let pattern = self.style.fills[var].pattern;
            let goes_down =
                matches!(pattern, Pattern::Highest | Pattern::Falling | Pattern::NearHighest(_));
            self.copies[var].clear();
            self.taken[var] = Taken::going(goes_down && !self.source.is_replay());
        }
    }

    fn last_drawn(&self, var: VarId) -> i128 {
        let value = self.values.columns[var].cells.last().copied().unwrap_or(0);
        let options = self.description.vars[var].options();
        options.map_or(value.into(), |all| all.partition_point(|&it| it < value) as i128)
    }

    fn group_of(&self, columns: &[VarId]) -> u64 {
        columns.iter().fold(1, |group, &var| mix(mix(group) ^ self.last_drawn(var) as u64))
    }

    /// `None` if none is left.
    fn free(
        &mut self,
        cell: &Cell,
        group: u64,
        range: Interval,
        mut wanted: i128,
    ) -> Drawn<Option<i128>> {
        if self.description.vars[cell.var].links.has_fixed_options {
            return Ok(self.free_among_fixed(cell, group, range, wanted));
        }
        for moved in 0..MOVES {
            let Some(free) = self.taken[cell.var].first_free(group, wanted, range) else { break };
            let allowed = self.allowed(cell, range, free)?;
            if self.taken[cell.var].is_free(group, allowed) {
                return Ok(Some(allowed));
            }
            wanted = range.low + (free + 1 + moved - range.low) % (range.high - range.low + 1);
        }
        Ok(None)
    }

    /// What the conditions refuse is skipped by all later searches.
    fn free_among_fixed(
        &mut self,
        cell: &Cell,
        group: u64,
        range: Interval,
        wanted: i128,
    ) -> Option<i128> {
        loop {
            let taken = &mut self.taken[cell.var];
            let free = taken.first_free(group, wanted, range)?;
            let (ahead, beyond) = match taken.goes_down {
                true => (Interval { high: free, ..range }, range.low - 1),
                false => (Interval { low: free, ..range }, range.high + 1),
            };
            if self.objection(cell, Interval::point(free), false).is_none() {
                return Some(free);
            }
            let allowed = self.nearest(cell, ahead, free, false);
            self.taken[cell.var].skip(group, free, allowed.unwrap_or(beyond));
        }
    }
}
