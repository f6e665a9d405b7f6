//! Cuts a line of constraints into sentences, and those into known words and formulas.

use super::wording::{RESTATEMENTS, WORDS};
use crate::math::formula::RELATION_SIGNS;
use crate::math::signs::{self, QUOTE};
use crate::math::term::INDEX_LETTERS;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(&'static str),
    /// Whatever stands between the words. An unknown word ends up here, and is no formula.
    Text(String),
}

impl Token {
    pub fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if *own == word)
    }

    /// `words` are separated by blanks.
    pub fn is_among(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn relation(&self) -> Option<&str> {
        self.text().filter(|text| has_relation(text))
    }
}

fn has_relation(text: &str) -> bool {
    text.trim().len() > 1 && text.split(QUOTE).step_by(2).any(|part| part.contains(RELATION_SIGNS))
}

pub fn sentences(line: &str) -> Vec<Vec<Token>> {
    let line = line.trim_end();
    let said =
        RESTATEMENTS.iter().filter_map(|it| line.find(it)).min().map_or(line, |end| &line[..end]);
    // A full stop may also be a symbol of a grid.
    let said = said.trim_end().trim_end_matches(['(', '（']).trim_end();
    let said = said
        .strip_suffix('.')
        .filter(|it| !it.ends_with([' ', '.']) || it.ends_with(" ."))
        .unwrap_or(said);
    let text = without_plurals(&without_asides(&signs::normalise(said)));
    let text = text.replace("-digit", " digits long").replace("-character", " character");
    let sentences = text.split(['。', '．', ';']).flat_map(split_at_full_stops);
    sentences.map(tokens).filter(|tokens| !tokens.is_empty()).collect()
}

/// Without the `s` of "two `#`s" and "the `A_i`'s".
fn without_plurals(text: &str) -> String {
    let singular = |(at, piece): (usize, &str)| {
        let follows_symbol = at > 0 && at % 2 == 0;
        let rest = piece
            .strip_prefix('s')
            .filter(|it| follows_symbol && !it.starts_with(char::is_alphabetic));
        format!("{} ", rest.unwrap_or(piece))
            .replace("'s ", " ")
            .strip_suffix(' ')
            .unwrap_or_default()
            .to_owned()
    };
    Vec::from_iter(text.split(QUOTE).enumerate().map(singular)).join("`")
}

/// Without the time of a correction, the explanation of `|S|`, and a number's other spelling.
fn without_asides(text: &str) -> String {
    let is_time = |it: &str| {
        it.as_bytes()
            .windows(3)
            .any(|it| it[0].is_ascii_digit() && it[1] == b':' && it[2].is_ascii_digit())
    };
    let explains_bars = |it: &str| {
        it.starts_with('|') && (it.contains("length") || it.contains("長さ")) && !has_relation(it)
    };
    let text = text
        .split_once("where ")
        .filter(|(_, aside)| explains_bars(aside))
        .map_or(text, |(said, _)| said);
    let mut pieces = text.split('(');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| match piece.split_once(')') {
        Some((aside, after))
            if is_time(aside) || explains_bars(aside) || aside.trim().starts_with('=') =>
        {
            kept + after
        }
        _ => kept + "(" + piece,
    })
}

fn split_at_full_stops(text: &str) -> Vec<&str> {
    let is_stop = |&(at, _): &(usize, &str)| at > 0 && !text[..at].ends_with([' ', ',']);
    let stops = text.match_indices(". ").filter(is_stop).map(|(at, _)| at).chain([text.len()]);
    stops.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end])).collect()
}

