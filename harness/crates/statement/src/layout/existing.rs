//! The layout of a description that the user wrote, so that constraints can fill in its bounds.

use super::{Facts, Layout, Rows};
use crate::claim::Graph;
use crate::math::term::Term;
use gavel_input::description::Description;
use gavel_input::description::outline::{Connection, Domain, Form, ROOT, RepeatId};

impl From<&Description> for Layout {
    fn from(description: &Description) -> Self {
        let mut outline = description.outline.clone();
        outline.unread.clear();
        let vars = description.vars.iter().filter(|var| var.is_printed);
        let facts = outline.fields.iter().zip(vars).map(|(field, var)| Facts {
            has_row_index: field.block != ROOT && !var.links.is_size,
            is_string: matches!(field.domain, Some(Domain::Word(_))),
            ..Facts::default()
        });
        let rows = Rows { first_index: 1, distinct_fields: None, graph: None, reach: None };
        let (facts, rows) = (facts.collect(), vec![rows; outline.repeats.len()]);
        let mut layout = Self { outline, facts, rows, ..Self::default() };
        (0..layout.rows.len()).for_each(|repeat| layout.reopen_edges(repeat));
        layout
    }
}

impl Layout {
    /// The ends get the names `u` and `v`, so that a constraint can speak of them.
    fn reopen_edges(&mut self, repeat: RepeatId) {
        let Form::Edges { vertices, rules } = self.outline.repeats[repeat].form.clone() else {
            return;
        };
        let Some([from, to]) = self.ends(repeat) else { return };
        self.outline.repeats[repeat].form = Form::Lines;
        for (end, name) in [(from, "u"), (to, "v")] {
            let field = &mut self.outline.fields[end];
            (field.name, field.domain) = (name.into(), None);
        }
        let first = i64::from(!rules.is_zero_based);
        self.facts[from].values.low.stated.push(Term::number(first));
        let last = &mut self.facts[to].values;
        last.high.stated.push(Term::from(&vertices).plus(first - 1));
        last.low.stated.extend(rules.is_ordered.then(|| Term::Field(from, Vec::new())));
        self.rows[repeat].reach = rules.reach;
        let has_tree_size = self.count(repeat) == Term::from(&vertices).plus(-1);
        self.rows[repeat].graph = Some(Graph {
            connection: match rules.connection {
                Connection::Connected if has_tree_size => Connection::Tree,
                other => other,
            },
            direction: rules.direction,
            has_no_loops: !rules.allows_loops,
            has_no_repeats: !rules.allows_repeats,
        });
    }
}
