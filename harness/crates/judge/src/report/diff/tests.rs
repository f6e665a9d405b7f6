//! The diff as it is printed, against a slow reading of both texts that shares no code with it.

use super::render;
use gavel_os::ui::{GREEN, RED, unpaint};
use gavel_text::compare::{Mode, Rules, Tolerance};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn painted(rules: &Rules, expected: &str, actual: &str) -> Option<Vec<String>> {
    let (expected, actual) = (expected.as_bytes(), actual.as_bytes());
    let at = rules.mismatch(expected, actual)?;
    let (expected, actual) = (rules.significant(expected), rules.significant(actual));
    Some(render(rules, expected, actual, at, false, 120, None).section.lines)
}

#[track_caller]
fn assert_diff(mode: Mode, expected: &str, actual: &str, wanted: &[&str]) {
    let lines = painted(&Rules::plain(mode), expected, actual).unwrap();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| unpaint(line))), wanted);
}

#[test]
fn lines_too_many_or_too_few_at_the_end_are_the_only_ones_with_a_sign() {
    for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
        assert_diff(mode, "1\n2\n", "1\n2\n3\n", &["1   1", "2   2", "3 + 3"]);
        assert_diff(mode, "4\n4\n4\n", "4\n4\n", &["1   4", "2   4", "3 - 4"]);
        assert_diff(mode, "1\n", "", &["1 - 1"]);
        assert_diff(mode, "", "1\n", &["1 + 1"]);
    }
}

#[test]
fn a_lost_line_does_not_make_the_later_ones_wrong() {
    assert_diff(Mode::Lines, "a\nb\nc\n", "a\nc\n", &["1   a", "2 - b", "2   c"]);
}

#[test]
fn a_word_is_marked_whole_and_a_lost_word_alone() {
    assert_diff(Mode::Lines, "7 10", "7 100", &["1 - 7 10", "      ^^", "1 + 7 100", "      ^^^"]);
    assert_diff(Mode::Lines, "a b c d", "a c d", &["1 - a b c d", "      ^^", "1 + a c d"]);
}

#[test]
fn tokens_that_are_right_on_other_lines_are_not_marked() {
    assert_diff(Mode::Tokens, "1 1", "1\n1 1", &["1   1", "1 - 1 1", "2 + 1 1", "      ^"]);
}

#[test]
fn the_end_of_the_window_is_not_taken_for_a_difference() {
    let answer = String::from_iter((0..1000).map(|number| format!("{number}\n")));
    let lines = painted(&Rules::plain(Mode::Lines), &answer, &format!("x\n{answer}")).unwrap();
    let rows = Vec::from_iter(lines.iter().filter_map(|line| Shown::parse(line)));
    assert_eq!(String::from_iter(rows.iter().map(|row| row.sign)), "+  ");
}

/// A printed line of one of the texts.
struct Shown {
    number: usize,
    sign: char,
    text: String,
    /// How many bytes stand before the first mark, if there is one.
    unmarked: Option<usize>,
}

impl Shown {
    fn parse(painted: &str) -> Option<Self> {
        let plain = unpaint(painted);
        let (number, rest) = plain.trim_start().split_once(' ')?;
        let number = number.parse().ok()?;
        let text = rest[2..].replace("\\n", "\n").replace("\\r", "\r");
        let marks = [GREEN, RED].map(|style| style.bold().underline().to_string());
        let first_mark = marks.iter().find_map(|mark| painted.find(mark));
        let margin = plain.len() - rest[2..].len();
        let unmarked = first_mark.map(|at| unpaint(&painted[..at]).len() - margin);
        Some(Self { number, sign: rest.chars().next()?, text, unmarked })
    }
}

fn lines_of(rules: &Rules, text: &str) -> Vec<String> {
    let text = if rules.mode == Mode::Exact { text } else { text.trim_end() };
    let text = text.replace("\r\n", "¶\n");
    text.split_inclusive(['\n', '\r']).map(|line| line.replace('¶', "\r")).collect()
}

