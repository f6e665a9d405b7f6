//! Splits a statement into its parts, from Markdown, HTML or the text that a browser copies.

pub mod allowance;
mod explanation;
pub mod flattened;
pub mod header;
mod html;
mod katex;
pub mod samples;
mod sections;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use flattened::{Doubt, Restorer};
use header::Header;
use samples::Sample;
use sections::{Part, Section, sections};

/// Without markup and samples.
const LONGEST_PROSE_BYTES: usize = 128 << 10;
const MOST_SECTIONS: usize = 500;
const INTERACTIVE_WORDS: [&str; 4] = [
    "is an interactive problem",
    "is an interactive task",
    "problem is interactive",
    "インタラクティブな問題",
];

/// The statement in one language.
#[derive(Clone, Default)]
pub struct Page {
    pub task: String,
    pub constraints: String,
    pub input: String,
    pub output: String,
    pub samples: Vec<Sample>,
    pub is_interactive: bool,
    /// Its formulas have lost their indices and exponents.
    is_flattened: bool,
}

/// With a page for each language in the text. A text with no headings is a list of constraints, or
/// else the section on the input.
pub fn read(text: &str) -> Result<(Header, Vec<Page>)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut sections = sections(&html::without_markup(&text));
    let (header, task) = header::read(&sections[0].body);
    sections[0].body = task.to_owned();
    let is_prose = |it: &&Section| {
        [Part::Task, Part::Constraints, Part::Input, Part::Output].contains(&it.part)
            || sections.len() == 1
    };
    let prose = String::from_iter(sections.iter().filter(is_prose).map(|it| &*it.body));
    let start_length = if sections.len() == 1 { 0 } else { sections[0].body.len() };
    ensure!(
        start_length + prose.len() <= LONGEST_PROSE_BYTES && sections.len() <= MOST_SECTIONS,
        "the statement has more than 128 KiB of text or {MOST_SECTIONS} headings; give only the problem's own text"
    );
    let has_mathml = katex::has_mathml(&prose);
    if let [only] = sections.as_slice() {
        let text = katex::restore(&only.body, has_mathml);
        let is_flattened = flattened::is_flattened(&text);
        let constraints = Page { constraints: text.clone(), is_flattened, ..Page::default() };
        return Ok((
            header,
            vec![constraints, Page { input: text, is_flattened, ..Page::default() }],
        ));
    }
    let languages = sections.chunk_by(|_, next| next.part != Part::Task);
    let has_task = sections.iter().any(|it| it.part == Part::Task);
    Ok((header, languages.skip(has_task.into()).map(|it| Page::of(it, has_mathml)).collect()))
}

impl Page {
    fn of(sections: &[Section], has_mathml: bool) -> Self {
        let text_of = |parts: &[Part]| {
            let own = sections.iter().filter(|it| parts.contains(&it.part));
            // Some archives have escaped the signs twice.
            let text = String::from_iter(own.map(|it| &*it.body));
            katex::restore(&html_escape::decode_html_entities(&text), has_mathml)
        };
        let task = text_of(&[Part::Start, Part::Task]);
        let without_emphasis = task.replace('*', "");
        let (constraints, input) = (text_of(&[Part::Constraints]), text_of(&[Part::Input]));
        Self {
            is_interactive: INTERACTIVE_WORDS.iter().any(|it| without_emphasis.contains(it))
                || sections.iter().any(|it| it.part == Part::Interaction),
            is_flattened: flattened::is_flattened(&format!("{constraints}{input}")),
            output: text_of(&[Part::Output]),
            samples: samples::samples(sections),
            task,
            constraints,
            input,
        }
    }

    /// With its formulas restored, and those of them about the input that can be read in two ways.
    /// For the doubts in `other_way`, the second reading is taken.
    pub fn restored(&self, other_way: &[Doubt]) -> (Self, Vec<Doubt>) {
        if !self.is_flattened {
            return (self.clone(), Vec::new());
        }
        let mut restorer = Restorer::new(&format!("{}{}", self.constraints, self.input), other_way);
        let (constraints, input) =
            (restorer.restore(&self.constraints), restorer.restore(&self.input));
        let doubts = restorer.doubts.clone();
        let (task, output) = (restorer.restore(&self.task), restorer.restore(&self.output));
        (Self { task, constraints, input, output, ..self.clone() }, doubts)
    }
}
