//! File operations whose errors name the file.

pub mod drafts;
mod lock;
pub mod portable;

pub use lock::{Lock, lock, lock_file, lock_shared};

use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

/// The limit for settings and source files. Cases have none.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| cannot("read", path))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot("read", path))
}

/// UTF-8 text without a byte-order mark and with LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes);
    let shown = path.display();
    let len = read.with_context(|| cannot("read", path))? as u64;
    ensure!(len <= MAX_TEXT_BYTES, "{shown} is larger than the limit of 16 MiB");
    ensure!(!gavel_text::is_utf16(&bytes), "{shown} is UTF-16; save it as UTF-8");
    let text = String::from_utf8(bytes).with_context(|| format!("{shown}: save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Creates a file and its folders. It never overwrites, and leaves no part of a failed write.
pub fn create(path: &Path, mut content: impl Read) -> Result<()> {
    let mut write = || -> io::Result<()> {
        fs::create_dir_all(parent(path))?;
        let mut file = File::create_new(path)?;
        io::copy(&mut content, &mut file).map(drop).inspect_err(|_| _ = fs::remove_file(path))
    };
    write().with_context(|| cannot("create", path))
}

/// Writes a file all at once, so that no reader sees half of it.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(parent(path))?;
        let create = |draft: &Path| File::create_new(draft);
        let mut draft = tempfile::Builder::new().make_in(parent(path), create)?;
        draft.write_all(content)?;
        // Windows does not replace a file that is open, and the next writer may come at once.
        let mut closed = draft.into_temp_path();
        rename(&closed, path).map(|()| closed.disable_cleanup(true))
    };
    write().with_context(|| cannot("write", path))
}

/// Some file systems have no hard links.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_held(to, || fs::rename(from, to))
}

/// On Windows a reader or a virus scanner holds a file open for a moment, which stops a move.
fn retry_while_held(to: &Path, mut move_file: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const PAUSES_MS: [u64; 6] = [10, 20, 50, 100, 300, 1000];
    for pause in PAUSES_MS {
        match move_file() {
            Err(error) if crate::is_held_open(&error) && !to.is_dir() => {
                std::thread::sleep(std::time::Duration::from_millis(pause));
            }
            outcome => return outcome,
        }
    }
    move_file()
}

/// For the harness's own records, which are as good as absent when damaged.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub fn write_json(path: &Path, record: &impl serde::Serialize) -> Result<()> {
    replace(path, &serde_json::to_vec(record)?)
}

/// Whether a file as large as a few programs cannot be written there.
pub fn is_nearly_full(dir: &Path) -> bool {
    let written =
        tempfile::tempfile_in(dir).and_then(|mut file| file.write_all(&vec![0; 16 << 20]));
    written.is_err_and(|it| {
        matches!(it.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
    })
}

pub fn scratch_dir() -> Result<tempfile::TempDir> {
    let made = tempfile::Builder::new().prefix("gavel-").tempdir();
    made.context(
        "cannot make a temporary folder; point TMPDIR or TEMP at a folder that you can write",
    )
}

/// Every file at any depth, apart from hidden ones and what tools generate.
pub fn walk(dir: &Path) -> Result<Vec<PathBuf>> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cargo_output =
            name == "target" && entry.path().with_file_name("Cargo.toml").is_file();
        entry.depth() == 0 || !(name.starts_with('.') || is_generated(&name) || is_cargo_output)
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(dir).follow_links(true).into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(entry) => {
                let path = entry.path().display();
                ensure!(entry.file_type().is_dir(), "{path} is not a regular file; remove it");
            }
            // Editors lock files with hidden links that lead nowhere.
            Err(error) if error.path().is_some_and(|path| name(path).starts_with('.')) => {}
            Err(error) => bail!("{error}"),
        }
    }
    Ok(found)
}

/// What is directly in a folder. A folder that cannot be read counts as empty.
pub fn entries(dir: &Path) -> Vec<PathBuf> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

pub(crate) fn is_generated(name: &str) -> bool {
    matches!(name, "__pycache__" | "__MACOSX") || name.ends_with(":Zone.Identifier")
}

/// A hash of the content.
pub fn digest(path: &Path) -> Result<u128> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut open(path)?, &mut hasher).with_context(|| cannot("read", path))?;
    Ok(hasher.digest128())
}

/// A hash of any value, wide enough to stand for it.
pub fn fingerprint(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// Without `.` and `..`, and without a look at the disk, as cargo reads paths.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

/// Windows' shells pass `~` on as it is, and so does any shell in `--flag=~/file`.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(below), Some(home)) => home.components().chain(below.components()).collect(),
        _ => path.to_owned(),
    }
}

/// A path as messages show it: from the workspace's root if it is in there.
pub fn shown(path: &Path) -> String {
    relative(path, &std::env::current_dir().unwrap_or_default())
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `path` below `base`, with forward slashes on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let below = path.strip_prefix(base).unwrap_or(path);
    below.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The way from the folder `base` to `path`, with `..` as needed. Both must be absolute. A path on
/// another drive stays as it is.
pub fn route(path: &Path, base: &Path) -> String {
    match base.ancestors().enumerate().find(|(_, above)| path.starts_with(above)) {
        Some((steps, above)) => {
            ("../".repeat(steps) + &relative(path, above)).trim_end_matches('/').to_owned()
        }
        None => relative(path, Path::new("")),
    }
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&wanted| found == wanted))
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot(action: &str, path: &Path) -> String {
    format!("cannot {action} {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_threads_replace_one_file() {
        let dir = scratch_dir().unwrap();
        let path = &dir.path().join("mark");
        std::thread::scope(|scope| {
            for letter in *b"ab" {
                scope.spawn(move || (0..200).for_each(|_| replace(path, &[letter; 3]).unwrap()));
            }
        });
        assert!(matches!(&read(path).unwrap()[..], b"aaa" | b"bbb"));
        assert_eq!(entries(dir.path()).len(), 1);
    }
}
