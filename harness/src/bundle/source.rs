//! Source text, its tokens, and edits by byte range.

use anyhow::{Result, anyhow, ensure};
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use std::fmt::Display;
use std::ops::Range;

const MAX_NESTING: usize = 256;

pub type Place = Range<usize>;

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
}

/// An edit inside a place that another edit replaces is dropped.
pub struct Edits<'a> {
    text: &'a str,
    list: Vec<(Place, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, list: Vec::new() }
    }

    pub fn replace(&mut self, place: Place, with: impl Into<String>) {
        self.list.push((place, with.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Lines that this would leave empty go too.
    pub fn remove(&mut self, place: Place) {
        let before = self.text[..place.start].trim_end_matches([' ', '\t']);
        let after = self.text[place.end..].trim_start_matches([' ', '\t']);
        let alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        let after_gap = before.ends_with("\n\n") && after.starts_with("\n\n");
        let end = self.text.len() - after.len() + 1 + usize::from(after_gap);
        self.replace(if alone { before.len()..end } else { place }, "");
    }

    /// The text with blanks over every edited place, so that all else keeps its line and offset.
    pub fn blank(&self) -> String {
        let mut bytes = self.text.as_bytes().to_vec();
        for (place, _) in &self.list {
            bytes[place.clone()].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The edited text of `part`.
    pub fn apply(&mut self, part: Place) -> String {
        self.list
            .sort_by_key(|(place, _)| (place.start, !place.is_empty(), usize::MAX - place.end));
        let (mut edited, mut done) = (String::new(), part.start);
        for (place, with) in &self.list {
            if place.start >= done && place.start < part.end {
                edited.extend([&self.text[done..place.start], with]);
                done = place.end;
            }
        }
        edited + &self.text[done.min(part.end)..part.end]
    }
}

/// The line of the first call of the macro `name` in a source.
pub fn first_call(source: &str, name: &str) -> Option<usize> {
    fn search(tokens: &Tokens, name: &str) -> Option<usize> {
        (0..tokens.0.len()).find_map(|at| match tokens.group(at) {
            Some(group) => search(&Tokens::new(group.stream()), name),
            None => (tokens.is_word(at, name)
                && tokens.is_punct(at + 1, '!')
                && tokens.group(at + 2).is_some())
            .then(|| tokens.0[at].span().start().line),
        })
    }
    search(&Tokens::new(tokenize(source, "").ok()?), name)
}
