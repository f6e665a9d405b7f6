//! Finds the explanation of a sample. In text that is copied from AtCoder, it follows the output
//! without a blank line.

/// KaTeX leaves it after an index.
const ZERO_WIDTH_SPACE: char = '\u{200b}';
/// KaTeX gives a formula at most so many lines before the first word after it.
const MOST_FORMULA_LINES: usize = 80;

pub fn is_prose(line: &str) -> bool {
    let is_word = |it: &&str| it.len() > 1 && it.bytes().all(|it| it.is_ascii_lowercase());
    !line.is_ascii() || line.split([' ', ',', '.']).filter(is_word).count() > 1
}

/// The index of its first line, or the number of lines if there is none. An output that starts with
/// words itself is kept whole.
pub fn start(lines: &[&str]) -> usize {
    let Some(first @ 1..) = lines.iter().position(|it| is_of_sentence(it)) else {
        return lines.len();
    };
    let mut earlier = first.saturating_sub(MOST_FORMULA_LINES).max(1)..first;
    earlier.find(|&at| starts_with_formula(&lines[at..], first - at)).unwrap_or(first)
}

fn is_of_sentence(line: &str) -> bool {
    let has_word = |it: &str| it.as_bytes().windows(2).any(|it| it[1].is_ascii_lowercase());
    let ends_like_words = line.contains(' ') && has_word(line) && line.ends_with([' ', '.', ':']);
    // A comma alone is a sign of a formula.
    let ends_with_comma = line.len() > 1 && line.trim_end().ends_with(',');
    is_prose(line) || ends_like_words || ends_with_comma
}

/// A formula is copied twice: each sign on a line of its own, and then as it was drawn. The second
/// copy must reach the line `sentence`, or join several lines, since an output may repeat its lines.
fn starts_with_formula(lines: &[&str], sentence: usize) -> bool {
    let signs = |lines: &[&str], most: usize| {
        let all = lines.iter().flat_map(|it| it.chars());
        let mut signs = Vec::from_iter(
            all.filter(|it| !it.is_whitespace() && *it != ZERO_WIDTH_SPACE).take(most),
        );
        // A fraction is drawn with its denominator first.
        signs.sort_unstable();
        signs
    };
    let before_sentence = signs(&lines[..sentence], MOST_FORMULA_LINES * 8).len();
    let reaches = |length: usize| {
        length > before_sentence
            || length == before_sentence && lines[sentence].starts_with(ZERO_WIDTH_SPACE)
    };
    let single_signs =
        lines.iter().take(MOST_FORMULA_LINES).take_while(|it| !it.contains(' ') && it.len() < 24);
    (1..=single_signs.count()).any(|end| {
        let first = signs(&lines[..end], usize::MAX);
        let has_operator = end > 2 && !first.iter().all(char::is_ascii_alphanumeric);
        let is_one_line = || signs(&lines[end..=end], first.len()).len() == first.len();
        (reaches(2 * first.len()) || has_operator && end < sentence && is_one_line())
            && first == signs(&lines[end..], first.len())
    })
}

#[cfg(test)]
mod tests {
    use super::start;

    #[test]
    fn an_output_ends_where_words_or_a_formula_start() {
        for (output, explanation) in [
            ("7", "Take the first two."),
            ("0\n0", "For example, \n1\n1 is left."),
            ("3\n3", "3\n3 coins are enough."),
            ("Yes\n5 5", "A\n1\nA \n1\n\u{200b}\n  is the largest."),
            ("2", "1\n≤\n2\n1≤2 holds here."),
            ("4", "2\n2, \n3\n3 and more are taken."),
            ("5", "a\n=\n1\na=1\nb\nb is then free."),
            ("1\n2\n12", "These are all."),
            ("4", "4 個です。"),
            ("no such word\nsome other word", ""),
            ("Yes\nNo\n1 2", ""),
        ] {
            let text = format!("{output}\n{explanation}");
            assert_eq!(start(&Vec::from_iter(text.lines())), output.lines().count(), "{text}");
        }
    }
}
