//! Restores the formulas in text that was copied from a page which KaTeX had drawn.
//!
//! There, an index, an exponent or each part of a fraction stands on a line of its own. Where the
//! page also has MathML, each formula comes twice: first with one sign on each line.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// KaTeX ends what reaches below the line with this.
const LOWERED: char = '\u{200b}';
const MOST_SIGNS: usize = 200;
const LONGEST_ROW: usize = 60;
const DEEPEST_STACK: usize = 3;
const DRAWN_SIGNS: [(&str, &str); 4] =
    [("\n\u{e020}\n=", "≠"), ("\u{e020}\n=", "≠"), ("\u{e020}", "≠"), ("\u{a0}", " ")];

/// Then a formula of one letter is a line, and starts the next line too.
pub fn has_mathml(text: &str) -> bool {
    let lines =
        Vec::from_iter(text.lines().map(|line| line.chars().map(upright).collect::<String>()));
    let is_doubled = |pair: &&[String]| {
        pair[0].len() == 1
            && pair[0].starts_with(char::is_alphabetic)
            && pair[1].starts_with(&pair[0])
    };
    lines.iter().any(|line| line == "≤") || lines.windows(2).filter(is_doubled).count() > 1
}

pub fn restore(text: &str, has_mathml: bool) -> String {
    let upright: String = text.chars().map(upright).collect();
    let text = DRAWN_SIGNS.iter().fold(upright, |text, (drawn, sign)| text.replace(drawn, sign));
    let text = if has_mathml { without_mathml(&text) } else { text };
    let (mut restored, mut rest) = (String::new(), text.as_str());
    while !rest.is_empty() {
        rest = take_row(rest, &mut restored, 0);
        restored.push('\n');
        rest = rest.strip_prefix('\n').unwrap_or(rest);
    }
    restored
}

/// Unicode has italic letters of its own for formulas.
fn upright(letter: char) -> char {
    let shifted = |from: char, to: u8| char::from(to + (letter as u32 - from as u32) as u8);
    match letter {
        '𝐴'..='𝑍' => shifted('𝐴', b'A'),
        '𝑎'..='𝑧' => shifted('𝑎', b'a'),
        'ℎ' => 'h',
        _ => letter,
    }
}

/// Copies the text up to the end of its row, and returns the rest.
fn take_row<'a>(mut text: &'a str, row: &mut String, depth: usize) -> &'a str {
    loop {
        let (line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        let opens_stack = line.ends_with(' ') && !rest.is_empty() && depth < DEEPEST_STACK;
        let Some((rows, is_lowered, after)) = opens_stack.then(|| stack(rest, depth)).flatten()
        else {
            row.push_str(line);
            return rest;
        };
        row.push_str(&line[..line.len() - 1]);
        let has_limits = row.ends_with(['∑', '∏']);
        row.push_str(&match rows.as_slice() {
            [lower, upper] if has_limits => format!("_{{{lower}}}^{{{upper}}}"),
            [lower, upper] => format!("\\frac{{{upper}}}{{{lower}}}"),
            _ if is_lowered => format!("_{{{}}}", rows[0]),
            _ => format!("^{{{}}}", rows[0]),
        });
        text = after;
    }
}

/// One or two rows, the lower one first. A line that starts with a blank ends them.
fn stack(mut text: &str, depth: usize) -> Option<(Vec<String>, bool, &str)> {
    let mut rows = Vec::new();
    while rows.len() < 2 {
        let mut row = String::new();
        text = take_row(text.strip_prefix('\n')?, &mut row, depth + 1);
        if row.is_empty() || row.len() > LONGEST_ROW {
            return None;
        }
        rows.push(row);
        if let Some(after) = text.strip_prefix(&format!("\n{LOWERED}\n ")) {
            return Some((rows, true, after));
        }
        if let Some(after) = text.strip_prefix("\n ").filter(|_| rows.len() == 1) {
            return Some((rows, false, after));
        }
    }
    None
}

fn without_mathml(text: &str) -> String {
    let lines = Vec::from_iter(text.split('\n'));
    let signs = Signs::of(&lines);
    let (mut kept, mut at) = (String::new(), 0);
    while at < lines.len() {
        let repeated = (1..=MOST_SIGNS)
            .take_while(|count| {
                signs.has_any(at) && lines.get(at + count - 1).is_some_and(|line| is_one_sign(line))
            })
            .filter(|count| signs.come_again(at, at + count))
            // Only a fraction is drawn with another sign first.
            .max_by_key(|count| (lines[at + count].starts_with(lines[at]), *count));
        let drawn = match repeated {
            Some(count) => at + count..signs.end_of_repetition(at, at + count),
            None => at..at + 1,
        };
        if repeated.is_some() && is_unfinished(lines[at.saturating_sub(1)]) {
            kept.pop();
        }
        at = drawn.end;
        kept.extend(lines[drawn].iter().flat_map(|line| [line, "\n"]));
    }
    kept
}

fn is_one_sign(line: &str) -> bool {
    let is_all = |is_wanted: fn(char) -> bool| !line.is_empty() && line.chars().all(is_wanted);
    line.chars().count() == 1
        || is_all(char::is_alphabetic)
        || is_all(|it| it.is_ascii_digit() || it == '.')
        || is_all(char::is_whitespace)
}

/// Whether a formula that follows belongs to the same line of the page.
fn is_unfinished(line: &str) -> bool {
    line != " " && line.ends_with(|it| " (（、，,-=「はがのとをに各さ".contains(it))
}

/// Running sums of the hashes of all visible signs. Two stretches with the same sum have the same
/// signs, in any order.
struct Signs {
    sums: Vec<u64>,
    line_starts: Vec<usize>,
}

impl Signs {
    fn of(lines: &[&str]) -> Self {
        let is_visible =
            |it: &char| !it.is_whitespace() && !matches!(*it, LOWERED | '\u{2061}'..='\u{2064}');
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let (mut sums, mut line_starts) = (vec![0u64], vec![0]);
        for line in lines {
            for sign in line.chars().filter(is_visible) {
                sums.push(sums[sums.len() - 1].wrapping_add(hasher.hash_one(sign)));
            }
            line_starts.push(sums.len() - 1);
        }
        Self { sums, line_starts }
    }

    fn has_any(&self, line: usize) -> bool {
        self.line_starts[line] < self.line_starts[line + 1]
    }

    /// The first line after those in which the signs of these lines come again.
    fn end_of_repetition(&self, first_line: usize, end_line: usize) -> usize {
        let end = 2 * self.line_starts[end_line] - self.line_starts[first_line];
        self.line_starts.partition_point(|&start| start < end)
    }

    /// Whether the signs of these lines are the next ones, too.
    fn come_again(&self, first_line: usize, end_line: usize) -> bool {
        let (start, end) = (self.line_starts[first_line], self.line_starts[end_line]);
        let own = self.sums[end].wrapping_sub(self.sums[start]);
        let next = self.sums.get(2 * end - start).map(|it| it.wrapping_sub(self.sums[end]));
        next == Some(own)
    }
}
