//! Writes the layout as a description.

use super::claims::field_of;
use super::layout::{BlockId, Entry, Field, FieldId, Layout, Limits, ROOT};
use super::term::{Function, Term};

/// A longer number is written as a string of digits.
const LARGEST_NUMBER: f64 = 9e18;
const DEEPEST_ESTIMATE: usize = 4;
const ORDERS: [&str; 4] = ["increasing", "decreasing", "sorted", "reversed"];

impl Layout {
    pub fn description(&self) -> String {
        self.block_text(ROOT).join("\n")
    }

    pub fn is_bounded(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        let is_end = |repeat| {
            self.edges_text(repeat).is_some()
                && self.ends(repeat).is_some_and(|ends| ends.contains(&id))
        };
        field.text.is_some()
            || self.domain(field).is_some()
            || self.blocks[field.block].repeat.is_some_and(is_end)
    }

    fn block_text(&self, block: BlockId) -> Vec<String> {
        let entry_text = |entry: &Entry| match entry {
            Entry::Line(fields) => self.line_text(fields),
            Entry::Repeat(repeat) => {
                self.edges_text(*repeat).unwrap_or_else(|| self.repeat_text(*repeat))
            }
        };
        let block = &self.blocks[block];
        block.entries.iter().map(entry_text).chain(block.conditions.iter().cloned()).collect()
    }

    fn line_text(&self, fields: &[FieldId]) -> String {
        Vec::from_iter(fields.iter().map(|&it| self.field_text(&self.fields[it]))).join(" ")
    }

    fn repeat_text(&self, id: usize) -> String {
        let repeat = &self.repeats[id];
        let count = self.spell(&repeat.count, repeat.parent).unwrap_or_default();
        let first_line = self.first_line(repeat.bodies[0]);
        let mut bodies =
            Vec::from_iter(repeat.bodies.iter().map(|&it| self.block_text(it).join("; ")));
        // `distinct` covers all rows only in this form.
        if let ([only], [body]) = (first_line, &mut bodies[..])
            && self.fields[*only].length.is_some()
            && body.ends_with(" distinct")
        {
            return body.replacen('[', &format!("[{count}]["), 1);
        }
        let distinct = match repeat.distinct_fields {
            None => String::new(),
            Some(count) if count == first_line.len() => " distinct".into(),
            Some(count) => {
                let names = first_line[..count].iter().map(|&it| self.fields[it].name.as_str());
                format!(" distinct({})", Vec::from_iter(names).join(", "))
            }
        };
        let count =
            if count.chars().all(char::is_alphanumeric) { count } else { format!("({count})") };
        format!("{count}({}){distinct}", bodies.join(" | "))
    }

    /// `None` unless its rows are the edges of a graph.
    fn edges_text(&self, id: usize) -> Option<String> {
        let repeat = &self.repeats[id];
        let ends = self.ends(id)?;
        let ([from, to], body) = (ends.map(|it| &self.fields[it]), repeat.bodies[0]);
        let above_first = to
            .values
            .lows
            .iter()
            .map(Term::linear)
            .find(|(rest, _)| rest.as_ref().and_then(field_of) == Some(ends[0]));
        let is_plain = self.first_line(body).len() == 2 && self.blocks[body].conditions.is_empty();
        let has_distinct_pairs = is_plain && repeat.distinct_fields == Some(2);
        let graph = repeat
            .graph
            .or((has_distinct_pairs && above_first.as_ref().is_some_and(|it| it.1 == 1))
                .then(Default::default))?;
        let is_zero_based = from.values.lows.iter().any(|it| it.integer() == Some(0));
        let vertices = match to.values.highs.first() {
            _ if graph.is_tree => repeat.count.clone().plus(1),
            Some(last) => last.clone().plus(is_zero_based.into()),
            None => Term::Field(self.fields.iter().position(|it| it.name == "N")?, Vec::new()),
        };
        let [vertices, count] = [&vertices, &repeat.count].map(|it| self.spell(it, repeat.parent));
        let differ = format!("if {} != {}", from.name, to.name);
        let conditions = &self.blocks[body].conditions;
        let has_no_loops = graph.has_no_loops
            || conditions.contains(&differ)
            || above_first.as_ref().is_some_and(|it| it.1 > 0);
        let opening = match graph {
            _ if graph.is_tree => format!("tree({})", vertices?),
            _ if graph.is_connected => format!("connected({}, {})", vertices?, count?),
            _ => format!("graph({}, {})", vertices?, count?),
        };
        let words = [
            (above_first.is_some(), "ordered"),
            (!graph.is_tree && !has_no_loops, "loops"),
            (
                !graph.is_tree && !graph.has_no_repeats && repeat.distinct_fields.is_none(),
                "repeats",
            ),
            (is_zero_based, "zero-based"),
        ];
        let words =
            words.into_iter().filter(|(applies, _)| *applies).map(|(_, word)| word.to_owned());
        let columns =
            self.first_line(body)[2..].iter().map(|&it| self.field_text(&self.fields[it]));
        let mut text = Vec::from_iter([opening].into_iter().chain(words).chain(columns)).join(" ");
        // The notation has no place for these, so the description is refused, and a line is unread.
        let others = conditions.iter().filter(|it| **it != differ).map(String::as_str);
        text.extend(
            others
                .chain(from.modifiers.iter().chain(&to.modifiers).copied())
                .flat_map(|it| ["; ? ", it]),
        );
        Some(text)
    }

