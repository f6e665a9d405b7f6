//! Named numbers that describe a case: the first ones of its input, and those that the solution
//! prints on stderr.

use anyhow::Result;
use std::collections::BTreeMap;
use std::io::Read;

const DATA_MARK: &[u8] = b"[DATA]";
const MAX_PRINTED_FIGURES: usize = 32;
const MAX_NAME_BYTES: usize = 64;
/// The fields of an input are among its first bytes.
const HEAD_BYTES: u64 = 4096;

pub type Figures = BTreeMap<String, f64>;

/// A word that is not a number leaves its field without a value.
pub(crate) fn of_input(names: &[String], input: impl Read) -> Result<Figures> {
    let mut head = Vec::new();
    input.take(HEAD_BYTES).read_to_end(&mut head)?;
    let head = String::from_utf8_lossy(&head);
    let words = head.trim_start_matches('\u{feff}').split_whitespace();
    Ok(names
        .iter()
        .zip(words)
        .filter_map(|(name, word)| Some((name.clone(), number(word)?)))
        .collect())
}

/// From the lines `[DATA] NAME = VALUE`. The last value of a name counts.
pub(crate) fn of_stderr(stderr: &[u8]) -> Figures {
    let mut figures = Figures::new();
    for start in memchr::memmem::find_iter(stderr, DATA_MARK) {
        if start > 0 && stderr[start - 1] != b'\n' {
            continue;
        }
        let rest = &stderr[start + DATA_MARK.len()..];
        let line =
            String::from_utf8_lossy(&rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]);
        let Some((name, value)) = line.split_once('=') else { continue };
        let name = name.trim();
        let has_room = figures.len() < MAX_PRINTED_FIGURES || figures.contains_key(name);
        if let Some(value) = number(value)
            && has_room
            && (1..=MAX_NAME_BYTES).contains(&name.len())
        {
            figures.insert(name.to_owned(), value);
        }
    }
    figures
}

fn number(word: &str) -> Option<f64> {
    word.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(pairs: &[(&str, f64)]) -> Figures {
        pairs.iter().map(|&(name, value)| (name.into(), value)).collect()
    }

    #[test]
    fn only_finite_numbers_become_figures() {
        let names = ["N", "S", "P", "X"].map(String::from);
        let input = "\u{feff}30 abc\r\n0.25";
        assert_eq!(
            of_input(&names, input.as_bytes()).unwrap(),
            figures(&[("N", 30.0), ("P", 0.25)])
        );
        let stderr =
            b"[DATA] it = 1\r\nsee [DATA] a = 1\n[DATA] b = NaN\n[DATA] = 3\n[DATA] it=2e3";
        assert_eq!(of_stderr(stderr), figures(&[("it", 2000.0)]));
    }
}
