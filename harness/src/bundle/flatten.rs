//! Turns a crate into one text that needs no other file, and holds no tests.

use super::cfg;
use super::crates::Crate;
use super::source::{self, Edits, Tokens, place};
use crate::files;
use anyhow::{Context, Result, ensure};
use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;
use std::path::{Path, PathBuf};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, Meta, TraitItem};

/// Files within files.
const MAX_DEPTH: usize = 64;
/// These mean nothing on a module, or would make errors of other crates' code.
const CRATE_ATTRIBUTES: &[&str] = &["no_std", "deny", "forbid"];

pub struct Flattened {
    pub text: String,
    /// The root file needs no other file, no feature and no newer keyword escaped.
    pub stands_alone: bool,
}

pub fn flatten(krate: &Crate) -> Result<Flattened> {
    let dir = files::parent(&krate.root_file);
    let text = flatten_file(krate, &krate.root_file, dir, 0)?.unwrap_or_default();
    // Leaving out tests only deletes, whereas every other edit adds something.
    let original = files::read_text(&krate.root_file)?;
    let mut rest = original.lines();
    let stands_alone = text.lines().all(|line| line.trim().is_empty() || rest.any(|it| it == line));
    Ok(Flattened { text, stands_alone })
}

/// The file's modules are in `module_dir`. `None` if the file says that it is not to be built.
fn flatten_file(
    krate: &Crate,
    path: &Path,
    module_dir: &Path,
    depth: usize,
) -> Result<Option<String>> {
    let shown = files::relative(path, &std::env::current_dir()?);
    ensure!(depth <= MAX_DEPTH, "{shown} is nested in more than the limit of {MAX_DEPTH} files");
    let mut text = files::read_text(path)?;
    if text.starts_with("#!/") {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    let tokens = source::tokenize(&text, &shown)?;
    let mut flattener = Flattener {
        krate,
        depth,
        file_dir: files::parent(path),
        module_dir: module_dir.to_owned(),
        inline: false,
        edits: Edits::new(&text),
        outcome: Ok(()),
    };
    match source::parse(tokens.clone(), &shown) {
        Ok(file) if cfg::excludes(&file.attrs, &krate.features) => return Ok(None),
        Ok(file) => flattener.visit_file(&file),
        // `include!` may name an expression.
        Err(_) if syn::parse2::<syn::Expr>(tokens.clone()).is_ok() => {
            flattener.edit_tokens(&Tokens::new(tokens))?;
            return Ok(Some(format!("({}\n)", flattener.edits.apply(0..text.len()).trim())));
        }
        Err(error) => return Err(error),
    }
    flattener.edit_tokens(&Tokens::new(tokens))?;
    flattener.outcome?;
    Ok(Some(flattener.edits.apply(0..text.len())))
}

struct Flattener<'a> {
    krate: &'a Crate,
    depth: usize,
    file_dir: &'a Path,
    module_dir: PathBuf,
    /// Inside `mod name { … }`.
    inline: bool,
    edits: Edits<'a>,
    outcome: Result<()>,
}

