//! Restores the formulas in text that was copied from a page which MathJax 2 had drawn, or which had
//! plain `<sub>` and `<sup>`. There, an index, an exponent or a denominator simply follows its base.

use crate::math::formula::RELATION_SIGNS;
use crate::math::signs;
use std::collections::HashSet;

/// Only a formula that was drawn has these. One that was typed has `<=` and `*`.
const DRAWN_SIGNS: [char; 5] = ['≤', '≥', '⋅', '…', '≦'];
const FUNCTIONS: [&str; 5] = ["min", "max", "gcd", "mod", "lcm"];

/// A formula that can be read in two ways.
#[derive(Clone, PartialEq)]
pub struct Doubt {
    pub drawn: String,
    /// The first is the one that is kept if nothing decides.
    pub readings: [String; 2],
}

/// A run of letters and digits, with what stands between it and the run before.
#[derive(Clone, Copy, Default)]
struct Run<'a> {
    gap: &'a str,
    text: &'a str,
}

/// What the whole page tells about its formulas.
pub struct Restorer<'a> {
    /// The letters that have an index somewhere.
    lists: HashSet<char>,
    /// Those of them that have two.
    tables: HashSet<char>,
    /// For these, the second reading is taken.
    other_way: &'a [Doubt],
    pub doubts: Vec<Doubt>,
}

pub fn is_flattened(text: &str) -> bool {
    let is_script = |it: &[u8]| {
        it[0].is_ascii_alphanumeric()
            && b"_^".contains(&it[1])
            && (it[2].is_ascii_alphanumeric() || it[2] == b'{')
    };
    text.contains(DRAWN_SIGNS)
        && !signs::marks_formulas(text)
        && !text.as_bytes().windows(3).any(is_script)
}

/// A line break follows each formula.
fn with_whole_lines(text: &str) -> String {
    let goes_on = |line: &str| {
        let after_quote =
            line.strip_prefix(['"', '\'']).filter(|it| !it.starts_with(char::is_alphanumeric));
        let is_rest = line.starts_with([' ', '\u{a0}', ')', ']', ',', '.', ';', '—', '’', '»'])
            || line.starts_with("-th");
        let is_colon = line.starts_with(": ");
        is_rest && line.trim() != "..."
            || is_colon
            || after_quote
                .is_some_and(|it| !it.contains(['"', '\'']) || it.starts_with([' ', ',', '.']))
    };
    let lines = text.lines().flat_map(|line| [if goes_on(line) { "" } else { "\n" }, line]);
    lines.chain(["\n"]).collect()
}

fn runs(text: &str) -> Vec<Run<'_>> {
    let (mut runs, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (gap, after) =
            rest.split_at(rest.find(|it: char| it.is_ascii_alphanumeric()).unwrap_or(rest.len()));
        let text;
        (text, rest) = after
            .split_at(after.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(after.len()));
        runs.push(Run { gap, text });
    }
    runs
}

/// The letter that it starts with, and the rest.
fn split_base(run: &str) -> Option<(char, &str)> {
    let base = run.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((base, &run[1..]))
}

impl<'a> Restorer<'a> {
    pub fn new(text: &str, other_way: &'a [Doubt]) -> Self {
        let (mut lists, mut tables) = (HashSet::new(), HashSet::new());
        let all = runs(text);
        for (run, next) in all.iter().zip(all.iter().skip(1)) {
            if ["string", "integer", "integers"].contains(&run.text)
                && let Some((base, "2" | "3")) = split_base(next.text)
            {
                lists.insert(base);
            }
            let Some((base, index)) = split_base(run.text) else { continue };
            if ["0", "1", "i", "j", "ij"].contains(&index)
                || index.starts_with(&format!("11{base}"))
            {
                lists.insert(base);
                tables.extend((next.gap == "," && ["1", "j"].contains(&next.text)).then_some(base));
            }
        }
        Self { lists, tables, other_way, doubts: Vec::new() }
    }

    pub fn restore(&mut self, text: &str) -> String {
        let text = with_whole_lines(text);
        let all = runs(&text);
        let (mut restored, mut at) = (String::new(), 0);
        while at < all.len() {
            restored.push_str(all[at].gap);
            let is_rounded = |it: &Run| it.gap.starts_with(['⌋', '⌉']);
            let (formula, taken) = match all.get(at + 1) {
                Some(next) if is_rounded(next) && !all[at].gap.ends_with('/') => {
                    (rounded_fraction(&mut restored, all[at].text), 1)
                }
                _ if all[at].text.starts_with(|it: char| it.is_ascii_digit()) => {
                    (self.number(&mut restored, all[at].text), 1)
                }
                _ => self.name(&all, at),
            };
            restored.push_str(&formula);
            at += taken;
        }
        restored
    }

    fn either(&mut self, drawn: &str, readings: [String; 2]) -> String {
        let doubt = Doubt { drawn: drawn.to_owned(), readings };
        let reading = doubt.readings[usize::from(self.other_way.contains(&doubt))].clone();
        // The reader gives up long before it has so many.
        if self.doubts.len() < 100 && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
        reading
    }

