//! Whether an input fits. Its lines must be those of the description, since many solutions read by
//! lines. Empty lines, blanks and the kind of line end do not count.

use super::graph::Graph;
use super::model::{
    ConditionId, Description, Domain, Edges, FIRST_LABEL, Item, RepeatId, VarId, WordPart,
};
use super::values::{Column, Values};
use gavel_text::compare::split::{self, is_blank, is_line_end};
use gavel_text::{self as text, BOM};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

struct Misfit {
    /// In bytes. Of several kinds of line, the one that fits furthest was probably meant.
    at: usize,
    is_of_token: bool,
    cause: String,
}

type Fit<T = ()> = Result<T, Misfit>;

struct Checker<'a> {
    description: &'a Description,
    values: Values<'a>,
    input: &'a [u8],
    at: usize,
    /// Where the last token begins.
    token_at: usize,
    is_inside_line: bool,
    /// How often each token has come, where that is limited, with where their sequence begins.
    seen: HashMap<VarId, (usize, HashMap<&'a [u8], i128>)>,
    /// A repeat, and where in the input its passes lie.
    watched: Option<RepeatId>,
    places: Vec<Range<usize>>,
}

impl Description {
    /// The error names the line, the token and what is wrong with it.
    pub fn check(&self, input: &[u8]) -> Result<(), String> {
        self.read(input).map(drop)
    }

    /// The cells of each variable.
    pub(super) fn read(&self, input: &[u8]) -> Result<Vec<Column>, String> {
        self.walk(input, None).map(|checker| checker.values.columns)
    }

    /// They count from after a byte-order mark.
    pub(super) fn places_of_passes(
        &self,
        repeat: RepeatId,
        input: &[u8],
    ) -> Option<Vec<Range<usize>>> {
        self.walk(input, Some(repeat)).ok().map(|checker| checker.places)
    }

    fn walk<'a>(
        &'a self,
        input: &'a [u8],
        watched: Option<RepeatId>,
    ) -> Result<Checker<'a>, String> {
        if text::is_utf16(input) {
            return Err("it is UTF-16; save it as UTF-8".into());
        }
        let input = input.strip_prefix(BOM).unwrap_or(input);
        let mut checker = Checker {
            description: self,
            values: Values::new(self),
            input,
            at: 0,
            token_at: 0,
            is_inside_line: false,
            seen: HashMap::new(),
            watched,
            places: Vec::new(),
        };
        let fit = checker.items(&self.body).and_then(|()| checker.end("input"));
        fit.map(|()| checker).map_err(|misfit| misfit.in_words(input))
    }
}

impl<'a> Checker<'a> {
    fn items(&mut self, items: &[Item]) -> Fit {
        items.iter().try_for_each(|item| match item {
            Item::Line(vars) => self.line(vars),
            Item::Repeat(repeat) => self.repeat(*repeat),
            Item::Check(condition) => self.condition(*condition),
        })
    }

    fn line(&mut self, vars: &[VarId]) -> Fit {
        vars.iter().try_for_each(|&var| self.field(var))?;
        if self.is_inside_line {
            self.end("line")?;
        }
        self.is_inside_line = false;
        Ok(())
    }

    fn end(&mut self, what: &str) -> Fit {
        let Some(token) = self.next_token() else { return Ok(()) };
        self.misfit(format!(
            "the {what} should have ended, but goes on with `{}`",
            text::clip(token, 30)
        ))
    }

    fn condition(&self, condition: ConditionId) -> Fit {
        let condition = &self.description.conditions[condition];
        match self.values.violation(condition) {
            None => Ok(()),
            Some(position) if condition.for_each.is_some() => {
                self.misfit_of_lines(format!("{} does not hold for i = {position}", condition.text))
            }
            Some(_) => self.misfit_of_lines(format!("{} does not hold", condition.text)),
        }
    }

