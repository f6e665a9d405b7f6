//! Cuts prose into sentences, and those into pieces.

use super::pieces::{Piece, Sentence, words};
use crate::math::formula::RELATION_SIGNS;
use crate::math::signs::{self, QUOTE};

const OPENING_QUOTES: [char; 6] = [QUOTE, '"', '\'', '«', '“', '‘'];
const CLOSING_QUOTES: [char; 6] = [QUOTE, '"', '\'', '»', '”', '’'];
const LONGEST_QUOTE: usize = 40;
const MOST_COMMAS: usize = 100;
const DEEPEST_ASIDE: usize = 4;
const TYPEWRITER_FONTS: [&str; 3] = ["\\texttt{", "\\mathtt{", "\\tt{"];
const RESPELLINGS: &[(&str, &str)] = &[
    ("0s and 1s", "zeros and ones"),
    ("0 s and 1 s", "zeros and ones"),
    ("lines of length", "lines with a string of length"),
    ("using only", "using"),
    ("only using", "using"),
    ("non empty", "non-empty"),
    ("not empty", "non-empty"),
    ("no longer than", "of length at most"),
    ("opening and closing brackets", "`(` and `)`"),
    ("opening and closing parentheses", "`(` and `)`"),
    ("\\binom{n}{2}", "\\frac{n(n-1)}{2}"),
    ("\\pm 1", "1, -1"),
    (":=", "="),
    ("bracket sequence", "bracket string"),
    ("as well as", "and"),
    ("guaranteed not to", "guaranteed to not"),
    ("strictly-", "strictly "),
    ("strictly increasing", "increasing"),
    ("strictly ascending", "increasing"),
    ("strictly decreasing", "decreasing"),
    ("strictly descending", "decreasing"),
    ("and/or", "or"),
    ("$$$", "$"),
    ("$$", "$"),
    ("$0$s and $1$s", "zeros and ones"),
    ("i.e.", " that is "),
    ("i. e.", " that is "),
    ("I.e.", " that is "),
    ("I. e.", " that is "),
    ("e.g.", " for example "),
    ("e. g.", " for example "),
    ("here's", "here is"),
    ("question mark", "question-mark"),
];
/// After the name `a` comes one of these, and after the article it does not.
const AFTER_A_NAME: &str = "and or is are of to consisting consists contains with in that over does has denotes which for after from";
/// Stands for a comma that is followed by a blank, and so is no part of a formula.
const OUTER_COMMA: char = '\u{1}';

#[derive(Clone, Copy)]
struct Letter {
    sign: char,
    is_in_formula: bool,
}

/// A sentence, or the inside of a bracket.
#[derive(Default)]
struct Frame {
    pieces: Vec<Piece>,
    /// All since the last piece.
    formula: String,
}

struct Cutter<'a> {
    letters: &'a [Letter],
    at: usize,
    marks_formulas: bool,
    outer_frames: Vec<Frame>,
    frame: Frame,
    sentences: Vec<Vec<Piece>>,
}

pub fn sentences(section: &str) -> Vec<Sentence> {
    let marks_formulas = signs::marks_formulas(section);
    let of_paragraph = |paragraph: String| {
        let letters = letters(&paragraph, marks_formulas);
        let (outer_frames, frame, sentences) = Default::default();
        let all =
            Cutter { letters: &letters, at: 0, marks_formulas, outer_frames, frame, sentences }
                .cut();
        all.into_iter()
            .enumerate()
            .map(|(at, pieces)| Sentence { pieces, starts_paragraph: at == 0 })
    };
    paragraphs(section).into_iter().flat_map(of_paragraph).collect()
}

/// A line that was wrapped goes on in lower case.
fn paragraphs(section: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    for line in section.lines().map(str::trim).filter(|it| !it.starts_with("```")) {
        let is_unfinished = |it: &&mut String| !it.is_empty() && !it.ends_with(['.', ':', ';']);
        match paragraphs.last_mut().filter(is_unfinished) {
            Some(last) if line.starts_with(char::is_lowercase) => last.extend([" ", line]),
            _ => paragraphs.push(signs::without_bullet(line).to_owned()),
        }
    }
    paragraphs
}

