//! The changes that Gavel makes to a problem's Cargo.toml.

use crate::toml_editor::{replace, set};
use anyhow::{Context, Result};
use gavel_workspace::manifest::name_in_code;
use gavel_workspace::{Role, root_has_lints, unstarted};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, value};

pub fn depend_on_kit(manifest: &mut DocumentMut) -> Result<()> {
    set(manifest, &["dev-dependencies", "kit", "path"], "../kit")
}

/// Cargo warns of a package that says nothing about the lints that its workspace has.
pub fn inherit_lints(manifest: &mut DocumentMut) -> Result<()> {
    if manifest.contains_key("lints") || !root_has_lints()? {
        return Ok(());
    }
    set(manifest, &["lints", "workspace"], true)
}

/// Has cargo build the role's file.
pub fn list_kit_file(manifest: &mut DocumentMut, problem: &str, role: Role) -> Result<()> {
    let examples = manifest.entry("example").or_insert(ArrayOfTables::new().into());
    let examples = examples.as_array_of_tables_mut();
    let fields = [("name", role.target(problem)), ("path", role.source())];
    let example = Table::from_iter(fields.map(|(key, text)| (key, value(text))));
    examples.context("write each example of Cargo.toml under [[example]]")?.push(example);
    Ok(())
}

pub fn unlist_kit_file(manifest: &mut DocumentMut, role: Role) {
    if let Some(examples) = manifest.get_mut("example").and_then(Item::as_array_of_tables_mut) {
        examples.retain(|it| it.get("path").and_then(Item::as_str) != Some(&role.source()));
    }
}

/// Sets or removes the digest by which [`unstarted`] tells an unedited solution.
pub fn mark_unstarted(manifest: &mut DocumentMut, digest: Option<String>) -> Result<()> {
    if let Some(digest) = digest {
        return set(manifest, &unstarted::KEY, digest);
    }
    let [package, metadata, own, _] = unstarted::KEY;
    if manifest.get(package).and_then(|it| it.get(metadata)).is_some() {
        manifest[package][metadata].as_table_like_mut().and_then(|it| it.remove(own));
    }
    Ok(())
}

/// Renames the package and the targets that are called after it.
pub fn rename(manifest: &mut DocumentMut, old: &str, new: &str) {
    let mut renames = vec![(old.to_owned(), new.to_owned())];
    let roles = [Role::Checker, Role::Interactor, Role::Stress];
    renames.extend(roles.map(|role| (role.target(old), role.target(new))));
    let of_library = [(name_in_code(old), name_in_code(new))];
    for (key, section) in manifest.iter_mut() {
        match key.get() {
            "lib" => rename_in(section, &of_library),
            "package" | "bin" | "example" => rename_in(section, &renames),
            _ => {}
        }
    }
    if let Some(library) = manifest.get_mut("lib").and_then(Item::as_table_mut) {
        let comment = library.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
        let comment = comment.replace(&format!(" -p {old} "), &format!(" -p {new} "));
        library.decor_mut().set_prefix(comment);
    }
}

fn rename_in(section: &mut Item, renames: &[(String, String)]) {
    let tables: Vec<&mut dyn TableLike> = match section {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|it| it as _).collect(),
        Item::Value(toml_edit::Value::Array(values)) => {
            values.iter_mut().filter_map(|it| Some(it.as_inline_table_mut()? as _)).collect()
        }
        single => single.as_table_like_mut().into_iter().collect(),
    };
    for (key, item) in tables.into_iter().flat_map(|table| table.iter_mut()) {
        let is_name = ["name", "default-run"].contains(&key.get());
        let renamed = renames.iter().find(|(old, _)| is_name && item.as_str() == Some(old));
        if let Some(((_, new), value)) = renamed.zip(item.as_value_mut()) {
            replace(value, new);
        }
    }
}
