//! Which problems belong to one contest, and their letters.

use super::config::{self, Config};
use super::{case_dir, crate_dir, problem_names};
use crate::Address;
use anyhow::Result;
use std::fs;

pub struct Member {
    /// In capitals, such as `E` or `E2`.
    pub letter: String,
    pub name: String,
}

/// The problems of the same contest as `problem`, by their URLs or else their names.
pub fn members(problem: &str) -> Result<Vec<Member>> {
    let own_url = settings(problem).url.unwrap_or_default();
    let own_contest = Address::parse(&own_url).contest();
    let own_prefix = split_name(problem).map(|(prefix, _)| prefix);
    let shares_url = |name: &str| {
        let Some(contest) = &own_contest else { return false };
        // Parsing the settings of a whole archive would be slow.
        let id = contest.rsplit('/').next().unwrap_or_default();
        let text = fs::read_to_string(case_dir(name).join(config::FILE_NAME)).unwrap_or_default();
        text.contains(id)
            && settings(name).url.is_some_and(|url| Address::parse(&url).contest() == own_contest)
    };
    let mut members = Vec::new();
    for name in problem_names()? {
        let (prefix, suffix) = split_name(&name).unzip();
        if ((prefix.is_some() && prefix == own_prefix) || shares_url(&name))
            && crate_dir(&name).is_dir()
        {
            // A problem that two contests share has the name of only one of them.
            let title = settings(&name).title.unwrap_or_default();
            if let Some(letter) = letter_in_title(&title).or(suffix) {
                members.push(Member { letter: letter.to_uppercase(), name: name.clone() });
            }
        }
    }
    members.sort_by(|left, right| left.letter.cmp(&right.letter));
    Ok(members)
}

fn settings(problem: &str) -> Config {
    Config::load(&case_dir(problem).join(config::FILE_NAME)).unwrap_or_default().0
}

/// `a`, `E2`, or AtCoder's `Ex`.
pub fn is_letter(text: &str) -> bool {
    match text.as_bytes() {
        [letter] | [letter, b'0'..=b'9'] => letter.is_ascii_alphabetic(),
        _ => text.eq_ignore_ascii_case("ex"),
    }
}

/// From `E - Title`, `E. Title` or `E: Title`.
pub fn letter_in_title(title: &str) -> Option<&str> {
    let letter = [" - ", ". ", ": "]
        .iter()
        .filter_map(|mark| Some(title.split_once(mark)?.0))
        .min_by_key(|start| start.len());
    letter.filter(|letter| is_letter(letter))
}

/// `abc096-a` and `cf1930e2` are a contest and a letter.
fn split_name(name: &str) -> Option<(&str, &str)> {
    let split_at = |letter_len: usize| {
        let (prefix, letter) = name.split_at_checked(name.len().checked_sub(letter_len)?)?;
        let ends_a_word = prefix.ends_with(|it: char| it.is_ascii_digit() || "-_".contains(it));
        (is_letter(letter) && ends_a_word).then_some((prefix, letter))
    };
    split_at(1).or_else(|| split_at(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_comes_from_the_title_or_the_end_of_the_name() {
        assert_eq!(letter_in_title("C - A. B"), Some("C"));
        assert_eq!(letter_in_title("E2. Up - Down"), Some("E2"));
        assert_eq!(letter_in_title("A Simple Game"), None);
        assert_eq!(split_name("abc096-a"), Some(("abc096-", "a")));
        assert_eq!(split_name("cf1930e2"), Some(("cf1930", "e2")));
        assert_eq!(split_name("puzzle"), None);
    }
}
