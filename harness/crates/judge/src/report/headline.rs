//! Says in one line how an output differs from its answer.

use gavel_text as text;
use gavel_text::compare::split::{self, is_blank, line_number, token_start, tokens};
use gavel_text::compare::{Mismatch, Mode, Rules, Tolerance};

const TOKEN_BYTES: usize = 40;

pub struct Headline {
    pub message: String,
    /// The arguments of `set` with which the output would pass.
    pub settings: Option<String>,
    pub only_spacing: bool,
}

pub fn describe(rules: &Rules, expected: &[u8], actual: &[u8], at: Mismatch) -> Headline {
    let line = line_number(actual, at.actual);
    let by_token = Rules { mode: Mode::Tokens, ..*rules };
    let any_case = |rules: &Rules| Rules { ignore_case: true, ..*rules }.accepts(expected, actual);
    let token_mismatch = by_token.mismatch(expected, actual);
    let (what, setting, only_spacing) = match token_mismatch {
        None => ("spacing differs", "compare=tokens", true),
        _ if any_case(rules) => ("letter case differs", "ignore-case=true", false),
        _ if any_case(&by_token) => {
            ("spacing and letter case differ", "compare=tokens ignore-case=true", true)
        }
        Some(at) => {
            let expected = by_token.significant(expected);
            let actual = by_token.significant(actual);
            let (message, is_fraction) = describe_token(rules, expected, actual, at);
            let settings =
                if is_fraction { accepting_tolerance(rules, expected, actual) } else { None };
            return Headline { message, settings, only_spacing: false };
        }
    };
    let settings = Some(setting.to_owned());
    Headline { message: format!("line {line}: only {what}"), settings, only_spacing }
}

/// Whether the output looks like another right answer. It may have the same tokens in another order,
/// be a list that differs in several places, or have another shape. One that only ends too early
/// or too late does not.
pub fn may_be_other_answer(expected: &[u8], actual: &[u8]) -> bool {
    const LONGEST_BYTES: usize = 64 << 10;
    if expected.len().max(actual.len()) > LONGEST_BYTES {
        return false;
    }
    let rows = |text| {
        Vec::from_iter(
            split::lines(text).map(|(_, line)| Vec::from_iter(split::tokens(line).map(|it| it.1))),
        )
    };
    let (expected, actual) = (rows(expected), rows(actual));
    let has_same_widths = expected.iter().map(Vec::len).eq(actual.iter().map(Vec::len));
    let has_lists = expected.iter().any(|row| row.len() > 1);
    let (mut expected, mut actual) = (expected.concat(), actual.concat());
    let differences = expected.iter().zip(&actual).filter(|(wanted, got)| wanted != got).count();
    if !has_same_widths {
        return differences > 0;
    }
    expected.sort();
    actual.sort();
    expected == actual || has_lists && differences > 1
}

/// The strictest of the usual tolerances with which the whole output passes.
fn accepting_tolerance(rules: &Rules, expected: &[u8], actual: &[u8]) -> Option<String> {
    let accepts = |bound: &f64| {
        let tolerance = Some(Tolerance { absolute: Some(*bound), relative: Some(*bound) });
        Rules { mode: Mode::Tokens, tolerance, ..*rules }.accepts(expected, actual)
    };
    let bound = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3]
        .into_iter()
        .find(accepts)
        .filter(|_| rules.tolerance.is_none())?;
    let mode = if rules.mode == Mode::Exact { "compare=tokens " } else { "" };
    Some(format!("{mode}tolerance={bound:e}"))
}

/// Also tells whether one of the two tokens has a decimal point.
fn describe_token(rules: &Rules, expected: &[u8], actual: &[u8], at: Mismatch) -> (String, bool) {
    let mut wanted = token_at(expected, at.expected);
    let mut got = token_at(actual, at.actual);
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
    let wanted_text = quote(wanted, at.expected);
    let got_text = quote(got, at.actual);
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
    if let (Some(error), Some(tolerance)) = (Tolerance::deviation(wanted.1, got.1), rules.tolerance)
    {
        message += &format!(
            ": absolute error {:.2e}, relative error {:.2e}, tolerance {tolerance}",
            error.absolute, error.relative
        );
    }
    (message, wanted.1.contains(&b'.') || got.1.contains(&b'.'))
}

/// The token that includes or ends at `at`, with its offset. It is empty past the last one.
fn token_at(text: &[u8], at: usize) -> (usize, &[u8]) {
    let start = token_start(text, at);
    let len = text[start..].iter().take_while(|&&byte| !is_blank(byte)).count();
    (start, &text[start..start + len])
}
