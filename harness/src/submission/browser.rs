//! Opens a page in the user's browser.

use gavel_os::{self as os, PATIENCE, programs};
use std::env;
use std::process::Child;
use std::time::{Duration, Instant};

/// An opener that fails does so at once. A browser itself keeps running.
const FAILURE_TIME: Duration = Duration::from_millis(400);

/// A URL comes from a page or a package. Any other scheme could start a program.
pub fn is_web_page(url: &str) -> bool {
    let has_scheme =
        ["http://", "https://"].iter().any(|scheme| url.to_lowercase().starts_with(scheme));
    has_scheme && !url.contains(|it: char| it.is_whitespace() || it.is_control() || it == '"')
}

/// Returns whether a browser took it.
pub fn open(url: &str) -> bool {
    let starts = |words: &Vec<String>| {
        programs::start_detached(&with_url(words, url)).is_ok_and(has_not_failed)
    };
    is_web_page(url) && commands().iter().any(starts)
}

/// `BROWSER` is a list like `PATH`, of programs with their arguments.
fn commands() -> Vec<Vec<String>> {
    let Some(list) = env::var_os("BROWSER").filter(|list| !list.is_empty()) else {
        let owned = |words: &&[&str]| words.iter().map(|&word| word.to_owned()).collect();
        return os::BROWSER_COMMANDS.iter().map(owned).collect();
    };
    env::split_paths(&list)
        .filter_map(|entry| programs::command_words(&entry.to_string_lossy()))
        .collect()
}

fn with_url(words: &[String], url: &str) -> Vec<String> {
    let mut filled: Vec<String> = words.iter().map(|word| word.replace("%s", url)).collect();
    if !words.iter().any(|word| word.contains("%s")) {
        filled.push(url.to_owned());
    }
    filled
}

fn has_not_failed(mut child: Child) -> bool {
    let started = Instant::now();
    while started.elapsed() < FAILURE_TIME {
        if let Ok(Some(status)) = child.try_wait() {
            return status.success();
        }
        std::thread::sleep(PATIENCE);
    }
    programs::reap_later(child);
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_http_and_https_are_opened() {
        assert!(super::is_web_page("https://example.com/a?b=1&c=$(d)"));
        for url in
            ["file:///etc/passwd", "javascript:alert(1)", "--flag", "http://a b", "ms-msdt:/id"]
        {
            assert!(!super::is_web_page(url), "{url}");
        }
    }
}
