//! Cuts a text at its headings.

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// All before the first heading.
    Start,
    Task,
    Constraints,
    Input,
    Output,
    Interaction,
    /// After it, "Input" and "Output" stand above samples.
    Examples,
    SampleInput,
    SampleOutput,
    Other,
}

pub struct Section {
    pub part: Part,
    pub body: String,
    /// Its heading is a plain "Input" or "Output" under "Examples".
    pub is_in_examples: bool,
}

const HEADINGS: [(Part, &str); 9] = [
    (Part::Task, "problem statement|statement|problem description|description|問題文"),
    (Part::Constraints, "constraints|constraint|制約"),
    (Part::Input, "input|inputs|input format|input specification|入力"),
    (Part::Output, "output|outputs|output format|output specification|出力"),
    (Part::Interaction, "interaction|interaction protocol|input and output|入出力"),
    (Part::Examples, "example|examples"),
    (Part::SampleInput, "sample input|example input|```input|入力例"),
    (Part::SampleOutput, "sample output|example output|```output|出力例"),
    (
        Part::Other,
        "note|notes|hint|hints|explanation|partial score|scoring|author|source|recommend|注記|注釈|注意|部分点",
    ),
];
/// A line with one of these is no part of the sample above it.
const AFTER_SAMPLES: [&str; 2] = ["Explanation:", "(c) Copyright"];
/// On Codeforces, these follow the words "input" and "output" beside the limits.
const STREAMS: [&str; 4] = ["standard input", "standard output", "stdin", "stdout"];

pub fn sections(text: &str) -> Vec<Section> {
    let mut sections =
        vec![Section { part: Part::Start, body: String::new(), is_in_examples: false }];
    let (mut is_fenced, mut is_in_examples, mut has_input) = (false, false, false);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let last = sections[sections.len() - 1].part;
        let names_stream = lines.peek().is_some_and(|it| STREAMS.contains(&it.trim()));
        let has_button =
            line.contains("Copy") || lines.peek().is_some_and(|it| it.trim() == "Copy");
        let part = heading(line, last).filter(|_| !is_fenced && !names_stream);
        is_fenced ^= line.starts_with("```") && line.matches("```").count() == 1;
        let Some(part) = part else {
            sections.last_mut().into_iter().for_each(|it| it.body.push_str(line));
            continue;
        };
        match part {
            Part::Task => (is_in_examples, has_input) = (false, false),
            // An example may also stand in the task.
            Part::Examples => is_in_examples = has_input || last == Part::Interaction,
            Part::Input => is_in_examples |= std::mem::replace(&mut has_input, true) || has_button,
            _ => {}
        }
        let part = match part {
            Part::Input if is_in_examples => Part::SampleInput,
            Part::Output if is_in_examples => Part::SampleOutput,
            // Some translations have this heading twice.
            Part::Constraints
                if last == Part::Input && sections[sections.len() - 2].part == part =>
            {
                Part::Output
            }
            other => other,
        };
        // A heading such as "```input1" also opens the fence.
        let body = if is_fenced { "```\n" } else { "" }.to_owned();
        sections.push(Section { part, body, is_in_examples });
    }
    sections
}

/// `last` is the part that the line is in.
fn heading(line: &str, last: Part) -> Option<Part> {
    if last == Part::SampleOutput && AFTER_SAMPLES.iter().any(|it| line.contains(it)) {
        return Some(Part::Other);
    }
    let is_decoration = |it: char| it.is_whitespace() || it.is_numeric() || "#*:|,".contains(it);
    let title = line.trim_end().trim_end_matches("Copy").trim_matches(is_decoration).to_lowercase();
    let known = HEADINGS.iter().find(|(_, titles)| titles.split('|').any(|it| it == title));
    let is_other =
        last != Part::Start && line.starts_with("## ") && title.starts_with(char::is_alphabetic);
    known.map(|(part, _)| *part).or(is_other.then_some(Part::Other))
}
