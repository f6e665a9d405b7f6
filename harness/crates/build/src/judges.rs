//! What each online judge accepts. A file `judges/NAME.toml` overrides one key by key, or adds one.

use crate::plan::Settings;
use crate::{Edition, RustVersion};
use anyhow::{Context, Result, ensure};
use gavel_os::{files, ui};
use gavel_text::units::Size;
use gavel_workspace::Address;
use gavel_workspace::manifest::name_in_code;
use gavel_workspace::toml_text::parse_toml;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const DIR: &str = "judges";
const BUILT_IN: [(&str, &str); 6] = [
    ("atcoder", include_str!("../judges/atcoder.toml")),
    ("codeforces", include_str!("../judges/codeforces.toml")),
    ("cses", include_str!("../judges/cses.toml")),
    ("kattis", include_str!("../judges/kattis.toml")),
    ("library-checker", include_str!("../judges/library-checker.toml")),
    ("yukicoder", include_str!("../judges/yukicoder.toml")),
];
/// What is assumed of a judge that does not say.
pub const USUAL_EDITIONS: [Edition; 2] = [Edition::E2021, Edition::E2024];

pub struct Judge {
    /// The name of its file, and the value for `--judge`.
    pub key: String,
    pub name: String,
    hosts: Vec<String>,
    pub rust: Option<RustVersion>,
    pub editions: Vec<Edition>,
    pub cfg: Vec<String>,
    pub source_limit: Option<Size>,
    pub os: Option<System>,
    /// Of its main thread.
    pub stack: Option<Size>,
    /// By the name of the package.
    pub crates: BTreeMap<String, SuppliedCrate>,
    /// The file in which a user corrects what is known of it.
    pub file: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
    Macos,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuppliedCrate {
    pub version: String,
    /// Besides its default ones.
    #[serde(default)]
    pub features: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct JudgeFile {
    name: Option<String>,
    hosts: Option<Vec<String>>,
    rust: Option<RustVersion>,
    editions: Option<Vec<Edition>>,
    cfg: Option<Vec<String>>,
    source_limit: Option<Size>,
    os: Option<System>,
    stack: Option<Size>,
    #[serde(default)]
    crates: BTreeMap<String, Supplied>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "write a version like \"0.5.0\", a table like { version = \"0.5.0\", features = [\"derive\"] }, or false to remove the crate"
)]
enum Supplied {
    Version(String),
    Table(SuppliedCrate),
    Flag(bool),
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::Macos => "macOS",
        }
    }

    pub fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu", "x86_64-unknown-linux-musl"],
            Self::Windows => &["x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    /// Of `std::os`.
    pub fn missing_modules(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["windows", "macos", "darwin"],
            Self::Windows => &["unix", "fd", "linux", "macos", "darwin"],
            Self::Macos => &["windows", "linux"],
        }
    }
}

impl Judge {
    /// The judge that `--judge` names, or else the one of the problem's URL.
    pub fn choose(named: Option<&str>, url: Option<&str>) -> Result<Option<Self>> {
        let mut all = load_all()?;
        let Some(named) = named else {
            let address = url.map(Address::parse);
            return Ok(all.into_iter().find(|it| address.as_ref().is_some_and(|at| it.serves(at))));
        };
        let found = all
            .iter()
            .position(|judge| judge.key.eq_ignore_ascii_case(named))
            .with_context(|| {
                let known = gavel_text::list(all.iter().map(|judge| &judge.key));
                format!(
                    "no judge is called `{named}`; choose from {known}, or add {DIR}/{named}.toml"
                )
            })?;
        Ok(Some(all.swap_remove(found)))
    }

    /// Lowers the stack to the judge's.
    pub fn limit(&self, settings: &mut Settings) {
        let stack = &mut settings.stops.stack_bytes;
        *stack = self.stack.map_or(*stack, |own| own.0.min(*stack));
    }

    /// The command that adds one of its crates, by the name that code gives it.
    pub fn command_to_add(&self, name: &str, problem: &str) -> Option<String> {
        let is_meant = |package: &str| name_in_code(package.trim_end_matches("-rs")) == name;
        let (package, supplied) = self.crates.iter().find(|(package, _)| is_meant(package))?;
        let features = supplied.features.iter().take(1).filter(|_| supplied.features.len() == 1);
        let features: String = features.map(|it| format!(" --features {it}")).collect();
        Some(format!("cargo add --package {problem} {package}@={}{features}", supplied.version))
    }

