//! Finds what in a template's Cargo.toml would break the workspace, and the line that it is on.

use super::{Files, LIB, MAIN};
use anyhow::{Result, ensure};
use gavel_os::files;
use gavel_workspace::crate_dir;
use gavel_workspace::manifest::Manifest;
use gavel_workspace::toml_text::{parse_toml, place_of_key};
use std::path::Path;
use toml::Value;

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
const DEPENDENCY_KINDS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
const TARGET_KINDS: [&str; 4] = ["bin", "example", "test", "bench"];

/// `text` has the problem's name filled in.
pub fn parse(path: &Path, text: &str, name: &str) -> Result<Manifest> {
    let manifest =
        Manifest { name: name.into(), dir: crate_dir(name), table: parse_toml(path, text)? };
    let at = |keys: &[&str]| place_of_key(path, text, keys);
    ensure!(
        manifest.get(&["package", "name"]).and_then(Value::as_str) == Some(name),
        "{}: under [package], write name = \"{{{{name}}}}\"",
        at(&["package", "name"])
    );
    ensure!(
        manifest.get(&["workspace"]).is_none(),
        "{}: a problem cannot be a workspace of its own; remove [workspace]",
        at(&["workspace"])
    );
    let edition = manifest.get(&["package", "edition"]).filter(|it| !it.is_table());
    ensure!(
        edition.is_none_or(|it| it.as_str().is_some_and(|it| EDITIONS.contains(&it))),
        "{}: the edition must be \"2018\", \"2021\" or \"2024\"",
        at(&["package", "edition"])
    );
    for (index, binary) in manifest.targets("bin").iter().enumerate() {
        let field = |key: &str| binary.get(key).and_then(Value::as_str);
        ensure!(
            field("path") != Some(MAIN) || field("name") == Some(name),
            "{}: write name = \"{{{{name}}}}\" for the binary",
            at(&["bin", &index.to_string(), "name"])
        );
    }
    Ok(manifest)
}

/// Every path must lead somewhere once the crate has `files`.
pub fn check_paths(path: &Path, text: &str, manifest: &Manifest, files: &Files) -> Result<()> {
    let at = |keys: &[&str]| place_of_key(path, text, keys);
    let outside = |relative: &str| files::normalize(&manifest.dir.join(relative));
    let exists = |relative: &str| {
        let inside = files::relative(&outside(relative), &manifest.dir);
        inside == LIB || files.contains_key(&inside) || outside(relative).exists()
    };
    for kind in DEPENDENCY_KINDS {
        for (name, entry) in manifest.get(&[kind]).and_then(Value::as_table).into_iter().flatten() {
            let Some(dir) = entry.get("path").and_then(Value::as_str) else { continue };
            let cure = match name.as_str() {
                "contest" | "kit" if dir == format!("../{name}") => {
                    "`gavel init --update` restores it"
                }
                _ => "write paths as from crates/PROBLEM/",
            };
            let is_built_in = !path.exists();
            let lead = if is_built_in { String::new() } else { at(&[kind, name]) + ": " };
            ensure!(
                exists(&format!("{dir}/Cargo.toml")),
                "{lead}there is no crate in {}; {cure}",
                files::shown(&outside(dir))
            );
        }
    }
    for kind in TARGET_KINDS {
        for (index, target) in manifest.targets(kind).iter().enumerate() {
            let Some(file) = target.get("path").and_then(Value::as_str) else { continue };
            let here = at(&[kind, &index.to_string(), "path"]);
            ensure!(
                exists(file),
                "{here}: the template has no {file}; add it or remove this entry"
            );
        }
    }
    Ok(())
}
