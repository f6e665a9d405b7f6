//! What each module of the flattened crates defines, imports and mentions.

use super::crates::{BINARY, Crate, Dependency, Graph};
use super::flatten::{Flattened, flatten};
use super::hidden::{self, Header, Site};
use super::mentions::{Kind, Leaf, Mention, mentions};
use super::source::{self, Place, Tokens, place};
use crate::scaffold::names;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::HashMap;
use syn::{Ident, ImplItem, Item, ItemExternCrate, ItemImpl, ItemMacro, TraitItem, Visibility};

/// What a macro may define follows one of these.
const DEFINING_WORDS: &[&str] =
    &["struct", "enum", "union", "trait", "type", "fn", "const", "static", "mod"];

pub struct Program {
    pub units: Vec<Unit>,
    /// The modules of all units. Each comes after its parent.
    pub modules: Vec<Module>,
    pub solution: Option<usize>,
    /// The `impl` blocks in each macro, by its name.
    pub macro_headers: HashMap<String, Vec<Header>>,
}

/// A crate as one text.
pub struct Unit {
    pub krate: Crate,
    pub text: String,
    /// Its root file compiles as it is, without cargo.
    pub stands_alone: bool,
    pub root: usize,
    /// Where its inner attributes end.
    pub header_end: usize,
    pub exports: Vec<Export>,
    /// Units whose macros it takes with `#[macro_use]`.
    pub macro_sources: Vec<usize>,
    /// It holds `fn main` and nothing else.
    pub only_main: bool,
}

/// A macro with `#[macro_export]`.
pub struct Export {
    pub name: String,
    pub module: usize,
    pub name_place: Place,
    pub attribute: Place,
    pub conditions: Vec<Place>,
}

#[derive(Default)]
pub struct Module {
    pub unit: usize,
    pub parent: Option<usize>,
    pub place: Place,
    pub children: HashMap<String, Vec<usize>>,
    pub definitions: HashMap<String, Definition>,
    /// Those in its functions too.
    pub imports: Vec<Import>,
    pub mentions: Vec<Mention>,
    /// Each `use` item, and the index of its mention.
    pub use_items: Vec<(Place, usize)>,
    pub extern_crates: Vec<ItemExternCrate>,
    /// Defined without `#[macro_export]`.
    pub macros: Vec<String>,
    /// Each with the names of its members.
    pub traits: Vec<(String, Vec<String>)>,
    pub impls: Vec<Impl>,
    pub hiding_sites: Vec<Site>,
}

#[derive(Default)]
pub struct Definition {
    pub public: bool,
    pub is_type: bool,
}

pub struct Import {
    pub leaf: Leaf,
    pub public: bool,
}

pub struct Impl {
    /// The paths in its trait and its type.
    pub header: Vec<Vec<String>>,
    /// `None` for a trait's, which can be used without being named.
    pub members: Option<Vec<String>>,
}

impl Program {
    pub fn read(graph: Graph) -> Result<Self> {
        let mut program = Self {
            units: Vec::new(),
            modules: Vec::new(),
            solution: graph.solution,
            macro_headers: HashMap::new(),
        };
        let flattened = graph.crates.iter().map(flatten).collect::<Result<Vec<Flattened>>>()?;
        let stand_alone: Vec<bool> = flattened.iter().map(|it| it.stands_alone).collect();
        let mut texts: Vec<String> = flattened.into_iter().map(|it| it.text).collect();
        super::forwarding::expand(&graph.crates, &mut texts)?;
        for ((krate, text), stands_alone) in graph.crates.into_iter().zip(texts).zip(stand_alone) {
            let file = source::parse(source::tokenize(&text, &krate.name)?, &krate.name)?;
            let is_main = |item: &Item| matches!(item, Item::Fn(it) if it.sig.ident == "main");
            program.units.push(Unit {
                krate,
                text,
                stands_alone,
                root: program.modules.len(),
                header_end: file.attrs.last().map_or(0, |last| place(last).end),
                exports: Vec::new(),
                macro_sources: Vec::new(),
                only_main: file.items.iter().all(is_main),
            });
            program.add_module(None, 0..0, file.items);
        }
        Ok(program)
    }

    pub fn unit_of(&self, module: usize) -> &Unit {
        &self.units[self.modules[module].unit]
    }

    /// The problem's own code, of which nothing is left out.
    pub fn is_own(&self, module: usize) -> bool {
        [Some(BINARY), self.solution].contains(&Some(self.modules[module].unit))
    }

