//! Lines and tokens of a text, each with its byte offset.

use memchr::{memchr_iter, memchr2, memrchr2};
use std::iter::from_fn;

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

pub fn trim_end(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., last] = text
        && is_blank(*last)
    {
        text = rest;
    }
    text
}

/// Lines end in LF, CRLF or CR, and include their ending.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = 0;
    from_fn(move || {
        let start = at;
        at = memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |len| at + len);
        at += match text[at..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        (at > start).then(|| (start, &text[start..at]))
    })
}

/// The lines that are not blank, without the blanks around them.
pub fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).map(|(_, line)| line.trim_ascii()).filter(|line| !line.is_empty())
}

/// How many [`lines`] there are, without visiting each.
pub fn line_count(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    let unended = text.last().is_some_and(|&last| !is_line_end(last));
    memchr_iter(b'\n', text).count() + lone_returns.count() + usize::from(unended)
}

/// The line, from one, that holds the byte at `at`; past the end, the last.
pub fn line_number(text: &[u8], at: usize) -> usize {
    line_count(&text[..text.len().min(at + 1)]).max(1)
}

/// Where the line that [`line_number`] names begins.
pub fn line_start(text: &[u8], at: usize) -> usize {
    let before = match &text[..text.len().min(at + 1)] {
        [before @ .., b'\r', b'\n'] | [before @ .., _] => before,
        [] => &[],
    };
    memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)
}

/// Where the token that includes or ends at `at` begins.
pub fn token_start(text: &[u8], at: usize) -> usize {
    text[..at].iter().rposition(|&byte| is_blank(byte)).map_or(0, |blank| blank + 1)
}

pub fn tokens(text: &[u8]) -> Tokens<'_> {
    Tokens { text, at: 0 }
}

pub struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.at + self.text[self.at..].iter().position(|&byte| !is_blank(byte))?;
        let token = self.text[start..].split(|&byte| is_blank(byte)).next()?;
        self.at = start + token.len();
        Some((start, token))
    }
}
