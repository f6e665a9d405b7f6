//! Finds the headers of trait `impl` blocks in tokens, so also in macros and in functions.

use super::pieces::{Header, HeaderPart};
use crate::tokens::Tokens;
use std::collections::BTreeSet;
use std::ops::Range;

/// Leaves out those for a type or a trait that the tokens define, which nothing else can name.
pub fn headers(tokens: &Tokens) -> Vec<Header> {
    let mut defined = BTreeSet::new();
    tokens.walk(&mut |tokens, at| {
        let is_variable = tokens.is_punct(at.wrapping_sub(1), '$');
        if !is_variable && tokens.is_any_word(at, &["struct", "enum", "union", "trait"]) {
            let name = at + 1 + usize::from(tokens.is_punct(at + 1, '$'));
            // `trait $name:ident` is a macro's pattern, which defines nothing.
            let is_pattern =
                tokens.is_punct(name + 1, ':') && tokens.is_any_word(name + 2, &["ident", "tt"]);
            defined.extend(name_at(tokens, name).filter(|_| !is_pattern));
        }
    });
    let mut found = Vec::new();
    tokens.walk(&mut |tokens, at| {
        let Some((implemented, implementer)) = parts(tokens, at) else { return };
        let whole = Tokens(tokens.0[implemented.start..implementer.end].to_vec());
        let mut names = BTreeSet::new();
        whole.walk(&mut |tokens, at| names.extend(name_at(tokens, at)));
        if names.is_disjoint(&defined) {
            let part = |range: Range<usize>| HeaderPart {
                place: tokens.place(range.start, range.end - 1),
                is_plain: is_plain(&Tokens(tokens.0[range].to_vec())),
            };
            found.push(Header { implemented: part(implemented), implementer: part(implementer) });
        }
    });
    found
}

/// In `<A as B>::C`, `[u8; size_of::<A>()]` and `m!(A)`, `A` may be no part of the type.
pub fn is_plain(written_type: &Tokens) -> bool {
    let mut is_plain = true;
    written_type.walk(&mut |tokens, at| {
        let calls = tokens.is_colons(at) && tokens.is_punct(at + 2, '<');
        let computes = tokens.is_punct(at, '!') || tokens.braces(at).is_some() || calls;
        is_plain &= !tokens.is_word(at, "as") && !computes;
    });
    is_plain
}

pub fn starts_trait_impl(tokens: &Tokens, at: usize) -> bool {
    parts(tokens, at).is_some()
}

/// A macro's variable comes with its `$`.
fn name_at(tokens: &Tokens, at: usize) -> Option<String> {
    let sign = if tokens.is_punct(at.wrapping_sub(1), '$') { "$" } else { "" };
    Some(format!("{sign}{}", tokens.word(at)?))
}

/// The tokens of the trait and of the type, if an `impl … for …` starts here.
fn parts(tokens: &Tokens, start: usize) -> Option<(Range<usize>, Range<usize>)> {
    if !tokens.is_word(start, "impl") {
        return None;
    }
    let mut depth = 0;
    let mut first = start + 1;
    let mut middle = None;
    for at in start + 1..tokens.0.len() {
        if tokens.is_punct(at, '<') {
            depth += 1;
        } else if tokens.is_punct(at, '>') && !tokens.is_punct(at - 1, '-') {
            depth -= 1;
            let closes_generics = first == start + 1 && tokens.is_punct(first, '<');
            if depth == 0 && closes_generics {
                first = at + 1;
            }
        } else if depth > 0 {
            continue;
        } else if tokens.is_word(at, "for") && middle.is_none() {
            middle = Some(at);
        } else if tokens.braces(at).is_some()
            || tokens.is_word(at, "where")
            || tokens.is_punct(at, ';')
        {
            let middle = middle.filter(|&middle| first < middle && middle + 1 < at)?;
            return Some((first..middle, middle + 1..at));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_and_types_of_its_own_are_left_out() {
        let code = "fn f() -> impl Fn() { for x in y {} struct Own; impl A for Own {}
            impl<T: Fn() -> B<u8>> C<T> for D<{ 1 }> where T: E {} impl $trait for $t {} impl G {} }";
        let found = headers(&Tokens::new(code.parse().unwrap()));
        let shown = |it: &HeaderPart| (&code[it.place.clone()], it.is_plain);
        let parts = found.iter().flat_map(|it| [shown(&it.implemented), shown(&it.implementer)]);
        let expected = [("C<T>", true), ("D<{ 1 }>", false), ("$trait", true), ("$t", true)];
        assert_eq!(parts.collect::<Vec<_>>(), expected);
    }
}
