//! Decides the flattened formulas that can be read in two ways, such as `230` for 2³⁰.

use crate::front;
use crate::page::Page;
use crate::page::flattened::Doubt;
use crate::reader::{Reading, Unread, unread_count};
use crate::reason::{Read, Reason};
use gavel_input::description::Description;

/// The page is read once for each way to decide them. Further ones stay unread.
const MOST_DOUBTS: usize = 3;

pub fn decide(page: &Page, current: Option<&Description>) -> Read<Reading> {
    if page.is_interactive {
        return Err(Reason::Interactive);
    }
    // Otherwise a wrong way to read a size would get its format from `current`.
    match best_reading(page, None) {
        Err(_) if current.is_some() => best_reading(page, current),
        own => own,
    }
}

/// Takes the way to read the page that leaves least unread. A formula is unread too if its other
/// reading does as well.
fn best_reading(page: &Page, current: Option<&Description>) -> Read<Reading> {
    let (_, doubts) = page.restored(&[]);
    let (tried, untried) = doubts.split_at(doubts.len().min(MOST_DOUBTS));
    // A way has a bit for each doubt, which is set for its second reading.
    let read_in = |way: usize| {
        let other_way =
            (0..tried.len()).filter(|at| way & (1 << at) != 0).map(|at| tried[at].clone());
        front::describe(&page.restored(&Vec::from_iter(other_way)).0, current)
    };
    let mut readings = Vec::from_iter((0..1 << tried.len()).map(read_in));
    let best = (0..readings.len()).min_by_key(|&it| unread_count(&readings[it])).unwrap_or(0);
    let is_open = |&at: &usize| is_rival(&readings[best ^ (1 << at)], &readings[best]);
    let open = (0..tried.len()).filter(is_open).map(|at| &tried[at]);
    let open = Vec::from_iter(open.chain(untried).map(unread));
    let mut reading = readings.swap_remove(best)?;
    reading.unread.extend(open);
    Ok(reading)
}

fn is_rival(other: &Read<Reading>, best: &Read<Reading>) -> bool {
    let (Ok(other), Ok(best)) = (other, best) else { return false };
    // That the notation has no room for a bound does not speak against it.
    let objections = other.unread.iter().filter(|it| it.reason != Reason::NoBounds);
    objections.count() <= best.unread.len() && other.text() != best.text()
}

fn unread(Doubt { drawn, readings }: &Doubt) -> Unread {
    let plain = |reading: &String| match reading.contains('^') {
        true => reading.replace(['{', '}'], ""),
        false => reading.clone(),
    };
    let [one, other] = readings.each_ref().map(plain);
    Unread { text: format!("{drawn} may be {one} or {other}"), reason: Reason::Flattened }
}
