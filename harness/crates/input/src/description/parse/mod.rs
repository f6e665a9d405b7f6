//! Reads the notation into an outline: its lines, repeats and conditions.

mod field;
mod formula;

use super::cursor::{Cursor, FIRST_EXAMPLE, Parsed, REACH_EXAMPLE};
use super::model::Operator;
use super::outline::{
    BlockId, Connection, Direction, Domain, EdgeRules, Entry, Field, Form, Formula, Function, Name,
    Outline, ROOT, Reach, RepeatId, Test,
};

const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_NESTING: usize = 24;
const REPEAT_EXAMPLE: &str = "t:100; t(n:50; a[n]:9)";
const EDGES_EXAMPLE: &str = "n:2e5 m:2e5; graph(n, m) w:1e9";

struct Parser<'a> {
    cursor: Cursor<'a>,
    outline: Outline,
    /// The one around the cursor.
    block: BlockId,
    /// The names that may be used here, the latest last.
    visible: Vec<Name>,
    /// `i` has a meaning here.
    has_index: bool,
    nesting: usize,
    /// How many operands the current field or condition has.
    operands: usize,
}

pub fn parse(text: &str) -> Parsed<Outline> {
    let mut parser = Parser {
        cursor: Cursor { text, at: 0 },
        outline: Outline::default(),
        block: ROOT,
        visible: Vec::new(),
        has_index: false,
        nesting: 0,
        operands: 0,
    };
    if text.len() > MAX_TEXT_BYTES {
        return parser
            .cursor
            .fail("the description is longer than the limit of 16 KiB", FIRST_EXAMPLE);
    }
    parser.entries()?;
    if !parser.cursor.rest().trim().is_empty() {
        return parser.cursor.fail("this is outside any repeat", "q:100; q(1 x:9 | 2)");
    }
    Ok(parser.outline)
}

