//! The licence notices of other people's crates, which must go wherever their code goes.

use super::crates::Crate;
use gavel_os::files;
use std::collections::HashSet;
use std::fs;

const NOTICE_WORDS: [&str; 6] =
    ["copyright", "license", "licence", "spdx-", "©", "all rights reserved"];
/// MIT and BSD licences ask to be copied, and are shorter than this. Apache's is only named.
const MAX_COPIED_BYTES: usize = 2500;

pub fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    NOTICE_WORDS.iter().any(|word| comment.contains(word))
}

/// One comment for all the crates. Terms that several of them share are written once.
pub fn notices<'a>(crates: impl Iterator<Item = &'a Crate>) -> String {
    let mut lines = Vec::new();
    let mut terms = Vec::new();
    for krate in crates.filter(|krate| krate.package.is_fetched()) {
        let package = &krate.package;
        let licence = package.license.as_deref().unwrap_or("see its repository");
        lines.push(format!("{} {}, licence: {licence}", package.name, package.version));
        lines.extend(package.repository.iter().map(|url| format!("  {url}")));
        if !package.authors.is_empty() {
            lines.push(format!("  By {}", package.authors.join(", ")));
        }
        for paragraph in short_licence(krate).unwrap_or_default().split("\n\n") {
            let paragraph = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
            match paragraph.starts_with("Copyright") {
                true => lines.push(format!("  {paragraph}")),
                false => terms.push(paragraph),
            }
        }
    }
    let mut written = HashSet::new();
    terms.retain(|paragraph| !paragraph.is_empty() && written.insert(paragraph.clone()));
    lines.iter().chain(&terms).map(|line| format!("// {}\n", gavel_text::escape(line))).collect()
}

fn short_licence(krate: &Crate) -> Option<String> {
    let mut paths: Vec<_> = fs::read_dir(&krate.dir).ok()?.flatten().map(|it| it.path()).collect();
    paths.retain(|path| files::name(path).to_uppercase().starts_with("LICEN"));
    paths.sort();
    let mut texts = paths.iter().filter_map(|path| files::read_text(path).ok());
    texts.find(|text| text.len() <= MAX_COPIED_BYTES && !text.contains("Apache License"))
}
