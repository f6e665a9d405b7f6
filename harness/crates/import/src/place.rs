//! Whether the path of an imported solution names the contest and the letter of a page.

use gavel_workspace::Address;
use gavel_workspace::contest::letter_in_title;

/// They may stand between a contest and a letter.
const FILLERS: &str = "src bin main examples problem problems task tasks p";
/// On Codeforces, the number of a round is not that of its contest.
const WORDS_OF_ROUNDS: &str = "round rounds div edu educational global";

#[derive(Debug, PartialEq)]
pub enum Evidence {
    None,
    /// The number and the letter may be those of another judge, or of a round.
    Likely,
    Clear,
}

pub fn evidence(path: &str, url: &str, title: &str) -> Evidence {
    let address = Address::parse(url);
    let letter = letter_in_title(title).or(address.path.last().copied()).unwrap_or_default();
    let Some(contest) = address.contest() else { return Evidence::None };
    let contest = words(contest.rsplit('/').next().unwrap_or_default());
    let Some((number, series)) = contest.split_last() else { return Evidence::None };
    let letter = words(letter);
    let is_filler =
        |word: &String| FILLERS.split(' ').any(|it| it == word) && !letter.contains(word);
    let path = Vec::from_iter(words(path).into_iter().filter(|word| !is_filler(word)));
    let has = |word: &str| path.iter().any(|it| it == word);
    let names_it = |at: usize| {
        // `e1` is not `e`.
        let is_longer = path.get(at + 1 + letter.len()).is_some_and(|it| is_number(it));
        path[at] == *number && path[at + 1..].starts_with(&letter) && !is_longer
    };
    if !(0..path.len()).any(names_it) || !series.iter().all(|word| has(word)) {
        return Evidence::None;
    }
    let judge = address.judge_key();
    let names_judge = !series.is_empty() || has(&judge) || (judge == "codeforces" && has("cf"));
    let may_be_round = series.is_empty() && WORDS_OF_ROUNDS.split(' ').any(has);
    if names_judge && !may_be_round { Evidence::Clear } else { Evidence::Likely }
}

/// Runs of letters in lower case, and numbers without leading zeros.
fn words(text: &str) -> Vec<String> {
    let characters = Vec::from_iter(text.to_lowercase().chars());
    let kind = |it: &char| (it.is_ascii_digit(), it.is_alphanumeric());
    let runs = characters.chunk_by(|left, right| kind(left) == kind(right));
    let word = |run: &[char]| {
        let text = String::from_iter(run);
        text.parse::<u64>().map_or(text, |number| number.to_string())
    };
    runs.filter(|run| run[0].is_alphanumeric()).map(word).collect()
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::Evidence::*;

    #[test]
    fn a_path_names_a_contest_and_a_letter() {
        let codeforces = "https://codeforces.com/problemset/problem/999/C";
        // This contest shares the task with another.
        let atcoder = "https://atcoder.jp/contests/abc059/tasks/arc072_a";
        for (path, url, evidence) in [
            ("codeforces/problem0999/src/problem0999c.rs", codeforces, Clear),
            ("cf/999/C_Tiny.rs", codeforces, Clear),
            ("old/999/c/src/main.rs", codeforces, Likely),
            ("codeforces/round999/c.rs", codeforces, Likely),
            ("codeforces/1999/c.rs", codeforces, None),
            ("codeforces/999/c2.rs", codeforces, None),
            ("codeforces/999/d.rs", codeforces, None),
            ("ABC/051-100/59/src/bin/c.rs", atcoder, Clear),
            ("abc059/a.rs", atcoder, None),
            ("arc059/c.rs", atcoder, None),
        ] {
            assert_eq!(super::evidence(path, url, "C. Tiny"), evidence, "{path}");
        }
    }
}
