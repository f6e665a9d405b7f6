//! Reads the fields of one line, such as `a[n]:1..1e9 distinct`.

use super::{Parser, refuse_near_keyword};
use crate::description::cursor::{FIRST_EXAMPLE, Parsed, WORD_EXAMPLE};
use crate::description::model::MAX_DECIMALS;
use crate::description::outline::{
    Alphabet, Domain, Entry, Field, FieldId, Form, Formula, Length, Modifier, Name, ROOT, WordPart,
};

const SET_EXAMPLE: &str = "x:{-1, 1} op:{add, remove}";

impl Parser<'_> {
    pub(super) fn line(&mut self) -> Parsed<()> {
        let start = self.cursor;
        if let Some(name) = self.cursor.take_name()
            && self.cursor.take_adjacent("[")
        {
            let count = self.sum()?;
            if self.cursor.take("]") && self.cursor.sees("[") {
                return self.matrix(name, count, start.at);
            }
        }
        self.cursor = start;
        self.fields(Vec::new())
    }

    fn matrix(&mut self, name: &str, rows: Formula, at: usize) -> Parsed<()> {
        let repeat = self.repeat(rows, at);
        self.outline.repeats[repeat].form = Form::Matrix;
        self.body(repeat, |parser| {
            let row = parser.field(name, at)?;
            parser.add(Entry::Line(vec![row]));
            Ok(())
        })
    }

    /// Adds a line that starts with these.
    pub(super) fn fields(&mut self, mut fields: Vec<FieldId>) -> Parsed<()> {
        while !self.cursor.is_at_line_end() {
            self.operands = 0;
            self.cursor.skip_blanks();
            let at = self.cursor.at;
            fields.push(match self.cursor.take_name() {
                Some(name) => self.field(name, at)?,
                None => self.literal()?,
            });
        }
        self.add(Entry::Line(fields));
        Ok(())
    }

    fn literal(&mut self) -> Parsed<FieldId> {
        let start = self.cursor;
        let name = if self.cursor.take("'") {
            self.quoted_symbol()?
        } else {
            let token = self.cursor.take_while(|it| !it.is_whitespace() && !";|)".contains(it));
            match token.parse::<i64>() {
                Ok(number) => number.to_string(),
                Err(_) => return start.fail("a name is missing here", FIRST_EXAMPLE),
            }
        };
        let (block, domain) = (self.block, Some(Domain::Literal));
        Ok(self.outline.add_field(Field { name, block, domain, at: start.at, ..Field::default() }))
    }

    /// The opening quote has been read.
    pub(super) fn quoted_symbol(&mut self) -> Parsed<String> {
        let label = self.cursor.take_while(|it| it != '\'' && !it.is_whitespace());
        if label.is_empty() || !self.cursor.take_adjacent("'") {
            return self
                .cursor
                .fail("a word in quotes has no blanks, and ends with `'`", "'?' x:9");
        }
        Ok(label.to_owned())
    }

    fn field(&mut self, name: &str, at: usize) -> Parsed<FieldId> {
        let is_twin = |other: &Name| {
            matches!(*other, Name::Field(id) if self.outline.fields[id].name == name
                && self.outline.is_inside(self.block, self.outline.fields[id].block))
        };
        if self.visible.iter().any(is_twin) {
            return self.cursor.to(at).fail(format!("there is a `{name}` already"), "x1:9 x2:9");
        }
        let mut field = Field { name: name.to_owned(), block: self.block, at, ..Field::default() };
        self.has_index = self.block != ROOT;
        if self.cursor.take_adjacent("[") {
            field.length = Some(self.sum()?);
            self.cursor.expect("]", FIRST_EXAMPLE)?;
            self.has_index = true;
        }
        if self.cursor.take(":") {
            field.domain = Some(self.domain()?);
        }
        if field.length.is_none() && field.domain.is_none() {
            refuse_near_keyword(name, self.cursor.to(at))?;
        }
        self.modifiers(&mut field)?;
        let id = self.outline.add_field(field);
        self.visible.push(Name::Field(id));
        Ok(id)
    }

    fn modifiers(&mut self, field: &mut Field) -> Parsed<()> {
        loop {
            let is_next = |(word, _): &(&str, _)| self.cursor.take_keyword(word);
            if let Some((_, modifier)) = Modifier::WORDS.into_iter().find(is_next) {
                field.modifiers.push(modifier);
                continue;
            }
            let argument = if self.cursor.take("first(") {
                &mut field.first_letters
            } else if self.cursor.take("border(") {
                &mut field.border
            } else if self.cursor.take("max-copies(") {
                &mut field.most_copies
            } else {
                return Ok(());
            };
            *argument = Some(self.sum()?);
            self.cursor.expect(")", "k:26; s:[a-z]{9} first(k)")?;
        }
    }

    fn domain(&mut self) -> Parsed<Domain> {
        if self.cursor.sees("[") {
            return self.word();
        }
        if self.cursor.take("{") {
            return self.set();
        }
        let start = self.cursor;
        let (low, high) = self.ends()?;
        let mut decimals = None;
        if self.cursor.take_keyword("decimals") {
            self.cursor.skip_blanks();
            let Ok(digits @ 0..=MAX_DECIMALS) = self.cursor.take_while(char::is_numeric).parse()
            else {
                return start.fail(
                    format!("`decimals` takes a number up to {MAX_DECIMALS}"),
                    "x:0..1 decimals 6",
                );
            };
            decimals = Some(digits);
        }
        Ok(Domain::Range { low, high, decimals, at: start.at })
    }

    /// `low..high`, or else `high` alone.
    fn ends(&mut self) -> Parsed<(Option<Formula>, Formula)> {
        let first = self.sum()?;
        if !self.cursor.take("..") {
            return Ok((None, first));
        }
        self.cursor.take_adjacent("=");
        Ok((Some(first), self.sum()?))
    }

    fn set(&mut self) -> Parsed<Domain> {
        let mut values = Vec::new();
        while values.is_empty() || self.cursor.take(",") {
            self.cursor.skip_blanks();
            let value = self.cursor.take_while(|it| !it.is_whitespace() && !",}".contains(it));
            match value.trim_matches('\'') {
                "" => return self.cursor.fail("a number or a word is missing here", SET_EXAMPLE),
                value => values.push(value.to_owned()),
            }
        }
        self.cursor.expect("}", SET_EXAMPLE)?;
        Ok(Domain::Set(values))
    }

    fn word(&mut self) -> Parsed<Domain> {
        self.cursor.skip_blanks();
        let mut parts = Vec::new();
        while self.cursor.take_adjacent("[") {
            let alphabet = self.alphabet()?;
            let mut length = Length::One;
            if self.cursor.take_adjacent("{") {
                length = match self.ends()? {
                    (Some(low), high) => Length::Between(low, high),
                    (None, exact) => Length::Exactly(exact),
                };
                self.cursor.expect("}", WORD_EXAMPLE)?;
            } else if parts.is_empty() && !self.cursor.rest().starts_with('[') {
                return Ok(Domain::Character(alphabet));
            }
            parts.push(WordPart { alphabet, length });
        }
        Ok(Domain::Word(parts))
    }

    /// The opening bracket has been read. `\` takes the next character as it is.
    fn alphabet(&mut self) -> Parsed<Alphabet> {
        let mut runs = Vec::new();
        while runs.is_empty() || !self.cursor.take_adjacent("]") {
            let start = self.cursor;
            let first = self.letter()?;
            let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.take_adjacent("-");
            let last = if is_range { self.letter()? } else { first };
            if last < first {
                return start.fail("this range of characters is empty", "s:[a-z]{9} t:[+*\\-]{9}");
            }
            runs.push(first..=last);
        }
        Ok(Alphabet(runs))
    }

    fn letter(&mut self) -> Parsed<char> {
        let start = self.cursor;
        let is_escaped = self.cursor.take_adjacent("\\");
        match self.cursor.take_char() {
            Some(letter) if letter.is_ascii_graphic() && (is_escaped || letter != ']') => {
                Ok(letter)
            }
            _ => start.fail(
                "a string takes ASCII characters without blanks, and its list ends with `]`",
                WORD_EXAMPLE,
            ),
        }
    }
}
