//! Writes a term in the notation, as it must be written in one block.

use super::claims::{field_of, whole_field};
use super::layout::{BlockId, FieldId, Layout};
use super::term::{Function, Term};

fn strength(term: &Term) -> u8 {
    match term {
        Term::Binary('-', zero, _) if zero.integer() == Some(0) => 1,
        Term::Binary('+' | '-', ..) => 1,
        Term::Number(digits) if digits.starts_with('-') => 1,
        Term::Binary('^', ..) => 3,
        Term::Binary(..) => 2,
        _ => 4,
    }
}

impl Layout {
    /// `None` if that block cannot name it.
    pub fn spell(&self, term: &Term, block: BlockId) -> Option<String> {
        let operand = |term: &Term, least: u8| {
            self.spell(term, block)
                .map(|text| if strength(term) < least { format!("({text})") } else { text })
        };
        Some(match term {
            Term::Number(digits) => digits.clone(),
            Term::Symbol(symbol) => format!("'{symbol}'"),
            Term::Name(..) => "i".into(),
            Term::Field(field, indices) => self.spell_field(*field, indices, block)?,
            Term::Binary('-', zero, right) if zero.integer() == Some(0) => {
                format!("-{}", operand(right, 2)?)
            }
            Term::Binary(sign, left, right) => {
                let own = strength(term);
                format!(
                    "{}{sign}{}",
                    operand(left, own + u8::from(*sign == '^'))?,
                    operand(right, own + 1)?
                )
            }
            Term::Call(function, arguments) => self.spell_call(*function, arguments, block)?,
            Term::Dots => return None,
        })
    }

    fn spell_field(&self, id: FieldId, indices: &[Term], block: BlockId) -> Option<String> {
        let field = &self.fields[id];
        let row_start = self.repeat_of(field.block).map_or(1, |repeat| repeat.first_index);
        let starts =
            field.has_row_index.then_some(row_start).into_iter().chain([field.first_index, 1]);
        let mut indices = Vec::from_iter(indices.iter().zip(starts));
        let is_in_its_row = self.is_inside(block, field.block);
        if is_in_its_row && field.has_row_index && !indices.is_empty() {
            let row = indices.remove(0).0.letter()?;
            indices.iter().all(|(index, _)| index.letter() != Some(row)).then_some(())?;
        }
        let is_next_to_its_rows = field.has_row_index
            && self.parent(field.block).is_some_and(|it| self.is_inside(block, it));
        let has_one_letter = indices.windows(2).all(|pair| {
            pair[0].0.letter().zip(pair[1].0.letter()).is_none_or(|(one, other)| one == other)
        });
        (has_one_letter && (is_in_its_row || is_next_to_its_rows && !self.is_kind(field.block)))
            .then_some(())?;
        let position = |(index, start): (&Term, i64)| {
            let is_any = index.parts().iter().any(|it| it.letter().is_some());
            let position = index.clone().plus(if is_any { 0 } else { 1 - start });
            position
                .integer()
                .is_none_or(|it| it > 0)
                .then(|| self.spell(&position, block))?
                .map(|it| format!("[{it}]"))
        };
        Some(format!(
            "{}{}",
            field.name,
            indices.into_iter().map(position).collect::<Option<String>>()?
        ))
    }

    fn spell_call(&self, function: Function, arguments: &[Term], block: BlockId) -> Option<String> {
        let all = || {
            Some(
                arguments
                    .iter()
                    .map(|it| self.spell(it, block))
                    .collect::<Option<Vec<_>>>()?
                    .join(", "),
            )
        };
        let word = arguments
            .first()
            .and_then(whole_field)
            .map(|it| &self.fields[it])
            .filter(|it| it.is_word());
        Some(match (function, word) {
            (Function::Min, _) => format!("min({})", all()?),
            (Function::Max, _) => format!("max({})", all()?),
            (Function::Gcd, _) => format!("gcd({})", all()?),
            (Function::Bars, Some(word)) => {
                self.is_inside(block, word.block).then(|| format!("len({})", word.name))?
            }
            (Function::Bars, None) => format!("abs({})", all()?),
            (Function::Sum, _) => format!("sum({})", self.spell_summed(&arguments[0], block)?),
            (Function::Count, _) => {
                let field = &self.fields[whole_field(&arguments[0])?];
                let symbol = match &arguments[1] {
                    Term::Symbol(number) if !field.is_word() && number.parse::<i64>().is_ok() => {
                        number.clone()
                    }
                    other => self.spell(other, block)?,
                };
                let is_of_all_rows = field.has_row_index && self.is_inside(block, field.block);
                (!is_of_all_rows).then(|| format!("count({}, {symbol})", field.name))?
            }
            (Function::List, _) => return None,
        })
    }

    /// A sum stands outside the rows that it adds up.
    fn spell_summed(&self, term: &Term, block: BlockId) -> Option<String> {
        let inner = &self.fields[term.parts().into_iter().filter_map(field_of).max()?];
        if inner.length.is_some() && !inner.is_joined && whole_field(term).is_some() {
            return self.is_inside(inner.block, block).then(|| inner.name.clone());
        }
        (!self.is_inside(block, inner.block)).then(|| self.spell(term, inner.block))?
    }
}