    fn field_text(&self, field: &Field) -> String {
        if let Some(text) = &field.text {
            return text.clone();
        }
        let length = field
            .length
            .as_ref()
            .filter(|_| !field.is_joined)
            .and_then(|it| self.spell(it, field.block));
        let mut text =
            format!("{}{}", field.name, length.map(|it| format!("[{it}]")).unwrap_or_default());
        if let Some(domain) = self.domain(field) {
            let has_order = |it: &&&str| ORDERS.contains(it);
            let modifiers = field
                .modifiers
                .iter()
                .filter(has_order)
                .chain(field.modifiers.iter().filter(|it| !has_order(it)));
            text.extend([":", &domain].into_iter().chain(modifiers.flat_map(|it| [" ", *it])));
        }
        text
    }

    fn domain(&self, field: &Field) -> Option<String> {
        self.stated_domain(field).or(field.guess.map(str::to_owned))
    }

    fn stated_domain(&self, field: &Field) -> Option<String> {
        let is_letters = |it: &String| it.len() == 1 || it.len() >= 3 && it.as_bytes()[1] == b'-';
        let has_letters = !field.choices.is_empty() && field.choices.iter().all(is_letters);
        let alphabet = || {
            let escaped = |it: &String| {
                if ["-", "]", "\\"].contains(&it.as_str()) { format!("\\{it}") } else { it.clone() }
            };
            let digit = |it: &[Term]| it.first()?.integer().filter(|it| (0..10).contains(it));
            match has_letters {
                true => {
                    Some(format!("[{}]", field.choices.iter().map(escaped).collect::<String>()))
                }
                false => Some(format!(
                    "[{}-{}]",
                    digit(&field.values.lows)?,
                    digit(&field.values.highs)?
                )),
            }
        };
        if let Some(length) = field.length.as_ref().filter(|_| field.is_joined) {
            return Some(format!("{}{{{}}}", alphabet()?, self.spell(length, field.block)?));
        }
        if field.is_string {
            let (low, high) = self.ends_of(&field.sizes, Some(Term::number(1)))?;
            let first = field.first_letter.as_ref().map(|it| format!("[{it}]"));
            let [low, high] = [low, high]
                .map(|it| self.spell(&it.plus(-i64::from(first.is_some())), field.block));
            let size = if low == high { high? } else { format!("{}..{}", low?, high?) };
            return Some(format!("{}{}{{{size}}}", first.unwrap_or_default(), alphabet()?));
        }
        match field.choices.as_slice() {
            [] => self.range(field),
            all if has_letters && all.iter().any(|it| it.parse::<i64>().is_err()) => alphabet(),
            all => Some(format!("{{{}}}", all.join(", "))),
        }
    }

    fn range(&self, field: &Field) -> Option<String> {
        let (low, high) = self.ends_of(&field.values, None)?;
        let largest = self.estimate(&high, 0).map_or(0.0, |(_, high)| high);
        if let (Some(Term::Number(power)), ..=0) = high.linear()
            && largest > LARGEST_NUMBER
        {
            let digits: u32 = power.strip_prefix("1e")?.parse().ok()?;
            return low
                .integer()
                .filter(|it| *it <= 1)
                .map(|_| format!("[1-9][0-9]{{0..{}}}", digits - 1));
        }
        let decimals = field.decimals.map(|it| format!(" decimals {it}")).unwrap_or_default();
        Some(format!(
            "{}..{}{decimals}",
            self.spell(&low, field.block)?,
            self.spell(&high, field.block)?
        ))
    }

