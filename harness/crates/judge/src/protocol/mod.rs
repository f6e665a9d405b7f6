//! What the exit code and the words of a checker or an interactor mean under its protocol.

pub mod ahc;

use gavel_os::Ending;
use gavel_workspace::config::Protocol;
use serde::{Deserialize, Serialize};

/// Interpreters exit with 1 or 2 when a script crashes, as testlib does to reject.
const CRASH_MARKS: &[&str] = &[
    "Traceback (most recent call last)",
    "SyntaxError",
    "IndentationError",
    "TabError",
    ": Syntax error",
    ": syntax error",
    "Exception in thread",
    "Error: Could not find or load main class",
    ": No module named",
    ": can't open file",
    "\nNode.js v",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    /// The score is as the juror wrote it.
    Accepted {
        score: Option<String>,
    },
    Rejected,
}

/// Why a juror's word cannot be taken.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Fault {
    TooSlow,
    OutOfMemory,
    Flooded,
    Dismissed,
    Crashed,
    /// It exited with a code that its protocol lacks.
    UnknownCode,
    /// It could not read the answer, or under testlib blames the jury in some other way.
    BadAnswer,
    NoScore,
    BadScore(String),
    UnwantedScore,
    PassAfterRejecting,
    TooManyPasses,
}

/// Whether an interactor that exited so is content, so that the solution may go on to its end.
pub fn has_accepted(protocol: Protocol, ending: &Ending, stderr: &str) -> bool {
    let Ending::Code(code) = *ending else { return false };
    let ruling = match protocol {
        Protocol::Testlib => testlib(code, stderr),
        Protocol::Kattis => kattis(code, None, stderr, false),
        // Its ruling is in what it printed, which is read after the solution has ended.
        Protocol::Ahc => return code == 0,
    };
    matches!(ruling, Ok(Ruling::Accepted { .. }))
}

pub fn testlib(code: i32, stderr: &str) -> Result<Ruling, Fault> {
    let scored = |score: &str| Ok(Ruling::Accepted { score: Some(score.to_owned()) });
    let after = |lead: &str| stderr.lines().find_map(|line| line.strip_prefix(lead));
    // `_pc(n)` exits with n, which may be any other code. A rejection that quotes the solution's
    // output starts with testlib's own words.
    let is_rejection = stderr.starts_with("wrong ");
    let partial = after("partially correct (").and_then(|rest| rest.split(')').next());
    if let Some(score) = partial.filter(|_| !is_rejection) {
        return scored(score);
    }
    match code {
        0 => Ok(Ruling::Accepted { score: None }),
        1 | 2 if !is_rejection && CRASH_MARKS.iter().any(|mark| stderr.contains(mark)) => {
            Err(Fault::Crashed)
        }
        1 | 2 | 8 => Ok(Ruling::Rejected),
        3 => Err(Fault::BadAnswer),
        7 => scored(
            after("points ").and_then(|rest| rest.split_whitespace().next()).unwrap_or_default(),
        ),
        _ => Err(Fault::UnknownCode),
    }
}

pub fn kattis(
    code: i32,
    score: Option<String>,
    stderr: &str,
    is_kit: bool,
) -> Result<Ruling, Fault> {
    match code {
        42 => Ok(Ruling::Accepted { score }),
        43 => Ok(Ruling::Rejected),
        1 if is_kit && stderr.lines().last().is_some_and(|it| it.starts_with("answer line ")) => {
            Err(Fault::BadAnswer)
        }
        _ if is_kit => Err(Fault::Crashed),
        _ => Err(Fault::UnknownCode),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scored(score: &str) -> Result<Ruling, Fault> {
        Ok(Ruling::Accepted { score: Some(score.into()) })
    }

    #[test]
    fn testlibs_partial_scores_are_not_its_verdicts() {
        for (code, stderr, expected) in [
            (0, "ok 3 numbers", Ok(Ruling::Accepted { score: None })),
            (0, "partially correct (0) no", scored("0")),
            (2, "debug\r\npartially correct (2) yes\r\n", scored("2")),
            (1, "wrong answer found\npartially correct (9)", Ok(Ruling::Rejected)),
            (7, "points 12.5 good", scored("12.5")),
            (1, "Traceback (most recent call last)", Err(Fault::Crashed)),
            (42, "", Err(Fault::UnknownCode)),
        ] {
            assert_eq!(testlib(code, stderr), expected, "{stderr}");
        }
    }
}
