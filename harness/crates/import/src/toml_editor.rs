//! Edits a user's TOML file, and keeps its comments, its layout and its line ends.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table, Value};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut document: DocumentMut = body.replace("\r\n", "\n").parse()?;
    change(&mut document)?;
    let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let mark = &text[..text.len() - body.len()];
    Ok(mark.to_owned() + &document.to_string().replace('\n', line_end))
}

/// Sets the value at a path of keys. Tables on the way become sections if they are missing.
pub(crate) fn set(
    document: &mut DocumentMut,
    keys: &[&str],
    value: impl Into<Value>,
) -> Result<()> {
    let (last, leading) = keys.split_last().context("the key is empty")?;
    let not_a_table = || format!("`{}` is not a table", leading.join("."));
    let mut item = document.as_item_mut();
    for key in leading {
        let mut section = Table::new();
        section.set_implicit(true);
        item = item
            .as_table_like_mut()
            .with_context(not_a_table)?
            .entry(key)
            .or_insert(section.into());
    }
    let table = item.as_table_like_mut().with_context(not_a_table)?;
    match table.get_mut(last).and_then(Item::as_value_mut) {
        Some(old) => replace(old, value),
        None => {
            table.remove(last);
            table.insert(last, Item::Value(value.into()));
        }
    }
    Ok(())
}

/// The comment beside the old value stays.
pub(crate) fn replace(old: &mut Value, new: impl Into<Value>) {
    let decor = old.decor().clone();
    *old = new.into();
    *old.decor_mut() = decor;
}