fn tokens(sentence: &str) -> Vec<Token> {
    let (mut tokens, mut text_start, mut at) = (Vec::new(), 0, 0);
    while let Some(next) = sentence[at..].chars().next() {
        let rest = &sentence[at..];
        if let Some((word, length)) = word_at(rest) {
            add_text(&sentence[text_start..at], &mut tokens);
            match word {
                "" => {}
                number if number.parse::<u8>().is_ok() => {
                    tokens.push(Token::Text(number.to_owned()))
                }
                word => tokens.push(Token::Word(word)),
            }
            at += length;
            text_start = at;
        } else if next == QUOTE {
            at += rest[1..].find(QUOTE).map_or(1, |end| end + 2);
        } else {
            let is_alike =
                if next.is_ascii_digit() { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
            at += rest.bytes().take_while(is_alike).count().max(next.len_utf8());
        }
    }
    add_text(&sentence[text_start..], &mut tokens);
    join_runs(&mut tokens);
    tokens
}

/// "1, 2, …, or N" is one list.
fn join_runs(tokens: &mut Vec<Token>) {
    for at in (2..tokens.len()).rev() {
        if let Some([Token::Text(start), Token::Word("or" | "and"), Token::Text(last)]) =
            tokens.get(at - 2..=at)
            && start.ends_with('…')
        {
            let whole = Token::Text(format!("{start}, {last}"));
            tokens.splice(at - 2..=at, [whole]);
        }
    }
}

/// The longest one, with its length.
fn word_at(text: &str) -> Option<(&'static str, usize)> {
    if !text.starts_with(char::is_alphanumeric) {
        return None;
    }
    let fits = |spelling: &str| {
        let Some((head, rest)) = text.split_at_checked(spelling.len()) else { return false };
        let goes_on = spelling.ends_with(|it: char| it.is_ascii_alphabetic())
            && rest.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
        // Only a word can follow an article. Otherwise `a` is a name, as `A` always is.
        let is_name = spelling.ends_with(" a")
            && (head.ends_with('A')
                || !rest.trim_start().starts_with(|it: char| it.is_alphanumeric() || it == QUOTE)
                || is_verb(rest));
        head.eq_ignore_ascii_case(spelling) && !goes_on && !is_name
    };
    let spellings = WORDS.iter().flat_map(|(word, all)| all.split('|').map(move |it| (*word, it)));
    let found = spellings.filter(|(_, spelling)| fits(spelling));
    found.map(|(word, spelling)| (word, spelling.len())).max_by_key(|(_, length)| *length)
}

fn is_verb(text: &str) -> bool {
    [" is ", " are ", " and ", " or "].iter().any(|it| text.starts_with(it))
}

/// Several formulas may stand side by side, as in `1 ≤ A_i ≤ 9 (1 ≤ i ≤ N)`.
fn add_text(text: &str, tokens: &mut Vec<Token>) {
    let is_lone_bracket = [" ( ", " ) ", " (, ) ", " (, )", " )"].contains(&text);
    let text = if is_lone_bracket { text.trim() } else { without_loose_ends(text) };
    if let Some((before, inside, after)) = remark_in_brackets(text) {
        return [before, inside, after].into_iter().for_each(|part| add_text(part, tokens));
    }
    let commas = outer_signs(text).filter(|&(_, sign)| sign == ',').map(|(at, _)| at);
    match commas.into_iter().find(|&at| parts_formulas(&text[..at], &text[at + 1..])) {
        Some(at) => {
            [&text[..at], &text[at + 1..]].into_iter().for_each(|part| add_text(part, tokens))
        }
        None => tokens.extend((!text.is_empty()).then(|| Token::Text(text.to_owned()))),
    }
}

/// Without commas, and without the brackets that belong to the words around it.
fn without_loose_ends(text: &str) -> &str {
    let text = text.trim_matches([' ', ',', ':']);
    let count =
        |sign| text.split(QUOTE).step_by(2).map(|it| it.matches(sign).count()).sum::<usize>();
    let shorter = match count('(').cmp(&count(')')) {
        _ if text.starts_with(')') => text.strip_prefix(')'),
        std::cmp::Ordering::Greater => text.strip_suffix('(').or(text.strip_prefix('(')),
        std::cmp::Ordering::Less => text.strip_suffix(')'),
        std::cmp::Ordering::Equal => None,
    };
    shorter.map_or(text, without_loose_ends)
}

/// The signs outside all brackets and quotes, and the outermost brackets, each with its place.
fn outer_signs(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_quoted) = (0, false);
    text.char_indices().filter(move |&(_, sign)| {
        is_quoted ^= sign == QUOTE;
        depth -= i32::from(!is_quoted && ")}⦄]".contains(sign));
        let is_outer = depth == 0 && !is_quoted;
        depth += i32::from(!is_quoted && "({⦃[".contains(sign));
        is_outer
    })
}

/// Brackets with a relation inside, with what stands before and after them.
fn remark_in_brackets(text: &str) -> Option<(&str, &str, &str)> {
    let signs = Vec::from_iter(outer_signs(text));
    let brackets = signs.windows(2).filter(|pair| (pair[0].1, pair[1].1) == ('(', ')'));
    brackets
        .map(|pair| (&text[..pair[0].0], &text[pair[0].0 + 1..pair[1].0], &text[pair[1].0 + 1..]))
        .find(|(_, inside, _)| has_relation(inside))
}

/// The comma of `1 ≤ a, b ≤ 9` makes a list, and that of `1 ≤ a ≤ 9, 1 ≤ b` does not.
fn parts_formulas(before: &str, after: &str) -> bool {
    let next =
        outer_signs(after).find(|&(_, sign)| sign == ',').map_or(after, |(at, _)| &after[..at]);
    let relations = |text: &str| text.matches(RELATION_SIGNS).count();
    let last_term = before.rsplit(RELATION_SIGNS).next().unwrap_or_default();
    let is_number = |term: &str| !term.contains(char::is_alphabetic);
    let is_lone_index =
        INDEX_LETTERS.contains(&before.trim()) || before.trim().parse::<u8>().is_ok();
    let has_both = relations(before) > 0 && relations(next) > 0;
    let has_number =
        is_number(last_term) || is_number(next.split(RELATION_SIGNS).next().unwrap_or_default());
    let is_whole = |text: &str| text.contains(['≠', '=']) || relations(text) > 1;
    has_both && (has_number || is_whole(before) && is_whole(next) || before.contains('≠'))
        || before.trim() == "i" && next.contains('_')
        || is_lone_index
            && relations(next) > 0
            && !["j", "k"].contains(&next.split(RELATION_SIGNS).next().unwrap_or_default().trim())
}

/// The items of a list such as `a, b_{i,j}`.
pub fn items(list: &str) -> Vec<&str> {
    let commas = outer_signs(list).filter(|&(_, sign)| sign == ',').map(|(at, _)| at);
    commas
        .chain([list.len()])
        .scan(0, |start, end| Some(&list[std::mem::replace(start, end + 1)..end]))
        .collect()
}

/// Whether one of these words, which are separated by blanks, is among the tokens.
pub fn has(tokens: &[Token], words: &str) -> bool {
    tokens.iter().any(|it| it.is_among(words))
}
