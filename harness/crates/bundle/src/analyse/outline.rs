//! Splits a flattened crate into pieces.

use super::headers::{headers, is_plain};
use super::macros::definitions;
use super::pieces::{Import, Kind, Piece};
use crate::cfg::Cfg;
use crate::paths::{self, End, Tree};
use crate::text::Place;
use crate::tokens::{self, Tokens, place};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::{Attribute, Ident, ImplItem, Item, ItemImpl, ItemTrait, TraitItem, Visibility};

const SELF_ACTING_ATTRIBUTES: [&str; 6] =
    ["no_mangle", "export_name", "used", "link_section", "global_allocator", "panic_handler"];

/// The root comes first, and each piece comes after its parent.
pub fn outline(file: &syn::File, code: &str, cfg: &Cfg) -> Vec<Piece> {
    let mut outline = Outline { code, cfg, pieces: Vec::new() };
    outline.add_module(Draft::new(0..code.len(), Kind::Module, None), &file.attrs, &file.items);
    outline.pieces
}

struct Outline<'a> {
    code: &'a str,
    cfg: &'a Cfg,
    pieces: Vec<Piece>,
}

struct Draft {
    place: Place,
    kind: Kind,
    parent: Option<usize>,
    name: String,
}

impl Draft {
    fn new(place: Place, kind: Kind, parent: Option<usize>) -> Self {
        Self { place, kind, parent, name: String::new() }
    }

    fn named(self, name: &Ident) -> Self {
        Self { name: tokens::name(name), ..self }
    }
}

