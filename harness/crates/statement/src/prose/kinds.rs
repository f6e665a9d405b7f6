//! Finds the kinds of a row: as formats such as `1 l r`, or after words such as "if `t = 1`".

use super::pattern::occurs;
use super::pieces::{Piece, Sentence, has};
use crate::columns::{self, Column};

const MOST_WORDS_BEFORE_TYPE: usize = 8;

/// One format, and the words after it.
pub struct Format<'a> {
    pub columns: Vec<Column>,
    pub tail: &'a [Piece],
}

/// The start of a sentence that holds only for some values of a number.
pub struct Case<'a> {
    pub labels: Vec<String>,
    pub rest: &'a [Piece],
}

/// Those in a sentence such as `"1 l r" (1 ≤ l ≤ r ≤ n)`, or "either `1 x` or `2 y`".
pub fn formats(sentence: &Sentence) -> Vec<Format<'_>> {
    let pieces = &sentence.pieces;
    let tokens = Vec::from_iter(pieces.iter().map_while(|it| it.term().or(it.symbol())));
    let tail = &pieces[tokens.len()..];
    let is_alone = tail.first().is_none_or(|it| it.word().is_none());
    if !tokens.is_empty() && sentence.starts_paragraph && (is_alone || pieces[0].symbol().is_some())
    {
        let columns = columns::of_format(&tokens.join(" "));
        return Vec::from_iter(columns.map(|columns| Format { columns, tail }));
    }
    // As in "in the format `+` `x`", where only the label has quotes.
    if let Some(at) = occurs("the format/form", pieces)
        && let [Piece::Symbol(label), Piece::Math(names), tail @ ..] = &pieces[at + 2..]
    {
        let columns = columns::of_format(&format!("{label} {names}"));
        return Vec::from_iter(columns.map(|columns| Format { columns, tail }));
    }
    let starts = Vec::from_iter((0..pieces.len()).filter(|&at| format(&pieces[at]).is_some()));
    let ends = starts.iter().skip(1).copied().chain([pieces.len()]);
    let between = |(&at, end): (&usize, usize)| {
        Some(Format { columns: format(&pieces[at])?, tail: &pieces[at + 1..end] })
    };
    starts.iter().zip(ends).filter_map(between).collect()
}

pub fn format(piece: &Piece) -> Option<Vec<Column>> {
    let starts_with_label = |it: &&str| {
        it.starts_with(|it: char| it.is_ascii_digit()) && !it.contains([',', '-', '+', '*'])
    };
    let line = piece.symbol().or(piece.term().filter(starts_with_label));
    columns::of_format(line.filter(|it| it.contains(' '))?)
}

/// From "if `t = 1`", "if `t` is 1 or 2", "if it is `+`" and "for a query of the first type".
pub fn case(pieces: &[Piece]) -> Option<Case<'_>> {
    let (first, mut rest) = match pieces {
        [word, _, is, value, rest @ ..] if word.is("if") && is.is("is equals") => {
            (label(value)?, rest)
        }
        [word, equation, rest @ ..] if word.is("if") && equation.is_relation() => {
            (label(equation)?, rest)
        }
        [word, ..] if word.is("if for in queries") => type_in_words(pieces)?,
        _ => return None,
    };
    let mut labels = vec![first];
    while let [or, value, after @ ..] = rest
        && or.is("or")
    {
        labels.push(label(value)?);
        rest = after;
    }
    Some(Case { labels, rest })
}

/// "Otherwise", after the case with this label.
pub fn other_case(pieces: &[Piece], last_label: u8) -> Option<Case<'_>> {
    let (_, rest) = pieces.split_first().filter(|(first, _)| first.is("otherwise"))?;
    Some(Case { labels: vec![last_label.checked_add(1)?.to_string()], rest })
}

/// Its label, and the pieces after it.
fn type_in_words(pieces: &[Piece]) -> Option<(String, &[Piece])> {
    let at = pieces.iter().take(MOST_WORDS_BEFORE_TYPE).position(|it| it.is("type"))?;
    let ordinal =
        ["first", "second", "third", "fourth"].iter().position(|it| has(&pieces[..at], it));
    match ordinal {
        Some(index) => Some(((index + 1).to_string(), &pieces[at + 1..])),
        None => Some((label(pieces.get(at + 1)?)?, &pieces[at + 2..])),
    }
}

fn label(piece: &Piece) -> Option<String> {
    match piece {
        Piece::Symbol(symbol) => Some(symbol.clone()),
        Piece::Math(text) => Some(text.rsplit('=').next()?.trim().parse::<u8>().ok()?.to_string()),
        _ => None,
    }
}
