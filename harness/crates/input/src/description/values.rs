//! The cells of one input, as far as it has been read or drawn.

use super::interval::Interval;
use super::model::{Description, Reference, RepeatId, VarId};

pub struct Values<'a> {
    pub description: &'a Description,
    pub columns: Vec<Column>,
    /// For each of the description's totals, its value before each cell and after the last.
    pub running_totals: Vec<Vec<i128>>,
    /// The repeats that are under way, the outermost first.
    pub passes: Vec<Pass>,
    /// For each repeat, whether it is over in the current pass through the block around it.
    pub is_over: Vec<bool>,
    /// A cell that is being tried, and counts as the next one of its variable.
    pub candidate: Option<(VarId, Interval)>,
    /// If set, each size that shares a bound and has no value yet is to get this much, or all it can.
    pub reserved: Option<i128>,
}

/// All cells of one variable.
#[derive(Clone)]
pub struct Column {
    pub cells: Vec<i64>,
    /// Where each of its lists begins, or each of its words.
    pub rows: Vec<usize>,
    /// For each depth, where the current pass through that block begins.
    pub starts: Vec<usize>,
    /// Its turn has come in the current pass through its own block.
    pub has_begun: bool,
    /// How many cells of the current row follow the one that is being drawn.
    pub left: usize,
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub repeat: RepeatId,
    /// From one.
    pub number: usize,
    pub count: usize,
}

impl<'a> Values<'a> {
    pub fn new(description: &'a Description) -> Self {
        let column = |depth: usize| Column {
            cells: Vec::new(),
            rows: Vec::new(),
            starts: vec![0; depth + 1],
            has_begun: false,
            left: 0,
        };
        Self {
            description,
            columns: description.vars.iter().map(|var| column(var.depth())).collect(),
            running_totals: vec![vec![0]; description.totals.len()],
            passes: Vec::new(),
            is_over: vec![false; description.repeats.len()],
            candidate: None,
            reserved: None,
        }
    }

    pub fn cells(&self, reference: Reference) -> &[i64] {
        let column = &self.columns[reference.var];
        &column.cells[column.starts[reference.depth]..]
    }

    /// Where each row of the reference begins among all cells of its variable.
    pub fn rows(&self, reference: Reference) -> &[usize] {
        let column = &self.columns[reference.var];
        &column.rows[column.rows.partition_point(|&row| row < column.starts[reference.depth])..]
    }

    /// For the cell of this index in the current row of a grid.
    pub fn is_at_border(&self, index: usize, row_length: usize) -> bool {
        let is_outer_row =
            self.passes.last().is_some_and(|it| it.number == 1 || it.number == it.count);
        is_outer_row || index == 0 || index + 1 == row_length
    }

    pub fn begin_row(&mut self, var: VarId) {
        let column = &mut self.columns[var];
        column.has_begun = true;
        column.rows.push(column.cells.len());
    }

    pub fn push(&mut self, var: VarId, value: i64) {
        let column = &mut self.columns[var];
        column.cells.push(value);
        column.has_begun = true;
        let totals = &self.description.vars[var].links.totals;
        if totals.is_empty() {
            return;
        }
        for &total in totals {
            let symbol = self.description.totals[total].symbol;
            let step = symbol.map_or(value.into(), |symbol| i128::from(symbol == value));
            let running = &mut self.running_totals[total];
            running.push(running[running.len() - 1] + step);
        }
    }

    /// Gives a value to what is derived from `var`.
    pub fn derive(&mut self, var: VarId) {
        let derived = &self.description.vars[var].derived;
        if derived.is_empty() {
            return;
        }
        for &other in derived {
            let value = self.range(other, 1).low;
            self.push(other, value.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        }
    }

    pub fn begin_repeat(&mut self, repeat: RepeatId, count: usize) {
        self.passes.push(Pass { repeat, number: 0, count });
    }

    pub fn begin_pass(&mut self, number: usize) {
        let depth = self.passes.len();
        self.passes[depth - 1].number = number;
        let repeat = &self.description.repeats[self.passes[depth - 1].repeat];
        for &member in &repeat.members {
            let column = &mut self.columns[member];
            let len = column.cells.len();
            column.starts[depth..].fill(len);
            (column.has_begun, column.left) = (false, 0);
        }
        for &inner in &repeat.inner {
            self.is_over[inner] = false;
        }
    }

    /// Forgets the current pass through the repeat of this depth, with all that is under way in it.
    pub fn undo_pass(&mut self, depth: usize) {
        self.passes.truncate(depth);
        for &member in &self.description.repeats[self.passes[depth - 1].repeat].members {
            self.truncate(member, self.columns[member].starts[depth]);
        }
    }

    pub fn truncate(&mut self, var: VarId, len: usize) {
        let column = &mut self.columns[var];
        column.cells.truncate(len);
        while column.rows.pop_if(|row| *row >= len).is_some() {}
        for &total in &self.description.vars[var].links.totals {
            self.running_totals[total].truncate(len + 1);
        }
    }

    pub fn end_repeat(&mut self) {
        if let Some(pass) = self.passes.pop() {
            self.is_over[pass.repeat] = true;
        }
    }
}
