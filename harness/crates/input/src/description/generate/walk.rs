//! Writes the lines of one input. A pass through a repeat that leads nowhere is drawn again.

use super::cell::{Cell, PATTERN_ATTEMPTS};
use super::{Drawn, Generator, Obstacle};
use crate::description::interval::Interval;
use crate::description::model::{Domain, Expr, FIRST_LABEL, Item, RepeatId, Var, VarId, WordPart};
use crate::shared::graph::Choices;
use crate::shared::pattern::Spot;
use crate::shrink::Kind;
use std::collections::HashSet;
use xxhash_rust::xxh3::xxh3_128;

/// How many more tries each pass that succeeds earns for the later ones.
const TRIES_PER_PASS: usize = 20;
/// A longer sequence of distinct things is not tried for long, but is made shorter.
const MOST_CROWDED: usize = 2000;
/// About what a number takes, with its blank.
const NUMBER_BYTES: usize = 6;

/// How far the input had come.
#[derive(Clone, Copy)]
struct Mark {
    bytes: usize,
    draws: usize,
    weight: usize,
}

impl Generator<'_> {
    pub(super) fn items(&mut self, items: &[Item]) -> Drawn {
        for item in items {
            match item {
                Item::Line(vars) => self.line(vars)?,
                Item::Repeat(repeat) => self.repeat(*repeat)?,
                Item::Check(condition) => {
                    if self.values.violation(&self.description.conditions[*condition]).is_some() {
                        return Err(Obstacle::Condition(*condition));
                    }
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, vars: &[VarId]) -> Drawn {
        for &var in vars {
            self.field(var)?;
        }
        self.input.pop_if(|last| *last == b' ');
        self.input.push(b'\n');
        Ok(())
    }

    /// Refuses a count that makes the input too large, before any of it is drawn.
    fn count(&mut self, count: &Expr, bytes_each: usize) -> Drawn<usize> {
        let range = self.values.evaluate(count);
        let exact = usize::try_from(range.low)
            .map_err(|_| if range.low < 0 { Obstacle::NoCount } else { Obstacle::TooLarge })?;
        if !range.is_point() {
            return Err(Obstacle::NoCount);
        }
        let weight = exact.saturating_mul(bytes_each);
        // Unless something bounds their total, all passes around it are as large as this one.
        let is_budgeted = |&var: &VarId| self.description.vars[var].links.is_budgeted;
        let is_first = self.values.passes.iter().all(|pass| pass.number == 1);
        let is_typical = is_first
            && self.style.is_large()
            && !self.description.named_in(count).iter().any(is_budgeted)
            && !count.parts().iter().any(|it| matches!(it, Expr::Pass(_)));
        let passes = self.values.passes.iter().filter(|_| is_typical).map(|pass| pass.count);
        if passes.fold(weight, usize::saturating_mul).saturating_add(self.weight)
            > self.effort.most_bytes
        {
            return Err(Obstacle::TooLarge);
        }
        self.weight += weight;
        self.largest_size = self.largest_size.max(exact);
        Ok(exact)
    }

    fn repeat(&mut self, id: RepeatId) -> Drawn {
        let repeat = &self.description.repeats[id];
        let count = self.count(&repeat.count, NUMBER_BYTES)?;
        let graph =
            repeat.edges.as_ref().map(|it| self.edges(it, count)).transpose()?.unwrap_or_default();
        let mut rows = HashSet::new();
        let mut members = repeat.members.iter().map(|&it| &self.description.vars[it]);
        let draws_new_rows =
            members.any(|it| it.links.key_column.is_some() && it.path.last() == Some(&id));
        let compared_tokens = repeat.distinct_tokens.filter(|_| !draws_new_rows);
        self.values.begin_repeat(id, count);
        for number in 1..=count {
            if let Some(rules) = &repeat.edges {
                let [from, to] = graph[number - 1];
                self.edge = [from as i64 + rules.first_vertex, to as i64 + rules.first_vertex];
            }
            let depth = self.values.passes.len();
            let pass = |generator: &mut Self| {
                let start = generator.input.len();
                generator.pass(id, number)?;
                let is_new = compared_tokens.is_none_or(|count| {
                    rows.insert(xxh3_128(first_tokens(&generator.input[start..], count)))
                });
                if is_new { Ok(()) } else { Err(Obstacle::RepeatedRows(id)) }
            };
            self.with_retries(count, pass, |generator| generator.values.undo_pass(depth))?;
        }
        self.values.end_repeat();
        Ok(())
    }

    /// Each further try strays more from the style. The last of `count` different things can take
    /// about `count` tries.
    fn with_retries(
        &mut self,
        count: usize,
        mut attempt: impl FnMut(&mut Self) -> Drawn,
        undo: impl Fn(&mut Self),
    ) -> Drawn {
        let draws = self.source.record.as_ref().map_or(0, Vec::len);
        let mark = Mark { bytes: self.input.len(), draws, weight: self.weight };
        let usual_noise = self.noise;
        let most_tries = 30 + if count <= MOST_CROWDED { 8 * count } else { 0 };
        let mut tries = 0;
        loop {
            let obstacle = match attempt(self) {
                Ok(()) => break,
                Err(obstacle) => obstacle,
            };
            tries += usize::from(!matches!(obstacle, Obstacle::StartUsedUp));
            let is_final = matches!(obstacle, Obstacle::TooLarge | Obstacle::Stopped)
                || self.source.is_replay();
            if is_final || self.tries_left == 0 || tries > most_tries {
                return Err(obstacle);
            }
            self.tries_left -= 1;
            let leaves_pattern = self.style.is_large() && tries > 0;
            self.noise = usual_noise + tries + if leaves_pattern { PATTERN_ATTEMPTS } else { 0 };
            undo(self);
            self.input.truncate(mark.bytes);
            self.source.record.iter_mut().for_each(|record| record.truncate(mark.draws));
            self.weight = mark.weight;
        }
        self.noise = usual_noise;
        self.tries_left += TRIES_PER_PASS;
        Ok(())
    }

    fn pass(&mut self, id: RepeatId, number: usize) -> Drawn {
        let repeat = &self.description.repeats[id];
        self.values.begin_pass(number);
        let Some(kind) = repeat.kind else { return self.items(&repeat.bodies[0]) };
        let last = repeat.bodies.len() - 1;
        let len = self.values.passes.last().map_or(1, |pass| pass.count);
        let spot = Spot { index: number - 1, len, phase: 0, salt: self.style.seed };
        let index = self.source.number(Kind::Value, last, |random| match self.noise {
            0 => self.fillers[kind].value(Interval { low: 0, high: last as i128 }, spot, random)
                as usize,
            _ => random.index(last + 1),
        });
        self.values.push(kind, index as i64 + 1);
        // The last passes may have to make up for a kind that has not come yet.
        let conditions = self.description.vars[kind].links.conditions.iter();
        match conditions
            .copied()
            .find(|&it| !self.values.may_hold(&self.description.conditions[it], 1, false))
        {
            Some(condition) => Err(Obstacle::Condition(condition)),
            None => self.items(&repeat.bodies[index]),
        }
    }

    fn field(&mut self, id: VarId) -> Drawn {
        let var = &self.description.vars[id];
        let (mut index, mut len) =
            self.values.passes.last().map_or((0, 1), |pass| (pass.number - 1, pass.count));
        let mut phase = id;
        self.values.columns[id].has_begun = true;
        let Some(length) = &var.length else {
            return self.token(id, 1, Spot { index, len, phase, salt: self.style.seed });
        };
        (phase, index, len) = (phase + index, 0, self.count(length, NUMBER_BYTES)?);
        if !var.is_word() {
            self.values.begin_row(id);
        }
        while index < len {
            self.values.columns[id].left = len - 1 - index;
            self.token(id, index + 1, Spot { index, len, phase, salt: self.style.seed })?;
            index += 1;
        }
        Ok(())
    }

    fn token(&mut self, id: VarId, position: usize, spot: Spot) -> Drawn {
        if self.input.len() > self.effort.stop_at_bytes || self.source.is_abandoned() {
            return Err(Obstacle::Stopped);
        }
        let var = &self.description.vars[id];
        let value = match &var.domain {
            Domain::Range { .. } | Domain::Unknown => {
                self.draw(&Cell { var: id, position, spot, options: None })?
            }
            Domain::Numbers(all) | Domain::Symbols(all) => {
                self.draw(&Cell { var: id, position, spot, options: Some(all) })?
            }
            Domain::Word(parts) => return self.distinct_word(id, parts, position, spot),
            Domain::Vertex => {
                self.edge.swap(0, 1);
                self.edge[1]
            }
        };
        self.write(id, var, value);
        self.input.push(b' ');
        Ok(())
    }

    fn distinct_word(
        &mut self,
        id: VarId,
        parts: &[WordPart],
        position: usize,
        spot: Spot,
    ) -> Drawn {
        let var = &self.description.vars[id];
        let lengths = parts.iter().map(|part| part.length);
        let derived =
            lengths.clone().flat_map(|it| self.description.vars[it].derived.iter().copied());
        let own = lengths.chain(derived).chain([id]);
        let before: Vec<(VarId, usize)> =
            own.map(|it| (it, self.values.columns[it].cells.len())).collect();
        let sequence = self.values.columns[id].starts[var.sequence_depth];
        let word = |generator: &mut Self| {
            let start = generator.input.len();
            generator.word(id, parts, position, spot)?;
            let is_new = !var.is_distinct
                || generator.words.insert((id, sequence, xxh3_128(&generator.input[start..])));
            if is_new { Ok(()) } else { Err(Obstacle::Repeated(id)) }
        };
        self.with_retries(spot.len, word, |generator| {
            before.iter().for_each(|&(it, len)| generator.values.truncate(it, len))
        })
    }

    fn word(&mut self, id: VarId, parts: &[WordPart], position: usize, among_words: Spot) -> Drawn {
        let is_list = self.description.vars[id].length.is_some();
        // While its length is being drawn, all of its letters are still to come.
        self.values.columns[id].has_begun = is_list;
        let mut lengths = Vec::new();
        for part in parts {
            let column = &mut self.values.columns[part.length];
            (column.has_begun, column.left) =
                (true, if is_list { among_words.len - position } else { 0 });
            self.draw(&Cell { var: part.length, position, spot: among_words, options: None })?;
            lengths.push(self.count(&self.description.value_of(part.length), 1)?);
        }
        let len = lengths.iter().sum();
        // An empty word would be no token at all.
        if len == 0 {
            return Err(Obstacle::EmptyRange(id));
        }
        self.values.begin_row(id);
        let mut spot = Spot { index: 0, len, phase: among_words.index, ..among_words };
        for (part, length) in parts.iter().zip(lengths) {
            let end = spot.index + length;
            while spot.index < end {
                self.values.columns[id].left = len - 1 - spot.index;
                let letter =
                    self.draw(&Cell { var: id, position, spot, options: Some(&part.alphabet) })?;
                self.input.push(letter as u8);
                spot.index += 1;
            }
        }
        self.input.push(b' ');
        Ok(())
    }

    fn write(&mut self, id: VarId, var: &Var, value: i64) {
        match var.domain {
            Domain::Symbols(_) if value < FIRST_LABEL => self.input.push(value as u8),
            Domain::Symbols(_) | Domain::Range { decimals: 1.., .. } => {
                self.input.extend(self.description.spell(id, value.into()).bytes());
            }
            _ => {
                if value.unsigned_abs() > self.largest_value {
                    self.largest_value = value.unsigned_abs();
                }
                self.input.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
            }
        }
    }
}

fn first_tokens(text: &[u8], count: usize) -> &[u8] {
    let mut ends = memchr::memchr2_iter(b' ', b'\n', text);
    &text[..ends.nth(count - 1).unwrap_or(text.len())]
}
