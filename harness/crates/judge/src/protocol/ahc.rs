//! What the tools of AtCoder's heuristic contests mean by what they print. Each contest has its
//! own, and no two report illegal output in quite the same way.

use super::{Fault, Ruling};

const SCORE_LABELS: [&str; 2] = ["Score", "Total Cost"];
const PANIC_CODE: i32 = 101;

/// The tester has started the solution, so whatever it objects to is the solution's doing.
pub fn tester(code: i32, stderr: &str) -> Result<Ruling, Fault> {
    let has_reason = reasons(stderr).next().is_some();
    match stderr.lines().find_map(labelled_score) {
        Some(score) if code == 0 => Ok(of_score(score, has_reason)),
        _ if has_reason => Ok(Ruling::Rejected),
        _ if code != 0 => Err(Fault::Crashed),
        _ => Err(Fault::NoScore),
    }
}

pub fn vis(code: i32, stdout: &str, stderr: &str) -> Result<Ruling, Fault> {
    match code {
        0 => {}
        // Some read the output with proconio, which panics where that is too short.
        PANIC_CODE => return Ok(Ruling::Rejected),
        _ => return Err(Fault::Crashed),
    }
    let labelled = stdout.lines().rev().chain(stderr.lines().rev()).find_map(labelled_score);
    // The earliest contests print a bare number.
    let bare = || stdout.lines().map(str::trim).rfind(|line| is_number(line));
    let has_reason = reasons(stdout).chain(reasons(stderr)).next().is_some();
    Ok(of_score(labelled.or_else(bare).ok_or(Fault::NoScore)?, has_reason))
}

/// The lines that are more than a number or `NAME = number`.
pub fn reasons(printed: &str) -> impl Iterator<Item = &str> {
    let is_figure = |line: &str| match line.split_once(" = ") {
        Some((name, value)) => {
            is_number(value) && name.chars().all(|it| it.is_alphabetic() || it == ' ')
        }
        None => is_number(line),
    };
    let lines = printed.lines().map(str::trim);
    lines.filter(move |line| !line.is_empty() && !is_figure(line))
}

fn of_score(score: &str, has_reason: bool) -> Ruling {
    if has_reason && score.parse::<f64>() == Ok(0.0) {
        return Ruling::Rejected;
    }
    Ruling::Accepted { score: Some(score.to_owned()) }
}

fn labelled_score(line: &str) -> Option<&str> {
    let (label, score) = line.split_once('=')?;
    SCORE_LABELS.contains(&label.trim()).then(|| score.trim())
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scored(score: &str) -> Result<Ruling, Fault> {
        Ok(Ruling::Accepted { score: Some(score.into()) })
    }

    #[test]
    fn vis_rejects_with_a_zero_and_a_reason_or_with_a_panic() {
        for (code, stdout, stderr, expected) in [
            (0, "Score = 15\r\n", "", scored("15")),
            (0, "turns = 3\nScore = 15", "debug", scored("15")),
            (0, "", "Score = 15", scored("15")),
            (0, "Score = 0", "", scored("0")),
            (0, "991\n", "", scored("991")),
            (0, "Out of range\nScore = 0", "", Ok(Ruling::Rejected)),
            (0, "0", "rectangles 1 and 2 overlap", Ok(Ruling::Rejected)),
            (101, "", "thread 'main' panicked", Ok(Ruling::Rejected)),
            (1, "", "no such file", Err(Fault::Crashed)),
            (0, "Usage: vis", "", Err(Fault::NoScore)),
        ] {
            assert_eq!(vis(code, stdout, stderr), expected, "{stdout}{stderr}");
        }
    }

    #[test]
    fn a_tester_rejects_with_any_reason_that_comes_without_a_score() {
        for (code, stderr, expected) in [
            (0, "Total Cost = 70", scored("70")),
            (0, "Score = 0\nNumber of wrong answers = 9", scored("0")),
            (0, "Error: bad move\nScore = 0\nScore = 12", Ok(Ruling::Rejected)),
            (0, "[WA] no such cell", Ok(Ruling::Rejected)),
            (1, "Your program has terminated\nScore = 0", Ok(Ruling::Rejected)),
            (101, "Score = 5\nthread 'main' panicked", Ok(Ruling::Rejected)),
            (1, "Score = 5", Err(Fault::Crashed)),
            (0, "", Err(Fault::NoScore)),
        ] {
            assert_eq!(tester(code, stderr), expected, "{stderr}");
        }
    }
}
