//! Source text that remembers where each of its bytes came from, through any number of edits.

use serde::{Deserialize, Serialize};

pub type Place = std::ops::Range<usize>;

/// A byte of an earlier text. Whoever makes a [`Text`] decides what `source` numbers.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub source: u64,
    pub offset: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Text {
    code: String,
    /// In order. Each lasts until the next one starts.
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Run {
    start: usize,
    origin: Option<Origin>,
    /// Otherwise all of it stands for the one byte at `origin`.
    is_copy: bool,
}

impl Run {
    fn origin_of(&self, at: usize) -> Option<Origin> {
        let advance = if self.is_copy { at - self.start } else { 0 };
        self.origin.map(|origin| Origin { offset: origin.offset + advance, ..origin })
    }
}

impl Text {
    pub fn of(source: u64, code: &str) -> Self {
        let run = Run { start: 0, origin: Some(Origin { source, offset: 0 }), is_copy: true };
        Self { code: code.to_owned(), runs: vec![run] }
    }

    fn standing_for(origin: Option<Origin>, code: &str) -> Self {
        Self { code: code.to_owned(), runs: vec![Run { start: 0, origin, is_copy: false }] }
    }

    pub fn as_str(&self) -> &str {
        &self.code
    }

    pub fn origin(&self, at: usize) -> Option<Origin> {
        self.runs[..self.runs.partition_point(|run| run.start <= at)].last()?.origin_of(at)
    }

    /// The origin of the last byte, which stays when a path gets a new start.
    pub fn origin_of_end(&self, place: &Place) -> Option<Origin> {
        self.origin(place.end.saturating_sub(1).max(place.start))
    }

    pub fn push(&mut self, other: &Self) {
        self.push_part(other, 0..other.code.len());
    }

    /// Appends text that comes from no source.
    pub fn push_str(&mut self, code: &str) {
        self.push(&Self::standing_for(None, code));
    }

    fn push_part(&mut self, other: &Self, part: Place) {
        if part.is_empty() {
            return;
        }
        let first = other.runs.partition_point(|run| run.start <= part.start) - 1;
        for run in other.runs[first..].iter().take_while(|run| run.start < part.end) {
            let from = run.start.max(part.start);
            let start = self.code.len() + from - part.start;
            self.runs.push(Run { start, origin: run.origin_of(from), is_copy: run.is_copy });
        }
        self.code += &other.code[part];
    }

    pub fn part(&self, part: Place) -> Self {
        let mut text = Self::default();
        text.push_part(self, part);
        text
    }

    pub fn trimmed(&self) -> Self {
        let start = self.code.len() - self.code.trim_start().len();
        self.part(start..start + self.code.trim().len())
    }

    pub fn between(&self, before: &str, after: &str) -> Self {
        let mut text = Self::default();
        text.push_str(before);
        text.push(self);
        text.push_str(after);
        text
    }
}

/// An edit inside a place that another edit replaces is dropped.
pub struct Edits<'a> {
    text: &'a Text,
    list: Vec<(Place, Text)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, list: Vec::new() }
    }

    pub fn splice(&mut self, place: Place, with: Text) {
        self.list.push((place, with));
    }

    pub fn replace(&mut self, place: Place, with: &str) {
        let with = Text::standing_for(self.text.origin_of_end(&place), with);
        self.splice(place, with);
    }

    pub fn insert(&mut self, at: usize, code: &str) {
        self.replace(at..at, code);
    }

    /// A line that this would leave empty goes too.
    pub fn remove(&mut self, place: Place) {
        let code = self.text.as_str();
        let before = code[..place.start].trim_end_matches([' ', '\t']);
        let after = code[place.end..].trim_start_matches([' ', '\t']);
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        let is_between_gaps = before.ends_with("\n\n") && after.starts_with("\n\n");
        let end = code.len() - after.len() + 1 + usize::from(is_between_gaps);
        self.replace(if is_alone { before.len()..end } else { place }, "");
    }

    pub fn apply(mut self) -> Text {
        // At one start, insertions come first, and then the longest replacement.
        self.list
            .sort_by_key(|(place, _)| (place.start, !place.is_empty(), usize::MAX - place.end));
        let mut edited = Text::default();
        let mut done = 0;
        for (place, with) in &self.list {
            if place.start >= done {
                edited.push_part(self.text, done..place.start);
                edited.push(with);
                done = place.end;
            } else if with.code.is_empty() {
                // Two removals may both claim the blank line between them.
                done = done.max(place.end);
            }
        }
        edited.push_part(self.text, done..self.text.code.len());
        edited
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_survive_edits_of_edits() {
        let text = Text::of(7, "use a;\nlet b = a::c;\n");
        let mut edits = Edits::new(&text);
        edits.remove(0..6);
        edits.replace(15..16, "crate::a");
        edits.replace(2..3, "dropped");
        let edited = edits.apply().between("mod m { ", "}").trimmed();
        assert_eq!(edited.as_str(), "mod m { let b = crate::a::c;\n}");
        let offset = |word| edited.origin(edited.as_str().find(word).unwrap()).map(|it| it.offset);
        assert_eq!(["mod", "b", "rate", "c;"].map(offset), [None, Some(11), Some(15), Some(18)]);
    }
}
