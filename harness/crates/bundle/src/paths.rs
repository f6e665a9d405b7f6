//! Finds the paths in a run of tokens. Macros hold paths too, and offer nothing but tokens.

use super::text::Place;
use super::tokens::{self, Tokens, place};

/// Words after which `::` starts a path instead of continuing one.
const KEYWORDS: &str =
    "as break const dyn else for if impl in let match move mut ref return unsafe use where while";

pub struct Mention {
    pub tree: Tree,
    pub kind: Kind,
    /// Inside a macro's definition, and so to be read wherever that is called.
    pub in_macro: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    MacroCall,
    Use,
    /// After `.` or `<T>::`, where a name is looked up in a type.
    Member,
}

/// A path, which in a `use` may branch.
pub struct Tree {
    pub place: Place,
    /// Where its leading `::` is.
    pub colons: Option<Place>,
    pub words: Vec<Word>,
    pub end: End,
}

pub struct Word {
    pub name: String,
    pub place: Place,
}

pub enum End {
    Name,
    Alias(String),
    Glob,
    /// It goes on with a macro's variable, or with a group or a glob that a macro is given.
    Unknown,
    Group(Vec<Tree>),
}

/// One thing that a `use` imports.
pub struct Leaf {
    pub path: Vec<String>,
    /// The name that it gets, or `None` for a glob.
    pub binding: Option<String>,
    pub place: Place,
}

impl Tree {
    pub fn path(&self) -> Vec<String> {
        self.words.iter().map(|word| word.name.clone()).collect()
    }

    pub fn leaves(&self, prefix: &[String]) -> Vec<Leaf> {
        let mut path = [prefix, &self.path()].concat();
        if !prefix.is_empty() && path.last().is_some_and(|last| last == "self") {
            path.pop();
        }
        let binding = match &self.end {
            End::Group(trees) => return trees.iter().flat_map(|tree| tree.leaves(&path)).collect(),
            End::Glob | End::Unknown => None,
            End::Alias(alias) if alias != "_" => Some(alias.clone()),
            _ => Some(path.last().cloned().unwrap_or_default()),
        };
        vec![Leaf { path, binding, place: self.place.clone() }]
    }
}

pub fn mentions(tokens: &Tokens) -> Vec<Mention> {
    let mut found = Vec::new();
    scan(tokens, false, &mut found);
    found
}

fn scan(tokens: &Tokens, in_macro: bool, found: &mut Vec<Mention>) {
    let mut at = 0;
    while at < tokens.0.len() {
        let before = |steps: usize| at.wrapping_sub(steps);
        if let Some(inside) = tokens.inside(at) {
            scan(&inside, in_macro || tokens.is_macro_body(at), found);
        }
        let is_variable = tokens.is_punct(before(1), '$') && !tokens.is_word(at, "crate");
        if tokens.ident(at).is_none() || is_variable || tokens.is_punct(before(1), '\'') {
            at += 1;
        } else if tokens.is_word(at, "extern") && tokens.is_word(at + 1, "crate") {
            at += 3;
        } else if tokens.is_word(at, "use") {
            at += 1;
            let tree = read_tree(tokens, &mut at, true);
            found.extend(tree.map(|tree| Mention { tree, kind: Kind::Use, in_macro }));
        } else {
            let after_colons = tokens.is_colons(before(2));
            let leading = after_colons && starts_path(tokens, at - 2);
            let colons = leading.then(|| tokens.place(at - 2, at - 1));
            let after_dot = tokens.is_punct(before(1), '.') && !tokens.is_punct(before(2), '.');
            let Some(tree) = read_tree(tokens, &mut at, false) else { continue };
            let kind = if after_dot || (after_colons && !leading) {
                Kind::Member
            } else if tokens.macro_arguments(at - 1).is_some() {
                Kind::MacroCall
            } else {
                Kind::Plain
            };
            found.push(Mention { tree: Tree { colons, ..tree }, kind, in_macro });
        }
    }
}

/// Whether the `::` at `at` has no path before it.
pub fn starts_path(tokens: &Tokens, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    if let Some(word) = tokens.ident(before) {
        return KEYWORDS.split(' ').any(|keyword| word == keyword);
    }
    let arrow = ['-', '='].iter().any(|&shaft| tokens.is_punct(at.wrapping_sub(2), shaft));
    !tokens.is_punct(before, '>')
        || arrow
        || tokens.place(before, before).end < tokens.place(at, at).start
}

/// Moves `at` past the path there.
fn read_tree(tokens: &Tokens, at: &mut usize, in_use: bool) -> Option<Tree> {
    let first = *at;
    let mut words = Vec::new();
    let mut end = End::Name;
    let colons = tokens.is_colons(first).then(|| tokens.place(first, first + 1));
    *at += 2 * usize::from(colons.is_some());
    *at += usize::from(tokens.is_punct(*at, '$') && tokens.is_word(*at + 1, "crate"));
    while let Some(ident) = tokens.ident(*at) {
        words.push(Word { name: tokens::name(ident), place: place(ident) });
        *at += 1;
        let keyword = KEYWORDS.split(' ').any(|keyword| ident == keyword);
        if !keyword && tokens.is_colons(*at) && !tokens.is_punct(*at + 2, '<') {
            end = End::Unknown;
        }
        let goes_on = in_use || tokens.ident(*at + 2).is_some();
        if keyword || !tokens.is_colons(*at) || !goes_on {
            break;
        }
        *at += 2;
        if tokens.ident(*at).is_some() {
            end = End::Name;
        }
    }
    if let Some(group) = tokens.braces(*at).filter(|_| in_use) {
        let branches = Tokens::new(group.stream()).split();
        let trees = branches.iter().filter_map(|branch| read_tree(branch, &mut 0, true));
        end = End::Group(trees.collect());
        *at += 1;
    } else if in_use && tokens.is_punct(*at, '*') {
        end = End::Glob;
        *at += 1;
    } else if let Some(alias) =
        tokens.ident(*at + 1).filter(|_| in_use && tokens.is_word(*at, "as"))
    {
        end = End::Alias(tokens::name(alias));
        *at += 2;
    }
    (*at > first).then(|| Tree { place: tokens.place(first, *at - 1), colons, words, end })
}
