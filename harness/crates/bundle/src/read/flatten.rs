//! Writes a crate's modules into its root file, and leaves out what can never be built.

use super::{attributes, includes, old_syntax, proconio, snippets};
use crate::cfg::Cfg;
use crate::crates::Crate;
use crate::text::{Edits, Text};
use crate::tokens::{self, Tokens, place};
use anyhow::{Result, ensure};
use gavel_build::Edition;
use gavel_os::files;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemFn, ItemMod, TraitItem};

/// Files within files.
const MAX_DEPTH: usize = 64;

pub struct Reader<'a> {
    pub krate: &'a Crate,
    /// Whether proconio's macros are to be written out, since the judge lacks it.
    pub expands_proconio: bool,
    /// Every file that was looked for. A text's origins are indices of these.
    pub files: Vec<PathBuf>,
}

pub fn flatten(reader: &mut Reader) -> Result<Text> {
    let root = &reader.krate.root_file;
    Ok(reader.read(root, files::parent(root), 0)?.unwrap_or_default())
}

impl includes::Includer for Reader<'_> {
    fn krate(&self) -> &Crate {
        self.krate
    }

    fn read_source(&mut self, path: &Path, depth: usize) -> Result<Text> {
        Ok(self.read(path, files::parent(path), depth)?.unwrap_or_default())
    }

    fn note_data_file(&mut self, path: &Path) {
        self.files.push(path.to_owned());
    }
}

impl Reader<'_> {
    /// The file's modules are in `module_dir`. `None` if the file says that it is not to be built.
    fn read(&mut self, path: &Path, module_dir: &Path, depth: usize) -> Result<Option<Text>> {
        let shown = files::shown(path);
        ensure!(
            depth <= MAX_DEPTH,
            "{shown} is nested in more than the limit of {MAX_DEPTH} files"
        );
        self.files.push(path.to_owned());
        let mut text =
            without_shebang(Text::of(self.files.len() as u64 - 1, &files::read_text(path)?));
        if self.krate.edition == Edition::E2015 {
            text = old_syntax::respell(&text, &shown)?;
        }
        let stream = tokens::tokenize(text.as_str(), &shown)?;
        let tokens = Tokens::new(stream.clone());
        let file_dir = files::parent(path);
        let mut edits = Edits::new(&text);
        attributes::tidy(self.krate, &text, &tokens, depth == 0, &mut edits);
        escape_keywords(&tokens, &mut edits);
        includes::inline(self, &tokens, file_dir, depth, &mut edits)?;
        let file = match tokens::parse(stream.clone(), &shown) {
            Ok(file) => file,
            // `include!` may name an expression.
            Err(_) if syn::parse2::<syn::Expr>(stream).is_ok() => {
                return Ok(Some(edits.apply().trimmed().between("(", "\n)")));
            }
            Err(error) => return Err(error),
        };
        if is_excluded(&self.krate.cfg, &file.attrs) {
            return Ok(None);
        }
        let mut visitor = Visitor {
            reader: self,
            text: &text,
            depth,
            path_dir: file_dir.to_owned(),
            module_dir: module_dir.to_owned(),
            edits,
            error: None,
        };
        visitor.visit_file(&file);
        visitor.error.map_or(Ok(Some(visitor.edits.apply())), Err)
    }
}

fn without_shebang(text: Text) -> Text {
    let code = text.as_str();
    match code.strip_prefix("#!").filter(|rest| !rest.trim_start().starts_with('[')) {
        Some(_) => text.part(code.find('\n').unwrap_or(code.len())..code.len()),
        None => text,
    }
}

/// `gen` is a keyword from edition 2024 on.
fn escape_keywords(tokens: &Tokens, edits: &mut Edits) {
    tokens.walk(&mut |tokens, at| {
        if tokens.is_word(at, "gen") && !tokens.is_punct(at.wrapping_sub(1), '\'') {
            edits.replace(tokens.place(at, at), "r#gen");
        }
    });
}

fn content(attribute: &Attribute) -> Tokens {
    Tokens::new(attribute.meta.to_token_stream())
}

fn is_excluded(cfg: &Cfg, attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| cfg.excludes(&content(attribute)))
}

struct Visitor<'a, 'b> {
    reader: &'a mut Reader<'b>,
    text: &'a Text,
    depth: usize,
    /// Where the path of a `#[path]` starts.
    path_dir: PathBuf,
    module_dir: PathBuf,
    edits: Edits<'a>,
    error: Option<anyhow::Error>,
}

/// One of the files that a module may be in.
struct Location {
    /// The open `cfg` predicate under which it applies, if no earlier one does.
    condition: Option<String>,
    /// `None` for the usual place.
    path: Option<PathBuf>,
}

