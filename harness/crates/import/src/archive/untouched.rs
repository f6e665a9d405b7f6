//! Tells a file that is still the template. An archive has had several templates over the years,
//! which differ in their imports, constants, macros and comments, so those do not count.

use gavel_build::rust_text::{Token, tokens};

/// What a `main` holds before any work, with the blanks taken out.
const EMPTY_BODIES: [&str; 6] = [
    "",
    "input!{}",
    "proconio::input!{}",
    "todo!()",
    "unimplemented!()",
    "println!(\"Hello,world!\")",
];

pub fn is_untouched(source: &str, template: Option<&str>) -> bool {
    let own = substance(source);
    let is_empty = EMPTY_BODIES.iter().any(|body| own == format!("fnmain(){{{body}}}"));
    is_empty
        || source.trim().is_empty()
        || (!own.is_empty() && template.is_some_and(|it| substance(it) == own))
}

/// The functions, types and modules, without blanks and separators.
fn substance(source: &str) -> String {
    let tokens = tokens(source);
    let ends_item = |token: &Token| token.depth == 0 && [";", "}"].contains(&token.text.as_str());
    let items =
        tokens.split_inclusive(ends_item).map(without_attributes).filter(|item| !is_preamble(item));
    let words = items.flatten().map(|token| token.text.as_str()).filter(|&word| word != ";");
    words.collect::<String>().replace(' ', "")
}

fn without_attributes(mut item: &[Token]) -> &[Token] {
    while item.first().is_some_and(|first| first.text == "#") {
        let end = item.iter().position(|token| token.depth == 0 && token.text == "]");
        item = &item[end.map_or(item.len(), |end| end + 1)..];
    }
    item
}

fn is_preamble(item: &[Token]) -> bool {
    let word = |at: usize| item.get(at).map_or("", |token| token.text.as_str());
    ["use", "static", "extern", "macro_rules"].contains(&word(0))
        || (word(0) == "const" && word(1) != "fn")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_work_outside_the_preamble_counts() {
        let template = Some("use a::{b, c}; fn solve() { 0 } fn main() { solve(); }");
        for (source, untouched) in [
            (
                "#[allow(unused)] const M: u8 = 7;\nfn solve() {\n 0 } // x\nfn main() { solve(); }",
                true,
            ),
            ("use proconio::*; #[fastout] fn main() { input! {} }", true),
            ("fn solve() { 1 } fn main() { solve(); }", false),
            ("fn main() { input! { n: u8 } }", false),
            ("fn main() { (", false),
        ] {
            assert_eq!(is_untouched(source, template), untouched, "{source}");
        }
    }
}
