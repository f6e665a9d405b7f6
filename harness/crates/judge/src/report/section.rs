//! The ways to cut a text down to a piece of evidence, and to show one.

use super::View;
use crate::results::Section;
use gavel_os::ui::{DIM, paint};
use gavel_text as text;
use gavel_text::compare::split::{line_count, lines};

/// A text this small is shown whole.
const SMALL_LINES: usize = 30;
const SMALL_BYTES: usize = 2000;
/// Of a larger one, this many lines.
const SHOWN_LINES: usize = 8;
/// What a report puts before a line of evidence, and a mark of a cut after it.
const MARGIN: usize = 8;

impl Section {
    pub fn new(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: title.into(), lines, ..Self::default() }
    }

    /// The first lines of a text.
    pub fn head(title: &str, text: &[u8], view: View) -> Self {
        Self::window(title, text, view, |_, _| 0)
    }

    /// The last lines of a text.
    pub(crate) fn tail(title: &str, text: &[u8], view: View) -> Self {
        Self::window(title, text, view, |total, shown| total - shown)
    }

    /// `first` picks the first line to show, from how many there are and how many are shown.
    fn window(title: &str, text: &[u8], view: View, first: fn(usize, usize) -> usize) -> Self {
        let total = line_count(text);
        let is_whole = view.verbose || (total <= SMALL_LINES && text.len() <= SMALL_BYTES);
        let (shown, width) = if is_whole {
            (total, usize::MAX)
        } else {
            (total.min(SHOWN_LINES), view.columns - MARGIN)
        };
        let earlier = first(total, shown);
        let picked: Vec<&[u8]> =
            lines(text).skip(earlier).take(shown).map(|(_, line)| without_ending(line)).collect();
        let mut lines: Vec<String> = picked.iter().map(|line| text::clip(line, width)).collect();
        if lines.is_empty() {
            lines.push(paint(DIM, "(empty)"));
        }
        let clipped = picked.iter().any(|line| line.len() > width);
        Self {
            title: title.to_owned(),
            lines,
            earlier,
            later: total - shown - earlier,
            clipped,
            ..Self::default()
        }
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.earlier + self.later > 0 || self.clipped
    }

    /// With at most `most` of its lines. One that shows the end of a text keeps that end.
    pub fn render(&self, most: usize) -> Vec<String> {
        let kept = if self.lines.len() > most.saturating_add(1) { most } else { self.lines.len() };
        let dropped = self.lines.len() - kept;
        let (skipped, mut later) =
            if self.earlier > 0 { (dropped, self.later) } else { (0, self.later + dropped) };
        let mut shown = self.lines[skipped..][..kept].to_vec();
        if self.essential.iter().any(|&at| at >= kept) {
            shown = self.essential.iter().map(|&at| self.lines[at].clone()).collect();
            later = self.lines.len() - shown.len();
        }
        let gap = |count: usize, word: &str| {
            (count > 0).then(|| {
                paint(DIM, format!("… {count} {word} line{}", if count == 1 { "" } else { "s" }))
            })
        };
        let body = gap(self.earlier + skipped, "earlier")
            .into_iter()
            .chain(shown)
            .chain(gap(later, "more"));
        let colon = if self.lines.is_empty() { "" } else { ":" };
        [format!("{}{colon}", self.title)]
            .into_iter()
            .chain(body.map(|line| format!("  {line}")))
            .collect()
    }
}

pub fn without_ending(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_are_counted_in_lines() {
        let view = View { verbose: false, columns: 80 };
        let text = |count: usize| (1..=count).map(|it| format!("{it}\n")).collect::<String>();
        let shown = |section: Section, most| {
            gavel_os::ui::unpaint(&section.render(most).join("|")).replace("  ", "")
        };
        assert!(!Section::head("in", text(30).as_bytes(), view).is_cut());
        assert_eq!(
            shown(Section::head("in", text(99).as_bytes(), view), 2),
            "in:|1|2|… 97 more lines"
        );
        assert_eq!(
            shown(Section::tail("out", text(99).as_bytes(), view), 2),
            "out:|… 97 earlier lines|98|99"
        );
    }
}
