//! What the extreme inputs reached, and what they did not.

use crate::oracles::{Candidate, Pass};
use gavel_build::plan::Settings;
use gavel_input::description::generate::Size;
use gavel_judge::report::close_call;
use gavel_os::Usage;
use gavel_os::ui::{GREEN, YELLOW, paint};
use gavel_text::units::{about_memory, about_size, about_time};
use gavel_text::{self as text, count};
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Data};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Default, Deserialize, Serialize)]
pub struct Summary {
    tried: usize,
    /// How many outputs an answer or a jury accepted.
    accepted: usize,
    sizes: Vec<Reach>,
    slowest: Figure,
    /// By the memory that the solution took.
    largest: Figure,
    /// What was not tried, or did not finish. With any, the mark is not `AC+`.
    pub gaps: Vec<String>,
    pub warnings: Vec<String>,
    pub(crate) has_possible_failure: bool,
}

#[derive(Deserialize, Serialize)]
struct Reach {
    name: String,
    most: i64,
    bound: i64,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Figure {
    shape: String,
    input_bytes: u64,
    usage: Usage,
}

/// The inputs that passed.
pub(crate) struct Log {
    summary: Summary,
    /// Each with the most that it has been.
    sizes: Vec<(Size, i64)>,
    /// For the search for overflows, with whether their outputs were accepted.
    pub listed: Vec<(Case, bool)>,
    pub slowest_searched: Option<Case>,
    pub unmade: Vec<anyhow::Error>,
}

impl Log {
    pub fn new(sizes: Vec<Size>) -> Self {
        let sizes = sizes.into_iter().map(|size| (size, 0)).collect();
        Self {
            summary: Summary::default(),
            sizes,
            listed: Vec::new(),
            slowest_searched: None,
            unmade: Vec::new(),
        }
    }

    pub fn add(&mut self, candidate: Candidate, pass: Pass, is_listed: bool) {
        let Candidate { name, generated, .. } = candidate;
        for (size, most) in &mut self.sizes {
            *most = generated.peaks[size.var].unwrap_or(0).max(*most);
        }
        let (summary, usage) = (&mut self.summary, pass.judged.usage);
        let is_accepted = pass.judged.grade.verdict == Verdict::Accepted;
        summary.tried += 1;
        summary.accepted += usize::from(is_accepted);
        let shape = name.trim_start_matches("max-").to_owned();
        let figure = Figure { shape, input_bytes: generated.input.len() as u64, usage };
        let is_slowest = usage.cpu >= summary.slowest.usage.cpu;
        if usage.peak_bytes >= summary.largest.usage.peak_bytes {
            summary.largest = figure.clone();
        }
        let case = Case::new(name, Data::Bytes(generated.input), pass.answer);
        if is_listed {
            self.listed.push((case, is_accepted));
        } else if is_slowest {
            self.slowest_searched = Some(case);
        }
        if is_slowest {
            summary.slowest = figure;
        }
    }

    pub fn slowest_time(&self) -> Duration {
        self.summary.slowest.usage.cpu
    }

    pub fn unreached(&self) -> impl Iterator<Item = &Size> {
        self.sizes.iter().filter(|(size, most)| *most < size.bound).map(|(size, _)| size)
    }

    pub fn into_summary(self) -> Summary {
        let reach = |(size, most): (Size, i64)| Reach {
            name: size.name,
            most,
            bound: size.bound.max(most),
        };
        let mut summary =
            Summary { sizes: self.sizes.into_iter().map(reach).collect(), ..self.summary };
        let short = Vec::from_iter(summary.sizes.iter().filter(|it| it.most < it.bound));
        if !short.is_empty() {
            let sizes =
                short.iter().map(|it| format!("`{}` only {} of {}", it.name, it.most, it.bound));
            summary.gaps.push(format!("no input reached the bound: {}", text::list(sizes)));
        }
        summary.warnings.extend(self.unmade.first().map(|error| {
            let cause = text::clip_lines(&format!("{error:#}"), 1);
            format!("{} could not be made: {cause}", count(self.unmade.len(), "extreme input"))
        }));
        summary
    }
}

impl Summary {
    pub fn in_words(&self, settings: &Settings) -> String {
        let Self { tried, accepted, slowest, largest, .. } = self;
        let answers = match accepted {
            0 => "no output was checked".to_owned(),
            _ => format!("{accepted} of the outputs were checked"),
        };
        let word = match self.gaps.is_empty() && !self.has_possible_failure {
            true => paint(GREEN.bold(), "ok"),
            false => paint(YELLOW.bold(), "incomplete"),
        };
        let (inputs, time, memory) =
            (count(*tried, "extreme input"), settings.time_limit, settings.memory_limit);
        let mut lines =
            vec![format!("{word}: {inputs} stayed within {time} and {memory}; {answers}")];
        if !self.sizes.is_empty() {
            let sizes =
                self.sizes.iter().map(|it| format!("{} = {} of {}", it.name, it.most, it.bound));
            lines.push(format!("    reached: {}", Vec::from_iter(sizes).join(", ")));
        }
        if *tried > 0 {
            lines.push(format!(
                "    slowest: {} on {}",
                about_time(slowest.usage.cpu),
                slowest.input()
            ));
            lines.push(format!(
                "    largest: {} on {}",
                about_memory(largest.usage.peak_bytes),
                largest.input()
            ));
        }
        lines.extend(self.close_call(settings).map(|call| format!("    {}", paint(YELLOW, call))));
        lines.join("\n")
    }

    pub fn in_few_words(&self) -> String {
        format!(
            "{} took at most {} and {}",
            count(self.tried, "extreme input"),
            about_time(self.slowest.usage.cpu),
            about_memory(self.largest.usage.peak_bytes)
        )
    }

    pub fn close_call(&self, settings: &Settings) -> Option<String> {
        close_call(
            Usage { peak_bytes: self.largest.usage.peak_bytes, ..self.slowest.usage },
            settings,
        )
    }
}

impl Figure {
    fn input(&self) -> String {
        format!("`{}`, an input of {}", self.shape, about_size(self.input_bytes))
    }
}
