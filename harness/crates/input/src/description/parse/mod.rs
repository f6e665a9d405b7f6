//! Reads the notation: its lines, repeats and conditions.

mod cursor;
mod field;
mod formula;
mod reals;

use super::model::{
    Condition, Description, Domain, Edges, Expr, Item, Operator, Reference, Repeat, RepeatId, Var,
    VarId,
};
use cursor::{Cursor, Parsed};

const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_NESTING: usize = 24;
const FIRST_EXAMPLE: &str = "n:1..2e5; a[n]:1..1e9";
const REPEAT_EXAMPLE: &str = "t:100; t(n:50; a[n]:9)";
const EDGES_EXAMPLE: &str = "n:2e5 m:2e5; graph(n, m) w:1e9";

struct Parser<'a> {
    cursor: Cursor<'a>,
    model: Description,
    /// The repeats around the cursor.
    path: Vec<RepeatId>,
    /// The names that may be used here, the latest last.
    visible: Vec<VarId>,
    /// What `i` means here.
    index: Option<Expr>,
    nesting: usize,
    /// How many operands the current field or condition has.
    operands: usize,
}

impl Description {
    pub fn parse(text: &str) -> Parsed<Self> {
        let mut description = Self::parse_without_links(text)?;
        description.link();
        Ok(description)
    }

    pub(super) fn parse_without_links(text: &str) -> Parsed<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let mut parser = Parser {
            cursor: Cursor { text, at: 0 },
            model: Self { text: text.to_owned(), ..Self::default() },
            path: Vec::new(),
            visible: Vec::new(),
            index: None,
            nesting: 0,
            operands: 0,
        };
        if text.len() > MAX_TEXT_BYTES {
            return parser
                .cursor
                .fail("the description is longer than the limit of 16 KiB", FIRST_EXAMPLE);
        }
        parser.model.body = parser.items()?;
        if !parser.cursor.rest().trim().is_empty() {
            return parser.cursor.fail("this is outside any repeat", "q:100; q(1 x:9 | 2)");
        }
        Ok(parser.model)
    }
}

