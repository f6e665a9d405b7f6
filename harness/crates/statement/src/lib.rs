//! Reads a problem's statement, and writes the description of its input. It gets text and returns
//! text, and must not know files or the workspace.
//!
//! `page` finds the sections. `picture` makes a `layout` from the picture of the input, and
//! `sentence` turns each constraint into a `claim`. `reader` enters those into the layout, and `task`
//! adds what only the task says. Each constraint that is not kept is unread, and has a `reason`.

mod claim;
mod layout;
mod math;
mod page;
mod picture;
mod reader;
mod reason;
mod samples;
mod sentence;
mod task;
#[cfg(test)]
mod tests;

pub use reader::Unread;

use anyhow::{Context, Result, anyhow, ensure};
use gavel_input::description::Description;
use gavel_text::compare::Allowance;
use layout::Layout;
use math::signs;
use page::{Page, allowance};
use picture::Joined;
use reader::{Constraint, Reader};

const LONGEST_BYTES: usize = 1 << 20;
const MOST_CONSTRAINTS: usize = 60;

pub struct Reading {
    pub description: String,
    pub allows: Option<Allowance>,
    pub unread: Vec<Unread>,
}

/// `current` is used where the text has only constraints.
pub fn read(text: &str, current: Option<&Description>) -> Result<Reading> {
    ensure!(
        text.len() <= LONGEST_BYTES,
        "the statement is longer than the limit of 1 MiB; give only the problem's own text"
    );
    let readings = page::pages(text).into_iter().map(|page| read_page(&page, current));
    let best = readings.min_by_key(|it| it.as_ref().map_or(usize::MAX, |it| it.unread.len()));
    best.context("the statement is empty")?
}

fn read_page(page: &Page, current: Option<&Description>) -> Result<Reading> {
    let drawn = [Joined::AsDrawn, Joined::None, Joined::Rows, Joined::All].map(|joined| {
        picture::read(&page.input, page.samples.first().map_or("", String::as_str), joined)
    });
    let drawn = drawn.into_iter().flatten().find(|layout| layout.fit(&page.samples).is_ok());
    let mut bare = drawn.or(current.map(Layout::from)).context(
        "the format of the input was not understood, or the text has none; write the format without bounds, as in `describe 'n; a[n]'`, and then give the constraints to `describe --statement` again",
    )?;
    bare.is_directed = task::is_directed(page);
    let reader = Reader { page, bare, constraints: constraints(&page.constraints)? };
    let described = reader.describe().map_err(|reason| anyhow!("{reason}"))?;
    Ok(Reading {
        description: described.text(),
        allows: allowance::of(page),
        unread: described.unread,
    })
}

fn constraints(section: &str) -> Result<Vec<Constraint>> {
    fn without_bullet(line: &str) -> &str {
        let line = line.trim();
        ["- ", "* ", "• ", "・"].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line).trim()
    }
    let lines = Vec::from_iter(
        section.lines().map(without_bullet).filter(|it| it.contains(char::is_alphanumeric)),
    );
    ensure!(
        lines.len() <= MOST_CONSTRAINTS,
        "there are more than {MOST_CONSTRAINTS} lines of constraints; give only the problem's own text"
    );
    let constraint =
        |line: &str| Constraint { sentences: sentence::read(line), text: signs::normalise(line) };
    Ok(lines.into_iter().map(constraint).collect())
}
