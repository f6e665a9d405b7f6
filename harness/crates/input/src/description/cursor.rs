//! A place in a description's text, and the errors that point to one.

use gavel_text as text;
use std::fmt;

pub const FIRST_EXAMPLE: &str = "n:1..2e5; a[n]:1..1e9";
pub const RANGE_EXAMPLE: &str = "n:2e5 k:0..min(n-1, 10)";
pub const WORD_EXAMPLE: &str = "s:[a-z]{1..100}";
pub const CONDITION_EXAMPLE: &str = "if a[1] != a[n]";
pub const REACH_EXAMPLE: &str = "n:2..2e5 m:2e5; graph(n, m) directed reach(1, n)";
pub const COUNT_EXAMPLE: &str = "if count(s, 'S') == 1";

pub type Parsed<T> = Result<T, SyntaxError>;

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    line: String,
    /// In characters of `line`.
    column: usize,
    example: &'static str,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// A line break is no blank, since it ends a line of the input.
    pub fn skip_blanks(&mut self) {
        self.take_while(|it| it.is_whitespace() && it != '\n');
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|it| !is_wanted(it)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn take_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|it| self.at += it.len_utf8())
    }

    /// With no blank before it.
    pub fn take_adjacent(&mut self, symbol: &str) -> bool {
        let is_there = self.rest().starts_with(symbol);
        self.at += if is_there { symbol.len() } else { 0 };
        is_there
    }

    /// The cursor stays where it is if something else comes next.
    pub fn take(&mut self, symbol: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_blanks();
        let is_there = ahead.take_adjacent(symbol);
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub fn sees(&self, symbol: &str) -> bool {
        { *self }.take(symbol)
    }

    /// A word of the notation. The same word is a name where bounds or a length follow it.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let is_there = ahead.take(keyword)
            && !ahead.rest().starts_with(|it| is_in_name(it) || ":[".contains(it));
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub fn take_name(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let starts_name = self.rest().starts_with(|it: char| it.is_alphabetic() || it == '_');
        starts_name.then(|| self.take_while(is_in_name))
    }

    pub fn is_at_line_end(&self) -> bool {
        ["\n", ";", "|", ")"].iter().any(|end| self.sees(end)) || self.rest().trim().is_empty()
    }

    pub fn expect(&mut self, symbol: &str, example: &'static str) -> Parsed<()> {
        if self.take(symbol) {
            Ok(())
        } else {
            self.fail(format!("`{symbol}` is missing here"), example)
        }
    }

    pub fn fail<T>(&self, message: impl Into<String>, example: &'static str) -> Parsed<T> {
        const SHOWN_AROUND: usize = 36;
        let mut here = *self;
        here.skip_blanks();
        let start = self.text[..here.at].rfind('\n').map_or(0, |end| end + 1);
        let start =
            start.max(text::boundary(self.text.as_bytes(), here.at.saturating_sub(SHOWN_AROUND)));
        let before = text::escape(&self.text[start..here.at]);
        let after = text::clip(here.rest().lines().next().unwrap_or_default(), SHOWN_AROUND);
        let column = before.chars().count();
        Err(SyntaxError { message: message.into(), line: before + &after, column, example })
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, example } = self;
        write!(f, "{message}\n  {line}\n  {:column$}^\nfor example: {example}", "")
    }
}

impl std::error::Error for SyntaxError {}
