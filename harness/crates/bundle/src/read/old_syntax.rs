//! Respells what only edition 2015 allows and the parser does not know. Both spellings mean the
//! same there.

use crate::text::{Edits, Text};
use crate::tokens::{self, Tokens};
use anyhow::Result;

pub fn respell(text: &Text, shown: &str) -> Result<Text> {
    let mut edits = Edits::new(text);
    Tokens::new(tokens::tokenize(text.as_str(), shown)?).walk(&mut |tokens, at| {
        if tokens.word(at).is_none() {
            return;
        }
        let place = tokens.place(at, at);
        if &text.as_str()[place.clone()] == "try" {
            edits.replace(place, "r#try");
        } else if is_bare_closure_type(tokens, at) {
            edits.insert(place.start, "dyn ");
        }
    });
    Ok(edits.apply())
}

/// `&Fn(…)`, `&'a mut FnMut(…)` or `Box<FnOnce(…)>`.
fn is_bare_closure_type(tokens: &Tokens, at: usize) -> bool {
    let before = |distance: usize| at.wrapping_sub(distance);
    let follows_pointer = tokens.is_punct(before(1), '&')
        || tokens.is_punct(before(1), '<')
        || tokens.is_word(before(1), "mut")
        || tokens.is_punct(before(2), '\'');
    tokens.is_any_word(at, &["Fn", "FnMut", "FnOnce"])
        && tokens.group(at + 1).is_some()
        && follows_pointer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_types_and_the_old_macro_change() {
        let old = "fn f<F: Fn(&mut FnMut(u8))>(b: Box<Fn()>, c: &dyn Fn()) { try!(g(\"try\")) }";
        let new = "fn f<F: Fn(&mut dyn FnMut(u8))>(b: Box<dyn Fn()>, c: &dyn Fn()) { r#try!(g(\"try\")) }";
        assert_eq!(respell(&Text::of(0, old), "").unwrap().as_str(), new);
    }
}
