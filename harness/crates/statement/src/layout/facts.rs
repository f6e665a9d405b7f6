//! Notes what is said of one field or one repeat, other than its bounds.

use super::Layout;
use super::conditions::says_ends_differ;
use crate::claim::{Choice, Graph};
use crate::math::term::{Chain, Function, Relation, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::{Connection, FieldId, Modifier, Reach, RepeatId};

pub const OF_SOME_VALUES: Reason = Reason::NoNotation("this of only some values");

impl Layout {
    pub(super) fn choose(&mut self, term: &Term, choices: Vec<Choice>) -> Read {
        if let Some(id) = term.whole_field() {
            let own = &mut self.facts[id].choices;
            if own.is_empty()
                || Choice::are_among(&choices, own) && !Choice::are_among(own, &choices)
            {
                *own = choices;
            } else {
                require(
                    Choice::are_among(own, &choices),
                    Reason::NoNotation("a second list of possible values"),
                )?;
            }
            return Ok(());
        }
        let is_letter = term.field().is_some_and(|id| self.is_word(id));
        let value = |choice: &Choice| match choice.value().ok_or(OF_SOME_VALUES)? {
            number if !is_letter && number.parse::<i64>().is_ok() => Ok(Term::number(number)),
            symbol => Ok(Term::Symbol(symbol.to_owned())),
        };
        let values = Term::Call(Function::List, choices.iter().map(value).collect::<Read<_>>()?);
        self.add_implication(&[], &[vec![Chain::pair(term.clone(), Relation::Among, values)]])
    }

    pub(super) fn modify(&mut self, term: &Term, modifier: Modifier) -> Read {
        if let (Term::Call(Function::List, columns), Modifier::Distinct) = (term, modifier) {
            return self.make_rows_distinct(columns);
        }
        let id = term.whole_field().ok_or(OF_SOME_VALUES)?;
        let (facts, rank) = (&self.facts[id], self.rank(id));
        let is_letter =
            term.indices().len() > rank || facts.is_joined || facts.is_string && rank == 0;
        require(!is_letter, Reason::NoNotation("this of the letters of a string"))?;
        require(rank > 0 || modifier.is_property(), Reason::NoNotation("this of a single value"))?;
        let modifiers = &mut self.outline.fields[id].modifiers;
        modifiers.extend((!modifiers.contains(&modifier)).then_some(modifier));
        Ok(())
    }

    fn make_rows_distinct(&mut self, columns: &[Term]) -> Read {
        const NO_START: Reason =
            Reason::NoNotation("distinct tuples that are not the start of a repeated line");
        let fields: Option<Vec<FieldId>> = columns.iter().map(Term::whole_field).collect();
        let mut fields = fields.ok_or(OF_SOME_VALUES)?;
        fields.sort_unstable();
        let block = self.field(fields[0]).block;
        require(self.outline.first_line(block).starts_with(&fields), NO_START)?;
        let repeat = self.outline.blocks[block].repeat.ok_or(NO_START)?;
        self.rows[repeat].distinct_fields = Some(fields.len());
        Ok(())
    }

    /// Only where one repeat can hold the points. A third column is a coordinate if it is called `z`.
    pub(super) fn make_points_distinct(&mut self) -> Read {
        let no_points = || Err(Reason::UnknownName("the points".into()));
        let [repeat] = Vec::from_iter(self.repeats_of_pairs())[..] else { return no_points() };
        let body = self.outline.repeats[repeat].bodies[0];
        // Edges must also differ when one is turned round.
        if self
            .ends(repeat)
            .is_some_and(|ends| self.conditions(body).any(|it| says_ends_differ(it, ends)))
        {
            return self.enter_graph(Graph::NO_REPEATS);
        }
        let columns = self.outline.first_line(body);
        self.rows[repeat].distinct_fields = Some(match columns {
            [_, _, third] if self.field(*third).name.eq_ignore_ascii_case("z") => 3,
            [_, _] | [_, _, _] => 2,
            _ => return no_points(),
        });
        Ok(())
    }

    fn repeats_of_pairs(&self) -> impl Iterator<Item = RepeatId> {
        (0..self.rows.len()).filter(|&it| self.ends(it).is_some())
    }

    pub(super) fn enter_graph(&mut self, said: Graph) -> Read {
        let edges = match said.connection {
            Connection::Tree => {
                let has_tree_size = |&repeat: &RepeatId| self.count(repeat).linear().1 == -1;
                Vec::from_iter(self.repeats_of_pairs().filter(has_tree_size))
            }
            _ => Vec::from_iter(self.likeliest_edges()),
        };
        require(!edges.is_empty(), Reason::UnknownName("the edges".into()))?;
        for repeat in edges {
            let graph = self.rows[repeat].graph.get_or_insert_default();
            *graph = graph.and(said);
        }
        Ok(())
    }

    pub(super) fn enter_reach(&mut self, reach: &Reach<Term>) -> Read {
        let repeat =
            self.likeliest_edges().ok_or_else(|| Reason::UnknownName("the edges".into()))?;
        let (body, parent) =
            (self.outline.repeats[repeat].bodies[0], self.outline.repeats[repeat].parent);
        let vertex = |term: &Term| {
            let is_known = term.last_field() < self.outline.first_line(body).first().copied();
            require(is_known, Reason::NoNotation("a vertex that comes after the edges"))?;
            self.spell(term, parent)
        };
        let reach = reach.try_map(vertex)?;
        let rows = &mut self.rows[repeat];
        rows.graph.get_or_insert_default();
        require(rows.reach.replace(reach).is_none(), Reason::NoNotation("two promises of a path"))
    }

    /// Where there are several, the edges are those whose ends have a name for a bound.
    fn likeliest_edges(&self) -> Option<RepeatId> {
        let names_vertices = |&repeat: &RepeatId| {
            let ends = self.ends(repeat).into_iter().flatten();
            ends.flat_map(|end| &self.facts[end].values.high.stated)
                .any(|it| it.last_field().is_some())
        };
        self.repeats_of_pairs().find(names_vertices).or(self.repeats_of_pairs().next())
    }
}
