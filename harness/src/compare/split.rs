//! Lines and tokens of a text, each with its byte offset.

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
        at = skip(text, at, |byte| !is_line_end(byte));
        at += match text[at..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        (at > start).then(|| (start, &text[start..at]))
    })
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = 0;
    from_fn(move || {
        let start = skip(text, at, is_blank);
        at = skip(text, start, |byte| !is_blank(byte));
        (at > start).then(|| (start, &text[start..at]))
    })
}

#[inline]
fn skip(text: &[u8], mut at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    while at < text.len() && skipped(text[at]) {
        at += 1;
    }
    at
}
