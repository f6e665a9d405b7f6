//! Tells keys from pasted text, and asks the user for text.

use gavel_os::{self as os, Keyboard, PATIENCE, ui};
use std::thread;
use std::time::{Duration, Instant};

const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";
/// Where the terminal does not mark a paste, it is over after this much quiet.
const BURST_GAP: Duration = Duration::from_millis(60);
const KEY_GAP: Duration = Duration::from_millis(8);
/// Where it does, the end may be late over a slow connection.
const MARKED_GAP: Duration = Duration::from_secs(2);
const ESCAPE: char = '\x1b';
const ERASE_KEYS: [char; 2] = ['\x7f', '\x08'];
const SHOWN_CHARS: usize = 60;

#[derive(Debug, PartialEq)]
pub enum Typed {
    Key(char),
    /// Several characters at once, which no finger typed.
    Burst(String),
    Paste(String),
}

/// What ends an answer, besides a paste of several lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Enter,
    EmptyLine,
}

pub fn next(keyboard: &Keyboard) -> Option<Typed> {
    let (mut bytes, mut last) = (keyboard.typed()?, Instant::now());
    while last.elapsed() < patience_after(&bytes) && !os::interrupted() {
        match keyboard.typed() {
            Some(more) => {
                bytes.extend(more);
                last = Instant::now();
            }
            None => thread::sleep(Duration::from_millis(1)),
        }
    }
    classify(&String::from_utf8_lossy(&bytes))
}

fn patience_after(bytes: &[u8]) -> Duration {
    match bytes {
        [_] => KEY_GAP,
        _ if bytes.ends_with(PASTE_END.as_bytes()) => Duration::ZERO,
        _ if bytes.starts_with(PASTE_START.as_bytes()) => MARKED_GAP,
        _ => BURST_GAP,
    }
}

/// `None` for an arrow key or the like.
fn classify(raw: &str) -> Option<Typed> {
    let text = raw.replace("\r\n", "\n").replace('\r', "\n");
    match (text.split_once(PASTE_START), Vec::from_iter(text.chars().take(2)).as_slice()) {
        (Some((_, pasted)), _) => Some(Typed::Paste(pasted.split(PASTE_END).next()?.to_owned())),
        (None, [key]) => Some(Typed::Key(*key)),
        (None, [ESCAPE, _]) => None,
        (None, _) => Some(Typed::Burst(text)),
    }
}

/// `None` after Esc or Ctrl-C.
pub fn ask(keyboard: &Keyboard, question: &str, ending: Ending) -> Option<String> {
    ui::print_aside(question);
    let (mut answer, mut line) = (String::new(), String::new());
    while !os::interrupted() {
        let hidden = line.chars().count().saturating_sub(SHOWN_CHARS);
        ui::status(&format!("> {}", String::from_iter(line.chars().skip(hidden))));
        let typed = loop {
            match next(keyboard) {
                None if !os::interrupted() => thread::sleep(PATIENCE),
                typed => break typed?,
            }
        };
        match typed {
            Typed::Key(ESCAPE) => return None,
            Typed::Key(key) if ERASE_KEYS.contains(&key) => _ = line.pop(),
            Typed::Key(key) => line.push(key),
            Typed::Paste(text) if ending == Ending::EmptyLine => {
                return Some(answer + &line + &text);
            }
            Typed::Paste(text) | Typed::Burst(text) if text.trim().contains('\n') => {
                return Some(answer + &line + &text);
            }
            Typed::Paste(text) | Typed::Burst(text) => line.push_str(&text),
        }
        if line.ends_with('\n') {
            ui::print_aside(format!("> {}", gavel_text::clip(line.trim_end(), SHOWN_CHARS)));
            if line.trim().is_empty() || ending == Ending::Enter {
                return Some(answer + line.trim());
            }
            answer += &std::mem::take(&mut line);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_text_is_never_a_key() {
        assert_eq!(classify("q"), Some(Typed::Key('q')));
        assert_eq!(classify("\x1b[200~q\x1b[201~"), Some(Typed::Paste("q".into())));
        assert_eq!(classify("q\r\ns"), Some(Typed::Burst("q\ns".into())));
        assert_eq!(classify("\x1b[A"), None);
    }
}