    fn count(&self, count: &super::model::Expr) -> Fit<usize> {
        let count = self.values.evaluate(count);
        match usize::try_from(count.low) {
            Ok(exact) if count.is_point() => Ok(exact),
            _ => {
                self.misfit_of_lines("a count that follows from this is negative or unknown".into())
            }
        }
    }

    fn repeat(&mut self, id: RepeatId) -> Fit {
        let repeat = &self.description.repeats[id];
        let count = self.count(&repeat.count)?;
        let mut graph = repeat.edges.as_ref().map(|edges| self.graph(edges)).transpose()?;
        let mut rows = HashSet::new();
        self.values.begin_repeat(id, count);
        for number in 1..=count {
            let start = self.at;
            self.pass(id, number)?;
            // Such passes would all be alike, and there may be no end to them.
            if self.at == start {
                break;
            }
            if self.watched == Some(id) {
                self.places.push(start..self.at);
            }
            let tokens = split::tokens(&self.input[start..self.at]).map(|it| it.1);
            if repeat
                .distinct_tokens
                .is_some_and(|count| !rows.insert(Vec::from_iter(tokens.take(count))))
            {
                return self.misfit_of_lines(
                    "the same has come before, and these must be distinct".into(),
                );
            }
            if let Some(graph) = &mut graph {
                let ends = [0, 1].map(|at| {
                    self.values.columns[repeat.members[at]].cells.last().copied().unwrap_or(0)
                });
                graph.add(ends).or_else(|cause| self.misfit_of_lines(cause))?;
            }
        }
        self.values.end_repeat();
        let (Some(graph), Some(edges)) = (graph, &repeat.edges) else { return Ok(()) };
        let vertex = |expr| self.values.evaluate(expr).low as i64;
        let (from, to) =
            edges.reach.as_ref().map(|it| (vertex(&it.from), it.to.as_ref().map(vertex))).unzip();
        graph.finish(from, to.flatten()).or_else(|cause| self.misfit_of_lines(cause))
    }

