//! Completes the outline: each field gets a domain from its facts, and each repeat its form.

use super::conditions::says_ends_differ;
use super::extent::LARGEST_NUMBER;
use super::{Facts, Layout, Limit};
use crate::claim::{Choice, Graph};
use crate::math::term::Term;
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::{
    Alphabet, Connection, Direction, Domain, EdgeRules, Entry, Field, FieldId, Form, Formula,
    Length, Modifier, Outline, RepeatId, WordPart,
};

impl Layout {
    pub fn finished(&self) -> Read<Outline> {
        let mut outline = self.outline.clone();
        for (id, field) in outline.fields.iter_mut().enumerate() {
            field.domain = field.domain.take().or_else(|| self.domain(id));
            field.modifiers.sort_by_key(|it| !it.is_order());
            if field.modifiers.contains(&Modifier::Increasing) {
                field.modifiers.retain(|it| ![Modifier::Sorted, Modifier::Distinct].contains(it));
            }
            if !field.has_bounds() {
                *field = Field {
                    name: field.name.clone(),
                    block: field.block,
                    length: field.length.clone(),
                    ..Field::default()
                };
            } else if self.is_permutation(id) {
                field.domain = None;
                field.modifiers = vec![Modifier::Permutation];
            }
            if self.facts[id].is_joined {
                field.length = None;
            }
        }
        for repeat in 0..self.rows.len() {
            let body = outline.repeats[repeat].bodies[0];
            if let Some(edges) = self.edges(repeat) {
                self.require_plain_edges(repeat, &edges)?;
                outline.repeats[repeat].form = edges;
                outline.blocks[body].entries.truncate(1);
            } else if let Some(form) = self.distinct_form(repeat, &outline) {
                outline.repeats[repeat].form = form;
            }
        }
        Ok(outline)
    }

    pub fn is_bounded(&self, id: FieldId) -> bool {
        let is_end = |repeat| {
            self.edges(repeat).is_some() && self.ends(repeat).is_some_and(|ends| ends.contains(&id))
        };
        self.field(id).has_bounds()
            || self.domain(id).is_some()
            || self.outline.blocks[self.field(id).block].repeat.is_some_and(is_end)
    }

    fn is_permutation(&self, id: FieldId) -> bool {
        let (field, values) = (self.field(id), &self.facts[id].values);
        field.domain.is_none()
            && field.modifiers == [Modifier::Distinct]
            && self.facts[id].choices.is_empty()
            && self.rank(id) == 1
            && self.low_end(values) == Some(Term::number(1))
            && self.high_end(values).as_ref() == self.counts_of(id).first()
    }

    fn distinct_form(&self, repeat: RepeatId, outline: &Outline) -> Option<Form> {
        let bodies = &outline.repeats[repeat].bodies;
        let first_line = outline.first_line(bodies[0]);
        if let ([only], 1, 1) = (first_line, bodies.len(), outline.blocks[bodies[0]].entries.len())
            && self.rank(*only) == 2
            // Otherwise each row is a permutation.
            && self.high_end(&self.facts[*only].values).as_ref() != self.counts_of(*only).first()
            && outline.fields[*only].modifiers.last() == Some(&Modifier::Distinct)
        {
            return Some(Form::Matrix);
        }
        let count = self.rows[repeat].distinct_fields?;
        Some(if count == first_line.len() {
            Form::DistinctRows
        } else {
            Form::DistinctStarts(count)
        })
    }

    /// `None` unless its rows are the edges of a graph.
    fn edges(&self, repeat: RepeatId) -> Option<Form> {
        let (ends, rows) = (self.ends(repeat)?, &self.rows[repeat]);
        let [from, to] = ends.map(|it| &self.facts[it].values);
        let body = self.outline.repeats[repeat].bodies[0];
        let lows = to.low.stated.iter().map(Term::linear);
        let mut above_first =
            lows.filter(|(rest, _)| rest.as_ref().and_then(Term::field) == Some(ends[0]));
        let least_difference = above_first.next().map(|(_, step)| step);
        let is_plain =
            self.outline.first_line(body).len() == 2 && self.conditions(body).count() == 0;
        let has_distinct_pairs = is_plain && rows.distinct_fields == Some(2);
        let is_simple_graph = has_distinct_pairs && least_difference == Some(1);
        let graph = rows.graph.or(is_simple_graph.then(Graph::default))?;
        let is_tree = graph.connection == Connection::Tree;
        let is_zero_based = from.low.stated.iter().any(|it| it.integer() == Some(0));
        let vertices = match to.high.stated.first() {
            _ if is_tree => self.count(repeat).plus(1),
            Some(last) => last.clone().plus(is_zero_based.into()),
            None => Term::Field(
                self.ids().find(|&it| self.field(it).name.eq_ignore_ascii_case("n"))?,
                Vec::new(),
            ),
        };
        let has_no_loops = graph.has_no_loops
            || self.conditions(body).any(|it| says_ends_differ(it, ends))
            || least_difference > Some(0);
        let rules = EdgeRules {
            connection: graph.connection,
            direction: match self.direction {
                Some(Direction::Directed) if !is_tree && least_difference.is_none() => {
                    graph.direction.max(Direction::Directed)
                }
                _ => graph.direction,
            },
            reach: rows.reach.clone(),
            is_ordered: least_difference.is_some(),
            allows_loops: !is_tree && !has_no_loops,
            allows_repeats: !is_tree && !graph.has_no_repeats && rows.distinct_fields.is_none(),
            is_zero_based,
        };
        let vertices = self.spell(&vertices, self.outline.repeats[repeat].parent).ok()?;
        Some(Form::Edges { vertices, rules })
    }

