//! Finds where a statement accepts more than the very answer.

use super::Page;
use crate::math::signs;
use gavel_text::compare::Allowance;

const ERROR_WORDS: [&str; 4] = ["absolute error", "relative error", "absolute or relative", "誤差"];
const ANY_ANSWER: &[&str] = &[
    "any of them",
    "any one of",
    "any of the",
    "print any",
    "output any",
    "any such",
    "any order",
    "multiple solutions",
    "multiple answers",
    "multiple possible",
    "multiple such",
    "multiple valid",
    "more than one solution",
    "will be accepted",
    "is accepted",
    "one such",
    "print one of",
    "どれを",
    "いずれを",
    "どの解",
    "どちらを",
    "複数存在",
    "複数ある",
    "複数考え",
    "正解とみな",
    "正解となり",
    "正答とみな",
    "正答と判定",
    "任意の順",
    "どの順",
    "一つ出力",
    "ひとつ出力",
    "1 つ出力",
    "一つ求め",
    "ひとつ求め",
    "1 つ求め",
    "一例",
];
/// These say that the checker ignores the case of letters, or the like.
const ONE_ANSWER: [&str; 4] =
    ["case-insensitive", "lexicographically smallest", "辞書順最小", "辞書順で最小"];
/// Where the bound cannot be read.
const USUAL_TOLERANCE: f64 = 1e-6;

pub fn of(page: &Page) -> Option<Allowance> {
    let plain = |text: &str| signs::normalise(&text.replace('\n', " ")).to_lowercase();
    let (output, task) = (plain(&page.output), plain(&page.task));
    let has = |text: &str, words: &[&str]| words.iter().any(|it| text.contains(it));
    if has(&output, &ERROR_WORDS) {
        return Some(Allowance::Tolerance(tolerance(&output).unwrap_or(USUAL_TOLERANCE)));
    }
    let asks_for_one = has(
        &task,
        &[
            "find one",
            "print one",
            "construct one",
            "show one",
            "つ求め",
            "つ構成",
            "つ構築",
            "つ示",
        ],
    );
    (has(&output, ANY_ANSWER) && !has(&output, &ONE_ANSWER) || asks_for_one)
        .then_some(Allowance::OtherAnswers)
}

/// From `10^{-6}`.
fn tolerance(text: &str) -> Option<f64> {
    let dense = text.replace([' ', '{'], "");
    let (_, after) = dense.split_once("10^-")?;
    format!("1e-{}", after.split(|it: char| !it.is_ascii_digit()).next()?).parse().ok()
}