    fn graph(&self, edges: &'a Edges) -> Fit<Graph<'a>> {
        Ok(Graph::new(edges, self.count(&edges.vertices)? as i64))
    }

    fn pass(&mut self, id: RepeatId, number: usize) -> Fit {
        let repeat = &self.description.repeats[id];
        let (start, depth) = (self.at, self.values.passes.len());
        let mut furthest: Option<Misfit> = None;
        for (index, body) in repeat.bodies.iter().enumerate() {
            self.values.begin_pass(number);
            if let Some(kind) = repeat.kind {
                self.values.push(kind, index as i64 + 1);
            }
            let Err(misfit) = self.items(body) else { return Ok(()) };
            furthest = furthest.filter(|it| it.at >= misfit.at).or(Some(misfit));
            self.values.undo_pass(depth);
            (self.at, self.is_inside_line) = (start, false);
        }
        furthest.map_or(Ok(()), Err)
    }

    fn field(&mut self, id: VarId) -> Fit {
        let var = &self.description.vars[id];
        let length = var.length.as_ref().map_or(Ok(1), |length| self.count(length))?;
        if var.length.is_some() && !var.is_word() {
            self.values.begin_row(id);
        }
        for position in 1..=length {
            let name = || {
                if var.length.is_some() {
                    format!("{}[{position}]", var.name)
                } else {
                    var.name.clone()
                }
            };
            let Some(token) = self.next_token() else {
                let what = if self.is_inside_line { "line" } else { "input" };
                return self
                    .misfit_of_lines(format!("the {what} ends where `{}` should come", name()));
            };
            let taken = self.take(id, position, token).and_then(|()| self.count_copy(id, token));
            let taken = taken.and_then(|()| self.check_place(id, position, length));
            taken.or_else(|cause| {
                self.misfit(format!("`{}` is `{}`, {cause}", name(), text::clip(token, 30)))
            })?;
        }
        Ok(())
    }

    fn take(&mut self, id: VarId, position: usize, token: &[u8]) -> Result<(), String> {
        let var = &self.description.vars[id];
        let value = match &var.domain {
            Domain::Word(parts) => return self.take_word(id, parts, position, token),
            Domain::Unknown => number(token, 0).unwrap_or(0),
            Domain::Vertex => number(token, 0)?,
            Domain::Range { decimals, .. } => {
                self.in_range(id, position, number(token, *decimals)?)?
            }
            Domain::Numbers(all) => self.among(id, all, number(token, 0).ok())?,
            Domain::Symbols(all) => self.among(id, all, self.symbol(token))?,
        };
        let column = &self.values.columns[id];
        if let Some((order, &previous)) =
            var.order.zip(column.cells[column.starts[var.sequence_depth]..].last())
        {
            let is_in_order = if value == previous {
                !order.is_strict
            } else {
                (previous < value) == order.is_rising
            };
            if !is_in_order {
                return Err(format!(
                    "which is out of order after {}",
                    self.description.spell(id, previous.into())
                ));
            }
        }
        self.values.push(id, value);
        self.values.derive(id);
        Ok(())
    }

    fn in_range(&self, id: VarId, position: usize, value: i64) -> Result<i64, String> {
        let range = self.values.range(id, position);
        match i128::from(value) {
            wide if wide < range.low => {
                Err(format!("below its lower bound of {}", self.description.spell(id, range.low)))
            }
            wide if wide > range.high => {
                Err(format!("above its upper bound of {}", self.description.spell(id, range.high)))
            }
            _ => Ok(value),
        }
    }

    fn among(&self, id: VarId, all: &[i64], value: Option<i64>) -> Result<i64, String> {
        value.filter(|value| all.contains(value)).ok_or_else(|| {
            let all = all.iter().map(|&it| self.description.spell(id, it.into()));
            format!("which is not one of {}", text::list(all))
        })
    }

    fn symbol(&self, token: &[u8]) -> Option<i64> {
        let label = || self.description.labels.iter().position(|it| it.as_bytes() == token);
        if let [byte] = token {
            Some((*byte).into())
        } else {
            label().map(|it| FIRST_LABEL + it as i64)
        }
    }

    /// Each part takes as many characters as it can, short of those that the later parts need.
    fn take_word(
        &mut self,
        id: VarId,
        parts: &[WordPart],
        position: usize,
        token: &[u8],
    ) -> Result<(), String> {
        let lengths =
            Vec::from_iter(parts.iter().map(|part| self.values.range(part.length, position)));
        let (least, most) =
            lengths.iter().fold((0, 0), |sum, it| (sum.0 + it.low.max(0), sum.1 + it.high));
        if !(least..=most).contains(&(token.len() as i128)) {
            let bound =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            return Err(format!(
                "which has {} and not {bound}",
                text::count(token.len(), "character")
            ));
        }
        let (mut rest, mut needed_later) = (token, least);
        for (index, (part, length)) in parts.iter().zip(lengths).enumerate() {
            needed_later -= length.low.max(0);
            let room = length.high.min(rest.len() as i128 - needed_later).max(0) as usize;
            let taken = rest[..room]
                .iter()
                .take_while(|&&it| part.alphabet.binary_search(&it.into()).is_ok())
                .count();
            rest = &rest[taken..];
            if (taken as i128) < length.low || (index + 1 == parts.len() && !rest.is_empty()) {
                let place = token.len() - rest.len() + 1;
                return Err(format!(
                    "whose character {place}, `{}`, is not allowed",
                    text::escape(&rest[..rest.len().min(1)])
                ));
            }
            self.values.push(part.length, taken as i64);
            self.values.derive(part.length);
        }
        self.values.begin_row(id);
        token.iter().for_each(|&letter| self.values.push(id, letter.into()));
        Ok(())
    }

    fn count_copy(&mut self, id: VarId, token: &'a [u8]) -> Result<(), String> {
        let var = &self.description.vars[id];
        let Some(most) = var.copies().map(|it| self.values.evaluate(it).low) else { return Ok(()) };
        let start = self.values.columns[id].starts[var.sequence_depth];
        let seen = self.seen.entry(id).or_default();
        if seen.0 != start {
            *seen = (start, HashMap::new());
        }
        let copies = seen.1.entry(token).or_default();
        *copies += 1;
        match most {
            _ if *copies <= most => Ok(()),
            1 => Err("which has come before; the values must be distinct".into()),
            _ => Err(format!("which has come {most} times before, and may not come more often")),
        }
    }

    /// Whether the cells of the token just read are among the first letters, and suit a border.
    fn check_place(&self, id: VarId, position: usize, length: usize) -> Result<(), String> {
        let (var, column) = (&self.description.vars[id], &self.values.columns[id]);
        if var.first_letters.is_none() && var.border.is_none() {
            return Ok(());
        }
        let (cells, first_index, row_length, letters) = match &var.domain {
            Domain::Word(parts) => {
                let word = &column.cells[column.rows[column.rows.len() - 1]..];
                (word, 0, word.len(), &parts[0].alphabet[..])
            }
            _ => (
                &column.cells[column.cells.len() - 1..],
                position - 1,
                length,
                var.options().unwrap_or_default(),
            ),
        };
        let spell = |cell: i64| self.description.spell(id, cell.into());
        let count = var.first_letters.as_ref().map(|it| self.values.evaluate(it).low);
        for (index, &cell) in (first_index..).zip(cells) {
            if let Some(count) =
                count.filter(|&it| letters.partition_point(|&it| it < cell) as i128 >= it)
            {
                return Err(format!(
                    "but `{}` is not among the first {count} letters",
                    spell(cell)
                ));
            }
            if let Some(border) =
                var.border.filter(|&it| it != cell && self.values.is_at_border(index, row_length))
            {
                return Err(format!("but the border has only `{}`", spell(border)));
            }
        }
        Ok(())
    }

    /// A line's first token may come after line breaks, and the others may not.
    fn next_token(&mut self) -> Option<&'a [u8]> {
        let rest = &self.input[self.at..];
        let ends_the_line = |byte: u8| self.is_inside_line && is_line_end(byte);
        let skipped = rest.iter().take_while(|&&it| is_blank(it) && !ends_the_line(it)).count();
        self.at += skipped;
        let token =
            rest[skipped..].split(|&byte| is_blank(byte)).next().filter(|it| !it.is_empty())?;
        self.token_at = self.at;
        self.at += token.len();
        self.is_inside_line = true;
        Some(token)
    }