impl Outline<'_> {
    /// `own` is its own text, which starts with its attributes.
    fn add(&mut self, draft: Draft, own: TokenStream) -> usize {
        let own = Tokens::new(own);
        let around = draft.parent.map(|parent| self.pieces[parent].conditions.clone());
        let mut conditions = around.unwrap_or_default();
        let mut is_unseen = draft.parent.is_some_and(|parent| self.pieces[parent].is_unseen);
        let mut at = 0;
        while let Some(attribute) = own.attribute(at) {
            is_unseen |= self.cfg.hides(&attribute.content);
            if self.cfg.is_open(&attribute.content) {
                conditions.push(self.code[attribute.place].replacen("#!", "#", 1));
            }
            at = attribute.last + 1;
        }
        let words = own.words();
        self.pieces.push(Piece {
            place: draft.place,
            parent: draft.parent,
            is_unseen,
            unseen_words: if is_unseen { words.clone() } else { self.unseen_words(&own) },
            inner_names: inner_names(&own, &draft.kind, &draft.name),
            headers: headers(&own),
            is_public_function: false,
            is_self_acting: is_self_acting(&own),
            passes_new_expression: passes_new_expression(&own),
            kind: draft.kind,
            name: draft.name,
            words,
            conditions,
        });
        self.pieces.len() - 1
    }

    fn add_whole(&mut self, node: &impl ToTokens, kind: Kind, name: &Ident, parent: usize) {
        self.add(Draft::new(place(node), kind, Some(parent)).named(name), node.to_token_stream());
    }

    fn mark_last_if(&mut self, is_public_function: bool) {
        self.pieces
            .last_mut()
            .into_iter()
            .for_each(|piece| piece.is_public_function = is_public_function);
    }

    fn add_module(&mut self, draft: Draft, attributes: &[Attribute], items: &[Item]) {
        let is_own = |item: &&Item| {
            matches!(item, Item::ForeignMod(_) | Item::Verbatim(_) | Item::TraitAlias(_))
        };
        let own = items.iter().filter(is_own);
        // The semicolon ends the module's attributes.
        let module = self.add(draft, quote!(#(#attributes)* ; #(#own)*));
        for item in items {
            self.add_item(item, module);
        }
    }

    fn add_item(&mut self, item: &Item, parent: usize) {
        let (kind, name) = match item {
            Item::Mod(it) => {
                let draft = Draft::new(place(it), Kind::Module, Some(parent)).named(&it.ident);
                let items = it.content.as_ref().map_or(&[][..], |(_, items)| items);
                return self.add_module(draft, &it.attrs, items);
            }
            Item::Use(it) => return self.add_use(it, parent),
            Item::Impl(it) => return self.add_impl(it, parent),
            Item::Trait(it) => return self.add_trait(it, parent),
            Item::ExternCrate(it) => {
                let path = vec![tokens::name(&it.ident)];
                let import = Import { path, is_public: is_public(&it.vis), names_its_group: false };
                (Kind::Import(import), it.rename.as_ref().map_or(&it.ident, |(_, alias)| alias))
            }
            Item::Fn(it) => (Kind::Value, &it.sig.ident),
            Item::Const(it) => (Kind::Value, &it.ident),
            Item::Static(it) => (Kind::Value, &it.ident),
            Item::Struct(it) => (Kind::Type, &it.ident),
            Item::Enum(it) => (Kind::Type, &it.ident),
            Item::Union(it) => (Kind::Type, &it.ident),
            Item::Type(it) => {
                (Kind::Alias { is_plain: is_plain(&Tokens::new(it.to_token_stream())) }, &it.ident)
            }
            Item::Macro(it) => {
                let Some(name) = &it.ident else { return self.add_call(it, &it.mac, parent) };
                let definitions = definitions(&Tokens::new(it.mac.tokens.clone()));
                let is_exported = it.attrs.iter().any(|it| it.path().is_ident("macro_export"));
                (Kind::Macro { is_exported, definitions }, name)
            }
            _ => return,
        };
        self.add_whole(item, kind, name, parent);
        self.mark_last_if(matches!(item, Item::Fn(it) if is_plain_pub(&it.vis)));
    }

    fn add_call(&mut self, node: &impl ToTokens, call: &syn::Macro, parent: usize) {
        let kind = Kind::MacroCall(Tokens::new(call.tokens.clone()).words());
        self.add(Draft::new(place(node), kind, Some(parent)), node.to_token_stream());
    }

    fn add_use(&mut self, item: &syn::ItemUse, parent: usize) {
        let attributes = &item.attrs;
        let draft = Draft::new(place(item), Kind::ImportGroup, Some(parent));
        let group = self.add(draft, quote!(#(#attributes)*));
        let mentions = paths::mentions(&Tokens::new(item.to_token_stream()));
        if let Some(mention) = mentions.iter().find(|it| it.kind == paths::Kind::Use) {
            self.add_import(&mention.tree, &[], is_public(&item.vis), group);
        }
    }

    fn add_import(&mut self, tree: &Tree, prefix: &[String], is_public: bool, parent: usize) {
        if let End::Group(branches) = &tree.end {
            let draft = Draft::new(tree.place.clone(), Kind::ImportGroup, Some(parent));
            let group = self.add(draft, TokenStream::new());
            let prefix = [prefix, &tree.path()].concat();
            for branch in branches {
                self.add_import(branch, &prefix, is_public, group);
            }
            return;
        }
        for leaf in tree.leaves(prefix) {
            let names_its_group = leaf.path.len() == prefix.len();
            let words = BTreeSet::from_iter(leaf.path.clone());
            let kind = Kind::Import(Import { path: leaf.path, is_public, names_its_group });
            let name = leaf.binding.unwrap_or_default();
            let draft = Draft { name, ..Draft::new(leaf.place, kind, Some(parent)) };
            let index = self.add(draft, TokenStream::new());
            let piece = &mut self.pieces[index];
            if piece.is_unseen {
                piece.unseen_words = words.clone();
            }
            piece.words = words;
        }
    }

    fn add_trait(&mut self, definition: &ItemTrait, parent: usize) {
        fn name(member: &TraitItem) -> Option<&Ident> {
            match member {
                TraitItem::Fn(it) => Some(&it.sig.ident),
                TraitItem::Const(it) => Some(&it.ident),
                _ => None,
            }
        }
        let ItemTrait { attrs, generics, supertraits, items, .. } = definition;
        let bounds = &generics.where_clause;
        let own = items.iter().filter(|member| name(member).is_none());
        let draft = Draft::new(place(definition), Kind::Trait, Some(parent));
        let own = quote!(#(#attrs)* ; #generics #supertraits #bounds #(#own)*);
        let index = self.add(draft.named(&definition.ident), own);
        for member in items {
            if let Some(name) = name(member) {
                self.add_whole(member, Kind::TraitMember, name, index);
                let has_body = matches!(member, TraitItem::Fn(it) if it.default.is_some());
                self.mark_last_if(has_body && is_plain_pub(&definition.vis));
            }
        }
    }

    fn add_impl(&mut self, block: &ItemImpl, parent: usize) {
        fn name(member: &ImplItem) -> Option<&Ident> {
            match member {
                ImplItem::Fn(it) => Some(&it.sig.ident),
                ImplItem::Const(it) => Some(&it.ident),
                _ => None,
            }
        }
        let is_of_trait = block.trait_.is_some();
        let mut own = Tokens::new(block.to_token_stream()).0;
        own.pop();
        let is_piece = |member: &ImplItem| {
            name(member).is_some() || (!is_of_trait && matches!(member, ImplItem::Macro(_)))
        };
        let own_members = block.items.iter().filter(|member| !is_piece(member));
        let kind = if is_of_trait { Kind::TraitImpl } else { Kind::InherentImpl };
        let draft = Draft::new(place(block), kind, Some(parent));
        let index = self.add(draft, quote!(#(#own)* { #(#own_members)* }));
        for member in block.items.iter().filter(|member| is_piece(member)) {
            if let ImplItem::Macro(call) = member {
                self.add_call(call, &call.mac, index);
            } else if let Some(name) = name(member) {
                let kind = if is_of_trait { Kind::TraitImplMember } else { Kind::InherentMember };
                self.add_whole(member, kind, name, index);
                self.mark_last_if(matches!(member, ImplItem::Fn(it) if is_plain_pub(&it.vis)));
            }
        }
    }

    /// An open `cfg` inside a piece is taken to reach to the next semicolon.
    fn unseen_words(&self, own: &Tokens) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        own.walk(&mut |tokens, at| {
            if tokens.attribute(at).is_some_and(|it| self.cfg.hides(&it.content)) {
                let end = (at..tokens.0.len()).find(|&end| tokens.is_punct(end, ';'));
                words.extend(Tokens(tokens.0[at..end.unwrap_or(tokens.0.len())].to_vec()).words());
            }
        });
        words
    }
}

fn is_public(visibility: &Visibility) -> bool {
    !matches!(visibility, Visibility::Inherited)
}

fn is_plain_pub(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn inner_names(own: &Tokens, kind: &Kind, name: &str) -> BTreeSet<String> {
    let is_function = matches!(
        kind,
        Kind::Value | Kind::InherentMember | Kind::TraitMember | Kind::TraitImplMember
    );
    let holds_members = !is_function || !headers(own).is_empty();
    let mut names = BTreeSet::new();
    own.walk(&mut |tokens, at| {
        if tokens.is_any_word(at, &["fn", "const"]) {
            names.extend(tokens.word(at + 1).filter(|word| holds_members || word != name));
        } else if let Some(arguments) = tokens.macro_arguments(at).filter(|_| holds_members) {
            names.extend(arguments.words());
        }
    });
    names
}

fn is_self_acting(own: &Tokens) -> bool {
    let mut found = false;
    own.walk(&mut |tokens, at| {
        let words = tokens.attribute(at).map(|it| it.content.words()).unwrap_or_default();
        found |= SELF_ACTING_ATTRIBUTES.iter().any(|name| words.contains(*name));
    });
    found
}

fn passes_new_expression(own: &Tokens) -> bool {
    let is_new = |argument: &Tokens| match argument.0.len() {
        1 => argument.is_word(0, "_"),
        _ => argument.is_word(0, "const") && argument.braces(1).is_some(),
    };
    let mut found = false;
    own.walk(&mut |tokens, at| {
        let is_std = tokens.is_any_word(at, &["thread_local", "vec", "matches"]);
        let arguments = tokens.macro_arguments(at).filter(|_| !is_std);
        found |= arguments.is_some_and(|arguments| arguments.split().iter().any(is_new));
    });
    found
}
