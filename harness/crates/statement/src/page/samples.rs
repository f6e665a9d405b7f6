//! Tells the lines of a sample from the buttons and the explanations around it.

use super::explanation::{self, is_prose};
use super::sections::{Part, Section};

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

pub fn samples(sections: &[Section]) -> Vec<Sample> {
    let mut inputs = sections.iter().filter(|it| it.part == Part::SampleInput);
    // Some blogs make a paragraph of every line.
    let is_double_spaced = inputs.all(|it| {
        it.body.starts_with('\n') && paragraphs(&it.body).iter().all(|lines| lines.len() == 1)
    });
    let count = |part: Part| sections.iter().filter(|it| it.part == part).count();
    // Some archives give all inputs first, and then all outputs.
    let has_all_outputs = count(Part::SampleInput) == count(Part::SampleOutput);
    let mut samples: Vec<Sample> = Vec::new();
    for section in sections {
        let text = || fenced(&section.body).unwrap_or_else(|| unfenced(section, is_double_spaced));
        let owner = match has_all_outputs {
            true => samples.iter_mut().find(|it| it.output.is_none()),
            false => samples.last_mut(),
        };
        match (section.part, owner) {
            (Part::SampleInput, _) => samples.push(Sample { input: text(), output: None }),
            (Part::SampleOutput, Some(owner @ Sample { output: None, .. })) => {
                owner.output = Some(text())
            }
            _ => {}
        }
    }
    samples
}

fn is_frame(line: &&str) -> bool {
    ["", "Copy"].contains(&line.trim())
}

fn is_fence(line: &&str) -> bool {
    line.starts_with("```")
}

/// `None` unless a fence of Markdown is the first thing in the section.
fn fenced(body: &str) -> Option<String> {
    let mut lines = body.lines().skip_while(is_frame);
    lines.next().filter(is_fence)?;
    let inside = Vec::from_iter(lines.take_while(|it| !is_fence(it))).join("\n");
    Some(ended(inside.trim_start_matches('\n')))
}

fn unfenced(section: &Section, is_double_spaced: bool) -> String {
    let mut all = paragraphs(&section.body);
    if section.part == Part::SampleOutput {
        // Elsewhere, the explanation of a sample follows it without a heading.
        let may_go_on = is_double_spaced || section.is_in_examples;
        let is_data = |lines: &&Vec<&str>| may_go_on && !lines.iter().any(|it| is_prose(it));
        all.truncate(1 + all.iter().skip(1).take_while(is_data).count());
        if let Some(lines) = all.first_mut().filter(|_| !may_go_on) {
            lines.truncate(explanation::start(lines));
        }
    }
    let between = if is_double_spaced { "\n" } else { "\n\n" };
    let text = Vec::from_iter(all.iter().map(|lines| lines.join("\n"))).join(between);
    // Where blank lines stand above it, the page's layout has indented its first line too.
    ended(if section.body.starts_with(char::is_whitespace) && !section.is_in_examples {
        text.trim_start()
    } else {
        &text
    })
}

fn paragraphs(body: &str) -> Vec<Vec<&str>> {
    let lines = Vec::from_iter(body.lines().skip_while(is_frame));
    let groups = lines.split(|it| it.trim().is_empty()).filter(|it| !it.is_empty());
    groups.map(<[&str]>::to_vec).collect()
}

fn ended(text: &str) -> String {
    text.trim_end().lines().flat_map(|line| [line, "\n"]).collect()
}
