//! Unpacks a zip into plain files. No link is ever made, so no later entry can be led outside.

use anyhow::{Context, Result, ensure};
use flate2 as _; // Its default features give `zip` a decompressor.
use gavel_os::{Cancel, files};
use gavel_text as text;
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::Path;
use zip::ZipArchive;

const MAX_BYTES: u64 = 1 << 30;
const MAX_FILES: usize = 100_000;
const MAX_LINK_BYTES: u64 = 4096;
/// How many links may lead to one another.
const LINK_ROUNDS: usize = 8;

/// Each file to write: the entry that holds its content, and the size that this declares.
type Plan = BTreeMap<String, (usize, u64)>;

/// Returns notes on what was left out.
pub fn unpack(zip: &Path, into: &Path) -> Result<Vec<String>> {
    let mut archive = ZipArchive::new(BufReader::new(files::open(zip)?))?;
    ensure!(archive.len() <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
    let mut plan = Plan::new();
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name().to_owned();
        let outside = || format!("`{}` leads outside its folder", text::clip(&name, 200));
        let path = inside("", &name).with_context(outside)?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry.by_ref().take(MAX_LINK_BYTES).read_to_string(&mut target)?;
            let dir = path.rsplit_once('/').map_or("", |(dir, _)| dir);
            links.push((inside(dir, &target).with_context(outside)?, path));
        } else if !entry.is_dir() {
            let twice = plan.insert(path, (index, entry.size())).is_some();
            ensure!(!twice, "it holds `{}` twice", text::clip(&name, 200));
        }
    }
    for _ in 0..LINK_ROUNDS {
        links.retain(|(target, path)| plan.len() > MAX_FILES || !follow(&mut plan, target, path));
    }
    ensure!(plan.len() <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
    let total = plan.values().fold(0u64, |total, (_, size)| total.saturating_add(*size));
    ensure!(
        total <= MAX_BYTES,
        "it holds more than the limit of 1 GiB; unpack it, and import the folder"
    );
    for (name, (index, size)) in plan {
        Cancel::default().check()?;
        let path = into.join(&name);
        files::create(&path, archive.by_index(index)?.take(size + 1))?;
        ensure!(fs::metadata(&path)?.len() == size, "`{name}` is not of the size that it declares");
    }
    let broken = text::list(links.iter().map(|(_, path)| path));
    Ok(Vec::from_iter((!broken.is_empty()).then(|| format!("these links lead nowhere: {broken}"))))
}

/// Plans a copy of the file or folder that a link leads to. False if there is none.
fn follow(plan: &mut Plan, target: &str, path: &str) -> bool {
    let dir = format!("{target}/");
    let below = plan.range(dir.clone()..).take_while(|(name, _)| name.starts_with(&dir));
    let found = plan.get_key_value(target).into_iter().chain(below);
    let copies: Vec<(String, (usize, u64))> =
        found.map(|(name, entry)| (format!("{path}{}", &name[target.len()..]), *entry)).collect();
    let any = !copies.is_empty();
    plan.extend(copies);
    any
}

/// `path` as seen from `dir`, unless it leaves the archive.
fn inside(dir: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in dir.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
