//! Splits a bundle's libraries into the pieces that can be left out one by one.

use super::macros::{Expansion, Macros};
use crate::bundle::Bundle;
use crate::bundle::mentions::{self, Tree, mentions};
use crate::bundle::source::{self, Place, Tokens, place};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use syn::{Ident, ImplItem, Item, ItemImpl, ItemTrait, ItemUse, TraitItem, Visibility};

/// With one of these, an item works without being named.
const ROOTING_WORDS: [&str; 6] =
    ["no_mangle", "export_name", "used", "link_section", "global_allocator", "panic_handler"];
/// A `cfg` of only these words holds or fails here as it does on a judge.
const SETTLED_WORDS: [&str; 6] = ["feature", "test", "debug_assertions", "all", "any", "not"];

pub struct Inventory {
    pub pieces: Vec<Piece>,
    pub use_items: Vec<(Place, Tree)>,
    /// What the solution itself mentions.
    pub root_words: HashSet<String>,
    /// What is mentioned by code that a judge may build and this machine does not.
    pub conditional_words: HashSet<String>,
    pub conditional_places: Vec<Place>,
}

pub struct Piece {
    pub place: Place,
    pub kind: Kind,
    pub name: String,
    /// Where the compiler points when it finds the piece unused.
    pub name_start: usize,
    /// Those of the pieces inside it are not among them.
    pub words: HashSet<String>,
    /// The module, `impl` or trait that it stands in.
    pub parent: Option<usize>,
}

pub enum Kind {
    Module,
    /// A function, a constant or a static, free or in an inherent `impl`.
    Value,
    /// A struct, an enum or a union.
    Type,
    /// A type alias or a macro.
    Alias,
    Trait {
        members: Vec<String>,
    },
    /// A member of a trait or of its `impl`. It can go only if the trait is a library's.
    TraitMember {
        of: String,
    },
    /// With the names in its trait and its type.
    TraitImpl {
        header: Vec<String>,
    },
    InherentImpl {
        header: Vec<String>,
    },
    /// `name` is empty for a glob.
    Import {
        path: Vec<String>,
        public: bool,
    },
    MacroCall(Expansion),
    Always,
}

pub fn words(stream: TokenStream) -> HashSet<String> {
    let (mut found, mut pending) = (HashSet::new(), vec![stream]);
    while let Some(stream) = pending.pop() {
        for token in stream {
            match token {
                TokenTree::Ident(ident) => _ = found.insert(source::name(&ident)),
                TokenTree::Group(group) => pending.push(group.stream()),
                TokenTree::Literal(literal) => found.extend(captured_names(&literal.to_string())),
                TokenTree::Punct(_) => {}
            }
        }
    }
    found
}

/// `"{LIMIT:WIDTH$}"` uses two names.
fn captured_names(literal: &str) -> Vec<String> {
    let braced = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    braced
        .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'))
        .map(String::from)
        .collect()
}

fn has_open_condition(stream: TokenStream) -> bool {
    let tokens = Tokens::new(stream);
    (0..tokens.0.len()).any(|at| {
        let Some(group) = tokens.group(at) else { return false };
        match tokens.is_word(at.wrapping_sub(1), "cfg") {
            true => {
                words(group.stream()).iter().any(|word| !SETTLED_WORDS.contains(&word.as_str()))
            }
            false => has_open_condition(group.stream()),
        }
    })
}

impl Inventory {
    pub fn take(file: &syn::File, bundle: &Bundle) -> Self {
        let mut inventory = Self {
            pieces: Vec::new(),
            use_items: Vec::new(),
            root_words: HashSet::new(),
            conditional_words: HashSet::new(),
            conditional_places: Vec::new(),
        };
        let macros = Macros::defined_in(file);
        for item in &file.items {
            if matches!(item, Item::Mod(it) if bundle.libraries.contains(&source::name(&it.ident)))
            {
                inventory.add_item(item, None, &macros);
            } else {
                inventory.note_conditions(item);
                inventory.root_words.extend(words(item.to_token_stream()));
            }
        }
        inventory
    }

    fn note_conditions(&mut self, node: &impl ToTokens) {
        if has_open_condition(node.to_token_stream()) {
            self.conditional_words.extend(words(node.to_token_stream()));
            self.conditional_places.push(place(node));
        }
    }

    /// `own` is the part whose words are the piece's.
    fn add(
        &mut self,
        place: Place,
        kind: Kind,
        ident: Option<&Ident>,
        own: TokenStream,
        parent: Option<usize>,
    ) -> usize {
        let (name, name_start) =
            ident.map(|it| (source::name(it), source::place(it).start)).unwrap_or_default();
        self.pieces.push(Piece { place, kind, name, name_start, words: words(own), parent });
        self.pieces.len() - 1
    }

    fn add_whole(
        &mut self,
        node: &impl ToTokens,
        kind: Kind,
        ident: Option<&Ident>,
        parent: Option<usize>,
    ) {
        self.note_conditions(node);
        self.add(place(node), kind, ident, node.to_token_stream(), parent);
    }

