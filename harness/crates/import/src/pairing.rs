//! The rule by which case files pair up: one word in a path says "input" or "answer", and two paths
//! that are the same without that word are one case.

use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::ops::Range;

const INPUT_WORDS: &str = "in inp input stdin infile indata question";
const ANSWER_WORDS: &str = "ans answer exp expect expected correct ok";
/// Also words for an answer. But some tools use them for what the solution printed last.
const OUTPUT_WORDS: &str = "out outp output stdout outfile res result sol";
/// Endings that tell nothing about a file but that it is data.
const NEUTRAL_ENDINGS: [&str; 4] = ["txt", "text", "dat", "data"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Input,
    Answer,
}

/// What a path says about its file.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub side: Side,
    /// The path without the word.
    pub case: String,
}

#[derive(Default)]
pub struct Pair<'a> {
    pub input: Option<&'a str>,
    pub answer: Option<&'a str>,
    /// What the solution printed, as `1.out` is beside `1.ans`.
    pub own_output: Option<&'a str>,
}

impl<'a> Pair<'a> {
    fn add_answer(&mut self, file: &'a str) -> Result<()> {
        let Some(twin) = self.answer.replace(file) else { return Ok(()) };
        match (may_be_own_output(twin), may_be_own_output(file)) {
            (true, false) => self.own_output = Some(twin),
            (false, true) => (self.answer, self.own_output) = (Some(twin), Some(file)),
            _ => bail!("both {twin} and {file} could be the answer of one case; remove one"),
        }
        Ok(())
    }
}

/// By the names of the cases.
pub fn pair<'a>(files: &[&'a str]) -> Result<BTreeMap<String, Pair<'a>>> {
    // Where in/ and out/ hold the same name, no word of that name counts.
    let mut by_folders: BTreeMap<String, Vec<(Side, &str)>> = BTreeMap::new();
    for &file in files {
        if let Some(Reading { side, case }) = by_folder(file) {
            by_folders.entry(case).or_default().push((side, file));
        }
    }
    let has_partner = |it: &Reading| by_folders[&it.case].iter().any(|(side, _)| *side != it.side);
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    let mut unmarked = Vec::new();
    for &file in files {
        let Some(Reading { side, case }) = by_folder(file).filter(has_partner).or(read(file))
        else {
            unmarked.push(file);
            continue;
        };
        let case = case.strip_suffix(".in").unwrap_or(&case).to_owned();
        let pair = pairs.entry(case).or_default();
        match side {
            Side::Input => {
                if let Some(twin) = pair.input.replace(file) {
                    bail!("both {twin} and {file} could be the input of one case; remove one");
                }
            }
            Side::Answer => pair.add_answer(file)?,
        }
    }
    // An input needs no word if its answer has one, as in Polygon's `01` and `01.a`.
    for file in unmarked {
        if let Some(pair) = pairs.get_mut(without_neutral_ending(file)) {
            pair.input.get_or_insert(file);
        }
    }
    Ok(pairs)
}

/// The file's own name counts before its folders.
pub fn read(file: &str) -> Option<Reading> {
    let (folders, name) = file.rsplit_once('/').unwrap_or(("", file));
    let Some(Reading { side, case }) = by_name(without_neutral_ending(name)) else {
        return by_folder(file);
    };
    let folders = without_side_folder(folders).map_or(folders.to_owned(), |it| it.case);
    Some(Reading { side, case: join(&folders, &case) })
}

/// The same, for a file among others: sources and build products have such words too.
pub fn read_strictly(file: &str) -> Option<Reading> {
    let name = without_neutral_ending(file.rsplit('/').next()?);
    let is_of_data = |ending: &str| {
        side_of(ending).is_some() || ending.starts_with(|it: char| it.is_ascii_digit())
    };
    read(file).filter(|_| name.rsplit_once('.').is_none_or(|(_, ending)| is_of_data(ending)))
}

fn by_folder(file: &str) -> Option<Reading> {
    let (folders, name) = file.rsplit_once('/')?;
    let Reading { side, case } = without_side_folder(folders)?;
    Some(Reading { side, case: join(&case, without_neutral_ending(name)) })
}

/// The word must end a folder's name, as in `sample_input`.
fn without_side_folder(folders: &str) -> Option<Reading> {
    let mut parts = folders.rmatch_indices('/').map(|(at, _)| at).collect::<Vec<_>>();
    parts.insert(0, folders.len());
    parts.into_iter().find_map(|end| {
        let (side, place) = last_side_word(&folders[..end]).filter(|(_, it)| it.end == end)?;
        let before = folders[..place.start].trim_end_matches(SEPARATORS);
        Some(Reading { side, case: join(before, &folders[end..]) })
    })
}

