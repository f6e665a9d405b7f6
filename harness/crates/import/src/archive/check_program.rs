//! The comments by which competitive-verifier and verification-helper tie a program to a problem.

use crate::folder::Folder;
use crate::loose;
use crate::package::Package;
use anyhow::{Context, Result};
use gavel_os::files;
use gavel_text::compare::{Mode, Rules, Tolerance};
use gavel_text::units::MIB;
use std::path::Path;

const TOOLS: [&str; 3] = ["competitive-verifier:", "verification-helper:", "verify-helper:"];

/// The value of the last comment with this key.
pub fn attribute<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    source.lines().rev().find_map(|line| {
        let comment = TOOLS.iter().find_map(|tool| line.split_once(tool))?.1.trim();
        let (found, value) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        (found == key)
            .then(|| value.trim().trim_end_matches("*/").trim_end().trim_matches(['"', '\'']))
    })
}

pub fn url(source: &str) -> Option<&str> {
    attribute(source, "PROBLEM").filter(|url| !url.is_empty())
}

pub fn is_ignored(source: &str) -> bool {
    attribute(source, "IGNORE").is_some()
}

/// It passes by its exit code, and has no cases to judge.
pub fn is_standalone(source: &str) -> bool {
    attribute(source, "STANDALONE").is_some()
}

/// `LOCALCASE` names a folder, from that of the program.
pub fn add_local_cases(file: &Path, source: &str, package: &mut Package) -> Result<()> {
    let Some(dir) = attribute(source, "LOCALCASE") else { return Ok(()) };
    let root = files::normalize(&file.with_file_name(dir));
    let files = files::walk(&root)?.iter().map(|it| files::relative(it, &root)).collect();
    package.cases.clear();
    loose::add_cases(&Folder { root, files }, package)
}

/// `ERROR` is a tolerance, `TLE` is in seconds, and `MLE` is in megabytes.
pub fn read_settings(source: &str, package: &mut Package) -> Result<()> {
    let number = |key: &str, below: f64| {
        let read = |text: &str| {
            let value = text.parse().ok().filter(|value| (0.0..below).contains(value));
            value.with_context(|| {
                format!("the comment `{key} {text}` needs a number from 0 to below {below}")
            })
        };
        attribute(source, key).map(read).transpose()
    };
    if let Some(error) = number("ERROR", 1.0)? {
        let tolerance = Some(Tolerance { absolute: Some(error), relative: Some(error) });
        package.settings.set_rules(Rules { tolerance, ..Rules::plain(Mode::Tokens) });
    }
    if let Some(seconds) = number("TLE", 86_400.0)? {
        package.set_time_limit(Some(seconds * 1000.0));
    }
    if let Some(megabytes) = number("MLE", 1e6)? {
        package.set_memory_limit(Some(megabytes * MIB as f64));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_spelling_is_read() {
        let source = "// verify-helper: PROBLEM a\r\n/* competitive-verifier: TLE 0.5 */\n//verification-helper:PROBLEM \"b\" ";
        assert_eq!(
            (url(source), attribute(source, "TLE"), is_ignored(source)),
            (Some("b"), Some("0.5"), false)
        );
        assert!(read_settings("// verify-helper: ERROR small", &mut Package::default()).is_err());
    }
}
