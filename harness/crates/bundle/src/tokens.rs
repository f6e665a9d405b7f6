//! Tokens of source text. Macros offer nothing else, so most questions are asked of these.

use super::text::Place;
use anyhow::{Result, anyhow, ensure};
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::fmt::Display;

/// The parser recurses once for each operator of a long expression.
pub const STACK_BYTES: usize = 512 << 20;

const MAX_NESTING: usize = 256;

/// `origin` names the text in errors.
pub fn tokenize(text: &str, origin: impl Display) -> Result<TokenStream> {
    let tokens: TokenStream =
        text.parse().map_err(|error: proc_macro2::LexError| fault(&origin, error.span(), error))?;
    let mut pending = vec![(tokens.clone(), 0)];
    while let Some((stream, depth)) = pending.pop() {
        ensure!(depth <= MAX_NESTING, "{origin} nests brackets past the limit of {MAX_NESTING}");
        let groups = stream.into_iter().filter_map(|token| match token {
            TokenTree::Group(group) => Some((group.stream(), depth + 1)),
            _ => None,
        });
        pending.extend(groups);
    }
    Ok(tokens)
}

pub fn parse(tokens: TokenStream, origin: impl Display) -> Result<syn::File> {
    syn::parse2(tokens).map_err(|error| fault(origin, error.span(), error))
}

fn fault(origin: impl Display, span: Span, cause: impl Display) -> anyhow::Error {
    anyhow!("{origin}:{}: cannot parse it: {cause}", span.start().line)
}

pub fn place(node: &impl syn::spanned::Spanned) -> Place {
    node.span().byte_range()
}

/// `r#gen` and `gen` are one name.
pub fn name(ident: &Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}

/// A list of tokens in which looking past either end finds nothing.
pub struct Tokens(pub Vec<TokenTree>);

impl Tokens {
    pub fn new(stream: TokenStream) -> Self {
        Self(stream.into_iter().collect())
    }

    pub fn ident(&self, at: usize) -> Option<&Ident> {
        if let TokenTree::Ident(ident) = self.0.get(at)? { Some(ident) } else { None }
    }

    pub fn is_word(&self, at: usize, word: &str) -> bool {
        self.ident(at).is_some_and(|ident| ident == word)
    }

    pub fn is_punct(&self, at: usize, wanted: char) -> bool {
        matches!(self.0.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
    }

    /// Whether `::` starts here.
    pub fn is_colons(&self, at: usize) -> bool {
        let joint =
            matches!(self.0.get(at), Some(TokenTree::Punct(it)) if it.spacing() == Spacing::Joint);
        joint && self.is_punct(at, ':') && self.is_punct(at + 1, ':')
    }

    pub fn group(&self, at: usize) -> Option<&Group> {
        if let TokenTree::Group(group) = self.0.get(at)? { Some(group) } else { None }
    }

    pub fn braces(&self, at: usize) -> Option<&Group> {
        self.group(at).filter(|group| group.delimiter() == Delimiter::Brace)
    }

    /// From the start of one token to the end of another.
    pub fn place(&self, first: usize, last: usize) -> Place {
        self.0[first].span().byte_range().start..self.0[last].span().byte_range().end
    }

    /// The runs of tokens between commas.
    pub fn split(&self) -> Vec<Tokens> {
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
        self.0.split(is_comma).filter(|run| !run.is_empty()).map(|run| Self(run.to_vec())).collect()
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    /// What is between the brackets there.
    pub fn inside(&self, at: usize) -> Option<Tokens> {
        self.group(at).map(|group| Self::new(group.stream()))
    }

    pub fn word(&self, at: usize) -> Option<String> {
        self.ident(at).map(name)
    }

    pub fn is_any_word(&self, at: usize, words: &[&str]) -> bool {
        self.ident(at).is_some_and(|ident| words.iter().any(|word| ident == word))
    }

    pub fn string(&self, at: usize) -> Option<String> {
        let literal: syn::LitStr = syn::parse2(self.0.get(at)?.clone().into()).ok()?;
        Some(literal.value())
    }

    /// The attribute that starts here.
    pub fn attribute(&self, at: usize) -> Option<AttributeTokens> {
        let is_inner = self.is_punct(at + 1, '!');
        let last = at + 1 + usize::from(is_inner);
        let group = self.group(last).filter(|_| self.is_punct(at, '#'))?;
        (group.delimiter() == Delimiter::Bracket).then(|| AttributeTokens {
            content: Self::new(group.stream()),
            place: self.place(at, last),
            is_inner,
            last,
        })
    }

    /// The arguments, if the name of a called macro is here.
    pub fn macro_arguments(&self, at: usize) -> Option<Tokens> {
        let is_operand = self.is_any_word(at, &["if", "while", "return", "match", "in", "break"]);
        let is_call = self.ident(at).is_some() && self.is_punct(at + 1, '!') && !is_operand;
        is_call.then(|| self.inside(at + 2)).flatten()
    }

    /// Whether the brackets here hold the rules of a `macro_rules!`.
    pub fn is_macro_body(&self, at: usize) -> bool {
        let name_tokens = if self.is_punct(at.wrapping_sub(2), '$') { 2 } else { 1 };
        self.is_word(at.wrapping_sub(2 + name_tokens), "macro_rules")
    }

    /// Calls `visit` for each token, at any depth.
    pub fn walk(&self, visit: &mut impl FnMut(&Tokens, usize)) {
        for at in self.indices() {
            visit(self, at);
            if let Some(inside) = self.inside(at) {
                inside.walk(visit);
            }
        }
    }

    /// Every name at any depth, with those that format strings capture.
    pub fn words(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        self.walk(&mut |tokens, at| match &tokens.0[at] {
            TokenTree::Ident(ident) => _ = found.insert(name(ident)),
            TokenTree::Literal(literal) => found.extend(captured_names(&literal.to_string())),
            _ => {}
        });
        found
    }
}

pub struct AttributeTokens {
    pub content: Tokens,
    pub place: Place,
    pub is_inner: bool,
    /// The index of its brackets.
    pub last: usize,
}

/// `"{LIMIT:WIDTH$}"` uses two names.
fn captured_names(literal: &str) -> Vec<String> {
    let braced = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let names = braced.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
    names.map(String::from).collect()
}

/// The line of the first call of the macro `name` in a source.
pub fn first_call(source: &str, name: &str) -> Option<usize> {
    let mut lines = Vec::new();
    Tokens::new(tokenize(source, "").ok()?).walk(&mut |tokens, at| {
        if tokens.is_word(at, name) && tokens.macro_arguments(at).is_some() {
            lines.push(tokens.0[at].span().start().line);
        }
    });
    lines.first().copied()
}
