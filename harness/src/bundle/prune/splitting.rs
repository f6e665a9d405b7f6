//! Splits a bundle's libraries into pieces.

use super::implemented::Implemented;
use super::macros::Macros;
use super::pieces::{Conditional, Inventory, Kind, Piece, Root, lines};
use crate::bundle::Bundle;
use crate::bundle::mentions::{self, mentions};
use crate::bundle::source::{self, Tokens, place};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use syn::spanned::Spanned;
use syn::{Ident, ImplItem, Item, ItemImpl, ItemTrait, ItemUse, Signature, TraitItem, Visibility};

/// With one of these, an item works without being named.
const ROOTING_WORDS: [&str; 6] =
    ["no_mangle", "export_name", "used", "link_section", "global_allocator", "panic_handler"];
/// A `cfg` of only these words holds or fails here as it does on a judge.
const SETTLED_WORDS: [&str; 6] = ["feature", "test", "debug_assertions", "all", "any", "not"];

#[derive(Clone, Copy)]
enum Name<'a> {
    Function(&'a Signature),
    Other(&'a Ident),
    Missing,
}

impl<'a> Name<'a> {
    fn ident(self) -> Option<&'a Ident> {
        match self {
            Self::Function(signature) => Some(&signature.ident),
            Self::Other(ident) => Some(ident),
            Self::Missing => None,
        }
    }
}

