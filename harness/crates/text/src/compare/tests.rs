//! The fast comparison against the rules as the manual words them, on every short text.

use super::split::{line_count, line_number, line_start, lines};
use super::{Mismatch, Mode, Rules};

fn texts(max_len: u32) -> Vec<String> {
    let text = |len, code: usize| -> String {
        (0..len).map(|at| ['a', 'A', ' ', '\n', '\r'][code / 5usize.pow(at) % 5]).collect()
    };
    (0..=max_len).flat_map(|len| (0..5usize.pow(len)).map(move |code| text(len, code))).collect()
}

fn canonical(rules: &Rules, text: &str) -> String {
    let text = if rules.ignore_case { text.to_lowercase() } else { text.to_owned() };
    match rules.mode {
        Mode::Exact => text,
        Mode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Mode::Lines => {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
        }
    }
}

#[test]
fn texts_match_when_their_canonical_forms_do() {
    let texts = texts(4);
    for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
        for ignore_case in [false, true] {
            let rules = Rules { ignore_case, ..Rules::plain(mode) };
            let forms: Vec<_> = texts.iter().map(|text| (text, canonical(&rules, text))).collect();
            for (left, left_form) in &forms {
                for (right, right_form) in &forms {
                    let accepted = rules.accepts(left.as_bytes(), right.as_bytes());
                    assert_eq!(accepted, left_form == right_form, "{rules:?} {left:?} {right:?}");
                }
            }
        }
    }
}

#[test]
fn one_changed_byte_is_found_anywhere_in_a_long_text() {
    let expected = "123 56\n".repeat(1300).into_bytes();
    for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
        for at in (0..expected.len()).filter(|&at| expected[at].is_ascii_digit()) {
            let mut actual = expected.clone();
            actual[at] = b'x';
            let found = Rules::plain(mode).mismatch(&expected, &actual);
            assert_eq!(found, Some(Mismatch { expected: at, actual: at }), "{mode:?}");
        }
    }
}

#[test]
fn positions_agree_with_walking_the_lines() {
    for text in texts(5).iter().map(String::as_bytes) {
        assert_eq!(line_count(text), lines(text).count(), "{text:?}");
        for at in 0..=text.len() {
            let starts = lines(text).map(|(start, _)| start).take_while(|&start| start <= at);
            let walked = starts.zip(1..).last().unwrap_or((0, 1));
            assert_eq!((line_start(text, at), line_number(text, at)), walked, "{text:?} {at}");
        }
    }
}