impl Parser<'_> {
    /// Up to a `|`, a `)` or the end.
    fn entries(&mut self) -> Parsed<()> {
        loop {
            self.cursor.take_while(|it| it.is_whitespace() || it == ';');
            if self.cursor.is_at_line_end() {
                break;
            }
            if self.cursor.take("unread:") {
                self.outline.unread.push(self.cursor.take_while(|it| it != '\n').trim().to_owned());
                continue;
            }
            self.entry()?;
            if !self.cursor.is_at_line_end() {
                return self.cursor.fail("a `;` or a line break is missing here", FIRST_EXAMPLE);
            }
        }
        let entries = &self.outline.blocks[self.block].entries;
        if entries.iter().all(|entry| matches!(entry, Entry::Condition { .. })) {
            return self.cursor.fail("a line of the input is missing here", FIRST_EXAMPLE);
        }
        Ok(())
    }

    fn entry(&mut self) -> Parsed<()> {
        self.operands = 0;
        self.has_index = self.block != ROOT;
        let at = self.cursor.at;
        if let Some(test) = self.condition()? {
            self.add(Entry::Condition { test, place: at..self.cursor.at });
            return Ok(());
        }
        let opens = |(word, _): &(&str, _)| self.cursor.take(&format!("{word}("));
        if let Some((_, connection)) = Connection::WORDS.into_iter().find(opens) {
            return self.edges(connection, at);
        }
        if !self.starts_repeat() {
            return self.line();
        }
        let count = self.sum()?;
        self.cursor.expect("(", REPEAT_EXAMPLE)?;
        let repeat = self.repeat(count, at);
        self.bodies(repeat)?;
        self.cursor.expect(")", REPEAT_EXAMPLE)?;
        if self.cursor.take_keyword("distinct") {
            self.outline.repeats[repeat].form = self.distinct_columns(repeat)?;
        }
        Ok(())
    }

    fn add(&mut self, entry: Entry) {
        self.outline.blocks[self.block].entries.push(entry);
    }

    fn condition(&mut self) -> Parsed<Option<Test>> {
        if self.cursor.take_keyword("if") {
            self.has_index = true;
            return self.truth().map(Some);
        }
        if !self.cursor.sees("sum(") && self.cursor.take_keyword("sum") {
            let total = Formula::Call(Function::SumOverInput, vec![self.sum()?]);
            return self.comparisons(total).map(Some);
        }
        Ok(None)
    }

    /// What follows `distinct`: a list such as `(x, y)`, or nothing.
    fn distinct_columns(&mut self, repeat: RepeatId) -> Parsed<Form> {
        if !self.cursor.take_adjacent("(") {
            return Ok(Form::DistinctRows);
        }
        let body = self.outline.repeats[repeat].bodies[0];
        for (before, field) in self.outline.fields.iter().filter(|it| it.block == body).enumerate()
        {
            if field.length.is_some() || !self.cursor.take_keyword(&field.name) {
                break;
            }
            if self.cursor.take(")") {
                return Ok(Form::DistinctStarts(before + 1));
            }
            self.cursor.take(",");
        }
        self.cursor.fail(
            "these must be the first names of the repeat, in order",
            "n(x:9 y:9 c:9) distinct(x, y)",
        )
    }

    /// A field has a `:` before any bracket, and a count has none.
    fn starts_repeat(&self) -> bool {
        let rest = self.cursor.rest();
        rest.find(['(', ':', '[', ';', '\n', '|', ')', '\''])
            .is_some_and(|at| rest[at..].starts_with('('))
    }

    fn repeat(&mut self, count: Formula, at: usize) -> RepeatId {
        let repeat = self.outline.add_repeat(self.block, count);
        self.outline.repeats[repeat].at = at;
        repeat
    }

    /// Calls `read` inside a new body of the repeat.
    fn body(&mut self, repeat: RepeatId, read: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.block = self.outline.add_body(repeat);
        self.nested(read)?;
        self.block = self.outline.repeats[repeat].parent;
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return self.cursor.fail(
                format!("this is nested deeper than the limit of {MAX_NESTING}"),
                FIRST_EXAMPLE,
            );
        }
        self.nesting += 1;
        let read = read(self);
        self.nesting -= 1;
        read
    }

    /// One body does not see the names of another.
    fn bodies(&mut self, repeat: RepeatId) -> Parsed<()> {
        let outer_names = self.visible.len();
        let mut hidden = Vec::new();
        self.body(repeat, Self::entries)?;
        while self.cursor.take("|") {
            hidden.extend(self.visible.drain(outer_names..));
            self.body(repeat, Self::entries)?;
        }
        let has_kinds = self.outline.repeats[repeat].bodies.len() > 1;
        let kind = has_kinds.then_some(Name::Kind(repeat));
        self.visible.splice(outer_names..outer_names, kind.into_iter().chain(hidden));
        Ok(())
    }

    fn edges(&mut self, connection: Connection, at: usize) -> Parsed<()> {
        let vertices = self.sum()?;
        let count = match connection {
            Connection::Tree => {
                vertices.clone().with(Operator::Subtract, Formula::Number("1".into()))
            }
            _ => self.cursor.expect(",", EDGES_EXAMPLE).and_then(|()| self.sum())?,
        };
        self.cursor.expect(")", EDGES_EXAMPLE)?;
        let rules = self.edge_rules(connection)?;
        let repeat = self.repeat(count, at);
        self.outline.repeats[repeat].form = Form::Edges { vertices, rules };
        self.body(repeat, |parser| {
            let (block, domain) = (parser.block, Some(Domain::Vertex));
            let end = Field { name: "vertex".into(), block, domain, ..Field::default() };
            let ends = vec![parser.outline.add_field(end.clone()), parser.outline.add_field(end)];
            parser.fields(ends)
        })
    }

    fn edge_rules(&mut self, connection: Connection) -> Parsed<EdgeRules> {
        let mut rules = EdgeRules { connection, ..EdgeRules::default() };
        loop {
            if self.cursor.take_keyword("ordered") {
                rules.is_ordered = true;
            } else if self.cursor.take_keyword("loops") {
                rules.allows_loops = true;
            } else if self.cursor.take_keyword("repeats") {
                rules.allows_repeats = true;
            } else if self.cursor.take_keyword("zero-based") {
                rules.is_zero_based = true;
            } else if self.cursor.take_keyword("directed") {
                rules.direction = rules.direction.max(Direction::Directed);
            } else if self.cursor.take_keyword("dag") {
                rules.direction = Direction::Acyclic;
            } else if self.cursor.take("reach(") {
                let from = self.sum()?;
                let to = self.cursor.take(",").then(|| self.sum()).transpose()?;
                self.cursor.expect(")", REACH_EXAMPLE)?;
                rules.reach = Some(Reach { from, to });
            } else {
                return Ok(rules);
            }
        }
    }
}

/// Fails for a word of the notation that is misspelt, or is out of its place.
fn refuse_near_keyword(word: &str, at: Cursor) -> Parsed<()> {
    match word {
        "perm" | "permutation" => {
            at.fail("write `permutation` after a list", "n:2e5; p[n] permutation")
        }
        "dag" | "acyclic" => at.fail("write `dag` after a graph", "n:2e5 m:2e5; graph(n, m) dag"),
        "directed" | "digraph" => {
            at.fail("write `directed` after a graph", "n:2e5 m:2e5; graph(n, m) directed")
        }
        _ => Ok(()),
    }
}