impl Parser<'_> {
    /// Up to a `|`, a `)` or the end.
    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            self.cursor.take_while(|it| it.is_whitespace() || it == ';');
            if self.cursor.is_at_line_end() {
                break;
            }
            if self.cursor.take("unread:") {
                self.model.unread.push(self.cursor.take_while(|it| it != '\n').trim().to_owned());
                continue;
            }
            items.extend(self.item()?);
            if !self.cursor.is_at_line_end() {
                return self.cursor.fail("a `;` or a line break is missing here", FIRST_EXAMPLE);
            }
        }
        if items.iter().all(|item| matches!(item, Item::Check(_))) {
            return self.cursor.fail("a line of the input is missing here", FIRST_EXAMPLE);
        }
        Ok(items)
    }

    fn item(&mut self) -> Parsed<Vec<Item>> {
        self.operands = 0;
        self.index = self.path.last().map(|&repeat| Expr::Pass(repeat));
        let start = self.cursor.at;
        if self.cursor.take_keyword("if") {
            return self.condition(start);
        }
        if !self.cursor.sees("sum(") && self.cursor.take_keyword("sum") {
            return self.bound_on_total(start).map(|check| vec![check]);
        }
        for (opening, is_connected) in [("tree(", true), ("graph(", false), ("connected(", true)] {
            if self.cursor.take(opening) {
                return self.edges(is_connected, opening == "tree(").map(|repeat| vec![repeat]);
            }
        }
        if !self.starts_repeat() {
            return self.line();
        }
        let count = self.integer()?;
        self.cursor.expect("(", REPEAT_EXAMPLE)?;
        let repeat = self.repeat(Repeat { count, ..Repeat::default() }, Self::bodies)?;
        self.cursor.expect(")", REPEAT_EXAMPLE)?;
        if self.cursor.take_keyword("distinct") {
            self.model.repeats[repeat].distinct_tokens = Some(self.distinct_columns(repeat)?);
        }
        Ok(vec![Item::Repeat(repeat)])
    }

    /// How many the list in `distinct(x, y)` has. Without a list, all columns count.
    fn distinct_columns(&mut self, repeat: RepeatId) -> Parsed<usize> {
        if !self.cursor.take_adjacent("(") {
            return Ok(usize::MAX);
        }
        let mut count = 0;
        for var in self
            .model
            .vars
            .iter()
            .filter(|var| var.path.last() == Some(&repeat) && var.is_printed())
        {
            if var.length.is_some() || !self.cursor.take_keyword(&var.name) {
                break;
            }
            count += 1;
            if self.cursor.take(")") {
                return Ok(count);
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

    /// `read` gives the bodies, while the new repeat is around the cursor.
    fn repeat(
        &mut self,
        repeat: Repeat,
        read: impl FnOnce(&mut Self) -> Parsed<Vec<Vec<Item>>>,
    ) -> Parsed<RepeatId> {
        let id = self.model.repeats.len();
        self.model.repeats.push(repeat);
        self.path.iter().for_each(|&outer| self.model.repeats[outer].inner.push(id));
        self.path.push(id);
        self.model.repeats[id].bodies = self.nested(read)?;
        self.path.pop();
        Ok(id)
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

    fn bodies(&mut self) -> Parsed<Vec<Vec<Item>>> {
        let (first_var, outer_names) = (self.model.vars.len(), self.visible.len());
        let mut bodies = vec![self.items()?];
        let mut hidden = Vec::new();
        while self.cursor.take("|") {
            hidden.extend(self.visible.drain(outer_names..));
            bodies.push(self.items()?);
        }
        self.visible.splice(outer_names..outer_names, hidden);
        if bodies.len() > 1 {
            self.model.vars[first_var..].iter_mut().for_each(|var| var.is_optional = true);
            let domain = Domain::Numbers((1..=bodies.len() as i64).collect());
            let kind = self.declare(Var { name: "kind".into(), domain, ..Var::default() });
            self.visible.insert(outer_names, kind);
            self.model.repeats[self.path[self.path.len() - 1]].kind = Some(kind);
        }
        Ok(bodies)
    }

    fn edges(&mut self, is_connected: bool, is_tree: bool) -> Parsed<Item> {
        let vertices = self.integer()?;
        let count = match is_tree {
            true => vertices.clone().plus(-1),
            false => self.cursor.expect(",", EDGES_EXAMPLE).and_then(|()| self.integer())?,
        };
        self.cursor.expect(")", EDGES_EXAMPLE)?;
        let mut edges = Edges { vertices, is_connected, first_vertex: 1, ..Edges::default() };
        loop {
            match ["ordered", "loops", "repeats", "zero-based"]
                .into_iter()
                .find(|it| self.cursor.take_keyword(it))
            {
                Some("ordered") => edges.is_ordered = true,
                Some("loops") => edges.allows_loops = true,
                Some("repeats") => edges.allows_repeats = true,
                Some(_) => edges.first_vertex = 0,
                None => break,
            }
        }
        let body = |parser: &mut Self| {
            let vertex = || Var { name: "vertex".into(), domain: Domain::Vertex, ..Var::default() };
            let ends = vec![parser.declare(vertex()), parser.declare(vertex())];
            Ok(vec![parser.fields(ends)?])
        };
        self.repeat(Repeat { count, edges: Some(edges), ..Repeat::default() }, body)
            .map(Item::Repeat)
    }

    fn condition(&mut self, start: usize) -> Parsed<Vec<Item>> {
        self.index = Some(Expr::Position);
        let after_keyword = self.cursor;
        let mut test = self.truth()?;
        let indexed = |part: &Expr| match part {
            Expr::Cell(list, indices)
                if indices.iter().any(|it| it.parts().contains(&&Expr::Position)) =>
            {
                Some(*list)
            }
            _ => None,
        };
        let for_each = test
            .parts()
            .into_iter()
            .filter_map(indexed)
            .find(|list: &Reference| list.depth == self.path.len());
        if for_each.is_none() && test.parts().contains(&&Expr::Position) {
            self.cursor = after_keyword;
            self.index = self.path.last().map(|&repeat| Expr::Pass(repeat));
            test = self.truth()?;
        }
        // A part that is not about each position can steer the generator better on its own.
        let parts = if for_each.is_some() { conjuncts(test) } else { vec![test] };
        let check = |test: Expr| {
            let for_each = for_each.filter(|_| test.parts().contains(&&Expr::Position));
            self.check(Condition { test, text: self.text_since(start), for_each })
        };
        Ok(parts.into_iter().map(check).collect())
    }

    fn bound_on_total(&mut self, start: usize) -> Parsed<Item> {
        let total = self.total_over_input()?;
        let test = self.comparisons(total)?;
        Ok(self.check(Condition { test, text: self.text_since(start), for_each: None }))
    }

    fn check(&mut self, condition: Condition) -> Item {
        self.model.conditions.push(condition);
        Item::Check(self.model.conditions.len() - 1)
    }

    fn text_since(&self, start: usize) -> String {
        format!("`{}`", self.cursor.text[start..self.cursor.at].trim())
    }

    /// It gets the repeats around the cursor, and cannot be named yet.
    fn declare(&mut self, var: Var) -> VarId {
        self.model.vars.push(Var { path: self.path.clone(), ..var });
        self.model.vars.len() - 1
    }
}

fn not(test: Expr) -> Expr {
    Expr::Number(1).with(Operator::Subtract, test)
}

fn conjuncts(test: Expr) -> Vec<Expr> {
    match test {
        Expr::Binary(Operator::And, left, right) => {
            [*left, *right].into_iter().flat_map(conjuncts).collect()
        }
        other => vec![other],
    }
}