fn words(stream: TokenStream) -> HashSet<String> {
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

fn macro_call(call: &syn::Macro, macros: &Macros) -> Kind {
    macros.expansion(call).map_or(Kind::Always, Kind::MacroCall)
}

impl Inventory {
    pub fn take(file: &syn::File, bundle: &Bundle) -> Self {
        let mut inventory = Self {
            pieces: Vec::new(),
            use_items: Vec::new(),
            roots: Vec::new(),
            conditionals: Vec::new(),
        };
        let macros = Macros::defined_in(file);
        for item in &file.items {
            if matches!(item, Item::Mod(it) if bundle.libraries.contains(&source::name(&it.ident)))
            {
                inventory.add_item(item, None, &macros);
            } else {
                inventory.note_conditions(item);
                let lines = matches!(item, Item::Fn(_)).then(|| lines(item.span()));
                inventory.roots.push(Root { words: words(item.to_token_stream()), lines });
            }
        }
        inventory
    }

    fn note_conditions(&mut self, node: &impl ToTokens) {
        let tokens = node.to_token_stream();
        if has_open_condition(tokens.clone()) {
            self.conditionals.push(Conditional { place: place(node), words: words(tokens) });
        }
    }

    /// `own` is the part whose words are the piece's.
    fn add(
        &mut self,
        span: Span,
        kind: Kind,
        ident: Option<&Ident>,
        own: TokenStream,
        parent: Option<usize>,
    ) -> usize {
        let (name, name_start) =
            ident.map(|it| (source::name(it), source::place(it).start)).unwrap_or_default();
        let implements = match &kind {
            Kind::MacroCall(expansion) => expansion.implements.clone(),
            _ => Vec::new(),
        };
        let (place, lines, words) = (span.byte_range(), lines(span), words(own));
        self.pieces.push(Piece {
            place,
            lines,
            kind,
            is_function: false,
            implements,
            name,
            name_start,
            words,
            parent,
        });
        self.pieces.len() - 1
    }

    fn add_whole(&mut self, node: &impl ToTokens, kind: Kind, name: Name, parent: Option<usize>) {
        let tokens = node.to_token_stream();
        self.note_conditions(&tokens);
        let id = self.add(tokens.span(), kind, name.ident(), tokens, parent);
        self.pieces[id].is_function = matches!(name, Name::Function(it) if it.constness.is_none());
    }

    fn add_item(&mut self, item: &Item, parent: Option<usize>, macros: &Macros) {
        let value = |attributes: &[syn::Attribute], ident: &Ident| {
            let mut marks = attributes.iter().flat_map(|it| words(it.to_token_stream()));
            let is_root = ident == "_" || marks.any(|word| ROOTING_WORDS.contains(&word.as_str()));
            if is_root { Kind::Always } else { Kind::Value }
        };
        let (kind, name) = match item {
            Item::Mod(module) => {
                if module.attrs.iter().any(|it| has_open_condition(it.to_token_stream())) {
                    self.note_conditions(module);
                }
                let id = self.add(
                    item.span(),
                    Kind::Module,
                    Some(&module.ident),
                    TokenStream::new(),
                    parent,
                );
                let items = module.content.iter().flat_map(|(_, items)| items);
                return items.for_each(|item| self.add_item(item, Some(id), macros));
            }
            Item::Use(import) => return self.add_imports(import, parent),
            Item::Impl(block) => return self.add_impl(block, parent, macros),
            Item::Trait(definition) => return self.add_trait(definition, parent),
            Item::Fn(it) => (value(&it.attrs, &it.sig.ident), Name::Function(&it.sig)),
            Item::Const(it) => (value(&it.attrs, &it.ident), Name::Other(&it.ident)),
            Item::Static(it) => (value(&it.attrs, &it.ident), Name::Other(&it.ident)),
            Item::Struct(it) => (Kind::Type, Name::Other(&it.ident)),
            Item::Enum(it) => (Kind::Type, Name::Other(&it.ident)),
            Item::Union(it) => (Kind::Type, Name::Other(&it.ident)),
            Item::Type(it) => (Kind::Alias, Name::Other(&it.ident)),
            Item::Macro(it) => match &it.ident {
                Some(ident) => (Kind::Alias, Name::Other(ident)),
                None => (macro_call(&it.mac, macros), Name::Missing),
            },
            _ => (Kind::Always, Name::Missing),
        };
        self.add_whole(item, kind, name, parent);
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
                lines: 0..=0,
                is_function: false,
                implements: Vec::new(),
                name: leaf.binding.unwrap_or_default(),
                words: leaf.path.iter().cloned().collect(),
                kind: Kind::Import { path: leaf.path, public },
                parent,
            });
        }
        self.use_items.push((place(import), tree));
    }

    fn add_trait(&mut self, definition: &ItemTrait, parent: Option<usize>) {
        fn name(member: &TraitItem) -> Name<'_> {
            match member {
                TraitItem::Fn(it) => Name::Function(&it.sig),
                TraitItem::Const(it) => Name::Other(&it.ident),
                _ => Name::Missing,
            }
        }
        let members =
            definition.items.iter().filter_map(|it| name(it).ident()).map(source::name).collect();
        let mut own = definition.supertraits.to_token_stream();
        own.extend([
            definition.generics.to_token_stream(),
            definition.generics.where_clause.to_token_stream(),
        ]);
        let id = self.add(
            definition.span(),
            Kind::Trait { members },
            Some(&definition.ident),
            own,
            parent,
        );
        for member in &definition.items {
            let kind = name(member).ident().map_or(Kind::Always, |_| Kind::TraitMember {
                of: source::name(&definition.ident),
            });
            self.add_whole(member, kind, name(member), Some(id));
        }
    }

    fn add_impl(&mut self, block: &ItemImpl, parent: Option<usize>, macros: &Macros) {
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
        let id = self.add(block.span(), kind, None, own, parent);
        self.pieces[id].implements.extend(only_for_calls(block));
        for member in &block.items {
            let name = match member {
                ImplItem::Fn(it) => Name::Function(&it.sig),
                ImplItem::Const(it) => Name::Other(&it.ident),
                _ => Name::Missing,
            };
            let kind = match (member, name, of.clone()) {
                (ImplItem::Macro(it), _, None) => macro_call(&it.mac, macros),
                (_, Name::Missing, _) => Kind::Always,
                (_, _, Some(of)) => Kind::TraitMember { of },
                (_, _, None) => Kind::Value,
            };
            self.add_whole(member, kind, name, Some(id));
        }
    }
}

/// A constant or a marker works without a call, and `Drop` changes what may be done with a type.
fn only_for_calls(block: &ItemImpl) -> Option<Implemented> {
    let has = |wanted: fn(&ImplItem) -> bool| block.items.iter().any(wanted);
    if !has(|it| matches!(it, ImplItem::Fn(_))) || has(|it| matches!(it, ImplItem::Const(_))) {
        return None;
    }
    let tokens = Tokens::new(block.to_token_stream());
    let start = (0..tokens.0.len()).find(|&at| tokens.is_word(at, "impl"))?;
    Implemented::read(&tokens, start, tokens.0.len() - 1).filter(|it| !it.is_drop())
}
