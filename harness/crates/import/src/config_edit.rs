//! Changes keys of problem.toml.

use super::toml_editor;
use anyhow::{Context, Result, ensure};
use gavel_workspace::case_dir;
use gavel_workspace::config::{self, Config};
use gavel_workspace::journal::Step;
use gavel_workspace::store::Store;
use std::path::{Path, PathBuf};
use toml_edit::Value;

/// Sets all of the keys or none. Each value is TOML, or else a string without its quotes.
pub fn set(
    store: &mut Store,
    problem: &str,
    settings: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Result<PathBuf> {
    let path = case_dir(problem).join(config::FILE_NAME);
    let with_settings = |text: &str| {
        settings.iter().try_fold(text.to_owned(), |text, (key, value)| {
            with_value(&path, &text, key.as_ref().trim(), value.as_ref().trim())
        })
    };
    match path.exists() {
        true => store.apply(&[vec![Step::edit(&path, with_settings)?]])?,
        false => store.add_file(&path, with_settings("")?.as_bytes())?,
    }
    Ok(path)
}

fn with_value(path: &Path, text: &str, key: &str, typed: &str) -> Result<String> {
    let keys: Vec<&str> = key.split('.').collect();
    let is_bare = |part: &&str| {
        !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
    };
    ensure!(keys.iter().all(is_bare), "`{key}` is not a key of problem.toml");
    let attempt = |value: Value| {
        let edited = toml_editor::edit(text, |document| toml_editor::set(document, &keys, value))
            .with_context(|| {
            format!("cannot set `{key}` in {}; use an editor", path.display())
        })?;
        Config::parse(path, edited.trim_start_matches('\u{feff}')).map(|_| edited)
    };
    match typed.parse::<Value>() {
        Ok(value) => attempt(value).or_else(|error| attempt(typed.into()).map_err(|_| error)),
        Err(_) => attempt(typed.into()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_and_line_ends_stay() {
        let text = "time-limit = \"2s\" # CPU\r\n\r\n[expect] # why\r\nslow = \"TLE\"\r\n[[case]]\r\ninput = '1'\r\n";
        let set = |key, typed| super::with_value("p".as_ref(), text, key, typed).ok();
        assert_eq!(set("time-limit", "500ms"), Some(text.replace("2s", "500ms")));
        assert_eq!(set("tolerance", "1e-6"), Some(text.replace("CPU", "CPU\r\ntolerance = 1e-6")));
        assert_eq!(set("title", "12"), Some(text.replace("CPU", "CPU\r\ntitle = \"12\"")));
        assert_eq!(set("expect.slow", "MLE"), Some(text.replace("TLE", "MLE")));
        assert_eq!(set("expect.bad", "WA"), Some(text.replace("TLE\"", "TLE\"\r\nbad = \"WA\"")));
        assert_eq!(set("tolerance", "much"), None);
        assert_eq!(set("passes", "1\nscore = 'max'"), None);
    }

    #[test]
    fn a_value_replaces_a_section() {
        let text = "[checker]\ncommand = ['a']\n";
        let set = super::with_value("p".as_ref(), text, "checker", "{ command = ['b'] }");
        assert_eq!(set.unwrap(), "checker = { command = ['b'] }\n");
    }
}
