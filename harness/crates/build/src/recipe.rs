//! How to compile a crate against one set of built dependencies.

use super::sources::Sources;
use super::stub::STUB_CRATE;
use gavel_os::files;
use gavel_workspace::status::OtherFiles;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const RECIPE_FILE: &str = "recipe.json";
/// These describe the stub itself. Each takes a value.
const OWN_FLAGS: [&str; 10] = [
    "--crate-name",
    "--crate-type",
    "--edition",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
    "--diagnostic-width",
    "--check-cfg",
    "--cap-lints",
];
const OWN_CODEGEN_OPTIONS: [&str; 7] = [
    "metadata",
    "extra-filename",
    "incremental",
    "strip",
    "debuginfo",
    "split-debuginfo",
    "opt-level",
];

/// Cargo 1.100 adds it, and keeps the warnings to itself, to find what no target of a package uses.
const UNUSED_CRATES_FLAG: &str = "--force-warn=unused_crate_dependencies";

#[derive(Serialize, Deserialize)]
pub struct Recipe {
    /// Differs whenever anything below does.
    pub id: u128,
    pub rustc: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Holds every library, and never changes.
    pub library_dir: PathBuf,
    pub artifacts: Vec<Artifact>,
    /// By the id of the package.
    pub scripts: BTreeMap<String, ScriptOutput>,
    /// What the user's libraries were built from.
    pub(super) sources: Sources,
    /// Those of the sources that the stamps of the libraries' folders miss.
    pub(super) other_files: OtherFiles,
    pub(super) toolchain_id: u128,
    pub(super) validity: Validity,
}

/// How long a recipe may be used without a call of cargo.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Validity {
    WhileSourcesStay,
    /// The build script of a published crate may read any variable.
    WhileEnvironmentStays(u128),
    /// Only cargo knows all that it depends on.
    OneCommand,
}

impl Validity {
    pub fn in_this_environment() -> Self {
        // A shell changes these from one command to the next.
        let is_passing =
            |name: &OsString| ["_", "PWD", "OLDPWD", "SHLVL"].iter().any(|it| name == it);
        let variables: BTreeMap<_, _> =
            env::vars_os().filter(|(name, _)| !is_passing(name)).collect();
        Self::WhileEnvironmentStays(files::fingerprint(&variables))
    }

    pub fn holds(self) -> bool {
        self == Self::WhileSourcesStay || self == Self::in_this_environment()
    }
}

/// Something that cargo built, as `--message-format=json` tells it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub features: Vec<String>,
    pub filenames: Vec<PathBuf>,
    pub fresh: bool,
}

/// What a build script told cargo.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct ScriptOutput {
    pub package_id: String,
    pub cfgs: Vec<String>,
    pub env: Vec<(String, String)>,
    pub linked_libs: Vec<String>,
    pub out_dir: PathBuf,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

impl Artifact {
    pub fn is(&self, kind: &str) -> bool {
        self.target.kind.iter().any(|own| own == kind)
    }

    /// Its sources are the user's, and may change.
    pub(crate) fn is_local(&self) -> bool {
        self.package_id.starts_with("path+")
    }
}

impl Recipe {
    /// Also differs after an edit that leaves the built libraries as they were.
    pub fn source_digest(&self) -> u128 {
        files::fingerprint(&self.sources)
    }

    /// The last of the flags that sets a `-C` option.
    pub fn codegen_flag(&self, name: &str) -> Option<&String> {
        let sets_it = |arg: &&String| {
            arg.strip_prefix("-C").is_some_and(|option| option.split('=').next() == Some(name))
        };
        self.args.iter().rfind(sets_it)
    }
}

/// The flags of the stub's call that hold for any crate, with libraries found in `library_dir`.
pub fn shared_args(call: &[String], library_dir: &Path) -> Vec<String> {
    let mut shared = vec![format!("-Ldependency={}", library_dir.display())];
    let mut args = call.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        let mut value = || args.next().unwrap_or_default();
        match arg {
            _ if OWN_FLAGS.contains(&arg) => _ = value(),
            "--extern" => shared.push(extern_flag(value(), library_dir)),
            "-C" | "--codegen" => shared.push(format!("-C{}", value())),
            "-L" => shared.extend(
                Some(value())
                    .filter(|it| !it.starts_with("dependency="))
                    .map(|it| format!("-L{it}")),
            ),
            _ => shared.push(arg.to_owned()),
        }
    }
    shared.retain(|arg| !describes_stub(arg));
    shared
}

fn extern_flag(library: &str, library_dir: &Path) -> String {
    let Some((name, path)) = library.split_once('=') else { return format!("--extern={library}") };
    format!("--extern={name}={}", library_dir.join(files::name(path.as_ref())).display())
}

fn describes_stub(arg: &str) -> bool {
    let name = arg.split('=').next().unwrap_or_default();
    OWN_FLAGS.contains(&name)
        || name.strip_prefix("-C").is_some_and(|option| OWN_CODEGEN_OPTIONS.contains(&option))
        || arg == format!("{STUB_CRATE}.rs")
        || ["-O", "-g", UNUSED_CRATES_FLAG].contains(&arg)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_users_flags_stay_and_the_stubs_go() {
        let call = "--crate-name gavel_stub --edition=2021 gavel_stub.rs --emit=dep-info,link \
                    -C opt-level=3 -C metadata=1 --out-dir o -L dependency=o -L native=n \
                    --extern contest=o/libcontest-1.rlib --cfg local -C target-cpu=native -O \
                    --force-warn=unused_crate_dependencies";
        let call: Vec<String> = call.split_whitespace().map(String::from).collect();
        assert_eq!(
            super::shared_args(&call, "set".as_ref()).join(" ").replace('\\', "/"),
            "-Ldependency=set -Lnative=n --extern=contest=set/libcontest-1.rlib --cfg local -Ctarget-cpu=native"
        );
    }
}
