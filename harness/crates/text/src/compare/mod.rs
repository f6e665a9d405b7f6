//! Decides whether an output matches an answer, in one pass and without copying either.

pub mod split;
#[cfg(test)]
mod tests;
mod tolerance;

pub use tolerance::Tolerance;

use crate::BOM;
use serde::{Deserialize, Serialize};
use split::{lines, token_start, tokens, trim_end};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Lines,
    Tokens,
    Exact,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Rules {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// What a statement accepts besides the very answer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Allowance {
    OtherAnswers,
    Tolerance(f64),
}

/// Byte offsets of the first difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    pub expected: usize,
    pub actual: usize,
}

impl Rules {
    pub const fn plain(mode: Mode) -> Self {
        Self { mode, ignore_case: false, tolerance: None }
    }

    /// The part of a text that can matter.
    pub fn significant<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        match self.mode {
            Mode::Exact => text,
            _ => trim_end(text.strip_prefix(BOM).unwrap_or(text)),
        }
    }

    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.mismatch(expected, actual).is_none()
    }

    /// The offsets refer to the [`significant`](Self::significant) parts.
    pub fn mismatch(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let expected = self.significant(expected);
        let actual = self.significant(actual);
        if expected == actual {
            return None;
        }
        // Splitting starts at the last line or token that may still differ.
        let shared = &expected[..shared_prefix(expected, actual)];
        let skipped = match self.mode {
            Mode::Exact => shared.len(),
            Mode::Lines => memchr::memrchr(b'\n', shared).map_or(0, |end| end + 1),
            Mode::Tokens => token_start(shared, shared.len()),
        };
        let at = self.first_difference(&expected[skipped..], &actual[skipped..])?;
        Some(Mismatch { expected: skipped + at.expected, actual: skipped + at.actual })
    }

    /// Like [`mismatch`](Self::mismatch), for parts of texts, in which every byte is significant.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let ends = Mismatch { expected: expected.len(), actual: actual.len() };
        match self.mode {
            Mode::Exact => {
                self.differ_at(expected, actual).map(|at| Mismatch { expected: at, actual: at })
            }
            Mode::Lines => {
                first_unequal(lines(expected), lines(actual), ends, |expected, actual| {
                    self.differ_at(trim_end(expected), trim_end(actual))
                })
            }
            Mode::Tokens => {
                first_unequal(tokens(expected), tokens(actual), ends, |expected, actual| {
                    let at = self.differ_at(expected, actual)?;
                    let close =
                        self.tolerance.is_some_and(|tolerance| tolerance.accepts(expected, actual));
                    (!close).then_some(at)
                })
            }
        }
    }

    fn differ_at(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        if expected == actual {
            return None;
        }
        let same = |(a, b): &(&u8, &u8)| a == b || (self.ignore_case && a.eq_ignore_ascii_case(b));
        let equal = shared_prefix(expected, actual);
        let shared =
            equal + expected[equal..].iter().zip(&actual[equal..]).take_while(same).count();
        (shared < expected.len().max(actual.len())).then_some(shared)
    }
}

/// How many bytes both texts begin with. Whole blocks compare far faster than single bytes.
fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    [4096, 1].into_iter().fold(0, |shared, size| {
        let blocks = left[shared..].chunks_exact(size).zip(right[shared..].chunks_exact(size));
        shared + size * blocks.take_while(|(left, right)| left == right).count()
    })
}

fn first_unequal<'a, Pieces: Iterator<Item = (usize, &'a [u8])>>(
    mut expected: Pieces,
    mut actual: Pieces,
    ends: Mismatch,
    differ_at: impl Fn(&[u8], &[u8]) -> Option<usize>,
) -> Option<Mismatch> {
    loop {
        match (expected.next(), actual.next()) {
            (None, None) => return None,
            (Some((expected, _)), None) => return Some(Mismatch { expected, ..ends }),
            (None, Some((actual, _))) => return Some(Mismatch { actual, ..ends }),
            (Some(expected), Some(actual)) => {
                if let Some(at) = differ_at(expected.1, actual.1) {
                    return Some(Mismatch { expected: expected.0 + at, actual: actual.0 + at });
                }
            }
        }
    }
}
