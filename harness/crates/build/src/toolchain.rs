//! The compiler, and the user's settings for cargo.

use crate::RustVersion;
use anyhow::{Context, Result};
use gavel_os::{Cancel, files, invocation, programs};
use gavel_workspace::toml_text::parse_toml;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Variables that start with one of these are settings of cargo or rustc.
const SETTING_PREFIXES: [&str; 8] = [
    "RUSTFLAGS",
    "RUSTC_BOOTSTRAP",
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "CARGO_RESOLVER_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
];
const LOCKFILE_VARIABLE: &str = "CARGO_RESOLVER_LOCKFILE_PATH";

pub struct Toolchain {
    pub host: String,
    pub version: Option<RustVersion>,
    pub(super) root_manifest: toml::Table,
    pub(super) config_text: String,
    /// A config file names further ones, which `id` does not cover.
    pub(super) includes_config: bool,
    /// The folder of the workspace's Cargo.lock.
    pub(super) lockfile_dir: PathBuf,
    /// Covers the harness, the compiler and the user's settings.
    pub id: u128,
}

impl Toolchain {
    pub(crate) fn find(root: &Path, cancel: &Cancel) -> Result<Self> {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        let output =
            programs::run(rustc.arg("-vV"), cancel).context("install Rust, with rustup")?;
        let field = |name: &str| output.stdout.lines().find_map(|line| line.strip_prefix(name));
        let host =
            field("host: ").with_context(|| format!("rustc does not work:\n{}", output.stderr))?;
        let configs = config_files(root);
        let is_setting =
            |name: &str| SETTING_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let variables: BTreeMap<_, _> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)).collect();
        let manifest = Path::new("Cargo.toml");
        Ok(Self {
            host: host.to_owned(),
            version: field("release: ").and_then(RustVersion::parse),
            root_manifest: parse_toml(manifest, &files::read_text(manifest)?)?,
            includes_config: configs.iter().any(ConfigFile::may_include),
            lockfile_dir: lockfile_dir(root, &configs),
            id: files::fingerprint(&(
                invocation::build_id(),
                root,
                &output.stdout,
                &configs,
                variables,
            )),
            config_text: configs.into_iter().map(|config| config.text).collect(),
        })
    }

    /// A cargo command for a package that the harness wrote. It must not touch the user's lock
    /// file, nor a build folder that may hold the artifacts of another checkout.
    pub(super) fn cargo_for_copy(&self, command: &str, manifest: &Path) -> Command {
        let mut cargo = programs::cargo();
        cargo.args([command, "--manifest-path"]).arg(manifest);
        cargo.env("CARGO_BUILD_BUILD_DIR", "{workspace-root}/../target");
        cargo.env(LOCKFILE_VARIABLE, manifest.with_file_name("Cargo.lock"));
        cargo
    }
}

#[derive(Hash)]
struct ConfigFile {
    path: PathBuf,
    text: String,
}

impl ConfigFile {
    fn table(&self) -> Option<toml::Table> {
        self.text.parse().ok()
    }

    fn may_include(&self) -> bool {
        self.table().is_none_or(|table| table.contains_key("include"))
    }

    /// A path there is relative to the folder that holds `.cargo`.
    fn lockfile_path(&self) -> Option<PathBuf> {
        let table = self.table()?;
        let path = table.get("resolver")?.get("lockfile-path")?.as_str()?;
        Some(self.path.parent()?.parent()?.join(path))
    }
}

/// Those that cargo reads in `root`, the strongest first.
fn config_files(root: &Path) -> Vec<ConfigFile> {
    let usual_home = || env::home_dir().map(|home| home.join(".cargo"));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual_home);
    let dirs = root.ancestors().map(|dir| dir.join(".cargo")).chain(home);
    let paths = dirs.flat_map(|dir| [dir.join("config"), dir.join("config.toml")]);
    paths
        .filter_map(|path| Some(ConfigFile { text: fs::read_to_string(&path).ok()?, path }))
        .collect()
}

fn lockfile_dir(root: &Path, configs: &[ConfigFile]) -> PathBuf {
    let from_variable = env::var_os(LOCKFILE_VARIABLE).map(|path| root.join(path));
    let chosen = from_variable.or_else(|| configs.iter().find_map(ConfigFile::lockfile_path));
    // An older cargo ignores the setting, and so never writes that file.
    chosen
        .filter(|path| path.is_file())
        .map_or(root.to_owned(), |path| files::parent(&path).to_owned())
}
