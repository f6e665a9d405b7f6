//! Finds the `impl` blocks that a parser cannot see: those in macros and in `const _`.

use super::mentions::mentions;
use super::source::Tokens;
use proc_macro2::TokenStream;

/// What stands between `impl` and its body, less the bounds.
#[derive(Clone)]
pub struct Header {
    pub paths: Vec<Vec<String>>,
    /// A macro's arguments fill in the rest.
    pub has_variables: bool,
}

/// A macro call or a `const _` among a module's items.
pub struct Site {
    pub called: Option<String>,
    pub paths: Vec<Vec<String>>,
    /// Those written out in it.
    pub headers: Vec<Header>,
}

impl Site {
    pub fn new(called: Option<String>, contents: TokenStream) -> Self {
        Self { called, paths: paths(contents.clone()), headers: headers(contents) }
    }
}

fn paths(stream: TokenStream) -> Vec<Vec<String>> {
    mentions(stream).iter().map(|mention| mention.tree.path()).collect()
}

/// Leaves out those for a type or a trait that the macro itself makes under a given name.
pub fn headers(stream: TokenStream) -> Vec<Header> {
    let (mut texts, mut own_variables) = (Vec::new(), Vec::new());
    scan(&Tokens::new(stream), &mut texts, &mut own_variables);
    let header = |text: Tokens| {
        let variables: Vec<_> = (0..text.0.len()).filter_map(|at| variable(&text, at)).collect();
        let is_own = variables.iter().any(|it| own_variables.contains(it));
        let paths = paths(text.0.into_iter().collect());
        (!is_own).then_some(Header { has_variables: !variables.is_empty(), paths })
    };
    texts.into_iter().filter_map(header).collect()
}

fn variable(tokens: &Tokens, at: usize) -> Option<String> {
    let name = tokens.ident(at + 1).filter(|_| tokens.is_punct(at, '$'))?.to_string();
    (name != "crate").then_some(name)
}

fn scan(tokens: &Tokens, headers: &mut Vec<Tokens>, own_variables: &mut Vec<String>) {
    let mut at = 0;
    while at < tokens.0.len() {
        let body = || (at..tokens.0.len()).find(|&it| tokens.braces(it).is_some());
        if let Some(body) = tokens.is_word(at, "impl").then(body).flatten() {
            headers.push(Tokens(tokens.0[header_range(tokens, at, body)].to_vec()));
            at = body;
        } else if let Some(group) = tokens.group(at) {
            scan(&Tokens::new(group.stream()), headers, own_variables);
        } else if ["struct", "enum", "union", "trait"].iter().any(|it| tokens.is_word(at, it)) {
            own_variables.extend(variable(tokens, at + 1));
        }
        at += 1;
    }
}

/// The trait and the type of the `impl` at `start`. Bounds are left out, since a blanket `impl`
/// may meet them.
pub fn header_range(tokens: &Tokens, start: usize, body: usize) -> std::ops::Range<usize> {
    let end = (start..body).find(|&at| tokens.is_word(at, "where")).unwrap_or(body);
    let (mut first, mut depth) = (start + 1, 0);
    while first < end && (depth > 0 || (first == start + 1 && tokens.is_punct(first, '<'))) {
        depth += i32::from(tokens.is_punct(first, '<'));
        depth -= i32::from(tokens.is_punct(first, '>') && !tokens.is_punct(first - 1, '-'));
        first += 1;
    }
    first..end
}