    fn new(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            name: key.to_owned(),
            hosts: Vec::new(),
            rust: None,
            editions: USUAL_EDITIONS.into(),
            cfg: Vec::new(),
            source_limit: None,
            os: None,
            stack: None,
            crates: BTreeMap::new(),
            file: format!("{DIR}/{key}.toml"),
        }
    }

    fn serves(&self, address: &Address) -> bool {
        let is_passed_on = address.site() == "vjudge" && address.judge_key() == self.key;
        is_passed_on || self.hosts.iter().any(|host| address.is_at(host))
    }

    fn with_file(mut self, text: &str) -> Result<Self> {
        let path = self.file.clone();
        let file: JudgeFile = parse_toml(path.as_ref(), text)?;
        for (package, supplied) in file.crates {
            match supplied {
                Supplied::Version(version) => {
                    self.crates.entry(package).or_default().version = version;
                }
                Supplied::Table(supplied) => _ = self.crates.insert(package, supplied),
                Supplied::Flag(is_supplied) => {
                    ensure!(
                        !is_supplied,
                        "{path}: give the version of `{package}`, like \"0.5.0\""
                    );
                    self.crates.remove(&package);
                }
            }
        }
        for (package, supplied) in &mut self.crates {
            supplied.version = supplied.version.trim_start_matches('=').to_owned();
            let is_version =
                supplied.version.split('.').take(2).all(|part| part.parse::<u64>().is_ok());
            ensure!(is_version, "{path}: write the version of `{package}` like \"0.5.0\"");
        }
        for host in file.hosts.iter().flatten() {
            let is_name = host.contains('.')
                && host.chars().all(|it| it.is_alphanumeric() || ".-".contains(it));
            ensure!(
                is_name || host == "localhost",
                "{path}: `{host}` in `hosts` is not the name of a host; write it like \"codeforces.com\""
            );
        }
        let editions = file.editions.unwrap_or(self.editions);
        ensure!(!editions.is_empty(), "{path}: `editions` is empty; write it like [\"2024\"]");
        Ok(Self {
            name: file.name.unwrap_or(self.name),
            hosts: file.hosts.unwrap_or(self.hosts),
            rust: file.rust.or(self.rust),
            editions,
            cfg: file.cfg.unwrap_or(self.cfg),
            source_limit: file.source_limit.or(self.source_limit),
            os: file.os.or(self.os),
            stack: file.stack.or(self.stack),
            ..self
        })
    }
}

/// Those with a file of the user's come first, so that they win a host that two judges claim.
fn load_all() -> Result<Vec<Judge>> {
    let mut built_in = BTreeMap::new();
    for (key, text) in BUILT_IN {
        built_in.insert(key.to_owned(), Judge::new(key).with_file(text)?);
    }
    let dir = Path::new(DIR);
    let mut paths = if dir.is_dir() { files::walk(dir)? } else { Vec::new() };
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        let (file, key) = (files::shown(&path), files::stem(&path).to_lowercase());
        if !files::has_extension(&path, &["toml"]) {
            if key.ends_with(".toml") || built_in.contains_key(&key) {
                ui::warning(format!("{file} is not used, since its name does not end in .toml"));
            }
            continue;
        }
        let known = built_in.remove(&key).unwrap_or_else(|| Judge::new(&key));
        let judge = Judge { file, ..known }.with_file(&files::read_text(&path)?)?;
        if let Some(meant) = gavel_text::nearest(&key, built_in.keys().map(String::as_str))
            .filter(|_| judge.hosts.is_empty())
        {
            ui::warning(format!(
                "{} has no `hosts`, so only `--judge {key}` uses it; did you mean {DIR}/{meant}.toml?",
                judge.file
            ));
        }
        all.push(judge);
    }
    all.extend(built_in.into_values());
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_finds_its_judge_by_whole_labels() {
        let key = |url| Judge::choose(None, Some(url)).unwrap().map(|judge| judge.key);
        assert_eq!(key("https://m1.codeforces.com/contest/1/problem/A").unwrap(), "codeforces");
        assert_eq!(key("https://vjudge.net/problem/AtCoder-abc001_a").unwrap(), "atcoder");
        assert_eq!(key("https://judge.yosupo.jp/problem/aplusb").unwrap(), "library-checker");
        assert_eq!(key("https://notatcoder.jp/"), None);
    }

    #[test]
    fn a_file_changes_only_the_keys_that_it_has() {
        let atcoder = Judge::choose(Some("atcoder"), None).unwrap().unwrap();
        assert_eq!(atcoder.crates.len(), 68);
        let changed = atcoder.with_file("rust = '1.95.0'\ncrates = { rand = false, a = '=1.0.0' }");
        let changed = changed.unwrap();
        assert_eq!(changed.rust.unwrap().to_string(), "1.95");
        assert_eq!(changed.cfg, ["atcoder"]);
        assert!(changed.crates.contains_key("proconio") && !changed.crates.contains_key("rand"));
        assert_eq!(changed.crates["a"].version, "1.0.0");
    }
}
