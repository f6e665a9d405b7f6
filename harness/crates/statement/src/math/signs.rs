//! Gives each mathematical sign one spelling, whether it came as TeX, Unicode or ASCII.

const COMMANDS: &[(&str, &str)] = &[
    ("≤", "le leq leqq leqslant"),
    ("≥", "ge geq geqq geqslant"),
    ("<", "lt"),
    (">", "gt"),
    ("≠", "ne neq"),
    ("*", "times cdot"),
    ("…", "dots ldots cdots vdots dotsc dotsb ddots"),
    ("∈", "in"),
    ("¬", "not"),
    ("∑", "sum"),
    ("⦃", "lbrace {"),
    ("⦄", "rbrace }"),
    ("|", "lvert rvert vert mid"),
    ("⌊", "lfloor"),
    ("⌋", "rfloor"),
    ("⌈", "lceil"),
    ("⌉", "rceil"),
    ("%", "bmod mod %"),
    ("_", "_"),
    ("#", "#"),
    ("÷", "frac dfrac tfrac"),
    (" then ", "implies Rightarrow rightarrow Longrightarrow"),
    (" ", ", ; : ! quad qquad enspace"),
    ("", "left right displaystyle big Big bigl bigr limits ( )"),
];
/// Only their argument shows.
const FONTS: &str = "mathrm text textrm mathit textit mathbf textbf texttt mathtt mathsf operatorname bm rm it bf tt";
/// Their argument does not show.
const LAYOUT: &str = "hspace kern color textcolor phantom";
const SPELLINGS: &[(&str, &str)] = &[
    ("≤", "<= ≦ ⩽"),
    ("≥", ">= ≧ ⩾"),
    ("≠", "!= ¬="),
    ("<", "＜"),
    ("*", "× ⋅ · ∗"),
    ("-", "− – 〜 ～"),
    ("…", ".... ... ⋯ ⋮ ︙ ‥ ・・・"),
    ("…", ".."),
    ("|", "∣"),
    ("%", "％"),
    ("∑", "Σ"),
    ("(", "（"),
    (")", "）"),
    (",", "， 、"),
    (":", "："),
    ("'", "′ ^{'}"),
    (" then ", "⇒ ⟹"),
    (" ", "\u{3000} \u{a0} \u{2009} ~"),
    ("_1", "₁"),
    ("_2", "₂"),
    ("_i", "ᵢ"),
    ("_n", "ₙ"),
    ("000", "{,}000 ,000"),
    ("", "$ ** \u{200b} \u{8}"),
];
/// A symbol in a statement, such as the `#` of a grid, stands between two of these.
pub const QUOTE: char = '`';

pub fn marks_formulas(text: &str) -> bool {
    text.matches('$').count() > 1
}

pub fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    ["- ", "* ", "• ", "・"].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line).trim()
}

pub fn normalise(line: &str) -> String {
    if line.trim().is_empty() {
        return String::new();
    }
    let pieces = line.split(QUOTE).enumerate().map(|(at, piece)| match at % 2 {
        0 if at > 0 && piece.trim() == "~" => "-".to_owned(),
        0 => with_one_spelling(&without_commands(piece)),
        _ => piece.to_owned(),
    });
    let text = Vec::from_iter(pieces).join("`");
    Vec::from_iter(text.split_whitespace()).join(" ").replace(" 000", "000")
}

fn with_one_spelling(text: &str) -> String {
    let pairs = SPELLINGS.iter().flat_map(|(sign, all)| all.split(' ').map(move |it| (it, *sign)));
    pairs.fold(text.to_owned(), |text, (spelling, sign)| text.replace(spelling, sign))
}

/// An unknown command stays, as a word.
fn without_commands(mut text: &str) -> String {
    let mut plain = String::new();
    let is_digit = |it: char| it.is_ascii_digit();
    let is_among = |names: &str, name: &str| names.split(' ').any(|it| it == name);
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let letters = after.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(after.len());
        let (name, rest) =
            after.split_at(letters.max(after.chars().next().map_or(0, char::len_utf8)));
        let argument = rest.trim_start().strip_prefix('{').and_then(|it| it.split_once('}'));
        text = rest;
        match (COMMANDS.iter().find(|(_, names)| is_among(names, name)), argument) {
            // As in `998\,244\,353`.
            _ if name == "," && plain.ends_with(is_digit) && rest.starts_with(is_digit) => {}
            (Some((sign, _)), _) => plain.push_str(sign),
            (_, Some((_, after))) if is_among(LAYOUT, name) => text = after,
            (_, Some((shown, after))) if is_among(FONTS, name) && !shown.contains('{') => {
                plain.push_str(&if shown.contains(' ') {
                    without_commands(shown)
                } else {
                    shown.to_owned()
                });
                text = after;
            }
            // As in `{\rm query}`.
            _ if is_among(FONTS, name) && plain.ends_with('{') && !plain.ends_with("_{") => {
                let (shown, after) = rest.split_once('}').unwrap_or((rest, ""));
                plain.pop();
                plain.push_str(shown.trim());
                text = after;
            }
            _ if is_among(FONTS, name) => {}
            _ => plain.extend([" ", name]),
        }
    }
    plain + text
}
