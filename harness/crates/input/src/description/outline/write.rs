//! Writes an outline in the notation.

use super::{
    Alphabet, BlockId, Connection, Direction, Domain, EdgeRules, Entry, Field, FieldId, Form,
    Formula, Function, Length, Modifier, OPERATORS, Outline, ROOT, Reach, Repeat, Sign, Test,
    WordPart,
};
use crate::description::model::Operator;
use std::fmt;
use std::ops::RangeInclusive;

/// How tightly a formula holds together. These are places in [`OPERATORS`], or above them.
const SUM: usize = 0;
const PRODUCT: usize = 1;
const OPERAND: usize = OPERATORS.len();

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.entries(ROOT).join("\n"))?;
        self.unread.iter().try_for_each(|line| write!(f, "\nunread: {line}"))
    }
}

impl fmt::Display for Modifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(word_for(self, &Self::WORDS))
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter =
            |it: &char| if "-]\\".contains(*it) { format!("\\{it}") } else { it.to_string() };
        let run = |run: &RangeInclusive<char>| match run.start() == run.end() {
            true => letter(run.start()),
            false => format!("{}-{}", letter(run.start()), letter(run.end())),
        };
        write!(f, "[{}]", self.0.iter().map(run).collect::<String>())
    }
}

impl Outline {
    fn entries(&self, block: BlockId) -> Vec<String> {
        let entry = |entry: &Entry| match entry {
            Entry::Line(fields) => self.fields_text(fields).join(" "),
            Entry::Repeat(repeat) => self.repeat_text(&self.repeats[*repeat]),
            Entry::Condition { test, .. } => self.condition_text(test),
        };
        self.blocks[block].entries.iter().map(entry).collect()
    }

    fn repeat_text(&self, repeat: &Repeat) -> String {
        let count = self.formula_text(&repeat.count);
        let first_line = self.first_line(repeat.bodies[0]);
        let distinct = match &repeat.form {
            Form::Lines => String::new(),
            Form::DistinctRows => " distinct".into(),
            Form::DistinctStarts(columns) => {
                let names = first_line[..*columns].iter().map(|&it| self.fields[it].name.as_str());
                format!(" distinct({})", Vec::from_iter(names).join(", "))
            }
            Form::Matrix => {
                let row = &self.fields[first_line[0]];
                return format!("{}[{count}]{}", row.name, self.after_name(row));
            }
            Form::Edges { vertices, rules } => {
                let opening = self.edge_words(&self.formula_text(vertices), &count, rules);
                return [opening, self.fields_text(&first_line[2..])].concat().join(" ");
            }
        };
        let is_one_word = count.chars().all(char::is_alphanumeric);
        let count = if is_one_word { count } else { format!("({count})") };
        let bodies = Vec::from_iter(repeat.bodies.iter().map(|&it| self.entries(it).join("; ")));
        format!("{count}({}){distinct}", bodies.join(" | "))
    }

    fn edge_words(&self, vertices: &str, count: &str, rules: &EdgeRules) -> Vec<String> {
        let opening = word_for(&rules.connection, &Connection::WORDS);
        let mut words = vec![match rules.connection {
            Connection::Tree => format!("{opening}({vertices})"),
            _ => format!("{opening}({vertices}, {count})"),
        }];
        words.extend((rules.direction == Direction::Directed).then(|| "directed".into()));
        words.extend((rules.direction == Direction::Acyclic).then(|| "dag".into()));
        words.extend(rules.is_ordered.then(|| "ordered".into()));
        words.extend(rules.allows_loops.then(|| "loops".into()));
        words.extend(rules.allows_repeats.then(|| "repeats".into()));
        words.extend(rules.is_zero_based.then(|| "zero-based".into()));
        words.extend(rules.reach.as_ref().map(|Reach { from, to }| {
            let ends = [from].into_iter().chain(to).map(|it| self.formula_text(it));
            format!("reach({})", Vec::from_iter(ends).join(", "))
        }));
        words
    }

    fn fields_text(&self, fields: &[FieldId]) -> Vec<String> {
        let text = |field: &Field| match field.domain {
            Some(Domain::Literal) if field.name.parse::<i64>().is_err() => {
                format!("'{}'", field.name)
            }
            _ => format!("{}{}", field.name, self.after_name(field)),
        };
        fields.iter().map(|&it| text(&self.fields[it])).collect()
    }

