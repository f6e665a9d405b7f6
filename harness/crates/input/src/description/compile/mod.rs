//! Turns an outline into the model: its lines, repeats and conditions.

mod field;
mod formula;
mod reals;

use super::cursor::{Cursor, Parsed, REACH_EXAMPLE};
use super::model::{
    Condition, Description, Domain, Edges, Expr, Item, Operator, Reference, Repeat, RepeatId, Var,
    VarId,
};
use super::outline::{
    BlockId, Connection, Direction, EdgeRules, Entry, Form, Formula, Function, Outline, ROOT, Test,
};
use std::ops::Range;

struct Compiler<'a> {
    outline: &'a Outline,
    /// At the entry or the field that is being compiled.
    cursor: Cursor<'a>,
    model: Description,
    /// The variable of each field so far. Repeats keep their numbers.
    vars: Vec<VarId>,
    /// The repeats around the cursor.
    path: Vec<RepeatId>,
    /// What `i` means here.
    index: Option<Expr>,
}

/// `text` is what the outline was parsed from. The links are not worked out yet.
pub fn compile(outline: &Outline, text: &str) -> Parsed<Description> {
    let mut compiler = Compiler {
        outline,
        cursor: Cursor { text, at: 0 },
        model: Description {
            text: text.to_owned(),
            outline: outline.clone(),
            ..Default::default()
        },
        vars: Vec::new(),
        path: Vec::new(),
        index: None,
    };
    compiler.model.body = compiler.items(ROOT)?;
    Ok(compiler.model)
}

impl Compiler<'_> {
    fn items(&mut self, block: BlockId) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        for entry in &self.outline.blocks[block].entries {
            self.index = self.pass();
            match entry {
                Entry::Line(fields) => items.extend(self.line(fields)?),
                Entry::Repeat(repeat) => items.push(self.repeat(*repeat)?),
                Entry::Condition { test, place } => items.extend(self.condition(test, place)?),
            }
        }
        Ok(items)
    }

    /// `i` as the number of a pass through the innermost repeat.
    fn pass(&self) -> Option<Expr> {
        self.path.last().map(|&repeat| Expr::Pass(repeat))
    }

    fn repeat(&mut self, id: RepeatId) -> Parsed<Item> {
        let written = &self.outline.repeats[id];
        self.cursor.at = written.at;
        let mut repeat = Repeat { count: self.integer(&written.count)?, ..Repeat::default() };
        match &written.form {
            Form::Lines | Form::Matrix => {}
            Form::DistinctRows => repeat.distinct_tokens = Some(usize::MAX),
            Form::DistinctStarts(columns) => repeat.distinct_tokens = Some(*columns),
            Form::Edges { vertices, rules } => repeat.edges = Some(self.edges(vertices, rules)?),
        }
        self.model.repeats.push(repeat);
        self.path.iter().for_each(|&outer| self.model.repeats[outer].inner.push(id));
        self.path.push(id);
        let first_var = self.model.vars.len();
        let bodies: Vec<_> =
            written.bodies.iter().map(|&it| self.items(it)).collect::<Parsed<_>>()?;
        if bodies.len() > 1 {
            self.model.vars[first_var..].iter_mut().for_each(|var| var.is_optional = true);
            let domain = Domain::Numbers((1..=bodies.len() as i64).collect());
            let kind = self.declare(Var { name: "kind".into(), domain, ..Var::default() });
            self.model.repeats[id].kind = Some(kind);
        }
        self.model.repeats[id].bodies = bodies;
        self.path.pop();
        Ok(Item::Repeat(id))
    }

    fn edges(&mut self, vertices: &Formula, rules: &EdgeRules) -> Parsed<Edges> {
        let edges = Edges {
            vertices: self.integer(vertices)?,
            is_connected: rules.connection != Connection::Any,
            direction: rules.direction,
            reach: rules
                .reach
                .as_ref()
                .map(|it| it.try_map(|end| self.integer(end)))
                .transpose()?,
            is_ordered: rules.is_ordered,
            allows_loops: rules.allows_loops,
            allows_repeats: rules.allows_repeats,
            first_vertex: (!rules.is_zero_based).into(),
        };
        if edges.direction == Direction::Acyclic && edges.allows_loops {
            return self.cursor.fail("a `dag` has no `loops`", "n:9 m:9; graph(n, m) dag repeats");
        }
        if edges.is_directed() && edges.is_ordered && edges.reach.is_some() {
            return self
                .cursor
                .fail("directed edges cannot have both `ordered` and `reach`", REACH_EXAMPLE);
        }
        Ok(edges)
    }

    fn condition(&mut self, written: &Test, place: &Range<usize>) -> Parsed<Vec<Item>> {
        self.cursor.at = place.start;
        if !matches!(written, Test::Comparisons(Formula::Call(Function::SumOverInput, _), _)) {
            self.index = Some(Expr::Position);
        }
        let mut test = self.truth(written)?;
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
            self.index = self.pass();
            test = self.truth(written)?;
        }
        // A part that is not about each position can steer the generator better on its own.
        let parts = if for_each.is_some() { conjuncts(test) } else { vec![test] };
        let text = format!("`{}`", self.cursor.text[place.clone()].trim());
        let check = |test: Expr| {
            let for_each = for_each.filter(|_| test.parts().contains(&&Expr::Position));
            self.check(Condition { test, text: text.clone(), for_each })
        };
        Ok(parts.into_iter().map(check).collect())
    }

    fn check(&mut self, condition: Condition) -> Item {
        self.model.conditions.push(condition);
        Item::Check(self.model.conditions.len() - 1)
    }

    /// It gets the repeats around the cursor.
    fn declare(&mut self, var: Var) -> VarId {
        self.model.vars.push(Var { path: self.path.clone(), ..var });
        self.model.vars.len() - 1
    }
}

fn conjuncts(test: Expr) -> Vec<Expr> {
    match test {
        Expr::Binary(Operator::And, left, right) => {
            [*left, *right].into_iter().flat_map(conjuncts).collect()
        }
        other => vec![other],
    }
}