fn same_word(rules: &Rules, left: &str, right: &str) -> bool {
    let value = |word: &str| word.parse::<f64>().ok();
    left == right
        || rules.ignore_case && left.eq_ignore_ascii_case(right)
        || rules.tolerance.is_some() && value(left).is_some() && value(left) == value(right)
}

fn same_line(rules: &Rules, left: &str, right: &str) -> bool {
    match rules.mode {
        Mode::Exact => same_word(rules, left, right),
        Mode::Lines => same_word(rules, left.trim_end(), right.trim_end()),
        Mode::Tokens => {
            let (left, right) = (left.split_whitespace(), right.split_whitespace());
            left.clone().count() == right.clone().count()
                && left.zip(right).all(|(left, right)| same_word(rules, left, right))
        }
    }
}

/// Each word, after the index of its line and the column of its end.
fn words(lines: &[String]) -> Vec<(usize, usize, &str)> {
    let mut words = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut end = 0;
        for word in line.split_whitespace() {
            end += line[end..].find(word).unwrap() + word.len();
            words.push((index, end, word));
        }
    }
    words
}

/// In one text, where the words end that come before the first difference.
#[derive(Clone, Copy, Default)]
struct RightUntil {
    /// The index of a line. All lines before it are right.
    line: usize,
    column: usize,
}

fn right_until(rules: &Rules, texts: [&[String]; 2]) -> [RightUntil; 2] {
    let [expected, actual] = texts;
    if rules.mode == Mode::Tokens {
        let words = texts.map(words);
        let pairs = words[0].iter().zip(&words[1]);
        let right = pairs.take_while(|(left, right)| same_word(rules, left.2, right.2)).count();
        return words.map(|words| match words[..right].last() {
            Some(&(line, column, _)) => RightUntil { line, column },
            None => RightUntil::default(),
        });
    }
    let pairs = || expected.iter().zip(actual);
    let line = pairs().take_while(|(left, right)| same_line(rules, left, right)).count();
    let column = pairs().nth(line).map_or(0, |(left, right)| {
        let pieces = left.split_inclusive(' ').zip(right.split_inclusive(' '));
        let same = pieces.take_while(|(left, right)| same_word(rules, left, right));
        String::from_iter(same.map(|(piece, _)| piece)).trim_end().len()
    });
    [RightUntil { line, column }; 2]
}

fn check(rules: &Rules, expected: &str, actual: &str) -> Result<(), String> {
    let Some(painted) = painted(rules, expected, actual) else { return Ok(()) };
    let shown = Vec::from_iter(painted.iter().filter_map(|line| Shown::parse(line)));
    let texts = [lines_of(rules, expected), lines_of(rules, actual)];
    let right = right_until(rules, [&texts[0], &texts[1]]);
    let require = |holds: bool, claim: &str| match holds {
        true => Ok(()),
        false => Err(format!("{claim}\n{}", unpaint(&painted.join("\n")))),
    };
    require(shown.iter().any(|row| row.sign != ' '), "some row has a sign")?;
    let mut without_sign = [Vec::new(), Vec::new()];
    for (side, signs) in ["-", "+ "].into_iter().enumerate() {
        let rows = Vec::from_iter(shown.iter().filter(|row| signs.contains(row.sign)));
        require(rows.is_sorted_by(|a, b| a.number < b.number), "the numbers rise")?;
        let RightUntil { line: first, column } = right[side];
        for row in &rows {
            let line = texts[side].get(row.number - 1).map(|line| line.trim_end());
            require(line == Some(row.text.trim_end()), "each row is that line of its text")?;
            require(
                row.sign == ' ' || row.number > first,
                "no line before the difference has a sign",
            )?;
            let is_early = row.number == first + 1 && row.unmarked.is_some_and(|it| it < column);
            require(!is_early, "no word before the difference is marked")?;
        }
        let has_sign =
            |index: usize| rows.iter().any(|it| it.number == index + 1 && it.sign != ' ');
        // Among tokens, blank lines and the layout of the right part do not count.
        let counts = |index: usize, line: &str| {
            rules.mode != Mode::Tokens || !line.trim().is_empty() && (index > first || column == 0)
        };
        let lines = texts[side].iter().enumerate();
        without_sign[side] =
            lines.filter(|(at, line)| !has_sign(*at) && counts(*at, line)).map(|it| it.1).collect();
    }
    let [expected, actual] = &without_sign;
    let agree = expected.len() == actual.len()
        && expected.iter().zip(actual).all(|(left, right)| same_line(rules, left, right));
    let may_be_cut = shown.iter().filter(|row| row.sign != ' ').count() >= super::MAX_CHANGED_ROWS;
    require(agree || may_be_cut, "the lines without a sign are the same in both texts")
}