impl<'ast> Visit<'ast> for Visitor<'_, '_> {
    fn visit_item(&mut self, item: &'ast Item) {
        // A module's tokens are not worth collecting for this.
        if matches!(item, Item::Mod(_)) || self.keeps(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        if !self.keeps(item) {
            return;
        }
        if let (ImplItem::Fn(function), true) = (item, self.reader.expands_proconio) {
            proconio::expand_fastout(&function.attrs, &function.block, &mut self.edits);
        }
        visit::visit_impl_item(self, item);
    }

    fn visit_trait_item(&mut self, item: &'ast TraitItem) {
        if self.keeps(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_item_fn(&mut self, function: &'ast ItemFn) {
        if self.reader.expands_proconio {
            proconio::expand_fastout(&function.attrs, &function.block, &mut self.edits);
        }
        visit::visit_item_fn(self, function);
    }

    fn visit_item_struct(&mut self, item: &'ast syn::ItemStruct) {
        if self.reader.expands_proconio {
            proconio::expand_readable(item, self.text.as_str(), &mut self.edits);
        }
    }

    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        if is_excluded(&self.reader.krate.cfg, &module.attrs) {
            return self.edits.remove(place(module));
        }
        let locations = self.locations(module);
        let usual_dir = self.module_dir.join(tokens::name(&module.ident));
        if module.content.is_none() {
            let inlined = self.inline_module(module, &locations, &usual_dir);
            self.error = self.error.take().or(inlined.err());
            return;
        }
        let dir = locations.into_iter().next().and_then(|it| it.path).unwrap_or(usual_dir);
        let outer_path_dir = std::mem::replace(&mut self.path_dir, dir.clone());
        let outer_module_dir = std::mem::replace(&mut self.module_dir, dir);
        visit::visit_item_mod(self, module);
        self.path_dir = outer_path_dir;
        self.module_dir = outer_module_dir;
    }
}

impl Visitor<'_, '_> {
    /// Removes the item unless it may be built.
    fn keeps(&mut self, item: &impl ToTokens) -> bool {
        let tokens = Tokens::new(item.to_token_stream());
        let mut leading = (0..).step_by(2).map_while(|at| tokens.attribute(at));
        let krate = self.reader.krate;
        let is_excluded = leading.any(|it| krate.cfg.excludes(&it.content))
            || snippets::is_import(krate, &tokens);
        if is_excluded {
            self.edits.remove(tokens.place(0, tokens.0.len() - 1));
        }
        !is_excluded
    }

    /// The compiler takes the first `path` that applies. The last location has no condition.
    fn locations(&mut self, module: &ItemMod) -> Vec<Location> {
        let mut locations = Vec::new();
        for attribute in &module.attrs {
            let found = locations.len();
            self.add_locations(&content(attribute), None, &mut locations);
            if locations.len() > found && attribute.path().is_ident("path") {
                self.edits.remove(place(attribute));
            }
        }
        locations.push(Location { condition: None, path: None });
        let certain = locations.iter().position(|it| it.condition.is_none()).unwrap_or_default();
        locations.truncate(certain + 1);
        locations
    }

    fn add_locations(&self, attribute: &Tokens, condition: Option<String>, to: &mut Vec<Location>) {
        if let Some(path) = attribute.string(2).filter(|_| attribute.is_word(0, "path")) {
            return to.push(Location { condition, path: Some(self.path_dir.join(path)) });
        }
        let arguments = attribute.inside(1).filter(|_| attribute.is_word(0, "cfg_attr"));
        let arguments = arguments.map(|it| it.split()).unwrap_or_default();
        let Some((predicate, inner)) = arguments.split_first() else { return };
        let condition = match self.reader.krate.cfg.holds(predicate) {
            Some(false) => return,
            Some(true) => condition,
            None => {
                let own = TokenStream::from_iter(predicate.0.clone()).to_string();
                Some(condition.map_or(own.clone(), |outer| format!("all({outer}, {own})")))
            }
        };
        for attribute in inner {
            self.add_locations(attribute, condition.clone(), to);
        }
    }

    fn inline_module(&mut self, module: &ItemMod, at: &[Location], usual_dir: &Path) -> Result<()> {
        let whole = place(module);
        let semicolon = whole.end - 1..whole.end;
        if let [only] = at {
            match self.body(only, usual_dir)? {
                Some(body) => self.edits.splice(semicolon, body),
                None => self.edits.remove(whole),
            }
            return Ok(());
        }
        // The judge decides, so the module is written once for each of its files.
        let mut copies = Text::default();
        let mut earlier = Vec::new();
        for location in at {
            let own = location.condition.as_deref().unwrap_or("all()");
            if let Some(body) = self.body(location, usual_dir)? {
                copies.push_str(&format!("#[cfg(all({own}, not(any({}))))]\n", earlier.join(", ")));
                copies.push(&self.text.part(whole.start..semicolon.start));
                copies.push(&body.between("", "\n"));
            }
            earlier.push(own);
        }
        self.edits.splice(whole, copies);
        Ok(())
    }

    fn body(&mut self, location: &Location, usual_dir: &Path) -> Result<Option<Text>> {
        let beside = usual_dir.with_extension("rs");
        let (path, dir) = match &location.path {
            Some(path) => (path.clone(), files::parent(path)),
            None if beside.exists() => (beside, usual_dir),
            None => (usual_dir.join("mod.rs"), usual_dir),
        };
        // The crate has compiled, so a module with no file is one for another system.
        if !path.exists() {
            self.reader.files.push(path);
            return Ok(None);
        }
        let text = self.reader.read(&path, dir, self.depth + 1)?;
        Ok(text.map(|text| text.trimmed().between(" {\n", "\n}")))
    }
}
