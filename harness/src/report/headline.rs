//! Says in one line how an output differs from its answer.

use crate::compare::split::{is_blank, line_number, token_start, tokens};
use crate::compare::{Mismatch, Mode, Rules, Tolerance};
use crate::text;

const TOKEN_BYTES: usize = 40;

pub struct Headline {
    pub message: String,
    pub hint: Option<String>,
    pub only_spacing: bool,
}

pub fn describe(rules: &Rules, expected: &[u8], actual: &[u8], at: Mismatch) -> Headline {
    let line = line_number(actual, at.actual);
    let by_token = Rules { mode: Mode::Tokens, ..*rules };
    let any_case = |rules: &Rules| Rules { ignore_case: true, ..*rules }.accepts(expected, actual);
    let token_mismatch = by_token.mismatch(expected, actual);
    let (what, setting, only_spacing) = match token_mismatch {
        None => ("spacing differs", "compare = \"tokens\"", true),
        _ if any_case(rules) => ("letter case differs", "ignore-case = true", false),
        _ if any_case(&by_token) => {
            ("spacing and letter case differ", "compare = \"tokens\" and ignore-case = true", true)
        }
        Some(at) => {
            let (expected, actual) = (by_token.significant(expected), by_token.significant(actual));
            let (message, hint) = describe_token(rules, expected, actual, at);
            return Headline { message, hint, only_spacing: false };
        }
    };
    let hint = Some(format!("if the judge allows that, set {setting} in problem.toml"));
    Headline { message: format!("line {line}: only {what}"), hint, only_spacing }
}

fn describe_token(
    rules: &Rules,
    expected: &[u8],
    actual: &[u8],
    at: Mismatch,
) -> (String, Option<String>) {
    let (mut wanted, mut got) = (token_at(expected, at.expected), token_at(actual, at.actual));
    // A difference at the end of one text and the start of a token is a missing or extra token.
    if at.actual == actual.len() && at.expected == wanted.0 {
        got = (actual.len(), &[]);
    } else if at.expected == expected.len() && at.actual == got.0 {
        wanted = (expected.len(), &[]);
    }
    let line = line_number(actual, at.actual);
    // Long tokens are quoted from just before their difference.
    let quote = |(start, token): (usize, &[u8]), at: usize| {
        let skipped = if token.len() > TOKEN_BYTES {
            (at - start).saturating_sub(TOKEN_BYTES / 2)
        } else {
            0
        };
        let skipped = text::boundary(token, skipped);
        format!(
            "`{}{}`",
            if skipped > 0 { "…" } else { "" },
            text::clip(&token[skipped..], TOKEN_BYTES)
        )
    };
    let (wanted_text, got_text) = (quote(wanted, at.expected), quote(got, at.actual));
    let counts = || {
        format!(
            "{} for {} expected",
            text::count(tokens(actual).count(), "token"),
            tokens(expected).count()
        )
    };
    let mut message = match (wanted.1, got.1) {
        _ if actual.is_empty() => format!("the output is empty; expected {wanted_text}"),
        (_, []) => format!(
            "the output ends early, after line {line}; expected {wanted_text} next ({})",
            counts()
        ),
        ([], _) => format!(
            "line {line}: the output should have ended, but goes on with {got_text} ({})",
            counts()
        ),
        _ if rules.mode == Mode::Tokens => {
            let number = tokens(&actual[..got.0]).count() + 1;
            format!("line {line}, token {number}: expected {wanted_text}, got {got_text}")
        }
        _ => format!("line {line}: expected {wanted_text}, got {got_text}"),
    };
    let mut hint = None;
    match (Tolerance::deviation(wanted.1, got.1), rules.tolerance) {
        (Some(error), Some(tolerance)) => {
            let (absolute, relative) = (error.absolute, error.relative);
            message += &format!(
                ": absolute error {absolute:.2e}, relative error {relative:.2e}, tolerance {tolerance}"
            );
        }
        (Some(error), None)
            if error.absolute.min(error.relative) < 1e-4 && wanted.1.contains(&b'.') =>
        {
            hint = Some("if the statement allows an error, set a tolerance such as tolerance = 1e-6 in problem.toml".into());
        }
        _ => {}
    }
    (message, hint)
}

/// The token that includes or ends at `at`, with its offset. It is empty past the last one.
fn token_at(text: &[u8], at: usize) -> (usize, &[u8]) {
    let start = token_start(text, at);
    let len = text[start..].iter().take_while(|&&byte| !is_blank(byte)).count();
    (start, &text[start..start + len])
}