    /// The form must say all that is known of the ends.
    fn require_plain_edges(&self, repeat: RepeatId, form: &Form) -> Read {
        let (Some(ends), Form::Edges { vertices, rules }) = (self.ends(repeat), form) else {
            return Ok(());
        };
        let first = i64::from(!rules.is_zero_based);
        let last = Term::from(vertices).plus(first - 1);
        let is_from =
            |it: &Term| matches!(it.linear(), (Some(rest), 0 | 1) if rest.field() == Some(ends[0]));
        let has_own_bounds = |id: FieldId| {
            let Facts { values, choices, .. } = &self.facts[id];
            let is_below_other = rules.is_ordered && !rules.allows_loops && id == ends[0];
            !choices.is_empty()
                || values
                    .low
                    .stated
                    .iter()
                    .any(|it| it.integer().is_none_or(|it| it > first) && !is_from(it))
                || values
                    .high
                    .stated
                    .iter()
                    .any(|it| *it != last && !(is_below_other && *it == last.clone().plus(-1)))
        };
        require(
            !ends.into_iter().any(has_own_bounds),
            Reason::NoNotation("a graph whose ends have these bounds"),
        )?;
        let entries = &self.outline.blocks[self.field(ends[0]).block].entries;
        let is_implied = |it: &Entry| matches!(it, Entry::Condition { test, .. } if says_ends_differ(test, ends));
        let is_plain = entries[1..].iter().all(is_implied)
            && ends.iter().all(|&it| self.field(it).modifiers.is_empty());
        require(is_plain, Reason::NoNotation("a further condition on the edges of a graph"))
    }

    fn domain(&self, id: FieldId) -> Option<Domain> {
        let facts = &self.facts[id];
        if let Some(length) = self.field(id).length.clone().filter(|_| facts.is_joined) {
            let part = WordPart { alphabet: self.alphabet(id)?, length: Length::Exactly(length) };
            return Some(Domain::Word(vec![part]));
        }
        if facts.is_string {
            return self.word(id);
        }
        let is_number = |it: &Choice| it.value().is_some_and(|it| it.parse::<i64>().is_ok());
        match alphabet(&facts.choices) {
            _ if facts.choices.is_empty() => self.range(id),
            Some(letters) if !facts.choices.iter().all(is_number) => {
                Some(Domain::Character(letters))
            }
            _ => {
                let values = facts.choices.iter().map(|it| it.value().map(str::to_owned));
                values.collect::<Option<_>>().map(Domain::Set)
            }
        }
    }

    pub fn alphabet(&self, id: FieldId) -> Option<Alphabet> {
        let facts = &self.facts[id];
        let digit =
            |limit: &Limit| char::from_digit(limit.stated.first()?.integer()?.try_into().ok()?, 10);
        let digits =
            || Some(Alphabet(vec![digit(&facts.values.low)?..=digit(&facts.values.high)?]));
        // Bounds say more than the word "digits".
        match facts.choices[..] == [Choice::Letters('0'..='9')] {
            true => digits().or_else(|| alphabet(&facts.choices)),
            false => alphabet(&facts.choices).or_else(digits),
        }
    }

    fn word(&self, id: FieldId) -> Option<Domain> {
        let facts = &self.facts[id];
        let first = alphabet(&facts.first_letter)
            .map(|alphabet| WordPart { alphabet, length: Length::One });
        let of_rest = |length: Term| self.bound(id, length.plus(-i64::from(first.is_some())));
        let low = of_rest(self.low_end(&facts.sizes).unwrap_or(Term::number(1)))?;
        let high = of_rest(self.high_end(&facts.sizes)?)?;
        if first.is_none() && low == high && high == Formula::Number("1".into()) {
            return self.alphabet(id).map(Domain::Character);
        }
        let length = if low == high { Length::Exactly(high) } else { Length::Between(low, high) };
        let rest = WordPart { alphabet: self.alphabet(id)?, length };
        Some(Domain::Word(first.into_iter().chain([rest]).collect()))
    }

    fn range(&self, id: FieldId) -> Option<Domain> {
        let facts = &self.facts[id];
        let (low, high) = (self.low_end(&facts.values)?, self.high_end(&facts.values)?);
        if let (Some(Term::Number(power)), ..=0) = high.linear()
            && self.extent(&high, 0).high > LARGEST_NUMBER
        {
            let digits: u32 = power.strip_prefix("1e")?.parse().ok()?;
            return low.integer().filter(|it| *it <= 1).map(|_| long_number(digits));
        }
        let (low, high) = (self.bound(id, low)?, self.bound(id, high)?);
        Some(Domain::Range { low: Some(low), high, decimals: facts.decimals, at: 0 })
    }

    fn bound(&self, id: FieldId, end: Term) -> Option<Formula> {
        self.spell(&end, self.field(id).block).ok()
    }
}

/// `None` unless there are choices, and all are characters.
fn alphabet(choices: &[Choice]) -> Option<Alphabet> {
    let runs: Vec<_> = choices.iter().map(Choice::letters).collect::<Option<_>>()?;
    (!runs.is_empty()).then_some(Alphabet(runs))
}

/// A positive integer of up to so many digits.
fn long_number(digits: u32) -> Domain {
    let number = |it: u32| Formula::Number(it.to_string());
    Domain::Word(vec![
        WordPart { alphabet: Alphabet(vec!['1'..='9']), length: Length::One },
        WordPart {
            alphabet: Alphabet(vec!['0'..='9']),
            length: Length::Between(number(0), number(digits - 1)),
        },
    ])
}