    fn misfit<T>(&self, cause: String) -> Fit<T> {
        Err(Misfit { at: self.token_at, is_of_token: true, cause })
    }

    fn misfit_of_lines<T>(&self, cause: String) -> Fit<T> {
        Err(Misfit { at: self.at.saturating_sub(1), is_of_token: false, cause })
    }
}

/// In units of its last allowed digit.
fn number(token: &[u8], decimals: u32) -> Result<i64, String> {
    let text = str::from_utf8(token).unwrap_or_default();
    let what = || {
        format!(
            "which is not {} of at most 64 bits",
            if decimals == 0 { "an integer" } else { "a number" }
        )
    };
    if decimals == 0 {
        return text.parse().map_err(|_| what());
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let width = decimals as usize;
    if fraction.trim_end_matches('0').len() > width {
        return Err(format!(
            "which has more than {} after the point; write `decimals {}` after its range",
            text::count(width, "digit"),
            fraction.len()
        ));
    }
    format!("{whole}{fraction:0<width$.width$}").parse().map_err(|_| what())
}

impl Misfit {
    fn in_words(&self, input: &[u8]) -> String {
        let line = split::line_number(input, self.at);
        if !self.is_of_token {
            return format!("line {line}: {}", self.cause);
        }
        let token = split::tokens(&input[split::line_start(input, self.at)..self.at]).count() + 1;
        format!("line {line}, token {token}: {}", self.cause)
    }
}
