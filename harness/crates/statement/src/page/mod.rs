//! Splits a statement into its sections, from Markdown, HTML or the text that a browser copies.

pub mod allowance;
mod html;
mod katex;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Task,
    Constraints,
    Input,
    Output,
    SampleInput,
    Other,
}

const HEADINGS: [(Part, &str); 6] = [
    (Part::Task, "problem statement|statement|問題文"),
    (Part::Constraints, "constraints|constraint|制約"),
    (Part::Input, "input|inputs|input format|入力"),
    (Part::Output, "output|outputs|output format|出力"),
    (Part::SampleInput, "sample input|```input|入力例"),
    (
        Part::Other,
        "sample output|```output|出力例|note|notes|partial score|input and output|注記|注釈|注意|部分点|入出力",
    ),
];

/// The statement in one language.
#[derive(Default)]
pub struct Page {
    pub task: String,
    pub constraints: String,
    pub input: String,
    pub output: String,
    pub samples: Vec<String>,
}

/// One for each language in the text. A text with no headings is a list of constraints.
pub fn pages(text: &str) -> Vec<Page> {
    let text = html::without_markup(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
    let sections = sections(&text);
    let is_prose =
        |part: Part| part != Part::SampleInput && (part != Part::Other || sections.len() == 1);
    let has_mathml = katex::has_mathml(
        &sections.iter().filter(|it| is_prose(it.0)).map(|it| it.1.as_str()).collect::<String>(),
    );
    if sections.iter().all(|(part, _)| *part == Part::Other) {
        return vec![Page { constraints: katex::restore(&text, has_mathml), ..Page::default() }];
    }
    let mut pages = vec![Page::default()];
    for (part, body) in sections {
        let last = pages.len() - 1;
        if pages[last].text_of(part).is_some_and(|text| !text.is_empty()) {
            pages.push(Page::default());
        }
        let last = pages.len() - 1;
        match pages[last].text_of(part) {
            Some(text) => *text = katex::restore(&body, has_mathml),
            None if part == Part::SampleInput => pages[last].samples.push(sample(&body)),
            None => {}
        }
    }
    pages
}

impl Page {
    fn text_of(&mut self, part: Part) -> Option<&mut String> {
        match part {
            Part::Task => Some(&mut self.task),
            Part::Constraints => Some(&mut self.constraints),
            Part::Input => Some(&mut self.input),
            Part::Output => Some(&mut self.output),
            Part::SampleInput | Part::Other => None,
        }
    }
}

fn sections(text: &str) -> Vec<(Part, String)> {
    let mut sections = vec![(Part::Other, String::new())];
    for line in text.split_inclusive('\n') {
        let last = sections.len() - 1;
        match heading(line) {
            Some(part) => sections.push((part, String::new())),
            None => sections[last].1.push_str(line),
        }
    }
    sections
}

fn heading(line: &str) -> Option<Part> {
    let is_decoration = |it: char| it.is_whitespace() || it.is_numeric() || "#*:".contains(it);
    let title = line.trim_end().trim_end_matches("Copy").trim_matches(is_decoration).to_lowercase();
    let known = HEADINGS.iter().find(|(_, titles)| titles.split('|').any(|it| it == title));
    let is_markdown_heading = line.starts_with("## ") && title.starts_with(char::is_alphabetic);
    known.map(|(part, _)| *part).or(is_markdown_heading.then_some(Part::Other))
}

/// Without the page's button and the fences of Markdown.
fn sample(body: &str) -> String {
    let is_frame = |line: &&str| ["", "Copy"].contains(&line.trim()) || line.starts_with("```");
    let lines = body.lines().skip_while(is_frame).take_while(|line| !line.starts_with("```"));
    lines.flat_map(|line| [line, "\n"]).collect()
}
