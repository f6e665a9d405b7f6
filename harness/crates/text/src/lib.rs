//! Text as bytes: how an output is compared with its answer, and how users' text is made safe and
//! short enough to print. It is optimised in every build, since it touches every byte of a case.
//!
//! It must not know files, processes or the terminal.

pub mod compare;
pub mod markdown;
pub mod units;

use std::cmp::Ordering;
use std::fmt::Write;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// One line of text with control characters, invisible characters and invalid UTF-8 spelled out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\r' | '\n' => shown.extend(character.escape_default()),
                _ if character.is_ascii_control() => {
                    _ = write!(shown, "\\x{:02x}", character as u8)
                }
                _ if is_invisible(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Like [`escape`], but line breaks stay.
pub fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("\n")
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{a0}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The nearest place at or before `at` that does not split a UTF-8 character.
pub fn boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let starts_character = |&place: &usize| bytes.get(place).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_character).unwrap_or(at)
}

/// At most `max` bytes, escaped, with a mark if more was cut.
pub fn clip(bytes: impl AsRef<[u8]>, max: usize) -> String {
    let bytes = bytes.as_ref();
    let end = boundary(bytes, max);
    escape(&bytes[..end]) + if end < bytes.len() { "…" } else { "" }
}

/// At most `max` lines, with a mark if more were cut.
pub fn clip_lines(text: &str, max: usize) -> String {
    let mut lines: Vec<&str> = text.lines().take(max + 1).collect();
    if lines.len() > max {
        lines[max] = "…";
    }
    lines.join("\n")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(8).map(|item| clip(item.as_ref(), 80)).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The candidate that `typed` most likely meant, if one is close: a slip of the fingers away, or
/// the only one that holds it.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let candidates = Vec::from_iter(candidates);
    let allowed_slips = 1 + usize::from(typed.len() >= 8);
    let slips = |name: &&str| strsim::osa_distance(&typed, &name.to_lowercase());
    let closest = candidates.iter().copied().min_by_key(slips);
    let mut holders = candidates.iter().filter(|name| typed.len() >= 3 && name.contains(&typed));
    let only_holder = holders.next().filter(|_| holders.next().is_none());
    closest.filter(|name| slips(name) <= allowed_slips && typed.len() > 1).or(only_holder.copied())
}

/// Whether `word` occurs in `text` as a whole identifier.
pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|found| found == word)
}

/// Orders runs of digits by their value, so that 2 comes before 10.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn parts(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
            (if run[0].is_ascii_digit() { b'0' } else { run[0] }, digits.len(), digits)
        })
    }
    parts(left).cmp(parts(right)).then_with(|| left.cmp(right))
}

/// By its byte-order mark, or by the zero beside each of its first ASCII characters.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}
