//! What a macro can define, as far as its text tells. Its trait `impl` blocks define no names.

use super::headers;
use super::pieces::Definitions;
use crate::tokens::Tokens;

const DEFINING_WORDS: [&str; 10] =
    ["struct", "enum", "union", "trait", "type", "fn", "const", "static", "mut", "mod"];

/// `tokens` are the rules of a macro, or the arguments of a call.
pub fn definitions(tokens: &Tokens) -> Definitions {
    let mut found = Definitions::default();
    scan(tokens, &mut found);
    found
}

fn scan(tokens: &Tokens, found: &mut Definitions) {
    let mut at = 0;
    while at < tokens.0.len() {
        if tokens.is_any_word(at, &DEFINING_WORDS) {
            found.names.extend(tokens.word(at + 1));
            found.takes_names |= tokens.is_punct(at + 1, '$');
        }
        let is_fragment = tokens.is_punct(at.wrapping_sub(1), ':');
        found.takes_names |= is_fragment && tokens.is_any_word(at, &["tt", "item"]);
        found.is_unknown |= tokens.is_any_word(at, &["use", "extern"]);
        if tokens.is_word(at, "macro_rules") {
            found.names.extend(tokens.word(at + 2));
            found.takes_names |= tokens.is_punct(at + 2, '$');
        }
        let is_module =
            tokens.is_word(at.wrapping_sub(2), "mod") || tokens.is_word(at.wrapping_sub(3), "mod");
        if headers::starts_trait_impl(tokens, at) || tokens.is_word(at, "fn") {
            // Nothing in its body can be named from outside.
            let is_end = |&end: &usize| tokens.braces(end).is_some() || tokens.is_punct(end, ';');
            at = (at..tokens.0.len()).find(is_end).unwrap_or(at);
        } else if let Some(inside) = tokens.inside(at) {
            // What a module imports stays inside it.
            let was_unknown = found.is_unknown;
            scan(&inside, found);
            found.is_unknown = if is_module { was_unknown } else { found.is_unknown };
        }
        at += 1;
    }
}