fn by_name(name: &str) -> Option<Reading> {
    let reading = |side: Side, case: &str| Some(Reading { side, case: case.to_owned() });
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    match (stem, ending) {
        (_, "i") => return reading(Side::Input, stem),
        (_, "o" | "a" | "A") => return reading(Side::Answer, stem),
        ("I", _) if side_of(ending).is_none() => return reading(Side::Input, ending),
        ("O", _) if side_of(ending).is_none() => return reading(Side::Answer, ending),
        _ => {}
    }
    let (side, place) = last_side_word(name)?;
    let (before, after) = (&name[..place.start], &name[place.end..]);
    // Another ending, as in `input.rs`, says what the file really is.
    if after.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic)) {
        return None;
    }
    let case = format!("{before}{}", after.trim_start_matches(SEPARATORS));
    reading(side, case.trim_end_matches(SEPARATORS))
}

/// `expected_output` is one such word.
fn last_side_word(text: &str) -> Option<(Side, Range<usize>)> {
    let mut earlier = words(text).into_iter().rev();
    let (side, mut place) = earlier.find_map(|it| Some((side_of(&text[it.clone()])?, it)))?;
    if let Some(word) = earlier.next()
        && ["expected", "correct"].contains(&text[word.clone()].to_lowercase().as_str())
        && ["", "_", "-"].contains(&&text[word.end..place.start])
        && side == Side::Answer
    {
        place.start = word.start;
    }
    Some((side, place))
}

/// Runs of letters. A capital after a small letter starts one too.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, it)| it.is_alphabetic()) {
        let is_hump = letter.is_uppercase() && text[..at].ends_with(char::is_lowercase);
        match words.last_mut() {
            Some(word) if word.end == at && !is_hump => word.end += letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}

fn side_of(word: &str) -> Option<Side> {
    let is_answer = is_among(word, ANSWER_WORDS) || is_among(word, OUTPUT_WORDS);
    is_among(word, INPUT_WORDS).then_some(Side::Input).or(is_answer.then_some(Side::Answer))
}

fn is_among(word: &str, words: &str) -> bool {
    let word = word.to_lowercase();
    words.split(' ').any(|it| it == word || (it.len() > 3 && word == format!("{it}s")))
}

/// Whether the word that makes it an answer could also mean the solution's own output.
pub fn may_be_own_output(file: &str) -> bool {
    last_side_word(file).is_some_and(|(_, place)| is_among(&file[place], OUTPUT_WORDS))
}

fn without_neutral_ending(name: &str) -> &str {
    let neutral = |(_, ending): &(&str, &str)| NEUTRAL_ENDINGS.contains(&&*ending.to_lowercase());
    name.rsplit_once('.').filter(neutral).map_or(name, |(stem, _)| stem)
}

fn join(folders: &str, rest: &str) -> String {
    format!("{}/{}", folders.trim_matches('/'), rest.trim_matches('/')).trim_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_that_differ_in_the_one_word_are_a_case() {
        for (input, answer, case) in [
            ("1.in", "1.out", "1"),
            ("1.IN", "1.SOL", "1"),
            ("I.1", "O.1", "1"),
            ("01", "01.a", "01"),
            ("01.dat", "01.ans", "01"),
            ("a_input0.txt", "a_output0.txt", "a_0"),
            ("sum.in.1a", "sum.out.1a", "sum.1a"),
            ("ts1_input.txt", "ts1_expected_output.txt", "ts1"),
            ("testIn3", "testOut3", "test3"),
            ("all-in-one.in", "all-in-one.ok", "all-in-one"),
            ("7/input.txt", "7/answer.txt", "7"),
            ("Inputs/input00.txt", "Outputs/output00.txt", "00"),
            ("in/max_ans.txt", "out/max_ans.txt", "max_ans"),
            ("in/1.in", "out/1.in", "1"),
            ("input/1.in", "input/1.out", "1"),
            ("a/sample_in/g/1", "a/sample_out/g/1", "a/sample/g/1"),
        ] {
            let pairs = pair(&[answer, input, "input.rs", "README.md"]).unwrap();
            let found =
                Vec::from_iter(pairs.iter().map(|(name, it)| (&**name, it.input, it.answer)));
            assert_eq!(found, [(case, Some(input), Some(answer))]);
        }
    }

    #[test]
    fn of_two_answers_the_one_that_can_be_nothing_else_counts() {
        for [output, answer] in [["1.out", "1.ans"], ["output1.txt", "expected_output1.txt"]] {
            for files in [["1.in", output, answer], [answer, output, "1.in"]] {
                let pair = &pair(&files).unwrap()["1"];
                assert_eq!((pair.answer, pair.own_output), (Some(answer), Some(output)));
            }
        }
        let error = pair(&["1.in", "1.out", "1.res"]).err().unwrap().to_string();
        assert!(error.contains("both 1.out and 1.res"), "{error}");
    }
}
