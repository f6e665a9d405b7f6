//! Turns the bytes from a terminal into keys and pasted text.

use gavel_os::{self as os, Keyboard};
use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

pub const ESCAPE: char = '\x1b';
const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";
/// The longest escape sequence of one key.
const KEY_BYTES: usize = 6;
const SHORT_TEXT_BYTES: usize = 100;
/// What has come is over after this much quiet. A long paste comes in parts, with pauses.
const KEY_GAP: Duration = Duration::from_millis(8);
const SHORT_TEXT_GAP: Duration = Duration::from_millis(60);
const LONG_TEXT_GAP: Duration = Duration::from_millis(400);

#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    /// Enter is a line feed.
    Key(char),
    Special(Special),
    /// Several characters at once, from a terminal that does not mark a paste, or a slow connection.
    Burst(String),
    Paste(String),
}

/// A key that has no character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Special {
    Left,
    Right,
    Up,
    Down,
    WordLeft,
    WordRight,
    Home,
    End,
    Delete,
    Other,
}

pub struct Reader {
    keyboard: Keyboard,
    bytes: Vec<u8>,
    /// The terminal has marked the start of a paste. However late its end is, none of it is a key.
    is_in_paste: bool,
    decoded: VecDeque<Typed>,
}

impl Reader {
    /// `None` unless the user types to this process.
    pub fn open() -> Option<Self> {
        let keyboard = Keyboard::open()?;
        Some(Self { keyboard, bytes: Vec::new(), is_in_paste: false, decoded: VecDeque::new() })
    }

    /// It waits only for the rest of what has begun to arrive.
    pub fn next(&mut self) -> Option<Typed> {
        if self.decoded.is_empty() && self.receive() {
            let mut last = Instant::now();
            while last.elapsed() < gap_after(&self.bytes) && !os::interrupted() {
                match self.receive() {
                    true => last = Instant::now(),
                    false => thread::sleep(Duration::from_millis(1)),
                }
            }
            if !self.is_in_paste {
                self.decoded = decode(&String::from_utf8_lossy(&std::mem::take(&mut self.bytes)));
            }
        }
        self.decoded.pop_front()
    }

    /// Returns whether anything came.
    fn receive(&mut self) -> bool {
        let Some(more) = self.keyboard.typed() else { return false };
        let unsearched = self.bytes.len().saturating_sub(PASTE_START.len() - 1);
        self.bytes.extend(more);
        let new = String::from_utf8_lossy(&self.bytes[unsearched..]);
        let (start, end) = (new.rfind(PASTE_START), new.rfind(PASTE_END));
        if start != end {
            self.is_in_paste = start > end;
        }
        true
    }
}

fn gap_after(bytes: &[u8]) -> Duration {
    let is_one_key = || {
        let decoded = decode(&String::from_utf8_lossy(bytes));
        let is_whole = |it: &Typed| !matches!(it, Typed::Burst(_) | Typed::Special(Special::Other));
        decoded.len() == 1 && is_whole(&decoded[0])
    };
    match bytes.len() {
        _ if bytes.ends_with(PASTE_END.as_bytes()) => Duration::ZERO,
        ..=KEY_BYTES if is_one_key() => KEY_GAP,
        ..=SHORT_TEXT_BYTES => SHORT_TEXT_GAP,
        _ => LONG_TEXT_GAP,
    }
}

fn decode(raw: &str) -> VecDeque<Typed> {
    let text = raw.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut decoded) = (text.as_str(), VecDeque::new());
    while let Some((typed, after)) = split_first(rest) {
        decoded.push_back(typed);
        rest = after;
    }
    decoded
}

fn split_first(text: &str) -> Option<(Typed, &str)> {
    if let Some(rest) = text.strip_prefix(PASTE_START) {
        let (pasted, after) = rest.split_once(PASTE_END).unwrap_or((rest, ""));
        return Some((Typed::Paste(pasted.to_owned()), after));
    }
    let first = text.chars().next()?;
    let after_first = &text[first.len_utf8()..];
    if first == ESCAPE && !after_first.is_empty() && !after_first.starts_with(ESCAPE) {
        let (sequence, after) = after_first.split_at(sequence_len(after_first));
        return Some((Typed::Special(special(sequence)), after));
    }
    let is_key_only = |it: char| it.is_ascii_control() && !"\n\t".contains(it);
    let (run, after) = text.split_at(text.find(is_key_only).unwrap_or(text.len()));
    Some(match run.len() > first.len_utf8() {
        true => (Typed::Burst(run.to_owned()), after),
        false => (Typed::Key(first), after_first),
    })
}

/// Of what follows an escape character. One that is not `[` or `O` was pressed with Alt.
fn sequence_len(text: &str) -> usize {
    match text.strip_prefix(['[', 'O']) {
        Some(rest) => rest.find(|it| ('@'..='~').contains(&it)).map_or(text.len(), |at| at + 2),
        None => text.chars().next().map_or(0, char::len_utf8),
    }
}

fn special(sequence: &str) -> Special {
    match sequence {
        "[D" | "OD" => Special::Left,
        "[C" | "OC" => Special::Right,
        "[A" | "OA" => Special::Up,
        "[B" | "OB" => Special::Down,
        "[1;5D" | "[1;3D" | "b" => Special::WordLeft,
        "[1;5C" | "[1;3C" | "f" => Special::WordRight,
        "[H" | "OH" | "[1~" | "[7~" => Special::Home,
        "[F" | "OF" | "[4~" | "[8~" => Special::End,
        "[3~" => Special::Delete,
        _ => Special::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::Typed::{Burst, Key, Paste};
    use super::*;

    #[test]
    fn pasted_text_is_never_a_key() {
        assert_eq!(decode("q"), [Key('q')]);
        assert_eq!(decode("\x1b[200~q\x1b[201~"), [Paste("q".into())]);
        assert_eq!(decode("q\r\ns"), [Burst("q\ns".into())]);
        assert_eq!(decode("q\ts"), [Burst("q\ts".into())]);
    }

    #[test]
    fn no_key_is_lost_beside_another() {
        assert_eq!(decode("\x1b[As"), [Typed::Special(Special::Up), Key('s')]);
        assert_eq!(decode("\x1b[15~é"), [Typed::Special(Special::Other), Key('é')]);
        assert_eq!(decode("\x1b[200~1\r\x1b[201~\x04"), [Paste("1\n".into()), Key('\x04')]);
        assert_eq!(decode("ab\x7fc\x1b"), [Burst("ab".into()), Key('\x7f'), Key('c'), Key(ESCAPE)]);
    }
}
