//! Embeds `contest` and `kit`, which `gavel init` writes out.
//!
//! A checkout has them in `../crates`. A package has no such folder, and gets them through the
//! links in `libraries/`, which `cargo package` follows.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let here = env::current_dir()?;
    let mut entries = String::new();
    for library in ["contest", "kit"] {
        let checkout = here.with_file_name("crates").join(library);
        let packaged = here.join("libraries").join(library);
        // Cargo leaves out any folder with a Cargo.toml, so that link has another name.
        let (dir, manifest) =
            if checkout.is_dir() { (checkout, "Cargo.toml") } else { (packaged, "manifest.toml") };
        let mut files = vec![("Cargo.toml".to_owned(), dir.join(manifest))];
        add_sources(&dir, "src", &mut files)?;
        files.sort();
        println!("cargo::rerun-if-changed={}", dir.join("src").display());
        for (name, path) in files {
            entries += &format!("({library:?}, {name:?}, include_str!({path:?})),\n");
        }
    }
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out_dir).join("libraries.rs"), format!("&[{entries}]"))
}

fn add_sources(library: &Path, dir: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(library.join(dir))? {
        let entry = entry?;
        let name = format!("{dir}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            add_sources(library, &name, files)?;
        } else if name.ends_with(".rs") && entry.path().is_file() {
            files.push((name, entry.path()));
        }
    }
    Ok(())
}