const WORDS: [&str; 7] = ["1", "1", "1.0", "10", "4", "a", "A"];
const GAPS: [&str; 10] = ["\n", "\n", "\n", "\n", " ", " ", "  ", "\r\n", "\r", "\n\n"];

/// A text, and a copy of it in which a few words or gaps are added, lost or replaced.
fn similar_texts(random: &mut impl RngExt) -> [String; 2] {
    let any = [&WORDS[..], &GAPS].concat();
    let mut first = Vec::new();
    for _ in 0..random.random_range(0..9) {
        first.extend([*WORDS.choose(random).unwrap(), *GAPS.choose(random).unwrap()]);
    }
    let mut second = first.clone();
    for _ in 0..random.random_range(1..4) {
        let start =
            if random.random() { second.len() } else { random.random_range(0..=second.len()) };
        let end = second.len().min(start + random.random_range(0..3));
        let added =
            Vec::from_iter((0..random.random_range(0..3)).map(|_| *any.choose(random).unwrap()));
        second.splice(start..end, added);
    }
    [first.concat(), second.concat()]
}

#[test]
fn the_rows_agree_with_both_texts_and_nothing_before_the_first_difference_is_marked() {
    let tolerance = Some(Tolerance { absolute: Some(1e-9), relative: None });
    let mut ways = vec![Rules { tolerance, ..Rules::plain(Mode::Tokens) }];
    for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
        ways.extend([false, true].map(|ignore_case| Rules { ignore_case, ..Rules::plain(mode) }));
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..1000 {
        let [first, second] = similar_texts(&mut random);
        for rules in &ways {
            for (expected, actual) in [(&first, &second), (&second, &first)] {
                if let Err(fault) = check(rules, expected, actual) {
                    panic!("{rules:?} {expected:?} {actual:?}: it is not true that {fault}");
                }
            }
        }
    }
}

#[test]
fn no_cut_hides_the_expected_line_or_the_solutions() {
    let many = "lost\n".repeat(30);
    for (expected, actual, wanted) in [
        (
            "a\nb\n7 13 4 4 6\nNO".into(),
            "a\nb\n7 13 6 4 4\nNO".into(),
            ["3 - 7 13 4 4 6", "3 + 7 13 6 4 4"],
        ),
        (format!("a\n{many}z"), "a\nz".into(), [" 2 - lost", " 2   z"]),
        ("a\nz".into(), format!("a\n{many}z"), [" 2 + lost", "32   z"]),
    ] {
        let (rules, expected, actual) =
            (Rules::plain(Mode::Lines), expected.as_bytes(), actual.as_bytes());
        let diff = render(
            &rules,
            expected,
            actual,
            rules.mismatch(expected, actual).unwrap(),
            false,
            80,
            None,
        );
        for depth in [1, 3, 5, 8, usize::MAX] {
            let shown = unpaint(&diff.section.render(depth).join("\n"));
            assert!(wanted.iter().all(|line| shown.contains(line)), "{shown}");
        }
    }
}