    fn add_item(&mut self, item: &Item, parent: Option<usize>, macros: &Macros) {
        let value = |attributes: &[syn::Attribute], ident: &Ident| {
            let mut marks = attributes.iter().flat_map(|it| words(it.to_token_stream()));
            let is_root = ident == "_" || marks.any(|word| ROOTING_WORDS.contains(&word.as_str()));
            if is_root { Kind::Always } else { Kind::Value }
        };
        let (kind, ident) = match item {
            Item::Mod(module) => {
                if module.attrs.iter().any(|it| has_open_condition(it.to_token_stream())) {
                    self.note_conditions(module);
                }
                let id = self.add(
                    place(item),
                    Kind::Module,
                    Some(&module.ident),
                    TokenStream::new(),
                    parent,
                );
                let items = module.content.iter().flat_map(|(_, items)| items);
                return items.for_each(|item| self.add_item(item, Some(id), macros));
            }
            Item::Use(import) => return self.add_imports(import, parent),
            Item::Impl(block) => return self.add_impl(block, parent),
            Item::Trait(definition) => return self.add_trait(definition, parent),
            Item::Fn(it) => (value(&it.attrs, &it.sig.ident), Some(&it.sig.ident)),
            Item::Const(it) => (value(&it.attrs, &it.ident), Some(&it.ident)),
            Item::Static(it) => (value(&it.attrs, &it.ident), Some(&it.ident)),
            Item::Struct(it) => (Kind::Type, Some(&it.ident)),
            Item::Enum(it) => (Kind::Type, Some(&it.ident)),
            Item::Union(it) => (Kind::Type, Some(&it.ident)),
            Item::Type(it) => (Kind::Alias, Some(&it.ident)),
            Item::Macro(it) if it.ident.is_some() => (Kind::Alias, it.ident.as_ref()),
            Item::Macro(it) => {
                (macros.expansion(&it.mac).map_or(Kind::Always, Kind::MacroCall), None)
            }
            _ => (Kind::Always, None),
        };
        self.add_whole(item, kind, ident, parent);
    }

    fn add_imports(&mut self, import: &ItemUse, parent: Option<usize>) {
        self.note_conditions(import);
        let found = mentions(import.to_token_stream())
            .into_iter()
            .find(|it| it.kind == mentions::Kind::Use);
        let Some(tree) = found.map(|mention| mention.tree) else { return };
        let public = !matches!(import.vis, Visibility::Inherited);
        for leaf in tree.leaves(&[]) {
            self.pieces.push(Piece {
                name_start: leaf.place.start,
                place: leaf.place,
                name: leaf.binding.unwrap_or_default(),
                words: leaf.path.iter().cloned().collect(),
                kind: Kind::Import { path: leaf.path, public },
                parent,
            });
        }
        self.use_items.push((place(import), tree));
    }

    fn add_trait(&mut self, definition: &ItemTrait, parent: Option<usize>) {
        fn ident(member: &TraitItem) -> Option<&Ident> {
            match member {
                TraitItem::Fn(it) => Some(&it.sig.ident),
                TraitItem::Const(it) => Some(&it.ident),
                _ => None,
            }
        }
        let members = definition.items.iter().filter_map(ident).map(source::name).collect();
        let mut own = definition.supertraits.to_token_stream();
        own.extend([
            definition.generics.to_token_stream(),
            definition.generics.where_clause.to_token_stream(),
        ]);
        let id = self.add(
            place(definition),
            Kind::Trait { members },
            Some(&definition.ident),
            own,
            parent,
        );
        for member in &definition.items {
            let kind = ident(member).map_or(Kind::Always, |_| Kind::TraitMember {
                of: source::name(&definition.ident),
            });
            self.add_whole(member, kind, ident(member), Some(id));
        }
    }

    fn add_impl(&mut self, block: &ItemImpl, parent: Option<usize>) {
        if block.attrs.iter().any(|it| has_open_condition(it.to_token_stream())) {
            self.note_conditions(block);
        }
        let implemented = block.trait_.as_ref().map(|it| &it.0);
        let mut own = block.self_ty.to_token_stream();
        own.extend(implemented.map(ToTokens::to_token_stream));
        let is_parameter = |word: &String| block.generics.type_params().any(|it| it.ident == word);
        let header = words(own.clone()).into_iter().filter(|word| !is_parameter(word)).collect();
        own.extend([
            block.generics.to_token_stream(),
            block.generics.where_clause.to_token_stream(),
        ]);
        let of =
            implemented.and_then(|path| path.segments.last()).map(|last| source::name(&last.ident));
        let kind =
            if of.is_some() { Kind::TraitImpl { header } } else { Kind::InherentImpl { header } };
        let id = self.add(place(block), kind, None, own, parent);
        for member in &block.items {
            let ident = match member {
                ImplItem::Fn(it) => Some(&it.sig.ident),
                ImplItem::Const(it) => Some(&it.ident),
                _ => None,
            };
            let kind = match (ident, of.clone()) {
                (None, _) => Kind::Always,
                (Some(_), Some(of)) => Kind::TraitMember { of },
                (Some(_), None) => Kind::Value,
            };
            self.add_whole(member, kind, ident, Some(id));
        }
    }
}