    fn after_name(&self, field: &Field) -> String {
        let length = field.length.iter().map(|it| format!("[{}]", self.formula_text(it)));
        let domain = field.domain.iter().filter_map(|it| self.domain_text(it));
        let modifiers = field.modifiers.iter().map(|it| format!(" {it}"));
        let options = [
            ("first", &field.first_letters),
            ("border", &field.border),
            ("max-copies", &field.most_copies),
        ];
        let options = options.into_iter().filter_map(|(word, argument)| {
            Some(format!(" {word}({})", self.formula_text(argument.as_ref()?)))
        });
        length.chain(domain.map(|it| format!(":{it}"))).chain(modifiers).chain(options).collect()
    }

    fn domain_text(&self, domain: &Domain) -> Option<String> {
        Some(match domain {
            Domain::Range { low, high, decimals, .. } => {
                let low = low.iter().map(|it| self.formula_text(it) + "..");
                let decimals = decimals.map(|it| format!(" decimals {it}"));
                low.chain([self.formula_text(high)]).chain(decimals).collect()
            }
            Domain::Set(values) => format!("{{{}}}", values.join(", ")),
            Domain::Character(alphabet) => alphabet.to_string(),
            Domain::Word(parts) => parts.iter().map(|it| self.part_text(it)).collect(),
            Domain::Literal | Domain::Vertex => return None,
        })
    }

    fn part_text(&self, WordPart { alphabet, length }: &WordPart) -> String {
        match length {
            Length::One => alphabet.to_string(),
            Length::Exactly(length) => format!("{alphabet}{{{}}}", self.formula_text(length)),
            Length::Between(low, high) => {
                format!("{alphabet}{{{}..{}}}", self.formula_text(low), self.formula_text(high))
            }
        }
    }

    fn condition_text(&self, test: &Test) -> String {
        match test {
            Test::Comparisons(Formula::Call(Function::SumOverInput, _), _) => self.test_text(test),
            _ => format!("if {}", self.test_text(test)),
        }
    }

    fn test_text(&self, test: &Test) -> String {
        let each = |tests: &[Test]| Vec::from_iter(tests.iter().map(|it| self.test_text(it)));
        match test {
            Test::Comparisons(first, others) => {
                let others = others.iter().map(|(sign, it)| {
                    format!(" {} {}", word_for(sign, &Sign::SPELLINGS), self.formula_text(it))
                });
                [self.formula_text(first)].into_iter().chain(others).collect()
            }
            Test::Not(inner) => format!("not {}", self.test_text(inner)),
            Test::All(tests) => each(tests).join(" and "),
            Test::Any(tests) => each(tests).join(" or "),
            Test::Bracketed(inner) => format!("({})", self.test_text(inner)),
        }
    }

    pub(in crate::description) fn formula_text(&self, formula: &Formula) -> String {
        let operand = |formula: &Formula, least: usize| match self.formula_text(formula) {
            text if strength(formula) < least => format!("({text})"),
            text => text,
        };
        let each = |all: &[Formula]| Vec::from_iter(all.iter().map(|it| self.formula_text(it)));
        match formula {
            Formula::Number(digits) => digits.clone(),
            Formula::Symbol(symbol) => format!("'{symbol}'"),
            Formula::Index => "i".into(),
            Formula::Named { name, indices, .. } => {
                let indices: String = each(indices).iter().map(|it| format!("[{it}]")).collect();
                format!("{}{indices}", self.name(*name))
            }
            // A division rounds down, so its sign cannot move into it.
            Formula::Negated(inner) => match **inner {
                Formula::Binary(Operator::Multiply, ..) => format!("-{}", operand(inner, PRODUCT)),
                _ => format!("-{}", operand(inner, PRODUCT + 1)),
            },
            Formula::Binary(operator, left, right) => {
                let own = strength(formula);
                let left = operand(left, own + usize::from(*operator == Operator::Power));
                format!("{left}{}{}", word_for(operator, OPERATORS[own]), operand(right, own + 1))
            }
            Formula::Call(Function::SumOverInput, term) => format!("sum {}", each(term).concat()),
            Formula::Call(function, arguments) => {
                format!("{}({})", word_for(function, &Function::WORDS), each(arguments).join(", "))
            }
        }
    }
}

fn strength(formula: &Formula) -> usize {
    let has = |level: &&[(&str, Operator)], operator| level.iter().any(|it| it.1 == operator);
    match formula {
        Formula::Negated(_) => SUM,
        Formula::Binary(operator, ..) => {
            OPERATORS.iter().position(|level| has(level, *operator)).unwrap_or(SUM)
        }
        _ => OPERAND,
    }
}

fn word_for<T: PartialEq>(meaning: &T, words: &[(&'static str, T)]) -> &'static str {
    words.iter().find(|(_, it)| it == meaning).map_or("", |(word, _)| word)
}