fn letters(paragraph: &str, marks_formulas: bool) -> Vec<Letter> {
    let text = paragraph.replace(char::is_whitespace, " ");
    let text = RESPELLINGS.iter().fold(text, |text, (old, new)| text.replace(old, new));
    let text = TYPEWRITER_FONTS.iter().fold(text, |text, font| with_quotes(&text, font));
    let parts = text.split(|it| it == '$' && marks_formulas).enumerate().flat_map(|(at, part)| {
        let blank_if = |has_blank: bool| if has_blank { " " } else { "" };
        let (before, after) =
            (part.starts_with(char::is_whitespace), part.ends_with(char::is_whitespace));
        let part = [blank_if(before), &signs::normalise(part), blank_if(after)].concat();
        Vec::from_iter(part.chars().map(|sign| Letter { sign, is_in_formula: at % 2 == 1 }))
    });
    parts.collect()
}

/// In that font, a formula shows a symbol.
fn with_quotes(text: &str, font: &str) -> String {
    let mut parts = text.split(font);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| match part.split_once('}') {
        Some((symbol, rest)) => done + "`" + &symbol.replace('\\', "") + "`" + rest,
        None => done + part,
    })
}

impl Cutter<'_> {
    fn cut(mut self) -> Vec<Vec<Piece>> {
        while let Some(&Letter { sign, is_in_formula }) = self.letters.get(self.at) {
            if let Some(piece) = self.piece() {
                self.frame.add(piece);
                continue;
            }
            match sign {
                '(' if self.outer_frames.len() < DEEPEST_ASIDE => {
                    self.outer_frames.push(std::mem::take(&mut self.frame));
                }
                ')' => self.close_bracket(),
                '.' | '?' if self.ends_sentence() => self.end_sentence(),
                ',' if !is_in_formula && self.sign(1) == ' ' => {
                    self.frame.formula.push(OUTER_COMMA)
                }
                _ => self.frame.formula.push(sign),
            }
            self.at += 1;
        }
        while !self.outer_frames.is_empty() {
            self.close_bracket();
        }
        self.end_sentence();
        self.sentences
    }

    fn piece(&mut self) -> Option<Piece> {
        self.quote().or_else(|| self.ordinal()).or_else(|| self.word()).or_else(|| self.mark())
    }

    /// So many places on, or back. Outside the text, it is a blank.
    fn sign(&self, step: isize) -> char {
        self.letters.get(self.at.wrapping_add_signed(step)).map_or(' ', |it| it.sign)
    }

    /// The letters of prose that start so many places on.
    fn word_at(&self, step: usize) -> String {
        let ahead = self.letters.iter().skip(self.at + step);
        ahead
            .take_while(|it| it.sign.is_alphabetic() && !it.is_in_formula)
            .map(|it| it.sign)
            .collect()
    }

    fn quote(&mut self) -> Option<Piece> {
        let kind = OPENING_QUOTES.iter().position(|it| *it == self.sign(0))?;
        if kind > 0 && self.sign(-1).is_alphanumeric() {
            return None;
        }
        let is_apostrophe = |next: char| kind > 0 && next.is_alphanumeric() && next != 's';
        let closes = |&step: &isize| {
            self.sign(step) == CLOSING_QUOTES[kind] && !is_apostrophe(self.sign(step + 1))
        };
        let end = (2..LONGEST_QUOTE as isize).find(closes)?;
        let inside = String::from_iter((1..end).map(|it| self.sign(it)).filter(|it| *it != QUOTE));
        let is_plural = self.sign(end + 1) == 's' && !self.sign(end + 2).is_alphabetic();
        self.at += end as usize + 1 + usize::from(is_plural);
        let bare = inside.trim().trim_matches(OPENING_QUOTES).trim_matches(CLOSING_QUOTES);
        Some(Piece::Symbol(if bare.is_empty() { inside } else { bare.to_owned() }))
    }

    /// Each one that ends in "th" becomes "i-th", and loses its formula.
    fn ordinal(&mut self) -> Option<Piece> {
        self.at += ["-th", "-st", "th"].into_iter().find(|it| self.is_at_ending(it))?.len();
        let before = self.frame.formula.trim_end().rfind([' ', OUTER_COMMA]);
        self.frame.formula.truncate(before.map_or(0, |it| it + 1));
        Some(Piece::Word("i-th".into()))
    }

    fn is_at_ending(&self, ending: &str) -> bool {
        let fits = ending.chars().zip(0..).all(|(sign, step)| self.sign(step) == sign);
        fits && self.word_at(ending.len() - 2).len() == 2
    }

    fn word(&mut self) -> Option<Piece> {
        let continues_name =
            self.sign(-1).is_alphanumeric() && !self.letters[self.at - 1].is_in_formula;
        if continues_name {
            return None;
        }
        let mut word = Some(self.word_at(0)).filter(|it| self.is_prose(it))?;
        self.at += word.chars().count();
        while word.len() > 1 && "-'’".contains(self.sign(0)) && !self.word_at(1).is_empty() {
            let rest = self.word_at(1);
            word.extend([if self.sign(0) == '-' { "-" } else { "'" }, &rest]);
            self.at += 1 + rest.chars().count();
        }
        let is_label = word.len() > 1 && word.chars().all(char::is_uppercase);
        Some(Piece::Word(if is_label { word } else { word.to_lowercase() }))
    }

    /// The letters at the cursor are a word, and no name.
    fn is_prose(&self, word: &str) -> bool {
        let length = word.chars().count();
        let after = self.sign(length as isize);
        if word.eq_ignore_ascii_case("a") {
            return after == ' ' && self.is_article(word);
        }
        let is_operator = |it: char| {
            RELATION_SIGNS.contains(&it) || "_^*+|{}".contains(it) || it.is_ascii_digit()
        };
        let touches_operator = is_operator(after) || is_operator(self.sign(-1));
        let is_function = after == '(' && ["min", "max", "gcd"].contains(&word);
        // As `nm` is.
        let is_product =
            length == 2 && word.chars().all(|it| it.is_lowercase() && !"aeiouy".contains(it));
        let looks_like_formula = touches_operator || is_function || is_product;
        length > 1 && (self.marks_formulas || !looks_like_formula)
    }

    /// `word` is `a` or `A`.
    fn is_article(&self, word: &str) -> bool {
        let next = self.word_at(2);
        let has_right_case = word == "a" || self.frame.pieces.is_empty();
        let precedes_noun = !next.is_empty() && !AFTER_A_NAME.split(' ').any(|it| it == next);
        let precedes_symbol = OPENING_QUOTES.contains(&self.sign(2));
        has_right_case && (self.marks_formulas || precedes_noun || precedes_symbol)
    }

    fn mark(&mut self) -> Option<Piece> {
        let hyphens = (0..3).take_while(|&it| self.sign(it) == '-').count();
        let mark = match self.sign(0) {
            '-' if self.are_a_dash(hyphens) => '—',
            mark @ ('—' | ':' | ';') => mark,
            _ => return None,
        };
        self.at += hyphens.max(1);
        Some(Piece::Mark(mark))
    }

    /// The hyphens at the cursor are no minus sign.
    fn are_a_dash(&self, hyphens: usize) -> bool {
        let stand_apart = " )".contains(self.sign(-1)) && !self.letters[self.at].is_in_formula;
        let precede_word = self.word_at(hyphens + 1).len() > 1 || self.word_at(hyphens).len() > 1;
        let precede_blank = self.sign(hyphens as isize) == ' ';
        stand_apart && (precede_word || self.marks_formulas && precede_blank)
    }

    /// A full stop after a blank is a symbol of a grid.
    fn ends_sentence(&self) -> bool {
        let is_in_prose = !self.letters[self.at].is_in_formula && self.sign(-1).is_alphabetic();
        let follows_text = self.sign(-1) != ' ' || self.marks_formulas || self.sign(-2) == ')';
        let precedes_break = " )".contains(self.sign(1)) || self.sign(1).is_uppercase();
        let follows_last_dot = self.sign(-1) == '.' && self.at + 1 == self.letters.len();
        (self.sign(0) == '.' || is_in_prose) && (follows_text && precedes_break || follows_last_dot)
    }

    fn end_sentence(&mut self) {
        if !self.outer_frames.is_empty() {
            return self.frame.add(Piece::Mark(';'));
        }
        let mut pieces = std::mem::take(&mut self.frame).finish();
        while pieces.pop_if(|it| it.is_mark(",:;")).is_some() {}
        self.sentences.extend((!pieces.is_empty()).then_some(pieces));
    }

    fn close_bracket(&mut self) {
        let Some(outer) = self.outer_frames.pop() else { return };
        let inner = std::mem::replace(&mut self.frame, outer);
        if inner.pieces.is_empty() && !inner.formula.contains(RELATION_SIGNS) {
            self.frame.formula.extend(["(", &inner.formula.replace(OUTER_COMMA, ","), ")"]);
        } else {
            self.frame.add(Piece::Aside(inner.finish()));
        }
    }
}