    /// The module, then those around it.
    pub fn ancestors(&self, module: usize) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::successors(Some(module), |&inner| self.modules[inner].parent)
    }

    fn add_module(&mut self, parent: Option<usize>, place: Place, items: Vec<Item>) -> usize {
        let (id, unit) = (self.modules.len(), self.units.len() - 1);
        self.modules.push(Module { unit, parent, place, ..Module::default() });
        for item in items {
            match item {
                Item::Mod(mut child) => {
                    let (place, name) = (source::place(&child), source::name(&child.ident));
                    let items = child.content.take().map(|(_, items)| items).unwrap_or_default();
                    let child = self.add_module(Some(id), place, items);
                    self.modules[id].children.entry(name).or_default().push(child);
                }
                Item::ExternCrate(item) => self.add_extern_crate(id, item),
                item => {
                    if let Item::Macro(item) = &item {
                        self.add_macro(id, item);
                    }
                    self.modules[id].add_item(&item);
                }
            }
        }
        id
    }

    fn add_extern_crate(&mut self, id: usize, item: ItemExternCrate) {
        let (index, name) = (self.modules[id].unit, source::name(&item.ident));
        let unit = &mut self.units[index];
        let itself = (name == "self").then_some(Dependency::Inlined(index));
        if let Some(dependency) = itself.or(unit.krate.dependencies.get(&name).cloned()) {
            let binding = item.rename.as_ref().map_or(name, |(_, alias)| source::name(alias));
            if let Dependency::Inlined(source) = dependency
                && item.attrs.iter().any(|it| it.path().is_ident("macro_use"))
            {
                unit.macro_sources.push(source);
            }
            unit.krate.dependencies.entry(binding).or_insert(dependency);
        }
        self.modules[id].extern_crates.push(item);
    }

    fn add_macro(&mut self, id: usize, item: &ItemMacro) {
        let module = &mut self.modules[id];
        module.guess_definitions(item.mac.tokens.clone(), item.ident.is_none());
        let Some(ident) = &item.ident else { return };
        let headers = hidden::headers(item.mac.tokens.clone());
        self.macro_headers.entry(source::name(ident)).or_default().extend(headers);
        let called =
            |name: &'static str| item.attrs.iter().filter(move |it| it.path().is_ident(name));
        match called("macro_export").next() {
            Some(attribute) => self.units[module.unit].exports.push(Export {
                name: source::name(ident),
                module: id,
                name_place: place(ident),
                attribute: place(attribute),
                conditions: called("cfg").map(place).collect(),
            }),
            None => module.macros.push(source::name(ident)),
        }
    }
}

impl Module {
    fn add_item(&mut self, item: &Item) {
        let is_public = |visibility: &Visibility| !matches!(visibility, Visibility::Inherited);
        let exported = matches!(item, Item::Use(it) if is_public(&it.vis));
        for mention in mentions(item.to_token_stream()) {
            if mention.kind == Kind::Use {
                let leaves = mention.tree.leaves(&[]).into_iter();
                self.imports.extend(leaves.map(|leaf| Import { leaf, public: exported }));
                if matches!(item, Item::Use(_)) {
                    self.use_items.push((place(item), self.mentions.len()));
                }
            }
            self.mentions.push(mention);
        }
        let (ident, visibility, is_type) = match item {
            Item::Const(it) if it.ident == "_" => {
                return self.hiding_sites.push(Site::new(None, it.expr.to_token_stream()));
            }
            Item::Macro(it) if it.ident.is_none() => {
                let called = it.mac.path.segments.last().map(|last| source::name(&last.ident));
                return self.hiding_sites.push(Site::new(called, it.mac.tokens.clone()));
            }
            Item::Const(it) => (&it.ident, &it.vis, false),
            Item::Static(it) => (&it.ident, &it.vis, false),
            Item::Fn(it) => (&it.sig.ident, &it.vis, false),
            Item::Enum(it) => (&it.ident, &it.vis, true),
            Item::Struct(it) => (&it.ident, &it.vis, true),
            Item::Union(it) => (&it.ident, &it.vis, true),
            Item::Type(it) => (&it.ident, &it.vis, true),
            Item::Trait(it) => {
                let members = it.items.iter().filter_map(|member| match member {
                    TraitItem::Fn(it) => Some(&it.sig.ident),
                    TraitItem::Const(it) => Some(&it.ident),
                    _ => None,
                });
                self.traits.push((source::name(&it.ident), members.map(source::name).collect()));
                (&it.ident, &it.vis, true)
            }
            Item::Impl(it) => return self.add_impl(it),
            _ => return,
        };
        let definition = self.define(ident);
        definition.public |= is_public(visibility);
        definition.is_type |= is_type;
    }

    fn define(&mut self, ident: &Ident) -> &mut Definition {
        self.definitions.entry(source::name(ident)).or_default()
    }

    fn add_impl(&mut self, block: &ItemImpl) {
        let mut header = block.self_ty.to_token_stream();
        header.extend(block.trait_.iter().map(|it| it.0.to_token_stream()));
        let members = block.items.iter().map(|member| match member {
            ImplItem::Fn(it) => Some(source::name(&it.sig.ident)),
            ImplItem::Const(it) => Some(source::name(&it.ident)),
            _ => None,
        });
        self.impls.push(Impl {
            header: mentions(header).iter().map(|mention| mention.tree.path()).collect(),
            members: members.collect::<Option<_>>().filter(|_| block.trait_.is_none()),
        });
    }

    /// What a macro makes is unknown. It may define any word that it is called with.
    fn guess_definitions(&mut self, stream: TokenStream, every_word: bool) {
        let tokens = Tokens::new(stream);
        for at in 0..tokens.0.len() {
            let named = |word: &&str| {
                tokens.is_word(at.wrapping_sub(1), word)
                    && tokens.is_word(at.wrapping_sub(2), "pub")
            };
            if let Some(group) = tokens.group(at) {
                self.guess_definitions(group.stream(), every_word);
            } else if let Some(ident) = tokens.ident(at) {
                let given = every_word && !names::is_reserved(&ident.to_string());
                if given || DEFINING_WORDS.iter().any(named) {
                    self.define(ident).public = true;
                }
            }
        }
    }
}
