//! What a macro that is called among items can make, as far as its text tells.

use super::implemented::Implemented;
use super::pieces::{Lines, lines};
use crate::bundle::hidden;
use crate::bundle::source::{self, Tokens};
use crate::scaffold::names::is_reserved;
use proc_macro2::{Group, TokenStream};
use std::collections::{HashMap, HashSet};
use syn::Item;

const DEFINING_WORDS: [&str; 8] =
    ["struct", "enum", "union", "type", "fn", "const", "static", "trait"];
const PRIMITIVES: &str =
    "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char str";

#[derive(Default)]
pub struct Expansion {
    /// The names that it may define, with the members of its traits.
    pub defines: HashSet<String>,
    /// For each `impl` of something defined elsewhere, the names in its trait and its type.
    pub impl_headers: Vec<Vec<String>>,
    /// The same, if each of them is a trait's.
    pub implements: Vec<Implemented>,
    /// Where the macros are defined. The compiler places what they make there.
    pub sources: Vec<Lines>,
}

/// The rules of each macro, by its name. Namesakes share an entry.
pub struct Macros(HashMap<String, Vec<TokenStream>>);

/// What the rules of one macro hold, with those of the macros that it calls.
struct Scan<'a> {
    macros: &'a Macros,
    visited: HashSet<String>,
    sources: Vec<Lines>,
    defines: HashSet<String>,
    /// The variables that name what it defines.
    naming_variables: HashSet<String>,
    /// Those that hold `pub` or nothing.
    visibilities: HashSet<String>,
    headers: Vec<Header>,
}

struct Header {
    names: Vec<String>,
    variables: HashSet<String>,
    implemented: Option<Implemented>,
}

impl Macros {
    pub fn defined_in(file: &syn::File) -> Self {
        let (mut macros, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::from_iter(&file.items));
        while let Some(item) = pending.pop() {
            match item {
                Item::Mod(module) => {
                    pending.extend(module.content.iter().flat_map(|(_, items)| items))
                }
                Item::Macro(it) if it.ident.is_some() => {
                    let name = it.ident.as_ref().map(source::name).unwrap_or_default();
                    macros.entry(name).or_default().push(it.mac.tokens.clone());
                }
                _ => {}
            }
        }
        Self(macros)
    }

    /// `None` if the call could make anything.
    pub fn expansion(&self, call: &syn::Macro) -> Option<Expansion> {
        let (visited, sources, defines, naming_variables, visibilities, headers) =
            Default::default();
        let mut scan = Scan {
            macros: self,
            visited,
            sources,
            defines,
            naming_variables,
            visibilities,
            headers,
        };
        scan.call(source::name(&call.path.segments.last()?.ident), call.tokens.clone())?;
        let is_for_others = |it: &Header| it.variables.is_disjoint(&scan.naming_variables);
        let headers: Vec<Header> = scan.headers.into_iter().filter(is_for_others).collect();
        let implements: Option<_> = headers.iter().map(|it| it.implemented.clone()).collect();
        Some(Expansion {
            defines: scan.defines,
            sources: scan.sources,
            implements: implements.unwrap_or_default(),
            impl_headers: headers.into_iter().map(|it| it.names).collect(),
        })
    }

    fn rules_of(&self, name: &str) -> Vec<&TokenStream> {
        // An exported macro has the name of its crate in front.
        let is_meant = |known: &str| {
            known == name || (known.starts_with("__") && known.ends_with(&format!("_{name}")))
        };
        self.0.iter().filter(|(known, _)| is_meant(known)).flat_map(|(_, rules)| rules).collect()
    }
}

/// In the order of the text.
fn possible_names(stream: TokenStream) -> Vec<String> {
    let tokens = Tokens::new(stream);
    let is_primitive = |word: &str| PRIMITIVES.split(' ').any(|it| it == word);
    let names_at = |at: usize| match tokens.group(at) {
        Some(group) => possible_names(group.stream()),
        None if tokens.is_punct(at.wrapping_sub(1), '$') => Vec::new(),
        None => tokens.ident(at).map(source::name).into_iter().collect(),
    };
    let words = (0..tokens.0.len()).flat_map(names_at);
    words.filter(|word| !is_reserved(word) && !is_primitive(word)).collect()
}

