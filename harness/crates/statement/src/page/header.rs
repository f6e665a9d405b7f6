//! The title and the limits, which stand above the task.

use gavel_text::units::{Size, Time};

const TIME_WORDS: [&str; 2] = ["time limit", "時間制限"];
const MEMORY_WORDS: [&str; 2] = ["memory limit", "メモリ制限"];
/// Each by how its spellings start.
const TIME_UNITS: [(&str, &str); 4] = [("ms", "ms"), ("milli", "ms"), ("s", "s"), ("秒", "s")];
const MEMORY_UNITS: [(&str, &str); 3] = [("k", "KiB"), ("m", "MiB"), ("g", "GiB")];
/// AtCoder has one of these at the end of a title, and CSES a row of tabs below it.
const LINKS: [&str; 2] = ["Editorial", "解説"];
const TABS: [&str; 8] =
    ["Task", "Submit", "Results", "Analysis", "Statistics", "Tests", "Queue", "Hacking"];
/// The number of a limit stands no further from its words than so many characters.
const NEAR: usize = 40;
const LONGEST_TITLE: usize = 120;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
}

/// `start` is all before the first heading. Also returns what follows the limits.
pub fn read(start: &str) -> (Header, &str) {
    // It keeps the place of each byte.
    let lowercase = start.to_ascii_lowercase();
    let place = |words: &[&str]| words.iter().find_map(|it| lowercase.find(it));
    let amount = |words: &[&str], units| quantity(&lowercase[place(words)?..], units);
    let time_limit = amount(&TIME_WORDS, &TIME_UNITS).and_then(|it| it.parse().ok());
    let memory_limit = amount(&MEMORY_WORDS, &MEMORY_UNITS).and_then(|it| it.parse().ok());
    let Some(limits) = place(&TIME_WORDS).filter(|_| time_limit.is_some()) else {
        let heading = start.lines().find(|it| it.starts_with("# ") || it.starts_with("## "));
        return (Header { title: heading.and_then(title), time_limit, memory_limit }, start);
    };
    let (above, below) = start.split_at(start[..limits].rfind('\n').unwrap_or(0));
    (Header { title: above.lines().rev().find_map(title), time_limit, memory_limit }, below)
}

/// The first number of the text, with the unit that `Time` or `Size` reads. Of `4000/2000 MS`, which
/// are the limits for Java and for the other languages, it takes the second.
fn quantity(text: &str, units: &[(&str, &str)]) -> Option<String> {
    let (start, _) = text.char_indices().take(NEAR).find(|(_, it)| it.is_ascii_digit())?;
    let text = &text[start..];
    let (numbers, rest) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit() && !"./".contains(it))?);
    let (_, unit) = units.iter().find(|(start, _)| rest.trim_start().starts_with(start))?;
    Some(format!("{}{unit}", numbers.rsplit('/').next()?))
}

/// Without the problem's letter or number, as in `B. Equalize` or `1620 - Factory Machines`.
fn title(line: &str) -> Option<String> {
    let title = line.trim_matches(|it: char| it.is_whitespace() || "#*/".contains(it));
    if TABS.iter().fold(title.to_owned(), |rest, tab| rest.replace(tab, "")).trim().is_empty() {
        return None;
    }
    let title = LINKS.iter().find_map(|it| title.strip_suffix(it)).unwrap_or(title).trim_end();
    let is_index = |it: &str| {
        it.starts_with(|it: char| it.is_ascii_uppercase()) && it.len() <= 2
            || it.parse::<u32>().is_ok()
    };
    let without_index = |mark| title.split_once(mark).filter(|(index, _)| is_index(index));
    let title = [". ", " - "].into_iter().find_map(without_index).map_or(title, |(_, rest)| rest);
    (title.contains(char::is_alphanumeric) && title.len() <= LONGEST_TITLE)
        .then(|| title.to_owned())
}
