//! Finds where a statement accepts more than the very answer.

use super::Page;
use crate::math::signs;
use gavel_text::compare::{Allowance, Tolerance};
use std::collections::HashSet;

const ERROR_WORDS: [&str; 5] =
    ["relative or absolute", "absolute error", "relative error", "absolute or relative", "誤差"];
const ANY_ANSWER: &[&str] = &[
    "any of them",
    "any one of",
    "any of the",
    "print any",
    "several answers",
    "several solutions",
    "several possible",
    "multiple correct",
    "any valid",
    "any possible",
    "any correct",
    "any solution",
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
const ASKS_FOR_ONE: [&str; 8] =
    ["find one", "print one", "construct one", "show one", "つ求め", "つ構成", "つ構築", "つ示"];
const ANY_CASE: [&str; 9] = [
    "in any (upper or lower) case",
    "in any case",
    "in any register",
    "in either case",
    "in any letter case",
    "in arbitrary case",
    "case-insensitive",
    "case insensitive",
    "any capitalization",
];
const NO_CASE: [&str; 4] =
    ["not case-sensitive", "not case sensitive", "case does not matter", "the case of letters in"];
/// These leave one answer, though the words around them seem to allow more.
const ONE_ANSWER: [&str; 3] = ["lexicographically smallest", "辞書順最小", "辞書順で最小"];
/// Where the bound cannot be read.
const USUAL_TOLERANCE: f64 = 1e-6;

/// What the statement says of how an output is compared.
#[derive(Debug, Default, PartialEq)]
pub struct Comparison {
    pub allows: Option<Allowance>,
    /// Set only where the statement gives the bound, and the kind of the error.
    pub tolerance: Option<Tolerance>,
    pub ignores_case: bool,
}

pub fn of(page: &Page) -> Comparison {
    let plain = |text: &str| signs::normalise(&text.replace('\n', " ")).to_lowercase();
    let (output, task) = (plain(&page.output), plain(&page.task));
    let ignores_case = output.split(". ").any(allows_any_case) && names_all_words(page, &output);
    let Some(at) = ERROR_WORDS.iter().filter_map(|it| output.find(it)).min() else {
        let allows_others = output.split(". ").any(|it| has(it, ANY_ANSWER) && !is_about_case(it))
            && !has(&output, &ONE_ANSWER)
            || has(&task, &ASKS_FOR_ONE);
        let allows = allows_others.then_some(Allowance::OtherAnswers);
        return Comparison { allows, tolerance: None, ignores_case };
    };
    let from_sentence = &output[output[..at].rfind(". ").map_or(0, |it| it + 2)..];
    let sentence = from_sentence.split(". ").next().unwrap_or_default();
    let bound = bound(from_sentence);
    let of_kind = |words: &[&str]| bound.filter(|_| has(sentence, words));
    let tolerance = Tolerance {
        absolute: of_kind(&["absolute", "絶対"]),
        relative: of_kind(&["relative", "相対"]),
    };
    Comparison {
        allows: Some(Allowance::Tolerance(bound.unwrap_or(USUAL_TOLERANCE))),
        tolerance: (tolerance != Tolerance::default()).then_some(tolerance),
        ignores_case,
    }
}

fn allows_any_case(sentence: &str) -> bool {
    let is_denied = has(sentence, &["not ", "only"]);
    has(sentence, &ANY_CASE) && !is_denied || has(sentence, &NO_CASE) && has(sentence, &["not "])
}

/// The permission is for words such as `YES`, and not for a string that the answer builds.
fn names_all_words(page: &Page, output: &str) -> bool {
    let words = |text: &str| {
        let all = text.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty());
        HashSet::<String>::from_iter(all.map(str::to_lowercase))
    };
    let shown = words(&String::from_iter(page.samples.iter().flat_map(|it| it.output.clone())));
    let has_single_letter = shown.iter().any(|it| it.len() == 1);
    !shown.is_empty() && !has_single_letter && shown.is_subset(&words(output))
}

fn is_about_case(sentence: &str) -> bool {
    has(sentence, &ANY_CASE)
        || has(sentence, &["positive answer", "positive response", "`yes`"])
            && sentence.contains("accepted")
}

fn has(text: &str, words: &[&str]) -> bool {
    words.iter().any(|it| text.contains(it))
}

/// From `10^{-6}`, which copied text has as `10-6`. `None` if there are several, or it has a factor.
fn bound(text: &str) -> Option<f64> {
    let dense = text.replace([' ', '{', '^'], "");
    let mut exponents =
        dense.split("10-").skip(1).map(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    let first = exponents.next()??;
    let is_plain = exponents.all(|it| it == Some(first)) && !dense.contains("*10-");
    format!("1e-{first}").parse().ok().filter(|it| is_plain && *it < 1.0)
}
