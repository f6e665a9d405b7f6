//! Embeds `contest` and `kit`, which `gavel init` writes out, and a digest of the harness's sources.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut entries = String::new();
    for library in ["contest", "kit"] {
        let dir = env::current_dir()?.with_file_name("crates").join(library);
        for (name, path) in files(&dir, &["Cargo.toml", "src"])? {
            if name.ends_with(".rs") || name == "Cargo.toml" {
                entries += &format!("({library:?}, {name:?}, include_str!({path:?})),\n");
            }
        }
    }
    println!("cargo::rustc-env=GAVEL_SOURCE_DIGEST={:016x}", source_digest()?);
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out_dir).join("libraries.rs"), format!("&[{entries}]"))
}

/// FNV-1a, which is the same on every system and with every compiler. A cluster's machines compare it.
fn source_digest() -> io::Result<u64> {
    let mut digest: u64 = 0xcbf2_9ce4_8422_2325;
    for (name, path) in files(&env::current_dir()?, &["crates", "src"])? {
        if [".rs", ".py", ".toml"].iter().any(|ending| name.ends_with(ending)) {
            for byte in fs::read(path)?.into_iter().filter(|&byte| byte != b'\r') {
                digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    Ok(digest)
}

/// Those in `parts` of `root`, in order. Each has its name from there, with forward slashes.
fn files(root: &Path, parts: &[&str]) -> io::Result<Vec<(String, PathBuf)>> {
    let mut pending = Vec::new();
    for &part in parts {
        println!("cargo::rerun-if-changed={}", root.join(part).display());
        pending.push(part.to_owned());
    }
    let mut found = Vec::new();
    while let Some(name) = pending.pop() {
        let path = root.join(&name);
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(format!("{name}/{}", entry?.file_name().display()));
            }
        } else if path.is_file() {
            found.push((name, path));
        }
    }
    found.sort();
    Ok(found)
}
