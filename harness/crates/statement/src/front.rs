//! Chooses where the format of the input comes from: a picture, prose, or the user.

use crate::claim::Constraint;
use crate::layout::Layout;
use crate::math::signs;
use crate::page::Page;
use crate::picture::{self, Joined};
use crate::prose::{self, Format, Prose, Style};
use crate::reader::{Reader, Reading};
use crate::reason::{Read, Reason, require};
use crate::{sentence, task};
use gavel_input::description::Description;

const MOST_CONSTRAINTS: usize = 60;

pub fn describe(page: &Page, current: Option<&Description>) -> Read<Reading> {
    let drawn = drawn(page);
    if let Some(layout) = drawn.clone().filter(|_| !page.constraints.trim().is_empty()) {
        return with_listed_constraints(page, layout);
    }
    let prose = Prose::new(&page.input, &page.constraints);
    let obstacle = match &prose {
        Ok(prose) => match told(prose, page) {
            Ok(format) => return with_prose(page, prose, format),
            Err(obstacle) => obstacle,
        },
        Err(obstacle) => obstacle.clone(),
    };
    let own = || current.map(Layout::from).filter(|it| it.fit(&page.samples).is_ok());
    let layout = drawn.or_else(own).ok_or(obstacle)?;
    match prose {
        Ok(prose) if prose.describes_lines() => with_prose(page, &prose, layout.into()),
        _ => with_listed_constraints(page, layout),
    }
}

fn drawn(page: &Page) -> Option<Layout> {
    let sample = page.samples.first().map_or("", |it| &it.input);
    let ways = [Joined::AsDrawn, Joined::None, Joined::Rows, Joined::All].into_iter();
    let has_names = |layout: &Layout| layout.ids().any(|id| !layout.is_bounded(id));
    ways.filter_map(|it| picture::read(&page.input, sample, it))
        .find(|it| has_names(it) && it.fit(&page.samples).is_ok())
}

/// The error is that of the likeliest style.
fn told(prose: &Prose, page: &Page) -> Read<Format> {
    let with_style = |style: Style| {
        let format = prose.format(style)?;
        format.layout.fit(&page.samples).map(|()| format)
    };
    let [first, others @ ..] = Style::ALL;
    with_style(first)
        .or_else(|obstacle| others.into_iter().find_map(|it| with_style(it).ok()).ok_or(obstacle))
}

fn with_listed_constraints(page: &Page, mut bare: Layout) -> Read<Reading> {
    let lines = page.constraints.lines().map(signs::without_bullet);
    let lines = Vec::from_iter(lines.filter(|it| it.contains(char::is_alphanumeric)));
    require(lines.len() <= MOST_CONSTRAINTS, Reason::TooLong)?;
    bare.direction = task::direction(page);
    let read = |line| sentence::read(line).or_else(|it| prose::read_constraint(line).ok_or(it));
    let stated = lines.into_iter().map(|it| Constraint::stated(signs::normalise(it), read(it)));
    let constraints = stated.chain(task::hints(page, &bare)).collect();
    Reader { samples: &page.samples, bare, constraints }.describe()
}

fn with_prose(page: &Page, prose: &Prose, mut format: Format) -> Read<Reading> {
    format.layout.direction = task::direction(page);
    let mut constraints = prose.constraints(&format);
    constraints.extend(task::hints(page, &format.layout));
    constraints.extend(task::of_story(page, &format.layout));
    Reader { samples: &page.samples, bare: format.layout, constraints }.describe()
}
