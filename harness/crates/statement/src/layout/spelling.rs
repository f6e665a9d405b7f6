//! Turns a term into a formula of the notation, as it must be written in one block.

use super::{Layout, Rows};
use crate::math::term::{Function, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::model::Operator;
use gavel_input::description::outline::{self, BlockId, FieldId, Formula, Name, RepeatId};

const OUT_OF_REACH: Reason = Reason::NoNotation("a relation between those places of the input");

impl Layout {
    /// The formula for a count or a length, as the statement's format gives it.
    pub fn size(&mut self, size: &Term, block: BlockId) -> Read<Formula> {
        let size = self.resolve_size(size, block)?;
        for part in size.parts() {
            if let Term::Call(Function::Bars, inside) = part
                && let Some(string) = inside[0].whole_field()
            {
                self.facts[string].is_string = true;
            }
        }
        self.spell(&size, block)
    }

    pub fn add_repeat(&mut self, parent: BlockId, count: Formula, first_index: i64) -> RepeatId {
        self.rows.push(Rows { first_index, distinct_fields: None, graph: None, reach: None });
        self.outline.add_repeat(parent, count)
    }

    pub fn spell(&self, term: &Term, block: BlockId) -> Read<Formula> {
        let negated = |it: Formula| Formula::Negated(Box::new(it));
        Ok(match term {
            Term::Number(digits) => match digits.strip_prefix('-') {
                Some(digits) => negated(Formula::Number(digits.to_owned())),
                None => Formula::Number(digits.clone()),
            },
            Term::Symbol(symbol) => Formula::Symbol(symbol.clone()),
            Term::Name(..) => Formula::Index,
            Term::Field(field, indices) => self.spell_field(*field, indices, block)?,
            Term::Binary(Operator::Subtract, zero, right) if zero.integer() == Some(0) => {
                negated(self.spell(right, block)?)
            }
            Term::Binary(operator, left, right) => {
                self.spell(left, block)?.with(*operator, self.spell(right, block)?)
            }
            Term::Call(function, arguments) => self.spell_call(*function, arguments, block)?,
            Term::Dots => return Err(Reason::NoNotation("these dots")),
        })
    }

    fn spell_field(&self, id: FieldId, indices: &[Term], block: BlockId) -> Read<Formula> {
        let (home, facts) = (self.field(id).block, &self.facts[id]);
        let row_start = facts.has_row_index.then(|| self.first_row(home));
        let starts = row_start.into_iter().chain([facts.first_index.unwrap_or(1), 1]);
        let mut indices = Vec::from_iter(indices.iter().zip(starts));
        let is_in_its_row = self.outline.is_inside(block, home);
        if is_in_its_row && facts.has_row_index && !indices.is_empty() {
            let row = indices.remove(0).0.letter().ok_or(OUT_OF_REACH)?;
            require(indices.iter().all(|(index, _)| index.letter() != Some(row)), OUT_OF_REACH)?;
        }
        let is_next_to_its_rows = facts.has_row_index
            && !self.outline.is_kind(home)
            && self.outline.parent(home).is_some_and(|it| self.outline.is_inside(block, it));
        let has_one_letter = indices.windows(2).all(|pair| {
            pair[0].0.letter().zip(pair[1].0.letter()).is_none_or(|(one, other)| one == other)
        });
        require(has_one_letter && (is_in_its_row || is_next_to_its_rows), OUT_OF_REACH)?;
        let position = |(index, start): (&Term, i64)| {
            let is_any = index.parts().iter().any(|it| it.letter().is_some());
            let position = index.clone().plus(if is_any { 0 } else { 1 - start });
            require(position.integer().is_none_or(|it| it > 0), OUT_OF_REACH)?;
            self.spell(&position, block)
        };
        Ok(Formula::named(Name::Field(id), indices.into_iter().map(position).collect::<Read<_>>()?))
    }

    fn spell_call(&self, function: Function, arguments: &[Term], block: BlockId) -> Read<Formula> {
        let of_all = |function| {
            let is_of_list = function != outline::Function::Abs && arguments.len() == 1;
            require(!is_of_list, Reason::NoNotation("this function of a whole list"))?;
            let all = arguments.iter().map(|it| self.spell(it, block));
            Ok(Formula::Call(function, all.collect::<Read<_>>()?))
        };
        let word = arguments.first().and_then(Term::whole_field).filter(|&it| self.is_word(it));
        match (function, word) {
            (Function::Min, _) => of_all(outline::Function::Min),
            (Function::Max, _) => of_all(outline::Function::Max),
            (Function::Gcd, _) => of_all(outline::Function::Gcd),
            (Function::Bars, None) => of_all(outline::Function::Abs),
            (Function::Bars, Some(word)) => {
                require(self.outline.is_inside(block, self.field(word).block), OUT_OF_REACH)?;
                Ok(Formula::Call(outline::Function::Len, vec![whole(word)]))
            }
            (Function::Sum, _) => {
                let summed = self.spell_summed(&arguments[0], block)?;
                Ok(Formula::Call(outline::Function::Sum, vec![summed]))
            }
            (Function::Count | Function::CountInEach, _) => {
                self.spell_count(function, arguments, block)
            }
            (Function::List, _) => Err(Reason::NoNotation("a tuple in this place")),
        }
    }

    /// A sum stands outside the rows that it adds up.
    fn spell_summed(&self, term: &Term, block: BlockId) -> Read<Formula> {
        let id = term.last_field().ok_or(OUT_OF_REACH)?;
        let home = self.field(id).block;
        if self.is_list(id) && !self.facts[id].is_joined && term.whole_field().is_some() {
            return require(self.outline.is_inside(home, block), OUT_OF_REACH).map(|()| whole(id));
        }
        require(!self.outline.is_inside(block, home), OUT_OF_REACH)?;
        self.spell(term, home)
    }

    fn spell_count(&self, function: Function, arguments: &[Term], block: BlockId) -> Read<Formula> {
        let [list, symbol] = arguments else { return Err(Reason::Wording) };
        let id = list.whole_field().ok_or(OUT_OF_REACH)?;
        let symbol = match symbol {
            Term::Symbol(number) if !self.is_word(id) && number.parse::<i64>().is_ok() => {
                self.spell(&Term::number(number), block)?
            }
            other => self.spell(other, block)?,
        };
        let is_in_one_row =
            self.facts[id].has_row_index && self.outline.is_inside(block, self.field(id).block);
        let is_grid = self.facts[id].has_row_index && (self.is_word(id) || self.is_list(id));
        require(is_in_one_row == (is_grid && function == Function::CountInEach), OUT_OF_REACH)?;
        Ok(Formula::Call(outline::Function::Count, vec![whole(id), symbol]))
    }
}

pub fn whole(field: FieldId) -> Formula {
    Formula::named(Name::Field(field), Vec::new())
}