impl<'ast> Visit<'ast> for Flattener<'_> {
    fn visit_file(&mut self, file: &'ast syn::File) {
        let unwanted =
            |it: &&Attribute| CRATE_ATTRIBUTES.iter().any(|name| it.path().is_ident(name));
        file.attrs.iter().filter(unwanted).for_each(|it| self.edits.remove(place(it)));
        visit::visit_file(self, file);
    }

    fn visit_item(&mut self, item: &'ast Item) {
        if self.keeps(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &'ast ImplItem) {
        if self.keeps(item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &'ast TraitItem) {
        if self.keeps(item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        let attribute = module.attrs.iter().find(|it| it.path().is_ident("path"));
        let explicit = attribute.and_then(|attribute| {
            self.edits.remove(place(attribute));
            let Meta::NameValue(pair) = &attribute.meta else { return None };
            let base = if self.inline { &self.module_dir } else { self.file_dir };
            Some(base.join(self.constant(&Tokens::new(pair.value.to_token_stream()))?))
        });
        let usual_dir = self.module_dir.join(source::name(&module.ident));
        if module.content.is_none() {
            let inlined = self.inline_module(module, explicit, usual_dir);
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(inlined);
        } else if cfg::excludes(&module.attrs, &self.krate.features) {
            self.edits.remove(place(module));
        } else {
            let outer_dir = std::mem::replace(&mut self.module_dir, explicit.unwrap_or(usual_dir));
            let outer_inline = std::mem::replace(&mut self.inline, true);
            visit::visit_item_mod(self, module);
            (self.module_dir, self.inline) = (outer_dir, outer_inline);
        }
    }
}

impl Flattener<'_> {
    /// Removes the item unless it may be built.
    fn keeps(&mut self, item: &impl ToTokens) -> bool {
        let leading = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let attributes = leading.parse2(item.to_token_stream()).unwrap_or_default();
        let excluded = cfg::excludes(&attributes, &self.krate.features);
        if excluded {
            self.edits.remove(place(item));
        }
        !excluded
    }

    fn inline_module(
        &mut self,
        module: &ItemMod,
        explicit: Option<PathBuf>,
        dir: PathBuf,
    ) -> Result<()> {
        let (path, dir) = match explicit {
            Some(path) => (path.clone(), files::parent(&path).to_owned()),
            None if dir.with_extension("rs").exists() => (dir.with_extension("rs"), dir),
            None => (dir.join("mod.rs"), dir),
        };
        // The crate has compiled, so a module with no file is one for another system.
        let text = if path.exists() {
            flatten_file(self.krate, &path, &dir, self.depth + 1)?
        } else {
            None
        };
        match (text, &module.semi) {
            (Some(text), Some(semi)) => {
                self.edits.replace(place(semi), format!(" {{\n{}\n}}", text.trim()))
            }
            _ => self.edits.remove(place(module)),
        }
        Ok(())
    }

    /// The edits that apply inside macros too, where there are only tokens.
    fn edit_tokens(&mut self, tokens: &Tokens) -> Result<()> {
        for at in 0..tokens.0.len() {
            if let Some(group) = tokens.group(at) {
                self.edit_tokens(&Tokens::new(group.stream()))?;
            }
            let Some(ident) = tokens.ident(at) else { continue };
            let is_macro = tokens.is_punct(at + 1, '!');
            let arguments = tokens.group(at + 1 + usize::from(is_macro));
            match (ident.to_string().as_str(), arguments.map(|it| Tokens::new(it.stream()))) {
                // A keyword from edition 2024 on.
                ("gen", _) => self.edits.replace(place(ident), "r#gen"),
                ("cfg" | "cfg_attr", Some(predicate)) => {
                    cfg::pin_features(&predicate, &self.krate.features, &mut self.edits);
                }
                (kind @ ("include" | "include_str" | "include_bytes"), Some(path)) if is_macro => {
                    self.include(kind, &path, tokens, at)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// One that cannot be followed stays, for the compiler to report.
    fn include(&mut self, kind: &str, path: &Tokens, tokens: &Tokens, at: usize) -> Result<()> {
        let path = self.constant(path).map(|path| self.file_dir.join(path));
        let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
        let (mut first, mut last) = (at, at + 2);
        while first >= 2 && tokens.is_colons(first - 2) {
            let from_std =
                ["std", "core"].iter().any(|it| tokens.is_word(first.wrapping_sub(3), it));
            first -= 2 + usize::from(from_std);
        }
        let content = if kind == "include" {
            let text = flatten_file(self.krate, &path, files::parent(&path), self.depth + 1)?;
            let text = text.unwrap_or_default();
            last += usize::from(!text.starts_with('(') && tokens.is_punct(last + 1, ';'));
            text + "\n"
        } else {
            let shown = path.display();
            let fits = path.metadata()?.len() <= files::MAX_TEXT_BYTES;
            ensure!(fits, "{shown} is larger than the limit of 16 MiB");
            let bytes = files::read(&path)?;
            match kind {
                "include_bytes" => Literal::byte_string(&bytes).to_string(),
                _ => format!("{:?}", String::from_utf8(bytes).with_context(|| shown.to_string())?),
            }
        };
        self.edits.replace(tokens.place(first, last), content);
        Ok(())
    }

    /// The value of a string, or of `concat!` over strings and the crate's folder.
    fn constant(&self, tokens: &Tokens) -> Option<String> {
        let Some(arguments) = tokens.group(2) else {
            let literal: syn::LitStr = syn::parse2(tokens.0.first()?.to_token_stream()).ok()?;
            return Some(literal.value());
        };
        let parts = Tokens::new(arguments.stream()).split();
        let joined = parts.iter().map(|part| self.constant(part)).collect::<Option<String>>()?;
        match (tokens.ident(0)?.to_string().as_str(), joined.as_str()) {
            ("concat", _) => Some(joined),
            ("env", "CARGO_MANIFEST_DIR") => Some(self.krate.dir.to_str()?.to_owned()),
            _ => None,
        }
    }
}
