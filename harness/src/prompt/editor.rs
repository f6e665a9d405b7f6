//! What each key does to the text at a prompt.

use super::reader::{ESCAPE, Special, Typed};
use tui_input::{Input, InputRequest};

/// What ends an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// Or a paste of several lines, which then is the whole answer.
    Enter,
    /// Or any paste.
    EmptyLine,
    CtrlD,
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub content: String,
    /// It is one paste of several lines.
    pub was_pasted: bool,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Answered(Answer),
    Cancelled,
}

pub struct Editor {
    input: Input,
    ending: Ending,
}

impl Editor {
    pub fn new(offer: &str, ending: Ending) -> Self {
        Self { input: offer.into(), ending }
    }

    /// The text before the cursor, and after it.
    pub fn halves(&self) -> (&str, &str) {
        let text = self.input.value();
        text.split_at(text.char_indices().nth(self.input.cursor()).map_or(text.len(), |it| it.0))
    }

    /// `None` while the answer goes on.
    pub fn take(&mut self, typed: Typed) -> Option<Outcome> {
        match typed {
            Typed::Key(ESCAPE) => Some(Outcome::Cancelled),
            Typed::Key('\n') => self.enter(),
            // Ctrl-D, and Ctrl-Z as on Windows.
            Typed::Key('\x04' | '\x1a') if self.ending != Ending::Enter => self.finish(),
            Typed::Key(key) => self.edit(request_of(key)?),
            Typed::Special(key) => self.edit(self.request_of_special(key)?),
            Typed::Burst(text) if !has_several_lines(&text) => {
                let line = text.trim_end_matches('\n');
                self.insert(line);
                text[line.len()..].chars().find_map(|_| self.enter())
            }
            Typed::Burst(text) | Typed::Paste(text) => self.paste(text),
        }
    }

    fn paste(&mut self, text: String) -> Option<Outcome> {
        match self.ending {
            Ending::Enter if has_several_lines(&text) => {
                return Some(Outcome::Answered(Answer { content: text, was_pasted: true }));
            }
            Ending::Enter => self.insert(text.trim_matches('\n')),
            Ending::CtrlD => self.insert(&text),
            Ending::EmptyLine => {
                self.insert(&text);
                return self.finish();
            }
        }
        None
    }

    fn enter(&mut self) -> Option<Outcome> {
        let (before, after) = self.halves();
        let is_last_and_empty = after.is_empty() && last_line(before).trim().is_empty();
        match self.ending {
            Ending::Enter => self.finish(),
            Ending::EmptyLine if is_last_and_empty => self.finish(),
            Ending::EmptyLine | Ending::CtrlD => self.edit(InputRequest::InsertChar('\n')),
        }
    }

    fn finish(&self) -> Option<Outcome> {
        Some(Outcome::Answered(Answer {
            content: self.input.value().to_owned(),
            was_pasted: false,
        }))
    }

    fn edit(&mut self, request: InputRequest) -> Option<Outcome> {
        self.input.handle(request);
        None
    }

    /// All at once, since each single character would move the rest.
    fn insert(&mut self, text: &str) {
        let (before, after) = self.halves();
        let cursor = self.input.cursor() + text.chars().count();
        self.input = Input::new([before, text, after].concat()).with_cursor(cursor);
    }

    fn request_of_special(&self, key: Special) -> Option<InputRequest> {
        let (before, after) = self.halves();
        let (cursor, len) = (self.input.cursor(), |line: &str| line.chars().count());
        let column = len(last_line(before));
        let (start, end) = (cursor - column, cursor + len(after.split('\n').next()?));
        Some(match key {
            Special::Left => InputRequest::GoToPrevChar,
            Special::Right => InputRequest::GoToNextChar,
            Special::WordLeft => InputRequest::GoToPrevWord,
            Special::WordRight => InputRequest::GoToNextWord,
            Special::Delete => InputRequest::DeleteNextChar,
            Special::Home => InputRequest::SetCursor(start),
            Special::End => InputRequest::SetCursor(end),
            Special::Up => {
                let above = len(before.rsplit('\n').nth(1)?);
                InputRequest::SetCursor(start - 1 - above.saturating_sub(column))
            }
            Special::Down => {
                InputRequest::SetCursor(end + 1 + column.min(len(after.split('\n').nth(1)?)))
            }
            Special::Other => return None,
        })
    }
}

/// The control keys are those of a shell.
fn request_of(key: char) -> Option<InputRequest> {
    Some(match key {
        '\x7f' | '\x08' => InputRequest::DeletePrevChar,
        '\x01' => InputRequest::GoToStart,
        '\x05' => InputRequest::GoToEnd,
        '\x0b' => InputRequest::DeleteTillEnd,
        '\x15' => InputRequest::DeleteFromStart,
        '\x17' => InputRequest::DeletePrevWord,
        _ if key.is_ascii_control() && key != '\t' => return None,
        _ => InputRequest::InsertChar(key),
    })
}

fn has_several_lines(text: &str) -> bool {
    text.trim().contains('\n')
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Special::*;
    use super::*;

    fn answer(offer: &str, ending: Ending, keys: &[Typed]) -> Option<String> {
        let mut editor = Editor::new(offer, ending);
        match keys.iter().find_map(|key| editor.take(key.clone()))? {
            Outcome::Answered(answer) => Some(answer.content),
            Outcome::Cancelled => Some("cancelled".into()),
        }
    }

    const ENTER: Typed = Typed::Key('\n');

    #[test]
    fn the_cursor_moves_within_the_offer() {
        let (key, special) = (Typed::Key, Typed::Special);
        for (keys, wanted) in [
            (vec![special(Left), key('0')], "n:9 ≤\na[n]:105"),
            (vec![special(Up), key('\x7f')], "n:9 \na[n]:15"),
            (
                vec![special(Home), special(Up), special(Delete), special(Down), key('b')],
                ":9 ≤\nba[n]:15",
            ),
            (
                vec![special(Home), Typed::Paste("x\n".into()), special(End), key('0')],
                "n:9 ≤\nxa[n]:150",
            ),
            (vec![special(Down), special(Up), special(Up), key('\x15')], "\na[n]:15"),
            (vec![Typed::Paste("a\nstatement".into())], "a\nstatement"),
            (vec![key(ESCAPE)], "cancelled"),
        ] {
            let keys = [keys, vec![ENTER]].concat();
            assert_eq!(answer("n:9 ≤\na[n]:15", Ending::Enter, &keys).unwrap(), wanted);
        }
    }

    #[test]
    fn each_ending_ends_only_its_own_answer() {
        let keys =
            [Typed::Burst("1 2\n".into()), ENTER, Typed::Paste("3\n4".into()), Typed::Key('\x04')];
        assert_eq!(answer("", Ending::Enter, &keys).unwrap(), "1 2");
        assert_eq!(answer("", Ending::EmptyLine, &keys).unwrap(), "1 2\n");
        assert_eq!(answer("", Ending::CtrlD, &keys).unwrap(), "1 2\n\n3\n4");
        assert_eq!(answer("", Ending::CtrlD, &keys[..3]), None);
    }
}
