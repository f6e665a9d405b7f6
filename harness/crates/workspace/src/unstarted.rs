//! Tells a problem whose solution was never edited. Its manifest holds a digest of the sources
//! that it was created with, so that a later change of the template does not matter.

use super::manifest::Manifest;
use gavel_os::files;
use xxhash_rust::xxh3::xxh3_64;

pub const KEY: [&str; 4] = ["package", "metadata", "gavel", "unstarted"];

/// Spacing does not count, since editors format on opening, and neither does the order of files.
pub fn digest<'a>(sources: impl IntoIterator<Item = &'a [u8]>) -> String {
    let one = |source: &[u8]| {
        let source = source.strip_prefix(gavel_text::BOM).unwrap_or(source);
        xxh3_64(&Vec::from_iter(source.iter().copied().filter(|it| !it.is_ascii_whitespace())))
    };
    format!("{:016x}", sources.into_iter().map(one).fold(0, u64::wrapping_add))
}

/// The digest of what is in `src/` now.
pub fn digest_now(manifest: &Manifest) -> Option<String> {
    let mut paths = files::walk(&manifest.dir.join("src")).ok()?;
    paths.retain(|path| files::has_extension(path, &["rs"]));
    let sources: Vec<Vec<u8>> =
        paths.iter().map(|it| files::read(it).ok()).collect::<Option<_>>()?;
    Some(digest(sources.iter().map(Vec::as_slice)))
}

pub(crate) fn is_unstarted(manifest: &Manifest) -> bool {
    let recorded = manifest.get(&KEY).and_then(toml::Value::as_str);
    recorded.is_some() && digest_now(manifest).as_deref() == recorded
}
