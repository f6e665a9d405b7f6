//! Reads a problem's statement: its title, limits and samples, and the description of its input. It
//! gets text and returns values, and must not know files or the workspace.
//!
//! `page` finds the parts. `picture` or `prose` makes a `layout` of the input, and `sentence` turns
//! each constraint into a `claim`. `task` adds what only the story says, and `reader` enters it all
//! into the layout. Each constraint that is not kept is unread, and has a `reason`.

mod claim;
mod columns;
mod doubts;
mod front;
mod guess;
mod layout;
mod math;
mod page;
mod picture;
mod prose;
mod reader;
mod reason;
mod sentence;
mod task;
#[cfg(test)]
mod tests;

pub use page::allowance::Comparison;
pub use page::header::Header;
pub use page::samples::Sample;
pub use reader::{Reading, Unread};
pub use reason::Reason;

use anyhow::{Context, Result, ensure};
use gavel_input::description::Description;
use reader::unread_count;

const LONGEST_BYTES: usize = 4 << 20;
const MOST_LANGUAGES: usize = 3;

pub struct Statement {
    pub header: Header,
    pub samples: Vec<Sample>,
    /// Its samples are then no test cases.
    pub is_interactive: bool,
    pub comparison: Comparison,
    /// The error says why the format of the input was not understood.
    pub input: Result<Reading, Reason>,
}

/// `current` gives the format where the text does not.
pub fn read(text: &str, current: Option<&Description>) -> Result<Statement> {
    ensure!(
        text.len() <= LONGEST_BYTES,
        "the statement is longer than the limit of 4 MiB; give only the problem's own text"
    );
    ensure!(!text.trim().is_empty(), "the statement is empty");
    let (header, pages) = page::read(text)?;
    let readings =
        pages.into_iter().take(MOST_LANGUAGES).map(|page| (doubts::decide(&page, current), page));
    let (input, page) =
        readings.min_by_key(|(it, _)| unread_count(it)).context("the statement is empty")?;
    let comparison = page::allowance::of(&page);
    Ok(Statement {
        header,
        samples: page.samples,
        is_interactive: page.is_interactive,
        comparison,
        input,
    })
}