    /// `before` is all that has been restored, which a fraction may reach back into.
    fn number(&mut self, before: &mut String, run: &str) -> String {
        let power_of =
            |base: &str| run.strip_prefix(base).filter(|it| !it.is_empty() && !it.starts_with('0'));
        let power = |base: &str, exponent: &str| format!("{base}^{{{exponent}}}");
        let is_name = |it: &str| it.len() == 1 && it.starts_with(char::is_alphabetic);
        let is_up_to = |digits: &str, low: u32, high: u32| {
            digits.parse().is_ok_and(|it| (low..=high).contains(&it))
        };
        let is_decimal =
            before.strip_suffix('.').is_some_and(|it| it.ends_with(|it: char| it.is_ascii_digit()));
        match (power_of("10"), power_of("2")) {
            _ if is_decimal => run.to_owned(),
            // The number of pairs.
            _ if run == "2" && (before.ends_with("−1)") || before.ends_with("+1)")) => {
                "/2".into()
            }
            _ if run.len() == 1 && before.ends_with(')') => {
                self.either(&format!("){run}"), [format!("/{run}"), power("", run)])
            }
            _ if run == "12" && ends_with_name_and_sign(before) => {
                let start = before.char_indices().nth_back(1).map_or(0, |(at, _)| at);
                let sum = before.split_off(start);
                self.either(&format!("{sum}12"), [format!("({sum}1)/2"), format!("{sum}12")])
            }
            (Some(exponent), _) if is_up_to(exponent, 1, 18) => power("10", exponent),
            (Some(exponent), _) if is_up_to(exponent, 19, u32::MAX) => {
                self.either(run, [run.into(), power("10", exponent)])
            }
            (Some(name), _) if is_name(name) => self.either(run, [run.into(), power("10", name)]),
            (_, Some(exponent)) if is_up_to(exponent, 10, 64) || is_name(exponent) => {
                self.either(run, [run.into(), power("2", exponent)])
            }
            _ => run.to_owned(),
        }
    }

    /// Also returns how many runs it took.
    fn name(&mut self, all: &[Run], at: usize) -> (String, usize) {
        let run = all[at].text;
        let Some((base, index)) = split_base(run).filter(|(_, index)| !index.is_empty()) else {
            return (run.to_owned(), 1);
        };
        let next = all.get(at + 1).copied().unwrap_or_default();
        let follows_dots = all[at].gap.contains(['…', '⋯']) || all[at].gap.contains("...");
        let is_in_formula =
            all[at].gap.ends_with(RELATION_SIGNS) || next.gap.starts_with(RELATION_SIGNS);
        let is_small =
            |it: char| it.is_ascii_digit() || it.is_ascii_uppercase() || "ij".contains(it);
        if !self.lists.contains(&base) {
            return match (index, run.strip_suffix('i')) {
                ("2" | "3", _) => {
                    (self.either(run, [format!("{base}/{index}"), format!("{base}^{index}")]), 1)
                }
                (_, Some(name))
                    if is_in_formula && !FUNCTIONS.iter().any(|it| run.starts_with(it)) =>
                {
                    (format!("{name}_i"), 1)
                }
                _ => (run.to_owned(), 1),
            };
        }
        let is_word = run.len() > 2 && run.bytes().all(|it| it.is_ascii_alphabetic());
        let is_index = match index {
            "ij" | "ji" => true,
            _ if index.len() == 1 && (follows_dots || is_in_formula) => true,
            _ if index.starts_with(|it: char| it.is_ascii_digit()) => true,
            _ => {
                !is_word && index.starts_with(is_small)
                    || follows_dots && index.len() == 2 && !index.contains(['a', 'e', 'o'])
            }
        };
        if !is_index {
            return (
                run.strip_suffix('i')
                    .filter(|_| is_in_formula)
                    .map_or(run.to_owned(), |it| format!("{it}_i")),
                1,
            );
        }
        // The cells of a row may touch, as in `a11a12`.
        if index.contains(base) && !"ij".contains(base) {
            return (index.split(base).map(|it| format!("{base}_{{{it}}}")).collect(), 1);
        }
        let with_next = format!("{base}_{{{index}{}{}}}", next.gap, next.text);
        let alone = format!("{base}_{{{index}}}");
        let is_step = ["−", "+"].contains(&next.gap)
            && next.text == "1"
            && !index.ends_with(|it: char| it.is_ascii_digit());
        let has_neighbour = [at.wrapping_sub(1), at + 2]
            .iter()
            .any(|&it| all.get(it).is_some_and(|it| it.text == run));
        match next.gap {
            "," if self.tables.contains(&base) && next.text.len() == 1 => (with_next, 2),
            _ if is_step && (follows_dots || has_neighbour) => (with_next, 2),
            _ if is_step => {
                let drawn = format!("{run}{}1", next.gap);
                (self.either(&drawn, [format!("{alone}{}1", next.gap), with_next]), 2)
            }
            _ => (alone, 1),
        }
    }
}

/// As in `n+` or `n−`.
fn ends_with_name_and_sign(text: &str) -> bool {
    text.strip_suffix(['+', '−'])
        .is_some_and(|it| it.ends_with(|it: char| it.is_ascii_alphabetic()))
}

/// Between the brackets of rounding, the last character is a denominator.
fn rounded_fraction(before: &mut String, last: &str) -> String {
    let opening = before.char_indices().rev().take(20).find(|(_, it)| "⌊⌈".contains(*it));
    let (Some((at, bracket)), Some(cut)) = (opening, last.len().checked_sub(1)) else {
        return last.to_owned();
    };
    let start = before.split_off(at + bracket.len_utf8());
    format!("({start}{})/{}", &last[..cut], &last[cut..])
}