/// The variable that takes a call's first name, as in `($v:vis $name:ident: $bound:path)`.
fn first_name_variable(matcher: &Group) -> Option<String> {
    let tokens = Tokens::new(matcher.stream());
    let at = if tokens.is_word(3, "vis") { 4 } else { 0 };
    let is_a_name = tokens.is_punct(at, '$') && tokens.is_word(at + 3, "ident");
    tokens.ident(at + 1).filter(|_| is_a_name).map(source::name)
}

impl Scan<'_> {
    fn call(&mut self, name: String, arguments: TokenStream) -> Option<()> {
        let definitions = self.macros.rules_of(&name);
        if definitions.is_empty() {
            return (name == "thread_local").then(|| self.items(&Tokens::new(arguments)))?;
        }
        let is_new = self.visited.insert(name);
        let mut first_variables = Vec::new();
        for rules in definitions.into_iter().map(|rules| Tokens::new(rules.clone())) {
            self.sources.extend(rules.0.iter().map(|token| lines(token.span())));
            self.note_visibilities(&rules);
            for at in (3..rules.0.len()).filter(|&at| rules.is_punct(at - 1, '>')) {
                first_variables.push(first_name_variable(rules.group(at - 3)?));
                if is_new {
                    self.items(&Tokens::new(rules.group(at)?.stream()))?;
                }
            }
        }
        let is_first =
            |variable: &String| first_variables.iter().all(|it| it.as_ref() == Some(variable));
        let count = match self.naming_variables.len() {
            0 => 0,
            _ if self.naming_variables.iter().all(is_first) => 1,
            _ => usize::MAX,
        };
        self.defines.extend(possible_names(arguments).into_iter().take(count));
        Some(())
    }

    fn note_visibilities(&mut self, tokens: &Tokens) {
        for at in 0..tokens.0.len() {
            if let Some(group) = tokens.group(at) {
                self.note_visibilities(&Tokens::new(group.stream()));
            } else if tokens.is_punct(at + 1, ':') && tokens.is_word(at + 2, "vis") {
                self.visibilities.extend(tokens.ident(at).map(source::name));
            }
        }
    }

    /// `None` at anything but definitions, `impl` blocks and calls of known macros.
    fn items(&mut self, tokens: &Tokens) -> Option<()> {
        let word_at = |at: usize| tokens.ident(at).map(source::name).unwrap_or_default();
        let mut at = 0;
        while at < tokens.0.len() {
            let word = word_at(at);
            let end = (at..tokens.0.len())
                .find(|&end| tokens.braces(end).is_some() || tokens.is_punct(end, ';'));
            if tokens.is_punct(at, '$') {
                at += 1;
                if word_at(at) != "crate" && !self.visibilities.contains(&word_at(at)) {
                    self.items(&Tokens::new(tokens.group(at)?.stream()))?;
                }
            } else if word == "impl" {
                self.header(tokens, at, end?);
                at = end?;
            } else if DEFINING_WORDS.contains(&word.as_str()) {
                self.definition(tokens, at, end?)?;
                at = end?;
            } else if word == "use" || word == "mod" {
                return None;
            } else if tokens.is_punct(at + 1, '!') && !word.is_empty() {
                at += 2;
                self.call(word, tokens.group(at)?.stream())?;
            }
            at += 1;
        }
        Some(())
    }

    fn definition(&mut self, tokens: &Tokens, start: usize, end: usize) -> Option<()> {
        let is_keyword = |at: usize| ["fn", "mut"].iter().any(|word| tokens.is_word(at, word));
        let name_at = (start + 1..end).find(|&at| !is_keyword(at))?;
        if tokens.is_punct(name_at, '$') {
            self.naming_variables.insert(source::name(tokens.ident(name_at + 1)?));
        } else {
            // `const _` may hold anything.
            self.defines.insert(source::name(tokens.ident(name_at).filter(|it| *it != "_")?));
        }
        if let Some(members) = tokens.braces(end).filter(|_| tokens.is_word(start, "trait")) {
            self.defines.extend(possible_names(members.stream()));
        }
        Some(())
    }

    fn header(&mut self, tokens: &Tokens, start: usize, body: usize) {
        let (mut names, mut variables) = (Vec::new(), HashSet::new());
        for at in hidden::header_range(tokens, start, body) {
            match tokens.ident(at).map(source::name) {
                Some(name) if tokens.is_punct(at - 1, '$') => _ = variables.insert(name),
                name => names.extend(name),
            }
        }
        let implemented = Implemented::read(tokens, start, body).filter(|it| !it.is_drop());
        self.headers.push(Header { names, variables, implemented });
    }
}