impl Frame {
    fn add(&mut self, piece: Piece) {
        self.end_formula();
        self.pieces.push(piece);
    }

    fn finish(mut self) -> Vec<Piece> {
        self.end_formula();
        self.pieces
    }

    fn end_formula(&mut self) {
        let text = std::mem::take(&mut self.formula).replace(", ≤", " ≤").replace(",≤", "≤");
        let (text, commas) = (text.trim(), [',', OUTER_COMMA]);
        let inside = text.trim_matches([' ', ',', OUTER_COMMA]).trim_end_matches('-');
        self.pieces.extend(text.starts_with(commas).then_some(Piece::Mark(',')));
        if inside.is_empty() {
            // As in "`a`-`z`".
            let is_range =
                text == "-" && self.pieces.last().is_some_and(|it| it.symbol().is_some());
            self.pieces.extend(is_range.then(|| Piece::Word("to".into())));
            return;
        }
        // As in "the sum is `≤ 100`".
        if let Some(bound) = inside.strip_prefix('≤').filter(|it| !it.contains(RELATION_SIGNS)) {
            self.pieces.extend(words("at most"));
            return self.pieces.push(Piece::Math(bound.trim().to_owned()));
        }
        let mut formulas: Vec<String> = Vec::new();
        for part in inside.splitn(MOST_COMMAS, OUTER_COMMA).map(str::trim) {
            match formulas.last_mut().filter(|last| !are_two_formulas(last, part)) {
                Some(last) => last.extend([", ", part]),
                None => formulas.push(part.to_owned()),
            }
        }
        let separated = formulas.into_iter().flat_map(|it| [Piece::Mark(';'), Piece::Math(it)]);
        self.pieces.extend(separated.skip(1));
        self.pieces.extend(text.ends_with(commas).then_some(Piece::Mark(',')));
    }
}

/// `1 ≤ a` and `b ≤ 9` may be one formula, whose author ended it at the comma.
fn are_two_formulas(one: &str, other: &str) -> bool {
    let is_whole =
        |it: &str| it.matches(RELATION_SIGNS).count() > 1 || it.contains(['=', '≠', '∈']);
    match (one.contains(RELATION_SIGNS), other.contains(RELATION_SIGNS)) {
        (true, true) => is_whole(one) || is_whole(other) || one.starts_with(char::is_alphabetic),
        // As in "`1 ≤ n ≤ 9`, `n` is even".
        (true, false) => is_whole(one) && other.starts_with(char::is_alphabetic),
        _ => false,
    }
}
