//! Questions about Rust source that its tokens can answer.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::ops::Range;

/// A name, a literal, one punctuation mark or one bracket.
pub struct Token {
    pub text: String,
    pub bytes: Range<usize>,
    /// How many brackets are open around it.
    pub depth: usize,
}

/// None for a text whose brackets or quotes do not pair up.
pub fn tokens(source: &str) -> Vec<Token> {
    let code = source.trim_start_matches('\u{feff}');
    let Ok(stream) = code.parse::<TokenStream>() else { return Vec::new() };
    let offset = source.len() - code.len();
    let mut flat = Vec::new();
    let mut open = vec![(stream.into_iter(), "")];
    while let Some((trees, closer)) = open.last_mut() {
        let tree = trees.next();
        let closer = *closer;
        let depth = open.len() - 1;
        let bracket = |text: &str, depth: usize| Token { text: text.into(), bytes: 0..0, depth };
        match tree {
            Some(TokenTree::Group(group)) => {
                let (opener, closer) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                };
                flat.push(bracket(opener, depth));
                open.push((group.stream().into_iter(), closer));
            }
            Some(leaf) => {
                let Range { start, end } = leaf.span().byte_range();
                flat.push(Token {
                    text: leaf.to_string(),
                    bytes: start + offset..end + offset,
                    depth,
                });
            }
            None => {
                open.pop();
                flat.extend((depth > 0).then(|| bracket(closer, depth - 1)));
            }
        }
    }
    flat
}

/// The names that start a path or follow `use` or `extern crate`, as a crate's name does.
pub fn path_roots(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
    let is_name = move |at: usize| text(at).starts_with(|it: char| it.is_alphabetic() || it == '_');
    let is_root = move |&at: &usize| {
        let before = |back: usize| text(at.wrapping_sub(back));
        let after_colons = before(1) == ":" && before(2) == ":";
        let continues_path = after_colons && is_name(at.wrapping_sub(3)) && before(3) != "use";
        let leads_on = text(at + 1) == ":" && text(at + 2) == ":" && text(at + 3) != "<";
        let is_named = leads_on || ["use", "crate"].contains(&before(1));
        let in_use_list = ["{", ","].contains(&before(1)) && text(at + 1) == "as";
        is_name(at) && text(at) != "use" && (is_named || in_use_list) && !continues_path
    };
    (0..tokens.len()).filter(is_root).map(|at| &tokens[at])
}

/// The names that follow a keyword such as `fn` or `mod`, outside all brackets.
pub fn declared<'a>(tokens: &'a [Token], keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = tokens.windows(2).filter(move |pair| pair[0].depth == 0 && pair[0].text == keyword);
    pairs.map(|pair| pair[1].text.as_str())
}

/// Whether a `use` gives this name to something inside a crate or a module.
pub fn imports_as(tokens: &[Token], name: &str) -> bool {
    let binds = |import: &[Token]| {
        let text = |at: usize| import.get(at).map_or("", |token| token.text.as_str());
        let ends_a_path = |at: usize| {
            let takes_self = [text(at + 1), text(at + 3), text(at + 4)] == [":", "{", "self"];
            takes_self || ["", ",", "}"].contains(&text(at + 1))
        };
        // The first word is the crate.
        let first = import.iter().position(|token| !["{", ":"].contains(&token.text.as_str()));
        (first.unwrap_or(0) + 1..import.len()).any(|at| text(at) == name && ends_a_path(at))
    };
    let mut after_use = tokens.split(|token| token.text == "use").skip(1);
    after_use.any(|rest| rest.split(|token| token.text == ";").next().is_some_and(binds))
}

/// Whether the file is a program, as opposed to one with `solve`. What has neither counts as one,
/// so that the compiler says what is wrong.
pub fn defines_main(source: &str) -> bool {
    let tokens = tokens(source);
    let defines = |name: &str| declared(&tokens, "fn").any(|found| found == name);
    defines("main") || !defines("solve")
}

pub fn uses_crate(source: &str, name: &str) -> bool {
    path_roots(&tokens(source)).any(|root| root.text == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_path_is_a_root() {
        let source = "\u{feff}use a; use ::b::x; extern crate c; // no::
            fn f() { d::y::z(\"no::\"); it.sum::<u8>(); std::num::Wrapping(1); let v: e::T; }";
        let tokens = tokens(source);
        let roots: Vec<&str> =
            path_roots(&tokens).map(|root| &source[root.bytes.clone()]).collect();
        assert_eq!(roots, ["a", "b", "c", "d", "std", "e"]);
    }

    #[test]
    fn an_import_can_give_a_crates_name_to_something_else() {
        let imports = |source: &str| imports_as(&tokens(source), "dsu");
        assert!(
            ["use algo::dsu;", "use a::{dsu, b};", "use a::b as dsu;", "use a::dsu::{self};"]
                .into_iter()
                .all(imports)
        );
        assert!(
            !["use dsu;", "use dsu::f;", "use a::dsu::f;", "use a::dsu as b;"]
                .into_iter()
                .any(imports)
        );
    }

    #[test]
    fn a_main_inside_brackets_is_not_the_program() {
        assert!(defines_main("fn solve() {} fn main() {}"));
        assert!(!defines_main("pub fn solve() { fn main() {} } // fn main"));
    }
}