    fn ends_of(&self, limits: &Limits, usual_low: Option<Term>) -> Option<(Term, Term)> {
        let (least, most) = self.span(limits, 0);
        let low = self.tightest(&limits.lows, Function::Max).or(constant(least));
        let high = self.tightest(&limits.highs, Function::Min).or(constant(most));
        Some((
            low.or(self.tightest(&limits.partial_lows, Function::Min)).or(usual_low)?,
            high.or(self.tightest(&limits.partial_highs, Function::Max))?,
        ))
    }

    /// Leaves out each limit that another one always beats.
    fn tightest(&self, limits: &[Term], function: Function) -> Option<Term> {
        let beats =
            |one: &Term, other: &Term| match self.estimate(one, 0).zip(self.estimate(other, 0)) {
                Some((one, other)) if function == Function::Min => one.1 <= other.0,
                Some((one, other)) => one.0 >= other.1,
                None => false,
            };
        let mut kept: Vec<Term> = Vec::new();
        for limit in limits {
            if !kept.iter().any(|it| beats(it, limit)) {
                kept.retain(|it| !beats(limit, it));
                kept.push(limit.clone());
            }
        }
        if kept.len() > 1 { Some(Term::Call(function, kept)) } else { kept.pop() }
    }

    fn span(&self, limits: &Limits, depth: usize) -> (f64, f64) {
        let estimates = |own: &[Term], later: &[Term]| {
            Vec::from_iter(
                if own.is_empty() { later } else { own }
                    .iter()
                    .filter_map(|it| self.estimate(it, depth + 1)),
            )
        };
        let least = estimates(&limits.lows, &limits.later_lows)
            .iter()
            .fold(f64::NEG_INFINITY, |low, it| low.max(it.0));
        (
            least,
            estimates(&limits.highs, &limits.later_highs)
                .iter()
                .fold(f64::INFINITY, |high, it| high.min(it.1)),
        )
    }

    /// The least and the most that it can be.
    fn estimate(&self, term: &Term, depth: usize) -> Option<(f64, f64)> {
        (depth < DEEPEST_ESTIMATE).then_some(())?;
        let apply = |left: (f64, f64), right: (f64, f64), operation: fn(f64, f64) -> f64| {
            let corners = [left.0, left.1]
                .map(|left| [right.0, right.1].map(|right| operation(left, right)))
                .concat();
            (
                corners.iter().copied().fold(f64::INFINITY, f64::min),
                corners.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            )
        };
        match term {
            Term::Number(digits) => digits.parse().ok().map(|it| (it, it)),
            Term::Field(field, _) => Some(self.span(&self.fields[*field].values, depth)),
            Term::Call(Function::Bars, inside) => {
                let word = Some(&self.fields[field_of(&inside[0])?]).filter(|it| it.is_string)?;
                Some(self.span(&word.sizes, depth))
            }
            Term::Call(Function::Sum, inside) => {
                let (low, high) = self.estimate(&inside[0], depth).filter(|it| it.0 >= 0.0)?;
                let counts = field_of(&inside[0]).map(|it| self.counts_of(it)).unwrap_or_default();
                let count = counts.first().and_then(|it| self.estimate(it, depth));
                Some((low, count.map_or(f64::INFINITY, |it| it.1 * high)))
            }
            Term::Call(function @ (Function::Min | Function::Max), arguments) => {
                let operation = if *function == Function::Min { f64::min } else { f64::max };
                let all: Vec<_> =
                    arguments.iter().map(|it| self.estimate(it, depth)).collect::<Option<_>>()?;
                all.into_iter().reduce(|left, right| apply(left, right, operation))
            }
            Term::Binary(sign, left, right) => {
                let operation: fn(f64, f64) -> f64 = match sign {
                    '+' => |left, right| left + right,
                    '-' => |left, right| left - right,
                    '*' => |left, right| left * right,
                    '/' => |left, right| left / right,
                    '^' => f64::powf,
                    _ => return None,
                };
                Some(apply(self.estimate(left, depth)?, self.estimate(right, depth)?, operation))
            }
            _ => None,
        }
    }
}

fn constant(value: f64) -> Option<Term> {
    let spellings = [format!("{value:.0}"), format!("{:e}", value.round())];
    let shortest = spellings.into_iter().filter(|it| !it.contains('.')).min_by_key(String::len);
    shortest.filter(|_| value.abs() <= LARGEST_NUMBER).map(Term::Number)
}
