//! The parts of a sentence: words, formulas, symbols, marks, and what stands in brackets.

use super::vocabulary::SYMBOL_NAMES;
use crate::math::formula::RELATION_SIGNS;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// In lower case, unless it is all in capitals.
    Word(String),
    Math(String),
    /// What stands in quotes. It may be a whole line, such as `1 l r`.
    Symbol(String),
    /// One of `, : ; —`.
    Mark(char),
    Aside(Vec<Piece>),
}

pub struct Sentence {
    pub pieces: Vec<Piece>,
    pub starts_paragraph: bool,
}

/// Pieces as a text.
pub struct Written<'a>(pub &'a [Piece]);

impl Piece {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// `words` are separated by blanks.
    pub fn is(&self, words: &str) -> bool {
        self.word().is_some_and(|word| words.split(' ').any(|it| it == word))
    }

    pub fn is_plural(&self) -> bool {
        self.word().is_some_and(|it| it.ends_with('s'))
    }

    /// A word without its last `s`.
    pub fn singular(&self) -> Option<&str> {
        self.word().map(|it| it.strip_suffix('s').unwrap_or(it))
    }

    pub fn is_mark(&self, marks: &str) -> bool {
        matches!(self, Self::Mark(mark) if marks.contains(*mark))
    }

    /// A formula without a relation.
    pub fn term(&self) -> Option<&str> {
        if let Self::Math(text) = self {
            Some(text.as_str()).filter(|_| !self.is_relation())
        } else {
            None
        }
    }

    pub fn is_relation(&self) -> bool {
        matches!(self, Self::Math(text) if text.contains(RELATION_SIGNS))
    }

    pub fn symbol(&self) -> Option<&str> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    /// The `*` of the word "asterisk".
    pub fn named_symbol(&self) -> Option<&'static str> {
        SYMBOL_NAMES.iter().find(|(names, _)| self.is(names)).map(|(_, symbol)| *symbol)
    }

    pub fn aside(&self) -> Option<&[Self]> {
        if let Self::Aside(inside) = self { Some(inside) } else { None }
    }
}

pub fn has(pieces: &[Piece], words: &str) -> bool {
    pieces.iter().any(|it| it.is(words))
}

pub fn words(text: &str) -> Vec<Piece> {
    text.split_whitespace().map(|it| Piece::Word(it.to_owned())).collect()
}

pub fn without(pieces: &[Piece], words: &str) -> Vec<Piece> {
    pieces.iter().filter(|it| !it.is(words)).cloned().collect()
}

/// Each of them, and all that its asides hold.
pub fn flattened(pieces: &[Piece]) -> Vec<&Piece> {
    pieces.iter().flat_map(|it| it.aside().map_or(vec![it], flattened)).collect()
}

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, piece)| {
            f.write_str(if at == 0 || piece.is_mark(",:;") { "" } else { " " })?;
            match piece {
                Piece::Word(text) | Piece::Math(text) => f.write_str(text),
                Piece::Symbol(symbol) => write!(f, "`{symbol}`"),
                Piece::Mark(mark) => write!(f, "{mark}"),
                Piece::Aside(inside) => write!(f, "({})", Written(inside)),
            }
        })
    }
}
