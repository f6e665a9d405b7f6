//! The layout of a description that the user wrote, so that constraints can fill in its bounds.

use super::layout::{BlockId, Entry, Field, FieldId, Graph, Layout, ROOT};
use super::term::{Function, Term};
use gavel_input::description::Description;
use gavel_input::description::model::{Domain, Edges, Expr, Item, Operator, Repeat, VarId};
use std::collections::HashMap;

struct Copier<'a> {
    description: &'a Description,
    layout: Layout,
    fields: HashMap<VarId, FieldId>,
}

/// `None` if it has a size that no statement would have.
pub fn layout(description: &Description) -> Option<Layout> {
    let mut copier = Copier { description, layout: Layout::default(), fields: HashMap::new() };
    copier.items(&description.body, ROOT)?;
    Some(copier.layout)
}

impl Copier<'_> {
    fn items(&mut self, items: &[Item], block: BlockId) -> Option<()> {
        for item in items {
            match item {
                Item::Line(vars) => {
                    let fields =
                        vars.iter().map(|&var| self.field(var, block)).collect::<Option<_>>()?;
                    self.layout.blocks[block].entries.push(Entry::Line(fields));
                }
                Item::Repeat(repeat) => self.repeat(&self.description.repeats[*repeat], block)?,
                Item::Check(condition) => {
                    let written = self.description.conditions[*condition].text.strip_suffix('`');
                    let conditions = &mut self.layout.blocks[block].conditions;
                    conditions.extend(written.map(|it| it[1..].to_owned()));
                    conditions.dedup();
                }
            }
        }
        Some(())
    }

    fn field(&mut self, id: VarId, block: BlockId) -> Option<FieldId> {
        let var = &self.description.vars[id];
        let written = &self.description.text[var.place.clone()];
        let is_open = matches!(var.domain, Domain::Unknown | Domain::Vertex);
        let is_second_end =
            id > 0 && matches!(self.description.vars[id - 1].domain, Domain::Vertex);
        let modifiers =
            ["distinct", "sorted", "increasing", "reversed", "decreasing", "even", "odd", "prime"];
        let field = self.layout.add_field(Field {
            name: match var.domain {
                Domain::Vertex => if is_second_end { "v" } else { "u" }.into(),
                _ => var.name.clone(),
            },
            block,
            text: (!is_open).then(|| written.to_owned()),
            has_row_index: block != ROOT && !var.links.is_size,
            length: var.length.as_ref().map_or(Some(None), |it| self.term(it).map(Some))?,
            first_index: 1,
            is_string: var.is_word(),
            modifiers: modifiers
                .into_iter()
                .filter(|it| written.split(' ').skip(1).any(|word| word == *it))
                .collect(),
            ..Field::default()
        });
        self.fields.insert(id, field);
        Some(field)
    }

    fn repeat(&mut self, repeat: &Repeat, parent: BlockId) -> Option<()> {
        let id = self.layout.add_repeat(parent, self.term(&repeat.count)?, 1);
        for items in &repeat.bodies {
            let body = self.layout.add_body(id);
            self.items(items, body)?;
        }
        let width = self.layout.first_line(self.layout.repeats[id].bodies[0]).len();
        self.layout.repeats[id].distinct_fields =
            repeat.distinct_tokens.map(|count| count.min(width));
        repeat.edges.iter().try_for_each(|edges| {
            self.edges(edges, id, repeat.count == edges.vertices.clone().plus(-1))
        })
    }

    fn edges(&mut self, edges: &Edges, id: usize, has_tree_size: bool) -> Option<()> {
        let ([from, to], last) =
            (self.layout.ends(id)?, self.term(&edges.vertices)?.plus(edges.first_vertex - 1));
        self.layout.fields[from].values.lows.push(Term::number(edges.first_vertex));
        self.layout.fields[to].values.highs.push(last);
        self.layout.fields[to]
            .values
            .lows
            .extend(edges.is_ordered.then(|| Term::Field(from, Vec::new())));
        self.layout.repeats[id].graph = Some(Graph {
            is_tree: edges.is_connected && has_tree_size,
            is_connected: edges.is_connected,
            has_no_loops: !edges.allows_loops,
            has_no_repeats: !edges.allows_repeats,
        });
        Some(())
    }

    fn term(&self, expr: &Expr) -> Option<Term> {
        Some(match expr {
            Expr::Number(value) => Term::number(value),
            Expr::Pass(_) => Term::index("i"),
            Expr::Value(reference) => Term::Field(*self.fields.get(&reference.var)?, Vec::new()),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.term(left)?, self.term(right)?);
                match (operator, right.integer()) {
                    (Operator::Add, Some(step)) => left.plus(step),
                    (Operator::Add, _) => left.with('+', right),
                    (Operator::Subtract, _) => left.with('-', right),
                    (Operator::Multiply, _) => left.with('*', right),
                    (Operator::Divide, _) => left.with('/', right),
                    (Operator::Power, _) => left.with('^', right),
                    (Operator::Min, _) => Term::Call(Function::Min, vec![left, right]),
                    (Operator::Max, _) => Term::Call(Function::Max, vec![left, right]),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}
