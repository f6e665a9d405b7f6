//! What the extreme inputs showed, if none failed.

use gavel_build::plan::Settings;
use gavel_judge::report::close_call;
use gavel_os::Usage;
use gavel_os::ui::{GREEN, YELLOW, paint};
use gavel_text::count;
use gavel_text::units::{about_memory, about_size, about_time};
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize, Serialize)]
pub struct Summary {
    pub tried: usize,
    /// How many outputs an answer or a jury accepted.
    pub accepted: usize,
    pub(crate) slowest: Figure,
    /// By the memory that the solution took.
    pub(crate) largest: Figure,
    pub warnings: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Figure {
    pub shape: String,
    pub input_bytes: u64,
    pub usage: Usage,
}

impl Summary {
    pub fn in_words(&self, settings: &Settings) -> String {
        let Self { tried, accepted, slowest, largest, .. } = self;
        let answers = match accepted {
            0 => "no output was checked".to_owned(),
            _ => format!("{accepted} of the outputs were checked"),
        };
        let mut lines = vec![
            format!(
                "{}: {} stayed within {} and {}; {answers}",
                paint(GREEN.bold(), "ok"),
                count(*tried, "extreme input"),
                settings.time_limit,
                settings.memory_limit
            ),
            format!("    slowest: {} on {}", about_time(slowest.usage.cpu), slowest.input()),
            format!(
                "    largest: {} on {}",
                about_memory(largest.usage.peak_bytes),
                largest.input()
            ),
        ];
        let most = Usage { peak_bytes: largest.usage.peak_bytes, ..slowest.usage };
        lines.extend(close_call(most, settings).map(|call| format!("    {}", paint(YELLOW, call))));
        lines.join("\n")
    }
}

impl Figure {
    fn input(&self) -> String {
        format!("`{}`, an input of {}", self.shape, about_size(self.input_bytes))
    }
}
